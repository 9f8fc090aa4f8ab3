package fill

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/tieout/tieout/internal/author/spec"
	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/figure"
	"github.com/tieout/tieout/internal/link"
	"github.com/tieout/tieout/internal/period"
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/ties"
)

// Quantity is a cell, or arithmetic on cells, with what it counts.
type Quantity struct {
	name      string
	cells     []fact.Fact
	meanings  []fact.Meaning
	operation link.Operation
	value     float64
	unit      figure.Unit
	currency  string
	// scale is the power of ten that value counts in: 3 for thousands, and 2 for a percentage that is stored as a fraction.
	scale int
	// isNoMoney says that the spec or its own heading calls it a count or the like.
	isNoMoney, unsigned bool
	// unsure says that it is a percentage whose 0.5 may be 50%, and so can only be copied, with its heading and no sign.
	unsure bool
	// turned says that it is written with the opposite sign to value's, as is the growth of a cost that is stored as a negative.
	turned bool
	// eitherWay says that it is a movement between negative cells, so that its sign and its size have gone opposite ways.
	eitherWay bool
	// better is 1 if the spec says that more is better, and -1 if less. BySize says that it speaks of the cells' sizes.
	better int
	bySize bool
	// rivals are the others of a ranking, and order is its place among them.
	rivals []*Quantity
	order  *ties.Order
}

// Amount is the value in whole units, or in per cent.
func (q *Quantity) Amount() float64 {
	if q.unsigned {
		return math.Abs(q.value) * math.Pow10(q.scale)
	}
	return q.signed() * math.Pow10(q.scale)
}

// signed is the value with the sign that a reader would give it.
func (q *Quantity) signed() float64 {
	if q.turned {
		return -q.value
	}
	return q.value
}

// plainScale is the power of ten from value to a plain number, in which 50% is 0.5.
func (q *Quantity) plainScale() int {
	return q.scale - map[figure.Unit]int{figure.Percent: 2, figure.Points: 2, figure.BasisPoints: 4}[q.unit]
}

func isName(id string) bool {
	odd := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-.", r)
	}
	return strings.ContainsFunc(id, unicode.IsLetter) && !strings.ContainsFunc(id, odd)
}

// Declare adds a fact. It is looked up when it is first used.
func (f *Filler) Declare(declared spec.Fact) {
	earlier, taken := f.byID[declared.ID]
	switch {
	case !isName(declared.ID):
		f.faults.AddLike(spec.BadSpec, declared.At, `"rev_q3"`, "%q cannot name a fact: use letters, digits and _", declared.ID)
	case !taken:
		f.byID[declared.ID], f.declared = len(f.declared), append(f.declared, declared)
	case definition(f.declared[earlier]) != definition(declared):
		f.faults.Add(spec.BadSpec, declared.At, "%s is already the name of another fact, at %s", declared.ID, strings.TrimPrefix(f.declared[earlier].At, "."))
	}
}

func definition(d spec.Fact) string {
	lists := [][]string{{d.Ref, d.Concept, d.Period, d.Unit, d.StoredAs, d.Better, say.Number(float64(d.Rank))}, d.Change, d.Growth, d.Share, d.Ratio, d.Total, d.Ranking}
	if d.Unsigned {
		lists[0] = append(lists[0], "unsigned")
	}
	var b strings.Builder
	for _, list := range lists {
		b.WriteString(strings.Join(list, "\x00") + "\x01")
	}
	return b.String()
}

// DeclareCell adds a fact that needs no concept, because the spec has itself written its cell and headings.
func (f *Filler) DeclareCell(declared spec.Fact, cell fact.Fact) {
	declared.Ref = cell.Ref().String()
	f.Declare(declared)
	f.resolved[declared.ID] = f.quantityOf(declared.At, cell, declared)
}

// DeclareFaulty adds a fact whose fault has been noted, so that its uses are not faults as well.
func (f *Filler) DeclareFaulty(declared spec.Fact) {
	f.Declare(declared)
	f.resolved[declared.ID] = nil
}

// CheckUnused looks up the facts that no slot has used.
func (f *Filler) CheckUnused() {
	for _, declared := range f.declared {
		f.Fact(declared.At, declared.ID)
	}
}

