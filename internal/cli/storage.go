package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tieout/tieout/internal/ops"
)

func (a *app) storage() *cobra.Command {
	c := &cobra.Command{
		Use:     "storage",
		Short:   "Show how much room tieout's state takes",
		Example: "  tieout storage\n  tieout storage prune 2026-01-01",
		Args:    takes(0, 0),
		RunE: func(c *cobra.Command, _ []string) error {
			return run(c.Context(), a, ops.Storage, ops.None{}, a.showStorage)
		},
	}
	c.AddCommand(a.ownerCommand(&cobra.Command{
		Use:   "prune DAY",
		Short: "Delete the backups of releases from before a day",
		Long: `Those releases can then no longer be restored. The last release of each file keeps
its backups, and the history and the signed records stay.`,
		Example: "  tieout storage prune 2026-01-01",
		Args:    takes(1, 1),
		RunE: func(c *cobra.Command, args []string) error {
			return decide(c.Context(), a, ops.Prune, ops.PruneInput{Before: args[0]})
		},
	}))
	return c
}

func (a *app) showStorage(stored ops.Stored) {
	sizes := func(parts []ops.StoredPart) {
		var rows [][]span
		for _, part := range parts {
			rows = append(rows, []span{plain(fmt.Sprintf("%8.1f MB", float64(part.Bytes)/(1<<20))), plain(part.What)})
		}
		a.out.table(rows)
	}
	a.out.line(bold("This project"))
	sizes(stored.Project)
	a.out.heading(bold("All projects, in " + stored.Home))
	sizes(stored.Shared)
	a.next("Backups stay until you delete them. To delete those from before a day", "storage prune DAY")
}
