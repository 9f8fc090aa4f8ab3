// Package fill turns a spec's slots, such as {rev:$0.0M}, into figures that are
// tied to their cells, and refuses whatever would say something untrue of a cell.
//
// Nothing here stops at a fault. Each is noted, and a stand-in is returned, so
// that one pass over a spec finds them all.
package fill

import (
	"iter"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/author/spec"
	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/figure"
	"github.com/tieout/tieout/internal/link/words"
	"github.com/tieout/tieout/internal/match"
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/ties"
)

// Filler fills the texts of one spec.
type Filler struct {
	// Sources may be replaced by a larger set while it is in use.
	Sources *fact.Set
	// DecimalMark is the project's, or 0 for a point.
	DecimalMark rune
	// NotFigures are phrases whose numbers only name something.
	NotFigures []string
	// LetTyped lets any typed figure stand, with no slot.
	LetTyped bool
	// Names are those that {id:name} slots have been filled with, in order.
	Names []string

	// inName says that a name is being filled.
	inName   bool
	faults   *spec.Faults
	declared []spec.Fact
	byID     map[string]int
	// resolved has nil for a fact that has a fault, or that is being resolved.
	resolved map[string]*Quantity
	// headings are the labels of the cells that have been used.
	headings map[string]bool
	words    words.Reader
	// said and stated remember what headings say, singly and together.
	said   map[string]*wording
	stated map[string]fact.Meaning
	// sums are those of each table's rows, and of its columns.
	sums map[*fact.Table][2]sums
	// natures are those that each table's rows show.
	natures map[*fact.Table]map[nature]bool
}

// New returns a filler that adds what it refuses to faults.
func New(facts []spec.Fact, sources *fact.Set, faults *spec.Faults) *Filler {
	f := &Filler{
		Sources: sources, faults: faults,
		byID: map[string]int{}, resolved: map[string]*Quantity{}, headings: map[string]bool{},
		said: map[string]*wording{}, stated: map[string]fact.Meaning{}, sums: map[*fact.Table][2]sums{},
		natures: map[*fact.Table]map[nature]bool{},
	}
	for _, declared := range facts {
		f.Declare(declared)
	}
	return f
}

// Around is the words that a figure stands under.
type Around struct {
	// Labels name the figure itself: its row and column, its series and category, or its card.
	Labels []string
	// Headings are those above it, innermost first.
	Headings []string
	// InTable says that it is in a table or a chart, whose headings may state its scale.
	InTable bool
	// Copied says that it is one of a range that is shown as its sheet shows it.
	Copied bool
}

// Filled is a text with its figures written in.
type Filled struct {
	Text  string
	Slots []Slot
}

// Slot is a number in a text.
type Slot struct {
	// Start and End are byte offsets.
	Start, End int
	// At is its place in the spec.
	At string
	// Tie is nil for a number that is no figure, such as the 3 of "top 3".
	Tie *ties.Tie
}

// piece is literal text, or else a slot.
type piece struct {
	text, id, format string
	isSlot           bool
}

func (f *Filler) split(at, text string) (pieces []piece) {
	for text != "" {
		i := strings.IndexAny(text, "{}")
		if i < 0 {
			return append(pieces, piece{text: text})
		}
		pieces, text = append(pieces, piece{text: text[:i]}), text[i:]
		end := strings.IndexByte(text, '}')
		id, format, _ := strings.Cut(text[1:max(end, 1)], ":")
		switch id = strings.TrimSpace(id); {
		case strings.HasPrefix(text, "{{"), strings.HasPrefix(text, "}}"):
			pieces, text = append(pieces, piece{text: text[:1]}), text[2:]
		case end > 0 && isName(id):
			pieces, text = append(pieces, piece{id: id, format: strings.TrimSpace(format), isSlot: true}), text[end+1:]
		default:
			f.faults.Add(spec.BadFormat, at, "%q is not a slot; for a brace itself, type it twice", say.Clip(text, 24))
			return append(pieces, piece{text: "…"})
		}
	}
	return pieces
}

// Text fills one paragraph.
func (f *Filler) Text(at, text string, around Around) Filled {
	filled, _ := f.Runs(at, []string{text}, around)
	return filled
}

// Runs fills a paragraph that is in several runs, and returns where each ends.
func (f *Filler) Runs(at string, runs []string, around Around) (out Filled, ends []int) {
	var pieces []piece
	lasts := map[int]int{} // how many runs end after each number of pieces
	for _, run := range runs {
		pieces = append(pieces, f.split(at, run)...)
		lasts[len(pieces)]++
	}
	// The skeleton is the text with a mark for each figure, in which its words are read.
	var skeleton strings.Builder
	marks := make([]int, len(pieces))
	for i := range pieces {
		p := &pieces[i]
		if p.isSlot && p.format == "name" {
			*p = piece{text: f.nameOf(at, p.id)}
			f.Names = append(f.Names, p.text)
		}
		if marks[i] = skeleton.Len(); p.isSlot {
			skeleton.WriteString(slotMark)
		}
		skeleton.WriteString(p.text)
	}
	var text strings.Builder
	for i := 0; ; i++ {
		for range lasts[i] {
			ends = append(ends, text.Len())
		}
		if i == len(pieces) {
			break
		}
		p := pieces[i]
		if p.isSlot {
			var tie *ties.Tie
			c := clauseAt(skeleton.String(), marks[i])
			c.previous, c.next = f.firstFact(at, slices.Backward(pieces[:i])), f.firstFact(at, slices.All(pieces[i+1:]))
			if p.text, tie = f.write(at, f.Fact(at, p.id), p.format, c, around); tie != nil {
				out.Slots = append(out.Slots, Slot{text.Len(), text.Len() + len(p.text), at, tie})
			}
		}
		text.WriteString(p.text)
	}
	out.Text = text.String()
	f.readBack(at, &out, around)
	return out, ends
}

