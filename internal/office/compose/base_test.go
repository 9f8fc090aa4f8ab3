package compose_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/tieout/tieout/internal/office"
	"github.com/tieout/tieout/internal/office/compose"
	"github.com/tieout/tieout/internal/office/opc"
)

func withPart(t *testing.T, data []byte, part string, change func(string) string) []byte {
	t.Helper()
	pkg, err := opc.Open(data)
	if err != nil {
		t.Fatal(err)
	}
	content, err := pkg.Read(part)
	if err == nil {
		data, err = pkg.Rewrite(map[string][]byte{part: []byte(change(string(content)))})
	}
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestATemplateNeedsNoPageSetup(t *testing.T) {
	base := withPart(t, write(t, compose.Report{}), "word/document.xml", func(xml string) string {
		return regexp.MustCompile(`<w:sectPr.*</w:sectPr>`).ReplaceAllString(xml, "<w:p/>")
	})
	if _, err := (compose.Report{Base: base, Footer: "Foot", Blocks: everyBlock()}).Build(); err != nil {
		t.Error(err)
	}
}

func TestADamagedPartOfATemplateIsNamed(t *testing.T) {
	cut := func(xml string) string { return xml[:len(xml)/2] }
	report := write(t, compose.Report{Blocks: everyBlock()})
	for _, part := range []string{"word/document.xml", "word/styles.xml", "word/settings.xml", "word/numbering.xml", "word/footnotes.xml", "word/theme/theme1.xml"} {
		if _, err := (compose.Report{Base: withPart(t, report, part, cut), Blocks: everyBlock()}).Build(); err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("%s: %v", part, err)
		}
	}
	slides := []compose.Slide{{Title: "Title"}}
	deck := write(t, compose.Deck{Slides: slides})
	for _, part := range []string{"ppt/presentation.xml", "ppt/slideMasters/slideMaster1.xml", "ppt/slideLayouts/slideLayout2.xml", "ppt/theme/theme1.xml"} {
		if _, err := (compose.Deck{Base: withPart(t, deck, part, cut), Slides: slides}).Build(); err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("%s: %v", part, err)
		}
	}
}

func TestATemplatesPromptsAreDropped(t *testing.T) {
	run := func(text string) string { return `<w:r><w:t xml:space="preserve">` + text + `</w:t></w:r>` }
	control := func(flag, content string) string {
		return `<w:sdt><w:sdtPr>` + flag + `</w:sdtPr><w:sdtContent>` + content + `</w:sdtContent></w:sdt>`
	}
	const unfilled = `<w:showingPlcHdr/>`
	base := withPart(t, write(t, compose.Report{Footer: "Foot"}), "word/footer1.xml", func(xml string) string {
		return strings.Replace(xml, "<w:p>", control(unfilled, "<w:p>"+run("Click here to enter text.")+"</w:p>")+
			"<w:p>"+run("[Company ")+run("name] R&amp;D [DRAFT] ")+control(unfilled, run("[Recipient]"))+control("", run("Acme"))+"</w:p><w:p>", 1)
	})
	for keep, want := range map[bool]string{false: "R&D [DRAFT] AcmeFoot\tPage 1", true: "Click here to enter text.[Company name] R&D [DRAFT] [Recipient]AcmeFoot\tPage 1"} {
		d, err := office.ReadDocument(write(t, compose.Report{Base: base, Keep: keep}))
		if err != nil {
			t.Fatal(err)
		}
		got := ""
		for _, p := range d.Paragraphs {
			got += p.Text
		}
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAShortBodyTakesTheFreeRoomBelowIt(t *testing.T) {
	slides := []compose.Slide{{Title: "Title", Blocks: []compose.Block{compose.Picture{}}}}
	base := withPart(t, write(t, compose.Deck{Slides: slides}), "ppt/slideMasters/slideMaster1.xml", func(xml string) string {
		return regexp.MustCompile(`(?s)(type="body".*?<a:ext cx="\d+" cy=")\d+`).ReplaceAllString(xml, "${1}900000")
	})
	if file, err := (compose.Deck{Base: base, Slides: slides}).Build(); err != nil || file.Slides[0].Overfull {
		t.Error(file.Slides, err)
	}
}
