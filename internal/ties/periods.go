package ties

import (
	"slices"

	"github.com/tieout/tieout/internal/anchor"
	"github.com/tieout/tieout/internal/edition"
	"github.com/tieout/tieout/internal/office/doc"
	"github.com/tieout/tieout/internal/period"
)

// namedPeriods counts how often a document names each period. A figure whose
// own words name none is of the period that the title or a header names.
type namedPeriods struct {
	Anywhere map[string]int `json:"anywhere"`
	Headings map[string]int `json:"headings"`
}

func periodsIn(text Text) namedPeriods {
	named := namedPeriods{map[string]int{}, map[string]int{}}
	figures := byParagraph(text)
	for n, p := range text.Paragraphs {
		for _, found := range period.Find(p.Text) {
			isFigure := func(i int) bool { return text.Mentions[i].Start < found.End && found.Start < text.Mentions[i].End }
			if slices.ContainsFunc(figures[n], isFigure) {
				continue
			}
			if named.Anywhere[found.String()]++; p.Role == doc.Heading || p.Story == doc.Header {
				named.Headings[found.String()]++
			}
		}
	}
	if inName := edition.Read(text.File).Period; len(named.Anywhere) == 0 && !inName.IsZero() {
		named.Headings[inName.String()]++
	}
	return named
}

// movedFrom reports whether a copy seems to be about another period than its
// model: one has taken another's place, or a heading has gained one. A sentence
// that was only added or only removed does not count.
func (copied namedPeriods) movedFrom(model namedPeriods) bool {
	exceeds := func(a, b map[string]int) bool {
		for name, count := range a {
			if count > b[name] {
				return true
			}
		}
		return false
	}
	return exceeds(copied.Headings, model.Headings) || exceeds(copied.Anywhere, model.Anywhere) && exceeds(model.Anywhere, copied.Anywhere)
}

// periods returns those that the tie's cells belong to for good. A cell under
// "this month", or under no period, has none: it is overwritten each time.
func (t *Tie) periods() (periods []period.Period) {
	for _, cell := range t.Cells {
		p := cell.Key.Meaning.Period
		if inSheet := period.Find(cell.Key.Ref.Sheet); p.IsZero() && len(inSheet) > 0 {
			p = inSheet[0].Period
		}
		if p.IsZero() {
			p = edition.Read(cell.Key.Ref.File).Period
		}
		if !p.IsZero() && p.Relative == "" {
			periods = append(periods, p)
		}
	}
	return periods
}

func periodsAround(s anchor.Setting) (periods []period.Period) {
	for _, found := range slices.Concat(period.Find(s.Words), period.Find(s.Heading)) {
		periods = append(periods, found.Period)
	}
	return periods
}

// namesAll reports whether a figure's own words leave no doubt that it is of these periods.
func namesAll(s anchor.Setting, periods []period.Period) bool {
	named := period.Find(s.Words)
	return !slices.ContainsFunc(periods, func(p period.Period) bool {
		return !slices.ContainsFunc(named, func(n period.Mention) bool { return period.Compare(n.Period, p) == period.Same })
	})
}

// formerPeriod warns, of a figure that is held for its words, that its cell may be another period's.
func (f *Figure) formerPeriod() string {
	periods := f.Tie.periods()
	if len(periods) == 0 || slices.Equal(periodsAround(f.agreed()), periodsAround(f.Setting)) {
		return ""
	}
	return ", and they may now be about another period than its cell's, " + periods[0].String()
}
