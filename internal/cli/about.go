package cli

import (
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tieout/tieout/internal/ops"
)

func (a *app) version() *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print tieout's version",
		Example: "  tieout version",
		Args:    takes(0, 0),
		RunE: func(c *cobra.Command, _ []string) error {
			return run(c.Context(), a, ops.Version, ops.None{}, func(b ops.Build) {
				a.out.line(plain("tieout " + b.Version + " (" + b.Go + ", " + b.Platform + ")"))
			})
		},
	}
}

func (a *app) doctor() *cobra.Command {
	return &cobra.Command{
		Use:     "doctor",
		Short:   "Test tieout itself, its stored history and its backups",
		Long:    "Runs the whole loop on a throwaway sample, and verifies what is stored. It exits\nwith status 3 if anything is wrong.",
		Example: "  tieout doctor",
		Args:    takes(0, 0),
		RunE: func(c *cobra.Command, _ []string) error {
			return runCheck(c.Context(), a, ops.Doctor, ops.None{}, a.showHealth, func(h ops.Health) bool { return h.OK })
		},
	}
}

func (a *app) showHealth(h ops.Health) {
	a.out.line(bold("tieout "+h.Version), plain(", with its state in "+h.Home))
	var rows [][]span
	for _, check := range h.Checks {
		verdict := green("ok")
		if !check.OK {
			verdict = red("FAILED")
		}
		rows = append(rows, []span{verdict, plain(check.Name + ": " + check.Detail)})
	}
	a.out.table(rows)

	if len(h.Programs) > 0 {
		a.out.heading(bold("Other programs"), plain(" (tieout needs none of them)"))
	}
	rows = nil
	for _, name := range slices.Sorted(maps.Keys(h.Programs)) {
		found := dim("not found")
		if path := h.Programs[name]; path != "" {
			found = plain(path)
		}
		rows = append(rows, []span{plain(name), found})
	}
	a.out.table(rows)

	a.out.heading(bold("Protection"))
	a.out.table([][]span{{yellow(h.Protection.Level), plain(h.Protection.Detail)}, {dim("hooks"), plain(h.Protection.Guard)},
		{dim("sandbox"), plain(h.Protection.Sandbox)}})
	if h.OK {
		a.next("See what waits for you", "inbox")
	}
}
