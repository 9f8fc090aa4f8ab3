package claims

import "slices"

// act reads what is said to have been done. The subject of a passive is read as the object of an active.
func (r *reader) act(c *clause) {
	if at := slices.IndexFunc(c.rest, func(t token) bool { return t.word == "to" }); at >= 0 && (c.verb == "used" || c.verb == "ran") && verbOf(pastOf(c.rest.at(at+1))) > looks {
		c.verb, c.rest = pastOf(c.rest.at(at+1)), c.rest[at+2:] // "I used pandas to write a.csv"
	}
	v := verbOf(c.verb)
	phrases := phrasesOf(c.rest)
	if c.voice == passive {
		if c.hasAgent() {
			return
		}
		phrases = slices.Concat(phrasesOf(c.subject), phrases)
	}
	object := phrases[0].words
	objects := objectsOf(phrases)
	if len(objects) == 1 && objects[0].plural && len(phrases) > 1 && phrases[1].preposition == "(" && phrases[1].isFile(0) { // "two files (a.csv and b.csv)"
		objects = phrases[1].files()
	}
	switch {
	case object.says("suggested", "recommended", "possible"):
		return
	case c.verb == "named" || c.verb == "called" || c.verb == "titled":
		r.name(r.referents(c, object), c.rest.files())
		return
	case object.isOfChanges() && v != unknown && v != looks && v != publishes && v != stages && v != deletes:
		v = edits
	case c.verb == "brought" && c.rest.says("up-to-date", "line"), (c.verb == "gave" || c.verb == "given") && c.rest.says("new", "fresh", "makeover", "refresh", "polish", "overhaul"), c.verb == "got" && c.rest.has(english().ready):
		v = edits
	case c.verb == "included" && len(objects) > 0 && objects[0].indefinite && len(phrases) == 1:
		v = saves
	case c.verb == "left" && object.is(0, "a", "some", "notes", "comments"):
		v = adds
	case c.verb == "moved" && c.rest.says("trash", "bin"), c.verb == "dropped" && len(objects) > 0 && objects[0].isPart,
		(c.verb == "redacted" || c.verb == "cut") && len(objects) == 0 && c.rest.says("from") && !c.rest.says("to"):
		v = deletes
	case c.verb == "submitted" && c.rest.says("approval"):
		v = saves
	case v == edits && len(objects) == 0 && len(phrases) > 1 && phrases[1].preposition == "(" && len(phrases[1].words) == 1 && phrases[1].isFile(0): // "your CV (cv.docx)"
		objects = phrases[1].files()
	}
	isImplied := len(objects) == 0
	if isImplied {
		objects = r.referents(c, object)
	}
	r.focus = objects
	to, within, sure := placesOf(c, v, phrases, len(objects) > 0 && !isImplied && !objects[0].isPart)
	switch v {
	case looks:
		const remembered = 10
		r.looked = append(r.looked[max(len(r.looked)-remembered, 0):], objects...)
		r.ran = r.ran || c.verb == "ran"
	case unknown:
		r.ran = r.ran || c.verb == "executed"
		for _, f := range to {
			if f.Name != "" || f.indefinite {
				r.claim(f, Changed)
			}
		}
		r.point(within)
	case deletes:
		r.delete(phrases, objects, within)
	case publishes, stages:
		r.release(c, v, object, slices.Concat(objects, to, within))
	default:
		r.write(c, v, writing{phrases: phrases, objects: objects, to: to, within: within, sure: sure, isImplied: isImplied})
	}
	if len(r.focus) == 0 {
		r.container = within
	}
}

// hasAgent reports whether a passive says that someone else did it. Things are also sorted "by region".
func (c *clause) hasAgent() bool {
	w := c.rest
	return w.says("outside", "elsewhere", "externally") || slices.ContainsFunc(phrasesOf(w), func(p phrase) bool {
		return p.preposition == "by" && len(p.words) > 0 && !p.says("me") && (p.words[0].capital || !p.isPlain(0) || p.says("someone", "hand") || verbOf(c.verb) == makes)
	})
}

func (w words) isOfChanges() bool { return english().changes[singular(w.last())] }

