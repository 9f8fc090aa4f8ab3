package mention

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/figure"
	"github.com/tieout/tieout/internal/office/doc"
	"github.com/tieout/tieout/internal/period"
	"github.com/tieout/tieout/internal/sheet"
)

// readCharts reads each chart's tables, with the words on and round the chart as their frame.
func (d *Document) readCharts() {
	for _, plot := range d.Plots {
		for _, index := range plot.Tables {
			first, _ := d.extent(index)
			if first < 0 {
				continue
			}
			t, caption, subject := &d.Tables[index], d.captionOf(&d.Paragraphs[first]), ""
			if len(plot.Tables) == 1 && t.Rows == t.HeaderRows+1 {
				subject = subjectOf(cmp.Or(plot.Title, caption))
			}
			frame := fact.Frame{HeaderRows: t.HeaderRows}
			words := slices.DeleteFunc([]string{plot.Title, caption, d.innermostHeading(first)}, func(s string) bool { return s == "" })
			if len(words) > 0 {
				frame.Title, frame.Notes = words[0], words[1:]
			}
			frame.Notes = append(frame.Notes, plot.AxisTitles...)
			d.addGrids(index, fact.ReadFramed(d.File, d.chartSheet(t, subject, plot.Date1904), frame))
		}
	}
}

func (d *Document) innermostHeading(paragraph int) string {
	if chain := d.Headings(paragraph); len(chain) > 0 {
		return chain[len(chain)-1]
	}
	return ""
}

// captionOf returns the caption of the chart or picture that p belongs to, or "".
// One that stands between two charts is taken for the upper, as is usual for figures.
func (d *Document) captionOf(p *doc.Paragraph) string {
	near := p.Host.Near
	if near < 0 {
		return ""
	}
	for _, i := range []int{near, near + 1, near - 1} {
		beside := d.beside(i, near)
		if beside == nil || beside.Slide != p.Slide {
			continue
		}
		text := plain(beside)
		isFigures := startsWith(text, "figure", "fig.", "chart", "exhibit") && len(text) <= 120 && !strings.HasSuffix(text, ".")
		if isFigures || beside.Role == doc.Caption && text != "" && !startsWith(text, "table") && !d.leadsToTable(i) && !d.captionsTableAbove(i) {
			return text
		}
	}
	return ""
}

// chartSheet sets a chart's data out as a sheet in which nothing can be taken for what it is not.
// The subject, if any, names a series that has no name of its own.
func (d *Document) chartSheet(t *doc.Table, subject string, date1904 bool) *sheet.Sheet {
	const plainStyle, amountStyle, percentStyle = 0, 1, 2
	s := &sheet.Sheet{Date1904: date1904, Styles: []sheet.Style{{}, sheet.NewStyle("0.0"), sheet.NewStyle("0.0%")}}
	dateStyles := map[string]int32{}
	addText := func(row, col int, text string) {
		s.Cells = append(s.Cells, sheet.Cell{Kind: sheet.Text, Row: int32(row), Col: uint16(col), String: int32(len(s.Strings)), Style: plainStyle})
		s.Strings = append(s.Strings, text)
	}
	lastRow := -1
	for _, c := range t.Cells {
		if len(c.Paragraphs) == 0 {
			continue
		}
		p := &d.Paragraphs[c.Paragraphs[0]]
		cell := sheet.Cell{Kind: sheet.Number, Row: int32(c.Row), Col: uint16(c.Col), Number: p.Datum.Value, Style: amountStyle}
		switch format := p.Datum.DateFormat; {
		case c.Col == 0:
			continue
		case p.Form == doc.Number:
			if c.Row != lastRow {
				addText(c.Row, 0, rowName(p.Datum, subject))
			}
			if lastRow = c.Row; strings.HasSuffix(p.Text, "%") {
				cell.Style = percentStyle
			}
			s.Cells = append(s.Cells, cell)
		case format != "":
			if dateStyles[format] == 0 {
				dateStyles[format], s.Styles = int32(len(s.Styles)), append(s.Styles, sheet.NewStyle(format))
			}
			cell.Kind, cell.Style = sheet.Date, dateStyles[format]
			s.Cells = append(s.Cells, cell)
		default:
			addText(c.Row, c.Col, p.Text)
		}
		if c.ColSpan > 1 {
			s.Merges = append(s.Merges, sheet.Area{Top: c.Row, Left: c.Col, Bottom: c.Row, Right: c.Col + c.ColSpan - 1})
		}
	}
	return s
}

// rowName is a series' name, in words even if it has none or is only a number.
func rowName(point *doc.Datum, subject string) string {
	name := strings.TrimSpace(point.Series + " " + point.Measure)
	if isDefault := slices.Contains([]string{"", "series", "column"}, strings.ToLower(strings.TrimRight(name, " 0123456789"))); isDefault && !isYear(name) {
		name = cmp.Or(subject, name)
	}
	if isYear(name) || strings.ContainsFunc(name, unicode.IsLetter) {
		return name
	}
	return strings.TrimSpace("Series " + name)
}

// subjectOf returns what a title says is counted, without its number, periods and figures.
func subjectOf(title string) string {
	for _, m := range slices.Backward(period.Find(title)) {
		title = title[:m.Start] + " " + title[m.End:]
	}
	words := strings.Fields(title)
	if startsWith(title, "figure", "fig.", "chart", "exhibit") {
		words = words[1:]
	}
	words = slices.DeleteFunc(words, func(word string) bool { return strings.ContainsFunc(word, unicode.IsDigit) })
	return strings.Trim(strings.Join(words, " "), " ,:-–")
}

