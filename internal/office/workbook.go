package office

import (
	"github.com/tieout/tieout/internal/office/doc"
	"github.com/tieout/tieout/internal/office/flow"
	"github.com/tieout/tieout/internal/office/opc"
	"github.com/tieout/tieout/internal/office/slot"
	"github.com/tieout/tieout/internal/office/xlsx"
	"github.com/tieout/tieout/internal/sheet"
	"github.com/tieout/tieout/internal/sheet/numfmt"
)

// readWorkbook reads a workbook as a document: a table for each sheet, and a
// paragraph for each cell that someone typed. Formulas are not listed, so no edit can reach one.
func readWorkbook(pkg *opc.Package) (*flow.Text, error) {
	file, _, err := xlsx.Open(pkg, slot.MaxBookXML)
	if err != nil {
		return nil, err
	}
	r, book := flow.NewReader(pkg, doc.Excel), slot.Whole(file)
	r.Created = pkg.HasProperty(xlsx.TargetMarker)
	formats := map[int32]*numfmt.Format{}
	for index, s := range file.Sheets {
		table := r.AddTable()
		r.Tables[table].Stored, r.Tables[table].Sheet = true, s
		for i, c := range s.Cells {
			if formats[c.Style] == nil {
				formats[c.Style] = numfmt.Compile(s.Styles[c.Style].Format)
			}
			at := xlsx.Address{Sheet: index, Row: int(c.Row), Col: int(c.Col)}
			typed := &slot.Slot{Format: formats[c.Style], Date1904: s.Date1904, Book: book, Locate: func(*xlsx.File) (xlsx.Address, string) { return at, "" }}
			form, ok := fill(typed, s, c)
			if !ok || r.Stopped() {
				continue
			}
			p := r.AddCell(flow.Place{}, table, doc.Cell{Row: at.Row, Col: at.Col, RowSpan: 1, ColSpan: 1}).Paragraph
			p.Part, p.Index, p.Form, p.Story = file.Part(index), i, form, doc.Body
			p.Datum = &doc.Datum{Value: c.Number, Sheet: s.Name, Cell: sheet.Address(at.Row, at.Col)}
			if c.Kind == sheet.Date {
				p.Datum.DateFormat = typed.Format.Code()
			}
			r.AddWhole(p, typed)
			r.Tables[table].Rows = at.Row + 1
		}
	}
	return r.Finish()
}

// fill gives a slot the content of a cell, if that is a typed number, date or text.
func fill(typed *slot.Slot, s *sheet.Sheet, c sheet.Cell) (doc.Form, bool) {
	typed.Number, typed.IsNumber = c.Number, c.Kind != sheet.Text
	switch {
	case c.Flags&sheet.Formula != 0:
	case c.Kind == sheet.Number:
		typed.Kind = slot.Amount
		return doc.Number, true
	case c.Kind == sheet.Date:
		typed.Kind = slot.Formatted
		return doc.Label, true
	case c.Kind == sheet.Text:
		typed.Text = s.Strings[c.String]
		return doc.Label, true
	}
	return 0, false
}
