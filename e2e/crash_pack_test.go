package e2e

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/tieout/tieout/internal/approval"
	"github.com/tieout/tieout/internal/blob"
	"github.com/tieout/tieout/internal/office/officetest"
	"github.com/tieout/tieout/internal/store"
)

// fileCall is a system call by which a traced process is about to change a file.
type fileCall struct {
	// kind is create, write, resize, attributes, sync, link, rename, "rename
	// new", exchange or remove.
	kind string
	// path is the file that is changed; of a rename, the new name.
	path string
}

func (c fileCall) String() string { return c.kind + " " + filepath.Base(c.path) }

// fate is what becomes of a fileCall. The zero value lets it go ahead.
type fate struct {
	kill  bool          // the process dies before the call takes effect
	errno syscall.Errno // the call does nothing, and fails with this
}

// image is the contents of a folder and all below it. A folder's path ends in "/".
type image map[string]string

func imageOf(t *testing.T, dir string) image {
	t.Helper()
	files := image{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			files[name+"/"] = ""
			return err
		}
		data, err := os.ReadFile(filepath.Join(dir, name))
		files[name] = string(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// writeTo makes the image the whole contents of dir.
func (files image) writeTo(t *testing.T, dir string) {
	t.Helper()
	found := imageOf(t, dir)
	var err error
	for name := range found {
		if _, ok := files[name]; !ok {
			err = errors.Join(err, os.RemoveAll(filepath.Join(dir, name)))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if contents, ok := found[name]; strings.HasSuffix(name, "/") {
			err = errors.Join(err, os.MkdirAll(filepath.Join(dir, name), 0o755))
		} else if !ok || contents != files[name] {
			err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), []byte(files[name]), 0o644))
		}
	}
	if err != nil {
		t.Fatal(err)
	}
}

func (files image) with(name, contents string) image {
	files = maps.Clone(files)
	files[name] = contents
	return files
}

