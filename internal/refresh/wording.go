package refresh

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/match"
	"github.com/tieout/tieout/internal/meaning"
	"github.com/tieout/tieout/internal/office/doc"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/ties"
)

// Turn is how a figure was got from its cell, and how it is once "rose" has become "fell".
type Turn struct {
	From match.Reading `json:"from"`
	To   match.Reading `json:"to"`
}

// reading returns how a figure is got from its cell after the change.
func (c *Change) reading(t *ties.Tie) match.Reading {
	if c.Turn != nil {
		return c.Turn.To
	}
	return t.Reading
}

// updatesOf gives the new text of each figure that is updated, by its id.
func updatesOf(changes []Change) map[string]string {
	updates := map[string]string{}
	for _, c := range changes {
		if c.Action == Update && c.Figure != "" {
			updates[c.Figure] = c.New
		}
	}
	return updates
}

// rewritten returns the sentence with some figures and words changed.
func (v review) rewritten(figures map[string]string, fixes []meaning.Fix) string {
	fixes = slices.Clone(fixes)
	for i := v.First; i < v.Last; i++ {
		if text, changes := figures[v.document.Figures[i].ID]; changes {
			m := v.text().Mentions[i]
			fixes = append(fixes, meaning.Fix{Old: meaning.Words{Start: m.Start, End: m.End}, New: text})
		}
	}
	slices.SortFunc(fixes, func(a, b meaning.Fix) int { return a.Old.Start - b.Old.Start })
	var b strings.Builder
	at := v.Start
	for _, fix := range fixes {
		b.WriteString(v.paragraph()[at:fix.Old.Start] + fix.New)
		at = fix.Old.End
	}
	return b.String() + v.paragraph()[at:v.End]
}

// change returns the change that figure i needs. If turned, its words are taken to stand for the other sign.
func (v review) change(i int, turned bool) (Change, bool) {
	d, f := v.document, *v.document.Figures[i]
	if d.Judgements[i].Facts == nil || f.Tie.Mismatch {
		return Change{}, false
	}
	facts := make([]fact.Fact, len(d.Judgements[i].Facts))
	for n, cell := range d.Judgements[i].Facts {
		facts[n] = cell
		facts[n].Value = v.now(cell)
	}
	if !turned {
		return ChangeAt(ties.Spot{Document: d, Index: i}, d.Compare(i, facts))
	}
	t, record := *f.Tie, *d.Document
	value, _ := t.Result(ties.Judgement{Facts: facts}.Values())
	t.Reading.Sign, t.Reading.Negative, f.Tie = match.Magnitude, value < 0, &t
	record.Figures = slices.Clone(d.Figures)
	record.Figures[i] = &f
	reworded := &ties.Current{Document: &record, Text: d.Text, Judgements: d.Judgements}
	j := reworded.Compare(i, facts)
	if j.Verdict == ties.InStep { // "rose 8%" becomes "fell 8%": the text stays, but the link changes
		j.Verdict = ties.Stale
	}
	c, _ := ChangeAt(ties.Spot{Document: reworded, Index: i}, j)
	c.Turn = &Turn{From: d.Figures[i].Tie.Reading, To: t.Reading}
	return c, true
}

// wouldBe gives the new text of each of the sentence's figures that has one.
func (v review) wouldBe() map[string]string {
	texts := map[string]string{}
	for i := v.First; i < v.Last; i++ {
		if c, differs := v.change(i, false); differs && c.Action == Update && !v.turns(i) {
			texts[c.Figure] = c.New
		}
	}
	return texts
}

// turns reports whether figure i now has the sign that its words deny.
func (v review) turns(i int) bool {
	return slices.ContainsFunc(v.standings, func(s meaning.Standing) bool {
		return s.Claim.Kind == meaning.Sign && s.Claim.Holder == i && s.Now.Sure && !s.Now.Holds
	})
}

