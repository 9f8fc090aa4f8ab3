package e2e

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"errors"
	"io"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tieout/tieout/internal/office/opc"
	"github.com/tieout/tieout/internal/sample"
	"github.com/tieout/tieout/internal/testenv"
)

// These tests hand what tieout wrote to programs that share no code with it.

// sampleDocuments says, for each document of the sample, how the tests treat it.
var sampleDocuments = []struct {
	name string
	// An edit changes old to new. The new words need escaping, and are not all ASCII.
	old, new string
	// flat is LibreOffice's format that keeps a whole document in one XML file.
	flat string
	// Changing sound to broken in part makes the file invalid, though still well formed.
	part, sound, broken string
}{
	{
		sample.ReportName, "a strong third quarter", "a <very> good quarter – for R&D too", "fodt",
		"word/document.xml", `<w:jc w:val="right"/>`, `<w:jc w:val="sideways"/>`,
	},
	{
		sample.DeckName, "Lead times will lengthen", "Queues & “lead times” will grow", "fodp",
		"ppt/slides/slide3.xml", `algn="r"`, `algn="sideways"`,
	},
}

// sampleFolder returns a project that holds one version of the sample, not yet linked.
func sampleFolder(t *testing.T, version func() ([]sample.File, error)) *project {
	t.Helper()
	files, err := version()
	if err != nil {
		t.Fatal(err)
	}
	p := newProject(t, nil)
	for _, f := range files {
		p.write(f.Name, f.Data)
	}
	return p
}

// refreshedAndEdited returns the sample after tieout has published a refresh,
// and then an edit to each document.
func refreshedAndEdited(t *testing.T) *project {
	t.Helper()
	p := sampleFolder(t, sample.Files)
	p.ok("link")
	p.write(sample.WorkbookName, sampleFolder(t, sample.Refreshed).read(sample.WorkbookName))
	p.publish()
	for _, d := range sampleDocuments {
		for _, paragraph := range p.ok("text", d.name).Paragraphs {
			if strings.Contains(paragraph.Text, d.old) {
				edit := p.ok("edit", d.name, "--part", paragraph.Part, "--paragraph", strconv.Itoa(paragraph.Paragraph), "--old", d.old, "--new", d.new)
				p.ok("approve", edit.Release.ID, "--yes")
			}
		}
	}
	return p
}

// checkWhatIsRead requires a reader to find in the published documents just
// what it finds in those written afresh from the revised workbook, edits aside.
func checkWhatIsRead(t *testing.T, read func(path, flat string) []string) {
	published, afresh := refreshedAndEdited(t), sampleFolder(t, sample.Refreshed)
	for _, d := range sampleDocuments {
		got := strings.Join(read(published.path(d.name), d.flat), "\n")
		want := strings.Replace(strings.Join(read(afresh.path(d.name), d.flat), "\n"), d.old, d.new, 1)
		if got != want {
			t.Errorf("%s reads\n%s\n\nwant\n%s", d.name, got, want)
		}
		// A reader that saw nothing would pass the comparison above.
		for _, text := range []string{d.new, "$12.3", "59.0%", "3,883", "18.5%"} {
			if !strings.Contains(got, text) {
				t.Errorf("%s does not show %q", d.name, text)
			}
		}
	}
}

func TestPythonLibrariesReadPublishedFiles(t *testing.T) {
	t.Parallel()
	python := testenv.Python(t, "docx", "pptx")
	checkWhatIsRead(t, func(path, _ string) []string {
		var complaints bytes.Buffer
		c := exec.CommandContext(t.Context(), python, filepath.Join("testdata", "readers", "paragraphs.py"), path)
		c.Stderr = &complaints
		out, err := c.Output()
		var paragraphs []string
		if err := errors.Join(err, json.Unmarshal(out, &paragraphs)); err != nil {
			t.Fatalf("reading %s: %v\n%s", path, err, &complaints)
		}
		return paragraphs
	})
}

func TestLibreOfficeReadsPublishedFiles(t *testing.T) {
	t.Parallel()
	libreOffice := testenv.NewLibreOffice(t)
	checkWhatIsRead(t, func(path, flat string) []string {
		return flatParagraphs(t, libreOffice.Convert(t, path, flat))
	})
}