// readSheets finds the tables of a workbook, as those of a source are found.
func (d *Document) readSheets() {
	var wb sheet.Workbook
	for _, t := range d.Tables {
		wb.Sheets = append(wb.Sheets, t.Sheet)
	}
	found := map[*sheet.Sheet][]*fact.Table{}
	for _, grid := range fact.Read(d.File, &wb).Tables {
		found[grid.Sheet] = append(found[grid.Sheet], grid)
	}
	for index, t := range d.Tables {
		d.addGrids(index, found[t.Sheet])
	}
}

// sheetBodyCell is bodyCell for a worksheet, whose tables may stand side by side.
func (d *Document) sheetBodyCell(ref *doc.CellRef) (GridRef, bool) {
	c := &d.Tables[ref.Table].Cells[ref.Cell]
	for _, grid := range d.tables[ref.Table].grids {
		if row, col, ok := d.Grids[grid].Locate(c.Row, c.Col); ok {
			return GridRef{grid, row, col}, true
		}
	}
	return GridRef{}, false
}

// scanStored finds the figure of a point or a cell. It reports false for text, which is read as any other.
func (d *Document) scanStored(paragraph int) bool {
	p := &d.Paragraphs[paragraph]
	at, inBody := d.bodyCell(p)
	var f figure.Figure
	switch {
	case p.Form == doc.Number:
		// In a sheet, a number outside the body of a table is a heading or a code.
		var ok bool
		if f, ok = figure.Stored(p.Text); !ok || !inBody && p.Host == nil {
			return true
		}
	case p.Host == nil && inBody && doc.IsDash(p.Text):
		f = figure.Figure{End: len(p.Text), Text: p.Text, Nil: true, Stored: true}
		if zero, ok := d.Grids[at.Table].Fact(at.Row, at.Col); ok && zero.Fraction() {
			f.Unit = figure.Percent
		}
	default:
		return p.Datum.DateFormat != ""
	}
	m := Mention{Figure: f, Paragraph: paragraph, SentenceEnd: len(p.Text)}
	if inBody {
		m.Grid, d.byCell[at] = &at, len(d.Mentions)
	}
	d.Mentions = append(d.Mentions, m)
	return true
}

// isOnlyName reports whether a figure merely names or numbers something: the 2
// of "Series 2", the 18 of "18-24", the 1 of "image1.png".
func isOnlyName(p *doc.Paragraph, f figure.Figure) bool {
	bare := f.Unit == figure.None && f.Scale == 0
	switch p.Form {
	case doc.Label:
		return p.Host != nil && (bare || p.Datum.Point >= 0)
	case doc.Description:
		extension := strings.ToLower(path.Ext(p.Text))
		isFile := slices.Contains([]string{".png", ".jpg", ".jpeg", ".gif", ".emf", ".wmf", ".svg", ".tif", ".tiff", ".bmp"}, extension)
		return isFile || strings.Contains(p.Text, "://") || bare && f.Decimals == 0 && len(strings.Fields(p.Text)) <= 2
	default:
		return false
	}
}

// whereStored says where a part of a chart, a description or a cell is.
func (d *Document) whereStored(paragraph int) string {
	p := &d.Paragraphs[paragraph]
	if p.Host == nil {
		where := "sheet " + p.Datum.Sheet + ", cell " + p.Datum.Cell
		if at, ok := d.bodyCell(p); ok {
			grid := d.Grids[at.Table]
			names := []string{nameOf(&grid.Rows[at.Row], " / ", ""), nameOf(&grid.Cols[at.Col], " ", "")}
			if label := strings.Trim(strings.Join(names, ", "), ", "); label != "" {
				where += " (" + label + ")"
			}
		}
		return where
	}
	if p.On != nil {
		return d.whereStored(*p.On) + ", data label"
	}
	parts := []string{d.WhereHost(paragraph)}
	switch point := p.Datum; {
	case p.Form == doc.Description:
		return parts[0]
	case point == nil:
		parts = append(parts, p.Shape)
	case point.Point < 0:
		parts = append(parts, "name of series "+shorten(point.Series))
	case p.Form == doc.Label:
		parts = append(parts, "category "+shorten(point.Category))
	default:
		if name := strings.TrimSpace(shorten(point.Series) + " " + point.Measure); name != "" {
			parts = append(parts, "series "+name)
		}
		parts = append(parts, cmp.Or(shorten(point.Category), "point "+strconv.Itoa(point.Point+1)))
	}
	return strings.Join(parts, ", ")
}

// WhereHost names the chart or the description that a paragraph is part of: "slide 3, Revenue chart".
func (d *Document) WhereHost(paragraph int) string {
	p := &d.Paragraphs[paragraph]
	var parts []string
	heading := shorten(d.innermostHeading(paragraph))
	if p.Slide > 0 {
		parts = append(parts, "slide "+strconv.Itoa(p.Slide))
	}
	if p.Story != doc.Body {
		parts = append(parts, string(p.Story))
	} else if p.Slide == 0 && heading != "" {
		parts = append(parts, heading)
	}
	if p.Host.Plot < 0 {
		return strings.Join(append(parts, "description of "+cmp.Or(shorten(p.Shape), "a picture")), ", ")
	}
	plot := &d.Plots[p.Host.Plot]
	name := shorten(cmp.Or(plot.Title, d.captionOf(p), plot.Name))
	if !strings.Contains(strings.ToLower(name), "chart") {
		name = strings.TrimSpace(name + " chart")
	}
	return strings.Join(append(parts, name), ", ")
}
