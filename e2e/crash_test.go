package e2e

import (
	"bytes"
	"fmt"
	"iter"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/office/officetest"
)

// forApproveAndRestore runs test on a pack for each of the two.
func forApproveAndRestore(t *testing.T, test func(p *crashPack)) {
	t.Parallel()
	for _, action := range []string{"approve", "restore"} {
		t.Run(action, func(t *testing.T) {
			t.Parallel()
			test(newCrashPack(t, action))
		})
	}
}

func handEdit() string { return string(officetest.Docx(officetest.Para("Written by hand."))) }

// killedAtEveryStep yields each state that a kill before one of a command's changes to a file
// would leave, and the one at its end. A killed process leaves the files just as they are
// while it is stopped, so the command runs only once, and each state is put back in turn.
func (p *crashPack) killedAtEveryStep(args ...string) iter.Seq[string] {
	var moments []string
	var states []image
	if status, output := p.traced(args, func(call fileCall) fate {
		moments, states = append(moments, fmt.Sprintf("killed before call %d (%v)", len(moments), call)), append(states, p.image())
		return fate{}
	}); status != 0 {
		p.t.Fatalf("%v: exit %d\n%s", args, status, output)
	}
	moments, states = append(moments, "not killed"), append(states, p.image())
	return func(yield func(when string) bool) {
		p.left = nil
		for i, state := range states {
			if p.reset(state); p.isNew() && !yield(moments[i]) {
				return
			}
		}
		p.t.Logf("%s: %d steps left %d states", args[0], len(states)-1, len(p.left))
	}
}

func TestKilledAtEveryStep(t *testing.T) {
	forApproveAndRestore(t, func(p *crashPack) {
		var completed, halfway int
		for when := range p.killedAtEveryStep(p.action...) {
			crashed, files := p.image(), p.files()
			if p.expectWhole(when) {
				completed++
			}

			isHalfway := !maps.Equal(files, p.before.files) && !maps.Equal(files, p.after.files)
			if isHalfway {
				halfway++
			}
			for _, name := range []string{crashReport, crashDeck} {
				p.reset(crashed)
				p.write(name, []byte(handEdit()))
				if !p.expectEditKept(when, name, handEdit()) && isHalfway {
					p.t.Fatalf("%s, with %s edited: the release is not interrupted", when, name)
				}
			}
		}
		if halfway == 0 || completed < 2 || completed == len(p.left) {
			p.t.Error("the kills did not reach every stage")
		}
	})
}

// killHalfway runs the action until one document is new and the other old.
func (p *crashPack) killHalfway() {
	swaps := 0
	p.traced(p.action, func(call fileCall) fate {
		if call.kind == "exchange" {
			swaps++
		}
		return fate{kill: swaps == 2}
	})
}

func TestRecoveryKilledAtEveryStep(t *testing.T) {
	needExchange(t)
	t.Parallel()
	p := newCrashPack(t, "approve")
	p.killHalfway()
	forward := p.image()
	old := crashReport
	if p.files()[old] != p.before.files[old] {
		old = crashDeck
	}
	p.write(old, []byte(handEdit()))
	backward := p.image()

	p.reset(forward)
	for when := range p.killedAtEveryStep("releases") {
		if !p.expectWhole("recovery " + when) {
			t.Fatalf("recovery %s: the release was not completed", when)
		}
	}
	p.reset(backward)
	for when := range p.killedAtEveryStep("releases") {
		if !p.expectEditKept("recovery "+when, old, handEdit()) {
			t.Fatalf("recovery %s: the release is not interrupted", when)
		}
	}
}

// fillDiskAt runs the action with no space for its nth write, counting from 0,
// and if lasting for any after it. It says which write that was, or "" if the
// action ended first.
func (p *crashPack) fillDiskAt(n int, lasting bool) (when string, status int, output string) {
	count := 0
	status, output = p.traced(p.action, func(call fileCall) fate {
		if call.kind == "remove" {
			return fate{}
		}
		if count++; count-1 == n {
			when = fmt.Sprintf("disk full at call %d (%v)", n, call)
		} else if when == "" || !lasting {
			return fate{}
		}
		return fate{errno: syscall.ENOSPC}
	})
	return when, status, output
}

func TestDiskFullAtEveryWrite(t *testing.T) {
	t.Parallel()
	for _, lasting := range []bool{false, true} {
		t.Run(map[bool]string{false: "once", true: "from then on"}[lasting], func(t *testing.T) {
			forApproveAndRestore(t, func(p *crashPack) {
				var writes, refused int
				for ; ; writes++ {
					p.reset(p.start)
					when, status, output := p.fillDiskAt(writes, lasting)
					if when == "" {
						break
					}
					when += ", which printed\n" + output
					switch {
					case status == 0:
						p.expectFiles(when, p.after.files)
					case status != 1 || !strings.Contains(output, "disk"):
						p.t.Fatalf("%s and exited with %d", when, status)
					case !lasting && !maps.Equal(p.files(), p.after.files):
						p.expectFiles(when, p.before.files) // with no need of recovery
					}
					refused += status
					goesOn := status == 0 || strings.Contains(output, "next tieout command") || strings.Contains(output, "interrupted")
					if p.isNew(goesOn) && p.expectWhole(when) != goesOn {
						p.t.Fatalf("%s and yet done is %v", when, !goesOn)
					}
				}
				p.t.Logf("%d writes, of which %d failed the command, left %d states", writes, refused, len(p.left))
				if refused == 0 {
					p.t.Error("no write was failed")
				}
			})
		})
	}
}

