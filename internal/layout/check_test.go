package layout

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tieout/tieout/internal/office/officetest"
	"github.com/tieout/tieout/internal/office/opc"
	"github.com/tieout/tieout/internal/problem"
)

type scene struct {
	shapes string
	edits  []edit
}

func of(shapes ...any) scene { return scene{shapes: fmt.Sprint(shapes...)} }

func (s scene) with(part, old, replacement string) scene {
	s.edits = append(s.edits, edit{part, old, replacement})
	return s
}

func (s scene) check(t *testing.T) Report {
	t.Helper()
	report, err := Check(deckOf(t, s.shapes, s.edits...))
	if err != nil {
		t.Fatal(err)
	}
	return report
}

const (
	title, body = `type="title"`, `idx="1"`
	blueStyle   = `<p:style><a:fillRef idx="1"><a:srgbClr val="103060"/></a:fillRef><a:fontRef idx="minor"><a:schemeClr val="lt1"/></a:fontRef></p:style>`
	animation   = `<p:timing><p:spTgt spid="7"/></p:timing></p:sld>`
	morph       = `<p:transition><m:morph xmlns:m="urn:m"/></p:transition></p:sld>`
)

var (
	card, tall, whole       = at{100, 200, 200, 60}, at{100, 150, 200, 300}, at{0, 0, 960, 540}
	pale, navy, paper, mono = hex("DDE5F0"), hex("103060"), hex("FFFFFF"), font("Courier New")
)