// referents returns the files that "it" or "them" stands for, or an object that is left out.
func (r *reader) referents(c *clause, object words) []*Claim {
	switch {
	case len(object) == 0 && c.aside && c.voice == own, object.at(0) == "which":
		return r.antecedent
	case len(object) == 0:
		// "I built the deck, saved as a.pptx", "a.pptx: updated"
		return slices.DeleteFunc(slices.Clone(r.topic), func(f *Claim) bool { return f.Action == none && !f.alone })
	case object.is(0, "it", "them", "they", "both") && !object.isPlain(1):
		return r.topic
	}
	return nil
}

// placesOf finds the files that something went to, and those that it was done in.
// Sure says that the latter go with the verb, as they may not in "a chart of the sales in data.xlsx".
func placesOf(c *clause, v verb, phrases []phrase, hasObject bool) (to, within []*Claim, sure bool) {
	object := phrases[0].words
	sure = true
	// Blocked says that what comes next is about something else, and isOpen that within may yet be bettered.
	blocked, isOpen := false, false
	isSwap := c.verb == "replaced" || c.verb == "swapped" || c.verb == "swapped-out"
	for i, p := range phrases[1:] {
		files := p.files()
		switch p.preposition {
		case purpose:
			if p.is(0, "find", "see", "check", "compare", "identify") {
				return to, within, false
			} else if len(files) > 0 && v == edits && p.is(0, "produce", "create", "make") && files[0].Kind != Other && hasObject {
				return files, nil, true
			} else if len(files) > 0 || v != makes && v != saves && v != converts {
				return to, within, sure
			}
			blocked = true
		case "into", "onto":
			to = append(to, files...)
		case "as":
			blocked = blocked || len(p.words) == 0
			if len(files) > 0 && v != unknown && (files[0].Name != "" || !p.is(0, "the", "your")) {
				to = append(to, files...)
			}
		case "to":
			isLink := c.verb == "set" || phrases[i].says("link", "links", "reference", "references", "path", "pointer", "hyperlink", "citation", "similar", "compared", "equivalent")
			if !isLink && (v != edits && v != unknown && v != deletes || object.isOfChanges() || len(files) > 0 && files[0].Parts > 0) && (!blocked || v != makes) {
				to = append(to, files...)
			}
			sure = sure && (len(within) > 0 || v != edits || object.isOfChanges() || !p.is(0, "the", "those", "that")) // "changed it to the value in a.xlsx"
		case "in", "at", "under", "inside", "within", "across", "throughout":
			if isSwap && len(files) > 0 {
				return nil, files, true
			} else if !blocked && len(to) == 0 && (len(within) == 0 || isOpen && len(files) > 0) {
				within = files
			}
		case "of", "on":
			// A part of a file, but not "a summary of the report".
			if len(files) > 0 && !blocked && !hasObject && p.isWholeOf(phrases[i], v) && len(to) == 0 && (len(within) == 0 || within[0].isPart) {
				within, isOpen = files, true
			} else if len(within) == 0 {
				sure = sure && (v == edits || v == deletes) && len(files) == 0
			}
		case "from":
			if blocked = blocked || v != deletes && !c.rest.says("to"); v == deletes && len(files) > 0 {
				return nil, files, true
			}
		case "with", "for":
			if isSwap && hasObject {
				to = append(to, files...)
			}
			blocked = blocked || len(files) > 0 || p.preposition == "with" && !isSwap && v == edits
			sure = sure && (len(within) > 0 || v != makes && (v != adds || !p.is(0, "the")))
		case "(":
			if before := phrases[i]; (before.preposition == "into" || before.preposition == "as") && len(before.files()) == 0 && p.isFile(0) {
				to = append(to, files...)
			}
		case "":
		default:
			blocked = blocked || p.preposition != "by"
		}
	}
	return to, within, sure
}

// isWholeOf reports whether the file in an "of" or "on" phrase is what the phrase before is a part of:
// "the title of the report" and "on slide 4", but not "a summary of the report".
func (p phrase) isWholeOf(part phrase, v verb) bool {
	f := p.files()[0]
	if f.isPart || len(part.files()) > 0 && part.files()[0].isPart {
		return true
	}
	if f.Kind == Other || part.says("my", "summary", "analysis", "review", "description", "list", "mention", "mentions", "copy", "backup") {
		return false
	}
	return v == edits || v == deletes || p.preposition == "of" && (v == publishes || v == adds && slices.Contains([]string{"to", "at", "in", "on", "into"}, part.preposition))
}

