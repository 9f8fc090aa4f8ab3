package scene

import (
	"bytes"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/tieout/tieout/internal/office/doc"
	"github.com/tieout/tieout/internal/problem"
)

// foreign has all that Workroom writes, in another order and layout than ours.
const foreign = `{
 "cache": {"sales": 1840.5},
 "canvas": {"h": 720, "w": 1280},
 "facts": {"sales": {"concept": "Sales", "ref": "model.xlsx!Summary!C2"}},
 "nodes": [
  {"fill": "f8fafc", "h": 720, "id": "ground", "opacity": 0, "radius": 4, "type": "rect", "w": 1280, "x": 0, "y": 0},
  {"h": 0, "id": "rule", "rotate": -12.5, "stroke": "000000", "stroke_w": 0, "type": "line", "w": 500, "x": 80, "y": 150},
  {"align": "center", "h": 40, "id": "sales", "template": "Caf\u00e9 sales were {sales:$#,##0}",
   "text": "Caf\u00e9 sales were $1,841", "type": "text", "w": 500, "x": 80, "y": 200},
  {"bold": true, "h": 60, "id": "title", "size": 36, "text": "Trading <update>", "type": "text", "w": 900, "x": 80, "y": 60}
 ],
 "theme": null,
 "version": 1
}`

func mustParse(t testing.TB, text string) Page {
	t.Helper()
	p, err := Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestSavingLosesNothingOfAForeignPage(t *testing.T) {
	p := mustParse(t, foreign)
	saved := string(p.Bytes())
	if !reflect.DeepEqual(mustParse(t, saved), p) {
		t.Errorf("it reads back as another page:\n%s", saved)
	}
	for _, kept := range []string{`"opacity":0`, `"stroke_w":0`, `"cache": {"sales":1840.5}`, "{sales:$#,##0}", "<update>"} {
		if !strings.Contains(saved, kept) {
			t.Errorf("%s is gone from\n%s", kept, saved)
		}
	}
}

func TestAFaultIsReportedWithItsPlace(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{`"w": 1280},`, `"w": 1280}`, `line 4, column 2: it is not valid JSON`},
		{`"h": 720, "w": 1280}`, `"h": 720}`, `line 3, column 12: canvas: w must be a number from 100 to 20000`},
		{`"f8fafc"`, `"url(x)"`, `line 6, column 12: nodes[0] (ground): fill must be six hex digits`},
		{`"radius"`, `"onclick"`, `nodes[0] (ground): a node of type rect has no "onclick"`},
		{`"type": "line"`, `"type": "script"`, `line 7, column 86: nodes[1] (rule): type must be`},
		{`"id": "rule"`, `"id": "ground"`, `nodes[1] (ground): nodes[0] has that id too`},
		{`"id": "rule"`, `"id": "a b"`, `nodes[1]: id must be`},
		{`"size": 36`, `"size": "36"`, `line 10, column 50: nodes[3] (title): size must be a number from 4 to 400`},
		{`"size": 36`, `"size": 1e999`, `size must be a number`},
		{`"size": 36`, `"size": 36, "text": "other"`, `nodes[3] has "text" twice`},
		{`, "y": 60`, ``, `line 10, column 3: nodes[3] (title): y is missing`},
		{`"size": 36`, `"figures": []`, `has no "figures"`},
		{`"version": 1`, `"version": 2`, `line 13, column 13: version must be 1`},
		{`"theme"`, `"script"`, `line 12, column 2: a page has no "script"`},
		{`Trading`, "Caf\xe9", `line 10, column 66: it is not UTF-8`},
		{`Trading`, strings.Repeat("x", MaxText), `text must be text of at most 2,000 characters`},
		{foreign, strings.Repeat("[", 1<<20), `it is not valid JSON`},
		{foreign, ``, `line 1, column 1: it is not valid JSON`},
	} {
		_, err := Parse([]byte(strings.Replace(foreign, c.old, c.new, 1)))
		if problem.Code(err) != "bad_page" || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %.40s: got %v, want %s", c.new, err, c.want)
		}
	}
	crowded := Page{Canvas: Canvas{100, 100}, Nodes: make([]Node, MaxNodes+1)}
	for _, data := range [][]byte{crowded.Bytes(), make([]byte, MaxSize+1)} {
		if _, err := Parse(data); problem.Code(err) != "too_large" {
			t.Errorf("got %v, want too_large", err)
		}
	}
}

