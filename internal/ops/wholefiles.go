package ops

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/approval"
	"github.com/tieout/tieout/internal/compare"
	"github.com/tieout/tieout/internal/office"
	"github.com/tieout/tieout/internal/refresh"
	"github.com/tieout/tieout/internal/release"
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/store"
)

// These purposes write whole files that tieout did not make. Such a release
// lists no changes. What the owner is shown of it is worked out each time from
// the bytes that its steps name, so it cannot show one thing and write another.
const (
	// Adopting makes a change that the tripwire undid.
	Adopting Purpose = "adopt"
	// Reverting gives files the contents of their before-images.
	Reverting Purpose = "revert"
)

func (w *workspace) proposeWholeFiles(ctx context.Context, purpose Purpose, steps []release.Step, modes map[string]fs.FileMode) (r *Release, err error) {
	body := releaseBody{Purpose: purpose, Plan: w.publisher().WithFolders(release.Plan{Steps: steps}), Modes: modes}
	err = w.store.Update(ctx, func(tx store.Tx) (err error) {
		r, err = w.proposeRelease(tx, body.wholeFilesSummary(), body)
		return err
	})
	return r, err
}

// fileChange is a step, or the two steps of a move.
type fileChange struct {
	release.Step
	words string
}

// fileChanges reads the removal of a file, followed by the making of one with the same contents, as a move.
func (b releaseBody) fileChanges() (changes []fileChange) {
	for steps := b.Plan.Steps; len(steps) > 0; steps = steps[1:] {
		step := steps[0]
		switch {
		case step.Op == release.Delete && len(steps) > 1 && steps[1].Op == release.Create && steps[1].New == step.Old:
			steps = steps[1:]
			changes = append(changes, fileChange{release.Step{Op: release.Move}, "move " + step.Path + " to " + steps[0].Path})
		case step.Op == release.Move:
			changes = append(changes, fileChange{step, "move " + step.Path + " to " + step.To})
		default:
			changes = append(changes, fileChange{step, string(step.Op) + " " + step.Path})
		}
	}
	return changes
}

func (b releaseBody) wholeFilesSummary() string {
	var words []string
	for _, c := range b.fileChanges() {
		words = append(words, c.words)
	}
	if b.Purpose == Reverting {
		return "go back to a stored version: " + say.List(words)
	}
	return "a change made during an agent's tool call, and put back: " + say.List(words)
}

// checkWholeFiles holds such a release to its summary, and to listing nothing that could be false.
func checkWholeFiles(p approval.Proposal, body releaseBody) error {
	moves := slices.ContainsFunc(body.Plan.Steps, func(s release.Step) bool { return s.Op == release.Move })
	if moves || body.Changes != nil || body.Records != nil || body.Editions != nil || p.Summary != body.wholeFilesSummary() {
		return errors.New("its words are not those of its steps")
	}
	return nil
}

// giveModes gives the files that a release has made the permissions that they had: a key stays private, and a script can be run.
func (w *workspace) giveModes(body releaseBody) {
	for _, step := range body.Plan.Steps {
		if mode := body.Modes[step.Path]; step.Op == release.Create && mode != 0 {
			_ = os.Chmod(w.Path(step.Path), mode.Perm()) // some disks have no permissions
		}
	}
}

// addDifferences shows what a release does to each file, unless its changes say that.
func (w *workspace) addDifferences(ctx context.Context, p approval.Proposal, r *Release) error {
	if gone := w.goneFrom(ctx, p); gone != nil {
		r.Sections = []Section{{"Not kept", gone.Error(), Prose}}
		return nil
	}
	if r.Purpose == Creating {
		return w.addCreation(ctx, p, r)
	}
	if r.Purpose == Instructing {
		return w.addInstructions(r)
	}
	body, err := bodyOf[releaseBody](p)
	if err == nil && body.Purpose == Designing {
		return w.addPageSections(body, r)
	}
	if err != nil || !slices.Contains([]Purpose{Adopting, Reverting, Restoring}, body.Purpose) || body.Changes != nil {
		return err
	}
	watched, err := w.watched()
	if err != nil {
		return err
	}
	const mostCompared = 50
	var unshown []string
	for i, c := range body.fileChanges() {
		title := strings.ToUpper(c.words[:1]) + c.words[1:]
		switch {
		case i >= mostCompared:
			unshown = append(unshown, c.words)
		case c.Op == release.Move:
			r.Sections = append(r.Sections, Section{title, "Its contents stay the same.", Prose})
		case w.session.Role < Owner && watched.Rules.Protection().Covers(c.Path):
			r.Sections = append(r.Sections, Section{title, "It is protected, so only the owner is shown its contents.", Prose})
		default:
			r.Sections = append(r.Sections, w.comparison(title, c.Step)...)
		}
	}
	if unshown != nil {
		r.Sections = append(r.Sections, Section{"Also, and not compared here", strings.Join(unshown, "\n"), Verbatim})
	}
	unverified, err := w.unverifiedIn(body)
	if err != nil {
		return err
	}
	r.Sections = append(r.Sections, unverified...)
	if p.Open() && slices.ContainsFunc(body.files(), func(file string) bool { return office.IsDocument(file) || office.IsWorkbook(file) }) {
		r.Sections = append(r.Sections, w.disagreements(ctx, body)...)
	}
	return nil
}

func (w *workspace) comparison(title string, step release.Step) []Section {
	var versions [2][]byte
	for i, hash := range []string{step.Old, step.New} {
		var err error
		if hash != "" {
			versions[i], err = w.publisher().Blobs.Get(hash)
		}
		if err != nil {
			return []Section{{title, err.Error(), Warning}}
		}
	}
	return differenceSections(title, compare.Files(step.Path, versions[0], versions[1]))
}

func differenceSections(title string, d compare.Difference) (sections []Section) {
	if d.Lines != "" {
		sections, title = append(sections, Section{title, d.Lines, Diff}), ""
	}
	if len(d.Caveats) > 0 {
		return append(sections, Section{title, strings.Join(d.Caveats, "\n"), Prose})
	}
	if sections == nil {
		return []Section{{title, "There is no difference in contents.", Prose}}
	}
	return sections
}

// disagreements ties the documents out as the release would leave them, since nothing else has checked their figures.
func (w *workspace) disagreements(ctx context.Context, body releaseBody) []Section {
	const title = "Against the sources, afterwards"
	after, err := w.readAfter(ctx, body)
	if err != nil {
		return []Section{{title, "The figures could not be checked: " + err.Error(), Warning}}
	}
	after.Examine()
	var lines []string
	for _, f := range after.verify(refresh.Scope{Files: body.files()}).Findings {
		if f.Place != nil && body.touches(f.File) && f.Severity != refresh.Info {
			lines = append(lines, fmt.Sprintf("• %s, %s: %s", f.File, f.Where, f.Message))
		}
	}
	if lines == nil {
		return nil
	}
	return []Section{{title, strings.Join(lines, "\n"), Warning}}
}
