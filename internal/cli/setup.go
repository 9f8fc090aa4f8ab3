package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tieout/tieout/internal/ops"
	"github.com/tieout/tieout/internal/setup"
)

func (a *app) setup() *cobra.Command {
	var request setup.Request
	c := &cobra.Command{
		Use:   "setup " + strings.Join(setup.Hosts(), "|"),
		Short: "Install tieout's tools and hooks for an agent",
		Long: `Hermes gets a plugin, Claude Code hooks and an MCP server, and Codex and Cursor
an MCP server. Your settings are copied first, and keep all else that is in
them. Run it again after moving or upgrading tieout.`,
		Example: `  tieout setup hermes --profile work
  tieout setup claude
  tieout setup claude --remove`,
		Args:      takes(1, 1),
		ValidArgs: setup.Hosts(),
		RunE: func(c *cobra.Command, args []string) error {
			request.Host = args[0]
			report, err := setup.Run(request)
			if err == nil {
				err = emit(a, report, a.showSetup)
			}
			if err != nil || a.json || request.Remove {
				return err
			}
			return a.offerKey(c.Context())
		},
	}
	c.Flags().BoolVar(&request.Remove, "remove", false, "take out what setup put in")
	c.Flags().StringVar(&request.Profile, "profile", "", "the Hermes profile's `NAME`; the one in use unless given")
	c.Flags().BoolVarP(&a.yes, "yes", "y", false, "ask nothing")
	return c
}

func (a *app) showSetup(report setup.Report) {
	switch {
	case len(report.Changes) > 0:
	case report.Removed:
		a.out.line(plain("tieout is not set up for " + report.Host + ", so there was nothing to remove."))
	default:
		a.out.line(plain("tieout is already set up for " + report.Host + "."))
	}
	for _, change := range report.Changes {
		a.out.line(green(change.Action), plain(" "+change.Path))
		if change.Backup != "" {
			a.out.line(dim("        as it was: " + change.Backup))
		}
	}
	for _, note := range report.Notes {
		a.out.line()
		a.out.paragraph(plain(note))
	}
}

// offerKey offers an owner without a key one: an agent that has a shell can otherwise approve.
func (a *app) offerKey(ctx context.Context) error {
	has, err := a.hasKey(ctx)
	if err != nil {
		return err
	}
	if has {
		a.next("To see the protection in force", "doctor")
		return nil
	}
	a.out.line()
	a.out.paragraph(yellow("You have no owner's key, so an agent that gets round the guard can approve its own work."))
	if a.yes || a.keyboard == nil || !a.agrees("Make a key now, locked by a passphrase?") {
		a.next("To make one", "owner init")
		return nil
	}
	a.out.paragraph(plain("Every decision will need this passphrase. It cannot be recovered."))
	if err := a.choosePassphrase(""); err != nil {
		return err
	}
	return run(ctx, a, ops.InitOwner, ops.None{}, a.showNewOwner)
}
