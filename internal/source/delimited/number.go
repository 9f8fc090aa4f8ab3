package delimited

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/tieout/tieout/internal/figure"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/sheet"
)

// number is a field's value, and a format that shows it much as it was written.
type number struct {
	value            float64
	format, currency string
}

// markSet is some decimal marks.
type markSet uint8

const (
	point markSet = 1 << iota
	comma
)

// only returns the one mark of a set, or 0.
func (m markSet) only() byte { return [...]byte{point: '.', comma: ',', point | comma: 0}[m] }

// unclearNumber is a cell such as 1.234, whose value depends on the decimal mark.
type unclearNumber struct{ cell, line int }

// maxNumberLength is ample for 17 digits, their groups, a currency and a sign.
const maxNumberLength = 64

// readNumber reports whether value is a number, whether or not it is yet clear which.
func (r *reader) readNumber(c *sheet.Cell, value string, line int) bool {
	if len(value) > maxNumberLength || !strings.ContainsAny(value, "0123456789") {
		return false
	}
	marks := possibleMarks(value)
	n, ok := parseNumber(value, cmp.Or(marks.only(), '.'))
	if !ok {
		return false
	}
	if marks == point|comma {
		r.unclearNumbers = append(r.unclearNumbers, unclearNumber{len(r.sheet.Cells), line})
		return true
	}
	if !looksLikeMonth(value) && r.marks[c.Col]&marks != marks {
		r.marks[c.Col] |= marks
	}
	r.setNumber(c, n)
	return true
}

func (r *reader) setNumber(c *sheet.Cell, n number) {
	c.Kind, c.Number, c.String, c.Style = sheet.Number, n.value, 0, r.style(n.format, n.currency)
}

// possibleMarks returns the decimal marks under which value may be a number,
// and none if it does not matter.
func possibleMarks(value string) markSet {
	before, digits, _ := cutDigits(value)
	last := strings.LastIndexAny(digits, ".,")
	if last < 0 {
		return 0
	}
	written, other := point, comma
	if digits[last] == ',' {
		written, other = comma, point
	}
	switch head := digits[:last]; {
	case strings.IndexByte(head, digits[last]) >= 0:
		return other
	case len(digits)-last != 4 || len(head) == 0 || len(head) > 3 || head[0] == '0' || !isDigits(digits[last+1:]):
		return written
	case written == comma && (strings.Trim(before, "(- ") == "$" || strings.Contains(before, "£")):
		return point
	}
	return point | comma
}

// cutDigits splits value round the run from its first digit, or the mark before
// that, to its last.
func cutDigits(value string) (before, digits, after string) {
	start, end := strings.IndexAny(value, "0123456789"), strings.LastIndexAny(value, "0123456789")+1
	if start < 0 {
		return value, "", ""
	}
	// The point of Rs.5 is not a decimal one.
	if start > 0 && (value[start-1] == '.' || value[start-1] == ',') && (start == 1 || value[start-2]|0x20-'a' >= 26) {
		start--
	}
	return value[:start], value[start:end], value[end:]
}

// looksLikeMonth reports whether value may be a month such as 03.2026, and so
// is no evidence of the decimal mark.
func looksLikeMonth(value string) bool {
	point := len(value) - len(".2026")
	return 1 <= point && point <= 2 && (value[point:point+3] == ".20" || value[point:point+3] == ".19")
}

func isDigits(text string) bool {
	for i := range len(text) {
		if !isDigit(text[i]) {
			return false
		}
	}
	return text != ""
}

// parseNumber reads a plain, grouped, money or percent number. Those with a
// scale word or another unit stay text, which loses nothing.
func parseNumber(value string, mark byte) (number, bool) {
	if n, isPlain, ok := parsePlain(value, mark); isPlain {
		return n, ok
	}
	f, ok := figure.Parse(value, figure.Options{Habit: figure.Habit{DecimalMark: rune(mark)}, InTable: true})
	if !ok || f.Nil || f.Scale != 0 || f.Hedge != figure.Exact || f.Text != value || f.Unit != figure.None && f.Unit != figure.Money && f.Unit != figure.Percent {
		return number{}, false
	}
	before, digits, after := cutDigits(value)
	pattern := fixedFormat(f.Decimals)
	if whole, _, _ := strings.Cut(digits, string(mark)); whole != "" && !isDigits(whole) {
		pattern = "#,##" + pattern
	}
	n := number{value: f.Float(), format: quote(before) + pattern + quote(after), currency: f.Currency}
	if f.Unit == figure.Percent {
		if strings.Count(value, "%") != 1 {
			return number{}, false
		}
		n.value = f.Value.Shift(-2).InexactFloat64()
		n.format = strings.ReplaceAll(strings.Replace(n.format, "%", `"%"`, 1), `""`, "")
	}
	if n.value < 0 {
		// The second section shows no sign of its own.
		n.format = quote(strings.Trim(before, "(-−– ")) + pattern + strings.Repeat("%", strings.Count(value, "%")) + ";" + n.format
	}
	return n, true
}

