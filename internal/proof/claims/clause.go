package claims

import (
	"slices"
	"strings"
)

// clause is a verb with its subject and what follows it, or a fragment that has no verb.
type clause struct {
	// link is the mark or the word that joins it to the clause before.
	link string
	// helpers are the auxiliaries and adverbs before the verb. A fragment has only a rest.
	subject, helpers, rest words
	verb                   string

	voice voice
	mood  mood
	// terse says that no subject is given, or no auxiliary: "Saved the deck", "Deck saved".
	terse bool
	// aside says that it only describes a noun of the clause before.
	aside bool
	// opens says that a colon follows, or that it ends a heading.
	opens bool
}

// unmarked is the link of a clause that follows another with nothing between: "the deck I built", "I think it is ready".
const unmarked = "-"

type voice uint8

const (
	fragment voice = iota
	// own is something that the writer did.
	own
	passive
	// state says how things are.
	state
	// foreign is something that someone else did, or that a program does.
	foreign
)

type mood uint8

const (
	asserted mood = iota
	// unreal is planned, asked, supposed, reported, habitual, or of another time.
	unreal
	denied
)

// clausesOf cuts a sentence at its marks and conjunctions, and then between its verbs.
func clausesOf(s sentence) []clause {
	var clauses []clause
	link, start, depth := "", 0, 0
	for i := 0; i <= len(s.words); i++ {
		if depth = s.depthAfter(i, depth); i < len(s.words) && (depth > 0 || !s.isBreak(i) && !s.isConjunction(i)) {
			continue
		}
		if part := s.part(start, i); len(part) > 0 {
			clauses = append(clauses, part.cutAtVerbs(link)...)
			clauses[len(clauses)-1].opens = s.at(i) == ":"
		}
		link, start = s.at(i), i+1
	}
	for i := range clauses {
		clauses[i].interpret(clauses[:i])
	}
	suppose(s, clauses)
	return clauses
}

func (w words) depthAfter(i, depth int) int {
	switch w.at(i) {
	case "(":
		return depth + 1
	case ")":
		return max(depth-1, 0)
	}
	return depth
}

func (w words) isConjunction(i int) bool {
	l := english()
	switch w.at(i) {
	case "that":
		return i > 0 && !l.prepositions[w.at(i-1)] && (!w.isPlain(i+1) || isPast(w.at(i+1)) || strings.HasSuffix(w.at(i+1), "s") || w.part(i+2, i+4).has(l.auxiliaries))
	case "as":
		return l.subjects[w.at(i+1)]
	case "before", "after":
		return l.subjects[w.at(i+1)] || l.determiners[w.at(i+1)] && w.part(i+2, i+5).has(l.auxiliaries) && !w.part(i, i+5).says(",")
	case "since":
		return w.at(i-1) != "have"
	}
	return l.conjunctions[w.at(i)]
}

// cutAtVerbs makes a clause of each verb.
func (w words) cutAtVerbs(link string) []clause {
	var clauses []clause
	// from is where the words after the last verb begin.
	from, depth := 0, 0
	for i := 0; i < len(w); i++ {
		if depth = w.depthAfter(i, depth); depth > 0 {
			continue
		}
		head, end := w.verbAt(i, from)
		if end == i {
			continue
		}
		first := max(w.skipAdverbs(i-1)+1, from)
		c := clause{link: link, verb: w.at(head), helpers: w[first:end]}
		if w.at(first-1) == "to" {
			c.mood = unreal
		}
		before := w[from:first]
		finite := head > i || !isPast(c.verb)
		rest, joint, subject := before.splitBefore(len(clauses) > 0, finite)
		switch n := len(clauses); {
		case n == 1 && joint == unmarked && finite && len(before) > 0 && !english().subjects[subject.at(0)] && clauses[0].isBare() && !english().determiners[before.at(0)] && !before.isFile(0):
			subject, clauses = w[:first], nil // the "Updated" of "Updated figures are below" is no verb
		case n > 0:
			clauses[n-1].rest, c.link = rest, joint
		case len(rest) > 0:
			clauses, c.link = append(clauses, clause{link: link, rest: rest}), joint
		}
		if c.subject = subject; isGerund(c.verb) && head == i {
			c.verb, c.link, c.subject = pastOf(c.verb), "by", nil
		}
		clauses, from, i = append(clauses, c), end, end-1
	}
	if len(clauses) == 0 {
		return []clause{{link: link, rest: w}}
	}
	clauses[len(clauses)-1].rest = w[from:]
	return clauses
}

// words returns all of its words, in order.
func (c *clause) words() words { return slices.Concat(c.subject, c.helpers, c.rest) }

// isBare reports whether it is a past tense with neither subject nor auxiliary.
func (c *clause) isBare() bool {
	return len(c.subject) == 0 && isPast(c.verb) && !c.helpers.has(english().auxiliaries)
}

