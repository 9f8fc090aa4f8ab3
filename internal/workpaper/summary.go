package workpaper

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/say"
)

// method tells a reader how far the tie-out can be relied on.
const method = "Each figure that has a source was compared with that cell, or with a calculation from such cells, " +
	"allowing for the rounding and scale in which it is written. Figures were matched to cells by program, " +
	"from their words and headings, or by the project's owner. Agreement shows that a document repeats its source, " +
	"not that the source is right. The tie-out holds only for the exact files listed, by their SHA-256 hashes."

// Counts says how many figures are in each group.
type Counts struct {
	Agree, Attention, NotChecked int
}

// Total returns the number of figures.
func (c Counts) Total() int { return c.Agree + c.Attention + c.NotChecked }

func (c *Counts) add(s Status) {
	switch s.Group() {
	case GroupAgrees:
		c.Agree++
	case GroupAttention:
		c.Attention++
	default:
		c.NotChecked++
	}
}

// Counts counts the report's figures.
func (r Report) Counts() Counts {
	var c Counts
	for i := range r.Figures {
		c.add(r.Figures[i].Status)
	}
	return c
}

// Summary states the result. It gives the three counts and passes no verdict,
// since what was not checked may be wrong.
func (r Report) Summary() string {
	c := r.Counts()
	sentences := []string{"No figures were found to check."}
	if c.Total() > 0 {
		sentences[0] = "Of " + say.Count(c.Total(), "figure") + ", " +
			grouped(c.Agree) + say.Agree(c.Agree, " agrees with its source, ", " agree with their sources, ") +
			grouped(c.Attention) + say.Agree(c.Attention, " needs", " need") + " attention and " +
			grouped(c.NotChecked) + say.Agree(c.NotChecked, " was", " were") + " not checked."
	}
	if n := len(r.Findings); n > 0 {
		sentences = append(sentences, say.Agree(n, "There is ", "There are ")+say.Count(n, "finding")+".")
	}
	if n := len(r.NotChecked); n > 0 {
		sentences = append(sentences, "The counts leave out "+say.Count(n, "other item")+" that could not be checked.")
	}
	return strings.Join(sentences, " ")
}

func grouped(n int) string { return say.Number(float64(n)) }

func (r Report) title() string {
	if r.Project == "" {
		return "Tie-out"
	}
	return "Tie-out: " + clean(r.Project)
}

// byline says when and with what the tie-out was made.
func (r Report) byline() string {
	program := strings.TrimSpace("tieout " + clean(r.Version))
	if r.Made.IsZero() {
		return "Made by " + program
	}
	return "Made on " + r.Made.Format("2 January 2006 at 15:04 MST") + " by " + program
}

// statusCount is a row of the legend, with its number of figures.
type statusCount struct {
	Status Status
	Count  int
}

func (r Report) byStatus() []statusCount {
	rows := make([]statusCount, len(legend))
	for i := range legend {
		rows[i].Status = legend[i].status
	}
	for i := range r.Figures {
		rows[r.Figures[i].Status.index()].Count++
	}
	return rows
}

// document is a file that has figures.
type document struct {
	Name string
	Counts
	figures []int // indexes into Report.Figures
}

// byDocument returns the documents in the order of their first figures.
func (r Report) byDocument() []*document {
	var documents []*document
	byName := map[string]*document{}
	for i := range r.Figures {
		f := &r.Figures[i]
		d := byName[f.File]
		if d == nil {
			d = &document{Name: f.File}
			byName[f.File] = d
			documents = append(documents, d)
		}
		d.add(f.Status)
		d.figures = append(d.figures, i)
	}
	return documents
}

func (r Report) gravestFirst() []Finding {
	return slices.SortedStableFunc(slices.Values(r.Findings), func(a, b Finding) int {
		return cmp.Compare(a.Severity.rank(), b.Severity.rank())
	})
}
