package meaning

import (
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/period"
)

// This file finds the cells that a sentence compares with and does not show.

// along returns the other numbers in f's row, or in its column.
func along(f fact.Fact, inRow bool) []fact.Fact {
	var others []fact.Fact
	lines := len(f.Table.Rows)
	if inRow {
		lines = len(f.Table.Cols)
	}
	for i := range lines {
		row, col := i, f.Col
		if inRow {
			row, col = f.Row, i
		}
		if other, ok := f.Table.Fact(row, col); ok && (row != f.Row || col != f.Col) {
			others = append(others, other)
		}
	}
	return others
}

// crossing returns the line that tells f from the others in its row, or in its column.
func crossing(f fact.Fact, inRow bool) *fact.Line {
	if inRow {
		return &f.Table.Cols[f.Col]
	}
	return &f.Table.Rows[f.Row]
}

// name returns what a line's headings say besides when, and whether actual or budget.
func (r *reader) name(line *fact.Line) string {
	name, known := r.names[line]
	if !known {
		name = strings.Join(r.terms(line.Path...), " ")
		r.names[line] = name
	}
	return name
}

// headingsOf returns every term that says what f counts.
func (r *reader) headingsOf(f fact.Fact) []string {
	table, known := r.tables[f.Table]
	if !known {
		table = r.terms(append([]string{f.Table.Title, f.Table.Sheet.Name}, f.Table.Notes...)...)
		r.tables[f.Table] = table
	}
	return slices.Concat(table, strings.Fields(r.name(crossing(f, true))), strings.Fields(r.name(crossing(f, false))))
}

// terms returns the words of some headings that say what is counted.
func (r *reader) terms(headings ...string) []string {
	var terms []string
	for _, heading := range headings {
		text := []byte(heading)
		blank := func(start, end int) { copy(text[start:end], strings.Repeat(" ", end-start)) }
		for _, m := range period.Find(heading) {
			blank(m.Start, m.End)
		}
		for _, m := range period.FindSpans(heading) {
			blank(m.Start, m.End)
		}
		for _, m := range period.FindScenarios(heading) {
			blank(m.Start, m.End)
		}
		for _, t := range r.words.Split(string(text)) {
			if t.Names() && t.Word != "restated" {
				terms = append(terms, t.Terms[0])
			}
		}
	}
	return terms
}

// versions returns the cells of f's table that count the same thing, for another period or scenario.
func (r *reader) versions(f fact.Fact) []fact.Fact {
	var versions []fact.Fact
	for _, inRow := range []bool{true, false} {
		own := crossing(f, inRow)
		for _, other := range along(f, inRow) {
			line := crossing(other, inRow)
			if (line.Period != own.Period || line.Scenario != own.Scenario) && r.name(line) == r.name(own) && alike(f, other) {
				versions = append(versions, other)
			}
		}
	}
	return versions
}

// alike reports whether two cells are in the same unit and cover the same length of time.
func alike(a, b fact.Fact) bool {
	x, y := a.Meaning(), b.Meaning()
	return (x.Unit == y.Unit && a.Fraction() == b.Fraction() || a.Nil || b.Nil) && x.Span == y.Span
}

// history returns the other periods of f's series. A budget is no part of what happened.
func (r *reader) history(f fact.Fact) []fact.Fact {
	own := f.Meaning()
	return slices.DeleteFunc(r.versions(f), func(other fact.Fact) bool {
		m := other.Meaning()
		return m.Period == own.Period || m.Scenario != own.Scenario && m.Scenario != period.Actual && m.Scenario != period.Unspecified
	})
}

// before returns the periods of f's series that come before it, latest first.
func (r *reader) before(f fact.Fact) []fact.Fact {
	own := f.Meaning().Period
	earlier := slices.DeleteFunc(r.history(f), func(other fact.Fact) bool {
		p := other.Meaning().Period
		if strings.HasPrefix(string(p.Relative), "prior") {
			return false
		}
		return shape(p) != shape(own) || moment(other) >= moment(f)
	})
	slices.SortStableFunc(earlier, func(a, b fact.Fact) int { return moment(b) - moment(a) })
	return earlier
}

// shape tells a year from a quarter or a month.
func shape(p period.Period) [6]bool {
	return [...]bool{p.Year != 0, p.Half != 0, p.Quarter != 0, p.Month != 0, p.Week != 0, p.Range}
}

