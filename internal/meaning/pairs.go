package meaning

import (
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/figure"
)

// This file finds the pairs of figures that a sentence compares with each other.

// comparable reports whether two figures count the same thing, and a cell can move at least one.
func comparable(a, b *value) bool {
	if a == b || !a.tied() && !b.tied() || a.source.Lost || b.source.Lost {
		return false
	}
	if x, ok := a.cell(); ok {
		if y, ok := b.cell(); ok {
			// The second of "16 per 10,000 and 14" has its unit from its cell.
			return x != y && (a.Unit == b.Unit || aligned(a.quantity, b.quantity) && (a.Unit == figure.None || b.Unit == figure.None))
		}
	}
	return a.Unit == b.Unit
}

// pair claims what a cue says of two figures.
func (s *sentence) pair(c *cue, a, b *value, oriented, sure bool) {
	holder, other := a, b
	if !a.tied() {
		holder, other = b, a
	}
	kind := Order
	if c.class == contrast {
		kind = Contrast
	}
	k := comparison{a: a.quantity, b: b.quantity, oriented: oriented, figures: [2]*value{a, b}}
	// 6.8 reads as below a ceiling of 7, though 7 might be 6.8 rounded.
	k.a.slack, k.b.slack = min(a.slack, rounding(b.Figure)), min(b.slack, rounding(a.Figure))
	k.sure = sure && k.a.slack+k.b.slack == a.slack+b.slack && !s.says("respectively") && a.Hedge == figure.Exact && b.Hedge == figure.Exact
	s.claim(kind, c, holder.mention, offset(holder, other), k.tests(c)...)
}

// readFromTo reads "rose from X to Y", "rose to Y from X" and "Y, up from X".
func (s *sentence) readFromTo() {
	for from := range s.tokens {
		if s.word(from) != "from" && (s.word(from) != "between" || vocabulary()[s.word(from-1)].class != spread) {
			continue
		}
		start, end := s.clause(from)
		after := s.between(from, end)
		const near = 8
		if len(after) == 0 || after[0].at > from+near || after[0].mover != nil {
			continue
		}
		earlier := after[0]
		c := s.cueBefore(start, from, motion, multiple, steady, spread)
		if later, to := s.destination(from, earlier, after[1:]); later != nil {
			if way := s.cueBefore(to-1, to, motion); way != nil { // "from X down to Y"
				c = way
			} else if c == nil {
				c = &cue{term: term{class: contrast}, phrase: "from", Words: s.stretch(from, from+1)}
			}
			sure := c.class == motion && c.at < from && s.adjoins(c.end, from) && s.adjoins(from+1, earlier.at) && s.adjoins(earlier.at+1, later.at, s.word(to))
			s.pair(c, later, earlier, c.class != spread && c.class != contrast, sure)
			continue
		}
		if c == nil || c.class == spread {
			continue
		}
		before := slices.DeleteFunc(levels(s.between(start, from)), func(v *value) bool { return !comparable(v, earlier) })
		if list := levels(after); s.says("respectively") && len(before) > 1 && len(list) >= len(before) {
			s.pairLists(c, before, list[:len(before)])
			continue
		}
		if len(before) == 0 {
			continue
		}
		later := before[len(before)-1]
		// "Y, up 8% from X", or "rose to Y from X".
		joined := later.at < c.at && s.adjoins(c.end, from) || s.adjoins(c.end, later.at, "to") && s.adjoins(later.at+1, from)
		rivalled := slices.ContainsFunc(before[:len(before)-1], func(v *value) bool { return aligned(v.quantity, earlier.quantity) && !s.paired(v) })
		alone := len(before) == 1 || aligned(later.quantity, earlier.quantity) && !rivalled
		sure := joined && alone && s.adjoins(from+1, earlier.at) && (later.at > c.at || s.adjoins(later.at+1, c.at))
		s.pair(c, later, earlier, joined, sure && c.class == motion)
		// "rose to Y, up from X" says it twice.
		if first := s.cueBefore(start, later.at, motion, multiple); first != nil && first != c && s.adjoins(first.end, later.at, "to") {
			s.pair(first, later, earlier, true, false)
		}
	}
}

// destination returns the figure, and the token, of the "to Y" that follows a "from X".
func (s *sentence) destination(from int, earlier *value, after []*value) (*value, int) {
	const near = 6
	for _, v := range after {
		if !comparable(earlier, v) {
			continue
		}
		for to := v.at - 1; to > max(earlier.at, v.at-near); to-- {
			way := s.cueBefore(earlier.at, to, motion)
			if (s.word(to) == "to" || s.word(to) == "and" && s.word(from) == "between") && s.word(to-1) != "compared" && (way == nil || way.at == earlier.at+1 && way.end == to) {
				return v, to
			}
		}
		break
	}
	return nil, 0
}

// paired reports whether a figure is already one side of a comparison.
func (s *sentence) paired(v *value) bool {
	return slices.ContainsFunc(s.Claims, func(c *Claim) bool {
		return c.Kind != Sign && (c.Holder == v.mention || c.about == offset(&value{mention: c.Holder}, v))
	})
}

