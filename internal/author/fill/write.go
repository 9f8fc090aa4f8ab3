package fill

import (
	"math"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/author/spec"
	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/figure"
	"github.com/tieout/tieout/internal/link"
	"github.com/tieout/tieout/internal/match"
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/ties"
)

// write returns a quantity as a figure in a clause. The tie is nil if it is refused.
func (f *Filler) write(at string, q *Quantity, code string, c clause, around Around) (string, *ties.Tie) {
	const standIn = "…"
	form, reading, ok := f.plan(at, q, code, c, around)
	if !ok {
		return standIn, nil
	}
	text, shows := form.write(figure.FromFloat(q.under(reading)).Shift(int32(reading.Shift)), f.DecimalMark)
	if !shows && (!around.InTable || code != "") {
		f.faults.Add(spec.FormatLosesValue, at, "%s is %s, and would be written as %s", q.name, say.Number(q.Amount()), text)
		return standIn, nil
	}
	return text, ties.BornTie(q.operation, reading, q.cells...)
}

// under returns the value with the sign that a reading gives it.
func (q *Quantity) under(r match.Reading) float64 {
	if r.Negative || r.Sign == match.Flipped {
		return -q.value
	}
	return q.value
}

// Stored is a quantity as a chart or a cell holds it.
type Stored struct {
	Value float64
	// Format is an Excel number format.
	Format string
	// Tie is nil if it is refused.
	Tie *ties.Tie
}

// Store returns a quantity with all its digits, to be shown in a format.
func (f *Filler) Store(at string, q *Quantity, code string, around Around) Stored {
	form, reading, ok := f.plan(at, q, code, clause{}, around)
	if !ok {
		return Stored{}
	}
	if !form.suitsExcel() {
		f.faults.AddLike(spec.BadFormat, at, `"format": "#,##0.0", under a unit or a heading that gives the scale`, "a chart or a cell cannot scale a number to%s", form.suffix)
		return Stored{}
	}
	reading.Precision = match.Full
	value, shift := q.under(reading), reading.Shift
	if form.unit == figure.Percent {
		shift -= 2 // the format multiplies by 100
	}
	return Stored{figure.WithoutNoise(value).Shift(int32(shift)).InexactFloat64(), form.code(), ties.BornTie(q.operation, reading, q.cells...)}
}

// StoreAll is [Filler.Store] for the points of one chart, which share a unit and a format. Any may be nil.
func (f *Filler) StoreAll(ats []string, points []*Quantity, code string, arounds []Around) []Stored {
	stored, largest := make([]Stored, len(points)), -1
	for i, q := range points {
		if q != nil && (largest < 0 || math.Abs(q.Amount()) > math.Abs(points[largest].Amount())) {
			largest = i
		}
	}
	if largest < 0 {
		return stored
	}
	if model := points[largest]; code == "" {
		code = model.defaultFormat(f.statedBy(arounds[largest]).Scale).spelling()
	}
	for i, q := range points {
		if q != nil && !q.comparable(points[largest]) {
			f.faults.AddLike(spec.UnitMismatch, ats[i], "a chart for each unit", "%s is %s, and %s is %s; a chart has one axis", q.name, q.kind(), points[largest].name, points[largest].kind())
		} else {
			stored[i] = f.Store(ats[i], q, code, arounds[i])
		}
	}
	return stored
}

// statedBy returns the unit and scale that a table's or chart's headings give its figures.
func (f *Filler) statedBy(around Around) fact.Meaning {
	if !around.InTable {
		return fact.Meaning{}
	}
	var units []string
	for _, text := range slices.Concat(around.Labels, around.Headings) {
		if f.wordingOf(text).bearsOnUnit {
			units = append(units, text)
		}
	}
	key := strings.Join(units, slotMark)
	if _, known := f.stated[key]; !known {
		f.stated[key] = fact.Stated(units...)
	}
	return f.stated[key]
}

