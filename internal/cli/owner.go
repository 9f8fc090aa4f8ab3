package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/tieout/tieout/internal/ops"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/say"
)

func (a *app) owner() *cobra.Command {
	return family("owner", "Make and manage the key that signs your decisions",
		a.ownerInit(), a.ownerShow(), a.ownerPassphrase(), a.ownerAddKey(), a.ownerDelegate(), a.ownerRevoke(), a.ownerExport(), a.ownerRecover())
}

// goAhead says what is about to be done, and asks. Unless it is grave, nobody
// need be there to ask: the passphrase is consent enough.
func (a *app) goAhead(about string, grave bool) error {
	a.out.paragraph(plain(about))
	switch {
	case a.yes, a.keyboard == nil && !grave:
	case a.keyboard == nil:
		return problem.New("needs_confirmation", "there is no terminal to ask on").WithHint("if you are the owner, add --yes")
	case !a.agrees("Go ahead?"):
		return problem.New("cancelled", "nothing was done")
	}
	return nil
}

// changeKeys asks, gets the passphrases that a change needs, and makes it.
func changeKeys[In any](ctx context.Context, a *app, op ops.Op[In, ops.Keys], in In, about string, newPassphraseFile *string) error {
	err := a.canSign(ctx)
	if err == nil {
		err = a.goAhead(about, false)
	}
	if err == nil {
		err = a.unlock(ctx)
	}
	if err == nil && newPassphraseFile != nil {
		err = a.choosePassphrase(*newPassphraseFile)
	}
	if err != nil {
		return err
	}
	return run(ctx, a, op, in, a.showKeys)
}

func newPassphraseFlag(c *cobra.Command, file *string) *cobra.Command {
	c.Flags().StringVar(file, "new-passphrase-file", "", "take the new passphrase from the first line of `FILE`")
	return c
}

func (a *app) ownerInit() *cobra.Command {
	return a.ownerCommand(&cobra.Command{
		Use:   "init",
		Short: "Make your key, locked by a passphrase",
		Long: `From then on every decision, in every project, must be signed with it: --yes
alone decides nothing. Give the fingerprint to those who will check your records.`,
		Example: "  tieout owner init",
		Args:    takes(0, 0),
		RunE: func(c *cobra.Command, _ []string) error {
			has, err := a.hasKey(c.Context())
			if err == nil && !has { // otherwise the operation says why not
				a.out.paragraph(plain("Every decision will need this passphrase. It cannot be recovered. Keep it where no program on this machine can read it."))
				err = a.choosePassphrase(a.passphraseFile)
			}
			if err != nil {
				return err
			}
			return run(c.Context(), a, ops.InitOwner, ops.None{}, a.showNewOwner)
		},
	})
}

func (a *app) showNewOwner(keys ops.Keys) {
	a.out.heading(plain("Your fingerprint is "), bold(keys.Fingerprint))
	a.out.paragraph(plain("Write it down away from this machine, and give it to those who will check your records. A forged record cannot have it."))
	a.next("A spare key keeps that fingerprint if this one is lost", "owner add-key spare --out FILE")
}

func (a *app) ownerShow() *cobra.Command {
	return &cobra.Command{
		Use:     "show",
		Short:   "Show your fingerprint, keys and delegations",
		Example: "  tieout owner show",
		Args:    takes(0, 0),
		RunE: func(c *cobra.Command, _ []string) error {
			return run(c.Context(), a, ops.ShowKeys, ops.None{}, a.showKeys)
		},
	}
}

func (a *app) showKeys(keys ops.Keys) {
	if keys.Fingerprint == "" {
		a.out.line(plain("There is no key, so any program that runs as you can make a decision."))
		a.next("To make one", "owner init")
		return
	}
	standing := map[bool]span{false: green("in force"), true: dim("revoked")}
	var rows [][]span
	for _, key := range keys.Keys {
		about := "key " + key.Name
		if key.Passkey {
			about = "passkey " + key.Name
		} else if !key.Here {
			about += ", kept elsewhere"
		}
		rows = append(rows, []span{plain(key.ID), standing[key.Revoked], plain(about)})
	}
	for _, d := range keys.Delegations {
		rows = append(rows, []span{plain(d.ID), standing[d.Revoked], plain(mayRelay(d.Channel, d.User, d.Kind))})
	}
	a.out.line(plain("Fingerprint "), bold(keys.Fingerprint))
	a.out.table(rows)
	if !keys.TakesPassphrase() {
		a.next("Only a browser can use a passkey. To decide there, or to add a passphrase for the terminal", "serve")
		return
	}
	a.next("To read what has been decided in a project", "log")
}

func mayRelay(channel, user, kind string) string {
	return cmp.Or(user, "anyone") + " on " + channel + " may relay decisions of the kind " + kind
}

