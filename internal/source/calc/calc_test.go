package calc

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tieout/tieout/internal/sheet"
)

// newSheet takes rows of cells between bars. A formula has no saved value, and 'text is text.
func newSheet(name string, rows ...string) *sheet.Sheet {
	s := &sheet.Sheet{Name: name, Styles: []sheet.Style{sheet.NewStyle("")}}
	for row, line := range rows {
		for col, field := range strings.Split(line, "|") {
			c := sheet.Cell{Row: int32(row), Col: uint16(col), Kind: sheet.Text, String: int32(len(s.Strings))}
			s.Strings = append(s.Strings, strings.TrimPrefix(field, "'"))
			if v, err := strconv.ParseFloat(field, 64); err == nil {
				c.Kind, c.Number = sheet.Number, v
			} else if formula, ok := strings.CutPrefix(field, "="); ok {
				c.Kind, c.Flags = sheet.Unknown, sheet.Formula
				s.Formulas.Add(row, col, []byte(formula))
			}
			if field != "" {
				s.Cells = append(s.Cells, c)
			}
		}
	}
	return s
}

// show gives a cell's text, or a question mark and the reason why it has none.
func show(s *sheet.Sheet, c sheet.Cell) string {
	if c.Kind == sheet.Unknown {
		return "?" + s.Strings[c.String]
	}
	return s.Text(c)
}

func showAll(s *sheet.Sheet) string {
	var cells []string
	for _, c := range s.Cells {
		cells = append(cells, show(s, c))
	}
	return strings.Join(cells, "|")
}

// model has a formula in B2 of its first sheet.
func model(formula string) *sheet.Workbook {
	data := newSheet("D",
		"Region|Sales|Units|Flow|Date|Mixed|Odd",
		"EMEA|100|1|-1000|45292|'7|=1/0",
		"APAC|250.5|2|400|45474|x|=FOO()",
		"emea|=B2*2|3|500|45658|7",
		"|-50|4|300|46023",
		"Total|=SUBTOTAL(9,B2:B5)",
	)
	data.Tables = []sheet.Table{{Name: "T", Area: sheet.Area{Bottom: 5, Right: 2}, HeaderRows: 1, TotalRows: 1, Columns: []string{"Region", "Sales", "Units"}}}
	return &sheet.Workbook{
		Sheets: []*sheet.Sheet{newSheet("Here", "5|6", "8|="+formula), data, newSheet("Jan", "1"), newSheet("It's Feb", "2")},
		Names: []sheet.Name{
			{Name: "Tax", Formula: "0.2"}, {Name: "Tax", Scope: "Here", Formula: "0.25"}, {Name: "Units", Formula: "D!$C$2:$C$5"},
			{Name: "Above", Formula: "Here!A1048576"}, {Name: "Loop", Formula: "Loop+Loop"},
		},
	}
}

