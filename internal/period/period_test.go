package period

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

// stored reads a period in the form of [Period.String].
func stored(t *testing.T, text string) Period {
	t.Helper()
	var p Period
	if err := p.UnmarshalText([]byte(text)); err != nil {
		t.Fatal(err)
	}
	return p
}

func TestCompare(t *testing.T) {
	for want, pairs := range map[Relation][]string{
		Same: {"2026|2026", "Q3|Q3", "2024/2025|2024/2025", "prior year|prior year"},
		Compatible: {
			"Q3|Q3 2026", "31 Dec 2026|2026", "FY2025|2025", "2024/2025|FY2025", "2024/2025|30 Jun 2025", "H1 2026|Q2 2026",
			"Q3 2026|30 Sep 2026", "Jun 2026|30 Jun 2026", "2008 to 2017|2017", "2008 to 2017|2008", "2018 to 2019|2018/2019",
			"Q3 FY2026|Q3 2026", "Q3 prior year|Q3",
		},
		Clash: {
			"2025|2026", "Q2|Q3 2026", "Q3 2025|Q3 2026", "H1|Q3", "FY2025|2024", "FY2025|FY2024", "FY2019|30 Jun 2018",
			"2023/2024|2024/2025", "2024/2025|2026", "2024/2025|2023", "Mar 2026|Apr 2026", "1 Jul 2026|31 Jul 2026", "W14|W15",
			"2008 to 2017|2018", "2008 to 2017|2008 to 2012", "prior year|current year", "prior quarter|current quarter",
		},
		Unrelated: {
			"|2026", "|", "Q3|2026", "Q3 2026|Mar 2026", "Q1 FY2026|30 Sep 2025", "FY2026|Sep 2025", "2024/2025|2024",
			"2008 to 2017|2012", "prior year|2025", "prior year|prior period", "prior quarter|current year", "W14 2026|Q2 2026",
		},
	} {
		for _, pair := range pairs {
			a, b, _ := strings.Cut(pair, "|")
			if got := Compare(stored(t, a), stored(t, b)); got != want {
				t.Errorf("Compare(%s) = %v, want %v", pair, got, want)
			}
		}
	}
}