func (a *app) ownerPassphrase() *cobra.Command {
	var newFile string
	return newPassphraseFlag(a.ownerCommand(&cobra.Command{
		Use:     "passphrase",
		Short:   "Change a key's passphrase",
		Long:    "A copy of the key's file still opens with the old one. If that may be known, add a\nnew key and revoke this one.",
		Example: "  tieout owner passphrase",
		Args:    takes(0, 0),
		RunE: func(c *cobra.Command, _ []string) error {
			return changeKeys(c.Context(), a, ops.ChangePassphrase, ops.None{}, "The key that your passphrase opens will be locked by a new one.", &newFile)
		},
	}), &newFile)
}

func (a *app) ownerAddKey() *cobra.Command {
	var in ops.NewKey
	var newFile string
	c := a.ownerCommand(&cobra.Command{
		Use:     "add-key NAME",
		Short:   "Add a key, with a passphrase of its own",
		Long:    "Your fingerprint stays the same. A key that is kept elsewhere is used with --key-file.",
		Example: "  tieout owner add-key spare --out E:/spare.age",
		Args:    takes(1, 1),
		RunE: func(c *cobra.Command, args []string) error {
			in.Name = args[0]
			return changeKeys(c.Context(), a, ops.AddKey, in, "A new key will be able to do all that yours can.", &newFile)
		},
	})
	c.Flags().StringVar(&in.Out, "out", "", "keep the key in `FILE`, and not with tieout's state")
	return newPassphraseFlag(c, &newFile)
}

func (a *app) ownerDelegate() *cobra.Command {
	var in ops.NewDelegation
	c := a.ownerCommand(&cobra.Command{
		Use:   "delegate CHANNEL KIND",
		Short: "Let one channel relay one kind of decision",
		Long: `KIND is release, links, signoff or card. A relayed decision is not signed, so its record never
verifies as yours, and a program that runs as you could pass itself off as the channel.`,
		Example: "  tieout owner delegate telegram links --user 51234",
		Args:    takes(2, 2),
		RunE: func(c *cobra.Command, args []string) error {
			in.Channel, in.Kind = args[0], args[1]
			return changeKeys(c.Context(), a, ops.Delegate, in, "From now on, "+mayRelay(in.Channel, in.User, in.Kind)+", without your key.", nil)
		},
	})
	c.Flags().StringVar(&in.User, "user", "", "only this `USER` of the channel")
	return c
}

func (a *app) ownerRevoke() *cobra.Command {
	var in ops.Revocation
	c := a.ownerCommand(&cobra.Command{
		Use:   "revoke ID",
		Short: "Revoke a key or a delegation",
		Long: `A key is revoked with another key. The decisions that it has made stand, unless it
was stolen. Those who verify learn of this from the file of tieout owner export.`,
		Example: "  tieout owner revoke d-3fa9c2d1",
		Args:    takes(1, 1),
		RunE: func(c *cobra.Command, args []string) error {
			in.ID = args[0]
			past := map[bool]string{false: "will stand.", true: "will be disowned, and their projects will need a review."}[in.Stolen]
			return changeKeys(c.Context(), a, ops.Revoke, in, in.ID+" will be revoked for good. The decisions made with it "+past, nil)
		},
	})
	c.Flags().BoolVar(&in.Stolen, "stolen", false, "also disown every decision that was made with it")
	return c
}

func (a *app) ownerExport() *cobra.Command {
	return &cobra.Command{
		Use:     "export FILE",
		Short:   "Write your public keys and revocations, for those who verify",
		Example: "  tieout owner export keys.json",
		Args:    takes(1, 1),
		RunE: func(c *cobra.Command, args []string) error {
			return run(c.Context(), a, ops.ExportKeys, ops.OneFile{File: args[0]}, func(keys ops.Keys) {
				a.out.line(green("Wrote "), plain(args[0]+". It holds no secret."))
				a.next("It is used like this", "verify RECORD --owner "+keys.Fingerprint+" --keys "+say.Quote(args[0]))
			})
		},
	}
}

func (a *app) ownerRecover() *cobra.Command {
	return a.ownerCommand(&cobra.Command{
		Use:     "recover",
		Short:   "Start again with a new fingerprint, when every key is lost",
		Long:    "--passphrase-file gives the new key's passphrase. The old keys are set aside, not deleted.",
		Example: "  tieout owner recover",
		Args:    takes(0, 0),
		RunE: func(c *cobra.Command, _ []string) error {
			err := a.goAhead("You will have a new key and a new fingerprint, which everyone who checks your records must be told. "+
				"Earlier records still verify under the old one. Each project will release nothing until you have run tieout log review in it.", true)
			if err == nil {
				err = a.choosePassphrase(a.passphraseFile)
			}
			if err != nil {
				return err
			}
			return run(c.Context(), a, ops.RecoverOwner, ops.None{}, a.showNewOwner)
		},
	})
}
