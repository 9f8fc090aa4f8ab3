package roll

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/anchor"
	"github.com/tieout/tieout/internal/match"
	"github.com/tieout/tieout/internal/mention"
	"github.com/tieout/tieout/internal/office/doc"
	"github.com/tieout/tieout/internal/period"
	"github.com/tieout/tieout/internal/refresh"
	"github.com/tieout/tieout/internal/ties"
)

// Written is an edition as a file, with its links and all that the owner is shown of it.
type Written struct {
	Data   []byte
	Record *ties.Document
	// Changes and Findings give figures the ids that they have in the old edition.
	Changes  []refresh.Change
	Findings []refresh.Finding
}

// edit is one change to the text, of a figure or else of a word.
type edit struct {
	doc.Edit
	// paragraph is an index into the document's.
	paragraph int
	figure    int
	word      *word
}

// Write makes the edition under a name, and reads it back as a stranger's file
// would be. What does not come out as it was meant is added to Obstacles, and
// then nothing is returned.
func (e *Edition) Write(o refresh.Original, name string) (*Written, error) {
	for {
		written, err := e.attempt(o, name)
		if written != nil || err != nil || !e.planRoundObstacles() || len(e.Obstacles) > 0 {
			return written, err
		}
	}
}

func (e *Edition) attempt(o refresh.Original, name string) (*Written, error) {
	var data []byte
	var edits []edit
	// Each round either succeeds, fails, or gives up at least one word.
	for again := true; again; {
		edits = e.edits()
		plain := make([]doc.Edit, len(edits))
		for i := range edits {
			plain[i] = edits[i].Edit
		}
		var held []doc.Held
		var err error
		if data, held, err = o.Edit(plain); err != nil {
			return nil, err
		}
		for _, h := range held {
			e.giveUp(edits[h.Edit], h.Reason)
		}
		if again = len(held) > 0; len(e.Obstacles) > 0 {
			return nil, nil
		}
	}
	after, err := o.ReadBack(name, data)
	if err != nil {
		return nil, err
	}
	if e.readBack(after); len(e.Obstacles) > 0 {
		return nil, nil
	}
	moved := map[int]*ties.Tie{}
	for i, f := range e.figures {
		if e.Rolls(i) {
			moved[i] = f.tie
		}
	}
	return &Written{data, e.pack.NextEdition(e.doc, after, moved), e.changes(edits, after), append(e.report(edits, after), o.Overflows(e.pack, name, data)...)}, nil
}

// edits lists the changes to the text in reading order.
func (e *Edition) edits() []edit {
	var edits []edit
	add := func(paragraph, start, end int, text string, figure int, w *word) {
		p := &e.doc.Text.Paragraphs[paragraph]
		if old := p.Text[start:end]; old != text {
			edits = append(edits, edit{doc.Edit{Part: p.Part, Paragraph: p.Index, Start: start, End: end, Old: old, New: text}, paragraph, figure, w})
		}
	}
	for i, m := range e.doc.Text.Mentions {
		if e.figures[i].course == rolled {
			add(m.Paragraph, m.Start, m.End, e.figures[i].text, i, nil)
		}
	}
	for _, w := range e.words {
		if w.next != "" {
			add(w.paragraph, w.Start, w.End, w.next, 0, w)
		}
	}
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Or(a.paragraph-b.paragraph, a.Start-b.Start) })
	return joinOverlaps(edits)
}

// joinOverlaps makes one edit of the count and the year of "9M26", which are decided apart.
func joinOverlaps(edits []edit) []edit {
	var joined []edit
	for _, next := range edits {
		n := len(joined) - 1
		if n < 0 || joined[n].paragraph != next.paragraph || joined[n].Start != next.Start {
			joined = append(joined, next)
			continue
		}
		count, whole := joined[n], next
		if count.End > whole.End {
			count, whole = whole, count
		}
		whole.New = count.New + strings.TrimPrefix(whole.New, count.Old)
		joined[n] = whole
	}
	return joined
}

// giveUp deals with an edit that cannot be made. Only words with no figure beside them can be left.
func (e *Edition) giveUp(failed edit, why string) {
	switch w := failed.word; {
	case w == nil:
		e.obstruct(failed.figure, "it cannot be changed to "+failed.New+": "+why)
	case w.reach >= sameLine:
		e.obstructWord(w, "its figures move on, but it cannot be changed to "+failed.New+": "+why)
	default:
		w.next, w.left, w.why = "", unwritable, why
	}
}

