package cli

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tieout/tieout/internal/link"
	"github.com/tieout/tieout/internal/ops"
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/sheet"
	"github.com/tieout/tieout/internal/ties"
)

// selectionFlags lets a command pick figures in bulk.
func selectionFlags(c *cobra.Command, s *ops.Selection, byStatus bool) {
	c.Flags().StringArrayVar(&s.Files, "file", nil, "only the figures in `FILE`")
	c.Flags().StringVar(&s.Matching, "matching", "", "only the figures whose text, sentence or place holds `WORDS`")
	if byStatus {
		statuses := []string{"linked", "calculated", "question", "mismatch", "unsourced", ops.Held}
		c.Flags().StringVar(&s.Status, "status", "", "only the figures with `STATUS`: "+strings.Join(statuses, ", "))
		_ = c.RegisterFlagCompletionFunc("status", cobra.FixedCompletions(statuses, cobra.ShellCompDirectiveNoFileComp))
	}
}

func (a *app) figures() *cobra.Command {
	var in ops.Selection
	c := &cobra.Command{
		Use:     "figures",
		Short:   "List figures with their ids and sources",
		Example: "  tieout figures --file report.docx\n  tieout figures --status unsourced\n  tieout figures --matching revenue",
		Args:    takes(0, 0),
		RunE: func(c *cobra.Command, _ []string) error {
			return run(c.Context(), a, ops.Figures, in, func(out ops.FigureList) {
				a.out.line(plain(statusCounts(out.Figures)))
				a.showFigures(out.Figures)
				if len(out.Figures) > 0 {
					a.next("To see where one comes from", "why "+out.Figures[0].ID)
				}
			})
		},
	}
	selectionFlags(c, &in, true)
	return c
}

func (a *app) why() *cobra.Command {
	return &cobra.Command{
		Use:               "why FIGURE",
		Short:             "Explain where a figure comes from",
		Long:              "FIGURE is an id from tieout figures, or the figure's text if only one reads so.",
		Example:           "  tieout why f-3fa9c2d1\n  tieout why 12.5%",
		Args:              takes(1, 1),
		ValidArgsFunction: a.completeFigures,
		RunE: func(c *cobra.Command, args []string) error {
			return run(c.Context(), a, ops.Why, ops.WhyInput{Figure: args[0]}, func(out ops.Explanation) {
				a.showExplanation(out)
				switch f := out.Figure; {
				case out.Question != "":
					a.next("To settle it", "answer "+out.Question)
				case f.Status == link.Unsourced:
					a.next("To tie it to a cell yourself", "tie "+f.ID+" CELL")
				case f.Standing == ties.Edited:
					a.next("Choose what happens to it", "held")
				case f.Accepted != nil && !*f.Accepted:
					a.next("To let it follow these cells", "accept "+f.ID)
				case len(out.Cells) > 0:
					a.next("To see what another value would do", "what-if "+say.Quote(out.Cells[0].String())+" VALUE")
				default:
					a.next("To say where it comes from now", "questions")
				}
			})
		},
	}
}

func (a *app) showExplanation(out ops.Explanation) {
	f := out.Figure
	a.out.line(bold(f.Text), plain(" in "+f.File+", "+f.Where))
	if f.Sentence != "" {
		a.out.paragraph(quoted(f.Sentence))
	}
	rows := [][]span{{dim("status"), statusOf(f)}}
	add := func(name, text string) {
		if text != "" {
			rows = append(rows, []span{dim(name), plain(text)})
		}
	}
	add("should read", f.Expected)
	add("because", f.Reason)
	add("calculation", f.Formula)
	for _, cell := range out.Cells {
		rows = append(rows, cellRows(map[bool]string{false: "cell", true: "perhaps"}[out.Question != ""], cell)...)
	}
	rows = append(rows, entryRows(2, f.Entered)...)
	add("why", strings.Join(out.Reasons, "; "))
	for _, other := range out.Elsewhere {
		add("also in", other.File+", "+other.Where+": "+other.Text)
	}
	a.out.line()
	a.out.table(rows)
}

func cellRows(name string, cell ops.CellInfo) [][]span {
	value := say.Number(cell.Value)
	if shown := strings.TrimSpace(cell.Text); shown != value {
		value += ", shown as " + shown
	}
	if scale := map[int]string{3: "thousands", 6: "millions", 9: "billions"}[cell.Scale]; scale != "" {
		value += ", in " + scale
	}
	if cell.Was != nil {
		value += "; it was " + say.Number(*cell.Was)
	}
	rows := [][]span{{dim(name), bold(cell.String())}, under(2, plain(cell.Label)), under(2, plain(value))}
	if cell.Formula != "" {
		rows = append(rows, under(2, plain("="+strings.TrimPrefix(cell.Formula, "="))))
	}
	if cell.Computed {
		rows = append(rows, under(2, yellow("the workbook holds no value for this formula, so tieout worked this one out")))
	}
	return rows
}

