package author

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tieout/tieout/internal/author/fill"
	"github.com/tieout/tieout/internal/author/spec"
	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/office/compose"
	"github.com/tieout/tieout/internal/office/opc"
	"github.com/tieout/tieout/internal/office/xlsx"
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/sheet"
	"github.com/tieout/tieout/internal/sheet/a1"
	"github.com/tieout/tieout/internal/sheet/numfmt"
	"github.com/tieout/tieout/internal/source"
)

// The limits of a workbook.
const (
	maxSheets = 50
	maxCells  = 200_000
)

const sheetExample = `{"name": "Market", "header": ["", "2026"], "rows": [["Units sold", {"input": 1200, "source": "Trade survey", "name": "units"}], ["Per month", {"formula": "=B2/12"}]]}`

// IsTarget reports whether a file is a workbook that was created with tied cells. It is kept in step, and is no source.
func IsTarget(data []byte) bool { return opc.HasProperty(data, xlsx.TargetMarker) }

// Input is a number that a spec typed into a workbook.
type Input struct {
	fact.Ref
	Label, Text string
	// Source is where the spec says that it comes from.
	Source   string
	Estimate bool
}

// numberCell is an input or a formula, at its place.
type numberCell struct {
	spec.Cell
	sheet, row, col int
}

// Tied lists the cells of a workbook that are copied from a source.
func (f *File) Tied() (refs []fact.Ref) {
	for i, tie := range f.ties {
		if at := f.Text.Paragraphs[f.Text.Mentions[i].Paragraph].Datum; tie != nil && at != nil && at.Cell != "" {
			refs = append(refs, fact.Ref{File: f.Name, Sheet: at.Sheet, Cell: at.Cell})
		}
	}
	slices.SortFunc(refs, func(a, b fact.Ref) int { return strings.Compare(a.String(), b.String()) })
	return refs
}

func (b *builder) workbook() {
	book, cells := compose.Workbook{Brand: b.brand}, 0
	for _, s := range b.spec.Sheets {
		for _, row := range s.Rows {
			cells += len(row.Cells)
			if len(row.Cells) >= a1.MaxColumns {
				cells = maxCells + 1
			}
		}
	}
	if len(b.spec.Sheets) > maxSheets || cells > maxCells {
		b.faults.Add(spec.TooLarge, b.spec.At+".sheets", "a workbook has at most %d sheets and %d cells", maxSheets, maxCells)
		return
	}
	var numbers []numberCell
	for n, s := range b.spec.Sheets {
		b.checkSheetName(s, book.Sheets)
		made, own := b.sheet(s, n)
		book.Sheets, numbers = append(book.Sheets, made), append(numbers, own...)
	}
	if b.drawnOn != nil {
		book.Marker = xlsx.TargetMarker
	}
	if b.calculate(&book, numbers) {
		b.nameNumbers(book, numbers)
	}
	if b.Facts != nil && book.Marker == "" {
		others := slices.DeleteFunc(slices.Clone(b.Filler.Sources.Sources), func(s *fact.Source) bool { return s.File == b.File.Name })
		b.Filler.Sources = fact.NewSet(append(others, b.Facts)...)
	} else if b.faults.Count() == 0 {
		b.readBack(false)
	}
}

func (b *builder) checkSheetName(s spec.Sheet, others []compose.Sheet) {
	const longest = 31
	switch name := s.Name; {
	case strings.TrimSpace(name) == "" || utf8.RuneCountInString(name) > longest || strings.ContainsAny(name, "[]:*?/\\\n\t") || strings.Trim(name, "'") != name || strings.EqualFold(name, "History"):
		b.faults.AddLike(spec.BadSpec, s.At+".name", `"name": "Market"`, "Excel takes up to %d characters for a sheet's name, with none of [ ] : * ? / \\", longest)
	case slices.ContainsFunc(others, func(other compose.Sheet) bool { return strings.EqualFold(other.Name, name) }):
		b.faults.AddLike(spec.BadSpec, s.At+".name", `"name": "Market"`, "another sheet has this name")
	}
}

