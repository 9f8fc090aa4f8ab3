package roll

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/office/doc"
	"github.com/tieout/tieout/internal/period"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/ties"
)

// Calendars says, for each document, which period it reports on and how far
// the next is. A step of "" is worked out: from the document's title and name,
// else from those of the others, else from what most of its statements are about.
func Calendars(p *ties.Pack, documents []*ties.Current, step period.Step) ([]period.Calendar, error) {
	surveys := make([]*survey, len(documents))
	steps := lineSteps{}
	for i, d := range documents {
		surveys[i] = surveyOf(p, d, steps)
	}
	calendars := make([]period.Calendar, len(documents))
	for i, s := range surveys {
		own := cmp.Or(step, s.titledStep())
		for _, other := range surveys {
			if titled := other.titledStep(); own == "" && len(s.statements[titled]) > 0 {
				own = titled
			}
		}
		own = cmp.Or(own, s.commonestStep())
		now := s.now(own)
		for _, other := range surveys {
			// A document whose figures are all undated goes with the rest of the pack.
			if now.IsZero() && len(s.statements) == 0 {
				own = cmp.Or(own, other.titledStep(), other.commonestStep())
				now = other.now(own)
			}
		}
		if now.IsZero() {
			return nil, problem.New("no_period", "%s: neither its title nor the headings of its cells say which %s it reports on",
				documents[i].File, cmp.Or(string(own), "period")).
				WithHint(`put the period in its title or its name, as in "Q3 2026", or head the workbook's columns with their periods`)
		}
		calendars[i] = period.NewCalendar(own, now, firstMonth(own, now, s, surveys))
		if step == "" && own != period.Yearly && skipsAYear(p, documents[i], calendars[i]) {
			calendars[i] = period.NewCalendar(period.Yearly, now, firstMonth(period.Yearly, now, s, surveys))
		}
	}
	return calendars, nil
}

// skipsAYear reports whether the workbook goes from a document's period straight
// to the same one a year later, as one of first halves or of year ends does.
func skipsAYear(p *ties.Pack, d *ties.Current, cal period.Calendar) bool {
	aYearOn := func(p period.Period) period.Period { return p.AddYears(1) }
	skips := false
	for _, f := range d.Figures {
		if f.Tie == nil {
			continue
		}
		key := f.Tie.Cells[0].Key
		was := key.Meaning.Period
		if offset, ok := cal.Offset(was); !ok || offset != 0 || was.Year == 0 || !was.HasPart() {
			continue
		}
		if p.Facts.Shifted(key, fact.Shift{Move: cal.Next, Edition: cal.Next}).Outcome == fact.Found {
			return false
		}
		later := p.Facts.Shifted(key, fact.Shift{Move: aYearOn, Edition: aYearOn})
		if later.Outcome == fact.Found && later.Fact.Table.States(cal.Next(was)) {
			return false // the next period is there, though it may not be filled in
		}
		skips = skips || later.Outcome == fact.Found
	}
	return skips
}

// survey is what one document shows of time.
type survey struct {
	// titled are the periods in its title and its name.
	titled []dated
	// statements counts the sentences and tables that state an actual for each period.
	statements map[period.Step]map[period.Period]int
	// phrases are texts that may show when the financial year starts, and tables the sources that may.
	phrases []string
	tables  []*fact.Table
	// yearEnd is a date that heads figures whose cells name only a year.
	yearEnd period.Period
	// isCopy says that it was copied from a model, and so may be named for a period that it has yet to reach.
	isCopy bool
}

// dated is a period with the step that it suggests, which for a date may be none.
type dated struct {
	period.Period
	step period.Step
}

func surveyOf(p *ties.Pack, d *ties.Current, steps lineSteps) *survey {
	s := &survey{statements: map[period.Step]map[period.Period]int{}, isCopy: d.Inherited != nil}
	s.readTitle(d)
	type statement struct {
		passage
		period.Period
	}
	counted, headings, tables := map[statement]bool{}, map[string]bool{}, map[string]*fact.Table{}
	for i, f := range d.Figures {
		for n := 0; f.Tie != nil && n < len(f.Tie.Cells); n++ {
			key := &f.Tie.Cells[n].Key
			m, at := key.Meaning, statement{passageOf(d.Text.Document, i), key.Meaning.Period}
			if heading := strings.Join(key.Col.Path, " "); !headings[heading] {
				headings[heading], s.phrases = true, append(s.phrases, heading)
			}
			if counted[at] || m.Scenario == period.Budget || m.Scenario == period.Forecast || m.Period.Relative != "" || m.Period.Range {
				continue
			}
			name := key.Ref.File + "!" + key.Ref.Sheet + "!" + key.Title
			if _, known := tables[name]; !known {
				tables[name] = tableOf(p, key)
				s.tables = append(s.tables, tables[name])
			}
			if step := stepOf(m, steps.of(tables[name], m.Period)); step != "" {
				if counted[at] = true; s.statements[step] == nil {
					s.statements[step] = map[period.Period]int{}
				}
				s.statements[step][m.Period]++
			}
			if headed := periodInTable(d.Text.Document, d.Text.Mentions[i]); headed.Day > 1 && m.Period.Grain() == period.Yearly {
				s.yearEnd = headed
			}
		}
	}
	return s
}

