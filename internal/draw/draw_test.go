package draw

import (
	"bytes"
	"context"
	"encoding/xml"
	"fmt"
	"image/png"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tieout/tieout/internal/blob"
	"github.com/tieout/tieout/internal/office/compose"
	ot "github.com/tieout/tieout/internal/office/officetest"
	"github.com/tieout/tieout/internal/office/opc"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/refresh"
	"github.com/tieout/tieout/internal/review"
	"github.com/tieout/tieout/internal/testenv"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// patched replaces text in some parts of a file.
func patched(data []byte, changes map[string][]string) []byte {
	pkg, parts := must(opc.Open(data)), map[string][]byte{}
	for part, oldAndNew := range changes {
		parts[part] = []byte(strings.NewReplacer(oldAndNew...).Replace(string(must(pkg.Read(part)))))
	}
	return must(pkg.Rewrite(parts))
}

// word is as pdftotext, which shares no code with tieout, finds it.
type word struct {
	Text   string  `xml:",chardata"`
	Left   float32 `xml:"xMin,attr"`
	Top    float32 `xml:"yMin,attr"`
	Right  float32 `xml:"xMax,attr"`
	Bottom float32 `xml:"yMax,attr"`
}

// drawn is a document that LibreOffice has drawn.
type drawn struct {
	*testing.T
	*Drawing
	cache Cache
	marks []review.Mark
	pages []struct {
		Words []word `xml:"word"`
	}
}

func drawReally(t *testing.T, name string, data []byte) *drawn {
	t.Helper()
	reader := testenv.Program(t, "pdftotext")
	d := &drawn{T: t, cache: Cache{filepath.Join(t.TempDir(), "zoë's $tate"), []Program{LibreOffice(testenv.Soffice(t))}, Patience, Room}}
	var err error
	if d.Drawing, err = d.cache.Draw(t.Context(), name, data); err != nil {
		t.Fatal(err)
	}
	d.marks = review.Unlinked(must(refresh.ReadText(name, data, 0)))
	command := exec.CommandContext(t.Context(), reader, "-bbox", "-", "-")
	command.Stdin = bytes.NewReader(d.PDF)
	var found struct {
		Pages []struct {
			Words []word `xml:"word"`
		} `xml:"body>doc>page"`
	}
	if err := xml.Unmarshal(must(command.Output()), &found); err != nil {
		t.Fatal(err)
	}
	d.pages = found.Pages
	return d
}

// lines gives, for each figure that reads so, the lines that its rectangles are on, with the marked words in brackets.
func (d *drawn) lines(figure string) (all [][]string) {
	for _, m := range d.marks {
		if m.Text != figure {
			continue
		}
		var lines []string
		for _, r := range d.Layout.Find(m.Paragraph, m.Start, m.Text) {
			words := slices.Clone(d.pages[r.Page-1].Words)
			slices.SortFunc(words, func(a, b word) int { return int(a.Left - b.Left) })
			line := fmt.Sprintf("%d:", r.Page)
			for _, w := range words {
				switch middle := (w.Top + w.Bottom) / 2; {
				case middle < r.Box[1] || middle > r.Box[3]:
				case w.Left+1 < r.Box[2] && w.Right-1 > r.Box[0]:
					line += " [" + w.Text + "]"
				default:
					line += " " + w.Text
				}
			}
			lines = append(lines, line)
		}
		all = append(all, lines)
	}
	return all
}

// expect checks the lines of each figure that reads so. A line need only contain what is wanted; "" is a figure with no place.
func (d *drawn) expect(figure string, wanted ...string) {
	d.Helper()
	got := d.lines(figure)
	matches := func(lines []string, want string) bool {
		return want == "" && lines == nil || slices.EqualFunc(lines, strings.Split(want, " | "), strings.Contains) && want != ""
	}
	if !slices.EqualFunc(got, wanted, matches) {
		d.Errorf("%s is marked at\n%q, want\n%q", figure, got, wanted)
	}
}

func TestEachMarkOfAReportIsOnItsOwnFigure(t *testing.T) {
	t.Parallel()
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
	defer server.Close()

	table := compose.Table{HeaderRows: 1, Rows: []compose.Row{compose.RowOf("Site", "Above $9,100", "Other")}}
	var cells []string
	for i := range 36 {
		site := "Site" + string(rune('A'+i/26)) + string(rune('a'+i%26))
		table.Rows = append(table.Rows, compose.RowOf(site, "707", "707"))
		cells = append(cells, site+" [707] 707", site+" 707 [707]")
	}
	report := must(compose.Report{Footer: "Limit £8,200", Blocks: []compose.Block{
		ot.Para("Sales were 4,1", "25 in the north, and 4,125 in the south."),
		compose.Paragraph{Runs: []compose.Run{{Text: "Costs were 611", Footnote: "Before 611 of rent."}, {Text: " in all."}}},
		ot.Para("Stock was ", "TRACKED", " units, ", "HIDDEN", " and ", "FIELD"),
		ot.Para("NARROW", "It made $3.5 million."),
		table,
		compose.Picture{Description: "A map of 912 shops"},
	}}.Bytes())
	run := func(text string) string { return `<w:t>` + text + `</w:t>` }
	const by = ` w:id="90" w:author="A" w:date="2026-01-01T00:00:00Z"`
	mark := func(kind string) string { return `<w:fldChar w:fldCharType="` + kind + `"/></w:r><w:r>` }
	report = patched(report, map[string][]string{
		"word/document.xml": {
			run("TRACKED"), `</w:r><w:del` + by + `><w:r><w:delText>5,500</w:delText></w:r></w:del><w:ins` + by + `><w:r>` + run("5,500") + `</w:r></w:ins><w:r>`,
			run("HIDDEN"), `<w:rPr><w:vanish/></w:rPr>` + run("6,600"),
			run("FIELD"), mark("begin") + `<w:instrText>INCLUDEPICTURE "` + server.URL + `/field.png" \d</w:instrText></w:r><w:r>` + mark("separate") + run("6,600") + `</w:r><w:r>` + mark("end"),
			`<w:r>` + run("NARROW") + `</w:r>`, `<w:pPr><w:ind w:right="8100"/></w:pPr>`,
			`r:embed=`, `r:link=`,
		},
		"word/_rels/document.xml.rels": {`/image" Target="`, `/image" TargetMode="External" Target="` + server.URL + `/`},
	})

	d := drawReally(t, "Report.docx", report)
	var footers, headings []string
	for i, page := range d.pages {
		footers = append(footers, fmt.Sprintf("%d: Limit [£8,200]", i+1))
		if slices.ContainsFunc(page.Words, func(w word) bool { return w.Text == "707" }) {
			headings = append(headings, fmt.Sprintf("%d: Site Above [$9,100]", i+1))
		}
	}
	if len(headings) < 2 {
		t.Fatal("the table is meant to run over a page")
	}
	d.expect("707", cells...)
	d.expect("4,125", "were [4,125] in the north, and 4,125", "were 4,125 in the north, and [4,125]")
	d.expect("611", "Costs were [611", "Before [611] of rent")
	d.expect("5,500", "Stock was [5,500] units")
	d.expect("6,600", "units, and [6,600]")
	d.expect("$3.5 million", "[$3.5] | [million.]")
	d.expect("£8,200", strings.Join(footers, " | "))
	d.expect("$9,100", strings.Join(headings, " | "))
	d.expect("912", "")
	if n := requests.Load(); n > 0 {
		t.Errorf("drawing made %d requests for what the file links to", n)
	}

	// What is kept needs no program.
	d.cache.Programs = nil
	hash := blob.Hash(report)
	if _, err := d.cache.Draw(t.Context(), "Copy.docx", report); err != nil {
		t.Errorf("it was not kept: %v", err)
	}
	picture, words, err := d.cache.Picture(t.Context(), hash, 1, 400)
	if err != nil {
		t.Fatal(err)
	}
	if size := must(png.Decode(bytes.NewReader(picture))).Bounds().Size(); size.X != 400 || size.Y < 560 || size.Y > 570 {
		t.Errorf("an A4 page is %v pixels", size)
	}
	if first, sales := words[0], d.pages[0].Words[0]; first.Paragraph != 0 || first.End != len(sales.Text) || first.Box[2]-sales.Right > 1 || sales.Right-first.Box[2] > 1 {
		t.Errorf("the first word is %+v, want %+v", first, sales)
	}
	for code, ask := range map[string][2]int{"not_found": {9, 400}, "bad_input": {1, MaxWidth + 1}} {
		if _, _, err := d.cache.Picture(t.Context(), hash, ask[0], ask[1]); problem.Code(err) != code {
			t.Errorf("page and width %v: got %v, want %s", ask, err, code)
		}
	}
	kept := must(os.ReadFile(d.cache.path(hash)))
	kept[len(kept)/2] ^= 1
	if err := os.WriteFile(d.cache.path(hash), kept, 0o600); err != nil {
		t.Fatal(err)
	}
	if _, _, err := d.cache.Picture(t.Context(), hash, 1, 400); problem.Code(err) != "not_drawn" {
		t.Errorf("a damaged drawing gives %v", err)
	}
}

func TestEachMarkOfADeckIsOnItsOwnFigure(t *testing.T) {
	t.Parallel()
	deck := patched(ot.Pptx(
		ot.Slide{Title: "Hidden", Blocks: []ot.Block{compose.Text(compose.Bullet, "Margin was 31.5% then")}, Notes: "Say that it was 31.5%."},
		ot.Slide{Title: "Shown", Blocks: []ot.Block{ot.Para("Margin is 31.5% now")}},
		ot.Slide{Title: "Chart", Blocks: []ot.Block{ot.Chart{
			Title: "Orders of 4,400", Categories: []any{"North", "South", "East"}, Format: "#,##0", Labels: true,
			Series: []ot.Series{{Name: "Orders", Values: []any{1234, 1234, 1932}, Labels: []string{"", "", "about 1,900"}}},
		}}},
		ot.Slide{Title: "Long", Blocks: []ot.Block{ot.Table(slices.Repeat([][]string{{"Site", "808"}}, 40)...)}},
	), map[string][]string{"ppt/slides/slide1.xml": {"<p:sld ", `<p:sld show="0" `}})

	d := drawReally(t, "deck.pptx", deck)
	d.expect("31.5%", "Margin was [31.5%] then", "", "2: Margin is [31.5%] now")
	d.expect("4,400", "3: Orders of [4,400]")
	d.expect("1,900", "about [1,900]")
	d.expect("1234", "[1,234] 1,234", "1,234 [1,234]")
	d.expect("1932", "")

	// The table's last figure is below its slide, and the picture goes on to show it.
	last, slide := d.marks[slices.IndexFunc(d.marks, func(m review.Mark) bool { return m.Text == "808" })+39], d.Layout.Pages[3]
	rects := d.Layout.Find(last.Paragraph, last.Start, last.Text)
	if len(rects) != 1 || rects[0].Box[1] < slide.Height || rects[0].Box[3] > slide.Height+slide.Overflow || d.Layout.Pages[2].Overflow != 0 {
		t.Fatalf("it is at %v, on the last of %+v", rects, d.Layout.Pages)
	}
	file, _, err := d.cache.Picture(t.Context(), blob.Hash(deck), 4, int(slide.Width+0.5))
	if err != nil {
		t.Fatal(err)
	}
	picture, box, dark := must(png.Decode(bytes.NewReader(file))), rects[0].Box, 0
	for x := int(box[0]); x < int(box[2]); x++ {
		if red, _, _, alpha := picture.At(x, int(box[1]+box[3])/2).RGBA(); red < alpha*3/4 {
			dark++
		}
	}
	if dark < 3 {
		t.Errorf("nothing is drawn at %v of a picture of %v", box, picture.Bounds())
	}
}

// scripted is a program that runs a line of shell.
func scripted(t *testing.T, name, script string) Program {
	shell := testenv.Program(t, "sh")
	return Program{name, func(ctx context.Context, _ Job) (*exec.Cmd, error) {
		return exec.CommandContext(ctx, shell, "-c", script), nil
	}}
}

const blankPage = `printf '%%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Count 1/Kids[3 0 R]>>endobj\n` +
	`3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 200 100]>>endobj\ntrailer<</Root 1 0 R>>' | tee plain.pdf >tinted.pdf`

func TestTheNextProgramIsTriedWhenOneFails(t *testing.T) {
	t.Parallel()
	report := ot.Docx(ot.Para("Sales were 4,125."))
	failing := []Program{scripted(t, "First", "echo no licence; exit 3"), scripted(t, "Second", "true"), scripted(t, "Third", "echo text | tee plain.pdf >tinted.pdf")}
	c := Cache{t.TempDir(), failing, Patience, Room}
	_, err := c.Draw(t.Context(), "report.docx", report)
	for _, want := range []string{"First could not draw it: exit status 3 no licence", "Second could not draw it: it made no pages", "Third could not draw it"} {
		if problem.Code(err) != "draw_failed" || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q in it", err, want)
		}
	}
	c.Programs = slices.Concat(failing, []Program{scripted(t, "Fourth", blankPage)})
	d, err := c.Draw(t.Context(), "report.docx", report)
	if err != nil || d.Program != "Fourth" || d.Layout.Find(0, 11, "4,125") != nil {
		t.Errorf("got %+v and %v, want the last program's page, with no mark on it", d, err)
	}
	if left := must(filepath.Glob(filepath.Join(c.Folder, "desk-?"))); left != nil {
		t.Errorf("private copies were left in %s", left)
	}
	c.Programs = nil
	if _, err := c.Draw(t.Context(), "other.docx", ot.Docx(ot.Para("Other"))); problem.Code(err) != "cannot_draw" {
		t.Errorf("with no program: %v", err)
	}
}

