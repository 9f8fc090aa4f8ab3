package sheet

import (
	"math"
	"time"

	"github.com/tieout/tieout/internal/sheet/numfmt"
)

// Text returns a cell as Excel shows it. An Unknown cell has no text.
func (s *Sheet) Text(c Cell) string {
	if c.Kind == Text && s.Styles[c.Style].Format == "" {
		return s.Strings[c.String]
	}
	return string(s.AppendText(make([]byte, 0, 32), c))
}

// AppendText appends [Sheet.Text].
func (s *Sheet) AppendText(dst []byte, c Cell) []byte {
	switch c.Kind {
	case Number:
		return s.Styles[c.Style].format().Append(dst, c.Number, s.Date1904)
	case Date:
		return s.appendDate(dst, c)
	case Text:
		return s.Styles[c.Style].format().AppendText(dst, s.Strings[c.String])
	case Error:
		return append(dst, s.Strings[c.String]...)
	case Bool:
		if c.Number != 0 {
			return append(dst, "TRUE"...)
		}
		return append(dst, "FALSE"...)
	default:
		return dst
	}
}

// appendDate allows for files that store a date as such and give it no format.
func (s *Sheet) appendDate(dst []byte, c Cell) []byte {
	format := s.Styles[c.Style].format()
	t, ok := s.Time(c)
	switch {
	case !ok || format.IsDate(c.Number, s.Date1904):
		return format.Append(dst, c.Number, s.Date1904)
	case c.Number < 1:
		return t.AppendFormat(dst, time.TimeOnly)
	case c.Number == math.Floor(c.Number):
		return t.AppendFormat(dst, time.DateOnly)
	}
	return t.AppendFormat(dst, time.DateTime)
}

// Time returns the moment in a Date cell, in UTC.
func (s *Sheet) Time(c Cell) (time.Time, bool) {
	if c.Kind != Date {
		return time.Time{}, false
	}
	return numfmt.Time(c.Number, s.Date1904)
}
