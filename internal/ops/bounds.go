package ops

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/sandbox"
)

// admit holds a call from a sandbox to the project and the work folders.
//
// It takes every string of the input for a path, so that no operation, today's
// or a later one, has to say which are. This is what gives a clear refusal. What
// makes it safe, against a link that changes after this look too, is that the
// process which answers can see no other file.
func (s *Session) admit(input any) error {
	if s.Bounds == nil {
		return nil
	}
	dir, err := filepath.Abs(s.path("."))
	if err != nil || !s.Bounds.Holds(disk.FollowLinks(dir)) {
		return outsideSandbox(s.Bounds, dir)
	}
	var decoded any
	encoded, err := json.Marshal(input)
	if err == nil {
		err = json.Unmarshal(encoded, &decoded)
	}
	for _, given := range stringsIn(decoded) {
		// A relative name may start from the session's folder or from the project's.
		paths := []string{given}
		if !filepath.IsAbs(given) {
			paths = []string{dir + "/" + given, s.Bounds.Project + "/" + given}
		}
		for _, path := range paths {
			// After a symbolic link, the system and filepath.Clean read ".." differently.
			if leadsOutside(s.Bounds, path) || leadsOutside(s.Bounds, filepath.Clean(path)) {
				return outsideSandbox(s.Bounds, given)
			}
		}
	}
	return err
}

func stringsIn(value any) (all []string) {
	switch value := value.(type) {
	case string:
		return []string{value}
	case []any:
		for _, item := range value {
			all = append(all, stringsIn(item)...)
		}
	case map[string]any:
		for key, item := range value {
			all = append(append(all, key), stringsIn(item)...)
		}
	}
	return all
}

// leadsOutside goes by as much of a path as exists. Words such as "/month", of which nothing does, are no path.
func leadsOutside(b *sandbox.Bounds, path string) bool {
	const longestPath = 4096
	for path = filepath.ToSlash(path[:min(len(path), longestPath)]); path != ""; path = path[:max(strings.LastIndex(path, "/"), 0)] {
		if reached, err := filepath.EvalSymlinks(path); err == nil {
			return !b.Holds(reached)
		}
	}
	return false
}

func outsideSandbox(b *sandbox.Bounds, path string) error {
	return problem.New("outside_sandbox", "%s leads outside the project and the work folders, which are all that tieout sees from this sandbox", path).
		WithHint("work in %s; a file for tieout to read must be there or in a work folder, not in /tmp", b.Project)
}

// couldHaveWritten is false of a file that the caller's sandbox keeps it from changing.
func (s *Session) couldHaveWritten(path string) bool {
	return s.Bounds == nil || disk.IsWithin(path, s.Bounds.Work...) && !sandbox.IsReadOnly(path)
}

// inSandbox is the protection as a caller in a sandbox finds it.
func (p Protection) inSandbox(b *sandbox.Bounds) Protection {
	p.Level, p.Detail = "sandbox", "the operating system refuses this agent's writes to managed and protected files, and it can decide nothing; "+
		"it can still read your files and use the network"
	p.Sandbox = "in force for " + b.Project + "; it can write only in " + strings.Join(append(slices.Clone(b.Work), "a private /tmp"), ", ") + " and the agent's own data"
	return p
}
