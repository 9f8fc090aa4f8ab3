package xlsx

import (
	"archive/zip"
	"bytes"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tieout/tieout/internal/office/xmlscan"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/sheet"
)

const (
	space      = ` xmlns="` + xmlscan.Spreadsheet + `" xmlns:r="` + xmlscan.Relationships + `"`
	sheetPart  = "book/first.xml"
	mainPart   = "book/main.xml"
	mainRels   = "book/_rels/main.xml.rels"
	stringPart = "book/text.xml"
)

// parts is a package by the names of its parts, none of which is the usual one.
type parts map[string]string

// relationships takes pairs of a type, which is also the id, and a target.
func relationships(pairs ...string) string {
	list := `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">`
	for pair := range slices.Chunk(pairs, 2) {
		list += fmt.Sprintf(`<Relationship Id="%s" Type="%s/%[1]s" Target="%[3]s"/>`, pair[0], xmlscan.Relationships, pair[1])
	}
	return list + `</Relationships>`
}

// workbook has one sheet, Data, with the given rows.
func workbook(rows string) parts {
	return parts{
		"[Content_Types].xml": `<Types><Default Extension="xml" ContentType="application/xml"/></Types>`,
		"_rels/.rels":         relationships("officeDocument", "/"+mainPart),
		mainRels:              relationships("worksheet", "first.xml", "styles", "looks.xml", "sharedStrings", "/"+stringPart, "chartsheet", "chart.xml"),
		mainPart:              `<workbook` + space + `><sheets><sheet name="Data" r:id="worksheet"/></sheets></workbook>`,
		sheetPart:             `<worksheet` + space + `><dimension ref="A1"/><sheetData>` + rows + `</sheetData></worksheet>`,
		stringPart: `<sst` + space + `><si><t>Revenue</t></si><si><t/></si>` +
			`<si><r><rPr><b/></rPr><t xml:space="preserve">Net </t></r><r><t>sales</t></r><rPh><t>ネット</t></rPh></si>` +
			`<si><t>a_x000A_b_x005F_x000A__xD83D__xDE00__xZ</t></si></sst>`,
		"book/looks.xml": `<styleSheet` + space + `><numFmts><numFmt numFmtId="164" formatCode="£0.0,,&quot;m&quot;"/></numFmts>` +
			`<fonts><font><b val="0"/></font><font><b/></font></fonts><cellStyleXfs><xf numFmtId="9"/></cellStyleXfs>` +
			`<cellXfs><xf/><xf numFmtId="10"/><xf numFmtId="14"/><xf numFmtId="164" fontId="1"><alignment indent="2"/></xf><xf numFmtId="31"/><xf numFmtId="999"/></cellXfs>` +
			`<dxfs><dxf><numFmt numFmtId="164" formatCode="0"/></dxf></dxfs></styleSheet>`,
	}
}

func row(cells string) parts { return workbook(`<row r="1">` + cells + `</row>`) }

// with replaces text in one part, or in all if part is "".
func (p parts) with(part, old, replacement string) parts {
	for name := range p {
		if part == "" || name == part {
			p[name] = strings.ReplaceAll(p[name], old, replacement)
		}
	}
	return p
}

func (p parts) set(part, content string) parts {
	if p[part] = content; content == "" {
		delete(p, part)
	}
	return p
}

func (p parts) settings(xml string) parts { return p.with(mainPart, "</sheets>", "</sheets>"+xml) }

