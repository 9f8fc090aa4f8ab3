package ops

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tieout/tieout/internal/guard"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/release"
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/tripwire"
)

// ownChange is a difference that arose during the call that has just ended.
type ownChange struct {
	tripwire.Difference
	image tripwire.BeforeImage
	// movedTo is the new file that has this one's contents, and arrived is true of that file.
	movedTo *ownChange
	arrived bool
	// kept is true once its versions are stored, and restless if it changed again each time that it was to be put back.
	kept, restless bool
}

// settleOwn puts back the guarded files among a call's changes, and lets the rest stand.
func (s *sweep) settleOwn(ctx context.Context, differences []tripwire.Difference, at time.Time) error {
	var changes []*ownChange
	use := s.call.Git
	for _, d := range differences {
		image, others := tripwire.Describe(d, at), s.witnesses(d)
		for _, other := range others {
			use.Runs, use.MovesTree = use.Runs || other.Git.Runs, use.MovesTree || other.Git.MovesTree
			use.StagesOther = use.StagesOther || other.Git.StagesOther
		}
		image.Author, image.Conversation, image.Call, image.Tool = tripwire.ByAgent, s.Conversation, s.Tool.ID, s.Tool.Name
		image.Subagent, image.Overlapped = s.Subagent.ID, len(others) > 0
		changes = append(changes, &ownChange{Difference: d, image: image})
	}
	pairMoves(changes)
	changes = s.withoutUncovered(changes)
	// Undoing comes first, since storing thousands of ordinary files may outlast the hook.
	err := s.undo(ctx, s.sortOut(ctx, changes, use))
	for _, c := range changes {
		if !c.kept {
			if failure := s.journal.Keep(s.baseline, c.Difference, &c.image); failure != nil {
				err = cmp.Or(err, failure)
				continue // it stays a difference, and its copy stays in the baseline
			}
		}
		if c.image.Outcome != tripwire.PutBack && !c.restless {
			s.baseline.Accept(c.Difference)
		}
		s.images = append(s.images, c.image)
		s.changed = append(s.changed, changedFile(s.project(), c.image))
	}
	s.tell(changes)
	return err
}

// pairMoves finds, for each guarded file that has gone, a new file with the same contents.
func pairMoves(changes []*ownChange) {
	arrivals := map[string][]*ownChange{}
	for _, c := range changes {
		if hash := c.After.Hash(); c.Before == nil && hash != "" && c.After.Size > 0 {
			arrivals[hash] = append(arrivals[hash], c)
		}
	}
	for _, c := range changes {
		if same := arrivals[c.Before.Hash()]; c.After == nil && c.Class().Guarded() && len(same) > 0 {
			c.movedTo, same[0].arrived, arrivals[c.Before.Hash()] = same[0], true, same[1:]
		}
	}
}

// withoutUncovered takes in the files that are not new at all, but have come into view.
func (s *sweep) withoutUncovered(changes []*ownChange) []*ownChange {
	if !s.baseline.Cut && !s.baseline.NewView && !slices.ContainsFunc(changes, func(c *ownChange) bool { return path.Base(c.File) == ".gitignore" }) {
		return changes
	}
	return slices.DeleteFunc(changes, func(c *ownChange) bool {
		uncovered := c.Before == nil && !c.arrived && !c.After.IsSince(s.call.Started)
		if uncovered {
			s.baseline.Accept(c.Difference)
		}
		return uncovered
	})
}

// sortOut returns the changes that must be undone, and notes on the others why they stand.
func (s *sweep) sortOut(ctx context.Context, changes []*ownChange, use guard.GitUse) (forbidden []*ownChange) {
	// A clone, a scaffold or an installed package brings keys and settings of its own.
	const manyFiles = 10
	inNewFolders, newRepository := 0, false
	for _, c := range changes {
		if c.Before == nil && c.InNewFolder {
			inNewFolders++
		}
		newRepository = newRepository || c.File == guard.GitConfig && c.Before == nil
	}
	byGit, perhapsByGit := s.gitTests(ctx, use)
	for _, c := range changes {
		inGit := strings.HasPrefix(c.File, ".git/")
		isNew := c.Before == nil
		brought := c.InNewFolder && (use.Runs || inNewFolders >= manyFiles) && !s.policy.Protection.CoversByPlace(c.File)
		switch {
		case isNew && (c.Class() != guard.Protected || brought || c.arrived):
			// A folder that comes back with a branch or a stash is the owner's still.
			c.After.Made = c.After.Made || !use.MovesTree || brought && c.Class().Guarded() && !perhapsByGit(c)
		case !c.Class().Guarded(), inGit && newRepository, c.File == guard.GitConfig && s.isGitsConfig(c, use):
		case !inGit && byGit(c):
			c.image.Outcome = tripwire.LeftToGit
			if c.movedTo != nil {
				c.movedTo.After.Made = false
			}
		default:
			forbidden = append(forbidden, c)
		}
	}
	return forbidden
}

