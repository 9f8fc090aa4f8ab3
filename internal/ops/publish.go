package ops

import (
	"context"
	"fmt"
	"path"
	"slices"

	"github.com/tieout/tieout/internal/approval"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/project"
	"github.com/tieout/tieout/internal/refresh"
	"github.com/tieout/tieout/internal/release"
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/store"
	"github.com/tieout/tieout/internal/ties"
)

// publishable returns a release's body if its files could be written now.
func (w *workspace) publishable(p approval.Proposal) (releaseBody, error) {
	body, err := bodyOf[releaseBody](p)
	if err != nil {
		return body, err
	}
	unsettled, err := approval.List(w.store.Tx, w.ID, approval.Publishing)
	if err != nil {
		return body, err
	}
	if len(unsettled) > 0 {
		return body, problem.New("interrupted", "%s has not been cleared up yet: %s", unsettled[0].ID, unsettled[0].Note).
			WithHint("remove the cause, and run the command again")
	}
	if err := w.checkNoNewVersion(body.Plan.Requires); err != nil {
		return body, body.explain(err)
	}
	if err := w.checkUnclaimed(body.Plan); err != nil {
		return body, err
	}
	if _, err := w.newRecords(body); err != nil {
		return body, err
	}
	return body, body.explain(w.publisher().Check(body.Plan))
}

// explain adds the way out to an error that says that the files have moved on.
func (b releaseBody) explain(err error) error {
	if !slices.Contains([]string{"file_changed", "source_changed"}, problem.Code(err)) {
		return err
	}
	switch b.Purpose {
	case Restoring:
		return problem.From(err).WithHint("restoring would lose that change; to get the earlier version as a copy: tieout restore %s --copy", b.Restores)
	case Adopting, Reverting:
		return problem.From(err).WithHint("nothing was written, and that version is still kept; find it with: tieout before-images")
	case Creating:
		return problem.From(err).WithHint("nothing was written; stage its spec again with: tieout create")
	case Rolling:
		return problem.From(err).WithHint("nothing was written; stage it afresh with: tieout roll")
	case Instructing:
		return problem.From(err).WithHint("nothing was written; reject it, and ask the agent to propose the text again")
	case Designing:
		return problem.From(err).WithHint("nothing was written, and the draft is kept; save the page again")
	case Editing:
		return problem.From(err).WithHint("nothing was written; stage the edit again with: tieout edit")
	default:
		return problem.From(err).WithHint("nothing was written; stage it afresh with: tieout prepare")
	}
}

// publish records the owner's approval and writes the release's files.
//
// The proposal's row is the journal. It says Publishing from the transaction
// that holds the decision until the one that holds the outcome, and the plan
// and both versions of every file are stored before either.
func (w *workspace) publish(ctx context.Context, p approval.Proposal, request approval.Request) (Proposal, error) {
	body, err := w.publishable(p)
	if err == nil {
		err = w.account(ctx, p, body, &request)
	}
	if err != nil {
		return Proposal{}, err
	}
	if err := w.store.Update(ctx, func(tx store.Tx) error { return approval.Decide(tx, &p, request, approval.Publishing) }); err != nil {
		return Proposal{}, err
	}
	w.session.progress("writing the files")
	outcome := w.publisher().Publish(p.ID, body.Plan)
	// Files have been touched, so an interrupt must no longer keep that from being recorded.
	recordErr := w.conclude(context.WithoutCancel(ctx), &p, body, outcome)
	switch {
	case outcome.State == release.Undone && recordErr != nil:
		// The journal still says Publishing, so recovery will try again unasked.
		return Proposal{}, problem.From(fmt.Errorf("%w; every file is as it was for now, but the approval of %s stands", outcome.Err, p.ID)).
			WithHint("make room on the disk; the next tieout command will publish it")
	case outcome.State == release.Undone:
		return Proposal{}, body.explain(fmt.Errorf("%w; every file is as it was", outcome.Err))
	case outcome.State == release.Interrupted:
		return Proposal{}, problem.New("interrupted", "%s was interrupted: %s", p.ID, interruption(outcome)).WithHint("see what to do with: tieout show %s", p.ID)
	case recordErr != nil:
		return Proposal{}, problem.From(fmt.Errorf("the files of %s were written, but %w", p.ID, recordErr)).
			WithHint("make room on the disk; the next tieout command will finish the record")
	}
	out, err := proposalOf(p)
	if err != nil || body.Purpose != Restoring {
		return out, err
	}
	restored, err := approval.Get(w.store.Tx, w.ID, body.Restores)
	if err != nil {
		return out, err
	}
	out.Restore = out.Release
	out.Release, err = releaseOf(restored)
	return out, err
}

