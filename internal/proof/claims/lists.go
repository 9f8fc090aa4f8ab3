package claims

import "slices"

// lead is what a heading, a label or a clause says of the files that are listed after it.
type lead struct {
	action Action
	// orGone says that they may have been deleted instead, as under "Files changed".
	orGone bool
	// ofKinds says that it is firm enough for a file that is given only by its kind.
	ofKinds bool
	// silences says that they are things to do, or that were not done, or that someone else did.
	silences bool
	// found says that they were there already, so that "revised budget" only describes one.
	found bool
	// inert says that it has nothing to do with them.
	inert bool
}

// leadOf reads a clause as what brings in a list. Claimed says that it has already told what was done to which file.
func leadOf(c *clause, claimed bool) lead {
	l := english()
	all := c.words()
	switch {
	case c.mood != asserted, c.voice == foreign && !c.subject.says("i"), c.verb == "" && all.has(l.negations), c.voice == passive && c.hasAgent(),
		c.voice != own && all.says("plan", "planned", "next", "todo", "to-do", "remaining", "outstanding", "suggested", "suggestions", "proposed", "recommended", "expected",
			"options", "ideas", "names", "example", "examples", "history", "review", "log", "by", "criteria", "checklist", "agenda") && !all.says("your", "approval") && len(all.files()) == 0,
		c.verb == "" && (all.isHowTo() || all.says("preview", "excerpt", "sample") && len(all.files()) == 0 || all.says("first") && all.is(len(all)-1, "rows", "lines")),
		c.terse && len(c.subject) == 0 && slices.Contains([]string{"planned", "suggested", "proposed", "recommended"}, c.verb) && len(all.files()) == 0:
		return lead{silences: true}
	case all.says("from", "using", "source", "sources", "input", "inputs", "template", "original", "existing", "references", "against"), verbOf(c.verb) == looks:
		return lead{inert: true, found: c.opens && !c.subject.says("we") && (c.verb == "" || verbOf(c.verb) == looks)}
	case c.voice == own || c.voice == passive:
		return leadOfAct(c, claimed)
	case all.says("deliverable", "deliverables", "output", "outputs", "artifacts", "artefacts", "new"):
		return lead{action: Changed}
	case all.says("changes", "edits", "updates"):
		return lead{action: Changed, orGone: true}
	case len(all.files()) > 0 || all.has(l.places) || all.has(l.ready) || all.says("result", "results", "location", "path", "download", "link", "here"):
		return lead{action: Exists, found: all.has(l.places) && !all.says("now")}
	}
	return lead{inert: true}
}

func leadOfAct(c *clause, claimed bool) lead {
	object := phrasesOf(c.rest)[0].words
	if c.voice == passive {
		object = phrasesOf(c.subject)[0].words
	}
	files := object.files()
	isOpen := len(object) == 0 || len(files) > 0 && files[0].Name == "" && !files[0].isPart || english().containers[singular(object.last())] ||
		object.is(len(object)-1, "following", "these", "both", "them", "it", "everything", "things", "items") || count(object.last()) > 0
	switch v := verbOf(c.verb); {
	case v == unknown && c.verb != "done" && c.verb != "did", v == converts && !c.rest.is(len(c.rest)-1, "to", "into", "as"):
		return lead{inert: !claimed, action: Exists}
	case v == publishes && isOpen:
		return lead{action: Published}
	case v == stages && isOpen:
		return lead{action: Staged}
	case v == deletes && isOpen && !c.rest.says("from", "in"):
		return lead{action: Deleted}
	case v == unknown || claimed && len(files) == 0 || len(files) > 0 && files[0].Name != "":
		return lead{action: Exists, inert: v != unknown}
	case isOpen || object.isOfChanges() || v == makes || v == saves:
		return lead{action: Changed, orGone: v == edits || object.isOfChanges(), ofKinds: isOpen && len(files) <= 1 && v == makes && !object.says("outline", "list")}
	}
	return lead{inert: true}
}

