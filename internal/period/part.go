package period

import "time"

// part reads a part of a year, without the year.
func (ts tokens) part(i int) (Period, int) {
	if p, end := ts.codedPart(i); end > 0 {
		return p, end
	}
	if p, end := ts.ordinalPart(i); end > 0 {
		return p, end
	}
	return ts.monthAndDay(i)
}

// codedPart reads Q3, 3Q, quarter 3, H1, 1H, W14 or week 14.
func (ts tokens) codedPart(i int) (Period, int) {
	name, n, end := ts.at(i), ts.at(i+1), i+2
	switch {
	case name.digits == 1 && n.attached && (n.text == "q" || n.text == "qfy" || n.upper && (n.text == "h" || n.text == "hfy")):
		name, n = n, name
		if year := ts.at(end); len(name.text) > 1 && year.attached && (year.digits == 2 || year.isYear()) { // 3QFY26
			p := partOf(name.text[:1], n.value)
			if p.Year = year.value; year.digits == 2 {
				p.Year = fullYear(year.value)
			}
			p.Fiscal = true
			return p.endingAt(end + 1)
		}
	case !name.word, n.digits == 0, n.digits > 3, len(name.text) == 1 && !n.attached, ts.isAmount(i+1, end):
		return Period{}, 0
	case name.text == "q" && n.digits == 3: // Q326
		p := partOf("q", n.value/100)
		p.Year = fullYear(n.value % 100)
		if n.value%100 < 10 || n.value%100 > 40 { // a survey's question
			return Period{}, 0
		}
		return p.endingAt(end)
	case name.text == "w" && (n.digits != 2 || !name.upper), len(name.text) > 3 && ts.standsApart(i):
		return Period{}, 0 // W2 is a form, and in "last quarter 3 people left" the 3 is a count
	}
	return partOf(name.text, n.value).endingAt(end)
}

func (p Period) endingAt(end int) (Period, int) {
	if !p.HasPart() {
		return Period{}, 0
	}
	return p, end
}

// partOf returns the nth quarter, half or week, or zero if there is none.
func partOf(name string, n int) Period {
	switch name {
	case "q", "qtr", "quarter":
		if n <= 4 {
			return Period{Quarter: n}
		}
	case "h", "hy", "half":
		if n <= 2 {
			return Period{Half: n}
		}
	case "w", "wk", "cw", "week":
		if n <= 53 {
			return Period{Week: n}
		}
	}
	return Period{}
}

// IsSetting knows the prepositions that say when or where something was counted.
func IsSetting(word string) bool {
	switch word {
	case "in", "during", "over", "within", "throughout", "through", "across", "of", "for", "into", "once", "twice":
		return true
	}
	return false
}

// standsApart reports whether the noun at i ends a phrase of its own, so that a
// number after it counts, as in "during the week 14 stores opened". It must agree
// with package figure, or the 14 of "the week 14 revenue" is neither period nor figure.
func (ts tokens) standsApart(i int) bool {
	switch ts.text(i - 1) {
	case "a", "the":
		return !ts[i].capital && IsSetting(ts.text(i-2))
	case "this", "that", "last", "next", "each", "per", "prior", "previous", "first", "second", "third", "fourth":
		return true
	}
	return false
}

// ordinalPart reads "third quarter", "3rd quarter", "first half" or the start of "last quarter of 2026".
func (ts tokens) ordinalPart(i int) (Period, int) {
	n, j := 0, i+1
	switch ts.text(i) {
	case "first":
		n = 1
	case "second":
		n = 2
	case "third":
		n = 3
	case "fourth":
		n = 4
	case "last", "final":
		if _, end := ts.year(i + 3); end > 0 && ts.phrase(j, "quarter", "of") > 0 {
			n = 4
		}
	default:
		if j = ts.skipOrdinalEnding(j); j > i+1 {
			n = ts[i].value
		}
	}
	if n == 0 {
		return Period{}, 0
	}
	j = ts.skip(ts.skip(j, "-"), "fiscal", "calendar")
	if name := ts.text(j); name == "quarter" || name == "qtr" || name == "half" {
		return partOf(name, n).endingAt(j + 1)
	}
	return Period{}, 0
}

func (ts tokens) skipOrdinalEnding(i int) int {
	if digits := ts.at(i - 1).digits; digits == 0 || digits > 2 {
		return i
	}
	return ts.skipAttached(i, "st", "nd", "rd", "th")
}

