package link_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/link"
	"github.com/tieout/tieout/internal/match"
	"github.com/tieout/tieout/internal/office/officetest"
)

var costs = sheetOf("S",
	row{nil, "2024", "2025", "2026"},
	row{"Research and development", 41_230, 44_871, 47_912},
	row{"Sales and marketing", 63_405, 61_118, 70_356},
	row{"Restructuring", 0, 2_480, 0},
	row{"Administration", 18_774, 19_206, 21_649},
)

// cells spells "B2 C2" as the verdicts of links to sheet S.
func cells(list string) []string {
	var verdicts []string
	for cell := range strings.FieldsSeq(list) {
		switch {
		case cell[0] == '!':
			verdicts = append(verdicts, "mismatch S"+cell)
		case cell == "?" || cell == "-":
			verdicts = append(verdicts, cell)
		default:
			verdicts = append(verdicts, "S!"+cell)
		}
	}
	return verdicts
}

func TestTablesAsWholes(t *testing.T) {
	facts := workbook(t, costs)
	for _, test := range []struct {
		name string
		rows []string
		want string
	}{
		{"dropped and reversed", []string{"|2026|2025", "Research and development|47,912|44,871", "Restructuring|–|2,480"}, "D2 C2 D4 C4"},
		{"sorted", []string{"|2026", "Sales and marketing|70,356", "Research and development|47,912", "Administration|21,649", "Restructuring|0"}, "D3 D2 D5 D4"},
		{"transposed", []string{"|Restructuring|Administration", "2025|2,480|19,206", "2026|–|21,649"}, "C4 C5 D4 D5"},
		{"relabelled", []string{"|FY26|FY25", "R&D|47,912|44,871", "Go-to-market|70,356|61,118", "One-offs|–|2,480"}, "D2 C2 D3 C3 D4 C4"},
		{"rescaled", []string{"$000|2026|2025", "Research and development|48|45", "Sales and marketing|70|61", "Restructuring|–|2"}, "D2 C2 D3 C3 D4 C4"},
		{"a wrong number", []string{"|2026|2025", "Research and development|47,912|44,871", "Administration|21,469|19,206"}, "D2 C2 !D5 C5"},
		{"a dash for a number", []string{"|2026|2025", "Research and development|47,912|44,871", "Restructuring|–|–"}, "D2 C2 D4 !C4"},
		{"a wrong sign", []string{"|2026|2025", "Research and development|47,912|44,871", "Administration|(21,649)|19,206"}, "D2 C2 !D5 C5"},
		{"a stale row", []string{"|2026|2025", "Research and development|47,912|44,871", "Sales and marketing|69,000|60,000", "Administration|21,649|19,206"}, "D2 C2 !D3 !C3 D5 C5"},
		{"a stale column", []string{"|2026|2025", "Research and development|46,100|44,871", "Sales and marketing|69,000|61,118", "Administration|21,000|19,206"}, "!D2 C2 !D3 C3 !D5 C5"},
		{"last year's column", []string{"|2026|2024", "Research and development|44,871|41,230", "Sales and marketing|61,118|63,405", "Administration|19,206|18,774"}, "!D2 B2 !D3 B3 !D5 B5"},
		{"rows swapped", []string{"|2026|2025", "Research and development|70,356|61,118", "Sales and marketing|47,912|44,871", "Administration|21,649|19,206"}, "? ? ? ? D5 C5"},
		{"all out of date", []string{"|2026", "Research and development|46,100", "Sales and marketing|69,000", "Administration|21,000"}, "? ? ?"},
		{"another company's", []string{"|2026|2025", "Research and development|812|790", "Sales and marketing|1,204|1,377", "Restructuring|–|15"}, "- - - - - -"},
		{"a row from elsewhere", []string{"|2026|2025", "Research and development|47,912|44,871", "Goodwill|5,120|5,005", "Administration|21,649|19,206"}, "D2 C2 - - D5 C5"},
	} {
		t.Run(test.name, func(t *testing.T) {
			r := linked(t, facts, nil, report(t, table(test.rows...)))
			r.expect(t, cells(test.want)...)
			if test.name == "all out of date" && len(r.Questions) != 1 {
				t.Errorf("got %d questions for one table", len(r.Questions))
			}
		})
	}
}

func TestSmallCountsLinkByPlace(t *testing.T) {
	facts := workbook(t, sheetOf("S",
		row{"Site", "Minor", "Serious", "Fatal"},
		row{"Dock", 2, 0, 0}, row{"Mill", 2, 1, 0}, row{"Yard", 0, 0, 0}, row{"Depot", 2, 1, 0}, row{"Office", 1, 0, 0}))
	d := report(t, table("Site|Minor|Serious|Fatal", "Depot|2|1|0", "Dock|2|0|0", "Mill|2|1|0", "Office|1|0|0", "Yard|0|0|0"))
	linked(t, facts, nil, d).expect(t, cells("B5 C5 D5 B2 C2 D2 B3 C3 D3 B6 C6 D6 B4 C4 D4")...)
}

