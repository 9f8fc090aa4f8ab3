package figure

import (
	"fmt"
	"strings"
	"testing"
)

var (
	prose  = Options{}
	inCell = Options{InTable: true}
	german = Options{Habit: Habit{DecimalMark: ','}}
)

// describe gives a figure's amount, unit and currency, and any flags.
func describe(f Figure) string {
	words := []string{f.Amount().String(), string(f.Unit), f.Currency, string(f.Hedge)}
	for flag, set := range []bool{f.Nil, f.YearLike, f.Bracketed} {
		if set {
			words = append(words, []string{"nil", "year", "bracketed"}[flag])
		}
	}
	return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
}

func TestParse(t *testing.T) {
	for _, c := range []struct {
		options Options
		cases   map[string]string
	}{
		{prose, map[string]string{
			"0": "0", "1,234": "1234", "1.234": "1.234", "3893": "3893", ".5": "0.5", "1'234.5": "1234.5", "1’234": "1234",
			"1,23,456": "123456", "1.234,5": "1234.5", "1.234.567": "1234567", "1 234,5": "1234.5", "1\u00a0234": "1234",
			"1\u202f234\u2009567": "1234567", "−7": "-7", "–7": "-7", "+3": "3", "-.5": "-0.5",
			"$1.2m": "1200000 money $", "US$ 3 bn": "3000000000 money USD", "$US5": "5 money USD", "A$5": "5 money AUD",
			"EUR 5": "5 money EUR", "CHF5": "5 money CHF", "5 €": "5 money EUR", "5 M€": "5000000 money EUR",
			"5 MEUR": "5000000 money EUR", "3 million euros": "3000000 money EUR", "₹4 crore": "40000000 money INR",
			"Rs.5 lakh": "500000 money Rs", "£45k": "45000 money GBP", "$2T": "2000000000000 money $", "$2019": "2019 money $",
			"-$5": "-5 money $", "$-5": "-5 money $", "EUR -5": "-5 money EUR", "$(5.3)": "-5.3 money $",
			"$(5.3) million": "-5300000 money $", "($5.3) million": "-5300000 money $", "$5-million": "5000000 money $",
			"12.5%": "12.5 percent", "12,5 %": "12.5 percent", "12.5 per cent": "12.5 percent", "(13)%": "-13 percent",
			"3 pp": "3 points", "3 percentage points": "3 points", "3% points": "3 points", "+2pts": "2 points",
			"25 bps": "25 basis_points", "25 basis points": "25 basis_points", "1.5x": "1.5 multiple", "2×": "2 multiple",
			"£nil": "0 money GBP nil", "123,456,789,012,345,678,901.5": "123456789012345678901.5",
		}},
		{inCell, map[string]string{
			"(44)": "-44", " (44 ) ": "-44", "($5.3)": "-5.3 money $", "$   (1,234)": "-1234 money $", "(248%)": "-248 percent",
			"(1.2m)": "-1200000", "(44": "-44", "- 5": "-5", "1,234-": "-1234", "12,5": "12.5", "(1)": "-1",
			"2019": "2019 year", "(2019)": "-2019 year", "2,019": "2019", "12345678901": "12345678901",
			"-": "0 nil", "—": "0 nil", "--": "0 nil", "$ —": "0 money $ nil", "–%": "0 percent nil", "Nil": "0 nil",
		}},
		{german, map[string]string{
			"1.234": "1234", "1,234": "1.234", "12,5": "12.5", "0.125": "0.125", "1,234.5": "1234.5",
			"3,2 Mio. €": "3200000 money EUR", "2000 €": "2000 money EUR",
		}},
	} {
		for text, want := range c.cases {
			if f, ok := Parse(text, c.options); !ok || describe(f) != want {
				t.Errorf("Parse(%q, %+v) = %q, %v; want %q", text, c.options.InTable, describe(f), ok, want)
			}
		}
	}
	for _, text := range []string{"", "-", "(44)", "2019", "5 people", "3-4"} {
		if f, ok := Parse(text, prose); ok {
			t.Errorf("Parse(%q) = %s", text, describe(f))
		}
	}
}