// results has what Excel shows, or a question mark and some words of the reason.
var results = map[string]string{
	`1+2*3-4/8`: "6.5", `-2^2`: "4", `2^3^2`: "64", `2^-1`: "0.5", `+A1*10%`: "0.5", `(1+2)*-3`: "-9", `1.1-1-0.1=0`: "FALSE", `0.1+0.2=0.3`: "TRUE", `0.1+0.2-0.3`: "0",
	`Z9`: "0", `Z9&"x"&1.50&TRUE`: "x1.5TRUE", `Z9=""`: "TRUE", `"a"="A"`: "TRUE", `"a">9`: "TRUE", `"b">="A"`: "TRUE", `D!F2+1`: "8", `D!F3+1`: "#VALUE!",
	`1/Z9`: "#DIV/0!", `0^0`: "#NUM!", `1e308*10`: "#NUM!", `D!G2+1`: "#DIV/0!", `#REF!`: "#REF!",
	`Tax*4`: "1", `Above`: "6", `Units*10`: "10", `'It''s Feb'!A1`: "2", `SUM('Jan:It''s Feb'!A1)`: "3", `d!b4`: "200",
	`SUM(T[Sales])`: "500.5", `T[[#Totals],[Sales]]`: "500.5", `SUM(T[[#This Row],[Sales]:[Units]])`: "101", `T[@Units]`: "1", `ROWS(T)`: "4",

	`IF(A1>1,"yes",FOO())`: "yes", `IF(Z9,1)`: "FALSE", `IF(1,,2)`: "0", `IFERROR(D!G2,"n/a")`: "n/a", `IFNA(1/0,1)`: "#DIV/0!", `_xlfn.IFS(0,1,1,2)`: "2",
	`SWITCH(A1,4,"a",5,"b")`: "b", `SWITCH(1,2,3,4)`: "4", `SUM(CHOOSE(2,A1,Units))`: "10", `AND(1,D!A2:B2)`: "TRUE", `OR(0,NOT(1))`: "FALSE", `XOR(1,1)`: "FALSE",
	`ISNUMBER(D!F2)&ISBLANK(Z9)&ISERROR(NA())`: "FALSETRUETRUE",

	`SUM(-A1,B1,"2",D!F:F)`: "10", `SUM(D!G2)`: "#DIV/0!", `AVERAGE(Units,Z9)`: "2.5", `AVERAGE(Z:Z)`: "#DIV/0!", `MIN(D!B2:B5)&MAX(Z:Z)`: "-500", `PRODUCT(Units)`: "24",
	`COUNT(D!F:F,1)`: "2", `COUNTA(D!A:A)`: "5", `COUNTBLANK(D!A1:A100)`: "95", `SUBTOTAL(109,D!B:B)`: "500.5", `RANK(100,D!B2:B5)`: "3",
	`SUMPRODUCT((D!A2:A5="emea")*D!B2:B5,Units)`: "700", `SUMPRODUCT(--(Units>2))`: "2", `SUMPRODUCT(Units,D!B2:B3)`: "#VALUE!", `SUMPRODUCT(ROW(Units))`: "14",
	`SUMIF(D!A:A,"EMEA",D!B1)`: "300", `SUMIF(Units,">"&2)`: "7", `SUMIFS(D!B2:B5,D!A2:A5,"<>apac",Units,"<=4")`: "250", `COUNTIF(D!A:A,"?m*")`: "2", `COUNTIF(D!F:F,7)`: "2",
	`COUNTIFS(D!A2:A9,"")`: "4", `AVERAGEIF(Units,"<3",D!B2:B5)`: "175.25", `MAXIFS(Units,D!A2:A5,"e*")`: "3", `SUM(SUMIF(D!A2:A5,{"emea","apac"},Units))`: "6",

	`VLOOKUP("apac",D!A:G,2,FALSE)`: "250.5", `VLOOKUP(2.5,D!C2:D5,2)`: "400", `VLOOKUP("x",D!A:B,2,)`: "#N/A", `VLOOKUP(1,Units,2,0)`: "#REF!", `HLOOKUP("Units",D!1:3,3,0)`: "2",
	`INDEX(D!B:B,MATCH("Tot*",D!A:A,0))`: "500.5", `SUM(INDEX(D!B2:C5,0,2))`: "10", `INDEX({1,2;3,4},2,1)`: "3", `SUM(D!C2:INDEX(Units,2))`: "3", `MATCH(2,{3,2,1},-1)`: "2",
	`LOOKUP(9,Units,D!D2:D5)`: "300", `XLOOKUP("emea",D!A2:A5,Units,,0,-1)`: "3", `XLOOKUP(2.5,Units,Units,,1)`: "3", `XLOOKUP(9,Units,Units,"none")`: "none",
	`SUM(OFFSET(D!C2,1,0,2))`: "5", `INDIRECT("Jan!A"&1)`: "1", `ROW()*COLUMN(D1)`: "8", `INDEX(TRANSPOSE({1,2}),2,1)`: "2",

	`ROUND(1.005,2)`: "1.01", `ROUND(-2500,-3)`: "-3000", `ROUNDUP(0.1+0.2,1)`: "0.3", `ROUNDDOWN(-1.29,1)`: "-1.2", `INT(-1.5)`: "-2", `MROUND(7.5,5)`: "10",
	`CEILING(0.7,0.1)`: "0.7", `FLOOR(-2.5,2)`: "-4", `CEILING.MATH(41.4,-2)`: "42", `MOD(-7,3)`: "2", `ABS(-1)+POWER(2,3)+N("x")`: "9", `ISEVEN(3)`: "FALSE",
	`LEFT("Größe",3)&RIGHT("abc")&MID("abc",2,9)&LEN("é")`: "Gröcbc1", `UPPER(TRIM(" a  b "))`: "A B", `TEXTJOIN("-",TRUE,D!A4:A6)`: "emea-Total", `CONCAT(Units)`: "1234",
	`SUBSTITUTE("a-b","-",REPT("+",2))`: "a++b", `FIND("b","éb")+SEARCH("C?","abcd")`: "5", `TEXT(D!E2,"mmm yy")&TEXT(0.125,"0.0%")`: "Jan 2412.5%", `VALUE("5%")`: "0.05",
	`DATE(2024,14,0)`: "45688", `EDATE(45322,1)`: "45351", `EOMONTH(45292,-2)`: "45260", `YEAR(45351)&MONTH(45351)&DAY(45351)`: "2024229",

	`NPV(0.1,D!D3:D5)`: "1002.253944", `ROUND(IRR({-100,110}),12)`: "0.1", `ROUND(RATE(2,0,-100,121),12)`: "0.1", `ROUND(XIRR({-100,110},{45658,46023}),12)`: "0.1",
	`ROUND(PMT(0.05/12,360,200000),2)`: "-1073.64", `MEDIAN(Units,10)`: "3", `LARGE(Units,2)`: "3", `SQRT(16)`: "4", `YEARFRAC(45658,45292)`: "1", `SLOPE({2,4,6},{1,2,3})`: "2",

	`SUMPRODUCT(SUBTOTAL(9,OFFSET(A1,{0,1},0)))`: "?SUBTOTAL",
	`FOO(1)`: "?function FOO", `TODAY()-1`: "?clock", `IFERROR(RAND(),0)`: "?random", `ROUND(1)`: "?ROUND with 1 argument", `SUM(1,`: "?cannot follow", `SUM(A1 B1)`: "?cannot follow",
	`D!G3*0`: "?depends on D!G3, which is unknown: it uses the function FOO", `IFERROR(D!G3,0)`: "?depends on", `COUNT(D!G:G)`: "?depends on", `ISBLANK(D!G3)`: "?depends on",
	`B2+1`: "?circular", `SUM(B:B)`: "?circular", `Loop`: "?by way of itself", `Nope`: "?name Nope", `Gone!A1`: `?sheet "Gone"`, `[1]D!A1`: "?another workbook", `T[Nope]`: "?no table or column",
	`"1,000"+1`: "?locale", `"é"<"f"`: "?locale", `COUNTIF(D!E:E,">1/2/2024")`: "?locale", `SUM(Units*Units)`: "?array formula", `SUMPRODUCT(IF(Units>1,1))`: "?array formula",
	`MATCH(1,D!B2:B5)`: "?not sorted", `IRR({-100,230,-132})`: "?no single rate", `IFERROR(SQRT(-1),0)`: "?SQRT gave no result", `FACT(1e9)`: "?periods", `YEAR(Z9)`: "?calendar",
	`REPT("x",1e9)`: "?longer than", `SUMPRODUCT(D!H:Z*1)`: "?million cells", strings.Repeat("(", 5000): "?cannot follow",
}

