package ops

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/tieout/tieout/internal/approval"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/refresh"
	"github.com/tieout/tieout/internal/release"
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/store"
	"github.com/tieout/tieout/internal/ties"
)

// Reach is what the changed sources reach.
type Reach struct {
	Changes  []refresh.Change  `json:"changes"`
	Findings []refresh.Finding `json:"findings"`
	Problems []FileProblem     `json:"problems"`
}

// Changes previews a refresh.
var Changes = declare("changes", Reader, "Show every place that the changed sources reach, with its old and new text. It writes nothing.",
	inWorkspace(func(ctx context.Context, w *workspace, _ None) (out Reach, err error) {
		if findings, ok := w.stillCalm(); ok {
			return Reach{Findings: findings}, nil
		}
		r, err := w.read(ctx)
		if err != nil {
			return out, err
		}
		// The documents are written in memory, so that what cannot be written shows as held now.
		changes := refresh.Changes(r.Pack, refresh.Scope{})
		findings, err := r.rehearse(changes)
		return Reach{changes, findings, r.problems}, err
	}))

// rehearse writes the changes to every document in memory, and returns all findings.
func (r *reading) rehearse(changes []refresh.Change) ([]refresh.Finding, error) {
	overflows, err := r.write(changes, func(refresh.Original, []byte) error { return nil })
	return refresh.BySeverity(append(refresh.Findings(r.Pack, refresh.Scope{}, changes), overflows...)), err
}

// write makes the new bytes of each document that the changes update, and hands
// them to done, from any goroutine. Updates that cannot be written become held.
// It returns the text that would no longer fit.
func (r *reading) write(changes []refresh.Change, done func(o refresh.Original, data []byte) error) ([]refresh.Finding, error) {
	group, overflows := parallel(), make([][]refresh.Finding, len(r.Current))
	for i, d := range r.Current {
		// Changes are in the order of their documents, so each has a slice to itself.
		n := 0
		for n < len(changes) && changes[n].File == d.File {
			n++
		}
		own := changes[:n]
		if changes = changes[n:]; refresh.Count(own, refresh.Update) == 0 {
			continue
		}
		group.Go(func() error {
			r.session.progress("working out the new " + d.File)
			o, err := r.original(d)
			if err != nil {
				return err
			}
			if data := refresh.Write(o, own); data != nil {
				overflows[i] = o.Overflows(r.Pack, d.File, data)
				return done(o, data)
			}
			return nil
		})
	}
	err := group.Wait()
	return slices.Concat(overflows...), err
}

// replacement stores a document's old and new bytes, and returns the step from one to the other.
func (w *workspace) replacement(o refresh.Original, data []byte) (step release.Step, err error) {
	blobs := w.publisher().Blobs
	step = release.Step{Op: release.Replace, Path: o.File}
	if step.Old, err = blobs.Put(o.Data); err == nil {
		step.New, err = blobs.Put(data)
	}
	return step, err
}

// PrepareInput says what to stage.
type PrepareInput struct {
	// Files, if given, are the only documents to update.
	Files []string `json:"files,omitempty"`
	// Mismatches also corrects the figures that never agreed with their cells.
	Mismatches bool `json:"mismatches,omitempty"`
	// LeaveOut are the ids of figures not to update this time.
	LeaveOut []string `json:"leave_out,omitempty"`
	// Take are the ids of findings whose offered wording is to be written too.
	Take []string `json:"take,omitempty"`
	Tracking
}

// Staged is the result of staging. If nothing can be written Release is nil,
// and Changes and Findings say what remains.
type Staged struct {
	Release  *Release          `json:"release"`
	Changes  []refresh.Change  `json:"changes,omitempty"`
	Findings []refresh.Finding `json:"findings,omitempty"`
	Problems []FileProblem     `json:"problems"`
}

// Prepare stages a refresh.
var Prepare = declare("prepare", Agent, "Stage a release that brings the documents into step with their sources. Nothing is written until the owner approves it.",
	inWorkspace(prepare))

func prepare(ctx context.Context, w *workspace, in PrepareInput) (out Staged, err error) {
	r, err := w.read(ctx)
	if err != nil {
		return out, err
	}
	r.track(in.Tracking)
	return r.prepare(ctx, in)
}

func (r *reading) prepare(ctx context.Context, in PrepareInput) (out Staged, err error) {
	w := r.workspace
	scope := refresh.Scope{Mismatches: in.Mismatches, LeaveOut: in.LeaveOut}
	if scope.Files, err = r.documents(in.Files); err != nil {
		return out, err
	}
	if _, err := r.Find(in.LeaveOut...); err != nil {
		return out, err
	}
	body := releaseBody{Purpose: Refreshing, Changes: refresh.Changes(r.Pack, scope)}
	if body.Changes, err = refresh.Take(r.Pack, scope, body.Changes, in.Take); err != nil {
		return out, err
	}
	steps := make([]release.Step, len(r.Current))
	overflows, err := r.write(body.Changes, func(o refresh.Original, data []byte) (err error) {
		steps[slices.Index(r.Current, o.Current)], err = w.replacement(o, data)
		return err
	})
	if err != nil {
		return out, err
	}
	body.Plan.Steps = slices.DeleteFunc(steps, func(s release.Step) bool { return s.Path == "" })
	body.Plan.Requires = r.sourcesBehind(body.files())
	notRedrawn, err := r.redrawPictures(&body)
	if err != nil {
		return out, err
	}
	body.Findings = refresh.BySeverity(slices.Concat(refresh.Findings(r.Pack, scope, body.Changes), overflows, notRedrawn))
	r.requireEvidence(&body)
	r.noteTracking(&body)

	out.Problems = r.problems
	err = r.save(ctx, func(tx store.Tx) error {
		keep := ""
		if len(body.Plan.Steps) == 0 {
			out.Changes, out.Findings = body.Changes, body.Findings
		} else {
			summary := refresh.Summary(body.Changes) + " in " + say.List(body.files())
			if out.Release, err = w.proposeRelease(tx, summary, body); err != nil {
				return err
			}
			keep = out.Release.ID
		}
		return w.supersede(tx, "the changes were prepared again", func(p approval.Proposal, waiting releaseBody) bool {
			return p.ID != keep && waiting.Purpose == Refreshing && (scope.Files == nil || waiting.touches(scope.Files...))
		})
	})
	return out, err
}

