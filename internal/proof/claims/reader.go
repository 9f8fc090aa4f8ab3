package claims

import (
	"slices"

	"github.com/tieout/tieout/internal/office/doc"
	"github.com/tieout/tieout/internal/proof/markup"
)

// maxClaims bounds the work on a reply that lists files without end.
const maxClaims = 200

// reader is the state of one call of Read.
type reader struct {
	Reply
	claims []*Claim
	// long says that the reply has room to be itself the report that it speaks of.
	long bool
	// inDraft says that the rest of the reply is for someone else to send.
	inDraft bool
	// acted says that the writer has told of its own work, ran that it ran a program, and instructs that it leaves one for the owner to run.
	acted, ran, instructs bool
	// compares says that it sets versions side by side, so that what "was changed" is someone else's doing.
	compares bool
	// looked are the files that it has read, and doubted the names in what it does not assert.
	looked  []*Claim
	doubted map[string]bool
	// work is the last thing that it made without saying what kind of file that is.
	work words
	// latest is the last file of each kind that the reply was about.
	latest map[Kind]*Claim

	// list brought in the current list, and sublist the items under the last one at its depth.
	list, sublist lead
	depth         int
	hasItems      bool

	// isItem and ticked are of the line that is being read.
	isItem, ticked bool
	sentence       sentence
	// clause is being read. It is about focus, or about something in container.
	clause           *clause
	focus, container []*Claim
	// topic and holder are those of the clause before, and antecedent is the file that it ended in.
	topic, holder, antecedent []*Claim
}

// Read finds a reply's claims.
func Read(text *markup.Text) Reply {
	const longReply = 900
	r := &reader{doubted: map[string]bool{}, latest: map[Kind]*Claim{}}
	size := 0
	for _, p := range text.Paragraphs {
		size += len(p.Text)
	}
	r.long = size > longReply
	var row words
	headings := map[int]string{}
	quotes := false
	for i := 0; i < len(text.Paragraphs) && !r.inDraft; i++ {
		p := &text.Paragraphs[i]
		w := tokenize(p)
		switch {
		case p.Cell != nil:
			cell := text.Tables[p.Cell.Table].Cells[p.Cell.Cell]
			if cell.Row == 0 {
				headings[cell.Col] = w.last()
			} else if len(w) == 1 && count(w.at(0)) > 0 && partsOf(headings[cell.Col]) != "" {
				w = append(w, token{word: headings[cell.Col]})
			}
			if row = append(append(row, w...), token{word: "|"}); !sameRow(text.Document, i, i+1) {
				r.row(row, cell.Row == 0)
				row = nil
			}
		case quotes && text.Quoted[i]:
			// Models also set off a remark of their own, so only a quotation that was brought in as one is passed over.
		case w.is(0, "dear") || w.startsWith([]string{"subject", ":"}) || i > 0 && w.is(0, "hi", "hello") && len(w) <= 4:
			r.inDraft = true
		default:
			quotes = r.line(w, p.Level, text.Items[i], p.Role == doc.Heading)
			r.inDraft = quotes && !text.Quoted[i+1] && text.CodeBlocks == 0 && !text.Items[i] && !text.Items[i+1]
		}
	}
	return r.settled()
}

func sameRow(d *doc.Document, a, b int) bool {
	if b == len(d.Paragraphs) || d.Paragraphs[b].Cell == nil {
		return false
	}
	x, y := d.Paragraphs[a].Cell, d.Paragraphs[b].Cell
	return x.Table == y.Table && d.Tables[x.Table].Cells[x.Cell].Row == d.Tables[y.Table].Cells[y.Cell].Row
}

func (r *reader) row(w words, isFirst bool) {
	switch {
	case !isFirst || slices.ContainsFunc(w, token.isFile):
		r.line(w, 0, true, false)
	case w.says("proposed", "planned", "suggested", "recommended", "author", "who", "by", "owner", "date", "when"):
		r.list = lead{silences: true}
	case r.list.inert && w.says("status", "action", "deliverable", "output"):
		r.list = lead{}
	}
}

