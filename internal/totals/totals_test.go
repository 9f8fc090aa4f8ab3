package totals

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tieout/tieout/internal/mention"
	"github.com/tieout/tieout/internal/office/doc"
)

// scan reads a document of one table, given as rows of cells parted by |. A > indents a label.
func scan(rows ...string) *mention.Document {
	d := &doc.Document{Kind: doc.Word}
	table := doc.Table{Rows: len(rows)}
	for r, row := range rows {
		for c, text := range strings.Split(row, "|") {
			label := strings.TrimLeft(text, ">")
			d.Paragraphs = append(d.Paragraphs, doc.Paragraph{
				Part: "word/document.xml", Index: len(d.Paragraphs), Story: doc.Body, Text: label,
				Cell: &doc.CellRef{Cell: len(table.Cells)},
			})
			table.Cells = append(table.Cells, doc.Cell{
				Row: r, Col: c, RowSpan: 1, ColSpan: 1, Indent: 12 * (len(text) - len(label)), Paragraphs: []int{len(d.Paragraphs) - 1},
			})
			table.Cols = max(table.Cols, c+1)
		}
	}
	d.Tables = []doc.Table{table}
	return mention.Scan("report.docx", d, 0)
}

// describe gives each fault as "total: parts = sum".
func describe(d *mention.Document) string {
	var faults []string
	for _, f := range Check(d) {
		var parts []string
		for _, p := range f.Parts {
			parts = append(parts, d.Mentions[p].Text)
		}
		faults = append(faults, fmt.Sprintf("%s: %s = %s", d.Mentions[f.Mention].Text, strings.Join(parts, " "), f.Sum))
	}
	return strings.Join(faults, "; ")
}