// pivot is a word that has one side of a comparison before it and the other after.
type pivot struct {
	at, end int
	cue     *cue
}

func (s *sentence) pivots() []pivot {
	var pivots []pivot
	for i := range s.tokens {
		start, _ := s.clause(i)
		if n := slices.IndexFunc(s.cues, func(c *cue) bool { return c.at == i }); n >= 0 {
			if c := s.cues[n]; c.class == relation || c.class == contrast || c.class == steady && vocabulary()[c.up].class == relation {
				pivots = append(pivots, pivot{i, c.end, c})
			}
		} else if c := s.cueBefore(start, i, comparative, multiple); c != nil && s.word(i) == "than" && (c.end == i || !hedges[s.word(i-1)]) {
			// In "three times more than", the multiple says the most.
			if m := s.cueBefore(c.at-2, c.at, multiple); m != nil {
				c = c.yieldTo(m)
			}
			pivots = append(pivots, pivot{i, i + 1, c})
		}
	}
	return pivots
}

// hedges are the words after which "than" compares nothing, unless they are cues.
var hedges = set("more less fewer other rather")

// readPivots reads "X, higher than Y", "X exceeded Y", "more likely (X versus Y)" and "X, followed by Y".
func (s *sentence) readPivots() {
	pivots := s.pivots()
	var left, right []*value
	for n, p := range pivots {
		from, to := s.clause(p.at)
		opens := from
		if n > 0 {
			from = max(from, pivots[n-1].end)
		}
		if n+1 < len(pivots) {
			to = min(to, pivots[n+1].at)
		}
		before, after := s.sides(p, from, to)
		// What was the last comparison's far side is not this one's near side, unless they form a chain.
		if fresh := slices.DeleteFunc(slices.Clone(before), func(v *value) bool { return slices.Contains(right, v) }); len(fresh) > 0 {
			before = fresh
		} else if n > 0 && len(left) > 0 && p.cue.phrase != "followed by" && (len(before) > 0 || s.adjoins(opens+1, p.cue.at)) {
			before = left // "X, above A but below B"
		}
		if len(after) > 1 && n+1 < len(pivots) && to == pivots[n+1].at && s.startsNext(after[len(after)-1], pivots[n+1]) {
			after = after[:len(after)-1]
		}
		left, right = before, after
		if len(before) == 0 {
			s.pairBeyond(p, after)
			right = nil // "more likely than men (X versus Y)" leaves both to the next pivot
			continue
		}
		s.pairAcross(p, before, after)
	}
}

// pairBeyond reads "topped $12m, at $12.3m", where a pivot's own subject comes after what it is measured against.
func (s *sentence) pairBeyond(p pivot, after []*value) {
	if p.cue.class != relation || len(after) != 2 || !comparable(after[0], after[1]) || !s.leadsTo(p.end, after[0]) {
		return
	}
	lead := s.word(after[1].at - 1)
	if (lead == "at" || lead == "reaching" || lead == "reach") && s.adjoins(after[0].at+1, after[1].at, "at", "reaching", "to", "reach", "for", "first", "time", "coming", "mark", "ceiling", "limit", "threshold") {
		s.pair(p.cue, after[1], after[0], !p.cue.praises() || !isCost(after[1].quantity), false)
	}
}

// readMilestones reads "revenue exceeded $12m", whose figure follows its cell. Rewritten
// as "exceeded $9m" the sentence would be true, and would hide that the mark was missed.
func (s *sentence) readMilestones() {
	for _, c := range s.cues {
		v := s.valueAt(s.skip(c.end))
		if c.explained || c.class != relation || c.direction <= 0 || !isVerb(c) || c.negated || v == nil || !v.tied() || v.Hedge != figure.Over || !v.plain() {
			continue
		}
		s.claim(Order, c, v.mention, "mark", test{"mark", func(values Values) Verdict {
			return Verdict{Holds: v.amount(values) >= v.Float(), Why: v.describe(values) + " is below " + v.text, Cells: v.source.Facts}
		}})
	}
}

// startsNext reports whether a figure belongs with the pivot after it and not with the one before.
func (s *sentence) startsNext(v *value, next pivot) bool {
	return next.cue.class == contrast || s.tokens[v.at].bracket > 0 && s.tokens[v.at].bracket == s.tokens[next.at].bracket
}

// sides returns the figures before and after a pivot. A bracket that holds both keeps out the rest.
func (s *sentence) sides(p pivot, from, to int) (before, after []*value) {
	before, after = s.between(from, p.at), s.between(p.end, to)
	if bracket := s.tokens[p.at].bracket; bracket > 0 {
		outside := func(v *value) bool { return s.tokens[v.at].bracket != bracket }
		after = slices.DeleteFunc(after, outside)
		if inside := slices.DeleteFunc(slices.Clone(before), outside); len(inside) > 0 {
			before = inside
		}
	}
	// "Up 8%, against 5% last year" compares changes, but "$5m, 8% above the $4m" compares levels.
	near, far := levels(before), levels(after)
	if n := len(before) - 1; len(near) == 0 && n >= 0 && before[n].Unit == figure.Percent && before[n].mover != p.cue && lists().nouns[before[n].mover.phrase] {
		return before[n:], after // "wage growth of 4% outpaced inflation of 3%"
	}
	if p.cue.class != contrast || len(far) > 0 && slices.ContainsFunc(near, func(v *value) bool { return comparable(v, far[0]) }) {
		return near, far
	}
	return before, after
}

