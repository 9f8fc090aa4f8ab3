package roll

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/match"
	"github.com/tieout/tieout/internal/period"
	"github.com/tieout/tieout/internal/ties"
)

// course is what becomes of a figure.
type course uint8

const (
	// unlinked has no cell to move by.
	unlinked course = iota
	// ignored is no figure at all, in the owner's view.
	ignored
	// rolled takes its value from the cells that it has in the next edition.
	// Those of a full year's forecast, say, may be the ones that it has now.
	rolled
	// undated is tied to a cell that names no period and has not changed.
	undated
	// kept stays as it is, by the owner's choice.
	kept
	// stuck has no next value.
	stuck
)

// figure is the plan for one figure.
type figure struct {
	course course
	cells  []cell
	// tie and text are what it will have, if it is rolled.
	tie  *ties.Tie
	text string
	// reading is how that text is got from its cells.
	reading match.Reading
	// why says why it is stuck, or was until it was kept.
	why string
	// caution says how its words may have stopped being true.
	caution string
}

// cell is the plan for one of a figure's cells.
type cell struct {
	ties.Cell
	// next is the cell that takes its place.
	next fact.Fact
	// fixed says that the words make it history: "since 2015".
	fixed bool
	// floats says that its headings do not show which period it is for: "YTD", "Change".
	floats bool
	// mayBeYearEnd says that it moves by the step, but may be there for being the last year end.
	mayBeYearEnd bool
}

func (c *cell) was() period.Period { return c.Key.Meaning.Period }

func (c *cell) now() period.Period { return c.next.Meaning().Period }

func (c *cell) moves() bool {
	if c.floats || c.was() != c.now() {
		return true
	}
	next := c.next.Key()
	return isAmongOtherPeriods(c.Key, next) || namesOtherPeriods(c.Key, next)
}

func (f figure) moves() bool {
	return f.course == rolled && slices.ContainsFunc(f.cells, func(c cell) bool { return c.moves() })
}

func (f figure) facts() []fact.Fact {
	facts := make([]fact.Fact, len(f.cells))
	for i, c := range f.cells {
		facts[i] = c.next
	}
	return facts
}

func (e *Edition) moveFigures() {
	e.figures = make([]figure, len(e.doc.Figures))
	for i, f := range e.doc.Figures {
		switch {
		case f.Ruling == ties.Ignore:
			e.figures[i].course = ignored
		case f.Tie != nil:
			e.figures[i].course = rolled
			for _, c := range f.Tie.Cells {
				e.figures[i].cells = append(e.figures[i].cells, cell{Cell: c})
			}
		}
	}
	e.setPaces()
	for i := range e.figures {
		if f := &e.figures[i]; f.course == rolled {
			e.findCells(i)
		}
	}
	e.judgeFloating()
	e.refusePlaceholders()
	for i := range e.figures {
		if e.figures[i].course == rolled {
			e.wordFigure(i)
		}
	}
	e.keepPassages()
	for i, f := range e.figures {
		if f.course == stuck {
			e.obstruct(i, f.why)
		}
	}
}

func (f *figure) stick(format string, args ...any) {
	f.course, f.why = stuck, fmt.Sprintf(format, args...)
}

// shiftOf says how a cell's meaning differs in the next edition.
func (e *Edition) shiftOf(c *cell) fact.Shift {
	shift := fact.Shift{Move: e.Calendar.Next, Edition: e.Calendar.Next}
	switch {
	case c.fixed:
		shift.Move = unmoved
	case c.Pace == ties.Yearly:
		shift.Move = e.Calendar.NextYearly
	case c.Pace == ties.Cumulative:
		shift.Months = e.Calendar.NextElapsed()
	}
	return shift
}

func unmoved(p period.Period) period.Period { return p }

