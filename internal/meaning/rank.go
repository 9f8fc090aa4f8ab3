package meaning

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/period"
)

// field is what a subject is ranked among.
type field struct {
	name   string
	others []fact.Fact
	// likely says that the words point to it.
	likely bool
}

// readRanks reads "a record", "the highest since 2019" and "our second largest region".
func (s *sentence) readRanks() {
	for _, c := range s.cues {
		if c.class != superlative || c.negated || s.word(c.at-1) == "next" {
			continue
		}
		subjects := s.subjectsOf(c)
		var tests []test
		for _, subject := range subjects {
			for _, f := range s.fields(c, subject) {
				tests = append(tests, s.rankTests(c, subject, f)...)
			}
		}
		if len(subjects) > 0 {
			s.claim(Rank, c, subjects[0].holder, subjects[0].about+"rank", tests...)
		}
	}
}

var ordinalWords = [...]string{"", "", "second", "third", "fourth", "fifth"}

// fields returns what a superlative may rank its subject among, likeliest first.
func (s *sentence) fields(c *cue, subject subject) []field {
	f := subject.fact
	_, end := s.clause(c.at)
	inTime := false
	past := s.before(f)
	for i := c.at; i < end; i++ {
		inTime = inTime || lists().times[s.word(i)] && (i < c.end+1 || s.tokens[i].period.IsZero() && (i < c.end+4 || s.word(i) == "since" || s.word(i) == "record"))
		if s.word(i) != "since" {
			continue
		}
		// "The highest since 2019" says that 2019 itself was higher.
		for j := i + 1; j < min(i+5, end); j++ {
			if p := s.tokens[j].period; p.Year != 0 {
				if at := slices.IndexFunc(past, func(other fact.Fact) bool {
					return other.Meaning().Period.Year < p.Year || period.Compare(other.Meaning().Period, p) != period.Clash
				}); at >= 0 {
					past = past[:at]
				}
				break
			}
		}
	}
	var fields []field
	if strings.HasPrefix(c.phrase, "peak") {
		return []field{{name: "periods", others: s.history(f)}}
	}
	if inTime {
		isRecord := strings.HasPrefix(c.phrase, "record") || strings.HasPrefix(c.phrase, "all time")
		fields = append(fields, field{"past", past, isRecord && subject.value != nil})
		if isRecord {
			return fields
		}
	}
	for _, inRow := range []bool{false, true} {
		if line := crossing(f, inRow); !isTotal(line) && s.mentions(ownHeading(line)) {
			fields = append(fields, field{name: map[bool]string{false: "rows", true: "columns"}[inRow], others: withoutSum(f, s.rivals(f, inRow))})
		}
	}
	// Where both are named, the other figures of the sentence show which way it looks.
	if len(fields) > 1 && fields[len(fields)-1].name == "columns" && s.shows(fields[len(fields)-1].others) && !s.shows(fields[len(fields)-2].others) {
		slices.Reverse(fields[len(fields)-2:])
	}
	if len(fields) == 0 || slices.ContainsFunc(s.tokens[c.end:end], func(t token) bool { return period.Compare(t.period, f.Meaning().Period) >= period.Same }) {
		fields = append(fields, field{name: "periods", others: s.history(f)})
	}
	return fields
}

// withoutSum drops a total that is not called one: its formula adds up, or it is the sum of all the others.
func withoutSum(own fact.Fact, others []fact.Fact) []fact.Fact {
	sum := own.Value
	for _, f := range others {
		sum += f.Value
	}
	return slices.DeleteFunc(others, func(f fact.Fact) bool {
		return isSum(f) && !isSum(own) || len(others) > 2 && f.Value != 0 && math.Abs(sum-2*f.Value) <= 1e-6*math.Abs(f.Value)
	})
}

func isSum(f fact.Fact) bool {
	cell := f.Cell()
	return strings.Contains(strings.ToUpper(f.Table.Sheet.Formula(int(cell.Row), int(cell.Col))), "SUM(")
}

// mentions reports whether the sentence has a word of a heading.
func (s *sentence) mentions(heading string) bool {
	terms := s.terms(heading)
	return slices.ContainsFunc(s.tokens, func(t token) bool { return t.Names() && slices.Contains(terms, t.Terms[0]) })
}

// shows reports whether the sentence has a figure for one of the cells.
func (s *sentence) shows(cells []fact.Fact) bool {
	return slices.ContainsFunc(s.values, func(v *value) bool {
		f, ok := v.cell()
		return ok && slices.Contains(cells, f)
	})
}

