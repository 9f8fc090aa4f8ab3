package docx_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tieout/tieout/internal/office"
	"github.com/tieout/tieout/internal/office/doc"
	. "github.com/tieout/tieout/internal/office/internal/fixture"
)

var trackedAt = time.Date(2026, 10, 5, 9, 30, 0, 0, time.UTC)

// track replaces each old, given in pairs with its new text, in the first paragraph that has it.
func track(t *testing.T, file Parts, oldAndNew ...string) Parts {
	t.Helper()
	paragraphs := file.Read(t).Paragraphs
	var edits []doc.Edit
	for pair := range slices.Chunk(oldAndNew, 2) {
		at := slices.IndexFunc(paragraphs, func(p doc.Paragraph) bool { return strings.Contains(p.Text, pair[0]) })
		edits = append(edits, EditOf(paragraphs[at], pair[0], pair[1]))
	}
	data, held, err := office.TrackEdits(file.Zip(), edits, trackedAt)
	Must(t, err)
	Equal(t, held, nil)
	tracked := Unzip(t, data)
	seen := map[string]bool{}
	for _, content := range tracked {
		for _, id := range regexp.MustCompile(`<\w+:(?:ins|del|moveTo|rPrChange|bookmarkStart) [^>]*?id="(\d+)"`).FindAllStringSubmatch(content, -1) {
			if seen[id[1]] {
				t.Errorf("the id %s is used twice", id[1])
			}
			seen[id[1]] = true
		}
	}
	return tracked
}

// sketch draws a part's revisions: [-deleted-] and [+inserted+], with any author but tieout named, and * for bold.
func sketch(part string) string {
	for _, step := range [][2]string{
		{`<w:(ins|del) [^>]*author="tieout"[^>]*>`, `<w:$1>`},
		{`<w:(?:ins|moveTo) [^>]*author="(\w+)"[^>]*>`, `[+$1:`}, {`<w:del [^>]*author="(\w+)"[^>]*>`, `[-$1:`},
		{`<w:ins>`, `[+`}, {`</w:(ins|moveTo)>`, `+]`}, {`<w:del>`, `[-`}, {`</w:del>`, `-]`},
		{`<w:b/>`, `*`}, {`<w:rPrChange[^>]*>`, `~`}, {`<w:(bookmarkStart|tab|noBreakHyphen)\b[^>]*>`, `($1)`},
		{`<w:hyperlink[^>]*>`, `{`}, {`</w:hyperlink>`, `}`}, {`<[^>]*>`, ``},
	} {
		part = regexp.MustCompile(step[0]).ReplaceAllString(part, step[1])
	}
	return part
}

func by(kind, id, content string) string {
	return "<w:" + kind + ` w:id="` + id + `" w:author="Ann">` + content + "</w:" + kind + ">"
}

func TestTrackedFigureIsDeletedAndInsertedWhole(t *testing.T) {
	const bold = "<w:b/>"
	reformatted := by("rPrChange", "7", "<w:rPr/>")
	mark := func(name string) string { return `<w:bookmarkStart w:id="10001" w:name="` + name + `"/>` }
	for name, c := range map[string]struct{ content, want string }{
		"in one run":    {Run("was $1,200 then", bold), "*was [-*$1,200-][+*$1,350+]* then"},
		"a whole run":   {Run("$1,200"), "[-$1,200-][+$1,350+]"},
		"split":         {Run("a $", bold) + Run("1,2") + "<w:proofErr/>" + Run("") + Run("00 b"), "*a [-*$-][-1,2-][-00-][+*$1,350+] b"},
		"last edit":     {Run("$1,") + mark("_GoBack") + `<w:bookmarkEnd w:id="10001"/>` + Run("200"), "[-$1,-](bookmarkStart)[-200-][+$1,350+]"},
		"bookmark":      {Run("$") + mark("Total") + Run("1,200"), "[-$-][+$+](bookmarkStart)[-1,200-][+1,350+]"},
		"beside a tab":  {"<w:r><w:tab/><w:t>$1,200</w:t><w:tab/></w:r>", "(tab)[-$1,200-][+$1,350+](tab)"},
		"hyperlink":     {Run("$") + wrap("w:hyperlink", Run("1,200 more")), "[-$-][+$+]{[-1,200-][+1,350+] more}"},
		"control":       {control("<w:text/>", Run("$1,200")), "[-$1,200-][+$1,350+]"},
		"reformatted":   {Run("a $1,200 b", bold, reformatted), "*~a [-*~$1,200-][+*$1,350+]*~ b"},
		"inserted":      {by("ins", "1", Run("a $1,200 b")), "[+Ann:a [-$1,200-]+][+$1,350+][+Ann: b+]"},
		"inserted last": {by("ins", "1", Run("a $1,200")) + Run(" b"), "[+Ann:a [-$1,200-]+][+$1,350+] b"},
		"moved":         {by("moveTo", "1", Run("a $1,200 b")), "[+Ann:a [-$1,200-]+][+$1,350+][+Ann: b+]"},
		"before a deleted field": {
			Run("$1,200") + by("del", "1", `<w:r><w:fldChar w:fldCharType="begin"/></w:r>`) + Run("PAGE") + `<w:r><w:fldChar w:fldCharType="end"/></w:r>`,
			"[-$1,200-][+$1,350+][-Ann:-]PAGE",
		},
		"corrected": {
			Run("$1,") + by("del", "1", "<w:r><w:delText>9</w:delText></w:r>") + Run("200"),
			"[-$1,-][-Ann:9-][-200-][+$1,350+]",
		},
	} {
		t.Run(name, func(t *testing.T) {
			file := Word(Para(c.content))
			tracked := track(t, file, "$1,200", "$1,350")
			Equal(t, sketch(tracked[Document]), c.want)
			Equal(t, tracked.Text(t), file.Edit(t, "$1,200", "$1,350").Text(t))
		})
	}
}

