package claims

import (
	"slices"
	"strings"
)

// interpret works out who acts, and whether it is said to have happened. A clause with no subject takes that of the one before.
func (c *clause) interpret(earlier []clause) {
	l := english()
	if c.verb == "" {
		if c.rest.is(0, "no", "not", "nothing") {
			c.mood = denied
		}
		return
	}
	var before, main *clause
	for i := range earlier {
		if before = &earlier[i]; !before.aside {
			main = before
		}
	}
	isRelative := slices.Contains([]string{"which", "who", "that", "where", unmarked}, c.link)
	if before != nil && isRelative {
		// It describes a noun if it lacks one of its own: a subject, or an object.
		lacksObject := !c.hasObject() && !c.helpers.says("is", "are", "was", "were", "been") || c.rest.at(0) == "you"
		c.aside = c.link == "which" || c.link == "where" || (len(before.rest) > 0 || c.link == "who") && (len(c.subject) == 0 || lacksObject && english().subjects[c.subject.at(0)] || lacksObject && c.link == "that")
	}
	resumes := c.link == unmarked && before != nil && before.aside && !c.isBare() && len(c.subject) == 0 // "the deck I built has six slides"
	bare := c.isBare()
	switch {
	case len(c.subject) > 0 || c.link == "by":
	case resumes && main != nil:
		c.subject, c.aside = main.about(), false
	case isRelative && before != nil:
		c.subject = words{{word: "which"}}
	case main != nil && slices.Contains([]string{"and", ",", "but", "so"}, c.link) && (main.verb != "" || !bare):
		c.subject, c.terse = main.about(), main.terse
		if c.link != "but" && c.link != "so" && bare {
			c.mood = main.mood
			if main.voice == passive || main.voice == state {
				c.helpers = slices.Concat(main.helpers[:len(main.helpers)-1], words{{word: "is"}}, c.helpers)
			}
		}
	}
	for i, t := range c.rest.part(0, 6) { // "put a deck together"
		if _, isVerb := l.verbs[c.verb+"-"+t.word]; isVerb && t.word != "in" && !c.rest[:i].has(l.prepositions) {
			c.verb += "-" + t.word
		}
	}
	c.voice = c.voiceOf()
	c.terse = c.terse || len(c.subject) == 0 && c.link != "by" || c.voice == passive && !c.helpers.has(l.auxiliaries)
	if c.helpers.says("did") && c.verb != "did" {
		c.verb = pastOf(c.verb)
	}
	// What is said within another clause is only reported, unless that clause vouches for it.
	isEmbedded := before != nil && isRelative && !resumes && (!c.aside || c.voice != own && c.link != "which" && len(c.rest.files()) == 0 && c.subject.at(0) != "which")
	switch {
	case c.helpers.has(l.negations) || c.subject.has(l.negations) || c.rest.is(0, "no", "nothing", "none", "neither"):
		c.mood = denied
	case c.helpers.has(l.modals) || c.helpers.says("be", "being", "gets") || isGerund(c.verb) || c.subject.has(l.suppositions) || c.subject.at(0) == "check" ||
		c.helpers.says("probably", "apparently", "presumably", "likely", "evidently", "externally") || c.isDated():
		c.mood = unreal
	case c.isBackground(before), c.terse && len(c.subject) == 0 && slices.Contains([]string{"put", "cut", "set"}, c.verb): // these may be orders
		c.mood = unreal
	case isEmbedded && !before.vouches(), before != nil && isRelative && c.voice != own && before.mood != asserted && !before.vouches():
		c.mood = unreal
	}
}

// isBackground reports whether it names no one as the doer, and only explains something else:
// "because the workbook was updated", "the cells that changed in a.xlsx".
func (c *clause) isBackground(before *clause) bool {
	v := verbOf(c.verb)
	switch {
	case c.terse && c.verb == "changed" && c.rest.is(0, "in", "since") && (len(c.subject) > 0 || c.link == "what"):
		return true
	case c.voice != passive:
		return false
	case c.aside && c.link == unmarked: // "I got the report written", but not "you need the report written"
		return before.voice == foreign || v != saves && v != unknown && before.verb != "got"
	case c.aside:
		return v != saves && v != unknown && (c.link != "which" || v == edits)
	}
	return slices.Contains([]string{"because", "since", "as", "when", "after", "what"}, c.link)
}

