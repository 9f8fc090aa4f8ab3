package roll

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tieout/tieout/internal/fact"
	ot "github.com/tieout/tieout/internal/office/officetest"
	"github.com/tieout/tieout/internal/period"
	"github.com/tieout/tieout/internal/refresh"
	"github.com/tieout/tieout/internal/source"
	"github.com/tieout/tieout/internal/ties"
)

// desk is one document and one workbook, with the links between them.
type desk struct {
	t        *testing.T
	book     *ties.Book
	name     string
	data     []byte
	workbook []byte
	options  Options
	step     period.Step
}

// linked links a document, and accepts its calculations.
func linked(t *testing.T, name string, data []byte, sheets ...ot.Sheet) *desk {
	t.Helper()
	d := &desk{t: t, book: &ties.Book{}, name: name, data: data, workbook: ot.Xlsx(sheets...)}
	for _, s := range d.open().Spots() {
		if tie := s.Figure().Tie; tie != nil && tie.Operation != "" {
			tie.Owner = true
		}
	}
	return d
}

func (d *desk) with(sheets ...ot.Sheet) *desk {
	d.workbook = ot.Xlsx(sheets...)
	return d
}

func (d *desk) open() *ties.Pack {
	d.t.Helper()
	text, err := refresh.ReadText(d.name, d.data, 0)
	if err != nil {
		d.t.Fatal(err)
	}
	workbook, err := source.Read("model.xlsx", d.workbook, source.Options{})
	if err != nil {
		d.t.Fatal(err)
	}
	sources := []ties.SourceFile{{Name: "model.xlsx", Facts: fact.Read("model.xlsx", workbook)}}
	p := ties.Open(d.book, ties.Files{Documents: []ties.Text{text}, Sources: sources, Fingerprint: string(d.data) + string(d.workbook)})
	p.Examine()
	return p
}

func (d *desk) plan() (*Edition, *Written) {
	d.t.Helper()
	p := d.open()
	calendars, err := Calendars(p, p.Current, d.step)
	if err != nil {
		d.t.Fatal(err)
	}
	e := Plan(p, p.Current[0], calendars[0], d.options)
	if len(e.Obstacles) > 0 {
		return e, nil
	}
	written, err := e.Write(refresh.Original{Current: p.Current[0], Data: d.data}, d.name)
	if err != nil {
		d.t.Fatal(err)
	}
	return e, written
}

// rollsTo rolls the document, which must then read as want does, with every link in step.
func (d *desk) rollsTo(want []byte) findings {
	d.t.Helper()
	e, written := d.plan()
	if written == nil {
		d.t.Fatalf("refused, by %s from %s: %+v", e.Calendar.Step, e.Calendar.Now, e.Obstacles)
	}
	got, wanted := d.lines(written.Data), d.lines(want)
	for i := range got {
		if got[i] != wanted[i] {
			d.t.Errorf("by %s from %s:\n got %s\nwant %s", e.Calendar.Step, e.Calendar.Now, got[i], wanted[i])
		}
	}
	if d.t.Failed() {
		d.t.Fatalf("findings: %s", findings(written.Findings))
	}
	d.data = written.Data
	d.book.SetDocument(d.name, written.Record)
	if changes := refresh.Changes(d.open(), refresh.Scope{}); len(changes) > 0 && !d.options.KeepMissing {
		d.t.Fatalf("the new edition is not in step: %+v", changes)
	}
	return slices.DeleteFunc(written.Findings, func(f refresh.Finding) bool { return f.Kind == "sentences_not_checked" })
}

// refuses expects obstacles at exactly these texts, each for a reason that has the given words.
func (d *desk) refuses(reason string, texts ...string) {
	d.t.Helper()
	e, _ := d.plan()
	var got []string
	for _, o := range e.Obstacles {
		if got = append(got, o.Text); !strings.Contains(o.Reason, reason) {
			d.t.Errorf("%s is refused because %s; want %q", o.Text, o.Reason, reason)
		}
	}
	if !slices.Equal(got, texts) {
		d.t.Fatalf("refused %q, want %q: %+v", got, texts, e.Obstacles)
	}
}

func (d *desk) lines(data []byte) []string {
	text, err := refresh.ReadText(d.name, data, 0)
	if err != nil {
		d.t.Fatal(err)
	}
	var lines []string
	for _, p := range text.Paragraphs {
		lines = append(lines, p.Text)
	}
	return lines
}

type findings []refresh.Finding

func (fs findings) String() string {
	var b strings.Builder
	for _, f := range fs {
		b.WriteString("\n  " + f.Kind + " " + string(f.Severity) + ": " + f.Message)
	}
	return b.String()
}

// are expects findings that start, in order, with these texts: "kind severity: message".
func (fs findings) are(t *testing.T, want ...string) {
	t.Helper()
	got := strings.Split(fs.String(), "\n  ")[1:]
	if !slices.EqualFunc(got, want, strings.HasPrefix) {
		t.Fatalf("the findings are%s\nwant\n  %s", fs, strings.Join(want, "\n  "))
	}
}

// sheet makes a sheet of rows whose cells are parted by |. What reads as a number is one.
func sheet(name string, rows ...string) ot.Sheet {
	s := ot.Sheet{Name: name}
	for _, row := range rows {
		var cells []any
		for text := range strings.SplitSeq(row, "|") {
			cells = append(cells, valueOf(text))
		}
		s.Rows = append(s.Rows, cells)
	}
	return s
}

// report makes a Word file. A line with a | is a row of a table, and one that starts with # a heading.
func report(lines ...string) []byte {
	var blocks []ot.Block
	var rows [][]string
	for _, line := range append(lines, "") {
		if strings.Contains(line, "|") {
			rows = append(rows, strings.Split(line, "|"))
			continue
		}
		if rows != nil {
			blocks, rows = append(blocks, ot.Table(rows...)), nil
		}
		if title, ok := strings.CutPrefix(line, "# "); ok {
			blocks = append(blocks, ot.Heading(title))
		} else if line != "" {
			blocks = append(blocks, ot.Para(line))
		}
	}
	return ot.Docx(blocks...)
}

func valueOf(text string) any {
	if number, err := strconv.ParseFloat(text, 64); err == nil {
		return number
	}
	if text == "" {
		return nil
	}
	return text
}
