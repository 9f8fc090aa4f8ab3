package board

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/board/report"
	"github.com/tieout/tieout/internal/say"
)

// page is Markdown under way. Whatever comes from a report or a user goes through [prose] or [code].
type page struct{ strings.Builder }

func (p *page) line(format string, args ...any) { fmt.Fprintf(p, format+"\n", args...) }

func (p *page) row(cells ...string) { p.line("| %s |", strings.Join(cells, " | ")) }

func (p *page) header(titles ...string) {
	p.line("")
	p.row(titles...)
	p.line("|%s", strings.Repeat("---|", len(titles)))
}

// section writes a list under a heading, unless it is empty.
func (p *page) section(title string, items []string) {
	if len(items) > 0 {
		p.line("\n## %s\n", title)
	}
	for _, item := range items {
		p.line("- %s", item)
	}
}

// prose makes text that Markdown shows as it is, and that mentions nobody.
func prose(text string) string {
	var out strings.Builder
	for _, r := range collapse(text) {
		switch {
		case strings.ContainsRune("\\`*_[]|~", r):
			out.WriteString(`\` + string(r))
		case strings.ContainsRune("<>&", r):
			out.WriteString(map[rune]string{'<': "&lt;", '>': "&gt;", '&': "&amp;"}[r])
		case r == '@':
			out.WriteString("@&#8203;")
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

func code(text string) string {
	text = collapse(text)
	if strings.ContainsAny(text, "`|<") || text == "" { // a code span cannot hold these safely in a table
		return prose(text)
	}
	return "`" + text + "`"
}

const caveat = "A link claims that a test bears on a requirement; it does not prove that the test is adequate. " +
	"A result is only as good as its report: witnessed means that the report was new and the tracked files held still, and no more. " +
	"Freshness covers the tracked files alone."

// Markdown writes the review report. The runs are oldest first.
func (b Board) Markdown(runs []Run) string {
	var p page
	p.line("# Show Your Work review\n")
	p.line("- Project: %s", code(b.Project))
	p.line("- Criteria file: %s", code(b.CriteriaFile))
	p.line("- Tracked files: %d, digest %s", b.Code.TrackedFiles, code(b.Code.Digest))
	if run := b.LatestRun; run != nil {
		p.line("- Latest run: %s at %s, from %s (%s): %s", code(run.ID), run.ImportedAt, code(run.ReportPath), prose(run.Provenance), run.Counts)
	} else {
		p.line("- Latest run: none")
	}
	p.line("\n**%s**", b.Summary)
	b.writeTable(&p, b.Requirements)
	p.section("Failures", b.failureLines())
	p.section("Failed before the fix", b.fixLines())
	p.section("Cautions", b.cautionLines())
	p.section("Human reviews", b.reviewLines())
	if len(runs) > 0 {
		const listed = 10
		p.line("\n## Run history")
		p.header("Run", "Time", "Report", "Provenance", "Tests", "Results", "Note")
		for _, run := range slices.Backward(runs[max(len(runs)-listed, 0):]) {
			note := ""
			if run.OlderReport {
				note = "older than the code"
			}
			p.row(code(run.ID), run.ImportedAt, code(run.ReportPath), prose(run.Provenance), fmt.Sprint(run.Tests), run.Counts.String(), note)
		}
	}
	p.line("\n%s", caveat)
	return p.String()
}

// Markdown writes a verdict for a pull request, short enough for a comment.
func (v Verdict) Markdown(b Board) string {
	const most = 60
	var p page
	heading := "holds"
	if !v.OK {
		heading = "does not hold"
	}
	p.line("# Requirements: the gate %s\n\nPolicy: %s\n\n**%s**", heading, prose(v.Statement), b.Summary)
	var breaches []string
	breached := map[string]int{}
	for _, breach := range v.Breaches {
		breached[breach.Requirement] = 1
		breaches = append(breaches, "**"+prose(cmp.Or(breach.Requirement, strings.ToUpper(breach.Rule[:1])+breach.Rule[1:]))+"**: "+prose(say.Clip(breach.Message, 300)))
	}
	rows := slices.Clone(b.Requirements)
	if len(rows) > most {
		slices.SortStableFunc(rows, func(a, b Requirement) int { return breached[b.ID] - breached[a.ID] })
	}
	b.writeTable(&p, rows[:min(len(rows), most)])
	if len(rows) > most {
		p.line("\nand %s.", say.Count(len(rows)-most, "more requirement"))
	}
	p.section("Why it does not hold", FirstOf(breaches, most))
	p.section("Cautions", FirstOf(b.cautionLines(), most/2))
	p.line("\n%s", caveat)
	return p.String()
}

// FirstOf cuts a list short, and says so on a last line.
func FirstOf(lines []string, most int) []string {
	if len(lines) <= most {
		return lines
	}
	return append(lines[:most:most], fmt.Sprintf("and %d more", len(lines)-most))
}

func (b Board) writeTable(p *page, rows []Requirement) {
	p.header("Req", "Requirement", "Coverage", "Outcome", "Freshness", "Review")
	for _, r := range rows {
		var links []string
		for _, t := range r.Tests {
			link := code(cmp.Or(t.Family, t.ID))
			if t.Partial {
				link += " (partial)"
			}
			if t.Claimed {
				link += " (claimed)"
			}
			links = append(links, link)
		}
		if links = slices.Compact(links); len(links) == 0 {
			links = []string{"untested"}
		}
		for _, l := range r.Evidence {
			links = append(links, "evidence: "+code(l.File))
		}
		outcome := string(r.Outcome)
		if r.Outcome == report.Pass && len(r.Cautions()) > 0 {
			outcome += " (see the cautions)"
		}
		const most = 10
		p.row(prose(r.ID), prose(r.Text), strings.Join(FirstOf(links, most), "<br>"), outcome, string(r.Freshness), r.Review.Words())
	}
}

// Words is the review as people read it.
func (r Review) Words() string {
	return cmp.Or(map[Review]string{NotReviewed: "not reviewed", ReviewStale: "review stale"}[r], string(r))
}

// testLines returns a line for each linked test of which there is something to say.
func (b Board) testLines(says func(Test) string) (lines []string) {
	for _, r := range b.Requirements {
		for _, t := range r.Tests {
			if said := says(t); said != "" {
				lines = append(lines, "**"+prose(r.ID)+"** "+code(t.ID)+": "+prose(said))
			}
		}
	}
	return lines
}

func (b Board) failureLines() []string {
	lines := b.testLines(func(t Test) string {
		if !t.Outcome.Failing() {
			return ""
		}
		return cmp.Or(t.Message, string(t.Outcome))
	})
	for _, failure := range b.Failures {
		lines = append(lines, prose(failure))
	}
	return lines
}

func (b Board) fixLines() []string {
	return b.testLines(func(t Test) string {
		if t.FailedBefore == nil || t.Outcome != report.Pass {
			return ""
		}
		return fmt.Sprintf("failed in run %s at %s (%s), and passes in run %s", t.FailedBefore.RunID, t.FailedBefore.At, say.Clip(t.FailedBefore.Message, 200), t.RunID)
	})
}

func (b Board) cautionLines() (lines []string) {
	for _, warning := range b.Warnings {
		lines = append(lines, prose(warning))
	}
	return append(lines, b.testLines(func(t Test) string { return strings.Join(t.Cautions, "; ") })...)
}

func (b Board) reviewLines() (lines []string) {
	for _, r := range b.Requirements {
		if d := r.ReviewDetail; d != nil {
			lines = append(lines, "**"+prose(r.ID)+"** "+prose(d.String()))
		}
	}
	return lines
}

// String says who decided what and when, and why that is stale if it is.
func (d ReviewDetail) String() string {
	text := fmt.Sprintf("%s by %s (%s, %s) at %s", d.Decision, cmp.Or(d.Name, "someone unnamed"), d.By, d.Assurance, d.At)
	if d.Imported {
		text = fmt.Sprintf("%s by %s at %s (imported from Show Your Work)", d.Decision, d.By, d.At)
	}
	if d.Note != "" {
		text += ": " + d.Note
	}
	if len(d.StaleBecause) > 0 {
		text += " (stale: " + strings.Join(d.StaleBecause, "; ") + ")"
	}
	return text
}
