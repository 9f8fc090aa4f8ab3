package passage

import (
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/sheet"
)

// This file reads the shapes in which tieout's own commands and tools answer.

// field returns a field's text, or "".
func (v value) field(key string) string {
	found, _ := v.get(key)
	return found.text
}

// own reads a list of cells, figures or changes, and reports whether it was one.
func (c *cutter) own(v value) bool {
	if v.kind != list || len(v.items) == 0 {
		return false
	}
	switch first := v.items[0]; {
	case first.field("cell") != "" && first.field("label") != "" && first.field("value") != "":
		c.labelledCells(v.items)
	case first.field("where") != "" && (first.field("old") != "" || first.field("status") != ""):
		for _, item := range v.items {
			c.place(item)
		}
	default:
		_, _, isAddress := sheet.ParseAddress(first.field("cell"))
		if isAddress {
			c.grid(v.items)
		}
		return isAddress
	}
	return true
}

// grid puts cells back in their rows and columns.
func (c *cutter) grid(items []value) {
	var cells []string
	outer, at := c.title, -1
	for _, item := range items {
		name := item.field("sheet")
		row, col, ok := sheet.ParseAddress(item.field("cell"))
		if !ok || col >= maxColumns {
			continue
		}
		if at >= 0 && (row != at || name != c.title) {
			c.row(cells)
			if cells = nil; row > at+1 {
				c.row(nil)
			}
		}
		if at < 0 || name != c.title {
			c.section(name)
		}
		cells, at = put(cells, col, Exact(item.field("value"), item.field("text"))), row
	}
	c.row(cells)
	c.flush()
	c.title = outer
}

// labelledCells makes tables again of cells that come with their headings, as "row, column".
func (c *cutter) labelledCells(items []value) {
	type table struct {
		title      string
		cols, rows []string
		cells      [][]string
	}
	var tables []*table
	for _, item := range items[:min(len(items), maxColumns*2)] {
		title := item.field("title") + map[string]string{"3": "\nin thousands", "6": "\nin millions", "9": "\nin billions"}[item.field("scale")]
		at := slices.IndexFunc(tables, func(t *table) bool { return t.title == title })
		if at < 0 {
			at, tables = len(tables), append(tables, &table{title: title, cols: []string{""}})
		}
		t, label := tables[at], item.field("label")
		row, col := label, "value"
		if comma := strings.LastIndex(label, ", "); comma >= 0 {
			row, col = label[:comma], label[comma+2:]
		}
		if !slices.Contains(t.cols, col) {
			t.cols = append(t.cols, col)
		}
		if !slices.Contains(t.rows, row) {
			t.rows, t.cells = append(t.rows, row), append(t.cells, []string{row})
		}
		cells := &t.cells[slices.Index(t.rows, row)]
		*cells = put(*cells, slices.Index(t.cols, col), Exact(item.field("value"), item.field("text")))
	}
	for _, t := range tables {
		c.flush()
		c.recent = strings.Split(t.title, "\n")
		for _, cells := range slices.Insert(t.cells, 0, t.cols) {
			c.row(cells)
		}
	}
	c.flush()
}

// place reads a figure of a document, and what it is to become.
func (c *cutter) place(item value) {
	sentence, label := item.field("sentence"), strings.TrimSpace(item.field("of")+" "+item.field("where"))
	old := item.field("old") + item.field("text")
	for _, text := range []string{old, item.field("new"), item.field("expected")} {
		if text == "" {
			continue
		}
		if sentence != "" {
			c.addProse(strings.Replace(sentence, old, text, 1))
		}
		c.addProse(label + ": " + text + ".")
	}
}