// Fact returns the fact of some name, or nil if it has a fault.
func (f *Filler) Fact(at, id string) *Quantity {
	if q, done := f.resolved[id]; done {
		return q
	}
	i, known := f.byID[id]
	if !known {
		names := []string{}
		for _, declared := range f.declared[:min(len(f.declared), 40)] {
			names = append(names, declared.ID)
		}
		f.faults.Add(spec.UnknownFact, at, "there is no fact called %q; the spec has %s", id, cmp.Or(say.List(names), "none"))
		return nil
	}
	f.resolved[id] = nil
	q := f.resolve(f.declared[i])
	if q == nil && f.faults.Count() == 0 {
		f.faults.Add(spec.BadSpec, f.declared[i].At, "%s is worked out from itself", id)
	}
	f.resolved[id] = q
	return q
}

func (f *Filler) resolve(d spec.Fact) *Quantity {
	ways := 0
	var operation link.Operation
	var inputs []string
	for _, way := range []struct {
		operation link.Operation
		inputs    []string
	}{{link.Change, d.Change}, {link.PercentChange, d.Growth}, {link.Share, d.Share}, {link.Ratio, d.Ratio}, {link.Total, d.Total}, {"", d.Ranking}} {
		if way.inputs != nil {
			ways, operation, inputs = ways+1, way.operation, way.inputs
		}
	}
	const example = `"growth_q3": {"growth": ["rev_q3", "rev_q2"]}`
	switch {
	case d.Ref != "" && ways == 0:
		return f.resolveCell(d)
	case d.Ref != "" || ways != 1:
		f.faults.AddLike(spec.BadSpec, d.At, example, "a fact has just one of ref, change, growth, share, ratio, total and ranking")
		return nil
	case len(inputs) < 2 || len(inputs) > 2 && operation != link.Total && operation != "":
		f.faults.AddLike(spec.BadSpec, d.At, example, "it names %s; a total or a ranking takes two or more, and the others two", say.Count(len(inputs), "fact"))
		return nil
	}
	quantities := make([]*Quantity, len(inputs))
	for i, id := range inputs {
		quantities[i] = f.Fact(d.At, id)
	}
	switch {
	case slices.Contains(quantities, nil):
		return nil
	case operation == "":
		return f.ranked(d, quantities)
	}
	return f.calculated(d, operation, quantities)
}

func (f *Filler) resolveCell(d spec.Fact) *Quantity {
	cell, err := f.Sources.Named(d.Ref)
	if err != nil {
		f.faults.Add(spec.SourceMissing, d.At+".ref", "%v", err)
		return nil
	}
	f.checkConcept(d, cell)
	if stated := period.Find(d.Period + " " + d.Concept); len(stated) > 0 && clashes(fact.Stated(d.Period, d.Concept).Period, cell.Meaning()) {
		f.faults.AddLike(spec.PeriodMismatch, d.At+".period", `"period": "`+cell.Meaning().Period.String()+`"`,
			"%s is of %s, not %s", describe(cell), cell.Meaning().Period, fact.Stated(d.Period, d.Concept).Period)
	}
	return f.quantityOf(d.At, cell, d)
}

func describe(cell fact.Fact) string { return cell.Ref().String() + " (" + cell.Label() + ")" }

func (f *Filler) quantityOf(at string, cell fact.Fact, d spec.Fact) *Quantity {
	q := f.asStored(at, cell, d)
	if q != nil && q.unsure {
		f.refuseToGuess(at, q)
		return nil
	}
	return q
}

func (f *Filler) refuseToGuess(at string, q *Quantity) {
	f.faults.Add(spec.UnitScale, at, "%s holds %s, and does not show whether that is %s%% or %s%%; say which with stored_as",
		describe(q.cells[0]), say.Number(q.value), say.Number(q.value), say.Number(100*q.value))
}

