package fileset

import (
	"path"
	"slices"
	"strings"
)

// Glob is a pattern for paths, with the meaning that Python's pathlib gives it:
// ** spans any number of folders, dot files match, and braces are plain text.
type Glob struct {
	segments []string
	// prefix is the text that every match starts with.
	prefix string
}

const wildcards = "*?["

// Globs match what any of them matches.
type Globs []Glob

// Compile reads patterns that are written from the root, with /.
func Compile(patterns []string) Globs {
	globs := make(Globs, len(patterns))
	for i, pattern := range patterns {
		globs[i].prefix = pattern
		if at := strings.IndexAny(pattern, wildcards); at >= 0 {
			globs[i].prefix = pattern[:at]
		}
		globs[i].segments = slices.CompactFunc(strings.Split(strings.ReplaceAll(pattern, "[!", "[^"), "/"), func(a, b string) bool { return a == "**" && b == "**" })
	}
	return globs
}

// Match reports whether a file matches.
func (globs Globs) Match(file string) bool {
	return slices.ContainsFunc(globs, func(g Glob) bool { return g.match(file) })
}

func (g Glob) match(file string) bool {
	return strings.HasPrefix(file, g.prefix) && matchSegments(g.segments, file)
}

func matchSegments(segments []string, file string) bool {
	for i, segment := range segments {
		name, rest, deeper := strings.Cut(file, "/")
		last := i == len(segments)-1
		switch {
		case segment == "**":
			return last || matchSegments(segments[i+1:], file) || deeper && matchSegments(segments[i:], rest)
		case last == deeper || !matchName(segment, name):
			return false
		}
		file = rest
	}
	return true
}

func matchName(segment, name string) bool {
	if suffix, starred := strings.CutPrefix(segment, "*"); starred && !strings.ContainsAny(suffix, wildcards) {
		return strings.HasSuffix(name, suffix)
	}
	if segment == name { // real names hold brackets: app/[id]/page.tsx
		return true
	}
	if !strings.ContainsAny(segment, wildcards) {
		return false
	}
	matched, _ := path.Match(segment, name) // a malformed pattern matches only itself
	return matched
}

// Inside returns what is left of the globs for the paths in a folder, given
// those for the paths in its parent. If none is left, nothing in there matches.
func (globs Globs) Inside(folder string) Globs {
	var left Globs
	var add func(segments []string)
	add = func(segments []string) {
		switch {
		case segments[0] == "**":
			left = left.with(segments)
			if len(segments) > 1 {
				add(segments[1:])
			}
		case len(segments) > 1 && matchName(segments[0], folder):
			left = left.with(segments[1:])
		}
	}
	for _, g := range globs {
		add(g.segments)
	}
	return left
}

func (globs Globs) with(segments []string) Globs {
	if slices.ContainsFunc(globs, func(g Glob) bool { return slices.Equal(g.segments, segments) }) {
		return globs
	}
	return append(globs, Glob{segments: segments})
}

// MatchesAll reports whether every path matches.
func (globs Globs) MatchesAll() bool {
	return slices.ContainsFunc(globs, func(g Glob) bool {
		return slices.Equal(g.segments, []string{"**"}) || slices.Equal(g.segments, []string{"**", "*"})
	})
}
