package mention_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tieout/tieout/internal/figure"
	"github.com/tieout/tieout/internal/mention"
	"github.com/tieout/tieout/internal/office/doc"
)

// document reads a drawing with a paragraph on each line. A heading starts with
// one # for each level, and a caption with "~ ". Lines with "|" are a table's
// rows, in which a cell that is only < is merged with the one to its left.
func document(drawing string) *doc.Document {
	d := &doc.Document{Kind: doc.Word}
	add := func(p doc.Paragraph) {
		p.Part, p.Index, p.Story = "word/document.xml", len(d.Paragraphs), doc.Body
		d.Paragraphs = append(d.Paragraphs, p)
	}
	inTable := false
	for line := range strings.SplitSeq(drawing, "\n") {
		if !strings.Contains(line, "|") {
			inTable = false
			if text := strings.TrimLeft(line, "#"); text != line {
				add(doc.Paragraph{Text: strings.TrimSpace(text), Role: doc.Heading, Level: len(line) - len(text)})
			} else if text, ok := strings.CutPrefix(line, "~ "); ok {
				add(doc.Paragraph{Text: text, Role: doc.Caption})
			} else {
				add(doc.Paragraph{Text: line})
			}
			continue
		}
		if !inTable {
			d.Tables, inTable = append(d.Tables, doc.Table{}), true
		}
		t := &d.Tables[len(d.Tables)-1]
		for col, text := range strings.Split(line, "|") {
			if t.Cols = max(t.Cols, col+1); text == "<" && col > 0 {
				t.Cells[len(t.Cells)-1].ColSpan++
				continue
			}
			t.Cells = append(t.Cells, doc.Cell{Row: t.Rows, Col: col, RowSpan: 1, ColSpan: 1, Paragraphs: []int{len(d.Paragraphs)}})
			add(doc.Paragraph{Text: text, Cell: &doc.CellRef{Table: len(d.Tables) - 1, Cell: len(t.Cells) - 1}})
		}
		t.Rows++
	}
	return d
}

func scan(drawing string) *mention.Document { return mention.Scan("report.docx", document(drawing), 0) }

func each(d *mention.Document, describe func(mention.Mention) string) []string {
	var all []string
	for _, m := range d.Mentions {
		all = append(all, describe(m))
	}
	return all
}

func texts(d *mention.Document) []string {
	return each(d, func(m mention.Mention) string { return m.Text })
}

func TestMarksAndStories(t *testing.T) {
	mark := func(kind doc.MarkKind, start, end int) []doc.Mark {
		return []doc.Mark{{Kind: kind, Start: start, End: end}}
	}
	for _, c := range []struct {
		name string
		p    doc.Paragraph
		want []string
	}{
		{"a raised note mark", doc.Paragraph{Text: "We sold 4502 tins", Marks: mark(doc.Raised, 11, 12)}, []string{"450"}},
		{"a note mark between digits", doc.Paragraph{Text: "Up 4512%", Marks: mark(doc.Break, 5, 5)}, []string{"45", "12%"}},
		{"a page counter", doc.Paragraph{Text: "17 and 45%", Marks: mark(doc.Counter, 0, 2)}, []string{"45%"}},
		{"hidden text", doc.Paragraph{Text: "Was $40m, is $45m", Marks: mark(doc.Invisible, 0, 10)}, []string{"$45m"}},
		{"a field's result", doc.Paragraph{Text: "It is $45m", Marks: mark(doc.Field, 7, 9)}, []string{"$45m"}},
		{"a comment", doc.Paragraph{Text: "Is $45m right?", Story: doc.Comment}, nil},
		{"a contents entry", doc.Paragraph{Text: "Growth of 12%\t4", Role: doc.Contents}, nil},
		{"nil in words", doc.Paragraph{Text: "The charge was £nil."}, []string{"£nil"}},
	} {
		d := mention.Scan("report.docx", &doc.Document{Paragraphs: []doc.Paragraph{c.p}}, 0)
		if got := texts(d); !slices.Equal(got, c.want) {
			t.Errorf("%s: %q, want %q", c.name, got, c.want)
		}
	}
}

