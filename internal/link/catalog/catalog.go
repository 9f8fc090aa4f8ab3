// Package catalog finds cells by their value and tables by their words.
//
// A source may have a million cells, of which a report quotes a few hundred.
// So values are indexed as bare numbers, and a table's headings are read
// closely only once something points to it.
package catalog

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/link/parallel"
	"github.com/tieout/tieout/internal/link/words"
	"github.com/tieout/tieout/internal/period"
)

const (
	// bulkCells is the size from which a table is data rather than a statement.
	bulkCells = 20_000
	// topicLines is how many of a table's rows and columns tell its subject.
	topicLines = 150
)

// Catalog is the tables of all sources. It is safe for concurrent use.
type Catalog struct {
	Tables []*Table
	Words  *Reader
	// Bulk are the tables that are too large for [Catalog.Between].
	Bulk []*Table

	byFacts  map[*fact.Table]*Table
	values   index
	topics   map[string][]int32  // the tables that use a term
	spelt    map[string][]string // the terms of a heading, by its initials
	acronyms map[string]bool
	// contractions are the headings' words that have letters left out, by their first letter.
	contractions map[byte][]words.Token
	numbered     map[string]int // how many headings are a word and then a number
}

// Table is a source's table, or a document's.
type Table struct {
	*fact.Table
	// ID is the table's index in Catalog.Tables.
	ID int
	// Axes are the rows, then the columns.
	Axes [2]*Axis
	// Name is the title, notes and sheet name.
	Name func() *Label

	values index
	topic  topic
}

// New indexes the tables of a set.
func New(set *fact.Set) *Catalog {
	c := &Catalog{
		Words: new(Reader), byFacts: map[*fact.Table]*Table{},
		topics: map[string][]int32{}, spelt: map[string][]string{}, acronyms: map[string]bool{}, numbered: map[string]int{},
		contractions: map[byte][]words.Token{},
	}
	for _, source := range set.Sources {
		for _, facts := range source.Tables {
			t := Describe(facts, c.Words)
			t.ID = len(c.Tables)
			c.Tables = append(c.Tables, t)
			c.byFacts[facts] = t
		}
	}
	parallel.Each(len(c.Tables), func(i int) {
		c.Tables[i].values = indexOf(c.Tables[i])
		c.Tables[i].topic = readTopic(c.Tables[i].Table, c.Words)
	})
	var small []index
	for _, t := range c.Tables {
		if t.Size() >= bulkCells {
			c.Bulk = append(c.Bulk, t)
		} else {
			small = append(small, t.values)
		}
		c.addTopic(t)
	}
	c.values = sorted(slices.Concat(small...))
	return c
}

// Describe gives a table its labels, without indexing it.
func Describe(facts *fact.Table, reader *Reader) *Table {
	t := &Table{Table: facts, Axes: [2]*Axis{newAxis(facts.Rows, reader), newAxis(facts.Cols, reader)}}
	t.Name = sync.OnceValue(func() *Label {
		label := reader.Label(fact.Line{Path: names(facts), Meaning: facts.Meaning})
		return &label
	})
	return t
}

func names(t *fact.Table) []string {
	return append([]string{t.Sheet.Name, t.Title}, t.Notes...)
}

// Of returns the table that holds f, or nil if f is from another set.
func (c *Catalog) Of(f fact.Fact) *Table { return c.byFacts[f.Table] }

// Size counts the table's numbers other than zero.
func (t *Table) Size() int { return len(t.values) }

// At returns the fact on one line of the axis and one line of the other.
func (t *Table) At(axis, line, across int) (fact.Fact, bool) {
	if axis == 0 {
		return t.Fact(line, across)
	}
	return t.Fact(across, line)
}

// Uses reports whether a term is in the table's title or headings.
func (t *Table) Uses(term string) bool {
	_, found := slices.BinarySearch(t.topic.terms, term)
	return found
}

// topic is the words of a whole table.
type topic struct {
	terms        []string // sorted
	acronyms     []string
	numbered     []string
	spelt        []spelling
	contractions []words.Token
}

type spelling struct {
	initials string
	terms    []string
}

func readTopic(t *fact.Table, reader *Reader) topic {
	texts := names(t)
	for _, lines := range [][]fact.Line{t.Rows, t.Cols} {
		for _, line := range lines[:min(len(lines), topicLines)] {
			texts = append(texts, line.Path...)
		}
	}
	var result topic
	seen := make(map[string]bool, len(texts))
	for _, text := range texts {
		if seen[text] {
			continue
		}
		seen[text] = true
		tokens := reader.heading(text).tokens
		if len(tokens) == 2 && tokens[0].Names() && !tokens[0].IsNumber() && tokens[1].IsNumber() && !isYear(tokens[1].Word) {
			result.numbered = append(result.numbered, tokens[0].Word)
		}
		first := len(result.terms)
		for _, token := range tokens {
			if !token.Names() {
				continue
			}
			result.terms = append(result.terms, token.Terms...)
			if token.IsContraction() {
				result.contractions = append(result.contractions, token)
			}
			if token.Capitals && len(token.Terms) == 1 {
				result.acronyms = append(result.acronyms, token.Word)
			}
		}
		if initials := words.Initials(tokens); len(initials) >= 2 && len(initials) <= 6 {
			result.spelt = append(result.spelt, spelling{initials, slices.Clone(result.terms[first:])})
		}
	}
	slices.Sort(result.terms)
	result.terms = slices.Compact(result.terms)
	return result
}