// line reads a paragraph, an item of a list or a row of a table. It reports whether a quotation is to follow.
func (r *reader) line(w words, depth int, isItem, isHeading bool) bool {
	const brief = 5
	// Models also set out lists with no bullets, one file to a line.
	r.ticked = w.at(0) == tick
	r.isItem = !isHeading && (isItem || w.is(0, tick, unticked) || w.isFile(0) && !w.isPlain(1) && !english().auxiliaries[w.at(1)] || w.at(1) == ":" && w.isFile(2))
	brought := lead{}
	if r.isItem {
		if brought = r.list; r.hasItems && depth > r.depth {
			brought = r.sublist
		} else {
			r.depth, r.hasItems = depth, true
		}
	}
	brought.silences = brought.silences || w.says(unticked)
	if len(r.topic) > 0 && r.topic[0].alone && (!r.isItem || depth == r.depth) && !w.is(0, "it", "i") {
		r.topic = nil
	}
	opens := isHeading || w.last() == ":" || len(w) <= brief && !slices.ContainsFunc(w, token.ends)
	next, quotes := lead{inert: true}, false
	sentences := sentencesOf(w)
	for n, s := range sentences {
		s.markFiles()
		clauses := clausesOf(s)
		if len(clauses) == 0 {
			continue
		}
		last := &clauses[len(clauses)-1]
		last.opens = last.opens || isHeading
		next = r.read(s, clauses, brought)
		quotes = w.last() == ":" && n == len(sentences)-1 && slices.ContainsFunc(clauses, func(c clause) bool { return c.quotes() })
		brought = lead{silences: brought.silences}
	}
	if !opens {
		next = lead{inert: r.isItem || next.silences}
	}
	switch {
	case r.isItem && depth == r.depth:
		r.sublist = next
		r.sublist.silences = r.list.silences || next.silences && opens
	case r.isItem:
	default:
		// The heading of a plan covers those of its parts.
		next.silences = next.silences || quotes || opens && r.list.silences && next.inert && (!r.hasItems || w.says("phase", "step", "stage", "option"))
		r.list, r.hasItems = next, false
	}
	return quotes
}

// read takes the clauses of a sentence in turn, and returns what it says of a list that may follow.
func (r *reader) read(s sentence, clauses []clause, brought lead) lead {
	r.sentence = s
	r.Pending = r.Pending || s.isPending()
	r.noteAdmissions(s.words)
	first, silenced, next := len(r.claims), brought.silences, brought
	var before *clause
	for i := range clauses {
		c := &clauses[i]
		r.place(c, silenced || brought.found && c.terse)
		claimed := len(r.claims)
		r.clause, r.focus, r.container = c, nil, nil
		switch {
		case c.mood != asserted:
			r.doubt(c, r.claims[first:])
		case c.verb == "":
			var after *clause
			if i+1 < len(clauses) {
				after = &clauses[i+1]
			}
			r.fragment(c, next, after)
		case c.voice == state, c.describes():
			r.describe(c)
		case c.voice != foreign || r.isProgram(c):
			r.act(c)
		}
		if c.mood == asserted {
			r.AllSourced = r.AllSourced || c.vouchesForNumbers() && !s.says("except")
			r.readCounts(c, before)
		}
		r.moveOn(c, r.claims[claimed:])
		if leads := leadOf(c, len(r.claims) > claimed); !c.aside || c.voice == own {
			// The label of an item leaves it under its list.
			isLabel := c.verb == "" && leads.inert && (r.isItem || i == 0 && len(clauses) > 1) && !c.rest.says(doubts...) && !next.orGone
			if !isLabel {
				next = leads
			}
			silenced = silenced || leads.silences && c.verb == "" && c.opens && c.mood == asserted && !c.rest.has(english().negations)
		}
		before = c
	}
	r.dropInline(s, r.claims[first:])
	return next
}

// place reads a clause in the light of the reply so far, and notes what it sets up for the rest.
func (r *reader) place(c *clause, silenced bool) {
	r.compares = r.compares || c.link == "what" && c.verb == "changed" && len(c.rest) > 0 ||
		c.verb == "compared" && len(c.rest.files()) > 0 || c.voice == fragment && c.rest.says("differences", "comparison", "diff", "history", "metadata")
	isOthers := c.voice == passive && (r.instructs && c.isPresent() && !c.helpers.says("now") || r.compares && !r.acted)
	if isOthers || silenced && (c.terse || c.voice != own) {
		c.mood = max(c.mood, unreal)
	}
	if c.mood == asserted {
		r.acted = r.acted || c.voice == own && !c.terse && verbOf(c.verb) != looks || english().ready[c.rest.at(0)]
		r.instructs = r.instructs || c.voice == fragment && (c.rest.isHowTo() || c.rest.part(0, 3).says("run", "click", "select", "press", "choose"))
	}
}

