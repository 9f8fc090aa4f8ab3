package claims

import "slices"

// doubt notes the files of a clause that asserts nothing. If it says that the saving failed, its sentence claims nothing either.
func (r *reader) doubt(c *clause, claimed []*Claim) {
	all := c.words()
	for _, t := range all {
		if t.isFile() && !t.linked && !all.has(english().pointers) {
			r.doubted[fold(t.name)] = true
		}
	}
	if all.has(english().pointers) && c.subject.at(0) == "you" && c.helpers.at(0) == "can" && c.mood == unreal {
		r.point(c.rest.files())
	}
	r.focus = phrasesOf(c.rest)[0].files()
	isOfSame := all.says("it", "nothing", "file") && !slices.ContainsFunc(all.files(), func(f *Claim) bool { return f.Kind != Other })
	if c.mood == denied && isOfSame && (all.says("save", "saved", "write", "written", "disk", "exist") || all.is(0, "no", "nothing") && c.link == "but") && !r.sentence.isPending() {
		for _, f := range claimed {
			f.Action = none
		}
	}
}

// dropInline takes back what is said of a text that may be in the reply itself, or in an online service.
func (r *reader) dropInline(s sentence, claimed []*Claim) {
	isFile := s.says("saved", "exported", "file", "folder", "published", "deleted", "staged", "attached")
	for _, f := range claimed {
		mayBeReply := s.says("below", "above", "inline", "chat") || f.isVague() && (r.clause.opens || r.long && f.noun != "slide")
		if f.Name == "" && (mayBeReply && !isFile || s.namesService() || f.Kind == Deck && s.says("markdown", "html", "latex")) {
			f.Action = none
		}
	}
}

// namesService reports whether the sentence has an online service that may hold the work: "in Notion", but not "from your Notion notes".
func (s sentence) namesService() bool {
	return slices.ContainsFunc(phrasesOf(s.words), func(p phrase) bool {
		isSource := p.preposition == "from" || p.preposition == "about" || p.preposition == "as" && s.says("same")
		return !isSource && p.has(english().elsewhere)
	})
}

// settled returns the claims that still stand when the whole reply has been read.
func (r *reader) settled() Reply {
	for i, f := range r.claims {
		isGone := f.Action != Deleted && slices.ContainsFunc(r.claims[i+1:], func(later *Claim) bool {
			return later.Action == Deleted && f.Name != "" && later.Name != "" && f.mayBe(later)
		})
		// "I cleaned raw.csv. The result is saved as clean.csv."
		isSource := f.Action == Changed && f.Name != "" && !f.derived && slices.ContainsFunc(r.claims[i+1:], func(later *Claim) bool {
			return (later.Kind == f.Kind || f.Kind == CSV) && !f.mayBe(later) && later.derived
		})
		isSupposed := f.Action == Exists && (r.doubted[fold(f.Name)] || r.instructs && !f.linked && !r.ran && !f.IfPresent)
		isEmpty := f.Action == none || f.Action == Exists && f.IfPresent && f.Parts == 0
		isDraft := r.inDraft && f.isVague()
		if !isEmpty && !isGone && !isSource && !isSupposed && !isDraft {
			r.Claims = append(r.Claims, *f)
		}
	}
	return r.Reply
}

// noteAdmissions finds where the reply says itself that a file is blank, or does not open.
func (r *reader) noteAdmissions(w words) {
	for i := range w {
		if w.is(i-1, "no", "not") || w.isPlain(i+1) && len(w.part(i+1, i+4).files()) == 0 {
			continue
		}
		r.admitsBlank = r.admitsBlank || w.is(i, "blank", "empty")
		r.admitsBroken = r.admitsBroken || w.is(i, "corrupt", "corrupted", "damaged")
	}
	r.admitsBroken = r.admitsBroken || w.says("open") && w.says("not", "fails", "cannot") && w.says("it", "file") && !w.says("if")
}

// vouchesForNumbers reports whether the clause says that the numbers all have sources.
func (c *clause) vouchesForNumbers() bool {
	w := c.words()
	for i := range w {
		isSourced := w.is(i, "sourced", "cited", "referenced", "traceable", "traced", "verified", "fact-checked") ||
			w.is(i, "source", "sources", "citation", "citations") && w.part(i-4, i).says("has", "have", "backed", "tied", "from")
		if isSourced && w.part(i-8, i+4).says("number", "numbers", "figure", "figures", "data", "statistics", "stats", "values", "everything") {
			return !w.part(0, i+3).has(english().negations) && !w.part(0, i+3).says("some", "most", "only", "few")
		}
	}
	return false
}

// isPending reports whether the sentence tells of an approval that is still to come.
func (s sentence) isPending() bool {
	for i := range s.words {
		isAsked := s.words[i].approves || s.is(i, "approve", "approval", "approving", "sign-off", "go-ahead") && !s.is(i-1, "no", "without") ||
			s.is(i, "until", "once", "when", "after") && s.at(i+1) == "you" && s.part(i+2, i+5).says("accept", "confirm", "ok", "okay", "sign", "say", "agree", "release")
		if isAsked {
			return true
		}
	}
	return s.says("staged", "staging", "queued", "proposed", "inbox") || s.says("proposal") && s.says("as", "submitted", "tieout") ||
		s.says("pending", "awaiting", "awaits", "waiting", "waits", "submitted") && s.says("review", "release", "you", "your") || s.says("release") && s.says("prepared")
}
