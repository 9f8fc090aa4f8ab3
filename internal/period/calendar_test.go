package period

import (
	"slices"
	"testing"
)

// rolledText moves every period in a text.
func rolledText(t *testing.T, c Calendar, text string) string {
	t.Helper()
	for _, m := range slices.Backward(Find(text)) {
		words, ok := Rewrite(text, m, c.Next(m.Period))
		if !ok {
			words = "?"
		}
		text = text[:m.Start] + words + text[m.End:]
	}
	return text
}

func TestPeriodsMoveInTheirOwnStyle(t *testing.T) {
	for _, c := range []struct {
		step       Step
		now        string
		firstMonth int
		moves      map[string]string
	}{
		{Quarterly, "Q3 2026", 1, map[string]string{
			"Q3 2026": "Q4 2026", "Q3 FY26": "Q4 FY26", "3Q26": "4Q26", "Q326": "Q426", "2026-Q3": "2026-Q4", "Q4’25": "Q1’26", "3QFY26": "4QFY26",
			"Third quarter": "Fourth quarter", "3rd Qtr": "4th Qtr", "FOURTH QUARTER OF 2025": "FIRST QUARTER OF 2026", "last quarter of 2025": "first quarter of 2026",
			"quarter ended 30 September 2026": "quarter ended 31 December 2026", "June 30th": "September 30th", "September 30th": "December 31st",
			"30/09/2026": "31/12/2026", "31/12/2025": "31/03/2026", "12/31/25": "3/31/26", "2025-12-31": "2026-03-31", "03/04/2026": "?",
			"Sep-26": "Dec-26", "Feb-26": "May-26", "May-26": "Aug-26", "May 2026": "August 2026", "Sept 2026": "Dec 2026", "30 Nov 2027": "29 Feb 2028",
			"1 July": "1 October", "FY2026 and H2": "FY2026 and H2", "Q3 last year": "Q4 last year", "prior quarter": "prior quarter",
		}},
		{Quarterly, "Q4 2026", 1, map[string]string{
			"Q4 2025-26": "Q1 2026-27", "FY2026": "FY2027", "2024-25": "2025-26", "1998/99": "1999/00", "H2 2026": "H1 2027", "2026 vs 2025": "2027 vs 2026",
		}},
		{HalfYearly, "H1 2026", 1, map[string]string{"H1": "H2", "2H25": "1H26", "first half": "second half", "Q2": "Q4", "2026": "2026"}},
		{Monthly, "Mar 2026", 1, map[string]string{"Mar-26": "Apr-26", "MARCH": "APRIL", "2026M03": "2026M04", "12/2025": "01/2026", "Q1": "Q2", "H1": "H1"}},
		{Monthly, "Jun FY2026", 7, map[string]string{"Jun FY26": "Jul FY27", "Dec FY26": "Jan FY26", "June 2026": "July 2026", "FY26": "FY27"}},
		{Monthly, "Dec 2025", 7, map[string]string{"Dec 2025": "Jan 2026", "FY26": "FY26"}},
		{Yearly, "FY2025", 1, map[string]string{"FY25": "FY26", "fiscal 2024": "fiscal 2025", "2023 to 2025": "2024 to 2026", "28 February 2027": "29 February 2028", "Q4": "Q4"}},
		{Weekly, "W14 2026", 1, map[string]string{"week 14": "week 15", "2026-W09": "2026-W10", "2026-W52": "2026-W53", "2025-W52": "2026-W01", "29 March 2026": "5 April 2026", "2026": "2026"}},
	} {
		calendar := NewCalendar(c.step, stored(t, c.now), c.firstMonth)
		for text, want := range c.moves {
			if got := rolledText(t, calendar, text); got != want {
				t.Errorf("by %s from %s, %q became %q, want %q", c.step, c.now, text, got, want)
			}
		}
	}
}

func TestOffsetPlacesDatesInAFinancialYear(t *testing.T) {
	c := NewCalendar(Quarterly, stored(t, "Q3 FY2026"), 7)
	for text, want := range map[string]int{
		"Q3 FY2026": 0, "31 Mar 2026": 0, "31 Dec 2025": -3, "1 Jan 2026": -3, "Q3 FY2025": -12, "FY2026": 3, "Q4": 3, "Q1": -6, "Oct FY2026": -5,
	} {
		if got, ok := c.Offset(stored(t, text)); !ok || got != want {
			t.Errorf("%s is %d months from %s (%v), want %d", text, got, c.Now, ok, want)
		}
	}
}

func TestLengthsKeepTheirStyle(t *testing.T) {
	for text, want := range map[string]string{"Nine months ended": "Twelve", "the 9-month period": "12", "39 weeks": "52", "9M26": "12"} {
		lengths := FindLengths(text)
		if len(lengths) != 1 || lengths[0].Months != 9 {
			t.Fatalf("FindLengths(%q) = %+v", text, lengths)
		}
		if got, _ := lengths[0].Rewrite(12); got != want {
			t.Errorf("the count in %q became %q, want %q", text, got, want)
		}
	}
}

func FuzzRewrite(f *testing.F) {
	for _, seed := range []string{"Q3 FY26E vs 3Q25", "30th of June, 2019 to 2019-06-30", "9M26 and 3/3/26", "week 53 of 2024-25"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, m := range Find(text) {
			if same, ok := Rewrite(text, m, m.Period); ok && len(Find(same)) == 1 && Find(same)[0].Year != m.Year && !m.Range {
				t.Fatalf("%q, rewritten as itself, is %q", text[m.Start:m.End], same)
			}
			for _, step := range Steps() {
				next := NewCalendar(step, Period{Year: 2026, Quarter: 4}, 1).Next(m.Period)
				if !next.valid() {
					t.Fatalf("%s by %s is %#v", m.Period, step, next)
				}
				Rewrite(text, m, next)
			}
		}
	})
}