func TestAProgramThatHangsIsStopped(t *testing.T) {
	t.Parallel()
	c := Cache{t.TempDir(), []Program{scripted(t, "Slow", "sleep 600 & wait")}, 50 * time.Millisecond, Room}
	if _, err := c.Draw(t.Context(), "report.docx", ot.Docx(ot.Para("Text"))); problem.Code(err) != "draw_failed" || !strings.Contains(err.Error(), "was stopped") {
		t.Errorf("got %v", err)
	}
}

func TestTheDrawingUsedLongestAgoMakesRoom(t *testing.T) {
	t.Parallel()
	c := Cache{t.TempDir(), []Program{scripted(t, "Blank", blankPage)}, Patience, Room}
	var hashes []string
	for i, text := range []string{"first", "second", "third"} {
		report := ot.Docx(ot.Para(text))
		must(c.Draw(t.Context(), "report.docx", report))
		hashes = append(hashes, blob.Hash(report))
		then := time.Now().Add(time.Duration(i-10) * time.Hour)
		if err := os.Chtimes(c.path(hashes[i]), then, then); err != nil {
			t.Fatal(err)
		}
		c.Room = must(os.Stat(c.path(hashes[i]))).Size() * 5 / 2
		if i == 1 {
			c.kept(hashes[0])
		}
	}
	if c.kept(hashes[0]) == nil || c.kept(hashes[1]) != nil || c.kept(hashes[2]) == nil {
		t.Error("the second drawing, and only that, should have gone")
	}
}