func (a *app) whereUsed() *cobra.Command {
	return &cobra.Command{
		Use:     "where-used CELL",
		Short:   "List every place that shows a cell",
		Long:    "CELL is FILE!SHEET!B2. The file and the sheet may be left out where only one fits.",
		Example: "  tieout where-used 'model.xlsx!Regions!C5'\n  tieout where-used 'Regions!C5'",
		Args:    takes(1, 1),
		RunE: func(c *cobra.Command, args []string) error {
			return run(c.Context(), a, ops.WhereUsed, ops.OneCell{Cell: args[0]}, func(out ops.Usage) {
				a.out.line(plain("This cell is behind " + say.Count(len(out.Figures), "figure") + "."))
				a.out.table(cellRows("cell", out.Cell))
				a.showFigures(out.Figures)
				a.next("To see what another value would do", "what-if "+say.Quote(out.Cell.String())+" VALUE")
			})
		},
	}
}

func (a *app) whatIf() *cobra.Command {
	return &cobra.Command{
		Use:   "what-if CELL VALUE",
		Short: "Show what the documents would say for another value of a cell",
		Long: `VALUE is written as it would be typed in the cell. Nothing is changed, and the
workbook's own formulas are not recalculated: only figures tied to this very
cell, or calculated from it, are shown.`,
		Example: "  tieout what-if 'Regions!C5' 13100\n  tieout what-if 'KPIs!B7' 12.5%",
		Args:    takes(2, 2),
		RunE: func(c *cobra.Command, args []string) error {
			return run(c.Context(), a, ops.WhatIf, ops.WhatIfInput{Cell: args[0], Value: args[1]}, func(out ops.Supposition) {
				a.out.paragraph(plain(fmt.Sprintf("If %s (%s) were %s and not %s: %s; %d would read the same.",
					out.Cell.Ref, out.Cell.Label, say.Number(out.Value), say.Number(out.Cell.Value), tally(out.Changes), out.Unchanged)))
				a.showChanges(out.Changes)
				a.showFindings(out.Findings)
				a.next("Cells that depend on this one are not shown. To see those, change the workbook, then", "changes")
			})
		},
	}
}

func (a *app) text() *cobra.Command {
	return &cobra.Command{
		Use:     "text FILE",
		Short:   "Print a document's text, with the part and number of each paragraph",
		Example: "  tieout text report.docx",
		Args:    takes(1, 1),
		RunE: func(c *cobra.Command, args []string) error {
			return run(c.Context(), a, ops.Text, ops.OneFile{File: args[0]}, func(out ops.Paragraphs) {
				a.out.line(plain(args[0] + ": " + say.Count(len(out.Paragraphs), "paragraph")))
				byFile(a.out, out.Paragraphs, func(p ops.Paragraph) string { return p.Part }, func(p ops.Paragraph) [][]span {
					if strings.TrimSpace(p.Text) == "" {
						return nil
					}
					return [][]span{{dim(strconv.Itoa(p.Paragraph)), plain(p.Text)}}
				})
				byFile(a.out, out.Other, func(p ops.OtherText) string { return p.Part }, func(p ops.OtherText) [][]span {
					return [][]span{{dim(strconv.Itoa(p.Paragraph.Paragraph)), plain(p.Text), dim(p.Where)}}
				})
			})
		},
	}
}

func (a *app) cells() *cobra.Command {
	return &cobra.Command{
		Use:     "cells FILE",
		Short:   "Print the cells of a workbook or CSV file",
		Example: "  tieout cells model.xlsx",
		Args:    takes(1, 1),
		RunE: func(c *cobra.Command, args []string) error {
			return run(c.Context(), a, ops.Cells, ops.OneFile{File: args[0]}, func(out ops.SourceCells) {
				a.out.line(plain(args[0] + ": " + say.Count(len(out.Sheets), "sheet")))
				for _, caveat := range out.Caveats {
					a.out.paragraph(yellow(caveat))
				}
				for _, s := range out.Sheets {
					a.out.heading(bold(s.Name))
					// Not as a table, which would hold a million rows in memory to align them.
					for _, cell := range s.Cells {
						text := plain(s.Text(cell))
						if cell.Kind == sheet.Unknown {
							text = yellow("no value: " + s.Strings[cell.String])
						}
						a.out.line(dim(fmt.Sprintf("  %-8s ", sheet.Address(int(cell.Row), int(cell.Col)))), text)
					}
				}
			})
		},
	}
}
