package link

import (
	"fmt"
	"math"
	"slices"

	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/figure"
	"github.com/tieout/tieout/internal/link/align"
	"github.com/tieout/tieout/internal/link/catalog"
	"github.com/tieout/tieout/internal/link/claim"
	"github.com/tieout/tieout/internal/match"
	"github.com/tieout/tieout/internal/mention"
	"github.com/tieout/tieout/internal/office/doc"
	"github.com/tieout/tieout/internal/period"
)

// grid is a document's table with its figures.
type grid struct {
	align.Grid
	document, index int
	entries         []*align.Entry
	// cites are the names that its caption gives it, and source the table that most of it comes from.
	cites  []string
	source *catalog.Table
	// label is the unstyled heading above it. Subject has the terms of that, of its title and of its heading, if they are brief.
	label   string
	subject []string
}

func (g *grid) at(e *align.Entry) At { return At{g.document, e.ID} }

// fallback is the outcome that a figure's place gives it, unless a better source is found.
type fallback struct {
	Outcome
	doubt *doubt
}

func (l *linker) linkTables() {
	var grids []*grid
	for d, document := range l.docs {
		grids = append(grids, l.gridsOf(d, document)...)
	}
	each(grids, l.linkGrid)
	for _, g := range grids {
		for _, cite := range g.cites {
			if l.captioned[g.document][cite] == nil {
				l.captioned[g.document][cite] = g.source
			}
		}
	}
}

func (l *linker) gridsOf(d int, document *mention.Document) []*grid {
	byIndex := map[int]*grid{}
	var grids []*grid
	labels := document.Labels()
	for i, m := range document.Mentions {
		if m.Grid == nil {
			continue
		}
		g := byIndex[m.Grid.Table]
		if g == nil {
			g = &grid{document: d, index: m.Grid.Table, label: labels[m.Paragraph]}
			byIndex[g.index] = g
			grids = append(grids, g)
		}
		known := l.known[At{d, i}]
		g.entries = append(g.entries, &align.Entry{
			ID: i, Figure: m.Figure, At: [2]int{m.Grid.Row, m.Grid.Col}, Known: known.Fact, KnownReading: known.Reading,
		})
	}
	return grids
}

// describe reads a grid's headings and caption.
func (l *linker) describe(g *grid) {
	document := l.docs[g.document]
	facts := document.Grids[g.index]
	g.Table = catalog.Describe(facts, l.catalog.Words)
	for _, e := range g.entries {
		if f, ok := facts.Fact(e.At[0], e.At[1]); ok {
			e.Stated = g.Meaning(f)
		}
	}
	first := document.Mentions[g.entries[0].ID].Paragraph
	texts := append([]string{facts.Title}, facts.Notes...)
	if headings := document.Headings(first); len(headings) > 0 {
		texts = append(texts, headings[len(headings)-1])
	}
	const brief = 3
	for _, h := range l.catalog.Words.Label(fact.Line{Path: append([]string{g.label}, texts...)}).Headings {
		if len(h.Terms) <= brief {
			g.subject = appendTerms(g.subject, h)
		}
	}
	if intro := introduction(document, document.Paragraphs[first].Cell.Table); intro != "" {
		texts = append(texts, intro)
		if tokens := l.catalog.Words.Split(intro); len(tokens) >= 2 {
			g.cites = claim.Citations(tokens[:2])
		}
	}
	caption := l.catalog.Words.Label(fact.Line{Path: texts})
	g.Caption = &caption
}

func appendTerms(terms []string, headings ...catalog.Heading) []string {
	for _, h := range headings {
		for _, term := range h.Terms {
			terms = append(terms, term.Text)
		}
	}
	return terms
}