func isText(c spec.Cell) bool { return c.Fact == "" && c.Formula == "" && c.Input == nil }

func (b *builder) sheet(s spec.Sheet, n int) (made compose.Sheet, numbers []numberCell) {
	made.Name = s.Name
	text := func(at, given string, col int, around fill.Around) string {
		filled := b.Filler.Name(at, given)
		if col > 0 && len(made.Rows) >= made.FrozenRows && made.FrozenRows > 0 || strings.Contains(given, "{") {
			filled = b.Filler.Text(at, given, around)
		}
		for _, slot := range filled.Slots {
			b.placed = append(b.placed, placed{slot, spot{part: s.Name, cell: sheet.Address(len(made.Rows), col)}, slot.Start})
			b.drawOn(slot.Tie)
		}
		return filled.Text
	}
	if s.Title != "" || s.Note != "" {
		made.Rows = append(made.Rows, []any{cellOf(text(s.At+".title", s.Title, 0, fill.Around{}), compose.TitleLook)})
		made.Rows = append(made.Rows, []any{cellOf(text(s.At+".note", s.Note, 0, fill.Around{}), compose.NoteLook)})
	}
	header, rows := s.Header, s.Rows
	if len(header) == 0 && len(rows) > 1 && len(rows[0].Cells) > 1 && !slices.ContainsFunc(rows[0].Cells, func(c spec.Cell) bool { return !isText(c) }) {
		for _, c := range rows[0].Cells {
			header = append(header, c.Text)
		}
		rows = rows[1:]
	}
	top, headings := len(made.Rows), under(s.Note, under(s.Title, nil))
	if len(header) > 0 {
		cells := make([]any, len(header))
		for col, heading := range header {
			c := cellOf(text(index(s.At+".header", col), heading, col, fill.Around{}), compose.HeaderLook)
			c.Right = col > 0
			cells[col] = c
		}
		made.Rows, made.FrozenRows, headings = append(made.Rows, cells), top+1, under(header[0], headings)
	}
	for _, row := range rows {
		cells := make([]any, len(row.Cells))
		for col, given := range row.Cells {
			around := fill.Around{Labels: []string{row.Cells[0].Text}, Headings: headings, InTable: col > 0}
			if col < len(header) {
				around.Labels = append(around.Labels, header[col])
			}
			c := b.numberIn(given, spot{part: s.Name, cell: sheet.Address(len(made.Rows), col)}, around)
			if isText(given) {
				c = cellOf(text(given.At, given.Text, col, around), compose.PlainLook)
			} else if given.Fact == "" {
				numbers = append(numbers, numberCell{given, n, len(made.Rows), col})
			}
			if row.Total && c.Look == compose.PlainLook {
				c.Look = compose.TotalLook
			}
			cells[col] = c
		}
		made.Rows = append(made.Rows, cells)
	}
	addSources(&made, numbers)
	return made, numbers
}

func cellOf(text string, look compose.Look) compose.Cell {
	if text == "" {
		return compose.Cell{Look: look}
	}
	return compose.Cell{Value: text, Look: look}
}

// numberIn makes a tied cell, a formula or an input.
func (b *builder) numberIn(given spec.Cell, at spot, around fill.Around) (c compose.Cell) {
	kinds := 0
	for _, is := range []bool{given.Text != "", given.Fact != "", given.Formula != "", given.Input != nil} {
		if is {
			kinds++
		}
	}
	if kinds > 1 || given.Input == nil && (given.Estimate || given.Source != "") || given.Name != "" && given.Input == nil && given.Formula == "" {
		b.faults.AddLike(spec.BadSpec, given.At, sheetExample, "a cell is one of text, fact, formula and input; only an input has a source, and only it or a formula a name")
	}
	if id, format := factName(given.Fact); id != "" {
		stored := b.InCell(given.At, b.Fact(given.At, id), cmp.Or(given.Format, format), around)
		b.placed = append(b.placed, placed{Slot: fill.Slot{At: given.At, Tie: stored.Tie}, spot: at})
		b.drawOn(stored.Tie)
		return compose.Cell{Value: stored.Value, Format: stored.Format}
	}
	if code, ok := fill.ExcelCode(given.Format); ok {
		c.Format = code
		b.CheckScale(given.At+".format", given.Format, around)
	} else if given.Format != "" && given.Format != "General" {
		b.faults.AddLike(spec.BadFormat, given.At+".format", `#,##0, $#,##0.00, 0.0%, 0.0x or (#,##0)`, "%q is not a format", given.Format)
	}
	if c.Formula = strings.TrimPrefix(strings.TrimSpace(given.Formula), "="); given.Input != nil {
		if c.Value, c.Look = *given.Input, compose.InputLook; given.Estimate {
			c.Look = compose.EstimateLook
		}
	}
	return c
}

