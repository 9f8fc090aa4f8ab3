package figure

import "math"

// joinRange lets two figures that are the ends of a range share what only one
// of them spells out: "3-4%", "$3 to $4 million", "$3-4m".
func joinRange(text string, from, to *Figure) {
	const longestJoint = 12
	if to.Start-from.End > longestJoint || from.Nil || to.Nil {
		return
	}
	joint := trimLeft(trimRight(text[from.End:to.Start]))
	r, rest := first(joint)
	dash := isMinus(r) && rest == ""
	if !dash && joint != "to" && joint != "or" && (joint != "and" || !isPair(text[:from.Start], text[to.End:])) {
		return
	}
	if from.Unit != None && to.Unit != None && (from.Unit != to.Unit || from.Currency != to.Currency) {
		return
	}
	if from.style.tail == "" && isAlike(from, to) {
		from.Scale = to.Scale
		if to.style.tail != "" && to.style.lead == "" && from.Unit == None {
			from.Unit, from.Currency = to.Unit, to.Currency
		}
	}
	if from.style.lead != "" && to.Unit == None && (dash || to.Scale != 0 && to.Scale == from.Scale) {
		to.Unit, to.Currency = Money, from.Currency
	}
}

// isPair reports whether "and" joins two figures that are meant alike.
func isPair(before, after string) bool {
	if word, _ := previousWord(before); word == "between" {
		return true
	}
	if r, rest := first(after); r == ',' {
		after = rest
	}
	word, _ := nextWord(after)
	return word == "respectively"
}

// isAlike reports whether from can be in the units of to. In "$900 to $1.2
// million" and "rose by 12 to $4 million" it is not.
func isAlike(from, to *Figure) bool {
	const widestFall = 20
	if from.style.lead == "" && to.style.lead != "" {
		return false
	}
	a, b := Figure{Value: from.Value}.Float(), Figure{Value: to.Value}.Float()
	return math.Abs(a) <= widestFall*max(math.Abs(b), 1)
}
