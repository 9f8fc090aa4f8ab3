package claim

import (
	"slices"
	"sort"
	"strings"

	"github.com/tieout/tieout/internal/figure"
	"github.com/tieout/tieout/internal/link/words"
	"github.com/tieout/tieout/internal/period"
)

// reach is how many tokens on each side of a figure are read, so that the work
// is linear in a sentence of any length.
const reach = 80

// token is a word in its sentence.
type token struct {
	words.Token
	// figure is the index among the sentence's figures of the one that the token is part of, or -1.
	figure int
	// qualifies marks part of a period, span or scenario; the first token of one has its qualifiers.
	qualifies  bool
	qualifiers *Qualifiers
	// pause marks a token that follows punctuation.
	pause bool
	// stop marks one that follows a semicolon.
	stop bool
	// aside marks a token in brackets.
	aside bool
}

// phrase is a run of tokens with at most one figure.
type phrase struct {
	start, end int // tokens
	figure     int // or -1
	comparison bool
}

// sentence is a text cut into phrases.
type sentence struct {
	tokens  []token
	figures []figure.Figure
	// places has each figure's tokens and phrase.
	places  []place
	phrases []phrase
	cites   []string
}

type place struct{ start, end, phrase int }

// parse reads text[start:end], in which figures stand.
func (r *Reader) parse(text string, start, end int, figures []figure.Figure) *sentence {
	plain := r.words.Split(text[start:end])
	s := &sentence{figures: figures, places: make([]place, len(figures)), cites: Citations(plain)}
	r.expandAcronyms(plain)
	for i, t := range plain {
		if i > 0 && isCitation(plain[i-1], t) {
			t.Terms = nil
		}
		t.Start, t.End = t.Start+start, t.End+start
		s.tokens = append(s.tokens, token{Token: t, figure: -1})
	}
	for i, f := range figures {
		first, last := s.covering(f.Start, f.End)
		if i > 0 {
			first = max(first, s.places[i-1].end)
		}
		if first >= last { // a dash has no token of its own, nor has a figure that is run together with the one before
			s.tokens = slices.Insert(s.tokens, first, token{Token: words.Token{Start: f.Start, End: f.End, Word: "-"}})
			last = first + 1
		}
		s.places[i] = place{start: first, end: last}
		for j := first; j < last; j++ {
			s.tokens[j].figure = i
		}
	}
	s.markPauses(text)
	s.markQualifiers(text[start:end], start)
	s.cut()
	return s
}

// covering returns the range of tokens that overlap a range of bytes.
func (s *sentence) covering(start, end int) (first, last int) {
	first = sort.Search(len(s.tokens), func(i int) bool { return s.tokens[i].End > start })
	last = first
	for last < len(s.tokens) && s.tokens[last].Start < end {
		last++
	}
	return first, last
}

func (s *sentence) markPauses(text string) {
	for i := 1; i < len(s.tokens); i++ {
		before, t := s.tokens[i-1], &s.tokens[i]
		gap := text[min(before.End, t.Start):t.Start]
		t.aside = before.aside
		if bracket := strings.LastIndexAny(gap, "()"); bracket >= 0 {
			t.aside = gap[bracket] == '('
		}
		if t.figure < 0 || t.figure != before.figure {
			t.stop = strings.Contains(gap, ";")
			t.pause = strings.ContainsAny(gap, ",;:()[]—|•·\t\n") || strings.Contains(gap, " – ") || strings.Contains(gap, " - ")
		}
	}
}

func (s *sentence) markQualifiers(text string, offset int) {
	mark := func(start, end int, q Qualifiers) {
		first, last := s.covering(start+offset, end+offset)
		if first == last || s.tokens[first].figure >= 0 {
			return
		}
		if s.tokens[first].qualifiers == nil {
			s.tokens[first].qualifiers = new(Qualifiers)
		}
		s.tokens[first].qualifiers.add(q)
		for i := first; i < last; i++ {
			s.tokens[i].qualifies = true
			s.tokens[i].pause = s.tokens[i].pause && i == first
		}
	}
	for _, m := range period.Find(text) {
		mark(m.Start, m.End, Qualifiers{Periods: []period.Period{m.Period}})
	}
	for _, m := range period.FindSpans(text) {
		mark(m.Start, m.End, Qualifiers{Spans: []period.Span{m.Span}})
	}
	for _, m := range period.FindScenarios(text) {
		mark(m.Start, m.End, Qualifiers{Scenarios: []period.Scenario{m.Scenario}})
	}
	// A word that has other uses is a scenario when it is a figure's whole label: "(target 12)".
	for i, t := range s.tokens {
		opens, closes := i == 0 || t.pause, i+1 == len(s.tokens) || s.tokens[i+1].pause
		if cues().budgets[t.Word] && (opens && s.isFigure(i+1) || closes && !opens && s.isFigure(i-1)) {
			mark(t.Start-offset, t.End-offset, Qualifiers{Scenarios: []period.Scenario{period.Budget}})
		}
	}
}