// remedy returns the changes of words that mend a sentence, and those of its figures that go with them.
func (v review) remedy() (fixes []meaning.Fix, figures []Change) {
	if fixes = v.Fixes(v.standings, v.paragraph()); fixes == nil {
		return nil, nil
	}
	for i := v.First; i < v.Last; i++ {
		if f := v.document.Figures[i]; f.Asked && f.Tie == nil && v.restsOnText() {
			return nil, nil // once its question is answered, the old words may be right after all
		}
		c, differs := v.change(i, v.turns(i))
		if differs && c.New == "" {
			return nil, nil // a figure that cannot be written would leave the sentence half mended
		}
		if differs {
			figures = append(figures, c)
		}
	}
	return fixes, figures
}

// restsOnText reports whether a false claim compares a cell with a figure as it is written.
func (v review) restsOnText() bool {
	return slices.ContainsFunc(v.failing(), func(s meaning.Standing) bool { return s.Claim.Kind == meaning.Order && len(s.Now.Cells) < 2 })
}

func (v review) offer() *Offer {
	fixes, figures := v.remedy()
	if fixes == nil {
		return nil
	}
	texts := map[string]string{}
	for _, c := range figures {
		texts[c.Figure] = c.New
	}
	o := &Offer{Sentence: v.rewritten(texts, fixes)}
	for _, fix := range fixes {
		o.Words = append(o.Words, Replacement{fix.Old.Text, fix.New})
	}
	return o
}

// holdTurned holds the updates that would put a minus after "rose". Most such
// figures have their sign in their link's reading, and are held already.
func (r reviewer) holdTurned(changes []Change) {
	suspects := map[string]*Change{}
	files := map[string]bool{}
	for i, c := range changes {
		if c.Action == Update && c.Sentence != "" && strings.ContainsAny(c.New, "-−–(") && !strings.ContainsAny(c.Old, "-−–(+") {
			suspects[c.Figure], files[c.File] = &changes[i], true
		}
	}
	for _, d := range r.pack.Current {
		if !files[d.File] {
			continue
		}
		for _, v := range r.reviews(d) {
			for i := v.First; i < v.Last; i++ {
				if c := suspects[d.Figures[i].ID]; c != nil && v.turns(i) {
					c.Action, c.Reason = Held, "the value has changed sign, so the words round the figure no longer hold"
				}
			}
		}
	}
}

// Take adds to the changes the wording that some findings offer, and the figures that were held for it.
func Take(p *ties.Pack, scope Scope, changes []Change, ids []string) ([]Change, error) {
	if len(ids) == 0 {
		return changes, nil
	}
	reviews := map[string]review{}
	for _, v := range newReviewer(p).all(scope) {
		if f, fails := v.failure(); fails {
			reviews[f.ID] = v
		}
	}
	for _, id := range slices.Compact(slices.Sorted(slices.Values(ids))) {
		v, open := reviews[id]
		if !open {
			return nil, problem.New("not_found", "%q is no finding on a claim in these documents; a finding gets a new id when its numbers change", id).
				WithHint("list them with: tieout changes")
		}
		var err error
		if changes, err = v.take(id, scope, changes); err != nil {
			return nil, err
		}
	}
	holdBrokenTables(p, changes)
	return changes, nil
}

func (v review) take(id string, scope Scope, changes []Change) ([]Change, error) {
	fixes, figures := v.remedy()
	if fixes == nil {
		return nil, problem.New("no_wording", "%s offers no wording: no change of single words makes “%s” true", id, say.Clip(v.written(), 80)).
			WithHint("reword it in the document, or with: tieout edit %s --old WORDS --new WORDS", say.Quote(v.document.File))
	}
	for _, c := range figures {
		at := slices.IndexFunc(changes, func(other Change) bool { return other.Figure == c.Figure })
		switch {
		case at < 0: // it reads the same, or is left alone
			continue
		case c.Turn == nil:
			c = changes[at]
		case slices.Contains(scope.LeaveOut, c.Figure):
			c.Action, c.Reason = Held, "you left it out of this release"
		}
		if c.Action != Update {
			return nil, problem.New("figure_held", "the wording of %s needs %s to become %s, and that is held: %s", id, c.Old, c.New, c.Reason).
				WithHint("settle that first with: tieout held")
		}
		changes[at] = c
		changes[at].Finding = id
	}
	for _, fix := range fixes {
		c := Change{Place: v.place(fix.Old.Start), Old: fix.Old.Text, New: fix.New, Action: Update, Sentence: v.written(), Finding: id, Reason: "you took the wording of " + id}
		changes = slices.Insert(changes, v.slotFor(c, changes), c)
	}
	return changes, nil
}

