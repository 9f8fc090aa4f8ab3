package fact

import "slices"

// regions cuts a sheet's rows into parts that hold no tables side by side. A
// band of rows between blank rows is cut where a second column of labels begins
// to the right of numbers.
func (g *grid) regions(rows []row) [][]row {
	var (
		regions [][]row
		cuts    []int
		from    int // the first row that is in no region yet
		pending int // the first row after the last band with numbers
	)
	census := bandCensus{grid: g, columns: make([]columnCensus, g.width+2)}
	for start := 0; start < len(rows); {
		end := start + 1
		for end < len(rows) && rows[end].follows(rows[end-1]) {
			end++
		}
		if found, hasNumbers := census.cuts(rows[start:end]); hasNumbers {
			if !isSubset(found, cuts) || g.crosses(rows[start:end], cuts) {
				regions = append(regions, g.cut(rows[from:pending], cuts)...)
				cuts, from = found, pending
			}
			pending = end
		}
		start = end
	}
	return append(regions, g.cut(rows[from:], cuts)...)
}

// isSubset reports whether each of the sorted part is in the sorted whole.
func isSubset(part, whole []int) bool {
	for _, col := range part {
		if _, found := slices.BinarySearch(whole, col); !found {
			return false
		}
	}
	return true
}

// partOf counts the cuts at or before a column.
func partOf(cuts []int, col int) int {
	n, _ := slices.BinarySearch(cuts, col+1)
	return n
}

// crosses reports whether the numbers of a labelled row run on over a cut.
func (g *grid) crosses(band []row, cuts []int) bool {
	if len(cuts) == 0 {
		return false
	}
	for _, r := range band {
		part := partOf(cuts, g.col(r.cells.from))
		for cell := range g.filled(r) {
			next := partOf(cuts, g.col(cell))
			if next != part && g.classes[cell] == number && g.col(cell) == cuts[next-1] {
				return true
			}
			part = next
		}
	}
	return false
}

func (g *grid) cut(rows []row, cuts []int) [][]row {
	if len(cuts) == 0 {
		return [][]row{rows}
	}
	parts := make([][]row, len(cuts)+1)
	for _, r := range rows {
		for from := r.cells.from; from < r.cells.to; {
			part, to := partOf(cuts, g.col(from)), r.cells.to
			if part < len(cuts) {
				to, _ = g.find(r.cells, cuts[part])
			}
			parts[part] = g.appendRow(parts[part], r.index, stretch{from, to})
			from = to
		}
	}
	return parts
}

// bandCensus counts what the columns of one band hold.
type bandCensus struct {
	*grid
	columns []columnCensus
	used    []int
	// heading is the last row seen that has several words and no number.
	heading stretch
}

type columnCensus struct {
	cells, numbers int
	// labels counts words that lead up to a number.
	labels int
}

// cuts returns the columns at which the second and later tables of a band begin.
func (c *bandCensus) cuts(band []row) (cuts []int, hasNumbers bool) {
	for _, col := range c.used {
		c.columns[col] = columnCensus{}
	}
	c.used = c.used[:0]
	for _, r := range band {
		if c.count(r) {
			hasNumbers = true
		} else if !hasNumbers && r.cells.to-r.cells.from > 1 {
			c.heading = r.cells
		}
	}
	slices.Sort(c.used)
	start, labels, afterTable, numeric := -1, 0, false, 0
	for _, col := range c.used {
		column := c.columns[col]
		if column.numbers <= column.labels && (!afterTable || 3*column.numbers <= column.labels) {
			if start < 0 && column.labels > 0 {
				start = col
			}
			labels += column.labels
			continue
		}
		if afterTable && start > 0 && 10*labels >= 6*column.numbers && c.beginsTable(start) {
			cuts = append(cuts, start)
		}
		// A column or two of numbers with nothing before them may be the codes of the labels that follow.
		numeric++
		start, labels, afterTable = -1, 0, afterTable || labels > 0 || numeric > 2 || numeric == 2 && c.columns[col+1].cells == 0
	}
	return cuts, hasNumbers
}

func (c *bandCensus) count(r row) (hasNumbers bool) {
	words := int32(-1) // the first of the words since the last number
	for cell := r.cells.from; cell < r.cells.to; cell++ {
		class := c.classes[cell]
		if class == nothing {
			continue
		}
		col := c.col(cell)
		column := &c.columns[col]
		if column.cells++; column.cells == 1 {
			c.used = append(c.used, col)
		}
		switch class {
		case word, date:
			if words < 0 || c.col(cell-1) != col-1 {
				words = cell
			}
			continue
		case number, dash:
			for ; words >= 0 && words < cell; words++ {
				if !hasNumbers || !c.isFlag(words) && !c.phrase(words).onlyUnit {
					c.columns[c.col(words)].labels++
				}
			}
			column.numbers++
			hasNumbers = true
		}
		words = -1
	}
	return hasNumbers
}

// beginsTable tells the labels of another table from a list's further words
// and from commentary between two groups of columns.
func (c *bandCensus) beginsTable(col int) bool {
	cell, headed := c.find(c.heading, col)
	if headed && c.classes[cell] == word {
		if p := c.phrase(cell); topicOf(p.text) == remarkTopic || topicOf(p.text) == unitTopic || p.traits&onlyPeriod != 0 {
			return false
		}
	}
	if c.columns[col-1].cells == 0 || !headed {
		return true
	}
	// With no gap between them, two tables show themselves by repeating a heading.
	next, ok := c.find(c.heading, col+1)
	if !ok {
		return false
	}
	for before := max(c.heading.from, cell-64); before < cell; before++ {
		if c.phrase(before).text == c.phrase(next).text {
			return true
		}
	}
	return false
}
