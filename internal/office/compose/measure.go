package compose

import (
	"math"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Font is a typeface at a size, in points.
type Font struct {
	Name string
	Size float64
	Bold bool
}

// Ruler measures text, in points. Where there is none, a character is taken to be half as wide as it is tall.
type Ruler interface {
	Width(f Font, text string) float64
	Lines(f Font, text string, width float64) int
}

// ruler is a Ruler that passes over marks, and leaves room for the differences between programs.
type ruler struct{ Ruler }

const (
	slack = 1.02
	// lineHeight is the distance between lines as a share of their size.
	lineHeight = 1.2
)

func (r ruler) width(f Font, text string) float64 {
	widest := 0.0
	for line := range strings.SplitSeq(unmarked(text), "\n") {
		if r.Ruler == nil {
			widest = max(widest, float64(utf8.RuneCountInString(line))*f.Size/2)
		} else {
			widest = max(widest, r.Width(f, line))
		}
	}
	return widest*slack + 0.5
}

func (r ruler) widestWord(f Font, text string) (widest float64) {
	for word := range strings.FieldsSeq(unmarked(text)) {
		if utf8.RuneCountInString(word) == len(word) || !strings.ContainsFunc(word, breaksAnywhere) {
			widest = max(widest, r.width(f, word))
		}
	}
	return widest
}

func breaksAnywhere(r rune) bool {
	return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

func (r ruler) lines(f Font, text string, width float64) int {
	if width = max(width, f.Size); r.Ruler == nil {
		return strings.Count(text, "\n") + int(math.Ceil(r.width(f, text)/width))
	}
	return max(r.Lines(f, unmarked(text), width/slack), 1)
}

func (r ruler) height(f Font, text string, width float64) float64 {
	return float64(r.lines(f, text, width)) * f.Size * lineHeight
}

// grid is a table's columns.
type grid struct {
	widths []float64
	// right says which are set right.
	right []bool
	// cramped says that a word or a figure is wider than its column.
	// Wraps says that some text takes several lines.
	cramped, wraps bool
}

// indentStep is how far one step sets a row's label in, in points.
const indentStep = 12

// gridOf shares a width among a table's columns. Figures and words are never
// broken; then headings and labels get one line each if there is room.
func (r ruler) gridOf(t Table, font Font, total, padding float64) grid {
	columns := 1
	for _, row := range t.Rows {
		columns = max(columns, row.width())
	}
	least, natural, figures := make([]float64, columns), make([]float64, columns), make([]int, columns)
	for i, row := range t.Rows {
		font.Bold = row.Total || i < t.HeaderRows
		col := 0
		for _, cell := range row.Cells {
			if cell.span() == 1 && cell.Text != "" {
				room := 2 * padding
				if col == 0 {
					room += float64(indentStep * row.Indent)
				}
				whole := r.width(font, cell.Text) + room
				natural[col] = max(natural[col], whole)
				if i >= t.HeaderRows && isFigure(cell.Text) {
					figures[col]++
				} else {
					if i >= t.HeaderRows && utf8.RuneCountInString(cell.Text) > len("n/a") {
						figures[col]--
					}
					whole = r.widestWord(font, cell.Text) + room
				}
				least[col] = max(least[col], whole)
			}
			col += cell.span()
		}
	}
	g := grid{widths: make([]float64, columns), right: make([]bool, columns)}
	var sumLeast, sumNatural, widestFigures float64
	for col := range columns {
		least[col] = max(least[col], 3*padding)
		natural[col] = min(max(natural[col], least[col]), max(total, least[col]))
		sumLeast, sumNatural = sumLeast+least[col], sumNatural+natural[col]
		if g.right[col] = col > 0 && figures[col] > 0; g.right[col] {
			widestFigures = max(widestFigures, natural[col])
		}
	}
	g.wraps = sumNatural > total
	// Columns of figures look best when they are all as wide.
	even, sumEven := make([]float64, columns), 0.0
	for col := range columns {
		if even[col] = natural[col]; g.right[col] {
			even[col] = widestFigures
		}
		sumEven += even[col]
	}
	for col := range columns {
		switch {
		case sumEven <= total:
			g.widths[col] = even[col] * total / sumEven
		case sumNatural <= total:
			g.widths[col] = natural[col] * total / sumNatural
		case sumLeast < total:
			g.widths[col] = least[col] + (total-sumLeast)*(natural[col]-least[col])/(sumNatural-sumLeast)
		default:
			g.widths[col], g.cramped = least[col]*total/sumLeast, true
		}
	}
	return g
}

// isFigure reports whether a cell's text is a number with little else.
func isFigure(text string) bool {
	digits, letters := 0, 0
	for _, r := range unmarked(text) {
		if unicode.IsDigit(r) {
			digits++
		} else if unicode.IsLetter(r) {
			letters++
		}
	}
	return digits > 0 && letters <= len("million") && !strings.Contains(strings.TrimSpace(text), "\n")
}

func sum(values []float64) (total float64) {
	for _, v := range values {
		total += v
	}
	return total
}

// linesShort returns how many lines card i's label has fewer than the longest in its row, under which their figures line up.
func linesShort(cards []Card, i, across int, labelLines func(Card) int) int {
	longest, row := 0, i-i%across
	for _, other := range cards[row:min(row+across, len(cards))] {
		longest = max(longest, labelLines(other))
	}
	return longest - labelLines(cards[i])
}