func TestFormulas(t *testing.T) {
	for formula, want := range results {
		wb := model(formula)
		Fill(wb)
		c, _ := wb.Sheets[0].At(1, 1)
		got := show(wb.Sheets[0], c)
		if reason, unknown := strings.CutPrefix(want, "?"); unknown != (c.Kind == sheet.Unknown) || !unknown && got != want || !strings.Contains(got, reason) {
			t.Errorf("%.60s = %s, want %s", formula, got, want)
		}
		if (c.Flags&sheet.Computed != 0) == (c.Kind == sheet.Unknown) {
			t.Errorf("%.60s has flags %b", formula, c.Flags)
		}
	}
}

func fillSheet(s *sheet.Sheet, steps int) string {
	fill(&sheet.Workbook{Sheets: []*sheet.Sheet{s}}, steps)
	return showAll(s)
}

func TestCyclesSpoilOnlyWhatTheyReach(t *testing.T) {
	got := strings.Split(fillSheet(newSheet("S", "=B1|=A1|=A1+1|=E1+F1|=F1|=2|=IF(1,3,G1)"), maxSteps), "|")
	for _, reason := range got[:3] {
		if !strings.Contains(reason, "circular") {
			t.Errorf("in or after a cycle: %s", reason)
		}
	}
	if !slices.Equal(got[3:], []string{"4", "2", "2", "3"}) {
		t.Errorf("beside a cycle: %v", got[3:])
	}
}

