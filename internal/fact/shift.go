package fact

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/period"
)

// Shift says how a key's meaning differs in another edition of a report.
type Shift struct {
	// Move gives the period that takes the place of each. It may be the same one.
	Move func(period.Period) period.Period
	// Edition does the same for a sheet or table that is named for its period.
	Edition func(period.Period) period.Period
	// Months is set for a year to date, and is how many it will then cover.
	Months int
}

// Shifted finds the cell that has key's meaning in another period: in another
// row or column, on another sheet, or under new headings in the same place. The
// key's own cell need no longer be there.
//
// An actual never leads to a forecast. A forecast leads to the actual if that
// has taken its place.
func (s *Set) Shifted(key Key, shift Shift) Resolution {
	source := s.byFile[key.Ref.File]
	if source == nil {
		return Resolution{Outcome: Missing, Reason: key.Ref.File + " is no longer among the sources"}
	}
	h := &hunt{key: &key, Shift: shift, want: shift.Move(key.Meaning.Period), own: source.successorOf(&key)}
	h.readSides()
	for _, tables := range h.tablesToTry(source) {
		var found []Fact
		for _, t := range tables {
			found = append(found, h.in(t)...)
		}
		switch found = h.best(found); len(found) {
		case 0:
		case 1:
			return Resolution{Outcome: Found, Fact: found[0]}
		default:
			reason := fmt.Sprintf("%s and %s could both be it", found[0].Ref(), found[1].Ref())
			return Resolution{Outcome: Unclear, Candidates: found[:min(len(found), maxCandidates)], Reason: reason}
		}
	}
	if h.own.table == nil {
		return Resolution{Outcome: h.own.outcome, Reason: cmp.Or(h.nearMiss, h.own.reason)}
	}
	what := cmp.Or(h.want.String(), "the next period")
	if scenario := key.Meaning.Scenario; scenario != "" {
		what += " (" + string(scenario) + ")"
	}
	return Resolution{Outcome: Missing, Reason: cmp.Or(h.nearMiss, h.lostLine, h.headedOtherwise(), describeTable(&key)+" has nothing for "+what)}
}

// headedOtherwise says that the key's table has the wanted period only under other words, or is "".
func (h *hunt) headedOtherwise() string {
	t := h.own.table
	for i, l := range newSearch(h.key, t, h.own.rowsAre) {
		side := &h.sides[i]
		if !side.timed || side.Period.IsZero() || h.Move(side.Period) == side.Period {
			continue
		}
		isWanted := func(line Line) bool {
			return isNear(line.Period, h.Move(side.Period)) && line.Span == side.Span && scenarioRank(side.Scenario, line.Scenario) > 0
		}
		isNamesake := func(line int) bool { return isWanted(l.axis.lines[line]) }
		at := slices.IndexFunc(l.axis.lines, isWanted)
		if at < 0 || slices.ContainsFunc(l.axis.undated()[side.name], isNamesake) {
			continue
		}
		other := &l.axis.lines[at]
		return fmt.Sprintf("%s has a %s headed %s, but %s differs from that in more than its period, so they may not be the same thing (if they are, head them alike, and link again)",
			describeTable(h.key), l.axis.side, headingOf(other.Path, other.Measure, other.Code), l.key.heading())
	}
	return ""
}

// hunt is one call of Shifted.
type hunt struct {
	Shift
	key   *Key
	want  period.Period
	own   *successor
	sides [2]huntSide
	// nearMiss says why a cell of the right period would not do, and lostLine
	// why a row or column that has no period was not found.
	nearMiss, lostLine string
}

// huntSide is what the key's row or column says of time.
type huntSide struct {
	stated
	// timed says that its headings change with the period. Then name is what is left of them.
	timed bool
	name  string
	// exact, if set, is the period that the line itself must state.
	exact period.Period
}

