package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/approval"
	"github.com/tieout/tieout/internal/board"
	"github.com/tieout/tieout/internal/board/report"
	"github.com/tieout/tieout/internal/checkout"
	"github.com/tieout/tieout/internal/ops"
	"github.com/tieout/tieout/internal/say"
)

// verbatim prints text line for line, with its indents.
func (p *printer) verbatim(text string) {
	for line := range strings.Lines(text) {
		p.line(plain(untabbed(line)))
	}
}

func untabbed(line string) string {
	return strings.ReplaceAll(strings.TrimSuffix(line, "\n"), "\t", "    ")
}

// answer colours one of the four answers.
func answer(word string) span {
	switch word {
	case "linked", "pass", "current", "accepted":
		return green(word)
	case "fail", "error", "rejected":
		return red(word)
	case "not reviewed", "unknown":
		return dim(word)
	}
	return yellow(word)
}

func answers(r board.Requirement) []span {
	coverage := answer(r.Coverage.Words())
	if r.Coverage != board.Untested {
		coverage.text = say.Count(len(r.Tests), "test")
	}
	switch {
	case r.Coverage == board.Partial:
		coverage.text += ", partial"
	case r.HasClaims():
		coverage = yellow(coverage.text + ", claimed")
	}
	outcome := answer(string(r.Outcome))
	if r.Outcome == report.Pass && len(r.Cautions()) > 0 {
		outcome = yellow("pass*")
	}
	return []span{coverage, outcome, answer(string(r.Freshness)), answer(r.Review.Words())}
}

func (a *app) showRows(b board.Board) {
	a.out.line(bold(b.Project), dim("  "+b.Branch))
	a.out.line(plain(b.Summary.String()))
	a.out.line()
	rows := [][]span{{dim("ID"), dim("Coverage"), dim("Outcome"), dim("Freshness"), dim("Review"), dim("Requirement")}}
	for _, r := range b.Requirements {
		rows = append(rows, slices.Concat([]span{bold(r.ID)}, answers(r), []span{plain(r.Text)}))
	}
	a.out.table(rows)
}

func (a *app) showBoard(b board.Board) {
	const mostNotes = 20
	a.showRows(b)
	notes := slices.Concat(b.Failures, b.Warnings)
	for _, r := range b.Requirements {
		for _, caution := range board.FirstOf(r.Cautions(), 2) {
			notes = append(notes, r.ID+": "+caution)
		}
	}
	if len(notes) > 0 {
		a.out.line()
	}
	a.showWarnings(board.FirstOf(notes, mostNotes))
	first := func(is func(board.Requirement) bool) string {
		if i := slices.IndexFunc(b.Requirements, is); i >= 0 {
			return b.Requirements[i].ID
		}
		return ""
	}
	failing := first(func(r board.Requirement) bool { return r.Outcome.Failing() })
	unreviewed := first(func(r board.Requirement) bool { return r.Outcome == report.Pass && r.Review != board.Accepted })
	notRun := first(func(r board.Requirement) bool { return r.Coverage != board.Untested && r.Outcome == report.NotRun })
	untested := first(func(r board.Requirement) bool { return r.Coverage == board.Untested })
	switch {
	case b.LatestRun == nil:
		a.next("Run the tests (if you come from Show Your Work, tieout board migrate brings its records)", "board run -- COMMAND")
	case slices.ContainsFunc(b.Requirements, func(r board.Requirement) bool {
		return slices.ContainsFunc(r.Tests, func(t board.Test) bool { return t.Vanished && t.Freshness == board.Stale })
	}):
		a.next("Run the whole suite, and forget the tests that have gone from it", "board run --complete -- COMMAND")
	case b.Summary.Stale > 0 && b.LatestRun.CodeDigest == b.Code.Digest:
		a.next("Run the other tests too (with --afresh, a run replaces all earlier ones)", "board run -- COMMAND")
	case b.Summary.Stale > 0:
		a.next("Run the tests again", "board run -- "+cmp.Or(commandLine(b.LatestRun.Command), "COMMAND"))
	case failing != "":
		a.next("See why it fails", "board show "+failing)
	case notRun != "":
		a.next("See which of its tests no run holds", "board show "+notRun)
	case unreviewed != "":
		a.next("Review it", "board show "+unreviewed)
	case untested != "":
		a.next("Link a test to it (tieout board runs leads to the tests' ids)", "board link "+untested+" TEST")
	default:
		a.next("Hold it to the policy", "board check")
	}
}

