package align

import (
	"math"
	"slices"

	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/figure"
	"github.com/tieout/tieout/internal/link/catalog"
	"github.com/tieout/tieout/internal/match"
	"github.com/tieout/tieout/internal/period"
)

// The weights of the evidence for a pairing or an alignment.
const (
	// knownWeight is for a figure that is already linked to the cell in its place.
	knownWeight = 15
	// disagreement is the cost of a cell that holds another value.
	disagreement = 2
	// headingWeight is for headings that are the same; clashing ones cost as much.
	headingWeight = 6
	// captionWeight is for a caption that is the table's title.
	captionWeight = 4
	// repeated is what is left of a value's weight once it has been counted.
	repeated = 0.3
	// doubt is the cost of a figure whose place is in doubt.
	doubt = 0.5
	// hidden is the cost of a hidden sheet.
	hidden = 2
	// notActual is the cost of a budget or forecast that the grid does not call one.
	notActual = 3
)

// Headings are alike from named, and beyond doubt from wellNamed.
const (
	named     = 0.5
	wellNamed = 0.75
)

// shifts are the powers of ten by which a figure may differ from its cell:
// percentages, basis points, and thousands, millions and billions either way.
var shifts = []int{0, 2, 4, 3, -3, 6, -6, 9, -9}

// search is the state of laying some entries over one table.
type search struct {
	grid    *Grid
	entries []*Entry
	table   *catalog.Table
	// byLine has the indexes of the entries on each of the grid's lines.
	byLine [2][][]int
	// hits has the row and column of the cells that agree with each entry.
	hits [][][2]int
	// scales are the shifts that the table's amounts are seen to have.
	scales []int

	*Alignment
	similarities map[[3]int]float64
}

func newSearch(g *Grid, entries []*Entry, t *catalog.Table) *search {
	s := &search{grid: g, entries: entries, table: t, hits: make([][][2]int, len(entries))}
	for axis := range s.byLine {
		s.byLine[axis] = make([][]int, len(g.Axes[axis].Lines))
		for i, e := range entries {
			s.byLine[axis][e.At[axis]] = append(s.byLine[axis][e.At[axis]], i)
		}
	}
	s.findScales()
	const crowded = 32
	for i, e := range entries {
		if e.Known.Table == t.Table {
			s.hits[i] = [][2]int{{e.Known.Row, e.Known.Col}}
			continue
		}
		for _, shift := range shifts {
			if e.Float() == 0 || !s.allows(e, shift) && shift != 2 && shift != 4 {
				continue
			}
			hits := t.Between(e.low*math.Pow10(-shift), e.high*math.Pow10(-shift))
			if len(hits) > crowded {
				continue
			}
			for _, h := range hits {
				if s.allows(e, shift) || s.isFraction(h) {
					s.hits[i] = append(s.hits[i], [2]int{int(h.Row), int(h.Col)})
				}
			}
		}
	}
	return s
}

func (s *search) isFraction(h catalog.Hit) bool {
	f, ok := s.table.Fact(int(h.Row), int(h.Col))
	return ok && f.Fraction()
}

// findScales lets the figures vote on how they are scaled. Zero is always
// allowed, as amounts per share are never rescaled.
func (s *search) findScales() {
	const voters, worthTrying = 200, 0.5
	votes := make([]float64, len(shifts))
	for _, e := range s.entries[:min(len(s.entries), voters)] {
		for i, shift := range shifts {
			if e.Float() != 0 && !e.Unit.IsProportion() && len(s.table.Between(e.low*math.Pow10(-shift), e.high*math.Pow10(-shift))) > 0 {
				votes[i] += e.weight * e.weight
			}
		}
	}
	s.scales = []int{0}
	for i, shift := range shifts {
		if shift != 0 && shift != 4 && votes[i] > 0 && votes[i] >= worthTrying*slices.Max(votes) {
			s.scales = append(s.scales, shift)
		}
	}
}

// allows reports whether e may be a cell that is no fraction, shifted so.
func (s *search) allows(e *Entry, shift int) bool {
	const beyondChance = 7
	switch {
	case e.Unit.IsProportion():
		return shift == 0 || shift == 2 || shift == 4 && e.Unit == figure.BasisPoints
	case shift == 2:
		return e.Unit == figure.None && (e.Stated.Unit.IsProportion() || slices.Contains(s.scales, shift))
	}
	return shift != 4 && (e.weight >= beyondChance || slices.Contains(s.scales, shift))
}

// statedShift is the shift that the units and scales on both sides give.
func statedShift(e *Entry, f fact.Fact) int {
	inBasisPoints := e.Unit == figure.BasisPoints || e.Unit == figure.None && e.Stated.Unit == figure.BasisPoints
	switch {
	case f.Fraction() && inBasisPoints:
		return 4
	case f.Fraction():
		return 2
	case e.Unit.IsProportion():
		return 0
	case e.Scale != 0:
		return f.Meaning().Scale
	}
	return f.Meaning().Scale - e.Stated.Scale
}

// agreeing returns the shift under which f has e's size.
func (s *search) agreeing(e *Entry, f fact.Fact) (shift int, ok bool) {
	size := math.Abs(f.Value)
	if size == 0 || e.Float() == 0 && e.Nil {
		return 0, size == 0 && e.Float() == 0
	}
	for _, shift := range shifts {
		if v := size * math.Pow10(shift); v < e.low || v > e.high {
			continue
		}
		if f.Fraction() {
			if shift == statedShift(e, f) || shift == 0 && e.Unit == figure.None && e.Float() != 0 {
				return shift, true
			}
		} else if e.Float() == 0 && slices.Contains(s.scales, shift) || e.Float() != 0 && (s.allows(e, shift) || shift == statedShift(e, f)) {
			return shift, true
		}
	}
	return 0, false
}

