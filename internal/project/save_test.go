package project_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/project"
)

func TestSavingSettingsKeepsTheRestOfTheFile(t *testing.T) {
	for before, want := range map[string]string{
		"":                                   "ignore = [\"old \\\"A\\\"\"]\n",
		"locale = 'de' # ours":               "locale = 'de' # ours\nignore = [\"old \\\"A\\\"\"]\n",
		"\uFEFFIgnore = []\r\n# the end\r\n": "ignore = [\"old \\\"A\\\"\"]\r\n# the end\r\n",
		"ignore = [\n  \"a\\\"#1\", # why\n  'b#\\',\n]\nlocale = 'de'\n": "# why\nignore = [\"old \\\"A\\\"\"]\nlocale = 'de'\n",
	} {
		root := t.TempDir()
		file := filepath.Join(root, "tieout.toml")
		if err := os.WriteFile(file, []byte(before), 0o644); err != nil {
			t.Fatal(err)
		}
		settings, err := project.ReadEditable(root)
		if err != nil {
			t.Fatal(err)
		}
		bad := settings
		bad.Locale, settings.Ignore = "not a locale", []string{`old "A"`}
		if err := bad.Save(root); problem.Code(err) != "bad_settings" {
			t.Errorf("a bad locale gave %v", err)
		}
		if err := settings.Save(root); err != nil {
			t.Fatal(err)
		}
		settings.TrackChanges = true
		if err := settings.Save(root); problem.Code(err) != "file_changed" {
			t.Errorf("an old revision gave %v", err)
		}
		if got, _ := os.ReadFile(file); string(got) != want {
			t.Errorf("%q became %q, want %q", before, got, want)
		}
	}
}
