package compose

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/tieout/tieout/internal/sheet/a1"
)

// Chart is a native chart. Its data is stored twice, as Office stores it: in
// the chart, and in a workbook that is embedded with it.
type Chart struct {
	Kind ChartKind
	// Title stands above it, AxisTitle beside its values, and Description is its alternative text.
	Title, AxisTitle, Description string
	// Categories are all strings, all numbers or all times.
	Categories []any
	// Groups, if given, are a level above Categories. A group runs on over those that are "".
	Groups []string
	Series []Series
	// Format is the number format of the values, and CategoryFormat that of
	// categories which are numbers or times. Times without one show as Mar-26.
	Format, CategoryFormat string
	// Labels prints each point's value.
	Labels bool
	// Turn is how many degrees clockwise from the top a pie's first slice starts.
	Turn int
	// Min and Max fix the ends of the value axis.
	Min, Max *float64
	// Link is the address of a workbook outside the file, in place of the embedded one.
	Link string
	// Mark, from [Mark], finds the chart's part in the finished file.
	Mark string
}

// Series is one line, or one colour of bars.
type Series struct {
	Name string
	// Values are as in [Sheet.Rows], one for each category: a number, nil for a
	// gap, or a [Cell] whose formula the embedded workbook is to have.
	Values []any
	// Labels are typed on the first points, in place of their values. Any may be "".
	Labels []string
}

// ChartKind is how a chart is drawn.
type ChartKind uint8

// The kinds of chart.
const (
	Columns ChartKind = iota
	StackedColumns
	Lines
	Pie
	// Bars lie on their side, with the first category at the top.
	Bars
)

const chartNS = schemas + "drawingml/2006/chart"

// addChart stores a chart with its workbook, and returns the element that shows it in some room. Size is that of its small text, in points.
func (h host) addChart(c Chart, colours palette, room box, size float64) string {
	a := h.archive
	name := h.newPart("charts/chart%d.xml")
	inner := newArchive(workbookMain)
	inner.stored = true
	book, err := c.workbook().write(inner)
	if err != nil {
		a.fail(fmt.Errorf("the chart %q: %w", unmarked(c.Title), err))
		return ""
	}
	if c.Link == "" {
		embedded := h.newPart("embeddings/Microsoft_Excel_Sheet%d.xlsx")
		a.put(embedded, officeType+"spreadsheetml.sheet", string(book))
		a.relate(name, "package", embedded)
	} else {
		a.addRelation(name, relation{kind: relationNS + "/oleObject", target: c.Link})
	}
	w := chartWriter{Chart: c, colours: colours, room: room, size: size}
	w.space()
	a.add(name, "drawingml.chart", w.String())
	return `<a:graphicData uri="` + chartNS + `"><c:chart xmlns:c="` + chartNS + `" xmlns:r="` + relationNS + `" r:id="` + a.relate(h.part, "chart", name) + `"/></a:graphicData>`
}

// levels is how many columns the categories take.
func (c Chart) levels() int { return 1 + min(len(c.Groups), 1) }

func (c Chart) hasDates() bool {
	return slices.ContainsFunc(c.Categories, func(v any) bool { _, is := v.(time.Time); return is })
}

func (c Chart) categoryFormat() string {
	if c.hasDates() {
		return cmp.Or(c.CategoryFormat, "mmm-yy")
	}
	return c.CategoryFormat
}

func asCell(value any, format string) Cell {
	c, ok := value.(Cell)
	if !ok {
		c = Cell{Value: value}
	}
	c.Format = cmp.Or(c.Format, format)
	return c
}

