package link_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tieout/tieout/internal/link"
	"github.com/tieout/tieout/internal/office/officetest"
)

// These are the ways in which linking by value is known to go wrong on real
// annual reports. Those that need stored links are in e2e/links_test.go, and
// those of the file format in office/xlsx.

// notes is a set of financial statements' notes: many small tables with small, repeated numbers.
func notes(count int) (sheets []sheet, blocks []block) {
	for n := range count {
		name := fmt.Sprintf("Programme %c%c", 'A'+n/26, 'a'+n%26)
		rows := []row{{name + " ($'000)"}, {nil, "2026", "2025"}}
		printed := []string{"$'000|2026|2025"}
		for i, label := range []string{"Grants", "Salaries", "Travel", "Other"} {
			now, before := (n*7+i*i*31)%97, (n*13+i*17)%89
			rows, printed = append(rows, row{label, now, before}), append(printed, fmt.Sprintf("%s|%d|%d", label, now, before))
		}
		sheets, blocks = append(sheets, sheetOf(name, rows...)), append(blocks, officetest.Caption(name), table(printed...))
	}
	return sheets, blocks
}

func TestAFirstImportOfShortNumbersAsksNothingAndLeavesNoneSourceless(t *testing.T) {
	sheets, blocks := notes(40)
	r := linked(t, workbook(t, sheets...), nil, report(t, blocks...))
	if len(r.Questions) > 0 || len(r.Outcomes[0]) != 40*8 {
		t.Fatalf("%d questions about %d figures", len(r.Questions), len(r.Outcomes[0]))
	}
	for i, o := range r.Outcomes[0] {
		if want := fmt.Sprintf("%s!%c%d", sheets[i/8].Name, 'B'+i%2, 3+i%8/2); verdict(o) != want {
			t.Errorf("figure %d is %s, want %s", i, verdict(o), want)
		}
	}
}

func TestEqualValueWithAnotherMeaning(t *testing.T) {
	facts := workbook(t,
		sheetOf("Provisions", row{"Provisions ($'000)"}, row{nil, "2026", "2025"},
			row{"Opening balance", 7_412, 6_930}, row{"Additions", 1_288, 1_907}, row{"Closing balance", 8_700, 7_412}),
		sheetOf("Loans", row{"Loans ($'000)"}, row{nil, "2026", "2025"}, row{"Bank overdraft", 1_288, 655}))
	for text, want := range map[string]string{
		"The closing balance of provisions in 2025 was $7,412,000.": "Provisions!C5",
		"The opening balance of provisions in 2026 was $7,412,000.": "Provisions!B3",
		"Additions to provisions were $1,288,000 in 2026.":          "Provisions!B4",
		"The bank overdraft rose by $1,288,000 in 2026.":            open,
		"The bank overdraft was $655,000 in 2026.":                  "mismatch Loans!B3",
	} {
		t.Run(text, func(t *testing.T) { linked(t, facts, nil, report(t, para(text))).expect(t, want) })
	}
}

func TestAShortNumberNeedsAStatedScale(t *testing.T) {
	facts := workbook(t, sheetOf("S", row{nil, "2026"}, row{"Licence fees ($)", 12_000_000}, row{"Offices", 5}))
	linked(t, facts, nil, report(t, para("Licence fees were 12% of income."), para("Offices hold 5,000 desks."))).expect(t, open, open)
}

func TestWhatOnlyLooksLikeAFigure(t *testing.T) {
	facts := workbook(t, sheetOf("S", row{nil, "Note", "2026"}, row{"Receivables", 7, 4_218}, row{"Payables", 12, 3_907}))
	d := report(t, officetest.Heading("3.2 Working capital"), para("See note 7 and section 3.2 on page 12 for the third quarter."),
		table("$'000|Note|2026", "Receivables|7|4,218", "Payables|12|3,907"))
	linked(t, facts, nil, d).expect(t, "S!C2", "S!C3")
}

func TestHeadingsAsWorkbooksHaveThem(t *testing.T) {
	stacked := sheetOf("S", row{"Staff"}, row{nil, 2025, 2026}, row{"North", 48, 52}, row{},
		row{"Vehicles"}, row{nil, 2025, 2026}, row{"North", 52, 48})
	draft := sheet{Name: "Draft", Rows: stacked.Rows, Hidden: true}
	d := report(t, para("North had 52 staff in 2026."), para("North had 52 vehicles in 2025."))
	linked(t, workbook(t, draft, stacked), nil, d).expect(t, "S!C3", "S!B7")
}

