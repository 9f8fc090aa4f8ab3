package fact_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/sheet"
)

// headings writes a fact as "title: row / path | column / path".
func headings(f fact.Fact) string {
	t := f.Table
	text := strings.Join(t.Rows[f.Row].Path, " / ") + " | " + strings.Join(t.Cols[f.Col].Path, " / ")
	if t.Title != "" {
		text = t.Title + ": " + text
	}
	return strings.TrimSpace(text)
}

func TestHeadings(t *testing.T) {
	type want = map[string]string // by address; "" is no fact
	for _, c := range []struct {
		name, drawing string
		want          want
	}{
		{"merged levels", `
			*Revenue

			Region|2025|<|2026|<
			^|H1|H2|H1|H2
			EMEA|10|11|12|13`,
			want{"C5": "Revenue: EMEA | 2025 / H2", "D5": "Revenue: EMEA | 2026 / H1", "B3": ""}},
		{"unmerged headings span blanks as far as a spacer", `
			|Actual|||Budget|||
			|Jan|Feb||Jan|Feb||Total
			Sales|10|11||12|13||46`,
			want{"C3": "Sales | Actual / Feb", "F3": "Sales | Budget / Feb", "H3": "Sales | Total"}},
		{"a lead-in heads all columns wherever it is typed", `
			|||Year ended 30 June
			|2024|2025|2026
			Sales|10|11|12`,
			want{"B3": "Sales | Year ended 30 June / 2024"}},
		{"indent by style and by spaces", `
			|Q1|Q2
			Europe|30|31
			>France|10|11
			>>Paris|4|5
			   Spain|20|20
			Asia|5|6`,
			want{"B4": "Europe / France / Paris | Q1", "B5": "Europe / Spain | Q1", "C6": "Asia | Q2"}},
		{"sections without indent end at their total", `
			|Q1|Q2
			*Revenue
			Goods|10|11
			Services|5|6
			Total revenue|15|17
			Gross profit|7|8
			*Costs
			Goods|3|4

			*EBITDA|4|4`,
			want{"B3": "Revenue / Goods | Q1", "B5": "Revenue / Total revenue | Q1", "B6": "Gross profit | Q1", "B8": "Costs / Goods | Q1", "B10": "EBITDA | Q1"}},
		{"sections over sections", `
			|2026|2025
			*ASSETS
			*Current
			>Cash|5|6
			*Fixed
			>Plant|7|8
			*LIABILITIES
			*Current
			>Loans|9|10`,
			want{"B6": "ASSETS / Fixed / Plant | 2026", "B9": "LIABILITIES / Current / Loans | 2026"}},
		{"an empty line is no section", `
			|Q1|Q2
			*Income
			>Fees|1|2
			>Grants
			>Other|3|4`,
			want{"B5": "Income / Other | Q1"}},
		{"a total indented further than its items", `
			|Q1|Q2
			Cash|1|2
			Stock|3|4
			>Total assets|4|6`,
			want{"B4": "Total assets | Q1"}},
		{"blanks repeat the label above", `
			Region|Product|Q1|Q2
			North|Tea|1|2
			|Coffee|3|4
			South|Tea|5|6
			^|Coffee|7|8
			Total||16|20`,
			want{"C3": "North / Coffee | Q1", "D5": "South / Coffee | Q2", "C6": "Total | Q1"}},
		{"stacked tables", `
			*Sales
			|Q1|Q2
			Tea|1|2
			Source: ledger

			*Staff
			|2025|2026
			Shops|30|40`,
			want{"B3": "Sales: Tea | Q1", "C8": "Staff: Shops | 2026"}},
		{"blocks that share a heading row", `
			|Q1|Q2

			*North
			Tea|1|2

			*South
			Tea|3|4`,
			want{"B4": "North / Tea | Q1", "C7": "South / Tea | Q2"}},
		{"banners across the values", `
			|Young|Old
			|Men|<
			Walk|1|2
			|Women|<
			Walk|3|4`,
			want{"B3": "Men / Walk | Young", "C5": "Women / Walk | Old"}},
		{"side by side, at different heights", `
			*Sales
			|Q1|Q2
			Tea|1|2||*Staff
			Coffee|3|4|||2025|2026
			Cocoa|5|6||Shops|30|40
			||||Office|50|60`,
			want{"C5": "Sales: Cocoa | Q2", "G5": "Staff: Shops | 2026", "F6": "Staff: Office | 2025"}},
		{"side by side with no gap", `
			Assets|2026|Liabilities|2026
			Cash|10|Loans|30
			Stock|20|Tax|40`,
			want{"B3": "Stock | 2026", "D3": "Tax | 2026"}},
		{"commentary between columns", `
			|Month||Comment|YTD
			Tea|1||Wet weather|11
			Coffee|2||New shop|22`,
			want{"E3": "Coffee | YTD"}},
		{"note, code and serial columns", `
			#|Account||Note|2026|2025
			1|4000|Sales|3|100|90
			2|5000|Costs|4|60|50`,
			want{"E2": "Sales | 2026", "F3": "Costs | 2025", "A2": "", "B2": "", "D2": ""}},
		{"values that look like years", `
			|Shops|Offices
			Staff|1980|2010
			Desks|15|2044
			Base year|2024`,
			want{"B2": "Staff | Shops", "C3": "Desks | Offices", "B4": "Base year | Shops"}},
		{"a first value that looks like a year", `
			|Q3 2026
			Permanent staff|2025
			Contractors|77`,
			want{"B2": "Permanent staff | Q3 2026", "B3": "Contractors | Q3 2026"}},
		{"withheld values are no labels", `
			|Men|<|Women|<
			|Count|Rate|Count|Rate
			Young|10|11|F|12
			Old|13|14|15|16`,
			want{"E3": "Young | Women / Rate", "D4": "Old | Women / Count"}},
		{"dates as headings keep their year", `
			|@2025-09-30{mmm}|@2026-09-30{mmm}
			Period|1|2
			Sales|10|11`,
			want{"B3": "Sales | Sep 2025", "C3": "Sales | Sep 2026", "B2": ""}},
		{"numbered periods", `
			Month|1|2|3
			Sales|10|11|12`,
			want{"C2": "Sales | Month 2"}},
		{"a long list with a period column", `
			Year|Region|Sales|Channel
			2025|North|10|Shop
			2025|North|11|Web
			2026|North|12|Shop`,
			want{"C3": "2025 / North / Web | Sales", "A2": ""}},
		{"assumptions", `
			*Assumptions

			Currency|USD
			Tax rate|0.25{0%}|Set by law
			Start date|@2026-01-01{d mmm yyyy}
			Growth|0.03{0%}`,
			want{"B4": "Assumptions: Tax rate |", "B6": "Assumptions: Growth |", "B5": ""}},
		{"a list under a wide table", `
			|Q1|Q2|Q3
			Tea|1|2|3

			*Rates
			Tax|0.25`,
			want{"B5": "Rates: Tax |"}},
		{"a row of errors or words stays in its table", `
			|Q1|Q2
			Tea|#REF!|#REF!
			Status|late|done
			Coffee|3|4`,
			want{"B4": "Coffee | Q1", "B2": ""}},
		{"no headings, anywhere on the sheet", "\n\n\n||5|6\n||7|8", want{"C3": "|", "D4": "|"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			source := book(c.drawing)
			for address, want := range c.want {
				got := ""
				if f, ok := fact.NewSet(source).At(refOf(source, address)); ok {
					got = headings(f)
				}
				if got != want {
					t.Errorf("%s is %q, want %q", address, got, want)
				}
			}
		})
	}
}

