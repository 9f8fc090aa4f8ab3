package figure

import "strings"

// hedgeOf reads the hedge of a figure that stands between two texts.
func hedgeOf(before, after string) Hedge {
	if hedge := hedgeBefore(before); hedge != Exact {
		return hedge
	}
	if isMilestone(before, after) {
		return Over
	}
	if rest, ok := strings.CutPrefix(after, "+"); ok && !startsWithDigit(rest) {
		return AtLeast
	}
	if word, rest := nextWord(after); word == "or" {
		switch word, _ = nextWord(rest); word {
		case "more", "over", "above", "higher":
			return AtLeast
		case "less", "fewer", "under", "below", "lower":
			return AtMost
		case "so":
			return About
		}
	}
	return Exact
}

// isMilestone reads "passed the $12m mark". Its verbs alone hedge nothing: "passed the $12m budget".
func isMilestone(before, after string) bool {
	switch word, _ := nextWord(after); word {
	case "mark", "milestone", "barrier":
	default:
		return false
	}
	verb, rest := previousWord(trimRight(before))
	if verb == "the" {
		verb, _ = previousWord(rest)
	}
	switch verb {
	case "passed", "passing", "past", "crossed", "crossing", "broke", "breaking", "through", "breached", "cleared", "topped", "surpassed", "exceeded", "above", "over":
		return true
	}
	return false
}

func hedgeBefore(before string) Hedge {
	before = trimRight(before)
	switch r, rest := last(before); r {
	case '~', '≈', '∼':
		return About
	case '>':
		if arrow, _ := last(rest); arrow == '=' || isDash(arrow) {
			return Exact
		}
		return Over
	case '<':
		return Under
	case '≥':
		return AtLeast
	case '≤':
		return AtMost
	case '=':
		if strings.HasSuffix(rest, ">") {
			return AtLeast
		} else if strings.HasSuffix(rest, "<") {
			return AtMost
		}
	case '.':
		if word, _ := lastWord(rest); word == "c" || word == "ca" || strings.EqualFold(word, "approx") {
			return About
		}
	}
	word, rest := previousWord(before)
	switch word {
	case "about", "around", "approximately", "approx", "roughly", "circa", "some":
		return About
	case "nearly", "almost":
		return Nearly
	case "over", "above", "exceeding", "exceeded", "exceeds", "exceed", "topped", "tops", "topping", "surpassed", "surpasses", "surpassing":
		return Over
	case "under", "below", "than", "to", "of", "least", "most":
		return hedgeOfPhrase(word, rest)
	}
	return Exact
}

// hedgeOfPhrase reads the hedges whose last word depends on those before it.
func hedgeOfPhrase(word, before string) Hedge {
	second, rest := previousWord(before)
	third, _ := previousWord(rest)
	if word == "under" || word == "below" {
		if second == "just" || second == "slightly" {
			return Nearly
		}
		return Under
	}
	denied := third == "no" || third == "not"
	switch second + " " + word {
	case "more than", "greater than", "higher than", "excess of", "upwards of":
		if denied {
			return AtMost
		}
		return Over
	case "less than", "fewer than", "lower than":
		if denied {
			return AtLeast
		}
		return Under
	case "close to":
		return About
	case "shy of", "short of":
		if third == "just" {
			return Nearly
		}
	case "at least":
		return AtLeast
	case "at most":
		return AtMost
	case "up to":
		if !leadsUp(third) {
			return AtMost
		}
	}
	return Exact
}

// leadsUp knows the verbs after which "up to" is a movement, not a limit.
func leadsUp(word string) bool {
	switch word {
	case "went", "go", "goes", "gone", "going", "moved", "edged", "ticked", "inched", "crept", "climbed", "shot", "back", "picked", "pushed",
		"add", "adds", "added", "adding", "sum", "sums", "rounded", "revised":
		return true
	}
	return false
}
