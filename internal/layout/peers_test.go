package layout

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tieout/tieout/internal/testenv"
)

func TestLinesBreakWhereLibreOfficeBreaksThem(t *testing.T) {
	t.Parallel()
	const text = "Revenue in Zürich rose to $12.4 million, while the cost of goods fell by 3.1% and headcount held at 1,204 through the quarter"
	pdftotext := testenv.Program(t, "pdftotext")
	testenv.Fonts(t, "Carlito", "Caladea", "Liberation Sans", "Liberation Serif", "Liberation Mono")
	var shapes string
	var want []string
	for i, f := range []Font{{Name: "Calibri"}, {Name: "Arial", Bold: true}, {Name: "Times New Roman", Italic: true}, {Name: "Courier New"}, {Name: "Cambria"}} {
		f.Size = 11
		run := fmt.Sprintf(`sz="1100" kern="0" b="%t" i="%t"`, f.Bold, f.Italic)
		shapes += shape{at: at{20, 105 * i, 200, 100}, text: text, run: run, look: font(f.Name), body: `wrap="square"`}.String()
		want = append(want, f.Wrap(text, 200-14.4)...)
	}
	file := filepath.Join(t.TempDir(), "lines.pptx")
	if err := os.WriteFile(file, deckOf(t, shapes), 0o600); err != nil {
		t.Fatal(err)
	}
	read := exec.Command(pdftotext, "-raw", "-nopgbrk", "-", "-")
	read.Stdin = bytes.NewReader(testenv.NewLibreOffice(t).Convert(t, file, "pdf"))
	got, err := read.Output()
	if err != nil || strings.TrimSpace(string(got)) != strings.Join(want, "\n") {
		t.Errorf("LibreOffice (%v):\n%s\nWrap:\n%s", err, got, strings.Join(want, "\n"))
	}
}

// python-pptx starts from a template that PowerPoint saved, so this tries inheritance on markup that is not ours.
func TestEveryLayoutOfPowerPointsOwnTemplate(t *testing.T) {
	t.Parallel()
	const program = `
import sys, pptx
deck = pptx.Presentation()
for text in "Revenue rose", "Revenue rose in every region. " * 70:
    for layout in deck.slide_layouts:
        for placeholder in deck.slides.add_slide(layout).placeholders:
            placeholder.text = text
deck.save(sys.argv[1])`
	file := filepath.Join(t.TempDir(), "layouts.pptx")
	if out, err := exec.Command(testenv.Python(t, "pptx"), "-c", program, file).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	data, _ := os.ReadFile(file)
	report, err := Check(data)
	if err != nil || report.Slides != 22 {
		t.Fatal(report.Slides, err)
	}
	overflows := map[int]bool{}
	for _, f := range report.Faults {
		if overflows[f.Slide] = overflows[f.Slide] || f.Kind == Overflow; f.Slide <= 11 {
			t.Errorf("a clean slide has %+v", f)
		}
	}
	const blank = 18
	for slide := 12; slide <= 22; slide++ {
		if overflows[slide] == (slide == blank) {
			t.Errorf("slide %d: overflow is %v", slide, overflows[slide])
		}
	}
}
