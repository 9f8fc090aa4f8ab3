package board

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/textfile"
)

// The files that a board keeps in its project's root.
const (
	SettingsFile = "syw.toml"
	LinksFile    = "syw.links.toml"
	ExportFile   = "show-your-work-review.md"
)

// Settings are what syw.toml says. Keys that are not known get a warning, as other programs may keep theirs there. Under check they are refused.
type Settings struct {
	CriteriaFile string `toml:"criteria_file"`
	// CriteriaFiles are more of them, as globs.
	CriteriaFiles []string `toml:"criteria_files"`
	// Tracked are the files whose change makes results and sign-offs stale, less those under Exclude.
	Tracked []string `toml:"tracked"`
	Exclude []string `toml:"exclude"`
	// Base is the git ref that diffs start from.
	Base string `toml:"base"`
	// LinkByName links a test whose name holds a requirement's ID.
	LinkByName bool `toml:"link_by_name"`
	// MaxReportMB is the size of the largest XML report. A folder, or another format, may be ten times that.
	MaxReportMB  int `toml:"max_report_mb"`
	Requirements map[string]struct {
		// Tracked replaces the project's for this requirement.
		Tracked []string `toml:"tracked"`
	} `toml:"requirements"`
	Check Policy `toml:"check"`
	// ignored has a warning for each key that is not known.
	ignored []string
}

// ReadSettings reads the text of syw.toml.
func ReadSettings(text string) (Settings, error) {
	const defaultReportMB, largestReportMB = 5, 100
	s := Settings{LinkByName: true, MaxReportMB: defaultReportMB}
	read, err := toml.Decode(text, &s)
	if err != nil {
		return s, problem.New("bad_settings", "%s", textfile.TOMLFault(err, text)).
			WithHint(`write it like this: criteria_file = "criteria.md", and on the next line tracked = ["src/**/*.py"]`)
	}
	var last toml.Key
	for _, key := range read.Undecoded() {
		if key[0] == "check" { // a misspelt key would leave the gate asking less than was meant
			return s, problem.New("bad_policy", "the gate has no setting called %q%s", key.String(), meant(key)).WithHint("its settings are require and except")
		}
		if last == nil || !slices.Equal(key[:min(len(key), len(last))], last) { // a table stands for its keys
			last = key
			s.ignored = append(s.ignored, fmt.Sprintf("%s has no setting called %q, so it has no effect%s", SettingsFile, say.Clip(key.String(), 80), meant(key)))
		}
	}
	if s.MaxReportMB < 1 || s.MaxReportMB > largestReportMB {
		return s, problem.New("bad_settings", "max_report_mb must be from 1 to %d", largestReportMB)
	}
	if s.CriteriaFile == "" && len(s.CriteriaFiles) == 0 {
		s.CriteriaFile = "criteria.md"
	}
	if s.CriteriaFile != "" {
		if s.CriteriaFile, err = Local(s.CriteriaFile); err != nil {
			return s, err
		}
	}
	lists := [][]string{s.CriteriaFiles, s.Tracked, s.Exclude}
	for _, id := range slices.Sorted(maps.Keys(s.Requirements)) {
		lists = append(lists, s.Requirements[id].Tracked)
	}
	for _, patterns := range lists {
		for i, pattern := range patterns {
			if patterns[i], err = Local(pattern); err != nil {
				return s, err
			}
		}
	}
	return s, s.Check.Validate()
}

// meant guesses at what a key that is not known should have been: a known one, spelt otherwise or in another table.
func meant(key toml.Key) string {
	top := []string{"criteria_file", "criteria_files", "tracked", "exclude", "base", "link_by_name", "max_report_mb", "requirements", "check"}
	gate := []string{"require", "except"}
	name := key[len(key)-1]
	switch {
	case len(key) > 1 && !slices.Contains(top, strings.ToLower(key[0])): // the table's own name is wrong
		return say.Meant(key[0], top...)
	case slices.Contains(gate, name):
		return "; it belongs under [check]"
	case len(key) > 1 && slices.Contains(top, name):
		return "; it belongs above the first line in [brackets]"
	}
	return say.Meant(name, slices.Concat(gate, top)...)
}

// Local cleans a path or pattern that must stay inside the project.
func Local(name string) (string, error) {
	slashed := strings.ReplaceAll(name, `\`, "/")
	hasDrive := len(slashed) > 1 && slashed[1] == ':'
	switch {
	case slashed == "" || strings.ContainsAny(slashed, "\x00\b\t\n\f\r"): // "src\tests" is valid TOML, but holds a tab
		return "", problem.New("bad_settings", "%q is not a file name or pattern", name).WithHint("write / between folders")
	case path.IsAbs(slashed) || hasDrive || slices.Contains(strings.Split(slashed, "/"), ".."):
		return "", problem.New("outside_project", "%q leads outside the project", name).WithHint("write it from the project's root, without ..")
	}
	return path.Clean(slashed), nil
}

// AllTracked returns every pattern that some requirement depends on.
func (s Settings) AllTracked() []string {
	all := slices.Clone(s.Tracked)
	for _, own := range s.Requirements {
		all = append(all, own.Tracked...)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// Tracking sums up which patterns each requirement depends on.
func (s Settings) Tracking() string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q", s.Tracked, s.Requirements)) // a map is printed in order of key
	return fmt.Sprintf("%x", sum[:8])
}

// TrackedFor returns the patterns that a requirement depends on, and whether they are its own.
func (s Settings) TrackedFor(id string) (patterns []string, own bool) {
	if patterns := s.Requirements[id].Tracked; len(patterns) > 0 {
		return patterns, true
	}
	return s.Tracked, false
}
