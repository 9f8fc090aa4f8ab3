package project

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/tieout/tieout/internal/blob"
	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/problem"
)

// Editable is tieout.toml as a form shows it. The fields are those of [Settings].
type Editable struct {
	Sources      []string `json:"sources"`
	Targets      []string `json:"targets"`
	Ignore       []string `json:"ignore"`
	Locale       string   `json:"locale"`
	TrackChanges bool     `json:"track_changes"`
	// Revision names the file's text when it was read, so that saving never overwrites a later edit.
	Revision string `json:"revision"`
}

// ReadEditable reads tieout.toml alone.
func ReadEditable(root string) (Editable, error) {
	e, _, err := readEditable(root)
	return e, err
}

func readEditable(root string) (Editable, string, error) {
	var s Settings
	var text string
	err := readOptional(root, settingsFile, func(read string) error {
		text = read
		return s.parse(read)
	})
	return Editable{s.Sources, s.Targets, s.Ignore, s.Locale, s.TrackChanges, blob.Hash([]byte(text))}, text, err
}

// Save writes the settings that differ from the file's. Its other lines stay as they are.
func (e Editable) Save(root string) error {
	old, text, err := readEditable(root)
	if err != nil {
		return err
	}
	if old.Revision != e.Revision {
		return problem.New("file_changed", "%s has changed since it was read", settingsFile).WithHint("read the settings again, and repeat your change")
	}
	edited := text
	for _, setting := range []struct {
		key     string
		value   any
		changed bool
	}{
		{"sources", append([]string{}, e.Sources...), !slices.Equal(e.Sources, old.Sources)},
		{"targets", append([]string{}, e.Targets...), !slices.Equal(e.Targets, old.Targets)},
		{"ignore", append([]string{}, e.Ignore...), !slices.Equal(e.Ignore, old.Ignore)},
		{"locale", e.Locale, e.Locale != old.Locale},
		{"track_changes", e.TrackChanges, e.TrackChanges != old.TrackChanges},
	} {
		if !setting.changed {
			continue
		}
		statement, err := toml.Marshal(map[string]any{setting.key: setting.value})
		if err != nil {
			return err
		}
		edited = withStatement(edited, setting.key, string(statement))
	}
	if edited == text {
		return nil
	}
	if err := new(Settings).parse(edited); err != nil {
		return problem.InFile(settingsFile, err)
	}
	return writeSettings(filepath.Join(root, settingsFile), edited)
}

// writeSettings writes through a symbolic link, and keeps the file's permissions and line ends.
func writeSettings(path, text string) error {
	target, mode := disk.FollowLinks(path), fs.FileMode(0o644)
	if info, err := os.Stat(target); err == nil {
		mode = info.Mode().Perm()
	}
	if old, _ := disk.Read(target); bytes.Contains(old, []byte("\r\n")) { // a new file has none
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	if err := disk.Write(target, []byte(text), mode); err != nil {
		return problem.InFile(settingsFile, disk.Explain(err))
	}
	return nil
}

// withStatement puts a statement in the place of the one that sets key, or at
// the end. The file has no tables, so a statement is the shortest run of lines that parses.
func withStatement(text, key, statement string) string {
	var out, pending strings.Builder
	for line := range strings.Lines(text) {
		pending.WriteString(line)
		var set map[string]any
		if _, err := toml.Decode(pending.String(), &set); err != nil {
			continue
		}
		kept := pending.String()
		for name := range set {
			if strings.EqualFold(name, key) {
				kept, statement = withComments(statement, kept), ""
			}
		}
		out.WriteString(kept)
		pending.Reset()
	}
	if statement != "" && text != "" && !strings.HasSuffix(text, "\n") {
		out.WriteString("\n")
	}
	return out.String() + statement
}

// withComments puts the comments of a replaced statement above the new one.
func withComments(statement, replaced string) string {
	var comments strings.Builder
	for line := range strings.Lines(replaced) {
		var quote rune
		escaped := false
		for i, r := range line {
			if r == '#' && quote == 0 {
				comments.WriteString(strings.TrimSuffix(line[i:], "\n") + "\n")
				break
			}
			switch {
			case quote == 0 && (r == '"' || r == '\''):
				quote = r
			case r == quote && !escaped:
				quote = 0
			}
			escaped = !escaped && quote == '"' && r == '\\'
		}
	}
	return comments.String() + statement
}