func TestMeaning(t *testing.T) {
	for _, c := range []struct{ drawing, address, want string }{
		{"Sales, Q3 2026\n$'000\n|Actual|Budget\nTea|1|2", "C4", "Q3 2026 budget money $ e3"},
		{"Sales, Q3 2026\n|Actual|Prior year\nTea|1|2", "C3", "Q3 2025"},
		{"June 2026\n|Month|Full year\nTea|1|2", "C3", "2026 full_year"},
		{"# Budget 2027\n|Q1|Q2\nTea|1|2", "B2", "Q1 2027 budget"},
		{"# Budget 2027\n|FY26|FY27\nTea|1|2", "B2", "FY2026"},
		{"Actual vs budget\n|North|South\nTea|1|2", "B3", ""},
		{"|Q3 2026|<\n|Quarter|YTD\nTea|1|2", "C3", "Q3 2026 year_to_date"},
		{"|2026|2025\nNotes due 2031|1|2", "C2", "2025"},
		{"(in millions, except per share)\n|2026|2025\nProfit|1|2", "B3", "2026 e6"},
		{"(in millions, except per share)\n|2026|2025\nEarnings per share:\n>Basic|1.5|2.5", "B4", "2026"},
		{"£m\n|A|B\nMargin %|12.5|13", "B3", "percent"},
		{"£m\n|A|B\nMargin|0.125{0.0%}|1", "B3", "percent"},
		{"£m\n|A|B\nHeadcount|120|130", "B3", ""},
		{"|A|Change, % points\nMargin %|12.5|1.5", "C2", "points"},
		{"|A|% change\nSales (EURm)|12.5|1.5", "B2", "money EUR e6"},
		{"|A|% change\nSales (EURm)|12.5|1.5", "C2", "percent"},
		{"|A|B\n5% notes over $1 million|1|2", "B2", ""},
		{"|A|B\nRate per 100,000|1|2", "B2", ""},
		{"|A|B\nPP&E|1|2", "B2", ""},
		{"Percentage of shops that trade online\n|Shops|Share (%)\nNorth|120|12", "B3", ""},
		{"In thousands\n|A|B\nTea|1200000{#,##0,}|2", "B3", ""},
		{"|A|B\nDebt|2.5{0.0\"x\"}|2", "B2", "multiple"},
		{"$m\n|Unit|A|B\nSales|US$ bn|1|2\nVolume|tonnes|3|4", "C3", "money USD e9"},
		{"$m\n|Unit|A|B\nSales|US$ bn|1|2\nVolume|tonnes|3|4", "C4", ""},
		{"Group, FY26\n£000\n\n|A|B\nTea|1|2\n\nStock\n|C|D\nTea|3|4", "B9", "FY2026 money GBP e3"},
		{"Updated 3 October 2026\n|A|B\nTea|1|2", "B3", ""},
	} {
		m := at(t, book(c.drawing), c.address).Meaning()
		got := fmt.Sprint(m.Period, " ", m.Span, " ", m.Scenario, " ", m.Unit, " ", m.Currency)
		if m.Scale != 0 {
			got += " e" + strconv.Itoa(m.Scale)
		}
		if got = strings.Join(strings.Fields(got), " "); got != c.want {
			t.Errorf("%s of %q means %q, want %q", c.address, c.drawing, got, c.want)
		}
	}
}

