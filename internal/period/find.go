package period

// Mention is a period and the bytes of the text that name it. The letter of
// 2026E is outside it: that is a [ScenarioMention].
type Mention struct {
	Start, End int
	Period
}

// shortText is how many tokens fit on the stack, which is enough for a heading.
const shortText = 16

// Find lists the periods that a text names, in order. It takes linear time.
func Find(text string) []Mention {
	var buffer [shortText]token
	ts := tokenize(buffer[:0], text)
	var found []Mention
	for i := 0; i < len(ts); i++ {
		if p, end := ts.period(i); end > 0 {
			found = append(found, Mention{ts[i].start, ts[end-1].end, p})
			i = end - 1
		}
	}
	return found
}

// Each method that reads a pattern takes the index of its first token, and
// returns the index after its last, or 0 if the pattern is not there.

func (ts tokens) period(i int) (Period, int) {
	if !ts[i].word && ts[i].digits == 0 || ts.continuesBefore(i) {
		return Period{}, 0
	}
	if p, end := ts.numericDate(i); end > 0 {
		return p, end
	}
	if p, end := ts.partAndYear(i); end > 0 {
		return p, end
	}
	if p, end := ts.relative(i); end > 0 {
		return p, end
	}
	year, end := ts.year(i)
	if end == 0 {
		return Period{}, 0
	}
	if p, stop := ts.yearRange(year, i, end); stop > 0 {
		return p, stop
	}
	if p, stop := ts.partAfterYear(end); stop > 0 && !year.Range {
		return p.withYearOf(year), stop
	}
	if !ts.endsYear(end) {
		return Period{}, 0
	}
	return year, end
}

// partAndYear reads a part of a year, with the year if that follows.
func (ts tokens) partAndYear(i int) (Period, int) {
	p, end := ts.part(i)
	if end == 0 {
		return ts.monthsAndYear(i)
	}
	if p.hasYear() {
		return p, end
	}
	if year, stop := ts.yearAfterPart(p, end); stop > 0 {
		return p.withYearOf(year), stop
	}
	if p.Month != 0 && p.Day == 0 && !ts.isLoneMonth(i) || ts.continuesAfter(end) && !ts.endsYear(end) {
		return Period{}, 0
	}
	return p, end
}

// monthsAndYear reads 9M26, of which only the year is a period.
func (ts tokens) monthsAndYear(i int) (Period, int) {
	if ts.monthCount(i) == 0 {
		return Period{}, 0
	}
	if year, end := ts.shortYear(i + 2); end > 0 && ts[i+2].attached {
		return year, end
	}
	if year, end := ts.year(i + 2); end > 0 && ts.endsYear(end) {
		return year, end
	}
	return Period{}, 0
}

// monthCount returns the 9 of 9M, or 0.
func (ts tokens) monthCount(i int) int {
	t, m := ts.at(i), ts.at(i+1)
	if m.text != "m" || !m.upper || !m.attached || t.digits > 2 || t.value%3 != 0 || t.value > 12 || ts.isAmount(i, i+1) {
		return 0
	}
	return t.value
}

// yearAfterPart reads the year of "Q3 2026", "third quarter of FY26", "Mar-26" or "Q3 last year".
func (ts tokens) yearAfterPart(p Period, i int) (Period, int) {
	if p.Month != 0 && p.Day == 0 {
		i = ts.skip(ts.skipAttached(i, "."), "quarter", "qtr")
	}
	j := ts.skip(ts.skip(ts.skipAttached(i, "."), ",", "-", "/", "of", "in"), "the")
	if year, end := ts.year(j); end > 0 && ts.endsYear(end) && !year.Range {
		return year, end
	}
	if year, end := ts.relative(j); end > 0 && ts.text(i) != "," {
		if r := year.Relative; r == PriorYear || r == CurrentYear || r == NextYear {
			return year, end
		}
	}
	j = ts.skipAttached(i, "-", "/")
	if ts.text(i) == "'" {
		j = i + 1
	}
	// After a space, two digits may be a count: "in Q3 26 stores opened".
	if joined := ts.at(j).attached; joined || !ts.at(j+1).word || ts.at(j+1).attached || ts.at(j+1).capital {
		if joined || ts.at(i-1).digits > 0 && p.Day == 0 || p.Month != 0 || ts.at(i-1).upper {
			return ts.shortYear(j)
		}
	}
	return Period{}, 0
}

func (ts tokens) skipAttached(i int, texts ...string) int {
	if !ts.at(i).attached {
		return i
	}
	return ts.skip(i, texts...)
}

// partAfterYear reads the rest of "2026 Q3", "2026-W14" or "2026M03", unless it has a year of its own.
func (ts tokens) partAfterYear(i int) (Period, int) {
	if m := ts.at(i + 1); ts.glued(i, "m") && m.digits == 2 && m.value >= 1 && m.value <= 12 {
		return Period{Month: m.value}, i + 2
	}
	i = ts.skipAttached(i, "-", "/", ":")
	p, end := ts.part(i)
	if end == 0 || p.hasYear() || p.Day != 0 && ts[i].digits > 0 || p.Month != 0 && !ts.isLoneMonth(i) || ts.continuesAfter(end) {
		return Period{}, 0
	}
	if _, own := ts.yearAfterPart(p, end); own > 0 {
		return Period{}, 0
	}
	return p, end
}

// relative reads "prior year", "PY", "this quarter" or "a year earlier".
func (ts tokens) relative(i int) (Period, int) {
	t := ts.at(i)
	var direction string
	switch t.text {
	case "py", "ly", "pcp", "pq", "cy":
		return ts.shortRelative(i)
	case "year", "quarter", "month":
		j := ts.skip(i+1, "-")
		if word := ts.text(j); word == "ago" || word == "earlier" || word == "before" && !ts.at(j+1).word {
			return Period{Relative: Relative("prior " + t.text)}, j + 1
		}
		return Period{}, 0
	case "twelve", "12":
		if word := ts.text(i + 2); ts.text(i+1) == "months" && (word == "ago" || word == "earlier") {
			return Period{Relative: PriorYear}, i + 3
		}
		return Period{}, 0
	case "prior", "previous", "last", "preceding":
		direction = "prior "
	case "this", "current":
		direction = "current "
	case "next", "coming":
		direction = "next "
	default:
		return Period{}, 0
	}
	j := ts.skip(ts.skip(i+1, "-"), "financial", "fiscal", "calendar", "reporting", "corresponding", "comparable")
	unit := ts.text(j)
	switch unit {
	case "yr", "fy":
		unit = "year"
	case "qtr":
		unit = "quarter"
	}
	if ts.text(j-1) == "corresponding" {
		unit = "year"
	}
	p := Period{Relative: Relative(direction + unit)}
	// "The last month of the lease" is not last month.
	if !p.valid() || !ts.at(j).word || t.text == "last" && ts.text(j+1) == "of" {
		return Period{}, 0
	}
	return p, j + 1
}

func (ts tokens) shortRelative(i int) (Period, int) {
	if _, end := ts.year(i); end > 0 || !ts[i].upper && ts[i].text != "pcp" || ts.continuesAfter(i+1) {
		return Period{}, 0
	}
	switch ts[i].text {
	case "pq":
		return Period{Relative: PriorQuarter}, i + 1
	case "cy":
		return Period{Relative: CurrentYear}, i + 1
	}
	return Period{Relative: PriorYear}, i + 1
}
