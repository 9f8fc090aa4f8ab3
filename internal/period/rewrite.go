package period

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Rewrite returns the words of a mention with another period in them, in the
// style in which they were written: 3Q26 becomes 4Q26, and "Third quarter"
// becomes "Fourth quarter". The period must have the same fields as the
// mention's. It reports false if the words do not show which number is which.
func Rewrite(text string, m Mention, to Period) (string, bool) {
	words := text[m.Start:m.End]
	ts := tokenize(nil, words)
	versions := []string{""}
	at := 0
	for i, t := range ts {
		var longer []string
		for _, version := range versions {
			for _, choice := range ts.rewritten(i, words[t.start:t.end], m.Period, to) {
				if next := version + words[at:t.start] + choice; !slices.Contains(longer, next) {
					longer = append(longer, next)
				}
			}
		}
		versions, at = longer, t.end
	}
	for i, version := range versions {
		versions[i] = withOrdinalEndings(version)
	}
	if len(versions) > 1 { // the 3 of 3/3/26 may be either
		versions = slices.DeleteFunc(versions, func(version string) bool {
			read := Find(version)
			return len(read) != 1 || read[0].Period != to
		})
	}
	if len(versions) != 1 {
		return "", false
	}
	return versions[0], true
}

var ordinals = [...]string{"first", "second", "third", "fourth"}

// rewritten lists what token i, which reads written, may become.
func (ts tokens) rewritten(i int, written string, from, to Period) []string {
	t := ts[i]
	if month, short := monthOf(t.text); month != 0 && month == from.Month && to.Month != month {
		name := time.Month(to.Month).String()
		// May has no long form: the hyphen of May-26 says that it is meant as short.
		if short && month != 5 || t.text == "sept" || month == 5 && ts.isTerse(i) {
			name = name[:3]
		}
		return []string{inCaseOf(t, name)}
	}
	if n, was := max(to.Quarter, to.Half), max(from.Quarter, from.Half); n != was && n != 0 {
		isLast := (t.text == "last" || t.text == "final") && ts.text(i+1) == "quarter"
		if isLast || slices.Contains(ordinals[:], t.text) {
			return []string{inCaseOf(t, ordinals[n-1])}
		}
	}
	if t.digits == 0 || ts.monthCount(i) != 0 {
		return []string{written}
	}
	var choices []string
	add := func(was, now, width int) {
		if t.value == was {
			choices = append(choices, fmt.Sprintf("%0*d", width, now))
		}
	}
	for _, year := range [...][2]int{{from.Year, to.Year}, {from.FromYear, to.FromYear}} {
		switch {
		case year[0] == 0:
		case t.digits == 2:
			add(year[0]%100, year[1]%100, 2)
		case t.digits == 3: // Q326
			add(from.Quarter*100+year[0]%100, to.Quarter*100+year[1]%100, 3)
		default:
			add(year[0], year[1], 4)
		}
	}
	for _, part := range [...][2]int{{from.Half, to.Half}, {from.Quarter, to.Quarter}, {from.Week, to.Week}, {from.Month, to.Month}, {from.Day, to.Day}} {
		if part[0] != 0 && t.digits <= 2 {
			add(part[0], part[1], ts.widthAt(i, from))
		}
	}
	return choices
}

// isTerse reports whether the month at i is written as a spreadsheet would: May-26, May '26.
func (ts tokens) isTerse(i int) bool {
	next := ts.at(i + 1)
	return ts.text(i-1) == "-" || next.text == "-" || next.text == "'" || next.digits > 0 && next.attached ||
		next.digits == 2 && len(ts) == 2 && next.value != 31
}

// widthAt says whether the number at i takes a leading zero. One that is ten or
// more does not show it, and then the usual form of its pattern decides.
func (ts tokens) widthAt(i int, p Period) int {
	t := ts[i]
	if t.value < 10 {
		return t.digits
	}
	inDigits := !slices.ContainsFunc(ts, func(t token) bool { return t.word && t.text != "m" })
	american := ts[0].value == p.Month && p.Day != 0 && ts.text(1) == "/" && (p.Day >= 10 || ts.at(2).digits == 1)
	bare := slices.ContainsFunc(ts, func(t token) bool { return t.digits == 1 })
	if ts.text(i-1) == "w" || inDigits && !american && !bare {
		return 2
	}
	return 1
}

func inCaseOf(model token, word string) string {
	switch {
	case model.upper:
		return strings.ToUpper(word)
	case model.capital:
		return strings.ToUpper(word[:1]) + word[1:]
	}
	return strings.ToLower(word)
}

// withOrdinalEndings makes each st, nd, rd and th suit the number before it.
func withOrdinalEndings(text string) string {
	ts := tokenize(nil, text)
	for i, t := range ts {
		if ts.skipOrdinalEnding(i) == i {
			continue
		}
		ending := "th"
		if n := ts[i-1].value; n/10 != 1 && n%10 >= 1 && n%10 <= 3 {
			ending = [...]string{"st", "nd", "rd"}[n%10-1]
		}
		text = text[:t.start] + inCaseOf(t, ending) + text[t.end:]
	}
	return text
}

// Length is a count of months or weeks that may be the year so far: the "nine"
// of "nine months", the 39 of "39 weeks" or the 9 of 9M. Start and End are the
// bytes of the count alone.
type Length struct {
	Start, End int
	Months     int

	count token
	weeks bool
}

var counts = [...]string{"one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"}

// FindLengths lists the counts of months in a text, in order.
func FindLengths(text string) []Length {
	var buffer [shortText]token
	ts := tokenize(buffer[:0], text)
	var found []Length
	for i, t := range ts {
		months, end := ts.length(i)
		if _, isSpan := ts.countedSpan(i); end == 0 && isSpan > 0 {
			months = ts.monthCount(i)
		}
		if months != 0 {
			found = append(found, Length{t.start, t.end, months, t, end > 0 && ts[end-1].text[0] == 'w'})
		}
	}
	return found
}

// Rewrite returns the count for another number of months, in the same style.
func (l Length) Rewrite(months int) (string, bool) {
	switch {
	case months < 1 || months > 12 || l.weeks && (months%3 != 0 || l.count.word):
		return "", false
	case l.weeks:
		return strconv.Itoa(months / 3 * 13), true
	case l.count.word:
		return inCaseOf(l.count, counts[months-1]), true
	}
	return strconv.Itoa(months), true
}