func (e *Edition) findCells(i int) {
	f := &e.figures[i]
	if _, reworded := e.doc.Figures[i].EditedByHand(); reworded {
		f.stick("someone edited the words around it, and they may no longer mean %s", e.doc.Figures[i].Tie.Describe())
		return
	}
	if tie, written := e.doc.Figures[i].Tie, e.doc.Text.Mentions[i]; tie.Mismatch && tie.Reading.Sign == match.Same && written.Float()*tie.Cells[0].Value < 0 {
		f.stick("it never agreed with %s, even in its sign", tie.Describe())
		return
	}
	for n := range f.cells {
		c := &f.cells[n]
		if why, unread := e.pack.Files.Unread[c.Key.Ref.File]; unread {
			f.stick("%s: %s", c.Key.Ref.File, why)
			return
		}
		found := e.pack.Facts.Shifted(c.Key, e.shiftOf(c))
		if found.Outcome != fact.Found {
			f.stick("%s", found.Reason)
			return
		}
		c.next = found.Fact
		c.floats = e.floats(c)
	}
}

// wordFigure works out a figure's new tie and text.
func (e *Edition) wordFigure(i int) {
	f, old := &e.figures[i], e.doc.Figures[i].Tie
	tie := *old
	tie.Cells, tie.Agreed, tie.Kept, tie.Mismatch = make([]ties.Cell, len(f.cells)), nil, nil, false
	tie.Reading = old.ReadingFor(f.facts())
	if f.moves() {
		tie.Reasons = []string{"it was rolled forward from " + old.Describe()}
	}
	values := make([]float64, len(f.cells))
	for n, c := range f.cells {
		tie.Cells[n], values[n] = c.Cell, c.next.Value
		tie.Cells[n].Key, tie.Cells[n].Value = c.next.Key(), c.next.Value
	}
	value, ok := tie.Result(values)
	if !ok {
		f.stick("its calculation would divide by zero")
		return
	}
	// The old edition must stay as it went out, so "fell 3%" cannot be mended
	// before it becomes a rise. The size is written; the link keeps the sign that
	// the words stand for, and so holds the figure until they are put right.
	f.reading = tie.Reading
	if r := &f.reading; r.Sign == match.Magnitude && value != 0 && math.Signbit(value) != r.Negative {
		r.Negative, f.caution = !r.Negative, "now goes the other way, so the words that give its direction are wrong"
	}
	text, err := e.doc.Worded(i, value, f.reading)
	if err != nil {
		f.reading.Rounded, f.reading.Zeros = true, 0
		if text, err = e.doc.Worded(i, value, f.reading); err != nil {
			f.stick("%v", err)
			return
		}
		tie.Reading.Rounded, tie.Reading.Zeros = true, 0
		f.caution = cmp.Or(f.caution, "is now the nearest figure, and the words that hedge it may not hold")
	}
	if written := e.doc.Text.Mentions[i]; value == 0 && !written.Nil {
		// If it is now a dash, that must not later pass for a small number.
		tie.Reading.NilPlace = written.Scale - written.Decimals
	}
	f.tie, f.text = &tie, text
}

// keepPassages leaves whole each sentence and table in which the owner keeps a figure.
func (e *Edition) keepPassages() {
	keep := map[passage]bool{}
	for i, f := range e.figures {
		if f.course == stuck && e.options.KeepMissing || slices.Contains(e.options.Keep, e.doc.Figures[i].ID) {
			keep[e.passage(i)] = true
		}
	}
	for i := range e.figures {
		if f := &e.figures[i]; f.cells != nil && keep[e.passage(i)] {
			f.course = kept
		}
	}
}

func (e *Edition) passage(figure int) passage { return passageOf(e.doc.Text.Document, figure) }

// eachCell visits the cells of the figures that are still on course to roll.
func (e *Edition) eachCell(visit func(figure int, c *cell)) {
	for i := range e.figures {
		for n := 0; n < len(e.figures[i].cells) && e.figures[i].course == rolled; n++ {
			visit(i, &e.figures[i].cells[n])
		}
	}
}
