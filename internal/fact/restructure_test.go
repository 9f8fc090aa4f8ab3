package fact_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/sheet"
)

// A model is a workbook whose tables, rows and columns carry an identity that
// is never drawn. An edit that changes what a thing means gives it a new one.
type model struct {
	*rand.Rand
	sheets []*modelSheet
	values map[identity]string
	lastID int
}

type identity struct{ table, row, col int }

type modelSheet struct {
	name   string
	tables []*modelTable
}

type modelTable struct {
	id         int
	title      string
	unit       string
	top, left  int
	rows, cols []modelLine
	// quarter is the title's, counted from 2020, if the columns are scenarios.
	quarter    int
	transposed bool
}

type modelLine struct {
	id             int
	section, label string
	quarter        int
}

func (m *model) id() int { m.lastID++; return m.lastID }

func pick[T any](m *model, from []T) T { return from[m.IntN(len(from))] }

// word makes up a name that nothing else has.
func (m *model) word() string {
	word := "Z"
	for n := m.id(); n > 0; n /= 12 {
		word += string("bdfgklmnprtv"[n%12]) + "o"
	}
	return word
}

func quarterName(n int) string { return fmt.Sprintf("Q%d %d", n%4+1, 2020+n/4) }

func newModel(seed uint64) *model {
	m := &model{Rand: rand.New(rand.NewPCG(seed, 1)), values: map[identity]string{}}
	for range 1 + m.IntN(3) {
		s := &modelSheet{name: m.word()}
		for range 1 + m.IntN(2) {
			s.tables = append(s.tables, m.newTable())
		}
		m.sheets = append(m.sheets, s)
	}
	for range m.IntN(3) {
		m.addSibling()
	}
	return m
}

func (m *model) newTable() *modelTable {
	t := &modelTable{id: m.id(), unit: pick(m, []string{"", "$'000", "In millions"})}
	if m.IntN(4) > 0 {
		t.title = m.word()
	}
	labels := []string{"Tea", "Coffee", "Cocoa", "Juice", "Water", "Soup", "Bread", "Cake", "Fruit", "Nuts"}
	m.Shuffle(len(labels), func(i, j int) { labels[i], labels[j] = labels[j], labels[i] })
	for _, section := range pick(m, [][]string{{""}, {""}, {"Shops", "Web"}}) {
		for _, label := range labels[:3+m.IntN(3)] {
			t.rows = append(t.rows, modelLine{id: m.id(), section: section, label: label})
			if m.IntN(8) == 0 {
				t.rows = append(t.rows, modelLine{id: m.id(), section: section, label: pick(m, []string{"Other", "Other", ""})})
			}
		}
	}
	if m.IntN(2) == 0 {
		for q := range 2 + m.IntN(3) {
			t.cols = append(t.cols, modelLine{id: m.id(), label: quarterName(20 + q), quarter: 20 + q})
		}
	} else {
		t.quarter, t.cols = 22, []modelLine{{id: m.id(), label: "Actual"}, {id: m.id(), label: "Forecast"}}
	}
	return t
}

// addSibling copies the layout of a sheet, or of a table within its sheet.
func (m *model) addSibling() {
	s := pick(m, m.sheets)
	like := func(t *modelTable) *modelTable {
		sibling := *t
		sibling.id, sibling.rows, sibling.cols = m.id(), slices.Clone(t.rows), slices.Clone(t.cols)
		return &sibling
	}
	if m.IntN(3) == 0 {
		t := like(pick(m, s.tables))
		t.title, s.tables = m.word(), append(s.tables, t)
		return
	}
	sibling := &modelSheet{name: m.word()}
	for _, t := range s.tables {
		sibling.tables = append(sibling.tables, like(t))
	}
	m.sheets = append(m.sheets, sibling)
}

func (m *model) value(id identity) string {
	if _, ok := m.values[id]; !ok {
		m.values[id] = fmt.Sprintf("%.1f", 10+m.Float64()*5000)
	}
	return m.values[id]
}

// draw reads the model, and says what each cell is.
func (m *model) draw() (*fact.Source, map[fact.Ref]identity, string) {
	var lines []string
	cells := map[fact.Ref]identity{}
	for _, s := range m.sheets {
		lines = append(lines, "# "+s.name)
		start := len(lines)
		for _, t := range s.tables {
			add := func(texts ...string) { lines = append(lines, strings.Repeat("|", t.left)+strings.Join(texts, "|")) }
			lines = append(lines, make([]string, t.top)...)
			if t.title != "" {
				add("*" + t.title)
			}
			if t.quarter > 0 {
				add(quarterName(t.quarter))
			}
			if t.unit != "" {
				add(t.unit)
			}
			down, across := t.rows, t.cols
			if t.transposed {
				down, across = across, down
			}
			heading := []string{""}
			for _, l := range across {
				heading = append(heading, "*"+l.label)
			}
			add(heading...)
			for i, l := range down {
				texts := []string{l.label}
				if l.section != "" && (i == 0 || down[i-1].section != l.section) {
					add("*" + l.section)
				}
				if l.section != "" && l.label != "" {
					texts[0] = ">" + l.label
				}
				for j, cross := range across {
					id := identity{t.id, l.id, cross.id}
					if t.transposed {
						id = identity{t.id, cross.id, l.id}
					}
					cells[fact.Ref{File: "model.xlsx", Sheet: s.name, Cell: sheet.Address(len(lines)-start, t.left+1+j)}] = id
					texts = append(texts, m.value(id))
				}
				add(texts...)
			}
			lines = append(lines, "")
		}
	}
	drawing := strings.Join(lines, "\n")
	return book(drawing), cells, drawing
}

