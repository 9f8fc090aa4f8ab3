package compose

import (
	"cmp"
	"math"
	"slices"
	"sort"
	"strings"
)

// density is how tightly a slide is set. Its lengths are in points, on a slide 540 high.
type density struct {
	// text is the largest size of a paragraph, and table that of a cell.
	text, table float64
	// padding is above and below a cell's text, and gap is between blocks.
	padding, gap float64
	// graphic is the least height of a chart or a picture.
	graphic float64
}

// densities run from the loosest to the tightest. A slide takes the first in which it fits.
var densities = [...]density{
	{28, 18, 10, 22, 220}, {22, 16, 8, 26, 220}, {20, 16, 5, 18, 200}, {18, 14, 5, 16, 190},
	{16, 14, 3, 14, 170}, {15, 12, 3, 12, 150}, {14, 12, 1.5, 10, 130}, {14, 11, 1, 8, 120},
}

const (
	// mixed is the loosest density for text that shares a slide.
	mixed = 1
	// runOn is the density of blocks that take several slides.
	runOn = 3

	gutter       = 32
	smallestText = 9
)

// fitter measures the blocks of one slide.
type fitter struct {
	ruler
	density
	// unit is the size of this deck's slides, as a share of the usual.
	unit float64
	// style is how the layout sets its text.
	style   *holder
	colours palette
}

// scaled gives a size of text for this deck's slides, in half points.
func (f fitter) scaled(size float64) float64 { return max(math.Round(2*size*f.unit)/2, smallestText) }

// item is one shape's worth of blocks: neighbouring paragraphs, or any other one.
type item struct {
	paragraphs []Paragraph
	block      Block
	height     float64
	// stretches says that it takes whatever height is left over.
	stretches bool
}

// stack measures blocks that stand one above another. Cramped says that something is too wide.
func (f fitter) stack(blocks []Block, width float64) (items []item, height float64, cramped bool) {
	for _, b := range blocks {
		p, isText := b.(Paragraph)
		switch last := len(items) - 1; {
		case isText && last >= 0 && items[last].paragraphs != nil:
			items[last].paragraphs = append(items[last].paragraphs, p)
		case isText:
			items = append(items, item{paragraphs: []Paragraph{p}})
		default:
			items = append(items, item{block: b})
		}
	}
	for i := range items {
		it, tight := &items[i], false
		switch b := it.block.(type) {
		case nil:
			it.height = f.textHeight(it.paragraphs, width)
		case Table:
			g, rows := f.tableRows(b, width)
			it.height, tight = sum(rows), g.cramped || g.wraps && f.table > densities[runOn].table
		case Cards:
			it.height = f.cardsFor(b, width).height()
		case SideBySide:
			for _, side := range [][]Block{b.Left, b.Right} {
				inner, height, c := f.stack(side, (width-gutter*f.unit)/2)
				it.height, tight = max(it.height, height), tight || c
				it.stretches = it.stretches || slices.ContainsFunc(inner, func(it item) bool { return it.stretches })
			}
		default:
			it.height, it.stretches = f.graphic*f.unit, true
		}
		height, cramped = height+it.height+f.gapAfter(items, i), cramped || tight
	}
	return items, height, cramped
}

// gapAfter keeps a caption close to what it names.
func (f fitter) gapAfter(items []item, i int) float64 {
	if i == len(items)-1 {
		return 0
	}
	if text := items[i].paragraphs; text != nil && text[len(text)-1].Style.leads() {
		return 6 * f.unit
	}
	return f.gap * f.unit
}

func (s Style) leads() bool { return s == Heading || s == Subheading || s == Caption }

// setting is how one paragraph of a slide is set.
type setting struct {
	textStyle
	// before is the space above it, in points.
	before float64
}

// settingOf keeps the layout's style, but for its size and what the paragraph's own style asks.
func (f fitter) settingOf(p Paragraph, first bool) setting {
	top := f.style.levels[0].Size
	s := setting{textStyle: f.style.levels[p.level()]}
	size := min(top, f.scaled(f.text))
	s.Size = max(math.Round(min(s.Size/top, 1)*size), min(size, f.scaled(13)))
	switch {
	case p.Style == Note:
		s.Size, s.colour = min(size, f.scaled(12)), f.colours.muted
	case p.Style == Caption:
		s.Size, s.Bold = min(size, f.scaled(15)), true
	case p.Style.leads():
		s.Bold, s.colour = true, f.colours.strong
	}
	if !p.Style.isListed() {
		s.margin, s.hang = 0, 0
	} else if p.Style == Numbered || f.style.levels[0].bullet == "" || s.bullet == "" || s.hang <= 0 {
		s.hang = math.Round(s.Size * (1 + 0.5*oneIf(p.Style == Numbered)))
		s.margin = s.hang * float64(p.level()+1)
	}
	if !first {
		s.before = math.Round(s.Size * lineHeight * min(max(s.gap, 0.4-0.15*float64(p.level())), 0.6) * (1 + 0.5*oneIf(p.Style.leads())))
	}
	return s
}

