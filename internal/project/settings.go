package project

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"golang.org/x/text/unicode/norm"

	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/textfile"
)

const (
	settingsFile = "tieout.toml"
	workroomFile = "workroom.json"
)

// Settings are what tieout.toml says. Without that file, every workbook and
// CSV file is a source and every Word and PowerPoint file is a document.
type Settings struct {
	// Sources, if given, are the only files that figures are tied to.
	Sources []string `toml:"sources"`
	// Targets, if given, are the only files whose figures are kept in step.
	// A workbook among them is no source.
	Targets []string `toml:"targets"`
	// Ignore are files and folders that are neither.
	Ignore []string `toml:"ignore"`
	// Locale, such as "de" or "en-GB", says what 1.234 and 1,234 mean where a
	// file does not show it.
	Locale string `toml:"locale"`
	// TrackChanges writes Word files as tracked changes, unless a command says otherwise.
	TrackChanges bool `toml:"track_changes"`

	// DecimalMark is the locale's, or 0 to tell it from each file.
	DecimalMark rune `toml:"-"`
	// targetWorkbooks are workroom.json's targets, which add to the documents
	// where Targets would replace them.
	targetWorkbooks []string
}

// ReadSettings reads the settings of the project at root. It also honours the
// workroom.json of a project that comes from Workroom.
func ReadSettings(root string) (Settings, error) {
	var s Settings
	if err := readOptional(root, settingsFile, s.parse); err != nil {
		return s, err
	}
	return s, readOptional(root, workroomFile, s.parseWorkroom)
}

func readOptional(root, name string, parse func(text string) error) error {
	file := filepath.Join(root, name)
	if _, err := os.Stat(file); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	data, err := disk.Read(file)
	if err == nil {
		err = parse(textfile.Decode(data))
	}
	if err != nil {
		return problem.InFile(name, err)
	}
	return nil
}

func (s *Settings) parse(text string) error {
	const example = `write it like this: sources = ["model.xlsx", "data/*.csv"], with / between folders`
	read, err := toml.Decode(text, s)
	if err != nil {
		return problem.New("bad_settings", "%s", textfile.TOMLFault(err, text)).WithHint(example)
	}
	if unknown := read.Undecoded(); len(unknown) > 0 {
		known := []string{"sources", "targets", "ignore", "locale", "track_changes"}
		return problem.New("bad_settings", "there is no setting called %q%s", unknown[0].String(), say.Meant(unknown[0].String(), known...)).
			WithHint("the settings are %s", say.List(known))
	}
	for _, pattern := range slices.Concat(s.Sources, s.Targets, s.Ignore) {
		// "data\rates.csv" is valid TOML, but holds a carriage return.
		if strings.ContainsAny(pattern, "\b\t\n\f\r") || !doublestar.ValidatePattern(fold(pattern)) {
			return problem.New("bad_settings", "%q is not a file name or pattern", pattern).WithHint(example)
		}
	}
	if s.Locale == "" {
		return nil
	}
	tag, err := language.Parse(s.Locale)
	if err != nil {
		return problem.New("bad_settings", "%q is not a locale", s.Locale).WithHint(`write it like this: locale = "de-DE"`)
	}
	s.DecimalMark = '.'
	if strings.Contains(message.NewPrinter(tag).Sprintf("%.1f", 1.5), ",") {
		s.DecimalMark = ','
	}
	return nil
}

func (s *Settings) parseWorkroom(text string) error {
	var workroom struct {
		Targets        []string `json:"targets"`
		TrackedChanges bool     `json:"tracked_changes"`
	}
	if err := json.Unmarshal([]byte(text), &workroom); err != nil {
		return problem.New("bad_settings", "it is not the JSON that was expected: %w", err).
			WithHint(`write it like this: {"targets": ["summary.xlsx"]}`)
	}
	s.targetWorkbooks = workroom.Targets
	s.TrackChanges = s.TrackChanges || workroom.TrackedChanges
	return nil
}

// matches reports whether a pattern names the file or a folder above it. A
// pattern without a slash is tried on each name in the path, as in .gitignore.
func matches(patterns []string, file string) bool {
	for _, pattern := range patterns {
		pattern = fold(pattern)
		anywhere := !strings.Contains(strings.TrimSuffix(pattern, "/"), "/")
		pattern = strings.Trim(strings.TrimPrefix(pattern, "./"), "/")
		for name := fold(file); name != path.Dir(name); name = path.Dir(name) {
			tried := name
			if anywhere {
				tried = path.Base(name)
			}
			// Equality first, because real names hold brackets: "Pack [final].docx".
			if tried == pattern || doublestar.MatchUnvalidated(pattern, tried) {
				return true
			}
		}
	}
	return false
}

// fold spells a name the same whichever system it was typed on.
func fold(name string) string {
	return strings.ToLower(norm.NFC.String(strings.ReplaceAll(name, `\`, "/")))
}

// SameName reports whether two names would be one file on Windows or macOS.
func SameName(a, b string) bool { return fold(a) == fold(b) }
