package cli

import (
	"github.com/spf13/cobra"

	"github.com/tieout/tieout/internal/ops"
	"github.com/tieout/tieout/internal/period"
	"github.com/tieout/tieout/internal/say"
)

func (a *app) roll() *cobra.Command {
	var in ops.RollInput
	c := &cobra.Command{
		Use:   "roll [FILE...]",
		Short: "Stage next period's edition of the documents",
		Long: `Moves every linked figure on to the next period, comparatives included, and the
period words with them. The result is new files, already linked. This period's
are not touched, and count as issued once you approve.

It refuses, and names each figure, if the workbook has no value for the next
period, or only a forecast or a placeholder where the document states an actual.`,
		Example: `  tieout roll
  tieout roll deck.pptx --to "December board.pptx"
  tieout roll --to 2026/Q4/
  tieout roll --in-place --by month
  tieout roll --keep f-3fa9c2d1`,
		RunE: func(c *cobra.Command, args []string) error {
			in.Files = args
			return run(c.Context(), a, ops.Roll, in, a.showStaged)
		},
	}
	c.Flags().StringVar(&in.To, "to", "", "the new file's `NAME`, or the folder for several")
	c.Flags().BoolVar(&in.InPlace, "in-place", false, "change the documents themselves")
	c.Flags().StringVar((*string)(&in.By), "by", "", "the `STEP`: week, month, quarter, half or year; worked out if not given")
	c.Flags().StringSliceVar(&in.Keep, "keep", nil, "leave `FIGURE`, with its sentence or table, at this period")
	c.Flags().BoolVar(&in.KeepMissing, "keep-missing", false, "do so for every figure that has no next value")
	c.Flags().BoolVar(&in.Zeros, "zeros", false, "take zeros that look like placeholders for real")
	trackFlag(c, &in.Tracking)
	c.MarkFlagsMutuallyExclusive("to", "in-place")
	var steps []string
	for _, step := range period.Steps() {
		steps = append(steps, string(step))
	}
	_ = c.RegisterFlagCompletionFunc("by", cobra.FixedCompletions(steps, cobra.ShellCompDirectiveNoFileComp))
	_ = c.RegisterFlagCompletionFunc("keep", a.completeFigures)
	return c
}

// showEditions says which file each new one is made from. It takes the place of
// the list of changed cells, since in a roll the figures change cells instead.
func (a *app) showEditions(editions []ops.Edition) {
	var rows [][]span
	for _, e := range editions {
		fate := "stays as it is, and counts as issued"
		if e.From == e.To {
			fate = "is changed in place"
		}
		rows = append(rows, []span{bold(e.To), plain(e.FromPeriod + " → " + e.ToPeriod), dim(e.From + " " + fate)})
	}
	a.out.heading(bold("Next period"))
	a.out.table(rows)
}

func (a *app) showRolled(r *ops.Release) {
	var issued []string
	for _, e := range r.Editions {
		if e.From != e.To {
			issued = append(issued, e.From)
		}
	}
	a.out.line(green("Published "), plain(r.ID+": "+say.List(r.Files)+say.Agree(len(r.Files), " is", " are")+" now for "+r.Editions[0].ToPeriod+", and linked."))
	if issued != nil {
		a.out.line(plain(say.List(issued) + say.Agree(len(issued), " is untouched, and counts", " are untouched, and count") + " as issued."))
	}
	a.out.line(dim(a.here("To take it back: tieout restore " + r.ID)))
	a.next("To check the new edition", "check")
}
