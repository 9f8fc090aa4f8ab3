package claim

import (
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/figure"
	"github.com/tieout/tieout/internal/period"
)

// phraseReach is how many phrases on each side of a figure's own are read.
const phraseReach = 24

// read fills in what the sentence says of its figure n. Earlier is the claim
// of the figure before it in the sentence, or nil.
func (s *sentence) read(n int, c, earlier *Claim) {
	at := s.places[n]
	own := s.phrases[at.phrase]
	c.note(s.of(own, at.start), Own)
	c.Stated = qualifiersOf(s.of(own, at.start))
	c.Comparative = own.comparison
	if lead := at.phrase - 1; lead >= 0 && !own.comparison && !s.phrases[lead].comparison && s.phrases[lead].figure < 0 &&
		(cues().weakJoins[s.word(own.start)] || own.start == at.start) {
		c.Stated.fill(qualifiersOf(s.of(s.phrases[lead], at.start))) // "is forecast at 12", "budget: 12"
	}
	named := s.readBefore(n, c, names(s.of(own, at.start)))
	s.readAfter(n, c)
	if !named && earlier != nil {
		// The 36% of "with friends (56% versus 36%)" has the subject of the 56%.
		for term, salience := range earlier.Words {
			if c.Comparative {
				salience = min(salience, Inherited)
			}
			c.Words[term] = max(c.Words[term], salience)
		}
		c.Others = slices.Clone(earlier.Others)
	}
	s.readRole(n, c, earlier)
	s.readRespectively(n, c)
	if slices.ContainsFunc(s.tokens[max(at.start-reach, 0):at.start], func(t token) bool { return cues().future[t.Word] }) {
		c.Implied.fill(forecast)
	}
	clause := at.start
	for clause > max(at.start-reach, 0) && !s.tokens[clause].stop {
		clause--
	}
	if s.tokens[clause].stop && len(qualifiersOf(s.tokens[clause:min(at.end+reach, len(s.tokens))]).Spans) == 0 {
		c.Section.Spans, c.Implied.Spans = appendNew(c.Section.Spans, c.Implied.Spans), nil // a new clause may be about a balance
	}
	if s.hintsAtYearToDate(at.start) {
		c.Section.Spans = appendNew(c.Section.Spans, []period.Span{period.YearToDate})
	}
}

// hintsAtYearToDate looks before token at for words that often mean the year to
// date, but not surely enough to rule out another span.
func (s *sentence) hintsAtYearToDate(at int) bool {
	for i := max(at-reach, 0); i < at; i++ {
		switch s.word(i) + " " + s.word(i+1) {
		case "to date", "so far", "since january", "first three", "same stage":
			return true
		}
		if strings.HasPrefix(s.word(i), "cumulative") {
			return true
		}
	}
	return false
}

// readBefore reads the phrases before the figure's own, and reports whether
// any since the last figure names something.
func (s *sentence) readBefore(n int, c *Claim, named bool) bool {
	at := s.places[n]
	leading := true
	for i := at.phrase - 1; i >= max(at.phrase-phraseReach, 0); i-- {
		p := s.phrases[i]
		tokens := s.of(p, at.start)
		leading = leading && p.figure < 0
		salience := Sentence
		switch {
		case leading && s.isRemark(i) && !s.tokens[at.start].aside:
			salience = Setting
			c.disown(tokens)
		case leading && !named:
			salience = Own
		case leading:
			salience = Leading
		case i <= s.places[0].phrase:
			salience = Shared
		}
		if p.comparison && p.figure < 0 {
			salience = min(salience, Leading)
		}
		c.note(tokens, salience)
		named = named || salience >= Leading && names(tokens)
		s.share(p, tokens, c, true)
	}
	return named
}

func (s *sentence) readAfter(n int, c *Claim) {
	at := s.places[n]
	last := s.places[len(s.places)-1].phrase
	for i := at.phrase + 1; i < min(at.phrase+phraseReach, len(s.phrases)); i++ {
		p := s.phrases[i]
		tokens := s.of(p, at.start)
		salience := Sentence
		if i == at.phrase+1 && s.isRemark(i) {
			salience = Leading
			c.Stated.fill(qualifiersOf(tokens))
		} else if i > last && !p.comparison {
			salience = Trailing
		}
		if p.comparison && i <= at.phrase+2 && (i == at.phrase+1 || s.phrases[i-1].figure >= 0 && s.word(s.phrases[i-1].start) == "to") {
			c.Against = qualifiersOf(tokens)
		}
		c.note(tokens, salience)
		s.share(p, tokens, c, false)
	}
}

