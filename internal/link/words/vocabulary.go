package words

import (
	"strings"
	"sync"
)

// grammarWords carry no meaning of their own.
const grammarWords = `a an the and or but nor of in on at to for from by with as into onto per than then that this these those
	is are was were be been being am has have had having do does did will would can could may might shall should must
	it its they them their theirs we our us you your he she his her who whom whose which what when where while whereas
	there here also both either each such so if not no non without never about among amongst between during through
	within across upon since until whether because due only just very much some any one ones however s e`

// blandWords tell one column from another, but in a sentence they name nothing.
const blandWords = `total totals all overall percent percentage percentages cent proportion proportions share number numbers count
	amount amounts amounted amounting value figure figures dollar dollars usd eur gbp thousand thousands million millions billion billions
	m k bn mn mm pp bps point points times table chart note approximately nearly almost around roughly estimated
	compared comparison versus vs against respectively reported reporting report accounted accounts accounted
	represented representing represents stood reached reaching came totalled totaled totalling totaling recorded posted
	likely more less most least higher lower highest lowest up down above below ahead behind over under
	similar similarly example instance contrast followed following specifically particular particularly slightly significantly
	year years quarter quarters month months period ended fiscal now still again remained remains remain
	finished finish better worse largest smallest strong weak mainly mostly well same earlier ago last prior previous far date
	biggest exactly stage shown shows showed brought took generated achieved contributed assumed assumes
	beat missed leaving left heading twelve basis gives giving made taking`

// negationWords turn the next word into its opposite.
const negationWords = `not no without never excluding excl ex`

// abbreviationList has lines of "short forms: long form".
const abbreviationList = `
	% pct: percent
	r&d: research development
	s&m: sales marketing
	g&a: general administrative
	sg&a: selling general administrative
	d&a: depreciation amortization
	pp&e ppe: property plant equipment
	m&a: mergers acquisitions
	t&e: travel entertainment
	p&l: profit loss
	cogs cos: cost sales
	opex: operating expenses
	capex: capital expenditure
	eps: earnings per share
	dps: dividend per share
	fcf: free cash flow
	ocf: operating cash flow
	cashflow cashflows: cash flow
	gp: gross profit
	gm: gross margin
	ebit: operating profit
	pbt: profit before tax
	pat npat: profit after tax
	ar: accounts receivable
	ap: accounts payable
	nwc: net working capital
	arr: annual recurring revenue
	mrr: monthly recurring revenue
	nrr: net revenue retention
	grr: gross revenue retention
	cac: customer acquisition cost
	asp: average selling price
	aov: average order value
	dso: days sales outstanding
	otif: on time in full
	nps: net promoter score
	roe: return on equity
	roi: return on investment
	gdp: gross domestic product
	fx forex: foreign exchange
	fte ftes hc: headcount
	yoy qoq mom: change
	ci: confidence interval
	uk: united kingdom
	it.: information technology
	b/f b/fwd: opening
	c/f c/fwd: closing
	overhead overheads: operating expenses
	mvmt mvt: movement
	tech: technology
	comms: communications
	usa us.: united states
	apac: asia pacific
	latam: latin america
	acct accts: accounts
	accum: accumulated
	adj: adjusted
	admin: administrative
	amort: amortization
	amt: amount
	avg: average
	bal: balance
	chg: change
	cust: customers
	dep depn depr: depreciation
	dept: department
	diff: difference
	equip: equipment
	exp exps: expenses
	govt gov: government
	incl: including
	intl int'l: international
	liab liabs: liabilities
	lt: long term
	max: maximum
	mgmt: management
	min: minimum
	misc: miscellaneous
	mktg: marketing
	op oper: operating
	ops: operations
	prof: professional
	qty: quantity
	rev revs: revenue
	subs: subscriptions
	svc svcs: services
	var: variance
	wtd: weighted`

// idioms are pairs of words that mean another word, or nothing.
var idioms = map[[2]string]string{
	{"brought", "forward"}: "opening",
	{"carried", "forward"}: "closing",
	{"top", "line"}:        "revenue",
	{"bottom", "line"}:     "profit",
	{"one", "off"}:         "exceptional",
	{"line", "with"}:       "with",
}

// synonymList has one line for each set of words that stand for one another.
const synonymList = `
	revenue sales turnover sold
	cost expense expenditure spending spend spent
	profit earnings
	headcount employee staff workforce personnel
	customer client
	store shop outlet
	property premises
	receivable debtor
	payable creditor
	inventory inventories
	debt borrowings
	payment paid pay
	repayment repaid
	tax taxation
	salary wage payroll
	opening beginning start opened began
	closing ending end closed
	change growth grew grow grown increase decrease decline rose rise risen fell fall fallen drop movement variance difference gap delta revision
	average mean
	amortization amortisation
	organization organisation
	utilization utilisation
	labor labour
	center centre
	program programme
	license licence
	offense offence
	women woman female girl
	men man male boy
	child children
	people person individual
	age aged`

// oppositeList has one line for each pair of words that exclude each other.
const oppositeList = `
	opening closing
	gross net
	basic diluted
	receivable payable
	assets liabilities
	inflow outflow
	receipts payments
	import export
	short long
	minimum maximum
	additions disposals
	joiners leavers
	fixed variable
	direct indirect
	domestic foreign
	internal external
	continuing discontinued
	secured unsecured
	realized unrealized
	realised unrealised
	adjusted unadjusted
	employed unemployed
	average median
	urban rural
	women men`

type lists struct {
	grammar, bland, negations map[string]bool
	abbreviations             map[string]string
	synonyms                  map[string]string // by stem
	opposites                 map[string][]string
}

var vocabulary = sync.OnceValue(func() *lists {
	v := &lists{
		grammar: set(grammarWords), bland: set(blandWords), negations: set(negationWords),
		abbreviations: map[string]string{}, synonyms: map[string]string{}, opposites: map[string][]string{},
	}
	for line := range strings.Lines(abbreviationList) {
		shorts, long, _ := strings.Cut(line, ":")
		for short := range strings.FieldsSeq(shorts) {
			v.abbreviations[short] = strings.TrimSpace(long)
		}
	}
	for line := range strings.Lines(synonymList) {
		same := strings.Fields(line)
		for _, word := range same {
			v.synonyms[stem(word)] = stem(same[0])
		}
	}
	for line := range strings.Lines(oppositeList) {
		if pair := strings.Fields(line); len(pair) == 2 {
			a, b := v.term(pair[0]), v.term(pair[1])
			v.opposites[a] = append(v.opposites[a], b)
			v.opposites[b] = append(v.opposites[b], a)
		}
	}
	return v
})

func (v *lists) term(word string) string {
	term := stem(word)
	if same, ok := v.synonyms[term]; ok {
		return same
	}
	return term
}

// Change is the term of every word for a movement: growth, fell, variance.
const Change = "chang"

func set(list string) map[string]bool {
	members := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		members[word] = true
	}
	return members
}
