package fact_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/tieout/tieout/internal/fact"
)

const (
	sales     = "# Sales\n*Revenue by region\n$'000\n|Q2 2026|Q3 2026\nEMEA|1207|1318\nAPAC|843|921\nAmericas|2265|2471"
	sections  = "|Q1|Q2\n*North\n>Tea|111|122\n>Coffee|133|144\n*South\n>Tea|155|166\n>Coffee|177|188"
	north     = "# North\n|Q1|Q2\nTea|111|122\nCoffee|133|144\n"
	south     = "# South\n|Q1|Q2\nTea|155|166\nCoffee|177|188\n"
	variance  = "Results, Q3 2026\n|Actual|Forecast|Variance\nTea|111|122|-11\nCoffee|133|177|-44"
	growth    = "|Q1|Q2\nSales|111|122\nGrowth|0.113|0.124\nCosts|133|144\nGrowth|0.135|0.146\nProfit|155|166"
	others    = "|Q1|Q2\nRent|111|122\nOther|133|144\nOther|155|166\nTax|177|188"
	bare      = "111|122\n133|144\n155|166"
	daily     = "Day|Tea|Coffee\n2026-09-29|111|122\n2026-09-30|133|144"
	yearTotal = "|2025|2026|Change\nTea|111|122|11\nCoffee|133|177|44"
)

// edit replaces each old text by the new one after it.
func edit(drawing string, pairs ...string) string {
	return strings.NewReplacer(pairs...).Replace(drawing)
}

// revalue changes every value of the drawings above.
func revalue(drawing string) string {
	return edit(drawing, "|1", "|71", "|8", "|78", "|9", "|79", "|22", "|722", "|24", "|724", "|0.", "|0.7", "\n1", "\n71")
}