// introduction returns the end of the last paragraph before a table.
func introduction(d *mention.Document, table int) string {
	const lookBack, longest = 3, 400
	cells := d.Tables[table].Cells
	first := slices.IndexFunc(cells, func(c doc.Cell) bool { return len(c.Paragraphs) > 0 })
	if first < 0 {
		return ""
	}
	start := cells[first].Paragraphs[0]
	for i := start - 1; i >= max(start-lookBack, 0) && d.Paragraphs[i].Cell == nil && d.Paragraphs[i].Part == d.Paragraphs[start].Part; i-- {
		if text := d.Paragraphs[i].Text; text != "" {
			return text[max(len(text)-longest, 0):]
		}
	}
	return ""
}

// maxSources is how many tables one grid may be put together from.
const maxSources = 8

// linkGrid aligns a grid, and then what is left of it, until nothing more fits.
func (l *linker) linkGrid(g *grid) {
	l.describe(g)
	open := slices.Clone(g.entries)
	var accepted []*align.Alignment
	for range maxSources {
		if !slices.ContainsFunc(open, func(e *align.Entry) bool { return l.isOpen(g.at(e)) }) {
			break
		}
		found := align.Find(&g.Grid, open, l.catalog)
		if len(found) == 0 || !found[0].Convincing() {
			if len(accepted) == 0 {
				l.askAboutNamesakes(g, found)
			}
			break
		}
		settled := l.accept(g, found)
		accepted = append(accepted, found[0])
		if len(settled) == 0 {
			break
		}
		open = slices.DeleteFunc(open, func(e *align.Entry) bool { return settled[e] })
	}
	if len(accepted) > 0 {
		l.derive(g, accepted[0])
		g.source = accepted[0].Table
	} else if len(open) > 0 {
		g.source = l.catalog.Of(open[0].Known)
	}
}

// accept applies the best alignment, and returns the entries that it settles.
func (l *linker) accept(g *grid, found []*align.Alignment) map[*align.Entry]bool {
	best := found[0]
	settled := map[*align.Entry]bool{}
	whole := l.tableDoubt(g, found)
	lines, misnamed := map[[2]int]*topic{}, map[[2]*fact.Table]*topic{}
	for _, p := range best.Placements {
		at := g.at(p.Entry)
		settled[p.Entry] = p.Grade == align.Firm || whole != nil
		if !l.isOpen(at) {
			continue
		}
		c := placed(best, p)
		outcome := Outcome{Status: Linked, Candidates: []Candidate{c}}
		if !p.Agrees {
			outcome.Status = Mismatch
		}
		switch rival := l.rivalDoubt(g, p, c, misnamed); {
		case whole != nil:
			l.ask(at, whole.about(p.Entry))
		case rival != nil:
			settled[p.Entry] = false
			l.fallBack(at, &fallback{doubt: rival}, false)
		case p.Grade == align.Firm:
			*l.outcome(at) = outcome
		case !p.Agrees && !isSameKind(p):
		case p.Grade == align.Named:
			l.fallBack(at, &fallback{Outcome: outcome}, p.Agrees)
		default:
			l.fallBack(at, &fallback{doubt: lineDoubt(g, best, p, lines)}, false)
		}
	}
	for e, done := range settled {
		if !done {
			delete(settled, e)
		}
	}
	return settled
}

// rivalDoubt returns the doubt about a figure whose headings name another cell
// better than the one in its place, as when a table was copied and retitled, or nil.
// Figures whose two cells are in the same tables share a topic, which is kept in topics.
func (l *linker) rivalDoubt(g *grid, p align.Placement, inPlace Candidate, topics map[[2]*fact.Table]*topic) *doubt {
	said := appendTerms(slices.Clone(g.subject), slices.Concat(g.Axes[0].Label(p.At[0]).Headings, g.Axes[1].Label(p.At[1]).Headings)...)
	rival, ok := l.catalog.BetterNamed(p.Fact, said, func(term string) bool { return slices.Contains(said, term) })
	if !ok || p.Agrees && match.Agrees(p.Figure, rival.Value, p.Reading) {
		return nil
	}
	tables := [2]*fact.Table{p.Fact.Table, rival.Table}
	if topics[tables] == nil {
		topics[tables] = &topic{
			why:    "the values fit one source, but the table's headings or title name another",
			labels: []string{factName(p.Fact) + ", and the like", factName(rival) + ", and the like"},
		}
	}
	d := &doubt{topic: topics[tables], choices: []Choice{{Candidate: &inPlace}, {}}}
	if p.Fact.Key().SameUnits(rival.Key()) {
		d.choices[1].Candidate = &Candidate{Fact: rival, Reading: p.Reading, Reasons: []string{"the table's headings or title name it"}}
	}
	return d
}

