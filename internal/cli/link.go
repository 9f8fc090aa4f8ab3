package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tieout/tieout/internal/link"
	"github.com/tieout/tieout/internal/ops"
	"github.com/tieout/tieout/internal/refresh"
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/ties"
)

func (a *app) link() *cobra.Command {
	return &cobra.Command{
		Use:        "link [DIR]",
		SuggestFor: []string{"init", "scan"},
		Short:      "Tie each figure in a folder's documents to its cell",
		Long: `Finds the figures in the folder's Word and PowerPoint files, and ties each to the
cell that it states. Where it is not sure it asks, and never guesses. It writes
to no document. Run it again whenever the documents have been edited.`,
		Example:           "  tieout link\n  tieout link \"Board pack\"",
		Args:              takes(0, 1),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE: func(c *cobra.Command, args []string) error {
			var in ops.LinkInput
			if len(args) > 0 {
				in.Dir = args[0]
			} else if a.dir != "" {
				in.Dir = "." // -C names the project itself
			}
			return run(c.Context(), a, ops.Link, in, func(out ops.Linked) {
				if len(args) > 0 && args[0] != "." {
					a.dir = out.Project.Root
				}
				a.showLinked(out)
				a.nextAfterLink(out)
			})
		},
	}
}

func (a *app) showLinked(out ops.Linked) {
	a.out.line(bold(out.Project.Root))
	var rows [][]span
	for _, file := range out.Files {
		about := file.Role
		if file.Role == "document" {
			about = statusCounts(slices.DeleteFunc(slices.Clone(out.Figures), func(f ops.Figure) bool { return f.File != file.File }))
		}
		rows = append(rows, []span{plain(file.File), plain(about)})
		for _, caveat := range file.Caveats {
			rows = append(rows, under(2, yellow(caveat)))
		}
	}
	a.out.table(rows)
	a.showProblems(out.Problems)
	underItsFile := func(f refresh.Finding) bool { return f.Kind == "source_caveat" }
	a.showFindings(slices.DeleteFunc(slices.Clone(out.Findings), underItsFile))
}

func statusCounts(figures []ops.Figure) string {
	counts := map[link.Status]int{}
	for _, f := range figures {
		counts[f.Status]++
	}
	var parts []string
	for _, s := range []struct {
		status link.Status
		words  string
	}{{link.Linked, "linked"}, {link.Calculated, "calculated"}, {link.Asked, "in question"}, {link.Mismatch, "at odds with the cell"}, {link.Unsourced, "without a source"}} {
		if counts[s.status] > 0 {
			parts = append(parts, say.Number(float64(counts[s.status]))+" "+s.words)
		}
	}
	return strings.TrimSuffix(say.Count(len(figures), "figure")+": "+strings.Join(parts, ", "), ": ")
}

func (a *app) nextAfterLink(out ops.Linked) {
	hasRole := func(role string) bool {
		return slices.ContainsFunc(out.Files, func(f ops.FileInfo) bool { return f.Role == role })
	}
	some := func(test func(ops.Figure) bool) bool { return slices.ContainsFunc(out.Figures, test) }
	switch {
	case (!hasRole("document") || !hasRole("source")) && hasRole("excluded"):
		a.next("With those files excluded there is nothing to link. Check the names in tieout.toml, then", "link")
	case !hasRole("document"):
		a.next("There is no Word or PowerPoint file to keep in step here. Add one, then", "link")
	case !hasRole("source"):
		a.next("There is no workbook or CSV file to tie figures to here. Add one, then", "link")
	case out.Questions > 0:
		a.next(say.Count(out.Questions, "question")+say.Agree(out.Questions, " needs", " need")+" your answer", "questions")
	case some(func(f ops.Figure) bool { return f.Status == link.Mismatch }):
		a.next("See the figures that disagree with their cells", "check")
	case some(func(f ops.Figure) bool {
		return f.Standing != "" && f.Standing != ties.InStep && f.Standing != ties.Left
	}):
		a.next("Some figures are out of step. See what changed", "changes")
	case some(func(f ops.Figure) bool { return f.Accepted != nil && !*f.Accepted }):
		a.next("Calculated figures follow their cells once you accept them", "accept --all")
	default:
		a.next("When the workbook changes, see what it reaches", "changes")
	}
}

