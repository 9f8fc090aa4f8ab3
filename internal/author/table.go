package author

import (
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/author/fill"
	"github.com/tieout/tieout/internal/author/spec"
	"github.com/tieout/tieout/internal/office/compose"
)

const tableExample = `{"type": "table", "header": ["Region", "Q3 2026"], "rows": [["Europe", "{europe:$0.0M}"]]} or {"type": "table", "from": "model.xlsx!Regions!B5:D9"}`

func (b *builder) table(block spec.Block, headings []string) []compose.Block {
	var t compose.Table
	switch {
	case (block.From == "") == (len(block.Rows) == 0), block.From != "" && block.Header != nil:
		b.faults.AddLike(spec.BadSpec, block.At, tableExample, "a table has either a header and rows, or from")
		return nil
	case block.From != "":
		t = b.tableFrom(block, headings)
	default:
		t = b.typedTable(block, headings)
	}
	if len(t.Rows) == 0 {
		return nil
	}
	if len(t.Rows[0].Cells) > maxColumns {
		b.faults.AddLike(spec.TooLarge, block.At, tableExample, "a table has at most %d columns", maxColumns)
		return nil
	}
	return []compose.Block{t}
}

// factName returns the name in "{rev:0.0}", or all of a text that is no slot.
func factName(text string) (name, format string) {
	name, format, _ = strings.Cut(strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(text), "{"), "}"), ":")
	return strings.TrimSpace(name), strings.TrimSpace(format)
}

func (b *builder) typedTable(block spec.Block, headings []string) (t compose.Table) {
	header, rows := block.Header, block.Rows
	hasSlot := func(text string) bool { return strings.Contains(text, "{") }
	if len(header) == 0 && len(rows) > 1 && !slices.ContainsFunc(rows[0].Cells, hasSlot) {
		header, rows = rows[0].Cells, rows[1:]
	}
	width := len(header)
	if width > 0 {
		var row compose.Row
		for i, text := range header {
			row.Cells = append(row.Cells, compose.TableCell{Text: b.text(index(block.At+".header", i), text, fill.Around{Headings: headings})})
		}
		t.Rows, t.HeaderRows, headings = append(t.Rows, row), 1, under(header[0], headings)
	} else {
		width = len(rows[0].Cells)
	}
	// A row is sorted by a cell that is one slot and no more: its first such, unless the block names a column.
	key, keys, keyColumns := b.sortKey(block, header, -1), make([]*fill.Quantity, len(rows)), make([]int, len(rows))
	for i := 0; i < len(rows) && block.Sort != ""; i++ {
		for col, text := range rows[i].Cells {
			name, format := factName(text)
			if strings.HasPrefix(text, "{") && strings.Count(text, "{") == 1 && strings.HasSuffix(text, "}") && format != "name" && (key < 0 || key == col) {
				keys[i], keyColumns[i] = b.Fact(index(rows[i].At, col), name), col
				break
			}
		}
	}
	isTotal := func(i int) bool {
		return rows[i].Total || len(rows[i].Cells) > 0 && strings.EqualFold(strings.TrimSpace(rows[i].Cells[0]), "total")
	}
	for _, i := range b.chosen(block, keys, isTotal) {
		given := rows[i]
		if len(given.Cells) == 0 || len(given.Cells) != width && len(given.Cells) != 1 {
			b.faults.AddLike(spec.BadSpec, given.At, tableExample, "this row has %d cells, and the table %d columns", len(given.Cells), width)
			continue
		}
		row := compose.Row{Total: isTotal(i), Indent: min(max(given.Indent, 0), 3)}
		for col, text := range given.Cells {
			around := fill.Around{Headings: headings, InTable: col > 0}
			if col > 0 {
				around.Labels = []string{given.Cells[0]}
			}
			if col > 0 && col < len(header) {
				around.Labels = append(around.Labels, header[col])
			}
			var filled fill.Filled
			if _, format := factName(text); keys[i] != nil && col == keyColumns[i] {
				filled = b.Figure(index(given.At, col), keys[i], format, around)
			} else {
				filled = b.Filler.Text(index(given.At, col), text, around)
			}
			row.Cells = append(row.Cells, compose.TableCell{Text: b.whole(filled)})
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}

func (b *builder) tableFrom(block spec.Block, headings []string) (t compose.Table) {
	at := block.At + ".from"
	area := b.Area(at, block.From, headings)
	if area == nil {
		return t
	}
	unit := area.Unit
	if fill.ScalesItself(block.Format) {
		unit = ""
	}
	header := compose.RowOf(unit)
	var names []string
	for _, col := range area.Cols {
		names = append(names, col.Label)
		header.Cells = append(header.Cells, compose.TableCell{Text: b.whole(b.Label(at, col.Label))})
	}
	t.Rows, t.HeaderRows = []compose.Row{header}, 1
	key, keys := b.sortKey(block, names, 0), make([]*fill.Quantity, len(area.Rows))
	for i := range keys {
		keys[i] = area.Cells[i][key]
	}
	for _, i := range b.chosen(block, keys, func(i int) bool { return area.Rows[i].Total }) {
		area.Cells[i][key] = keys[i]
		row := compose.RowOf(b.whole(b.Label(at, area.Rows[i].Label)))
		row.Total = area.Rows[i].Total || area.IsBold(i)
		for col, q := range area.Cells[i] {
			text := ""
			if q != nil {
				around, format := fill.Around{Labels: []string{area.Rows[i].Label, area.Cols[col].Label}, Headings: headings, InTable: true, Copied: true}, ""
				if area.Scales(q) {
					around.Headings = under(unit, headings)
				}
				if area.Suits(q, block.Format) {
					format = block.Format
				}
				text = b.whole(b.Figure(at, q, format, around))
			}
			row.Cells = append(row.Cells, compose.TableCell{Text: text})
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}
