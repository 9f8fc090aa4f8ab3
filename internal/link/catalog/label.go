package catalog

import (
	"slices"
	"strings"
	"sync"

	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/link/words"
	"github.com/tieout/tieout/internal/period"
)

// Term is a term with how much it counts, from 0 to 1.
type Term struct {
	Text   string
	Weight float64
}

// Heading is one level of a line's headings.
type Heading struct {
	// Terms say what the numbers are of. Each weighs more the fewer lines of its axis share it.
	Terms []Term
	// Bland are the terms such as "total" and "percent".
	Bland []string
	// Initials are the first letters of the words, and Acronym the heading's one word if it is in capitals.
	Initials, Acronym string
}

// Label is the headings of a row or column as terms. The words for its period,
// span and scenario are not among them.
type Label struct {
	fact.Meaning
	// Headings are outermost first.
	Headings []Heading
	// Periods are all that the headings name.
	Periods []period.Period
	// Movement says that the line holds changes or variances, not levels.
	Movement bool
	// Against is the scenario that a variance is measured from.
	Against period.Scenario
	Total   bool
	// Key is the innermost heading, less case and outer space.
	Key string
}

// NewLabel reads a line's headings.
func NewLabel(line fact.Line, reader *words.Reader) Label {
	label := Label{Meaning: line.Meaning, Total: line.Total, Key: keyOf(line)}
	if !line.Period.IsZero() {
		label.Periods = append(label.Periods, line.Period)
	}
	for _, text := range line.Path {
		tokens := slices.DeleteFunc(reader.Split(text), label.qualifiers(text))
		h := Heading{Initials: words.Initials(tokens)}
		for _, token := range tokens {
			for _, term := range token.Terms {
				switch {
				case token.Bland:
					h.Bland = append(h.Bland, term)
				case !h.has(term):
					h.Terms = append(h.Terms, Term{term, 1})
				}
				label.Movement = label.Movement || term == words.Change || term == "vs"
			}
		}
		if len(tokens) == 1 && tokens[0].Capitals {
			h.Acronym = tokens[0].Acronym()
		}
		label.Movement = label.Movement || strings.ContainsAny(text, "Δ∆±") || strings.Contains(text, "+/")
		label.Headings = append(label.Headings, h)
	}
	if !label.Movement {
		label.Against = period.Unspecified
	} else if label.Against == label.Scenario {
		label.Scenario = period.Unspecified
	}
	return label
}

func keyOf(line fact.Line) string {
	if len(line.Path) == 0 {
		return ""
	}
	return strings.ToLower(strings.TrimSpace(line.Path[len(line.Path)-1]))
}

// qualifiers notes the periods in text, and returns a test for the tokens that
// only restate the label's period, span or scenario.
func (l *Label) qualifiers(text string) func(words.Token) bool {
	var ranges [][2]int
	for _, m := range period.Find(text) {
		ranges = append(ranges, [2]int{m.Start, m.End})
		if period.Compare(m.Period, l.Period) == period.Clash || l.Period.IsZero() {
			l.Periods = append(l.Periods, m.Period)
		}
	}
	if l.Span != period.Unspecified {
		for _, m := range period.FindSpans(text) {
			ranges = append(ranges, [2]int{m.Start, m.End})
		}
	}
	for _, m := range period.FindScenarios(text) {
		if m.Scenario != period.Actual {
			l.Against = m.Scenario
		}
		if m.Scenario == l.Scenario {
			ranges = append(ranges, [2]int{m.Start, m.End})
		}
	}
	return func(t words.Token) bool {
		return slices.ContainsFunc(ranges, func(r [2]int) bool { return t.Start < r[1] && r[0] < t.End })
	}
}

func (h Heading) has(term string) bool {
	return slices.ContainsFunc(h.Terms, func(t Term) bool { return t.Text == term })
}

// Has reports whether term is in any of the label's headings.
func (l *Label) Has(term string) bool {
	return slices.ContainsFunc(l.Headings, func(h Heading) bool { return h.has(term) })
}

// Leaf returns the innermost heading that names something.
func (l *Label) Leaf() Heading {
	for _, h := range slices.Backward(l.Headings) {
		if len(h.Terms) > 0 {
			return h
		}
	}
	return Heading{}
}

// longAxis is the number of lines beyond which labels are read one at a time.
const longAxis = 400

// Axis is the rows or the columns of a table.
type Axis struct {
	Lines []fact.Line
	// Labels returns the label of every line, or nil if there are too many.
	Labels func() []Label

	reader *words.Reader
	byKey  func() map[string][]int
}

func newAxis(lines []fact.Line, reader *words.Reader) *Axis {
	a := &Axis{Lines: lines, reader: reader}
	a.Labels = sync.OnceValue(a.readLabels)
	a.byKey = sync.OnceValue(func() map[string][]int {
		byKey := make(map[string][]int, len(lines))
		for i, line := range lines {
			key := keyOf(line)
			byKey[key] = append(byKey[key], i)
		}
		return byKey
	})
	return a
}

func (a *Axis) readLabels() []Label {
	if len(a.Lines) > longAxis {
		return nil
	}
	labels := make([]Label, len(a.Lines))
	users := map[string]int{}
	for i, line := range a.Lines {
		labels[i] = NewLabel(line, a.reader)
		for _, h := range labels[i].Headings {
			for _, term := range h.Terms {
				users[term.Text]++
			}
		}
	}
	for _, label := range labels {
		for _, h := range label.Headings {
			for i, term := range h.Terms {
				h.Terms[i].Weight = rarity(min(users[term.Text], len(labels)), len(labels))
			}
		}
	}
	return labels
}

// Label returns the label of one line.
func (a *Axis) Label(line int) *Label {
	if labels := a.Labels(); labels != nil {
		return &labels[line]
	}
	label := NewLabel(a.Lines[line], a.reader)
	return &label
}

// Keyed returns the lines whose label has that Key.
func (a *Axis) Keyed(key string) []int {
	if key == "" {
		return nil
	}
	return a.byKey()[key]
}