func (l *linker) fallBack(at At, f *fallback, better bool) {
	if earlier := l.fallbacks[at.Document][at.Mention]; earlier == nil || better && earlier.Status != Linked {
		l.fallbacks[at.Document][at.Mention] = f
	}
}

// isSameKind reports whether a figure could be a wrong statement of the cell in
// its place, and not something else under a like heading.
func isSameKind(p align.Placement) bool {
	figureIs, cellIs := p.Unit.IsProportion() || p.Stated.Unit.IsProportion(), p.Fact.Fraction() || p.Fact.Meaning().Unit.IsProportion()
	if figureIs != cellIs && !p.Nil && (figureIs || p.Unit == figure.Money) {
		return false
	}
	const tooFar = 1.5 // powers of ten
	return p.Float() == 0 || p.Fact.Value == 0 || math.Abs(math.Log10(math.Abs(p.Fact.Value/p.Float()))+float64(p.Reading.Shift)) < tooFar
}

func placed(a *align.Alignment, p align.Placement) Candidate {
	reasons := []string{fmt.Sprintf("it has this place in a table that lines up with %s: %d of %d figures agree",
		tableName(a.Table), min(a.Agreed, len(a.Placements)), len(a.Placements))}
	for axis, name := range [2]string{"row", "column"} {
		if a.Lines[axis][p.At[axis]].Similarity >= 0.5 {
			reasons = append(reasons, "its "+name+" has the same heading")
		}
	}
	return Candidate{Fact: p.Fact, Reading: p.Reading, Reasons: reasons}
}

func tableName(t *catalog.Table) string { return t.File + "!" + t.Sheet.Name }

// tableQuestion is a doubt about a whole grid, with one option for each alignment.
type tableQuestion struct {
	*topic
	choices []map[*align.Entry]Candidate
}

func newTableQuestion(why string, options []*align.Alignment) *tableQuestion {
	q := &tableQuestion{topic: &topic{why: why}}
	for _, a := range options {
		label := tableName(a.Table)
		if a.Table.Title != "" {
			label += ": " + a.Table.Title
		}
		q.labels = append(q.labels, label)
		choices := map[*align.Entry]Candidate{}
		for _, p := range a.Placements {
			choices[p.Entry] = placed(a, p)
		}
		q.choices = append(q.choices, choices)
	}
	return q
}

func (q *tableQuestion) about(e *align.Entry) *doubt {
	d := &doubt{topic: q.topic, choices: make([]Choice, len(q.choices))}
	for i, choices := range q.choices {
		if c, ok := choices[e]; ok {
			d.choices[i].Candidate = &c
		}
	}
	return d
}

// tableDoubt returns the question to ask instead of accepting the best alignment, if any.
func (l *linker) tableDoubt(g *grid, found []*align.Alignment) *tableQuestion {
	const close = 1.5
	best := found[0]
	if slices.ContainsFunc(best.Placements, func(p align.Placement) bool { return p.Known == p.Fact }) {
		return nil
	}
	options := found[:1:1]
	for _, a := range found[1:] {
		if a.Table != best.Table && best.Evidence-a.Evidence < close && len(options) < maxCandidates && meanDifferently(best, a) {
			options = append(options, a)
		}
	}
	switch {
	case len(options) > 1:
		return newTableQuestion("several tables have these values, and they do not mean the same", options)
	case best.Agreed*3 < len(best.Placements):
		return newTableQuestion("the table lines up with this source, but most of its figures differ", options)
	case !best.SharesHeadings() && best.Agreed < len(g.Rows)+len(g.Cols):
		return newTableQuestion("the values are the same, but the headings are not", options)
	}
	return nil
}

