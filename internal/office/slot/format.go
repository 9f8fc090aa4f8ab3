package slot

import (
	"strings"
	"time"

	"github.com/tieout/tieout/internal/sheet/numfmt"
)

// readAs returns the number that a format shows as text. A date's text seldom
// says all of it, so what is left out follows the old value: the end of March,
// shown as Mar-26, becomes the end of April for Apr-26.
func readAs(text string, format *numfmt.Format, old float64, date1904 bool) (float64, bool) {
	text = strings.TrimSpace(text)
	show := func(v float64) string { return strings.TrimSpace(string(format.Append(nil, v, date1904))) }
	from, isDay := numfmt.Time(old, date1904)
	if !isDay || !format.IsDate(old, date1904) {
		digits := strings.Map(func(r rune) rune {
			if strings.ContainsRune("-0123456789.", r) {
				return r
			}
			return -1
		}, text)
		v, ok := ParseStored(digits)
		if format.Percent() {
			v, ok = ParseStored(digits + "e-2")
		}
		if !ok || show(v) != text {
			return 0, false
		}
		return v, true
	}
	step, perYear := stepOf(func(t time.Time) string { return show(numfmt.Serial(t, date1904)) })
	// Reports move on, so the coming year is tried first: after Dec comes the next Jan, not the last.
	const years = 20
	for n := range years * perYear {
		for _, steps := range []int{n, min(0, perYear-1-n)} {
			if v := numfmt.Serial(step(from, steps), date1904); v >= 0 && show(v) == text {
				return v, true
			}
		}
	}
	return 0, false
}

// stepOf returns the way to move a date by the least unit that a format shows, and how many make a year.
func stepOf(show func(time.Time) string) (step func(time.Time, int) time.Time, perYear int) {
	day := time.Date(2001, time.March, 14, 0, 0, 0, 0, time.UTC)
	switch {
	case show(day) != show(day.AddDate(0, 0, 1)):
		return func(t time.Time, n int) time.Time { return t.AddDate(0, 0, n) }, 366
	case show(day) != show(day.AddDate(0, 6, 0)):
		return addMonths, 12
	}
	return func(t time.Time, n int) time.Time { return addMonths(t, 12*n) }, 1
}

// addMonths keeps a date at the end of its month.
func addMonths(t time.Time, months int) time.Time {
	first := t.AddDate(0, 0, 1-t.Day()).AddDate(0, months, 0)
	last := first.AddDate(0, 1, -1)
	if t.AddDate(0, 0, 1).Day() == 1 || t.Day() > last.Day() {
		return last
	}
	return first.AddDate(0, 0, t.Day()-1)
}
