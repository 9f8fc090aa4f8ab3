package splice_test

import (
	"encoding/xml"
	"errors"
	"flag"
	"fmt"
	"html"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tieout/tieout/internal/office"
	"github.com/tieout/tieout/internal/office/doc"
	"github.com/tieout/tieout/internal/office/internal/fixture"
)

// TestMain makes the property test repeatable. Flags on the command line still win.
func TestMain(m *testing.M) {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "2000")); err != nil {
		panic(err)
	}
	m.Run()
}

// split returns a paragraph with a run for each stretch of text between bars.
func split(text string) string {
	var runs []string
	for run := range strings.SplitSeq(text, "|") {
		runs = append(runs, fixture.Run(run))
	}
	return fixture.Para(runs...)
}

func TestCharactersKeepTheirRuns(t *testing.T) {
	for _, c := range []struct{ runs, old, text, want string }{
		{"$|1,200", "$1,200", "$1,350", "$|1,350"},
		{"$|5", "$5", "$15", "$|15"},
		{"5|%", "5%", "51%", "51|%"},
		{"$|5", "$5", "($6)", "($|6)"},
		{"$|5|m", "$5m", "€12.5bn", "€|12.5|bn"},
		{"5|m", "5m", "51.2bn", "51.2|bn"},
		{"(|44|)", "(44)", "12", "|12|"},
		{"up |5", "5", "-5", "up |-5"},
		{"up |5| now", "5", "5%", "up |5%| now"},
		{"1|,|2|34", "1,234", "9,876", "9,876|||"},
		{"0|0|0", "000", "$00", "$|0|0"},
		{"1|2|3", "123", "183", "1|8|3"},
		{"a |–| b", "–", "12", "a |12| b"},
		{"Rev|enue up", "Revenue", "Sales", "Sales| up"},
		{"a|b|c", "b", "", "a||c"},
		{"é|è", "éè", "èé", "èé|"},
		{"营收|𝟙𝟚|万", "𝟙𝟚", "𝟙𝟛", "营收|𝟙𝟛|万"},
		{"הכנסות |1\u00a0234,5", "1\u00a0234,5", "12\u00a0000,0", "הכנסות |12\u00a0000,0"},
		{"a|b", "", "x", "xa|b"},
	} {
		t.Run(c.runs, func(t *testing.T) {
			fixture.Equal(t, fixture.Word(split(c.runs)).Edit(t, c.old, c.text), fixture.Word(split(c.want)))
		})
	}
}

func TestSpacesAtEdges(t *testing.T) {
	const keep = `<w:t xml:space="preserve">`
	for _, c := range []struct{ stored, old, text, want string }{
		{"<w:t>ab</w:t>", "b", "c", "<w:t>ac</w:t>"},
		{"<w:t>ab</w:t>", "b", " ", keep + "a </w:t>"},
		{"<w:t>a b</w:t>", "a", "", keep + " b</w:t>"},
		{"<w:t>\n a b </w:t>", "b", "c ", keep + "a c </w:t>"},
	} {
		document := func(text string) fixture.Parts { return fixture.Word("<w:p><w:r>" + text + "</w:r></w:p>") }
		fixture.Equal(t, document(c.stored).Edit(t, c.old, c.text), document(c.want))
	}
	// DrawingML keeps all spaces, and does not allow the attribute.
	fixture.Deck(fixture.Shape("", fixture.Lines("98765"))).EditsEverywhere(t, "98765", " 1 ")
}

func TestNewTextThatCannotBeWritten(t *testing.T) {
	file := fixture.Word(fixture.Line("a 12 b"))
	for _, text := range []string{"\x00", "1\x1b", "\uFFFF", "\xff", "\v"} {
		file.Holds(t, "12", text, "cannot hold")
	}
	for _, text := range []string{"1\t2", "1\n2", "1\r"} {
		file.Holds(t, "12", text, "typed in Office")
	}
	fixture.Word("<w:p/>").Holds(t, "", "12", "empty")
	fixture.Word(fixture.Line("12&#27;>")).Holds(t, "12", "13", "does not write")
	fixture.Word(fixture.Line("12<w:br/>")).Holds(t, "12", "13", "does not write")
}