// The user saves in the instant between a document's last hash and its swap, so
// that the edit is displaced. Then the process dies, or does not.
func TestSaveJustBeforeTheSwap(t *testing.T) {
	needExchange(t)
	forApproveAndRestore(t, func(p *crashPack) {
		for _, name := range []string{crashReport, crashDeck} {
			for _, dies := range []bool{false, true} {
				p.reset(p.start)
				saved := false
				p.traced(p.action, func(call fileCall) fate {
					if saved {
						return fate{kill: dies}
					}
					if saved = call.kind == "exchange" && strings.HasSuffix(call.path, name); saved {
						p.write(name+".saving", []byte(handEdit()))
						if err := os.Rename(p.path(name+".saving"), p.path(name)); err != nil {
							p.t.Error(err)
						}
					}
					return fate{}
				})
				if displaced := p.files()[name] != handEdit(); displaced != dies {
					p.t.Fatalf("%s: dies is %v, but displaced %v", name, dies, displaced)
				}
				if !p.expectEditKept("saved before the swap", name, handEdit()) {
					p.t.Fatalf("%s: the release is not interrupted", name)
				}
			}
		}
	})
}

func TestWorkGoesOnAfterAnInterruption(t *testing.T) {
	needExchange(t)
	forApproveAndRestore(t, func(p *crashPack) {
		p.killHalfway()
		p.write(crashReport, []byte(handEdit()))
		if !p.expectEditKept("killed halfway", crashReport, handEdit()) {
			p.t.Fatal("the release is not interrupted")
		}
		p.refused("file_changed", p.action...)
		p.write(crashSource, crashWorkbook(50789))
		p.publish()
		if text := p.text(crashDeck); !strings.Contains(text, "50,789") || p.files()[crashReport] != handEdit() {
			p.t.Errorf("the deck says %q, and the report %q", text, p.text(crashReport))
		}
		p.ok("doctor")
	})
}

func TestDisksWithoutAnExchange(t *testing.T) {
	t.Parallel()
	p := newCrashPack(t, "approve")
	for name, lacks := range map[string]map[string]syscall.Errno{
		"NFS": {"exchange": syscall.EINVAL, "rename new": syscall.EINVAL},
		"FAT": {"exchange": syscall.EINVAL, "rename new": syscall.EINVAL, "link": syscall.EPERM, "attributes": syscall.EPERM},
	} {
		// Each run gets one rename further than the last, and the last is whole.
		for n, status := 0, -1; status != 0; n++ {
			p.reset(p.start)
			renames := 0
			var output string
			status, output = p.traced(p.action, func(call fileCall) fate {
				if call.kind == "rename" {
					renames++
				}
				return fate{kill: renames > n, errno: lacks[call.kind]}
			})
			if status > 0 || !p.expectWhole(fmt.Sprintf("%s, killed before rename %d", name, n)) {
				t.Fatalf("%s: the release was not completed after %d renames\n%s", name, n, output)
			}
		}
	}
}

// A kill leaves what was written, but a power cut only what was synced.
func TestEachWriteIsSyncedBeforeTheNextDependsOnIt(t *testing.T) {
	needExchange(t)
	forApproveAndRestore(t, func(p *crashPack) {
		isJournal := func(path string) bool { return strings.HasSuffix(path, "-wal") }
		inProject := func(path string) bool { return strings.Contains(path, filepath.Base(p.dir)) }
		unsynced := make(map[string]bool)
		expectSynced := func(call fileCall, those func(string) bool) {
			if i := slices.IndexFunc(slices.Sorted(maps.Keys(unsynced)), those); i >= 0 {
				p.t.Errorf("%v comes before a sync of %s", call, slices.Sorted(maps.Keys(unsynced))[i])
			}
		}
		var journalled, swaps int
		p.traced(p.action, func(call fileCall) fate {
			switch {
			case call.kind == "sync":
				delete(unsynced, call.path)
			case call.kind == "write" && isJournal(call.path):
				expectSynced(call, inProject)
				unsynced[call.path] = true
				journalled++
			case !inProject(call.path):
			case journalled == 0:
				p.t.Errorf("%v comes before the journal", call)
			case call.kind == "write":
				expectSynced(call, isJournal)
				unsynced[call.path] = true
			case call.kind == "rename" || call.kind == "exchange":
				expectSynced(call, disk.IsScratch)
				unsynced[filepath.Dir(call.path)] = true
				if call.kind == "exchange" {
					swaps++
				}
			case call.kind == "remove" && len(unsynced) > 0:
				p.t.Errorf("%v comes before the swaps are synced", call)
			}
			return fate{}
		})
		if swaps != 2 {
			p.t.Errorf("%d swaps, want 2", swaps)
		}
	})
}

func TestApprovalsAtOncePublishOnce(t *testing.T) {
	forApproveAndRestore(t, func(p *crashPack) {
		for _, rivals := range []int{2, 8} {
			p.reset(p.start)
			commands, outputs := make([]*exec.Cmd, rivals), make([]bytes.Buffer, rivals)
			for i := range commands {
				commands[i] = p.command(append(slices.Clone(p.action), "--json")...)
				commands[i].Stdout = &outputs[i]
				if err := commands[i].Start(); err != nil {
					p.t.Fatal(err)
				}
			}
			won := 0
			for i, command := range commands {
				err := command.Wait()
				if output := outputs[i].String(); err == nil {
					won++
				} else if !strings.Contains(output, `"not_waiting"`) && !strings.Contains(output, `"not_published"`) {
					p.t.Errorf("a loser said: %s (%v)", output, err)
				}
			}
			if when := fmt.Sprintf("%d at once", rivals); won != 1 || !p.expectWhole(when) {
				p.t.Fatalf("%s: %d succeeded", when, won)
			}
		}
	})
}
