package claims

import "slices"

// readCounts gives each "six slides" of a clause to the file that has them.
func (r *reader) readCounts(c, before *clause) {
	w := c.words()
	for i := range w {
		n, kind, end := w.countAt(i)
		if n == 0 {
			continue
		}
		// "I built a tracker with four sheets" tells its kind by its parts. Programs have tabs too.
		isKnown := singular(w.at(end-1)) != "tab" || r.work.says("model", "tracker", "budget", "forecast")
		if r.latest[kind] == nil && len(r.sentence.files()) <= len(w.part(end-1, end).files()) && len(r.work) > 0 && !r.work.has(english().sketches) && isKnown && c.countsAll(w, i, end) {
			r.latest[kind] = &Claim{Kind: kind, noun: "slide"}
			r.claim(r.latest[kind], Changed)
		}
		if f := r.ownerOf(c, before, w[:end], i, kind); f != nil && f.Parts == 0 {
			switch isPart := f.isPart && c.voice != state || r.sentence.countsPart(w, i, end); {
			case c.countsAll(w, i, end):
				f.Parts, f.atLeast = n, isPart && !w.is(end, "altogether", "total", "long")
			case i == len(c.subject)+len(c.helpers) && (verbOf(c.verb) == adds || verbOf(c.verb) == makes):
				f.Parts, f.atLeast = n, isPart || verbOf(c.verb) == adds || len(r.sentence.files()) > 1 || w.is(end, "on", "for")
			}
		}
	}
	// "Slides: 8"
	if before != nil && before.verb == "" && c.verb == "" && len(c.rest) == 1 && c.link == ":" && before.rest.last() != singular(before.rest.last()) &&
		(len(before.rest) == 1 || before.rest.at(0) == "total") {
		if f := r.latest[partsOf(before.rest.last())]; f != nil && f.Parts == 0 {
			f.Parts = count(c.rest.at(0))
		}
	}
}

// countAt reads "six slides", "six clear slides" or "a six-slide deck", and gives the token after it.
func (w words) countAt(i int) (n int, kind Kind, end int) {
	if n, kind = partsIn(w.at(i)); n > 0 {
		return n, kind, i + 1
	}
	if n = count(w.at(i)); n == 0 || partsOf(w.at(i-1)) != "" {
		return 0, "", 0
	}
	for end = i + 1; end <= i+3 && (w.isPlain(end) || isAdverb(w.at(end))) && count(w.at(end)) == 0; end++ {
		if kind = partsOf(w.at(end)); kind != "" && (n == 1 || w.at(end) != singular(w.at(end))) && !w.is(end-1, "balance", "fact", "cheat", "style", "term") {
			return n, kind, end + 1
		}
	}
	return 0, "", 0
}

// ownerOf finds the file that the count at w[i:] is of.
func (r *reader) ownerOf(c, before *clause, w words, i int, kind Kind) *Claim {
	if c.voice == foreign && !c.subject.is(0, "it", "which") {
		return nil
	}
	var named *Claim
	for j := i - 1; j >= 0; j-- {
		switch f := w.fileAt(j); {
		case f == nil || f.Kind != kind:
		case f.becomes != nil && f.becomes.Kind == kind:
			return f.becomes
		case f.Action != none || j == i-2 && !r.isLatest(f):
			return f
		case !r.isLatest(f):
			named = f
		}
	}
	switch slides := w.fileAt(len(w) - 1); {
	case named != nil:
		return named
	case slides != nil && slides.becomes != nil:
		return slides.becomes
	case slides != nil && slides.Action != none:
		return slides
	case c.verb == "":
		// Not the "2 slides" of "Pricing: 2 slides".
		if before != nil && before.verb == "" && len(before.rest.files()) == 0 && !before.rest.says("total", "length", "size", "contents", "done") {
			return nil
		}
		if i > 0 && len(w[:i].files()) == 0 && !w.is(i-1, "with", ",", "the") {
			return nil
		}
	case c.subject.is(0, "which"):
		if len(r.antecedent) == 0 && c.link != "which" {
			return nil
		}
	case c.voice == own || c.voice == passive:
		if len(r.focus) == 0 && c.terse && verbOf(c.verb) != makes {
			return nil
		}
	case c.subject.is(0, "there", "that", "this") && slices.ContainsFunc(r.claims, func(f *Claim) bool { return f.Kind == kind && f.Name != "" && f != r.latest[kind] }):
		return nil // it may count the parts of several
	case len(c.subject.files()) == 0 && !c.subject.is(0, "it", "there", "that", "this") && !c.subject.says("result", "total") && (before == nil || !before.aside):
		return nil
	}
	return r.latest[kind]
}

