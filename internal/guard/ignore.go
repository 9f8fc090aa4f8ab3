package guard

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Ignores is what git would skip in a folder: one file of patterns, on top of
// those of the folders above. The nil *Ignores skips nothing.
type Ignores struct {
	outer *Ignores
	// prefix is the folder of the file, with a final slash unless it is the root.
	prefix string
	// lead is put before each name that outer is asked about.
	lead     string
	patterns []ignorePattern
}

type ignorePattern struct {
	glob                          string
	anchored, foldersOnly, unskip bool
}

// DefaultIgnores skips what tools make and can make again, in a project that does not say so itself.
func DefaultIgnores() *Ignores {
	return (*Ignores)(nil).With(".", "node_modules/\nsite-packages/\n__pycache__/\n.venv/\n.tox/\n.mypy_cache/\n.pytest_cache/\n.ruff_cache/\n.hg/\n.svn/\n.DS_Store\nThumbs.db")
}

// With adds the text of the .gitignore in a folder, which is "." for the root.
func (g *Ignores) With(folder, text string) *Ignores {
	inner := &Ignores{outer: g, prefix: strings.TrimPrefix(folder+"/", "./")}
	literalBraces := strings.NewReplacer("{", `\{`, "}", `\}`)
	for line := range strings.Lines(strings.TrimPrefix(text, "\uFEFF")) {
		line = strings.TrimRight(line, "\r\n")
		glob := strings.TrimRight(line, " ")
		if strings.HasSuffix(glob, `\`) && glob != line {
			glob += " "
		}
		if glob == "" || glob[0] == '#' {
			continue
		}
		var p ignorePattern
		glob, p.unskip = strings.CutPrefix(glob, "!")
		glob, p.foldersOnly = strings.CutSuffix(glob, "/")
		p.anchored = strings.Contains(glob, "/")
		if strings.HasSuffix(glob, "/**") {
			glob += "/*" // to git it is all that is inside, and not the folder itself
		}
		if p.glob = literalBraces.Replace(strings.TrimPrefix(glob, "/")); doublestar.ValidatePattern(p.glob) {
			inner.patterns = append(inner.patterns, p)
		}
	}
	return inner
}

// From returns the same patterns for files that are named from one of the root's folders.
func (g *Ignores) From(folder string) *Ignores { return &Ignores{outer: g, lead: folder + "/"} }

// Skips reports whether a file or folder, named from the root, is ignored. The folders above it must not be.
func (g *Ignores) Skips(name string, isFolder bool) bool {
	base := path.Base(name)
	for ; g != nil; g = g.outer {
		for _, p := range slices.Backward(g.patterns) {
			tried := base
			if p.anchored {
				tried = strings.TrimPrefix(name, g.prefix)
			}
			if (isFolder || !p.foldersOnly) && doublestar.MatchUnvalidated(p.glob, tried) {
				return !p.unskip
			}
		}
		name = g.lead + name
	}
	return false
}
