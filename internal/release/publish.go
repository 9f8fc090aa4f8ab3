package release

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/tieout/tieout/internal/blob"
	"github.com/tieout/tieout/internal/problem"
)

// Publisher carries out plans in one project's folder. The caller holds that
// project's [Lock].
type Publisher struct {
	Root string
	// Blobs holds the old and the new contents of every step.
	Blobs *blob.Store
	// LooksOnly says that this process sees the folder read-only, and so cannot tell whether the owner could write a file.
	LooksOnly bool
}

// Publish takes all of plan's steps, or on any failure takes them back. It
// begins with the checks of [Publisher.Check].
func (p Publisher) Publish(id string, plan Plan) Outcome {
	return p.publish(realSystem(), id, plan)
}

func (p Publisher) publish(sys system, id string, plan Plan) Outcome {
	s, err := p.newSet(sys, id, p.WithFolders(plan))
	if err != nil {
		return Outcome{State: Undone, Err: err}
	}
	if err := s.check(); err != nil {
		return s.refuse(err)
	}
	s.untouched = true
	if err := s.advance(); err != nil {
		return s.retreat(err)
	}
	return Outcome{State: Done}
}

// Recover finishes a [Publisher.Publish] with the same id and plan that was
// stopped at any point. It completes the plan if every file is old or new and
// the preconditions still hold, and otherwise takes it back. It can itself be
// stopped and called again.
func (p Publisher) Recover(id string, plan Plan) Outcome {
	return p.recover(realSystem(), id, plan)
}

func (p Publisher) recover(sys system, id string, plan Plan) Outcome {
	if err := plan.validate(); err != nil {
		return Outcome{State: Undone, Err: err} // Publish would not have begun
	}
	s, err := p.newSet(sys, id, plan)
	if err != nil {
		return Outcome{State: Interrupted, Unsettled: true, Err: err}
	}
	if len(s.astray) > 0 {
		return s.retreat(s.astray[0].err)
	}
	if err := s.checkDistinct(); err != nil {
		return s.refuse(err)
	}
	if err := each(s.files, (*file).rescue); err != nil {
		return s.retreat(err)
	}
	if err := s.advance(); err != nil {
		return s.retreat(err)
	}
	return Outcome{State: Done}
}

// Abandon is for a caller that wants a [Publisher.Publish] which was stopped
// neither finished nor taken back. Each file stays old or new, as it is found;
// an edit that was displaced goes back, and the temporary files are removed.
// After an error, keep the journal's record and call it again later.
func (p Publisher) Abandon(id string, plan Plan) error {
	s, err := p.newSet(realSystem(), id, plan)
	if err != nil {
		return err
	}
	if err := each(s.files, (*file).rescue); err != nil {
		return err
	}
	if err := s.syncFolders(); err != nil {
		return err
	}
	return each(s.files, func(f *file) error {
		if err := f.tidy(); err != nil {
			return err
		}
		// Tidying lets litter pass, but nothing else would come back for it.
		return errors.Join(s.sys.remove(f.draft), s.sys.remove(f.slots[0]), s.sys.remove(f.slots[1]))
	})
}

// each calls do for every file until it fails, and names that file.
func each(files []*file, do func(*file) error) error {
	for _, f := range files {
		if err := do(f); err != nil {
			return problem.InFile(f.name, err)
		}
	}
	return nil
}

// advance makes every file new. All that needs space or time comes before the
// first visible change, and the originals stay in their slots until the last.
func (s *set) advance() error {
	var pending []*file
	err := each(s.files, func(f *file) error {
		found, err := s.sys.look(f.path)
		if err != nil || found == f.new {
			return err
		}
		if found != f.old {
			return errChanged(f.old, found)
		}
		pending = append(pending, f)
		return nil
	})
	if err != nil {
		return err
	}
	if err := each(pending, func(f *file) error { return f.stage(f.new) }); err != nil {
		return err
	}
	if err := s.syncFolders(); err != nil {
		return err
	}
	if err := s.checkSources(); err != nil {
		return err
	}
	for _, f := range pending {
		if err := f.checkClosed(); err != nil {
			return err
		}
	}

	s.untouched = false
	if err := each(pending, func(f *file) error { return f.turn(f.old, f.new) }); err != nil {
		return err
	}
	if err := s.syncFolders(); err != nil {
		return err
	}

	if err := s.checkSources(); err != nil {
		return err
	}
	if err := each(s.files, func(f *file) error { return f.confirm(f.new) }); err != nil {
		return err
	}
	if err := each(s.files, (*file).tidy); err != nil {
		return err
	}
	s.finish()
	return nil
}