// orientations returns the ways round that are worth trying.
func (s *search) orientations() []bool {
	// Figures on one line of the grid have their hits on one line of the table.
	var along [2]float64
	for axis, lines := range s.byLine {
		for _, line := range lines {
			for k := 1; k < min(len(line), 8); k++ {
				for side := range 2 {
					a, b := s.hits[line[k-1]], s.hits[line[k]]
					// Values that many cells have are bound to share one of a few lines.
					if len(a)*len(b) < len(s.table.Axes[side].Lines) && shareLine(a, b, side) {
						along[axis^side] += min(s.entries[line[k-1]].weight, s.entries[line[k]].weight)
					}
				}
			}
		}
	}
	const clear = 1.5
	switch {
	case along[0] > clear*along[1]+convincing:
		return []bool{false}
	case along[1] > clear*along[0]+convincing:
		return []bool{true}
	}
	return []bool{false, true}
}

func shareLine(a, b [][2]int, axis int) bool {
	for _, p := range a {
		for _, q := range b {
			if p[axis] == q[axis] && p != q {
				return true
			}
		}
	}
	return false
}

// align pairs columns by their hits, and then each axis in the light of the other.
func (s *search) align(transposed bool) *Alignment {
	s.Alignment = &Alignment{Table: s.table, Transposed: transposed}
	s.similarities = map[[3]int]float64{}
	s.guessColumns()
	s.pair(0)
	guessed := s.Lines[1]
	s.pair(1)
	if !slices.EqualFunc(guessed, s.Lines[1], func(a, b Pairing) bool { return a.Line == b.Line }) {
		s.pair(0)
	}
	s.place()
	s.weigh()
	if s.heedHeadings() {
		s.place()
	}
	s.settleReadings()
	return s.Alignment
}

func (s *search) similarity(axis, line, source int) float64 {
	key := [3]int{axis, line, source}
	similarity, ok := s.similarities[key]
	if !ok {
		similarity = catalog.Similarity(s.grid.Axes[axis].Label(line), s.table.Axes[s.Axis(axis)].Label(source))
		s.similarities[key] = similarity
	}
	return similarity
}

// place gives each figure on two paired lines its cell.
func (s *search) place() {
	s.Placements = s.Placements[:0]
	for _, e := range s.entries {
		row, col := s.Lines[0][e.At[0]], s.Lines[1][e.At[1]]
		if row.Grade == Unpaired || col.Grade == Unpaired {
			continue
		}
		if f, ok := s.At(0, row.Line, col.Line); ok {
			shift, agrees := s.agreeing(e, f)
			p := Placement{Entry: e, Fact: f, Reading: match.Reading{Shift: shift}, Agrees: agrees, Grade: min(row.Grade, col.Grade)}
			if s.clashes(e, f, row, col) {
				p.Grade = Doubtful
			}
			s.Placements = append(s.Placements, p)
		}
	}
}

// clashes reports whether the two tables' titles, or a title and a heading,
// make the figure and the cell different things.
func (s *search) clashes(e *Entry, f fact.Fact, row, col Pairing) bool {
	stated, held := e.Stated, s.table.Meaning(f)
	inGrid := !s.grid.Rows[e.At[0]].Period.IsZero() || !s.grid.Cols[e.At[1]].Period.IsZero()
	inTable := !f.Table.Rows[f.Row].Period.IsZero() || !f.Table.Cols[f.Col].Period.IsZero()
	if inGrid && inTable && min(row.Similarity, col.Similarity) >= 0 {
		stated.Period = period.Period{} // the lines have been compared, and they are nearer than titles
	}
	return catalog.Clash(stated, held)
}

// weigh adds up the evidence for the alignment.
func (s *search) weigh() {
	seen := map[float64]bool{}
	against := 0.0
	for _, p := range s.Placements {
		switch {
		case p.Known == p.Fact:
			s.Values += knownWeight
			s.Agreed += 2
		case p.Agrees && seen[p.Float()]:
			s.Values += p.weight * repeated
			s.Agreed++
		case p.Agrees:
			s.Values += p.weight
			s.Agreed++
			seen[p.Float()] = true
		default:
			against += disagreement
		}
		if p.Grade == Doubtful {
			against += doubt
		}
	}
	s.Evidence = s.Values - against + captionWeight*s.captionShare()
	for axis, pairings := range s.Lines {
		// A line that is picked for its values alone had this many chances.
		choice := math.Log(float64(len(s.table.Axes[s.Axis(axis)].Lines)))
		for _, p := range pairings {
			similarity := max(p.Similarity, 0)
			if p.Grade == Firm {
				s.Evidence += similarity
			}
			if p.Grade != Unpaired && !p.ordered {
				s.Evidence -= choice * (1 - similarity)
			}
		}
	}
	if s.table.Sheet.Hidden {
		s.Evidence -= hidden
	}
	if s.table.Scenario != "" && s.table.Scenario != period.Actual && !slices.ContainsFunc(s.entries, func(e *Entry) bool { return e.Stated.Scenario != "" }) {
		s.Evidence -= notActual
	}
}

// captionShare is the share of the table's name that the caption has.
func (s *search) captionShare() float64 {
	best := 0.0
	for _, h := range s.table.Name().Headings {
		shared := 0.0
		for _, term := range h.Terms {
			if s.grid.Caption.Has(term.Text) {
				shared++
			}
		}
		best = max(best, shared/(float64(len(h.Terms))+0.5))
	}
	return best
}
