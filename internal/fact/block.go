package fact

import "slices"

// block is the rows of one table.
type block struct {
	// above is the lines of text before the table, and below its footnotes.
	above, below []row
	// apart is the lines that a blank row parts from its foot, and that head no other table.
	apart    []row
	headings []row
	// body is the rows of values with the rows of words between them.
	body []row
	// first and last are the columns of the outermost values.
	first, last int
	// left is the first column in which a row of values has anything.
	left int
	// notes are the words found among the headings that are about the whole table.
	notes []*phrase
}

// blocks cuts a region into tables. Runs of values are parted by gaps of words
// and blank rows; a gap with column headings starts a new table, and any other
// holds sections of the same one.
func (g *grid) blocks(rows []row, frame *Frame) []*block {
	g.markData(rows, frame)
	var blocks []*block
	var open *block
	for i := 0; i < len(rows); {
		start := i
		for i < len(rows) && !rows[i].data {
			i++
		}
		gap := rows[start:i]
		if i == len(rows) {
			if open != nil {
				open.apart = g.close(open, gap)
			}
			break
		}
		run := block{first: rows[i].first, left: rows[i].first}
		for start = i; i < len(rows) && rows[i].data && (i == start || rows[i].follows(rows[i-1])); i++ {
			run.first, run.last = min(run.first, rows[i].first), max(run.last, rows[i].last)
			run.left = min(run.left, g.col(rows[i].cells.from))
		}
		run.body = rows[start:i:i]
		if next := g.join(open, gap, &run, frame != nil); next != open {
			open = next
			blocks = append(blocks, open)
		}
	}
	return blocks
}

// join adds a gap and the run after it to the open block, or starts a new one.
func (g *grid) join(open *block, gap []row, run *block, framed bool) *block {
	if open != nil {
		for len(gap) > 0 && gap[0].follows(open.end()) && g.isWordedData(gap[0], open) {
			gap[0].data = true
			open.body, gap = append(open.body, gap[0]), gap[1:]
		}
	}
	from, to := g.headingRows(gap, run, open)
	if open != nil && from == to && (framed || g.continues(open, gap, run)) {
		open.body = append(append(open.body, gap...), run.body...)
		open.first, open.last = min(open.first, run.first), max(open.last, run.last)
		return open
	}
	if from == to {
		from = g.firstSection(gap, run)
		to = from
	}
	run.above, run.headings = gap[:from], gap[from:to:to]
	if to < len(gap) {
		run.body = slices.Concat(gap[to:], run.body)
	}
	if open != nil {
		run.above = g.close(open, run.above)
		if len(run.above) > 0 && g.isLast(run.above[0]) && g.phrase(run.above[0].cells.from).onlyUnit {
			open.apart = run.above[:1]
		}
		if len(run.above) == 0 && len(run.headings) == 1 && len(open.headings) > 1 && g.isUnitRow(run.headings[0], run) {
			// New units half-way down leave the headings above them in force.
			run.headings = slices.Concat(open.headings[:len(open.headings)-1], run.headings)
			run.above = open.above[max(0, len(open.above)-maxNotes):]
		}
	}
	return run
}

func (b *block) end() row { return b.body[len(b.body)-1] }

// close gives b the lines under it that are its own, and returns the others.
func (g *grid) close(b *block, lines []row) []row {
	n := 0
	for above := b.end(); n < len(lines) && lines[n].follows(above); n++ {
		above = lines[n]
	}
	if n == len(lines) && n > 0 && !g.isLast(lines[n-1]) {
		n = 0 // with no blank row after them, they head the next table
	}
	for n < len(lines) && isFootnote(g.phrase(lines[n].cells.from).text) {
		n++
	}
	b.below = lines[:n]
	return lines[n:]
}

// isLast reports whether the sheet's next row after r is blank.
func (g *grid) isLast(r row) bool {
	cells := g.sheet.Cells
	i := int(r.cells.to)
	for i < len(cells) && int(cells[i].Row) == r.index {
		i++
	}
	return i == len(cells) || int(cells[i].Row) > r.index+1
}

// across returns the cells of r that stand over the values of b.
func (g *grid) across(r row, b *block) (cells []int32, labelled bool) {
	for cell := range g.filled(r) {
		switch col := g.col(cell); {
		case col < b.first && (col <= b.left || g.area(cell).Right < b.first):
			labelled = true
		case col <= b.last || len(cells) > 0:
			cells = append(cells, cell)
		}
	}
	return cells, labelled
}

// isWordedData reports whether a labelled row with words where b has numbers
// belongs to its body: "Currency | USD", "Status | late | done".
func (g *grid) isWordedData(r row, b *block) bool {
	cells, labelled := g.across(r, b)
	if !labelled || len(cells) == 0 {
		return false
	}
	timely := 0
	for _, cell := range cells {
		p := g.phrase(cell)
		if g.classes[cell] == number || g.style(cell).Bold && !g.style(r.cells.from).Bold || g.area(cell).Right > g.col(cell) {
			return false
		}
		if p.timely() || p.onlyUnit || g.style(cell).Bold {
			timely++
		}
	}
	return timely == 0 || len(cells) == 1 && !g.style(cells[0]).Bold
}