// share gives c what another phrase of its sentence says.
func (s *sentence) share(p phrase, tokens []token, c *Claim, before bool) {
	q := qualifiersOf(tokens)
	switch {
	case p.comparison, c.Comparative && p.figure >= 0:
		c.Baseline.add(q)
		if p.figure < 0 && slices.Contains(q.Spans, period.YearToDate) { // "over budget YTD"
			c.Implied.fill(Qualifiers{Spans: q.Spans})
		}
	case len(tokens) > 0 && tokens[0].aside:
		c.Ambient.add(q)
	case before, p.figure < 0:
		c.Implied.fill(q)
		c.Ambient.add(q)
	default:
		c.Ambient.add(q)
	}
	if p.figure >= 0 {
		c.disown(tokens)
	}
}

// disown notes that the tokens speak of another figure.
func (c *Claim) disown(tokens []token) {
	for _, t := range tokens {
		if isName(t) || t.figure >= 0 {
			c.Others = append(c.Others, t.Terms...)
		}
	}
}

// isRemark reports whether phrase i is a bracket that labels the figure just
// before it: "12% (men) and 8% (women)".
func (s *sentence) isRemark(i int) bool {
	p := s.phrases[i]
	return i > 0 && p.figure < 0 && !p.comparison && p.start < p.end && s.tokens[p.start].aside && !s.tokens[p.start-1].aside &&
		s.isFigure(p.start-1) && (p.end == len(s.tokens) || !s.tokens[p.end].aside)
}

// readRole decides whether figure n is a level or a change, and which way it went.
func (s *sentence) readRole(n int, c, earlier *Claim) {
	at := s.places[n]
	before := s.skipFillers(at.start-1, -1)
	lastCue := s.changeCueBefore(at.start)
	switch after := s.changeCueAfter(at.end); {
	case c.Unit == figure.None && c.Scale == 0 && s.isMultiple(at.end, c.Decimals > 0):
		c.Unit = figure.Multiple
	case after != "" && s.word(before) != "to":
		c.Role, c.Direction = Change, direction(after)
		if c.Direction == 0 && speaksOfChange(s.word(before)) {
			c.Direction = direction(s.word(before))
		}
		if after == "yoy" {
			c.Against.Periods = []period.Period{{Relative: period.PriorYear}}
			c.Baseline.add(c.Against)
		}
	case s.word(before) == "up" && cues().parts[s.word(before-1)]: // "made up 21%"
	case s.word(before) == "at" && s.word(before-1) == "stood" && speaksOfChange(s.word(before-2)),
		s.word(before) == "rate" && direction(s.word(s.skipFillers(before-1, -1)-1)) != 0 && c.Unit == figure.Percent: // "grew at a rate of"
		c.Role, c.Direction = Change, direction(lastCue)
	case cues().levels[s.word(before)] && c.Unit != figure.Points && c.Unit != figure.BasisPoints:
		c.Role = Level
	case speaksOfChange(s.word(before)) && !cues().comparatives[s.word(before)] && !s.tokens[before+1].pause, s.word(before) == "by" && lastCue != "",
		(s.word(before) == "was" || s.word(before) == "were") && speaksOfChange(s.word(before-1)):
		c.Role, c.Direction = Change, direction(lastCue)
	case c.Unit == figure.Points, c.Unit == figure.BasisPoints:
		c.Role, c.Direction = Change, direction(lastCue)
	case isSigned(c.Figure) && (c.Unit == figure.Percent || c.Float() > 0):
		c.Role = Change
	case earlier != nil && earlier.Role == Change && earlier.Unit == c.Unit && s.listed(n):
		c.Role, c.Direction = Change, earlier.Direction
	default:
		// "The largest declines were in Ontario (4%)" leans one way, but may give a level.
		c.Direction = direction(lastCue)
	}
	if after := at.end; after < len(s.tokens) && !s.tokens[after].pause && c.Unit == figure.None {
		c.Counted = s.word(after) == "of" || s.word(after) == "per" ||
			len(s.tokens[after].Terms) > 0 && !strings.HasPrefix(s.word(after), "point") && !speaksOfChange(s.word(after))
	}
	c.Part = c.Unit == figure.Percent && (s.word(at.end) == "of" ||
		slices.ContainsFunc(s.tokens[max(at.start-4, 0):at.start], func(t token) bool { return cues().parts[t.Word] }))
	c.Polarity = s.polarity(n)
	if earlier != nil && c.Polarity == 0 && !names(s.tokens[s.places[n-1].end:at.start]) && earlier.Unit == c.Unit {
		c.Polarity = earlier.Polarity // "a loss of 3, against 2 last year"
	}
}

