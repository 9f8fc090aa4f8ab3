package guard

import (
	"slices"
	"strings"
)

// ownerCommands decide something, or change how the agent is watched. Each takes in the commands below it.
const ownerCommands = `approve, reject, restore, answer, tie, accept, unlink, ignore, reset, held update, held keep, held unlink, dismiss, mark, source replace,
	links import, recipe add, recipe withdraw, log review, watch end, owner, relay, setup, serve, desk, hook,
	rules protect, rules unprotect, rules bulk-removal, before-images diff, before-images restore, before-images seen,
	room add, room confirm, room remove, room remember, room reword, room retire, room authorise, room withdraw, made approve, made dismiss,
	board accept, board reject, board link, board unlink, board confirm, board run, board migrate, board init, syw accept, syw reject, syw import`

// tieout refuses the owner's commands. Whatever the command, only the owner skips a question or unlocks a key.
func (s *scope) tieout(args []string) {
	if hasOption(args, "", "--help", "-h") {
		return
	}
	words := operands(args, "-C", "--directory")
	given := strings.Join(words, " ") + " "
	if strings.HasPrefix(given, "owner show ") {
		return
	}
	named := ""
	for command := range strings.SplitSeq(ownerCommands, ",") {
		if command = strings.TrimSpace(command); strings.HasPrefix(given, command+" ") {
			named = command
		}
	}
	if named == "" && hasOption(args, "", "-y", "--yes", "--passphrase-file", "--key-file") {
		named = strings.TrimSpace(strings.Join(words[:min(1, len(words))], "") + " --yes")
	}
	if named != "" {
		s.block("\"tieout %s\" is for the owner alone. Say what waits for them; they decide in their own terminal, or in tieout's web page.",
			strings.ReplaceAll(named, unknown, "…"))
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
