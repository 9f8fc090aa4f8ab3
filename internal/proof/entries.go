package proof

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/mention"
	"github.com/tieout/tieout/internal/office/doc"
	"github.com/tieout/tieout/internal/proof/passage"
	"github.com/tieout/tieout/internal/sheet"
	"github.com/tieout/tieout/internal/sheet/a1"
)

// Entries is the numbers that agents have put into one workbook. Its JSON is stored.
type Entries struct {
	// Cells are newest first.
	Cells []fact.Entry `json:"cells"`
	// Unchecked are, in order of size, the values that were too many to be checked one by one.
	Unchecked []float64 `json:"unchecked,omitempty"`
}

// maxEntries is how many entries of one workbook are kept with their evidence.
const maxEntries = 4 * maxFigures

// A cell is known by its value and either its address or its headings, so that
// it is still known after rows are inserted, or after a heading is reworded.
type cellKey struct {
	name  string
	value float64
}

func keysOf(ref fact.Ref, label string, value float64) [2]cellKey {
	return [2]cellKey{{"!" + ref.Sheet + "!" + ref.Cell, value}, {label, value}}
}

// Entered returns the numbers of a workbook that were not in it before, which may be nil.
// A formula that only works on other cells enters nothing: it rests on those.
func Entered(before, after *fact.Source) []fact.Fact {
	known := map[cellKey]bool{}
	if before != nil {
		for _, t := range before.Tables {
			for f := range t.Facts() {
				for _, key := range keysOf(f.Ref(), f.Label(), f.Value) {
					known[key] = true
				}
				known[cellKey{"=" + f.Label() + formulaOf(f), 0}] = true
			}
		}
	}
	var entered []fact.Fact
	for _, t := range after.Tables {
		for f := range t.Facts() {
			keys, formula := keysOf(f.Ref(), f.Label(), f.Value), formulaOf(f)
			if !f.Nil && !known[keys[0]] && !known[keys[1]] && (formula == "" || addsNumber(formula) && !known[cellKey{"=" + f.Label() + formula, 0}]) {
				entered = append(entered, f)
			}
		}
	}
	return entered
}

func formulaOf(f fact.Fact) string {
	return f.Table.Sheet.Formula(int(f.Cell().Row), int(f.Cell().Col))
}

// addsNumber reports whether a formula brings a number of its own, as =42 and
// =B2*1.37 do. Those of ROUND(B2/1000, 1) only say how to work.
func addsNumber(formula string) bool {
	tokens := a1.Tokens(formula)
	if !slices.ContainsFunc(tokens, func(t a1.Token) bool { return t.Kind == a1.Reference || t.Kind == a1.Name || t.Kind == a1.Structured }) {
		return true
	}
	for i, t := range tokens {
		isArgument := i > 0 && (tokens[i-1].Text == "," || tokens[i-1].Kind == a1.Space) && len(t.Text) == 1
		if t.Kind == a1.Number && !isArgument && !slices.Contains([]string{"0", "1", "2", "4", "12", "100", "365", "1000", "1000000"}, t.Text) {
			return true
		}
	}
	return false
}

// Cells is some numbers of a workbook, read as the tables of a document.
type Cells struct {
	*Text
	facts []fact.Fact
	// paragraphs has the place in the document of each fact that is checked.
	paragraphs []int
}

// ReadCells sets cells out under their headings, with all the digits that they store.
func ReadCells(facts []fact.Fact) Cells {
	c := Cells{facts: facts}
	d := &doc.Document{Kind: doc.Word}
	add := func(p doc.Paragraph) int {
		p.Index, p.Story = len(d.Paragraphs), doc.Body
		d.Paragraphs = append(d.Paragraphs, p)
		return p.Index
	}
	cell := func(row, col int, text string) int {
		t := &d.Tables[len(d.Tables)-1]
		at := add(doc.Paragraph{Text: text, Cell: &doc.CellRef{Table: len(d.Tables) - 1, Cell: len(t.Cells)}})
		t.Cells = append(t.Cells, doc.Cell{Row: row, Col: col, RowSpan: 1, ColSpan: 1, Paragraphs: []int{at}})
		t.Rows, t.Cols = row+1, max(t.Cols, col+1)
		return at
	}
	facts = facts[:min(len(facts), maxFigures)]
	row := 0
	for i, f := range facts {
		t := f.Table
		if i == 0 || t != facts[i-1].Table {
			// In a document a line of units counts only if it stands right above its table.
			units := slices.DeleteFunc(slices.Clone(t.Notes), func(note string) bool { return !fact.IsUnitLine(note) })
			words := slices.Insert(slices.DeleteFunc(slices.Clone(t.Notes), fact.IsUnitLine), 0, cmp.Or(t.Title, t.Sheet.Name))
			add(doc.Paragraph{Text: strings.Join(words, "; "), Role: doc.Heading, Level: 1})
			if len(units) > 0 {
				add(doc.Paragraph{Text: strings.Join(units, ", ")})
			}
			d.Tables, row = append(d.Tables, doc.Table{HeaderRows: 1}), 0
			for col, line := range t.Cols {
				cell(0, col+1, strings.Join(line.Path, " "))
			}
		}
		if row == 0 || f.Row != facts[i-1].Row {
			row++
			cell(row, 0, strings.TrimSpace(strings.Join(t.Rows[f.Row].Path, " ")+" "+t.Rows[f.Row].Measure))
		}
		c.paragraphs = append(c.paragraphs, cell(row, f.Col+1, exact(t.Sheet, f.Cell())))
	}
	c.Text = &Text{document: mention.Scan("", d, '.')}
	c.minor = make([]bool, len(c.document.Mentions))
	return c
}

