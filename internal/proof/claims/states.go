package claims

import "slices"

// describe reads a clause that says how things are.
func (r *reader) describe(c *clause) {
	if c.voice == state {
		r.state(c)
		return
	}
	subjects := phrasesOf(c.subject)[0].files()
	for _, f := range subjects {
		if !f.isVague() && !c.isPresent() {
			r.claim(f, Exists)
		}
	}
	r.focus = subjects
	r.locate(subjects, phrasesOf(c.rest))
}

// describes reports whether a passive may only say how a file is, or how it came to be:
// "the numbers are stored in data.xlsx", "the deck was made for the March meeting".
func (c *clause) describes() bool {
	if c.voice != passive || c.terse || c.helpers.says("now", "just", "successfully", "been") || c.rest.is(0, "successfully", "now") {
		return false
	}
	v := verbOf(c.verb)
	if c.isPresent() && (len(c.rest) == 0 || c.rest.is(0, ",", "and")) {
		return slices.Contains([]string{"set-up", "laid-out", "designed", "formatted", "sorted", "stored"}, c.verb)
	} else if c.isPresent() {
		return v < deletes && !slices.Contains([]string{"saved", "attached", "updated", "refreshed", "fixed", "finished", "completed", "exported", "captured"}, c.verb) &&
			(c.verb != "written" || c.rest.at(0) != "to")
	}
	files := c.subject.files()
	return v == makes && len(files) > 0 && !files[0].indefinite && c.rest.is(0, "in", "for", "from", "using", "under", "on", "with", "to") && len(c.rest.files()) == 0 &&
		!c.rest.has(english().places) && !slices.ContainsFunc(c.rest, func(t token) bool { return partsOf(t.word) != "" })
}

// state reads "the deck is ready", "the deck now shows", "here is the deck" and "it is in deck.pptx".
func (r *reader) state(c *clause) {
	l := english()
	phrases, rest := phrasesOf(c.subject), phrasesOf(c.rest)
	subjects := phrases[0].files()
	if len(subjects) == 0 && len(c.subject) > 0 {
		subjects = r.referents(c, c.subject)
	}
	r.focus = subjects
	isCopula := slices.Contains([]string{"is", "are", "am", "lives", "sits"}, c.verb)
	now := c.helpers.says("now") || c.rest.last() == "now"
	_, within, _ := placesOf(c, edits, phrases, false)
	if len(subjects) == 0 && phrases[0].says("copy", "version") {
		subjects = within
		for _, f := range within {
			f.fresh = f.fresh || phrases[0].says("new", "fresh", "updated", "revised")
		}
	}
	switch {
	case c.verb == "gone", c.helpers.says("no-longer") && (c.verb == "exists" || isCopula && c.rest.has(l.places)):
		isReason := c.link == "since" || c.link == "because" || c.link == "as"
		for _, f := range subjects {
			if f.IfPresent = f.Name != ""; !f.isPart && !c.rest.says("from") && !isReason {
				r.claim(f, Deleted)
			}
		}
	case c.subject.at(0) == "here" || c.verb == "find" && c.subject.at(0) == "you":
		r.show(c, rest)
	case c.subject.is(0, "there", "you", "we", "i"):
		isReady := c.subject.at(0) == "i" && (c.rest.has(l.ready) && c.verb == "have" || c.rest.is(0, "done") && len(rest) > 1 && rest[1].preposition == "with")
		for _, p := range rest[:min(len(rest), 2)] {
			for _, f := range p.files() {
				if p.preposition == "" && now && c.subject.at(0) != "i" && (f.indefinite || f.Name != "") && (isCopula || c.verb == "have") || isReady && (p.preposition == "" || f.Kind == Deck) {
					r.claim(f, Changed)
				}
			}
		}
	case l.ready[c.verb] || isCopula && (l.ready[c.rest.at(0)] || now && c.rest.is(0, "up-to-date", "current")):
		if c.rest.at(2) == "be" || c.rest.says("as-is") || c.rest.at(1) == "in" && len(c.rest.files()) == 0 && !c.rest.has(l.places) {
			return
		}
		if len(subjects) == 0 && len(phrases) > 1 && phrases[1].preposition == "(" && phrases[1].isFile(0) {
			subjects = phrases[1].files()
		} else if len(subjects) == 0 && phrases[0].isOfChanges() {
			subjects, _, _ = placesOf(c, edits, phrases, false)
			subjects = append(subjects, within...)
		}
		for _, f := range subjects {
			// After a review, "it is ready" is only a verdict.
			if f.fresh || now || !slices.ContainsFunc(r.looked, f.mayBe) {
				r.claim(f, Changed)
			}
		}
		r.locate(subjects, rest)
	case isCopula && c.rest.at(0) == "live":
		r.claimAll(slices.Concat(subjects, within), Published)
	case now && !isCopula:
		// One file can come to agree with another, or to lag behind it, by a change to the other.
		others := slices.ContainsFunc(r.sentence.files(), func(f *Claim) bool { return f.Action > Exists && !slices.ContainsFunc(subjects, f.mayBe) })
		if len(subjects) < 2 && !others && c.verb != "needs" && !c.rest.says("stale", "outdated", "wrong") {
			r.claimAll(slices.Concat(subjects, within), Changed)
		}
	case isCopula || c.verb == "exists":
		r.locate(subjects, rest)
		for _, f := range c.rest.files() {
			f.derived = c.subject.says("result", "output", "copy", "version", "revised", "cleaned")
		}
		isHere := c.verb == "exists" || slices.ContainsFunc(rest, func(p phrase) bool { return p.preposition != "from" && p.has(l.places) && p.preposition != "" })
		for _, f := range subjects {
			if isHere && !f.old {
				r.claim(f, f.shown())
			}
		}
		if now && len(rest) > 1 && rest[1].preposition == "in" && (len(rest[0].words) == 0 || rest[0].at(0) == "available") && len(subjects) == 0 {
			r.claimAll(rest[1].files(), Changed)
		}
	}
	for _, f := range subjects {
		if f.Action == none && !r.isLatest(f) && (!f.indefinite || f.fresh) && f.becomes == nil { // only so that a count can be checked
			f.IfPresent = true
			r.claim(f, Exists)
		}
	}
}

