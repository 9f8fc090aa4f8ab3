package finpack

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/tieout/tieout/internal/sample/model"
)

// A template is a paragraph's text with these in it:
//
//	<one|another>        words that the seed chooses between
//	@Q, @quarter, @M...  the name of a period (see periodNames), and @c for the currency
//	{rev.Q.bud m}        a figure: a fact, and a style (see write)
//	{stale rev.Q m}      the same, but with a wrong value
//	{growth a b %}       a calculation on two facts: growth, change, share or sum
//	{none 1200000 m}     a figure of about that size, with no source
//	[ahead of/behind]    words that follow the sign of the figure before them
//	[>rose/fell]         words that follow the sign of the figure after them
//	[a b:rose/fell]      words that follow whether fact a is above fact b
//
// A fact is a measure, a period (see period) and a scenario, which is actual
// if it is left out, and py for the actuals of a year before. Where the
// words could as well mean another fact of the same value, that follows an =.

var (
	choicePattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`<[^<>]*\|[^<>]*>`) })
	slotPattern   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{[^}]*\}|\[[^\]]*\]`) })
)

// figure is a figure before it has a place.
type figure struct {
	Gold
	// value is signed as the documents see it: costs are positive.
	value float64
	// hedge is the words before the figure, such as "about ".
	hedge string
}

// expand returns a template's text, and its figures with their offsets.
func (a *author) expand(template string) (string, []Gold) {
	template = choicePattern().ReplaceAllStringFunc(template, func(s string) string {
		return a.pick(strings.Split(s[1:len(s)-1], "|")...)
	})
	template = a.periodNames().Replace(template)
	slots := slotPattern().FindAllString(template, -1)
	between := slotPattern().Split(template, -1)

	var figures []figure
	for _, slot := range slots {
		if slot[0] == '{' {
			figures = append(figures, a.figure(strings.Fields(slot[1:len(slot)-1])))
		}
	}
	text := between[0]
	var gold []Gold
	for i, slot := range slots {
		if slot[0] == '[' {
			text += a.direction(slot[1:len(slot)-1], figures, len(gold))
		} else {
			f := figures[len(gold)]
			f.Offset = len(text) + len(f.hedge)
			text += f.hedge + f.Text
			gold = append(gold, f.Gold)
		}
		text += between[i+1]
	}
	return text, gold
}

// direction chooses between two wordings. The next figure is figures[next].
func (a *author) direction(slot string, figures []figure, next int) string {
	var sign float64
	if facts, words, ok := strings.Cut(slot, ":"); ok {
		first, second, _ := strings.Cut(facts, " ")
		sign, slot = a.shown(a.fact(first))-a.shown(a.fact(second)), words
	} else if words, ok := strings.CutPrefix(slot, ">"); ok {
		sign, slot = figures[next].value, words
	} else {
		sign = figures[next-1].value
	}
	up, down, _ := strings.Cut(slot, "/")
	if sign < 0 {
		return down
	}
	return up
}

func (a *author) periodNames() *strings.Replacer {
	now := a.thisMonth()
	names := []string{
		"@quarter", []string{"first", "second", "third"}[a.closed] + " quarter",
		"@months", []string{"three", "six", "nine"}[a.closed] + " months",
		"@PQ", quarter(a.closed - 1).quarterName(),
		"@Q", now.quarterName(),
		"@PY", strconv.Itoa(year - 1),
		"@Y", strconv.Itoa(year),
		"@end", now.end().Format("2 January"),
		"@start", quarter(a.closed - 1).end().Format("2 January"),
		"@c", a.currency,
	}
	for back := 5; back >= 0; back-- {
		suffix := strings.TrimPrefix(strconv.Itoa(back), "0")
		day := now.shifted(-back).end()
		names = append(names, "@M"+suffix, day.Format("January"), "@short"+suffix, day.Format("Jan 06"))
	}
	return strings.NewReplacer(names...)
}

// period reads Q, PQ (the quarter before), Q1 to Q4, YTD, FY, M, or M1 to M5
// (that many months before).
func (a *author) period(name string) period {
	switch name {
	case "Q":
		return a.thisQuarter()
	case "PQ":
		return quarter(a.closed - 1)
	case "YTD":
		return a.yearToDate()
	case "FY":
		return fullYear
	case "M":
		return a.thisMonth()
	}
	n := int(name[1] - '0')
	if name[0] == 'Q' {
		return quarter(n - 1)
	}
	return a.thisMonth().shifted(-n)
}

func (a *author) fact(name string) fact {
	name, _, _ = strings.Cut(name, "=")
	fields := append(strings.Split(name, "."), string(actual))
	f := fact{fields[0], a.period(fields[1]), scenario(fields[2])}
	if f.scenario == "py" {
		f.period, f.scenario = f.period.shifted(-12), actual
	}
	return f
}

// shown returns a fact's value with the sign that the documents give it.
func (a *author) shown(f fact) float64 {
	cells := a.cells[f]
	if len(cells) == 0 {
		a.fail("no cell holds %+v", f)
		return 1
	}
	if a.units[f.measure] == cost && f.scenario != variance && f.scenario != variancePercent {
		return -cells[0].Value
	}
	return cells[0].Value
}

func (a *author) fail(format string, args ...any) {
	if a.err == nil {
		a.err = fmt.Errorf("bad template: "+format, args...)
	}
}

func (a *author) holders(f fact) []Cell {
	var cells []Cell
	for _, n := range a.cells[f] {
		cells = append(cells, Cell{n.Sheet, n.Cell})
	}
	return cells
}

// accepted returns the cells that hold the named fact or its alternatives.
func (a *author) accepted(names string) []Cell {
	var cells []Cell
	for name := range strings.SplitSeq(names, "=") {
		cells = append(cells, a.holders(a.fact(name))...)
	}
	return cells
}

// figure reads the words of a {slot}.
func (a *author) figure(words []string) figure {
	style := words[len(words)-1]
	switch words[0] {
	case "none":
		size, err := strconv.ParseFloat(words[1], 64)
		if err != nil {
			a.fail("%v", err)
		}
		return a.write(Gold{Kind: Unsourced}, a.around(size, 0.2), style)
	case "stale":
		f := a.fact(words[1])
		return a.write(Gold{Kind: Stale, Cells: a.accepted(words[1])}, a.off(a.shown(f), 0.04, 0.09), a.suited(style, f))
	case "growth", "change", "share", "sum":
		x, y := a.shown(a.fact(words[1])), a.shown(a.fact(words[2]))
		value := map[string]float64{"growth": x/y - 1, "change": x - y, "share": x / y, "sum": x + y}[words[0]]
		return a.write(Gold{Kind: Calculated, Inputs: [][]Cell{a.accepted(words[1]), a.accepted(words[2])}}, value, style)
	}
	f := a.fact(words[0])
	g := Gold{Kind: Direct, Cells: a.accepted(words[0])}
	if f.scenario == variance || f.scenario == variancePercent {
		outcome := fact{f.measure, f.period, actual}
		if f.period == fullYear {
			outcome.scenario = forecast
		}
		g.Inputs = [][]Cell{a.holders(outcome), a.holders(fact{f.measure, f.period, budget})}
	}
	return a.write(g, a.shown(f), a.suited(style, f))
}

// suited adapts the style of a table's column to a row that is not in money.
func (a *author) suited(style string, f fact) string {
	if !strings.HasPrefix(style, "t") {
		return style
	}
	switch u := a.units[f.measure]; {
	case u == ratio && f.scenario == variance:
		return "tpp"
	case u == ratio:
		return "t%"
	case u == count:
		return "tn"
	case u == price:
		return "price"
	}
	return style
}

// write gives a figure its text. A style that starts with t is for a table,
// and shows a negative in brackets and nil as a dash; the others leave the
// sign to the words. about-, over- or nearly- before a style hedges the figure,
// and keeps two significant digits.
func (a *author) write(g Gold, value float64, style string) figure {
	f := figure{Gold: g, value: value}
	if hedge, rest, ok := strings.Cut(style, "-"); ok {
		f.hedge, value = a.hedged(hedge, math.Abs(value))
		style = rest
	}
	type layout struct {
		prefix          string
		shift, decimals int
		suffix          string
	}
	c := a.currency
	l, ok := map[string]layout{
		"m": {c, -6, 1, "m"}, "m2": {c, -6, 2, "m"}, "million": {c, -6, 1, " million"}, "bn": {c, -9, 1, "bn"},
		"k": {c, -3, 0, "k"}, "000": {c, -3, 0, ",000"}, "price": {c, 0, 2, ""}, "n": {},
		"%": {"", 2, 1, "%"}, "%0": {"", 2, 0, "%"}, "percent": {"", 2, 1, " per cent"}, "x": {"", 0, 1, "x"},
		"pp": {"", 2, 1, "pp"}, "points": {"", 2, 1, " percentage points"}, "bps": {"", 4, 0, "bps"},
		"tk": {"", -3, 0, ""}, "tm": {"", -6, 1, ""}, "tm2": {"", -6, 2, ""}, "tcm": {c, -6, 2, "m"}, "tck": {c, -3, 0, "k"},
		"tn": {}, "t%": {"", 2, 1, "%"}, "tpp": {"", 2, 1, "pp"},
	}[style]
	if !ok {
		a.fail("no style %q", style)
	}
	digits := model.Digits(math.Abs(value), l.shift, l.decimals)
	if f.hedge != "" {
		digits = strings.TrimSuffix(digits, ".0")
	}
	f.Text = l.prefix + digits + l.suffix
	if style[0] == 't' {
		if value == 0 {
			f.Text, f.Optional = "–", true
		} else if value < 0 {
			f.Text = "(" + f.Text + ")"
		}
	}
	return f
}

// hedged rounds a positive value to two significant digits, in the direction that the hedge claims.
func (a *author) hedged(hedge string, value float64) (words string, stated float64) {
	step := math.Pow10(int(math.Floor(math.Log10(value))) - 1)
	switch steps := value / step; {
	case hedge == "over" && steps > math.Floor(steps):
		return a.pick("more than ", "over ", "just over "), math.Floor(steps) * step
	case hedge == "nearly" && steps < math.Round(steps):
		return a.pick("nearly ", "almost ", "just under "), math.Round(steps) * step
	default:
		return a.pick("about ", "around ", "approximately ", "roughly ", "some "), math.Round(steps) * step
	}
}
