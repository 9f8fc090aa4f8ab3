package claims

import (
	"slices"
	"strings"
)

// claims returns what the sentence's verbs claim.
func (s sentence) claims() []Claim {
	var found []Claim
	// subject is that of the last passive verb, which "and saved" goes on with.
	var subject []Claim
	for i := range s.tokens {
		v, isVerb := s.verbAt(i)
		before := s.skipAdverbs(i - 1)
		switch {
		case !isVerb:
			found = append(append(found, s.stateAt(i)...), s.havingAt(i)...)
			if s.is(i, "result", "output") && s.word(i+1) == "is" && s.hasFileAfter(i) { // "I filled in form.docx; the result is offer.docx"
				found = slices.DeleteFunc(found, func(c Claim) bool { return c.Action == Changed })
			}
		case s.isOwnAct(i, before):
			found, subject = append(sourcesDropped(found, s, i), s.active(i, v)...), nil
		case s.asks:
		case s.is(before, "and", ",") && subject != nil && len(found) > 0 && found[len(found)-1].Action != none:
			found = append(found, s.passive(i, v, subject)...)
		default:
			if from, to, ok := s.passiveSubject(i, before); ok {
				subject = append([]Claim{}, s.subject(from, to, v)...)
				found = append(found, s.tensed(i, before, s.passive(i, v, subject))...)
			}
		}
	}
	return s.settle(found)
}

// sourcesDropped takes back the claims to have changed a file when the verb at i saves the
// result under another name: "I cleaned raw.csv and wrote the output to clean.csv".
func sourcesDropped(found []Claim, s sentence, i int) []Claim {
	if !s.is(i, "saved", "wrote", "written", "exported", "put", "stored") || !s.is(i+1, "it", "them", "that", "this", "as", "to", "everything") &&
		!s.has(i+1, i+4, class{"result": true, "results": true, "output": true, "rest": true, "copy": true, "version": true}) {
		return found
	}
	return slices.DeleteFunc(found, func(c Claim) bool { return c.Action == Changed && c.Name != "" && s.hasFileAfter(i) })
}

func (s sentence) hasFileAfter(i int) bool { return slices.ContainsFunc(s.tokens[i:], token.isFile) }

// pointedTo reads a sentence that only says where a file is: "it lives at plan.docx", "open plan.docx", "plan.docx (new)".
func (s sentence) pointedTo() []Claim {
	l := english()
	if s.asks || s.has(0, len(s.tokens), l.negations, l.modals, l.conditions) || s.says("save", "create", "make", "name", "call", "export", "rename", "example") {
		return nil
	}
	var found []Claim
	for i := range s.tokens {
		c, _ := s.targetAt(i)
		before := s.beforeName(i)
		pointed := s.is(before, "see", "open", "check", "out", "download") || s.is(before, "at", "in", "as", "under", "called", "named") &&
			s.has(0, i, class{"is": true, "are": true, "lives": true, "sits": true}) && !s.has(0, i, class{"was": true, "were": true})
		switch {
		case c.Name == "" || c.Kind == Other:
		case s.isBreak(i+1) && s.is(i+2, "new") && s.isBreak(i+3):
			c.Action = Changed
			found = append(found, c)
		case s.word(i+1) == "is" && s.says("i") && s.tellsOfPast() && s.says("made", "built", "created", "put-together", "wrote", "drafted") && i == 0:
			c.Action, c.Parts = Changed, s.partsBefore(i+2, c.Kind)
			found = append(found, c)
		case i == 0 && s.word(1) == "(" && count(s.word(2)) > 0 && partsOf(s.word(3)) == c.Kind:
			c.Action, c.Parts = Exists, count(s.word(2))
			found = append(found, c)
		case pointed:
			c.Action = Exists
			s.describeFrom(i+1, &c)
			found = append(found, c)
		}
	}
	return found
}

// partsBefore reads the count of "a 10-slide overview", whose article is token i.
func (s sentence) partsBefore(i int, kind Kind) int {
	if s.is(i, "a", "an") && partsOf(s.word(i+2)) == kind {
		return count(s.word(i + 1))
	}
	return 0
}

