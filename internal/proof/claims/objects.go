package claims

import (
	"slices"
	"strings"
)

// targetAt reads a file's name, or a noun for a kind of file that is the head of its phrase:
// the "deck" of "the deck is ready", but not that of "a deck outline".
func (s sentence) targetAt(i int) (Claim, bool) {
	l := english()
	if s.isFile(i) {
		t := s.tokens[i]
		return Claim{Name: t.name, Kind: KindOf(t.name), lead: t.lead}, true
	}
	noun, plural := strings.CutSuffix(s.word(i), "s")
	c := Claim{Kind: l.nouns[noun], noun: noun}
	switch before := s.word(i - 1); {
	case before == "word" && (c.Kind == Document || noun == "file" || noun == "version"):
		c.Kind = Word
	case (before == "excel" || before == "pdf" || before == "powerpoint") && !s.endsPhrase(i-1):
		c.Kind = l.nouns[before]
	case noun == "slide" && count(s.word(i+1)) > 0 && (s.word(i-1) == "on" || !l.prepositions[s.word(i-1)] && !s.says("of", "in")): // "on slides 2 to 6"
		return Claim{Kind: Deck, noun: noun}, true
	case noun == "slide" && plural && count(s.word(i+1)) == 0:
		c.Kind, c.Parts, plural = Deck, count(before), false
	case c.Kind == "", noun == "excel" && !s.is(i+1, "file", "version"):
		return c, false
	}
	for j := i - 1; j >= i-4 && !l.determiners[s.word(j)] && !l.prepositions[s.word(j)] && !s.isBreak(j); j-- {
		if n := count(s.word(j)); partsOf(s.word(j+1)) == c.Kind {
			c.Parts = max(c.Parts, n)
		} else if plural && n > 1 && !strings.HasSuffix(s.word(j+1), "page") {
			c.Files = n
		}
	}
	return c, s.endsPhrase(i)
}

func (s sentence) endsPhrase(i int) bool {
	l := english()
	next := s.word(i + 1)
	_, isVerb := l.verbs[next]
	return s.isBreak(i+1) || next == "," || s.isFile(i+1) || isVerb || strings.HasSuffix(next, "ly") || strings.HasSuffix(next, "ing") && next != "briefing" ||
		s.has(i+1, i+2, l.afterHead, l.prepositions, l.stops, l.auxiliaries, l.ready, l.determiners)
}

// role is the part that a phrase plays after a verb.
type role uint8

const (
	direct role = iota
	destination
	// origin is what something was taken out of.
	origin
	unrelated
)

// active reads what the writer says that it did with the verb at i.
func (s sentence) active(i int, v verb) []Claim {
	// "The deck I built has six slides."
	subject := s.skipAdverbs(i - 1)
	for s.is(subject, "i", "we", "have", "that", "which") {
		subject--
	}
	if c, found := s.targetAt(subject); found && v.object != none && !s.isBreak(subject+1) && s.is(subject+1, "i", "we", "that", "which") {
		c.Action = v.object
		s.describeFrom(i+1, &c)
		return []Claim{c}
	}
	// "The tracker I built has four sheets" names no kind of file, but its parts tell.
	if s.word(i+1) == "has" && v.object == Made && s.is(subject-1, "the", "this", "your") && count(s.word(i+2)) > 0 && partsOf(s.word(i+3)) != "" {
		return []Claim{{Action: Changed, Kind: partsOf(s.word(i + 3)), Parts: count(s.word(i + 2))}}
	}
	found := s.objects(i+1, v)
	if len(found) == 0 && s.is(i, "corrected", "fixed", "updated", "edited", "revised", "rewrote", "replaced") && s.word(i+1) != "my" && !s.hasFileAfter(i) {
		return s.opened(i)
	}
	return found
}

// opened returns the file of "I went through plan.docx and corrected the dates", given the place of the second verb.
func (s sentence) opened(verbAt int) []Claim {
	for i := range verbAt {
		isOpened := s.word(i-1) == "opened" || s.is(i-1, "through", "into") && s.word(i-2) == "went"
		if c, found := s.targetAt(i); found && isOpened && c.Name != "" && !s.says("copy", "below", "summary", "notes") {
			c.Action = Changed
			return []Claim{c}
		}
	}
	return nil
}

