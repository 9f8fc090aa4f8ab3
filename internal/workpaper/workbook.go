package workpaper

import (
	"fmt"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/tieout/tieout/internal/say"
)

// Workbook returns the tie-out as an .xlsx file with five sheets: the summary,
// every figure, the findings, other items not checked, and the files examined.
// It holds no formula, link or macro.
func Workbook(r Report) ([]byte, error) {
	b := &book{file: excelize.NewFile(), styles: map[look]int{}}
	defer b.file.Close()

	b.describe(r)
	b.addSummary(r)
	b.addFigures(r.Figures)
	b.addFindings(r.gravestFirst())
	b.addGaps(r.NotChecked)
	b.addFiles(r.Files)
	if b.err != nil {
		return nil, fmt.Errorf("writing the tie-out workbook: %w", b.err)
	}
	b.writeEscapes()
	out, err := b.file.WriteToBuffer()
	if err != nil {
		return nil, fmt.Errorf("saving the tie-out workbook: %w", err)
	}
	return seal(out.Bytes()), nil
}

func (b *book) describe(r Report) {
	const titleLimit = 255
	properties := &excelize.DocProperties{Title: say.Clip(r.title(), titleLimit), Creator: "tieout"}
	if !r.Made.IsZero() {
		properties.Created = r.Made.UTC().Format(time.RFC3339)
		properties.Modified = properties.Created
	}
	b.check(b.file.SetDocProps(properties))
	b.check(b.file.SetCustomProps(excelize.CustomProperty{Name: marker, Value: "1"}))
}

func (b *book) addSummary(r Report) {
	const name = "Summary"
	b.check(b.file.SetSheetName(b.file.GetSheetName(0), name))
	w := b.addSheet(name, 42, 16, 22, 22, 22)
	paragraph := func(s string, l look) {
		l.bare = true
		w.addRow(cell{text: s, extra: len(w.widths) - 1, look: l})
	}
	paragraph(r.title(), look{colour: accentColour, size: 18, bold: true})
	paragraph(r.byline(), look{colour: quietColour})
	paragraph(r.Summary(), look{size: 12})
	w.addDocumentCounts(r)
	w.addRow()
	w.addLegend(r)
	paragraph(method, look{colour: quietColour})
	w.addSignOff()
	w.fitPage()
}

func (w *worksheet) addDocumentCounts(r Report) {
	w.addRow(header("Document"), rightHeader("Figures"),
		rightHeader(GroupAgrees.Words()), rightHeader(GroupAttention.Words()), rightHeader(GroupNotChecked.Words()))
	for _, d := range r.byDocument() {
		w.addRow(text(d.Name), count(d.Total()), count(d.Agree), count(d.Attention), count(d.NotChecked))
	}
	total := func(n int, l look) cell {
		c := count(n)
		c.colour, c.fill, c.bold = l.colour, l.fill, true
		return c
	}
	c := r.Counts()
	w.addRow(cell{text: "All documents", look: look{bold: true}}, total(c.Total(), look{}),
		total(c.Agree, GroupAgrees.look()), total(c.Attention, GroupAttention.look()), total(c.NotChecked, GroupNotChecked.look()))
}

func (w *worksheet) addLegend(r Report) {
	w.addRow(header("Status"), rightHeader("Figures"), cell{text: "Meaning", extra: 2, look: headerLook})
	for _, row := range r.byStatus() {
		s := row.Status
		w.addRow(cell{text: s.Words(), look: s.Group().look()}, count(row.Count), cell{text: s.Meaning(), extra: 2})
	}
}

func (w *worksheet) addSignOff() {
	w.addRow(header("Sign-off"), cell{text: "Name", extra: 2, look: headerLook}, header("Date"))
	w.addRow(text("Prepared by"), cell{extra: 2}, cell{})
	w.addRow(text("Reviewed by"), cell{extra: 2}, cell{})
}

func header(s string) cell { return cell{text: s, look: headerLook} }

func rightHeader(s string) cell {
	c := header(s)
	c.right = true
	return c
}

type column struct {
	title string
	width float64
}

// addList adds a sheet with a row for each of n items, under a header that
// stays in view, filters, and is repeated on each printed page.
func (b *book) addList(name string, columns []column, n int, row func(i int) []cell) {
	widths, headers := make([]float64, len(columns)), make([]cell, len(columns))
	for i, c := range columns {
		widths[i], headers[i] = c.width, header(c.title)
	}
	w := b.addSheet(name, widths...)
	defer w.fitPage()
	w.addRow(headers...)
	if n == 0 {
		w.addRow(cell{text: "None.", look: look{colour: quietColour, bare: true}})
		return
	}
	for i := 0; i < n && b.err == nil; i++ {
		w.addRow(row(i)...)
	}
	all := "A1:" + w.address(len(columns)-1)
	b.check(b.file.SetPanes(name, &excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}))
	b.check(b.file.AutoFilter(name, all, nil))
	b.check(b.file.SetDefinedName(&excelize.DefinedName{Name: "_xlnm.Print_Titles", RefersTo: "'" + name + "'!$1:$1", Scope: name}))
	// Figures are quoted as written, so Excel should not offer to convert them.
	b.check(b.file.AddIgnoredErrors(name, all, excelize.IgnoredErrorsNumberStoredAsText))
}

func (b *book) addFigures(figures []Figure) {
	columns := []column{
		{"Document", 21}, {"Where", 21}, {"Sentence", 42}, {"Figure", 13}, {"Status", 19}, {"Source gives", 15},
		{"Source value", 19}, {"Source", 26}, {"Source headings", 24}, {"Note", 22}, {"Result", 16}, {"ID", 12}, {"Initials", 10},
	}
	b.addList("Figures", columns, len(figures), func(i int) []cell {
		f := &figures[i]
		var value cell
		if v, ok := f.value(); ok {
			value = number(v)
		}
		group := f.Status.Group()
		return []cell{
			text(f.File), text(f.Where), text(f.Sentence),
			{text: f.Text, look: look{bold: true, right: true}},
			{text: f.Status.Words(), look: group.look()},
			{text: f.correction(), look: look{colour: group.look().colour, bold: true, right: true}},
			value, text(f.Source), text(f.Label), text(f.Note), text(group.Words()),
			{text: f.ID, look: look{colour: quietColour}},
			{},
		}
	})
}

func (b *book) addFindings(findings []Finding) {
	columns := []column{{"Priority", 14}, {"File", 28}, {"Where", 26}, {"Finding", 76}, {"Initials", 10}}
	b.addList("Findings", columns, len(findings), func(i int) []cell {
		f := findings[i]
		return []cell{{text: f.Severity.Words(), look: f.Severity.tone().look()}, text(f.File), text(f.Where), text(f.Message), {}}
	})
}

func (b *book) addGaps(gaps []Gap) {
	columns := []column{{"File", 28}, {"Where", 26}, {"What", 30}, {"Why", 60}, {"Initials", 10}}
	b.addList("Other items not checked", columns, len(gaps), func(i int) []cell {
		g := gaps[i]
		return []cell{text(g.File), text(g.Where), text(g.What), text(g.Why), {}}
	})
}

func (b *book) addFiles(files []File) {
	columns := []column{{"File", 48}, {"Role", 18}, {"SHA-256", 76}}
	b.addList("Files", columns, len(files), func(i int) []cell {
		f := files[i]
		return []cell{text(f.Name), text(f.Role), {text: f.SHA256, look: look{fixed: true}}}
	})
}