// checkMarks wants the figures of a text to be just those that it marks with ‹ ›. A | is a break.
func checkMarks(t *testing.T, o Options, marked ...string) {
	t.Helper()
	for _, want := range marked {
		var text string
		o.Breaks = nil
		for piece := range strings.SplitSeq(strings.NewReplacer("‹", "", "›", "").Replace(want), "|") {
			text += piece
			o.Breaks = append(o.Breaks, len(text))
		}
		got, at := "", 0
		for _, f := range Find(text, o) {
			got, at = got+text[at:f.Start]+"‹"+f.Text+"›", f.End
		}
		if got += text[at:]; got != strings.ReplaceAll(want, "|", "") {
			t.Errorf("\n got %s\nwant %s", got, want)
		}
	}
}

func TestFindPassesOverWhatIsNotAFigure(t *testing.T) {
	checkMarks(t, prose,
		"In 2019, 2019-20, 2014/2015, 2008–2017, the 1990s, '26 and since 1867",
		"in 2019 dollars; 2019 %; 2019 M€; 2019 $m; 2026E; (2019)",
		"30 June 2019, June 30, 1st of May, 1 to 30 June, 2-4 March, October 2-4, Mar-26, Sept. 30",
		"2019-06-30, 30/06/2019, 30.06.2019, 6/30, 30-Jun-19",
		"at 10:30, 5 pm, 10.30am or 9 a.m.",
		"the 3rd and 21st; the 10|th",
		"v1.2, version 3.1, 1.2.3, Windows 11",
		"Q3, 3Q26, FY26, FY 26, H1, week 14, Year 2",
		"The week 14 revenue was above the week 13 figure; in the Tier 1 ratio, the scope 3 emissions, a phase 2 trial",
		"page 3 of 12, pp. 3-5, Note 14, notes 3, 4 and 7, Table 2.3, Fig. 4, section 4(b), § 12, slide 9, Level 3, No. 5, #4",
		"1. Scope", "2) Costs", "3.1 Outlook", "4\tRisks", "(12) Leases", "1 Includes leases",
		"either (1) sell, (2) hold or (3) buy", "for three (3) years", "Other income (2)", "Other income(12)",
		"as shown [12] and [3, 4]", "It fell.2 Then it rose",
		"$'000, £000, US$000s, (in 000's)",
		"Call +44 20 7946 0958, (202) 555-0143, 202-555-0143, 020 7946 0958 or tel. 9651 5111",
		"10 Downing Street, SW1A 2AA; CA 94105; VIC 3000",
		"COVID-19, IFRS 16, 10-K, S&P 500, ISO 9001, 401(k), CO2, 5G, 1920x1080, 24/7, 007, INV-2041, 12345678901",
		"https://example.com/2/a?b=34 www.example.com/56 jo.12@example.com C:\\data\\7",
		"a 5-year plan, the 12 months ended, the past 5 years, aged 15 to 24, 3- to 4-year-olds, 25 to 44 years of age",
		"per 100,000 people, 2015=100, the top 10",
		"the nil rate band, nil-paid, vanilla, 3·5, 1\u200b,234, 2½, see 1,2",
	)
	checkMarks(t, inCell, "$'000", "2019 $m", "Level 3", "1.", "(1) Includes leases", "-----", "- see above", "FY19", "2018-19", "n/a")
}

func TestFindKeepsFiguresAmongWhatIsNot(t *testing.T) {
	checkMarks(t, prose,
		"Last year ‹45› people left, and ‹5› may follow.",
		"During the week ‹14› stores opened, at the end of the year ‹45› were open, and in the group ‹12› left.",
		"Table 3 and ‹45› others; Table 3 ‹250› firms; in Q3 ‹250› firms",
		"The figure ‹12%›, note ‹$4m›, level ‹1,200›",
		"In 2019 ‹EUR 5 million› and in 2020 ‹$4›",
		"‹45› Canadians", "‹3.2› GW", "‹12.5›kg over ‹100› m",
		"men aged 35 to 49 to ‹249.1› per 1,000",
		"Toronto (‹58›), women (‹44%›) and loss (‹$5.3›)",
		"n=‹3090›, ‹$5›/share, ‹5%›/‹6%›, c.‹5%›, ±‹3›, +/-‹3›, sub-‹5%›",
		"- ‹5%› growth", "growth—‹5%›—was low", "growth - ‹5%›",
		"‹$5› M&A fee", "‹5›m² of floor", "‹3› times",
		"Sales\t‹(44)›\t‹2,019›\t2019",
		"‹1,234›|‹1›| and ‹12›|‹34›",
		"The charge was ‹nil› in 2019 (2018: ‹£nil›).",
		"销售了‹13001›辆",
	)
	checkMarks(t, inCell, "‹1,234› (‹5.2%›)", "‹(44)›*", "‹(44)› (1)", "‹(12)› days", "‹12.5›E", "‹1,234›(a)", "‹(5)›\n‹(6)›", "‹—›|a", "‹(7)›|a")
}

