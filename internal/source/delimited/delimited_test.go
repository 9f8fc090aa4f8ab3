package delimited_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/sheet"
	"github.com/tieout/tieout/internal/source/delimited"
)

// describe lists the cells: text in quotes, dates by their day, and numbers bare.
func describe(text string, o delimited.Options) string {
	wb, err := delimited.Read([]byte(text), o)
	if err != nil {
		return problem.Code(err)
	}
	s := wb.Sheets[0]
	var cells []string
	for _, c := range s.Cells {
		value := s.Text(c)
		if day, ok := s.Time(c); ok {
			value = day.Format("2Jan2006")
		} else if c.Kind == sheet.Text {
			value = fmt.Sprintf("%q", value)
		} else if c.Kind == sheet.Number {
			value = fmt.Sprint(c.Number)
		}
		cells = append(cells, sheet.Address(int(c.Row), int(c.Col))+"="+value)
	}
	return strings.Join(cells, " ")
}

func wide(text string, order unicode.Endianness, mark unicode.BOMPolicy) string {
	encoded, _ := unicode.UTF16(order, mark).NewEncoder().String(text)
	return encoded
}

var oneTable = []string{
	"Région,Q1\nEMEA,1234.5\n",
	"\uFEFFRégion,Q1\r\nEMEA,\"1,234.5\"",
	"Région;Q1\rEMEA;1234,5\r",
	"R\xe9gion;Q1\nEMEA;1.234,5\x1a",
	"Région;Q1;;\nEMEA;1\u00A0234,50;;\n;;;\n",
	"Région;Q1\nEMEA;1'234.5\n",
	"Région,Q1\nEMEA,１２３４．５\n",
	"Région | Q1\nEMEA | 1,234.5\n",
	"\"Région\", \"Q1\"\n\"EMEA\", 1.2345e3\n",
	"sep=:\r\nRégion:Q1\r\nEMEA:1234.5\r\n",
	"\"sep=;\";\nRégion;Q1\nEMEA;+1234,5\n",
	wide("Région\tQ1\r\nEMEA\t1234.5\r\n", unicode.LittleEndian, unicode.UseBOM),
	wide("Région\tQ1\r\nEMEA\t1234,5\r\n", unicode.BigEndian, unicode.IgnoreBOM),
}

func TestOneTableHoweverSaved(t *testing.T) {
	for _, text := range oneTable {
		if got := describe(text, delimited.Options{}); got != `A1="Région" B1="Q1" A2="EMEA" B2=1234.5` {
			t.Errorf("%q: %s", text, got)
		}
	}
}

func TestRead(t *testing.T) {
	for text, want := range map[string]string{
		"Sales, by region\nEUR, net\n\nx;1,5;2,5\n;;\ny;3": `A1="Sales, by region" A2="EUR, net" A4="x" B4=1.5 C4=2.5 A6="y" B6=3`,
		"tags,n\na;b;c,1\nd;e;f,2":                         `A1="tags" B1="n" A2="a;b;c" B2=1 A3="d;e;f" B3=2`,
		"Amount\n1,5\n2,25":                                `A1="Amount" A2=1.5 A3=2.25`,
		"1,5\n2,25":                                        `A1=1 B1=5 A2=2 B2=25`,
		"\"a\r\n\"\"b\"\"\",5\" pipe\n  indented ,1":       `A1="a\n\"b\"" B1="5\" pipe" A2="  indented" B2=1`,
		`007,1234567890123456,1e5,="0042",-,$1.2m,3 pp`:    `A1="007" B1="1234567890123456" C1="1e5" D1="0042" E1="-" F1="$1.2m" G1="3 pp"`,
		"x,true,#N/A,NaN,2026,.5,about 5,1.2.3":            `A1="x" B1=TRUE C1=#N/A D1="NaN" E1=2026 F1=0.5 G1="about 5" H1="1.2.3"`,
		`x,(44),12.5%,-$3,"1,23,456",−2`:                   `A1="x" B1=-44 C1=0.125 D1=-3 E1=123456 F1=-2`,

		"2026-03-31,31.03.2026,31-Mar-26,2026-03-31T09:30:00Z,Mar-26": `A1=31Mar2026 B1=31Mar2026 C1=31Mar2026 D1=31Mar2026 E1="Mar-26"`,
		"3/4/2026,13/4/2026":           `A1=3Apr2026 B1=13Apr2026`,
		"3/4/26,4/13/2026 5:00 PM":     `A1=4Mar2026 B1=13Apr2026`,
		"3/4/2026,5/6/2026,30/02/2026": `A1="3/4/2026" B1="5/6/2026" C1="30/02/2026"`,

		"x;1.234\ny;2,5":        `A1="x" B1=1234 A2="y" B2=2.5`,
		"x;1.234\ny;0.125":      `A1="x" B1=1.234 A2="y" B2=0.125`,
		"x;1.234;1.234.567":     `A1="x" B1=1234 C1=1.234567e+06`,
		"x,1.234":               `A1="x" B1=1.234`,
		"x\t$1,234\t2,345":      `A1="x" B1=1234 C1=2345`,
		"x;1.234":               "ambiguous_number",
		"x\t1,234":              "ambiguous_number",
		"1.1;1.234":             "ambiguous_number",
		"x;03.2026\ny;1.234":    "ambiguous_number",
		"x;1,5\ny;1.5\nz;1.234": "ambiguous_number",

		"":                                 "empty_file",
		"\x00\x00":                         "empty_file",
		"PK\x03\x04":                       "not_text",
		"a,b\x00\x01\x02c,d,e,f,g,h,i,j":   "not_text",
		"<!DOCTYPE html><p>Sign in":        "not_text",
		"a,1\nb,\"2":                       "cut_short",
		"\xFF\xFEa\x00b":                   "cut_short",
		strings.Repeat(",", 20_000) + "1":  "too_large",
		strings.Repeat("\n", 1<<20) + "1,": "too_large",
	} {
		if got := describe(text, delimited.Options{}); got != want {
			t.Errorf("%.60q:\ngot  %s\nwant %s", text, got, want)
		}
	}
}

