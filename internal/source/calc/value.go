package calc

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"github.com/tieout/tieout/internal/figure"
)

// kind is in the order in which Excel sorts values.
type kind uint8

const (
	blankKind kind = iota
	numberKind
	textKind
	boolKind
	errorKind
)

// value is what one cell can hold.
type value struct {
	kind   kind
	number float64 // 0 or 1 for a truth value
	text   string  // the code of an error
}

var (
	errValue        = value{kind: errorKind, text: "#VALUE!"}
	errDivision     = value{kind: errorKind, text: "#DIV/0!"}
	errNumber       = value{kind: errorKind, text: "#NUM!"}
	errReference    = value{kind: errorKind, text: "#REF!"}
	errNotAvailable = value{kind: errorKind, text: "#N/A"}
)

func number(v float64) value {
	if math.IsNaN(v) || math.IsInf(v, 0) {
		return errNumber
	}
	return value{kind: numberKind, number: v + 0} // adding 0 turns -0 into 0
}

// maxText is the longest text that a cell can hold.
const maxText = 32767

func text(s string) value { return value{kind: textKind, text: s} }

func boolean(b bool) value {
	if b {
		return value{kind: boolKind, number: 1}
	}
	return value{kind: boolKind}
}

func (v value) isError() bool { return v.kind == errorKind }

// plainNumber reads text that is the same number in every locale that has a decimal point.
func plainNumber(s string) (float64, bool) {
	s, percent := strings.CutSuffix(strings.Trim(s, " "), "%")
	if s == "" || len(s) > 64 || strings.Trim(s, "0123456789.+-eE") != "" {
		return 0, false
	}
	v, err := strconv.ParseFloat(s, 64)
	if percent {
		v /= 100
	}
	return v, err == nil
}

// mayBeNumber reports whether some Excel might read text as a number or a date.
func mayBeNumber(s string) bool {
	if len(s) > 64 || !strings.ContainsAny(s, "0123456789") {
		return false
	}
	const months = " january february march april may june july august september october november december"
	for word := range strings.FieldsFuncSeq(strings.ToLower(s), func(r rune) bool { return r < 'a' || r > 'z' }) {
		isMonth := len(word) >= 3 && strings.Contains(months, " "+word)
		if !isMonth && word != "am" && word != "pm" && word != "e" {
			return false
		}
	}
	return true
}

// toNumber returns a number or an error.
func (e *evaluation) toNumber(v value) value {
	switch v.kind {
	case errorKind:
		return v
	case textKind:
		if n, ok := plainNumber(v.text); ok {
			return number(n)
		}
		if mayBeNumber(v.text) {
			return e.dependsOnLocale(v.text)
		}
		return errValue
	default:
		return number(v.number)
	}
}

func (e *evaluation) dependsOnLocale(s string) value {
	return e.giveUp("it reads the text %q as a number or a date, which depends on the computer's locale", s)
}

// toText returns a text or an error.
func (e *evaluation) toText(v value) value {
	switch size := math.Abs(v.number); {
	case v.kind == boolKind:
		return text(strings.ToUpper(strconv.FormatBool(v.number != 0)))
	case v.kind == blankKind:
		return text("")
	case v.kind != numberKind:
		return v
	case size >= 1e15 || 0 < size && size < 1e-4:
		return e.giveUp("it turns a very large or very small number into text")
	}
	return text(figure.FromFloat(v.number).String())
}

// toBool returns a truth value or an error.
func toBool(v value) value {
	switch {
	case v.isError():
		return v
	case v.kind != textKind:
		return boolean(v.number != 0)
	case strings.EqualFold(v.text, "TRUE"), strings.EqualFold(v.text, "FALSE"):
		return boolean(len(v.text) == len("TRUE"))
	}
	return errValue
}

// nearlyEqual ignores what lies beyond Excel's 15 digits.
func nearlyEqual(a, b float64) bool {
	return a == b || math.Abs(a-b) < 1e-14*math.Abs(a) && figure.FromFloat(a).Equal(figure.FromFloat(b))
}

// isNoise reports whether a sum is only what binary arithmetic leaves when a term is cancelled.
func isNoise(sum, term float64) bool { return math.Abs(sum) < 0x1p-50*math.Abs(term) }

// add gives 0 where two numbers cancel, as Excel's SUM does.
func add(a, b float64) float64 {
	if isNoise(a+b, a) {
		return 0
	}
	return a + b
}

// same reports whether two values are of one kind and equal, whatever their case.
func same(a, b value) bool {
	if a.kind == textKind || a.kind == errorKind {
		return a.kind == b.kind && strings.EqualFold(a.text, b.text)
	}
	return a.kind == b.kind && nearlyEqual(a.number, b.number)
}

// compare orders two values that are not errors.
func (e *evaluation) compare(a, b value) int {
	switch {
	case a.kind != b.kind:
		return cmp.Compare(a.kind, b.kind)
	case same(a, b):
		return 0
	case a.kind != textKind:
		return cmp.Compare(a.number, b.number)
	}
	x, y := strings.ToLower(a.text), strings.ToLower(b.text)
	if x != "" && y != "" && strings.Trim(x+y, "abcdefghijklmnopqrstuvwxyz0123456789 ") != "" {
		e.giveUp("it puts text with accents or punctuation in order, which depends on the computer's locale")
	}
	return strings.Compare(x, y)
}

// operand is what part of a formula comes to: one value, an array or a reference.
type operand struct {
	value
	array *matrix
	ref   reference
}

func single(v value) operand { return operand{value: v} }

// matrix is a rectangle of values. Only its top-left part is stored and the
// rest is blank, so that a whole column costs no more than its cells.
type matrix struct {
	rows, cols             int
	storedRows, storedCols int
	values                 []value
}

func (e *evaluation) newMatrix(rows, cols int) *matrix {
	if rows*cols > maxMatrix {
		return matrixOf(e.tooLarge())
	}
	if !e.spend(2 * rows * cols) {
		return matrixOf(errValue)
	}
	return &matrix{rows, cols, rows, cols, make([]value, rows*cols)}
}

func (e *evaluation) tooLarge() value {
	return e.giveUp("it works on a range of over %d million cells", maxMatrix/1_000_000)
}

// column makes an array of values, for a function that minds no shape.
func (e *evaluation) column(values []value) operand {
	m := e.newMatrix(max(1, len(values)), 1)
	copy(m.values, values)
	return operand{array: m}
}

func matrixOf(v value) *matrix { return &matrix{1, 1, 1, 1, []value{v}} }

func (m *matrix) at(row, col int) value {
	if row >= m.storedRows || col >= m.storedCols {
		return value{}
	}
	return m.values[row*m.storedCols+col]
}

// stretched is at, with a single row or column repeated as far as is needed.
func (m *matrix) stretched(row, col int) value {
	if m.rows == 1 {
		row = 0
	}
	if m.cols == 1 {
		col = 0
	}
	if row >= m.rows || col >= m.cols {
		return errNotAvailable
	}
	return m.at(row, col)
}

func (m *matrix) sameShape(other *matrix) bool { return m.rows == other.rows && m.cols == other.cols }
