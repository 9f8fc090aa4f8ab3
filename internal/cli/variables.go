package cli

import (
	"os"
	"strings"
)

// takeVariables sets the variables that leading arguments of the form
// --env=TIEOUT_NAME=VALUE give, and returns the other arguments.
//
// This is for the Hermes plugin. It cannot set them in Hermes' own process,
// which serves many profiles at once, and Hermes' install scan warns of a
// plugin that copies the environment. Each is one word, so that the guard
// still finds the command after it.
func takeVariables(args []string) []string {
	for len(args) > 0 && strings.HasPrefix(args[0], "--env=TIEOUT_") {
		name, value, _ := strings.Cut(strings.TrimPrefix(args[0], "--env="), "=")
		if os.Setenv(name, value) != nil {
			break // and it is reported as an unknown flag
		}
		args = args[1:]
	}
	return args
}
