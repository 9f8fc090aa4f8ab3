package cli

import (
	"context"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/ops"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/textfile"
)

// A passphrase comes from the terminal or from a file. It never comes from an
// argument or the environment, which other programs can read and children inherit.

// keyFlags gives a command the flags that unlock the owner's key.
func (a *app) keyFlags(c *cobra.Command) *cobra.Command {
	c.Flags().StringVar(&a.passphraseFile, "passphrase-file", "", "unlock the owner's key with the first line of `FILE`")
	c.Flags().StringVar(&a.secrets.KeyFile, "key-file", "", "use the spare key in `FILE`")
	return c
}

// hasKey reports whether decisions must be signed.
func (a *app) hasKey(ctx context.Context) (bool, error) {
	keys, err := call(ctx, a, ops.ShowKeys, ops.None{})
	return keys.Fingerprint != "", err
}

// canSign fails if the owner has only passkeys. Keys that cannot be read are for the operation to report.
func (a *app) canSign(ctx context.Context) error {
	keys, _ := call(ctx, a, ops.ShowKeys, ops.None{})
	return keys.OutsideBrowser()
}

// unlock gets the passphrase, once, if a key takes one. With none to be had, the operation says so.
func (a *app) unlock(ctx context.Context) error {
	keys, err := call(ctx, a, ops.ShowKeys, ops.None{})
	if keys.TakesPassphrase() && a.secrets.Passphrase == "" {
		a.secrets.Passphrase, err = a.passphrase(a.passphraseFile, "The owner's passphrase:")
	}
	return err
}

func (a *app) passphrase(file, prompt string) (string, error) {
	if file != "" {
		return readPassphrase(file)
	}
	if a.terminal == nil {
		return "", nil
	}
	a.out.write(bold(prompt), plain(" "))
	_ = a.out.flush() // a failure to write shows at the last flush
	typed, err := readHidden(a.terminal)
	if a.out.line(); err != nil {
		return "", problem.New("cancelled", "nothing was done")
	}
	return strings.TrimSpace(typed), nil
}

// readHidden reads a line without showing it. In raw mode Ctrl-C is only a key,
// so the terminal is never left without its echo.
func readHidden(terminal *os.File) (string, error) {
	fd := int(terminal.Fd()) //nolint:gosec // a descriptor fits
	state, err := term.MakeRaw(fd)
	if err != nil {
		return "", err
	}
	defer func() { _ = term.Restore(fd, state) }()
	return term.NewTerminal(silent{terminal}, "").ReadPassword("")
}

type silent struct{ *os.File }

func (silent) Write(p []byte) (int, error) { return len(p), nil }

// readPassphrase also reads a pipe, so that a password manager can hand one over without a file.
func readPassphrase(file string) (string, error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return "", problem.InFile(file, disk.Explain(err))
	}
	line, _, _ := strings.Cut(textfile.Decode(data), "\n")
	// "echo secret > file" leaves a space on Windows, and nobody means one there.
	if line = strings.TrimSpace(line); line == "" {
		return "", problem.New("bad_passphrase", "%s: its first line is empty", file).WithHint("put the passphrase on that line")
	}
	return line, nil
}

// choosePassphrase gets the passphrase for a key that is about to be locked.
func (a *app) choosePassphrase(file string) error {
	const advisable = 15
	chosen, err := a.passphrase(file, "A new passphrase, such as five unrelated words:")
	if err == nil && file == "" && chosen != "" {
		var again string
		if again, err = a.passphrase("", "The same again:"); err == nil && again != chosen {
			err = problem.New("bad_passphrase", "the two are not the same, so nothing was done")
		}
	}
	if err == nil && chosen != "" && utf8.RuneCountInString(chosen) < advisable {
		a.out.paragraph(yellow("That passphrase is short. A program that can read the key's file can try guesses for as long as it likes."))
	}
	a.secrets.NewPassphrase = chosen
	return err
}