// cut divides the tokens into phrases.
func (s *sentence) cut() {
	current := phrase{figure: -1}
	for i, t := range s.tokens {
		starts, comparison := s.startsPhrase(i)
		second := t.figure >= 0 && current.figure >= 0 && t.figure != current.figure
		if i > current.start && (starts || second) {
			// "Compared with" and "from a budget of" are one comparison, not two phrases.
			if lone := i == current.start+1 && current.comparison && !t.pause; !lone {
				current.end = i
				s.phrases = append(s.phrases, current)
				current = phrase{start: i, figure: -1}
			}
		}
		current.comparison = current.comparison || comparison
		if t.figure >= 0 {
			current.figure = t.figure
			s.places[t.figure].phrase = len(s.phrases)
		}
	}
	current.end = len(s.tokens)
	s.phrases = append(s.phrases, current)
}

func (s *sentence) startsPhrase(i int) (starts, comparison bool) {
	t, c := s.tokens[i], cues()
	if t.figure >= 0 || t.qualifies {
		return t.pause, false
	}
	next := s.skipFillers(i+1, 1)
	beforeFigure := next < len(s.tokens) && s.tokens[next].figure >= 0
	beforeQualifier := next < len(s.tokens) && s.tokens[next].qualifies
	if beforeFigure && next == i+1 && s.figures[s.tokens[next].figure].Hedge != figure.Exact && t.Word != "to" {
		return t.pause, false // "more than 12" compares nothing
	}
	switch {
	case c.comparisons[t.Word]:
		return true, true
	case t.Word == "on" && beforeQualifier:
		q := s.tokens[next].qualifiers
		dated := q != nil && len(q.Periods) > 0 && q.Periods[0].Day > 0
		return t.pause || !dated, !dated
	case t.Word == "to" && beforeQualifier && slices.Contains([]string{"close", "similar", "equal"}, s.word(i-1)):
		return true, true
	case len(s.figures) == 0 && t.Word == "from" && speaksOfChange(s.word(i-1)): // text that is read without its figures
		return true, true
	case t.Word == "with" && beforeFigure:
		return true, false
	case c.weakComparisons[t.Word] && (beforeFigure || beforeQualifier):
		return true, true
	}
	return t.pause || c.joins[t.Word] || c.weakJoins[t.Word] && beforeFigure, false
}

// skipFillers returns the first token from i, going by step, that is no filler.
func (s *sentence) skipFillers(i, step int) int {
	for n := 0; n < 4 && i >= 0 && i < len(s.tokens) && s.tokens[i].figure < 0 && !s.tokens[i].qualifies && cues().fillers[s.tokens[i].Word]; n++ {
		i += step
	}
	return i
}

// word returns the word of token i, or "" beyond the sentence.
func (s *sentence) word(i int) string {
	if i < 0 || i >= len(s.tokens) {
		return ""
	}
	return s.tokens[i].Word
}

// of returns a phrase's tokens, less those beyond the reach of token at.
func (s *sentence) of(p phrase, at int) []token {
	start, end := max(p.start, at-reach), min(p.end, at+reach)
	return s.tokens[min(start, end):end]
}

func qualifiersOf(tokens []token) Qualifiers {
	var q Qualifiers
	for _, t := range tokens {
		if t.qualifiers != nil {
			q.add(*t.qualifiers)
		}
	}
	return q
}

// names reports whether any token says what a number is of.
func names(tokens []token) bool {
	return slices.ContainsFunc(tokens, isName)
}

func isName(t token) bool {
	return t.Names() && t.figure < 0 && !t.qualifies && !speaksOfChange(t.Word)
}

// settings returns a heading's qualifiers, less those that it only compares with.
func (s *sentence) settings() Qualifiers {
	var q Qualifiers
	for _, p := range s.phrases {
		if !p.comparison {
			q.add(qualifiersOf(s.tokens[p.start:p.end]))
		}
	}
	return q
}
