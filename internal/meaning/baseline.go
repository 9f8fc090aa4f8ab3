package meaning

import (
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/figure"
	"github.com/tieout/tieout/internal/period"
)

// subject is the cell that a cue speaks of.
type subject struct {
	quantity
	fact fact.Fact
	// holder is the figure that is tied to it, and about what tells its claims from others of that figure's.
	holder int
	about  string
	// value is nil if the sentence only names the cell.
	value *value
	// joined says that nothing stands between cue and figure that could be the subject instead.
	joined bool
}

// readBaselines reads the cues whose other side is not shown: "rose to 12", "ahead of budget", "flat on last year".
func (s *sentence) readBaselines() {
	for _, c := range s.cues {
		if c.explained || c.class == result || c.class == superlative || c.class == contrast || c.class == spread {
			continue
		}
		base, adjacent := s.baseOf(c)
		if !base.qualifies() && s.readNamedRival(c) {
			continue
		}
		if !base.qualifies() && (!s.impliesLastPeriod(c) || c.class == comparative && s.loosePair() != nil) {
			continue
		}
		subjects := s.subjectsOf(c)
		if start := s.startOf(subjects); start != nil && !base.qualifies() {
			s.pair(c, subjects[0].value, start, true, false)
			continue
		}
		var tests []test
		for _, subject := range subjects {
			for _, k := range s.baselines(subject, base) {
				k.sure = subject.joined && adjacent && base.scenario != "" && c.class == relation
				if c.praises() {
					k.oriented, k.sure = !isCost(k.a), false
				}
				tests = append(tests, doubted(k.tests(c), subject.value == nil)...)
			}
		}
		if len(subjects) > 0 {
			s.claim(Order, c, subjects[0].holder, subjects[0].about+"base", tests...)
		}
	}
}

// startOf returns the figure that a subject moved from, where the sentence gives
// it without a "from": "was 3 in 2024, and has since climbed to 5". It may be nil.
func (s *sentence) startOf(subjects []subject) *value {
	if len(subjects) != 1 || subjects[0].value == nil {
		return nil
	}
	end := subjects[0]
	if next := s.between(end.value.at+1, len(s.tokens)); len(next) > 0 && comparable(end.value, next[0]) {
		// "Rose to 5 (2025: 4)" gives its comparative in the manner of accounts.
		opens := s.tokens[end.value.at+1]
		if opens.bracket > 0 && opens.bracket != s.tokens[end.value.at].bracket && !opens.period.IsZero() && s.tokens[next[0].at].bracket == opens.bracket {
			return next[0]
		}
	}
	earlier := s.before(end.fact)
	starts := slices.DeleteFunc(levels(s.between(0, end.value.at)), func(v *value) bool {
		f, _ := v.cell()
		return s.paired(v) || !comparable(v, end.value) || !aligned(v.quantity, end.quantity) || len(earlier) > 0 && !slices.Contains(earlier, f)
	})
	// Without periods in the source, only a word that points back shows that it is one series.
	if len(starts) != 1 || len(earlier) == 0 && !s.says("this") && !s.says("that") {
		return nil
	}
	return starts[0]
}

// doubted makes tests count only once they have been seen to hold, if in doubt.
func doubted(tests []test, doubt bool) []test {
	for i := 0; doubt && i < len(tests); i++ {
		judge := tests[i].judge
		tests[i].judge = func(values Values) Verdict {
			v := judge(values)
			v.Sure, v.Likely = false, false
			return v
		}
	}
	return tests
}

// impliesLastPeriod reports whether a cue needs nothing to compare with: "rose", "doubled", "held steady".
func (s *sentence) impliesLastPeriod(c *cue) bool {
	if _, end := s.clause(c.at); c.class == comparative {
		return s.word(c.end) == "at" || s.word(c.end) == "to" && s.valueAt(c.end+1) != nil || s.skip(c.end) >= end // "was higher at 12", but not "higher costs"
	}
	return c.class == motion || c.class == multiple && c.up != "" || c.class == steady && (c.up == "up" || strings.HasPrefix(c.up, "rose"))
}

