package period

// Relation is what can be said of two periods.
type Relation uint8

// The relations.
const (
	// Unrelated means that nothing can be told: Q3 and 2026.
	Unrelated Relation = iota
	Same
	// Compatible periods agree in all that both say: Q3 and Q3 2026.
	Compatible
	// Clash means that they cannot be the same.
	Clash
)

// Compare tells whether a and b can be one period. Their order does not matter.
// A relative period is Unrelated to any year until it is resolved.
func Compare(a, b Period) Relation {
	if a.IsZero() || b.IsZero() {
		return Unrelated
	}
	if a == b {
		return Same
	}
	years, parts := Unrelated, Unrelated
	bothYears, bothParts := a.hasYear() && b.hasYear(), a.HasPart() && b.HasPart()
	if bothYears {
		years = compareYears(a, b)
	}
	if bothParts {
		parts = compareParts(a, b)
	}
	switch {
	case years == Clash || parts == Clash:
		return Clash
	case bothYears && years == Unrelated, bothParts && parts == Unrelated, !bothYears && !bothParts:
		return Unrelated
	}
	return Compatible
}

func compatibleIf(agree bool, otherwise Relation) Relation {
	if agree {
		return Compatible
	}
	return otherwise
}

func compareYears(a, b Period) Relation {
	switch {
	case a.Relative != "" || b.Relative != "":
		return compareRelatives(a.Relative, b.Relative)
	case a.FromYear != 0 && b.FromYear != 0:
		if a.Range == b.Range || a.FromYear == b.FromYear && a.Year == b.Year {
			return compatibleIf(a.FromYear == b.FromYear && a.Year == b.Year, Clash)
		}
	}
	if b.Range || b.FromYear != 0 && !a.Range || b.Fiscal && a.FromYear == 0 && !a.Fiscal {
		a, b = b, a
	}
	switch {
	case a.Year == b.Year, a.Range && a.FromYear == b.Year:
		return Compatible
	case a.FromYear != 0 && a.FromYear <= b.Year && b.Year < a.Year:
		return Unrelated
	case a.Fiscal && !b.Fiscal && b.Year == a.Year-1 && b.Month != 0 && (a.HasPart() || b.Day == 0):
		// September 2025 may lie in FY26. A full date beside a whole year is taken as a year's end.
		return Unrelated
	}
	return Clash
}

func compareRelatives(a, b Relative) Relation {
	if a == "" || b == "" {
		return Unrelated
	}
	if a == b {
		return Compatible
	}
	// Only the directions are sure: "prior period" may or may not be "prior year".
	if a[0] == b[0] || a == CurrentYear && b != PriorYear && b != NextYear || b == CurrentYear && a != PriorYear && a != NextYear {
		return Unrelated
	}
	return Clash
}

func compareParts(a, b Period) Relation {
	shared := false
	for _, pair := range [...][2]int{
		{a.half(), b.half()}, {a.Quarter, b.Quarter}, {a.Month, b.Month}, {a.Day, b.Day}, {a.Week, b.Week},
	} {
		if pair[0] != 0 && pair[1] != 0 {
			if pair[0] != pair[1] {
				return Clash
			}
			shared = true
		}
	}
	// A month outside the calendar's quarter is no clash, since the year may start in any month.
	return compatibleIf(shared || a.holdsMonth(b.Month) || b.holdsMonth(a.Month), Unrelated)
}

func (p Period) half() int {
	if p.Quarter != 0 {
		return (p.Quarter + 1) / 2
	}
	return p.Half
}

// holdsMonth reports whether p is a calendar quarter or half with that month in it.
func (p Period) holdsMonth(month int) bool {
	if month == 0 || p.Fiscal || p.split() {
		return false
	}
	if p.Quarter != 0 {
		return p.Quarter == (month+2)/3
	}
	return p.Half == (month+5)/6
}
