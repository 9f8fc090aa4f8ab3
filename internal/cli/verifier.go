package cli

import (
	"github.com/spf13/cobra"

	"github.com/tieout/tieout/internal/ops"
)

func (a *app) verifier() *cobra.Command {
	return &cobra.Command{
		Use:   "verifier [FILE]",
		Short: "Write a web page that checks records, for people without tieout",
		Long: `The page, verify.html by default, does in a browser what tieout verify does. It
works offline, and holds nothing of yours. A page can be altered to say anything,
so hand it over as you do your fingerprint: apart from the records.`,
		Example: "  tieout verifier\n  tieout verifier ../outbox/verify.html",
		Args:    takes(0, 1),
		RunE: func(c *cobra.Command, args []string) error {
			var in ops.VerifierFile
			if len(args) > 0 {
				in.File = args[0]
			}
			return run(c.Context(), a, ops.WriteVerifier, in, func(out ops.VerifierFile) {
				a.out.line(green("Wrote "), plain(out.File+". It opens in a browser, and needs no network."))
				a.next("Whoever uses it needs your fingerprint", "owner show")
			})
		},
	}
}