// slotFor keeps changes in the order of their documents, and a sentence's together.
func (v review) slotFor(c Change, changes []Change) int {
	paragraphs := paragraphsOf(v.text().Paragraphs)
	at := slices.IndexFunc(changes, func(other Change) bool {
		if other.File != c.File {
			return other.File > c.File
		}
		return other.Position != nil && cmp.Or(paragraphs[positionOf(other)]-v.Paragraph, other.Offset-c.Offset) > 0
	})
	if at < 0 {
		return len(changes)
	}
	return at
}

type position struct {
	part  string
	index int
}

func positionOf(c Change) position { return position{c.Part, c.Paragraph} }

// paragraphsOf gives each paragraph's place in reading order.
func paragraphsOf(paragraphs []doc.Paragraph) map[position]int {
	places := make(map[position]int, len(paragraphs))
	for i, p := range paragraphs {
		places[position{p.Part, p.Index}] = i
	}
	return places
}

// withWords adds the changes of words among updates to the edits of figures, and keeps both lists in reading order.
func (o Original) withWords(edits []doc.Edit, keys []int, updates map[int]*Change) ([]doc.Edit, []int) {
	if len(keys) == len(updates) {
		return edits, keys
	}
	paragraphs := paragraphsOf(o.Text.Paragraphs)
	for key, c := range updates {
		if c.Figure != "" {
			continue
		}
		paragraph := paragraphs[positionOf(*c)]
		start := len(string([]rune(o.Text.Paragraphs[paragraph].Text)[:c.Offset]))
		at, _ := slices.BinarySearchFunc(edits, start, func(e doc.Edit, start int) int {
			return cmp.Or(paragraphs[position{e.Part, e.Paragraph}]-paragraph, e.Start-start)
		})
		edits = slices.Insert(edits, at, doc.Edit{Part: c.Part, Paragraph: c.Paragraph, Start: start, End: start + len(c.Old), Old: c.Old, New: c.New})
		keys = slices.Insert(keys, at, key)
	}
	return edits, keys
}

// refuseTogether refuses all of a reworded sentence if any part of it is refused.
func refuseTogether(updates map[int]*Change, refused map[int]string) {
	failed := map[string]bool{}
	for i := range refused {
		failed[updates[i].Finding] = true
	}
	for i, c := range updates {
		if c.Finding != "" && failed[c.Finding] && refused[i] == "" {
			refused[i] = "another part of its sentence cannot be written"
		}
	}
}

// CarryWording keeps links right across the wording that a release takes, or
// takes back. Call it before the book is carried to the new text, and call
// its result afterwards.
func CarryWording(book *ties.Book, changes []Change) (finish func()) {
	var agreed []*ties.Figure
	turns := map[string]*Turn{}
	reworded := map[string]bool{}
	for _, c := range changes {
		if c.Finding != "" && c.Action == Update {
			reworded[c.File], turns[c.Figure] = true, c.Turn
		}
	}
	for _, d := range book.Documents {
		for _, f := range d.Figures {
			if reworded[d.File] && f.Tie != nil && f.Tie.Agreed == nil {
				agreed = append(agreed, f)
			}
			if turn := turns[f.ID]; turn != nil && f.Tie != nil {
				f.Tie.Reading, book.Held = turn.To, max(book.Held-1, 0) // it was held until now
			}
		}
	}
	return func() {
		// "Profit" may have become "loss", which is not the cell's name; but the owner chose that for this very cell.
		for _, f := range agreed {
			f.Tie.Agreed = nil
		}
	}
}

// Summary says in a few words what the updates among the changes do.
func Summary(changes []Change) string {
	figures := 0
	sentences := map[string]bool{}
	for _, c := range changes {
		switch {
		case c.Action != Update:
		case c.Figure == "":
			sentences[c.Finding] = true
		default:
			figures++
		}
	}
	var parts []string
	if figures > 0 {
		parts = append(parts, "update "+say.Count(figures, "figure"))
	}
	if len(sentences) > 0 {
		parts = append(parts, "reword "+say.Count(len(sentences), "sentence"))
	}
	return strings.Join(parts, " and ")
}