func TestResolve(t *testing.T) {
	found, missing, unclear := fact.Found, fact.Missing, fact.Unclear
	for _, c := range []struct {
		name, before, cell, after string
		outcome                   fact.Outcome
		// first is the cell found or else the first candidate, and says is part of the reason.
		first, says string
	}{
		{"inserted row and column", sales, "C4", edit(sales, "|Q2", "|Q1 2026|Q2", "EMEA|", "UK|1|2|3\nEMEA|9|"), found, "D5", ""},
		{"sorted, with new values", sales, "C4", "# Sales\n*Revenue by region\n$'000\n|Q3 2026|Q2 2026\nAmericas|1|2\nAPAC|3|4\nEMEA|5|6", found, "B6", ""},
		{"transposed", sales, "C4", "# Sales\n*Revenue by region\n$'000\n|EMEA|APAC|Americas\nQ2 2026|1|2|3\nQ3 2026|4|5|6", found, "B5", ""},
		{"sliding periods", sales, "C4", revalue(edit(sales, "Q2 2026|Q3 2026", "Q3 2026|Q4 2026")), found, "B4", ""},
		{"renamed sheet, new values", sales, "C4", revalue(edit(sales, "# Sales", "# Trading")), found, "C4", ""},
		{"retitled, new values", sales, "C4", revalue(edit(sales, "Revenue by region", "Table 2: Regional sales")), found, "C4", ""},
		{"retitled in other words, some values kept", sales, "C4", edit(sales, "Revenue by region", "Billings", "1318", "1400"), found, "C4", ""},
		{"the dollar is named, values kept", sales, "C4", edit(sales, "$'000", "US$'000"), found, "C4", ""},
		{"a slip in the title, new values", edit(sales, "Revenue", "Subscrption income"), "C4", revalue(edit(sales, "Revenue", "Subscription income")), found, "C4", ""},
		{"lines about the file, new values", sales, "C4", revalue(edit(sales, "$'000", "Status: For approval\nPrepared by: JM\nRegion: All\n$'000")), found, "C7", ""},
		{"a note at the foot is gained, new values", sales, "C4", revalue(sales) + "\n\nFigures in US$ thousands", found, "C4", ""},
		{"a note at the foot is reworded", north + "\nFigures in $000", "B2", revalue(north) + "\nNote: in USD thousands, unless stated", found, "B2", ""},
		{"a note at the foot quotes amounts", north + "\nNote: includes $5m of rent", "B2", revalue(north) + "\nNote: includes £300k of rent", found, "B2", ""},
		{"the next table's units", north + "\nStaff\n$000\n|A|B\nShops|3|4", "B2", revalue(north) + "\nStaff\n$m\n|A|B\nShops|3|4", found, "B2", ""},
		{"capitals and an asterisk", sales, "C4", edit(sales, "EMEA", "Emea*"), found, "C4", ""},
		{"an emptied line reads as a section", sales, "C6", revalue(edit(sales, "APAC|843|921", "APAC")), found, "C6", ""},
		{"accents apart from their letters", edit(sales, "EMEA", "Zürich"), "C4", edit(sales, "EMEA", "Zu\u0308rich"), found, "C4", ""},
		{"dates in another style", daily, "C3", revalue(edit(daily, "2026-09-29", "29/09/2026", "2026-09-30", "30/09/2026")), found, "C3", ""},
		{"dates in another style, and a day later", daily, "C2", edit(daily, "2026-09-29", "30/09/2026", "2026-09-30", "1 Oct 2026"), missing, "C2", `"2026-09-29" is no longer`},
		{"a date's other spelling was there before", edit(daily, "2026-09-29", "30 Sep 2026"), "C3", "Day|Tea|Coffee\n30 Sep 2026|111|122", missing, "C2", `"2026-09-30" is no longer`},
		{"now text", sales, "C4", edit(sales, "1318", "'1,400"), found, "C4", ""},
		{"now a dash", edit(variance, "|111", "|0.5{0%}"), "B3", edit(variance, "|111", "|-"), found, "B3", ""},
		{"the title moves on, the column has its own period", edit(sales, "region", "region, Q3 2026"), "C4", edit(sales, "region", "region, Q4 2026"), found, "C4", ""},
		{"a date of printing", edit(variance, "\n|Act", "\nPrinted 1 October 2026\n|Act"), "B4", edit(variance, "\n|Act", "\nPrinted 9 November 2026\n|Act"), found, "B4", ""},
		{"a sibling is renamed, with its values", north + south, "B2", south + edit(north, "North", "Leeds"), found, "Leeds!B2", ""},
		{"a sibling's name gains an empty word", north + south, "B2", revalue(edit(north, "North", "Northern region") + south), found, "B2", ""},

		{"now an error", sales, "C4", edit(sales, "1318", "#REF!"), missing, "", `now shows "#REF!"`},
		{"now empty", sales, "C4", edit(sales, "1318", ""), missing, "", "now empty"},
		{"re-headed period", sales, "C4", edit(sales, "Q3", "Q4"), missing, "C4", `"Q4 2026" stands in its place`},
		{"re-headed scenario", variance, "C3", edit(variance, "Forecast", "Budget"), missing, "C3", `"Budget" stands in its place`},
		{"the variance of another scenario", variance, "D3", edit(variance, "Forecast", "Budget"), unclear, "D3", "forecast is no longer beside"},
		{"the change between other years", yearTotal, "D2", edit(yearTotal, "2025|2026", "2026|2027"), unclear, "D2", "now runs to 2027"},
		{"a quarter that has come round again", "|Q1|Q2|Q3|Q4\nTea|1|2|3|4", "B2", "|Q2|Q3|Q4|Q1\nTea|2|3|4|5", unclear, "E2", "other periods"},
		{"the title's period", variance, "B3", edit(variance, "Q3", "Q4"), unclear, "B3", "from Q3 2026 to Q4 2026"},
		{"one of the title's periods", "Q3 2026 against Q2 2026\n|Up|Down\nTea|111|122", "B3", "Q4 2026 against Q3 2026\n|Up|Down\nTea|111|122", unclear, "B3", "period changed"},
		{"the period at the top of the sheet", "Q3 2026\n|A|B\nTea|1|2\n\nStaff\n|C|D\nShops|3|4", "B7", "Q4 2026\n|A|B\nTea|1|2\n\nStaff\n|C|D\nShops|3|4", unclear, "B7", "Q3 to Q4"},
		{"the sheet's scenario", edit(north, "North", "Budget"), "B2", edit(north, "North", "Forecast"), unclear, "B2", "from budget to forecast"},
		{"scale", sales, "C4", edit(sales, "$'000", "$m"), unclear, "C4", "from $ thousands to $ millions"},
		{"currency", sales, "C4", edit(sales, "$'000", "€'000"), unclear, "C4", "EUR thousands"},
		{"another dollar, new values", sales, "C4", revalue(edit(sales, "$'000", "A$'000")), unclear, "C4", "AUD thousands"},
		{"an unknown currency, new values", sales, "C4", revalue(edit(sales, "$'000", "SAR '000")), unclear, "C4", "unit changed"},
		{"an unknown currency, values kept", sales, "C4", edit(sales, "$'000", "SAR '000"), unclear, "C4", "from $ to SAR"},
		{"a made-up currency, values kept", sales, "C4", edit(sales, "$'000", "QQQ '000"), unclear, "C4", "from $ to QQQ"},
		{"a note at the foot", north + "\nFigures in $000", "B2", north + "\nFigures in $m", unclear, "B2", "from $ thousands to $ millions"},
		{"a note between two tables", north + "\n$000\n\nStaff\n|A|B\nShops|3|4", "B2", north + "\n$m\n\nStaff\n|A|B\nShops|3|4", unclear, "B2", "note on units"},
		{"a note at the foot of the sheet", north + "\nStaff\n|A|B\nShops|3|4\n\nIn $000", "B2", north + "\nStaff\n|A|B\nShops|3|4\n\nIn $m", unclear, "B2", "note on units"},
		{"the currency it was prepared in", edit(sales, "$'000", "Prepared in USD"), "C4", revalue(edit(sales, "$'000", "Prepared in EUR")), unclear, "C4", "from USD to EUR"},
		{"a new line gives another currency", sales, "C4", revalue(edit(sales, "$'000", "Prepared in EUR\n$'000")), unclear, "C5", "from $ to EUR"},
		{"a filter is gained, new values", sales, "C4", revalue(edit(sales, "$'000", "Channel: Retail\n$'000")), unclear, "C5", `from nothing to "Channel: Retail"`},
		{"a filter is lost, new values", edit(sales, "$'000", "Fund: Growth"), "C4", revalue(edit(sales, "$'000\n", "")), unclear, "C3", `from "Fund: Growth" to nothing`},
		{"the filter at the top of the sheet", "Region: Retail\n|A|B\nTea|1|2\n\nStaff\n|C|D\nShops|311|422", "B7", "Region: Online\n|A|B\nTea|1|2\n\nStaff\n|C|D\nShops|533|644", unclear, "B7", "filter changed"},
		{"a title one letter apart, new values", edit(sales, "Revenue", "Iceland"), "C4", revalue(edit(sales, "Revenue", "Ireland")), unclear, "C4", "may be about something else"},
		{"a planning system's version", edit(sales, "$'000", "Version: Actual"), "C4", edit(sales, "$'000", "Version: Budget"), unclear, "C4", "from actual to budget"},
		{"a title that narrows, new values", sales, "C4", revalue(edit(sales, "region", "region, retail only")), unclear, "C4", "may be about something else"},
		{"a fraction becomes a plain number", "Rate|0.25{0%}\nTerm|5", "B1", "Rate|25\nTerm|5", unclear, "B1", "from percent to units"},
		{"a row's unit", "|Unit|Q1\nTea|tonnes|5\nCoffee|tonnes|6", "C2", "|Unit|Q1\nTea|kg|5000\nCoffee|tonnes|6", unclear, "C2", `"Tea / kg"`},
		{"reworded and shifted", sales, "C5", edit(sales, "EMEA", "UK|1|2\nEMEA", "APAC", "Asia-Pacific"), unclear, "C6", `may now be called "Asia-Pacific"`},
		{"deleted row", sales, "C5", edit(sales, "APAC|843|921\n", ""), missing, "", `the row "APAC" is no longer`},
		{"deleted row with a twin in another section", sections, "B3", edit(sections, ">Tea|111|122\n", ""), missing, "B5", `"North / Tea"`},
		{"deleted row with a twin on another sheet", north + south, "B2", edit(north, "Tea|111|122\n", "") + south, missing, "", `"Tea"`},
		{"deleted row with a twin straight after it", "|Q1|Q2\nShops|1|2\n>Other|3|4\nOther|5|6", "B3", "|Q1|Q2\nShops|1|2\nOther|5|6", missing, "B3", `"Shops / Other"`},
		{"deleted sheet with a sibling", north + south, "B2", south, missing, "B2", `sheet "North" is no longer in model.xlsx`},
		{"deleted sheet, renamed sibling", north + south, "B2", edit(south, "South", "Leeds"), unclear, "B2", "may be about something else"},
		{"deleted sheet, its sibling given its name", edit(north+south, "North", "Sheet1", "South", "Sheet2"), "B2", edit(south, "South", "Sheet1"), unclear, "B2", "one of them is gone"},
		{"another place with the same values", north, "B2", edit(north, "North", "South"), unclear, "B2", "may be about something else"},
		{"another subject with other values", sales, "C4", revalue(edit(sales, "Revenue", "Marketing")), unclear, "C4", "may be about something else"},
		{"renamed and copied", north, "B2", edit(north, "North", "Leeds") + edit(north, "North", "York"), unclear, "B2", "more than one table"},
		{"a second row of that name", sales, "C4", sales + "\nEMEA|1|2", unclear, "C4", `2 rows headed "EMEA"`},
		{"a deleted row of a square table", "|A|B|C\nA|1|2|3\nB|4|5|6\nC|7|8|9", "C2", "|A|B|C\nB|4|5|6\nC|7|8|9", missing, "", `the row "A"`},

		{"twins between their neighbours", growth, "B5", revalue(edit(growth, "Sales", "Units|1|2\nSales")), found, "B6", ""},
		{"a new row beside a twin", growth, "B5", revalue(edit(growth, "Profit", "Tax|1|2\nProfit")), found, "B5", ""},
		{"a twin moved with its values", growth, "B5", "|Q1|Q2\nCosts|133|144\nGrowth|0.135|0.146\nSales|111|122\nGrowth|0.113|0.124\nProfit|155|166", found, "B3", ""},
		{"a deleted twin", others, "B3", edit(others, "Other|133|144\n", ""), unclear, "B3", `had 2 rows headed "Other"`},
		{"swapped twins", others, "B3", edit(others, "133|144", "155|166", "155|166", "139|144"), unclear, "B4", "order"},
		{"no headings, shifted, new values", bare, "B2", "\n\n|1|2\n|3|4\n|5|6", found, "C3", ""},
		{"no headings, a new row, values kept", bare, "B2", "9|9\n" + bare, found, "B3", ""},
		{"no headings, a new row, new values", bare, "B2", "1|2\n3|4\n5|6\n7|8", unclear, "B2", "no heading"},
		{"no headings, sorted", bare, "B1", "155|166\n133|144\n111|122", unclear, "B3", "no heading"},
	} {
		t.Run(c.name, func(t *testing.T) {
			after := book(c.after)
			r := fact.NewSet(after).Resolve(stored(t, at(t, book(c.before), c.cell)))
			var first, want fact.Ref
			if r.Outcome == fact.Found {
				first = r.Fact.Ref()
			} else if len(r.Candidates) > 0 {
				first = r.Candidates[0].Ref()
			}
			if c.first != "" {
				want = refOf(after, c.first)
			}
			if r.Outcome != c.outcome || first != want || !strings.Contains(r.Reason, c.says) {
				t.Errorf("%s at %s (%s), want %s at %s (%s)", r.Outcome, first, r.Reason, c.outcome, want, c.says)
			}
		})
	}
}

