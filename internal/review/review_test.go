package review

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tieout/tieout/internal/office/doc"
	ot "github.com/tieout/tieout/internal/office/officetest"
	"github.com/tieout/tieout/internal/office/tint"
	"github.com/tieout/tieout/internal/refresh"
	"github.com/tieout/tieout/internal/ties"
)

// line is text in one paragraph's tint, or in none.
type line struct {
	paragraph int
	text      string
}

// sheets draws lines with each character 10 points square.
func sheets(lines ...line) (plain, tinted Sheet) {
	plain = Sheet{Width: 500, Height: 500}
	tinted = plain
	for y, l := range lines {
		for x, char := range []rune(l.text) {
			if g := (Glyph{Char: char, Box: Box{float32(10 * x), float32(10 * y), float32(10*x + 10), float32(10*y + 10)}}); Inks(char) {
				plain.Glyphs = append(plain.Glyphs, g)
				if l.paragraph != nobody {
					g.Colour = tint.Colour(l.paragraph - tint.Colour(0).Paragraph())
				}
				tinted.Glyphs = append(tinted.Glyphs, g)
			}
		}
	}
	return plain, tinted
}

func documentOf(texts ...string) *doc.Document {
	d := &doc.Document{}
	for _, text := range texts {
		d.Paragraphs = append(d.Paragraphs, doc.Paragraph{Text: text})
	}
	return d
}

func TestAFigureIsPlacedOnlyWhereAllOfItIsDrawn(t *testing.T) {
	for _, c := range []struct {
		name, text string
		start      int
		figure     string
		lines      []line
		want       string
	}{
		{"after a list's number", "1 shop", 0, "1", []line{{0, "1. 1 shop"}}, "[{1 [30 0 40 10]}]"},
		{"beside an equal page number", "7", 0, "7", []line{{nobody, "7"}, {0, "7"}}, "[{1 [0 10 10 20]}]"},
		{"in capitals", "é £5bn", 2, "£5bn", []line{{0, "É £5BN"}}, "[{1 [20 0 60 10]}]"},
		{"hyphenated", "£5 million", 0, "£5 million", []line{{0, "£5 mil-"}, {0, "lion"}}, "[{1 [0 0 60 10]} {1 [0 10 40 20]}]"},
		{"drawn as another number", "was 125", 4, "125", []line{{0, "was 1,295"}}, "[]"},
		{"cut short", "was 125", 4, "125", []line{{0, "was 12"}}, "[]"},
		{"off the page", "125", 0, "125", []line{{0, strings.Repeat(" ", 60) + "125"}}, "[]"},
	} {
		plain, tinted := sheets(c.lines...)
		if got := fmt.Sprint(Lay(documentOf(c.text), []Sheet{plain}, []Sheet{tinted}).Find(0, c.start, c.figure)); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func TestAPageThatTintingMovedHasNoMarks(t *testing.T) {
	plain, _ := sheets(line{0, "North"}, line{1, "0"}, line{2, "0"})
	_, tinted := sheets(line{3, "Last"}, line{0, "North"}, line{1, "0"}, line{2, "0"})
	if rects := Lay(documentOf("North", "0", "0", "Last"), []Sheet{plain}, []Sheet{tinted}).Find(1, 0, "0"); rects != nil {
		t.Errorf("it is marked at %v, which is the next row's", rects)
	}
}

func TestCommonPairsEqualItemsInOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		whole := rapid.SliceOf(rapid.IntRange(0, 3)).Draw(t, "whole")
		part := slices.DeleteFunc(slices.Clone(whole), func(int) bool { return rapid.Bool().Draw(t, "drop") })
		pairs := common(len(part), len(whole), func(i, j int) bool { return part[i] == whole[j] })
		if len(pairs) != len(part) {
			t.Fatalf("%v pairs %d of %d", pairs, len(pairs), len(part))
		}
		for i, pair := range pairs {
			if pair[0] != i || part[i] != whole[pair[1]] || i > 0 && pair[1] <= pairs[i-1][1] {
				t.Fatalf("%v is wrong at %d", pairs, i)
			}
		}
	})
}

func textOf(t *testing.T, blocks ...ot.Block) ties.Text {
	t.Helper()
	text, err := refresh.ReadText("report.docx", ot.Docx(blocks...), 0)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestCompareMarksWhatDiffersOnBothSides(t *testing.T) {
	before := textOf(t, ot.Para("🙂 In Q3 sales rose to 950, and costs were 4,125."))
	after := textOf(t, ot.Para("🙂 In Q4 sales fell back to 1,020, and costs were 4,125 again."))
	now, then := Compare(before, after, Unlinked(before))
	describe := func(marks []Mark, text ties.Text) (all []string) {
		for _, m := range marks {
			if !strings.HasPrefix(string([]rune(text.Paragraphs[0].Text)[m.Start:]), m.Text) {
				t.Errorf("%q is not at %d", m.Text, m.Start)
			}
			all = append(all, fmt.Sprintf("%s %s %s>%s", m.ID, m.Status, m.Old, m.New))
		}
		return all
	}
	want := []string{"w-0-0 reworded Q3>Q4", "w-0-1 reworded rose>fell back", "n-0-22 changes 950>1,020", "n-0-42 unsourced >"}
	if got := describe(now, before); !slices.Equal(got, want) {
		t.Errorf("now: got %q, want %q", got, want)
	}
	if got, want := describe(then, after), append(want, "w-0-2 reworded >again"); !slices.Equal(got, want) {
		t.Errorf("after: got %q, want %q", got, want)
	}
}

func TestALongTableIsCutIntoSectionsWithEveryParagraphOnce(t *testing.T) {
	rows := make([][]string, 400)
	for i := range rows {
		rows[i] = []string{"Site", "707", "12"}
	}
	text := textOf(t, ot.Heading("Sites"), ot.Table(rows...), ot.Para("The end."))
	side := SideOf("report.docx", "", text.Document.Document, nil)
	next := 0
	for _, section := range side.Sections {
		first := next
		for _, block := range section.Blocks {
			var shown []int
			if block.Paragraph != nil {
				shown = append(shown, *block.Paragraph)
			}
			for _, cell := range slices.Concat(block.Rows...) {
				shown = append(shown, cell.Paragraphs...)
			}
			for _, paragraph := range shown {
				if next++; paragraph != next-1 {
					t.Fatalf("paragraph %d is shown in place of %d", paragraph, next-1)
				}
			}
		}
		if next-first > sectionSize {
			t.Errorf("a section has %d paragraphs", next-first)
		}
	}
	if next != len(text.Paragraphs) {
		t.Errorf("%d of %d paragraphs are shown", next, len(text.Paragraphs))
	}
}

func TestCellsKeepTheirColumnsBesideMergesAndGaps(t *testing.T) {
	cell := func(row, col, rows int) doc.Cell { return doc.Cell{Row: row, Col: col, RowSpan: rows, ColSpan: 1} }
	pieces := piecesOf(&doc.Table{Cells: []doc.Cell{cell(0, 0, 2), cell(0, 3, 1), cell(1, 1, 1), cell(9, 1, 1)}})
	var got []string
	for _, row := range pieces[0] {
		for _, c := range row {
			got = append(got, fmt.Sprintf("%dx%d", max(1, c.Rows), max(1, c.Columns)))
		}
		got = append(got, "/")
	}
	if want := "2x1 1x2 1x1 / 1x1 / 1x1 1x1 /"; strings.Join(got, " ") != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
