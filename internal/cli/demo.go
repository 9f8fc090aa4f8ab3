package cli

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tieout/tieout/internal/desktop"
	"github.com/tieout/tieout/internal/link"
	"github.com/tieout/tieout/internal/ops"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/say"
)

func (a *app) demo() *cobra.Command {
	var inTerminal bool
	c := &cobra.Command{
		Use:   "demo",
		Short: "Walk through the whole loop on a sample board pack",
		Long: `Makes a sample workbook, report and deck in tieout's own storage, and leads
through the loop on them in your browser; or here, if there is no desktop. None
of your files is touched. Without a terminal it plays the loop through and exits.`,
		Example: "  tieout demo\n  tieout demo --terminal",
		Args:    takes(0, 0),
		RunE: func(c *cobra.Command, _ []string) error {
			if a.json {
				a.out, a.keyboard = newPrinter(io.Discard), nil
			}
			a.yes = a.keyboard == nil
			if signed, err := a.hasKey(c.Context()); signed || err != nil { // a sample is not worth the passphrase
				if a.home, err = ops.HomeForSamples(); err != nil {
					return err
				}
			}
			if a.keyboard != nil && !inTerminal && desktop.Present() {
				return a.demoInBrowser(c)
			}
			t := &tour{app: a}
			for _, step := range []func(context.Context) error{t.start, t.findLinks, t.settle, t.revise, t.publish, t.takeBack, t.rollForward} {
				if err := step(c.Context()); problem.Code(err) == "cancelled" {
					break
				} else if err != nil {
					return err
				}
			}
			return emit(a, t.result, t.end)
		},
	}
	c.Flags().BoolVar(&inTerminal, "terminal", false, "lead through the loop here, and not in the browser")
	return c
}

func (a *app) demoInBrowser(c *cobra.Command) error {
	made, err := call(c.Context(), a, ops.MakeSample, ops.None{})
	if err != nil {
		return err
	}
	a.dir = made.Path
	if _, err := call(c.Context(), a, ops.Link, ops.LinkInput{Dir: "."}); err != nil {
		return err
	}
	return a.runServer(c.Context(), c.InOrStdin(), serving{})
}

// tour is the demo: the same operations as the commands call, with a word before each.
type tour struct {
	*app
	result tourResult
}

type tourResult struct {
	Path    string       `json:"path"`
	Files   []string     `json:"files"`
	Figures []ops.Figure `json:"figures"`
	Release *ops.Release `json:"release"`
	Roll    *ops.Release `json:"roll,omitempty"`
}

// step introduces a step, and the command that does it on the user's own files.
func (t *tour) step(title, about, command string) error {
	if t.out.line(); t.keyboard != nil {
		if typed, ok := t.ask("Enter to go on, or q to stop:"); !ok || typed == "q" {
			return problem.New("cancelled", "the demo was stopped")
		}
	}
	t.out.heading(bold("── " + title + " ──"))
	t.out.paragraph(plain(about))
	t.running(command)
	return nil
}

func (t *tour) running(command string) {
	t.out.heading(dim("$ "), green("tieout "+command))
}

func (t *tour) start(ctx context.Context) error {
	t.dir = ""
	made, err := call(ctx, t.app, ops.MakeSample, ops.None{})
	if err != nil {
		return err
	}
	t.dir, t.result.Path, t.result.Files = made.Path, made.Path, made.Files
	t.out.paragraph(plain("Here is a sample board pack: " + say.List(made.Files) + ". They are real Office files, which you can open as we go. None of your own files is touched."))
	t.out.line(plain("  " + made.Path))
	return nil
}