// readBack makes sure that each figure reads as it was meant to, and that the
// headings of a table now give each one the period of its cell.
func (e *Edition) readBack(after ties.Text) {
	become := ties.Successors(e.doc.Text, after)
	dated, underTwoYears := e.tablesDatedLikeTheirCells(), e.underTwoYears()
	for i, f := range e.figures {
		was := e.doc.Text.Mentions[i]
		now, survives := become[i]
		if f.course != rolled {
			if f.cells != nil && (!survives || !now.Amount().Equal(was.Amount())) {
				e.obstruct(i, "it is to stay, but the changes beside it would alter how it reads")
			}
			continue
		}
		if value, _ := f.tie.Result(ties.Judgement{Facts: f.facts()}.Values()); !survives || !match.Agrees(now.Figure, value, f.reading) {
			e.obstruct(i, "written there, "+f.text+" would not read as that number")
			continue
		}
		c, headed := &f.cells[0], periodInTable(after.Document, now)
		if underTwoYears[i] {
			headed.Year, headed.FromYear = 0, 0
		}
		if len(f.cells) == 1 && dated[e.passage(i)] && clashes(headed, c.now()) {
			e.obstruct(i, fmt.Sprintf("it would be the figure for %s, under headings that say %s", c.now(), headed))
		}
	}
}

// clashes allows for a year of 52 weeks that ends in the first days of the next.
func clashes(headed, cell period.Period) bool {
	endsLate := headed.Month == 1 && headed.Day != 0 && headed.Day <= 7 && !cell.HasPart() && headed.Year == cell.Year+1
	return !endsLate && period.Compare(headed, cell) == period.Clash
}

// tablesDatedLikeTheirCells marks the tables whose headings name periods as the
// workbook does. Another may call the year to February 2020 "fiscal 2019".
func (e *Edition) tablesDatedLikeTheirCells() map[passage]bool {
	agreeing := map[passage]int{}
	e.eachCell(func(i int, c *cell) {
		if period.Compare(periodInTable(e.doc.Text.Document, e.doc.Text.Mentions[i]), c.was()) == period.Clash {
			agreeing[e.passage(i)]--
		} else {
			agreeing[e.passage(i)]++
		}
	})
	dated := map[passage]bool{}
	for p, n := range agreeing {
		dated[p] = n >= 0
	}
	return dated
}

// periodInTable is the period that a figure's headings give it, if it is in a table.
func periodInTable(d *mention.Document, m mention.Mention) period.Period {
	if m.Grid != nil {
		if f, ok := d.Grids[m.Grid.Table].Fact(m.Grid.Row, m.Grid.Col); ok {
			return f.Meaning().Period
		}
	}
	return period.Period{}
}

// changes describes every edit, and every other place that changed with one.
func (e *Edition) changes(edits []edit, after ties.Text) []refresh.Change {
	var changes []refresh.Change
	for i, p := range e.doc.Text.Paragraphs {
		var meant strings.Builder
		at := 0
		for ; len(edits) > 0 && edits[0].paragraph == i; edits = edits[1:] {
			meant.WriteString(p.Text[at:edits[0].Start] + edits[0].New)
			at = edits[0].End
			changes = append(changes, e.change(edits[0]))
		}
		if now := after.Paragraphs[i].Text; now != meant.String()+p.Text[at:] {
			changes = append(changes, refresh.Change{
				Place: anchor.At(e.doc.Text.Document, i, 0), Old: p.Text, New: now, Action: refresh.Update, Reason: "Office fills this from a place that changes",
			})
		}
	}
	return changes
}

func (e *Edition) change(made edit) refresh.Change {
	c := refresh.Change{Old: made.Old, New: made.New, Action: refresh.Update}
	if w := made.word; w != nil {
		if c.Place = e.placeOf(w); w.before+w.after != "" {
			c.Sentence = e.sentenceOf(w)
		}
		return c
	}
	s, f := e.spot(made.figure), e.figures[made.figure]
	c.Place, c.Figure, c.Sentence = s.Place(), s.Figure().ID, s.Figure().Sentence
	for _, cell := range f.cells {
		c.Cells = append(c.Cells, refresh.CellChange{
			Ref: cell.next.Ref(), Label: cell.next.Label(), Was: cell.Value, Now: &cell.next.Value, Percent: cell.next.Fraction(),
		})
	}
	if f.tie.Operation != "" {
		c.Formula = f.tie.Describe()
	}
	return c
}

func (e *Edition) sentenceOf(w *word) string {
	return strings.TrimSpace(e.doc.Text.Paragraphs[w.paragraph].Text[w.sentence[0]:w.sentence[1]])
}