// firstFact returns that of the first slot among some pieces, or nil. Its own slot reports a name that is unknown.
func (f *Filler) firstFact(at string, pieces iter.Seq2[int, piece]) *Quantity {
	for _, p := range pieces {
		if _, known := f.byID[p.id]; p.isSlot && known {
			return f.Fact(at, p.id)
		} else if p.isSlot {
			break
		}
	}
	return nil
}

// Figure writes a quantity as all of a table's cell.
func (f *Filler) Figure(at string, q *Quantity, format string, around Around) Filled {
	text, tie := f.write(at, q, format, clause{}, around)
	out := Filled{Text: text}
	if tie != nil {
		out.Slots = []Slot{{0, len(text), at, tie}}
	}
	f.readBack(at, &out, around)
	return out
}

// Cell writes one cell as a figure. With no format, the cell's own unit and size decide.
func Cell(cell fact.Fact, format string, decimalMark rune) (string, *ties.Tie, error) {
	var faults spec.Faults
	f := New(nil, nil, &faults)
	f.DecimalMark = decimalMark
	filled := f.Figure(cell.Ref().String(), f.quantityOf(cell.Ref().String(), cell, spec.Fact{}), format, Around{})
	if err := faults.Err(); err != nil {
		return "", nil, err
	}
	return filled.Text, filled.Slots[0].Tie, nil
}

// Label takes a heading of a source as it is. Its numbers only name something.
func (f *Filler) Label(at, text string) Filled {
	out := Filled{Text: text}
	for _, found := range f.find(text, false) {
		out.Slots = append(out.Slots, Slot{Start: found.Start, End: found.End, At: at})
	}
	return out
}

func (f *Filler) find(text string, inTable bool) []figure.Figure {
	if !strings.ContainsAny(text, "0123456789") {
		return nil
	}
	found := figure.Find(text, figure.Options{Habit: figure.Habit{DecimalMark: f.DecimalMark}, InTable: inTable})
	return slices.DeleteFunc(found, func(g figure.Figure) bool { return g.Nil })
}

// readBack reads a filled text as any document is read. Each slot must come
// back as its cell's value, and there must be no other figure.
func (f *Filler) readBack(at string, out *Filled, around Around) {
	found := f.find(out.Text, around.InTable)
	for _, s := range out.Slots {
		i := slices.IndexFunc(found, func(g figure.Figure) bool { return g.Start < s.End && s.Start < g.End })
		written := out.Text[s.Start:s.End]
		switch {
		case i < 0 || found[i].YearLike:
			f.faults.Add(spec.NotLocatable, at, "%s would read as a year, a date or a reference there, and could not be kept in step", written)
		case found[i].Text != written:
			f.faults.Add(spec.BadFormat, at, "%s would be read as %s; its sign, scale and unit belong in the slot's format, and brackets in tables", written, found[i].Text)
		case !States(found[i], s.Tie):
			f.faults.Add(spec.BadFormat, at, "with the words round it, %s would not be true of %s; leave out a word such as \"over\", or give both ends of a range their unit", written, s.Tie.Describe())
		}
		if i >= 0 {
			found = slices.Delete(found, i, i+1)
		}
	}
	for _, typed := range found {
		switch {
		case typed.YearLike || f.isOnlyName(out.Text, typed):
			out.Slots = append(out.Slots, Slot{Start: typed.Start, End: typed.End, At: at})
		case !f.LetTyped:
			f.faults.Add(spec.UntiedFigure, at, "%s is typed, and tied to nothing; write a slot, or list its phrase under not_figures if it only names something", typed.Text)
		}
	}
	slices.SortFunc(out.Slots, func(a, b Slot) int { return a.Start - b.Start })
}

// States reports whether a figure, as it is read, is the value of its tie's cells.
func States(written figure.Figure, tie *ties.Tie) bool {
	values := make([]float64, len(tie.Cells))
	for i, cell := range tie.Cells {
		values[i] = cell.Value
	}
	value, ok := tie.Result(values)
	return ok && match.Agrees(written, value, tie.Reading)
}

// isOnlyName reports whether a typed number counts places in a list, or is part of a name.
func (f *Filler) isOnlyName(text string, typed figure.Figure) bool {
	covers := func(phrase string) bool {
		within := text[max(0, typed.End-len(phrase)):min(len(text), typed.Start+len(phrase))]
		return len(phrase) > len(typed.Text) && strings.Contains(phrase, typed.Text) && strings.Contains(within, phrase)
	}
	if typed.Unit == figure.None && typed.Scale == 0 {
		counts := typed.Decimals == 0 && typed.Float() <= 100 && among(lastWord(text[:typed.Start]), "top bottom first last next largest smallest")
		if counts || f.inName || slices.ContainsFunc(f.NotFigures, covers) {
			return true
		}
	}
	for heading := range f.headings {
		if covers(heading) {
			return true
		}
	}
	return false
}

// Name fills a heading of a chart or a sheet, in which a bare number, as in "18-24", is no figure.
func (f *Filler) Name(at, text string) Filled {
	f.inName = true
	defer func() { f.inName = false }()
	return f.Text(at, text, Around{})
}
