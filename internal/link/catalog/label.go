package catalog

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/figure"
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
	// Section is the heading above that.
	Section string
}

// Reader reads headings, and remembers them: the same few recur in every
// table. The zero Reader is ready, and is safe for concurrent use.
type Reader struct {
	words.Reader
	headings sync.Map // a *heading by its text
}

// heading is what a text says, wherever it stands.
type heading struct {
	tokens []words.Token
	// qualified is the rest, which is worked out only when it is needed.
	qualified func() qualified
}

type qualified struct {
	Heading
	periods  []period.Period
	against  period.Scenario
	movement bool
}

func (r *Reader) heading(text string) *heading {
	if h, ok := r.headings.Load(text); ok {
		return h.(*heading)
	}
	const longest = 600
	short := text[:min(len(text), longest)]
	h := &heading{tokens: r.Split(short)}
	h.qualified = sync.OnceValue(func() qualified { return qualify(short, h.tokens) })
	r.headings.Store(text, h)
	return h
}

// qualify parts a heading's terms from the words for its period, span and scenario.
func qualify(text string, tokens []words.Token) qualified {
	var q qualified
	var ranges [][2]int
	for _, m := range period.Find(text) {
		ranges, q.periods = append(ranges, [2]int{m.Start, m.End}), append(q.periods, m.Period)
	}
	for _, m := range period.FindSpans(text) {
		ranges = append(ranges, [2]int{m.Start, m.End})
	}
	for _, m := range period.FindScenarios(text) {
		ranges = append(ranges, [2]int{m.Start, m.End})
		if m.Scenario != period.Actual {
			q.against = m.Scenario
		}
	}
	q.movement = strings.ContainsAny(text, "Δ∆±") || strings.Contains(text, "+/")
	tokens = slices.DeleteFunc(slices.Clone(tokens), func(t words.Token) bool {
		q.movement = q.movement || t.Word == "vs" || slices.Contains(t.Terms, words.Change)
		return slices.ContainsFunc(ranges, func(r [2]int) bool { return t.Start < r[1] && r[0] < t.End })
	})
	q.Initials = words.Initials(tokens)
	if len(tokens) == 1 && tokens[0].Capitals {
		q.Acronym = tokens[0].Acronym()
	}
	for _, token := range tokens {
		for _, term := range token.Terms {
			switch {
			case token.Bland:
				q.Bland = append(q.Bland, term)
			case !q.has(term):
				q.Terms = append(q.Terms, Term{term, 1})
			}
		}
	}
	return q
}

// Label reads a line's headings.
func (r *Reader) Label(line fact.Line) Label {
	label := Label{Meaning: line.Meaning, Total: line.Total, Key: keyOf(line), Headings: make([]Heading, len(line.Path))}
	if !line.Period.IsZero() {
		label.Periods = append(label.Periods, line.Period)
	}
	for i, text := range line.Path {
		q := r.heading(text).qualified()
		label.Headings[i] = q.Heading
		label.Headings[i].Terms = slices.Clone(q.Terms) // their weights are the axis's
		for _, p := range q.periods {
			if line.Period.IsZero() || period.Compare(p, line.Period) == period.Clash {
				label.Periods = append(label.Periods, p)
			}
		}
		label.Against = cmp.Or(q.against, label.Against)
		label.Movement = label.Movement || q.movement || line.Unit == figure.Points || line.Unit == figure.BasisPoints
		if i < len(line.Path)-1 && strings.Trim(text, "0123456789-.") != "" { // an account's code is no section
			label.Section = text
		}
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
	return fold(line.Path[len(line.Path)-1])
}

func fold(heading string) string { return strings.ToLower(strings.TrimSpace(heading)) }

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

	reader *Reader
	byKey  func() map[string][]int
	// byHeading has the lines that stand under a heading, at any level.
	byHeading func() map[string][]int
}

func newAxis(lines []fact.Line, reader *Reader) *Axis {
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
	a.byHeading = sync.OnceValue(a.indexHeadings)
	return a
}

func (a *Axis) indexHeadings() map[string][]int {
	asWritten := map[string][]int{}
	for i, line := range a.Lines {
		for _, text := range line.Path {
			asWritten[text] = append(asWritten[text], i)
		}
	}
	folded := make(map[string][]int, len(asWritten))
	for text, lines := range asWritten {
		key := fold(text)
		if folded[key] != nil {
			lines = slices.Concat(folded[key], lines)
			slices.Sort(lines)
		}
		folded[key] = lines
	}
	return folded
}

// Under returns, in order, the lines that have a heading at any level. The slice is shared.
func (a *Axis) Under(heading string) []int { return a.byHeading()[fold(heading)] }

// Sharing returns the lines that have all of those headings that any line has.
// It finds a row of a long list by its key, such as region, customer and product.
func (a *Axis) Sharing(headings []string) []int {
	var lists [][]int
	for _, heading := range headings {
		if lines := a.Under(heading); lines != nil {
			lists = append(lists, lines)
		}
	}
	if lists == nil {
		return nil
	}
	shortest := slices.MinFunc(lists, func(a, b []int) int { return len(a) - len(b) })
	return slices.DeleteFunc(slices.Clone(shortest), func(line int) bool {
		return slices.ContainsFunc(lists, func(lines []int) bool {
			_, found := slices.BinarySearch(lines, line)
			return !found
		})
	})
}

func (a *Axis) readLabels() []Label {
	if len(a.Lines) > longAxis {
		return nil
	}
	labels := make([]Label, len(a.Lines))
	users := map[string]int{}
	for i, line := range a.Lines {
		labels[i] = a.reader.Label(line)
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
	label := a.reader.Label(a.Lines[line])
	return &label
}

// Keyed returns the lines whose label has that Key.
func (a *Axis) Keyed(key string) []int {
	if key == "" {
		return nil
	}
	return a.byKey()[key]
}