func (f fitter) textHeight(paragraphs []Paragraph, width float64) (height float64) {
	for i, p := range paragraphs {
		s := f.settingOf(p, i == 0)
		s.Bold = s.Bold || slices.ContainsFunc(p.Runs, func(r Run) bool { return r.Bold })
		height += s.before + f.heightIn(s.textStyle, p.text(), width-s.margin)
	}
	return height + 2
}

func (r ruler) heightIn(s textStyle, text string, width float64) float64 {
	if s.capitals {
		text = strings.ToUpper(text)
	}
	return r.height(s.Font, text, width) * s.spacing
}

// shrunk returns the largest size, up to a style's own, at which lines of text fit some room.
func (r ruler) shrunk(s textStyle, lines []string, room box, least float64) float64 {
	for ; s.Size-1 >= least; s.Size-- {
		height, widest := 0.0, 0.0
		for i, line := range lines {
			if s.capitals {
				line = strings.ToUpper(line)
			}
			height += r.heightIn(s, line, room.width-s.margin) + oneIf(i > 0)*s.gap*s.Size*lineHeight
			widest = max(widest, r.widestWord(s.Font, line))
		}
		isOneLine := len(lines) == 1 && height <= s.Size*lineHeight*s.spacing*1.01 && s.Size <= room.height
		if (height <= room.height || isOneLine) && widest <= room.width-s.margin {
			break
		}
	}
	return s.Size
}

// cellFont is no larger than the layout's own text, unless that is very small.
func (f fitter) cellFont(bold bool) Font {
	return Font{f.colours.bodyFont, min(f.scaled(f.table), max(f.style.levels[0].Size, f.scaled(12))), bold}
}

// cellMargin is to the left and right of a cell's text.
func (f fitter) cellMargin() float64 { return f.scaled(f.table) / 2 }

func (f fitter) tableRows(t Table, width float64) (grid, []float64) {
	g := f.gridOf(t, f.cellFont(false), width, f.cellMargin())
	heights := make([]float64, len(t.Rows))
	for i, row := range t.Rows {
		font, col := f.cellFont(row.Total || i < t.HeaderRows), 0
		heights[i] = font.Size * lineHeight
		for _, cell := range row.Cells {
			room := sum(g.widths[col:col+cell.span()]) - 2*f.cellMargin() - oneIf(col == 0)*float64(indentStep*row.Indent)
			heights[i], col = max(heights[i], f.height(font, cell.Text, room)), col+cell.span()
		}
		heights[i] += 2 * f.padding * f.unit
	}
	return g, heights
}

// cardGrid is how cards are set. They share their sizes, so that their figures line up.
type cardGrid struct {
	across, down                  int
	width, cardHeight, gap, inset float64
	label, value, detail          Font
	labelLines                    int
}

func (g cardGrid) height() float64 { return max(float64(g.down)*(g.cardHeight+g.gap)-g.gap, 0) }

func (f fitter) cardsFor(cards Cards, width float64) cardGrid {
	if len(cards) == 0 {
		return cardGrid{}
	}
	face, most := f.colours.bodyFont, min(max(int(width/(135*f.unit)), 1), 5)
	g := cardGrid{down: (len(cards) + most - 1) / most, gap: 14 * f.unit, inset: (f.padding + 7) * f.unit}
	g.across = (len(cards) + g.down - 1) / g.down
	g.width = (width - g.gap*float64(g.across-1)) / float64(g.across)
	g.label, g.value, g.detail = Font{face, f.scaled(min(f.table, 16)), true}, Font{face, f.scaled(min(2*f.text, 48)), true}, Font{face, f.scaled(min(f.table, 14)), false}
	room, details := g.width-2*g.inset, 0.0
	for _, c := range cards {
		// A refresh may make the figure a digit longer.
		for g.value.Size > g.label.Size+4 && f.width(g.value, c.Value+"0") > room {
			g.value.Size--
		}
		g.labelLines = max(g.labelLines, f.lines(g.label, c.Label, room))
		details = max(details, oneIf(c.Detail != "")*f.height(g.detail, c.Detail, room))
	}
	values := 0.0
	for _, c := range cards {
		values = max(values, f.height(g.value, c.Value, room))
	}
	g.cardHeight = float64(g.labelLines)*g.label.Size*lineHeight + values + details + 2*g.inset + 2
	return g
}

// column is blocks with their room, and the placeholder that has that room, if any.
type column struct {
	blocks []Block
	room   box
	holder *holder
}

// plan is a slide's columns at the density that suits them.
type plan struct {
	Slide
	fitter
	layout   *slideLayout
	overfull bool
	columns  []column
	// source is the room for the slide's small print.
	source box
}

