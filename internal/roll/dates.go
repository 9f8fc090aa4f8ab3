package roll

import (
	"regexp"
	"slices"
	"strconv"
	"sync"

	"github.com/tieout/tieout/internal/period"
)

var dateInDigits = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(\d\d?)[/-](\d\d?)[/-]\d+$`) })

// readDates gives a day and month to each date such as 06/04/2026, of which
// the words alone show only the year. The reading is the one that some linked
// cell is for, or else the one that is in the report's period.
func (e *Edition) readDates() {
	linked := map[period.Period]bool{}
	for _, f := range e.doc.Figures {
		for n := 0; f.Tie != nil && n < len(f.Tie.Cells); n++ {
			linked[f.Tie.Cells[n].Key.Meaning.Period] = true
		}
	}
	isLinked := func(p period.Period) bool {
		return linked[p] || p.Day == 1 && linked[period.Period{Year: p.Year, Month: p.Month}]
	}
	isNow := func(p period.Period) bool {
		offset, ok := e.Calendar.Offset(p)
		return ok && offset == 0
	}
	for _, w := range e.words {
		digits := dateInDigits().FindStringSubmatch(w.text)
		if digits == nil || w.HasPart() || e.Calendar.Step == period.Yearly {
			continue
		}
		a, _ := strconv.Atoi(digits[1])
		b, _ := strconv.Atoi(digits[2])
		readings := []period.Period{{Year: w.Year, Month: a, Day: b}, {Year: w.Year, Month: b, Day: a}}
		for _, fits := range []func(period.Period) bool{isLinked, isNow} {
			if at := slices.IndexFunc(readings, fits); at >= 0 {
				if w.Period = readings[at]; fits(readings[1-at]) {
					w.doubt = "it does not show whether the day or the month comes first"
				}
				break
			}
		}
	}
}
