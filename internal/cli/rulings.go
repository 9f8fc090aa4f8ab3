package cli

import (
	"github.com/spf13/cobra"

	"github.com/tieout/tieout/internal/ops"
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/ties"
)

func (a *app) rulings() []*cobra.Command {
	return []*cobra.Command{
		a.rule("", ties.Accept, "Let calculated figures follow their cells", "--all"),
		a.rule("", ties.Unlink, "Say that figures have no source", "--file deck.pptx --matching \"slide 4\""),
		a.rule("", ties.Ignore, "Never link, or ask about, some numbers", "--status unsourced --matching Appendix"),
		a.rule("", ties.Reset, "Forget what was decided about figures, and examine them afresh", "--file report.docx"),
	}
}

// rule makes the command for one action on figures. Under "held" it acts in
// bulk only on the held ones.
func (a *app) rule(parent string, action ties.Action, short, bulk string) *cobra.Command {
	in := ops.RuleInput{Action: action}
	var all bool
	name := "  tieout " + string(action)
	if parent != "" {
		name = "  tieout " + parent + " " + string(action)
	}
	c := a.ownerCommand(&cobra.Command{
		Use:               string(action) + " [FIGURE...]",
		Short:             short,
		Example:           name + " f-3fa9c2d1\n" + name + " " + bulk,
		ValidArgsFunction: a.completeFigures,
		RunE: func(c *cobra.Command, args []string) error {
			if in.IDs = args; len(args) == 0 {
				if !all && in.Files == nil && in.Matching == "" && in.Status == "" {
					return usage("name the figures by id, pick them with --file or --matching, or take --all")
				}
				if parent == ops.Held {
					in.Status = ops.Held
				}
			}
			return decide(c.Context(), a, ops.Rule, in)
		},
	})
	c.Flags().BoolVar(&all, "all", false, "every figure that this applies to")
	selectionFlags(c, &in.Selection, parent == "")
	return c
}

func (a *app) held() *cobra.Command {
	c := &cobra.Command{
		Use:   ops.Held,
		Short: "List the figures that are held, and update, keep or unlink them",
		Long: `A figure is held, not overwritten, when someone has edited it or its sentence by
hand and it disagrees with its cell. You choose what happens to it.`,
		Example: "  tieout held\n  tieout held update --all\n  tieout held keep f-3fa9c2d1",
		Args:    takes(0, 0),
		RunE: func(c *cobra.Command, _ []string) error {
			return run(c.Context(), a, ops.Figures, ops.Selection{Status: ops.Held}, func(out ops.FigureList) {
				if len(out.Figures) == 0 {
					a.out.line(plain("No figure is held."))
					a.next("See whether anything is out of step", "changes")
					return
				}
				a.out.line(bold(say.Count(len(out.Figures), "figure") + " held."))
				a.showFigures(out.Figures)
				a.out.heading(plain("For each, by its id, or for --all:"))
				a.out.table([][]span{
					{bold("held update"), plain("let the next release write the cell's value")},
					{bold("held keep"), plain("leave it as written, until it or its cell changes again")},
					{bold("held unlink"), plain("it no longer comes from that cell")},
				})
				switch first := out.Figures[0]; first.Standing {
				case ties.Edited:
					a.next("For example", "held update "+first.ID)
				case ties.Stale:
					a.next("A calculation follows its cells once you accept it", "accept "+first.ID)
				default:
					a.next("tieout cannot write this one: correct it in the document, or", "held keep "+first.ID)
				}
			})
		},
	}
	c.AddCommand(
		a.rule(ops.Held, ties.Update, "Let the next release overwrite held figures", "--all"),
		a.rule(ops.Held, ties.Keep, "Leave held figures as they are written", "--file report.docx"),
		a.rule(ops.Held, ties.Unlink, "Say that held figures no longer come from their cells", "--all"),
	)
	return c
}