func (s *sweep) isGitsConfig(c *ownChange, use guard.GitUse) bool {
	if c.Before == nil || c.After == nil || c.After.IsLink() {
		return false
	}
	before, errBefore := s.baseline.Contents(c.Before)
	after, errAfter := s.baseline.Contents(c.After)
	return errBefore == nil && errAfter == nil && guard.IsGitsOwnChange(string(before), string(after), use)
}

// gitTests returns a test of whether a checkout, a merge, a stash or the like made a change. Undoing that would leave
// the tree dirty: the next such command would fail, or the next commit would drop what was merged. The second
// test says only that it may have, and starts no program for each file.
func (s *sweep) gitTests(ctx context.Context, use guard.GitUse) (did, mayHave func(*ownChange) bool) {
	headMoved := sync.OnceValue(func() bool { return s.baseline.HeadMovedSince(ctx, s.call.Started) })
	merged := sync.OnceValue(func() bool { return !use.StagesOther && s.baseline.MergedSince(ctx, s.call.Started) })
	earlier := sync.OnceValue(func() []tripwire.BeforeImage {
		images, _ := s.journal.Read() // without them the file is put back, which loses nothing
		return images
	})
	// A stash that is popped gives back just what git took away.
	returns := func(c *ownChange) bool {
		return slices.ContainsFunc(earlier(), func(image tripwire.BeforeImage) bool {
			return image.File == c.File && image.Outcome == tripwire.LeftToGit && image.Before == c.After.Hash() && (image.Before != "" || c.After == nil)
		})
	}
	did = func(c *ownChange) bool {
		return use.MovesTree && (returns(c) || headMoved() && s.baseline.IsAsInHead(ctx, c.Difference) || merged() && s.baseline.IsAsStaged(ctx, c.Difference))
	}
	return did, func(c *ownChange) bool { return use.MovesTree && (headMoved() || merged() || returns(c)) }
}

// undo puts files back, and offers the owner what was undone: each change by itself, and the moves together.
func (s *sweep) undo(ctx context.Context, forbidden []*ownChange) error {
	if len(forbidden) == 0 {
		return nil
	}
	w, err := s.workspace(ctx)
	if err != nil {
		return err
	}
	unlock, err := release.Lock(ctx, w.blobsLock())
	if err != nil {
		return err
	}
	defer unlock()
	putBack := func(c *ownChange) bool {
		switch err := s.putBack(c, w.publisher()); {
		case err == nil:
			c.image.Outcome = tripwire.PutBack
		case problem.Code(err) == "file_open":
			c.image.Outcome = tripwire.LeftOpen
		default:
			c.image.Outcome, c.image.Note = tripwire.NotPutBack, err.Error()
		}
		return c.image.Outcome == tripwire.PutBack
	}
	// New files are taken out first: on Windows and macOS, "a.key" is in the way of "A.key".
	turn := map[bool]int{false: 1}
	slices.SortStableFunc(forbidden, func(a, b *ownChange) int { return turn[a.Before == nil] - turn[b.Before == nil] })
	var offers [][]*ownChange
	var moves []*ownChange
	for _, c := range forbidden {
		switch {
		case !putBack(c):
			if c.movedTo != nil {
				c.movedTo.After.Made = false
			}
		case c.movedTo != nil && putBack(c.movedTo):
			moves = append(moves, c, c.movedTo)
		default:
			offers = append(offers, []*ownChange{c})
		}
	}
	for _, offer := range append(offers, moves) {
		err = errors.Join(err, w.offer(ctx, offer))
	}
	var images []tripwire.BeforeImage
	for _, c := range forbidden {
		if images = append(images, c.image); c.movedTo != nil && c.movedTo.kept {
			images = append(images, c.movedTo.image)
		}
	}
	return errors.Join(err, s.journal.Secure(images...))
}

// putBack undoes one change, once both versions are on record. If another
// call writes the file meanwhile, what that has made of it is undone instead.
func (s *sweep) putBack(c *ownChange, publisher release.Publisher) (err error) {
	const attempts = 5
	for range attempts {
		if err := s.journal.Keep(s.baseline, c.Difference, &c.image); err != nil {
			return err
		}
		c.kept = true
		stopped := c.image
		stopped.Outcome, stopped.Note = tripwire.NotPutBack, "tieout was stopped at that point, so the file may be either version; both are kept"
		if err := s.journal.Secure(stopped); err != nil {
			return err
		}
		if err = s.baseline.PutBack(c.Difference, publisher); err == nil || problem.Code(err) == "file_open" {
			return err
		}
		again, changed := s.baseline.LookAgain(c.Difference)
		if !changed {
			return err
		}
		c.Difference = again
	}
	c.restless = true
	return err
}