func exact(s *sheet.Sheet, c sheet.Cell) string {
	if c.Kind != sheet.Number {
		return s.Text(c)
	}
	return passage.Exact(strconv.FormatFloat(c.Number, 'g', -1, 64), s.Text(c))
}

// Judge checks the cells against the passages of a conversation.
func (c Cells) Judge(passages []passage.Passage, conversation string) Entries {
	backings := map[int]fact.Backing{}
	for i, b := range c.judge(passages).backings {
		backings[c.document.Mentions[i].Paragraph] = b
	}
	var e Entries
	for i, f := range c.facts {
		if i >= len(c.paragraphs) {
			e.Unchecked = append(e.Unchecked, f.Value)
			continue
		}
		b := settled(backings[c.paragraphs[i]])
		if headings := strings.ToLower(f.Table.Title + " " + f.Label()); b.Status == fact.NotVerified && (strings.Contains(headings, "estimate") || strings.Contains(headings, "assum")) {
			b = fact.Backing{Status: fact.NotVerified, Reason: CalledEstimate}
		}
		e.Cells = append(e.Cells, entryOf(f, conversation, b))
	}
	slices.Sort(e.Unchecked)
	return e
}

func entryOf(f fact.Fact, conversation string, b fact.Backing) fact.Entry {
	return fact.Entry{Ref: f.Ref(), Label: f.Label(), Value: f.Value, Text: f.Table.Sheet.Text(f.Cell()), Conversation: conversation, Backing: b}
}

// With returns e followed by the earlier entries that it does not replace. A
// number that was supported once stays so. Those that have left the workbook are
// kept, up to a limit, in case an earlier version is put back.
func (e Entries) With(earlier Entries) Entries {
	type identity struct {
		fact.Ref
		cellKey
	}
	at := map[identity]int{}
	merged := Entries{Unchecked: slices.Concat(e.Unchecked, earlier.Unchecked)}
	for _, cell := range slices.Concat(e.Cells, earlier.Cells) {
		id := identity{cell.Ref, cellKey{cell.Label, cell.Value}}
		switch i, seen := at[id]; {
		case seen && merged.Cells[i].Status == fact.NotVerified && cell.Status != fact.NotVerified:
			merged.Cells[i] = cell
		case seen:
		case len(merged.Cells) < maxEntries:
			at[id], merged.Cells = len(merged.Cells), append(merged.Cells, cell)
		case cell.Status == fact.NotVerified:
			merged.Unchecked = append(merged.Unchecked, cell.Value)
		}
	}
	slices.Sort(merged.Unchecked)
	merged.Unchecked = slices.Compact(merged.Unchecked)
	return merged
}

// AsFigure gives an entry the form that figures are reported and scored in.
func AsFigure(e fact.Entry) Figure {
	return Figure{Text: e.Text, Where: e.Sheet + "!" + e.Cell, Context: e.Label, Backing: e.Backing, Estimate: e.Reason == CalledEstimate}
}

// CalledEstimate is the Reason of an entry that its headings, or the agent, call a guess. It is stored.
const CalledEstimate = "it is given as an estimate"

// Passages returns a workbook's sheets as evidence.
func Passages(origin passage.Origin, workbook *sheet.Workbook, most int) []passage.Passage {
	const widest = 500
	var text strings.Builder
	for _, s := range workbook.Sheets {
		text.WriteString("\n# " + s.Name + "\n")
		row, col := 0, 0
		for _, c := range s.Cells {
			if text.Len() > most {
				break
			}
			if int(c.Row) > row {
				text.WriteString(strings.Repeat("\n", min(int(c.Row)-row, 2)))
				row, col = int(c.Row), 0
			}
			if c.Col < widest {
				text.WriteString(strings.Repeat("\t", int(c.Col)-col) + strings.Join(strings.Fields(exact(s, c)), " "))
				col = int(c.Col)
			}
		}
	}
	return passage.Cut(origin, text.String())
}