func TestStatedDecimalMark(t *testing.T) {
	for text, want := range map[string]string{
		"x;1.234;1,234":  `A1="x" B1=1234 C1=1.234`,
		`x,"1,234"`:      `A1="x" B1=1.234`,
		"x;1.234\ny;1.5": `A1="x" B1=1.234 A2="y" B2=1.5`,
		"x,1.234,1.5":    `A1="x" B1=1.234 C1=1.5`,
	} {
		if got := describe(text, delimited.Options{DecimalMark: ','}); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestAmbiguityIsNeverSilent(t *testing.T) {
	_, err := delimited.Read([]byte("\"two\nlines\";Q1\nEMEA;1.234 €"), delimited.Options{})
	if err == nil || !strings.Contains(err.Error(), `line 3, cell B2: "1.234 €"`) || !strings.Contains(problem.From(err).Hint, "locale in tieout.toml") {
		t.Errorf("got %v", err)
	}
	wb, err := delimited.Read([]byte(`EMEA,"1,234"`), delimited.Options{})
	if err != nil || wb.Sheets[0].Cells[1].Number != 1234 || len(wb.Caveats) != 1 {
		t.Errorf("got %+v, %v", wb, err)
	}
}

func TestStyleIsRecorded(t *testing.T) {
	for _, c := range []struct {
		field, text, currency string
		percent               bool
	}{
		{field: "1.50", text: "1.50"},
		{field: "123456789012", text: "123456789012"},
		{field: "($1,234.50)", text: "($1,234.50)", currency: "$"},
		{field: "1.234,50 €", text: "1,234.50 €", currency: "€"},
		{field: "CHF 12", text: "CHF 12", currency: "CHF"},
		{field: "-8,9 %", text: "-8.9 %", percent: true},
		{field: "(3%)", text: "(3%)", percent: true},
	} {
		wb, err := delimited.Read([]byte("x\t"+c.field), delimited.Options{Tabs: true})
		if err != nil {
			t.Fatal(err)
		}
		s := wb.Sheets[0]
		cell := s.Cells[1]
		if style := s.Styles[cell.Style]; cell.Kind != sheet.Number || s.Text(cell) != c.text || style.Currency != c.currency || style.Percent != c.percent {
			t.Errorf("%s shows as %s, with %+v", c.field, s.Text(cell), style)
		}
	}
}

func TestReadsWhatTheStandardLibraryWrites(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		labels := rapid.SliceOfN(rapid.StringMatching(`x[a,;|\t"\né ]{0,8}x`), 1, 6).Draw(t, "labels")
		var out bytes.Buffer
		w := csv.NewWriter(&out)
		w.Comma, w.UseCRLF = rapid.SampledFrom([]rune(",;|\t")).Draw(t, "separator"), rapid.Bool().Draw(t, "crlf")
		var rows [][]string
		var want []string
		for i, label := range labels {
			rows = append(rows, []string{label, fmt.Sprint(i), "2.5"})
			want = append(want, fmt.Sprintf("A%d=%q B%[1]d=%[3]d C%[1]d=2.5", i+1, label, i))
		}
		if err := w.WriteAll(rows); err != nil {
			t.Fatal(err)
		}
		if got := describe(out.String(), delimited.Options{}); got != strings.Join(want, " ") {
			t.Fatalf("%q: %s", &out, got)
		}
	})
}

func FuzzRead(f *testing.F) {
	for _, text := range append(oneTable, "3/4/26;(1.234 €);-8,9 %") {
		f.Add(text, false)
	}
	f.Fuzz(func(t *testing.T, text string, tabs bool) {
		if _, err := delimited.Read([]byte(text), delimited.Options{Tabs: tabs}); err != nil && problem.From(err).Hint == "" {
			t.Errorf("no hint: %v", err)
		}
		if describe(text, delimited.Options{Tabs: tabs, DecimalMark: ','}) == "ambiguous_number" {
			t.Error("the fix that the error names does not work")
		}
	})
}

func TestARowThatIsTooLongIsNoted(t *testing.T) {
	for text, want := range map[string]string{
		"Region,Q2,Q3\nNorth,790,812\nSouth,1,402,431\n":   "line 3 has more values",
		"Region,Q2,Q3\nNorth,790,812,5\n":                  "line 2 has more values",
		"Region,Q2,Q3\nNorth,790,812,see note\n":           "",
		"Sales,\nRegion,2025,2026\nNorth,790,812\n":        "",
		"Rate,0.5\n\nNorth,790,812\n":                      "",
		"Region;Q2;Q3\nNorth;790;812\nSouth;402;431;277\n": "",
	} {
		wb, err := delimited.Read([]byte(text), delimited.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(wb.Caveats, ""); !strings.HasPrefix(got, want) || want == "" && got != "" {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