// titleReach is how many of a document's first paragraphs may be its title.
const titleReach = 4

func (s *survey) readTitle(d *ties.Current) {
	var texts []string
	for i, p := range d.Text.Paragraphs {
		text := strings.TrimSpace(d.Text.Visible(i))
		if p.Cell != nil || p.Slide > 1 || p.Story != doc.Body || len(texts) == titleReach {
			break
		}
		if from, to := d.Text.InParagraph(i); from < to || isProse(text) {
			break
		}
		if text != "" {
			texts = append(texts, text)
		}
	}
	name := path.Base(d.File)
	s.phrases = slices.Concat(texts, []string{strings.TrimSuffix(name, path.Ext(name))})
	for _, text := range s.phrases {
		spans := period.FindSpans(text)
		for _, m := range period.Find(text) {
			meaning := fact.Meaning{Period: m.Period}
			for _, span := range spans {
				if span.End <= m.Start && m.Start-span.End <= len(" on ") {
					meaning.Span = span.Span
				}
			}
			if m.Relative == "" && !m.Range {
				s.titled = append(s.titled, dated{m.Period, stepOf(meaning, "")})
			}
		}
	}
}

// tableOf returns the table that a key's cell is in, or was in before the window slid.
func tableOf(p *ties.Pack, key *fact.Key) *fact.Table {
	switch r := p.Facts.Resolve(*key); {
	case r.Outcome == fact.Found:
		return r.Fact.Table
	case len(r.Candidates) > 0:
		return r.Candidates[0].Table
	}
	return nil
}

// stepOf is the step that a cell suggests. Spacing is that of the dates or months beside it.
func stepOf(m fact.Meaning, spacing period.Step) period.Step {
	bySpan := map[period.Span]period.Step{
		period.Month: period.Monthly, period.Quarter: period.Quarterly, period.Half: period.HalfYearly, period.FullYear: period.Yearly,
	}
	switch {
	case m.Period.Month != 0 && m.Span != period.YearToDate:
		return cmp.Or(bySpan[m.Span], spacing, m.Period.Grain())
	case m.Span == period.YearToDate || m.Span == period.LastTwelveMonths:
		return ""
	}
	return m.Period.Grain()
}

// lineSteps remembers how far apart the dates of each table are.
type lineSteps map[*fact.Table]period.Step

// of returns the least step between the dates or months that head t's lines, or "".
func (steps lineSteps) of(t *fact.Table, like period.Period) period.Step {
	if t == nil || like.Month == 0 || like.Year == 0 {
		return ""
	}
	if step, known := steps[t]; known {
		return step
	}
	var days []int
	for _, lines := range [][]fact.Line{t.Cols, t.Rows} {
		for i := range lines {
			if p := period.Merge(t.Period, lines[i].Period); p.Month != 0 && p.Year != 0 && (p.Day != 0) == (like.Day != 0) {
				days = append(days, like.DaysTo(p))
			}
		}
	}
	slices.Sort(days)
	steps[t] = ""
	longestDays := []int{10, 40, 100, 200, 400}
	for n := len(longestDays) - 1; n >= 0; n-- {
		for i := 1; i < len(days); i++ {
			// An opening balance is dated the day after a closing one.
			if gap := days[i] - days[i-1]; gap > 3 && gap <= longestDays[n] {
				steps[t] = period.Steps()[n]
			}
		}
	}
	return steps[t]
}

// titledStep is the step that the title or name gives. A year alone does not
// make a report annual, and a month may be only the one in which it came out.
func (s *survey) titledStep() period.Step {
	for _, step := range []period.Step{period.Weekly, period.Quarterly, period.HalfYearly, period.Monthly, period.Yearly} {
		for _, t := range s.titled {
			stated := len(s.statements[step]) > 0 || len(s.statements) == 0
			if t.step != step || !stated || step == period.Yearly && t.Day == 0 && len(s.statements) > 1 {
				continue
			}
			if step != period.Monthly || len(s.statements) == 0 || period.Compare(t.Period, s.latest(step)) != period.Clash {
				return step
			}
		}
	}
	return ""
}