// plan checks a quantity against its format and its words, and says how the one is got from the other.
func (f *Filler) plan(at string, q *Quantity, code string, c clause, around Around) (form format, r match.Reading, ok bool) {
	stated := f.statedBy(around)
	if form, ok = parseFormat(code); code != "" && !ok {
		f.faults.Add(spec.BadFormat, at, "%q is not a format", code)
		return form, r, false
	}
	if q == nil {
		return form, r, false
	}
	if q.unit.IsProportion() || q.unit == figure.Multiple || q.isNoMoney && stated.Currency != "" {
		stated.Scale = 0 // "$ thousands" says nothing of a margin or a headcount
	}
	if code == "" {
		form = q.defaultFormat(stated.Scale)
	}
	before := f.faults.Count()
	r.Shift, ok = f.shift(at, q, form, stated)
	f.checkWords(at, q, c, around)

	direction := c.direction()
	opposed := direction*q.signed() < 0
	switch {
	case direction != 0 && q.eitherWay:
		f.faults.AddLike(spec.DirectionMismatch, at, `"unsigned": true on both cells, or "moved by {`+q.name+`}"`,
			"%s is between two negative cells, so a rise could be taken for a fall; to speak of their size, as of a cost or a loss, make them unsigned", q.name)
	case opposed && q.isMovement():
		f.faults.Add(spec.DirectionMismatch, at, "%s is a %s, and the words beside it say the opposite", q.name, map[bool]string{true: "rise", false: "fall"}[direction < 0])
	case q.unsigned:
		r.Sign, r.Negative = match.Magnitude, q.value < 0
	case direction == 0 || form.plus:
		if q.turned {
			r.Sign = match.Flipped
		}
	case opposed && direction > 0:
		f.faults.Add(spec.DirectionMismatch, at, "%s is %s, and the words beside it say the opposite; if its cell's sign is only a convention, make the fact unsigned", q.name, say.Number(q.Amount()))
	default:
		r.Sign, r.Negative = match.Magnitude, q.value < 0 || q.value == 0 && (direction < 0) != q.turned
	}
	return form, r, ok && f.faults.Count() == before
}

// shift returns the power of ten from a quantity's value to its figure's amount, if the format suits its unit.
func (f *Filler) shift(at string, q *Quantity, form format, stated fact.Meaning) (int, bool) {
	refuse := func(as string) (int, bool) {
		f.faults.Add(spec.UnitMismatch, at, "%s is %s, and would be shown as %s", q.name, q.kind(), as)
		return 0, false
	}
	shown := Quantity{unit: form.unit, currency: form.currency}
	if form.unit == figure.None && form.scale == 0 && stated.Unit.IsProportion() {
		shown.unit = stated.Unit
	}
	switch {
	case q.unit.IsProportion() && shown.unit.IsProportion():
		if q.operation == link.Points && shown.unit == figure.Percent {
			return refuse("a percentage; write pp, or use growth")
		}
		inBasisPoints := map[figure.Unit]int{figure.BasisPoints: 2}
		return q.scale + inBasisPoints[shown.unit] - inBasisPoints[q.unit], true
	case shown.unit == figure.Percent && q.unit == figure.None && q.operation == link.Ratio:
		return q.scale + 2, true
	case q.unit.IsProportion(), shown.unit.IsProportion(),
		shown.unit == figure.Money && (q.isNoMoney || q.unit == figure.Multiple), shown.unit == figure.Multiple && q.unit == figure.Money,
		!figure.SameCurrency(q.currency, form.currency):
		return refuse(shown.kind())
	case form.unit == figure.None && !figure.SameCurrency(q.currency, stated.Currency):
		return refuse("money in " + stated.Currency + ", which its heading states")
	case form.scale != 0 || stated.Scale == 0:
		return q.scale, true
	case q.unit == figure.None && q.scale == 0 && stated.Currency != "" && form.unit != figure.Money:
		f.faults.AddLike(spec.UnitScale, at, `"unit": "currency" or "unit": "count"`, "%s stands under a heading that scales money, and its cell does not show whether it is money; give the fact a unit", q.name)
		return 0, false
	}
	return q.scale - stated.Scale, true
}