// workbook has a row for each category and a column for each series.
func (c Chart) workbook() Workbook {
	rows := make([][]any, 1+len(c.Categories))
	for i := range rows {
		rows[i] = make([]any, c.levels()+len(c.Series))
	}
	for i, category := range c.Categories {
		if i < len(c.Groups) && c.Groups[i] != "" {
			rows[1+i][0] = c.Groups[i]
		}
		rows[1+i][c.levels()-1] = asCell(category, c.categoryFormat())
	}
	for n, s := range c.Series {
		if s.Name != "" {
			rows[0][c.levels()+n] = s.Name
		}
		for i, value := range s.Values[:min(len(s.Values), len(c.Categories))] {
			rows[1+i][c.levels()+n] = asCell(value, c.Format)
		}
	}
	return Workbook{Sheets: []Sheet{{Name: "Sheet1", Rows: rows}}}
}

type chartWriter struct {
	markup
	Chart
	colours palette
	room    box
	size    float64
}

func (w *chartWriter) space() {
	w.add(`<c:chartSpace xmlns:c="` + chartNS + `" xmlns:a="` + schemas + `drawingml/2006/main" xmlns:r="` + relationNS + `">` + w.Mark)
	w.add(`<c:roundedCorners val="0"/><c:chart>`)
	w.title(w.Title, look{size: w.size + 2, bold: true, colour: w.colours.text})
	w.add(`<c:autoTitleDeleted val="` + map[bool]string{true: "1", false: "0"}[w.Title == ""] + `"/><c:plotArea><c:layout/>`)
	w.plot()
	w.add(`<c:spPr><a:noFill/></c:spPr></c:plotArea>`)
	if w.Kind == Pie && w.room.width > 1.25*w.room.height {
		w.add(`<c:legend><c:legendPos val="r"/><c:overlay val="0"/></c:legend>`)
	} else if w.Kind == Pie || len(w.Series) > 1 {
		w.add(`<c:legend><c:legendPos val="b"/><c:overlay val="0"/></c:legend>`)
	}
	w.add(`<c:plotVisOnly val="1"/><c:dispBlanksAs val="gap"/></c:chart><c:spPr>` + cmp.Or(w.colours.panel.fill(), `<a:noFill/>`) + `<a:ln><a:noFill/></a:ln></c:spPr>`)
	w.add(w.textIn(w.colours.text) + `<c:externalData r:id="rId1"><c:autoUpdate val="0"/></c:externalData></c:chartSpace>`)
}

func (w *chartWriter) textIn(colour paint) string {
	return fmt.Sprintf(`<c:txPr><a:bodyPr wrap="none"/><a:lstStyle/><a:p><a:pPr><a:defRPr sz="%.0f">%s</a:defRPr></a:pPr></a:p></c:txPr>`, w.size*100, colour.fill())
}

func (w *chartWriter) title(text string, l look) {
	l.regular = !l.bold
	w.addIf(text != "", `<c:title>`+richText(l, text)+`<c:overlay val="0"/></c:title>`)
}

func (w *chartWriter) plot() {
	const bars, axes = `<c:barDir val="%s"/><c:grouping val="%s"/><c:varyColors val="0"/>`, `<c:axId val="1"/><c:axId val="2"/>`
	element, before, after := "barChart", "", `<c:gapWidth val="60"/><c:overlap val="-5"/>`+axes
	switch w.Kind {
	case Columns:
		before = fmt.Sprintf(bars, "col", "clustered")
	case Bars:
		before = fmt.Sprintf(bars, "bar", "clustered")
	case StackedColumns:
		before, after = fmt.Sprintf(bars, "col", "stacked"), `<c:gapWidth val="60"/><c:overlap val="100"/>`+axes
	case Lines:
		element, before, after = "lineChart", `<c:grouping val="standard"/><c:varyColors val="0"/>`, `<c:marker val="1"/>`+axes
	case Pie:
		element, before, after = "pieChart", `<c:varyColors val="1"/>`, fmt.Sprintf(`<c:firstSliceAng val="%d"/>`, w.Turn)
	}
	w.addf(`<c:%s>%s`, element, before)
	for n, s := range w.Series {
		w.series(n, s)
	}
	w.addf(`%s</c:%s>`, after, element)
	if w.Kind != Pie {
		w.axes()
	}
}

