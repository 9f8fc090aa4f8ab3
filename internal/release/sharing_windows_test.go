package release

import (
	"strings"
	"testing"

	"golang.org/x/sys/windows"

	"github.com/tieout/tieout/internal/problem"
)

// openInOffice holds a file as Word does: others may only read it.
func openInOffice(p project, name string) (closeIt func()) {
	handle, err := windows.CreateFile(windows.StringToUTF16Ptr(p.path(name)), windows.GENERIC_READ|windows.GENERIC_WRITE,
		windows.FILE_SHARE_READ, nil, windows.OPEN_EXISTING, 0, 0)
	must(p.t, err)
	return func() { must(p.t, windows.CloseHandle(handle)) }
}

func TestOpenFileRefusesUntilClosed(t *testing.T) {
	t.Parallel()
	s := scenarios()[0]
	p := newProject(t, s)
	closeIt := openInOffice(p, "deck.pptx")
	p.refuses(s.plan, "file_open", "deck.pptx", "close")
	closeIt()
	p.expect("closed", p.Publish("r1", s.plan), Done, s.after)
}

func TestOpenSourceIsNoObstacle(t *testing.T) {
	s := scenarios()[0]
	p := newProject(t, s)
	defer openInOffice(p, "data.xlsx")()
	p.expect("source open", p.Publish("r1", s.plan), Done, s.after)
}

func TestFileOpenedAtTheLastMomentUndoesTheSet(t *testing.T) {
	t.Parallel()
	s := scenarios()[0]
	p := newProject(t, s)
	swaps := 0
	got := p.publish(observed(native, func(op string) error {
		if op == "swap" {
			if swaps++; swaps == 2 {
				t.Cleanup(openInOffice(p, "deck.pptx"))
			}
		}
		return nil
	}), "r1", s.plan)
	p.expect("opened", got, Undone, s.before)
	if problem.Code(got.Err) != "file_open" {
		t.Errorf("got %v", got.Err)
	}
}

func TestLongPaths(t *testing.T) {
	s := scenarios()[0]
	p := newProject(t, s)
	name := strings.Repeat("a folder with a long name/", 14) + "a.docx"
	first := p.WithFolders(steps(Step{Op: Create, Path: name, New: hash("old a")}))
	second := steps(replace(name))
	for _, plan := range []Plan{first, second, second.Inverse()} {
		must(t, p.Publish("r1", plan).Err)
	}
	p.expect("restore", p.Publish("r1", first.Inverse()), Done, s.before)
}