func (s sentence) verbAt(i int) (verb, bool) {
	word := s.word(i)
	if s.word(i-1) == "to" && s.is(i-2, "managed", "able") || s.word(i-1) == "did" && s.word(i-2) == "i" {
		word = english().pasts[word]
	} else if s.isMeans(i) {
		word = english().pasts[strings.TrimSuffix(word, "ing")]
	}
	v, found := english().verbs[word]
	if word == "gone" && !s.is(s.skipAdverbs(i-1), "is", "are") || word == "brought" && !s.says("date", "line") {
		return v, false
	}
	if word == "left" && !s.is(i+1, "a", "some", "notes", "comments") || word == "added" && s.word(i+1) == "up" {
		return v, false
	}
	// "Made sure" makes nothing, and "finished reading" finishes no file.
	if next := s.word(i + 1); next == "sure" || next == "use" || s.is(i, "finished", "completed") && isReading(next) {
		return v, false
	}
	return v, found
}

// isMeans reports whether token i is the "-ing" of something that went with the main verb: "by removing", "after building".
func (s sentence) isMeans(i int) bool {
	return strings.HasSuffix(s.word(i), "ing") && (s.is(i-1, "by", "after") || s.word(i-1) == "up" && s.word(i-2) == "ended")
}

// tellsOfPast reports whether the sentence is the writer's account of something that it did, with nothing planned or denied.
func (s sentence) tellsOfPast() bool {
	l := english()
	at := slices.IndexFunc(s.tokens, func(t token) bool { return t.word == "i" })
	if at < 0 || s.asks || s.has(0, len(s.tokens), l.modals, l.negations, l.conditions) {
		return false
	}
	for at++; s.word(at) == "have" || l.adverbs[s.word(at)]; {
		at++
	}
	_, isVerb := l.verbs[s.word(at)]
	return isVerb || strings.HasSuffix(s.word(at), "ed") || s.is(at, "ran", "went", "took", "did")
}

func isReading(word string) bool {
	return slices.Contains([]string{"reading", "reviewing", "checking", "analysing", "analyzing", "going", "looking", "opening", "parsing", "examining", "inspecting", "scanning", "comparing", "auditing", "with"}, word)
}

// tensed weakens a passive that may only describe a file: "the numbers are stored
// in data.xlsx", "the deck was created in Keynote". Before is the place of its auxiliary.
func (s sentence) tensed(i, before int, found []Claim) []Claim {
	isPresent := s.is(before, "is", "are") && s.word(i) != "gone"
	describes := s.is(i, "stored", "set-up", "laid-out", "designed", "formatted", "sorted", "placed", "embedded", "split", "recorded", "built", "made", "compiled", "entered")
	saysHow := s.is(before, "was", "were") && s.is(i+1, "in", "under", "using", "from") && s.word(s.clauseStart(i)) == "the" && !s.hasFileAfter(i) && !s.says("folder")
	for n := range found {
		found[n].Habitual = isPresent
		if isPresent && s.word(i-1) != "now" && (describes && !s.isBreak(i+1) && s.word(i+1) != "and") || saysHow {
			found[n].Action = none
		}
	}
	return found
}

// skipAdverbs returns the nearest token at or before i that bears on a verb after it.
func (s sentence) skipAdverbs(i int) int {
	for {
		switch word := s.word(i); {
		case english().adverbs[word], strings.HasSuffix(word, "ly") && !english().dates[word] && word != "july":
			i--
		case word == "and" && s.word(i-1) == "ahead":
			i -= 3 // went ahead and
		case word == "to" && s.word(i-1) == "managed":
			i -= 2
		case word == "to" && s.word(i-1) == "able" && s.is(i-2, "was", "were"):
			i -= 3
		default:
			return i
		}
	}
}

// clauseStart returns where the clause that token i is in begins.
func (s sentence) clauseStart(i int) int {
	for ; i > 0 && !s.is(i-1, ":", ";", "—", "|", tick, "but", "so", "because", "since", "although", "while"); i-- {
	}
	return i
}

// isSupposed reports whether what stands at token i depends on a condition, or is only wished or reported.
func (s sentence) isSupposed(i int) bool {
	start := s.clauseStart(i)
	phrase := i
	for phrase > start && s.word(phrase-1) != "," {
		phrase--
	}
	// "As you asked, I made it" is a claim, but "once you approve, it is saved" is not.
	return s.has(start, i, english().conditions) || s.word(start) == "according" || s.word(start) == "after" && s.has(start, i+2, class{"is": true, "are": true}) ||
		s.has(phrase, i, english().modals) && !s.is(phrase, "as") && !s.is(i-1, "sure")
}