// meanDifferently reports whether two tables that fit equally well are two
// things that happen to be equal, and not one thing shown twice.
func meanDifferently(a, b *align.Alignment) bool {
	const beyondCoincidence = 40
	if len(b.Placements) == 0 || a.Placements[0].Entry != b.Placements[0].Entry {
		return false
	}
	x, y := a.Table.Meaning(a.Placements[0].Fact), b.Table.Meaning(b.Placements[0].Fact)
	if x.Scenario == period.Actual && y.Scenario != period.Actual {
		return false
	}
	return catalog.Clash(x, y) || catalog.Opposed(a.Table.Name(), b.Table.Name()) ||
		a.Values < beyondCoincidence && a.Table.Title != b.Table.Title && a.Table.Title != "" && b.Table.Title != ""
}

// askAboutNamesakes asks about a grid that has a table's headings but not its
// values: it may be last period's, pasted in whole.
func (l *linker) askAboutNamesakes(g *grid, found []*align.Alignment) {
	found = slices.DeleteFunc(found, func(a *align.Alignment) bool {
		alike := 0
		for _, p := range a.Placements {
			if p.Grade >= align.Named && isNear(p.Figure, p.Fact.Value, p.Reading) {
				alike++
			}
		}
		return !a.Namesake() || alike*10 < len(a.Placements)*7
	})
	if len(found) == 0 {
		return
	}
	q := newTableQuestion("the table has this source's headings but other values, so it may be out of date", found[:min(len(found), maxCandidates)])
	for _, p := range found[0].Placements {
		l.fallBack(g.at(p.Entry), &fallback{doubt: q.about(p.Entry)}, false)
	}
}

// isNear reports whether a figure is of about a cell's size, as an earlier value of it would be.
func isNear(f figure.Figure, cell float64, r match.Reading) bool {
	const most = 1.5
	a, b := math.Abs(f.Float()), math.Abs(cell)*math.Pow10(r.Shift)
	return a <= b*most && b <= a*most
}

// lineDoubt returns the doubt about a figure whose row, column or table is
// disputed. Figures that have one cause share a topic, which is kept in topics.
func lineDoubt(g *grid, a *align.Alignment, p align.Placement, topics map[[2]int]*topic) *doubt {
	first := placed(a, p)
	d := &doubt{choices: []Choice{{Candidate: &first}}}
	key, why, labels := [2]int{-1, -1}, "the values agree, but the period, scenario or sign does not", []string{tableName(a.Table)}
	for axis, name := range [2]string{"row", "column"} {
		pairing, across := a.Lines[axis][p.At[axis]], a.Lines[1-axis][p.At[1-axis]]
		if pairing.Grade != align.Doubtful {
			continue
		}
		lines := a.Table.Axes[a.Axis(axis)].Lines
		key, labels = [2]int{axis, p.At[axis]}, []string{lineName(a.Table, lines[pairing.Line])}
		why = fmt.Sprintf("the %s %q has the values of a line whose heading means something else", name, heading(g.Axes[axis].Lines[p.At[axis]]))
		d.choices = d.choices[:1]
		if pairing.Rival >= 0 {
			why = fmt.Sprintf("the %s %q fits more than one line of its source", name, heading(g.Axes[axis].Lines[p.At[axis]]))
			labels = append(labels, lineName(a.Table, lines[pairing.Rival]))
			d.choices = append(d.choices, Choice{})
			if f, ok := a.At(axis, pairing.Rival, across.Line); ok {
				d.choices[1].Candidate = &Candidate{Fact: f, Reading: p.Reading, Reasons: first.Reasons[:1]}
			}
		}
	}
	if topics[key] == nil {
		topics[key] = &topic{why: why, labels: labels}
	}
	d.topic = topics[key]
	return d
}

func heading(line fact.Line) string {
	if len(line.Path) == 0 {
		return ""
	}
	return line.Path[len(line.Path)-1]
}
