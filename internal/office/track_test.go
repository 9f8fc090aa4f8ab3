package office_test

import (
	"encoding/json"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tieout/tieout/internal/office"
	"github.com/tieout/tieout/internal/office/doc"
	"github.com/tieout/tieout/internal/office/internal/fixture"
	"github.com/tieout/tieout/internal/testenv"
)

var numberOrWord = regexp.MustCompile(`[$£€]?\d[\d,.]*%?|\pL{4,}`)

// revisions changes every number in a document's prose, and one long word in five.
func revisions(d *doc.Document) (edits []doc.Edit) {
	words := 0
	for _, p := range d.Paragraphs {
		for _, at := range numberOrWord.FindAllStringIndex(p.Text, -1) {
			old := p.Text[at[0]:at[1]]
			text := strings.NewReplacer("0", "4", "1", "27", "2", "8", "3", "0", "4", "1", "5", "6", "6", "9", "7", "3", "8", "5", "9", "2").Replace(old)
			if text == old {
				if words++; words%5 != 1 {
					continue
				}
				text = "R&D <" + old + ">"
			}
			if p.Trackable {
				edits = append(edits, doc.Edit{Part: p.Part, Paragraph: p.Index, Start: at[0], End: at[1], Old: old, New: text})
			}
		}
	}
	return edits
}

// trackTwice tracks a release, and then another over it.
func trackTwice(t *testing.T, file []byte) (first, second []byte) {
	t.Helper()
	for _, result := range []*[]byte{&first, &second} {
		d, err := office.ReadDocument(file)
		fixture.Must(t, err)
		file = fixture.Tracks(t, file, revisions(d))
		*result = file
	}
	return first, second
}

func TestTrackedChangesResolveHoweverRunsAreCut(t *testing.T) {
	chance := rand.New(rand.NewPCG(4, 4))
	pick := func(from ...string) string { return from[chance.IntN(len(from))] }
	for range 300 {
		var content []string
		for text := "Sales were $1,204.5, down 7% from 1,295 in 2025."; text != ""; {
			var runs string
			for n := chance.IntN(3); n >= 0 && text != ""; n-- {
				cut := 1 + chance.IntN(min(len(text), 7))
				runs += fixture.Run(text[:cut], pick("", "<w:b/>", `<w:i/><w:rPrChange w:id="1" w:author="Ann"/>`)) + pick("", "", "<w:proofErr/>", `<w:commentRangeEnd w:id="2"/>`)
				text = text[cut:]
			}
			name := pick("", "", "ins", "moveTo", "hyperlink", "smartTag")
			switch name {
			case "ins", "moveTo":
				runs = "<w:" + name + ` w:id="3" w:author="Bo">` + runs + "</w:" + name + ">"
			case "hyperlink", "smartTag":
				runs = "<w:" + name + ">" + runs + "</w:" + name + ">"
			}
			content = append(content, runs)
		}
		first, _ := trackTwice(t, fixture.Word(fixture.Para(content...)).Zip())
		if !strings.Contains(fixture.Unzip(t, first)[fixture.Document], "delText") {
			t.Fatal("nothing was tracked")
		}
	}
}

// TestTrackedChangesInRealFiles is the measurement in docs/tracked-changes.md.
func TestTrackedChangesInRealFiles(t *testing.T) {
	folder := os.Getenv("TIEOUT_OFFICE_CORPUS")
	if folder == "" {
		t.Skip("TIEOUT_OFFICE_CORPUS names no folder of Office files")
	}
	files, edited, written := 0, 0, 0
	fixture.Must(t, filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !office.IsDocument(path) || !strings.HasPrefix(filepath.Ext(path), ".do") {
			return err
		}
		files++
		t.Run(filepath.Base(path), func(t *testing.T) {
			file, err := os.ReadFile(path)
			fixture.Must(t, err)
			d, err := office.ReadDocument(file)
			fixture.Must(t, err)
			_, held, err := office.EditDocument(file, revisions(d))
			fixture.Must(t, err)
			if len(held) == len(revisions(d)) {
				return
			}
			edited, written = edited+1, written+len(revisions(d))-len(held)
			_, second := trackTwice(t, file)
			tracked := filepath.Join(t.TempDir(), filepath.Base(path))
			fixture.Must(t, os.WriteFile(tracked, second, 0o600))
			for _, fault := range newFaults(t, path, tracked) {
				t.Errorf("a new error: %s", fault)
			}
		})
		return nil
	}))
	t.Logf("%d Word files, %d with text to edit, %d edits tracked in the first release", files, edited, written)
}

// newFaults lists the kinds of error that only the second file has. A run that
// is cut in three repeats its faults, so they are not counted.
func newFaults(t *testing.T, before, after string) (faults []string) {
	known := map[string]bool{}
	for i, path := range []string{before, after} {
		for _, fault := range testenv.Validate(t, path) {
			var described struct{ Description string }
			fixture.Must(t, json.Unmarshal([]byte(fault), &described))
			if i == 0 {
				known[described.Description] = true
			} else if !known[described.Description] {
				faults = append(faults, fault)
			}
		}
	}
	return faults
}
