package artifact

import (
	"cmp"
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/problem"
)

// Capture is what a tool's result or a reply holds that is kept without being asked for.
type Capture struct {
	Drafts    []Draft
	from, via string
	failures  []string
}

// Empty reports whether there is no reason to open the store.
func (c Capture) Empty() bool { return len(c.Drafts)+len(c.failures) == 0 }

// Keep saves a capture. What cannot be saved is reported in one event.
func (s *Store) Keep(o Origin, c Capture) error {
	for _, d := range c.Drafts {
		d.Via = c.via
		if _, err := s.Save(o, d); problem.Code(err) == "artifact_too_large" {
			c.failures = append(c.failures, "too_large")
		} else if err != nil {
			c.failures = append(c.failures, "store_failed")
			break // the rest would wait for the same lock, and hold up the turn
		}
	}
	if c.failures == nil {
		return nil
	}
	return note(s.db, "artifact.capture_failed", map[string]any{"tool_name": c.from, "reason": strings.Join(slices.Compact(c.failures), ",")})
}

var (
	producer  = pattern(`(?i)(^|_)(create|creation|download|export|generate|generation|render|save|speech|tts|write)(_|$)`)
	strongKey = pattern(`(?i)^((artifact|generated)_(file|image|path|url)s?|(output|result)_(file|path|url)s?|files?_(created|modified|written)|media_tag|saved_to|screenshot_path)$`)
	weakKey   = pattern(`(?i)^((file_|local_|resolved_)?path|(artifact|attachment|download|audio|image|video|media)s?(_(file|path|url)s?)?)$`)
)

// FromTool returns the files and links that a tool's result says it has made.
func (s Settings) FromTool(tool, result string) Capture {
	const mostExamined, mostFiles, mostLinks = 64, 8, 8
	c := Capture{from: tool, via: "hook"}
	var decoded any
	// A decoder stops after the value, and a host may have put words after that.
	if tool == "artifact_save" || json.NewDecoder(strings.NewReader(result)).Decode(&decoded) != nil {
		return c
	}
	produces := producer().MatchString(tool)
	seen, files, links := map[string]bool{}, 0, 0
	for _, text := range outputsIn(decoded, produces, false, 0) {
		if address, isLink := cleanURL(text); isLink {
			if s.CaptureLinks && !seen[address] && links < mostLinks {
				seen[address], links, c.Drafts = true, links+1, append(c.Drafts, linkDraft(address, ""))
			}
			continue
		}
		if !produces || files == mostFiles || seen[text] || len(seen)-links >= mostExamined {
			continue
		}
		seen[text] = true
		_, tagged, _ := strings.Cut(text, "MEDIA:")
		path, root, err := s.locate(strings.TrimSpace(cmp.Or(tagged, text)))
		kind := formats[extensionOf(path)].kind
		if err != nil || kind == "" || isWorkInProgress(root, path) || slices.ContainsFunc(c.Drafts, func(d Draft) bool { return d.Path == path }) {
			continue
		}
		if data, err := s.read(path); problem.Code(err) == "artifact_too_large" {
			c.failures = append(c.failures, "too_large")
		} else if name := filepath.Base(path); err == nil {
			files, c.Drafts = files+1, append(c.Drafts, Draft{Kind: kind, Title: name, Summary: "A file made by " + tool, Filename: name, Data: data, Path: path})
		}
	}
	return c
}

// outputsIn returns the strings that are below a key which names an output.
func outputsIn(value any, produces, below bool, depth int) (texts []string) {
	const deepest = 6
	if depth > deepest {
		return nil
	}
	switch value := value.(type) {
	case string:
		if below {
			return []string{value}
		}
	case []any:
		for _, item := range value {
			texts = append(texts, outputsIn(item, produces, below, depth+1)...)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			texts = append(texts, outputsIn(value[key], produces, below || strongKey().MatchString(key) || produces && weakKey().MatchString(key), depth+1)...)
		}
	}
	return texts
}
