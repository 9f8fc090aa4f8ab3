package meaning

import (
	"math"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/tieout/tieout/internal/figure"
	"github.com/tieout/tieout/internal/link/claim"
	"github.com/tieout/tieout/internal/link/words"
	"github.com/tieout/tieout/internal/match"
	"github.com/tieout/tieout/internal/period"
)

// sentence is a Sentence while it is being read.
type sentence struct {
	*Sentence
	*reader
	text   string // the paragraph's
	tokens []token
	values []*value
	cues   []*cue
}

// token is a word, or a whole figure.
type token struct {
	words.Token
	value *value
	// gap is the text since the token before.
	gap string
	// bracket numbers the brackets that the token stands in, from 1; it is 0 outside any.
	bracket int
	// period and scenario are set on each word that names one.
	period   period.Period
	scenario period.Scenario
}

func (t token) pause() bool {
	return strings.ContainsAny(t.gap, ",;:()[]—|•\t\n") || strings.Contains(t.gap, " – ") || strings.Contains(t.gap, " - ")
}

func (t token) qualifies() bool { return !t.period.IsZero() || t.scenario != "" }

// value is a figure in its sentence.
type value struct {
	quantity
	figure.Figure
	role *claim.Claim
	// mention is its index in the document, and at its token.
	mention, at int
	// mover is the cue that makes it the size of a change: the "rose" of "rose 8%".
	mover *cue
}

// cue is a term in its sentence.
type cue struct {
	term
	Words
	phrase string
	// at and end bound its tokens.
	at, end int
	negated bool
	// place is 2 for "second largest", whose Words and phrase take in the ordinal.
	place int
	// explained says that what it is about has been found.
	explained bool
	// speaksFor are the cues that add nothing to it: the "versus" of "higher (5 versus 4)".
	speaksFor []Words
	// article is the "a" or "an" before it, which other words may change.
	article Words
	// hedge is the "nearly" or "more than" before a multiple.
	hedge Words
	// tail is the "at" of "held steady at", which is "to" after "rose".
	tail Words
	// degree are the bounds of the cue with the "sharply" or "well" beside it.
	degree Words
	// irreplaceable says that other words would be left false if this one were turned round.
	irreplaceable bool
}

func (r *reader) parse(out *Sentence, roles []*claim.Claim) *sentence {
	s := &sentence{Sentence: out, reader: r, text: r.doc.Paragraphs[out.Paragraph].Text}
	at := out.Start
	for n, role := range roles {
		i := out.First + n
		m := r.doc.Mentions[i]
		if role.Role == claim.Descriptor && r.sources[i].Facts == nil {
			out.Names = append(out.Names, i)
			continue
		}
		s.addWords(at, m.Start)
		v := &value{quantity: quantityOf(m.Figure, r.sources[i], role), Figure: m.Figure, role: role, mention: i, at: len(s.tokens)}
		s.values, at = append(s.values, v), m.End
		s.tokens = append(s.tokens, token{Token: words.Token{Start: m.Start, End: m.End}, value: v})
	}
	s.addWords(at, out.End)
	s.markGaps()
	if s.findCues(); len(s.cues)+len(s.values) > 0 {
		s.markQualifiers()
	}
	return s
}

func (s *sentence) addWords(from, to int) {
	for _, t := range s.words.Split(s.text[min(from, to):to]) {
		t.Start, t.End = t.Start+from, t.End+from
		s.tokens = append(s.tokens, token{Token: t})
	}
}

func (s *sentence) markGaps() {
	at, opened, bracket := s.Start, 0, 0
	for i := range s.tokens {
		t := &s.tokens[i]
		t.gap, at = s.text[min(at, t.Start):t.Start], t.End
		if last := strings.LastIndexAny(t.gap, "()"); last >= 0 {
			if bracket = 0; t.gap[last] == '(' {
				opened++
				bracket = opened
			}
		}
		t.bracket = bracket
	}
}