// clearUpAfterHooks sees to a file that a hook was killed while putting back, in case no other hook follows.
func (w *workspace) clearUpAfterHooks() {
	if !tripwire.NeedsClearingUp(w.guardFolder()) {
		return
	}
	home, _ := w.session.home() // the store is open in it
	// Whoever holds the lock is a hook, which is either still at that file or will see to it.
	if unlock, ok, _ := callsIn(home).TryLock(); ok {
		defer unlock()
		tripwire.ClearUp(w.guardFolder(), w.Root)
	}
}

// offer proposes to make changes that were undone. A release writes no link, and no project does without its marker.
func (w *workspace) offer(ctx context.Context, changes []*ownChange) error {
	changes = slices.DeleteFunc(changes, func(c *ownChange) bool {
		return c.File == guard.Marker || c.Before.IsLink() || c.After.IsLink() || c.Before.Hash() == c.After.Hash()
	})
	if len(changes) == 0 {
		return nil
	}
	var steps []release.Step
	modes := map[string]fs.FileMode{}
	for _, c := range changes {
		steps = append(steps, tripwire.Step(c.File, c.Before.Hash(), c.After.Hash()))
		if c.Before == nil {
			modes[c.File] = c.After.Mode.Perm()
		} else if c.After == nil {
			modes[c.File] = c.Before.Mode.Perm()
		}
	}
	r, err := w.proposeWholeFiles(ctx, Adopting, steps, modes)
	if err != nil {
		return err
	}
	for _, c := range changes {
		c.image.Proposal = r.ID
	}
	return nil
}

// tell says to the agent what became of its changes, unless they simply stand.
func (s *sweep) tell(changes []*ownChange) {
	files := func(which func(tripwire.BeforeImage) bool) (names, proposals []string) {
		for _, c := range changes {
			if !which(c.image) || c.arrived && c.image.Outcome == tripwire.PutBack {
				continue
			}
			if names = append(names, c.File); c.image.Proposal != "" && !slices.Contains(proposals, c.image.Proposal) {
				proposals = append(proposals, c.image.Proposal)
			}
		}
		return names, proposals
	}
	if names, proposals := files(func(i tripwire.BeforeImage) bool { return i.Outcome == tripwire.PutBack }); names != nil {
		waits := "Your version is kept"
		if proposals != nil {
			waits = "Your change waits for the owner as " + say.List(proposals)
		}
		s.note("the change to %s was undone and everything put back, because only the owner changes managed and protected files. %s. "+
			"Do not try another way, and do not say that it is done.", say.List(names), waits)
		if s.call.Git.MovesTree {
			s.note("do not git add or commit %s until the owner has decided: that would drop whatever git was merging into it.", say.List(names))
		}
		s.Alerts = append(s.Alerts, fmt.Sprintf("tieout put back %s, which changed while the agent's tool ran. If that was your own save, nothing is lost: tieout -C %s %s",
			say.List(names), say.Quote(s.Root), map[bool]string{true: "inbox", false: "before-images"}[proposals != nil]))
	}
	if names, _ := files(func(i tripwire.BeforeImage) bool { return i.Outcome == tripwire.LeftOpen }); names != nil {
		s.note("%s changed during this call and is open in Office, so it was left as it is. The earlier version is kept, and the owner is told.", say.List(names))
	}
	if names, _ := files(func(i tripwire.BeforeImage) bool { return i.Outcome == tripwire.LeftToGit }); names != nil {
		s.note("git changed %s, which only the owner is to change. That stands, the earlier version is kept, and the owner is told.", say.List(names))
	}
	if names, _ := files(func(i tripwire.BeforeImage) bool { return i.Outcome == tripwire.NotPutBack }); names != nil {
		s.note("%s changed during this call, which only the owner may do, and could NOT be put back. Tell the owner to see: tieout before-images", say.List(names))
	}
	if names, _ := files(func(i tripwire.BeforeImage) bool {
		return slices.Contains(s.Sources, i.File) && i.Class == guard.Source
	}); names != nil {
		s.note("you changed the source %s. The owner is told, and the next release that draws on it will say so.", say.List(names))
	}
	if names, _ := files(func(i tripwire.BeforeImage) bool { return i.Lost != "" }); names != nil {
		s.note("there is no before-image of %s, so that change cannot be undone. For the limits, see: tieout rules", say.List(names))
	}
}