// objects reads the phrases after a verb, as far as its clause goes.
func (s sentence) objects(from int, v verb) []Claim {
	l := english()
	var found []Claim
	part, sources := direct, 0
	for i := from; i < len(s.tokens); i++ {
		_, isVerb := s.verbAt(i)
		word := s.word(i)
		if isVerb && s.is(s.skipAdverbs(i-1), "and", ",", ":") || l.auxiliaries[word] || l.negations[word] || l.modals[word] && word != "plan" ||
			l.stops[word] && (word != "it" || i != from) && (word != "you" || i != from && s.word(i-1) != "for") {
			if n := len(found); n > 0 {
				s.nameFrom(i, &found[n-1])
			}
			break
		}
		if l.edits[strings.TrimSuffix(word, "s")] && part == direct {
			v = verb{object: Changed, places: true}
		}
		part = s.roleAt(i, from, part, v)
		c, isTarget := s.targetAt(i)
		if !isTarget {
			continue
		}
		last := len(found) - 1
		unnamed := last >= 0 && found[last].Name == "" && c.Name != ""
		switch {
		case unnamed && (part == destination || s.is(i-1, "(", ":", ",") && (part == direct || found[last].Kind.covers(c.Kind)) || part == direct && s.word(i-1) != "and"):
			found[last].rename(c, part == destination && v.transfers)
		case last >= 0 && c.noun == "slide" && c.Parts > 0, part == unrelated: // its count is read below
		case part == direct:
			c.Action = s.actionOn(i, from, v, c)
			found, sources = append(found, c), sources+1
		case part == origin && len(found) > 0 && found[0].noun != "slide":
		default:
			if last >= 0 && s.word(i-1) == "in" && s.is(i-3, "to") { // "a link to a.docx in b.docx"
				found = found[:last]
			}
			if v.transfers || part == origin || last >= 0 && found[last].noun == "slide" {
				found = found[min(sources, len(found)):]
			}
			sources, c.Action = 0, Changed
			if v.object == Published || v.object == Staged {
				c.Action = v.object
			}
			found = append(found, c)
		}
	}
	if n := len(found); n > 0 && found[n-1].Parts == 0 {
		s.countFrom(from, &found[n-1], found[n-1].Action == Made || v.object == Changed && !v.transfers)
	}
	return found
}

// rename gives a file that was spoken of by its kind the name that it turns out to have.
func (c *Claim) rename(named Claim, wasSource bool) {
	if c.Kind != named.Kind || c.noun == "slide" && wasSource {
		c.Parts = 0
	}
	c.Name, c.Kind, c.lead, c.Files = named.Name, named.Kind, named.lead, 0
	if wasSource && c.Action != Published {
		c.Action = Changed
	}
}

// nameFrom reads a name that comes after the clause: "I built the deck you wanted — review.pptx".
func (s sentence) nameFrom(from int, c *Claim) {
	for i := from; i < len(s.tokens) && c.Name == ""; i++ {
		if named, _ := s.targetAt(i + 1); s.is(i, "—", ":") && named.Name != "" && c.Kind.covers(named.Kind) {
			c.rename(named, false)
		}
	}
}

// actionOn says what a verb does to its object at i.
func (s sentence) actionOn(i, from int, v verb, c Claim) Action {
	switch {
	case c.noun == "slide" && (v.object == Deleted || v.object == Made && s.has(from, i, class{"new": true, "more": true, "extra": true})):
		return Changed
	case s.is(from-1, "replaced", "swapped") && s.word(i+1) == "with", s.is(from-1, "added", "attached", "put", "dropped", "applied") && s.is(i+1, "to", "as", "from", "on"):
		return none
	case v.object == Made && (c.Name != "" || !s.has(from, i, class{"a": true, "an": true, "new": true}) && c.Files == 0):
		return Changed // "I built the deck" may have built it again over the old one
	}
	return v.object
}

// roleAt says what part the tokens from i on play, given that of those before.
func (s sentence) roleAt(i, from int, part role, v verb) role {
	l := english()
	word := s.word(i)
	switch {
	case s.is(i, "and", "plus") && s.is(i+1, "a", "an"), s.word(i) == "," && s.is(i+1, "a", "an") && part == direct:
		return direct
	case word == ":" && !s.isFile(i+1) && i > from:
		return unrelated
	case !l.prepositions[word]:
		if i > from && strings.HasSuffix(word, "ing") && (s.word(i-1) == "," || s.endsTarget(i-1) || isReading(word)) {
			return unrelated
		}
		return part
	case word == "of" && (s.is(i-1, "most", "all", "much", "part", "rest", "half", "some", "got-rid", "took-care") || v.object == Changed && v.transfers && !v.places):
		return part
	case s.is(i, "called", "named", "titled", "into", "onto"), word == "as" && (s.isFile(i+1) || s.is(i+1, "a", "an")):
		return destination
	case word == "to" && v.places && s.word(i-1) != "next" && (part != unrelated || v.transfers) && !s.isInfinitive(i):
		return destination
	case s.is(i, "in", "at", "under", "inside", "within", "across", "throughout") && (part != unrelated || word == "throughout") && !s.says("into") && (v.object != none || s.is(from-1, "recorded", "captured", "documented", "left")):
		if v.object == Deleted {
			return origin
		}
		return destination
	case word == "on" && s.word(i-1) == "touches", word == "on" && partsOf(s.word(i+1)) == Deck && v.object == Changed && part == direct:
		return destination
	case word == "from" && v.object == Deleted:
		return origin
	case word == "with" && s.is(from-1, "replaced") && s.isFile(i-1):
		return destination
	}
	return unrelated
}