func TestSplicingChangesOneStringAndKeepsTheEncoding(t *testing.T) {
	windows := strings.ReplaceAll(foreign, "\n", "\r\n")
	want := strings.Replace(windows, `"Caf\u00e9 sales were $1,841"`, `"Café \"sales\" were $2,007"`, 1)
	for _, e := range []encoding.Encoding{
		encoding.Nop, unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		before, _ := e.NewEncoder().Bytes([]byte(windows))
		after, _ := e.NewEncoder().Bytes([]byte(want))
		got, held, err := Splice(before, []doc.Edit{
			{Part: doc.PagePart, Paragraph: 2, Start: 6, End: 11, Old: "sales", New: `"sales"`},
			{Part: doc.PagePart, Paragraph: 2, Start: 17, End: 23, Old: "$1,841", New: "$2,007"},
			{Part: doc.PagePart, Paragraph: 3, Start: 0, End: 3, Old: "Not", New: "so"},
			{Part: doc.PagePart, Paragraph: 0, New: "a rectangle has no text"},
		})
		if err != nil || !bytes.Equal(got, after) || len(held) != 2 || held[0].Edit != 2 || !Sniff(before) {
			t.Errorf("%v: got %q, %v, %v", e, got, held, err)
		}
	}
	if Sniff([]byte(`{\rtf1`)) {
		t.Error("an RTF file passes for a page")
	}
}

func TestACardsCaptionIsReadWithItsFigureWhateverTheLayers(t *testing.T) {
	text := func(id string, x, y, w, size float64) Node {
		return Node{ID: id, Type: Text, X: x, Y: y, W: w, H: 200, Size: size, Text: id}
	}
	want := []Node{
		text("Results", 64, 40, 1100, 36),
		text("Revenue", 88, 170, 310, 18), text("41", 88, 200, 310, 56), text("up", 88, 280, 310, 16),
		text("Costs", 480, 170, 310, 18), text("30", 480, 200, 310, 56), text("down", 480, 280, 310, 16),
		text("North", 64, 460, 200, 20), text("7", 400, 460, 100, 20),
		text("South", 64, 490, 200, 20), text("9", 400, 490, 100, 20),
		text("Source", 64, 660, 1100, 14),
	}
	p := Page{Nodes: slices.Clone(want)}
	slices.SortFunc(p.Nodes, func(a, b Node) int { return strings.Compare(a.ID, b.ID) })
	cards := strings.Fields("Results Revenue Revenue Revenue Costs Costs Costs North North South South Source")
	for i, paragraph := range p.Document().Paragraphs {
		if paragraph.Node != want[i].ID || p.Nodes[paragraph.Index].ID != paragraph.Node || paragraph.Shape != cards[i] || (paragraph.Role == doc.Heading) != (i == 0) {
			t.Errorf("paragraph %d is %+v, want %s", i, paragraph, want[i].Text)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(foreign))
	f.Add(mustParse(f, foreign).Bytes())
	f.Fuzz(func(t *testing.T, data []byte) {
		p, err := Parse(data)
		if err != nil {
			return
		}
		if again := mustParse(t, string(p.Bytes())); !reflect.DeepEqual(again, p) {
			t.Fatalf("saved and read again, it is %+v and not %+v", again, p)
		}
		for _, paragraph := range p.Document().Paragraphs {
			edit := doc.Edit{Part: paragraph.Part, Paragraph: paragraph.Index, End: len(paragraph.Text), Old: paragraph.Text, New: `"`}
			if _, _, err := Splice(data, []doc.Edit{edit}); err != nil {
				t.Fatal(err)
			}
		}
	})
}
