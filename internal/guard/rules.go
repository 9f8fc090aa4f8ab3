// Package guard judges what an agent is about to do, from the text of its call.
//
// It knows which files are protected, what .gitignore skips, and what a shell
// command or a script would write. It is a reading of text, so it stops only
// what it is sure of, and leaves the rest to the tripwire, which looks at the
// files themselves afterwards. All that it learns of the disk comes through a [World].
package guard

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"

	"github.com/tieout/tieout/internal/problem"
)

// Class is what a file is to the guard. The names are stored.
type Class string

// The classes of file.
const (
	// Ordinary files may be changed, and get a before-image.
	Ordinary Class = "ordinary"
	// Source files may be changed, and the owner is told.
	Source Class = "source"
	// Managed files are the documents whose figures tieout keeps in step.
	Managed Class = "managed"
	// Protected files are those that the rules name.
	Protected Class = "protected"
	// State is tieout's own.
	State Class = "state"
)

// Guarded reports whether only the owner may change a file of this class.
func (c Class) Guarded() bool { return c == Managed || c == Protected || c == State }

// The files of a project that the guard treats specially.
const (
	Marker    = ".tieout/project"
	GitConfig = ".git/config"
	GitHooks  = ".git/hooks"
)

// MaxPatterns is the most patterns that a project's rules may hold.
const MaxPatterns = 200

// Rules are the owner's choices for one project.
type Rules struct {
	// Protected are patterns of files. One without a slash is tried on a file's
	// own name, in any folder; one that ends in a slash takes a whole folder.
	Protected []string `json:"protected"`
	// AskBeforeBulkRemoval puts the removal of a folder, or of many files, to the user first.
	AskBeforeBulkRemoval bool `json:"ask_before_bulk_removal"`
}

// DefaultRules hold until the owner changes them.
func DefaultRules() Rules {
	return Rules{Protected: []string{".env", "*.pem", "*.key", "tieout.md", "workroom.md", ".claude/settings.json"}, AskBeforeBulkRemoval: true}
}

// Always returns the patterns that no rule can take away: what decides which
// files are managed, what the owner's decisions write, and what makes git run a program.
func Always() []string {
	return []string{".tieout/", "/tieout.toml", "/workroom.json", "/syw.links.toml", GitHooks + "/", GitConfig}
}

// CleanPattern returns a pattern as it is stored, or says why it is none.
func CleanPattern(typed string) (string, error) {
	pattern := strings.ReplaceAll(strings.TrimSpace(typed), `\`, "/")
	if rest, rooted := strings.CutPrefix(pattern, "./"); rooted {
		pattern = "/" + rest
	}
	refuse := func(why string) (string, error) {
		return "", problem.New("bad_pattern", "%q %s", typed, why).WithHint("write it like .env, *.pem, contracts/ or data/**/*.csv, from the project's folder")
	}
	const longest = 300
	parts := strings.Split(strings.Trim(pattern, "/"), "/")
	switch {
	case len(pattern) > longest:
		return refuse("is too long for a pattern")
	case slices.Contains(parts, "") || slices.Contains(parts, ".") || strings.ContainsFunc(pattern, func(r rune) bool { return r < ' ' }):
		return refuse("is not a file name or pattern")
	case slices.Contains(parts, "..") || strings.Contains(parts[0], ":") || parts[0] == "~":
		return refuse("is not inside the project")
	case strings.EqualFold(parts[0], ".git"):
		return refuse("would stop git from working; its hooks and config are always protected")
	case !doublestar.ValidatePattern(pattern):
		return refuse("has a bracket that is not closed")
	}
	return pattern, nil
}

// Protection is a set of patterns, ready to be tried.
type Protection struct {
	// names are tried on a file's own name, and paths from the project's root.
	names, paths []string
}

// Protection returns the rules' patterns together with those that always hold.
func (r Rules) Protection() Protection {
	var p Protection
	for _, pattern := range slices.Concat(Always(), r.Protected) {
		if pattern = fold(pattern); strings.Contains(pattern, "/") {
			p.paths = append(p.paths, strings.Trim(pattern, "/"))
		} else {
			p.names = append(p.names, pattern)
		}
	}
	return p
}

// Covers reports whether a file, named from the project's root, is protected.
func (p Protection) Covers(file string) bool {
	base := fold(path.Base(file))
	return !isGitData(file) && slices.ContainsFunc(p.names, func(pattern string) bool { return matches(pattern, base) }) || p.CoversByPlace(file)
}

// CoversByPlace reports whether a file is protected by a pattern that says where it is.
func (p Protection) CoversByPlace(file string) bool {
	if isGitData(file) {
		return false
	}
	for name := fold(file); name != path.Dir(name); name = path.Dir(name) {
		if slices.ContainsFunc(p.paths, func(pattern string) bool { return matches(pattern, name) }) {
			return true
		}
	}
	return false
}

// Reaches reports whether a pattern names this folder, or a place in or above
// it. Such a folder is searched even if .gitignore skips it.
func (p Protection) Reaches(folder string) bool {
	within := fold(folder) + "/"
	return p.CoversByPlace(folder) || slices.ContainsFunc(p.paths, func(pattern string) bool {
		fixed, _ := doublestar.SplitPattern(pattern)
		return strings.HasPrefix(pattern, within) || fixed != "." && strings.Contains(pattern, "**") && strings.HasPrefix(within, fixed+"/")
	})
}

// isGitData is true of all in .git but the hooks and the config: a branch may well be called "api.key".
func isGitData(file string) bool {
	name := fold(file)
	return strings.HasPrefix(name, ".git/") && name != GitConfig && name != GitHooks && !strings.HasPrefix(name, GitHooks+"/")
}

// matches tries equality first, because real names hold brackets: "Pack [final].docx".
func matches(pattern, name string) bool {
	return pattern == name || doublestar.MatchUnvalidated(pattern, name)
}

// fold gives one spelling to the names that Windows or macOS takes for one file.
func fold(name string) string { return strings.ToLower(norm.NFC.String(name)) }