func TestMerge(t *testing.T) {
	for _, c := range [][3]string{
		{"2026", "Q3", "Q3 2026"},
		{"30 Jun", "2019", "30 Jun 2019"},
		{"Q3", "FY2026", "Q3 FY2026"},
		{"Q3 2026", "Jul", "Jul 2026"},
		{"Q3 2026", "2025", "2025"},
		{"Q3 2026", "Q2 2025", "Q2 2025"},
		{"Q3 2026", "prior year", "Q3 2025"},
		{"Q3", "prior year", "Q3 prior year"},
		{"2026", "prior quarter", "prior quarter"},
		{"2008 to 2017", "Q3", "Q3"},
		{"2026", "", "2026"},
		{"", "Q3", "Q3"},
	} {
		if got := Merge(stored(t, c[0]), stored(t, c[1])).String(); got != c[2] {
			t.Errorf("Merge(%q, %q) = %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func TestResolve(t *testing.T) {
	for _, c := range [][3]string{
		{"prior year", "Q3 2026", "Q3 2025"},
		{"prior year", "2024/2025", "2023/2024"},
		{"prior year", "29 Feb 2024", "28 Feb 2023"},
		{"Q1 prior year", "Q3 FY2026", "Q1 FY2025"},
		{"current year", "Q3 2026", "2026"},
		{"next year", "Q3 2026", "2027"},
		{"prior quarter", "Q1 FY2026", "Q4 FY2025"},
		{"next quarter", "Q4 2026", "Q1 2027"},
		{"prior month", "31 Jan 2026", "Dec 2025"},
		{"prior month", "Jan FY2026", "Dec"},
		{"current period", "H1 2026", "H1 2026"},
		{"prior period", "2026", "2025"},
		{"prior period", "Q3 2026", ""},
		{"prior quarter", "2026", ""},
		{"prior year", "Q3", ""},
		{"2019", "2026", "2019"},
	} {
		if got := stored(t, c[0]).Resolve(stored(t, c[1])).String(); got != c[2] {
			t.Errorf("%q in a report on %q = %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func TestImpliedSpan(t *testing.T) {
	for text, want := range map[string]Span{
		"Q3 2026": Quarter, "H1": Half, "Mar 2026": Month, "FY2026": FullYear, "2024/2025": FullYear,
		"2026": Unspecified, "30 Jun 2026": Unspecified,
	} {
		if got := stored(t, text).Span(); got != want {
			t.Errorf("%s implies %q, want %q", text, got, want)
		}
	}
}

func TestFromTime(t *testing.T) {
	date := time.Date(2026, time.March, 31, 0, 0, 0, 0, time.UTC)
	for format, want := range map[string]string{
		"": "31 Mar 2026", "General": "31 Mar 2026", "d/m/yyyy h:mm": "31 Mar 2026", "mmm-yy": "Mar 2026", "MMMM": "Mar 2026",
		`[Red]"ended "mmm\ yy`: "Mar 2026", "yyyy": "2026", "h:mm AM/PM": "", "mm:ss": "",
	} {
		if got := FromTime(date, format).String(); got != want {
			t.Errorf("format %q gives %q, want %q", format, got, want)
		}
	}
}

func TestUnmarshalRefusesOtherText(t *testing.T) {
	for _, text := range []string{"Q5", "2026 Q3", "soon", "prior decade", "Q-1", "FY", " 2026", "45 Jun"} {
		var p Period
		if err := p.UnmarshalText([]byte(text)); err == nil {
			t.Errorf("%q was read as %#v", text, p)
		}
	}
}

// anyPeriod draws the periods that headings give, alone and merged.
func anyPeriod() *rapid.Generator[Period] {
	return rapid.Custom(func(t *rapid.T) Period {
		year := rapid.IntRange(2018, 2021).Draw(t, "year")
		n := rapid.IntRange(1, 12).Draw(t, "n")
		whole := rapid.SampledFrom([]Period{
			{}, {Year: year}, {Year: year, Fiscal: true}, {Year: year, FromYear: year - 1},
			{Year: year, FromYear: year - n, Range: true}, {Relative: PriorYear}, {Relative: CurrentYear}, {Relative: NextQuarter},
		}).Draw(t, "whole")
		part := rapid.SampledFrom([]Period{
			{}, {Half: n%2 + 1}, {Quarter: n%4 + 1}, {Month: n}, {Month: n, Day: 28}, {Week: n},
		}).Draw(t, "part")
		return Merge(whole, part)
	})
}

func TestCompareIsSymmetric(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a := anyPeriod().Draw(t, "a")
		for _, b := range rapid.SliceOfN(anyPeriod(), 30, 30).Draw(t, "others") {
			if Compare(a, b) != Compare(b, a) {
				t.Fatalf("%v and %v: %v one way, %v the other", a, b, Compare(a, b), Compare(b, a))
			}
		}
	})
}

func TestPeriodsSurviveJSON(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := anyPeriod().Draw(t, "p")
		data, err := json.Marshal(p)
		if err != nil {
			t.Fatal(err)
		}
		var back Period
		if err := json.Unmarshal(data, &back); err != nil || back != p {
			t.Fatalf("%#v came back from %s as %#v, %v", p, data, back, err)
		}
	})
}

func FuzzUnmarshalText(f *testing.F) {
	for _, seed := range []string{"Q3 FY2026", "30 Jun 2024/2025", "2008 to 2017", "W14 prior year"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var p Period
		if p.UnmarshalText([]byte(text)) == nil && p.String() != text {
			t.Fatalf("%q was read as %q", text, p)
		}
	})
}

func ExampleFind() {
	text := "Sales in the third quarter of FY26 beat last year."
	for _, m := range Find(text) {
		fmt.Printf("%s: %s\n", text[m.Start:m.End], m.Period)
	}
	// Output:
	// third quarter of FY26: Q3 FY2026
	// last year: prior year
}

func (r Relation) String() string {
	switch r {
	case Same:
		return "same"
	case Compatible:
		return "compatible"
	case Clash:
		return "clash"
	}
	return "unrelated"
}