// recover concludes every release whose process died while publishing it.
func (w *workspace) recover(ctx context.Context) error {
	cutShort, err := approval.List(w.store.Tx, w.ID, approval.Publishing)
	if err != nil {
		return err
	}
	for _, p := range cutShort {
		if w.session.Bounds != nil {
			return problem.New("interrupted", "publishing %s was cut short, and cannot be finished from a sandbox", p.ID).
				WithHint("ask the owner to run any tieout command in the project")
		}
		w.session.progress("recovering " + p.ID)
		body, err := bodyOf[releaseBody](p)
		if err != nil {
			return err
		}
		// The journal is only a row, which anyone could set: it takes the decision behind it to write a file.
		h, ring, err := w.history(ctx)
		if err != nil {
			return err
		}
		if entry, approved := h.Approval(p); !approved || !h.IsLatest(entry) || len(h.Faults) > 0 {
			const note = "it was marked as being published, but the history does not bear that out, so its files were left as they are"
			if err := w.store.Update(ctx, func(tx store.Tx) error { return approval.Move(tx, &p, approval.Interrupted, note) }); err != nil {
				return err
			}
			continue
		}
		if err := w.conclude(context.WithoutCancel(ctx), &p, body, w.publisher().Recover(p.ID, body.Plan)); err != nil {
			return err
		}
		w.session.witness(w.store.Tx, w.Project, ring)
	}
	return nil
}

// conclude records how publishing ended.
func (w *workspace) conclude(ctx context.Context, p *approval.Proposal, body releaseBody, outcome release.Outcome) error {
	move := func(to approval.State, note string) error {
		return w.store.Update(ctx, func(tx store.Tx) error { return approval.Move(tx, p, to, note) })
	}
	switch {
	case outcome.Unsettled:
		return move(approval.Publishing, interruption(outcome))
	case outcome.State == release.Interrupted:
		return move(approval.Interrupted, interruption(outcome))
	case outcome.State == release.Undone:
		// The approval was used up; trying again takes a new one.
		return move(approval.Waiting, fmt.Sprintf("it was approved, but publishing was undone and every file is as it was: %v", outcome.Err))
	}
	w.giveModes(body)
	book, err := w.readBook()
	if err == nil {
		err = w.moveLinks(book, body)
	}
	if err != nil {
		return err
	}
	return w.saveBook(ctx, book, nil, func(tx store.Tx) error {
		if err := approval.Move(tx, p, approval.Published, ""); err != nil {
			return err
		}
		if err := w.markRestored(tx, p.ID, body); err != nil {
			return err
		}
		return w.supersede(tx, p.ID+" changed the same files", func(_ approval.Proposal, waiting releaseBody) bool {
			// A change to a page that was staged before its export would leave the export behind.
			return waiting.touches(body.reaches()...) || waiting.rolls(body.reaches()...) || body.Purpose == Designing && waiting.touches(body.page())
		})
	})
}

func interruption(outcome release.Outcome) string {
	if outcome.Unsettled {
		return fmt.Sprintf("not every file could be put back yet: %v", outcome.Err)
	}
	note := say.List(outcome.Conflicts) + " changed meanwhile and was left alone; every other file is as it was"
	if len(outcome.Kept) > 0 {
		note += "; an earlier edit was saved as " + say.List(outcome.Kept)
	}
	return note
}

// moveLinks makes the book what it is once a release is published.
func (w *workspace) moveLinks(book *ties.Book, body releaseBody) error {
	if body.Records != nil {
		return w.changeRecords(book, body)
	}
	// Whole files that tieout did not make are edits by hand, and their figures are held as such.
	if body.Changes != nil {
		w.carryLinks(book, body)
	}
	return nil
}