func (h *hunt) readSides() {
	lines := [2]*LineKey{&h.key.Row, &h.key.Col}
	for i, l := range lines {
		for _, text := range l.Path {
			h.sides[i].stated = readPhrase(text).under(h.sides[i].stated)
		}
	}
	for i, l := range lines {
		side, other := &h.sides[i], h.sides[1-i]
		side.timed = side.Scenario != "" || side.Span != "" || len(period.Find(strings.Join(l.Path, " | "))) > 0
		side.name = undatedName(l.Path, l.Measure, l.Code, h.Move)
		if other.Period.Year == 0 || side.Period.Year == 0 && !side.Period.IsZero() || !side.timed {
			continue
		}
		// Both have years. In "Notes due 2031" the year is part of a name.
		switch bare, otherBare := side.traits&onlyPeriod != 0, other.traits&onlyPeriod != 0; {
		case side.Period.Year == 0:
			side.timed, side.name = side.Scenario != "" || side.Span != "", undatedName(l.Path, l.Measure, l.Code, nil)
		case bare && (otherBare || other.Period.Day != 0), otherBare && i == 1 && side.Period.Day != 0:
			side.exact = h.Move(side.Period)
		default:
			side.timed = bare || i == 1 && !otherBare
		}
	}
}

// tablesToTry gives the table that is named for the next period, if the key's
// is named for a period; then the key's own; then any other of its series.
func (h *hunt) tablesToTry(source *Source) [3][]*Table {
	var tables [3][]*Table
	own := h.own.table
	if own != nil {
		tables[1] = []*Table{own}
	}
	id := identityOf(h.key.Ref.Sheet, h.key.Title, h.key.Notes)
	for _, t := range source.series(h.key) {
		switch {
		case t == own || !h.own.sketch.resembles(t):
		case source.indexed().identities[t] == id && slices.Equal(t.banner, h.key.Banner) && (h.want == h.key.Meaning.Period || t.States(h.key.Meaning.Period)):
			// A twin that covers the same period is about something else.
		case own != nil && t.Period != own.Period && t.Period == h.Edition(own.Period):
			tables[0] = append(tables[0], t)
		default:
			tables[2] = append(tables[2], t)
		}
	}
	return tables
}

// States reports whether a row or column of t is for p.
func (t *Table) States(p period.Period) bool {
	has := func(l Line) bool {
		return period.Compare(l.Period, p) == period.Same || period.Merge(t.Period, l.Period) == p
	}
	return slices.ContainsFunc(t.Cols, has) || slices.ContainsFunc(t.Rows, has)
}

// in lists the facts of t that have the wanted name, period, span and units.
func (h *hunt) in(t *Table) []Fact {
	s := newSearch(h.key, t, h.own.sketch.rowsAre(t))
	var lines [2][]int
	for i, l := range s {
		side := &h.sides[i]
		keepsHeadings := h.Move(side.Period) == side.Period && side.name == undatedName(l.key.Path, l.key.Measure, l.key.Code, nil)
		nowRepeats := l.key.Among != nil && l.key.Twin == nil && len(l.axis.sorted.with(l.name)) > 1
		switch {
		case keepsHeadings && (l.key.repeatsByPeriod() || nowRepeats):
			lines[i] = l.axis.inInterval(l.key, h.Move)
		case keepsHeadings && l.key.Twin != nil && l.line >= 0 && side.Period.Year == 0:
			lines[i] = []int{l.line}
		case side.timed:
			lines[i] = l.axis.undated()[side.name]
		case l.line >= 0:
			lines[i] = []int{l.line}
		case t == h.own.table:
			_, h.lostLine = l.explain(describeTable(h.key))
		}
	}
	var found []Fact
	for _, row := range lines[0] {
		for _, col := range lines[1] {
			at := s
			at[0].line, at[1].line = row, col
			if f, ok := h.at(at, s); ok {
				found = append(found, f)
			}
		}
	}
	// Lines with the same headings, as under one merged year, keep their order.
	// Nth counts only those that no other line parts.
	for i, l := range s {
		twin := l.key.Twin
		if !h.sides[i].timed || twin == nil || len(found) < 2 || len(found) != twin.Of || twin.Nth < 0 || twin.Nth >= twin.Of {
			continue
		}
		if l.axis.before[l.axis.lineOf(found[0])] == l.axis.before[l.axis.lineOf(found[len(found)-1])] {
			return found[twin.Nth : twin.Nth+1]
		}
	}
	return found
}