func (s sentence) endsTarget(i int) bool {
	_, found := s.targetAt(i)
	return found
}

// isInfinitive tells the "to" of "to match the report" from that of "to the report".
func (s sentence) isInfinitive(i int) bool {
	return !english().determiners[s.word(i+1)] && !s.endsTarget(i+1) && (english().determiners[s.word(i+2)] || s.isFile(i+2) && s.word(i+1) != "file" && s.beforeName(i+2) > i)
}

// beforeName returns the token before a file's name. Words with capitals just before it are likely to be part of the name.
func (s sentence) beforeName(i int) int {
	words := strings.Fields(strings.TrimSuffix(s.tokens[i].lead, s.tokens[i].name))
	for i > 1 && len(words) > 0 && strings.ToLower(words[len(words)-1]) == s.word(i-1) && words[len(words)-1] != s.word(i-1) {
		i, words = i-1, words[:len(words)-1]
	}
	return i - 1
}

// subject reads tokens[from:to] as what a passive verb was done to.
func (s sentence) subject(from, to int, v verb) []Claim {
	within := s
	within.tokens = s.tokens[:to]
	// What stands in a file changes it: "slide 4 of the deck was rewritten". But "the responses in
	// survey.xlsx were compiled" does not.
	if v.object != Deleted && (v.object != Changed || v.places) {
		if end := slices.IndexFunc(within.tokens[from:], func(t token) bool { return t.word == "in" }); end >= 0 {
			within.tokens = s.tokens[:from+end]
		}
	}
	return within.objects(from, verb{object: v.object, transfers: v.transfers && !v.places})
}

// passive reads the verb at i, whose subject is known, with what follows it.
func (s sentence) passive(i int, v verb, subject []Claim) []Claim {
	found := slices.Clone(subject)
	for n := range found {
		if v.object != Made {
			found[n].Action = min(max(found[n].Action, v.object), max(v.object, Changed))
		}
	}
	after := s.objects(i+1, verb{places: v.places, transfers: true, object: min(v.object, Exists)})
	if v.object == Deleted {
		after = s.objects(i+1, v)
	}
	for _, c := range after {
		last := len(found) - 1
		switch {
		case c.Action == none, c.noun == "slide":
		case last >= 0 && found[last].Name == "" && c.Name != "" && (c.Action == Changed || found[last].Kind.covers(c.Kind)):
			found[last].rename(c, v.transfers)
		case c.Action == Changed && v.transfers && v.places:
			found = []Claim{c}
		case c.Action == Changed, last < 0 && s.word(i+1) == ":" && v.object != none:
			c.Action = max(c.Action, min(v.object, Changed))
			found = append(found, c)
		}
	}
	if n := len(found); n > 0 && found[n-1].Parts == 0 {
		s.countFrom(i+1, &found[n-1], v.object == Made || v.object == Changed && (v.places || !v.transfers))
	}
	return found
}

// countFrom looks for how many slides or sheets a file has. "With 2 slides" gives
// that of a file that was made, but of one that was edited it may give the new ones.
func (s sentence) countFrom(from int, c *Claim, made bool) {
	for i := from; i < len(s.tokens); i++ {
		n := count(s.word(i))
		if n == 0 || partsOf(s.word(i+1)) != c.Kind {
			continue
		}
		whole := s.is(i-1, "(", "has", "contains", "now", "|") || s.word(i-2) == "there" && s.says("total", "all") ||
			s.word(i-1) == "to" && s.is(i-2, "runs", "comes") || s.word(i+2) == "in" && s.is(i+3, "all", "total") || made && s.is(i-1, "with", ":", "—", ",", "containing", "of", "across", "is")
		_, isVerb := s.verbAt(i + 2)
		goesOn := s.is(i+2, "and", "plus") && partsOf(s.word(i+5)) == c.Kind || s.is(i+2, "plus", "were", "are", "per", "each")
		if whole && !isVerb && !goesOn {
			c.Parts = n
		}
		return
	}
}

// describe reads a sentence that goes on about the last file: "It has 12 slides."
func (s sentence) describe(c *Claim) {
	if c.Parts == 0 && partsOf(s.word(0)) == c.Kind && strings.HasSuffix(s.word(0), "s") && s.word(1) == ":" && s.isBreak(3) { // "Slides: 8"
		c.Parts = count(s.word(2))
	}
	if last, found := s.targetAt(1); s.is(0, "it", "there") || s.word(1) == "total" && s.says("it") || found && last.Name == "" && last.Kind == c.Kind && s.word(0) == "the" {
		s.describeFrom(1, c)
	}
}

func (s sentence) describeFrom(i int, c *Claim) {
	if c.Parts == 0 && !s.asks && !s.has(0, len(s.tokens), english().modals, english().negations) {
		s.countFrom(i, c, false)
	}
}
