package period

// Scenario tells what happened from what was planned or is expected.
type Scenario string

// The scenarios. Their values are stored, so they never change.
const (
	Actual Scenario = "actual"
	// Budget is also a plan or a target.
	Budget Scenario = "budget"
	// Forecast is also an outlook, an estimate or a projection.
	Forecast Scenario = "forecast"
)

// ScenarioMention is a scenario and the bytes of the text that state it.
type ScenarioMention struct {
	Start, End int
	Scenario   Scenario
}

// FindScenarios lists the scenarios that a text states, in order. A word with
// other uses ("pension plan", "estimated life") counts only in a heading, beside
// a period or in a comparison.
func FindScenarios(text string) []ScenarioMention {
	var buffer [shortText]token
	ts := tokenize(buffer[:0], text)
	var found []ScenarioMention
	periodEnd := 0
	for i, t := range ts {
		if i >= periodEnd {
			if _, end := ts.period(i); end > 0 {
				periodEnd = end
			}
		}
		if !t.word || i < periodEnd {
			continue
		}
		followsPeriod := i > 0 && i == periodEnd
		scenario, plain := scenarioOfWord(t.text)
		switch {
		case followsPeriod && t.attached && (t.upper || t.text == "e" || t.text == "f"):
			scenario = scenarioOfSuffix(t.text)
		case len(t.text) == 1 && t.upper && ts.endIfHeading(i, i+1) > 0 && i > 0 && (followsPeriod || i == periodEnd+1 && ts.text(i-1) == "(" && t.text > "b"):
			scenario = scenarioOfSuffix(t.text) // "2026 E" and "2026 (F)", but (A) and (B) mark columns and notes
		case scenario != Unspecified && !plain && !ts.isScenario(i, followsPeriod):
			scenario = Unspecified
		}
		if scenario != Unspecified {
			found = append(found, ScenarioMention{t.start, t.end, scenario})
		}
	}
	return found
}

// scenarioOfWord also says whether the word has no other common use.
func scenarioOfWord(word string) (scenario Scenario, plain bool) {
	switch word {
	case "actual", "actuals", "outturn":
		return Actual, true
	case "act":
		return Actual, false
	case "budget", "budgets", "budgeted", "aop":
		return Budget, true
	case "plan", "planned", "target", "targets", "bud", "bgt", "bdgt":
		return Budget, false
	case "forecast", "forecasts", "forecasted", "reforecast", "fcst", "fcast", "outlook", "projected", "projection", "projections":
		return Forecast, true
	case "estimate", "estimates", "estimated", "est", "guidance", "expected", "fc", "fct", "le", "proj":
		return Forecast, false
	}
	return Unspecified, false
}

// scenarioOfSuffix reads the letters of 2026A or FY26E. A P may be a plan, a
// projection or preliminary, but is never final.
func scenarioOfSuffix(letters string) Scenario {
	switch letters {
	case "a":
		return Actual
	case "b":
		return Budget
	case "e", "f", "p", "re":
		return Forecast
	}
	scenario, _ := scenarioOfWord(letters)
	return scenario
}

// isScenario judges a word that has other uses by its neighbours.
func (ts tokens) isScenario(i int, followsPeriod bool) bool {
	if ts.endIfHeading(i, i+1) > 0 {
		return true
	}
	if word := ts[i].text; (word == "bud" || word == "bgt") && i == len(ts)-1 && i <= 3 {
		return true // "EBITDA Bud"
	}
	if word := ts[i].text; len(word) <= 3 || word == "expected" {
		return false
	}
	if followsPeriod {
		return true
	}
	switch next := ts.at(i + 1); next.text {
	case "of", "by", "for", "at", "in", "was", "is", "and":
	default:
		if next.word {
			return false
		}
	}
	j := i - 1
	if word := ts.text(j); word == "the" || word == "a" || word == "an" || word == "our" || word == "its" || word == "." {
		j--
	}
	switch ts.text(j) {
	case "vs", "versus", "against", "above", "below", "behind", "over", "than", "beat", "beating", "missed", "met", "exceeded", "exceeding":
		return true
	case "of":
		return ts.text(j-1) == "ahead" || ts.text(j-1) == "short"
	case "to", "with":
		return j == i-1 || ts.text(j-1) == "compared" || ts.text(j-1) == "line"
	case "on", "under":
		return j == i-1
	}
	return false
}

// isHeadingWord knows the words that a column's heading has beside its period, span and scenario.
func isHeadingWord(word string) bool {
	if scenario, _ := scenarioOfWord(word); scenario != Unspecified {
		return true
	}
	if month, _ := monthOf(word); month != 0 {
		return true
	}
	switch word {
	case "q", "h", "fy", "cy", "py", "ly", "ytd", "qtd", "mtd", "ltm", "year", "quarter", "qtr", "half", "month", "to", "date",
		"full", "annual", "quarterly", "monthly", "current", "prior", "latest", "revised", "original", "approved", "total",
		"vs", "var", "variance", "of", "in", "m", "k", "bn", "million", "millions", "thousands", "usd", "eur", "gbp", "us":
		return true
	}
	return false
}
