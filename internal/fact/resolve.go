package fact

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/sheet"
)

// Outcome says whether a key's cell was found.
type Outcome string

// The outcomes of resolving a key.
const (
	Found Outcome = "found"
	// Missing says that no cell has the key's meaning, or that it holds no number.
	Missing Outcome = "missing"
	// Unclear says that some cell may have it, but that this cannot be shown.
	Unclear Outcome = "unclear"
)

// Resolution is where a key leads.
type Resolution struct {
	Outcome Outcome
	// Fact is set if the outcome is Found.
	Fact Fact
	// Candidates are otherwise the nearest facts, best first.
	Candidates []Fact
	// Reason is for people. Cells that were lost for one cause have the same one.
	Reason string
	// Instead is the kind of thing that stands where the number was, if anything does.
	Instead sheet.Kind
}

const maxCandidates = 5

// Resolve finds the cell that has key's meaning in the file that key names. It
// finds the table first, then the row and the column, and last makes sure that
// they state the period, scenario and units that they did. Where any step is in
// doubt it gives candidates instead.
func (s *Set) Resolve(key Key) Resolution {
	source := s.byFile[key.Ref.File]
	if source == nil {
		return Resolution{Outcome: Missing, Reason: key.Ref.File + " is no longer among the sources"}
	}
	n := source.successorOf(&key)
	if n.table == nil {
		r := Resolution{Outcome: n.outcome, Reason: n.reason}
		for _, t := range n.candidates {
			if found := newSearch(&key, t, n.sketch.rowsAre(t)).candidates(); len(found) > 0 && !slices.Contains(r.Candidates, found[0]) {
				if r.Candidates = append(r.Candidates, found[0]); len(r.Candidates) == maxCandidates {
					break
				}
			}
		}
		return r
	}
	search := newSearch(&key, n.table, n.rowsAre)
	if search[0].line < 0 || search[1].line < 0 {
		return search.lost(&key)
	}
	f, ok := search[0].axis.fact(search[0].line, search[1].line)
	if !ok {
		reason, instead := search.noNumber()
		return Resolution{Outcome: Missing, Reason: reason, Instead: instead}
	}
	if reason := search.altered(&key, n, f); reason != "" {
		return Resolution{Outcome: Unclear, Candidates: []Fact{f}, Reason: reason}
	}
	return Resolution{Outcome: Found, Fact: f}
}

// search is the hunt for a key's row and column in one table.
type search [2]lineSearch

type lineSearch struct {
	key  *LineKey
	name mark
	axis *axis
	// cell is the address that the key's fact had.
	cell string
	// line is -1 unless it was found. Then likely is where a twin's values went, or -1.
	line, likely int
}

func newSearch(key *Key, t *Table, rowsAre side) search {
	s := search{{key: &key.Row, axis: t.axis(rowsAre)}, {key: &key.Col, axis: t.axis(rowsAre.other())}}
	for i := range s {
		l := &s[i]
		l.name, l.cell = l.key.name(), key.Ref.Cell
		l.line = l.axis.byPlace(l.key, l.name)
	}
	for i := range s {
		l := &s[i]
		l.line, l.likely = l.axis.byValues(l.key, l.name, l.line, s[1-i].line)
	}
	return s
}

