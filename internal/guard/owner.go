package guard

import (
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/say"
)

// ownerCommands decide something, or change how the agent is watched. Each takes in the commands below it.
const ownerCommands = `approve, reject, restore, answer, tie, accept, unlink, ignore, reset, held update, held keep, held unlink, dismiss, mark, source replace,
	links import, recipe add, recipe withdraw, log review, watch end, storage prune, owner, relay, setup, serve, desk, hook,
	rules protect, rules unprotect, rules bulk-removal, before-images diff, before-images restore, before-images seen,
	room add, room confirm, room remove, room remember, room reword, room retire, room authorise, room withdraw, made approve, made dismiss,
	board accept, board reject, board link, board unlink, board confirm, board run, board import, board migrate, board init`

// IsOwnersCommand reports whether tieout, run with these arguments, would act
// as the owner. Whatever the command, only the owner skips a question, unlocks a key or embeds a record.
func IsOwnersCommand(args []string) bool {
	given := strings.Join(operands(args, "-C", "--directory", "--project"), " ") + " "
	if rest, isAlias := strings.CutPrefix(given, "syw "); isAlias {
		given = "board " + rest
	}
	if slices.Contains(args, "--help") && len(operands(args)) == len(args)-1 || strings.HasPrefix(given, "owner show ") {
		return false
	}
	// In a browser, the demo prints an address that signs its reader in as the owner.
	if strings.HasPrefix(given, "demo ") && !slices.Contains(args, "--terminal") && !slices.Contains(args, "--json") {
		return true
	}
	for command := range strings.SplitSeq(ownerCommands, ",") {
		if strings.HasPrefix(given, strings.TrimSpace(command)+" ") {
			return true
		}
	}
	return hasOption(args, "", "-y", "--yes", "--passphrase-file", "--key-file", "--embed")
}

func (s *scope) tieout(args []string) {
	const shown = 80
	if IsOwnersCommand(args) {
		s.block("\"tieout %s\" is for the owner alone. Say what waits for them; they decide in their own terminal, or in tieout's web page.",
			say.Clip(strings.ReplaceAll(strings.Join(args, " "), unknown, "…"), shown))
	}
}

func (s *scope) hermes(args []string) {
	s.runsOther = true
	switch rest := afterOptions(args, "-p", "--profile"); {
	case len(rest) < 2:
	case rest[0] == "tieout":
		s.tieout(rest[1:])
	case rest[0] == "syw":
		s.tieout(rest)
	case rest[0] == "plugins" && slices.Contains([]string{"disable", "remove", "rm", "uninstall"}, rest[1]) && slices.Contains(rest, "tieout"):
		s.block("only the owner switches tieout's plugin off.")
	}
}
