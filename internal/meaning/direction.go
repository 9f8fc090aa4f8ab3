package meaning

// Motion returns 1 for a word that says that something rose, -1 for one that says that it fell, and otherwise 0.
func Motion(word string) int { return directionIn(word, motion) }

// Comparison returns 1 for a phrase such as "higher" or "ahead of", -1 for its opposites, and otherwise 0.
func Comparison(phrase string) int {
	return directionIn(phrase, comparative) + directionIn(phrase, relation)
}

// Result returns 1 for a word such as "profit", -1 for one such as "loss", and otherwise 0.
func Result(word string) int { return directionIn(word, result) }

func directionIn(phrase string, c class) int {
	if t := vocabulary()[phrase]; t.class == c {
		return t.direction
	}
	return 0
}
