package xlsx

import (
	"strings"

	"github.com/tieout/tieout/internal/office/opc"
	"github.com/tieout/tieout/internal/office/xmlscan"
	"github.com/tieout/tieout/internal/sheet"
)

// These are far above what Excel allows: 65,490 styles and about 250 number formats.
const (
	maxStyles  = 1 << 18 // the rest are ignored
	maxFormats = 1 << 13
)

// cellFormat is an entry of the list that cells refer to.
type cellFormat struct{ numberFormat, font, indent int }

func (b *book) readStyles() error {
	codes, bold, formats := map[int]string{}, map[int]bool{}, []cellFormat(nil)
	if b.stylesPart != "" {
		err := b.scan(b.stylesPart, func(s *xmlscan.Scanner) error {
			for s.Child(1) {
				switch string(name(s)) {
				case "numFmts":
					eachChild(s, "numFmt", func() { codes[integer(s, "numFmtId", -1)] = unescape(s.AttrString("", "formatCode")) })
				case "fonts":
					bold = readBoldFonts(s)
				case "cellXfs":
					formats = readCellFormats(s)
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	if len(formats) == 0 {
		formats = []cellFormat{{}}
	}
	compiled := map[string]sheet.Style{}
	for _, f := range formats {
		code, custom := codes[f.numberFormat]
		if !custom {
			code = builtInFormat(f.numberFormat)
		} else if strings.EqualFold(code, "General") {
			code = ""
		}
		style, ok := compiled[code]
		if !ok {
			if len(compiled) == maxFormats {
				return opc.Damaged("it uses more than %d number formats", maxFormats)
			}
			style = sheet.NewStyle(code)
			compiled[code] = style
		}
		style.Bold, style.Indent = bold[f.font], f.indent
		b.styles = append(b.styles, style)
	}
	return nil
}

func readBoldFonts(s *xmlscan.Scanner) map[int]bool {
	bold := map[int]bool{}
	// Some writers wrap a font in mc:AlternateContent, so every child counts.
	for font, depth := 0, s.Depth(); s.Child(depth) && font < maxStyles; font++ {
		eachChild(s, "b", func() {
			value, stated := s.Attr("", "val")
			bold[font] = !stated || isTrue(value)
		})
	}
	return bold
}

func readCellFormats(s *xmlscan.Scanner) (formats []cellFormat) {
	for depth := s.Depth(); s.Child(depth) && len(formats) < maxStyles; {
		var f cellFormat
		// Where alternatives are offered, the fallback comes last and counts.
		for more := true; more; more = s.Next() && (s.Kind() != xmlscan.End || s.Depth() > depth+1) {
			if s.Kind() != xmlscan.Start {
				continue
			}
			switch string(name(s)) {
			case "xf":
				f = cellFormat{numberFormat: integer(s, "numFmtId", 0), font: integer(s, "fontId", 0)}
			case "alignment":
				f.indent = integer(s, "indent", 0)
			}
		}
		formats = append(formats, f)
	}
	return formats
}

// builtInFormat returns the code of a format that files give by number alone,
// as it is in the United States.
func builtInFormat(id int) string {
	codes := [...]string{
		1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00",
		5: `"$"#,##0_);\("$"#,##0\)`, 6: `"$"#,##0_);[Red]\("$"#,##0\)`,
		7: `"$"#,##0.00_);\("$"#,##0.00\)`, 8: `"$"#,##0.00_);[Red]\("$"#,##0.00\)`,
		9: "0%", 10: "0.00%", 11: "0.00E+00", 12: "# ?/?", 13: "# ??/??",
		14: "m/d/yyyy", 15: "d-mmm-yy", 16: "d-mmm", 17: "mmm-yy",
		18: "h:mm AM/PM", 19: "h:mm:ss AM/PM", 20: "h:mm", 21: "h:mm:ss", 22: "m/d/yyyy h:mm",
		37: `#,##0_);\(#,##0\)`, 38: `#,##0_);[Red]\(#,##0\)`, 39: `#,##0.00_);\(#,##0.00\)`, 40: `#,##0.00_);[Red]\(#,##0.00\)`,
		41: `_(* #,##0_);_(* \(#,##0\);_(* "-"_);_(@_)`,
		42: `_("$"* #,##0_);_("$"* \(#,##0\);_("$"* "-"_);_(@_)`,
		43: `_(* #,##0.00_);_(* \(#,##0.00\);_(* "-"??_);_(@_)`,
		44: `_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)`,
		45: "mm:ss", 46: "[h]:mm:ss", 47: "mm:ss.0", 48: "##0.0E+0", 49: "@",
	}
	// The rest are East Asian and Thai forms, which other installations show as these.
	switch {
	case 27 <= id && id <= 31, id == 36, 50 <= id && id <= 58, id == 71, id == 72, id == 81:
		id = 14
	case 32 <= id && id <= 35:
		id = 21
	case 59 <= id && id <= 68:
		id -= 58
	case id == 69, id == 70:
		id -= 57
	case 73 <= id && id <= 75:
		id -= 58
	case id == 76, id == 77:
		id -= 56
	case 78 <= id && id <= 80:
		id -= 33
	case id >= len(codes):
		id = 0
	}
	return codes[id]
}