// addSources says under the table where its inputs come from, and what their colours mean.
func addSources(made *compose.Sheet, numbers []numberCell) {
	var sources []string
	cells, legend := map[string][]string{}, ""
	for _, c := range numbers {
		if c.Estimate {
			legend = "Note: blue numbers are typed inputs. Those in italics on yellow are estimates."
		} else if c.Input != nil {
			legend = cmp.Or(legend, "Note: blue numbers are typed inputs.")
		}
		if c.Source != "" {
			if cells[c.Source] == nil {
				sources = append(sources, c.Source)
			}
			label, _ := made.Rows[c.row][0].(compose.Cell).Value.(string)
			if label = cmp.Or(label, sheet.Address(c.row, c.col)); !slices.Contains(cells[c.Source], label) {
				cells[c.Source] = append(cells[c.Source], label)
			}
		}
	}
	if legend != "" {
		made.Rows = append(made.Rows, nil, []any{cellOf(legend, compose.NoteLook)})
	}
	for _, source := range sources {
		made.Rows = append(made.Rows, []any{cellOf("Source: "+source+" ("+strings.Join(cells[source][:min(len(cells[source]), 6)], "; ")+")", compose.NoteLook)})
	}
}

// calculate saves each formula's value, so that whatever reads the file finds one, and writes the file.
func (b *builder) calculate(book *compose.Workbook, numbers []numberCell) bool {
	read := func() *sheet.Workbook {
		var calculated *sheet.Workbook
		var err error
		if b.Data, err = book.Bytes(); err == nil {
			calculated, err = source.Read("new.xlsx", b.Data, source.Options{DecimalMark: b.Project.DecimalMark})
		}
		if err != nil && b.faults.Count() == 0 {
			b.refuse(spec.BadSpec, b.spec.At+".sheets", err)
		}
		return calculated
	}
	calculated := read()
	for _, n := range numbers {
		if calculated == nil || n.Formula == "" {
			continue
		}
		grid, c := calculated.Sheets[n.sheet], book.Sheets[n.sheet].Rows[n.row][n.col].(compose.Cell)
		b.checkReferences(book, n)
		// Excel multiplies by 100 for a per cent sign, and for no other unit.
		if usual := formatOfSum(book, n); n.Format == "" {
			c.Format = usual
		} else if strings.Contains(usual, "%") && !strings.Contains(c.Format, "%") && strings.Contains(c.Format, `"`) {
			b.faults.AddLike(spec.UnitScale, n.At+".format", `{"formula": "=(C5-B5)*100", "format": "0.0pp"}`,
				"its cells are percentages, which are stored as fractions, so %s would show it too small; multiply it, or use 0.0%%", n.Format)
		}
		switch result, _ := grid.At(n.row, n.col); {
		case reachesOut(c.Formula):
			b.faults.Add(spec.BadFormula, n.At+".formula", "a formula can use only this workbook's cells, and no other file, program or address")
		case result.Kind == sheet.Number:
			c.Value = result.Number
		case result.Kind == sheet.Text:
			c.Value = grid.Strings[result.String]
		case result.Kind == sheet.Bool:
			c.Value = result.Number != 0
		case result.Kind == sheet.Unknown:
			b.faults.Add(spec.BadFormula, n.At+".formula", "%s cannot be worked out: %s", sheet.Address(n.row, n.col), grid.Strings[result.String])
		default:
			b.faults.Add(spec.BadFormula, n.At+".formula", "%s comes to %s", sheet.Address(n.row, n.col), cmp.Or(grid.Text(result), "nothing"))
		}
		c.Formula = withPrefixes(c.Formula)
		book.Sheets[n.sheet].Rows[n.row][n.col] = c
	}
	for i := range book.Sheets {
		book.Sheets[i].Widths = widthsOf(book.Sheets[i])
	}
	if calculated != nil {
		calculated = read()
	}
	if calculated != nil {
		b.Facts = fact.Read(b.File.Name, calculated)
	}
	return calculated != nil
}