// isOwnAct reports whether the verb at i is something that the writer says it did.
func (s sentence) isOwnAct(i, before int) bool {
	l := english()
	if s.word(before) == "have" {
		before = s.skipAdverbs(before - 1)
	}
	if s.word(before) == "did" && s.word(before-1) == "i" {
		before--
	}
	switch {
	case s.isMeans(i), s.word(before) == "having":
		return s.tellsOfPast()
	case s.is(before, "i", "we"):
		return !s.isSupposed(before) && !l.auxiliaries[s.word(before-1)]
	case s.asks, s.word(i+1) == "by":
		return false
	case s.is(i, "attached", "enclosed") && s.word(i-1) == "find":
		return true
	case s.is(before, "which", "that", "it") && s.is(i, "produced", "generated", "created", "wrote", "saved", "output", "exported", "built") && s.hasRunBefore(before):
		return true
	case s.is(before, "and", ",", "but") && before > 0:
		// It has the subject of the clause before.
		for j := before - 1; j >= 0; j-- {
			switch _, isVerb := s.verbAt(j); {
			case s.is(j, "i", "we"):
				return !s.isSupposed(j) && (s.word(before) == "but" || !s.has(j, j+4, l.negations, l.modals))
			case s.word(j) == "ran" && s.is(j-1, "script", "program", "export", "build"):
				return !s.isSupposed(j)
			case s.is(j, "you", "he", "she", "they", "it", "which", "who", "that") && !s.is(j+1, "asked", "wanted", "requested") && !l.prepositions[s.word(j-1)] && !s.followsVerb(j),
				l.auxiliaries[s.word(j)] && !s.is(j-1, "i", "we"):
				return false
			case s.isBreak(j-1) && (isVerb || strings.HasSuffix(s.word(j), "ed") || s.is(j, "done", "ran", "read", "took", "ok", "okay", "sure", "yes")):
				return !s.isBreak(i + 1)
			}
		}
		return false
	}
	isDated := s.is(i+1, "in", "on") && (l.dates[s.word(i+2)] || strings.Trim(s.word(i+2), "0123456789") == "") // "Published in 2023, the report"
	return !isDated && s.isBreak(before) && s.word(before) != ")" && !s.isBreak(i+1) && !s.isAdjective(i) && !s.isFile(before-1)
}

// hasRunBefore reports whether the writer has said, before token i, that it ran a program. What that made, the writer made.
func (s sentence) hasRunBefore(i int) bool {
	at := slices.IndexFunc(s.tokens[:i], func(t token) bool { return t.word == "ran" || t.word == "executed" })
	return at >= 0 && (s.is(s.skipAdverbs(at-1), "i", "we", "have") || s.isBreak(at-1)) && !s.isSupposed(at)
}

func (s sentence) followsVerb(i int) bool {
	_, isVerb := s.verbAt(i - 1)
	return isVerb || strings.HasSuffix(s.word(i-1), "ed") || s.is(i-1, "ran", "read")
}

// isAdjective tells the "Updated" of "Updated figures are in the appendix" from that of "Updated the deck".
func (s sentence) isAdjective(i int) bool {
	l := english()
	return !l.determiners[s.word(i+1)] && !s.isFile(i+1) && s.has(i+2, i+4, l.auxiliaries, l.modals)
}

// passiveSubject finds the subject of a participle: that of "the deck has been saved", "deck saved" or "deck.pptx: updated".
func (s sentence) passiveSubject(i, before int) (from, to int, ok bool) {
	l := english()
	to = before + 1
	switch {
	case s.word(before) == "been" && s.is(s.skipAdverbs(before-1), "has", "have", "is"):
		to = s.skipAdverbs(before - 1)
	case s.is(before, "is", "are", "was", "were", "got"):
		if to = before; s.is(i, "published", "released") && s.word(i-1) != "now" && !s.isBreak(i+1) {
			return 0, 0, false // so are other people's reports
		}
	case s.isBreak(before) && before > 0:
		for to = before; to > 0 && s.isBreak(to-1); {
			to--
		}
		if !s.isFile(to-1) && !s.isBreak(i+1) {
			return 0, 0, false
		}
	case !s.isBreak(i+1) && (!s.is(i+1, "to", "as", "at", "with", "and", "successfully", ",", "in", "for") || l.determiners[s.word(s.clauseStart(i))]):
		return 0, 0, false
	}
	if s.word(to-1) == "and" { // "it got a new title and has been saved"
		if _, named := s.targetAt(s.subjectStart(to - 1)); named {
			to = s.subjectStart(to-1) + 1
		}
	}
	from = s.subjectStart(to)
	byAnother := slices.ContainsFunc(s.tokens[i:min(i+6, len(s.tokens))], func(t token) bool { return t.word == "by" }) && !s.says("me")
	isDated := s.has(to, i+4, l.dates) && !s.is(i+1, "with", "to", "for") || s.is(i+1, "in", "on") && strings.Trim(s.word(i+2), "0123456789-/") == ""
	return from, to, from < to && !byAnother && !isDated && !s.isSupposed(to) && !s.has(from, to, l.negations, l.auxiliaries) &&
		!s.is(from, "this", "that", "you", "someone") && !s.has(from, to, class{"original": true, "existing": true, "source": true})
}