func TestLongListWithoutHeadings(t *testing.T) {
	list := func(last int) string {
		var b strings.Builder
		for i := range 2100 {
			fmt.Fprintf(&b, "%d|%d\n", i%2*(5000+i), i%2*last)
		}
		return b.String()
	}
	before := book(list(777))
	same, changed := fact.NewSet(book(list(777))), fact.NewSet(book(list(888)))
	for address, want := range map[string]fact.Outcome{"A1": fact.Found, "B2": fact.Found, "A2": fact.Unclear} {
		key := stored(t, at(t, before, address))
		if r := same.Resolve(key); r.Outcome != fact.Found || r.Fact.Ref() != key.Ref {
			t.Errorf("unchanged, %s is %s: %s", address, r.Outcome, r.Reason)
		}
		if r := changed.Resolve(key); r.Outcome != want {
			t.Errorf("with its last column changed, %s is %s: %s", address, r.Outcome, r.Reason)
		}
	}
}

func TestResolveLooksInOneFile(t *testing.T) {
	source := book(sales)
	key := at(t, source, "C4").Key()
	key.Ref.File = "gone.xlsx"
	if r := fact.NewSet(source).Resolve(key); r.Outcome != fact.Missing || !strings.Contains(r.Reason, "gone.xlsx") {
		t.Errorf("%s: %s", r.Outcome, r.Reason)
	}
}