func TestTrackedMarkupIsAsWordWritesIt(t *testing.T) {
	const revision = ` w:author="tieout" w:date="2026-10-05T09:30:00Z">`
	Equal(t, track(t, Word(`<w:p><w:r w:rsidR="A1"><w:t>R&amp;D 12</w:t></w:r></w:p>`), "12", "<1"),
		Word(`<w:p><w:r w:rsidR="A1"><w:t xml:space="preserve">R&amp;D </w:t></w:r>`+
			`<w:del w:id="10001"`+revision+`<w:r w:rsidR="A1"><w:delText>12</w:delText></w:r></w:del>`+
			`<w:ins w:id="10002"`+revision+`<w:r w:rsidR="A1"><w:t>&lt;1</w:t></w:r></w:ins></w:p>`))
}

func TestSeveralTrackedChangesInOneRun(t *testing.T) {
	tracked := track(t, Word(Line("from 10 to 20, sadly")), "10", "11", "20", "22", ", sadly", "", "from", "from")
	Equal(t, sketch(tracked[Document]), "from [-10-][+11+] to [-20-][-, sadly-][+22+]")
	tracked = track(t, Word(Para(wrap("w:r", "<w:noBreakHyphen/><w:t>5</w:t>"))), "\u20115", "\u20116")
	Equal(t, sketch(tracked[Document]), "(noBreakHyphen)[-5-][+6+]")
}

func TestLaterReleaseUpdatesItsOwnInsertion(t *testing.T) {
	first := track(t, Word(Para(by("ins", "1", Run("a 100 b")), Run(" 7"))), "100", "200")
	Equal(t, first.Read(t).Paragraphs[0].Pending, [][2]int{{2, 5}})
	first.Replace(Document, "2026-10-05", "2020-01-01")

	second := track(t, first, "200", "3,000", "7", "8")
	Equal(t, sketch(second[Document]), "[+Ann:a [-100-]+][+3,000+][+Ann: b+] [-7-][+8+]")
	Equal(t, strings.Count(second[Document], "2020-01-01"), 1) // the deletion is as old as it was
	Equal(t, sketch(track(t, first, "200", "")[Document]), "[+Ann:a [-100-]+][+Ann: b+] 7")
	Equal(t, sketch(first.Edit(t, "200", "300")[Document]), "[+Ann:a [-100-]+][+300+][+Ann: b+] 7")
}

func TestEveryWordStoryIsTracked(t *testing.T) {
	inBox := Line("box 4")
	anchored := strings.Replace(textBox(inBox, inBox), "<w:r>", "<w:r><w:t>body 1</w:t>", 1)
	file := withStore(Para(anchored)+table(row("", cell("", "cell 2")))+Para(bound(total, Run("98765"))), "98765").
		Add(Document, "header", "header", "h.xml", Root("w:hdr", Line("head 3")+bound(total, Line("98765")))).
		Add(Document, "notes", "footnotes", "n.xml", Root("w:footnotes", wrap("w:footnote", Line("note 6"))))
	tracked := track(t, file, "1", "11", "2", "22", "3", "33", "4", "44", "note 6", "note 66", "98765", "5")
	Equal(t, sketch(tracked[Document]), "body [-1-][+11+]box [-4-][+44+]box [-4-][+44+]cell [-2-][+22+][-98765-][+5+]")
	Equal(t, sketch(tracked["h.xml"]), "head [-3-][+33+][-98765-][+5+]")
	Equal(t, sketch(tracked["n.xml"]), "[-note 6-][+note 66+]")
	Equal(t, sketch(tracked[store]), "75")
}

func TestTrackingUsesThePartsOwnNamespace(t *testing.T) {
	const transitional, strict = "http://schemas.openxmlformats.org/wordprocessingml/2006/main", "http://purl.oclc.org/ooxml/wordprocessingml/main"
	for _, space := range []string{transitional, strict} {
		for _, prefix := range []string{"w", "word", ""} {
			file := Word(Line("a 12")).Replace(Document, transitional, space)
			if prefix == "" {
				file.Replace(Document, "<w:", "<", "</w:", "</", "xmlns:w=", "xmlns=")
			} else {
				file.Replace(Document, "<w:", "<"+prefix+":", "</w:", "</"+prefix+":", "xmlns:w=", "xmlns:"+prefix+"=")
			}
			tracked := track(t, track(t, file, "12", "34"), "34", "56")
			Equal(t, tracked.Read(t).Paragraphs[0].Pending, [][2]int{{2, 4}})
			Equal(t, strings.Count(tracked[Document], "author="), 2)
			Equal(t, strings.Contains(tracked[Document], transitional), space == transitional)
		}
	}
}

func TestWhatCannotBeTrackedIsWrittenPlainly(t *testing.T) {
	deck := Deck(Shape("Total", Lines("12")))
	Equal(t, track(t, deck, "12", "13"), deck.Edit(t, "12", "13"))
	Equal(t, deck.Read(t).Paragraphs[0].Trackable, false)
}
