package cli

import (
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/tieout/tieout/internal/guard"
)

// A command that takes --yes would ask instead if an agent lent it a terminal, so the guard must know it by name.
func TestTheGuardBlocksEveryCommandThatDecides(t *testing.T) {
	var visit func(*cobra.Command)
	visit = func(c *cobra.Command) {
		decides := c.Flags().Lookup("yes") != nil || c.Flags().Lookup("passphrase-file") != nil
		args := strings.Fields(c.CommandPath())[1:]
		if c.Flags().Lookup("embed") != nil { // record asks only with that
			args = append(args, "--embed")
		}
		if decides && !guard.IsOwnersCommand(args) {
			t.Errorf("add %q to the owner's commands in package guard", c.CommandPath())
		}
		for _, member := range c.Commands() {
			visit(member)
		}
	}
	visit((&app{}).root())
}

func TestAnAgentMayNotOpenTheDemoInABrowser(t *testing.T) {
	if !guard.IsOwnersCommand([]string{"demo"}) || guard.IsOwnersCommand([]string{"demo", "--terminal"}) {
		t.Error("only the demo that prints a sign-in address is the owner's")
	}
}