func (t *tour) findLinks(ctx context.Context) error {
	if err := t.step("1. Tie each figure to its cell", "tieout goes by value, words, period and unit. An equal number alone is never enough.", "link"); err != nil {
		return err
	}
	linked, err := call(ctx, t.app, ops.Link, ops.LinkInput{Dir: "."})
	if err != nil {
		return err
	}
	t.result.Figures = linked.Figures
	t.showLinked(linked)
	inReportProse := func(f ops.Figure) bool {
		return f.Status == link.Linked && f.Sentence != "" && strings.HasSuffix(f.File, ".docx")
	}
	if i := slices.IndexFunc(linked.Figures, inReportProse); i >= 0 {
		t.running("why " + linked.Figures[i].ID)
		explained, err := call(ctx, t.app, ops.Why, ops.WhyInput{Figure: linked.Figures[i].ID})
		if err != nil {
			return err
		}
		t.showExplanation(explained)
	}
	return nil
}

func (t *tour) settle(ctx context.Context) error {
	if err := t.step("2. Settle what it was not sure of", "Where two cells fit, it asks. A figure that is worked out from cells follows them once you accept the sum.", "answer"); err != nil {
		return err
	}
	choices, err := t.answers(ctx)
	if err == nil && len(choices) > 0 {
		err = propose(ctx, t, ops.Answer, ops.Answers{Answers: choices})
	}
	if err == nil || problem.Code(err) == "cancelled" {
		t.running("accept --all")
		err = propose(ctx, t, ops.Rule, ops.RuleInput{Action: "accept"})
	}
	if code := problem.Code(err); code == "cancelled" || code == "nothing_to_do" {
		return nil
	}
	return err
}

// answers asks the user, or with nobody there takes each first option.
func (t *tour) answers(ctx context.Context) ([]ops.Choice, error) {
	if t.keyboard != nil {
		return t.askQuestions(ctx, nil)
	}
	open, err := call(ctx, t.app, ops.Questions, ops.None{})
	var choices []ops.Choice
	for _, q := range open.Questions {
		t.showQuestion(q)
		choices = append(choices, ops.Choice{Question: q.ID, Option: 1})
	}
	t.out.line()
	return choices, err
}

func propose[In any](ctx context.Context, t *tour, op ops.Op[In, ops.Proposal], in In) error {
	_, err := putToOwner(ctx, t.app, op, in)
	if err == nil {
		t.out.line(green("Approved."))
	}
	return err
}

func (t *tour) revise(ctx context.Context) error {
	revised, err := call(ctx, t.app, ops.ReviseSample, ops.Revision{})
	if err != nil {
		return err
	}
	if err := t.step("3. The workbook changes", revised.Story+" Which numbers in the pack are now wrong?", "changes"); err != nil {
		return err
	}
	reach, err := call(ctx, t.app, ops.Changes, ops.None{})
	if err == nil {
		t.showReach(reach)
	}
	return err
}

func (t *tour) publish(ctx context.Context) error {
	if err := t.step("4. Approve one release", "The approval covers these exact files and source values, and is used once. Only the listed numbers change.", "prepare"); err != nil {
		return err
	}
	staged, err := call(ctx, t.app, ops.Prepare, ops.PrepareInput{})
	if err != nil {
		return err
	}
	if t.result.Release = staged.Release; staged.Release == nil {
		return problem.New("cancelled", "there is nothing to release")
	}
	t.showHeader("Release", staged.Release.Header)
	t.running("approve " + staged.Release.ID)
	if err := t.carryOut(ctx, staged.Release, "Write the changes shown above?"); err != nil {
		return err
	}
	t.out.line(green("Published. "), plain(say.List(staged.Release.Files)+" now have the new figures, and nothing else in them has changed."))
	t.running("check")
	checked, err := call(ctx, t.app, ops.Check, ops.CheckInput{})
	if err == nil {
		t.showChecked(checked)
	}
	return err
}

// carryOut approves a release whose changes are already on the screen.
func (t *tour) carryOut(ctx context.Context, r *ops.Release, question string) error {
	if t.keyboard != nil && !t.agrees(question) {
		return problem.New("cancelled", "nothing was done")
	}
	done, err := call(ctx, t.app, ops.Approve, ops.Decision{ID: r.ID, Digest: r.Digest})
	if err == nil {
		t.result.Release = done.Release
	}
	return err
}