func (w *chartWriter) series(n int, s Series) {
	col := w.levels() + n
	w.addf(`<c:ser><c:idx val="%[1]d"/><c:order val="%[1]d"/>`, n)
	if s.Name != "" {
		w.addf(`<c:tx><c:strRef><c:f>Sheet1!%s</c:f><c:strCache><c:ptCount val="1"/>%s</c:strCache></c:strRef></c:tx>`, fixedAddress(0, col), points([]any{s.Name}))
	}
	colour := w.colours.series(n)
	switch fill := colour.fill(); w.Kind {
	case Lines:
		w.add(`<c:spPr><a:ln w="31750" cap="rnd">` + fill + `</a:ln></c:spPr>`)
		w.add(`<c:marker><c:symbol val="circle"/><c:size val="6"/><c:spPr>` + fill + `<a:ln>` + fill + `</a:ln></c:spPr></c:marker>`)
	case Pie:
		for i := range w.Categories {
			w.addf(`<c:dPt><c:idx val="%d"/><c:spPr>%s<a:ln w="12700">%s</a:ln></c:spPr></c:dPt>`, i, w.colours.series(i).fill(), rgb(w.colours.ground).fill())
		}
	default:
		w.add(`<c:spPr>` + fill + `</c:spPr><c:invertIfNegative val="0"/>`)
	}
	w.dataLabels(s.Labels, colour)
	w.add(`<c:cat>` + w.categories() + `</c:cat>`)
	w.add(`<c:val>` + w.numbers(col, w.Format, s.Values[:min(len(s.Values), len(w.Categories))]) + `</c:val>`)
	w.addIf(w.Kind == Lines, `<c:smooth val="0"/>`)
	w.add(`</c:ser>`)
}

func (w *chartWriter) dataLabels(typed []string, under paint) {
	const showing = `<c:showLegendKey val="0"/><c:showVal val="%t"/><c:showCatName val="0"/><c:showSerName val="0"/>` +
		`<c:showPercent val="0"/><c:showBubbleSize val="0"/>`
	w.add(`<c:dLbls>`)
	for i, text := range typed {
		if text != "" {
			w.addf(`<c:dLbl><c:idx val="%d"/>%s`+showing+`</c:dLbl>`, i, richText(look{}, text), true)
		}
	}
	if w.Labels {
		position, colour := "outEnd", w.colours.text
		switch w.Kind {
		case StackedColumns:
			position, colour = "ctr", legibleOn(under.rgb)
		case Lines:
			position = "t"
		default:
		}
		w.addf(`<c:numFmt formatCode="%s" sourceLinked="0"/><c:spPr><a:noFill/></c:spPr>%s<c:dLblPos val="%s"/>`, escape(cmp.Or(w.Format, "General")), w.textIn(colour), position)
	}
	w.addf(showing+`</c:dLbls>`, w.Labels)
}

func richText(l look, text string) string {
	return `<c:tx><c:rich><a:bodyPr/><a:lstStyle/>` + l.paragraph("", Run{Text: text}) + `</c:rich></c:tx>`
}

func fixedAddress(row, col int) string {
	return string(a1.Corner{Row: row, Col: col, FixedRow: true, FixedCol: true}.Append(nil))
}

// reference names the cells under the headings of some columns.
func (w *chartWriter) reference(left, right int) string {
	return fmt.Sprintf(`<c:f>Sheet1!%s:%s</c:f>`, fixedAddress(1, left), fixedAddress(max(len(w.Categories), 1), right))
}

func (w *chartWriter) count() string { return fmt.Sprintf(`<c:ptCount val="%d"/>`, len(w.Categories)) }

func (w *chartWriter) numbers(col int, format string, values []any) string {
	return `<c:numRef>` + w.reference(col, col) + `<c:numCache><c:formatCode>` + escape(cmp.Or(format, "General")) + `</c:formatCode>` +
		w.count() + points(values) + `</c:numCache></c:numRef>`
}

