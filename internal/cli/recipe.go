package cli

import (
	"github.com/spf13/cobra"

	"github.com/tieout/tieout/internal/ops"
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/ties"
)

func (a *app) recipe() *cobra.Command {
	add := a.ownerCommand(&cobra.Command{
		Use:   "add FILE",
		Short: "Approve a report as the model for its copies",
		Long: `A copy of the model that turns up in the project inherits its links, with your
answers, ignored figures and accepted calculations. Each is checked again, and
those that do not carry over are listed. The model itself may then be issued,
changed or removed.`,
		Example: `  tieout recipe add "Board pack Q3.docx"`,
		Args:    takes(1, 1),
		RunE: func(c *cobra.Command, args []string) error {
			done, err := putToOwner(c.Context(), a, ops.AddRecipe, ops.ModelFile{File: args[0]})
			if err != nil {
				return err
			}
			return emit(a, done, func(ops.Proposal) {
				a.out.heading(green("Done: "), plain(done.Batch.Rulings[0].File+" is the model."))
				a.next("When you have made a copy of it", "link")
			})
		},
	})
	list := &cobra.Command{
		Use:     "list",
		Short:   "List present and past recipes, their copies, and the links that those missed",
		Example: "  tieout recipe list",
		Args:    takes(0, 0),
		RunE: func(c *cobra.Command, _ []string) error {
			return run(c.Context(), a, ops.Recipes, ops.None{}, a.showRecipes)
		},
	}
	withdraw := a.ownerCommand(&cobra.Command{
		Use:     "withdraw RECIPE",
		Short:   "Stop using a report as a model; its copies keep their links",
		Example: "  tieout recipe withdraw m-52c0e9a1\n  tieout recipe withdraw \"Board pack Q3.docx\"",
		Args:    takes(1, 1),
		RunE: func(c *cobra.Command, args []string) error {
			return decide(c.Context(), a, ops.WithdrawRecipe, ops.OneRecipe{Recipe: args[0]})
		},
	})
	return family("recipe", "Let copies of a report inherit its links", add, list, withdraw)
}

func (a *app) showRecipes(out ops.RecipeList) {
	if len(out.Recipes) == 0 {
		a.out.line(plain("There is no recipe yet."))
		a.next("To make a report the model for its copies", "recipe add FILE")
		return
	}
	missed := false
	for i, r := range out.Recipes {
		state := dim(string(r.State))
		if r.State == ties.Active {
			state = green(string(r.State))
		}
		if i > 0 {
			a.out.line()
		}
		a.out.line(bold(r.ID+"  "), state, plain("  "+r.File+", "+say.Count(r.Links, "link")), dim(", approved "+when(r.Approved)))
		for _, heir := range r.Copies {
			a.out.table([][]span{{plain(heir.File + " inherited " + say.Count(heir.Links, "link"))}})
			for _, miss := range heir.Misses {
				missed = true
				a.out.table([][]span{{plain(" "), yellow(miss)}})
			}
		}
	}
	if missed {
		a.next("To settle what did not carry over", "questions")
	} else {
		a.next("See how the figures stand", "changes")
	}
}