func commandLine(command []string) string {
	words := make([]string, len(command))
	for i, word := range command {
		words[i] = say.Quote(word)
	}
	return strings.Join(words, " ")
}

func (a *app) showWarnings(warnings []string) {
	for _, warning := range warnings {
		a.out.table([][]span{{yellow("!"), plain(say.Clip(warning, 600))}})
	}
}

func (a *app) showRequirement(r board.Requirement) {
	a.out.line(bold(r.ID+"  "), plain(r.Text), dim(fmt.Sprintf("  %s:%d", r.File, r.Line)))
	a.out.verbatim(r.Detail)
	columns, review, changed := answers(r), "", ""
	if r.ReviewDetail != nil {
		review = r.ReviewDetail.String()
	}
	if len(r.Changed) > 0 {
		changed = "changed since: " + say.List(r.Changed)
	}
	a.out.line()
	a.out.table([][]span{
		{dim("Coverage"), columns[0], plain("")}, {dim("Outcome"), columns[1], plain("")},
		{dim("Freshness"), columns[2], plain(changed)}, {dim("Review"), columns[3], plain(review)},
	})
	var rows [][]span
	for _, t := range r.Tests {
		rows = append(rows, []span{answer(string(t.Outcome)), answer(string(t.Freshness)), plain(t.ID)})
		notes := slices.Concat([]string{t.Message, t.Note}, t.Cautions)
		if t.FailedBefore != nil {
			notes = append(notes, "failed before the fix, in run "+t.FailedBefore.RunID+": "+t.FailedBefore.Message)
		}
		for _, note := range notes {
			if note != "" {
				rows = append(rows, []span{plain(""), plain(""), dim(say.Clip(note, 300))})
			}
		}
	}
	for _, l := range r.Evidence {
		rows = append(rows, []span{plain("evidence"), plain(""), plain(strings.TrimSpace(l.File + "  " + l.Note))})
	}
	if len(rows) > 0 {
		a.out.line()
		a.out.table(rows)
	}
	if len(r.Tests) == 0 {
		a.next("Link a test to it (tieout board runs leads to the tests' ids)", "board link "+r.ID+" TEST")
		return
	}
	for _, t := range r.Tests {
		if t.Outcome == report.Fail || t.Outcome == report.Error {
			a.next("Read the test that fails", "board show "+say.Quote(t.ID))
			return
		}
	}
	if at := slices.IndexFunc(r.Tests, func(t board.Test) bool { return t.Outcome == report.NotRun }); at >= 0 {
		a.next("Run that test; or, if its id is wrong, link the right one (see tieout board runs) and remove this", "board unlink "+r.ID+" "+say.Quote(r.Tests[at].ID))
		return
	}
	a.next("Read a test, and then accept or reject "+r.ID, "board show "+say.Quote(r.Tests[0].ID))
}

func (a *app) showDiff(diff string) {
	for line := range strings.Lines(diff) {
		a.out.line(diffLine(untabbed(line)))
	}
}

func against(base checkout.Base) string {
	const digits = 12
	return "against " + base.Ref + " (" + base.Commit[:digits] + ")"
}

func (a *app) showTestEvidence(e ops.TestEvidence) {
	a.out.line(bold(e.TestID))
	if e.File != nil {
		a.out.line(dim(fmt.Sprintf("%s, lines %d to %d", *e.File, e.Lines[0], e.Lines[1])))
		a.out.line()
		for i, line := range strings.Split(e.Source, "\n") {
			a.out.line(dim(fmt.Sprintf("%5d  ", e.Lines[0]+i)), plain(untabbed(line)))
		}
		switch {
		case !e.Base.OK:
			e.Notes = append(e.Notes, "there is no diff: "+e.Base.Reason)
		case e.Status != nil:
			a.out.heading(bold(*e.Status), dim(", "+against(e.Base)))
		default:
			a.out.line()
		}
		a.showDiff(e.Diff)
	}
	a.showWarnings(e.Notes)
	a.next("See the change that it tests", "board change")
}

