package cli

import (
	"strconv"

	"github.com/spf13/cobra"

	"github.com/tieout/tieout/internal/ops"
)

// trackFlag gives a command that writes documents its --track-changes. Left
// out, it is neither true nor false, and the project's setting decides.
func trackFlag(c *cobra.Command, in *ops.Tracking) {
	c.Flags().BoolFunc("track-changes", "write Word files as tracked changes; =false overrides tieout.toml", func(value string) error {
		wanted, err := strconv.ParseBool(value)
		in.TrackChanges = &wanted
		return err
	})
}
