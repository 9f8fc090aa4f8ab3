package release

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/problem"
)

var errFault = errors.New("injected fault")

// withEdit returns the old files with one of them edited.
func (s scenario) withEdit(name, contents string) tree {
	files := s.before.with(name, contents)
	if folder := path.Dir(name); folder != "." {
		files[folder+"/"] = ""
	}
	return files
}

func TestOneFaultAtEveryStep(t *testing.T) {
	everywhere(t, func(p project, s scenario, style style) {
		for n := 0; ; n++ {
			p.reset(s.before)
			count, failed := 0, ""
			got := p.publish(observed(style, func(op string) error {
				if count++; count-1 != n {
					return nil
				}
				failed = op
				return errFault
			}), "r1", s.plan)
			when := fmt.Sprintf("fault at %d (%s)", n, failed)
			switch {
			case failed == "":
				p.expect(when, got, Done, s.after)
				return
			case got.State != Done:
				p.expect(when, got, Undone, s.before)
				if !errors.Is(got.Err, errFault) {
					p.t.Fatalf("%s: the cause is lost: %v", when, got.Err)
				}
			case strings.HasPrefix(failed, "remove") || failed == "sync":
				// Tidying up is all that may fail in a release that is done.
				files := p.read()
				maps.DeleteFunc(files, func(name, _ string) bool { return disk.IsScratch(name) })
				if !maps.Equal(files, s.after) {
					p.t.Fatalf("%s: the folder holds %q", when, files)
				}
			default:
				p.t.Fatalf("%s: the fault went unnoticed", when)
			}
		}
	})
}

// A disk that stops working altogether, such as a network drive that is cut off.
func TestLastingFaultFromEveryStep(t *testing.T) {
	everywhere(t, func(p project, s scenario, style style) {
		for n, count := 0, 1; n < count; n++ {
			p.reset(s.before)
			count = 0
			got := p.publish(observed(style, func(string) error {
				if count++; count > n {
					return errFault
				}
				return nil
			}), "r1", s.plan)
			when := fmt.Sprintf("faults from %d", n)
			if got.Unsettled {
				p.expect(when, p.recover(observed(style, undisturbed), "r1", s.plan), Done, s.after)
				continue
			}
			want := map[State]tree{Done: s.after, Undone: s.before}[got.State]
			files := p.read()
			maps.DeleteFunc(files, func(name, _ string) bool { return disk.IsScratch(name) })
			if !maps.Equal(files, want) {
				p.t.Fatalf("%s: got %+v, and the folder holds %q", when, got, files)
			}
		}
	})
}

func TestUndoingNeedsNoSpace(t *testing.T) {
	everywhere(t, func(p project, s scenario, style style) {
		// The source changes once the last file is new, and the disk is full.
		full := false
		got := p.publish(observed(style, func(op string) error {
			if !full && op == "sync" && p.read()["deck.pptx"] == "new deck" {
				p.write("data.xlsx", "revised")
				full = true
			}
			if full && (op == "create" || op == "write") {
				return errFault
			}
			return nil
		}), "r1", s.plan)
		p.expect("full disk", got, Undone, s.before.with("data.xlsx", "revised"))
		if problem.Code(got.Err) != "source_changed" {
			p.t.Errorf("got %v", got.Err)
		}
	})
}

func TestKilledAtEveryStep(t *testing.T) {
	everywhere(t, func(p project, s scenario, style style) {
		for _, s := range []scenario{s, s.inverse()} {
			for n := 0; ; n++ {
				p.reset(s.before)
				ended := survives(func() { p.publish(observed(style, killAt(n)), "r1", s.plan) })
				for range 2 {
					got := p.recover(observed(style, undisturbed), "r1", s.plan)
					p.expect(fmt.Sprintf("%s killed at %d", s.name, n), got, Done, s.after)
				}
				if ended {
					break
				}
			}
		}
	})
}

