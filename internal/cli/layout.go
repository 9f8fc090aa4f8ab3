package cli

import (
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tieout/tieout/internal/layout"
	"github.com/tieout/tieout/internal/ops"
	"github.com/tieout/tieout/internal/say"
)

func (a *app) layout() *cobra.Command {
	var strict bool
	c := &cobra.Command{
		Use:     "layout FILE",
		Short:   "Find text in a deck that overflows, overlaps or is hard to read",
		Example: "  tieout layout deck.pptx\n  tieout layout deck.pptx --strict",
		Args:    takes(1, 1),
		RunE: func(c *cobra.Command, args []string) error {
			return runCheck(c.Context(), a, ops.Layout, ops.OneFile{File: args[0]},
				func(out ops.DeckLayout) { a.showLayout(out, strict) },
				func(out ops.DeckLayout) bool { return out.OK && (!strict || len(out.Advice) == 0) })
		},
	}
	c.Flags().BoolVar(&strict, "strict", false, "also fail on text under 12 pt, or under the contrast of WCAG AA")
	return c
}

func (a *app) showLayout(out ops.DeckLayout, strict bool) {
	faults := out.Faults
	if strict {
		faults = slices.SortedStableFunc(slices.Values(slices.Concat(faults, out.Advice)), func(x, y layout.Fault) int { return x.Slide - y.Slide })
	}
	found := "no fault found"
	if len(faults) > 0 {
		found = say.Count(len(faults), "fault")
	}
	a.out.line(plain(out.File + ": " + say.Count(out.Slides, "slide") + ", " + found))
	byFile(a.out, faults, func(f layout.Fault) string { return "Slide " + strconv.Itoa(f.Slide) }, func(f layout.Fault) [][]span {
		kind := yellow
		if f.Blocking {
			kind = red
		}
		_, shape, _ := strings.Cut(f.Where, ", ")
		return [][]span{{kind(strings.ReplaceAll(f.Kind, "_", " ")), plain(shape + ": " + f.Message)}, under(2, dim(f.Hint))}
	})
	a.showSkipped(out.NotChecked)
	switch command := "layout " + say.Quote(out.File); {
	case !strict && len(out.Advice) > 0:
		a.next("To see "+say.Count(len(out.Advice), "place")+" where text could be easier to read", command+" --strict")
	case len(faults) > 0:
		a.next("After correcting them in PowerPoint", command)
	}
}

// showSkipped lists each kind of thing that was not checked once, with its slides.
func (a *app) showSkipped(skipped []layout.Skipped) {
	var order []string
	slides := map[string][]string{}
	for _, s := range skipped {
		if slides[s.What] == nil {
			order = append(order, s.What)
		}
		slides[s.What] = append(slides[s.What], strconv.Itoa(s.Slide))
	}
	var rows [][]span
	for _, what := range order {
		rows = append(rows, []span{plain(say.Agree(len(slides[what]), "slide ", "slides ") + say.List(slides[what])), dim(what)})
	}
	if len(rows) > 0 {
		a.out.heading(bold("Not checked"))
		a.out.table(rows)
	}
}
