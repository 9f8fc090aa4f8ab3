package fill

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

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
	if !shows && (!around.InTable || code != "" || q.unit == figure.None && !around.Copied) {
		f.faults.Add(spec.FormatLosesValue, at, "%s is %s, and would be written as %s", q.name, say.Number(q.Amount()), text)
		return standIn, nil
	}
	if unit := repeatedUnit(text, c); unit != "" {
		f.faults.Add(spec.BadFormat, at, "%s has its unit and scale already, and %q stands beside it; they belong in the slot's format", text, unit)
		return standIn, nil
	}
	return text, q.tie(reading)
}

// repeatedUnit returns the "million" of "$12.3m million", the second sign of "$$5" or of "5%%", or "".
func repeatedUnit(text string, c clause) string {
	first, _ := utf8.DecodeRuneInString(strings.TrimLeft(text, "+-("))
	if sign, _ := utf8.DecodeLastRuneInString(c.before); unicode.Is(unicode.Sc, sign) && !unicode.IsDigit(first) {
		return string(sign)
	}
	after := strings.TrimPrefix(c.after, " ")
	if end := strings.IndexFunc(after, func(r rune) bool { return !unicode.IsLetter(r) && r != '%' }); end >= 0 {
		after = after[:end]
	}
	if last, _ := utf8.DecodeLastRuneInString(text); !unicode.IsDigit(last) && among(after, "% percent pp bps k m M bn thousand million billion") {
		return after
	}
	return ""
}

func (q *Quantity) tie(reading match.Reading) *ties.Tie {
	tie := ties.BornTie(q.operation, reading, q.cells...)
	tie.Order = q.order
	return tie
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
	return Stored{figure.WithoutNoise(value).Shift(int32(shift)).InexactFloat64(), form.code(), q.tie(reading)}
}

// InCell is [Filler.Store] for a workbook's cell, which formulas may add to those beside it.
func (f *Filler) InCell(at string, q *Quantity, code string, around Around) Stored {
	if q != nil && !f.CheckScale(at, code, around) {
		return Stored{}
	}
	return f.Store(at, q, code, around)
}

// CheckScale refuses a cell's format that scales a number which its headings have scaled already.
func (f *Filler) CheckScale(at, code string, around Around) bool {
	twice := ScalesItself(code) && f.statedBy(around, false).Scale != 0
	if twice {
		f.faults.AddLike(spec.UnitScale, at, `"format": "#,##0.0"`, "its headings state a scale, and so does the format %s; leave out one of the two", code)
	}
	return !twice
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
	model, scale := points[largest], f.statedBy(arounds[largest], false).Scale
	if code == "" {
		form := model.defaultFormat(scale, Around{})
		if slices.ContainsFunc(points, func(q *Quantity) bool { return q != nil && q.unit == figure.None }) {
			form.sign = "" // not all of them are known to be money
		}
		code = form.spelling()
	}
	for i, q := range points {
		switch {
		case q == nil:
		case !q.comparable(model):
			f.faults.AddLike(spec.UnitMismatch, ats[i], "a chart for each unit", "%s is %s, and %s is %s; a chart has one axis", q.name, q.kind(), model.name, model.kind())
		case !ScalesItself(code) && f.statedBy(arounds[i], false).Scale != scale:
			f.faults.AddLike(spec.UnitScale, ats[i], "a chart for each scale, or series whose names state none",
				"%s and %s stand under names that state different scales; a chart has one axis", q.name, model.name)
		default:
			stored[i] = f.Store(ats[i], q, code, arounds[i])
		}
	}
	return stored
}

// plan checks a quantity against its format and its words, and says how the one is got from the other.
func (f *Filler) plan(at string, q *Quantity, code string, c clause, around Around) (form format, r match.Reading, ok bool) {
	if form, ok = parseFormat(code); code != "" && !ok {
		f.faults.Add(spec.BadFormat, at, "%q is not a format", code)
		return form, r, false
	}
	if q == nil {
		return form, r, false
	}
	isBareMoney := !around.InTable && q.unit == figure.Money && code != "" && form.sign == "" && form.suffix == ""
	units := around
	if lead := c.before[strings.LastIndex(c.before, slotMark)+1:]; isBareMoney && f.wordingOf(lead).Currency != "" { // "Revenue in £m: 45.3"
		units.Headings = append([]string{lead}, around.Headings...)
	}
	stated := f.statedBy(units, isBareMoney)
	if q.unit.IsProportion() || q.unit == figure.Multiple || q.isNoMoney && stated.Currency != "" {
		stated.Scale = 0 // "$ thousands" says nothing of a margin or a headcount
	}
	if code == "" {
		form = q.defaultFormat(stated.Scale, around)
	}
	if q.unsure && form.suffix != "" {
		f.refuseToGuess(at, q)
		return form, r, false
	}
	before := f.faults.Count()
	r.Shift, ok = f.shift(at, q, form, stated)
	f.checkWords(at, q, c, around)

	sign := f.signIn(at, q, c, around.Labels, form.plus)
	r.Sign, r.Negative = sign.Sign, sign.Negative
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
		if (q.operation == link.PercentChange || q.operation == link.Share) && shown.unit != figure.Percent {
			return refuse(shown.kind() + "; for the difference of two percentages, use change")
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
