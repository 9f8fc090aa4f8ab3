package fill

import (
	"math"
	"regexp"
	"strings"
	"sync"

	"github.com/shopspring/decimal"

	"github.com/tieout/tieout/internal/figure"
	"github.com/tieout/tieout/internal/link"
)

// format is how a figure is written.
type format struct {
	plus, brackets, grouped bool
	// sign is the currency as it is written, and suffix the scale or unit.
	sign, suffix string
	decimals     int
	scale        int
	unit         figure.Unit
	currency     string
}

var formatPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\+?)(\(?)([A-Z]{0,2}\p{Sc}|[A-Z]{3} ?)?(#,##0|#,###|0)(?:\.(0{1,6}))?( ?[%a-zA-Z][a-z ]*)?(\)?)$`)
})

func parseFormat(code string) (f format, ok bool) {
	// Excel's own way to ask for brackets.
	code, negative, hasNegative := strings.Cut(strings.ReplaceAll(code, "_)", ""), ";")
	m := formatPattern().FindStringSubmatch(code)
	if m == nil || len(m[2]) != len(m[7]) || hasNegative && negative != "("+code+")" {
		return f, false
	}
	f = format{plus: m[1] != "", brackets: m[2] != "" || hasNegative, sign: m[3], grouped: m[4] != "0", decimals: len(m[5]), suffix: m[6]}
	// What a suffix means is what any reader of the document will take it for.
	read, ok := figure.Parse(f.sign+"1.5"+f.suffix, figure.Options{})
	f.scale, f.unit, f.currency = read.Scale, read.Unit, read.Currency
	return f, ok
}

// write gives an amount, which is in whole units, and reports whether any of it is left after rounding.
func (f format) write(amount decimal.Decimal, decimalMark rune) (text string, shows bool) {
	rounded := amount.Shift(int32(-f.scale)).Round(int32(f.decimals))
	whole, fraction, _ := strings.Cut(rounded.Abs().StringFixed(int32(f.decimals)), ".")
	point, group := ".", ","
	if decimalMark == ',' {
		point, group = group, point
	}
	for at := len(whole) - 3; f.grouped && at > 0; at -= 3 {
		whole = whole[:at] + group + whole[at:]
	}
	text = f.sign + strings.TrimSuffix(whole+point+fraction, point) + f.suffix
	switch {
	case rounded.IsNegative() && f.brackets:
		text = "(" + text + ")"
	case rounded.IsNegative():
		text = "-" + text
	case rounded.IsPositive() && f.plus:
		text = "+" + text
	}
	return text, amount.IsZero() || !rounded.IsZero()
}

// code is the format as Excel spells it.
func (f format) code() string {
	quoted := func(s string) string {
		if s == "" || s == "%" {
			return s
		}
		return `"` + s + `"`
	}
	digits := "0"
	if f.grouped {
		digits = "#,##0"
	}
	digits += strings.TrimSuffix("."+strings.Repeat("0", f.decimals), ".") + strings.Repeat(",", f.scale/3)
	if f.unit == figure.Percent {
		f.suffix = "%"
	}
	plain := quoted(f.sign) + digits + quoted(f.suffix)
	switch {
	case f.brackets:
		return plain + "_);(" + plain + ")"
	case f.plus:
		return "+" + plain + ";-" + plain + ";" + plain
	}
	return plain
}

// suitsExcel reports whether Excel can show the format's scale. It divides only by thousands, and so has no lakh or crore.
func (f format) suitsExcel() bool { return f.scale%3 == 0 }

// ExcelCode returns a slot's format as Excel spells it.
func ExcelCode(code string) (string, bool) {
	f, ok := parseFormat(code)
	return f.code(), ok && f.suitsExcel()
}

// signOf is how a currency is written before an amount.
func signOf(currency string) string {
	if sign, known := map[string]string{"USD": "$", "EUR": "€", "GBP": "£", "JPY": "¥", "INR": "₹"}[currency]; known {
		return sign
	}
	if len(currency) > 1 && currency[0] < 0x80 {
		return currency + " "
	}
	return currency
}

// defaultFormat suits a quantity's unit and size. HeadingScale is what a heading states, or 0.
func (q *Quantity) defaultFormat(headingScale int, around Around) format {
	cell := q.cells[0]
	style := cell.Table.Sheet.Styles[cell.Cell().Style]
	_, negative, _ := strings.Cut(style.Format, ";")
	f := format{grouped: true, unit: q.unit, decimals: q.usualDecimals(), brackets: around.InTable && strings.Contains(strings.ReplaceAll(negative, "_(", ""), "(")}
	switch size := math.Abs(q.Amount()); {
	case q.unsure:
		f.unit = figure.None
	case q.unit != figure.Money && q.unit != figure.None:
		f.suffix = map[figure.Unit]string{figure.Percent: "%", figure.Points: "pp", figure.BasisPoints: "bps", figure.Multiple: "x"}[q.unit]
	case headingScale != 0:
		f.unit = figure.None
		if shown := q.scale + 3*style.Thousands; headingScale >= 6 && headingScale > shown { // 340 thousand is not 0 million
			f.decimals = 1
		} else if headingScale < shown {
			f.decimals = max(f.decimals-(shown-headingScale), 0)
		}
	case around.Copied && q.scale == 0:
		f.sign, f.currency = signOf(q.currency), q.currency
		f.scaleBy(3 * style.Thousands)
	default:
		f.sign, f.currency = signOf(q.currency), q.currency
		if size >= 1e6 {
			f.scaleBy(map[bool]int{true: 9, false: 6}[size >= 1e9])
			f.decimals = 1
		} else if size >= 1e3 {
			f.decimals = 0
		}
	}
	return f
}

func (f *format) scaleBy(scale int) {
	suffixes := map[int]string{3: " thousand", 6: " million", 9: " billion"}
	if f.sign != "" {
		suffixes = map[int]string{3: "k", 6: "m", 9: "bn"}
	}
	if suffixes[scale] != "" {
		f.scale, f.suffix = scale, suffixes[scale]
	}
}

// usualDecimals are those that its cell shows, within reason if the cell has no format to limit them.
func (q *Quantity) usualDecimals() int {
	cell := q.cells[0]
	shown, ok := figure.Parse(cell.Table.Sheet.Text(cell.Cell()), figure.Options{InTable: true})
	switch size := math.Abs(q.Amount()); {
	case q.operation == link.Ratio && (q.unit == figure.Money || size < 10 && q.unit == figure.None):
		return 2
	case !ok, q.operation == link.PercentChange, q.operation == link.Share, q.operation == link.Ratio:
		return 1
	case cell.Table.Sheet.Styles[cell.Cell().Style].Format != "":
		return min(shown.Decimals, 6)
	case size < 1:
		return min(shown.Decimals, 3)
	}
	return min(shown.Decimals, 2)
}

// spelling is the format as a slot would give it.
func (f format) spelling() string {
	return f.sign + "#,##0" + strings.TrimSuffix("."+strings.Repeat("0", f.decimals), ".") + f.suffix
}