// isLatest reports whether a mention such as "the deck" goes back to the last file of its kind.
func (r *reader) isLatest(f *Claim) bool {
	return r.latest[f.Kind] != nil && f.Name == "" && !f.old && (!f.indefinite || f.fresh)
}

// countsAll reports whether the count at w[i:end] stands where that of a whole file does.
func (c *clause) countsAll(w words, i, end int) bool {
	before, v := w.skipAdverbs(i-1), verbOf(c.verb)
	isAttribute := end == i+1
	switch {
	case w.is(end, "altogether", "total", "long"):
		return v != adds && v != deletes && v != edits || w.at(before) == "," || w.at(before) == "("
	case w.at(i-1) == "all":
		return true
	case isAttribute:
		return c.voice == state && i > len(c.subject) || c.verb == "" || w.is(before-1, "as", ",", "(")
	case w.at(before) == "to":
		return w.fileAt(before-1) != nil && (v == edits || c.verb == "kept") || w.is(before-1, "it", "total", "down", "up", "runs", "comes", "came") || w.part(before-3, before).says("from") && v != adds
	case i < len(c.subject):
		return w.at(before) == "(" || before == 0 && w.is(0, "the", "its") && (c.voice != passive || v == makes)
	case c.voice == state:
		return before < len(c.subject)+len(c.helpers) && c.verb != "needs" || w.is(before, "with", "of", "(", ",", "at", "across") && c.verb != "looks"
	case c.verb == "":
		return before < 0 || w.is(before, "with", "(", ",") || before == 0 && w.at(0) == "the"
	}
	follows := w.is(before, "with", "(", ",", "containing", "comprising", "across", "spanning") || w.at(before) == "of" && w.fileAt(before-1) != nil ||
		w.at(before) == "into" && (c.voice == passive || w.is(before-1, "deck", "workbook", "spreadsheet", "it"))
	return follows && (v == makes || v == saves || v == converts) || w.at(i-1) == "now"
}

// countsPart reports whether the count at w[i:end] may leave some out: "five content slides", "two tabs for the regions and a summary tab".
func (s sentence) countsPart(w words, i, end int) bool {
	const few = 3
	if end > i+2 && !w.is(i+1, "separate", "total", "different", "distinct") && !isPast(w.at(end-2)) || w.is(end, "each", "per", "were", "are") || isPast(w.at(end)) {
		return true
	}
	// What follows a clause in its sentence is a relative clause as a rule, if no mark parts them.
	isQualified := w.is(end, "on", "for", "about", "of", "with", "in") || end == len(w) && s.says("that", "which", "where")
	if isQualified && (count(w.at(i)) <= few && count(w.at(i)) > 0 || w.at(i-1) == "all") {
		return true
	}
	for j := end; j < len(w) && !w.is(j, "including", "(", "with"); j++ {
		if w.at(j) == "plus" || partsOf(w.at(j)) == partsOf(w.at(end-1)) && end > i+1 || w.at(j) == "and" && w.is(j+1, "a", "an") && w.part(j+2, j+4).says("appendix", "cover", "title") {
			return true
		}
	}
	return false
}
