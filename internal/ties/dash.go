package ties

import (
	"slices"

	"github.com/tieout/tieout/internal/figure"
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

// habit returns how the document writes its numbers.
func (d *Current) habit() figure.Habit {
	h := d.Text.Habit
	if d.Dash != nil {
		h.Nil, h.NilCurrency, h.NilUnit = d.Dash.Text, d.Dash.Currency, d.Dash.Unit
	}
	return h
}