func TestSeveralEdits(t *testing.T) {
	edit := func(start, end int, old, text string) doc.Edit {
		return doc.Edit{Part: fixture.Document, Start: start, End: end, Old: old, New: text}
	}
	for name, c := range map[string]struct {
		edits []doc.Edit
		want  string
		held  []int
	}{
		"in any order":       {[]doc.Edit{edit(4, 6, "ef", "6"), edit(0, 1, "a", "111"), edit(1, 4, "bcd", "")}, "1116é", nil},
		"the same twice":     {[]doc.Edit{edit(1, 2, "b", "2"), edit(1, 2, "b", "2")}, "a2cdefé", nil},
		"two for one place":  {[]doc.Edit{edit(1, 2, "b", "2"), edit(1, 2, "b", "3"), edit(1, 2, "b", "2")}, "abcdefé", []int{0, 1, 2}},
		"overlapping":        {[]doc.Edit{edit(0, 3, "abc", "1bc"), edit(2, 4, "cd", "c4"), edit(4, 5, "e", "5")}, "abcd5fé", []int{0, 1}},
		"two inside a third": {[]doc.Edit{edit(0, 5, "abcde", "x"), edit(1, 2, "b", "2"), edit(3, 4, "d", "4")}, "abcdefé", []int{0, 1, 2}},
		"two insertions":     {[]doc.Edit{edit(0, 2, "ab", "1"), edit(2, 2, "", "x"), edit(2, 2, "", "y")}, "1cdefé", []int{1, 2}},
		"insertion between":  {[]doc.Edit{edit(0, 2, "ab", ""), edit(2, 2, "", "x"), edit(2, 3, "c", "3")}, "x3defé", nil},
		"other text":         {[]doc.Edit{edit(0, 1, "z", "1"), edit(1, 2, "b", "2")}, "a2cdefé", []int{0}},
		"out of range":       {[]doc.Edit{edit(-1, 0, "", "1"), edit(3, 2, "", "1"), edit(8, 9, "x", "1")}, "abcdefé", []int{0, 1, 2}},
		"half a character":   {[]doc.Edit{edit(6, 7, "\xc3", "e")}, "abcdefé", []int{0}},
		"no such paragraph":  {[]doc.Edit{{Part: fixture.Document, Paragraph: 1}, {Part: "other.xml"}}, "abcdefé", []int{0, 1}},
	} {
		t.Run(name, func(t *testing.T) {
			edited, held := fixture.Word(split("ab|cde|fé")).Apply(t, c.edits...)
			var indexes []int
			for _, h := range held {
				indexes = append(indexes, h.Edit)
			}
			fixture.Equal(t, edited.Text(t), c.want)
			fixture.Equal(t, indexes, c.held)
		})
	}
}

// The sizes are such that quadratic work would not finish.
func TestManyEditsInOneParagraph(t *testing.T) {
	const count = 30_000
	for _, piece := range []string{"1&amp;2 ", "1|&amp;2 "} {
		var edits []doc.Edit
		for i := range count {
			edits = append(edits, doc.Edit{Part: fixture.Document, Start: 4 * i, End: 4*i + 3, Old: "1&2", New: "34"})
		}
		edited, held := fixture.Word(split(strings.Repeat(piece, count))).Apply(t, edits...)
		if len(held) > 0 || edited.Text(t) != strings.Repeat("34 ", count) {
			t.Errorf("%q: wrong text, with %d held", piece, len(held))
		}
	}
}

// A letter is a character and the run that it is in.
type letter struct {
	char rune
	run  int
}

// letters reads the one paragraph of a part with encoding/xml, and drops spaces as Word does.
func letters(t *rapid.T, part string) (found []letter) {
	type paragraph struct {
		Texts []struct {
			Space string `xml:"space,attr"`
			Text  string `xml:",chardata"`
		} `xml:"r>t"`
	}
	var root struct {
		Word  paragraph `xml:"body>p"`
		Slide paragraph `xml:"cSld>spTree>sp>txBody>p"`
	}
	if err := xml.Unmarshal([]byte(part), &root); err != nil {
		t.Fatal(err)
	}
	for i, run := range append(root.Word.Texts, root.Slide.Texts...) {
		if len(root.Word.Texts) > 0 && run.Space != "preserve" {
			run.Text = strings.Trim(run.Text, " ")
		}
		for _, char := range run.Text {
			found = append(found, letter{char, i})
		}
	}
	return found
}

