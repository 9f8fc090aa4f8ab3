package fact

import (
	"strings"

	"cmp"

	"github.com/tieout/tieout/internal/figure"
	"github.com/tieout/tieout/internal/period"
	"github.com/tieout/tieout/internal/sheet"
)

// Meaning is what headings and formats state about a number, besides its name.
type Meaning struct {
	Period   period.Period   `json:"period,omitzero"`
	Span     period.Span     `json:"span,omitempty"`
	Scenario period.Scenario `json:"scenario,omitempty"`
	Unit     figure.Unit     `json:"unit,omitempty"`
	Currency string          `json:"currency,omitempty"`
	// Scale is the power of ten that the stored number counts in: 3 for "in thousands".
	Scale int `json:"scale,omitempty"`
}

// traits are what a heading says that a zero in its Meaning cannot.
type traits uint8

const (
	// unscaled says that an outer "in thousands" does not hold: "per share".
	unscaled traits = 1 << iota
	// counted says that an outer unit does not hold: "number of stores".
	counted
	// onlyPeriod says that the heading is a period and nothing else.
	onlyPeriod
)

// stated is what one or more headings state.
type stated struct {
	Meaning
	traits traits
}

func (l *Line) stated() stated { return stated{l.Meaning, l.traits} }

// under returns what s states when it stands under outer.
func (s stated) under(outer stated) stated {
	if outer == (stated{}) {
		return s
	}
	if s.Period.IsZero() {
		s.Period, s.traits = outer.Period, s.traits|outer.traits&onlyPeriod
	} else if !outer.Period.IsZero() {
		s.Period = period.Merge(outer.Period, s.Period)
	}
	s.Span = cmp.Or(s.Span, outer.Span)
	s.Scenario = cmp.Or(s.Scenario, outer.Scenario)
	if isRatio(s.Unit) {
		return s
	}
	if s.Scale == 0 && s.traits&unscaled == 0 {
		s.Scale, s.traits = outer.Scale, s.traits|outer.traits&unscaled
	}
	if s.traits&counted == 0 {
		if s.Unit == figure.None && (s.Scale == 0 || !isRatio(outer.Unit)) {
			s.Unit, s.traits = outer.Unit, s.traits|outer.traits&counted
		}
		s.Currency = cmp.Or(s.Currency, outer.Currency)
	}
	return s
}

func isRatio(u figure.Unit) bool { return u != figure.None && u != figure.Money }

// Meaning merges what the table, the row, the column and the cell's format state.
func (f Fact) Meaning() Meaning { return f.format().apply(f.stated()) }

// stated merges what the headings of f state.
func (f Fact) stated() Meaning {
	t := f.Table
	inner, outer := t.Rows[f.Row].stated(), t.Cols[f.Col].stated()
	// "Notes due 2031" is a name; the column says when they were worth this much.
	if inner.Period.Year != 0 && outer.Period.Year != 0 && inner.traits&onlyPeriod == 0 {
		inner.Period = period.Period{}
	}
	if isRatio(outer.Unit) && (!isRatio(inner.Unit) || inner.Unit == figure.Percent) {
		inner.Unit, inner.Currency, inner.Scale = outer.Unit, "", 0
	}
	lines, table := inner.under(outer), stated{Meaning: t.Meaning}
	if lines.Span == period.FullYear && table.Period.Day == 0 {
		table.Period = yearOf(table.Period)
	}
	if lines.Period.Relative != "" {
		// Without a period to count from, "prior year" still says what the line is not.
		lines.Period = cmp.Or(lines.Period.Resolve(table.Period), lines.Period)
	}
	if lines.Period.Year != 0 || lines.Period.Relative != "" {
		if lines.Period.Relative != "" || table.Period.Year != 0 && lines.Period.Year < table.Period.Year {
			table.Scenario = "" // last year's column in this year's budget
		}
		table.Period = period.Period{}
	}
	// Q3 is no full year for standing in an annual table, nor one month in a monthly one.
	if implied := lines.Period.Span(); implied != "" && implied != table.Span &&
		(table.Span == period.FullYear || table.Span == period.Month) {
		table.Span = ""
	}
	return lines.under(table).Meaning
}

// Format is what a cell says of itself, by its number format or its own text.
type Format struct {
	Unit     figure.Unit `json:"unit,omitempty"`
	Currency string      `json:"currency,omitempty"`
	// Thousands is how many times the number is divided by 1,000 for show.
	Thousands int `json:"thousands,omitempty"`
	// Nil says that the cell shows a dash, so its format may never have been set.
	Nil bool `json:"nil,omitempty"`
}

func (f Fact) format() Format {
	g := f.Table.grid
	if c := &g.sheet.Cells[f.cell]; c.Kind == sheet.Text && !f.Nil {
		n := g.texts.numbers[c.String]
		return Format{Unit: n.unit, Currency: n.currency}
	}
	style := g.style(f.cell)
	format := Format{Unit: unitOfFormat(style), Thousands: style.Thousands, Nil: f.Nil}
	if c := &g.sheet.Cells[f.cell]; f.Value == 0 && !f.Nil && format.Unit == figure.None {
		// A zero that is shown as a dash has no more of a format than a typed dash.
		format.Nil = !strings.ContainsRune(g.sheet.Text(*c), '0')
	}
	if format.Unit == figure.Money {
		format.Currency = currencyOf(style.Currency)
	}
	return format
}

// apply corrects what headings state by what the cell shows.
func (f Format) apply(m Meaning) Meaning {
	switch {
	case isRatio(f.Unit):
		// The difference of two percentages is formatted as one, whatever its heading.
		if f.Unit != figure.Percent || m.Unit != figure.Points {
			m.Unit = f.Unit
		}
		m.Currency, m.Scale = "", 0
	case f.Unit == figure.Money:
		// "$" in a format says less than "CAD" in a heading.
		if m.Unit = figure.Money; m.Currency == "" || !figure.SameCurrency(m.Currency, f.Currency) {
			m.Currency = f.Currency
		}
	}
	// A format that divides by a thousand is what makes "in thousands" true.
	m.Scale = max(0, m.Scale-3*f.Thousands)
	return m
}