// writing is the files round a verb that writes.
type writing struct {
	phrases             []phrase
	objects, to, within []*Claim
	// sure is as placesOf gives it. isImplied says that the object is a pronoun, or left out.
	sure, isImplied bool
}

func (r *reader) write(c *clause, v verb, w writing) {
	object := w.phrases[0].words
	if len(w.to) > 0 {
		r.writeTo(c, v, w)
		return
	}
	goesElsewhere := slices.ContainsFunc(w.phrases, func(p phrase) bool {
		return !slices.Contains([]string{"", "(", "with", "for", "at", purpose}, p.preposition) && !p.isFolder()
	})
	switch {
	case len(w.objects) == 0, len(w.within) > 0 && w.objects[0].Name != "" && (c.verb == "replaced" || c.verb == "renamed"):
	case w.isImplied && len(object) > 0 && c.voice == own && (v == edits && !slices.Contains(plainEdits, c.verb) || v == adds): // "I loaded it and sorted it" may be in memory
	case v == converts && c.verb != "moved" && c.verb != "renamed" && c.verb != "archived", v == adds && (goesElsewhere || !slices.Contains([]string{"added", "put", "placed", "attached", "dropped", "left"}, c.verb)) && !w.objects[0].isPart && w.objects[0].noun != "slide":
	case v == converts || c.verb == "dropped" || c.verb == "cleaned-up" || c.verb == "replaced" || c.verb == "pruned":
		for _, f := range w.objects {
			if f.orGone = true; f.Name != "" || v != converts {
				r.claim(f, Changed)
			}
		}
	default:
		for _, f := range w.objects {
			if v == makes && f.Name == "" && !f.isPart && f.noun != "slide" && (f.indefinite || f.Files > 0 && !object.says("both", "the", "all")) {
				r.claim(f, Made)
			} else {
				r.claim(f, Changed) // "I built the deck" may have built it again over the old one
			}
		}
	}
	// "I found a typo in plan.docx and fixed it", "In plan.docx, I fixed a typo"
	if len(w.objects)+len(w.within) == 0 && (object.is(0, "it", "them") && slices.Contains(plainEdits, c.verb) || r.isFronted(c) && (v == edits || v == adds)) {
		w.within = r.holder
	}
	switch {
	case len(w.within) == 0:
		r.writeUnnamed(c, v, w)
	case len(w.objects) > 0 && !w.objects[0].isPart && w.sure && v != converts:
		r.name(w.objects, w.within)
	case v == converts && !slices.Contains([]string{"recorded", "captured", "documented", "renamed", "moved"}, c.verb), !w.sure, object.says("my") && v == edits,
		c.voice == passive && v != edits && len(c.rest.files()) == 0,
		w.within[0].Kind == Other && c.verb == "fixed" && object.says("test", "tests", "failure", "failures", "error", "errors", "panic", "crash"): // the cause may be elsewhere
		r.point(w.within)
	default:
		r.rename(w.objects, w.within)
		r.claimAll(w.within, Changed)
		w.within[0].indirect = true
	}
	if len(w.objects) > 0 || len(w.within) > 0 || len(object) == 0 || len(r.topic) == 0 || object.says("my") {
		return
	}
	// "plan.docx: added a summary", "I opened plan.docx and corrected the dates"
	isOpen := c.link != "" && r.topic[0].Name != "" && slices.Contains(r.looked, r.topic[0]) && !r.sentence.says("below", "copy", "notes", "summary", "answer")
	if r.topic[0].alone && v != converts || isOpen && len(r.sentence.files()) == 1 && (slices.Contains(plainEdits, c.verb) || c.verb == "replaced" || c.verb == "filled-in") {
		r.claimAll(r.topic, Changed)
	}
}

// isFronted reports whether the sentence starts by saying which file a clause's deed was done in.
func (r *reader) isFronted(c *clause) bool {
	return r.sentence.at(0) == "in" && (c.link == "," || c.link == unmarked)
}

