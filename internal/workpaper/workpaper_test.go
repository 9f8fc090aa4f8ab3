package workpaper

import (
	"bytes"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

// example has a figure of every status, in two documents.
func example() Report {
	const report, deck = "Board report Q3.docx", "Board deck Q3.pptx"
	return Report{
		Project: "Harbour Instruments, Q3 board pack", Version: "1.0.0",
		Made: time.Date(2026, time.October, 14, 9, 30, 0, 0, time.UTC),
		Files: []File{
			{"Accounts.xlsx", "source", strings.Repeat("9f86d081", 8)},
			{report, "document", strings.Repeat("2c26b46b", 8)},
			{deck, "document", strings.Repeat("fcde2b2e", 8)},
		},
		Figures: []Figure{
			{ID: "f1a09c2e", File: report, Where: "Summary, paragraph 1", Text: "$48.2m", Status: Agrees,
				Sentence: "Revenue for the quarter was $48.2m, up 14.8% on the same quarter of last year.",
				Source:   "Accounts.xlsx!Income!D5", Label: "Revenue, Q3 2026 Actual", Value: new(48_213_400.0), Expected: "$48.2m"},
			{ID: "f27b11d0", File: report, Where: "Summary, paragraph 1", Text: "14.8%", Status: Calculated,
				Sentence: "Revenue for the quarter was $48.2m, up 14.8% on the same quarter of last year.",
				Source:   "(Income!D5 - Income!C5) / Income!C5", Label: "Change in revenue", Value: new(0.147938095238095)},
			{ID: "f3c4e871", File: report, Where: "Margins, paragraph 2", Text: "61.4%", Status: Mismatch,
				Sentence: "Gross margin held at 61.4% despite higher freight costs.",
				Source:   "Accounts.xlsx!Income!D9", Label: "Gross margin, Q3 2026 Actual", Value: new(0.641), Expected: "64.1%"},
			{ID: "f4d0a6b3", File: report, Where: "Table 2, row 4, column 3", Text: "(1,204)", Status: Stale,
				Source: "Accounts.xlsx!Cash!D14", Label: "Capital expenditure, Q3 2026", Value: new(-1310.25), Expected: "(1,310)"},
			{ID: "f5e92f17", File: report, Where: "People, paragraph 1", Text: "412", Status: Edited, Sentence: "Headcount rose to 412.",
				Source: "Accounts.xlsx!People!D8", Label: "Headcount", Value: new(409.0), Expected: "409", Note: "Changed by hand from 409."},
			{ID: "f6f35a90", File: deck, Where: "slide 3", Text: "$7.9m", Status: SourceLost, Sentence: "Backlog of $7.9m",
				Note: "The row Backlog is no longer in the sheet Orders."},
			{ID: "f70c7d44", File: deck, Where: "slide 3", Text: "30", Status: Kept, Sentence: "Lead time is about 30 days",
				Source: "Accounts.xlsx!Orders!D3", Label: "Lead time, days", Value: new(33.0), Expected: "33"},
			{ID: "f81be205", File: deck, Where: "slide 5", Text: "96.4%", Status: Question, Sentence: "On-time delivery reached 96.4%"},
			{ID: "f92d68ca", File: deck, Where: "slide 6", Text: "40", Status: NoSource, Sentence: "We now sell in 40 countries"},
			{ID: "fa3f0b59", File: deck, Where: "slide 6", Text: "25", Status: Ignored, Sentence: "Celebrating 25 years"},
		},
		Findings: []Finding{
			{Info, "Accounts.xlsx", "", "The workbook is set to calculate by hand."},
			{Check, report, "Table 2, row 7, column 3", "The total is 9,870, but its 4 parts add up to 9,780."},
			{ReadFirst, "Accounts.xlsx", "", "Accounts v2.xlsx looks like a newer version of this source."},
		},
		NotChecked: []Gap{
			{deck, "slide 4", "Picture: Sales by region", "Figures in a picture cannot be read."},
			{"Appendix.docx", "the whole file", "Excluded file", "The project's settings leave it out."},
		},
	}
}

// awkward is text that a spreadsheet or a browser might act on, and how it
// must read instead if that differs.
var awkward = []struct{ text, shown string }{
	{text: "=1+1"}, {text: "+1+1"}, {text: "-1+1"}, {text: "@SUM(A1)"}, {text: "\t=1+1"}, {text: "'quoted"},
	{text: `=HYPERLINK("https://example.invalid","open")`}, {text: "https://example.invalid/"},
	{text: "007"}, {text: "1/2"}, {text: "TRUE"}, {text: "#N/A"}, {text: " padded "},
	{text: "<script>document.title=1</script>"}, {text: `"><img src=x>`}, {text: "</td></table><!--"},
	{text: "&amp; ]]> {{.Title}} &P"},
	{text: "_x0041_"}, {text: "_x005F_x0041_"}, {text: "_x0041_x0042_"}, {text: "_xD800_"}, {text: "a_xA_b"}, {text: "plain_x_name_"},
	{text: "بلغت الإيرادات 48.2 مليون\u200f"}, {text: "📈 up"},
	{"a\x00b\x07c\x1bd\uffff", "a\ufffdb\ufffdc\ufffdd\ufffd"},
	{"a\xffb", "a\ufffdb"},
	{"a\r\nb\vc", "a\nb\nc"},
	{"\u202e12", "\ufffd12"},
}

func shown(i int) string {
	if awkward[i].shown != "" {
		return awkward[i].shown
	}
	return awkward[i].text
}

// saying returns a report with an item of each kind for each text, which fills
// every field.
func saying(texts ...string) Report {
	r := Report{Project: strings.Join(texts, " "), Version: texts[0]}
	for _, s := range texts {
		r.Files = append(r.Files, File{s, s, s})
		r.Figures = append(r.Figures, Figure{ID: s, File: s, Where: s, Text: s, Sentence: s, Status: Status(s), Source: s, Label: s, Expected: s + s, Note: s})
		r.Findings = append(r.Findings, Finding{Severity(s), s, s, s})
		r.NotChecked = append(r.NotChecked, Gap{s, s, s, s})
	}
	return r
}

func awkwardReport() Report {
	var texts []string
	for _, a := range awkward {
		texts = append(texts, a.text)
	}
	return saying(texts...)
}

func must(t testing.TB, write func(Report) ([]byte, error), r Report) []byte {
	t.Helper()
	data, err := write(r)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestSummary(t *testing.T) {
	of := func(statuses ...Status) (r Report) {
		for _, s := range statuses {
			r.Figures = append(r.Figures, Figure{Status: s})
		}
		return r
	}
	for want, r := range map[string]Report{
		"No figures were found to check.":                                                    {},
		"Of 1 figure, 1 agrees with its source, 0 need attention and 0 were not checked.":    of(Agrees),
		"Of 2 figures, 0 agree with their sources, 1 needs attention and 1 was not checked.": of(Kept, Question),
		"Of 2 figures, 0 agree with their sources, 0 need attention and 2 were not checked.": of("", "fine"),
		"No figures were found to check. There is 1 finding.":                                {Findings: make([]Finding, 1)},
		"Of 10 figures, 2 agree with their sources, 5 need attention and 3 were not checked. " +
			"There are 3 findings. The counts leave out 2 other items that could not be checked.": example(),
	} {
		if got := r.Summary(); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestLocate(t *testing.T) {
	const nowhere = -1
	for _, c := range []struct {
		sentence, text string
		offset, want   int
	}{
		{"up 5%", "5%", 0, 3},
		{"15, 5.2, 2,5 and 5.", "5", 0, 17},
		{"from 5 to 5", "5", 10, 10},
		{"from 5 to 5", "5", 0, nowhere},
		{"5 of 5", "5", 0, 0},
		{"up 5%", "5%", 99, 3},
		{"up 5%", "5%", -1, 3},
		{"up 15%", "5%", 0, nowhere},
		{"", "5", 0, nowhere},
		{"up", "", 0, nowhere},
	} {
		f := Figure{Sentence: c.sentence, Text: c.text, Offset: c.offset}
		got, ok := f.locate()
		if !ok {
			got = nowhere
		}
		if got != c.want {
			t.Errorf("%q at %d in %q: got %d, want %d", c.text, c.offset, c.sentence, got, c.want)
		}
	}
}

func TestValueWords(t *testing.T) {
	for v, want := range map[float64]string{
		0: "0", -1310.25: "-1,310.25", 0.1 + 0.2: "0.3", 0.147938095238095: "0.147938", 1234.56789123: "1,234.567891",
		123_456_789_012.3456: "123,456,789,012.35", 999_999_999_999_999: "999,999,999,999,999", 1e300: "1E+300", -0.00001234: "-1.234E-05",
	} {
		if got := valueWords(v); got != want {
			t.Errorf("%v: got %s, want %s", v, got, want)
		}
	}
}

func TestSameReportSameBytes(t *testing.T) {
	for name, write := range map[string]func(Report) ([]byte, error){"page": HTML, "workbook": Workbook} {
		r := example()
		if !bytes.Equal(must(t, write, r), must(t, write, r)) {
			t.Errorf("the %s differs from one call to the next", name)
		}
		if r.Findings[0].Severity != Info {
			t.Errorf("the %s reordered the caller's findings", name)
		}
	}
}

func TestValuesThatAreNotNumbersAreLeftBlank(t *testing.T) {
	for _, v := range []float64{math.NaN(), math.Inf(-1)} {
		with, without := Report{Figures: []Figure{{Value: &v}}}, Report{Figures: []Figure{{}}}
		if !bytes.Equal(must(t, HTML, with), must(t, HTML, without)) || !bytes.Equal(must(t, Workbook, with), must(t, Workbook, without)) {
			t.Errorf("%v is shown", v)
		}
	}
}

func TestAnyTextReadsBack(t *testing.T) {
	piece := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"_", "x0041", "_x005F_", "xD800", "<", "&", "=", "\r"}))
	rapid.Check(t, func(rt *rapid.T) {
		s := "a" + strings.Join(rapid.SliceOfN(piece, 0, 8).Draw(rt, "pieces"), "")
		r := Report{Figures: []Figure{{Sentence: s}}}
		if got := readSheets(t, must(t, Workbook, r))["Figures"][1][sentenceColumn]; got != clean(s) {
			rt.Errorf("the workbook has %q", got)
		}
		if got := textOf(figureCells(readPage(t, r))[0][1]); got != clean(s) {
			rt.Errorf("the page has %q", got)
		}
	})
}

func BenchmarkTenThousandFigures(b *testing.B) {
	r := example()
	for i := len(r.Figures); i < 10_000; i++ {
		f := r.Figures[i%10]
		f.ID, f.Sentence = fmt.Sprint("f", i), fmt.Sprint(f.Sentence, " See note ", i)
		r.Figures = append(r.Figures, f)
	}
	workbook := must(b, Workbook, r)
	for name, run := range map[string]func(){
		"HTML":     func() { must(b, HTML, r) },
		"Workbook": func() { must(b, Workbook, r) },
		"Is":       func() { Is("tie-out.xlsx", workbook) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				run()
			}
		})
	}
}
