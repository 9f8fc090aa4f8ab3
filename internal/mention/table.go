package mention

import (
	"slices"
	"strings"
	"unicode"

	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/figure"
	"github.com/tieout/tieout/internal/office/doc"
	"github.com/tieout/tieout/internal/sheet"
)

// table is what is known of one table of the document.
type table struct {
	// grids are indexes into Document.Grids, from top to bottom.
	grids []int
	// name is its caption, or "".
	name string
	// signs are by index into its cells.
	signs map[int]signs
	// figuredCols marks the columns that hold a number that cannot be a year.
	figuredCols map[int]bool
}

// signs are what stands before and after an amount in cells of their own.
type signs struct{ before, after string }

// lend gives f the unit that its neighbours print. Its text stays its own, and
// so does its sign: a bracket in another cell cannot be rewritten with it.
func (s signs) lend(f *figure.Figure) {
	if f.Unit != figure.None || s == (signs{}) {
		return
	}
	if whole, ok := figure.Parse(strings.Trim(s.before, "(")+"1"+strings.Trim(s.after, ")"), figure.Options{InTable: true}); ok {
		f.Unit, f.Currency = whole.Unit, whole.Currency
	}
}

// InBrackets reports whether the bracket that makes m negative stands in a cell of its own.
func (d *Document) InBrackets(m Mention) bool {
	cell := d.Paragraphs[m.Paragraph].Cell
	return m.Grid != nil && strings.Contains(d.tables[cell.Table].signs[cell.Cell].before, "(")
}

// CellsBeside returns the texts of the cells to the left and right of a figure
// in a table's body. The first of a row is its heading, and is left out.
func (d *Document) CellsBeside(m Mention) (texts []string) {
	p := &d.Paragraphs[m.Paragraph]
	if m.Grid == nil || p.Form != doc.Prose {
		return nil
	}
	cells := d.Tables[p.Cell.Table].Cells
	for _, i := range [...]int{p.Cell.Cell - 1, p.Cell.Cell + 1} {
		if i >= 0 && i < len(cells) && cells[i].Row == cells[p.Cell.Cell].Row && cells[i].Col > 0 {
			texts = append(texts, strings.TrimSpace(d.cellText(&cells[i])))
		}
	}
	return texts
}

func (d *Document) readTables() {
	d.Grids = make([]*fact.Table, len(d.Tables))
	d.tables = make([]table, len(d.Tables))
	if d.Kind == doc.Excel {
		d.readSheets()
		return
	}
	for i := range d.Tables {
		if d.Tables[i].Stored {
			continue
		}
		frame := fact.Frame{HeaderRows: d.Tables[i].HeaderRows, Habit: d.Habit}
		d.tables[i].name, frame.Title, frame.Notes = d.caption(i)
		d.addGrids(i, fact.ReadFramed(d.File, d.sheetOf(i), frame))
	}
	d.readCharts()
}

func (d *Document) addGrids(index int, grids []*fact.Table) {
	t := &d.tables[index]
	for n, grid := range grids {
		if n == 0 {
			d.Grids[index], t.grids = grid, []int{index}
		} else {
			d.Grids, t.grids = append(d.Grids, grid), append(t.grids, len(d.Grids))
		}
	}
}

// maxColumns is as many as a sheet can have.
const maxColumns = 1 << 14

// sheetOf sets a table's text out as a sheet.
func (d *Document) sheetOf(index int) *sheet.Sheet {
	cells := d.Tables[index].Cells
	texts := make([]string, len(cells))
	for i := range cells {
		texts[i] = d.cellText(&cells[i])
	}
	d.tables[index].signs = joinSigns(cells, texts)
	s := &sheet.Sheet{Strings: texts, Styles: []sheet.Style{{}}, Cells: make([]sheet.Cell, 0, len(cells))}
	styles := map[sheet.Style]int{{}: 0}
	for i, c := range cells {
		if texts[i] == "" || c.Col >= maxColumns {
			continue
		}
		style := sheet.Style{Bold: c.Bold, Indent: (max(0, c.Indent) + 2) / 4}
		if _, ok := styles[style]; !ok {
			styles[style], s.Styles = len(s.Styles), append(s.Styles, style)
		}
		s.Cells = append(s.Cells, sheet.Cell{Kind: sheet.Text, Row: int32(c.Row), Col: uint16(c.Col), String: int32(i), Style: int32(styles[style])})
		if c.RowSpan > 1 || c.ColSpan > 1 {
			s.Merges = append(s.Merges, sheet.Area{Top: c.Row, Left: c.Col, Bottom: c.Row + c.RowSpan - 1, Right: c.Col + c.ColSpan - 1})
		}
	}
	alignSpanned(s)
	return s
}

// cellText keeps a typed indent, and drops note marks.
func (d *Document) cellText(c *doc.Cell) string {
	var parts []string
	for _, i := range c.Paragraphs {
		if text := visible(&d.Paragraphs[i]); strings.TrimSpace(text) != "" {
			parts = append(parts, strings.TrimRightFunc(text, unicode.IsSpace))
		}
	}
	return strings.Join(parts, "\n")
}

// joinSigns moves each currency sign, bracket and percent sign that has a cell
// of its own into the text of the amount beside it.
func joinSigns(cells []doc.Cell, texts []string) map[int]signs {
	joined := map[int]signs{}
	isAmount := func(i, beside int) bool {
		if i < 0 || i >= len(cells) || cells[i].Row != cells[beside].Row {
			return false
		}
		text := strings.TrimSpace(texts[i])
		return text != "" && strings.Trim(text, "0123456789.,()-–—− \u00a0$€£") == "" && !isSignBefore(text) && text != ")"
	}
	for i := range cells {
		text := strings.TrimSpace(texts[i])
		switch {
		case isSignBefore(text) && isAmount(i+1, i):
			joined[i+1] = signs{before: text}
			texts[i], texts[i+1] = "", text+strings.TrimSpace(texts[i+1])
		case isSignAfter(text) && (isAmount(i-1, i) || joined[i-1].before != "" && cells[i-1].Row == cells[i].Row) && !isYear(texts[i-1]):
			joined[i-1] = signs{before: joined[i-1].before, after: text}
			texts[i-1], texts[i] = texts[i-1]+text, ""
		}
	}
	return joined
}