func (t *tour) takeBack(ctx context.Context) error {
	id := t.result.Release.ID
	if err := t.step("5. Take it back", "Every replaced file is kept, so any release can be restored, and so can a restore.", "restore "+id); err != nil {
		return err
	}
	undo, err := call(ctx, t.app, ops.Restore, ops.RestoreInput{ID: id})
	if err != nil {
		return err
	}
	if err := t.carryOut(ctx, undo.Release, "Put the earlier files back?"); err != nil {
		if problem.Code(err) == "cancelled" {
			_, err = call(ctx, t.app, ops.Reject, ops.Decision{ID: undo.Release.ID})
		}
		return err
	}
	t.out.line(green("Restored. "), plain(say.List(undo.Release.Files)+" have their original bytes again."))
	return nil
}

// rollForward stages the next quarter's pack on a second sample, so that the first stays as the tour left it.
func (t *tour) rollForward(ctx context.Context) error {
	if err := t.step("6. Next quarter", "When the workbook gains a quarter, every figure and period word moves on, in new files. This step uses a second copy of the sample.", "roll"); err != nil {
		return err
	}
	defer func() { t.dir = t.result.Path }()
	if err := t.sampleWithNextQuarter(ctx); err != nil {
		return err
	}
	staged, err := call(ctx, t.app, ops.Roll, ops.RollInput{})
	if err != nil {
		return err
	}
	const shown = 8
	r := staged.Release
	t.showHeader("Release", r.Header)
	t.showEditions(r.Editions)
	t.showChanges(r.Changes[:min(shown, len(r.Changes))])
	t.out.heading(plain(fmt.Sprintf("That is %d of its %s. It also lists the figures that were restated, and those that have no cell.", shown, say.Count(len(r.Changes), "change"))))
	t.running("approve " + r.ID + " --acknowledge")
	if t.keyboard != nil && !t.agrees("Write the new files?") {
		_, err := call(ctx, t.app, ops.Reject, ops.Decision{ID: r.ID})
		return err
	}
	done, err := call(ctx, t.app, ops.Approve, ops.Decision{ID: r.ID, Digest: r.Digest, Acknowledge: true})
	if err == nil {
		t.result.Roll = done.Release
		t.out.line(green("Published. "), plain(say.List(r.Files)+" are in "+t.dir+", already linked."))
	}
	return err
}

// sampleWithNextQuarter makes a sample, settles it as the tour did, and adds a quarter to its workbook.
func (t *tour) sampleWithNextQuarter(ctx context.Context) error {
	made, err := call(ctx, t.app, ops.MakeSample, ops.None{})
	if err != nil {
		return err
	}
	t.dir = made.Path
	if _, err := call(ctx, t.app, ops.Link, ops.LinkInput{Dir: "."}); err != nil {
		return err
	}
	open, err := call(ctx, t.app, ops.Questions, ops.None{})
	if err != nil {
		return err
	}
	var first ops.Answers
	for _, q := range open.Questions {
		first.Answers = append(first.Answers, ops.Choice{Question: q.ID, Option: 1})
	}
	approve := func(p ops.Proposal, err error) error {
		if err == nil && p.Header().ID != "" {
			_, err = call(ctx, t.app, ops.Approve, ops.Decision{ID: p.Header().ID})
		}
		return err
	}
	if len(first.Answers) > 0 {
		if err := approve(call(ctx, t.app, ops.Answer, first)); err != nil {
			return err
		}
	}
	if err := approve(call(ctx, t.app, ops.Rule, ops.RuleInput{Action: "accept"})); err != nil {
		return err
	}
	_, err = call(ctx, t.app, ops.ReviseSample, ops.Revision{NextQuarter: true})
	return err
}

func (t *tour) end(tourResult) {
	t.out.heading(plain("The sample stays for you to play with: "), plain(t.here("tieout changes")))
	t.dir = ""
	t.next("To start on your own files, go to the folder with the workbook and the documents, and run", "link")
}