// retreat makes every file old again that nobody else has changed. One that
// fails does not keep it from the rest.
func (s *set) retreat(cause error) Outcome {
	outcome := Outcome{State: Undone, Err: cause}
	var stuck error
	for _, f := range slices.Backward(s.files) {
		found, err := f.putBack()
		if err == nil && found != f.old {
			outcome.Conflicts = append(outcome.Conflicts, f.name)
		}
		outcome.Kept = append(outcome.Kept, f.kept...)
		stuck = cmp.Or(stuck, err)
	}
	for _, lost := range s.astray {
		if problem.Code(lost.err) == "bad_path" {
			outcome.Conflicts = append(outcome.Conflicts, lost.name)
		} else {
			stuck = cmp.Or(stuck, lost.err)
		}
	}
	slices.Sort(outcome.Conflicts)

	// Unless the way back is durable, a power cut could bring back new files
	// after the journal has said that there are none.
	if !s.untouched {
		stuck = cmp.Or(stuck, s.syncFolders())
	}
	s.finish()

	if stuck != nil {
		outcome.Unsettled = true
		outcome.Err = problem.New(problem.From(stuck).Code, "the release stopped (%w) and is not fully undone yet (%w)", cause, stuck).
			WithHint("%s; any tieout command on this project then finishes the work", cmp.Or(problem.From(stuck).Hint, "remove the cause"))
	}
	if stuck != nil || len(outcome.Conflicts) > 0 {
		outcome.State = Interrupted
	}
	return outcome
}

// putBack makes the file old if it is new, clears its temporary files away, and
// returns its contents. The error names the file.
func (f *file) putBack() (found string, err error) {
	if err = f.rescue(); err == nil {
		found, err = f.sys.look(f.path)
	}
	var failure error
	if err == nil && found == f.new && f.new != f.old {
		if err := f.checkClosed(); err != nil {
			return "", err
		}
		if failure = f.stage(f.old); failure == nil {
			failure = f.turn(f.new, f.old)
		}
		// If an edit came in between, that is a conflict and not a failure.
		if err = f.rescue(); err == nil {
			found, err = f.sys.look(f.path)
		}
		if err == nil && found == f.new {
			err = cmp.Or(failure, errEdited())
		}
	}
	if err == nil {
		err = f.tidy()
	}
	if err != nil {
		return "", problem.InFile(f.name, err)
	}
	return found, nil
}

// refuse is the outcome of a plan that was not begun.
func (s *set) refuse(cause error) Outcome {
	outcome := Outcome{State: Undone, Err: cause}
	for _, f := range s.files {
		if found, err := s.sys.look(f.path); err == nil && found != f.old {
			outcome.State = Interrupted
			outcome.Conflicts = append(outcome.Conflicts, f.name)
		}
	}
	slices.Sort(outcome.Conflicts)
	return outcome
}

func (s *set) syncFolders() error {
	synced := make(map[string]bool)
	return each(s.files, func(f *file) error {
		folder := filepath.Dir(f.path)
		if synced[folder] {
			return nil
		}
		synced[folder] = true
		if err := s.sys.syncFolder(folder); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	})
}

// finish removes those of the plan's folders that are empty, and makes the
// tidying durable. No file depends on either, so failures are let pass.
func (s *set) finish() {
	_ = s.syncFolders()
	for _, name := range slices.Backward(slices.Sorted(slices.Values(s.plan.Folders))) {
		if folder, _, err := locate(s.root, name); err == nil {
			_ = s.sys.removeFolder(folder)
		}
	}
}
