// Package claim reads what the words round a figure say about it: what it is a
// number of, when, whether it is a level or a change, and which way it went.
//
// It knows nothing of cells. Nearness is its only grammar: a sentence is cut
// into phrases, and a word counts for less the further its phrase is from the
// figure's.
package claim

import (
	"slices"

	"github.com/tieout/tieout/internal/figure"
	"github.com/tieout/tieout/internal/link/words"
	"github.com/tieout/tieout/internal/period"
)

// How much a word says about a figure, by where it stands.
const (
	// Own is the figure's own phrase, or its label.
	Own = 1.0
	// Inherited is the subject of the figure that this one is compared with.
	Inherited = 0.95
	// Leading is the words since the last figure.
	Leading = 0.85
	// Shared is the words before a sentence's first figure.
	Shared = 0.7
	// Trailing is the words after its last.
	Trailing = 0.6
	// Sentence is the rest of the sentence.
	Sentence = 0.5
	// Setting is the heading, the caption and the sentence before.
	Setting = 0.4
	// Background is the rest of the paragraph and the outer headings.
	Background = 0.25
)

// Role is the kind of number that the words make a figure.
type Role uint8

// The roles.
const (
	Unspecified Role = iota
	// Level is where something stands: "rose to 12".
	Level
	// Change is a movement or a gap: "rose by 12", "12% higher".
	Change
	// Descriptor is part of a name, and has no source: "aged 15 to 24", "per 1,000".
	Descriptor
)

// Claim is a figure with what is said of it.
type Claim struct {
	// Figure has the unit that its table's headings give, if it shows none.
	figure.Figure
	// Counts is the power of ten that a table's headings say the figure counts in.
	Counts int
	Role   Role
	// Direction is 1 for "rose" or "above", -1 for "fell" or "below", or 0.
	Direction int
	// Polarity is 1 for a profit or surplus, -1 for a loss or deficit, or 0.
	Polarity int
	// Comparative marks a figure that another is compared with: "up from 12".
	Comparative bool
	// Part marks a percentage that is called a part of something: "accounted for 12%", "12% of sales".
	Part bool
	// Counted marks a bare number of things, "13 provinces", which is no percentage.
	Counted bool

	// SpeaksOfVariance marks a figure whose sentence or headings have a word such as "adverse", which implies a budget.
	SpeaksOfVariance bool
	// Continued marks a figure whose sentence does not say what it is of, and
	// that takes that from the sentence before: "A year ago it was 12".
	Continued bool

	// Words has the salience of each term near the figure.
	Words map[string]float64
	// Others are the terms that stand in another figure's own phrase.
	Others []string
	// Subject are the terms of a heading, styled or not, that is brief enough to name the topic.
	Subject []string

	// Stated are the qualifiers in the figure's own phrase, and Implied those
	// that it takes from its sentence. Baseline are those that it is compared
	// with, Section those of its headings or else its document's title, and
	// Ambient any others in its paragraph.
	Stated, Implied, Baseline, Section, Ambient Qualifiers
	// Against is the part of Baseline that comes next after the figure: "3% above budget".
	Against Qualifiers

	// Cites are the tables that the sentence refers to, or failing that the
	// paragraph, as [Citations] spells them.
	Cites []string
}

// Qualifiers say which version of a number is meant.
type Qualifiers struct {
	Periods   []period.Period
	Spans     []period.Span
	Scenarios []period.Scenario
}

func (q *Qualifiers) add(more Qualifiers) {
	q.Periods = appendNew(q.Periods, more.Periods)
	q.Spans = appendNew(q.Spans, more.Spans)
	q.Scenarios = appendNew(q.Scenarios, more.Scenarios)
}

// fill takes from more the kinds of qualifier that q lacks.
func (q *Qualifiers) fill(more Qualifiers) {
	if len(q.Periods) == 0 {
		q.Periods = slices.Clone(more.Periods)
	}
	if len(q.Spans) == 0 {
		q.Spans = slices.Clone(more.Spans)
	}
	if len(q.Scenarios) == 0 {
		q.Scenarios = slices.Clone(more.Scenarios)
	}
}

// dropAsides keeps what can carry over to other sentences. A year may be the
// subject of a paragraph, but "last year" is an aside.
func (q *Qualifiers) dropAsides() {
	q.Periods = slices.DeleteFunc(q.Periods, func(p period.Period) bool { return p.Relative != "" })
}

// maxQualifiers bounds the work on a text that is a long list of dates.
const maxQualifiers = 12

func appendNew[T comparable](list, more []T) []T {
	for _, v := range more {
		if len(list) < maxQualifiers && !slices.Contains(list, v) {
			list = append(list, v)
		}
	}
	return list
}

// note raises the salience of the tokens' terms.
func (c *Claim) note(tokens []token, salience float64) {
	for _, t := range tokens {
		c.SpeaksOfVariance = c.SpeaksOfVariance || salience >= Setting && cues().variances[t.Word]
		if !t.Names() || t.figure >= 0 && t.Start >= c.Start && t.End <= c.End {
			continue
		}
		weight := salience
		if t.qualifies {
			weight = min(weight, Setting) // a heading that was not read as a period may still spell one
		}
		if t.figure >= 0 {
			weight = min(weight, Leading)
		}
		for _, term := range t.Terms {
			c.Words[term] = max(c.Words[term], weight)
		}
	}
}

func (c *Claim) addSubject(tokens []token) {
	for _, t := range tokens {
		if t.Names() && !t.qualifies {
			c.Subject = append(c.Subject, t.Terms...)
		}
	}
}

// namesItself reports whether any of the nearest words says what the figure is of.
func (c *Claim) namesItself() bool {
	for term, salience := range c.Words {
		if salience >= Trailing && term != words.Change {
			return true
		}
	}
	return false
}

// continues gives c, unless it has its own, the subject of an earlier figure.
func (c *Claim) continues(earlier *Claim) {
	if c.Role == Descriptor || c.namesItself() {
		return
	}
	c.Continued = true
	for term, salience := range earlier.Words {
		if salience >= Leading && term != words.Change {
			c.Words[term] = Leading
		}
	}
	c.Section.Spans = appendNew(c.Section.Spans, slices.Concat(earlier.Stated.Spans, earlier.Implied.Spans))
}

// Citations returns the tables that a text refers to, such as "table 2.1".
func Citations(tokens []words.Token) []string {
	var cites []string
	for i := 0; i+1 < len(tokens); i++ {
		if isCitation(tokens[i], tokens[i+1]) {
			cites = append(cites, tokens[i].Word[:3]+" "+tokens[i+1].Word)
		}
	}
	return cites
}

func isCitation(noun, number words.Token) bool {
	return cues().citations[noun.Word] && number.Start-noun.End <= 2 &&
		(number.IsNumber() || len(number.Word) == 2 && number.Word[1] >= '0' && number.Word[1] <= '9')
}
