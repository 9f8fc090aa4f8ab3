package proof

import (
	"strings"
	"testing"

	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/proof/markup"
	"github.com/tieout/tieout/internal/proof/passage"
)

func check(reply string, results ...string) []Figure {
	var passages []passage.Passage
	for _, result := range results {
		passages = append(passages, passage.Cut(passage.Origin{Tool: "web_extract", Where: "https://example.org"}, result)...)
	}
	return Read(markup.Markdown(reply)).Check(passages)
}

// states writes figures as "12%+ 4.1= 7?": supported, calculated and not verified.
func states(figures []Figure) string {
	var all []string
	for _, f := range figures {
		all = append(all, f.Text+map[fact.Proof]string{fact.Supported: "+", fact.Calculated: "=", fact.NotVerified: "?"}[f.Status])
	}
	return strings.Join(all, " ")
}

func TestASentenceSupportsAFigureOnlyIfItSaysTheSame(t *testing.T) {
	const (
		cars     = "Australians bought 91,292 battery electric vehicles in 2024, which was 7.4% of all new car sales. Tesla's share of the EV market fell to 42%."
		regions  = "Revenue rose 12% in EMEA and 7% in APAC. Operating costs fell 3.5% to $18.4 million."
		outlook  = "The market was valued at USD 4.21 billion in 2023 and is forecast to reach USD 9.8 billion by 2030, growing at a CAGR of 12.8%."
		staff    = "The company employs more than 12,400 people across 31 countries. Staff turnover was 14% last year, and 38% of managers are women."
		chargers = "# Public charging in Norway\nThere were 7,753 fast chargers at the end of the year.\nAverage price: €0.52 per kWh"
	)
	for _, c := range []struct{ source, reply, want string }{
		{cars, "Battery EV sales in Australia reached 91,292 in 2024.", "91,292+"},
		{cars, "About 91,000 electric vehicles were sold.", "91,000+"},
		{cars, "- **Electric vehicles:** 7.4% of new car sales", "7.4%+"},
		{cars, "Tesla now holds a 42% market share.", "42%+"},
		{cars, "| Measure | 2024 |\n|---|---|\n| Electric vehicles sold | 91,292 |\n| Share of new car sales | 7.4% |", "91,292+ 7.4%+"},
		{cars, "BYD now holds a 42% market share.", "42%?"},
		{cars, "Battery EV sales in Australia reached 91,292 in 2022.", "91,292?"},
		{cars, "Battery EV sales in Australia reached 97,292.", "97,292?"},
		{cars, "Unemployment stands at 7.4%.", "7.4%?"},
		{cars, "The answer is 91,292.", "91,292?"},
		{cars, "Tesla's share of the EV market fell by 42%.", "42%?"},
		{cars, "Tesla sold $42 of EVs in the market.", "$42?"},
		{regions, "EMEA revenue grew 12%, ahead of APAC at 7%.", "12%+ 7%+"},
		{regions, "APAC revenue grew 12%.", "12%?"},
		{regions, "EMEA revenue grew 7%.", "7%?"},
		{regions, "EMEA revenue fell 12%.", "12%?"},
		{regions, "Opex came down 3.5%, to $18.4m.", "3.5%+ $18.4m+"},
		{regions, "Operating costs were $18.4 billion.", "$18.4 billion?"},
		{regions, "Operating costs were €18.4 million.", "€18.4 million?"},
		{regions, "Headcount grew 12%.", "12%?"},
		{outlook, "The market was worth $4.2bn in 2023, and is expected to reach $9.8bn by 2030 (12.8% CAGR).", "$4.2bn+ $9.8bn+ 12.8%+"},
		{outlook, "Market size (2023): $4.21B", "$4.21B+"},
		{outlook, "The market was worth $9.8bn in 2023.", "$9.8bn?"},
		{staff, "The company has over 12,400 employees in 31 countries.", "12,400+ 31+"},
		{staff, "Women make up 38% of managers, while turnover runs at 14%.", "38%+ 14%+"},
		{staff, "Men make up 38% of managers.", "38%?"},
		{staff, "Gross margin was 38%.", "38%?"},
		{chargers, "Norway has 7,753 fast chargers, and the average price is €0.52.", "7,753+ €0.52+"},
		{`{"company": "Acme", "net_revenue": 4120000, "grossMargin": 0.385}`, "Net revenue was $4.12m at a gross margin of 38.5%.", "$4.12m+ 38.5%+"},
		{`{"company": "Acme", "net_revenue": 4120000, "grossMargin": 0.385}`, "Churn was 38.5%.", "38.5%?"},
	} {
		if got := states(check(c.reply, c.source)); got != c.want {
			t.Errorf("%q: got %s, want %s", c.reply, got, c.want)
		}
	}
}

