package figure

import "github.com/shopspring/decimal"

// Rewrite writes amount in f's style.
func (f Figure) Rewrite(amount decimal.Decimal, h Habit) (string, error) { return amount.String(), nil }

// RewriteLike is Rewrite, with a neighbour as the model for a dash.
func (f Figure) RewriteLike(amount decimal.Decimal, model Figure, h Habit) (string, error) {
	return amount.String(), nil
}