// Each pair is a slide with one fault, and one much like it that has none.
func seeded() map[string]struct {
	want          string
	faulty, clean scene
} {
	onCard := func(s shape) scene { s.at, s.fill = card, s.fill+pale; return of(s) }
	label, other := shape{at: card, text: "Revenue rose"}, shape{at: card, text: "Costs fell again"}
	dark := func(s scene) scene {
		return s.with(masterPart, `<a:schemeClr val="bg1"/>`, `<a:srgbClr val="101820"/>`)
	}
	swapped := func(s scene) scene { return s.with(masterPart, `bg1="lt1" tx1="dk1"`, `bg1="dk1" tx1="lt1"`) }
	crowded, footer := table{at: at{100, 150, 400, 120}, rows: 4, text: words(6)}, shape{placeholder: `type="ftr" idx="11"`, text: "Private", run: `sz="800"`, look: hex("AAAAAA")}
	return map[string]struct {
		want          string
		faulty, clean scene
	}{
		"too many words":    {Overflow, onCard(shape{text: words(12)}), onCard(shape{text: words(4)})},
		"wide letters":      {Overflow, onCard(shape{text: strings.Repeat("WWW ", 12)}), onCard(shape{text: strings.Repeat("iii ", 12)})},
		"wide typeface":     {Overflow, onCard(shape{text: words(6), look: mono}), onCard(shape{text: words(6), look: font("Arial Narrow")})},
		"capitals":          {Overflow, onCard(shape{text: words(4), run: `cap="all" spc="500"`}), onCard(shape{text: words(4)})},
		"line spacing":      {Overflow, onCard(shape{text: lines(2), paragraph: `<a:pPr><a:lnSpc><a:spcPct val="200%"/></a:lnSpc></a:pPr>`}), onCard(shape{text: lines(2)})},
		"no wrapping":       {Overflow, onCard(shape{text: words(5), body: `wrap="none"`}), of(shape{at: card, text: words(5), body: `wrap="none"`})},
		"a broken figure":   {Overflow, onCard(shape{text: "$12,400,000.00", run: `sz="3200"`, look: mono}), onCard(shape{text: "$12.4M", run: `sz="3200"`, look: mono})},
		"a word in a star":  {Overflow, of(shape{at: at{100, 100, 80, 200}, fill: pale, form: "star5", text: "Profitability"}), of(shape{at: at{100, 100, 200, 200}, fill: pale, form: "star5", text: "Profitability"})},
		"not yet shrunk":    {Overflow, onCard(shape{text: lines(4), fitting: `<a:normAutofit/>`}), onCard(shape{text: lines(4), fitting: `<a:normAutofit fontScale="70000" lnSpcReduction="20000"/>`})},
		"does not grow":     {Overflow, onCard(shape{text: lines(5)}), onCard(shape{text: lines(5), fitting: `<a:spAutoFit/>`})},
		"one column":        {Overflow, onCard(shape{text: "a\nb\nc\nd"}), onCard(shape{text: "a\nb\nc\nd", body: `numCol="2"`})},
		"turned text":       {Overflow, of(shape{at: at{100, 100, 30, 300}, fill: pale, text: words(3)}), of(shape{at: at{100, 100, 30, 300}, fill: pale, text: words(3), body: `vert="vert270"`})},
		"an ellipse":        {Overflow, onCard(shape{text: words(3), run: `sz="2200"`, form: "ellipse"}), onCard(shape{text: words(3), run: `sz="2200"`})},
		"an unseen box":     {Overflow, of(shape{at: card, text: lines(6)}), of(shape{at: card, text: lines(3)})},
		"a long body":       {Overflow, of(shape{placeholder: body, text: lines(19)}), of(shape{placeholder: body, text: lines(9)})},
		"a long title":      {Overflow, of(shape{placeholder: title, text: words(22)}), of(shape{placeholder: title, text: words(7)})},
		"the master's size": {Overflow, of(shape{placeholder: body, text: lines(9)}).with(masterPart, `sz="2200"`, `sz="4000"`), of(shape{placeholder: body, text: lines(9)})},
		"into the next":     {Overflow, of(shape{at: at{100, 178, 200, 24}, text: lines(2)}, other), of(shape{at: at{100, 150, 200, 24}, text: lines(2)}, other)},
		"out of its card":   {Overflow, of(shape{at: card, fill: pale}, shape{at: card, text: lines(4), fitting: `<a:spAutoFit/>`}), of(shape{at: tall, fill: pale}, shape{at: card, text: lines(4), fitting: `<a:spAutoFit/>`})},
		"a shrunken group":  {Overflow, of(grouped(card, tall, "", "", shape{at: tall, fill: pale, text: lines(5)})), of(grouped(tall, card, "", "", shape{at: card, fill: pale, text: lines(5)}))},
		"a narrow column":   {Overflow, of(table{at: at{100, 150, 120, 60}, rows: 2, text: "1,234,567"}), of(table{at: at{100, 150, 120, 60}, rows: 2, text: "1,234,567", merged: true})},

		"little width":    {Overflow, of(shape{at: at{100, 100, 20, 30}, text: words(3)}), of(shape{at: at{100, 100, 0, 30}, text: words(3)})},
		"crossed margins": {Overflow, onCard(shape{text: "Note", body: `tIns="762000" bIns="0"`}), onCard(shape{text: "Note", body: `tIns="762000" bIns="762000"`})},

		"past the edge":    {OffSlide, of(shape{at: at{900, 200, 300, 40}, text: "Revenue rose"}), of(shape{at: at{800, 200, 300, 40}, text: "Revenue rose"})},
		"parked":           {OffSlide, of(shape{at: at{1000, 200, 300, 40}, text: "Next"}), of(shape{at: at{1000, 200, 30, 9}, text: words(9)}, shape{at: at{1000, 200, 300, 40}, text: "Next"}).with(slidePart, "</p:sld>", morph)},
		"a moved group":    {OffSlide, of(grouped(at{900, 0, 200, 60}, card, "", "", label)), of(grouped(card, at{900, 0, 200, 60}, "", "", shape{at: at{900, 0, 200, 60}, text: "Revenue rose"}))},
		"a flat group":     {OffSlide, of(grouped(at{900, 0, 200, 0}, at{100, 200, 200, 0}, "", "", label)), of(grouped(at{100, 0, 200, 0}, at{900, 200, 200, 0}, "", "", shape{at: at{900, 200, 200, 60}, text: label.text}))},
		"a flipped group":  {OffSlide, of(grouped(at{500, 0, 600, 60}, at{100, 200, 600, 60}, `flipH="1"`, "", label)), of(grouped(at{500, 0, 600, 60}, at{100, 200, 600, 60}, "", "", label))},
		"a turned group":   {OffSlide, of(grouped(at{100, 20, 200, 60}, card, `rot="5400000"`, "", label)), of(grouped(at{100, 20, 200, 60}, card, "", "", label))},
		"a turned shape":   {OffSlide, of(shape{at: at{-130, 200, 300, 40}, text: words(4)}), of(shape{at: at{-130, 200, 300, 40}, text: words(4), turn: `rot="16200000"`})},
		"a chart":          {OffSlide, of(chart(at{700, 150, 400, 300})), of(chart(at{565, 150, 400, 300}), picture(at{-50, -50, 600, 700}))},
		"a wide table":     {OffSlide, of(table{at: at{600, 150, 400, 60}, rows: 2, text: "1"}), of(table{at: at{500, 150, 400, 60}, rows: 2, text: "1"})},
		"rows that grow":   {TableHeight, of(table{at: at{100, 150, 400, 300}, rows: 10, text: words(5)}), of(table{at: at{100, 150, 800, 300}, rows: 10, text: words(5)})},
		"on to a footnote": {TableHeight, of(crowded, shape{at: at{100, 280, 400, 30}, text: "Source: accounts"}), of(crowded, shape{at: at{100, 460, 400, 30}, text: "Source: accounts"})},

		"text on text":      {Overlap, of(label, other), of(label, shape{at: card, text: "Costs", paragraph: `<a:pPr algn="r"/>`})},
		"not in turn":       {Overlap, of(label, other), of(label, other).with(slidePart, "</p:sld>", animation)},
		"not a shadow":      {Overlap, of(label, shape{at: at{120, 204, 200, 60}, text: label.text}), of(label, shape{at: at{101, 201, 200, 60}, text: label.text})},
		"behind a shape":    {Overlap, of(label, shape{at: at{150, 190, 200, 60}, fill: pale}), of(shape{at: at{150, 190, 200, 60}, fill: pale}, label)},
		"on the master's":   {Overlap, of(label).with(masterPart, "</p:spTree>", other.String()+"</p:spTree>"), of(label).with(masterPart, "</p:spTree>", other.String()+"</p:spTree>").with(slidePart, "<p:sld ", `<p:sld showMasterSp="0" `)},
		"a body on a chart": {Overlap, of(chart(at{0, 60, 500, 300}), shape{placeholder: body, text: lines(4)}), of(chart(at{0, 60, 500, 300}), label)},

		"pale on white":     {LowContrast, of(shape{at: card, text: "Note", look: hex("AAAAAA")}), of(shape{at: card, text: "Note", look: hex("707070")})},
		"a tint":            {LowContrast, of(shape{at: card, text: "Note", look: themed("bg1", `<a:lumMod val="85000"/>`)}), of(shape{at: card, text: "Note", look: themed("bg1", `<a:lumMod val="35000"/>`)})},
		"a dark master":     {LowContrast, dark(of(shape{placeholder: body, text: "Note"})), swapped(of(shape{placeholder: body, text: "Note"}))},
		"a dark card":       {LowContrast, of(shape{at: card, fill: navy}, label), of(shape{at: card, fill: themed("tx1", `<a:alpha val="10000"/>`)}, label)},
		"the layout's band": {LowContrast, of(shape{at: card, text: "Note", look: paper}), of(shape{at: card, text: "Note", look: paper}).with(layoutPart, "</p:spTree>", shape{at: tall, fill: navy}.String()+"</p:spTree>")},
		"a group's fill":    {LowContrast, of(grouped(card, card, "", navy, shape{at: card, fill: `<a:grpFill/>`, text: "Note"})), of(grouped(card, card, "", navy, label))},
		"a shape's style":   {LowContrast, of(shape{at: card, text: "Note", style: blueStyle, fill: pale}), of(shape{placeholder: title, text: "Note", style: blueStyle}).with(masterPart, "</p:spPr>", "<a:noFill/></p:spPr>")},
		"a gradient":        {LowContrast, of(shape{at: card, text: "Note", fill: gradient("000000", "103060")}), of(shape{at: card, text: "Note", fill: gradient("FFFFFF", "DDE5F0")})},
		"white on a colour": {LowContrast, of(shape{at: card, text: "Note", fill: hex("FFC000"), look: paper}), of(shape{at: card, text: "Note", fill: hex("ED7D31"), look: paper})},
		"a pale heading":    {LowContrast, of(shape{at: card, text: "Note", run: `sz="3200"`, look: hex("9DC3E6")}), of(shape{at: card, text: "Note", run: `sz="3200"`, look: hex("90C226")})},
		"vivid but small":   {LowContrast, of(shape{at: card, text: "Note", look: hex("F7B615")}), of(shape{at: card, text: "Note", run: `sz="2800"`, look: hex("F7B615")})},
		"vivid on dark":     {LowContrast, of(shape{at: card, text: "Note", run: `sz="3200"`, fill: hex("000000"), look: hex("0000FF")}), of(shape{at: card, text: "Note", run: `sz="3200"`, fill: hex("92D050"), look: paper})},
		"a faint footer":    {LowContrast, of(shape{placeholder: footer.placeholder, text: "Private", look: pale}), of(shape{placeholder: footer.placeholder, text: "Private", look: paper})},
		"no watermark":      {LowContrast, of(shape{at: tall, text: "01", look: pale}), of(shape{at: tall, text: "01", run: `sz="12000"`, look: pale}, label)},
		"a table's style":   {LowContrast, of(table{at: tall, rows: 3, text: "1", style: mediumStyle2Accent1, fill: pale}), of(table{at: tall, rows: 3, text: "1", style: mediumStyle2Accent1})},

		"tiny":            {SmallText, of(shape{at: card, text: "Note", run: `sz="800"`}), of(shape{at: card, text: "Note", run: `sz="900" baseline="30000"`}, footer)},
		"shrunk to fit":   {SmallText, onCard(shape{text: "Note", fitting: `<a:normAutofit fontScale="40000"/>`}), onCard(shape{text: "Note", fitting: `<a:normAutofit fontScale="70000"/>`})},
		"tiny by descent": {SmallText, of(shape{placeholder: body, text: "Note"}).with(masterPart, `sz="2200"`, `sz="600"`), of(shape{placeholder: body, text: "Note", run: `sz="1400"`}).with(masterPart, `sz="2200"`, `sz="600"`)},
		"tiny cells":      {SmallText, of(table{at: tall, rows: 3, text: "1", run: `sz="600"`}), of(table{at: tall, rows: 3, text: "1", run: `sz="1200"`})},

		"no title":    {EmptyTitle, of(shape{placeholder: title, text: " "}, label), of(shape{placeholder: body}, label)},
		"no headline": {EmptyTitle, of(shape{placeholder: title}, shape{at: card, text: "$3.6m", run: `sz="4000"`}), of(shape{placeholder: title}, shape{at: card, text: "Results", run: `sz="4000"`})},
		"no stand-in": {EmptyTitle, of(shape{placeholder: title}), of(shape{placeholder: title}, shape{at: at{48, 30, 400, 40}, text: "Results"})},
	}
}

