package ops

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/tieout/tieout/internal/approval"
	"github.com/tieout/tieout/internal/blob"
	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/guard"
	"github.com/tieout/tieout/internal/project"
	"github.com/tieout/tieout/internal/release"
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/tripwire"
)

// sweep is one comparison of a project with its baseline, and what is done about the differences.
type sweep struct {
	*hookCall
	tripwire.Watched
	home string
	// call is the one that has just ended, and nil between calls. Running are the others.
	call    *tripwire.Call
	running []tripwire.Call

	policy   tripwire.Policy
	baseline *tripwire.Baseline
	journal  tripwire.Journal
	images   []tripwire.BeforeImage
	// notes are for the agent.
	notes []string
}

func (s *sweep) project() project.Project { return project.Project{ID: s.ID, Root: s.Root} }

func policyOf(w tripwire.Watched) tripwire.Policy {
	protection := w.Rules.Protection()
	// With settings that cannot be read, every Office file counts, which errs on the safe side.
	settings := sync.OnceValues(func() (read project.Settings, sound bool) {
		read, err := project.ReadSettings(w.Root)
		if err != nil {
			return project.Settings{}, false
		}
		return read, true
	})
	linked := slices.Concat(w.Linked, w.Sources)
	slices.Sort(linked)
	return tripwire.Policy{Protection: protection, Linked: linked, Apart: w.Apart, Far: w.Far, Classify: func(file string) guard.Class {
		if protection.Covers(file) {
			return guard.Protected
		}
		read, sound := settings()
		if !sound && slices.Contains(w.Linked, file) { // or a workbook that is a target would pass for a source
			return guard.Managed
		}
		switch read.RoleOf(file) {
		case project.Document:
			return guard.Managed
		case project.Source:
			return guard.Source
		default:
			return guard.Ordinary
		}
	}}
}

// noLedger stands for a number of decisions that has not been looked up.
const noLedger = -1

// run makes the look. Ledger is the project's last decision, if the caller has it at hand.
func (s *sweep) run(ctx context.Context, ledger int) (err error) {
	if s.call != nil && !s.findFolder() {
		return nil
	}
	dir := guardFolder(s.home, s.ID)
	tripwire.ClearUp(dir, s.Root)
	s.policy, s.journal = policyOf(s.Watched), tripwire.OpenJournal(dir)
	s.policy.Confined = s.session.Bounds != nil
	if s.baseline, err = tripwire.Open(dir, s.Root, s.policy); err != nil {
		return err
	}
	defer s.baseline.Close()
	limits := s.baseline.Limits()
	if s.baseline.Damaged || s.baseline.Fresh && s.call != nil {
		s.note("its record of the files was damaged or missing and has been made again, so recent changes were not checked.")
		if err := s.journal.SetRestarted(now()); err != nil {
			return err
		}
	}
	differences, err := s.differences(ctx, ledger)
	if err != nil {
		return err
	}
	// What was put back is on record even if something fails after that.
	if err := errors.Join(s.settle(ctx, differences), s.journal.Add(s.images)); err != nil {
		return err
	}
	if s.call == nil {
		if err := s.baseline.Reclass(s.policyKey()); err != nil {
			return err
		}
	}
	if err := s.baseline.Save(); err != nil {
		return err
	}
	for _, limit := range s.baseline.Limits() {
		if !s.Far && !slices.Contains(limits, limit) {
			s.note("%s.", limit)
		}
	}
	return nil
}

// note tells the agent something, and names the project unless the agent is in it.
func (s *sweep) note(format string, args ...any) {
	prefix := "tieout: "
	if !disk.IsWithin(s.folder(), s.Root) {
		prefix = "tieout, in " + s.Root + ": "
	}
	s.notes = append(s.notes, prefix+fmt.Sprintf(format, args...))
}

// policyKey changes with anything that can change a file's class. It takes the
// settings as the baseline has them, so an edit that is going to be put back does not count.
func (s *sweep) policyKey() string {
	key, _ := json.Marshal([]any{VersionNumber, guard.Always(), s.Rules.Protected, s.policy.Linked, // these always encode
		s.baseline.Find("tieout.toml").Hash(), s.baseline.Find("workroom.json").Hash()})
	return blob.Hash(key)
}

// findFolder reports whether the project's folder is there after a call. One
// that has been removed is made again. One that may have been moved is not, as
// the project would then be in two places.
func (s *sweep) findFolder() bool {
	if _, err := os.Stat(s.Root); err == nil {
		return true
	}
	parent := filepath.Dir(s.Root)
	neighbours, err := os.ReadDir(parent)
	renamed := slices.ContainsFunc(neighbours, func(n os.DirEntry) bool {
		return project.Project{ID: s.ID, Root: filepath.Join(parent, n.Name())}.Present()
	})
	if err == nil && !renamed && !s.Far && os.Mkdir(s.Root, 0o777) == nil {
		return true
	}
	s.note("the project's folder was moved or removed during this call, so nothing in it was checked. Tell the owner.")
	return false
}