func (a *axis) lineOf(f Fact) int {
	if a.side == rowSide {
		return f.Row
	}
	return f.Col
}

// at returns the fact where two lines cross, if it will do. Old has the key's own lines.
func (h *hunt) at(s, old search) (Fact, bool) {
	t := s[0].axis.table
	where := Fact{Table: t, Row: s[0].line, Col: s[1].line}
	if s[0].axis.side == colSide {
		where.Row, where.Col = where.Col, where.Row
	}
	stated := where.stated()
	if !isNear(stated.Period, h.want) || !h.covers(stated, s) {
		return Fact{}, false
	}
	for i, l := range s {
		if exact := h.sides[i].exact; !exact.IsZero() && !isNear(l.axis.lines[l.line].Period, exact) {
			return Fact{}, false
		}
		if h.sides[i].timed && h.mayBeEarlier() && !l.axis.follows(old[i].line, l.line, h.key.Meaning.Period, h.want) {
			h.nearMiss = fmt.Sprintf("the %s in %s may be the one before %s, not the one after it", h.want, describeTable(h.key), h.key.Meaning.Period)
			return Fact{}, false
		}
	}
	was := h.key.Meaning.Scenario
	if scenarioRank(was, stated.Scenario) == 0 {
		isPlan := stated.Scenario == period.Forecast || stated.Scenario == period.Budget && h.nearMiss == ""
		if isPlan && (was == "" || was == period.Actual) {
			h.nearMiss = fmt.Sprintf("%s has only a %s for %s, and the figure states an actual", describeTable(h.key), stated.Scenario, cmp.Or(h.want.String(), "it"))
		}
		return Fact{}, false
	}
	f, ok := t.Fact(where.Row, where.Col)
	if !ok {
		why, _ := s.noNumber()
		h.nearMiss = strings.NewReplacer("the cell ", "the cell "+where.Ref().Cell+" ", " now ", " ").Replace(why)
		return Fact{}, false
	}
	if why := h.differs(f, s); why != "" {
		h.nearMiss = why
		return Fact{}, false
	}
	return f, true
}

// differs says why a fact of the right period does not have the key's meaning, or is "".
func (h *hunt) differs(f Fact, s search) string {
	key := h.key
	if !sameUnits(key.Meaning, key.Format, f.stated(), f.format()) {
		was, now := describeUnits(key.Format.apply(key.Meaning)), describeUnits(f.Meaning())
		if was == now {
			was, now = describeFormat(key.Format), describeFormat(f.format())
		}
		return fmt.Sprintf("in %s, the next numbers are in other units: %s, not %s", describeTable(&Key{Ref: f.Ref(), Title: f.Table.Title}), now, was)
	}
	if c := changeOfRemark(key, f, h.own.agrees); c != (change{}) {
		return fmt.Sprintf("in %s, the note on units changed from %s to %s", describeTable(key), c.old, c.now)
	}
	if f.Table == h.own.table {
		if what, c := (drift{units: h.own.drift.units, filter: h.own.drift.filter, subject: h.own.drift.subject}).reaches(f); c != (change{}) {
			return fmt.Sprintf("in %s, the %s changed from %s to %s", describeTable(key), what, c.old, c.now)
		}
	}
	for _, l := range s {
		compared := slices.DeleteFunc(slices.Clone(l.key.Compares), func(s period.Scenario) bool { return s == period.Forecast })
		if lost := l.axis.lostScenario(l.line, compared); lost != "" {
			return fmt.Sprintf("no %s stands beside %s, so it may compare something else", lost, f.Ref())
		}
	}
	return ""
}