// isProgram reports whether a clause tells what a program wrote when the writer ran it.
func (r *reader) isProgram(c *clause) bool {
	isProgram := c.subject.says("script", "program", "export", "build", "sub-agent", "subagent")
	r.ran = r.ran || isProgram && (c.verb == "ran" || c.subject.at(0) == "my")
	v := verbOf(c.verb)
	return (v == makes || v == saves) && (c.subject.last() == "this" || r.ran && (isProgram || c.subject.is(0, "it", "which")))
}

// moveOn keeps what the next clause can refer to.
func (r *reader) moveOn(c *clause, claimed []*Claim) {
	all := slices.Concat(c.subject, c.rest)
	for _, f := range all.files() {
		if len(claimed) == 0 && !r.isLatest(f) && !f.isPart && (f.old || slices.Contains(r.focus, f)) {
			r.latest[f.Kind] = f
		}
	}
	for _, f := range claimed {
		if !r.isLatest(f) || f.Action > Exists {
			r.latest[f.Kind] = f
		}
	}
	r.holder = r.container
	switch {
	case len(r.focus) > 0:
		r.topic = r.focus
	case len(claimed) > 0:
		r.topic = slices.Clone(claimed)
	case !c.aside && (c.verb != "" || len(c.rest) > 3 || c.opens && len(r.topic) > 0 && !r.topic[0].alone) && (!c.terse || len(c.rest) > 0):
		r.topic = nil
	}
	end := len(c.rest) - 1
	for c.rest.is(end, ",", ")") || c.rest.isFile(end) && c.rest.fileAt(end) == nil || c.rest.is(end, "(", "called", "named") {
		end--
	}
	if r.antecedent = nil; c.rest.fileAt(end) != nil {
		r.antecedent = []*Claim{c.rest.fileAt(end)}
	} else if c.aside && len(c.rest) == 0 {
		r.antecedent = r.topic
	}
}

// claim gives a file an action. A later one follows on from an earlier, and a weaker one adds nothing.
func (r *reader) claim(f *Claim, action Action) {
	c := r.clause
	isLabel := c.terse && len(c.rest) == 0 || c.opens // "Files changed"
	if f.Name == "" && (f.old && action == Exists || f.Kind == Other && f.noun == "file" && (isLabel || action == Exists)) {
		return
	}
	if action > f.Action {
		f.Action = action
		f.Habitual = c.voice == passive && c.isPresent() || c.voice == state && c.helpers.says("now") && f.Name == ""
		f.Avowed = c.voice == own && !c.terse || c.voice == passive && c.helpers.says("been")
	}
	if !f.listed && len(r.claims) < maxClaims {
		f.listed, r.claims = true, append(r.claims, f)
	}
}

func (r *reader) claimAll(files []*Claim, action Action) {
	for _, f := range files {
		r.claim(f, action)
	}
}

// point claims only that named files are there. Plain text is often cited as further reading, so it counts only as the writer's work.
func (r *reader) point(files []*Claim) {
	isOffered := r.clause.rest.says("download", "view") || r.acted
	for _, f := range files {
		if f.Name != "" && f.Kind != Other && (f.Kind != Document && f.Kind != CSV || isOffered && (f.linked || r.clause.rest.has(english().pointers))) {
			r.claim(f, f.shown())
		}
	}
}

// name says that files which were spoken of by their kind are these others, and moves their claims there.
func (r *reader) name(kinds, named []*Claim) {
	if len(kinds) > 0 && kinds[0].Name == "" && len(named) > 0 {
		action := max(kinds[0].Action, Exists)
		r.rename(kinds, named)
		r.claimAll(named, action)
	}
}

// rename hands what is known of files that were spoken of by their kind to the mention that tells more.
func (r *reader) rename(kinds, named []*Claim) {
	for _, f := range kinds {
		if f.Name != "" || f == named[0] {
			continue
		}
		if to := named[0]; to.Kind == f.Kind && to.Parts == 0 {
			to.Parts, to.atLeast, to.isPart = f.Parts, f.atLeast || f.isPart, to.isPart || f.isPart
		}
		if f.Action > Exists {
			r.claim(named[0], f.Action)
		}
		f.Action, f.becomes = none, named[0]
	}
	r.focus = named
}