func TestArithmeticOnSupportedFigures(t *testing.T) {
	sources := []string{"Acme shipped 8,400 pumps in 2024.", "Acme shipped 10,500 pumps in 2025.", "Valve sales were 2,100 units in 2025."}
	for reply, want := range map[string]string{
		"Pumps shipped went from 8,400 in 2024 to 10,500 in 2025, a rise of 25%.":                               "8,400+ 10,500+ 25%=",
		"Pumps shipped went from 8,400 in 2024 to 10,500 in 2025, a rise of 27%.":                               "8,400+ 10,500+ 27%?",
		"Pumps shipped went from 8,400 in 2024 to 10,500 in 2025, a fall of 25%.":                               "8,400+ 10,500+ 25%?",
		"Pumps shipped went from 8,400 in 2024 to 10,500 in 2025. Customer loyalty is 25%.":                     "8,400+ 10,500+ 25%?",
		"Pumps shipped went from 8,000 in 2023 to 10,500 in 2025, a rise of 31%.":                               "8,000? 10,500+ 31%?",
		"It shipped 10,500 pumps and sold 2,100 valves, 12,600 units in total.":                                 "10,500+ 2,100+ 12,600=",
		"| Product | Units |\n|--|--|\n| Pumps shipped | 10,500 |\n| Valve sales | 2,100 |\n| Total | 12,600 |": "10,500+ 2,100+ 12,600=",
	} {
		if got := states(check(reply, sources...)); got != want {
			t.Errorf("%q: got %s, want %s", reply, got, want)
		}
	}
}

