package period

import "unicode"

// Years outside these are more likely to be counts.
const firstYear, lastYear = 1900, 2100

func (t token) isYear() bool { return t.digits == 4 && firstYear <= t.value && t.value <= lastYear }

// fullYear widens two digits to a year from 1970 to 2069.
func fullYear(short int) int {
	if short < 70 {
		return 2000 + short
	}
	return 1900 + short
}

// year reads 2026, 2024-25, 2008-2017, FY26, fiscal year 2026 or CY26. The caller checks what follows.
func (ts tokens) year(i int) (Period, int) {
	var p Period
	j, named := i, true
	switch ts.text(i) {
	case "fy", "fye", "fys":
		p.Fiscal, j = true, ts.skip(ts.skipAttached(i+1, "-"), "'")
	case "cy":
		j = ts.skip(i+1, "'")
	case "fiscal", "financial":
		p.Fiscal, j, named = true, ts.skip(i+1, "year", "years"), false
	case "f":
		p.Fiscal, j = true, i+1
		if !ts.at(j).attached || ts[j].value < 13 { // F12 is a key
			return Period{}, 0
		}
	default:
		if ts.text(i-1) == "asu" { // an accounting standard: ASU 2016-02
			return Period{}, 0
		}
		named = false
	}
	switch t := ts.at(j); {
	case t.isYear():
		p.Year = t.value
	case t.digits == 2 && (named || len(ts) == 3 && ts.glued(1, "/") && ts[2].value == t.value+1 && t.value > 12):
		p.Year = fullYear(t.value)
	default:
		return Period{}, 0
	}
	p, end := ts.secondYear(p, j+1)
	if !named && ts.isAmount(j, end) {
		return Period{}, 0
	}
	if stop := max(ts.phrase(end, "financial", "year"), ts.phrase(end, "fiscal", "year")); stop > 0 && j == i {
		p.Fiscal, end = true, stop
	}
	if p.split() {
		p.Fiscal = false // 2024-25 is one year however it is introduced
	}
	return p, end
}

// secondYear reads the "-25" of 2024-25, the "-2017" of 2008-2017 or the "-03" of 2026-03, if it is there.
func (ts tokens) secondYear(p Period, i int) (Period, int) {
	next := ts.at(i + 1)
	slash := ts.glued(i, "/")
	if !slash && ts.text(i) != "-" || next.digits == 0 || !ts.endsYear(i+2) || ts.isAmount(i+1, i+2) {
		return p, i
	}
	second := next.value
	if next.digits == 2 {
		second += p.Year - p.Year%100
		if next.value == 0 {
			second += 100
		}
	}
	switch short := next.digits == 2; {
	case !short && !next.isYear():
	case second == p.Year+1:
		p.FromYear, p.Year = p.Year, second
		return p, i + 2
	case second > p.Year && !slash && (!short || next.attached):
		p.FromYear, p.Year, p.Range = p.Year, second, true
		return p, i + 2
	case short && next.attached && 1 <= next.value && next.value <= 12 && !p.Fiscal:
		p.Month = next.value
		return p, i + 2
	}
	return p, i
}

// shortYear reads the 26 of Q3 26, or the 25/26 of Q3 25/26.
func (ts tokens) shortYear(i int) (Period, int) {
	t := ts.at(i)
	if t.digits != 2 {
		return Period{}, 0
	}
	p, end := Period{Year: fullYear(t.value)}, i+1
	if split, stop := ts.secondYear(p, end); split.split() {
		p, end = split, stop
	}
	if !ts.endsYear(end) || ts.isAmount(i, end) {
		return Period{}, 0
	}
	return p, end
}

// endsYear reports whether a year may end before token i: nothing runs on but
// a scenario's letter, a span or a note mark.
func (ts tokens) endsYear(i int) bool {
	if !ts.continuesAfter(i) {
		return true
	}
	switch text := ts[i].text; text {
	case "ytd", "r", "c", "d":
	default:
		if scenarioOfSuffix(text) == Unspecified {
			return false
		}
	}
	return !ts.continuesAfter(i + 1)
}

// isAmount reports whether the tokens from start to end have a currency or a unit on them.
func (ts tokens) isAmount(start, end int) bool {
	for _, r := range ts.text(start - 1) {
		if (unicode.Is(unicode.Sc, r) || r == '#') && ts[start].attached {
			return true
		}
	}
	switch after := ts.at(end); after.text {
	case "%":
		return after.attached || ts[start].digits != 4
	case "million", "billion", "trillion", "bn", "bps":
		return ts[end-1].digits != 4 || ts.at(end+1).word
	case "percent", "pp":
		return ts[start].digits != 4
	}
	return false
}

// yearRange reads the rest of "2008 to 2017" or "between 2008 and 2017", given its first year.
func (ts tokens) yearRange(from Period, start, i int) (Period, int) {
	switch joint := ts.text(i); {
	case from.Range || from.HasPart():
		return Period{}, 0
	case joint == "to", joint == "through", joint == "until", joint == "-", joint == "and" && ts.text(start-1) == "between":
	default:
		return Period{}, 0
	}
	to, end := ts.year(i + 1)
	if end == 0 || to.Range || to.HasPart() || to.Year <= from.Year || !ts.endsYear(end) {
		return Period{}, 0
	}
	if _, stop := ts.partAfterYear(end); stop > 0 {
		return Period{}, 0
	}
	return Period{FromYear: from.Year, Year: to.Year, Range: true, Fiscal: from.Fiscal || to.Fiscal || to.split()}, end
}