func TestEverySeededFaultIsFoundAndNoCleanSlideIsFlagged(t *testing.T) {
	for name, c := range seeded() {
		t.Run(name, func(t *testing.T) {
			report := c.faulty.check(t)
			if kinds(report.Faults) != c.want || (len(report.Blocking()) == 0) != (c.want == Overlap || c.want == EmptyTitle) {
				t.Errorf("want one %s, got %+v", c.want, report.Faults)
			}
			if report = c.clean.check(t); len(report.Faults) > 0 {
				t.Errorf("the clean slide has %+v", report.Faults)
			}
		})
	}
}

func TestAFaultSaysWhereItIs(t *testing.T) {
	report := of(shape{placeholder: title, text: "Results"}, table{at: tall, rows: 2, text: "41", look: hex("CCCCCC")}).check(t)
	got, _ := json.Marshal(report.Faults)
	want := `[{"kind":"contrast","blocking":true,"slide":1,"part":"ppt/slides/slide1.xml","paragraph":1,"shape":"Frame","where":"slide 1, Frame, row 1, column 1 (\"41\")",` +
		`"message":"#CCCCCC text on #FFFFFF is hard to read: its contrast is 1.6:1, and should be at least 3:1; likewise in 3 other cells",` +
		`"hint":"change the colour of the text, or of what is behind it"}]`
	if string(got) != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestATypedFooterIsJudgedAsAFooter(t *testing.T) {
	note := func(top int, text string) string {
		return shape{at: at{48, top, 400, 24}, text: text, run: `sz="800"`, look: hex("AAAAAA")}.String()
	}
	for name, c := range map[string]struct{ first, second, want string }{
		"on each slide": {note(510, "Private, page 1"), note(510, "Private, page 2"), ""},
		"other words":   {note(510, "Source: accounts"), note(510, "Source: budget"), "contrast contrast"},
		"in the middle": {note(300, "Private"), note(300, "Private"), "small_text contrast small_text contrast"},
	} {
		pkg, _ := opc.Open(officetest.Pptx(officetest.Slide{Layout: "Title and Content"}, officetest.Slide{Layout: "Title and Content"}))
		parts := map[string][]byte{}
		for part, shapes := range map[string]string{slidePart: c.first, "ppt/slides/slide2.xml": c.second} {
			empty, _ := pkg.Read(part)
			parts[part] = []byte(strings.Replace(string(empty), "</p:spTree>", shapes+"</p:spTree>", 1))
		}
		data, _ := pkg.Rewrite(parts)
		if report, err := Check(data); err != nil || kinds(report.Faults) != c.want {
			t.Errorf("%s: %+v, %v", name, report.Faults, err)
		}
	}
}

func TestGuidelinesAreAdvice(t *testing.T) {
	if report := of(shape{at: card, text: "Note", run: `sz="1000"`, look: hex("888888")}).check(t); len(report.Faults) > 0 || kinds(report.Advice) != "small_text contrast" {
		t.Errorf("%+v", report)
	}
}

func TestWhatIsBorderlineIsAdviceExceptOnANewSlide(t *testing.T) {
	empty, centred := shape{placeholder: title}, shape{at: at{280, 300, 400, 40}, text: "Thank you", paragraph: `<a:pPr algn="ctr"/>`}
	heading, band := shape{at: at{48, 30, 400, 40}, text: "Results"}, shape{placeholder: title, text: "Outlook", fill: pale}
	for name, c := range map[string]struct {
		kind              string
		borderline, plain scene
	}{
		"nearly 9 pt":        {SmallText, of(shape{at: card, text: "Note", run: `sz="890"`}), of(shape{at: card, text: "Note", run: `sz="840"`})},
		"a source note":      {SmallText, of(shape{at: at{48, 500, 400, 24}, text: "Source", run: `sz="800"`}), of(shape{at: at{48, 500, 400, 24}, text: "Source", run: `sz="700"`})},
		"nearly 3:1":         {LowContrast, of(shape{at: card, text: "Note", look: hex("999999")}), of(shape{at: card, text: "Note", look: hex("A6A6A6")})},
		"a large tint":       {LowContrast, of(shape{at: card, text: "Note", look: hex("8FAADC")}), of(shape{at: card, text: "Note", run: `sz="1200"`, look: hex("8FAADC")})},
		"white on a tint":    {LowContrast, of(shape{at: card, text: "Note", run: `sz="1200"`, fill: hex("FF99CC"), look: paper}), of(shape{at: card, text: "Note", run: `sz="1200"`, fill: hex("B0B0B0"), look: paper})},
		"a grey heading":     {LowContrast, of(shape{at: card, text: "Note", run: `sz="2400"`, look: hex("A6A6A6")}), of(shape{at: card, text: "Note", run: `sz="2400"`, look: hex("BFBFBF")})},
		"a gold heading":     {LowContrast, of(shape{at: card, text: "Note", run: `sz="2400"`, look: hex("FFC000")}), of(shape{at: card, text: "Note", run: `sz="2400"`, look: hex("FFFF00")})},
		"a page number":      {LowContrast, of(shape{placeholder: `type="ftr" idx="11"`, text: "12", run: `sz="1200"`, look: pale}), of(shape{at: card, text: "12", look: pale})},
		"into empty room":    {Overflow, of(shape{at: at{100, 100, 200, 200}, text: lines(12)}), of(shape{at: at{100, 100, 200, 200}, text: lines(16)})},
		"to the very foot":   {Overflow, of(shape{at: at{100, 240, 200, 200}, text: lines(12)}), of(shape{at: at{100, 275, 200, 200}, text: lines(12)})},
		"an old heading":     {Overlap, of(heading, band), of(heading, shape{at: at{40, 20, 500, 70}, fill: pale})},
		"the master's words": {EmptyTitle, of(empty).with(masterPart, "</p:spTree>", heading.String()+"</p:spTree>"), of(empty).with(masterPart, "</p:spTree>", shape{at: card, text: "Results"}.String()+"</p:spTree>")},
		"a heading below it": {EmptyTitle, of(empty, shape{at: at{48, 108, 400, 30}, text: "Results", run: `sz="2400"`}), of(empty, shape{at: at{48, 108, 400, 30}, text: "Results"})},
		"one centred line":   {EmptyTitle, of(empty, centred), of(empty, centred, shape{at: card, text: "Note"})},
	} {
		report := c.borderline.check(t)
		fresh, err := CheckNew(deckOf(t, c.borderline.shapes, c.borderline.edits...))
		if len(report.Faults) > 0 || kinds(report.Advice) != c.kind || len(Report{Faults: report.Advice}.Blocking()) > 0 || err != nil || kinds(fresh.Faults) != c.kind {
			t.Errorf("%s: %+v, and on a new slide %+v, %v", name, report, fresh.Faults, err)
		}
		if report := c.plain.check(t); kinds(report.Faults) != c.kind {
			t.Errorf("%s: the plain fault gives %+v", name, report)
		}
	}
}

func TestWhatCannotBeJudgedIsListed(t *testing.T) {
	unseen := shape{at: card, text: "Note", look: paper}
	for want, s := range map[string]scene{
		"on a picture":       of(picture(whole), unseen),
		"does not define":    of(table{at: tall, rows: 1, text: "1", look: paper, style: "{0}"}),
		"does not say where": of(grouped(card, at{0, 0, 0, 60}, "", "", shape{at: at{-900, 0, 200, 60}, text: "Note"})),
		"inside charts":      of(chart(tall)),
		"WordArt":            of(shape{at: card, text: words(40), fitting: `<a:prstTxWarp prst="textArchUp"/>`}),
		"hidden":             of(unseen).with(slidePart, "<p:sld ", `<p:sld show="0" `),
		"more than 5000":     of(strings.Repeat(picture(card), maxItems+1)),
	} {
		if report := s.check(t); len(report.Faults) > 0 || len(report.NotChecked) != 1 || !strings.Contains(report.NotChecked[0].What, want) {
			t.Errorf("%s: %+v", want, report)
		}
	}
}

func TestWorsened(t *testing.T) {
	boxed := func(text string) scene { return of(shape{at: card, fill: pale, text: text}) }
	cells := func(text string) scene { return of(table{at: at{100, 150, 160, 60}, rows: 2, text: text, look: mono}) }
	for name, c := range map[string]struct {
		before, after scene
		want          string
	}{
		"still fits":      {boxed(words(2)), boxed(words(4)), ""},
		"no longer fits":  {boxed(words(4)), boxed(words(12)), Overflow},
		"never did":       {boxed(lines(5) + " 1"), boxed(lines(5) + " 12"), ""},
		"fits even less":  {boxed(words(12)), boxed(words(20)), Overflow},
		"fits better":     {boxed(words(20)), boxed(words(12)), ""},
		"an unseen box":   {of(shape{at: card, text: lines(2)}), of(shape{at: card, text: lines(3)}), Overflow},
		"a figure breaks": {cells("99,999"), cells("100,000"), Overflow},
	} {
		faults, err := Worsened(deckOf(t, c.before.shapes), deckOf(t, c.after.shapes))
		if err != nil || kinds(faults) != c.want {
			t.Errorf("%s: %+v, %v", name, faults, err)
		}
	}
}

// Whoever fits text with Font must never be refused by Check.
func TestWhatFontFitsIsNoFault(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		f := Font{Name: rapid.SampledFrom([]string{"Calibri", "Georgia", "Aptos"}).Draw(r, "name"), Size: float64(rapid.IntRange(9, 20).Draw(r, "size"))}
		text, width := rapid.StringMatching(`([A-Za-z0-9é,$%-]{1,9} ){1,30}`).Draw(r, "text"), rapid.IntRange(220, 800).Draw(r, "width")
		box := at{10, 0, width, int(float64(len(f.Wrap(text, float64(width)-14.4)))*f.LineHeight() + 8.2)}
		s := of(shape{at: box, fill: pale, text: text, run: fmt.Sprintf(`sz="%.0f00"`, f.Size), look: font(f.Name)})
		if report := s.check(t); len(report.Faults) > 0 && box[3] <= 540 {
			r.Fatalf("%+v", report.Faults)
		}
	})
}