func (a *app) tie() *cobra.Command {
	return a.ownerCommand(&cobra.Command{
		Use:   "tie FIGURE CELL | FIGURE=CELL...",
		Short: "Link figures to cells by hand",
		Long: `CELL is FILE!SHEET!B2. If the figure does not agree with the cell it becomes a
mismatch, which tieout prepare --mismatches corrects.`,
		Example:           "  tieout tie f-3fa9c2d1 'model.xlsx!KPIs!B7'\n  tieout tie 'f-3fa9c2d1=KPIs!B7' 'f-77e01b4c=KPIs!B8'",
		Args:              takes(1, -1),
		ValidArgsFunction: a.completeFigures,
		RunE: func(c *cobra.Command, args []string) error {
			links, ok := pairs(args)
			if !ok {
				return usage("name each link as FIGURE=CELL")
			}
			var in ops.HandLinks
			for _, l := range links {
				in.Links = append(in.Links, ops.HandLink{Figure: l[0], Cell: l[1]})
			}
			return decide(c.Context(), a, ops.Tie, in)
		},
	})
}

func (a *app) dismiss() *cobra.Command {
	return a.ownerCommand(&cobra.Command{
		Use:     "dismiss FINDING...",
		Short:   "Put findings aside for as long as their facts hold",
		Example: "  tieout dismiss n-41d0e7a3",
		Args:    takes(1, -1),
		RunE: func(c *cobra.Command, args []string) error {
			return decide(c.Context(), a, ops.Dismiss, ops.Dismissal{Findings: args})
		},
	})
}

func (a *app) mark() *cobra.Command {
	as := func(standing ties.Standing, short string) *cobra.Command {
		return a.ownerCommand(&cobra.Command{
			Use:     string(standing) + " FILE...",
			Short:   short,
			Example: "  tieout mark " + string(standing) + " \"Board pack Q2.docx\"",
			Args:    takes(1, -1),
			RunE: func(c *cobra.Command, args []string) error {
				return decide(c.Context(), a, ops.MarkDocuments, ops.Marking{Standing: standing, Files: args})
			},
		})
	}
	return family("mark", "Mark documents as issued, or as live again",
		as(ties.Issued, "These documents have gone out: never change or check them"),
		as(ties.Live, "Keep these documents in step"))
}

func (a *app) source() *cobra.Command {
	return family("source", "Move to another version of a workbook", a.ownerCommand(&cobra.Command{
		Use:   "replace OLD NEW",
		Short: "Move every link from one source to another",
		Long: `Each link finds its cell in NEW by its headings, not by its address. Those that
cannot are listed first, and become questions. OLD is left on disk, and is no
longer used.`,
		Example: "  tieout source replace model_v7.xlsx model_v8.xlsx",
		Args:    takes(2, 2),
		RunE: func(c *cobra.Command, args []string) error {
			return decide(c.Context(), a, ops.ReplaceSource, ops.Replacement{Old: args[0], New: args[1]})
		},
	}))
}

func (a *app) links() *cobra.Command {
	named := func(args []string) (in ops.LinksFile) {
		if len(args) > 0 {
			in.File = args[0]
		}
		return in
	}
	export := &cobra.Command{
		Use:     "export [FILE]",
		Short:   "Write the links to a readable file (tieout.links.json)",
		Example: "  tieout links export",
		Args:    takes(0, 1),
		RunE: func(c *cobra.Command, args []string) error {
			return run(c.Context(), a, ops.ExportLinks, named(args), func(out ops.Exported) {
				a.out.line(plain("Wrote " + say.Count(out.Links, "link") + " to " + out.File + "."))
				a.dir = ""
				a.next("In a copy of the folder on another machine", "links import "+say.Quote(out.File))
			})
		},
	}
	imports := a.ownerCommand(&cobra.Command{
		Use:     "import [FILE]",
		Short:   "Take the links from an exported file, checking each again",
		Example: "  tieout links import\n  tieout links import --yes && tieout check",
		Args:    takes(0, 1),
		RunE: func(c *cobra.Command, args []string) error {
			return decide(c.Context(), a, ops.ImportLinks, named(args))
		},
	})
	return family("links", "Export or import the project's links", export, imports)
}