// restructure makes one edit. Twins are reordered or replaced only while values
// are kept, since otherwise no reader could tell.
func (m *model) restructure(keepsValues bool) {
	s := pick(m, m.sheets)
	t := pick(m, s.tables)
	row, col := m.IntN(len(t.rows)), m.IntN(len(t.cols))
	hasTwins := slices.ContainsFunc(t.rows, func(l modelLine) bool { return l.label == "" || l.label == "Other" })
	switch m.IntN(19) {
	case 0:
		t.rows = slices.Insert(t.rows, row, modelLine{id: m.id(), section: t.rows[row].section, label: m.word()})
	case 1:
		t.cols = slices.Insert(t.cols, col, modelLine{id: m.id(), label: m.word()})
	case 2:
		if len(t.rows) > 2 {
			t.rows = slices.Delete(t.rows, row, row+1)
		}
	case 3:
		if len(t.cols) > 2 {
			t.cols = slices.Delete(t.cols, col, col+1)
		}
	case 4:
		if keepsValues || !hasTwins {
			m.Shuffle(len(t.rows), func(i, j int) { t.rows[i], t.rows[j] = t.rows[j], t.rows[i] })
			slices.SortStableFunc(t.rows, func(a, b modelLine) int { return strings.Compare(a.section, b.section) })
		}
	case 5:
		slices.Reverse(t.cols)
	case 6:
		t.top, t.left = m.IntN(4), m.IntN(3)
	case 7:
		t.transposed = t.rows[0].section == "" && !hasTwins && !t.transposed
	case 8:
		slices.Reverse(m.sheets)
		slices.Reverse(s.tables)
	case 9:
		s.name = m.word()
	case 10:
		if t.title != "" {
			t.title = pick(m, []string{t.title + " summary", "Table 4: " + t.title, m.word()})
		}
	case 11:
		if last := slices.MaxFunc(t.cols, func(a, b modelLine) int { return a.quarter - b.quarter }).quarter; last > 0 {
			t.cols = append(t.cols[1:], modelLine{id: m.id(), label: quarterName(last + 1), quarter: last + 1})
		}
	case 12:
		if t.quarter > 0 {
			t.id, t.quarter = m.id(), t.quarter+1
		}
	case 13:
		t.id, t.unit = m.id(), "In billions"
	case 14:
		if t.cols[col].label == "Forecast" {
			t.cols[col] = modelLine{id: m.id(), label: "Budget"}
		}
	case 15:
		t.rows[row] = modelLine{id: m.id(), section: t.rows[row].section, label: m.word()}
	case 16:
		if len(s.tables) > 1 {
			s.tables = slices.DeleteFunc(s.tables, func(other *modelTable) bool { return other == t })
		} else if len(m.sheets) > 1 {
			m.sheets = slices.DeleteFunc(m.sheets, func(other *modelSheet) bool { return other == s })
		}
	case 17:
		if len(m.sheets) > 1 {
			m.sheets = slices.DeleteFunc(m.sheets, func(other *modelSheet) bool { return other == s })
		}
	default:
		id := identity{t.id, t.rows[row].id, t.cols[col].id}
		m.values[id] = pick(m, []string{"-", "#N/A!", "n/a", "see below", "'1,234.5", "77.7"})
	}
}

func TestRestructuredWorkbooks(t *testing.T) {
	var survivors, found, gone int
	for seed := range uint64(1000) {
		m := newModel(seed)
		before, was, oldDrawing := m.draw()
		keepsValues := m.IntN(2) == 0
		if !keepsValues {
			clear(m.values)
		}
		for range 1 + m.IntN(4) {
			m.restructure(keepsValues)
		}
		if m.IntN(5) == 0 {
			m.addSibling()
		}
		after, is, newDrawing := m.draw()
		set, surviving := fact.NewSet(after), map[identity]bool{}
		for ref, id := range is {
			_, surviving[id] = set.At(ref)
		}
		for _, table := range before.Tables {
			for f := range table.Facts() {
				r, id := set.Resolve(f.Key()), was[f.Ref()]
				if r.Outcome == fact.Found && is[r.Fact.Ref()] != id {
					t.Fatalf("seed %d: %s was taken for %s\n%s\n\nbecame\n\n%s", seed, r.Fact.Ref(), f.Ref(), oldDrawing, newDrawing)
				}
				if !surviving[id] {
					gone++
				} else if survivors++; r.Outcome == fact.Found {
					found++
				}
			}
		}
	}
	t.Logf("found %d of %d cells that kept their meaning, and none of %d that did not", found, survivors, gone)
	if found*100 < survivors*97 {
		t.Errorf("found only %d of %d", found, survivors)
	}
}