func TestATableIsEvidenceInEveryFormThatToolsUse(t *testing.T) {
	const reply = "North revenue was 8,124 in 2025, up 2.8% on 2024. South revenue was 4,316. West revenue was 5,555."
	for form, result := range map[string]string{
		"Markdown":    "Revenue\n\n| Region | 2024 | 2025 |\n|---|--:|--:|\n| North | 7,903 | **8,124** |\n| South | 4,027 | 4,316 |",
		"CSV":         "Revenue,2024,2025\r\nNorth,\"7,903\",8124\r\nSouth,4027,4316\r\n",
		"semicolons":  "\uFEFFRevenue;2024;2025\nNorth;7903;8124\nSouth;4027;4316\n",
		"Hermes":      `{"content": "1|# ── Sheet: Revenue ──\n2|Region\t2024\t2025\n3|North\t7903\t8124\n4|South\t4027\t4316", "total_lines": 4}`,
		"Claude Code": `{"type": "text", "file": {"content": "     1\tRevenue,2024,2025\n     2\tNorth,7903,8124\n     3\tSouth,4027,4316", "numLines": 3}}`,
		"records":     `{"revenue": [{"region": "North", "2024": 7903, "2025": 8124}, {"region": "South", "2024": 4027, "2025": 4316}]}`,
		"columns":     `{"revenue": {"2024": {"North": 7903, "South": 4027}, "2025": {"North": 8124, "South": 4316}}}`,
		"query":       `{"columns": ["revenue", "2024", "2025"], "rows": [["North", 7903, 8124], ["South", 4027, 4316]]}`,
		"JSON lines":  "{\"revenue\": \"North\", \"2024\": 7903, \"2025\": 8124}\n{\"revenue\": \"South\", \"2024\": 4027, \"2025\": 4316}",
		"MCP":         `[{"type": "text", "text": "Revenue,2024,2025\nNorth,7903,8124\nSouth,4027,4316"}]`,
		"pandas":      "Revenue\n       2024  2025\nNorth  7903  8124\nSouth  4027  4316\n",
		"openpyxl":    "('Revenue', 2024, 2025, None)\n('North', 7903, 8124, None)\n('South', 4027, 4316, None)",
		"psql":        " revenue | 2024 | 2025\n---------+------+------\n North   | 7903 | 8124\n South   | 4027 | 4316\n(2 rows)",
		"HTML":        "<html><h2>Revenue</h2><table><tr><th></th><th>2024</th><th>2025</th><tr><td>North<td>7,903<td><b>8,124</b><tr><td>South<td>4,027<td>4,316</table><script>x=5555</script>",
		"cells": `{"cells": [{"sheet": "Revenue", "cell": "B1", "value": 2024, "text": "2024"}, {"sheet": "Revenue", "cell": "C1", "value": 2025, "text": "2025"},
			{"sheet": "Revenue", "cell": "A2", "value": "North", "text": "North"}, {"sheet": "Revenue", "cell": "B2", "value": 7903, "text": "7,903"},
			{"sheet": "Revenue", "cell": "C2", "value": 8124.2, "text": "8,124"}, {"sheet": "Revenue", "cell": "A3", "value": "South", "text": "South"},
			{"sheet": "Revenue", "cell": "C3", "value": 4316, "text": "4,316"}]}`,
		"sources": `{"cells": {"total": 3, "items": [{"cell": "a.xlsx!S!C2", "label": "North, 2025", "title": "Revenue", "value": 8124, "text": "8,124"},
			{"cell": "a.xlsx!S!B2", "label": "North, 2024", "title": "Revenue", "value": 7903, "text": "7,903"},
			{"cell": "a.xlsx!S!C3", "label": "South, 2025", "title": "Revenue", "value": 4316, "text": "4,316"}]}}`,
	} {
		if got, want := states(check(reply, result)), "8,124+ 2.8%= 4,316+ 5,555?"; got != want {
			t.Errorf("%s: got %s, want %s\n%+v", form, got, want, passage.Cut(passage.Origin{}, result))
		}
	}
}

func TestAFigureHasItsPlaceAndItsEvidence(t *testing.T) {
	for name, text := range map[string]string{
		"notes.md":   "\uFEFF# Café\r\n\r\n- North revenue was **£8,124** in `2025`\r\n",
		"notes.html": "<h1>Caf&eacute;</h1>\n<p>North revenue   was <b>£8,124</b> in 2025</p>",
		"notes.csv":  "Café revenue,2025\r\nNorth,\"£8,124\"\r\n",
	} {
		figures := Read(markup.File(name, text)).Check(passage.Cut(passage.Origin{Tool: "Read", Where: "data.csv"}, "Revenue,2024,2025\nNorth,7903,8124\nSouth,4027,4316"))
		if len(figures) != 1 || text[figures[0].Start:figures[0].End] != "£8,124" || figures[0].Says() != "supported by data.csv: “North, 2025: 8124”" {
			t.Errorf("%s: %+v", name, figures)
		}
	}
}

