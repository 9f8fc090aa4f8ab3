package claims

import (
	"slices"
	"strings"
)

// markFiles gives a file to each name, and to each noun for a kind of file, that is the head of its phrase:
// the "deck" of "the deck is ready", but not that of "a deck outline".
func (w words) markFiles() {
	var last *Claim
	at := 0
	for i := range w {
		c := w.mentionAt(i)
		if c == nil {
			continue
		}
		w.readModifiers(i, c)
		// In "a deck, plan.pptx" and "plan.pptx, a short deck" both are one.
		switch {
		case last != nil && last.Name == "" && c.Name != "" && w[at+1:i].renames(last, c):
			last.identify(c)
		case last != nil && last.Name != "" && c.Name == "" && w.is(at+1, ",", "(") && w.is(at+2, "a", "an", "the") && i-at < 7 &&
			!w[at:i].has(english().prepositions) && (c.Kind == last.Kind || c.isVague() && !w[i:].says("and")):
			if c.Kind == last.Kind {
				last.Parts = c.Parts
			}
		default:
			w[i].file, last, at = c, c, i
		}
	}
}

// renames reports whether a name after these words is that of the file before them.
func (w words) renames(kind, named *Claim) bool {
	switch {
	case len(w) == 0, w.is(len(w)-1, "called", "named", "titled") && len(w) <= 2:
		return true
	case len(w) > 1 || kind.plural:
		return false
	}
	return w.at(0) == "(" && kind.isVague() || w.is(0, ",", "(") && (kind.Kind.covers(named.Kind) || kind.Kind == Other)
}

func (w words) mentionAt(i int) *Claim {
	l := english()
	if t := w[i]; t.isFile() {
		if !w.endsPhrase(i) && !l.containers[singular(w.at(i+1))] && l.nouns[w.at(i+1)] == "" && w.at(i+1) != "'s" {
			return nil
		}
		return &Claim{Name: t.name, Kind: KindOf(t.name), lead: t.lead, linked: t.linked}
	}
	noun, before := singular(w.at(i)), w.at(i-1)
	c := Claim{Kind: l.nouns[noun], noun: noun, plural: noun != w.at(i)}
	_, sized := partsIn(before)
	switch {
	case w.isFile(i - 1), w.at(i) == "docs" && before != "word", w.is(i-1, "their", "his", "her"), w.is(i-2, "their", "his", "her") && w.isPlain(i-1):
		return nil
	case noun == "slide" && count(strings.SplitN(w.at(i+1), "-", 2)[0]) > 0: // "slide 4"
		return &Claim{Kind: Deck, noun: noun, isPart: true}
	case noun == "slide":
		c.Kind, c.isPart, c.plural = Deck, !c.plural, false
	case before == "word" && (c.Kind == Document || l.containers[noun]):
		c.Kind = Word
	case l.nouns[before] != "" && (noun == "file" || noun == "version" || noun == "copy"):
		c.Kind, c.noun = l.nouns[before], before
	case w.is(i-1, "excel", "pdf", "powerpoint", "csv") && (c.Kind == Document || l.containers[noun] || noun == "sheet"):
		c.Kind, c.isPart = l.nouns[before], noun == "sheet"
	case c.Kind == "" && sized != "" && w.isPlain(i) && !l.sketches[noun]: // "a 10-slide overview"
		c.Kind, c.noun = sized, "slide"
	case noun == "page" && (w.is(i-1, "visual", "tieout") || w.is(i-1, "a", "the", "your", "new", "summary", "overview") && !w.is(i+1, "in", "on", "to", "of", "at")):
		c.Kind, c.isPage = Document, w.is(i-1, "visual", "tieout")
	case noun == "file":
		c.Kind = Other
	case w.at(i) == "word" && w[i].capital && w.is(i-1, "to", "as", "in"):
		c.Kind = Word
	case c.Kind == "", noun == "excel" && !w.is(i-1, "to", "as", "in"):
		return nil
	}
	if !w.endsPhrase(i) || w.is(i-1, "i", "we", "you", "will") || before == "to" && c.Kind == Document {
		return nil
	}
	return &c
}

// endsPhrase reports whether no other noun follows token i.
func (w words) endsPhrase(i int) bool {
	l := english()
	next := w.at(i + 1)
	if next == "'s" {
		return false
	}
	if isGerund(next) { // "a deck covering sales", but not "report scheduling"
		return !w.isBreak(i+2) && !w.is(i+2, ",", "and", "in", "for", "so")
	}
	return !w.isPlain(i+1) || isPast(next) && next != "output" || l.ready[next] || l.presents[next] || w.is(i+1, "generation", "creation", "last", "live", "available") ||
		w.isFile(i) && strings.HasSuffix(next, "s") && l.determiners[w.at(i+2)]
}

