package ties

import (
	"slices"

	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/figure"
	"github.com/tieout/tieout/internal/match"
	"github.com/tieout/tieout/internal/mention"
)

// Dash is how a document's tables write zero.
type Dash struct {
	Text string `json:"text"`
	// Currency writes $—, and Unit writes —%.
	Currency bool `json:"currency,omitempty"`
	Unit     bool `json:"unit,omitempty"`
}

// noteDash remembers a document's dash, since the text cannot show it once the
// last one has become a number. A zero typed in a table ends the habit.
func (d *Document) noteDash(text Text) {
	switch h := text.Habit; {
	case h.Nil != "":
		d.Dash = &Dash{h.Nil, h.NilCurrency, h.NilUnit}
	case d.Dash != nil && slices.ContainsFunc(text.Mentions, isTypedZero):
		d.Dash = nil
	}
}

func isTypedZero(m mention.Mention) bool {
	return m.Grid != nil && !m.Nil && !m.Stored && m.Value.IsZero()
}

// ReadingFor returns how the tie's figure is got from these cells. A dash with no
// format does not show that the number which takes its place will be a percentage.
func (t *Tie) ReadingFor(facts []fact.Fact) match.Reading {
	reading := t.Reading
	if was := t.Cells[0].Key.Format; t.Operation == "" && was.Nil && was.Unit != figure.Percent && facts[0].Fraction() && reading.Shift < 2 {
		reading.Shift = 2
	}
	return reading
}

// habit returns how the document writes its numbers.
func (d *Current) habit() figure.Habit {
	h := d.Text.Habit
	if d.Dash != nil {
		h.Nil, h.NilCurrency, h.NilUnit = d.Dash.Text, d.Dash.Currency, d.Dash.Unit
	}
	return h
}
