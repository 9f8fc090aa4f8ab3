package project

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/store"
	"github.com/tieout/tieout/internal/textfile"
)

func folderWith(t *testing.T, files map[string]string) string {
	t.Helper()
	root, err := Folder(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range files {
		path := filepath.Join(root, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func TestSettingsAsPeopleSaveThem(t *testing.T) {
	const text = "# Réglages\nsources = ['Données\\modèle.xlsx']\nlocale = \"fr_FR\"\n"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	for name, saved := range map[string]string{
		"UTF-8": text, "BOM and CRLF": "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"), "UTF-16": wide,
		"Windows-1252": strings.NewReplacer("é", "\xe9", "è", "\xe8").Replace(text),
	} {
		s, err := ReadSettings(folderWith(t, map[string]string{settingsFile: saved}))
		// The file's name is spelt as macOS gives it, with combining accents.
		if err != nil || s.DecimalMark != ',' || !matches(s.Sources, "donne\u0301es/Mode\u0300le.xlsx") {
			t.Errorf("%s: got %+v (%v)", name, s, err)
		}
	}
	for saved, cause := range map[string]string{
		"sources = [":                  "line 1",
		"source = []":                  `"source"`,
		`locale = "not one"`:           "not a locale",
		`sources = ["data\rates.csv"]`: "not a file name",
	} {
		_, err := ReadSettings(folderWith(t, map[string]string{settingsFile: saved}))
		if problem.Code(err) != "bad_settings" || !strings.Contains(err.Error(), settingsFile) || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v, want %s", saved, err, cause)
		}
	}
}

func TestLocales(t *testing.T) {
	for locale, mark := range map[string]rune{"en": '.', "en-IN": '.', "de": ',', "de-CH": '.', "pt-BR": ',', "es-MX": '.'} {
		var s Settings
		if err := s.parse(`locale = "` + locale + `"`); err != nil || s.DecimalMark != mark {
			t.Errorf("%s: got %q (%v), want %q", locale, s.DecimalMark, err, mark)
		}
	}
}

func TestPatterns(t *testing.T) {
	const file = "Packs/2026/Board [final].docx"
	for pattern, want := range map[string]bool{
		"*.docx": true, "2026": true, "packs/": true, "./Packs/2026": true, "Packs/**/*.docx": true, "Board [final].docx": true,
		"*.pptx": false, "/2026": false, "Packs/*.docx": false, "Board": false,
	} {
		if matches([]string{pattern}, file) != want {
			t.Errorf("%s: want %v", pattern, want)
		}
	}
}

func TestFiles(t *testing.T) {
	root := folderWith(t, map[string]string{
		"b.DOCX": "", "a/model.xlsm": "", "rates.tsv": "", "old.ppt": "", "drafts/x.pptx": "",
		"~$b.docx": "", "._b.docx": "", "notes.txt": "", ".git/x.docx": "", "inner/.tieout/project": "", "inner/x.docx": "", "state/x.docx": "",
	})
	files, err := Project{Root: root}.Files(Settings{Ignore: []string{"drafts"}}, filepath.Join(root, "state"))
	var got []string
	for _, f := range files {
		got = append(got, f.Name+" "+string(f.Role))
	}
	if want := []string{"a/model.xlsm source", "b.DOCX document", "drafts/x.pptx excluded", "old.ppt unusable", "rates.tsv source"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q (%v)", got, err)
	}
}

func TestALinkToAnOutsideFolderIsListedAndNotFollowed(t *testing.T) {
	root, outside := folderWith(t, map[string]string{"a/b.docx": ""}), folderWith(t, map[string]string{"c.docx": ""})
	if err := errors.Join(os.Symlink(outside, filepath.Join(root, "shared")), os.Symlink("a", filepath.Join(root, "latest"))); err != nil {
		t.Skip("links cannot be made here:", err)
	}
	files, err := Project{Root: root}.Files(Settings{}, t.TempDir())
	if err != nil || len(files) != 2 || files[0].Name != "a/b.docx" || files[1].Name != "shared" || files[1].Role != Excluded {
		t.Errorf("got %+v (%v)", files, err)
	}
}

func TestANewFolderInAMovedProjectsPlaceDoesNotTakeItsHistory(t *testing.T) {
	st, err := store.Open(t.Context(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = st.Close() }()
	open := func(root string) string {
		t.Helper()
		p, err := Open(t.Context(), st, root)
		if err != nil || !p.Present() {
			t.Fatalf("got %+v (%v)", p, err)
		}
		return p.ID
	}
	parent := folderWith(t, map[string]string{"current/report.docx": "", "crafted/.tieout/project": "../../elsewhere"})
	current, filed := filepath.Join(parent, "current"), filepath.Join(parent, "2026 Q3")
	id := open(current)
	if err := os.Rename(current, filed); err != nil {
		t.Fatal(err)
	}
	if err := os.Mkdir(current, 0o755); err != nil {
		t.Fatal(err)
	}
	if open(current) == id || open(filed) != id {
		t.Error("the id did not go with the folder that moved")
	}
	if got := open(filepath.Join(parent, "crafted")); strings.Contains(got, "/") {
		t.Errorf("a marker's text became the id %q", got)
	}
}

func FuzzSettings(f *testing.F) {
	f.Add([]byte("\xff\xfei\x00g\x00"), "a/b.docx")
	f.Add([]byte(`ignore = ["**/{a,b}"]`), "a/b.docx")
	f.Fuzz(func(t *testing.T, data []byte, file string) {
		var s Settings
		if err := s.parse(textfile.Decode(data)); err != nil && problem.Code(err) != "bad_settings" {
			t.Fatalf("got %v", err)
		}
		s.classify(file)
	})
}

func TestACopyOfAClosedProjectDoesNotTakeItsHistory(t *testing.T) {
	st, err := store.Open(t.Context(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer st.Close()
	open := func(root string) Project {
		p, err := Open(t.Context(), st, root)
		if err != nil {
			t.Fatal(err)
		}
		return p
	}
	original, copied := open(t.TempDir()), t.TempDir()
	if err := errors.Join(original.Close(), os.CopyFS(copied, os.DirFS(original.Root))); err != nil || original.Present() {
		t.Fatalf("it was not closed: %v", err)
	}
	if open(copied).ID == original.ID || open(original.Root) != original {
		t.Error("the id did not stay with the original")
	}
}

func TestSettingsThatNotepadRenamedAreNotPassedOver(t *testing.T) {
	if role := (Settings{}).RoleOf("tieout.toml.txt"); role != Unusable {
		t.Errorf("its role is %q", role)
	}
}
