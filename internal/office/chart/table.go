package chart

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/office/doc"
	"github.com/tieout/tieout/internal/office/slot"
	"github.com/tieout/tieout/internal/office/xmltree"
)

// A series is one row of a chart's table, or a row for each of its measures.
type series struct {
	node             xmltree.Node
	name, categories *cache
	measures         []*measure
}

// A measure is the numbers of a series. Most have one; a bubble has X, Y and size.
type measure struct {
	*cache
	// role is "" for a series' values.
	role string
}

// listSeries makes a table of each run of series that share their categories.
func (ch *chart) listSeries(all []*series) {
	var groups [][]*series
	byKey := map[string]int{}
	for _, s := range all {
		s.categories.across = s.measures[0].runsAcross()
		key := s.categories.key()
		group, known := byKey[key]
		switch {
		case len(s.measures) > 1 || !known:
			if len(s.measures) == 1 {
				byKey[key] = len(groups)
			}
			groups = append(groups, []*series{s})
		default:
			groups[group][0].categories.addCopy(s.categories)
			groups[group] = append(groups[group], s)
		}
		if len(groups) == 1 && len(s.measures) == 1 {
			byKey[""] = 0 // a series with no categories is drawn against the first one's
		}
	}
	for _, group := range groups {
		ch.listTable(group)
	}
}

// table is a chart's table that is being listed.
type table struct {
	*chart
	index int
	// points has the index of the point in each column after the first, and names its category.
	points []int
	names  []string
}

func (ch *chart) listTable(group []*series) {
	t := table{chart: ch}
	categories, values := group[0].categories, 0
	for _, s := range group {
		for _, m := range s.measures {
			values += len(m.points())
			t.addColumns(m.points())
		}
	}
	for _, level := range categories.levels {
		t.addColumns(level)
	}
	slices.Sort(t.points)
	if t.points = slices.Compact(t.points); len(t.points) > maxPoints {
		ch.left = fmt.Sprintf("it has a series of more than %d points", maxPoints)
		return
	}
	if values == 0 {
		return
	}
	t.index, t.names = ch.AddTable(), make([]string, len(t.points))
	ch.plot.Tables = append(ch.plot.Tables, t.index)
	row := 0
	for depth, level := range slices.Backward(categories.levels) {
		t.listLevel(row, level, depth > 0, categories.listed)
		row++
	}
	headers := row
	for _, s := range group {
		row = t.listRows(row, s)
	}
	made := &ch.Tables[t.index]
	made.Rows, made.HeaderRows, made.Stored = row, headers, true
}

func (t *table) addColumns(points []point) {
	for _, p := range points {
		t.points = append(t.points, p.index)
	}
}

// column counts from 0 among the columns of points.
func (t *table) column(p point) int {
	col, _ := slices.BinarySearch(t.points, p.index)
	return col
}

// listLevel lists one row of categories. A label of an outer level stands over the points up to the next.
func (t *table) listLevel(row int, level []point, outer bool, listed map[int]int) {
	for i, p := range level {
		col, end := t.column(p), t.column(p)+1
		if outer {
			if end = len(t.points); i+1 < len(level) {
				end = t.column(level[i+1])
			}
		} else if p.IsNumber {
			listed[p.index] = len(t.Paragraphs)
		}
		for under := col; under < end; under++ {
			t.names[under] = strings.TrimSpace(t.names[under] + " " + oneLine([]string{p.Shown()}))
		}
		t.add(doc.Cell{Row: row, Col: 1 + col, ColSpan: end - col}, doc.Label, p.Slot, doc.Datum{Category: t.names[col], Point: p.index})
	}
}

// listRows lists a series from a row on, and returns the next row. Its name stands beside all its measures.
func (t *table) listRows(row int, s *series) int {
	var words []string
	for _, p := range s.name.points() {
		words = append(words, p.Shown())
	}
	name := oneLine(words)
	if len(words) > 0 {
		at := t.AddCell(t.at, t.index, doc.Cell{Row: row, RowSpan: len(s.measures), ColSpan: 1})
		at.Form, at.Datum = doc.Label, &doc.Datum{Series: name, Point: -1}
		for _, p := range s.name.points() {
			t.AddSlot(at, p.Slot)
		}
	}
	for _, m := range s.measures {
		for _, p := range m.points() {
			if p.Kind != slot.Amount {
				continue // text among the values is drawn as nothing
			}
			col := t.column(p)
			m.listed[p.index] = len(t.Paragraphs)
			t.add(doc.Cell{Row: row, Col: 1 + col, ColSpan: 1}, doc.Number, p.Slot, doc.Datum{Series: name, Measure: m.role, Category: t.names[col], Point: p.index})
		}
		row++
	}
	return row
}

func (t *table) add(cell doc.Cell, form doc.Form, s *slot.Slot, datum doc.Datum) {
	cell.RowSpan, datum.Value = 1, s.Number
	if s.Kind == slot.Formatted && s.Format.IsDate(s.Number, s.Date1904) {
		datum.DateFormat = cmp.Or(s.Format.Code(), "yyyy-mm-dd")
	}
	at := t.AddCell(t.at, t.index, cell)
	at.Form, at.Datum = form, &datum
	t.AddSlot(at, s)
}