func isSignBefore(text string) bool {
	rest := strings.TrimLeft(strings.TrimSuffix(text, "("), "ACHKNSUZ")
	return text == "(" || rest == "$" || rest == text && (text == "€" || text == "£" || text == "¥" || text == "₹")
}

func isSignAfter(text string) bool { return text == ")" || text == "%" || text == ")%" || text == "%)" }

func isYear(text string) bool {
	text = strings.TrimSpace(text)
	return len(text) == 4 && (strings.HasPrefix(text, "19") || strings.HasPrefix(text, "20")) && strings.Trim(text, "0123456789") == ""
}

// alignSpanned moves an amount that is merged over its column of signs into the
// column that holds the other amounts.
func alignSpanned(s *sheet.Sheet) {
	if len(s.Merges) == 0 {
		return
	}
	wide := map[[2]int]int{}
	for i, area := range s.Merges {
		if area.Right == area.Left+1 {
			wide[[2]int{area.Top, area.Left}] = i
		}
	}
	amounts := map[int]bool{} // the columns with an amount that is not merged
	for _, c := range s.Cells {
		if _, merged := wide[[2]int{int(c.Row), int(c.Col)}]; !merged && isAmountText(s.Strings[c.String]) {
			amounts[int(c.Col)] = true
		}
	}
	for i := range s.Cells {
		c := &s.Cells[i]
		merge, merged := wide[[2]int{int(c.Row), int(c.Col)}]
		if merged && !amounts[int(c.Col)] && amounts[int(c.Col)+1] && isAmountText(s.Strings[c.String]) {
			c.Col++
			s.Merges[merge].Left++
		}
	}
}

func isAmountText(text string) bool {
	return !strings.ContainsFunc(text, unicode.IsLetter) && !isYear(text)
}

// gridOf returns the index in Grids of the part of a table that a cell's row is in or under.
func (d *Document) gridOf(cell *doc.CellRef) (int, *doc.Cell, bool) {
	c, grids := &d.Tables[cell.Table].Cells[cell.Cell], d.tables[cell.Table].grids
	n, found := slices.BinarySearchFunc(grids, c.Row, func(grid, row int) int { return d.Grids[grid].Rows[0].Index - row })
	if !found {
		n--
	}
	if n < 0 {
		return 0, c, false
	}
	return grids[n], c, true
}

// bodyCell returns the place of a paragraph that is under column headings and beside a row's.
func (d *Document) bodyCell(p *doc.Paragraph) (GridRef, bool) {
	if p.Cell == nil {
		return GridRef{}, false
	}
	if d.Kind == doc.Excel {
		return d.sheetBodyCell(p.Cell)
	}
	grid, c, ok := d.gridOf(p.Cell)
	for col := c.Col; ok && col < c.Col+min(max(c.ColSpan, 1), 2); col++ {
		if row, col, ok := d.Grids[grid].Locate(c.Row, col); ok {
			return GridRef{grid, row, col}, true
		}
	}
	return GridRef{}, false
}

// isReference reports whether a paragraph is only a note's number, an account's or a row's.
func (d *Document) isReference(p *doc.Paragraph) bool {
	if p.Cell == nil || p.Form != doc.Prose || strings.Trim(p.Text, "0123456789.,-()abc ") != "" {
		return false
	}
	grid, c, ok := d.gridOf(p.Cell)
	if !ok {
		return false
	}
	_, found := slices.BinarySearch(d.Grids[grid].References, c.Col)
	return found
}

// isValue reports whether the first of a body paragraph's figures is what its
// cell is there to show, as in "1.3 years" or "$4m (up 3%)", and not part of a remark.
func (d *Document) isValue(p *doc.Paragraph, at GridRef, figures []figure.Figure) bool {
	if _, ok := d.Grids[at.Table].Fact(at.Row, at.Col); ok {
		return true
	}
	before, after := p.Text[:figures[0].Start], p.Text[figures[0].End:]
	isShort := len(after) <= 16 && len(figures) == 1 || strings.HasPrefix(strings.TrimSpace(after), "(")
	return isShort && len(strings.Fields(before)) <= 2 && !strings.ContainsFunc(before, unicode.IsUpper)
}

// amongFigures reports whether a number that looks like a year stands in a
// column of other figures. In a row called "Year founded" it is a year all the same.
func (d *Document) amongFigures(index int, at GridRef) bool {
	t, grid := &d.tables[index], d.Grids[at.Table]
	if t.figuredCols == nil {
		t.figuredCols = map[int]bool{}
		for _, g := range t.grids {
			for f := range d.Grids[g].Facts() {
				if !f.Nil && !isYear(f.Table.Sheet.Text(f.Cell())) {
					t.figuredCols[f.Table.Cols[f.Col].Index] = true
				}
			}
		}
	}
	row := &grid.Rows[at.Row]
	return t.figuredCols[grid.Cols[at.Col].Index] && (!row.Named() || !namesYear(row.Path[len(row.Path)-1]))
}

func namesYear(label string) bool {
	switch strings.ToLower(label) {
	case "year", "base year", "start year", "launch year", "year founded", "year opened", "year acquired", "year built",
		"year of birth", "founded", "established", "maturity":
		return true
	}
	return false
}