// Keys outlive releases, so this one, as it was first written, must always
// resolve: by its sampled values, its neighbours and its twin's marks.
const firstKey = `{"ref":{"file":"model.xlsx","sheet":"Sales","cell":"B6"},"title":"Orders",` +
	`"row":{"path":["Growth"],"before":"akjnBgbD","after":"1GzaAayj","twin":{"of":2,"run":"zR4II6wp","outside":"ba0uj6BT","whole":"bcKB5GUJ","others":"lY2UEkyF","peer":"kYAfCFib"}},` +
	`"col":{"path":["Q1"],"after":"coeksQ9L","beside":{"first":"Q1","last":"Q2"}},"meaning":{"period":"Q1"},` +
	`"sketch":"AQAAAAEABArMtufqUufqUtRs2gAGCsy2_k7boVbn6lL-Ttv6b2pI5_5O2x1makjncoek4J3n6lJyh6QSm9Rs2nKHpLKRAA"}`

func TestStoredKeysKeepWorking(t *testing.T) {
	var key fact.Key
	if err := json.Unmarshal([]byte(firstKey), &key); err != nil {
		t.Fatal(err)
	}
	after := book("# Trading\n*Billings\n\n" + edit(growth, "0.135", "0.2"))
	if r := fact.NewSet(after).Resolve(key); r.Outcome != fact.Found || r.Fact.Ref() != refOf(after, "B7") {
		t.Errorf("%s: %s", r.Outcome, r.Reason)
	}
}

