package fill

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/fact"
)

// nature is what a cell's headings show of whether more of it is good.
type nature uint8

const (
	unknown nature = iota
	// takings are better higher, and are never negative but by a ledger's convention.
	takings
	// An outcome is better higher, and may really be negative: a profit, a margin, a cash flow.
	outcome
	// A burden is better smaller, with whichever sign it is stored.
	burden
)

const (
	outcomes = "profit profits surplus earnings ebit ebitda eps margin margins"
	gains    = "revenue revenues sales income cash bookings orders arr mrr customers subscribers users retention uptime availability " +
		"satisfaction nps savings conversion productivity utilisation utilization"
	burdens = "cost costs cogs expense expenses expenditure opex overhead overheads tax loss losses deficit debt debts burn churn attrition " +
		"refunds discounts complaints defects incidents arrears dso cac late overdue failed cancelled lost downtime"
	// losing words say that an outcome is below zero.
	losing = "loss losses lost deficit outflow outflows negative burn burned burnt used"
)

// natureOfHeading goes by a heading's last noun, so that "Sales returns" is not taken for sales.
func natureOfHeading(heading string) nature {
	all := wordsOf(strings.ReplaceAll(heading, ",", " "))
	bare, _, _ := strings.Cut(heading, "(")
	words := wordsOf(strings.ReplaceAll(bare, ",", " "))
	if end := slices.IndexFunc(words, func(word string) bool {
		return among(word, "before after of from for by per in on at as excluding attributable")
	}); end > 0 {
		words = words[:end]
	}
	words = slices.DeleteFunc(words, func(word string) bool { return len(word) == 1 || among(word, "rate total") || isAside(word) })
	last, pair := "", strings.Join(words[max(len(words)-2, 0):], " ")
	if len(words) > 0 {
		last = words[len(words)-1]
	}
	switch {
	case anyAmong(words, "and deferred unearned"):
		return unknown
	case anyAmong(all, "loss deficit") && anyAmong(all, "profit income earnings gain surplus"): // "Profit/(loss)"
		return outcome
	case among(last, outcomes), slices.Contains([]string{"net income", "operating income", "cash flow", "net result", "operating result"}, pair):
		return outcome
	case last != "savings" && anyAmong(words, burdens):
		return burden
	case among(last, gains), strings.HasPrefix(strings.Join(all, " "), "on time"):
		return takings
	}
	return unknown
}

// isOutcome reports whether a cell's own heading makes a positive number a profit or the like, and a negative one a loss.
func isOutcome(cell fact.Fact) bool {
	heading := ownHeading(&cell.Table.Rows[cell.Row])
	return natureOfHeading(heading) == outcome || anyAmong(wordsOf(heading), "profit profits surplus")
}

// natureOf asks a cell's headings from the innermost outwards. Under "Costs", "Sales" may be a department.
func natureOf(cell fact.Fact) (own nature) {
	t := cell.Table
	for _, heading := range slices.Backward(slices.Concat([]string{t.Sheet.Name, t.Title}, t.Cols[cell.Col].Path, t.Rows[cell.Row].Path)) {
		n := natureOfHeading(heading)
		if own == takings && n == burden {
			return unknown
		}
		own = cmp.Or(own, n)
	}
	return own
}

// merit is 1 if a stored number is the better for being above another, -1 if it is the worse, and 0 if nothing shows which.
func (q *Quantity) merit(a, b float64) int {
	negative := a <= 0 && b <= 0
	if q.better != 0 {
		if negative && q.bySize {
			return -q.better
		}
		return q.better
	}
	switch n := natureOf(q.cells[0]); {
	case n == outcome, n == takings && !negative:
		return 1
	case n == burden && a >= 0 && b >= 0:
		return -1
	case n == burden && negative && !anyAmong(wordsOf(q.cells[0].Label()), "debt"): // negative debt is cash
		return 1
	}
	return 0
}