func spell(letters []letter) string {
	var text strings.Builder
	for _, l := range letters {
		text.WriteRune(l.char)
	}
	return text.String()
}

func someText() *rapid.Generator[string] {
	return rapid.StringOfN(rapid.RuneFrom([]rune("0011$,. a&<>]'\"éè€\u00a0𝟙")), 0, 6, -1)
}

// drawFile returns a document or deck whose one paragraph is cut into runs and escaped at random.
func drawFile(t *rapid.T) (file fixture.Parts, part string) {
	word := rapid.Bool().Draw(t, "word")
	var runs strings.Builder
	for _, text := range rapid.SliceOfN(someText(), 1, 6).Draw(t, "runs") {
		var raw strings.Builder
		for _, char := range text {
			spellings := []string{html.EscapeString(string(char)), fmt.Sprintf("&#%d;", char), fmt.Sprintf("&#x%X;", char), "<![CDATA[" + string(char) + "]]>"}
			raw.WriteString(spellings[max(0, rapid.IntRange(-6, 3).Draw(t, "spelling"))])
		}
		if !word {
			runs.WriteString("<a:r><a:t>" + raw.String() + "</a:t></a:r>")
			continue
		}
		space := rapid.SampledFrom([]string{"", ` xml:space="preserve"`, ` xml:space='default'`}).Draw(t, "space")
		runs.WriteString(`<w:r><w:t` + space + ">" + raw.String() + `</w:t></w:r><w:proofErr w:type="spellEnd"/>`)
	}
	if word {
		return fixture.Word(fixture.Para(runs.String())), fixture.Document
	}
	return fixture.Deck(fixture.Shape("", "<a:p>"+runs.String()+"</a:p>")), fixture.Slide
}

// Whatever the runs and edits, the text is as asked; what an edit does not reach,
// and what it starts and ends with unchanged, stays in its run; and new
// characters go to a run that the edit covered.
func TestSplicingProperty(test *testing.T) {
	rapid.Check(test, func(t *rapid.T) {
		file, part := drawFile(t)
		was := letters(t, file[part])
		var edits []doc.Edit
		var want []letter
		var covered [][]letter // for each of want, the letters whose run it may have
		for at := 0; at < len(was); {
			old := was[at:rapid.IntRange(at+1, len(was)).Draw(t, "end")]
			text, start := spell(old), len(spell(was[:at]))
			if rapid.Bool().Draw(t, "edit") {
				keep := rapid.IntRange(0, len(old)).Draw(t, "keep")
				text = spell(old[:keep]) + someText().Draw(t, "new") + spell(old[rapid.IntRange(keep, len(old)).Draw(t, "resume"):])
				edits = append(edits, doc.Edit{Part: part, Start: start, End: start + len(spell(old)), Old: spell(old), New: text})
			}
			for i, char := range []rune(text) {
				want, covered = append(want, letter{char: char}), append(covered, allowed(old, []rune(text), i))
			}
			at += len(old)
		}
		edited, held, err := office.EditDocument(file.Zip(), rapid.Permutation(edits).Draw(t, "order"))
		if err != nil || len(held) > 0 {
			t.Fatalf("error %v; held %v", err, held)
		}
		now := letters(t, fixture.Unzip(test, edited)[part])
		if spell(now) != spell(want) {
			t.Fatalf("got %q, want %q", spell(now), spell(want))
		}
		for i, l := range now {
			if !slices.ContainsFunc(covered[i], func(from letter) bool { return from.run == l.run }) {
				t.Fatalf("character %d of %q is in run %d; it may be in those of %v", i, spell(now), l.run, covered[i])
			}
		}
	})
}

// allowed returns the letters of old whose run text[i] may have.
func allowed(old []letter, text []rune, i int) []letter {
	prefix := 0
	for prefix < min(len(old), len(text)) && old[prefix].char == text[prefix] {
		prefix++
	}
	if i < prefix {
		return old[i : i+1]
	}
	if from := len(old) - (len(text) - i); from >= prefix && spell(old[from:]) == string(text[i:]) {
		return old[from : from+1]
	}
	return old
}