func (w *chartWriter) categories() string {
	if len(w.Groups) > 0 {
		var groups []any
		for _, group := range w.Groups[:min(len(w.Groups), len(w.Categories))] {
			groups = append(groups, group)
		}
		return `<c:multiLvlStrRef>` + w.reference(0, 1) + `<c:multiLvlStrCache>` + w.count() +
			`<c:lvl>` + points(w.Categories) + `</c:lvl><c:lvl>` + points(groups) + `</c:lvl></c:multiLvlStrCache></c:multiLvlStrRef>`
	}
	if slices.ContainsFunc(w.Categories, func(v any) bool { _, isText := v.(string); return isText }) {
		return `<c:strRef>` + w.reference(0, 0) + `<c:strCache>` + w.count() + points(w.Categories) + `</c:strCache></c:strRef>`
	}
	return w.numbers(0, w.categoryFormat(), w.Categories)
}

// points leaves out the values that are nil or "".
func points(values []any) string {
	var m markup
	for i, value := range values {
		// With a formula, text is saved as itself. The workbook has refused any value that cannot be saved.
		_, saved, _ := new(workbookWriter).savedValue(Cell{Value: asCell(value, "").Value, Formula: "="})
		m.addIf(saved != "", fmt.Sprintf(`<c:pt idx="%d"><c:v>%s</c:v></c:pt>`, i, saved))
	}
	return m.String()
}

// axes leaves out the scale and its gridlines where each bar prints its value.
func (w *chartWriter) axes() {
	const ticks = `<c:numFmt formatCode="%s" sourceLinked="0"/><c:majorTickMark val="none"/><c:minorTickMark val="none"/><c:tickLblPos val="%s"/>`
	faint := `<c:spPr><a:ln w="6350">` + w.colours.rule.fill() + `</a:ln></c:spPr>`
	kind, unit, order, sides, crosses := "catAx", "", "minMax", "bl", "autoZero"
	if w.hasDates() {
		kind = "dateAx"
		if w.categoryFormat() == "mmm-yy" {
			unit = `<c:baseTimeUnit val="months"/>`
		}
	}
	if w.Kind == Bars {
		order, sides, crosses = "maxMin", "lb", "max"
	}
	w.addf(`<c:%s><c:axId val="1"/><c:scaling><c:orientation val="%s"/></c:scaling><c:delete val="0"/><c:axPos val="%c"/>`, kind, order, sides[0])
	w.addf(ticks, escape(cmp.Or(w.categoryFormat(), "General")), "low")
	w.addf(`%s<c:crossAx val="2"/><c:crosses val="autoZero"/>%s</c:%s>`, faint, unit, kind)

	w.add(`<c:valAx><c:axId val="2"/><c:scaling><c:orientation val="minMax"/>`)
	if w.Max != nil {
		w.addf(`<c:max val="%s"/>`, number(*w.Max))
	}
	if w.Min != nil {
		w.addf(`<c:min val="%s"/>`, number(*w.Min))
	}
	w.addf(`</c:scaling><c:delete val="0"/><c:axPos val="%c"/>`, sides[1])
	scale := "none"
	if !w.Labels || w.Kind == Lines || w.Kind == StackedColumns {
		w.add(`<c:majorGridlines>` + faint + `</c:majorGridlines>`)
		scale = "nextTo"
	}
	w.title(w.AxisTitle, look{size: w.size, colour: w.colours.muted})
	w.addf(ticks, escape(cmp.Or(w.Format, "General")), scale)
	w.addf(`<c:spPr><a:ln><a:noFill/></a:ln></c:spPr>%s<c:crossAx val="1"/><c:crosses val="%s"/><c:crossBetween val="between"/></c:valAx>`, w.textIn(w.colours.muted), crosses)
}
