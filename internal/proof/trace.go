package proof

import (
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/sheet"
	"github.com/tieout/tieout/internal/sheet/a1"
)

// Tracer finds, in a workbook as it is now, the numbers that agents entered. It is safe for concurrent use.
type Tracer struct {
	source *fact.Source
	facts  *fact.Set
	// byValue has the entries of every workbook, because this one may be a copy of another, or have been renamed.
	byValue   map[float64][]fact.Entry
	unchecked []float64
	// traced has the []fact.Entry of each formula that was followed.
	traced sync.Map
}

// valueKey rounds away the last bits of a number, which Office may change when it saves the file again.
func valueKey(v float64) float64 {
	return math.Float64frombits((math.Float64bits(v) + 1<<7) &^ (1<<8 - 1))
}

// NewTracer prepares to trace a source, given what was entered in each file of its project.
func NewTracer(source *fact.Source, entered map[string]Entries) *Tracer {
	t := &Tracer{source: source, facts: fact.NewSet(source), byValue: map[float64][]fact.Entry{}, unchecked: entered[source.File].Unchecked}
	for _, e := range entered {
		for _, cell := range e.Cells {
			t.byValue[valueKey(cell.Value)] = append(t.byValue[valueKey(cell.Value)], cell)
		}
	}
	for _, cells := range t.byValue {
		slices.SortStableFunc(cells, func(a, b fact.Entry) int { return strings.Compare(a.File, b.File) })
	}
	return t
}

// Own returns the entry that f itself is, under its present address and headings.
func (t *Tracer) Own(f fact.Fact) (fact.Entry, bool) {
	if rivals := t.byValue[valueKey(f.Value)]; len(rivals) > 0 {
		ref, label := f.Ref(), f.Label()
		for _, is := range []func(fact.Entry) bool{
			func(e fact.Entry) bool { return e.Ref == ref && e.Label == label },
			func(e fact.Entry) bool { return e.File == ref.File && (e.Ref == ref || e.Label == label) },
			func(e fact.Entry) bool { return e.Sheet == ref.Sheet && e.Label == label },
		} {
			if i := slices.IndexFunc(rivals, is); i >= 0 {
				return entryOf(f, rivals[i].Conversation, rivals[i].Backing), true
			}
		}
	}
	if _, found := slices.BinarySearch(t.unchecked, f.Value); found {
		return entryOf(f, "", fact.Backing{Status: fact.NotVerified, Reason: "the agent entered too many numbers for all to be checked"}), true
	}
	return fact.Entry{}, false
}

// Doubts reports whether an agent has entered a value, in any workbook, with no evidence.
func (t *Tracer) Doubts(value float64) bool {
	return slices.ContainsFunc(t.byValue[valueKey(value)], func(e fact.Entry) bool { return e.Status == fact.NotVerified })
}

// All returns the entries that the workbook holds, in its own order, up to a limit.
func (t *Tracer) All() []fact.Entry {
	var all []fact.Entry
	for _, table := range t.source.Tables {
		for f := range table.Facts() {
			if e, found := t.Own(f); found && len(all) < maxEntries {
				all = append(all, e)
			}
		}
	}
	return all
}

// Derived returns the values of the formulas that rest on an entry with no evidence, as far as a bounded search finds them.
func (t *Tracer) Derived() []float64 {
	var values []float64
	budget := 5 * maxSteps
	for _, table := range t.source.Tables {
		for f := range table.Facts() {
			if f.Cell().Flags&sheet.Formula == 0 || budget <= 0 {
				continue
			}
			w := walk{Tracer: t, seen: map[*sheet.Cell]bool{}}
			w.formula(f.Table.Sheet, formulaOf(f))
			if budget -= w.steps; slices.ContainsFunc(w.found, func(e fact.Entry) bool { return e.Status == fact.NotVerified }) {
				values = append(values, f.Value)
			}
		}
	}
	return values
}

// Entries returns the entry that f is or, if it is a formula, those that it rests on. Those that are not verified come first.
func (t *Tracer) Entries(f fact.Fact) []fact.Entry {
	const mostListed = 20
	if own, found := t.Own(f); found {
		return []fact.Entry{own}
	}
	if f.Cell().Flags&sheet.Formula == 0 {
		return nil
	}
	if entries, done := t.traced.Load(f.Ref()); done {
		return entries.([]fact.Entry)
	}
	w := walk{Tracer: t, seen: map[*sheet.Cell]bool{}}
	w.formula(f.Table.Sheet, f.Table.Sheet.Formula(int(f.Cell().Row), int(f.Cell().Col)))
	doubt := func(e fact.Entry) int { return map[bool]int{true: 0, false: 1}[e.Status == fact.NotVerified] }
	slices.SortStableFunc(w.found, func(a, b fact.Entry) int { return doubt(a) - doubt(b) })
	entries := w.found[:min(len(w.found), mostListed)]
	t.traced.Store(f.Ref(), entries)
	return entries
}

// walk goes from one formula through all the cells that it draws on.
type walk struct {
	*Tracer
	seen  map[*sheet.Cell]bool
	steps int
	found []fact.Entry
}

// maxSteps bounds the references and cells that are looked at for one figure.
const maxSteps = 200_000

func (w *walk) formula(on *sheet.Sheet, text string) {
	workbook := w.source.Workbook
	for _, token := range a1.Tokens(text) {
		if w.steps++; w.steps > maxSteps {
			return
		}
		switch token.Kind {
		case a1.Reference:
			for _, s := range workbook.Sheets {
				if token.Sheet == "" && s == on || strings.EqualFold(s.Name, token.Sheet) {
					w.area(s, areaOf(token))
				}
			}
		case a1.Name:
			if i := slices.IndexFunc(workbook.Names, func(n sheet.Name) bool { return strings.EqualFold(n.Name, token.Unqualified()) }); i >= 0 {
				w.steps += maxSteps / 1000 // names can refer to each other in a ring
				w.formula(on, workbook.Names[i].Formula)
			}
		case a1.Structured:
			name, _, _ := strings.Cut(token.Text, "[")
			for _, s := range workbook.Sheets {
				for _, table := range s.Tables {
					if strings.EqualFold(table.Name, name) {
						w.area(s, table.Area)
					}
				}
			}
		default:
		}
	}
}

func areaOf(t a1.Token) sheet.Area {
	area := sheet.Area{Top: min(t.From.Row, t.To.Row), Left: min(t.From.Col, t.To.Col), Bottom: max(t.From.Row, t.To.Row), Right: max(t.From.Col, t.To.Col)}
	if t.From.Row == a1.Whole {
		area.Top, area.Bottom = 0, a1.MaxRows
	}
	if t.From.Col == a1.Whole {
		area.Left, area.Right = 0, a1.MaxColumns
	}
	return area
}

func (w *walk) area(s *sheet.Sheet, area sheet.Area) {
	first, _ := sheet.Search(s.Cells, area.Top, area.Left)
	for i := first; i < len(s.Cells) && int(s.Cells[i].Row) <= area.Bottom && w.steps <= maxSteps; i++ {
		c := &s.Cells[i]
		row, col := int(c.Row), int(c.Col)
		if w.steps++; !area.Contains(row, col) || w.seen[c] {
			continue
		}
		w.seen[c] = true
		if f, isFact := w.facts.At(fact.Ref{File: w.source.File, Sheet: s.Name, Cell: sheet.Address(row, col)}); isFact {
			if own, found := w.Own(f); found {
				w.found = append(w.found, own)
			}
		}
		if c.Flags&sheet.Formula != 0 {
			w.formula(s, s.Formula(row, col))
		}
	}
}