// subjectStart returns where a subject that ends before token to begins.
func (s sentence) subjectStart(to int) int {
	start := s.clauseStart(to)
	for i := to - 1; i > start; i-- {
		// "A, B and C were saved" is one subject, but "A was read, and B was saved" has two.
		if s.is(i, ",", "and") && (s.has(start, i, english().auxiliaries, class{"i": true, "we": true, "you": true}) || !s.namesTarget(start, i)) {
			return i + 1
		}
	}
	return start
}

func (s sentence) namesTarget(from, to int) bool {
	for i := from; i < to; i++ {
		if _, found := s.targetAt(i); found {
			return !english().prepositions[s.word(from)]
		}
	}
	return false
}

// stateAt reads "the deck is ready", "the deck now shows", "here is the deck" and "you will find it in deck.pptx".
func (s sentence) stateAt(i int) []Claim {
	l := english()
	before := s.skipAdverbs(i - 1)
	switch {
	case s.asks:
	case l.ready[s.word(i)] && !s.isSupposed(i) && s.word(i+1) != "up" && s.word(i+2) != "be" && (s.word(i+1) != "in" || s.hasFileAfter(i) || s.says("folder")):
		to := before
		if !s.is(before, "is", "are") {
			if to++; !s.isBreak(i+1) && !s.is(i+1, "for", "at", ",") {
				return nil
			}
		}
		if from := s.subjectStart(to); !s.has(from, to, l.negations, l.auxiliaries) && (s.word(i) != "set" || s.word(i-1) == "all") {
			finished := verb{object: Changed, places: true}
			if subject := s.subject(from, to, finished); len(subject) > 0 {
				return s.passive(i, finished, subject)
			}
		}
	case s.word(i) == "now" && s.is(i+1, "shows", "show", "has", "have", "includes", "include", "contains", "contain", "reflects", "reflect", "uses", "says", "reads") &&
		s.word(i+2) != "been" && !s.isSupposed(i):
		found := s.subject(s.subjectStart(i), i, verb{object: Changed, transfers: true})
		if len(found) == 1 {
			s.describeFrom(i, &found[0])
		}
		return found
	case s.is(i, "is", "are") && s.is(i-1, "here", "attached", "enclosed"), s.word(i) == "go" && s.word(i-2) == "here":
		for i+1 < len(s.tokens) && s.is(i+1, "—", ",", ":") {
			i++
		}
		found := s.objects(i+1, verb{object: Changed})
		return slices.DeleteFunc(s.onlyShown(found), func(c Claim) bool { return c.Name == "" && (c.Kind == Document || s.inLongReply) })
	case s.word(i) == "live" && s.word(i-1) == "now" && s.is(i-2, "is", "are") && !s.is(i+1, "in", "at", "under") && !s.isSupposed(i):
		return s.subject(s.subjectStart(i-2), i-2, verb{object: Changed, transfers: true})
	case s.word(i) == "date" && s.word(i-2) == "up" && s.word(i-3) == "now" && !s.isSupposed(i):
		return s.subject(s.subjectStart(i-4), i-4, verb{object: Changed, transfers: true})
	case s.word(i) == "release" && s.word(i-2) == "published" && s.isOwnAct(i-2, s.skipAdverbs(i-3)):
		return []Claim{{Action: Published, Kind: Other}}
	case s.word(i) == "find" && s.is(i-1, "will", "can") && s.word(i-2) == "you", s.word(i) == "available" && s.is(before, "is", "are"):
		return slices.DeleteFunc(s.onlyShown(s.objects(i+1, verb{object: Changed})), func(c Claim) bool { return c.Name == "" })
	}
	return nil
}