// show reads "here is the deck" and "you will find it in deck.pptx".
func (r *reader) show(c *clause, rest []phrase) {
	objects := rest[0].files()
	isRevision := rest[0].says("new", "updated", "revised", "finished")
	if isRevision && len(objects) == 0 && len(rest) > 1 && rest[0].last() == "version" && rest[1].preposition == "of" {
		objects = slices.DeleteFunc(rest[1].files(), func(f *Claim) bool { return f.Name != "" }) // it may be under another name
	}
	for _, f := range objects {
		switch {
		case f.Name != "":
			r.claim(f, f.shown())
		case c.verb == "find":
			if c.rest.has(english().places) {
				r.claim(f, f.shown())
			}
		case !c.opens && !r.long && !f.isVague():
			r.claim(f, Changed)
		}
	}
	r.focus = objects
	r.locate(objects, rest)
	if len(rest) > 1 && rest[1].preposition == "(" {
		r.point(rest[1].files())
	}
	if isRevision && len(rest) > 1 && rest[1].preposition == "in" && rest[1].isFile(0) {
		r.claimAll(rest[1].files(), Changed)
	}
}

// locate reads the words that say which file something is, or is in.
func (r *reader) locate(subjects []*Claim, rest []phrase) {
	for _, p := range rest[:min(len(rest), 3)] {
		files := p.files()
		isKind := len(files) > 0 && files[0].Name == "" && len(subjects) > 0 && subjects[0].Action != none && subjects[0].isVague() && files[0].indefinite
		isName := len(files) > 0 && files[0].Name != "" && (p.preposition != "" || p.fileAt(0) != nil)
		switch {
		case !slices.Contains([]string{"", "(", "in", "at", "as", "under"}, p.preposition):
			return
		case isKind, isName && len(subjects) > 0:
			r.name(subjects, files)
			if r.focus = files; isName {
				r.claimAll(files, subjects[0].shown())
			}
		case isName:
			r.claimAll(files, Exists)
			r.focus = files
		}
	}
}