// plainEdits are the verbs that can only be said of the file itself.
var plainEdits = []string{"updated", "edited", "fixed", "revised", "rewrote", "corrected", "amended", "patched", "refreshed"}

// writeTo reads a verb that has a destination, for which its object is only the source.
func (r *reader) writeTo(c *clause, v verb, w writing) {
	object := w.phrases[0].words
	isResult := w.isImplied && (len(object) == 0 || object.is(0, "it", "them", "everything")) || object.says("result", "results", "output", "copy", "version", "cleaned", "rest", "data")
	if isResult && v != edits && w.to[0].Name != "" && (c.verb == "renamed" || v != converts && v != adds) {
		w.to[0].derived = true
	}
	for _, f := range w.objects {
		switch {
		case c.verb == "renamed" || c.verb == "moved" || v == saves && f.Name != "" && c.verb == "saved":
			f.Action = none
		case f.Name == "" && c.verb != "exported" && v != converts && (v != adds || f.isPart || f.noun == "slide"):
			f.isPart = f.isPart || v == adds
			r.rename([]*Claim{f}, w.to)
		}
	}
	r.claimAll(w.to, Changed)
	r.focus, w.to[0].indirect = w.to, v == adds
}

// writeUnnamed reads the claims that give neither a name nor a kind: "I saved the minutes in your folder".
func (r *reader) writeUnnamed(c *clause, v verb, w writing) {
	if len(w.objects) > 0 || v != makes && v != saves {
		return
	}
	if r.work = w.phrases[0].words; c.aside && len(r.work) == 0 {
		r.work = r.sentence.words
	}
	for _, p := range w.phrases[1:] {
		switch {
		case p.preposition == "(" && p.isFile(0):
			r.claimAll(p.files(), Changed)
		case c.verb == "saved" && p.isFolder() && p.preposition != "from":
			r.claim(&Claim{Kind: Other, noun: "file"}, Changed)
		}
	}
}

func (p phrase) isFolder() bool {
	return p.has(english().places) || len(p.words) == 1 && p.at(0) == opaque && !p.isFile(0) && p.preposition == "in"
}

func (r *reader) delete(phrases []phrase, objects, within []*Claim) {
	object := phrases[0].words
	fromElsewhere := slices.ContainsFunc(phrases, func(p phrase) bool { return p.preposition == "from" && !p.isFolder() })
	switch {
	case len(within) > 0 && (len(objects) == 0 || objects[0].isPart || fromElsewhere):
		r.claimAll(within, Changed)
	case fromElsewhere:
	case len(objects) > 0:
		for _, f := range objects {
			if f.Action == Made || f.Action == Changed { // "I folded a.txt into b.md and deleted it" may mean either
				f.Action, f.orGone, f.IfPresent = Changed, true, true
			} else if f.isPart || f.noun == "slide" {
				r.claim(f, Changed)
			} else {
				// tieout does not see every file go that a command removes.
				f.IfPresent = f.IfPresent || f.Kind == Other
				r.claim(f, Deleted)
			}
		}
	case object.is(0, "it", "them"):
		r.claimAll(r.holder, Changed)
	case len(object) > 0 && len(r.topic) > 0 && r.topic[0].alone:
		r.claimAll(r.topic, Changed)
	}
	if len(objects) == 0 && len(phrases) > 1 && phrases[1].isFile(0) && phrases[1].preposition == "(" { // "the leftovers (a.csv, b.csv)"
		for _, f := range phrases[1].files() {
			f.orGone = true
			r.claim(f, Changed)
		}
	}
}

func (r *reader) release(c *clause, v verb, object words, files []*Claim) {
	action := Published
	if v == stages {
		action = Staged
	}
	if len(files) == 0 && v == publishes && (object.last() == "release" || object.isOfChanges()) {
		files = []*Claim{{Kind: Other, noun: "release"}}
	}
	for _, f := range files {
		// Other people publish reports too.
		if c.voice != passive || f.Name != "" || f.Action != none || v == stages || c.helpers.says("been", "now") || len(c.rest) == 0 || c.terse {
			r.claim(f, action)
		}
	}
}