// about returns the subject that a later clause can share.
func (c *clause) about() words {
	if c.verb == "" {
		return c.rest
	}
	return c.subject
}

func (c *clause) hasObject() bool {
	l := english()
	isTime := c.rest.is(0, "this", "last") && (l.times[c.rest.at(1)] || c.rest.is(1, "morning", "afternoon"))
	return !isTime && (c.rest.isPlain(0) && !l.ready[c.rest.at(0)] || l.determiners[c.rest.at(0)] || c.rest.is(0, opaque, "it", "them", "you", "both", "all"))
}

func (c *clause) voiceOf() voice {
	l := english()
	isPerfect := c.helpers.says("have", "has", "had") && !c.helpers.says("been")
	isMine := c.subject.is(0, "i", "we") && len(c.subject) == 1 || len(c.subject) == 0
	switch {
	case l.auxiliaries[c.verb] && c.verb != "did", l.presents[c.verb], l.ready[c.verb] && !isMine, c.verb == "gone":
		return state
	case c.helpers[:len(c.helpers)-1].says("is", "are", "was", "were", "been", "be", "got") && !isGerund(c.verb):
		return passive
	case isMine && (isPast(c.verb) || c.helpers.says("did") || c.verb == "named" || c.verb == "called"):
		return own
	case c.helpers.says("now") && (!isPast(c.verb) || isPerfect && c.helpers.at(0) == "now"), c.verb == "find":
		return state
	case isPast(c.verb) && !isPerfect && !c.hasObject() && !l.subjects[c.subject.at(0)] && (!l.determiners[c.subject.at(0)] || len(c.rest) == 0 && c.link == ""):
		return passive
	}
	return foreign
}

// vouches reports whether a clause passes on what follows it as true: "I can confirm that".
func (c *clause) vouches() bool {
	said := slices.Concat(c.helpers, c.rest)
	if c.verb == "" { // an opening such as "for the board" or "this morning"
		return !c.rest.isPlain(0) || isGerund(c.rest.at(0)) || said.says("note", "sorry", "news", "done", "yes", "ok", "okay", "sure", "overall", "meanwhile", "next", "afterwards", "however")
	}
	return c.subject.last() == "news" && c.mood == asserted || c.subject.at(0) == "i" && said.says("confirm", "confirmed", "ensured", "happy", "pleased", "glad") &&
		(c.mood == asserted || c.mood == unreal && c.helpers.at(0) == "can")
}

// isDated reports whether it tells of another time than this conversation, or of what always happens.
func (c *clause) isDated() bool {
	l := english()
	w := slices.Concat(c.helpers, c.rest)
	for i := range w {
		// "With last week's figures" and "the notes from yesterday" date only a noun.
		ofNoun := l.prepositions[w.at(i-1)] || l.determiners[w.at(i-1)] || w.part(i+1, i+3).says("'s")
		switch w.at(i) {
		case "previously", "originally", "usually", "normally", "typically", "always":
			if i < len(c.helpers) || i == len(w)-1 {
				return true
			}
		case "yesterday", "last":
			if !ofNoun && (w.at(i) == "yesterday" || l.times[w.at(i+1)]) {
				return true
			}
		case "ago":
			if (l.times[singular(w.at(i-1))] || c.terse && count(w.at(i-2)) > 0) && !w.part(i-4, i).says("from") {
				return true
			}
		case "session", "conversation", "chat", "commit", "version", "release":
			if w.is(i-1, "previous", "earlier", "last", "prior", "another", "different") && w.part(i-3, i).says("in", "during") {
				return true
			}
		}
	}
	if c.voice == own && len(c.subject) > 0 && c.subject.at(0) == "i" || c.voice == state {
		return false
	}
	for i := range c.rest {
		date := c.rest.at(i + 1)
		isDate := l.times[date] || len(date) >= len("2025") && strings.Trim(date, "0123456789-/") == "" || count(date) > 0 && l.times[c.rest.at(i+2)]
		if c.rest.is(i, "in", "on", "each", "every") && isDate && !c.rest.isPlain(i+3) && (i == 0 || c.subject.at(0) == "we" || c.rest.is(i, "each", "every")) {
			return true
		}
	}
	return c.voice == passive && (c.subject.last() == "last" || slices.Concat(c.helpers, c.rest.part(0, 1)).says("automatically", "annually", "quarterly", "monthly", "weekly", "daily", "nightly", "before", "last"))
}