// havingAt reads the ways of saying that a file is there: "you now have a deck", "the deck exists".
func (s sentence) havingAt(i int) []Claim {
	l := english()
	if s.asks || !s.is(i, "now", "exists", "waiting", "with", "got", "gave") || s.isSupposed(i) || s.has(s.clauseStart(i), i+2, l.negations) {
		return nil
	}
	isMine := s.word(s.skipAdverbs(i-1)) == "i" || s.word(i-1) == "have" && s.word(i-2) == "i"
	made := verb{object: Changed}
	switch {
	case s.word(i) == "now" && s.word(i+1) == "have" && s.is(i-1, "you", "we") && s.is(i+2, "a", "an"):
		return s.objects(i+2, made)
	case s.word(i) == "now" && s.is(i-1, "is", "are") && s.word(i-2) == "there" && !s.has(i, i+3, l.negations):
		return s.objects(i+1, made)
	case s.word(i) == "with" && s.is(i-1, "done") && s.word(s.skipAdverbs(i-2)) == "is" && s.word(s.skipAdverbs(i-2)-1) == "i":
		return slices.DeleteFunc(s.objects(i+1, made), func(c Claim) bool { return c.Name != "" || c.Kind != Deck }) // the others may only have been read
	case s.word(i) == "got" && isMine && s.says("ready", "done", "finished"), s.word(i) == "gave" && isMine && s.says("new", "fresh", "makeover", "facelift"):
		return s.objects(i+1, made)
	case s.word(i) == "exists", s.word(i) == "waiting" && s.word(i-1) == "is" && s.word(i+2) == "you" && s.says("folder"):
		to := i
		if s.word(i) == "waiting" {
			to--
		}
		found := s.subject(s.subjectStart(to), to, verb{object: Changed, transfers: true})
		for n := range found {
			found[n].Action = Exists
			s.describeFrom(i, &found[n])
		}
		return found
	}
	return nil
}

// onlyShown weakens the claims to named files, which may have been pointed out and not made.
func (s sentence) onlyShown(found []Claim) []Claim {
	for i := range found {
		if found[i].Name != "" && !s.says("new", "updated", "revised", "finished", "final", "completed") {
			found[i].Action = Exists
		}
	}
	return found
}

// settle drops what is said of a text in the reply itself, and gives a file's kind its name.
func (s sentence) settle(found []Claim) []Claim {
	ofFile := s.says("saved", "exported", "file", "folder", "published", "deleted", "staged")
	inline := s.says("below", "above", "inline") && !ofFile
	return slices.DeleteFunc(slices.Clone(found), func(c Claim) bool {
		if c.Name != "" || c.Action == none {
			return c.Action == none
		}
		mayBeReply := c.Kind == Document && !ofFile && (s.inLongReply || s.word(len(s.tokens)-1) == ":")
		return inline || mayBeReply || slices.ContainsFunc(found, func(named Claim) bool {
			return named.Name != "" && named.Action >= Changed && c.Kind.covers(named.Kind) && c.Parts == 0 && c.Files == 0
		})
	})
}

// vouches reports whether the sentence says that the numbers all have sources.
func (s sentence) vouches() bool {
	l := english()
	numbers := class{"number": true, "numbers": true, "figure": true, "figures": true, "data": true, "statistics": true, "stats": true, "values": true, "everything": true}
	for i := range s.tokens {
		isSourced := s.is(i, "sourced", "cited", "referenced", "traceable", "traced", "verified", "fact-checked") ||
			s.is(i, "source", "sources", "citation", "citations") && s.has(i-4, i, class{"has": true, "have": true, "backed": true, "tied": true, "from": true})
		if isSourced && s.has(i-8, i+3, numbers) {
			start := s.clauseStart(i)
			return !s.asks && !s.isSupposed(i) && !s.has(start, i+3, l.negations, class{"some": true, "most": true, "only": true, "few": true}) && !s.says("except")
		}
	}
	return false
}

// isPending reports whether the sentence tells of an approval that is still to come.
func (s sentence) isPending() bool {
	return s.says("staged", "staging", "approve", "approval", "approving", "proposed", "proposal", "sign-off", "inbox") ||
		s.says("pending", "awaiting", "awaits", "waiting", "waits") && s.says("review", "release", "you", "your") || s.says("release") && s.says("prepared")
}