func (s *sentence) pairAcross(p pivot, before, after []*value) {
	fits := func(others []*value) func(*value) bool {
		return func(v *value) bool {
			return !slices.ContainsFunc(others, func(o *value) bool { return comparable(v, o) })
		}
	}
	before = slices.DeleteFunc(slices.Clone(before), fits(after))
	after = slices.DeleteFunc(slices.Clone(after), fits(before))
	if len(before) == 0 || len(after) == 0 {
		return
	}
	c := p.cue
	a, b := before[len(before)-1], after[0]
	if c.class == contrast {
		if speaker := s.speakerFor(p, a); speaker != nil {
			c = c.yieldTo(speaker)
		}
	}
	if len(before) > 1 || len(after) > 1 {
		s.pairLists(c, before, after)
		return
	}
	// Only in "X, higher than Y" and "rose to X, against Y" does the order of the words give that of the figures.
	straight := c == p.cue && a.mover == nil && c.class != contrast && a.at < c.at && s.adjoins(c.end, p.at) && s.adjoins(a.at+1, c.at) && s.leadsTo(p.end, b)
	moved := c.class == motion && s.adjoins(c.end, a.at, "to")
	if c.praises() && isCost(a.quantity) {
		straight = false
	}
	s.pair(c, a, b, straight || moved, straight && (c.class == relation && !c.praises() || c.phrase == "higher" || c.phrase == "lower"))
}

// leadsTo reports whether the tokens from one up to a figure do no more than name it: "the budget of".
func (s *sentence) leadsTo(from int, v *value) bool {
	return s.adjoins(from, v.at, "s") && !slices.ContainsFunc(s.tokens[from:v.at+1], token.pause)
}

// speakerFor returns the cue that says which way a bare "versus" goes, or nil.
func (s *sentence) speakerFor(p pivot, a *value) *cue {
	start, _ := s.clause(p.at)
	if c := s.cueBefore(start, a.at, motion); c != nil && a.mover == nil && s.adjoins(c.end, a.at, "to") {
		return c
	}
	if c := s.cueBefore(start, p.at, multiple, steady); c != nil && !c.negated && (c.class == multiple || !strings.Contains(s.text[c.End:s.tokens[p.at].Start], ":")) {
		return c
	}
	// A comparative that measures a change of its own, "2% higher", is about the pair too.
	if c := s.cueBefore(start, p.at, comparative, relation); c != nil && (c.class == comparative || !c.explained) {
		return c
	}
	return nil
}

// pairLists pairs two lists: in step if they are as long as each other, and else by the cells that share a row or a column.
func (s *sentence) pairLists(c *cue, before, after []*value) {
	made := len(s.Claims)
	for i, a := range before {
		for j, b := range after {
			inStep := len(before) == len(after) && i == j
			across := len(before) != len(after) && (aligned(a.quantity, b.quantity) || (!a.tied() || !b.tied()) && min(len(before), len(after)) == 1)
			if (inStep || across) && comparable(a, b) {
				s.pair(c, a, b, false, false)
			}
		}
	}
	if a, b := before[len(before)-1], after[0]; len(s.Claims) == made && comparable(a, b) {
		s.pair(c, a, b, false, false)
	}
	for i := 1; i < len(after) && c.phrase == "followed by"; i++ {
		if comparable(after[i-1], after[i]) {
			s.pair(&cue{term: term{class: relation}, phrase: c.phrase, Words: c.Words}, after[i-1], after[i], false, false)
		}
	}
}

// readLoosePairs gives a cue that is still unexplained to the two figures that it must be about:
// "twice as likely (34% and 17%)", "44% had one, while a larger share (63%) had the other".
func (s *sentence) readLoosePairs() {
	for _, c := range s.cues {
		if c.explained || c.class == result || c.class == motion || c.class == spread {
			continue
		}
		pair := s.loosePair()
		if pair == nil {
			continue
		}
		a, b := pair[0], pair[1]
		if c.class != superlative {
			s.pair(c, a, b, false, false)
		} else if _, end := s.clause(a.at); c.at < end && (b.at >= end || s.cueBefore(a.at, b.at, superlative) != nil) {
			// "The largest was A, while B had less": its rank is read as well.
			s.pair(&cue{term: term{class: superlative}, phrase: c.phrase, Words: c.Words}, a, b, false, false)
		}
	}
}

// loosePair returns the two figures that are still uncompared and count the same thing, or nil unless there are just two.
func (s *sentence) loosePair() []*value {
	var pair []*value
	free := slices.DeleteFunc(levels(s.values), s.paired)
	for i, a := range free {
		for _, b := range free[i+1:] {
			if comparable(a, b) && (aligned(a.quantity, b.quantity) || len(free) == 2) {
				pair = append(pair, a, b)
			}
		}
	}
	if len(pair) != 2 {
		return nil
	}
	return pair
}
