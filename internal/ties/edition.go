package ties

import (
	"slices"

	"github.com/tieout/tieout/internal/anchor"
)

// Pace is how a cell moves from one edition of a report to the next, where its
// headings do not always show it. A cell with none moves by the report's step.
type Pace string

// The paces. Their values are stored, so they never change.
const (
	// Cumulative is the year to date, which after one quarter looks like a quarter.
	Cumulative Pace = "cumulative"
	// Yearly keeps its place in the year, as the last year end does on a balance sheet.
	Yearly Pace = "yearly"
	// Stepped is a comparative that has moved by the report's step, and so goes
	// on doing that when it happens to fall on a year end.
	Stepped Pace = "stepped"
)

// EditedByHand reports whether someone has changed a tied figure's number, or
// its words so that they may mean another cell, since its link was last agreed.
func (f *Figure) EditedByHand() (number, meaning bool) {
	if f.Tie == nil {
		return false, false
	}
	agreed := f.agreed()
	return agreed.Text != f.Text, f.Tie.unsettledBy(agreed, f.Setting)
}

// NextEdition returns the record of a document that tieout has made from d.
// Ties gives, by index into d.Figures, the ties that have moved; every other
// figure keeps what it had, and all keep their rulings.
func (b *Book) NextEdition(d *Current, after Text, ties map[int]*Tie) *Document {
	next := &Document{File: after.File, Standing: d.Standing, Compared: d.Compared, Figures: make([]*Figure, len(after.Anchors))}
	ids := b.usedIDs()
	for now, was := range Counterparts(d.Text, after) {
		a := after.Anchors[now]
		f := &Figure{Anchor: a, New: true}
		if was != anchor.None {
			*f = *d.Figures[was]
			f.Asked, f.Candidates = false, nil
			switch moved := ties[was]; {
			case moved != nil:
				f.Anchor, f.Tie = a, moved
			case f.Tie != nil && f.Tie.Agreed == nil && f.Tie.isTimeless():
				// A tax rate is the same cell whichever period the words now name.
				f.Anchor, f.Tie = a, f.Tie.clone()
			case f.Tie != nil:
				f.Tie = f.Tie.clone()
				f.carry(a)
			default:
				f.Anchor = a
			}
		}
		if f.ID == "" || next.File != d.File {
			f.ID = ids.next(next.File, a.Words, a.Text)
		}
		next.Figures[now] = f
	}
	return next
}

// isTimeless reports whether none of the tie's cells says anything of time.
func (t *Tie) isTimeless() bool {
	return len(t.periods()) == 0 && !slices.ContainsFunc(t.Cells, func(c Cell) bool {
		return !c.Key.Meaning.Period.IsZero() || c.Key.Meaning.Span != "" || c.Key.Row.Beside != nil || c.Key.Col.Beside != nil
	})
}

// SetDocument replaces the record of a file, or removes it if d is nil. A record
// may be older than the owner's choice of workbook, so its links follow that.
func (b *Book) SetDocument(file string, d *Document) {
	b.Documents = slices.DeleteFunc(b.Documents, func(old *Document) bool { return old.File == file })
	if d != nil {
		for _, f := range d.remembered() {
			for i := 0; f.Tie != nil && i < len(f.Tie.Cells); i++ {
				ref := &f.Tie.Cells[i].Key.Ref
				for n := 0; n < len(b.Sources) && b.Sources[ref.File].ReplacedBy != ""; n++ {
					ref.File = b.Sources[ref.File].ReplacedBy
				}
			}
		}
		b.Documents = append(b.Documents, d)
		b.sortDocuments()
	}
	b.Examined = ""
}

// DropStaleQuestions forgets the questions, and the count of held figures, that
// were about documents which have since been replaced or issued.
func (b *Book) DropStaleQuestions() {
	asked := map[string]bool{}
	for _, d := range b.Documents {
		for _, f := range d.Figures {
			asked[f.ID] = f.Asked && d.Standing != Issued
		}
	}
	var open []Question
	for _, q := range b.Questions {
		if len(q.Figures) == 0 {
			open = append(open, q)
		} else if q = q.narrowed(func(id string) bool { return asked[id] }); len(q.Figures) > 0 {
			open = append(open, q)
		}
	}
	b.Questions, b.Held = open, 0
}
