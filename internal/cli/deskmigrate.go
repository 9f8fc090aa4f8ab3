package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/tieout/tieout/internal/desk/migrate"
	"github.com/tieout/tieout/internal/desk/wire"
	"github.com/tieout/tieout/internal/problem"
)

// migration is what desk migrate did, or would do.
type migration struct {
	Changes []string `json:"changes"`
	Applied bool     `json:"applied"`
	Undone  bool     `json:"undone"`
	Backup  string   `json:"backup,omitempty"`
}

func (a *app) deskMigrate(which *whichHermes) *cobra.Command {
	var preview, undo bool
	c := &cobra.Command{
		Use:   "migrate",
		Short: "Switch from the original DeskRPG plugin, or back",
		Long: `Shows what it will do and asks. It backs up each profile's settings, turns the
original plugin off and tieout's on. Keys, artifacts, proposals, event cursors
and waiting approvals are kept. Stop Hermes' gateway first.`,
		Example: "  tieout desk migrate --preview\n  tieout desk migrate\n  tieout desk migrate --undo",
		Args:    takes(0, 0),
		RunE: func(c *cobra.Command, _ []string) error {
			host, err := a.deskHost(which)
			if err != nil {
				return err
			}
			defer host.Hermes.Close()
			run := a.switchDesk
			if undo {
				run = a.switchDeskBack
			}
			done, err := run(c.Context(), host, preview)
			if err == nil && a.json {
				return a.writeJSON(done)
			}
			return err
		},
	}
	c.Flags().BoolVar(&preview, "preview", false, "only show what would be done")
	c.Flags().BoolVar(&undo, "undo", false, "take back the last migration")
	c.Flags().BoolVarP(&a.yes, "yes", "y", false, "do not ask")
	return c
}

func (a *app) switchDesk(ctx context.Context, host *wire.Host, preview bool) (m migration, err error) {
	if m.Changes, err = migrate.Preview(ctx, host); err != nil {
		return m, err
	}
	if len(m.Changes) == 0 {
		a.tellDesk("There is nothing to migrate: no profile has the original plugin on.", "Start the backend with: tieout desk serve")
		return m, nil
	}
	if goOn, err := a.agreeOnDesk(m.Changes, preview, "desk migrate --yes"); !goOn {
		return m, err
	}
	if m.Backup, err = migrate.Apply(ctx, host); err == nil {
		m.Applied = true
		a.tellDesk("", "Done. The backups are in "+m.Backup+"; to go back: tieout desk migrate --undo",
			"Restart Hermes' gateway, and give DeskRPG the address printed by: tieout desk serve")
	}
	return m, err
}

func (a *app) switchDeskBack(ctx context.Context, host *wire.Host, preview bool) (m migration, err error) {
	if m.Backup, err = migrate.Latest(host); err != nil {
		return m, err
	}
	m.Changes = []string{"Turn the original plugin on again, and take back the rest of the migration recorded in " + m.Backup + "."}
	if goOn, err := a.agreeOnDesk(m.Changes, preview, "desk migrate --undo --yes"); !goOn {
		return m, err
	}
	if m.Backup, err = migrate.Undo(ctx, host, m.Backup); err == nil {
		m.Undone = true
		a.tellDesk("", "Done. Stop tieout desk serve, give DeskRPG the gateway's own address again, and run: hermes gateway restart")
	}
	return m, err
}

func (a *app) agreeOnDesk(changes []string, preview bool, unattended string) (bool, error) {
	if !a.json || a.keyboard != nil && !a.yes && !preview {
		for _, change := range changes {
			a.out.line(plain(change))
		}
	}
	switch {
	case preview:
		a.tellDesk("", "Nothing was changed. To go ahead: tieout "+unattended)
		return false, nil
	case a.yes:
	case a.keyboard == nil:
		return false, problem.New("needs_confirmation", "there is no terminal to ask on, so nothing was changed").WithHint("to go ahead: tieout %s", unattended)
	case !a.agrees("Go ahead?"):
		return false, problem.New("cancelled", "nothing was done")
	}
	return true, nil
}

func (a *app) tellDesk(lines ...string) {
	for _, line := range lines {
		if !a.json {
			a.out.line(plain(line))
		}
	}
}