// isPresent reports whether it is in the simple present, which also tells what happens as a rule.
func (c *clause) isPresent() bool {
	return !c.helpers.says("was", "were", "been", "had", "got", "did") && (c.voice == state || c.voice == passive && !c.terse || c.voice == foreign && !isPast(c.verb))
}

// causes reports whether a change is told as news to the writer: "it has been updated since", "it was updated, so I read it again".
func (c *clause) causes(next *clause) bool {
	return verbOf(c.verb) == edits && (next.link == "since" && len(c.rest) == 0 || next.link == "so" && next.voice == own)
}

// isHowTo reports whether the words start as instructions do: "To export it".
func (w words) isHowTo() bool {
	return w.at(0) == "to" && !w.is(1, "summarise", "summarize", "sum", "recap", "confirm", "be", "keep", "answer")
}

// isGeneral reports whether it may be about any file of a kind: "a PDF is generated".
func (c *clause) isGeneral() bool {
	return c.subject.is(0, "a", "an", "each", "every") && c.verb != "attached" && !slices.ContainsFunc(slices.Concat(c.subject, c.rest), token.isFile)
}

// suppose marks the clauses that hang on a question, a condition or someone's word.
func suppose(s sentence, clauses []clause) {
	l := english()
	// "It is saved; shall I send it?" asks only from its last joint on.
	asked := len(clauses)
	if s.asks {
		asked = 0
		for i, c := range clauses {
			isQuestion := len(c.helpers) > 1 && c.helpers.says("did", "has") || !s.isPlain(0) && s.is(0, "is", "are", "was", "were", "do", "did", "have", "has", "why", "how", "so") || l.modals[s.at(0)]
			if i > 0 && !isQuestion && slices.Contains([]string{",", ";", "—", "so", "but"}, c.link) && !c.rest.is(0, "right", "correct") {
				asked = i
			}
		}
	}
	isRule, isSupposed, isQuoted := s.isHowTo(), false, s.says("according")
	for i := range clauses {
		c := &clauses[i]
		isNarrated := c.link != "if" && c.link != "unless" && c.link != "whether" && c.verb != "" && !c.isPresent() && !c.helpers.says("have", "has") && c.mood == asserted
		isCondition := (l.conditions[c.link] || c.link == "before" || c.link == "after") && !isNarrated || c.link == "how" || c.link == "why"
		isSupposed = isCondition || isSupposed && (c.link == "and" || c.isPresent() && c.link == ",") || c.verb == "" && (l.suppositions[c.rest.at(0)] || c.rest.at(0) == "say")
		if c.mood == asserted && (isSupposed || isQuoted || i >= asked) {
			c.mood = unreal
		}
		isRule = isRule || isCondition && !c.rest.says("want", "like", "need") || c.verb == "" && c.rest.is(0, "run", "click", "use", "call")
		isQuoted = isQuoted || c.opens && c.quotes() || i == 0 && c.verb == "" && len(c.rest) <= 4 && c.isDated()
	}
	for i := range clauses {
		c := &clauses[i]
		if c.link == "by" && !slices.ContainsFunc(clauses, func(m clause) bool { return m.link != "by" && m.voice == own && m.mood == asserted && !m.aside }) ||
			c.isPresent() && !c.helpers.says("now") && (isRule && c.voice == passive || c.isGeneral() && (isRule || c.voice == passive)) ||
			c.voice == passive && i+1 < len(clauses) && c.causes(&clauses[i+1]) {
			c.mood = max(c.mood, unreal)
		}
	}
}

// quotes reports whether what follows a clause is a draft, or someone else's words.
func (c *clause) quotes() bool {
	w := c.words()
	isText := w.says("email", "e-mail", "message", "wording", "reply", "example", "quote", "changelog", "description", "announcement", "translation")
	return isText && len(w.files()) == 0 && verbOf(c.verb) != edits || c.verb == "" && w.last() == "try" && len(w) > 1 ||
		c.voice != own && w.says("say", "says", "said", "wrote", "writes", "reads", "send", "tell", "told", "states", "claims")
}