func TestCheckFindsWrongTotals(t *testing.T) {
	for name, c := range map[string]struct {
		want string
		rows []string
	}{
		"last": {"$1,640: $812 431 (17) — = $1,226", []string{
			"|2026|2025", "North|$812|$790", "South|431|402", "Returns|(17)|(21)", "Other|—|6", "Total|$1,640|$1,177",
		}},
		"a variance, either way round": {"79: 68 29 = 39", []string{
			"|Actual|Budget|Variance|Prior year", "Revenue|3,921|3,853|68|3,562", "Costs|2,086|2,115|29|1,945", "Operating profit|1,835|1,738|79|1,617",
		}},
		"first": {"1,192: 790 412 = 1,202", []string{"|2026|2025", "Total|1,243|1,192", "North|812|790", "South|431|412"}},
		"across": {"951: 431 402 = 833", []string{
			"|Retail|Online|Total", "North|812|790|1,602", "South|431|402|951", "West|77|58|135",
		}},
		"across, by year": {"951: 431 402 = 833", []string{
			"|Q1|Q2|H1", "North|812|790|1,602", "South|431|402|951", "West|77|58|135", "East|143|151|294",
		}},
		"subtotal, once": {"361: 212 131 = 343", []string{
			"|2026|2025", "Cash|212|190", "Stock|131|122", "Total current|361|312",
			"Land|507|507", "Plant|264|281", "Total fixed|771|788", "Total assets|1,114|1,100",
		}},
		"grand total": {"1,141: 343 771 = 1,114", []string{
			"|2026|2025", "Cash|212|190", "Stock|131|122", "Total current|343|312",
			"Land|507|507", "Plant|264|281", "Total fixed|771|788", "Total assets|1,141|1,100",
		}},
		"both ways, once": {"1,342: 812 431 = 1,243", []string{
			"|Retail|Online|Total", "North|812|790|1,602", "South|431|402|833", "Total|1,342|1,192|2,435",
		}},
		"of which": {"1,234: 812 431 = 1,243", []string{
			"|2026|2025", "North|812|790", "of which online|204|151", "South|431|402", "Total|1,234|1,192",
		}},
		"indented": {"1,234: 812 431 = 1,243", []string{
			"|2026|2025", "North|812|790", ">Leeds|204|151", "South|431|402", ">Bath|96|88", "Total|1,234|1,192",
		}},
		"parent": {"821: 204 608 = 812", []string{
			"|2026|2025", "North|821|790", ">Leeds|204|151", ">York|608|639", "South|431|402",
		}},
		"less": {"8,012: 8,121 431 322 = 8,230", []string{
			"|2026|2025", "Goods|8,121|7,903", "Services|431|402", "Less: returns|322|287", "Net sales|8,012|8,018",
		}},
		"costs without signs": {"3,908: 8,121 4,312 = 3,809", []string{
			"|2026|2025", "Revenue|8,121|7,903", "Cost of sales|4,312|4,027", "Gross profit|3,908|3,876",
		}},
		"rates between": {"1,234: 812 431 = 1,243", []string{
			"|2026|2025", "North|812|790", "Growth|2.8%|4.1%", "South|431|402", "Growth|7.2%|1.3%", "Total|1,234|1,192",
		}},
		"shares as witness": {"1,342: 812 431 = 1,243", []string{"|Sales|Share", "North|812|65.3%", "South|431|34.7%", "Total|1,342|100.0%"}},
		"shares":            {"100.0%: 56.3% 34.7% = 91.0%", []string{"|Sales|Share", "North|812|56.3%", "South|431|34.7%", "Total|1,243|100.0%"}},
		"scales":            {"$1.9bn: $812m $431m = $1.2bn", []string{"|2026|2025", "North|$812m|$790m", "South|$431m|$102m", "Total|$1.9bn|$892m"}},
		"decimal commas": {"1.423,7: 812,4 431,3 = 1.243,7", []string{
			"|2026|2025", "Nord|812,4|790,1", "Süd|431,3|402,2", "Total|1.423,7|1.192,3",
		}},
		"plain list":    {"1,400: 812 431 77 = 1,320", []string{"Region|Sales", "North|812", "South|431", "West|77", "Total|1,400"}},
		"round numbers": {"650: 100 200 300 = 600", []string{"|2026|2025", "North|100|110", "South|200|190", "West|300|250", "Total|650|550"}},
	} {
		if got := describe(scan(c.rows...)); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, c.want)
		}
	}
}

func TestCheckRaisesNoFalseAlarm(t *testing.T) {
	for name, rows := range map[string][]string{
		"rounding":          {"|2026|2025", "North|81.2|79.0", "South|43.1|40.2", "West|7.7|5.8", "Total|132.2|125.0"},
		"rounded to tens":   {"|2026|2025", "North|8,120|7,900", "South|4,310|4,020", "West|770|580", "Total|13,210|12,500"},
		"a selection":       {"|2026|2025", "North|812|790", "South|431|402", "Total|1,320|1,250"},
		"a short selection": {"Region|Sales", "North|812", "South|431", "Total|4,320"},
		"rates":             {"|2026|2025|Change|Margin", "North|812|790|2.8%|31.0", "South|431|402|7.2%|12.5", "Total|1,243|1,192|4.3%|24.6"},
		"unnamed average":   {"|Staff|Age", "North|812|41", "South|431|35", "Total|1,243|39"},
		"suppressed":        {"|2026|2025", "North|812|790", "South|x|402", "West|77|58", "Total|1,320|1,250"},
		"bounded":           {"|2026|2025", "North|812|790", "South|<50|402", "West|77|58", "Total|901|1,250"},
		"of which in full":  {"|2026|2025", "Total|812|790", "of which retail|608|639", "of which online|104|151"},
		"levels across": {
			"|Q1|Q2|Total", "Sales|812|790|1,602", "Costs|431|402|833", "Tax|77|58|135", "Closing cash|143|151|151", "Earnings per share|0.43|0.41|0.87",
		},
		"favourable variances, down to profit": {
			"|Actual|Budget|Variance|Prior year", "Revenue|3,921|3,853|68|3,562", "Costs|2,086|2,115|29|1,945", "Operating profit|1,835|1,738|97|1,617",
		},
		"favourable variances": {"|Actual|Budget|Variance", "Goods|812|590|222", "Services|631|402|229", "Fees|977|458|519", "Costs|543|151|(392)"},
		"parts that cancel":    {"|2026|2025", "Shares, basic|16,223|16,041", "Shares, diluted|16,223|16,041", "Loss a share|(0.96)|(1.50)"},
		"a lucky pair":         {"|Women|Men", "All ages|13.4|8.6", ">Young|4.5|4.3", ">Adult|8.9|5.6", ">Old|19.3|17.9"},
		"overlapping answers":  {"Channel|Share", "Web|81%", "Shop|43%", "Total|100%"},
	} {
		if got := describe(scan(rows...)); got != "" {
			t.Errorf("%s: %s", name, got)
		}
	}
}

