package layout

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tieout/tieout/internal/office/officetest"
	"github.com/tieout/tieout/internal/office/opc"
)

// The parts of a deck of one slide, 960 by 540 points, with dark text on white.
const (
	slidePart  = "ppt/slides/slide1.xml"
	masterPart = "ppt/slideMasters/slideMaster1.xml"
	layoutPart = "ppt/slideLayouts/slideLayout2.xml"
)

// An edit replaces the first old in a part.
type edit struct{ part, old, new string }

// deckOf returns a deck whose one slide has these shapes.
func deckOf(t testing.TB, shapes string, edits ...edit) []byte {
	t.Helper()
	pkg, err := opc.Open(officetest.Pptx(officetest.Slide{Layout: "Title and Content"}))
	if err != nil {
		t.Fatal(err)
	}
	parts := map[string][]byte{}
	for _, e := range append([]edit{{slidePart, "</p:spTree>", shapes + "</p:spTree>"}}, edits...) {
		if parts[e.part] == nil {
			if parts[e.part], err = pkg.Read(e.part); err != nil {
				t.Fatal(err)
			}
		}
		if !strings.Contains(string(parts[e.part]), e.old) {
			t.Fatalf("%s has no %s", e.part, e.old)
		}
		parts[e.part] = []byte(strings.Replace(string(parts[e.part]), e.old, e.new, 1))
	}
	data, err := pkg.Rewrite(parts)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// at is a left, top, width and height in points.
type at [4]int

func (r at) xml(offset, extent string) string {
	return fmt.Sprintf(`<a:%s x="%d" y="%d"/><a:%s cx="%d" cy="%d"/>`, offset, r[0]*emuPerPoint, r[1]*emuPerPoint, extent, r[2]*emuPerPoint, r[3]*emuPerPoint)
}

// A shape's fields are XML, but for its place and its text, which has a paragraph to a line.
type shape struct {
	at
	text                                                                      string
	placeholder, turn, form, fill, style, body, fitting, paragraph, run, look string
}

func (s shape) String() string {
	var b strings.Builder
	if s.placeholder != "" {
		s.placeholder = "<p:ph " + s.placeholder + "/>"
	}
	fmt.Fprintf(&b, `<p:sp><p:nvSpPr><p:cNvPr id="7" name="Shape"/><p:cNvSpPr/><p:nvPr>%s</p:nvPr></p:nvSpPr><p:spPr>`, s.placeholder)
	if s.at != (at{}) {
		fmt.Fprintf(&b, `<a:xfrm %s>%s</a:xfrm>`, s.turn, s.xml("off", "ext"))
	}
	if s.form != "" {
		fmt.Fprintf(&b, `<a:prstGeom prst="%s"/>`, s.form)
	}
	fmt.Fprintf(&b, `%s</p:spPr>%s<p:txBody><a:bodyPr %s>%s</a:bodyPr>`, s.fill, s.style, s.body, s.fitting)
	for line := range strings.SplitSeq(s.text, "\n") {
		fmt.Fprintf(&b, `<a:p>%s<a:r><a:rPr %s>%s</a:rPr><a:t>%s</a:t></a:r></a:p>`, s.paragraph, s.run, s.look, line)
	}
	return b.String() + `</p:txBody></p:sp>`
}

func hex(value string) string { return `<a:solidFill><a:srgbClr val="` + value + `"/></a:solidFill>` }

func themed(name, changes string) string {
	return `<a:solidFill><a:schemeClr val="` + name + `">` + changes + `</a:schemeClr></a:solidFill>`
}

func gradient(from, to string) string {
	return `<a:gradFill><a:gsLst><a:gs pos="0"><a:srgbClr val="` + from + `"/></a:gs><a:gs pos="100000"><a:srgbClr val="` + to + `"/></a:gs></a:gsLst></a:gradFill>`
}

func font(name string) string { return `<a:latin typeface="` + name + `"/>` }

func grouped(outside, inside at, turn, fill string, shapes ...any) string {
	return `<p:grpSp><p:nvGrpSpPr><p:cNvPr id="8" name="Group"/></p:nvGrpSpPr><p:grpSpPr><a:xfrm ` + turn + `>` +
		outside.xml("off", "ext") + inside.xml("chOff", "chExt") + `</a:xfrm>` + fill + `</p:grpSpPr>` + fmt.Sprint(shapes...) + `</p:grpSp>`
}

func graphic(place at, content string) string {
	return `<p:graphicFrame><p:nvGraphicFramePr><p:cNvPr id="9" name="Frame"/></p:nvGraphicFramePr><p:xfrm>` + place.xml("off", "ext") +
		`</p:xfrm><a:graphic><a:graphicData>` + content + `</a:graphicData></a:graphic></p:graphicFrame>`
}

func chart(place at) string { return graphic(place, `<c:chart xmlns:c="urn:chart"/>`) }

func picture(place at) string {
	return `<p:pic><p:nvPicPr><p:cNvPr id="10" name="Picture"/></p:nvPicPr><p:spPr><a:xfrm>` + place.xml("off", "ext") + `</a:xfrm></p:spPr></p:pic>`
}

// A table has two like columns, and one text in every cell.
type table struct {
	at
	rows                         int
	text, style, run, look, fill string
	// merged makes each row one cell.
	merged bool
}

func (t table) String() string {
	column := fmt.Sprintf(`<a:gridCol w="%d"/>`, t.at[2]*emuPerPoint/2)
	content := fmt.Sprintf(`><a:txBody><a:p><a:r><a:rPr %s>%s</a:rPr><a:t>%s</a:t></a:r></a:p></a:txBody><a:tcPr>%s</a:tcPr></a:tc>`, t.run, t.look, t.text, t.fill)
	cells := `<a:tc` + content + `<a:tc` + content
	if t.merged {
		cells = `<a:tc gridSpan="2"` + content + `<a:tc hMerge="1"` + content
	}
	row := fmt.Sprintf(`<a:tr h="%d">%s</a:tr>`, t.at[3]*emuPerPoint/t.rows, cells)
	return graphic(t.at, `<a:tbl><a:tblPr firstRow="1" bandRow="1"><a:tableStyleId>`+t.style+`</a:tableStyleId></a:tblPr><a:tblGrid>`+
		column+column+`</a:tblGrid>`+strings.Repeat(row, t.rows)+`</a:tbl>`)
}

func words(n int) string { return strings.TrimSpace(strings.Repeat("revenue ", n)) }
func lines(n int) string { return strings.TrimSpace(strings.Repeat("Revenue rose\n", n)) }

func kinds(faults []Fault) string {
	var all []string
	for _, f := range faults {
		all = append(all, f.Kind)
	}
	return strings.Join(all, " ")
}
