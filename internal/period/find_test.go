package period

import (
	"strings"
	"testing"
)

func TestFindReadsWholeHeadings(t *testing.T) {
	for want, texts := range map[string][]string{
		"2026":             {"2026", "CY26", "CY 2026", "9M26", "9M 2026", "03/04/2026"},
		"FY2025":           {"FY25", "FY 2025", "FY'25", "fy25", "F25", "fiscal 2025", "Fiscal Year 2025", "2025 financial year"},
		"2024/2025":        {"2024-25", "2024–25", "2024/25", "2024/2025", "2024-2025", "FY24/25", "FY 2024-25", "24/25"},
		"1999/2000":        {"1999-00", "1999/2000"},
		"2008 to 2017":     {"2008 to 2017", "2008-2017", "2008 – 2017", "2008-17"},
		"FY2014 to FY2016": {"2013/2014 to 2015/2016", "FY14 to FY16", "FY14-FY16"},
		"Q3":               {"Q3", "q3", "3Q", "Qtr 3", "Quarter 3", "third quarter", "Third-Quarter", "3rd Qtr"},
		"Q3 2026": {
			"Q3 2026", "Q3'26", "Q3 ’26", "Q3-26", "Q3 26", "Q326", "3Q26", "3Q 2026", "2026Q3", "2026-Q3", "2026 Q3", "Q3/2026",
			"Q3_2026", "third quarter of 2026", "third quarter, 2026", "2026 third quarter",
		},
		"Q3 FY2026":     {"Q3 FY26", "Q3FY26", "3QFY26", "FY26 Q3", "FY26Q3", "third quarter of fiscal 2026"},
		"Q3 2025/2026":  {"Q3 2025-26", "Q3 25/26"},
		"Q4 2026":       {"last quarter of 2026"},
		"H1":            {"H1", "1H", "first half"},
		"H2 2026":       {"H2 2026", "2H26", "H2 26", "second half of 2026"},
		"Mar":           {"March", "Mar", "MAR", "march"},
		"May":           {"May"},
		"Mar 2026":      {"Mar-26", "Mar 26", "Mar '26", "Mar26", "Mar. 2026", "march 2026", "2026-03", "03/2026", "2026M03", "2026 March", "March quarter 2026"},
		"May 2026":      {"May-26", "May 26", "May 2026", "may 2026"},
		"Sep 2026":      {"September 2026", "Sept 2026", "September, 2026"},
		"30 Jun":        {"30 June", "June 30", "Jun 30", "30-Jun", "30th of June", "June 30th"},
		"30 Jun 2019":   {"30 June 2019", "June 30, 2019", "June 30,2019", "Jun. 30, 2019", "30-Jun-19", "30 Jun 19", "30JUN2019", "2019-06-30", "30/06/2019", "6/30/19", "30.06.2019"},
		"3 Apr 2019":    {"3.4.2019"},
		"W14":           {"week 14", "Wk 14", "W14", "CW14"},
		"W14 2026":      {"2026-W14", "week 14 of 2026"},
		"prior year":    {"prior year", "Prior-Year", "PY", "LY", "last year", "previous financial year", "year ago", "pcp", "prior corresponding period"},
		"prior quarter": {"previous quarter", "last quarter", "PQ"},
		"current year":  {"this year", "Current year", "CY"},
		"next month":    {"next month"},
		"Q3 prior year": {"Q3 last year", "Q3 PY", "third quarter of the prior year"},
	} {
		for _, text := range texts {
			got := Find(text)
			if len(got) != 1 || got[0].String() != want || got[0].Start != 0 || got[0].End != len(text) {
				t.Errorf("Find(%q) = %v, want all of it to be %s", text, marked(text), want)
			}
		}
	}
}

// marked shows each mention as [text=period].
func marked(text string) string {
	var b strings.Builder
	at := 0
	for _, m := range Find(text) {
		b.WriteString(text[at:m.Start] + "[" + text[m.Start:m.End] + "=" + m.String() + "]")
		at = m.End
	}
	return b.String() + text[at:]
}

// unmarked takes the marks out again.
func unmarked(text string) string {
	var b strings.Builder
	for {
		before, rest, _ := strings.Cut(text, "[")
		inside, rest, _ := strings.Cut(rest, "=")
		b.WriteString(before + inside)
		if _, text, _ = strings.Cut(rest, "]"); text == "" {
			return b.String()
		}
	}
}