func (s *sentence) rankTests(c *cue, subject subject, among field) []test {
	if len(among.others) == 0 {
		return nil
	}
	r := ranking{cue: c, field: among, subjects: []quantity{subject.quantity}, place: max(c.place, 1)}
	if c.phrase == "record" && subject.value != nil && subject.value.at == c.end && c.article.Text != "" {
		r.without = &Fix{Old: Words{Start: c.article.Start, End: subject.value.Start}}
	} else if c.phrase == "record" && c.article.Text == "" && c.end < len(s.tokens) && s.tokens[c.end].Names() && s.tokens[c.end].gap == " " {
		next := s.stretch(c.end, c.end+1)
		r.without = &Fix{Old: Words{Start: c.Start, End: next.End}, New: next.Text}
		if c.Text != c.phrase {
			r.without.New = inCaseOf("X", next.Text)
		}
	}
	directions := []int{c.direction}
	if c.direction == 0 || !subject.plain() { // "the largest fall", "our best cost ratio"
		directions, r.likely = []int{1, -1}, false
	}
	rankings := []ranking{r}
	if listed := s.listedWith(c, subject, among); len(listed) > 0 {
		// "Highest in A (16), B (14) and C (11)" puts the three at the top, in any order.
		r.subjects = append(r.subjects, listed...)
		rankings = slices.Insert(rankings, 0, r)
	}
	var tests []test
	for _, r := range rankings {
		for _, r.direction = range directions {
			r.test = fmt.Sprintf("%s%s %d of %d", subject.label(s.reader), among.name, r.direction, len(r.subjects))
			tests = append(tests, test{r.test, r.judge})
		}
	}
	return tests
}

// listedWith returns the figures that share a superlative with its subject.
func (s *sentence) listedWith(c *cue, subject subject, among field) []quantity {
	if subject.value == nil {
		return nil
	}
	start, end := s.clause(c.at)
	for _, other := range s.cues {
		if other.class != result && other.class != motion && other.at > max(c.at, subject.value.at) {
			end = min(end, other.at)
		}
	}
	if subject.value.at > c.at {
		start = c.end
	}
	var listed []quantity
	for _, v := range s.between(start, end) {
		if f, ok := v.cell(); ok && slices.Contains(among.others, f) {
			listed = append(listed, subject.like(f))
		}
	}
	return listed
}

// ranking is one reading of a superlative.
type ranking struct {
	field
	cue       *cue
	subjects  []quantity
	direction int
	place     int
	test      string
	// without takes the word "record" out, where that leaves a sentence.
	without *Fix
}

// maxRivalsShown bounds the cells that a verdict gives as its grounds.
const maxRivalsShown = 8

func (r ranking) judge(values Values) Verdict {
	size := func(q quantity) float64 { return float64(r.direction) * q.amount(values) }
	weakest := slices.MinFunc(r.subjects, func(a, b quantity) int { return cmp.Compare(size(a), size(b)) })
	own := factsOf(r.subjects...)
	var others []quantity
	for _, f := range r.others {
		if !slices.Contains(own, f) {
			others = append(others, r.subjects[0].like(f))
		}
	}
	slices.SortStableFunc(others, func(a, b quantity) int { return cmp.Compare(size(b), size(a)) })
	ahead := 0
	for ahead < len(others) && order(others[ahead], weakest, values) == r.direction {
		ahead++
	}
	v := Verdict{Holds: ahead == r.place-1, Likely: r.likely, Cells: slices.Concat(own, factsOf(others[:min(len(others), maxRivalsShown)]...))}
	side := map[int]string{1: " is above ", -1: " is below "}[r.direction]
	switch {
	case len(others) == 0:
		v.Why = "nothing else is ranked with " + weakest.describe(values)
	case ahead < r.place:
		v.Why = weakest.describe(values) + side + others[min(ahead, len(others)-1)].describe(values)
	default:
		v.Why = others[r.place-1].describe(values) + side + weakest.describe(values)
	}
	word := strings.TrimPrefix(r.cue.phrase, ordinalWords[r.place]+" ")
	if v.Fix = r.without; r.cue.opposite != "" && !strings.Contains(word, " ") && len(r.subjects) == 1 && ahead+1 < len(ordinalWords) {
		v.Fix = r.cue.fix(strings.TrimSpace(ordinalWords[ahead+1]+" "+word), r.test)
	}
	return v
}