func TestATableOfOldFiguresIsOneQuestionWithItsSourceFirst(t *testing.T) {
	sheets, _ := notes(6)
	sheets = append(sheets, sheetOf("Costs", row{"Running costs"}, row{nil, "2026"},
		row{"Rent", 4_310}, row{"Power", 1_275}, row{"Cleaning", 842}, row{"Insurance", 2_066}))
	d := report(t, officetest.Caption("Running costs"), table("|2026", "Rent|4,120", "Power|1,190", "Cleaning|815", "Insurance|1,930"))
	r := linked(t, workbook(t, sheets...), nil, d)
	for _, o := range r.Outcomes[0] {
		if o.Status != link.Mismatch && o.Status != link.Asked || !strings.HasPrefix(address(o.Candidates[0].Fact), "Costs!") {
			t.Errorf("an old figure is %s", verdict(o))
		}
	}
	if len(r.Questions) > 1 {
		t.Errorf("one table gave %d questions", len(r.Questions))
	}
}

func TestDecimalCommasInAnotherLanguage(t *testing.T) {
	facts := workbook(t, sheetOf("S", row{nil, "2026"}, row{"Umsatz", 1_234_567.8}, row{"Rohmarge", percent(0.4125)}))
	linked(t, facts, nil, report(t, para("Der Umsatz betrug 1.234.567,8 und die Rohmarge 41,3 %."))).expect(t, "S!B2", "S!B3")
}

func TestTextWithoutSpaces(t *testing.T) {
	facts := workbook(t, sheetOf("S", row{nil, "2026"}, row{"营业收入", 48_213}, row{"员工人数", 412}))
	linked(t, facts, nil, report(t, para("营业收入为48,213元而员工人数为412人"))).expect(t, "S!B2", "S!B3")
	linked(t, facts, nil, report(t, para("これは17とさらに23とさらに31です"))).expect(t, "-", "-", "-")
}

func TestACopyThatWasRewordedForAnotherItemIsNotLinkedToTheFirst(t *testing.T) {
	region := func(name string, revenue, payroll int) sheet {
		return sheetOf(name, row{"$'000", "2025", "2026"}, row{"Revenue", revenue - 1_313, revenue}, row{"Payroll", payroll - 727, payroll})
	}
	facts := workbook(t, region("Retail", 45_837, 18_492), region("Online", 12_764, 33_158))
	heading, retail := officetest.Heading, table("$'000|2025|2026", "Revenue|44,524|45,837", "Payroll|17,765|18,492")
	linked(t, facts, nil, report(t, heading("Retail"), para("Revenue was $45,837k in 2026."), retail)).
		expect(t, "Retail!C2", "Retail!B2", "Retail!C2", "Retail!B3", "Retail!C3")
	linked(t, facts, nil, report(t, heading("Retail"), para("Revenue was $45,837k in 2026."), para("Payroll was $45,837k in 2026."))).expect(t, "Retail!C2", "?")
	linked(t, facts, nil, report(t, para("In 2026, payroll was $45,837k (2025: $44,524k)."))).expect(t, "?", "?")
	linked(t, facts, nil, report(t, heading("Online"), para("Revenue was $45,837k in 2026."), retail)).expect(t, "?", "?", "?", "?", "?")
	linked(t, facts, nil, report(t, para("Online"), para("It went well."), para("Revenue was $45,837k in 2026."), retail)).expect(t, "?", "?", "?", "?", "?")
}

func TestARowIsNotPlacedByOneFigureThatAgreesByChance(t *testing.T) {
	facts := workbook(t,
		sheetOf("Costs", row{"$m", "2025", "2026"}, row{"Payroll", 131.47, 158.26}, row{"Rent", 74.18, 79.53}, row{"Travel", 286.4, 247.3}),
		sheetOf("Cash", row{"$m", "2025", "2026"}, row{"Dividends", 11.2, 13.9}, row{"Capex", 286.4, 329.1}))
	linked(t, facts, nil, report(t, table("$m|2025|2026", "Payroll|131.47|158.26", "Rent|74.18|79.53", "Capex|286.4|329.1"))).
		expect(t, "Costs!B2", "Costs!C2", "Costs!B3", "Costs!C3", "Cash!B3", "Cash!C3")
}

func TestSheetsOfOneLayoutThatShareANumberAreNotOneFact(t *testing.T) {
	site := func(name string, earlier, rent int) sheet {
		return sheetOf(name, row{nil, "2025", "2026"}, row{"Licences", earlier, 5_483}, row{"Rent", rent - 211, rent})
	}
	sentence := report(t, para("Licences were 5,483 in 2026."))
	linked(t, workbook(t, site("Austin", 5_127, 9_214), site("Leeds", 4_361, 7_938)), nil, sentence).expect(t, "?")
	linked(t, workbook(t, site("Austin", 5_127, 9_214), site("Leeds", 4_361, 7_938)), nil, report(t, para("Licences in Leeds were 5,483 in 2026."))).expect(t, "Leeds!C2")
	linked(t, workbook(t, site("Summary", 5_127, 9_214), site("Detail", 5_127, 9_214)), nil, sentence).expect(t, "Summary!C2")
}