func (w *deckWriter) planFor(s Slide, layout *slideLayout) plan {
	lender, body := layout, (*holder)(nil)
	if len(layout.bodies) > 0 {
		body = layout.body()
	} else if layout == w.titleOnly {
		lender = w.content
	}
	p := plan{Slide: s, layout: layout, fitter: fitter{ruler{w.Ruler}, densities[0], min(w.page.height/540, w.page.width/720), lender.body(), layout.colours}}
	room := lender.body().inner()
	if title := layout.title; body == nil && title != nil && !title.vertical && title.top < w.page.height/3 {
		lost := max(title.top+title.height+4-room.top, 0)
		room.top, room.height = room.top+lost, room.height-lost
	}
	if room.height < 0.3*w.page.height {
		room = layout.extended(room, w.page)
	}
	p.columns = []column{{s.Blocks, room, body}}
	if sides, sole := soleColumns(s); sole && layout.hasColumns() {
		left, right := layout.bodies[0], layout.bodies[1]
		if right.left < left.left {
			left, right = right, left
		}
		p.columns = []column{{sides.Left, left.inner(), left}, {sides.Right, right.inner(), right}}
		room = box{left.inner().left, left.inner().top, right.inner().left + right.inner().width - left.inner().left, left.inner().height}
	}
	bottom := room.top + room.height
	for _, foot := range []*holder{layout.footer, layout.number} {
		if foot != nil && foot.top > w.page.height*0.8 {
			bottom = min(bottom, foot.top)
		}
	}
	if bottom = min(bottom, w.page.height); s.Source != "" {
		height := p.height(p.sourceFont(), s.Source, room.width) + 1
		p.source = box{room.left, bottom - height, room.width, height}
		bottom -= height + 6*p.unit
	}
	for i := range p.columns {
		c := &p.columns[i]
		c.room.height = min(c.room.height, bottom-c.room.top)
	}
	return p
}

func (f fitter) sourceFont() Font {
	return Font{f.colours.bodyFont, min(f.scaled(12), max(f.style.levels[0].Size, f.scaled(10))), false}
}

func (p plan) fits() bool {
	for _, c := range p.columns {
		if _, height, cramped := p.stack(c.blocks, c.room.width); cramped || height > c.room.height {
			return false
		}
	}
	return true
}

// settled returns the plan at the loosest density that fits, from some one on.
func (p plan) settled(from int) plan {
	_, sole := soleColumns(p.Slide)
	if (sole || len(p.Blocks) > 1) && slices.ContainsFunc(p.Blocks, func(b Block) bool { _, is := b.(Paragraph); return !is }) {
		from = max(from, mixed)
	}
	for _, p.density = range densities[from:] {
		if p.fits() {
			return p
		}
	}
	p.overfull = true
	return p
}

// split plans a slide as several, if that is what it takes to fit.
func (w *deckWriter) split(s Slide, layout *slideLayout) (plans []plan) {
	whole := w.planFor(s, layout)
	if s.Cover || s.Section || s.Shapes != "" {
		return []plan{whole}
	}
	if whole = whole.settled(0); !whole.overfull || w.Ruler == nil || len(whole.columns) > 1 {
		return []plan{whole}
	}
	whole.density = densities[runOn]
	for title, rest, room := s.Title, s.Blocks, whole.columns[0].room; len(rest) > 0; s.Title, s.Notes = title+" (continued)", "" {
		units := countUnits(rest)
		taken := max(1, sort.Search(units, func(n int) bool {
			head, _ := cut(rest, n+1)
			_, height, _ := whole.stack(head, room.width)
			return height > room.height
		}))
		// A last slide with a line or two looks like an accident.
		if taken < units && units < 2*taken {
			taken = (units + 1) / 2
		}
		head, tail := cut(rest, taken)
		if last, isText := head[len(head)-1].(Paragraph); isText && last.Style.leads() && taken < units {
			head, tail = cut(rest, cmp.Or(taken-1, 2))
		}
		s.Blocks, rest = head, tail
		plans = append(plans, w.planFor(s, layout).settled(runOn))
	}
	if plans == nil {
		return []plan{whole}
	}
	return plans
}

// unitsOf counts the pieces that a block can be cut into. A table with a total stays whole, so that it can be seen to add up.
func unitsOf(b Block) int {
	if t, is := b.(Table); is && !slices.ContainsFunc(t.Rows, func(r Row) bool { return r.Total }) {
		return max(len(t.Rows)-t.HeaderRows, 1)
	}
	return 1
}

func countUnits(blocks []Block) (units int) {
	for _, b := range blocks {
		units += unitsOf(b)
	}
	return units
}

// cut parts blocks after so many units. A table's headings and caption are repeated.
func cut(blocks []Block, units int) (head, tail []Block) {
	for i, b := range blocks {
		if units == 0 {
			return blocks[:i], blocks[i:]
		}
		if units < unitsOf(b) {
			t := b.(Table)
			first, rest := t, t
			first.Rows, rest.Rows = t.Rows[:t.HeaderRows+units], slices.Concat(t.Rows[:t.HeaderRows], t.Rows[t.HeaderRows+units:])
			if caption, is := blocks[max(i-1, 0)].(Paragraph); is && caption.Style == Caption && units > 1 {
				tail = []Block{caption}
			}
			return append(slices.Clone(blocks[:i]), first), slices.Concat(tail, []Block{rest}, blocks[i+1:])
		}
		units -= unitsOf(b)
	}
	return blocks, nil
}
