package finpack_test

import (
	"bytes"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/tieout/tieout/internal/office"
	"github.com/tieout/tieout/internal/sample/finpack"
)

func build(t *testing.T, seed uint64) *finpack.Pack {
	t.Helper()
	p, err := finpack.Build(seed)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// packs returns both kinds of pack, twice for each quarter under report.
func packs(t *testing.T) []*finpack.Pack {
	t.Helper()
	var all []*finpack.Pack
	for seed := range uint64(6) {
		letter, err := finpack.BuildLetter(seed)
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, build(t, seed), letter)
	}
	return all
}

func TestSeedDecidesThePack(t *testing.T) {
	if !reflect.DeepEqual(build(t, 1), build(t, 1)) {
		t.Error("one seed gave two packs")
	}
	if bytes.Equal(build(t, 1).Files[0].Data, build(t, 4).Files[0].Data) {
		t.Error("two seeds gave one workbook")
	}
}

func TestSize(t *testing.T) {
	for seed := range uint64(3) {
		s := build(t, seed).Score(nil)
		if s.Prose.Direct < 150 || s.Tables.Direct < 500 {
			t.Errorf("seed %d has %d direct figures in prose and %d in tables", seed, s.Prose.Direct, s.Tables.Direct)
		}
	}
}

func TestGoldIsWhereItSays(t *testing.T) {
	for i, p := range packs(t) {
		texts := map[finpack.Place]string{}
		for _, f := range p.Files[1:] {
			d, err := office.ReadDocument(f.Data)
			if err != nil {
				t.Fatal(err)
			}
			for _, para := range d.Paragraphs {
				texts[finpack.Place{File: f.Name, Part: para.Part, Paragraph: para.Index}] = para.Text
				if strings.ContainsAny(para.Text, "@{}[]<>#") {
					t.Errorf("pack %d: a template shows through in %q", i, para.Text)
				}
			}
		}
		for _, g := range p.Gold {
			text := texts[finpack.Place{File: g.File, Part: g.Part, Paragraph: g.Paragraph}]
			if g.Offset > len(text) || !strings.HasPrefix(text[g.Offset:], g.Text) {
				t.Fatalf("pack %d: %+v is not in %q", i, g.Place, text)
			}
		}
	}
}

var digits = regexp.MustCompile(`[0-9][0-9,]*(?:\.([0-9]+))?`)

// size reads the unsigned number in a figure or a cell, and counts its decimals.
func size(text string) (value float64, decimals int) {
	m := digits.FindStringSubmatch(text)
	if m == nil {
		return 0, 0
	}
	value, _ = strconv.ParseFloat(strings.ReplaceAll(m[0], ",", ""), 64)
	return value, len(m[1])
}

// states reports whether the figure is the cell's value, rounded, at some scale.
func states(g finpack.Gold, cell string) bool {
	stated, decimals := size(g.Text)
	held, _ := size(cell)
	tolerance := 0.5001 * math.Pow10(-decimals)
	if !g.InTable && hedge.MatchString(g.Context[:g.Offset]) {
		tolerance = stated / 10
	} else if !g.InTable && strings.HasSuffix(g.Text, ",000") {
		tolerance = 500
	}
	return slices.ContainsFunc([]int{-6, -3, 0, 2, 3}, func(shift int) bool {
		return math.Abs(held*math.Pow10(shift)-stated) <= tolerance
	})
}

var hedge = regexp.MustCompile(`(about|around|approximately|roughly|some|over|than|nearly|almost|under) $`)

func TestGoldAgreesWithTheWorkbook(t *testing.T) {
	for i, p := range packs(t) {
		book, err := excelize.OpenReader(bytes.NewReader(p.Files[0].Data))
		if err != nil {
			t.Fatal(err)
		}
		for _, g := range p.Gold {
			if hasSource := g.Kind == finpack.Direct || g.Kind == finpack.Stale; hasSource != (len(g.Cells) > 0) {
				t.Errorf("pack %d: %s figure %s has cells %v", i, g.Kind, g.Text, g.Cells)
			}
			for _, c := range g.Cells {
				value, err := book.GetCellValue(c.Sheet, c.Cell, excelize.Options{RawCellValue: true})
				if err != nil || value == "" || states(g, value) != (g.Kind == finpack.Direct) {
					t.Errorf("pack %d: %s figure %s in %q against %v = %q (%v)", i, g.Kind, g.Text, g.Context, c, value, err)
				}
			}
		}
	}
}

// In the first quarter the year to date has the same value, but is another fact.
func TestEqualValuesAreNotAccepted(t *testing.T) {
	p := build(t, 0)
	find := func(words string) finpack.Gold {
		return p.Gold[slices.IndexFunc(p.Gold, func(g finpack.Gold) bool { return strings.Contains(g.Context, words) })]
	}
	quarter, toDate := find("for the quarter was"), find("Year to date, ")
	if quarter.Text != toDate.Text {
		t.Fatalf("revenue is %s for the quarter and %s to date", quarter.Text, toDate.Text)
	}
	for _, c := range quarter.Cells {
		if slices.Contains(toDate.Cells, c) || c.Sheet == "Fcst" {
			t.Errorf("%v is accepted for the quarter's actual revenue", c)
		}
	}
}