func (f *Filler) asStored(at string, cell fact.Fact, d spec.Fact) *Quantity {
	m := cell.Meaning()
	q := &Quantity{
		name: cmp.Or(d.ID, cell.Ref().Cell), cells: []fact.Fact{cell}, meanings: []fact.Meaning{m}, value: cell.Value,
		unit: m.Unit, currency: m.Currency, scale: m.Scale, isNoMoney: d.Unit == "count" || d.Unit == "ratio", unsigned: d.Unsigned,
		better: betterIn(d), bySize: d.Unsigned,
	}
	for _, heading := range slices.Concat(cell.Table.Rows[cell.Row].Path, cell.Table.Cols[cell.Col].Path) {
		if strings.ContainsAny(heading, "0123456789") {
			f.headings[heading] = true
		}
	}
	// A count may stand in a table whose title alone says that it is money.
	ownUnit := m.Unit == cell.Table.Rows[cell.Row].Unit || m.Unit == cell.Table.Cols[cell.Col].Unit || cell.Key().Format.Unit != figure.None
	switch {
	case d.Unit == "" && d.StoredAs == "", d.Unit == "currency" && m.Unit == figure.Money, d.Unit == "ratio" && m.Unit != figure.Money:
	case (d.Unit == "percent" || d.Unit == "") && m.Unit.IsProportion(), d.Unit == "count" && m.Unit == figure.None:
	case m.Unit != figure.None && ownUnit:
		f.faults.AddLike(spec.UnitMismatch, at+".unit", `"unit": "currency", "percent", "count" or "ratio"`, "%s is %s, not a %s", describe(cell), q.kind(), cmp.Or(d.Unit, "percent"))
		return nil
	case d.Unit == "currency":
		q.unit = figure.Money
	case q.isNoMoney:
		q.unit, q.currency, q.scale = figure.None, "", 0
	default:
		q.unit, q.currency = figure.Percent, ""
	}
	if q.unit.IsProportion() {
		q.settleFraction(d.StoredAs)
	} else if d.Unit == "" && q.unit != figure.Multiple && f.isNoMoney(cell) {
		q.unit, q.currency, q.isNoMoney = figure.None, "", true
		if m.Unit == figure.Money { // the scale was that of the money
			q.scale = 0
		}
	}
	return q
}

func betterIn(d spec.Fact) int { return map[string]int{"higher": 1, "lower": -1}[d.Better] }

// settleFraction decides whether 0.5 is 50% or 0.5%, and does not guess.
func (q *Quantity) settleFraction(storedAs string) {
	const largestFraction = 5
	cell, labelled := q.cells[0], q.meanings[0].Unit.IsProportion()
	switch {
	case cell.Fraction() || storedAs == "fraction":
		q.scale = 2
	case storedAs == "percent" || q.unit == figure.BasisPoints || labelled && !looksLikeFractions(cell):
		q.scale = 0
	case !labelled && math.Abs(q.value) <= largestFraction:
		q.scale = 2
	default:
		q.scale, q.unsure = 0, true
	}
}

// looksLikeFractions reports whether all the percentages in line with a cell are small enough to be fractions.
func looksLikeFractions(cell fact.Fact) bool {
	const largest = 1.5
	t := cell.Table
	isLarge := func(other fact.Fact, ok bool) bool {
		return ok && math.Abs(other.Value) > largest && other.Meaning().Unit.IsProportion()
	}
	for col := range t.Cols {
		if isLarge(t.Fact(cell.Row, col)) {
			return false
		}
	}
	for row := 0; row < len(t.Rows) && t.Cols[cell.Col].Unit.IsProportion(); row++ {
		if isLarge(t.Fact(row, cell.Col)) {
			return false
		}
	}
	return true
}

// kind says in words what q counts.
func (q *Quantity) kind() string {
	switch q.unit {
	case figure.Money:
		return strings.TrimSuffix("money in "+q.currency, " in ")
	case figure.Percent:
		return "a percentage"
	case figure.Points:
		return "percentage points"
	case figure.BasisPoints:
		return "basis points"
	case figure.Multiple:
		return "a multiple"
	}
	return "a plain number"
}

// comparable reports whether two quantities can be added, or drawn on one axis.
func (q *Quantity) comparable(other *Quantity) bool {
	unstated := func(a, b *Quantity) bool { return a.unit == figure.None && !a.isNoMoney && b.unit == figure.Money }
	return (q.unit == other.unit || unstated(q, other) || unstated(other, q)) && figure.SameCurrency(q.currency, other.currency)
}