// candidates pairs the lines that are nearest to the row and the column.
func (s search) candidates() []Fact {
	type scored struct {
		Fact
		score float64
	}
	var all []scored
	for _, line := range s[0].near() {
		for _, cross := range s[1].near() {
			if f, ok := s[0].axis.fact(line.line, cross.line); ok {
				all = append(all, scored{f, line.score + cross.score})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b scored) int { return byScore(a.score, b.score) })
	facts := make([]Fact, min(len(all), maxCandidates))
	for i := range facts {
		facts[i] = all[i].Fact
	}
	return facts
}

// lost explains a row or column that was not found. One that is gone comes before one in doubt.
func (s search) lost(key *Key) Resolution {
	r := Resolution{Candidates: s.candidates()}
	for _, l := range [...]lineSearch{s[1], s[0]} {
		if l.line >= 0 || r.Outcome == Missing {
			continue
		}
		if outcome, reason := l.explain(describeTable(key)); r.Outcome == "" || outcome == Missing {
			r.Outcome, r.Reason = outcome, reason
		}
	}
	return r
}

func (l lineSearch) explain(table string) (Outcome, string) {
	side, twins := l.axis.side, len(l.axis.sorted.with(l.name))
	heading := l.key.heading()
	switch {
	case twins > 0 && l.key.Unnamed:
		return Unclear, fmt.Sprintf("the %s has no heading, and the %ss round it in %s have changed", side, side, table)
	case twins > 0 && l.key.Twin == nil:
		return Unclear, fmt.Sprintf("%s now has %d %ss headed %s", table, twins, side, heading)
	case twins > 0:
		return Unclear, fmt.Sprintf("%s had %d %ss headed %s, and their number, order or neighbours have changed", table, l.key.Twin.Of, side, heading)
	case l.key.Unnamed:
		heading = "without a heading"
	}
	near := l.near()
	if len(near) == 0 || !near[0].rewords && !near[0].inPlace {
		return Missing, fmt.Sprintf("the %s %s is no longer in %s", side, heading, table)
	}
	best := &l.axis.lines[near[0].line]
	now := headingOf(best.Path, best.Measure, best.Code)
	if near[0].rewords {
		return Unclear, fmt.Sprintf("the %s %s is no longer in %s; it may now be called %s", side, heading, table, now)
	}
	return Missing, fmt.Sprintf("the %s %s is no longer in %s; %s stands in its place", side, heading, table, now)
}

func headingOf(path []string, measure, code string) string {
	return quoteAll(slices.DeleteFunc(slices.Concat([]string{code}, path, []string{measure}), func(s string) bool { return s == "" }))
}

func (k *LineKey) heading() string { return headingOf(k.Path, k.Measure, k.Code) }

// noNumber says what stands where the number was.
func (s search) noNumber() (string, sheet.Kind) {
	t, row, col := s[0].axis.table, s[0].line, s[1].line
	if s[0].axis.side == colSide {
		row, col = col, row
	}
	where := "on sheet " + quote(t.Sheet.Name)
	cell, ok := t.cellAt(row, col)
	if !ok || t.grid.classes[cell] == nothing {
		return "the cell " + where + " is now empty", 0
	}
	c := t.Sheet.Cells[cell]
	if c.Kind == sheet.Unknown {
		return "the cell " + where + " is a formula with no value: " + t.Sheet.Strings[c.String], c.Kind
	}
	return "the cell " + where + " now shows " + quote(strings.TrimSpace(t.Sheet.Text(c))) + ", which is not a number", c.Kind
}

// altered says why f, which has the key's headings, no longer has its meaning, or is "".
func (s search) altered(key *Key, n *successor, f Fact) string {
	what, c := changeOfMeaning(key, f, n.agrees)
	if c == (change{}) {
		what, c = n.drift.reaches(f)
	}
	if c != (change{}) {
		return fmt.Sprintf("in %s, the %s changed from %s to %s", describeTable(key), what, c.old, c.now)
	}
	for _, l := range s {
		if l.axis.hasSlid(l.line, l.key.Beside) {
			return fmt.Sprintf("%s now runs to %s and not %s, so the %s %s may be about other periods",
				describeTable(key), l.axis.timeline().Last, l.key.Beside.Last, l.axis.side, l.key.heading())
		}
		if lost := l.axis.lostScenario(l.line, l.key.Compares); lost != "" {
			return fmt.Sprintf("the %s is no longer beside the %s %s in %s, which may now compare something else",
				lost, l.axis.side, l.key.heading(), describeTable(key))
		}
	}
	return ""
}
