package author

import (
	"cmp"
	"slices"

	"github.com/tieout/tieout/internal/author/fill"
	"github.com/tieout/tieout/internal/author/spec"
	"github.com/tieout/tieout/internal/office/compose"
	"github.com/tieout/tieout/internal/office/doc"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/refresh"
	"github.com/tieout/tieout/internal/ties"
)

// marked is one slot of a text, or all the points of a chart, series by series.
type marked struct {
	slot   fill.Slot
	points []fill.Slot
}

// spot finds a text of a file that has been read back.
type spot struct {
	// part is the sheet's name, if cell is set.
	part, cell string
	// index counts among the part's paragraphs or, for a Description or a Number, among those of that form.
	index int
	form  doc.Form
}

// placed is a slot at a byte offset of a text.
type placed struct {
	fill.Slot
	spot   spot
	offset int
}

// refuse notes an error, under its own code if that is one of a spec's.
func (b *builder) refuse(usual spec.Code, at string, err error) {
	code := spec.Code(problem.Code(err))
	if code != spec.BadPath && code != spec.TooLarge && code != spec.Exists {
		code = usual
	}
	b.faults.Add(code, at, "%v", err)
}

// mark returns the part of a filled text from one offset to another, with a mark before each slot.
func (b *builder) mark(f fill.Filled, from, to int) (text string) {
	for _, s := range f.Slots {
		if from <= s.Start && s.Start < to {
			text, from = text+f.Text[from:s.Start]+compose.Mark(len(b.marked)), s.Start
			b.marked = append(b.marked, marked{slot: s})
			b.drawOn(s.Tie)
		}
	}
	return text + f.Text[from:to]
}

func (b *builder) drawOn(tie *ties.Tie) {
	for i := 0; tie != nil && i < len(tie.Cells); i++ {
		b.drawnOn = append(b.drawnOn, tie.Cells[i].Key.Ref)
	}
}

func (b *builder) whole(f fill.Filled) string { return b.mark(f, 0, len(f.Text)) }

// text fills a text, and marks its slots.
func (b *builder) text(at, text string, around fill.Around) string {
	return b.whole(b.Filler.Text(at, text, around))
}

// place says that a slot stands at a byte offset of a paragraph.
func (b *builder) place(part string, paragraph, offset int, slot fill.Slot) {
	b.placed = append(b.placed, placed{slot, spot{part: part, index: paragraph}, offset})
}

// take makes a composed file the builder's.
func (b *builder) take(file compose.File) {
	b.Data = file.Data
	for _, at := range file.Marks {
		switch m := b.marked[at.Mark]; {
		case m.points != nil:
			for n, point := range m.points {
				b.placed = append(b.placed, placed{Slot: point, spot: spot{part: at.Part, index: n, form: doc.Number}})
			}
		case at.InDescription:
			b.placed = append(b.placed, placed{m.slot, spot{part: at.Part, index: at.Paragraph, form: doc.Description}, at.Offset})
		default:
			b.place(at.Part, at.Paragraph, at.Offset, m.slot)
		}
	}
}

// readBack reads the file, and ties each figure that is found where a slot was
// placed. Unless some of the file is not the spec's, it may hold no others.
func (b *builder) readBack(allOurs bool) {
	text, err := refresh.ReadText(b.File.Name, b.Data, b.Project.DecimalMark)
	if err != nil {
		b.refuse(spec.NotLocatable, b.spec.At+".path", err)
		return
	}
	b.File.Text, b.ties = text, map[int]*ties.Tie{}
	paragraphs := spotsIn(text.Paragraphs)
	for _, p := range b.placed {
		found := -1
		if paragraph, there := paragraphs[p.spot]; there {
			from, to := text.InParagraph(paragraph)
			for i := from; i < to; i++ {
				if text.Mentions[i].Start == p.offset {
					found = i
				}
			}
		}
		switch {
		case found >= 0 && (p.Tie == nil || fill.States(text.Mentions[found].Figure, p.Tie)):
			if b.ties[found] = nil; p.Tie != nil { // a title that is repeated has a tie for each time
				tie := *p.Tie
				tie.Cells = slices.Clone(tie.Cells)
				b.ties[found] = &tie
			}
		case p.Tie != nil:
			b.faults.Add(spec.NotLocatable, p.At, "the figure from %s would not be read back as that value, so it could not be kept in step; give it a heading above and a label beside it, or another format", p.Tie.Describe())
		}
	}
	for i, m := range text.Mentions {
		switch _, written := b.ties[i]; {
		case written || !allOurs || b.Project.LetTyped:
		case m.Nil || m.YearLike || text.Paragraphs[m.Paragraph].Form == doc.Label:
			b.ties[i] = nil
		default:
			b.faults.Add(spec.UntiedFigure, cmp.Or(b.spec.At, "path"), "%s (%s) is typed, and tied to nothing", m.Text, text.Where(m.Paragraph))
		}
	}
}

func spotsIn(paragraphs []doc.Paragraph) map[spot]int {
	spots, counts := make(map[spot]int, len(paragraphs)), map[spot]int{}
	for i := range paragraphs {
		switch p := &paragraphs[i]; {
		case p.Datum != nil && p.Datum.Cell != "":
			spots[spot{part: p.Datum.Sheet, cell: p.Datum.Cell}] = i
		case p.Form == doc.Description || p.Form == doc.Number:
			group := spot{part: p.Part, form: p.Form}
			spots[spot{part: p.Part, index: counts[group], form: p.Form}] = i
			counts[group]++
		case p.Form != doc.Label:
			spots[spot{part: p.Part, index: p.Index}] = i
		}
	}
	return spots
}