func TestFindInText(t *testing.T) {
	for _, want := range []string{
		"Year ended [30 June 2019=30 Jun 2019]",
		"Three months ended [September 30=30 Sep],",
		"[December 31, 2019=31 Dec 2019] and [2018=2018]",
		"between [2008 and 2017=2008 to 2017]",
		"in [2011=2011] and [2016=2016]",
		"compare [2019=2019] to [2018=2018]",
		"[2019=2019]/[2018=2018]",
		"[2026=2026]E, [FY27=FY2027]F and [Q3=Q3]A",
		"[2019=2019] $m", "[2019=2019] %", "[2019=2019](1)",
		"[2018=2018] [March 2019=Mar 2019]",
		"[Jan=Jan]-[Mar 2026=Mar 2026]",
		"[2019-06-30=30 Jun 2019]T12:00",
		"In [Q3=Q3] 26 stores opened.",
		"In [Q3=Q3] 12% left, and in [March=Mar] 12.5% did.",
		"[Last quarter=prior quarter] 3 people left.",
		"Sales rose in [May=May] and fell in [June=Jun].",
		"[May=May] Actual",
		"the same period [last year=prior year]",
		"a [year earlier=prior year]",
		"Costs may rise as we march on; 5 may fail.",
		"May increase. April Jones and Jan Smith agreed.",
		"$2019, 2019%, 12,019, 1.2019, 2019.5, A2019, 2019kg and 20190",
		"version 1.2.10, H2O, Q5, Q12, W2, F12, 3M tape, $9M",
		"ASU 2016-02, % Inc/(Dec)",
		"the last month of the lease, a quarter of them, prior years",
	} {
		if got := marked(unmarked(want)); got != want {
			t.Errorf("\n got %s\nwant %s", got, want)
		}
	}
}

func TestFindSpans(t *testing.T) {
	for want, texts := range map[Span][]string{
		Month:            {"Month", "MTD", "for the month", "month ended 31 May", "Monthly"},
		Quarter:          {"Quarter", "Three months ended June 30", "13 weeks ended", "QTD", "in the third quarter", "3 months to 30 June", "June quarter"},
		Half:             {"Six Months Ended", "half-year", "the first half", "first-half sales", "6M 2026", "the six-month period ended"},
		YearToDate:       {"YTD", "Q3 YTD", "year to date", "Year-to-date", "nine months ended", "the first nine months", "9M26", "third quarter year to date"},
		FullYear:         {"Full year", "full-year outlook", "Years ended December 31", "twelve months ended", "52 weeks ended", "FY Budget", "Annual"},
		LastTwelveMonths: {"LTM", "TTM", "last twelve months", "trailing 12 months"},
		Unspecified: {
			"a quarter of staff", "half of them", "annual report", "average monthly rent", "FY26", "Q3", "quarter-end headcount",
			"due within 12 months", "3M tape", "$9M", "last year", "quarter-on-quarter",
		},
	} {
		for _, text := range texts {
			got := FindSpans(text)
			if want == Unspecified && len(got) != 0 || want != Unspecified && (len(got) != 1 || got[0].Span != want) {
				t.Errorf("FindSpans(%q) = %v, want %q", text, got, want)
			}
		}
	}
}

func TestSpanClashes(t *testing.T) {
	if !Quarter.Clashes(YearToDate) || !FullYear.Clashes(Half) {
		t.Error("different spans must clash")
	}
	if YearToDate.Clashes(Half) || FullYear.Clashes(LastTwelveMonths) || Quarter.Clashes(Unspecified) || Month.Clashes(Month) {
		t.Error("spans that can be one must not clash")
	}
}

func TestFindScenarios(t *testing.T) {
	for text, want := range map[string]string{
		"Actual vs Budget":                  "Actual=actual Budget=budget",
		"2025A 2026B FY27F Q3 2028e":        "A=actual B=budget F=forecast e=forecast",
		"2026 (F)":                          "F=forecast",
		"Q3 Act":                            "Act=actual",
		"Plan $m":                           "Plan=budget",
		"Latest estimate":                   "estimate=forecast",
		"Sales were 3% ahead of plan.":      "plan=budget",
		"against a target of 40 stores":     "target=budget",
		"We kept the 2026 guidance as set.": "guidance=forecast",
		"The outlook is unchanged":          "outlook=forecast",
		"2026 (A)":                          "",
		"2019a":                             "",
		"Pension plan assets":               "",
		"Shares granted under the plan":     "",
		"an estimated 45% of them":          "",
		"the Companies Act":                 "",
		"In 2026 a store opened":            "",
	} {
		var got []string
		for _, m := range FindScenarios(text) {
			got = append(got, text[m.Start:m.End]+"="+string(m.Scenario))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("FindScenarios(%q) = %q, want %q", text, got, want)
		}
	}
}

func FuzzFind(f *testing.F) {
	for _, seed := range []string{
		"Q3 FY26E vs 3Q25 plan", "30th of June, 2019 to 2019-06-30", "first nine months of 2024-25", "Mar-26 9M26 prior year", "24/25",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		at := 0
		inOrder := func(start, end int) {
			if start < at || end <= start || end > len(text) {
				t.Fatalf("range %d-%d after %d in %q", start, end, at, text)
			}
			at = end
		}
		for _, m := range Find(text) {
			inOrder(m.Start, m.End)
			if m.IsZero() || stored(t, m.String()) != m.Period {
				t.Fatalf("%#v from %q does not survive storing", m.Period, text)
			}
		}
		at = 0
		for _, m := range FindSpans(text) {
			inOrder(m.Start, m.End)
		}
		at = 0
		for _, m := range FindScenarios(text) {
			inOrder(m.Start, m.End)
		}
	})
}