func (f *Filler) calculated(d spec.Fact, operation link.Operation, inputs []*Quantity) *Quantity {
	first := inputs[0]
	q := &Quantity{name: d.ID, operation: operation, scale: first.scale, isNoMoney: first.isNoMoney, unsigned: d.Unsigned, better: cmp.Or(betterIn(d), first.better, inputs[1].better)}
	var values []float64
	for _, input := range inputs {
		switch {
		case input.operation != "":
			f.faults.AddLike(spec.BadSpec, d.At, `{"formula": "=(B4+B5)/B9", "name": "share"} in a workbook`, "%s is itself worked out, and a calculation takes only cells", input.name)
			return nil
		case operation != link.Ratio && (!first.comparable(input) || input.scale != first.scale && operation != link.Share):
			f.faults.AddLike(spec.UnitMismatch, d.At, `{"change": ["rev_q3", "rev_q2"]}`, "%s (%s) and %s (%s) are not in the same unit and scale", first.name, first.kind(), input.name, input.kind())
			return nil
		}
		q.cells, q.meanings, values = append(q.cells, input.cells...), append(q.meanings, input.meanings...), append(values, input.value)
		q.unit, q.currency = cmp.Or(q.unit, input.unit), cmp.Or(q.currency, input.currency)
	}
	if !f.checkInputs(d.At, operation, inputs) {
		return nil
	}
	switch operation {
	case link.PercentChange, link.Share:
		q.unit, q.currency, q.scale = figure.Percent, "", 2+first.scale-inputs[1].scale
	case link.Ratio:
		// Revenue over heads or over a margin is money, and money over money is a multiple.
		divisor := inputs[1]
		q.unit, q.currency, q.scale = first.unit, first.currency, first.scale-divisor.plainScale()
		if divisor.unit != figure.None && (first.unit.IsProportion() || !divisor.unit.IsProportion()) {
			q.unit, q.currency, q.scale, q.isNoMoney = figure.None, "", first.plainScale()-divisor.plainScale(), true
		}
	case link.Change:
		if q.unit == figure.Percent {
			q.unit, q.operation = figure.Points, link.Points
		}
	default:
	}
	var ok bool
	if q.value, ok = q.operation.Apply(values); !ok {
		f.faults.AddLike(spec.BadSpec, d.At, `{"change": ["rev_q3", "rev_q2"]}`, "it divides by %s, which is zero", inputs[1].name)
		return nil
	}
	if !f.settleSign(d.At, q, inputs) {
		return nil
	}
	return q
}

// ranked ties to the fact that holds a place now, so that its name and its figure stay true of each other.
func (f *Filler) ranked(d spec.Fact, rivals []*Quantity) *Quantity {
	const example = `{"ranking": ["emea", "apac", "americas"], "rank": 1}`
	place := cmp.Or(d.Rank, 1) - 1
	if d.Rank < 0 {
		place = len(rivals) + d.Rank
	}
	if place < 0 || place >= len(rivals) {
		f.faults.AddLike(spec.BadSpec, d.At+".rank", example, "there is no rank %d among %d", d.Rank, len(rivals))
		return nil
	}
	if !f.CheckRivals(d.At, example, rivals) {
		return nil
	}
	for i, rival := range rivals {
		own := *rival
		own.unsigned, rivals[i] = own.unsigned || d.Unsigned, &own
	}
	if AreCosts(rivals) {
		f.faults.AddLike(spec.DirectionMismatch, d.At, `{"ranking": ["staff", "rent"], "unsigned": true}`,
			"all its cells are negative, so the highest of them is the smallest in size; to rank their sizes, as of costs, make it unsigned")
		return nil
	}
	slices.SortStableFunc(rivals, func(a, b *Quantity) int { return cmp.Compare(b.Amount(), a.Amount()) })
	q := rivals[place].Between(rivals[:place], rivals[place+1:])
	q.name, q.rivals = d.ID, slices.Delete(rivals, place, place+1)
	if i := slices.IndexFunc(q.rivals, func(rival *Quantity) bool { return rival.Amount() == q.Amount() }); i >= 0 {
		f.faults.AddLike(spec.BadSpec, d.At, example, "%s and %s are level, so neither holds that rank alone; name them both", describe(q.cells[0]), describe(q.rivals[i].cells[0]))
		return nil
	}
	return q
}

// nameOf returns a fact's heading: the one that tells it from its rivals, if it has any.
func (f *Filler) nameOf(at, id string) string {
	q := f.Fact(at, id)
	if q == nil {
		return "…"
	}
	names := func(q *Quantity) []string {
		c := q.cells[0]
		return []string{ownHeading(&c.Table.Rows[c.Row]), strings.Join(c.Table.Cols[c.Col].Path, " "), c.Table.Title, c.Table.Sheet.Name}
	}
	for i, name := range names(q) {
		if name != "" && !slices.ContainsFunc(q.rivals, func(rival *Quantity) bool { return names(rival)[i] == name }) {
			return name
		}
	}
	f.faults.Add(spec.LabelEvidence, at, "no heading tells %s from the others of its ranking", describe(q.cells[0]))
	return "…"
}

func ownHeading(l *fact.Line) string {
	if !l.Named() || len(l.Path) == 0 {
		return ""
	}
	return l.Path[len(l.Path)-1]
}