// baseOf returns a word of the period or scenario that a cue compares with, and whether it comes straight after the cue.
func (s *sentence) baseOf(c *cue) (base token, adjacent bool) {
	if c.class == steady && s.tokens[c.end-1].scenario != "" {
		return s.tokens[c.end-1], true // "on budget"
	}
	start, end := s.clause(c.at)
	next := s.skip(c.end)
	switch { // "favourable to budget", "double the level of a year ago"
	case c.class == comparative && s.word(next) == "to", c.class == multiple && (s.word(next) == "level" || s.word(next) == "that"):
		next = s.skip(next + 1)
	}
	if c.class != motion && next < end && s.tokens[next].qualifies() && (s.word(next-1) != "in" || s.word(next-2) == "than") {
		// "Above last year's budget" is neither of its two halves.
		if after := next + 1; s.tokens[next].scenario == "" {
			for after < end && !s.tokens[after].period.IsZero() {
				after++
			}
			if after < end && s.tokens[after].scenario != "" && !s.tokens[after].pause() {
				return s.tokens[after], false
			}
		}
		return s.tokens[next], true
	}
	if c.class == relation {
		return token{}, false
	}
	if next := slices.IndexFunc(s.cues, func(other *cue) bool { return other.at > c.at && other.class != contrast && other.class != result }); next >= 0 {
		// In "rose to 12, up on last year" both speak of last year, but "rose to 12, ahead of budget" is two claims.
		if other := s.cues[next]; other.class != motion || !s.adjoins(c.end, other.at, "to", "") {
			end = min(end, other.at)
		}
	}
	for i := c.end; i < end; i++ {
		if t := s.tokens[i]; t.qualifies() && s.leadsInBase(i) {
			return t, false
		}
	}
	for i := start; i < c.at; i++ { // "Compared with last year, ..."
		if t := s.tokens[i]; !t.period.IsZero() && s.leadsInBase(i) && s.cueBefore(start, i, motion, relation, comparative) == nil {
			return t, false
		}
	}
	return token{}, false
}

// leadsInBase reports whether the period or scenario at token i is something to compare with, and not when the figure holds.
func (s *sentence) leadsInBase(i int) bool {
	if t := s.tokens[i]; t.period.Relative != "" && (s.word(i) == "yoy" || s.word(i) == "qoq" || s.word(i) == "sequentially" || s.word(i) == s.word(i+2)) {
		return true
	}
	before := i - 1
	for slices.Contains([]string{"the", "a", "same", "in", "quarter", "period", "month", "our"}, s.word(before)) || s.word(before) == "of" && s.word(before-2) == "same" {
		before--
	}
	return lists().bases[s.word(before)] && s.word(before) != "of" && (s.word(before) != "to" || s.word(before-1) == "compared" || s.word(before-1) == "relative")
}

// baselines returns what a subject may be measured against, likeliest first.
func (s *sentence) baselines(subject subject, base token) []comparison {
	var found []comparison
	add := func(name string, f fact.Fact, ok bool) {
		if ok {
			found = append(found, comparison{a: subject.quantity, b: subject.like(f), name: subject.label(s.reader) + name, oriented: true})
		}
	}
	switch own := subject.fact; {
	case base.scenario != "":
		f, ok := s.inScenario(own, base.scenario)
		add(string(base.scenario), f, ok)
	case !base.period.IsZero():
		f, ok := s.inPeriod(own, base.period)
		add("named", f, ok)
	default:
		earlier := s.before(own)
		if len(earlier) == 0 {
			break
		}
		add("previous", earlier[0], true)
		// Some authors mean a year earlier without saying so.
		f, ok := s.inPeriod(own, period.Period{Relative: period.PriorYear})
		add("year", f, ok && f != earlier[0])
	}
	return found
}

// label tells apart, in the names of tests, the cells that a sentence without figures may be about.
func (subject subject) label(r *reader) string {
	if subject.value != nil {
		return ""
	}
	return r.name(crossing(subject.fact, false)) + "," + r.name(crossing(subject.fact, true)) + "," + subject.fact.Table.Sheet.Name + ":"
}

