package anchor

import (
	"strconv"

	"github.com/tieout/tieout/internal/office/doc"
)

// The surfaces. Their values are part of the command-line contract.
const (
	TextSurface        = "text"
	ChartSurface       = "chart"
	DescriptionSurface = "description"
	CellSurface        = "cell"
	PageSurface        = "page"
)

// Detail is the fields that a surface has of its own.
type Detail struct {
	// Series, Point and Category are those of a chart's point. Point counts from 0.
	Series   string `json:"series,omitempty"`
	Point    *int   `json:"point,omitempty"`
	Category string `json:"category,omitempty"`
	// Shape names the object that is described.
	Shape string `json:"shape,omitempty"`
	// Sheet and Cell are the address in a workbook that is a target.
	Sheet string `json:"sheet,omitempty"`
	Cell  string `json:"cell,omitempty"`
	// Node is the id of a visual page's text.
	Node string `json:"node,omitempty"`
}

// SurfaceOf returns the surface that a paragraph is on, with its own fields, which text has none of.
func SurfaceOf(p *doc.Paragraph) (string, *Detail) {
	switch {
	case p.Part == doc.PagePart:
		return PageSurface, &Detail{Node: p.Node}
	case p.Form == doc.Prose:
		return TextSurface, nil
	case p.Form == doc.Description:
		return DescriptionSurface, &Detail{Shape: p.Shape}
	case p.Host == nil:
		return CellSurface, &Detail{Sheet: p.Datum.Sheet, Cell: p.Datum.Cell}
	case p.Datum == nil:
		return ChartSurface, nil
	}
	detail := &Detail{Series: p.Datum.Series, Category: p.Datum.Category}
	if p.Datum.Point >= 0 {
		detail.Point = &p.Datum.Point
	}
	return ChartSurface, detail
}

// pointName tells apart the points of a series that has no categories to do so.
func pointName(point *doc.Datum) string {
	if point == nil || point.Sheet != "" || point.Category != "" || point.Point < 0 {
		return ""
	}
	return " | point " + strconv.Itoa(point.Point+1)
}