func FuzzKey(f *testing.F) {
	f.Add(firstKey)
	set := fact.NewSet(book("# Sales\n*Orders\n" + growth + "\n\n" + growth))
	f.Fuzz(func(t *testing.T, text string) {
		var key fact.Key
		if json.Unmarshal([]byte(text), &key) != nil {
			return
		}
		if r := set.Resolve(key); (r.Outcome == fact.Found) != (r.Fact.Table != nil) {
			t.Fatalf("%s with fact %v", r.Outcome, r.Fact)
		}
	})
}

func TestSameUnits(t *testing.T) {
	key := func(unit, cell string) fact.Key { return at(t, book(unit+"\n|A|B\nTea|"+cell+"|2"), "B3").Key() }
	for _, c := range []struct {
		name string
		a, b fact.Key
		want bool
	}{
		{"other words for thousands", key("$'000", "1"), key("In thousands", "5"), true},
		{"thousands and millions", key("$'000", "1"), key("$m", "1"), false},
		{"scaled for show", key("$'000", "1000{#,##0,}"), key("$", "1000"), true},
		{"fraction and percent", key("%", "0.5{0%}"), key("%", "50"), false},
		{"a dash", key("Rates", "0.5{0%}"), key("Rates", "-"), true},
	} {
		if got := c.a.SameUnits(c.b); got != c.want {
			t.Errorf("%s: %v", c.name, got)
		}
	}
}

func TestConcurrentUse(t *testing.T) {
	before, after := book(growth), fact.NewSet(book(edit(growth, "Sales", "Turnover")))
	var group sync.WaitGroup
	for f := range before.Tables[0].Facts() {
		group.Go(func() {
			if r := after.Resolve(f.Key()); (r.Outcome == fact.Unclear) != (f.Row == 0) {
				t.Errorf("%s is %s", f.Ref(), r.Outcome)
			}
		})
	}
	group.Wait()
}