// subjectsOf returns the figure that a cue speaks of or, where the sentence has none, the cells that it may be naming.
func (s *sentence) subjectsOf(c *cue) []subject {
	start, end := s.clause(c.at)
	if s.adjoins(start+1, c.at) && lists().breaks[s.word(start)] && start > 0 {
		start, _ = s.clause(start - 1) // "12, up on last year but below budget"
	}
	before, after := levels(s.between(start, c.at)), levels(s.between(c.end, end))
	if c.class == superlative && lists().nouns[s.word(c.end)] {
		before, after = s.between(start, c.at), s.between(c.end, end) // "the largest increase (7%)"
	}
	var v *value
	joined := false
	switch {
	case len(after) > 0 && s.leadsOn(c, after[0]):
		v = after[0]
		if s.pastObject(c, v) > s.skip(c.end) && !lists().nouns[c.phrase] && !lists().transitives[c.opposite] {
			c.irreplaceable = true
		}
	case c.class == motion && c.end < end && !s.tokens[c.end].pause() && s.tokens[c.end].Names() && !s.adjoins(c.end, c.end+1):
		return nil // "12, reducing our debt" moves something else
	case len(before) > 0 && s.follows(before[len(before)-1], c):
		// "12, against 10 last year, and ahead of budget" is about the 12.
		v, joined = before[len(before)-1], len(before) == 1 && s.adjoins(before[0].at+1, c.at)
		if i := slices.IndexFunc(before, func(first *value) bool { return s.paired(first) && comparable(first, v) }); i >= 0 && s.paired(v) {
			v = before[i]
		}
	case c.ranksPace() && !slices.ContainsFunc(slices.Concat(before, after), func(v *value) bool { return v.Unit == figure.Percent }):
		return s.cellsNamed(c)
	case c.class == superlative && len(after) > 0:
		v = after[0]
	case c.class == superlative && len(before) > 0:
		v = before[len(before)-1]
	case len(before)+len(after) == 0 || c.class != motion:
		return s.cellsNamed(c)
	default:
		return nil
	}
	f, ok := v.cell()
	if !ok {
		return nil
	}
	return []subject{{quantity: v.quantity, fact: f, holder: v.mention, value: v, joined: joined}}
}

// leadsOn reports whether a cue runs on to a figure: "rose 8% to 12", "was ahead of budget at 12", "a record 12".
func (s *sentence) leadsOn(c *cue, v *value) bool {
	if !s.adjoins(s.pastObject(c, v), v.at, "to", "at", "on", "from", "reach", "reaching", "compared", "with", "same", "quarter", "period",
		"for", "month", "year", "consecutive", "straight", "running", "row", "second", "third", "fourth", "fifth",
		"every", "each", "this", "and", "now", "stand", "stands", "stood", "ending", "ended", "closing", "closed") {
		return false
	}
	return c.class == superlative || strings.HasSuffix(c.phrase, " at") || slices.ContainsFunc(s.tokens[c.end:v.at], func(t token) bool {
		return t.Word == "to" || t.Word == "at" || t.Word == "reaching"
	}) || s.tokens[v.at].bracket > 0 && c.class != relation && c.class != comparative
}

// pastObject returns the token after a cue and the name of v's cell, if that is what
// the cue moves: "cut operating costs to 12", "the increase in revenue to 12".
func (s *sentence) pastObject(c *cue, v *value) int {
	at := c.end
	f, tied := v.cell()
	if !tied || c.class != motion {
		return at
	}
	headings := s.headingsOf(f)
	for ; at < v.at && !s.tokens[at].pause(); at++ {
		if t := s.tokens[at]; !lists().fillers[t.Word] && (!t.Names() || !slices.Contains(headings, t.Terms[0])) {
			break
		}
	}
	if s.word(at) != "to" {
		return c.end
	}
	return at
}

// follows reports whether a cue hangs on the figure before it, with at most other comparisons between.
func (s *sentence) follows(v *value, c *cue) bool {
	also := []string{"and", "but", "on", "from", "for", "quarter", "year", "month", "period", "same", "with", "to"}
	for _, other := range s.cues {
		for i := other.at; i < other.end && other.at > v.at; i++ {
			also = append(also, s.word(i))
		}
	}
	return s.adjoins(v.at+1, c.at, also...)
}
