package fact

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/figure"
	"github.com/tieout/tieout/internal/period"
)

// change is something that the words round a table said, and say now. The zero change is none.
type change struct{ old, now string }

// drift is how those words have changed in what they state. Each change matters
// only to the cells whose own headings do not settle the point.
type drift struct{ year, part, span, scenario, units, filter, subject change }

// driftOf compares two namings. While the table's values agree, saying more or
// less than before is no change; saying something else always is.
func driftOf(old, now *naming, agrees bool) drift {
	// A banner of other words is another table's title, and not about this one.
	sameBanner := slices.Equal(old.banner.words, now.banner.words) && !old.banner.isEmpty() && !now.banner.isEmpty()
	differs := func(list func(wording) []string) change {
		var whole change
		pairs := [][2][]string{{union(list(old.sheet), list(old.caption)), union(list(now.sheet), list(now.caption))}}
		if len(list(old.caption)) > 0 && len(list(now.caption)) > 0 {
			pairs = append(pairs, [2][]string{list(old.caption), list(now.caption)})
		}
		if sameBanner && len(list(now.caption)) == 0 {
			pairs = append(pairs, [2][]string{list(old.banner), list(now.banner)})
		}
		for _, pair := range pairs {
			lost, gained := len(without(pair[0], pair[1])) > 0, len(without(pair[1], pair[0])) > 0
			if lost && gained || (lost || gained) && !agrees {
				whole = cmp.Or(whole, change{listOf(pair[0]), listOf(pair[1])})
			}
		}
		return whole
	}
	d := drift{
		year:     differs(func(w wording) []string { return w.years }),
		part:     differs(func(w wording) []string { return w.parts }),
		span:     differs(func(w wording) []string { return w.spans }),
		scenario: differs(func(w wording) []string { return w.scenarios }),
	}
	if sameBanner && !slices.Equal(old.banner.units, now.banner.units) && len(now.caption.units) == 0 {
		d.units = change{listOf(old.banner.units), listOf(now.banner.units)}
	}
	// "$m" that has become "A$m", or "£m" that has become "SAR m", is no clash, but the numbers are new too.
	if !agrees && !slices.Equal(old.caption.units, now.caption.units) {
		d.units = change{listOf(old.caption.units), listOf(now.caption.units)}
	}
	if was, is := old.currencies(), now.currencies(); d.units == (change{}) && hasOther(was, is) && hasOther(is, was) {
		d.units = change{listOf(was), listOf(is)}
	}
	if !agrees && (old.filtersBeyond(now) || now.filtersBeyond(old)) {
		d.filter = change{quoteAll(old.filtered().filters), quoteAll(now.filtered().filters)}
	}
	if !agrees && len(old.subject()) == 0 && contrasts(old.banner.words, now.banner.words) {
		d.subject = change{"one subject", "another"}
	}
	return d
}

// hasOther reports whether one of some currencies is none of the others.
func hasOther(some, others []string) bool {
	return slices.ContainsFunc(some, func(a string) bool {
		return !slices.ContainsFunc(others, func(b string) bool { return figure.SameCurrency(a, b) })
	})
}

func (w wording) isEmpty() bool {
	return len(w.words)+len(w.years)+len(w.parts)+len(w.spans)+len(w.scenarios)+len(w.units) == 0
}

func listOf(words []string) string { return cmp.Or(strings.Join(words, " and "), "unstated") }

// reaches returns the change that alters what f means, if there is one.
func (d drift) reaches(f Fact) (what string, c change) {
	if d == (drift{}) {
		return "", change{}
	}
	own := f.Table.Rows[f.Row].stated().under(f.Table.Cols[f.Col].stated())
	switch {
	case d.part != change{} && !hasPart(own.Period):
		return "period", d.part
	case d.year != change{} && own.Period.Year == 0:
		return "year", d.year
	case d.span != change{} && own.Span == "":
		return "span", d.span
	case d.scenario != change{} && own.Scenario == "":
		return "scenario", d.scenario
	case d.units != change{} && own.Scale == 0 && !isRatio(f.Meaning().Unit):
		return "unit", d.units
	case d.filter != change{}:
		return "filter", d.filter
	}
	return "title", d.subject
}

// changeOfMeaning compares what the headings of f state with what they stated.
func changeOfMeaning(key *Key, f Fact, agrees bool) (what string, c change) {
	old, now := key.Meaning, f.stated()
	differ := func(a, b string) bool { return a != b && (a != "" && b != "" || !agrees) }
	spanOf := func(m Meaning) string { return strings.ReplaceAll(string(m.Span), "_", " ") }
	unstated := func(a, b string) change { return change{cmp.Or(a, "unstated"), cmp.Or(b, "unstated")} }
	switch {
	case old.Period != now.Period && !samePeriod(old.Period, now.Period, agrees):
		return "period", unstated(old.Period.String(), now.Period.String())
	case differ(string(old.Span), string(now.Span)):
		return "span", unstated(spanOf(old), spanOf(now))
	case differ(string(old.Scenario), string(now.Scenario)):
		return "scenario", unstated(string(old.Scenario), string(now.Scenario))
	case sameUnits(old, key.Format, now, f.format()):
		return "note on units", changeOfRemark(key, f, agrees)
	}
	c = change{describeUnits(key.Format.apply(old)), describeUnits(f.Meaning())}
	if c.old == c.now {
		return "number format", change{describeFormat(key.Format), describeFormat(f.format())}
	}
	return "unit", c
}

func samePeriod(old, now period.Period, agrees bool) bool {
	relation := period.Compare(old, now)
	return relation == period.Same || agrees && (relation == period.Compatible || old.IsZero() || now.IsZero())
}

func describeFormat(f Format) string {
	if f.Unit == figure.Percent {
		return "a percentage"
	}
	return "a plain number"
}

func describeUnits(m Meaning) string {
	if isRatio(m.Unit) {
		return strings.ReplaceAll(string(m.Unit), "_", " ")
	}
	scale := "units"
	if m.Scale != 0 {
		names := map[int]string{3: "thousands", 5: "lakhs", 6: "millions", 7: "crores", 9: "billions", 12: "trillions"}
		scale = cmp.Or(names[m.Scale], fmt.Sprintf("units of 10^%d", m.Scale))
	}
	return strings.TrimSpace(m.Currency + " " + scale)
}
