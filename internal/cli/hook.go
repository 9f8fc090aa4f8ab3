package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/tieout/tieout/internal/approval"
	"github.com/tieout/tieout/internal/hook"
	"github.com/tieout/tieout/internal/ops"
	"github.com/tieout/tieout/internal/problem"
)

func (a *app) hook() *cobra.Command {
	return &cobra.Command{
		Use:   "hook " + strings.Join(hook.Hosts(), "|"),
		Short: "Answer one hook call from an agent's host",
		Long: `Reads one event from standard input and answers in the host's own JSON. The host
calls this; tieout setup installs it.`,
		Example:   `  echo '{"hook_event_name": "SessionStart"}' | tieout hook claude`,
		Args:      takes(1, 1),
		ValidArgs: hook.Hosts(),
		RunE: func(c *cobra.Command, args []string) error {
			putOffCollecting()
			s := &ops.Session{Home: a.home, Dir: a.dir, Role: ops.Agent, Bounds: a.bounds, Caller: approval.Decider{Name: args[0], Channel: "hook"}}
			if err := hook.Run(c.Context(), s, args[0], c.InOrStdin(), a.stdout, a.stderr); err != nil {
				return problem.From(err)
			}
			return nil
		},
	}
}