// monthAndDay reads "June", "30 June", "30th of June", "30-Jun" or "June 30".
func (ts tokens) monthAndDay(i int) (Period, int) {
	if day := ts.at(i); day.digits == 1 || day.digits == 2 {
		j := ts.skipOrdinalEnding(i + 1)
		if j > i+1 {
			j = ts.skip(j, "of")
		}
		j = ts.skipAttached(j, "-", "/")
		month, _ := monthOf(ts.text(j))
		if !isDay(day.value, month) || !ts[j].capital && isAlsoWord(ts[j].text) && !ts.at(j+1).isYear() {
			return Period{}, 0
		}
		return Period{Month: month, Day: day.value}, j + 1
	}
	month, short := monthOf(ts.text(i))
	if month == 0 {
		return Period{}, 0
	}
	j := i + 1
	if short {
		j = ts.skipAttached(j, ".")
	}
	dotted := j > i+1
	j = ts.skipAttached(j, "-")
	day, end := ts.at(j), ts.skipOrdinalEnding(j+1)
	if day.digits > 2 || !isDay(day.value, month) || ts.continuesAfter(end) || ts.isAmount(j, end) {
		return Period{Month: month}, i + 1
	}
	hasYear := ts.at(ts.skip(end, ",", "-")).isYear()
	if !ts[i].capital && isAlsoWord(ts[i].text) && !hasYear {
		return Period{Month: month}, i + 1
	}
	// Spreadsheets write March 2026 as Mar-26 and Mar 26, but Dec 31 is the day that a year ends.
	if day.digits == 2 && !hasYear && end == j+1 && !dotted && (day.attached || short && day.value > 12) && isDay(day.value+1, month) {
		return Period{Month: month}, i + 1
	}
	return Period{Month: month, Day: day.value}, end
}

func isDay(day, month int) bool {
	const leapYear = 2000
	return month >= 1 && month <= 12 && day >= 1 && day <= time.Date(leapYear, time.Month(month+1), 0, 0, 0, 0, 0, time.UTC).Day()
}

// isLoneMonth reports whether a month's name with no number beside it means the month.
func (ts tokens) isLoneMonth(i int) bool {
	t, next := ts[i], ts.at(i+1)
	_, short := monthOf(t.text)
	switch {
	case len(ts) == 1:
		return true
	case t.text == "dec" && (ts.text(i-2) == "inc" || ts.text(i-3) == "inc"):
		return false // "Inc/(Dec)" heads a change
	case !t.capital:
		return !short && !isAlsoWord(t.text)
	case !short && !isAlsoWord(t.text) && t.text != "april" && t.text != "june":
		return true
	case next.word && next.capital && !isHeadingWord(next.text):
		return false // April Jones
	case t.text == "may" && next.word && !next.capital:
		return i > 0 && ts[i-1].word // not "May increase"
	}
	return true
}

func isAlsoWord(month string) bool {
	return month == "may" || month == "march" || month == "mar" || month == "august"
}

// monthOf returns the number of a month, or 0, and whether its name is shortened.
func monthOf(word string) (month int, short bool) {
	if len(word) < 3 {
		return 0, false
	}
	names := [...]string{
		"january", "february", "march", "april", "may", "june", "july", "august", "september", "october", "november", "december",
	}
	for i := range names {
		if name := names[i]; word[0] == name[0] && (word == name || word == name[:3]) {
			return i + 1, len(word) == 3
		}
	}
	if word == "sept" {
		return 9, true
	}
	return 0, false
}

// numericDate reads 2019-06-30, 30/06/2019, 6/30/19, 30.06.2019 or 06/2019.
// Of 03/04/2019, whose order cannot be told, it gives only the year.
func (ts tokens) numericDate(i int) (Period, int) {
	a, separator, b, c := ts.at(i), ts.text(i+1), ts.at(i+2), ts.at(i+4)
	if a.digits == 0 || b.digits == 0 || separator != "-" && separator != "/" && separator != "." || !ts.glued(i+1, separator) {
		return Period{}, 0
	}
	if !ts.glued(i+3, separator) || c.digits == 0 {
		if a.digits <= 2 && isDay(1, a.value) && b.isYear() && (separator == "/" || a.digits == 2) && !ts.continuesAfter(i+3) {
			return Period{Year: b.value, Month: a.value}, i + 3
		}
		return Period{}, 0
	}
	end := i + 5
	if ts.continuesAfter(end) && ts.text(end) != "t" || b.digits > 2 {
		return Period{}, 0
	}
	if a.isYear() && c.digits <= 2 && isDay(c.value, b.value) {
		return Period{Year: a.value, Month: b.value, Day: c.value}, end
	}
	year := c.value
	if c.digits == 2 && (separator == "/" || a.digits == 2 && b.digits == 2) { // 1.2.10 is a version
		year = fullYear(year)
	} else if !c.isYear() {
		return Period{}, 0
	}
	dayFirst, monthFirst := isDay(a.value, b.value), isDay(b.value, a.value)
	switch {
	case a.digits > 2 || !dayFirst && !monthFirst:
		return Period{}, 0
	case dayFirst && (!monthFirst || separator == "." || a.value == b.value):
		return Period{Year: year, Month: b.value, Day: a.value}, end
	case !dayFirst:
		return Period{Year: year, Month: a.value, Day: b.value}, end
	}
	return Period{Year: year}, end
}