func TestArrayFormula(t *testing.T) {
	s := newSheet("S", "1|=IF(A1:A2>1,A1:A2*10,)|=SUM(B:B)", "2|=", "|=")
	s.Arrays = []sheet.Area{{Left: 1, Right: 1, Bottom: 2}}
	if got := fillSheet(s, maxSteps); got != "1|0|#N/A|2|20|#N/A" {
		t.Errorf("got %s", got)
	}
}

func TestWhatCannotBeSeenStillCounts(t *testing.T) {
	s := newSheet("S", "1|=A1*2|=A1+B1", "5|=SUBTOTAL(109,A:A)", "7|=SUBTOTAL(9,A:A)")
	s.Covered = []sheet.Cell{s.Cells[1]}
	s.Cells, s.HiddenRows = slices.Delete(s.Cells, 1, 2), map[int]bool{1: true}
	if got := fillSheet(s, maxSteps); !strings.HasPrefix(got, "1|3|5|8|7|?it is a subtotal of hidden rows") {
		t.Errorf("got %s", got)
	}
}

func TestSavedValuesAndSharedStringsAreLeftAlone(t *testing.T) {
	a, b := newSheet("A", `=1|=A1&"a"`), newSheet("B", `x|="b"`)
	a.Cells[0].Kind, a.Cells[0].Number = sheet.Number, 9
	a.Strings = slices.Grow(b.Strings, 10)
	b.Strings = a.Strings
	Fill(&sheet.Workbook{Sheets: []*sheet.Sheet{a, b}})
	if got := showAll(a) + "|" + showAll(b); got != "9|9a|x|b" || a.Cells[0].Flags != sheet.Formula {
		t.Errorf("got %s", got)
	}
}

func TestLongChainAndTheCapOnWork(t *testing.T) {
	// Each row needs the one below twice over, which would never end without remembering.
	rows := make([]string, 30_000)
	for i := range rows {
		rows[i] = fmt.Sprintf("=(A%d+A%[1]d)/2+1", i+2)
	}
	if got := fillSheet(newSheet("S", rows...), maxSteps); !strings.HasPrefix(got, "30000|29999|") {
		t.Errorf("got %.40s", got)
	}
	for cell := range strings.SplitSeq(fillSheet(newSheet("S", rows...), 10_000), "|") {
		if cell != "?"+tooMuchWork {
			t.Fatalf("beyond the cap: %s", cell)
		}
	}
}

func FuzzFill(f *testing.F) {
	for formula := range results {
		f.Add(formula, false)
	}
	f.Fuzz(func(t *testing.T, formula string, asArray bool) {
		wb := model(formula)
		if asArray {
			wb.Sheets[0].Arrays = []sheet.Area{{Top: 1, Left: 1, Bottom: 1, Right: 1}}
		}
		fill(wb, 1_000_000)
		if c, _ := wb.Sheets[0].At(1, 1); show(wb.Sheets[0], c) == "?" {
			t.Error("unknown for no reason")
		}
	})
}
