package cli

import (
	"github.com/spf13/cobra"

	"github.com/tieout/tieout/internal/ops"
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/visual"
)

func (a *app) pages() *cobra.Command {
	c := &cobra.Command{
		Use: "pages", Short: "List the visual pages, and which have edits that are not saved", Example: "  tieout pages", Args: takes(0, 0),
		Long: `A visual page is a *.scene.json file: shapes and text whose figures are kept in
step like a deck's. Draw and edit pages in tieout serve.`,
		RunE: func(c *cobra.Command, _ []string) error {
			return run(c.Context(), a, ops.Pages, ops.None{}, a.showPages)
		},
	}
	var formats []string
	stage := func(c *cobra.Command, file string, formats []string) error {
		in := ops.PageSave{File: file}
		for _, format := range formats {
			in.Exports = append(in.Exports, visual.Format(format))
		}
		return run(c.Context(), a, ops.SavePage, in, a.showStaged)
	}
	export := &cobra.Command{
		Use: "export FILE", Short: "Stage a page as a PowerPoint slide, SVG or HTML, with its draft if it has one", Args: takes(1, 1),
		Example: "  tieout pages export Highlights.scene.json\n  tieout pages export Highlights.scene.json --format svg,html",
		RunE:    func(c *cobra.Command, args []string) error { return stage(c, args[0], formats) },
	}
	export.Flags().StringSliceVar(&formats, "format", []string{string(visual.PowerPoint)}, "any of pptx, svg and html")
	c.AddCommand(export, &cobra.Command{
		Use: "save FILE", Short: "Stage a page's draft as a release", Example: "  tieout pages save Highlights.scene.json", Args: takes(1, 1),
		RunE: func(c *cobra.Command, args []string) error { return stage(c, args[0], nil) },
	})
	return c
}

func (a *app) showPages(list ops.PageList) {
	if len(list.Pages) == 0 {
		a.out.line(plain("There are no visual pages."))
	}
	var rows [][]span
	for _, p := range list.Pages {
		state, comments := green("saved"), ""
		switch {
		case p.Obstacle != nil:
			state = red(p.Obstacle.Message)
		case p.Waiting != "":
			state = yellow("waiting in " + p.Waiting)
		case p.Changed:
			state = yellow("has a draft")
		}
		if p.OpenComments > 0 {
			comments = say.Count(p.OpenComments, "open comment")
		}
		rows = append(rows, []span{plain(p.File), state, plain(comments)})
	}
	a.out.table(rows)
	a.next("To draw or edit one", "serve")
}