func TestNumbersStoredAsText(t *testing.T) {
	for _, c := range []struct {
		text                string
		value               float64
		none, nil, fraction bool
	}{
		{text: "'1,234.5", value: 1234.5},
		{text: "(44)", value: -44},
		{text: "12.5%", value: 0.125, fraction: true},
		{text: "$1.2m", value: 1200}, // in the table's thousands
		{text: "1,234 (1)", value: 1234},
		{text: "56.7*", value: 56.7},
		{text: "–", nil: true},
		{text: "n/a", none: true},
		{text: "<5", none: true},
		{text: "#DIV/0!", none: true},
		{text: "see note 3", none: true},
	} {
		source := book("In thousands\n|A|B\nTea|1|2\nCoffee|" + c.text + "|4")
		f, ok := fact.NewSet(source).At(refOf(source, "B4"))
		if ok == c.none || ok && (f.Value != c.value || f.Nil != c.nil || f.Fraction() != c.fraction) {
			t.Errorf("%q reads as %v (fact %v, nil %v)", c.text, f.Value, ok, f.Nil)
		}
	}
}

func TestFactsAndTheirNames(t *testing.T) {
	wb := book("# P&L\n|Q3 2026|<\n|Actual|Budget\nRevenue\n>EMEA|1|n/a\n>Total|3|4").Workbook
	wb.Sheets[0].HiddenColumns = map[int]bool{2: true}
	source := fact.Read("model.xlsx", wb)
	var got []string
	for f := range source.Tables[0].Facts() {
		got = append(got, fmt.Sprintf("%s %s total=%v hidden=%v", f.Ref(), f.Label(), f.Table.Rows[f.Row].Total, f.Hidden()))
		if again, _ := f.Table.Fact(f.Row, f.Col); again != f || f.Key().Label() != f.Label() || f.Cell().Number != f.Value {
			t.Errorf("%s is not the same by every way in", f.Ref())
		}
	}
	want := []string{
		"model.xlsx!P&L!B4 Revenue / EMEA, Q3 2026 Actual total=false hidden=false",
		"model.xlsx!P&L!B5 Revenue / Total, Q3 2026 Actual total=true hidden=false",
		"model.xlsx!P&L!C5 Revenue / Total, Q3 2026 Budget total=true hidden=true",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestLikeness(t *testing.T) {
	model := book("# P&L\nProfit, Q2 2026\n|Q1|Q2\nSales|1|2\nCosts|3|4\nProfit|5|6\n# Staff\n|Shops|Office\nNorth|1|2")
	next := book("# Staff\n|Shops|Office\nNorth|7|8\n# P&L\nProfit, Q3 2026\n|Q2|Q3\nSales|9|8\nRent|1|1\nCosts|7|6\nProfit|5|4")
	other := book("# Fleet\nMileage\n|Q1|Q2\nVans|1|2\nCars|3|4")
	if same, near, far := fact.Likeness(model, model), fact.Likeness(model, next), fact.Likeness(model, other); same != 1 || near < 0.9 || far > 0.1 {
		t.Errorf("likeness to itself %v, to its next version %v, to another %v", same, near, far)
	}
}

// checkKeys holds any sheet to one rule: each of its keys finds its own cell in
// it. In any other workbook, a key that is not found has a reason.
func checkKeys(t *testing.T, drawing, other string) {
	t.Helper()
	source := book(drawing)
	same, changed := fact.NewSet(book(drawing)), fact.NewSet(book(other))
	names := map[string]bool{}
	for _, s := range source.Workbook.Sheets {
		names[strings.ToLower(s.Name)] = true
	}
	for _, table := range source.Tables {
		for f := range table.Facts() {
			if r := same.Resolve(f.Key()); len(names) == len(source.Workbook.Sheets) && (r.Outcome != fact.Found || r.Fact.Ref() != f.Ref()) {
				t.Fatalf("%s is %s: %s\n%s", f.Ref(), r.Outcome, r.Reason, drawing)
			}
			if r := changed.Resolve(f.Key()); (r.Outcome == fact.Found) != (r.Reason == "") {
				t.Fatalf("%s is %s for the reason %q", f.Ref(), r.Outcome, r.Reason)
			}
		}
	}
}

func TestKeysOfJumbledSheets(t *testing.T) {
	cells := strings.Split("|||||<|^|1|2|3|0|12.5|4000|1234.5|1234.5|2025|*2026|-|n/a|#REF!|F|Tea|>Tea|*Tea|Total|*Costs:|"+
		"Q1|Q2|Q3 2026|YTD|Budget|Variance|Year|Month|Note|Code|Unit|$m|%|$|(in thousands)|Source: x|@2026-03-31{mmm}|Year ended", "|")
	for seed := range uint64(1000) {
		random := rand.New(rand.NewPCG(seed, 2))
		jumble := func() string {
			var b strings.Builder
			for width := 1 + random.IntN(8); random.IntN(12) > 0; b.WriteByte('\n') {
				for range width * min(1, random.IntN(5)) {
					b.WriteString(cells[random.IntN(len(cells))] + "|")
				}
			}
			return b.String()
		}
		drawing := jumble()
		checkKeys(t, drawing, drawing[random.IntN(len(drawing)+1):]+jumble())
	}
}

func FuzzRead(f *testing.F) {
	f.Add("*Sales\n$m\n|2025|<|2026\n|Q1|Q2|Q1\nNorth\n>Tea|1|2|3\n>Tea|4|-|6\n|5|2|9||Rate|5%\n\n# B\n1|2\n3|4", "1|2\n3|4")
	f.Add("'00|A|'00000\n'000|'0000000\n|0|0", "Year|Note|@2026-01-31{mmm}\n2025|3|#REF!")
	f.Fuzz(func(t *testing.T, drawing, other string) {
		if len(drawing)+len(other) <= 2000 {
			checkKeys(t, drawing, other)
		}
	})
}

// ledger is a list of 50,000 rows by 20 columns, each row with a label of its own.
func ledger(labelled bool, factor float64) *sheet.Workbook {
	s := &sheet.Sheet{Name: "Ledger", Styles: []sheet.Style{{}}}
	text := func(row, col int, words string) {
		s.Cells = append(s.Cells, sheet.Cell{Kind: sheet.Text, Row: int32(row), Col: uint16(col), String: int32(len(s.Strings))})
		s.Strings = append(s.Strings, words)
	}
	for row := range 50_000 {
		for col := range 20 {
			switch {
			case labelled && row == 0:
				text(row, col, "Measure "+sheet.Address(0, col))
			case labelled && col == 0:
				text(row, col, "Customer account "+strconv.Itoa(100000+row))
			default:
				s.Cells = append(s.Cells, sheet.Cell{Kind: sheet.Number, Row: int32(row), Col: uint16(col), Number: factor * float64(row*37+col) / 4})
			}
		}
	}
	return &sheet.Workbook{Sheets: []*sheet.Sheet{s}}
}

func BenchmarkRead(b *testing.B) {
	wb := ledger(true, 1)
	for b.Loop() {
		fact.Read("ledger.xlsx", wb)
	}
}

// BenchmarkKeys makes 10,000 keys in a million cells and resolves them in the
// next version. It includes building the indexes of both.
func BenchmarkKeys(b *testing.B) {
	for _, labelled := range []bool{true, false} {
		b.Run("labelled="+strconv.FormatBool(labelled), func(b *testing.B) {
			before, after := ledger(labelled, 1), ledger(labelled, 1)
			if labelled {
				after = ledger(true, 1.0137)
			}
			for b.Loop() {
				b.StopTimer()
				table, set := fact.Read("ledger.xlsx", before).Tables[0], fact.NewSet(fact.Read("ledger.xlsx", after))
				b.StartTimer()
				for i := range 10_000 {
					f, _ := table.Fact(4*i+1, i%len(table.Cols))
					if r := set.Resolve(f.Key()); r.Outcome != fact.Found {
						b.Fatal(r.Reason)
					}
				}
			}
		})
	}
}
