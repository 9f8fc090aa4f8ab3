package period

// Unspecified is the zero [Span] and the zero [Scenario].
const Unspecified = ""

// Span is the length of time that a figure covers.
type Span string

// The spans. Their values are stored, so they never change.
const (
	Month            Span = "month"
	Quarter          Span = "quarter"
	Half             Span = "half"
	YearToDate       Span = "year_to_date"
	FullYear         Span = "full_year"
	LastTwelveMonths Span = "last_twelve_months"
)

// Clashes reports whether both spans are stated and are not two names for one
// thing, as "six months" and "year to date" can be.
func (s Span) Clashes(other Span) bool {
	a, b := min(s, other), max(s, other)
	return a != Unspecified && a != b && (a != Half || b != YearToDate) && (a != FullYear || b != LastTwelveMonths)
}

// SpanMention is a span and the bytes of the text that state it.
type SpanMention struct {
	Start, End int
	Span       Span
}

// FindSpans lists the spans that a text states in words, in order. For the one
// that "Q3" implies, see [Period.Span].
func FindSpans(text string) []SpanMention {
	var buffer [shortText]token
	ts := tokenize(buffer[:0], text)
	var found []SpanMention
	for i := 0; i < len(ts); i++ {
		if span, end := ts.span(i); end > 0 {
			found = append(found, SpanMention{ts[i].start, ts[end-1].end, span})
			i = end - 1
		}
	}
	return found
}

func (ts tokens) span(i int) (Span, int) {
	switch ts.text(i) {
	case "ytd", "fytd":
		return YearToDate, i + 1
	case "so":
		return YearToDate, ts.phrase(i, "so", "far", "this", "year")
	case "qtd":
		return Quarter, i + 1
	case "mtd":
		return Month, i + 1
	case "ltm", "ttm":
		return LastTwelveMonths, i + 1
	case "fy":
		if _, end := ts.year(i); end == 0 && ts[i].upper {
			return FullYear, i + 1
		}
	case "full":
		return FullYear, ts.phrase(i, "full", "year")
	case "half":
		return ts.halfSpan(i)
	case "year", "years", "quarter", "quarters", "qtr", "month":
		return ts.unitSpan(i)
	case "monthly":
		return Month, ts.endIfHeading(i, i+1)
	case "quarterly":
		return Quarter, ts.endIfHeading(i, i+1)
	case "annual":
		return FullYear, ts.endIfHeading(i, i+1)
	case "last", "past", "trailing", "rolling":
		if months, end := ts.length(ts.skip(i+1, "-")); months == 12 {
			return LastTwelveMonths, end
		}
	default:
		return ts.countedSpan(i)
	}
	return Unspecified, 0
}

// endIfHeading returns end if the text has little but the tokens from start to end, and else 0.
func (ts tokens) endIfHeading(start, end int) int {
	if len(ts) > shortText {
		return 0
	}
	for i := range ts {
		if (i < start || i >= end) && ts[i].word && !isHeadingWord(ts[i].text) {
			return 0
		}
	}
	return end
}

func (ts tokens) halfSpan(i int) (Span, int) {
	if end := ts.phrase(i, "half", "year"); end > 0 {
		return Half, end
	}
	if _, end := ts.ordinalPart(i - 1); end > 0 {
		return Half, end
	}
	_, end := ts.ordinalPart(i - 2)
	if end != i+1 {
		return Unspecified, 0
	}
	return Half, end
}

// unitSpan reads "year ended", "quarter to date" and "for the month", but not "a quarter of them".
func (ts tokens) unitSpan(i int) (Span, int) {
	span := Quarter
	switch ts[i].text {
	case "year", "years":
		span = FullYear
	case "month":
		span = Month
	}
	j := ts.skip(i+1, "-")
	if end := max(ts.phrase(j, "to", "date"), ts.phrase(j, "so", "far")); end > 0 {
		if span == FullYear {
			span = YearToDate
		}
		return span, end
	}
	if word := ts.text(j); word == "ended" || word == "ending" {
		return span, j + 1
	}
	if span == FullYear || ts.text(j) == "end" || ts.text(j) == "on" || ts.text(j) == "over" {
		return Unspecified, 0
	}
	if ts.text(j) == "ytd" || ts.phrase(j, "year", "to", "date") > 0 {
		return Unspecified, 0
	}
	before := ts.text(i - 1)
	if before == "-" {
		before = ts.text(i - 2)
	}
	month, _ := monthOf(before)
	switch before {
	case "the", "this", "current", "first", "second", "third", "fourth", "st", "nd", "rd", "th":
		return span, i + 1
	}
	if month != 0 {
		return span, i + 1
	}
	return span, ts.endIfHeading(i, i+1)
}

// countedSpan reads "three months ended", "the first nine months", "52 weeks to" and 9M.
func (ts tokens) countedSpan(i int) (Span, int) {
	months, end := ts.length(i)
	if count := ts.monthCount(i); count != 0 && !ts.continuesBefore(i) {
		if _, year := ts.monthsAndYear(i); year == 0 && ts.endIfHeading(i, i+2) == 0 {
			return Unspecified, 0
		}
		months, end = count, i+2
	} else if end == 0 {
		return Unspecified, 0
	} else if next := ts.text(ts.skip(end, "period", "periods")); next == "ended" || next == "ending" {
		end = ts.skip(end, "period", "periods") + 1
	} else if _, date := ts.part(end + 1); (next != "to" || date == 0) && ts.text(i-1) != "first" {
		end = ts.endIfHeading(i, end)
	}
	switch months {
	case 1:
		return Month, end
	case 3:
		return Quarter, end
	case 6:
		return Half, end
	case 12:
		return FullYear, end
	}
	return YearToDate, end
}

// length reads "nine months" or "13 weeks", and returns it in months, from 1 to 12.
func (ts tokens) length(i int) (months, end int) {
	j := ts.skip(i+1, "-")
	unit := ts.text(j)
	if unit != "months" && unit != "month" && unit != "weeks" && unit != "week" || ts.continuesBefore(i) {
		return 0, 0
	}
	n := ts.at(i).value
	for count, word := range [...]string{
		"one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve", "thirteen",
	} {
		if ts.text(i) == word && ts.text(i-1) != "-" {
			n = count + 1
		}
	}
	if unit[0] == 'w' {
		if n%13 > 1 {
			return 0, 0
		}
		n = n / 13 * 3
	}
	if n < 1 || n > 12 {
		return 0, 0
	}
	return n, j + 1
}