// Publishing is killed at each step, the user does something, and then each
// recovery gets one step further than the last before it is killed too.
func TestRecoveryAfterTheUserActs(t *testing.T) {
	everywhere(t, func(p project, s scenario, style style) {
		check := func(act func(), state State, want tree, conflicts ...string) {
			for n, ended := 0, false; !ended; n++ {
				p.reset(s.before)
				ended = survives(func() { p.publish(observed(style, killAt(n)), "r1", s.plan) })
				act()
				var got Outcome
				for m := 1; !survives(func() { got = p.recover(observed(style, killAt(m)), "r1", s.plan) }); {
					m++
				}
				p.expect(fmt.Sprintf("killed at %d", n), got, state, want, conflicts...)
			}
		}
		check(func() {}, Done, s.after)
		check(func() { p.save("data.xlsx", "revised") }, Undone, s.before.with("data.xlsx", "revised"))
		for _, name := range s.targets() {
			check(func() { p.save(name, "edit") }, Interrupted, s.withEdit(name, "edit"), name)
			if style == links { // a write in place reaches both of a file's names
				check(func() { p.write(name, "edit") }, Interrupted, s.withEdit(name, "edit"), name)
			}
		}
	})
}

func TestEditAtEveryStep(t *testing.T) {
	everywhere(t, func(p project, s scenario, style style) {
		for _, name := range s.targets() {
			for n, reached := 0, true; reached; n++ {
				p.reset(s.before)
				count, at := 0, ""
				got := p.publish(observed(style, func(op string) error {
					if count++; count-1 == n {
						at = op
						editAt(p, op, name, "edit")
					}
					return nil
				}), "r1", s.plan)
				when := fmt.Sprintf("%s edited at %d (%s)", name, n, at)
				switch reached = at != ""; {
				case !reached:
					p.expect(when, got, Done, s.after)
				case got.State == Done: // the edit came after the release
					p.expect(when, got, Done, s.after.with(name, "edit"))
				default:
					p.expect(when, got, Interrupted, s.withEdit(name, "edit"), name)
				}
			}
		}
	})
}

// editAt saves a file just before the operation op. Between a link and a plain
// rename only a write in place can be seen, as docs/publishing.md admits.
func editAt(p project, op, name, contents string) {
	if op == "rename over" {
		p.write(name, contents)
	} else {
		p.save(name, contents)
	}
}

// The edit lands between the last look and the change, so it is displaced, and
// the process dies at each step from there on.
func TestDisplacedEditSurvivesAKill(t *testing.T) {
	everywhere(t, func(p project, s scenario, style style) {
		// run edits before change n, and is killed before change n+m.
		run := func(name string, n, m int) (ended bool) {
			p.reset(s.before)
			count, kill := 0, killAt(n+m)
			return survives(func() {
				p.publish(observed(style, func(op string) error {
					if changes(op) {
						if count++; count-1 == n {
							editAt(p, op, name, "edit")
						}
					}
					return kill(op)
				}), "r1", s.plan)
			})
		}
		displaced := 0
		for _, name := range []string{"a.docx", "deck.pptx"} {
			for n := 0; !run(name, n, 1); n++ {
				if p.read()[name] == "edit" {
					continue
				}
				displaced++
				for m := 1; !run(name, n, m); m++ {
					got := p.recover(observed(style, undisturbed), "r1", s.plan)
					when := fmt.Sprintf("%s edited at %d, killed %d later", name, n, m)
					p.expect(when, got, Interrupted, s.withEdit(name, "edit"), name)
				}
			}
		}
		if displaced == 0 {
			p.t.Error("no edit was ever displaced")
		}
	})
}

// Swapping back is for the last instant only: an earlier edit is never moved.
func TestEditedFileIsNotTouched(t *testing.T) {
	s := scenarios()[0]
	p := newProject(t, s)
	swaps := 0
	got := p.publish(observed(native, func(op string) error {
		if op == "swap" {
			swaps++
			p.save("deck.pptx", "edit")
		}
		return nil
	}), "r1", s.plan)
	p.expect("edit", got, Interrupted, s.before.with("deck.pptx", "edit"), "deck.pptx")
	if swaps != 2 {
		t.Errorf("%d swaps, want only a.docx there and back", swaps)
	}
}