func TestFindReadsRangesAndHedges(t *testing.T) {
	for text, want := range map[string]string{
		"3-4%":                              "3 percent; 4 percent",
		"3%–4%":                             "3 percent; 4 percent",
		"10-15 people":                      "10; 15",
		"$3 to $4 million":                  "3000000 money $; 4000000 money $",
		"$3-4m":                             "3000000 money $; 4000000 money $",
		"from -3 to -1 pp":                  "-3 points; -1 points",
		"between 3 and 4 million euros":     "3000000 money EUR; 4000000 money EUR",
		"12 and 15 percent, respectively":   "12 percent; 15 percent",
		"had 12 and 15% of them left":       "12; 15 percent",
		"$900 to $1.2 million":              "900 money $; 1200000 money $",
		"rose 5% to $4 million":             "5 percent; 4000000 money $",
		"rose by 12 to $4 million":          "12; 4000000 money $",
		"from 2019 to 45%":                  "45 percent",
		"women (44%)":                       "44 percent bracketed",
		"fell (-8%)":                        "-8 percent",
		"about 5, ~6, approx. 7, 8 or so":   "5 about; 6 about; 7 about; 8 about",
		"more than 85,000 and >5":           "85000 over; 5 over",
		"it topped 5 and passed the 6 mark": "5 over; 6 over",
		"we passed the 7 motions":           "7",
		"fewer than 5, just under 6":        "5 under; 6 nearly",
		"at least 5, 500+, no more than 6":  "5 at_least; 500 at_least; 6 at_most",
		"up to 5; it went up to 6":          "5 at_most; 6",
	} {
		var got []string
		for _, f := range Find(text, prose) {
			got = append(got, describe(f))
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("Find(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestSameCurrency(t *testing.T) {
	if !SameCurrency("$", "USD") || !SameCurrency("CNY", "¥") || !SameCurrency("", "EUR") {
		t.Error("a shared sign must fit each of its currencies")
	}
	if SameCurrency("USD", "AUD") || SameCurrency("$", "EUR") {
		t.Error("different currencies must not fit")
	}
}

func FuzzFind(f *testing.F) {
	for _, seed := range []string{
		"$(5.3) million or 3-4% (44)", "1 234,5 € − 7", "$ —", "£nil", "notes 3, 4 +44 20 7946 0958", "a\t(.5)%\t1,23,456-",
	} {
		f.Add(seed, 3, true, false)
	}
	f.Fuzz(func(t *testing.T, text string, cut int, inTable, comma bool) {
		o := Options{Habit: DetectHabit([]string{text}, 0), Breaks: []int{cut}, InTable: inTable}
		if comma {
			o.Habit.DecimalMark = ','
		}
		at := 0
		for _, found := range Find(text, o) {
			if found.Start < at || found.Text == "" || found.Text != text[found.Start:found.End] || found.Start < cut && cut < found.End {
				t.Fatalf("%q at %d-%d, after %d", found.Text, found.Start, found.End, at)
			}
			at = found.End
			if own, err := found.Rewrite(found.Amount(), o.Habit); err != nil || own != found.Text {
				t.Fatalf("%q with its own amount gives %q, %v", found.Text, own, err)
			}
			if found.Float() != found.Amount().InexactFloat64() {
				t.Fatalf("%q is %v as a float", found.Text, found.Float())
			}
		}
	})
}

func BenchmarkFind(b *testing.B) {
	const text = "In the year ended 30 June 2026, revenue rose 12.5% to $1,234.5 million (Table 3), and we had about 4,200 staff in 14 countries."
	b.SetBytes(int64(len(text)))
	b.ReportAllocs()
	for b.Loop() {
		Find(text, prose)
	}
}

func Example() {
	text := "In Q3 2026 revenue was $1.2m (Table 4)."
	habit := DetectHabit([]string{text}, 0)
	for _, f := range Find(text, Options{Habit: habit}) {
		rewritten, err := f.Rewrite(FromFloat(1_450_000), habit)
		fmt.Println(f.Text, f.Amount(), rewritten, err)
	}
	// Output: $1.2m 1200000 $1.5m <nil>
}