// headingRows finds the column headings of run, which are gap[from:to].
func (g *grid) headingRows(gap []row, run, open *block) (from, to int) {
	zone := &block{first: run.first, last: run.last, left: run.left}
	if open != nil && open.first <= run.last && run.first <= open.last {
		zone.last = max(zone.last, open.last)
	}
	to = len(gap)
	for to > 0 && !g.isHeadingRow(gap[:to], zone, open) {
		to--
	}
	if to == 0 {
		return 0, 0
	}
	from = to - 1
	for i := from - 1; i >= 0 && to-i <= maxHeadings; i-- {
		cells, labelled := g.across(gap[i], zone)
		touches := gap[i+1].follows(gap[i]) ||
			len(cells) == 1 && !labelled && gap[i+1].index == gap[i].index+2 && g.area(cells[0]).Right > g.col(cells[0]) &&
				leadsToPeriod(g.text(cells[0])) && g.phrase(cells[0]).Period.Year == 0
		switch {
		case len(cells) == 0 && touches && g.phrase(gap[i].cells.from).onlyUnit:
			// A unit line may stand between two rows of headings.
		case len(cells) > 1 && gap[from].index-gap[i].index <= 2 && !g.isSetting(gap[i], zone),
			len(cells) == 1 && touches && !isRemark(g.phrase(cells[0]).text) && (!labelled || !g.isSetting(gap[i], zone)):
			from = i
		default:
			return from, to
		}
	}
	return from, to
}

// isRemark reports whether a text that is alone in its row is too wordy to head anything.
func isRemark(text string) bool { return isFootnote(text) || len(text) > 160 }

// maxHeadings bounds the levels of headings over a column or beside a row.
const maxHeadings = 12

// isHeadingRow reports whether the last of rows can be the lowest row of column headings.
func (g *grid) isHeadingRow(rows []row, zone, open *block) bool {
	r := rows[len(rows)-1]
	cells, labelled := g.across(r, zone)
	if len(cells) == 0 {
		return false
	}
	var above []int32
	if len(rows) > 1 && r.follows(rows[len(rows)-2]) {
		above, _ = g.across(rows[len(rows)-2], zone)
	}
	if len(cells) > 1 {
		if !labelled || !g.isWordedData(r, zone) {
			return true
		}
		isItem := g.style(r.cells.from).Indent > 0 || g.text(cells[0]) == g.text(cells[1])
		return (len(above) < 2 || !g.looksLikeHeadings(above)) && (open == nil || !isItem)
	}
	if labelled && g.isSetting(r, zone) || isRemark(g.phrase(cells[0]).text) {
		return false
	}
	if zone.first == zone.last {
		return open == nil || !labelled || g.looksLikeHeadings(cells)
	}
	// One text across several columns is a banner over the rows that follow it.
	return g.area(cells[0]).Right == g.col(cells[0]) && (open == nil || len(open.headings) == 0) &&
		len(above) < 2 && g.phrase(cells[0]).timely()
}

// looksLikeHeadings reports whether cells are bold or name periods, scenarios or units.
func (g *grid) looksLikeHeadings(cells []int32) bool {
	return slices.ContainsFunc(cells, func(cell int32) bool {
		p := g.phrase(cell)
		return g.style(cell).Bold || p.timely() || p.onlyUnit
	})
}

// isSetting reports whether r is a name with its value, such as "Scenario: | Base".
func (g *grid) isSetting(r row, zone *block) bool {
	cells, labelled := g.across(r, zone)
	if !labelled || len(cells) == 0 || len(cells) > 2 {
		return false
	}
	name := g.phrase(r.cells.from).text
	if isAside(name) {
		return true
	}
	if len(cells) > 1 || g.area(cells[0]).Right > g.col(cells[0]) || leadsToPeriod(name) {
		return false
	}
	return name[len(name)-1] == ':' || !g.style(cells[0]).Bold && (g.style(r.cells.from).Bold || isSettingName(name))
}

func isSettingName(name string) bool {
	words := wordsOf(name)
	if len(words) == 0 {
		return false
	}
	switch words[len(words)-1] {
	case "currency", "company", "entity", "scenario", "case", "units", "start", "end":
		return true
	case "date", "name":
		return len(words) > 1
	}
	return false
}

// isUnitRow reports whether all of a row's headings are units.
func (g *grid) isUnitRow(r row, b *block) bool {
	cells, _ := g.across(r, b)
	return !slices.ContainsFunc(cells, func(cell int32) bool { return !g.phrase(cell).onlyUnit })
}

// continues reports whether a run with no headings of its own shares those of open.
func (g *grid) continues(open *block, gap []row, run *block) bool {
	if run.body[0].index-open.end().index == len(gap)+1 {
		return true // no blank row parts them
	}
	if run.first > open.last || run.last < open.first {
		return false
	}
	// A list of single values under a wide table is not about its first column.
	isList := run.first == run.last && open.last-open.first >= 2
	return !isList || len(gap) == 0 && run.body[0].index-open.end().index <= 2
}

// firstSection returns where the body begins in the gap before a table without
// column headings: a line directly above the values is their section, not a title.
func (g *grid) firstSection(gap []row, run *block) int {
	n := len(gap)
	if n < 2 || !run.body[0].follows(gap[n-1]) || gap[n-1].follows(gap[n-2]) || g.phrase(gap[n-1].cells.from).onlyUnit {
		return n
	}
	if cells, _ := g.across(gap[n-1], run); len(cells) > 0 {
		return n
	}
	return n - 1
}