// moment orders the periods of one series. Those without a year may run from July to June, so they are taken as they stand in the sheet.
func moment(f fact.Fact) int {
	switch p := f.Meaning().Period; {
	case p.Relative == period.PriorYear:
		return -2
	case strings.HasPrefix(string(p.Relative), "prior"):
		return -1
	case p.Year == 0:
		return f.Row + f.Col
	default:
		return p.Year*100000 + max(p.Month, 3*p.Quarter, 6*p.Half)*100 + p.Day + p.Week
	}
}

// inPeriod returns the cell of f's series for a period that a sentence names.
func (r *reader) inPeriod(f fact.Fact, named period.Period) (fact.Fact, bool) {
	own := f.Meaning().Period
	wanted := named.Resolve(own)
	var compatible []fact.Fact
	for _, other := range slices.Concat(r.before(f), r.history(f)) {
		p := other.Meaning().Period
		switch relation := period.Compare(p, wanted); {
		case named.Relative != "" && p.Relative == named.Relative, relation == period.Same:
			return other, true
		case relation == period.Compatible && shape(p) == shape(own):
			compatible = append(compatible, other)
		}
	}
	if len(compatible) > 0 { // "up on Q2" is the last Q2
		return compatible[0], true
	}
	if earlier := r.before(f); named.Relative == period.PriorPeriod && len(earlier) > 0 {
		return earlier[0], true
	}
	return fact.Fact{}, false
}

// inScenario returns the budget or the forecast for f: beside it, or else under the same headings in another table.
func (r *reader) inScenario(f fact.Fact, scenario period.Scenario) (fact.Fact, bool) {
	own := f.Meaning()
	fits := func(other fact.Fact) bool {
		m := other.Meaning()
		return m.Scenario == scenario && own.Scenario != scenario && (m.Period == own.Period || m.Period.IsZero() || period.Compare(m.Period, own.Period) == period.Same)
	}
	found := slices.DeleteFunc(r.versions(f), func(other fact.Fact) bool { return !fits(other) })
	if len(found) == 0 {
		found = slices.DeleteFunc(r.namesakes(f), func(other fact.Fact) bool { return !fits(other) || !alike(f, other) })
	}
	if len(found) != 1 {
		return fact.Fact{}, false
	}
	return found[0], true
}

// namesakes returns the cells of other tables that have f's headings, but for period and scenario.
func (r *reader) namesakes(f fact.Fact) []fact.Fact {
	const longest = 5000 // a list of transactions holds no budget
	var found []fact.Fact
	row, col := crossing(f, false), crossing(f, true)
	for _, source := range r.facts.Sources {
		for _, t := range source.Tables {
			if t == f.Table || !row.Named() || len(t.Rows) > longest {
				continue
			}
			for i := range t.Rows {
				for j := 0; j < len(t.Cols) && slices.Equal(t.Rows[i].Path, row.Path); j++ {
					if other, ok := t.Fact(i, j); ok && r.name(&t.Cols[j]) == r.name(col) && slices.Equal(r.terms(t.Title), r.terms(f.Table.Title)) {
						found = append(found, other)
					}
				}
			}
		}
	}
	return found
}

// rivals returns the cells beside f, in its row or its column, that count the same thing for something else. Totals are no rivals.
func (r *reader) rivals(f fact.Fact, inRow bool) []fact.Fact {
	own := crossing(f, inRow)
	parent := func(l *fact.Line) []string { return l.Path[:max(len(l.Path)-1, 0)] }
	return slices.DeleteFunc(along(f, inRow), func(other fact.Fact) bool {
		line := crossing(other, inRow)
		return !line.Named() || !slices.Equal(parent(line), parent(own)) || line.Period != own.Period || line.Scenario != own.Scenario ||
			isTotal(line) || !alike(f, other)
	})
}

// ownHeading returns the innermost of a line's headings, or "" if it has none of its own.
func ownHeading(line *fact.Line) string {
	if !line.Named() || len(line.Path) == 0 {
		return ""
	}
	return line.Path[len(line.Path)-1]
}

func isTotal(line *fact.Line) bool {
	label := strings.Fields(strings.ToLower(ownHeading(line)))
	return line.Total || len(label) > 0 && (lists().totals[label[0]] || label[len(label)-1] == "total")
}

// isCost reports whether q's headings call it something that is better when it is lower.
func isCost(q quantity) bool {
	return slices.ContainsFunc(q.source.Facts, func(f fact.Fact) bool {
		return slices.ContainsFunc(strings.FieldsFunc(strings.ToLower(f.Table.Title+" "+f.Label()), func(c rune) bool { return c < 'a' || c > 'z' }),
			func(word string) bool { return lists().costs[word] })
	})
}