func (p parts) zip(t testing.TB) []byte {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(p)) {
		part, err := w.CreateHeader(&zip.FileHeader{Name: name})
		if err == nil {
			_, err = part.Write([]byte(p[name]))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func (p parts) read(t *testing.T) *sheet.Workbook {
	t.Helper()
	wb, err := Read(p.zip(t))
	if err != nil {
		t.Fatal(err)
	}
	return wb
}

// describe lists each cell's address, kind and text, and any formula after "=".
func describe(s *sheet.Sheet) string {
	var cells []string
	for _, c := range s.Cells {
		line := fmt.Sprintf("%s %s %s", sheet.Address(int(c.Row), int(c.Col)), []string{"", "number", "text", "date", "bool", "error", "unknown"}[c.Kind], s.Text(c))
		if c.Flags&sheet.Formula != 0 {
			line += "=" + s.Formula(int(c.Row), int(c.Col))
		}
		cells = append(cells, line)
	}
	return strings.Join(cells, "|")
}

func TestCells(t *testing.T) {
	const number, zeros = `<c r="A1"><v>1</v></c>`, `<c><f>B1</f><v>0</v></c><c><v>0</v></c><c><f>2</f><v>2</v></c>`
	const date = `<c s="2"><v>44650</v></c>`
	utf16 := row(`<c t="s"><v>0</v></c>`)
	for _, part := range []string{sheetPart, stringPart} {
		utf16[part] = string(xmlscan.UTF16BigEndian.Encode([]byte("\uFEFF" + utf16[part])))
	}
	for name, c := range map[string]struct {
		parts parts
		want  string
	}{
		"no saved value":                 {row(`<c><f>1+1</f></c><c><f>2</f><v/></c><c t="str"><f>3</f></c>`), "A1 unknown =1+1|B1 unknown =2|C1 unknown =3"},
		"an empty saved text is a value": {row(`<c t="str"><f>""</f><v></v></c><c t="s"><v>1</v></c><c s="1"/><c><v/></c>`), `A1 text =""`},
		"true zeros":                     {row(zeros), "A1 number 0=B1|B1 number 0|C1 number 2=2"},
		"placeholder zeros":              {row(zeros).settings(`<calcPr fullCalcOnLoad="1"/>`), "A1 unknown =B1|B1 number 0|C1 number 2=2"},
		"manual, placeholders":           {row(zeros).settings(`<calcPr calcId="124519" calcMode="manual" calcOnSave="0"/>`), "A1 unknown =B1|B1 number 0|C1 number 2=2"},
		"shared formula":                 {row(`<c><f t="shared" ref="A1:B1" si="0">A2&amp;$A3</f><v>1</v></c><c><f t="shared" si="0"/><v>2</v></c><c><f t="shared" si="9"/></c>`), "A1 number 1=A2&$A3|B1 number 2=B2&$A3|C1 unknown ="},
		"array results":                  {row(`<c><f t="array" ref="A1:B1">X</f><v>1</v></c><c><v>2</v></c><c><v>3</v></c>`), "A1 number 1=X|B1 number 2=|C1 number 3"},
		"uncalculated array":             {row(`<c><f t="array" ref="A1:B2">X</f></c><c><v>0</v></c>`), "A1 unknown =X|B1 unknown =|A2 unknown =|B2 unknown ="},
		"what-if table":                  {row(`<c><f t="dataTable" ref="A1:B1" r1="D1"/><v>1</v></c><c><v>2</v></c>`), "A1 number 1=|B1 number 2="},
		"shared strings":                 {row(`<c t="s"><v>0</v></c><c t="s"><v>2</v></c><c t="s"><v>3</v></c>`), "A1 text Revenue|B1 text Net sales|C1 text a\nb_x000A_😀_xZ"},
		"inline, with no table":          {row(`<c t="inlineStr"><is><t>12</t></is></c><c t="inlineStr"><is><r><t>R&amp;</t></r><r><t><![CDATA[D]]></t></r></is></c>`).set(stringPart, ""), "A1 text 12|B1 text R&D"},
		"stored is not shown":            {row(`<c><v>0.30000000000000004</v></c><c s="1"><v>0.125</v></c><c s="3"><v>1.25E6</v></c><c s="5"><v> 7 </v></c><c s="77"><v>8</v></c>`), "A1 number 0.3|B1 number 12.50%|C1 number £1.3m|D1 number 7|E1 number 8"},
		"errors and truths":              {row(`<c t="e"><v>#DIV/0!</v></c><c t="b"><v>1</v></c><c t="b"><v>false</v></c>`), "A1 error #DIV/0!|B1 bool TRUE|C1 bool FALSE"},
		"unreadable values":              {row(`<c><v>NaN</v></c><c><v>1,5</v></c><c t="s"><v>99</v></c><c t="d"><v>soon</v></c><c t="x"><v>1</v></c>`), "A1 unknown |B1 unknown |C1 unknown |D1 unknown |E1 unknown "},
		"dates":                          {row(date + `<c s="4"><v>60</v></c><c s="2"><v>-5</v></c>`), "A1 date 3/30/2022|B1 date 2/29/1900|C1 number -5"},
		"1904 as 1":                      {row(date).settings(`<workbookPr date1904="1"/>`), "A1 date 3/31/2026"},
		"1904 as true":                   {row(date).settings(`<workbookPr date1904="true"/>`), "A1 date 3/31/2026"},
		"ISO dates":                      {row(`<c s="2" t="d"><v>2026-03-31</v></c><c t="d"><v>2026-03-31T18:00:00.000Z</v></c><c s="1" t="d"><v>06:00:00</v></c>`), "A1 date 3/31/2026|B1 date 2026-03-31 18:00:00|C1 date 06:00:00"},
		"no addresses":                   {workbook(`<row><c><v>1</v></c><c r="C1"/><c><v>2</v></c></row><row r="5"/><row><c><v>3</v></c></row>`), "A1 number 1|D1 number 2|A6 number 3"},
		"disorder and repeats":           {workbook(`<row r="2"><c r="B2"><f>X</f><v>1</v></c><c r="A2"><f>Y</f><v>2</v></c><c r="B2"><v>3</v></c></row><row r="1">` + number + `</row>`), "A1 number 1|A2 number 2=Y|B2 number 3"},
		"row and column styles":          {workbook(`<row r="1" s="2" customFormat="1">`+number+`</row>`).with(sheetPart, "<sheetData>", `<cols><col min="1" max="9" style="1"/></cols><sheetData>`), "A1 number 1"},
		"no styles":                      {row(`<c s="2"><v>1</v></c>`).set("book/looks.xml", ""), "A1 number 1"},
		"Strict":                         {row(date).with("", xmlscan.Spreadsheet, "http://purl.oclc.org/ooxml/spreadsheetml/main").with("", xmlscan.Relationships, "http://purl.oclc.org/ooxml/officeDocument/relationships"), "A1 date 3/30/2022"},
		"a prefix":                       {row("").set(sheetPart, "\uFEFF"+`<x:worksheet xmlns:x="`+xmlscan.Spreadsheet+`" xmlns="urn:other"><x:sheetData><x:row>`+number+"\n"+`<x:c t='n' r='B1'><x:v>2</x:v></x:c></x:row></x:sheetData></x:worksheet>`), "B1 number 2"},
		"UTF-16":                         {utf16, "A1 text Revenue"},
	} {
		t.Run(name, func(t *testing.T) {
			if got := describe(c.parts.read(t).Sheets[0]); got != c.want {
				t.Errorf("got  %q\nwant %q", got, c.want)
			}
		})
	}
}

func TestLayout(t *testing.T) {
	wb := workbook(`<row r="1"><c s="3" t="s"><v>0</v></c><c><v>9</v></c><c><v>1</v></c></row><row r="2" hidden="true"><c><v>8</v></c></row><row r="3"><c><v>2</v></c></row>`).
		with(sheetPart, "<sheetData>", `<cols><col min="16384" max="99999" width="0"/><col min="2" max="3" hidden="1"/><col min="4" max="4"/></cols><sheetData>`).
		with(sheetPart, "</sheetData>", `</sheetData><mergeCells><mergeCell ref="A1:B2"/><mergeCell ref="C1"/></mergeCells>`).
		with(mainPart, `<sheet name="Data"`, `<sheet name="Chart" r:id="chartsheet"/><sheet name="Module" state="veryHidden" r:id=""/><sheet name="Data" state="hidden"`).
		settings(`<definedNames><definedName name="Tax" localSheetId="2">Data!$A$1</definedName></definedNames>`).
		set("book/_rels/first.xml.rels", relationships("table", "t.xml")).
		set("book/t.xml", `<table`+space+` displayName="T" ref="A1:A3" totalsRowCount="1"><tableColumns><tableColumn name="Revenue"/></tableColumns></table>`).
		read(t)
	s := wb.Sheets[0]
	style := s.Styles[s.Cells[0].Style]
	for what, pair := range map[string][2]any{
		"sheets":         {len(wb.Sheets), 1},
		"hidden":         {s.Hidden, true},
		"cells":          {describe(s), "A1 text Revenue|C1 number 1|A3 number 2"},
		"covered":        {len(s.Covered), 2},
		"merges":         {s.Merges, []sheet.Area{{Bottom: 1, Right: 1}}},
		"hidden rows":    {s.HiddenRows, map[int]bool{1: true}},
		"hidden columns": {s.HiddenColumns, map[int]bool{1: true, 2: true, 16383: true}},
		"style":          {[]any{style.Bold, style.Indent, style.Currency, style.Thousands, s.Styles[0].Bold, s.Styles[1].Percent}, []any{true, 2, "£", 2, false, true}},
		"names":          {wb.Names, []sheet.Name{{Name: "Tax", Scope: "Data", Formula: "Data!$A$1"}}},
		"tables":         {s.Tables, []sheet.Table{{Name: "T", Area: sheet.Area{Bottom: 2}, HeaderRows: 1, TotalRows: 1, Columns: []string{"Revenue"}}}},
	} {
		if !reflect.DeepEqual(pair[0], pair[1]) {
			t.Errorf("%s = %+v, want %+v", what, pair[0], pair[1])
		}
	}
}

func TestCaveats(t *testing.T) {
	const saved = `<c><f>1</f><v>1</v></c>`
	for want, p := range map[string]parts{
		"manually":        row(saved).settings(`<calcPr calcMode="manual"/>`),
		"next opened":     row(saved).settings(`<calcPr fullCalcOnLoad="1"/>`),
		"other workbooks": row(saved).with(mainRels, "chartsheet", "externalLink").set("book/chart.xml", "<externalLink/>"),
		"":                row(`<c><f>1</f></c>`).settings(`<calcPr fullCalcOnLoad="1"/>`),
	} {
		if got := strings.Join(p.read(t).Caveats, ";"); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("caveats = %q, want %q", got, want)
		}
	}
}

// longRows is more than is read ahead at once.
func longRows() string {
	var rows strings.Builder
	for i := range 60_000 {
		fmt.Fprintf(&rows, `<row><c><v>%d</v></c><c t="str"><v>n%[1]d</v></c></row>`, i)
	}
	return rows.String()
}

func TestLongSheetsInParallel(t *testing.T) {
	p := workbook(longRows()).
		with(mainPart, "</sheets>", `<sheet name="Copy" r:id="second"/></sheets>`).
		with(mainRels, `Id="chartsheet"`, `Id="second"`).with(mainRels, "/chartsheet", "/worksheet")
	p["book/chart.xml"] = strings.ReplaceAll(p[sheetPart], "<v>n", "<v>m")
	for i, s := range p.read(t).Sheets {
		if len(s.Cells) != 120_000 {
			t.Fatalf("%s has %d cells", s.Name, len(s.Cells))
		}
		for _, c := range s.Cells {
			if want := []string{"", "nm"[i : i+1]}[c.Col] + strconv.Itoa(int(c.Row)); s.Text(c) != want {
				t.Fatalf("%s has %s for %s", s.Name, s.Text(c), want)
			}
		}
	}
	if _, err := read(p.zip(t), 200_000); problem.Code(err) != "too_large" {
		t.Errorf("over the limit between them: %v", err)
	}
}

func TestRefusals(t *testing.T) {
	const one = `<c><v>1</v></c>`
	for want, data := range map[string][]byte{
		"damaged: is missing from it":     row(one).set(sheetPart, "").zip(t),
		"damaged: twice":                  row(one).with(mainPart, "</sheets>", `<sheet name="B" r:id="worksheet"/></sheets>`).zip(t),
		"damaged: cut short":              row(one).with(sheetPart, "</sheetData></worksheet>", "").zip(t),
		"damaged: closed by":              workbook("<row></c>" + longRows()).zip(t),
		"damaged: DOCTYPE":                row(one).with(stringPart, "<sst", "<!DOCTYPE sst []><sst").zip(t),
		"damaged: nested":                 row(strings.Repeat("<c>", 100_000)).zip(t),
		"damaged: no address":             row(`<c r="A0"><v>1</v></c>`).zip(t),
		"damaged: beyond the edge":        row(`<c r="XFD1"/>` + one).zip(t),
		"damaged: not a worksheet":        row(one).set(sheetPart, "<other/>").zip(t),
		"damaged: ":                       bytes.Replace(row(one).zip(t), []byte(one), []byte(`<c><v>2</v></c>`), 1),
		"too_large: 10 million":           row(`<c><f t="array" ref="A1:XFD1048576">1</f></c>`).zip(t),
		"not_office: not an Excel":        row(one).set(mainPart, "<document/>").zip(t),
		"legacy_format: binary workbook ": row(one).with("", "application/xml", "application/vnd.ms-excel.sheet.binary.macroEnabled.main").with("", `"xml"`, `"bin"`).with("", "main.xml", "main.bin").set("book/main.bin", "x").zip(t),
	} {
		code, words, _ := strings.Cut(want, ": ")
		if _, err := Read(data); problem.Code(err) != code || !strings.Contains(err.Error(), words) || problem.From(err).Hint == "" {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestParseNumberIsExact(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`-?[0-9]{0,12}\.?[0-9]{0,12}\.?(E-?[0-9])?`).Draw(t, "text")
		want, err := strconv.ParseFloat(text, 64)
		if got, ok := parseNumber([]byte(text)); ok != (err == nil) || ok && got != want {
			t.Fatalf("%q = %v, %v; want %v, %v", text, got, ok, want, err)
		}
	})
}

var fuzzCells = []string{
	`<c r="A1" s="1" t="n"><f t="shared" ref="A1:B1" si="0">A2</f><v>1.5</v></c><c><f t="shared" si="0"/><v>2</v></c>`,
	`<c r="B2" t="inlineStr"><is><t>x</t></is></c><c r="A1" s="2" /><c t="s"><v>3</v></c>`,
	`<c r="B1"><f t="array" ref="B1:C2">A1</f></c><c r="A1" t="d"><v>PT1H</v></c>`,
}

func FuzzMatchAgreesWithRead(f *testing.F) {
	for _, cells := range fuzzCells {
		f.Add([]byte(cells))
	}
	f.Fuzz(func(t *testing.T, xml []byte) {
		var quick, careful rawCell
		length := quick.match(xml)
		if length == 0 {
			return
		}
		s := xmlscan.New(xml[:length])
		s.Next()
		careful.read(s)
		if s.Next() || s.Err() != nil || fmt.Sprint(quick.cellFields) != fmt.Sprint(careful.cellFields) {
			t.Errorf("match gave %v, and read %v, %v", quick.cellFields, careful.cellFields, s.Err())
		}
	})
}

func FuzzRead(f *testing.F) {
	for _, cells := range fuzzCells {
		f.Add(cells, "A1:B2")
	}
	f.Fuzz(func(t *testing.T, cells, merge string) {
		wb, err := read(row(cells).with(sheetPart, "</sheetData>", `</sheetData><mergeCells><mergeCell ref="`+merge+`"/></mergeCells>`).zip(t), 1000)
		if err != nil {
			if problem.Code(err) == "" {
				t.Errorf("no code: %v", err)
			}
			return
		}
		s := wb.Sheets[0]
		for i := 1; i < len(s.Cells); i++ {
			if sheet.Compare(s.Cells[i-1], s.Cells[i]) >= 0 {
				t.Errorf("out of order: %s", describe(s))
			}
		}
		if len(s.Cells) > 0 && describe(s) == "" {
			t.Error("the cells cannot be shown")
		}
	})
}
