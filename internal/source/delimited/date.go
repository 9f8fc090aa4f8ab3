package delimited

import (
	"strings"
	"time"

	"github.com/tieout/tieout/internal/sheet"
	"github.com/tieout/tieout/internal/sheet/numfmt"
)

// dateOrder is the orders of day and month that a file's dates have shown.
type dateOrder uint8

const (
	dayFirst dateOrder = 1 << iota
	monthFirst
)

// dateForm is a way to write a date: as Go parses it, and as Excel shows it.
type dateForm struct {
	layout, format string
	order          dateOrder // 0 if the form itself says
}

// dateForms returns the forms that value may have. Months and quarters stay
// text, which says more than a date would.
func dateForms(value string) []dateForm {
	i := strings.IndexAny(value, "-/. ")
	if len(value) < len("1/2/26") || len(value) > 40 || i <= 0 || !isDigits(value[:i]) || strings.IndexByte(value[i+1:], value[i]) < 0 {
		return nil
	}
	join := func(parts ...string) string { return strings.Join(parts, value[i:i+1]) }
	switch {
	case i == 4:
		return []dateForm{{join("2006", "1", "2"), join("yyyy", "mm", "dd"), 0}}
	case !isDigit(value[i+1]):
		return []dateForm{
			{join("2", "Jan", "2006"), join("d", "mmm", "yyyy"), 0},
			{join("2", "Jan", "06"), join("d", "mmm", "yy"), 0},
			{join("2", "January", "2006"), join("d", "mmmm", "yyyy"), 0},
		}
	case value[i] == '.':
		return []dateForm{{"2.1.2006", "dd.mm.yyyy", 0}}
	case value[i] == '/':
		return []dateForm{{"2/1/2006", "dd/mm/yyyy", dayFirst}, {"1/2/2006", "m/d/yyyy", monthFirst}, {"2/1/06", "dd/mm/yy", dayFirst}, {"1/2/06", "m/d/yy", monthFirst}}
	case value[i] == '-':
		return []dateForm{{"2-1-2006", "dd-mm-yyyy", dayFirst}, {"1-2-2006", "mm-dd-yyyy", monthFirst}}
	}
	return nil
}

// parse reads a date in this form, with or without a time after it.
func (d dateForm) parse(value string) (serial float64, format string, ok bool) {
	clocks := []dateForm{{}}
	if strings.Contains(value, ":") {
		clocks = []dateForm{
			{layout: " 15:04:05", format: " hh:mm:ss"}, {layout: " 15:04", format: " hh:mm"},
			{layout: "T15:04:05", format: `\Thh:mm:ss`}, {layout: "T15:04:05Z07:00", format: `\Thh:mm:ss`},
			{layout: " 3:04:05 PM", format: " h:mm:ss AM/PM"}, {layout: " 3:04 PM", format: " h:mm AM/PM"},
		}
	}
	for _, clock := range clocks {
		if t, err := time.Parse(d.layout+clock.layout, value); err == nil && t.Year() >= 1900 {
			return numfmt.Serial(t, false), d.format + clock.format, true
		}
	}
	return 0, "", false
}

// readDate reports whether value is a date, whether or not it is yet clear which.
func (r *reader) readDate(c *sheet.Cell, value string) bool {
	var orders dateOrder
	for _, form := range dateForms(value) {
		serial, format, ok := form.parse(value)
		if ok && form.order == 0 {
			c.Kind, c.Number, c.Style = sheet.Date, serial, r.style(format, "")
			return true
		} else if ok {
			orders |= form.order
		}
	}
	if orders == 0 {
		return false
	}
	if orders != dayFirst|monthFirst {
		r.order |= orders
	}
	r.unclearDates = append(r.unclearDates, len(r.sheet.Cells))
	return true
}

// settleDates reads dates such as 3/4/2026 if others in the file show the order.
func (r *reader) settleDates() {
	for _, i := range r.unclearDates {
		c := &r.sheet.Cells[i]
		value := r.sheet.Strings[c.String]
		for _, form := range dateForms(value) {
			if form.order != r.order {
				continue
			}
			if serial, format, ok := form.parse(value); ok {
				c.Kind, c.Number, c.String, c.Style = sheet.Date, serial, 0, r.style(format, "")
			}
		}
	}
}