// differences lists the names under which two images differ.
func (files image) differences(other image) (names []string) {
	both := maps.Clone(files)
	maps.Copy(both, other)
	for name := range both {
		mine, inMine := files[name]
		theirs, inTheirs := other[name]
		if mine != theirs || inMine != inTheirs {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

const (
	crashSource = "figures.xlsx"
	crashReport = "report.docx"
	crashDeck   = "slides/deck.pptx"
)

func crashWorkbook(revenue int) []byte {
	return officetest.Xlsx(officetest.Sheet{Name: "Results", Rows: [][]any{
		{"", "Q3 2026"}, {"Revenue", revenue}, {"Operating costs", 31877},
	}})
}

// crashPack is a project of two documents in two folders, on the point of an
// action: approving a release that changes both, or restoring it.
type crashPack struct {
	*project
	id, release string
	action      []string
	// The documents, the release's state, the figure that the documents show
	// and the number of decisions in the ledger, either side of the action.
	before, after crashSide
	start         image // the project and tieout's state, before the action
	// left are the states that isNew has met.
	left []string
}

type crashSide struct {
	files         image
	state, figure string
	decisions     int
}

func newCrashPack(t *testing.T, action string) *crashPack {
	t.Helper()
	sentence := officetest.Para("Revenue in Q3 2026 was 48,213.")
	p := &crashPack{project: newProject(t, map[string][]byte{
		crashSource: crashWorkbook(48213),
		crashReport: officetest.Docx(officetest.Heading("Results"), sentence),
		crashDeck:   officetest.Pptx(officetest.Slide{Title: "Results", Blocks: []officetest.Block{sentence}}),
	})}
	p.id = p.ok("link").Project.ID
	p.write(crashSource, crashWorkbook(49654))
	prepared := p.ok("prepare").Release
	if prepared == nil || len(prepared.Files) != 2 {
		t.Fatalf("prepare gave %+v, want a release of two files", prepared)
	}
	p.release = prepared.ID

	advance := func(state, figure string, action ...string) {
		p.start, p.before, p.action = p.image(), p.after, action
		p.ok(action...)
		p.after = crashSide{p.files(), state, figure, p.before.decisions + 1}
	}
	p.after = crashSide{p.files(), "waiting", "48,213", 0}
	advance("published", "49,654", "approve", p.release, "--yes", "--acknowledge")
	if action == "restore" {
		advance("restored", "48,213", "restore", p.release, "--yes")
	}
	p.reset(p.start)
	return p
}

// files leaves out tieout's note of the end of the history, which may lag behind a crash.
func (p *crashPack) files() image {
	files := imageOf(p.t, p.dir)
	maps.DeleteFunc(files, func(name, _ string) bool { return strings.HasPrefix(name, ".tieout/history-") })
	return files
}

func (p *crashPack) image() image      { return imageOf(p.t, filepath.Dir(p.dir)) }
func (p *crashPack) reset(state image) { state.writeTo(p.t, filepath.Dir(p.dir)) }

// isNew checks the database that a command has left, and reports whether what a later command can see
// differs from all that this pack has left before, with the same facts. Most steps are writes to SQLite's log
// that are not committed yet, or syncs, and what follows from one such state follows from the others.
func (p *crashPack) isNew(facts ...any) bool {
	p.t.Helper()
	left := p.image()
	st, err := store.Open(p.t.Context(), p.home)
	if err != nil {
		p.t.Fatal(err)
	}
	proposals, errProposals := st.Proposals(p.id)
	links, errLinks := st.Links(p.id)
	last, errLast := st.LastEntry(p.id)
	if err := errors.Join(errProposals, errLinks, errLast, st.Check(), st.Close()); err != nil {
		p.t.Fatal(err)
	}
	seen := []string{fmt.Sprint(facts, links, last.Seq)}
	for i, row := range proposals {
		seen = append(seen, fmt.Sprint(i, row.State, row.Note != ""))
	}
	// The names of temporary files, and tieout's notes, follow from the time.
	for name, contents := range left {
		if strings.Contains(name, "/.tieout/history-") || strings.HasSuffix(name, "/tidied") {
			contents = fmt.Sprint(len(contents))
		}
		if !strings.Contains(name, "/state.db") {
			seen = append(seen, scratchTag.ReplaceAllString(name, "")+" "+contents)
		}
	}
	slices.Sort(seen)
	key := blob.Hash([]byte(strings.Join(seen, "\x00")))
	if slices.Contains(p.left, key) {
		return false
	}
	p.left = append(p.left, key)
	p.reset(left) // the next command is to recover the log itself
	return true
}

var scratchTag = regexp.MustCompile(`~tieout-[0-9a-f]{16}`)

// traced runs a command under trace, and returns its exit status and output.
func (p *crashPack) traced(args []string, decide func(fileCall) fate) (status int, output string) {
	p.t.Helper()
	out, err := os.CreateTemp("", "tieout-output-")
	if err != nil {
		p.t.Fatal(err)
	}
	defer func() { _ = errors.Join(out.Close(), os.Remove(out.Name())) }()
	cmd := p.command(args...)
	cmd.Stdout, cmd.Stderr = out, out
	cmd.Env = append(cmd.Env, "GOMAXPROCS=1") // idle threads make many calls, each a stop
	status = trace(p.t, cmd, decide)
	printed, err := os.ReadFile(out.Name())
	if err != nil {
		p.t.Fatal(err)
	}
	return status, string(printed)
}

// decisions checks the database and the ledger's chain, and returns its length.
func (p *crashPack) decisions() int {
	p.t.Helper()
	st, err := store.Open(p.t.Context(), p.home)
	if err != nil {
		p.t.Fatal(err)
	}
	history, err := approval.Audit(st.Tx, p.id, nil, approval.Witness{})
	if err := errors.Join(err, st.Check(), st.Close()); err != nil || len(history.Faults) > 0 {
		p.t.Fatal(err, history.Faults)
	}
	return len(history.Entries)
}

// states lets tieout recover, and returns the release's state and whether it,
// or the restore of it, is interrupted.
func (p *crashPack) states() (state string, interrupted bool) {
	p.t.Helper()
	for _, r := range p.ok("releases").Releases {
		if r.ID == p.release {
			state = r.State
		}
		interrupted = interrupted || r.State == "interrupted"
	}
	return state, interrupted
}

func (p *crashPack) expectFiles(when string, want image) {
	p.t.Helper()
	if names := p.files().differences(want); len(names) > 0 {
		p.t.Fatalf("%s: these files are wrong, missing or stray: %q", when, names)
	}
}

// expectWhole checks that recovery leaves everything on one side of the action,
// and that work can go on from there. It reports which side that was.
func (p *crashPack) expectWhole(when string) (done bool) {
	p.t.Helper()
	state, interrupted := p.states()
	if done = state == p.after.state; interrupted || !done && state != p.before.state {
		p.t.Fatalf("%s: the release is %s (interrupted: %v)", when, state, interrupted)
	}
	if !done {
		p.expectFiles(when+", and not done", p.before.files)
		p.ok(p.action...)
	}
	p.expectFiles(when, p.after.files)
	// An approval that came to nothing is still a decision.
	if n := p.decisions(); n != p.after.decisions && (done || n != p.after.decisions+1) {
		p.t.Fatalf("%s: the ledger holds %d decisions", when, n)
	}
	p.expectLinks(when)
	return done
}

// expectLinks checks that the next change of the source reaches both figures.
// They would be held, as edited by hand, had the links missed the action.
func (p *crashPack) expectLinks(when string) {
	p.t.Helper()
	p.write(crashSource, crashWorkbook(50789))
	next := p.ok("prepare").Release
	if next == nil || len(next.Changes) != 2 || slices.ContainsFunc(next.Changes, func(c change) bool {
		return c.Action != "update" || c.Old != p.after.figure || c.New != "50,789"
	}) {
		p.t.Fatalf("%s: the next release is %+v", when, next)
	}
}

// expectEditKept checks recovery after the user has saved over one document.
// It reports whether the action ended as interrupted.
func (p *crashPack) expectEditKept(when, name, edit string) (interrupted bool) {
	p.t.Helper()
	// The inbox goes first: it must not take another command to find this.
	inInbox := slices.ContainsFunc(p.ok("inbox").Items, func(item struct{ Kind, ID, State, Summary string }) bool {
		return item.State == "interrupted" && strings.Contains(item.Summary, name)
	})
	state, interrupted := p.states()
	want := p.before.files
	if state == p.after.state {
		want = p.after.files
	}
	p.expectFiles(when+", with "+name+" edited", want.with(name, edit))
	if inInbox != interrupted {
		p.t.Fatalf("%s: interrupted is %v, but in the inbox %v", when, interrupted, inInbox)
	}
	return interrupted
}
