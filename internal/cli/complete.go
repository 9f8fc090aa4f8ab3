package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/tieout/tieout/internal/approval"
	"github.com/tieout/tieout/internal/ops"
	"github.com/tieout/tieout/internal/say"
)

// complete offers the shell what an operation lists. If that fails, it offers nothing.
func complete[In, Out any](a *app, c *cobra.Command, op ops.Op[In, Out], list func(Out, func(id, about string))) ([]string, cobra.ShellCompDirective) {
	var offers []string
	var in In
	if out, err := op.Call(c.Context(), &ops.Session{Dir: a.dir, Role: ops.Reader, Bounds: a.bounds}, in); err == nil {
		list(out, func(id, about string) {
			offers = append(offers, cobra.CompletionWithDesc(id, say.Clip(harmless(about), 70)))
		})
	}
	return offers, cobra.ShellCompDirectiveNoFileComp
}

func (a *app) completeFigures(c *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
	return complete(a, c, ops.Figures, func(out ops.FigureList, offer func(id, about string)) {
		for _, f := range out.Figures {
			offer(f.ID, f.Text+" in "+f.Where)
		}
	})
}

func (a *app) completeQuestions(c *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
	return complete(a, c, ops.Questions, func(out ops.QuestionList, offer func(id, about string)) {
		for _, q := range out.Questions {
			offer(q.ID, q.Why)
		}
	})
}

// completeReleases offers the releases in these states, or all of them.
func (a *app) completeReleases(states ...approval.State) cobra.CompletionFunc {
	return func(c *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
		return complete(a, c, ops.Releases, func(out ops.ReleaseList, offer func(id, about string)) {
			for _, r := range out.Releases {
				if states == nil || slices.Contains(states, r.State) {
					offer(r.ID, r.Summary)
				}
			}
		})
	}
}
