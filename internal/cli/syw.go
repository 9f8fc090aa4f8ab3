package cli

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tieout/tieout/internal/board"
	"github.com/tieout/tieout/internal/ops"
)

// syw is "hermes syw": the board's commands with the habits of Show Your Work.
// They take a project, ask no question, and tell a failure on standard output.
func (a *app) syw() *cobra.Command {
	var project string
	enter := func(folder string) {
		if folder != "" {
			a.dir = a.fromHere(folder)
		}
	}
	show := func(c *cobra.Command, _ []string) error {
		return run(c.Context(), a, ops.Board, ops.None{}, func(b board.Board) { a.out.verbatim(b.Chat()) })
	}
	c := &cobra.Command{
		Use: "syw", Short: "The requirements board, as Show Your Work's commands", Hidden: true, Args: cobra.NoArgs, RunE: show,
		PersistentPreRun: func(c *cobra.Command, args []string) {
			c.Root().PersistentPreRun(c, args)
			a.asShowYourWork, a.yes = true, a.yes || c.Name() == "accept" || c.Name() == "reject"
			if c.Name() == "import" {
				args[0] = a.ifHere(args[0])
			}
			enter(project)
		},
	}
	c.PersistentFlags().StringVar(&project, "project", "", "look for syw.toml at or above `FOLDER`")
	c.AddCommand(&cobra.Command{Use: "board", Short: "Show the board", RunE: show})
	c.AddCommand(a.boardCommands()...)
	for _, sub := range c.Commands() {
		if run := sub.RunE; slices.Contains([]string{"board", "change", "export"}, sub.Name()) {
			sub.Use, sub.Args = sub.Use+" [PROJECT]", takes(0, 1)
			sub.RunE = func(c *cobra.Command, args []string) error {
				enter(append(args, "")[0])
				return run(c, nil)
			}
		}
	}
	return c
}

// fromHere resolves a path that was typed, as -C would have it.
func (a *app) fromHere(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(a.dir, path)
}

// ifHere makes a path absolute if it names something from where the user stands.
func (a *app) ifHere(path string) string {
	if absolute, err := filepath.Abs(a.fromHere(path)); err == nil {
		if _, err := os.Lstat(absolute); err == nil {
			return absolute
		}
	}
	return path
}