// readModifiers reads the words before the head at token i.
func (w words) readModifiers(i int, c *Claim) {
	const most = 6
	for j := i - 1; j >= i-most; j-- {
		switch word := w.at(j); word {
		case "a", "an":
			c.indefinite = true
		case "new", "fresh", "brand-new":
			c.indefinite, c.fresh = true, true
		case "updated", "revised", "finished", "completed", "refreshed", "corrected":
			c.fresh = true
		case "old", "older", "original", "existing", "source", "previous", "input", "template", "'s":
			c.old = true
		case "more", "extra", "additional":
			c.isPart = c.isPart || c.noun == "slide"
		case "temporary", "temp", "scratch", "intermediate":
			c.IfPresent = true
		case "both":
			c.Files = 2
		default:
			n, kind := partsIn(word)
			if n == 0 && partsOf(w.at(j+1)) != "" && j+1 < i {
				n, kind = count(word), partsOf(w.at(j+1))
			}
			if pages, found := strings.CutSuffix(word, "-page"); found && c.Kind == Deck {
				n, kind = count(pages), Deck
			}
			if kind == c.Kind {
				c.Parts = n
			} else if count(word) > 1 && j >= i-3 && singular(w.at(j+1)) != "page" {
				c.Files = count(word)
			}
		}
		if !w.isPlain(j) && !isAdverb(w.at(j)) && (w.at(j) != "," || !english().determiners[w.at(j-2)]) || isPast(w.at(j)) && !english().determiners[w.at(j-1)] && w.at(j-1) != "," {
			break
		}
	}
	if !c.plural {
		c.Files = 0
	}
}

// partsIn reads a word such as "ten-slide".
func partsIn(word string) (int, Kind) {
	if at := strings.LastIndexByte(word, '-'); at > 0 && count(word[:at]) > 0 && partsOf(word[at+1:]) != "" {
		return count(word[:at]), partsOf(word[at+1:])
	}
	return 0, ""
}

// phrase is a preposition with the words after it. The object of a verb has none.
type phrase struct {
	preposition string
	words
}

// purpose stands for the preposition of "to match the report" and "showing the totals".
const purpose = "*"

// phrasesOf cuts a subject, or what follows a verb, at its prepositions. The first phrase has none, and may be empty.
func phrasesOf(w words) []phrase {
	l := english()
	phrases := []phrase{{}}
	resume := ""
	for i, t := range w {
		open := &phrases[len(phrases)-1]
		switch {
		case t.word == "to" && w.isInfinitive(i), isGerund(t.word) && t.word != "using" && i > 0 && (w.at(i-1) == "," || w.fileAt(i-1) != nil || l.determiners[w.at(i+1)] || w.isFile(i+1)):
			phrases = append(phrases, phrase{preposition: purpose})
		case l.prepositions[t.word]:
			phrases = append(phrases, phrase{preposition: t.word})
		case t.word == "not":
			phrases = append(phrases, phrase{preposition: "than"})
		case t.word == "(":
			resume, phrases = open.preposition, append(phrases, phrase{preposition: "("})
		case t.word == ")":
			phrases = append(phrases, phrase{preposition: resume})
		case open.preposition != "" && w.isNextObject(i, phrases):
			phrases = append(phrases, phrase{})
		default:
			open.words = append(open.words, t)
		}
	}
	return phrases
}

// objectsOf returns the files that follow no preposition.
func objectsOf(phrases []phrase) (files []*Claim) {
	for _, p := range phrases {
		if p.preposition == "" {
			files = append(files, p.files()...)
		}
	}
	return files
}

// isInfinitive tells the "to" of "to match the report" from that of "to the report".
func (w words) isInfinitive(i int) bool {
	l := english()
	return w.isPlain(i+1) && w.fileAt(i+1) == nil && count(w.at(i+1)) == 0 && !w.is(i+1, "slide", "sheet") &&
		(l.determiners[w.at(i+2)] || w.isFile(i+2) || l.pasts[w.at(i+1)] != "" || w.is(i+1, "match", "use", "include", "reflect", "point", "show", "read", "support"))
}

// isNextObject reports whether token i joins another object to the verb: the "and" of "a deck on sales and a workbook".
func (w words) isNextObject(i int, phrases []phrase) bool {
	open := phrases[len(phrases)-1]
	listsFiles := slices.ContainsFunc(open.files(), func(f *Claim) bool { return f.noun != "slide" })
	if !w.is(i, "and", "plus", ",") || listsFiles || slices.Contains([]string{"(", "from", "using", purpose}, open.preposition) {
		return false
	}
	if w.isFile(i + 1) { // "a.xlsx for the numbers and b.docx for the story"
		return slices.ContainsFunc(phrases[0].words, token.isFile) && w.at(i+2) == phrases[1].preposition
	}
	return w.is(i+1, "a", "an") && (w.at(i) != "," || len(phrases[0].files()) > 0)
}