// sourcesBehind binds a release to every source that its documents draw on, so
// that approval never leaves them part old and part new.
func (r *reading) sourcesBehind(documents []string) []release.Precondition {
	used := map[string]bool{}
	for _, s := range r.Spots() {
		for _, cell := range s.Judgement().Facts {
			used[cell.Table.File] = used[cell.Table.File] || slices.Contains(documents, s.Document.File)
		}
	}
	var requires []release.Precondition
	for _, name := range slices.Sorted(maps.Keys(used)) {
		if used[name] {
			requires = append(requires, release.Precondition{Path: name, Hash: r.hash(name)})
		}
	}
	return requires
}

// requireEvidence also binds a release to the sources that its findings quote: a budget may be in a workbook that no figure is tied to.
func (r *reading) requireEvidence(body *releaseBody) {
	for _, f := range body.Findings {
		for _, n := range f.Numbers {
			required := slices.ContainsFunc(body.Plan.Requires, func(p release.Precondition) bool { return p.Path == n.File })
			if f.Place != nil && body.touches(f.File) && !required {
				body.Plan.Requires = append(body.Plan.Requires, release.Precondition{Path: n.File, Hash: r.hash(n.File)})
			}
		}
	}
}

// supersede withdraws the waiting releases that outdated picks.
func (w *workspace) supersede(tx store.Tx, why string, outdated func(approval.Proposal, releaseBody) bool) error {
	waiting, err := approval.List(tx, w.ID, approval.Waiting)
	if err != nil {
		return err
	}
	for _, p := range waiting {
		if p.Kind != releaseKind {
			continue
		}
		body, err := bodyOf[releaseBody](p)
		if err == nil && outdated(p, body) {
			err = approval.Move(tx, &p, approval.Superseded, why)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// outdatedBy reports whether rulings change the links on which a refresh was prepared.
func (b releaseBody) outdatedBy(rulings []ties.Ruling) bool {
	if b.recordsOutdatedBy(rulings) {
		return true
	}
	figures := map[string]bool{}
	for _, c := range b.Changes {
		figures[c.Figure] = true
	}
	return slices.ContainsFunc(rulings, func(r ties.Ruling) bool {
		issued := r.Standing == ties.Issued && b.touches(r.File)
		return issued || b.Purpose == Refreshing && (r.Action == ties.Replace || r.Figure != "" && figures[r.Figure])
	})
}

// EditInput is one change of words. Old must occur exactly once in the file, or
// in the part and paragraph if they are given.
type EditInput struct {
	File      string `json:"file"`
	Part      string `json:"part,omitempty"`
	Paragraph *int   `json:"paragraph,omitempty"`
	// Offset, in code points, says which Old is meant in a paragraph that has several.
	Offset *int   `json:"offset,omitempty"`
	Old    string `json:"old"`
	New    string `json:"new"`
	Tracking
}

// Edit stages a change of words.
var Edit = declare("edit", Agent, "Stage one change of words in a document. It refuses to alter a linked figure, and flags a new figure that has no source.",
	examining(func(ctx context.Context, r *reading, in EditInput) (out Staged, err error) {
		d, err := r.document(in.File)
		if err != nil {
			return out, err
		}
		r.track(in.Tracking)
		o, err := r.original(d)
		if err != nil {
			return out, err
		}
		edited, err := refresh.Reword(o, refresh.Wording{Part: in.Part, Paragraph: in.Paragraph, Offset: in.Offset, Old: in.Old, New: in.New}, r.Facts)
		if err != nil {
			return out, problem.InFile(d.File, err)
		}
		step, err := r.replacement(o, edited.Data)
		if err != nil {
			return out, err
		}
		body := releaseBody{Purpose: Editing, Plan: release.Plan{Steps: []release.Step{step}}, Changes: edited.Changes}
		notRedrawn, err := r.redrawPictures(&body)
		if err != nil {
			return out, err
		}
		body.Findings = refresh.BySeverity(slices.Concat(edited.Findings, refresh.Entered(r.Pack, body.files()), notRedrawn))
		r.noteTracking(&body)
		summary := fmt.Sprintf("change %q to %q in %s", say.Clip(in.Old, 40), say.Clip(in.New, 40), d.File)
		err = r.save(ctx, func(tx store.Tx) (err error) {
			out.Release, err = r.proposeRelease(tx, summary, body)
			return err
		})
		return out, err
	}))