// carryLinks tells the book of a published release, so that its changes are not
// mistaken for hand edits. If a document cannot be read back for that, its
// figures are merely held later, so it is no reason to fail.
func (w *workspace) carryLinks(book *ties.Book, body releaseBody) {
	settings, _ := project.ReadSettings(w.Root)
	read := func(file, hash string) (ties.Text, error) {
		data, err := w.publisher().Blobs.Get(hash)
		if err != nil {
			return ties.Text{}, err
		}
		return refresh.ReadText(file, data, settings.DecimalMark)
	}
	values := refresh.StatedValues(body.Changes)
	defer refresh.CarryWording(book, body.Changes)()
	for _, step := range body.Plan.Steps {
		if step.Op != release.Replace {
			continue
		}
		before, errBefore := read(step.Path, step.Old)
		after, errAfter := read(step.Path, step.New)
		if errBefore == nil && errAfter == nil {
			book.Carry(before, after, values)
		}
	}
}

// markRestored follows a chain of restores down: the release that was just
// taken back is restored, the one that it had taken back stands again, and so on.
func (w *workspace) markRestored(tx store.Tx, by string, body releaseBody) error {
	for undone := true; body.Purpose == Restoring; undone = !undone {
		p, err := approval.Get(tx, w.ID, body.Restores)
		if err != nil {
			return err
		}
		state, note := approval.Published, "put back by "+by
		if undone {
			state, note = approval.Restored, "taken back by "+by
		}
		if err := approval.Move(tx, &p, state, note); err != nil {
			return err
		}
		if body, err = bodyOf[releaseBody](p); err != nil {
			return err
		}
	}
	return nil
}

// RestoreInput names the release to take back.
type RestoreInput struct {
	ID string `json:"id"`
	// Copy leaves the present files alone, and writes the earlier ones to a folder of their own.
	Copy bool `json:"copy,omitempty"`
}

// Restore stages the undoing of a release. That is a release too, which is how it can itself be undone.
var Restore = declare("restore", Owner, "Stage a release that gives a published release's files their original bytes, in place or as copies.",
	inWorkspace(func(ctx context.Context, w *workspace, in RestoreInput) (out Proposal, err error) {
		p, err := approval.Get(w.store.Tx, w.ID, in.ID)
		if err != nil {
			return out, err
		}
		if p.Kind != releaseKind {
			return out, problem.New("not_published", "%s changed links, not files", p.ID).WithHint("undo a ruling on a figure with: tieout reset FIGURE")
		}
		published, err := bodyOf[releaseBody](p)
		if err != nil {
			return out, err
		}
		body := releaseBody{Purpose: Restoring, Plan: published.Plan.Inverse(), Changes: refresh.Reverse(published.Changes), Restores: p.ID, Modes: published.Modes}
		summary := fmt.Sprintf("take back %s in %s", p.ID, say.List(published.files()))
		if in.Copy {
			folder := copiesFolder(p.ID)
			body = releaseBody{Purpose: Copying, Plan: w.publisher().WithFolders(copiesOf(published.Plan, folder))}
			if len(body.Plan.Steps) == 0 {
				return out, problem.New("nothing_to_copy", "%s only made new files, so there are no earlier ones to copy", p.ID).
					WithHint("to keep your work in them, save copies under other names; to go on with an issued file: tieout mark live FILE")
			}
			summary = fmt.Sprintf("copy %s, as before %s, into %s", say.List(published.files()), p.ID, folder)
		} else if p.State != approval.Published {
			return out, notPublished(p)
		} else if body.Records, err = w.reverseRecords(published.Records); err != nil {
			return out, w.explainGone(ctx, p.ID, err)
		}
		if err := body.explain(w.publisher().Check(body.Plan)); err != nil {
			return out, w.explainGone(ctx, p.ID, err)
		}
		err = w.store.Update(ctx, func(tx store.Tx) (err error) {
			out.Release, err = w.proposeRelease(tx, summary, body)
			return err
		})
		return out, err
	}))

func notPublished(p approval.Proposal) error {
	err := problem.New("not_published", "%s is %s, so there is nothing to take back", p.ID, headerOf(p).State)
	if p.State == approval.Restored {
		return err.WithHint("it was %s; to undo that, restore that release", p.Note)
	}
	return err.WithHint("see the releases with: tieout releases")
}

// copiesOf returns the plan that writes into a folder what a plan replaced or removed.
func copiesOf(plan release.Plan, folder string) release.Plan {
	var copies release.Plan
	for _, step := range plan.Steps {
		if step.Old != "" {
			copies.Steps = append(copies.Steps, release.Step{Op: release.Create, Path: path.Join(folder, step.Path), New: step.Old})
		}
	}
	return copies
}