// commonestStep is the one whose busiest period most statements are about. Counting
// only that period keeps a row of twelve months from outvoting the quarter.
func (s *survey) commonestStep() period.Step {
	var commonest period.Step
	most := 0
	for _, step := range period.Steps() {
		for _, n := range s.statements[step] {
			if n > most || n == most && step == period.Quarterly {
				commonest, most = step, n
			}
		}
	}
	return commonest
}

// latest is the last of the periods that many statements are about.
func (s *survey) latest(step period.Step) period.Period {
	counts := s.statements[step]
	if len(counts) == 0 {
		return period.Period{}
	}
	most := slices.Max(slices.Collect(maps.Values(counts)))
	busiestYear := 0
	for p, n := range counts {
		if n == most {
			busiestYear = max(busiestYear, p.Year)
		}
	}
	// Years far ahead of the busiest are those of a schedule of payments.
	common := slices.DeleteFunc(slices.Collect(maps.Keys(counts)), func(p period.Period) bool {
		return 2*counts[p] < most || busiestYear != 0 && p.Year > busiestYear+1
	})
	return slices.MaxFunc(common, func(a, b period.Period) int {
		return cmp.Or(a.Year-b.Year, a.Half-b.Half, a.Quarter-b.Quarter, a.Week-b.Week, a.Month-b.Month, a.Day-b.Day, strings.Compare(a.String(), b.String()))
	})
}

// now is the period that the document reports on.
func (s *survey) now(step period.Step) period.Period {
	latest := s.latest(step)
	for _, t := range s.titled {
		isStated := s.statements[step][t.Period] > 0 || latest.IsZero()
		switch {
		case t.step != step:
		case t.Year == 0 && period.Compare(t.Period, latest) != period.Clash && !latest.IsZero():
			return latest
		case isStated || step != period.Yearly && step != period.Monthly && !s.isCopy:
			return t.Period
		}
	}
	if latest.IsZero() && step == period.Yearly {
		// An annual report may state nothing but quarters or months.
		for _, finer := range period.Steps() {
			if p := s.latest(finer); p.Year > latest.Year {
				latest = period.Period{Year: p.Year, FromYear: p.FromYear, Fiscal: p.Fiscal}
			}
		}
	}
	return latest
}

// firstMonth finds the month in which the financial year starts. It is January
// unless the pack shows another.
func firstMonth(step period.Step, now period.Period, own *survey, all []*survey) int {
	for _, s := range append([]*survey{own}, all...) {
		for _, t := range s.titled {
			// "Q3 FY26" above "quarter ended 31 March 2026".
			if elapsed := max(3*now.Quarter, 6*now.Half); t.Day != 0 && t.step == step && elapsed > 0 && s.now(step) == now {
				return monthAfter(t.Period, -elapsed)
			}
		}
		for _, text := range s.phrases {
			if month := firstMonthIn(text); month != 0 {
				return month
			}
		}
		for _, t := range s.tables {
			if month := firstMonthOf(t); month != 0 {
				return month
			}
		}
		if step == period.Yearly && !s.yearEnd.IsZero() {
			return monthAfter(s.yearEnd, 0)
		}
	}
	return 1
}

// monthAfter is the month that starts some months after a date's period ends.
func monthAfter(end period.Period, months int) int {
	closed := period.NewCalendar(period.Yearly, end, 1).End.Month
	return (closed+months+12)%12 + 1
}

// firstMonthIn reads "nine months ended 30 June" and "year ended 31 March".
func firstMonthIn(text string) int {
	dates := slices.DeleteFunc(period.Find(text), func(m period.Mention) bool { return m.Month == 0 })
	lengths := slices.DeleteFunc(period.FindLengths(text), func(l period.Length) bool { return l.Months <= 3 || l.Months == 12 })
	lower := strings.ToLower(text)
	switch {
	case len(dates) == 0:
		return 0
	case len(lengths) == 1 && strings.Contains(lower, " end"):
		return monthAfter(dates[0].Period, -lengths[0].Months)
	case strings.Contains(lower, "year end") && !strings.Contains(lower, "half"):
		return monthAfter(dates[0].Period, 0)
	}
	return 0
}

// firstMonthOf reads a table whose months are named by their financial year.
func firstMonthOf(t *fact.Table) int {
	if t == nil {
		return 0
	}
	for _, lines := range [][]fact.Line{t.Cols, t.Rows} {
		var months []period.Period
		for i := range lines {
			if p := period.Merge(t.Period, lines[i].Period); p.Month != 0 && p.Financial() {
				months = append(months, p)
			}
		}
		months = slices.Compact(months)
		for i := 1; i < len(months); i++ {
			if months[i].Year == months[i-1].Year+1 && months[i].Month == months[i-1].Month%12+1 {
				return months[i].Month
			}
		}
		if len(months) == 12 && months[1].Month == months[0].Month%12+1 {
			return months[0].Month
		}
	}
	return 0
}