// isMultiple tells "1.5 times as likely" from "visited 3 times", by the words from token end.
func (s *sentence) isMultiple(end int, fractional bool) bool {
	if s.word(end) == "and" && s.isFigure(end+1) { // "2.3 and 2.0 times"
		end += 2
	}
	next := s.word(end + 1)
	return s.word(end) == "fold" || s.word(end) == "times" && (fractional || next == "as" || next == "that" || next == "the" || direction(next) != 0)
}

// polarity looks for a profit or a loss in the words that name figure n.
func (s *sentence) polarity(n int) int {
	const before, after = 7, 2
	at := s.places[n]
	from, to := at.start, min(at.end+after, s.phrases[at.phrase].end)
	for from > max(at.start-before, 0) && !s.isFigure(from-1) && s.word(from-1) != "and" &&
		(!s.tokens[from].pause || !names(s.tokens[from:at.start])) {
		from--
	}
	var profit, loss bool
	for _, t := range s.tokens[from:to] {
		profit, loss = profit || cues().profits[t.Word], loss || cues().losses[t.Word]
	}
	switch {
	case profit == loss:
		return 0
	case loss:
		return -1
	}
	return 1
}

func isSigned(f figure.Figure) bool {
	return f.Float() < 0 || f.Text != "" && f.Text[0] == '+'
}

// listed reports whether figure n continues a list that the figure before it is in.
func (s *sentence) listed(n int) bool {
	between := s.tokens[s.places[n-1].end:s.places[n].start]
	return len(between) <= 6 && !slices.ContainsFunc(between, func(t token) bool {
		return t.Word == "was" || t.Word == "were" || t.Word == "is" || cues().parts[t.Word]
	})
}

// changeCueBefore returns the nearest word for a change before token at,
// preferring one that has a direction.
func (s *sentence) changeCueBefore(at int) string {
	const near = 25
	for i := at - 1; i >= max(at-near, 0); i-- {
		word := s.word(i)
		if speaksOfChange(word) && !cues().fillers[word] && !s.tokens[i].qualifies {
			return word
		}
	}
	return ""
}

// changeCueAfter returns the word that makes a figure a change from behind:
// "a 5% annual increase", "$2m below budget".
func (s *sentence) changeCueAfter(end int) string {
	for i := end; i < min(end+2, len(s.tokens)) && !s.tokens[i].pause; i++ {
		word := s.word(i)
		switch {
		case (word == "over" || word == "under") && i == end && i+1 < len(s.tokens) && s.tokens[i+1].qualifiers != nil &&
			len(s.tokens[i+1].qualifiers.Scenarios) > 0:
			return map[string]string{"over": "above", "under": "below"}[word]
		case speaksOfChange(word) && (s.word(i+1) != "by" && s.word(i+1) != "to" || cues().gaps[word]) && !s.isFigure(s.skipFillers(i+1, 1)):
			return word
		case len(s.tokens[i].Terms) == 0:
			return ""
		}
	}
	return ""
}

func (s *sentence) isFigure(i int) bool { return i < len(s.tokens) && s.tokens[i].figure >= 0 }