func (a *app) showCodeChange(change ops.CodeChange) {
	if !change.Base.OK {
		a.out.line(plain("There is nothing to compare with: " + change.Base.Reason + "."))
		return
	}
	a.out.line(bold(say.Count(len(change.Files), "file")+" changed"), dim(", "+against(change.Base)))
	var rows [][]span
	for _, f := range change.Files {
		name := f.File
		if f.Binary {
			name += " (binary)"
		} else if f.Test {
			name += " (test)"
		}
		if f.Untracked {
			name += " (untracked)"
		}
		rows = append(rows, []span{green(fmt.Sprintf("+%d", f.Added)), red(fmt.Sprintf("-%d", f.Removed)), plain(name)})
	}
	a.out.table(rows)
	for _, f := range change.Files {
		if !f.Test && f.Diff != "" {
			a.out.line()
			a.showDiff(f.Diff)
		}
	}
	a.showWarnings(change.Notes)
	a.next("A test's own diff is shown with it", "board show TEST")
}

func (a *app) showImported(out ops.ImportedRun, verb string) {
	a.out.line(green(verb+" "), plain("run "+out.RunID+": "+say.Count(out.Tests, "test")+"; "+out.Counts.String()+"."))
	a.showWarnings(out.Warnings)
	a.next("See the board", "board")
}

func (a *app) showWitnessed(out ops.WitnessedRun) {
	a.out.heading(dim("Report: " + out.Report))
	if out.Witnessed {
		a.showImported(out.ImportedRun, "Witnessed")
	} else {
		a.showImported(out.ImportedRun, "Imported")
	}
}

func (a *app) showLinksSettled(verb, what string, m *ops.Matter) {
	if m != nil && m.State == approval.Waiting {
		a.out.heading(yellow("Waiting: "), plain("the change to "+board.LinksFile+" needs the owner's key."))
		a.next("The owner can run, at a terminal", "approve "+m.ID)
		return
	}
	a.out.heading(green(verb), plain(what+"."))
	a.next("See the board", "board")
}

func (a *app) showBoardDecision(done ops.Proposal) {
	a.out.heading(green("Recorded: "), plain(done.Matter.Summary+"."))
	a.next("See the board", "board")
}

func runRow(r board.Run) []span {
	counts, source := green(r.Counts.String()), r.ReportPath
	if r.Counts.Fail+r.Counts.Error+len(r.Failures) > 0 {
		counts = red(counts.text)
	}
	if r.OlderReport {
		source += " (older than the code)"
	}
	return []span{bold(r.ID), dim(r.ImportedAt), counts, plain(r.Provenance), dim(r.Branch), plain(source)}
}

func (a *app) showRuns(out ops.RunList) {
	if len(out.Runs) == 0 {
		a.out.line(plain("No run has been imported."))
		a.next("Run the tests", "board run -- COMMAND")
		return
	}
	var rows [][]span
	for _, r := range out.Runs {
		rows = append(rows, runRow(r))
	}
	a.out.table(rows)
	a.next("See a run's results", "board runs "+out.Runs[0].ID)
}

func (a *app) showRunDetail(out ops.RunDetail) {
	a.out.table([][]span{runRow(out.Run)})
	a.showWarnings(out.Run.Warnings)
	a.out.line()
	var rows [][]span
	for _, r := range out.Results {
		if rows = append(rows, []span{answer(string(r.Outcome)), plain(r.ID)}); r.Message != "" {
			rows = append(rows, []span{plain(""), dim(say.Clip(r.Message, 300))})
		}
	}
	a.out.table(rows)
	if out.NextOffset > 0 {
		a.next(fmt.Sprintf("There are %d in all; for the next", out.Total), fmt.Sprintf("board runs %s --offset %d", out.Run.ID, out.NextOffset))
	}
}

func (a *app) showGate(out ops.Gate) {
	a.showRows(out.Board)
	a.out.line()
	a.out.paragraph(dim("Policy: " + out.Statement))
	a.showWarnings(out.Board.Warnings)
	if out.OK {
		a.out.heading(green("The gate holds."))
		return
	}
	a.out.heading(red("The gate does not hold."))
	var rows [][]span
	for _, breach := range out.Breaches {
		rows = append(rows, []span{bold(breach.Requirement), dim("rule: " + breach.Rule), plain(say.Clip(breach.Message, 300))})
	}
	a.out.table(rows)
	if slices.ContainsFunc(out.Board.Requirements, board.Requirement.HasClaims) {
		a.next("To confirm the links that agents have claimed", "board confirm")
	} else if id := out.Breaches[0].Requirement; id != "" {
		a.next("See the first", "board show "+id)
	}
}