func isYear(number string) bool { return len(number) == 4 && number >= "1900" && number < "2100" }

func (c *Catalog) addTopic(t *Table) {
	for _, word := range t.topic.numbered {
		c.numbered[word]++
	}
	for _, term := range t.topic.terms {
		c.topics[term] = append(c.topics[term], int32(t.ID)) //nolint:gosec // tables are far fewer
	}
	for _, acronym := range t.topic.acronyms {
		c.acronyms[acronym] = true
	}
	for _, short := range t.topic.contractions {
		const most = 50
		known := c.contractions[short.Word[0]]
		if len(known) < most && !slices.ContainsFunc(known, func(k words.Token) bool { return k.Word == short.Word }) {
			c.contractions[short.Word[0]] = append(known, short)
		}
	}
	for _, s := range t.topic.spelt {
		if earlier, ok := c.spelt[s.initials]; ok && !slices.Equal(earlier, s.terms) {
			s.terms = nil // initials that two headings share stand for neither
		}
		c.spelt[s.initials] = s.terms
	}
}

// Spell returns the terms of the one heading that has those initials.
func (c *Catalog) Spell(acronym string) []string {
	if c.acronyms[acronym] {
		return nil
	}
	return c.spelt[acronym]
}

// Contracted returns the terms of a heading's word that is this one with letters left out.
func (c *Catalog) Contracted(word string) []string {
	for _, short := range c.contractions[word[0]] {
		if short.Contracts(word) {
			return short.Terms
		}
	}
	return nil
}

// HasAcronym reports whether some heading has those letters as a word in capitals.
func (c *Catalog) HasAcronym(letters string) bool { return c.acronyms[letters] }

// Numbers reports whether several headings are that word and a number: Store 11, Store 12.
func (c *Catalog) Numbers(word string) bool { return c.numbered[word] >= 3 }

// Rarity weighs a term by how few tables use it, from 1 down to about a third.
func (c *Catalog) Rarity(term string) float64 {
	return rarity(max(len(c.topics[term]), 1), len(c.Tables))
}

func rarity(users, all int) float64 {
	return 1 - 0.7*math.Log(float64(users))/math.Log(float64(all)+1)
}

// commonTerm is the number of tables beyond which a term is no help in
// finding one, and would make a search grow with the size of the project.
const commonTerm = 300

// About returns at most n tables that use the terms most, best first.
func (c *Catalog) About(terms []Term, n int) []*Table {
	scores := map[int32]float64{}
	for _, term := range terms {
		users := c.topics[term.Text]
		weight := term.Weight * c.Rarity(term.Text)
		for _, id := range users[:min(len(users), commonTerm)] {
			scores[id] += weight
		}
	}
	return c.Best(scores, n)
}

// Best returns the n tables with the highest scores, which are keyed by ID.
func (c *Catalog) Best(scores map[int32]float64, n int) []*Table {
	type scored struct {
		id    int32
		score float64
	}
	best := make([]scored, 0, n+1)
	for id, score := range scores {
		at, _ := slices.BinarySearchFunc(best, scored{id, score}, func(a, b scored) int {
			return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.id, b.id))
		})
		if at < n {
			best = slices.Insert(best, at, scored{id, score})
			best = best[:min(len(best), n)]
		}
	}
	tables := make([]*Table, len(best))
	for i, s := range best {
		tables[i] = c.Tables[s.id]
	}
	return tables
}

// Meaning is f.Meaning, less the scenario that a variance is measured from.
func (t *Table) Meaning(f fact.Fact) fact.Meaning {
	m := f.Meaning()
	if m.Scenario != period.Unspecified && m.Scenario != period.Actual &&
		(t.Axes[0].Label(f.Row).Against == m.Scenario || t.Axes[1].Label(f.Col).Against == m.Scenario) {
		m.Scenario = period.Unspecified
	}
	return m
}

// HoldsChanges reports whether all of a table's numbers are changes: its title
// says so, and it has no row or column of changes to set against the rest.
func (t *Table) HoldsChanges() bool {
	return t.Name().Movement && !slices.ContainsFunc(t.Axes[:], func(a *Axis) bool {
		return slices.ContainsFunc(a.Labels(), func(l Label) bool { return l.Movement })
	})
}

// Unsaid returns Actual for a cell with no scenario in a table that marks its
// budgets and forecasts, and otherwise no scenario.
func (t *Table) Unsaid() period.Scenario {
	for _, axis := range t.Axes {
		if slices.ContainsFunc(axis.Labels(), func(l Label) bool { return l.Scenario != period.Unspecified }) {
			return period.Actual
		}
	}
	return period.Unspecified
}
