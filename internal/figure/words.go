package figure

import "strings"

// The words are in lower case unless a function says otherwise.

// isLabel knows the parts of a document, whose numbers are names.
func isLabel(word string) bool {
	switch word {
	case "page", "note", "footnote", "endnote", "table", "figure", "chart", "graph", "exhibit", "slide", "diagram",
		"section", "subsection", "chapter", "paragraph", "clause", "article", "appendix", "appendice", "annex",
		"attachment", "schedule", "version", "edition", "revision", "rule", "regulation", "topic", "subtopic", "form",
		"tabelle", "abbildung", "seite", "tableau", "tabla":
		return true
	}
	return false
}

// isShortLabel knows the labels that may take a full stop.
func isShortLabel(word string) bool {
	switch word {
	case "fig", "figs", "tab", "pg", "para", "paras", "sec", "ch", "vol", "ver", "ref", "nr", "ext", "abb", "fy", "cy", "wk":
		return true
	}
	return false
}

// isRank knows the nouns that a small number puts in order.
func isRank(word string) bool {
	switch word {
	case "level", "tier", "grade", "class", "type", "category", "group", "band", "phase", "stage", "step", "part", "item",
		"option", "scenario", "scope", "pillar", "priority", "goal", "objective", "outcome", "recommendation", "question",
		"round", "wave", "cycle", "series", "release", "issue", "volume", "line", "row", "column", "box", "panel", "map",
		"model", "zone", "floor", "lesson", "module", "task", "example", "heading", "title", "age",
		"year", "quarter", "half", "month", "week", "day", "period":
		return true
	}
	return false
}

// isIndex knows the words that a number completes into a name.
func isIndex(word string) bool {
	switch word {
	case "top", "bottom", "fortune", "russell", "nikkei", "nasdaq", "stoxx", "windows", "microsoft", "covid",
		"room", "suite", "route", "highway", "postcode", "zip", "id":
		return true
	}
	return false
}

// isStandard knows, as written, the series of standards and indexes.
func isStandard(word string) bool {
	switch word {
	case "IFRS", "IAS", "IFRIC", "SIC", "AASB", "ASC", "ASU", "SFAS", "FAS", "FRS", "GASB", "IPSAS", "ISA", "ISAE", "SAB",
		"FRD", "GRI", "ESRS", "SDG", "SOC", "ISO", "IEC", "IEEE", "DIN", "RFC", "NAICS", "ICD", "COP",
		"FTSE", "ASX", "DAX", "CAC", "TSX", "Box", "Office":
		return true
	}
	return false
}

// isDeterminer leaves out the articles.
func isDeterminer(word string) bool {
	switch word {
	case "this", "that", "each", "every", "per", "last", "next", "prior", "previous", "same", "one",
		"first", "second", "third", "fourth", "full", "financial", "average", "median", "mean":
		return true
	}
	return false
}

func isNumberWord(word string) bool {
	switch word {
	case "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve",
		"fifteen", "twenty", "thirty", "sixty", "ninety":
		return true
	}
	return false
}

func isTimeUnit(word string) bool {
	switch strings.TrimSuffix(word, "s") {
	case "year", "quarter", "month", "week", "day", "hour", "minute":
		return true
	}
	return false
}

func isMonth(word string) bool {
	switch word {
	case "january", "february", "march", "april", "may", "june", "july", "august", "september", "october", "november", "december",
		"jan", "feb", "mar", "apr", "jun", "jul", "aug", "sep", "sept", "oct", "nov", "dec",
		"januar", "februar", "märz", "mai", "juni", "juli", "oktober", "dezember",
		"janvier", "février", "mars", "avril", "juin", "juillet", "août", "septembre", "octobre", "novembre", "décembre":
		return true
	}
	return false
}

// isMonthName takes a word as written, since "may" and "march" are also verbs.
func isMonthName(word string) bool {
	return word != "may" && word != "march" && word != "mar" && isMonth(strings.ToLower(word))
}

// isStreet takes a word as written.
func isStreet(word string) bool {
	switch word {
	case "Street", "St", "Road", "Rd", "Avenue", "Ave", "Boulevard", "Blvd", "Lane", "Drive", "Way", "Square", "Parkway":
		return true
	}
	return false
}

// isUSState takes a word as written.
func isUSState(word string) bool {
	const states = "AL AK AZ AR CA CO CT DE DC FL GA HI ID IL IN IA KS KY LA ME MD MA MI MN MS MO MT NE NV NH NJ NM NY " +
		"NC ND OH OK OR PA RI SC SD TN TX UT VT VA WA WV WI WY"
	return len(word) == 2 && strings.Contains(states, word)
}

// isAustralianState takes a word as written.
func isAustralianState(word string) bool {
	switch word {
	case "NSW", "VIC", "Vic", "QLD", "Qld", "SA", "WA", "TAS", "NT", "ACT":
		return true
	}
	return false
}