// differences looks at the files. What a release has written since the last look is no difference.
//
// A decision is recorded before any file is touched, so a ledger that has not
// grown by the end of a look shows that none of its differences is a release's.
func (s *sweep) differences(ctx context.Context, ledger int) ([]tripwire.Difference, error) {
	for {
		if ledger != noLedger && ledger != s.baseline.Ledger {
			if err := s.followReleases(ctx); err != nil {
				return nil, err
			}
		}
		differences, err := s.baseline.Look()
		if err != nil || len(differences) == 0 && !s.baseline.Fresh {
			return nil, err
		}
		st, err := s.store(ctx)
		if err != nil {
			return nil, err
		}
		last, err := st.LastEntry(s.ID)
		if ledger = last.Seq; err != nil || ledger == s.baseline.Ledger {
			return differences, err
		}
	}
}

// workspace is the project without its lock, which a long command may be holding.
func (s *sweep) workspace(ctx context.Context) (*workspace, error) {
	st, err := s.store(ctx)
	return &workspace{Project: s.project(), session: s.session, store: st}, err
}

// followReleases moves the baseline on by the releases that the owner has published since it was last moved.
func (s *sweep) followReleases(ctx context.Context) error {
	w, err := s.workspace(ctx)
	if err != nil {
		return err
	}
	h, _, err := w.history(ctx)
	if err == nil {
		err = w.awaitPublishing(ctx)
	}
	if err != nil {
		return err
	}
	givenUp, err := givenUpIn(h)
	if err != nil {
		return err
	}
	last := 0
	for _, entry := range h.Entries {
		decision := entry.Statement.Predicate
		if last = entry.Seq; s.baseline.Fresh || last <= s.baseline.Ledger || entry.Doubt != "" || decision.Kind != releaseKind || decision.Verdict != approval.Approve {
			continue
		}
		// A release that was pruned is never the last of its files, so a later one says what they hold.
		if err := s.follow(w, entry.Proposal); err != nil && !givenUp[entry.Proposal] {
			return err
		}
	}
	s.baseline.SetLedger(last)
	return nil
}

// awaitPublishing waits until no release is half written.
func (w *workspace) awaitPublishing(ctx context.Context) error {
	begun, err := w.store.Proposals(w.ID, string(approval.Publishing))
	if err != nil || len(begun) == 0 {
		return err
	}
	unlock, err := release.Lock(ctx, w.lockFile())
	if err != nil {
		return err
	}
	defer unlock()
	return w.recover(ctx)
}

func (s *sweep) follow(w *workspace, id string) error {
	p, err := approval.Get(w.store.Tx, w.ID, id)
	if err != nil || p.State != approval.Published && p.State != approval.Restored {
		return err
	}
	body, err := bodyOf[releaseBody](p)
	expect := func(file, hash string) {
		var data []byte
		if hash != "" && err == nil {
			data, err = w.publisher().Blobs.Get(hash)
		}
		if err == nil {
			err = s.baseline.Expect(file, data)
		}
	}
	for _, step := range body.Plan.Steps {
		if step.Op == release.Move {
			expect(step.Path, "")
			expect(step.To, cmp.Or(step.New, step.Old))
		} else {
			expect(step.Path, step.New)
		}
	}
	return err
}

// settle tells whose each difference may be. One that only another running call has witnessed is left for the end of that call.
func (s *sweep) settle(ctx context.Context, differences []tripwire.Difference) error {
	var own []tripwire.Difference
	var unknown []string
	at := now()
	s.Earlier = map[string]tripwire.Stamp{}
	newPolicy := s.call == nil && len(differences) > 0 && s.baseline.Policy != s.policyKey()
	for _, d := range differences {
		others := s.witnesses(d)
		switch {
		case newPolicy && d.Ignored: // it is not new: a link or a rule has brought it into view
			s.baseline.Accept(d)
		case s.call != nil && s.session.couldHaveWritten(s.project().Path(d.File)) && s.call.Witnessed(s.ID, d) && !s.isPlainlyOthers(d, others):
			own = append(own, d)
		case len(others) > 0:
			s.Earlier[d.File] = d.Stamp()
		default:
			if d.After != nil {
				d.After.Made = false
			}
			image := tripwire.Describe(d, at)
			if err := s.journal.Keep(s.baseline, d, &image); err != nil {
				return err
			}
			if image.Class.Guarded() {
				unknown = append(unknown, d.File)
			}
			s.images = append(s.images, image)
			s.baseline.Accept(d)
		}
	}
	if len(unknown) > 0 && !s.Far {
		s.note("%s changed between tool calls (author unknown). That was left as it is, and the owner is told.", say.List(unknown))
	}
	if len(own) == 0 {
		return nil
	}
	return s.settleOwn(ctx, own, at)
}

// witnesses returns the other calls during which a difference arose.
func (s *sweep) witnesses(d tripwire.Difference) []tripwire.Call {
	return slices.DeleteFunc(slices.Clone(s.running), func(other tripwire.Call) bool { return !other.Witnessed(s.ID, d) })
}

// isPlainlyOthers uses what file tools say that they write. A guarded file never waits for another call, whose end may not come.
func (s *sweep) isPlainlyOthers(d tripwire.Difference, others []tripwire.Call) bool {
	names := func(call tripwire.Call) bool { return slices.Contains(call.Paths, s.project().Path(d.File)) }
	return len(others) > 0 && !d.Class().Guarded() && !names(*s.call) && (s.call.Paths != nil || slices.ContainsFunc(others, names))
}