func TestRefusals(t *testing.T) {
	if _, err := Check(deckOf(t, strings.Repeat(shape{at: card, text: words(9)}.String(), 2600))); problem.Code(err) != "too_large" {
		t.Errorf("a heap of shapes gives %v", err)
	}
	for want, data := range map[string][]byte{
		"not_office": officetest.Docx(officetest.Para("A report")),
		"empty_file": nil,
		"damaged":    deckOf(t, "<p:sp>"),
		"too_large":  deckOf(t, shape{at: card, text: words(600_000)}.String()),
	} {
		if _, err := Check(data); problem.Code(err) != want {
			t.Errorf("want %s, got %v", want, err)
		}
	}
}

func FuzzCheck(f *testing.F) {
	for _, c := range seeded() {
		f.Add(c.faulty.shapes)
	}
	pkg, _ := opc.Open(deckOf(f, "<here/>"))
	empty, _ := pkg.Read(slidePart)
	f.Fuzz(func(t *testing.T, shapes string) {
		data, _ := pkg.Rewrite(map[string][]byte{slidePart: []byte(strings.Replace(string(empty), "<here/>", shapes, 1))})
		report, err := Check(data)
		if err != nil && problem.Code(err) == "" {
			t.Fatalf("the error has no code: %v", err)
		}
		if text := fmt.Sprint(report.Faults); strings.Contains(text, "NaN pt") || strings.Contains(text, "Inf pt") {
			t.Fatal(text)
		}
	})
}

func TestAbsurdNumbersAreSurvived(t *testing.T) {
	number, absurd := regexp.MustCompile(`="\d+"`), []string{"0", "-1", "1", "-9000000", "12000000000", "NaN", ""}
	n, scenes := 0, seeded()
	for _, name := range slices.Sorted(maps.Keys(scenes)) {
		for every := 2; every <= 4; every++ {
			shapes := number.ReplaceAllStringFunc(scenes[name].faulty.shapes, func(stated string) string {
				if n++; n%every != 0 {
					return stated
				}
				return `="` + absurd[n%len(absurd)] + `"`
			})
			if text := fmt.Sprint(of(shapes).check(t).Faults); strings.Contains(text, "NaN") || strings.Contains(text, "Inf") {
				t.Errorf("%s: %s", name, text)
			}
		}
	}
}
