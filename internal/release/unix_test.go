//go:build unix

package release

import (
	"fmt"
	"os"
	"testing"
)

func openInOffice(p project, name string) (closeIt func()) {
	p.write("~$"+name, "")
	return func() { must(p.t, os.Remove(p.path("~$"+name))) }
}

func TestPermissionsFollowTheFile(t *testing.T) {
	all := scenarios()
	for name, s := range map[string]scenario{"a.docx": all[0], "b.docx": all[3]} {
		p := newProject(t, s)
		must(t, os.Chmod(p.path("a.docx"), 0o660))
		for _, step := range []struct {
			plan Plan
			name string
		}{{s.plan, name}, {s.plan.Inverse(), "a.docx"}} {
			must(t, p.Publish("r1", step.plan).Err)
			info, err := os.Stat(p.path(step.name))
			must(t, err)
			if info.Mode() != 0o660 {
				t.Errorf("%s: %s has the mode %v", s.name, step.name, info.Mode())
			}
		}
	}
}

// A program that holds the original open can write to it after it is displaced,
// for as long as it has a name.
func TestWriteThroughAnOpenHandleIsKept(t *testing.T) {
	s := scenarios()[0]
	p := newProject(t, s)
	for n, removed := 0, false; !removed; n++ {
		p.reset(s.before)
		original, err := os.OpenFile(p.path("a.docx"), os.O_WRONLY|os.O_APPEND, 0)
		must(t, err)
		count := 0
		got := p.publish(observed(native, func(op string) error {
			if count++; count-1 != n {
				return nil
			}
			if removed = op == "remove"; removed {
				return nil
			}
			_, err := original.WriteString(", edited")
			return err
		}), "r1", s.plan)
		must(t, original.Close())
		if !removed {
			p.expect(fmt.Sprintf("written at %d", n), got, Interrupted, s.before.with("a.docx", "old a, edited"), "a.docx")
		}
	}
}
