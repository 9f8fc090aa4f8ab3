package tools

import (
	"regexp"
	"strings"
	"sync"
)

// toolFor gives the tool that does what a command does, for the commands that hints name.
func toolFor(command string) string {
	switch command {
	case "link", "figures", "questions", "why", "changes", "check", "prepare", "roll", "edit", "create", "releases", "verify", "text", "pages", "room", "made":
		return "tieout_" + command
	case "show":
		return "tieout_releases"
	case "cells":
		return "tieout_sources"
	case "inbox", "doctor", "recipe list":
		return "tieout_status"
	case "board import":
		return "syw_import"
	case "board runs":
		return "syw_run_detail"
	case "recipe add":
		return "tieout_propose_recipe"
	}
	return ""
}

var (
	suggestedCommand = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("(^|: |run |then |`)tieout (recipe list|recipe add|room authorise|board import|board runs|[a-z-]+)([^;\n]*)")
	})
	suggestedFlag = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`--[a-z][a-z-]*`) })
)

// forModel rewords a hint that was written for the command line. A command that
// has a tool becomes that tool, and any other is marked as the owner's, so that
// a refusal never sends a model to the shell.
func forModel(hint string) string {
	asArgument := func(flag string) string { return "argument " + strings.ReplaceAll(flag[2:], "-", "_") }
	lines := strings.Split(hint, "\n")
	for i, line := range lines {
		owners := false
		line = suggestedCommand().ReplaceAllStringFunc(line, func(match string) string {
			parts := suggestedCommand().FindStringSubmatch(match)
			lead, command, rest := parts[1], parts[2], parts[3]
			switch tool := toolFor(command); {
			case tool != "":
				return lead + tool + suggestedFlag().ReplaceAllStringFunc(rest, func(flag string) string { return "with " + asArgument(flag) })
			case command == "keeps": // a sentence about tieout, not a command
				return match
			}
			owners = true
			return match + " (for the owner to run, not you)"
		})
		if !owners {
			line = suggestedFlag().ReplaceAllStringFunc(line, asArgument)
		}
		lines[i] = line
	}
	return strings.Join(lines, "\n")
}