func (s *sentence) markQualifiers() {
	each := func(start, end int, mark func(*token)) {
		i := sort.Search(len(s.tokens), func(i int) bool { return s.tokens[i].End > s.Start+start })
		for ; i < len(s.tokens) && s.tokens[i].Start < s.Start+end; i++ {
			mark(&s.tokens[i])
		}
	}
	for i := range s.tokens {
		// After "ahead of" these are scenarios, though alone they might be anything.
		switch s.word(i) {
		case "budget", "budgeted", "plan", "target":
			s.tokens[i].scenario = period.Budget
		case "forecast":
			s.tokens[i].scenario = period.Forecast
		case "yoy":
			s.tokens[i].period.Relative = period.PriorYear
		case "qoq", "sequentially":
			s.tokens[i].period.Relative = period.PriorPeriod
		}
	}
	for _, m := range period.Find(s.text[s.Start:s.End]) {
		each(m.Start, m.End, func(t *token) { t.period = m.Period })
	}
	for i := range s.tokens {
		unit := s.word(i)
		if unit != "year" && unit != "quarter" && unit != "month" {
			continue
		}
		prior := period.Period{Relative: period.Relative("prior " + unit)}
		if unit == s.word(i+2) && (s.word(i+1) == "on" || s.word(i+1) == "over") { // "year on year"
			s.tokens[i].period, s.tokens[i+1].period, s.tokens[i+2].period = prior, prior, prior
		} else if s.word(i-2) == "on" && s.word(i-1) == "the" && s.tokens[i].period.IsZero() { // "up on the year"
			s.tokens[i].period = prior
		}
	}
}

func (s *sentence) findCues() {
	const most = 40
	for i := 0; i < len(s.tokens) && len(s.cues) < most; i++ {
		c := s.cueAt(i)
		if c == nil {
			continue
		}
		s.cues, i = append(s.cues, c), c.end-1
		if c.class != result {
			s.Cues = append(s.Cues, c.Words)
		}
	}
	s.findRuns()
}

// findRuns notes the words that claim more than one comparison can bear out: "still", "for a third consecutive year".
func (s *sentence) findRuns() {
	for i, t := range s.tokens {
		firstTime := t.Word == "first" && s.word(i+1) == "time"
		if !lists().lasting[t.Word] && !firstTime || slices.ContainsFunc(s.cues, func(c *cue) bool { return c.at <= i && i < c.end }) {
			continue
		}
		start, end := s.clause(i)
		for _, c := range s.cues {
			c.irreplaceable = c.irreplaceable || start <= c.at && c.at < end && c.class != result
		}
		switch {
		case firstTime:
			s.Cues = append(s.Cues, s.stretch(i, i+2))
		case t.Word == "consecutive" || t.Word == "successive" || t.Word == "straight":
			s.Cues = append(s.Cues, s.stretch(i, i+1))
		}
	}
}

func (s *sentence) cueAt(at int) *cue {
	var c *cue
	phrase := ""
	for end := at + 1; end <= min(at+longestTerm, len(s.tokens)) && s.valueAt(end-1) == nil && (end == at+1 || !s.tokens[end-1].pause()); end++ {
		phrase = strings.TrimPrefix(phrase+" "+s.word(end-1), " ")
		if t, known := vocabulary()[phrase]; known {
			c = &cue{term: t, phrase: phrase, at: at, end: end, Words: s.stretch(at, end)}
		}
	}
	if c == nil || !s.compares(c) {
		return nil
	}
	for i := max(at-3, 0); i < at; i++ {
		c.negated = (c.negated || lists().negations[s.word(i)] || strings.HasSuffix(s.word(i), "n't")) && !s.tokens[i+1].pause()
	}
	switch before := s.word(at - 1); {
	case c.class == superlative && ordinals[before] > 0:
		c.place, c.phrase, c.Words = ordinals[before], before+" "+c.phrase, s.stretch(at-1, c.end)
	case before == "a" || before == "an":
		c.article = s.stretch(at-1, at)
	case c.class == multiple && (before == "than" || before == "least"):
		c.hedge = s.stretch(max(at-2, 0), at)
	case c.class == multiple && slices.Contains([]string{"nearly", "almost", "over", "under", "about", "roughly"}, before):
		c.hedge = s.stretch(at-1, at)
	}
	switch {
	case lists().degrees[s.word(at-1)] && !s.tokens[at].pause() && c.class != multiple && c.class != superlative:
		c.degree = s.stretch(at-1, c.end)
	case lists().degrees[s.word(c.end)] && !s.tokens[c.end].pause() && c.class == motion && strings.HasSuffix(s.word(c.end), "ly") && !s.isAmount(c.end+1):
		c.degree = s.stretch(at, c.end+1)
	}
	if s.word(c.end) == "at" && !s.tokens[c.end].pause() {
		c.tail = s.stretch(c.end, c.end+1)
	}
	return c
}

