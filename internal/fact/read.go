package fact

import (
	"github.com/tieout/tieout/internal/figure"
	"github.com/tieout/tieout/internal/sheet"
)

// Read finds the tables of a workbook. Meaning is held for each row and column
// and never for each cell, so a million cells cost little.
func Read(file string, wb *sheet.Workbook) *Source {
	source := &Source{File: file, Workbook: wb}
	phrases := phrasebook{}
	var texts *texts
	for _, s := range wb.Sheets {
		if texts == nil || !texts.serves(s) {
			texts = newTexts(s.Strings, habitOf(s.Strings))
		}
		g := newGrid(s, texts, phrases)
		source.add(g, setting{})
	}
	return source
}

// Frame is what a document says about a table from outside its cells.
type Frame struct {
	Title string
	Notes []string
	// HeaderRows is how many rows the file marks as headings.
	HeaderRows int
	Habit      figure.Habit
}

// ReadFramed reads a sheet that is known to be one table of a document, as
// [Read] would. It returns several tables only if new column headings come
// half-way down, and none if the sheet holds no numbers.
func ReadFramed(file string, s *sheet.Sheet, frame Frame) []*Table {
	source := &Source{File: file, Workbook: &sheet.Workbook{Sheets: []*sheet.Sheet{s}}}
	g := newGrid(s, newTexts(s.Strings, frame.Habit), phrasebook{})
	source.add(g, setting{frame: &frame})
	return source.Tables
}

func (s *Source) add(g *grid, set setting) {
	for _, t := range g.tables(set) {
		t.File, t.source = s.File, s
		s.Tables = append(s.Tables, t)
	}
	g.phrases, g.merges = nil, nil
}

// tables reads a sheet in three steps: it is cut into regions that stand side
// by side, each region into blocks from top to bottom, and each block's columns
// and rows are then given their headings.
func (g *grid) tables(set setting) []*Table {
	regions := [][]row{g.rows()}
	if set.frame == nil {
		regions = g.regions(regions[0])
	}
	var tables []*Table
	for _, region := range regions {
		blocks := g.blocks(region, set.frame)
		var ofAll Units // the remarks at the top and the foot of a sheet may be about all its tables
		if len(blocks) > 1 {
			ofAll = g.remarks(blocks[0].above, isAside).or(g.remarks(blocks[len(blocks)-1].apart, anyLine))
		}
		for _, b := range blocks {
			t := &Table{Sheet: g.sheet, grid: g, remarked: g.remarksOn(b).or(ofAll)}
			layout := g.layout(b)
			t.Cols = g.columnLines(b, layout)
			t.Rows = g.rowLines(b, layout)
			t.References = layout.references()
			if len(t.Rows) > 0 && len(t.Cols) > 0 {
				set.describe(g, t, b)
				tables = append(tables, t)
			}
		}
	}
	return tables
}
