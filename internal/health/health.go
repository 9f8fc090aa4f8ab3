// Package health says when a cell's change looks more like an accident than
// like news: a slip of units, a paste over the wrong range, a lost minus.
//
// It is quiet about cells that do such things in the ordinary way: a variance,
// a small count, a line whose other periods already do.
package health

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/figure"
	"github.com/tieout/tieout/internal/sheet"
)

// Symptom is what is odd about a change. The zero Symptom is none.
type Symptom uint8

// The symptoms.
const (
	Hundredfold Symptom = iota + 1
	Zeroed
	SignChanged
	// TypedAsText is a number that is stored as text, and so is left out of Excel's sums.
	TypedAsText
)

// slip is the least factor that counts as a hundredfold. It leaves room for a
// real move of a fifth in the same edit: 12.5% typed as 11.9.
const slip = 80

// smallCount is the most that a count of things can be and still go to nil unremarked.
const smallCount = 3

// Diagnose judges a cell that was once another value. Earlier gives the former
// value of the cells round it, where that is known, so that one accident across
// a row is not taken for the row's habit.
func Diagnose(f fact.Fact, was float64, earlier func(fact.Fact) (float64, bool)) Symptom {
	now := f.Value
	symptom := Symptom(0)
	switch {
	case was == 0:
	case now == 0:
		symptom = Zeroed
	case math.Abs(now) >= slip*math.Abs(was) || math.Abs(was) >= slip*math.Abs(now):
		symptom = Hundredfold
	case now*was < 0:
		symptom = SignChanged
	}
	switch {
	case symptom != 0 && !isOrdinary(symptom, f, was, otherPeriods(f, earlier)):
		return symptom
	case now != was && isTextAmongNumbers(f):
		return TypedAsText
	}
	return 0
}

// isTextAmongNumbers reports whether f is stored as text, unlike the figures next to it.
// A dash is no slip, and nor is a figure that carries a mark, such as "12.5 (p)".
func isTextAmongNumbers(f fact.Fact) bool {
	if f.Nil || f.Cell().Kind != sheet.Text || strings.ContainsFunc(f.Table.Sheet.Text(f.Cell()), func(c rune) bool { return unicode.IsLetter(c) || c == '*' }) {
		return false
	}
	numbers := false
	for _, step := range [][2]int{{-1, 0}, {1, 0}, {0, -1}, {0, 1}} {
		if other, ok := f.Table.Fact(f.Row+step[0], f.Col+step[1]); ok && !other.Nil {
			if other.Cell().Kind == sheet.Text {
				return false
			}
			numbers = true
		}
	}
	return numbers
}

func isOrdinary(symptom Symptom, f fact.Fact, was float64, others periods) bool {
	swings := others.mix(func(v float64) bool { return v*f.Value > 0 }, func(v float64) bool { return v*f.Value < 0 })
	switch symptom {
	case Zeroed:
		comesAndGoes := others.mix(func(v float64) bool { return v == 0 }, func(v float64) bool { return v != 0 })
		return namesVariance(&f.Table.Cols[f.Col]) || comesAndGoes || isSmallCount(f, was)
	case SignChanged:
		return isVariance(f) || swings || namesBothSigns(f)
	}
	// A variance passes close to zero. It has slipped only if it has left the range of those round it.
	return isVariance(f) && math.Abs(f.Value) <= 10*max(math.Abs(was), largestBeside(f))
}

// near is how many rows on each side are looked at in a long list.
const near = 24

// largestBeside returns the greatest size among the other cells of a variance's own line.
func largestBeside(f fact.Fact) float64 {
	largest := 0.0
	for step := -near; step <= near; step++ {
		row, col := f.Row, f.Col+step
		if namesVariance(&f.Table.Cols[f.Col]) {
			row, col = f.Row+step, f.Col
		}
		if other, ok := f.Table.Fact(row, col); ok && step != 0 {
			largest = max(largest, math.Abs(other.Value))
		}
	}
	return largest
}

// periods are a line's values for other periods: as they were if that is known, only those known, and as they are.
type periods struct{ assumed, earlier, now []float64 }

// mix reports whether the line had values both like and unlike a cell's new one. If all are like
// it now, the whole row may have been negated or emptied, and only those known to have been so count.
func (p periods) mix(like, unlike func(float64) bool) bool {
	values := p.assumed
	if !slices.ContainsFunc(p.now, unlike) {
		values = p.earlier
	}
	return slices.ContainsFunc(values, like) && slices.ContainsFunc(values, unlike)
}

// otherPeriods returns what f's row, or its column, holds for other periods.
func otherPeriods(f fact.Fact, earlier func(fact.Fact) (float64, bool)) (values periods) {
	add := func(row, col int, own, line *fact.Line) {
		if own.Period.IsZero() || line.Period.IsZero() || line.Period == own.Period || line.Unit != own.Unit || line.Scenario != own.Scenario || namesVariance(line) {
			return
		}
		if other, ok := f.Table.Fact(row, col); ok {
			values.now = append(values.now, other.Value)
			if v, known := earlier(other); known {
				other.Value, values.earlier = v, append(values.earlier, v)
			}
			values.assumed = append(values.assumed, other.Value)
		}
	}
	t := f.Table
	for col := range t.Cols {
		add(f.Row, col, &t.Cols[f.Col], &t.Cols[col])
	}
	for row := max(f.Row-near, 0); row < min(f.Row+near, len(t.Rows)); row++ {
		add(row, f.Col, &t.Rows[f.Row], &t.Rows[row])
	}
	return values
}

func isSmallCount(f fact.Fact, was float64) bool {
	m := f.Meaning()
	return m.Unit == figure.None && m.Scale == 0 && was == math.Trunc(was) && math.Abs(was) <= smallCount
}

// isVariance reports whether f is the gap between two other numbers.
func isVariance(f fact.Fact) bool {
	unit := f.Meaning().Unit
	return unit == figure.Points || unit == figure.BasisPoints || namesVariance(&f.Table.Rows[f.Row]) || namesVariance(&f.Table.Cols[f.Col])
}

func namesVariance(line *fact.Line) bool {
	return hasWord(line, "variance variances var change changes growth difference differences diff delta δ vs versus movement movements yoy qoq mom")
}

// namesBothSigns reports whether f's row says that it may go either way: "gain (loss)", "net cash from (used in)", "adjustments".
func namesBothSigns(f fact.Fact) bool {
	row := &f.Table.Rows[f.Row]
	for _, sides := range [][2]string{
		{"gain gains profit income earnings surplus", "loss losses deficit expense expenses"},
		{"increase increases", "decrease decreases"},
		{"provided generated inflow", "used outflow"},
		{"benefit benefits credit recovery reversal", "provision expense charge"},
	} {
		if hasWord(row, sides[0]) && hasWord(row, sides[1]) {
			return true
		}
	}
	return hasWord(row, "adjustment adjustments translation exchange fx revaluation remeasurement remeasurements rounding")
}

func hasWord(line *fact.Line, list string) bool {
	words := strings.FieldsFunc(strings.ToLower(strings.Join(line.Path, " ")), func(c rune) bool { return !unicode.IsLetter(c) })
	return slices.ContainsFunc(strings.Fields(list), func(word string) bool { return slices.Contains(words, word) })
}
