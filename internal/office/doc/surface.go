package doc

import (
	"strconv"
	"strings"

	"github.com/tieout/tieout/internal/figure"
)

// Form is the way in which a file stores a paragraph. Whatever its form, a
// paragraph is changed by an [Edit] to its text.
type Form uint8

// The forms of a paragraph.
const (
	// Prose is the text of a page, a slide or their notes.
	Prose Form = iota
	// ChartText is a chart's title, an axis title, a typed data label or a text box on a chart.
	ChartText
	// Description is the alternative text of a picture, chart or shape.
	Description
	// Label is a chart's category or series name, or a workbook's cell of text
	// or date, as it is shown. A date stays a date when its text is edited.
	Label
	// Number is a chart's point or a workbook's typed number. Its text has all
	// its digits, a point and no grouping, whatever its format: see [NumberText].
	Number
)

// Datum says which point or cell a Label or Number is.
type Datum struct {
	// Value is the stored number of a Number, or of a Label that is a number or date.
	Value float64
	// DateFormat is the format of a Label that is a date, or "".
	DateFormat string
	// Series and Category name a chart's point, and Point is its index in the
	// series, from 0. A series' name has the Point -1, and a category no Series.
	Series, Category string
	Point            int
	// Measure is X, Y or size in a chart whose points have several numbers, or "".
	Measure string
	// Calculated says that its cell in the chart's own workbook is a formula.
	// OutOfStep, unless it is "", says that the cell holds something else.
	// Neither is set if that workbook is large.
	Calculated bool
	OutOfStep  string
	// Sheet and Cell are the address, in a file that is a workbook.
	Sheet, Cell string
}

// Plot is a chart whose data was read.
//
// Its data is in tables with a row for each series and a column for each
// category, under one header row for each level of the categories, outermost
// first. Series that have different categories are in different tables.
type Plot struct {
	// Name is that of its frame, and Title the text of its title, or "".
	Name, Title string
	// AxisTitles often state the unit.
	AxisTitles []string
	// Tables are indexes into Document.Tables.
	Tables []int
	// Axes are those that have a fixed end.
	Axes []Axis
	// Link is the address of the workbook outside the file that holds its data, or "".
	Link string
	// Date1904 says that its dates count from 1904.
	Date1904 bool
}

// Axis is an axis of a chart that does not grow with the data.
type Axis struct {
	// Min and Max are infinite where the axis is not fixed.
	Min, Max float64
	// Stacks are what is drawn against it, as indexes into Document.Paragraphs.
	// The points of one stack are drawn on top of each other; most have one.
	Stacks []Stack
}

// Stack is points that are drawn one on top of another.
type Stack struct {
	Points []int
	// Apart says that negative points hang down from zero, as bars do. In lines
	// and areas they take away from those before them.
	Apart bool
	// Shares says that each is drawn as its share of them all, from 0 to 1.
	Shares bool
}

// NumberText writes a stored number to the 15 digits that Excel keeps, less binary noise.
// One whose format is a percentage is written as one: 12.5% for 0.125.
func NumberText(value float64, percent bool) string {
	if percent {
		return figure.WithoutNoise(value).Shift(2).String() + "%"
	}
	return figure.WithoutNoise(value).String()
}

// IsDash reports whether a cell's text is a dash that stands for zero.
func IsDash(text string) bool { return text == "-" || text == "–" || text == "—" }

// ParseNumber is the inverse of [NumberText].
func ParseNumber(text string) (value float64, ok bool) {
	digits, percent := strings.CutSuffix(text, "%")
	if strings.Trim(strings.TrimPrefix(digits, "-"), "0123456789.") != "" {
		return 0, false
	}
	if percent {
		digits += "e-2"
	}
	value, err := strconv.ParseFloat(digits, 64)
	return value, err == nil
}
