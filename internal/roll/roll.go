// Package roll makes the next period's edition of a report or deck.
//
// [Calendars] works out where each document stands and how far it steps. [Plan]
// then finds every linked figure's cell in the next period (figures.go), and
// decides each period word by the figures that it stands over (words.go), so
// that neither moves without the other. [Edition.Write] makes the bytes, reads
// them back, and gives the new document's links.
//
// Nothing here touches a disk.
package roll

import (
	"slices"

	"github.com/tieout/tieout/internal/anchor"
	"github.com/tieout/tieout/internal/period"
	"github.com/tieout/tieout/internal/refresh"
	"github.com/tieout/tieout/internal/ties"
)

// Options are the owner's choices.
type Options struct {
	// Keep are the ids of figures that stay at their period, each with the rest
	// of its sentence or table.
	Keep []string
	// KeepMissing does the same for every figure that has no next value.
	KeepMissing bool
	// Zeros takes zeros that look like placeholders for what really happened.
	Zeros bool
}

// Obstacle is something that keeps a document from being rolled.
type Obstacle struct {
	anchor.Place
	// Figure is the id of the figure that it is about; for words, of one under them.
	Figure string `json:"figure,omitempty"`
	Text   string `json:"text"`
	Reason string `json:"reason"`
}

// Edition is the next period of one document, worked out but not yet written.
type Edition struct {
	Calendar period.Calendar
	// Obstacles must be empty before the edition is written.
	Obstacles []Obstacle

	pack    *ties.Pack
	doc     *ties.Current
	options Options
	// figures run in step with the document's.
	figures []figure
	words   []*word
	layout  *layout
	// findings are those that planning has come across.
	findings []refresh.Finding
}

// Plan works out the next edition of a document.
func Plan(p *ties.Pack, d *ties.Current, calendar period.Calendar, options Options) *Edition {
	e := &Edition{Calendar: calendar, pack: p, doc: d, options: options, layout: newLayout(d.Text.Document)}
	e.words = findWords(d.Text.Document, calendar.Year)
	e.readDates()
	e.moveFigures()
	e.moveWords()
	e.planRoundObstacles()
	return e
}

// planRoundObstacles plans again with the figures that are in the way kept, if
// the owner has asked for that. It reports whether it did.
func (e *Edition) planRoundObstacles() bool {
	options := e.options
	options.Keep = slices.Clone(options.Keep)
	for _, o := range e.Obstacles {
		if options.KeepMissing && o.Figure != "" && !slices.Contains(options.Keep, o.Figure) {
			options.Keep = append(options.Keep, o.Figure)
		}
	}
	if len(options.Keep) == len(e.options.Keep) {
		return false
	}
	*e = *Plan(e.pack, e.doc, e.Calendar, options)
	return true
}

// Next is the period that the edition reports on.
func (e *Edition) Next() period.Period { return e.Calendar.Next(e.Calendar.Now) }

// Moves reports whether any figure goes on to the next period.
func (e *Edition) Moves() bool { return slices.ContainsFunc(e.figures, figure.moves) }

// Rolls reports whether the document's ith figure takes its value from the next edition's cells.
func (e *Edition) Rolls(i int) bool { return e.figures[i].course == rolled }

// HasLinks reports whether the document has any linked figure.
func (e *Edition) HasLinks() bool {
	return slices.ContainsFunc(e.figures, func(f figure) bool { return f.cells != nil })
}

// Sources names the files that the edition's figures come from.
func (e *Edition) Sources() []string {
	var files []string
	e.eachCell(func(_ int, c *cell) {
		if !slices.Contains(files, c.next.Table.File) {
			files = append(files, c.next.Table.File)
		}
	})
	return files
}

func (e *Edition) spot(figure int) ties.Spot { return ties.Spot{Document: e.doc, Index: figure} }

func (e *Edition) obstruct(figure int, reason string) {
	s := e.spot(figure)
	e.Obstacles = append(e.Obstacles, Obstacle{s.Place(), s.Figure().ID, s.Figure().Text, reason})
}

func (e *Edition) obstructWord(w *word, reason string) {
	o := Obstacle{Place: e.placeOf(w), Text: w.text, Reason: reason}
	if len(w.figures) > 0 {
		o.Figure = e.doc.Figures[w.figures[0]].ID
	}
	e.Obstacles = append(e.Obstacles, o)
}

func (e *Edition) placeOf(w *word) anchor.Place {
	return anchor.At(e.doc.Text.Document, w.paragraph, w.Start)
}