func TestARowInDoubtDoesNotPlaceTheNext(t *testing.T) {
	facts := workbook(t, sheetOf("S",
		row{"Line", "2025", "2026"},
		row{"Valves, Austin", 5_127, 5_483}, row{"Pumps, Austin", 3_319, 3_642}, row{"Seals, Austin", 1_877, 2_119},
		row{"Valves, Leeds", 5_127, 5_483}, row{"Pumps, Leeds", 3_319, 3_642}, row{"Seals, Leeds", 1_877, 2_119}))
	d := report(t, table("Line|2025|2026", "Valves|5,127|5,483", "Pumps|3,319|3,642", "Seals|1,877|2,119"))
	linked(t, facts, nil, d).expect(t, cells("? ? ? ? ? ?")...)
}

func TestZerosTakeTheirNeighboursReading(t *testing.T) {
	facts := workbook(t, sheetOf("S",
		row{nil, "2025", "2026"},
		row{"Revenue", 8_120_400, 9_377_800},
		row{"Grants", 120_000, 0},
		row{"Wages", 3_204_900, 3_561_200},
		row{"Fines", 45_000, 0},
		row{"Dividend per share", 0.35, 0},
		row{"Earnings per share", 1.27, 1.42}))
	d := report(t, table("|2025|2026", "Revenue|8,120|9,378", "Grants|120|0", "Wages|(3,205)|(3,561)", "Fines|(45)|–", "Dividend per share|0.35|0.00", "Earnings per share|1.27|1.42"))
	r := linked(t, facts, nil, d)
	r.expect(t, cells("B2 C2 B3 C3 B4 C4 B5 C5 B6 C6 B7 C7")...)
	for mention, want := range map[int]match.Reading{3: {Shift: -3}, 7: {Shift: -3, Sign: match.Flipped}, 9: {}} {
		if got := r.Outcomes[0][mention].Candidates; len(got) == 0 || got[0].Reading != want {
			t.Errorf("figure %d: got %+v, want %+v", mention, got, want)
		}
	}
	if got := answer(t, d, 7, facts, "S", "C5").Reading; got != (match.Reading{Shift: -3, Sign: match.Flipped}) {
		t.Errorf("a dash linked by hand is read as %+v", got)
	}
}

func TestRowsWithoutUsefulLabels(t *testing.T) {
	unlabelled := workbook(t, sheetOf("S", row{"Units", "Value"}, row{412, 9_120.5}, row{398, 8_764.2}, row{7, 0}))
	d := report(t, table("|Units|Value", "North|412|9,120.5", "South|398|8,764.2", "Other|7|–"))
	linked(t, unlabelled, nil, d).expect(t, cells("A2 B2 A3 B3 A4 B4")...)

	numbered := workbook(t, sheetOf("S", row{nil, "Staff", "Tills"}, row{"Store 11", 14, 3}, row{"Store 12", 14, 3}, row{"Store 13", 14, 3}, row{"Store 14", 22, 5}))
	d = report(t, table("|Staff|Tills", "Store 13|14|3", "Store 11|14|3", "Store 14|22|5"), para("Store 12 has 14 staff."))
	linked(t, numbered, nil, d).expect(t, cells("- B4 C4 - B2 C2 - B5 C5 - B3")...)
}

func TestTableFromTwoSheets(t *testing.T) {
	facts := workbook(t,
		sheetOf("Actual", row{"Actual 2026"}, row{nil, "Q3"}, row{"Revenue", 12_412}, row{"Wages", 5_164}, row{"Rent", 415}),
		sheetOf("Budget", row{"Budget 2026"}, row{nil, "Q3"}, row{"Revenue", 12_050}, row{"Wages", 5_100}, row{"Rent", 415}))
	d := report(t, table("Q3|Actual|Budget|Variance", "Revenue|12,412|12,050|362", "Wages|5,164|5,100|64", "Rent|415|415|–"))
	linked(t, facts, nil, d).expect(t,
		"Actual!B3", "Budget!B3", "change Actual!B3 Budget!B3",
		"Actual!B4", "Budget!B4", "change Actual!B4 Budget!B4",
		"Actual!B5", "Budget!B5", "change Actual!B5 Budget!B5")
}

func TestTablesOwnCalculations(t *testing.T) {
	facts := workbook(t, costs)
	d := report(t, table("|2026|2025|Change|Change %",
		"Research and development|47,912|44,871|3,041|6.8%",
		"Sales and marketing|70,356|61,118|9,238|15.1%",
		"Administration|21,649|19,206|2,443|17.2%",
		"Total|139,917|125,195||"))
	linked(t, facts, nil, d).expect(t,
		"S!D2", "S!C2", "change S!D2 S!C2", "percent_change S!D2 S!C2",
		"S!D3", "S!C3", "change S!D3 S!C3", "percent_change S!D3 S!C3",
		"S!D5", "S!C5", "change S!D5 S!C5", "?",
		"total S!D2 S!D3 S!D5", "total S!C2 S!C3 S!C5")
}