// isNear allows for years of 52 weeks, which end on another day each time.
func isNear(p, want period.Period) bool {
	if p.Day != 0 && want.Day != 0 && p.Year != 0 && want.Year != 0 && p != want {
		days := want.DaysTo(p)
		return -6 <= days && days <= 6
	}
	p.Fiscal = want.Fiscal // 2026 and FY26 in one series are the same year
	return p == want
}

// covers reports whether a cell is for the right length of time. A year to
// date is called a quarter, a half or a full year when it is one.
func (h *hunt) covers(stated Meaning, s search) bool {
	if h.Months == 0 {
		return stated.Span == h.key.Meaning.Span
	}
	t := s[0].axis.table
	for _, texts := range [][]string{s[1].axis.lines[s[1].line].Path, s[0].axis.lines[s[0].line].Path} {
		if lengths := period.FindLengths(strings.Join(texts, " | ")); len(lengths) == 1 && stated.Span != "" {
			return lengths[0].Months == h.Months
		}
	}
	if lengths := period.FindLengths(t.Title + " | " + strings.Join(t.Notes, " | ")); len(lengths) == 1 && stated.Span == t.Span {
		return lengths[0].Months == h.Months
	}
	// Under any other heading it takes a date to show that it is the year so far.
	named := map[int]period.Span{3: period.Quarter, 6: period.Half, 12: period.FullYear}[h.Months]
	return stated.Span == period.YearToDate || named != "" && stated.Span == named && stated.Period.Day != 0
}

// mayBeEarlier reports whether the wanted period's name fails to show that it
// comes after the key's: Q1 after Q4, or July after June in one financial year.
func (h *hunt) mayBeEarlier() bool {
	old := h.key.Meaning.Period
	if old.Year == 0 {
		return endOf(h.want) < endOf(old)
	}
	return old.Financial() && old.Month != 0 && h.want.Year == old.Year && h.want != old
}

// follows reports whether no more periods stand between two lines than lie between theirs.
func (a *axis) follows(old, line int, from, to period.Period) bool {
	if old < 0 || old == line {
		return true
	}
	room := 0
	if from.Month != 0 {
		room = (to.Month - from.Month + 11) % 12
	}
	between := map[period.Period]bool{}
	for _, l := range a.lines[min(old, line)+1 : max(old, line)] {
		if part := partOfYear(l.Period); l.Period.Grain() == from.Grain() && part != partOfYear(from) && part != partOfYear(to) {
			between[part] = true
		}
	}
	return len(between) <= room
}

// scenarioRank says how well one scenario stands for another; 0 is not at all.
func scenarioRank(was, now period.Scenario) int {
	happened := now == period.Actual || now == ""
	switch {
	case was == now:
		return 2
	case was != period.Budget && happened:
		return 1
	}
	return 0
}

// best keeps the facts that are nearest to the key in scenario, period, span and wording.
func (h *hunt) best(found []Fact) []Fact {
	if len(found) < 2 {
		return found
	}
	score := func(f Fact) int {
		stated, t := f.stated(), f.Table
		score := scenarioRank(h.key.Meaning.Scenario, stated.Scenario)
		words := undatedWords(slices.Concat(t.Rows[f.Row].Path, t.Cols[f.Col].Path), nil)
		for _, same := range [...]bool{
			stated.Period == h.want,
			stated.Span == h.key.Meaning.Span,
			slices.Equal(words, undatedWords(slices.Concat(h.key.Row.Path, h.key.Col.Path), h.Move)),
			slices.Equal(t.Rows[f.Row].Path, h.key.Row.Path) || slices.Equal(t.Cols[f.Col].Path, h.key.Col.Path),
		} {
			if score *= 2; same {
				score++
			}
		}
		return score
	}
	top := score(slices.MaxFunc(found, func(a, b Fact) int { return score(a) - score(b) }))
	return slices.DeleteFunc(found, func(f Fact) bool { return score(f) < top })
}