// widthsOf fits each column to its longest cell. A title or a note may run on over the empty cells beside it.
func widthsOf(s compose.Sheet) (widths []float64) {
	const least, most = 11, 60
	formats := map[string]*numfmt.Format{}
	for _, row := range s.Rows {
		for col, value := range row {
			c := value.(compose.Cell)
			text, _ := c.Value.(string)
			if number, isNumber := c.Value.(float64); isNumber {
				if formats[c.Format] == nil {
					formats[c.Format] = numfmt.Compile(c.Format)
				}
				text = string(formats[c.Format].Append(nil, number, false))
			}
			if col == len(widths) {
				widths = append(widths, least)
			}
			if length := float64(utf8.RuneCountInString(text))*1.1 + 3; len(row) > 1 {
				widths[col], c.Wraps = max(widths[col], min(length, most)), length > most
				row[col] = c
			}
		}
	}
	return widths
}

// nameNumbers lists the workbook's inputs, and makes a fact of each number that has a name.
func (b *builder) nameNumbers(book compose.Workbook, numbers []numberCell) {
	own := fact.NewSet(b.Facts)
	for _, n := range numbers {
		ref, grid := fact.Ref{File: b.File.Name, Sheet: book.Sheets[n.sheet].Name, Cell: sheet.Address(n.row, n.col)}, b.Facts.Workbook.Sheets[n.sheet]
		cell, isFact := own.At(ref)
		stored, _ := grid.At(n.row, n.col)
		shown := grid.Text(stored)
		// A formula may round to nothing. If its format ends in a scale or in points, it is likelier to be in the wrong one.
		mustShow := n.Input != nil && *n.Input != 0 || stored.Kind == sheet.Number && math.Abs(stored.Number) > 1e-9 && strings.TrimRightFunc(n.Format, unicode.IsLetter) != n.Format
		if mustShow && !strings.ContainsAny(shown, "123456789") {
			b.faults.AddLike(spec.FormatLosesValue, n.At+".format", `{"input": 12300000, "format": "$0.0M"}`, "%s would be shown as %s", say.Number(stored.Number), shown)
		}
		if n.Input != nil {
			input := Input{Ref: ref, Text: shown, Source: n.Source, Estimate: n.Estimate}
			if isFact {
				input.Label = cell.Label()
			} else {
				b.faults.AddLike(spec.NotLocatable, n.At, sheetExample, "%s would be read as a heading or a code, not as a number; give it a heading above and a label to its left", ref.Cell)
			}
			b.Inputs = append(b.Inputs, input)
		}
		switch declared := (spec.Fact{Place: n.Place, ID: n.Name}); {
		case n.Name == "":
		case book.Marker != "":
			b.faults.AddLike(spec.BadSpec, n.At+".name", `{"total": ["emea", "apac"]}`, "a workbook with tied cells is kept in step, and is no source; work the fact out from the original cells, or put inputs in a workbook of their own")
			b.DeclareFaulty(declared)
		case isFact:
			b.DeclareCell(declared, cell)
		default:
			if b.DeclareFaulty(declared); b.faults.Count() == 0 {
				b.faults.AddLike(spec.NotLocatable, n.At, sheetExample, "%s is not a number of a table; give it a heading above and a label to its left", ref.Cell)
			}
		}
	}
}