func TestCaptionTellsEqualColumnsApart(t *testing.T) {
	facts := workbook(t, sheetOf("S", row{nil, "Q1", "YTD"}, row{"Revenue", 9_120, 9_120}, row{"Wages", 3_561, 3_561}))
	body := table("|Amount", "Revenue|9,120", "Wages|3,561")
	linked(t, facts, nil, report(t, officetest.Caption("Table 1. Results for the year to date"), body)).expect(t, cells("C2 C3")...)
	linked(t, facts, nil, report(t, officetest.Caption("Table 1. Results for Q1"), body)).expect(t, cells("B2 B3")...)
}

func TestEqualTables(t *testing.T) {
	rows := []row{{nil, "Units", "Returns"}, {"Chairs", 412, 17}, {"Desks", 236, 9}}
	titled := func(name, title string) sheet { return sheetOf(name, slices.Concat([]row{{title}}, rows)...) }
	body := table("|Units|Returns", "Chairs|412|17", "Desks|236|9")

	hidden := titled("Old", "Orders")
	hidden.Hidden = true
	linked(t, workbook(t, hidden, titled("S", "Orders")), nil, report(t, body)).expect(t, cells("B3 C3 B4 C4")...)

	facts := workbook(t, titled("N", "Northern orders"), titled("S", "Southern orders"))
	linked(t, facts, nil, report(t, officetest.Caption("Southern orders"), body)).expect(t, cells("B3 C3 B4 C4")...)
	d := report(t, body)
	r := linked(t, facts, nil, d)
	if len(r.Questions) != 1 || len(r.Questions[0].Figures) != 4 || len(r.Questions[0].Options) != 2 {
		t.Fatalf("want one question with an option for each table: %+v", r.Questions)
	}
	known := map[link.At]link.Candidate{{}: answer(t, d, 0, facts, "S", "B3")}
	linked(t, facts, known, d).expect(t, cells("B3 C3 B4 C4")...)
}

func TestKnownLinksStandAndPlaceTheRest(t *testing.T) {
	facts := workbook(t, costs)
	d := report(t, table("|2026|2025", "Research and development|40,000|44,871", "Administration|21,649|19,206"))
	known := map[link.At]link.Candidate{{}: answer(t, d, 0, facts, "S", "D2"), {Document: 3}: {}, {Mention: -1}: {}}
	linked(t, facts, known, d).expect(t, cells("D2 C2 D5 C5")...)
}

func TestSourcesAsTheyCome(t *testing.T) {
	const csv = "Region;2025;2026\nNord;1.234,5;1.410,2\nSüd;987,6;1.002,9\n"
	d := report(t, table("Region|2025|2026", "Nord|1.234,5|1.410,2", "Süd|987,6|1.002,9"))
	r := linked(t, readSource(t, "data.csv", []byte(csv)), nil, d)
	if got := r.rewritten(3, 2345.67); got != "2.345,7" {
		t.Errorf("a table with decimal commas: got %s", got)
	}

	uncalculated := workbook(t, sheetOf("S", row{nil, "2026"}, row{"Rent", 4_120}, row{"Wages", "9,377"}, row{"Total costs", officetest.Cell{Formula: "B2+9377"}}))
	linked(t, uncalculated, nil, report(t, para("Wages were 9,377 and total costs 13,497 in 2026."))).expect(t, cells("B3 B4")...)
	linked(t, fact.NewSet(), nil, d).expect(t, cells("- - - -")...)
}

func TestRowsOfALongListAreFoundByTheirKey(t *testing.T) {
	rows := []row{{"Customer", "Product", "Jan 2026", "Feb 2026"}}
	for i := range 12_000 {
		customer := fmt.Sprintf("%c%c%c Ltd", 'A'+i/4%26, 'a'+i/104%26, 'a'+i/2704)
		rows = append(rows, row{customer, []string{"Support", "Hardware", "Training", "Storage"}[i%4], 100 + i*7%90, 100 + i*11%90})
	}
	var quoted []string
	for _, r := range []row{rows[0], rows[9001], rows[9502], rows[11003]} {
		quoted = append(quoted, fmt.Sprintf("%v|%v|%v|%v", r...))
	}
	linked(t, workbook(t, sheetOf("S", rows...)), nil, report(t, table(quoted...))).expect(t, cells("C9002 D9002 C9503 D9503 C11004 D11004")...)
}

func TestAWrongRowIsNotExplainedAwayByArithmetic(t *testing.T) {
	facts := workbook(t, sheetOf("S", row{nil, "2025", "2026"},
		row{"United States", 72_295, 78_553}, row{"Canada", 1_204, 1_377}, row{"Other countries", 4_765, 5_982}, row{"Sales", 77_651, 85_034}))
	d := report(t, table("|2025|2026", "United States|72,295|78,553", "Canada|1,204|1,377", "Other countries|5,356|6,481", "Sales|77,651|85,034"))
	linked(t, facts, nil, d).expect(t, "S!B2", "S!C2", "S!B3", "S!C3", "mismatch S!B4", "mismatch S!C4", "S!B5", "S!C5")
}