// compares tells a cue from the same word in another use: "follow-up", "made up", "more than 12".
func (s *sentence) compares(c *cue) bool {
	before, after := s.word(c.at-1), s.word(c.end)
	hyphenated := func(i int) bool {
		return i > 0 && i < len(s.tokens) && (s.tokens[i].gap == "-" || s.tokens[i].gap == "‑")
	}
	switch {
	case hyphenated(c.end) && c.class != superlative, hyphenated(c.at) && ordinals[before] == 0 && (c.class != superlative || !lists().times[s.word(c.at)]):
		return false
	case lists().idioms[before+"_"+c.phrase] && !s.tokens[c.at].pause():
		return false
	case c.phrase == "up" && after == "to" && s.valueAt(c.end+1) != nil:
		return s.valueAt(c.end+1).Hedge == figure.Exact // "went up to 12", and not "up to 12 people"
	case lists().idioms[c.phrase+"_"+after] && !s.tokens[c.end].pause():
		return false
	case c.phrase == "top":
		return lists().kinds[after]
	case c.phrase == "over" || c.phrase == "under" || c.phrase == "outside" || c.allowsLevel():
		next := s.skip(c.end)
		if s.valueAt(next) != nil && s.word(next-1) != c.phrase { // "within the $5m budget"
			next++
		}
		return slices.Contains([]string{"budget", "plan", "target", "forecast"}, s.word(next))
	case c.phrase == "half":
		return slices.Contains([]string{"that", "the", "as", "its", "their"}, after)
	case c.phrase == "close to" || c.phrase == "equal to":
		return !s.isAmount(c.end)
	case after == "than" && (c.phrase == "more" || c.phrase == "less" || c.phrase == "fewer"):
		// "4 more than in 2016" compares, but "more than 12" and "more than half" only hedge.
		return !s.isAmount(c.end + 1)
	}
	return true
}

// isAmount reports whether token i is a number, in digits or in words. A year is none.
func (s *sentence) isAmount(i int) bool {
	word := s.word(i)
	fraction := word == "a" && slices.Contains([]string{"third", "quarter", "fifth", "half"}, s.word(i+1)) && s.word(i+2) != "ago" && s.word(i+2) != "earlier"
	return s.valueAt(i) != nil || counts[word] || fraction || vocabulary()[word].class == multiple || word != "" && word[0] <= '9' && len(word) < len("2016")
}

var (
	ordinals = map[string]int{"second": 2, "third": 3, "fourth": 4, "fifth": 5}
	counts   = set("one two three four five six seven eight nine ten offset")
)

// praises reports whether a cue may mean "better than" and not "more than", as "ahead of budget" does of a cost.
func (c *cue) praises() bool {
	return slices.Contains([]string{"ahead of", "behind", "beat", "beats", "beating", "met", "missed", "misses", "missing"}, c.phrase)
}

// allowsLevel reports whether a cue is true of two equal numbers too.
func (c *cue) allowsLevel() bool {
	return c.phrase == "met" || c.phrase == "within" || c.phrase == "inside"
}

// ranksPace reports whether a superlative is about growth and not size.
func (c *cue) ranksPace() bool {
	return strings.HasSuffix(c.phrase, "fastest") || strings.HasSuffix(c.phrase, "slowest")
}

// yieldTo lets another cue make the claim that c is part of, and returns that one.
func (c *cue) yieldTo(other *cue) *cue {
	c.explained, other.speaksFor = true, append(other.speaksFor, c.Words)
	return other
}

func (s *sentence) stretch(from, to int) Words {
	start, end := s.tokens[from].Start, s.tokens[to-1].End
	return Words{start, end, s.text[start:end]}
}

// word returns the word of token i, or "" for a figure or beyond the sentence.
func (s *sentence) word(i int) string {
	if i < 0 || i >= len(s.tokens) {
		return ""
	}
	return s.tokens[i].Word
}

func (s *sentence) valueAt(i int) *value {
	if i < 0 || i >= len(s.tokens) {
		return nil
	}
	return s.tokens[i].value
}

