package fill

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/figure"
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
	outcomes = "profit profits surplus earnings ebit ebitda eps margin margins roi roe roce"
	gains    = "revenue revenues sales income cash bookings billings orders arr mrr customers subscribers users retention renewal renewals uptime availability " +
		"satisfaction satisfied nps csat engagement attendance savings conversion win pass completion graduation productivity efficiency accuracy " +
		"utilisation utilization pipeline runway liquidity"
	costs   = "cost costs expense expenses expenditure"
	burdens = costs + " cogs opex overhead overheads payroll salaries wages tax taxes loss losses deficit debt debts burn churn attrition " +
		"refunds discounts complaints defect defects error errors failure failures incidents accidents injuries arrears dso cac payback " +
		"downtime latency wait waiting delay delays waste absence absenteeism dissatisfaction dissatisfied"
	// spoilers make a burden of whatever they qualify, as in "Lost revenue".
	spoilers = "late overdue failed cancelled canceled lost churn churned"
	// gauges only say how the noun before them is measured.
	gauges = "rate total ratio score index level period time days count base charge paid"
	// losing words say that an outcome is below zero.
	losing = "loss losses lost deficit outflow outflows negative burn burned burnt used"
)

// natureOfHeading goes by a heading's last noun, so that "Sales returns" is not taken for sales, nor "Tax revenue" for tax.
func natureOfHeading(heading string) nature {
	heading = strings.NewReplacer(",", " ", " & ", " and ").Replace(heading)
	all := wordsOf(heading)
	bare, _, _ := strings.Cut(heading, "(")
	words := wordsOf(bare)
	if end := slices.IndexFunc(words, func(word string) bool {
		return among(word, "before after of from for by per in on at as excluding attributable")
	}); end > 0 {
		words = words[:end]
	}
	words = slices.DeleteFunc(words, func(word string) bool { return len(word) == 1 || among(word, gauges) || isAside(word) })
	last, pair := "", strings.Join(words[max(len(words)-2, 0):], " ")
	if len(words) > 0 {
		last = words[len(words)-1]
	}
	top, bottom, isRatio := strings.Cut(bare, "/")
	to := slices.Index(words, "to")
	switch {
	case anyAmong(words, "deferred unearned"):
		return unknown
	case slices.Contains(words, "and"):
		if among(last, costs) && !strings.HasPrefix(pair, "and ") { // "Sales and marketing costs", but not "Income and expenditure"
			return burden
		}
		return unknown
	case anyAmong(all, "loss deficit") && anyAmong(all, "profit income earnings gain surplus"): // "Profit/(loss)"
		return outcome
	case pair == "ltv cac", strings.HasSuffix(strings.Join(words, " "), "ltv to cac"):
		return takings
	case isRatio && len(lastWord(top)) > 1 && !isAside(lastWord(top)):
		// "Net debt/EBITDA" goes by its top, but "Sales/marketing costs" is no ratio.
		if n := natureOfHeading(top); n == burden || natureOfHeading(strings.ReplaceAll(bottom, "/", " ")) != burden {
			return n
		}
		return unknown
	case to > 0 && among(words[to-1], burdens), len(all) > 2 && all[0] == "time" && all[1] == "to" && !among(last, burdens+" "+spoilers):
		return burden // "Debt to EBITDA", "Time to hire"
	case among(last, outcomes), slices.Contains([]string{"net income", "operating income", "cash flow", "net result", "operating result"}, pair),
		len(all) > 2 && all[0] == "return" && all[1] == "on":
		return outcome
	case among(last, burdens), pair == "staff turnover", pair == "employee turnover", last != "savings" && anyAmong(words, spoilers):
		return burden
	case among(last, gains) && (last == "savings" || !anyAmong(words, burdens)), strings.HasPrefix(strings.Join(all, " "), "on time"):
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
func (f *Filler) natureOf(cell fact.Fact) (own nature) {
	t := cell.Table
	headings := slices.Concat([]string{t.Sheet.Name, t.Title}, t.Cols[cell.Col].Path, t.Rows[cell.Row].Path)
	for i, heading := range slices.Backward(headings) {
		n := natureOfHeading(heading)
		switch {
		case n == unknown && lastWord(heading) == "turnover" && cell.Meaning().Unit == figure.Money: // not of staff, nor of stock
			n = takings
		case own == takings && n == burden:
			return unknown
		case own == unknown && i < 2 && (n == takings || n == outcome) && f.hasOtherThan(t, n):
			return unknown
		}
		own = cmp.Or(own, n)
	}
	return own
}

// hasOtherThan reports whether a table's rows show that its title does not speak for them all,
// as "Gross profit" does not for the materials that it lists under revenue.
func (f *Filler) hasOtherThan(t *fact.Table, title nature) bool {
	if f.natures[t] == nil {
		f.natures[t] = map[nature]bool{}
		for i := range t.Rows {
			f.natures[t][natureOfHeading(ownHeading(&t.Rows[i]))] = true
		}
	}
	has := f.natures[t]
	if title == takings { // a line of discounts does not make it a whole account
		return has[burden] && has[outcome]
	}
	return has[burden] || has[takings]
}

// merit is 1 if a stored number is the better for being above another, -1 if it is the worse, and 0 if nothing shows which.
func (f *Filler) merit(q *Quantity, s sense, a, b float64) int {
	negative := a <= 0 && b <= 0
	if q.better != 0 {
		if negative && q.bySize {
			return -q.better
		}
		return q.better
	}
	cell := q.cells[0]
	if n := f.natureOf(cell); n != unknown {
		return meritOf(n, cell, a, b)
	}
	// What adds to the costs is as bad as they are.
	if total, ok := f.totalOf(cell); ok && !anyAmong(wordsOf(cell.Label()), "deferred unearned") {
		if m := meritOf(natureOfHeading(ownHeading(&total.Table.Rows[total.Row])), total, total.Value, total.Value); m != 0 {
			return m
		}
	}
	if among(s.word, "saved saving") { // it says itself that less is better
		return meritOf(burden, cell, a, b)
	}
	return 0
}

func meritOf(n nature, cell fact.Fact, a, b float64) int {
	switch negative := a <= 0 && b <= 0; {
	case n == outcome, n == takings && !negative:
		return 1
	case n == burden && a >= 0 && b >= 0:
		return -1
	case n == burden && negative && !anyAmong(wordsOf(cell.Label()), "debt"): // negative debt is cash
		return 1
	}
	return 0
}