func TestSentences(t *testing.T) {
	for _, want := range [][]string{
		{"Sales rose 4.5% to $1.2m.", "Costs were $0.9m."},
		{"U.S. Retail grew 3% (approx. $2m) vs. Budget.", "Acme Inc. paid $4m to Dr. J. Smith."},
		{"We sell 40% in the U.S.", "The rest is 60%."},
		{"On Sept. 30 we held $5m.", "Was it 12%?", "It was “only 11%.”", "(See 14% below.)"},
		{"Margin was 12%, e.g. in Leeds.", "45% of it is cash."},
	} {
		d := scan(strings.Join(want, "  "))
		if got := slices.Compact(each(d, d.Sentence)); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTables(t *testing.T) {
	for _, c := range []struct {
		name, drawing string
		want          []string // each figure, and its label and value if it is in the body
	}{
		{"years head columns; a dash is nil", "|2026|2025\nTea|(12)|–",
			[]string{"(12) = Tea, 2026 -12", "– = Tea, 2025 0"}},
		{"a year among figures is one", "|Staff|Opened\nLeeds|2019|1998\nYork|350|2004",
			[]string{"2019 = Leeds, Staff 2019", "350 = York, Staff 350"}},
		{"signs in cells of their own", "|2026|<|<|2025|<|<\nLoss|$|(1,200|)|$|900|\nMargin||12.5|%||11.0|%",
			[]string{"(1,200 = Loss, 2026 -1200", "900 = Loss, 2025 900", "12.5 = Margin, 2026 0.125", "11.0 = Margin, 2025 0.11"}},
		{"an amount merged over its sign's column", "|2026|<\nTea|$|10\nCoffee|20|<",
			[]string{"10 = Tea, 2026 10", "20 = Coffee, 2026 20"}},
		{"note numbers, labels and remarks", "|Note|2026|Comment\n5% bonds|14|100|Up $20m on plan\nLoans|15|200|None",
			[]string{"5%", "100 = 5% bonds, 2026 100", "$20m", "200 = Loans, 2026 200"}},
		{"new headings half-way down", "|2026|2025\nTea|10|11\n|2025|2024\nTea|11|12",
			[]string{"10 = Tea, 2026 10", "11 = Tea, 2025 11", "11 = Tea, 2025 11", "12 = Tea, 2024 12"}},
		{"a table that lays out prose", "Sales rose by 12% in the quarter.|Costs fell by 3% in the same time.",
			[]string{"12%", "3%"}},
	} {
		d := scan(c.drawing)
		got := each(d, func(m mention.Mention) string {
			if m.Grid == nil {
				return m.Text
			}
			if i, ok := d.MentionAt(m.Grid.Table, m.Grid.Row, m.Grid.Col); !ok || d.Mentions[i].Paragraph != m.Paragraph {
				t.Errorf("%s: %s is not found by its cell", c.name, m.Text)
			}
			f, _ := d.Grids[m.Grid.Table].Fact(m.Grid.Row, m.Grid.Col)
			return fmt.Sprint(m.Text, " = ", f.Label(), " ", f.Value)
		})
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: %q, want %q", c.name, got, c.want)
		}
	}
}

func TestLentSignIsNotWritten(t *testing.T) {
	d := scan("|2026|<\nMargin|12.5|%\nTax|25.0|%")
	m := d.Mentions[0]
	if text, err := m.Rewrite(figure.FromFloat(13.04), d.Habit); m.Unit != figure.Percent || text != "13.0" {
		t.Errorf("unit %q, rewritten as %q (%v)", m.Unit, text, err)
	}
}

func TestTitleAndUnit(t *testing.T) {
	const table = "|Actual|Budget\nTea|10|11\n"
	for _, c := range []struct {
		drawing, title string
		scale          int
	}{
		{"# Results\n~ Table 1: Sales\n$'000\n" + table, "Table 1: Sales", 3},
		{"# Results\nTable 2. Sales (£m)\n" + table, "Table 2. Sales (£m)", 6},
		{"# Results\n" + table + "~ Sales\nIn billions", "Sales", 9},
		{"# Results\nWe won $4 million. Sales were as follows (in thousands):\n" + table, "Results", 3},
		{"# Results\nWe serve millions of people.\n" + table, "Results", 0},
		{"# Results\n" + table + "\n~ Table 3: Costs\n$m\n" + table, "Results", 0},
	} {
		if grid := scan(c.drawing).Grids[0]; grid.Title != c.title || grid.Scale != c.scale {
			t.Errorf("%q has the title %q and scale %d", c.drawing, grid.Title, grid.Scale)
		}
	}
}

func TestWhere(t *testing.T) {
	const table = "|Q3 2026\nEMEA|10"
	where := func(d *doc.Document) []string {
		scanned := mention.Scan("file", d, 0)
		return each(scanned, func(m mention.Mention) string { return scanned.Where(m.Paragraph) })
	}
	report := document("Up 5%.\n# Results\n## Sales\nUp 6%.\n~ Table 1: Regions\n" + table + "\n# Outlook\nUp 7%.\nUp 8%.")
	report.Paragraphs[len(report.Paragraphs)-1].Story = doc.Footnote
	want := []string{"paragraph 1", "Sales", "Sales, Table 1: Regions, row EMEA, column Q3 2026", "Outlook", "footnote"}
	if got := where(report); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	if got := mention.Scan("file", report, 0).Headings(3); !slices.Equal(got, []string{"Results", "Sales"}) {
		t.Errorf("headings %q", got)
	}

	deck := document(table + "\n# Revenue\nUp 6%.\nSay 7%.")
	for i := range deck.Paragraphs {
		deck.Paragraphs[i].Slide = 3
	}
	deck.Paragraphs[len(deck.Paragraphs)-1].Story = doc.SpeakerNotes
	want = []string{"slide 3, Revenue table, row EMEA, column Q3 2026", "slide 3, Revenue", "slide 3, speaker notes"}
	if got := where(deck); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func FuzzScan(f *testing.F) {
	f.Add("# Sales\nUp 4.5%. It was $1m vs. Q2!\n~ Table 1\n$m\n|2026|<|<\nTea|$|(1|)\n|2019|–|%", uint8(2), uint8(4))
	f.Add("00|A|00000\n000|0000000\n|0|0", uint8(0), uint8(0))
	f.Fuzz(func(t *testing.T, drawing string, from, length uint8) {
		source := document(drawing)
		for i := range source.Paragraphs {
			if p := &source.Paragraphs[i]; length > 0 && int(from)+int(length) <= len(p.Text) {
				p.Marks = []doc.Mark{{Kind: doc.MarkKind(1 + i%5), Start: int(from), End: int(from) + int(length)}}
			}
		}
		d := mention.Scan("report.docx", source, 0)
		for i, m := range d.Mentions {
			text := d.Paragraphs[m.Paragraph].Text
			if text[m.Start:m.End] != m.Text || m.SentenceStart > m.Start || m.SentenceEnd < m.End || m.SentenceEnd > len(text) {
				t.Fatalf("%+v is not in %q", m, text)
			}
			if first, end := d.InParagraph(m.Paragraph); i < first || i >= end || d.Where(m.Paragraph) == "" {
				t.Fatalf("%q has no place", m.Text)
			}
		}
	})
}
