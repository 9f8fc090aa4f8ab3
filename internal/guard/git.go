package guard

import (
	"slices"
	"strings"
)

func (s *scope) git(args []string) {
	s.verdict.Git.Runs = true
	rest := afterOptions(args, "-C", "-c", "--git-dir", "--work-tree")
	if len(rest) == 0 {
		return
	}
	inner := s.child()
	if folder := optionValue(args[:len(args)-len(rest)], "-C"); folder != "" {
		inner.changeFolder([]string{folder})
	}
	verb, args := rest[0], rest[1:]
	rehearses := hasOption(args, "n", "--dry-run", "--cached")
	switch verb {
	case "checkout", "switch", "stash", "rebase", "merge", "pull", "cherry-pick", "bisect":
		if verb != "checkout" || !slices.Contains(args, "--") {
			s.verdict.Git.MovesTree = true
		} else {
			s.stages, s.runsOther = true, true
		}
	case "add", "stage", "update-index":
		s.stages = true
	case "commit":
		s.commits = true
	case "rm":
		for _, file := range operands(args) {
			if !rehearses {
				inner.remove(file, hasOption(args, "r"))
			}
		}
		s.stages, s.runsOther = true, true
	case "mv":
		inner.transfer("mv", args)
		s.stages, s.runsOther = true, true
	case "apply", "am", "restore", "reset", "revert":
		s.stages, s.runsOther = true, true
	case "clean":
		// Only git knows which files are untracked, so this is asked about whatever they are.
		if f := s.world.Look(inner.folder); inner.folder != "" && f.Precious && !rehearses && !s.unsure {
			s.verdict.Ask = "tieout: git clean would remove the untracked files in " + f.Name + ". Those that .gitignore skips have no before-image."
		}
	}
}

// IsGitsOwnChange reports whether a change to .git/config is one that git makes
// in everyday work. If git was not seen to run, that is only a change to
// branches and remotes. It is never one that moves the hooks elsewhere.
func IsGitsOwnChange(before, after string, use GitUse) bool {
	old, now := gitSettings(before), gitSettings(after)
	var changed []string
	for setting := range old {
		if !now[setting] {
			changed = append(changed, setting)
		}
	}
	for setting := range now {
		if old[setting] {
			continue
		}
		if hasAnyPrefix(setting, "core.hookspath", "core.fsmonitor", "include.", "includeif.", "?") {
			return false
		}
		changed = append(changed, setting)
	}
	return use.Runs || len(changed) > 0 && !slices.ContainsFunc(changed, func(setting string) bool {
		return !hasAnyPrefix(setting, "branch.", "remote.url", "remote.fetch", "submodule.url", "submodule.active", "lfs.repositoryformatversion")
	})
}

// gitSettings returns each line of a config as "section.key=value subsection". One that git would not have written starts with "?".
func gitSettings(config string) map[string]bool {
	settings := map[string]bool{}
	section, subsection := "", ""
	for line := range strings.Lines(config) {
		switch line = strings.TrimSpace(line); {
		case line == "":
		case line[0] == '[' && strings.HasSuffix(line, "]") && (strings.Count(line, "]") == 1 || strings.HasSuffix(line, `"]`) && !strings.Contains(line, "=")):
			section, subsection, _ = strings.Cut(line[1:len(line)-1], " ")
		case strings.ContainsAny(line[:1], "[#;"):
			settings["?"+line] = true
		default:
			key, value, _ := strings.Cut(line, "=")
			settings[strings.ToLower(section+"."+strings.TrimSpace(key))+"="+value+" "+subsection] = true
		}
	}
	return settings
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}