// verbAt reads the verb that starts at token i, with its auxiliaries. It gives the place of the main word, and the end,
// which is i if there is none. From is the end of the verb before.
func (w words) verbAt(i, from int) (head, end int) {
	l := english()
	isHelper := func(j int) bool {
		return l.auxiliaries[w.at(j)] || l.modals[w.at(j)] || w.is(j, "got", "gets") && isPast(w.at(j+1))
	}
	if !isHelper(i) || w.at(i) == "may" && w[i].capital {
		if w.isLoneVerb(i, from) {
			return i, i + 1
		}
		return i, i
	}
	for end = i; isHelper(end) || isAdverb(w.at(end)) || w.at(end) == "not"; end++ {
		if isHelper(end) {
			head = end
		}
	}
	takesStem := l.modals[w.at(head)] || w.is(head, "do", "does", "did")
	isParticiple := isPast(w.at(end)) && w.at(end) != "done" || isGerund(w.at(end)) && !w.is(end, "waiting", "sitting") || w.is(end, "called", "named", "titled")
	if takesStem && w.isPlain(end) || isParticiple {
		return end, end + 1
	}
	return head, end
}

// isLoneVerb reports whether token i is a verb that has no auxiliary.
func (w words) isLoneVerb(i, from int) bool {
	l := english()
	word, before := w.at(i), w.skipAdverbs(i-1)
	followsSubject := l.subjects[w.at(before)] && (before > from || from == 0 || w.at(before) == "i")
	switch {
	case !w.isPlain(i):
		return w.is(i, "called", "named") && followsSubject
	case isGerund(word):
		return verbOf(pastOf(word)) != unknown && (w.is(before, "by", "after") || w.at(before) == "," && (w.is(i+1, "it", "them") || w.isFile(i+1)))
	case followsSubject && !w.is(before, "it", "there", "here"):
		return true
	case l.determiners[w.at(before)] && w.at(before) != "this", l.prepositions[w.at(before)], from > 0 && before < from && !l.presents[word]:
		return false
	case l.ready[word]:
		isHeld := w.part(from-1, from).says("got", "have", "has") // "I have the deck ready"
		return (w.fileAt(before) != nil || w.is(before, "generation", "creation")) && !w.isPlain(i+1) && !isHeld
	case word == "output" || word == "set":
		return w.at(before) == "and" && l.determiners[w.at(i+1)]
	case isPast(word):
		// Before a noun it is an adjective, unless a clause can start there.
		starts := before < 0 || followsSubject || w.is(before, "and", "or", ",", "having") && !l.determiners[w.at(before-2)] || w.fileAt(before-1) != nil
		return starts || !w.isPlain(i+1) || count(w.at(i+1)) > 0
	}
	isPresent := strings.HasSuffix(word, "s") && !strings.HasSuffix(word, "ss") && w.fileAt(i) == nil && partsOf(word) == "" && !l.containers[singular(word)]
	return l.presents[word] || w.at(i-1) == "now" && w.fileAt(before) != nil ||
		isPresent && (followsSubject || w.at(i-1) == "now" || l.determiners[w.at(i+1)] && !w.is(i+1, "each", "this", "every") || w.isFile(i+1) && l.pasts[singular(word)] != "")
}

// splitBefore parts the words before a verb into the end of what came before, the joint, and the verb's subject.
func (w words) splitBefore(afterVerb, finite bool) (rest words, joint string, subject words) {
	l := english()
	cut := func(at int) (words, string, words) {
		end := at
		for w.is(end-1, "and", "or", ",", "by", "after", "having") || isAdverb(w.at(end-1)) {
			end--
		}
		switch {
		case w[end:at].says("having"):
			return w[:end], "by", w[at:]
		case w[end:at].says("and", "or"):
			return w[:end], "and", w[at:]
		case w[end:at].says(","):
			return w[:end], ",", w[at:]
		}
		return w[:end], unmarked, w[at:]
	}
	n := len(w)
	switch {
	case n > 0 && l.subjects[w.last()]:
		return cut(n - 1)
	case w.is(n-1, "and", "or", ",", "by", "after", "having"):
		return cut(n)
	}
	joints := [3]int{} // the last ", and", comma and "and"
	for i, depth := 0, 0; i < n; i++ {
		// "A, B and C were saved" has one subject.
		isList := !afterVerb && len(w[:i].files()) > 0 && !l.prepositions[w.at(0)] && !isGerund(w.at(0))
		switch depth = w.depthAfter(i, depth); {
		case depth > 0 || isList:
		case w.at(i) == "and" && w.at(i-1) == ",":
			joints[0] = i + 1
		case w.at(i) == ",":
			joints[1] = i + 1
		case w.at(i) == "and" && afterVerb:
			joints[2] = i + 1
		}
	}
	if at := slices.IndexFunc(joints[:], func(at int) bool { return at > 0 }); at >= 0 {
		return cut(joints[at])
	}
	if !afterVerb {
		return nil, "", w
	}
	if !finite || !w.has(l.determiners) && len(w.files()) == 0 {
		return w, unmarked, nil
	}
	for n--; n > 0 && !l.determiners[w.at(n)] && !w.isFile(n); {
		n--
	}
	return w.part(0, n), unmarked, w.part(n, len(w))
}