// A statement of sections, each with a subtotal, is rounded as a report would be.
func TestCheckBlamesJustTheTotalThatWasChanged(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		cols := rapid.IntRange(2, 4).Draw(t, "columns")
		var labels []string
		var exact [][]float64
		var totals []int
		grand := make([]float64, cols)
		for section := range rapid.IntRange(2, 3).Draw(t, "sections") {
			subtotal := make([]float64, cols)
			for item := range rapid.IntRange(2, 5).Draw(t, "items") {
				row := make([]float64, cols)
				for c := range row {
					row[c] = scatter(rapid.IntRange(0, 999).Draw(t, "value"), len(exact), c)
					subtotal[c] += row[c]
					grand[c] += row[c]
				}
				labels, exact = append(labels, fmt.Sprintf("Item %c%c", 'a'+section, 'a'+item)), append(exact, row)
			}
			totals = append(totals, len(exact))
			labels, exact = append(labels, fmt.Sprintf("Total %c", 'a'+section)), append(exact, subtotal)
		}
		totals = append(totals, len(exact))
		labels, exact = append(labels, "Grand total"), append(exact, grand)
		write := func() *mention.Document {
			rows := []string{"|" + strings.Join([]string{"2026", "2025", "2024", "2023"}[:cols], "|")}
			for r, row := range exact {
				text := labels[r]
				for _, v := range row {
					text += "|" + strconv.FormatFloat(v, 'f', 1, 64)
				}
				rows = append(rows, text)
			}
			return scan(rows...)
		}
		if got := describe(write()); got != "" {
			t.Fatalf("a sound table has faults: %s", got)
		}
		r, c := rapid.SampledFrom(totals).Draw(t, "row"), rapid.IntRange(0, cols-1).Draw(t, "column")
		exact[r][c] += 3.3
		d := write()
		if faults := Check(d); len(faults) != 1 || faults[0].Mention != r*cols+c {
			t.Fatalf("row %d, column %d was changed, but the faults are %q", r, c, describe(d))
		}
	})
}

// scatter spreads the digits of n, so that no two runs of rows agree by accident.
func scatter(n, row, col int) float64 {
	return 1000 * math.Sqrt(float64(n)*131+float64(row*7+col)*1.37+2)
}

func FuzzCheck(f *testing.F) {
	f.Add("|2026|2025\nNorth|812|790\n>of which|(4)|—\nSouth|431|402\nTotal|1,234|1,192")
	f.Add("|A|B|Total\nLess: x|1.5m|2%|x\nNet|3|4|7\nTotal|4|6|10")
	f.Fuzz(func(t *testing.T, text string) {
		d := scan(strings.Split(text, "\n")...)
		for _, fault := range Check(d) {
			if len(fault.Parts) < 2 || slices.Contains(fault.Parts, fault.Mention) || fault.Sum == d.Mentions[fault.Mention].Text {
				t.Fatalf("%+v in %q", fault, text)
			}
		}
	})
}
