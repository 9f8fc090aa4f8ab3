package link

import (
	"cmp"
	"slices"
)

// signal is one kind of evidence for a guess at a figure's source.
type signal int

// The signals. Each is measured from 0 to 1 unless it says otherwise.
const (
	// isCell is 1 for every guess at a single cell.
	isCell signal = iota
	// surprise is the logarithm of the odds against agreeing by chance.
	surprise
	// place is the logarithm of the chance that the words would pick this row
	// and this column out of their table: 0 at best.
	place
	// named and alsoNamed are how much of the better and of the worse named of
	// the cell's two headings is in the words.
	named
	alsoNamed
	// explained is how much of the figure's own words the headings account for.
	explained
	// onTopic is how much of the wider text the table accounts for, and offTopic
	// how far that falls short of the best table.
	onTopic
	offTopic
	cited
	citesAnother

	sameUnit
	otherUnit
	assumedScale
	otherScale
	// otherSize is for a cell that the figure disagrees with, by more than a stale or mistyped one would.
	otherSize
	looseRounding
	signInWords
	signUnexplained
	changeForChange
	changeForLevel
	samePeriod
	otherPeriod
	// A version is a scenario or a span.
	sameVersion
	otherVersion
	unsaidVersion
	hiddenCell
	vetoed

	// The neighbours' signals are measured again as the neighbours are settled.
	sameLine
	sentenceTable
	paragraphTable
	nearbyTable
	// usualPeriod is for a figure whose words give none: from 1 if the figures
	// nearby have the cell's period and span, to -1 if they have another.
	usualPeriod
	amongUnsourced
	cellTaken
	repeated
	leftInTable

	isDifference
	isPercentChange
	isShare
	isRatio
	isTotal
	calledShare
	// partner is place for a calculation's other input.
	partner
	// inputsQuoted counts the inputs that the text gives nearby.
	inputsQuoted

	signals
)

// weights has what each signal adds to the logarithm of a guess's odds against
// the figure's having no source, and what to tell the owner when it counts.
var weights = [signals]struct {
	weight float64
	reason string
}{
	isCell:    {-3.8, ""},
	surprise:  {0.95, "so many digits are unlikely to agree by chance"},
	place:     {0.7, ""},
	named:     {1.9, "the words name its heading"},
	alsoNamed: {1.3, "the words name both its row and its column"},
	explained: {1.9, "its headings account for the words round the figure"},
	onTopic:   {2.1, "its table is on the same subject"},
	offTopic:  {-2.6, "another table is closer to the subject"},

	cited:        {2.8, "the text refers to its table"},
	citesAnother: {-2, "the text refers to another table"},

	sameUnit:        {0.3, "the unit is the same"},
	otherUnit:       {-2, "the unit is not the same"},
	assumedScale:    {-0.85, "the scale is not stated"},
	otherScale:      {-3, "the scale is not the one stated"},
	otherSize:       {-2, ""},
	looseRounding:   {-1.4, "it agrees only when rounded loosely"},
	signInWords:     {1, "the words give its sign"},
	signUnexplained: {-2, "the sign is not the same"},
	changeForChange: {0.65, "both are changes"},
	changeForLevel:  {-1.2, "one is a change and the other a level"},
	samePeriod:      {0.35, "the period is the same"},
	otherPeriod:     {-0.55, "the period may not be the same"},
	unsaidVersion:   {-1.4, "the words do not say that it is a budget, forecast or year to date"},
	sameVersion:     {0.65, "the span or scenario is the same"},
	otherVersion:    {-1.5, "the span or scenario may not be the same"},
	hiddenCell:      {-1.5, "it is hidden"},
	vetoed:          {-1.7, ""},

	sameLine:       {2.8, "a figure beside it comes from the same row or column"},
	sentenceTable:  {1.1, "its sentence draws on the same table"},
	paragraphTable: {1.1, "its paragraph draws on the same table"},
	nearbyTable:    {1.5, "figures nearby come from the same table"},
	usualPeriod:    {1.6, "figures nearby are for the same period"},
	amongUnsourced: {-2.2, "the figures round it have no source"},
	cellTaken:      {-2, "another figure of the sentence states this cell"},
	repeated:       {8, "the same statement is linked to it elsewhere"},
	leftInTable:    {-6.2, "the rest of its table has no source"},

	isDifference:    {-5, ""},
	isPercentChange: {-4.6, ""},
	isShare:         {-5.8, ""},
	isRatio:         {-4, ""},
	isTotal:         {-7, ""},
	calledShare:     {1, ""},
	partner:         {0.8, ""},
	inputsQuoted:    {1.9, ""},
}

// evidence is the measure of each signal for one guess.
type evidence [signals]float32

func (e *evidence) set(s signal, measure float64) { e[s] = float32(measure) }

func (e *evidence) flag(s signal, holds bool) {
	if holds {
		e[s] = 1
	}
}

func (e *evidence) worth(s signal) float64 { return float64(e[s]) * weights[s].weight }

func (e *evidence) score() float64 {
	score := 0.0
	for s := range signals {
		score += e.worth(s)
	}
	return score
}

// reasons words the signals that count most, those for before those against.
func (e *evidence) reasons() []string {
	const mostFor, mostAgainst, longFigure = 4, 2, 5
	var pros, cons []signal
	for s := range signals {
		switch {
		case weights[s].reason == "", e[s] < 0.5, s == surprise && e[s] < longFigure:
		case weights[s].weight > 0:
			pros = append(pros, s)
		default:
			cons = append(cons, s)
		}
	}
	slices.SortStableFunc(pros, func(a, b signal) int { return cmp.Compare(e.worth(b), e.worth(a)) })
	slices.SortStableFunc(cons, func(a, b signal) int { return cmp.Compare(e.worth(a), e.worth(b)) })
	var reasons []string
	for _, s := range pros[:min(len(pros), mostFor)] {
		reasons = append(reasons, weights[s].reason)
	}
	for _, s := range cons[:min(len(cons), mostAgainst)] {
		reasons = append(reasons, "but "+weights[s].reason)
	}
	return reasons
}