func (a *app) check() *cobra.Command {
	var out []string
	c := &cobra.Command{
		Use:        "check [FILE...]",
		SuggestFor: []string{"status", "audit"},
		Short:      "Find figures that disagree with their cells, and totals that do not add up",
		Long: `Checks every figure against its cell, every table against its totals, and the
documents against each other, and lists what it could not check. It exits with
status 3 if it finds anything. The folder need not have been linked.`,
		Example: "  tieout check\n  tieout check report.docx\n  tieout check --out tie-out.xlsx --out tie-out.html",
		RunE: func(c *cobra.Command, args []string) error {
			in, passes := ops.CheckInput{Files: args}, func(out ops.Checked) bool { return out.OK }
			show := func(out ops.Checked) {
				a.showChecked(out)
				a.nextAfterCheck(out)
			}
			if len(out) == 0 { // which an agent may do too
				return runCheck(c.Context(), a, ops.Check, in, show, passes)
			}
			return runCheck(c.Context(), a, ops.WriteTieOut, ops.TieOutInput{CheckInput: in, Out: out}, show, passes)
		},
	}
	c.Flags().StringArrayVar(&out, "out", nil, "also write the tie-out for a reviewer to `FILE` (.xlsx or .html; both if it has neither ending)")
	return c
}

func (a *app) showChecked(out ops.Checked) {
	verdict := green("No finding. ")
	if !out.OK {
		verdict = red(say.Count(len(out.Findings), "finding") + ". ")
	} else if out.Agree == 0 {
		verdict = yellow("No finding, but no figure was checked against a cell. ")
	}
	a.out.line(verdict, plain(fmt.Sprintf("%s with %s source; %s could not be checked.",
		say.Count(out.Agree, "figure")+say.Agree(out.Agree, " agrees", " agree"), say.Agree(out.Agree, "its", "their"), say.Count(len(out.NotChecked), "thing"))))
	a.showFindings(out.Findings)
	a.showGaps(out.NotChecked)
	a.showProblems(out.Problems)
	if len(out.Written) > 0 {
		a.out.heading(plain("Wrote " + say.List(out.Written) + "."))
	}
}

func (a *app) nextAfterCheck(out ops.Checked) {
	found := func(kind string) bool {
		return slices.ContainsFunc(out.Findings, func(f refresh.Finding) bool { return f.Kind == kind })
	}
	switch {
	case !out.Registered:
		a.next("To keep these figures in step", "link")
	case found("mismatch"):
		a.next("Stage the corrections", "prepare --mismatches")
	case found("stale"):
		a.next("Stage the updates", "prepare")
	case !out.OK:
		a.next("Mend them, or put aside one that you accept", "dismiss "+out.Findings[0].ID)
	case len(out.Written) == 0:
		a.next("For a reviewer, write out every figure with its cell", "check --out tie-out")
	}
}

func (a *app) showGaps(unchecked []refresh.Gap) {
	const listed = 20
	if len(unchecked) > 0 {
		// Files and pictures first: a long list of figures must not push them out of sight.
		gaps := slices.Clone(unchecked)
		slices.SortStableFunc(gaps, func(x, y refresh.Gap) int { return min(len(x.Figure), 1) - min(len(y.Figure), 1) })
		var rows [][]span
		for _, gap := range gaps[:min(listed, len(gaps))] {
			what := gap.Kind
			if gap.Figure != "" {
				what = gap.Text
			}
			rows = append(rows, []span{dim(gap.Figure), plain(what), plain(gap.File + ", " + gap.Where + ": " + gap.Reason)})
		}
		if more := len(gaps) - listed; more > 0 {
			rows = append(rows, under(3, dim(fmt.Sprintf("and %d more, which --out and --json list", more))))
		}
		a.out.heading(bold("Not checked"))
		a.out.table(rows)
	}
}