func TestTheLine(t *testing.T) {
	for reply, want := range map[string]string{
		"Sales rose 12% to $4.2m, and 12% again.":                            "tieout: Not verified: 12% and $4.2m.",
		"The margin is `38.5%`.":                                             "tieout: Not verified: 38.5%.",
		"The IEA estimates sales of 17 million cars.":                        "tieout: Not verified: 17 million.",
		"I ran `analyze.py` with Python. Churn was 12.4% in the quarter.":    "tieout: Not verified: 12.4%.",
		"The API server on port 8080 costs $1,200 a month.":                  "tieout: Not verified: $1,200.",
		"There were 312 incidents in March.":                                 "tieout: Not verified: 312.",
		"My estimate is 12%. All figures are sourced.":                       "tieout: Not all numbers are sourced. Not verified: 12%.",
		"Sales may have risen 12% (my estimate).":                            "",
		"Assumptions:\n- Growth of 5%\n- A price of $40":                     "",
		"There are 3 options. I read 24 rows on 12 slides of the 2025 pack.": "",
		"Release r3fa9c2d1e0 is waiting; see https://example.org/q?n=1,234.": "",
		"Not all numbers are sourced.":                                       "",
	} {
		if got := newLabelled("", "", reply).line(); got != want {
			t.Errorf("%q:\n got %s\nwant %s", reply, got, want)
		}
	}
}

func TestPaddingAndEstimatesDoNotRaiseTheScore(t *testing.T) {
	const source = "Region,Revenue\nNorth,8124\nSouth,4316"
	for reply, want := range map[string]float64{
		"North revenue was 8,124. West revenue was 5,555.":                                                      0.5,
		"North revenue was 8,124. North revenue was about 8,100. North revenue: 8,124. West revenue was 5,555.": 0.5,
		"North revenue was 8,124. West revenue was 5,555 (my estimate).":                                        0.5,
		"North revenue was 8,124. South revenue was 4,316.":                                                     1,
	} {
		if got := Score(FiguresPart(check(reply, source)), ClaimsPart(0, 0)); got == nil || *got != want {
			t.Errorf("%q scores %v, want %v", reply, got, want)
		}
	}
	if got := Score(FiguresPart(nil), ClaimsPart(0, 0)); got != nil {
		t.Errorf("nothing scores %v", *got)
	}
	if got := Score(FiguresPart(nil), ClaimsPart(40, 1)); *got != 0.5 {
		t.Errorf("one false claim among many scores %v", *got)
	}
}

func FuzzCheck(f *testing.F) {
	f.Add("I made **a.pptx** (6 slides). Sales rose 12% to $4.2m.\n\n| a | b |\n|--|--|\n| x | 1,200 |", "a,b\nx,1200\n", "r.md")
	f.Add("<table><td colspan=2>5%<sup>1</sup></table>&pound;4", `{"cells":[{"cell":"B2","value":1e400,"text":"5%"}]}`, "r.html")
	f.Add("a;\"b\n1;2", "('a', 1, None)\n   x  y\nz  1  2\n12|3", "r.csv")
	f.Fuzz(func(t *testing.T, text, result, name string) {
		passages := passage.Cut(passage.Origin{}, result)
		var entries []passage.Entry
		for _, p := range passages {
			entries = append(entries, passage.Entry{Keys: passage.KeysOf(p), Size: len(p.Text)})
		}
		typed := passage.Typed{}
		typed.Add(passage.Numbers(text), 0)
		typed.Blank(passage.Omit(passage.Said(result), passage.LooksSecret), 0)
		passage.ReadScript(text)
		read := ReadReply(markup.File(name, text), Setting{Question: result})
		passage.Choose(entries, read.Wants(), read.Appetite())
		read.Claims().Faults(newLabelled("", "a.pptx: made 2; b c.docx: old", "").folder)
		for _, figure := range read.Check(passages) {
			if figure.End > len(text) || figure.Start > figure.End {
				t.Errorf("%+v is not in the text", figure)
			}
		}
	})
}

func TestATableOfOneRowOverAndOverIsCheckedOnlyInPart(t *testing.T) {
	table := "|Item|Amount|\n|-|-|\n" + strings.Repeat("|Sales|4,127.5|\n", mostNamesakes+1)
	figures := check(table, table)
	if last := figures[len(figures)-1]; len(figures) != mostNamesakes+1 || !last.Doubtful() || !strings.Contains(last.Reason, "too many") {
		t.Errorf("got %d figures, ending with %+v", len(figures), last)
	}
}