// flatParagraphs returns the paragraphs and headings in the body of a flat OpenDocument file.
func flatParagraphs(t *testing.T, data []byte) []string {
	t.Helper()
	var paragraphs []string
	inBody, depth := false, 0
	isParagraph := func(name xml.Name) bool { return inBody && (name.Local == "p" || name.Local == "h") }
	for decoder := xml.NewDecoder(bytes.NewReader(data)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return paragraphs
		} else if err != nil {
			t.Fatal(err)
		}
		switch token := token.(type) {
		case xml.StartElement:
			inBody = inBody || token.Name.Local == "body"
			if isParagraph(token.Name) {
				paragraphs = append(paragraphs, "")
				depth++
			}
		case xml.EndElement:
			if isParagraph(token.Name) {
				depth--
			}
		case xml.CharData:
			if depth > 0 {
				paragraphs[len(paragraphs)-1] += string(token)
			}
		}
	}
}

func TestPublishedFilesAreValidOpenXML(t *testing.T) {
	t.Parallel()
	testenv.Validator(t)
	p := refreshedAndEdited(t)
	for _, d := range sampleDocuments {
		// The sample starts with no error, so any is one that it gained.
		for _, fault := range testenv.Validate(t, p.path(d.name)) {
			t.Errorf("%s: %s", d.name, fault)
		}

		p.write(d.name, replaceInPart(t, p.read(d.name), d.part, d.sound, d.broken))
		if faults := testenv.Validate(t, p.path(d.name)); len(faults) != 1 || !strings.Contains(faults[0], "sideways") {
			t.Errorf("%s with a seeded fault has the errors %q", d.name, faults)
		}
	}
}

func replaceInPart(t *testing.T, file []byte, part, old, replacement string) []byte {
	t.Helper()
	pkg, err := opc.Open(file)
	if err != nil {
		t.Fatal(err)
	}
	content, err := pkg.Read(part)
	if err != nil {
		t.Fatal(err)
	}
	file, err = pkg.Rewrite(map[string][]byte{part: bytes.Replace(content, []byte(old), []byte(replacement), 1)})
	if err != nil {
		t.Fatal(err)
	}
	return file
}

// Saving in LibreOffice writes every part anew: runs, styles, shape ids and
// the order of shared strings all change.
func TestLinksSurviveSavingInLibreOffice(t *testing.T) {
	t.Parallel()
	libreOffice := testenv.NewLibreOffice(t)
	p, afresh := sampleFolder(t, sample.Files), sampleFolder(t, sample.Refreshed)
	saveAgain := func(from *project, name string) {
		p.write(name, libreOffice.Convert(t, from.path(name), filepath.Ext(name)[1:]))
	}
	figuresOf := func(p *project) []shownFigure { // LibreOffice drops a chart's description
		return slices.DeleteFunc(p.ok("link").Figures, func(f shownFigure) bool { return f.Surface == "description" })
	}
	before := figuresOf(p)
	for _, name := range []string{sample.WorkbookName, sample.ReportName, sample.DeckName} {
		saveAgain(p, name)
	}
	if a := p.ok("changes"); len(a.Changes) > 0 {
		t.Errorf("saving again gave the changes %+v", a.Changes)
	}

	// With the old values gone from the workbook, only the stored links can find the cells.
	saveAgain(afresh, sample.WorkbookName)
	p.publish()
	after, want := figuresOf(p), figuresOf(afresh)
	if len(after) != len(before) || len(after) != len(want) {
		t.Fatalf("%d figures became %d, want %d", len(before), len(after), len(want))
	}
	for i, got := range after {
		was := before[i]
		if got.Text != want[i].Text || got.ID != was.ID || got.Status != was.Status || got.Source != was.Source || !slices.Equal(got.Inputs, was.Inputs) {
			t.Errorf("%+v became\n%+v, want it the same but reading %s", was, got, want[i].Text)
		}
	}
	for _, d := range sampleDocuments {
		if text := strings.Join(flatParagraphs(t, libreOffice.Convert(t, p.path(d.name), d.flat)), "\n"); !strings.Contains(text, "12,282") {
			t.Errorf("LibreOffice does not show the new revenue in its own %s:\n%s", d.name, text)
		}
	}
}