// parsePlain reads a number as programs write it. Digits that Excel would spoil,
// with a zero in front or more than it keeps, are a code and no number.
func parsePlain(value string, mark byte) (n number, isPlain, ok bool) {
	mantissa, exponent, scientific := value, "", false
	if e := strings.IndexAny(value, "eE"); e >= 0 {
		mantissa, exponent, scientific = value[:e], value[e+1:], true
	}
	whole, decimals, hasMark := strings.Cut(withoutSign(mantissa), string(mark))
	if !isDigits(whole) && (whole != "" || !hasMark) || hasMark && !isDigits(decimals) || scientific && !isDigits(withoutSign(exponent)) {
		return number{}, false, false
	}
	if !hasMark && (len(whole) > 1 && whole[0] == '0' || len(whole) > 15 || scientific && isDigits(exponent)) {
		return number{}, true, false
	}
	if mark == ',' {
		value = strings.Replace(value, ",", ".", 1)
	}
	v, err := strconv.ParseFloat(value, 64)
	n = number{value: v + 0} // adding 0 turns -0 into 0
	if !scientific && (hasMark && len(whole)+len(decimals) <= 15 || math.Abs(v) >= 1e11) {
		n.format = fixedFormat(len(decimals))
	}
	return n, true, err == nil
}

func withoutSign(text string) string {
	if text != "" && (text[0] == '-' || text[0] == '+') {
		return text[1:]
	}
	return text
}

func fixedFormat(decimals int) string {
	const longest = "0.000000000000000"
	if decimals == 0 {
		return "0"
	}
	return longest[:min(2+decimals, len(longest))]
}

func quote(text string) string {
	if text == "" {
		return ""
	}
	return `"` + text + `"`
}

// settleNumbers gives each unclear number the decimal mark of its column, or
// else that of the file.
func (r *reader) settleNumbers(stated rune) (caveats []string, err error) {
	fileMark, assumed := r.fileMark(stated)
	for _, u := range r.unclearNumbers {
		c := &r.sheet.Cells[u.cell]
		value, mark := narrow(r.sheet.Strings[c.String]), r.marks[c.Col].only()
		switch {
		case r.marks[c.Col] == point|comma:
			mark = byte(stated)
		case mark == 0:
			mark = fileMark
			if assumed && caveats == nil && strings.Contains(value, ",") {
				caveats = []string{fmt.Sprintf("the comma in %s on line %d was taken to group thousands; if it is a decimal comma, set locale in tieout.toml", value, u.line)}
			}
		}
		if mark == 0 {
			_, digits, _ := cutDigits(value)
			whole, rest := digits[:len(digits)-4], digits[len(digits)-3:]
			return nil, problem.New("ambiguous_number", "line %d, cell %s: %q could be %s or a number between %s and %s, and the file does not show which",
				u.line, sheet.Address(int(c.Row), int(c.Col)), value, whole+rest, whole, successor(whole)).
				WithHint(`set locale in tieout.toml: locale = "en" for a decimal point, or one such as "de" for a decimal comma`)
		}
		if n, ok := parseNumber(value, mark); ok {
			r.setNumber(c, n)
		}
	}
	return caveats, nil
}

func successor(digits string) string {
	n, _ := strconv.Atoi(digits)
	return strconv.Itoa(n + 1)
}

// fileMark returns the decimal mark for a column that shows none, or 0. It is
// assumed if only the separator speaks for it.
func (r *reader) fileMark(stated rune) (mark byte, assumed bool) {
	var shown markSet
	for col, marks := range r.marks {
		// The first column is often numbered 1.1, 1.2 in any language.
		if col > 0 || marks == comma {
			shown |= marks
		}
	}
	switch {
	case r.separator == ',' && shown == point:
		// A program wrote this, and took no notice of the project's locale.
		return '.', false
	case stated != 0:
		return byte(stated), false
	case r.separator == ',' && shown == 0:
		return '.', true
	}
	return shown.only(), false
}