// fragment reads words that have no verb: an item under "Files created", the name after "Output:", or "see plan.docx".
func (r *reader) fragment(c *clause, brought lead, next *clause) {
	const longestLabel = 4
	l := english()
	phrases := phrasesOf(c.rest)
	files := objectsOf(phrases)
	if r.focus = files; c.rest.at(0) == "in" && len(c.rest) <= longestLabel {
		r.container = c.rest.files()
	}
	isOrder := l.pasts[c.rest.at(0)] != "" && c.rest.fileAt(0) == nil && (!c.rest.isPlain(1) || c.rest.at(1) == "all") && c.rest.at(1) != "(" && len(c.rest) > 1
	switch {
	case c.rest.has(l.negations) || c.rest.part(1, len(c.rest)).says(doubts...) || next != nil && next.casts():
		return
	case l.pointers[c.rest.at(0)] || c.rest.says("see"):
		r.point(c.rest.files())
		return
	case isOrder, len(files) > 0 && slices.IndexFunc(c.rest, func(t token) bool { return t.file != nil }) > longestLabel:
		return
	case l.ready[c.rest.at(0)] && len(c.rest) == 1 && c.link != "" && len(r.topic) > 0 && r.topic[0].alone && len(r.looked) == 0: // "Deck: done"
		r.claimAll(r.topic, Changed)
	case len(files) == 0 || files[0].Name == "":
		if len(phrases) > 1 && len(phrases[0].words) <= longestLabel && phrases[1].isFile(0) {
			if files := phrases[1].files(); phrases[1].preposition == "(" && brought.action > Exists && !brought.inert {
				r.claimAll(files, brought.action)
			} else if phrases[1].preposition == "in" || phrases[1].preposition == "(" && (r.isItem || files != nil && files[0].linked) {
				r.point(files)
			}
		}
	}
	for _, f := range files {
		if f.alone = f.Name != "" || len(phrases[0].words) <= longestLabel && f.Kind != Other && (!f.isPart || r.acted); f.Name == "" {
			if brought.ofKinds && !f.isVague() && !f.isPart && f.indefinite {
				r.claim(f, brought.action)
			}
			continue
		}
		if f.orGone = brought.orGone; len(files) == 1 && len(r.topic) == 1 && r.topic[0].Name == "" && !brought.inert && (r.topic[0].Kind.covers(f.Kind) || r.topic[0].isVague()) {
			r.rename(r.topic, files)
		}
		switch status := c.rest.status(); {
		case status != none && !brought.found:
			r.claim(f, status)
		case brought.inert && !r.ticked:
		case brought.action > Exists:
			r.claim(f, brought.action)
		case brought.action == Exists || r.ticked:
			r.claim(f, f.shown())
		case f.linked || c.rest.fileAt(0) == files[0] || l.determiners[c.rest.at(0)] && len(phrases[0].words) <= longestLabel: // not "send me plan.docx"
			r.point([]*Claim{f})
		}
	}
}

// doubts are the remarks beside a listed file that take it out of the list's claim.
var doubts = []string{"read", "reviewed", "kept", "left", "existing", "original", "input", "source", "template", "pending", "planned", "todo", "next", "optional", "example", "progress", "blocked", "later"}

// casts reports whether a remark after a listed file says that nothing was done to it.
func (c *clause) casts() bool {
	start := c.words().part(0, 3)
	return c.link != ";" && !english().conjunctions[c.link] && (start.has(english().negations) || start.has(english().modals) || start.says(doubts...) || start.is(0, "to", "in"))
}

// status reads the "(new)" or "(deleted)" after a name.
func (w words) status() Action {
	for i := range w {
		if w.at(i) != "(" || !w.is(i+2, ")", ",") && w.at(i+2) != "file" {
			continue
		}
		switch v := verbOf(w.at(i + 1)); {
		case v == deletes:
			return Deleted
		case v == publishes:
			return Published
		case v == stages:
			return Staged
		case w.at(i+1) == "new", v > looks:
			return Changed
		}
	}
	return none
}