// skip returns the first token from i that is no filler.
func (s *sentence) skip(i int) int {
	for lists().fillers[s.word(i)] {
		i++
	}
	return i
}

// adjoins reports whether the tokens from one up to another name nothing new:
// they are only fillers, periods, sizes of changes, and the words also.
func (s *sentence) adjoins(from, to int, also ...string) bool {
	return !slices.ContainsFunc(s.tokens[min(from, to):to], func(t token) bool {
		return !lists().fillers[t.Word] && !t.qualifies() && (t.value == nil || t.value.mover == nil) && !slices.Contains(also, t.Word)
	})
}

// clause returns the bounds of the tokens round i that no "while" or semicolon parts from it.
func (s *sentence) clause(i int) (from, to int) {
	starts := func(i int) bool { return lists().breaks[s.word(i)] || strings.Contains(s.tokens[i].gap, ";") }
	for from = i; from > 0 && !starts(from); {
		from--
	}
	for to = i + 1; to < len(s.tokens) && !starts(to); {
		to++
	}
	return from, to
}

// between returns the figures among some tokens.
func (s *sentence) between(from, to int) []*value {
	return slices.DeleteFunc(slices.Clone(s.values), func(v *value) bool { return v.at < from || v.at >= to })
}

// levels leaves out the figures that are the size of a change.
func levels(values []*value) []*value {
	return slices.DeleteFunc(slices.Clone(values), func(v *value) bool { return v.mover != nil })
}

// cueBefore returns the last cue of one of the classes among some tokens, or nil.
func (s *sentence) cueBefore(from, to int, classes ...class) *cue {
	for _, c := range slices.Backward(s.cues) {
		if c.at >= from && c.end <= to && slices.Contains(classes, c.class) {
			return c
		}
	}
	return nil
}

func (s *sentence) says(word string) bool {
	return slices.ContainsFunc(s.tokens, func(t token) bool { return t.Word == word })
}

// isBare reports whether the sentence has no word beyond the names of its figures' cells.
func (s *sentence) isBare() bool {
	if len(s.Cues) > 0 || len(s.values) > maxValues {
		return false
	}
	var known []string
	for _, v := range s.values {
		for _, f := range v.source.Facts {
			known = append(known, s.headingsOf(f)...)
		}
	}
	return !slices.ContainsFunc(s.tokens, func(t token) bool {
		return t.Names() && !t.qualifies() && !lists().neutral[t.Word] && !slices.Contains(known, t.Terms[0])
	})
}

// claim adds a claim that is remembered with a figure, and is about that and another, if there is one.
func (s *sentence) claim(kind Kind, c *cue, holder int, about string, tests ...test) {
	if c.explained = true; len(tests) == 0 {
		return
	}
	made := &Claim{Kind: kind, Words: c.Words, Holder: holder, cue: c, about: about, tests: tests}
	made.Key = made.keyFor(c.phrase)
	if !slices.ContainsFunc(s.Claims, func(other *Claim) bool { return other.Holder == holder && other.Key == made.Key }) {
		s.Claims = append(s.Claims, made)
	}
}

func (c *Claim) keyFor(phrase string) string { return phrase + " " + c.about }

// offset names one figure by its distance from another, which outlasts changes of number and of period.
func offset(from, to *value) string { return strconv.Itoa(to.mention - from.mention) }

// quantityOf gives a figure's value the sign that a reader would: a cost is
// positive however its cell holds it, and a loss or a fall is negative.
func quantityOf(f figure.Figure, source Source, role *claim.Claim) quantity {
	q := quantity{source: source, sign: 1, text: f.Text, unit: f.Unit}
	if r := source.Reading; r.Sign == match.Flipped || r.Sign == match.Magnitude && r.Negative {
		q.sign = -1
	}
	if f.Float() >= 0 && (role.Polarity < 0 || role.Role == claim.Change && role.Direction < 0) {
		q.sign = -q.sign
	}
	if source.Facts == nil {
		q.written, q.slack = q.sign*f.Float(), rounding(f)
	}
	return q
}

// rounding is how far a figure may lie from its value.
func rounding(f figure.Figure) float64 { return math.Pow10(f.Scale-f.Decimals) / 2 }