// An edit is displaced, and a second one is saved before the first is back.
func TestTwoEditsAreBothKept(t *testing.T) {
	s := scenarios()[0]
	p := newProject(t, s)
	p.write("a (recovered edit 1).docx", "earlier")
	edits := []string{"first", "second"}
	got := p.publish(observed(native, func(op string) error {
		if op == "swap" && len(edits) > 0 {
			p.save("a.docx", edits[0])
			edits = edits[1:]
		}
		return nil
	}), "r1", s.plan)
	want := s.before.with("a.docx", "first").with("a (recovered edit 1).docx", "earlier").with("a (recovered edit 2).docx", "second")
	p.expect("two edits", got, Interrupted, want, "a.docx")
	if !slices.Equal(got.Kept, []string{"a (recovered edit 2).docx"}) {
		t.Errorf("kept %q", got.Kept)
	}
}

// The user saves at each step of an undo.
func TestEditWhileUndoing(t *testing.T) {
	everywhere(t, func(p project, s scenario, style style) {
		for _, name := range s.targets()[:len(s.targets())-1] {
			for n, reached := 0, true; reached; n++ {
				p.reset(s.after.with("data.xlsx", "revised"))
				count := 0
				got := p.recover(observed(style, func(op string) error {
					if count++; count-1 == n {
						editAt(p, op, name, "edit")
					}
					return nil
				}), "r1", s.plan)
				if reached = count > n; !reached {
					break
				}
				when := fmt.Sprintf("%s edited at %d", name, n)
				want := s.withEdit(name, "edit").with("data.xlsx", "revised")
				if got.State == Undone { // the edit came after the undo
					p.expect(when, got, Undone, want)
				} else {
					p.expect(when, got, Interrupted, want, name)
				}
			}
		}
	})
}

func TestRecoveryLeavesADeletedFileDeleted(t *testing.T) {
	s := scenarios()[0]
	for _, style := range []style{native, renames} {
		p := newProject(t, s)
		for n, ended := 0, false; !ended; n++ {
			p.reset(s.before)
			ended = survives(func() { p.publish(observed(style, killAt(n)), "r1", s.plan) })
			if os.Remove(p.path("a.docx")) == nil {
				got := p.recover(observed(style, undisturbed), "r1", s.plan)
				p.expect(fmt.Sprintf("killed at %d", n), got, Interrupted, s.before.without("a.docx"), "a.docx")
			}
		}
	}
}

func TestWrongBytesOnDiskAreNotPublished(t *testing.T) {
	s := scenarios()[0]
	p := newProject(t, s)
	sys := realSystem()
	sys.create = func(path string, data []byte, model string) error { return disk.Create(path, data[1:], model) }
	p.expect("short write", p.publish(sys, "r1", s.plan), Undone, s.before)
}

func TestRecoveryWaitsForAMissingDisk(t *testing.T) {
	s := scenarios()[0]
	p := newProject(t, s)
	p.write("a.docx", "new a")
	must(t, os.Rename(p.Root, p.Root+"-away"))
	if got := p.Recover("r1", s.plan); got.State != Interrupted || !got.Unsettled {
		t.Errorf("got %+v", got)
	}
	must(t, os.Rename(p.Root+"-away", p.Root))
	p.expect("disk is back", p.Recover("r1", s.plan), Done, s.after)
}

func TestRecoveryWithADamagedBlob(t *testing.T) {
	s := scenarios()[0]
	p := newProject(t, s)
	p.write("a.docx", "new a")
	must(t, p.Blobs.Remove(hash("new deck")))
	p.expect("no new bytes", p.Recover("r1", s.plan), Undone, s.before)

	p.write("a.docx", "new a")
	must(t, p.Blobs.Remove(hash("old a")))
	got := p.Recover("r1", s.plan)
	if !got.Unsettled || problem.Code(got.Err) != "damaged_blob" || !maps.Equal(p.read(), s.before.with("a.docx", "new a")) {
		t.Errorf("no old bytes: got %+v, and the folder holds %q", got, p.read())
	}
}