// describes reports whether figure n is part of a name. Ranged says that the
// figure before it is.
func (s *sentence) describes(n int, ranged bool) bool {
	at, f, c := s.places[n], s.figures[n], cues()
	next, second := s.word(at.end), s.word(at.end+1)
	if (next == "to" || next == "and") && s.isFigure(at.end+1) && f.Unit == figure.None {
		next, second = s.word(at.end+2), s.word(at.end+3)
	}
	if (next == "or" || next == "and" && f.Unit == figure.None) && c.bounds[second] && !s.isFigure(at.end+2) {
		return true // "65 and older", "$5,000 or less"
	}
	if f.Unit != figure.None || f.Decimals > 0 || f.Scale > 0 {
		return next == "confidence" || next == "ci"
	}
	before := s.word(at.start - 1)
	switch {
	case before == "of" && s.word(at.start-2) == "out":
		return true
	case s.tokens[at.start].pause:
	case c.describers[before], before == "of" && s.word(at.start-2) == "age":
		return true
	case ranged && (at.start == s.places[n-1].end || at.start == s.places[n-1].end+1 && c.ranges[before]):
		return true
	case c.durations[next] && (c.duringWords[before] || c.duringWords[second]):
		return true // "in the 12 months to June", "5 years ago"
	}
	odds := next == "in" && s.isFigure(at.end+1) || next == "out" || before == "in" && at.start >= 2 && s.isFigure(at.start-2)
	return odds && (f.Float() <= 10 || before == "in") || next == "year" || next == "month" || next == "years" && second == "old"
}

// readRespectively pairs a list of figures with a list of names or periods.
func (s *sentence) readRespectively(n int, c *Claim) {
	const longest = 8
	first, last := n, n
	adjoins := func(i int) bool {
		gap := s.places[i+1].start - s.places[i].end
		return gap == 0 || gap <= 2 && (s.word(s.places[i].end) == "and" || s.word(s.places[i].end) == "versus")
	}
	for first > 0 && n-first < longest && adjoins(first-1) {
		first--
	}
	for last+1 < len(s.places) && last-n < longest && adjoins(last) {
		last++
	}
	from, to := max(s.places[first].start-reach, 0), min(s.places[last].end+reach, len(s.tokens))
	if first == last || !slices.ContainsFunc(s.tokens[from:to], func(t token) bool { return t.Word == "respectively" }) {
		return
	}
	items := s.listNear(from, s.places[first].start, s.places[last].end, to, last-first+1)
	for i, item := range items {
		if i == n-first {
			continue
		}
		for _, t := range item {
			for _, term := range t.Terms {
				if _, ok := c.Words[term]; ok && t.Names() {
					c.Words[term] = Setting
					c.Others = append(c.Others, term)
				}
			}
		}
	}
	if items == nil {
		return
	}
	mine := items[n-first]
	c.note(mine, Own)
	q := qualifiersOf(mine)
	q.fill(c.Stated)
	c.Stated = q
}

// listNear finds a list of count items that ends "and X", as near before the
// tokens from start to end as possible, or else after them.
func (s *sentence) listNear(from, start, end, to, count int) [][]token {
	for i := start - 1; i > from; i-- {
		if items := s.listAt(i, count); items != nil {
			return items
		}
	}
	for i := end; i < to; i++ {
		if items := s.listAt(i, count); items != nil {
			return items
		}
	}
	return nil
}

func (s *sentence) listAt(and, count int) [][]token {
	const longest = 4
	if s.word(and) != "and" {
		return nil
	}
	inItem := func(i int) bool {
		return i >= 0 && i < len(s.tokens) && (isName(s.tokens[i]) || s.tokens[i].qualifies)
	}
	start := s.skipFillers(and+1, 1)
	end := start
	for inItem(end) && end-start < longest && (end == start || !s.tokens[end].pause) {
		end++
	}
	if end == start {
		return nil
	}
	items := [][]token{s.tokens[start:end]}
	for end = and; len(items) < count; end = s.skipFillers(start-1, -1) + 1 {
		for start = end; inItem(start-1) && end-start < longest && (start == end || !s.tokens[start].pause); {
			start--
		}
		if start == end {
			return nil
		}
		items = append(items, s.tokens[start:end])
	}
	slices.Reverse(items)
	// The first item runs on from the subject, and the last into the verb.
	width := len(slices.MinFunc(items, func(a, b []token) int { return len(a) - len(b) }))
	items[0] = items[0][len(items[0])-width:]
	items[count-1] = items[count-1][:width]
	return items
}
