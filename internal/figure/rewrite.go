package figure

import (
	"cmp"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/tieout/tieout/internal/problem"
)

// Like returns f with a neighbouring figure as the model for what f's own text
// cannot show: how a negative is written, whether a positive has a plus, how
// digits are grouped, and for a dash its decimals, scale and affixes. The model
// should be in the same units, such as the next figure in the row or column; one
// that plainly is not is ignored.
func (f Figure) Like(model Figure) Figure {
	if model.Nil || f.Unit != None && model.Unit != None && (f.Unit != model.Unit || !SameCurrency(f.Currency, model.Currency)) {
		return f
	}
	f.style.model = &model.style
	if !f.Nil {
		return f
	}
	f.Decimals = model.Decimals
	if f.style.tail == "" {
		f.Scale = model.Scale
	}
	if f.Unit == None {
		f.Unit, f.Currency = model.Unit, model.Currency
	}
	return f
}

// Rewrite returns the text that f would have if its Amount were amount, rounded
// to f's decimals with halves away from zero. What f's text does not show comes
// from its model, if [Figure.Like] gave it one, and then from h. If amount rounds
// to f's own value, the result is f.Text.
//
// The error, of code cannot_write, says why no text would be faithful.
func (f Figure) Rewrite(amount decimal.Decimal, h Habit) (string, error) {
	if magnitude := amount.NumDigits() + int(amount.Exponent()); amount.IsZero() {
		amount = decimal.Zero
	} else if magnitude > maxDigits+f.Scale || magnitude < -400 {
		return "", cannotWrite("the new value has too many digits to write")
	}
	places := int32(f.Decimals)            //nolint:gosec // at most maxDigits
	exact := amount.Shift(-int32(f.Scale)) //nolint:gosec // at most 12
	value := exact.Round(places)
	st := f.style
	switch {
	case f.Nil && st.model == nil && !exact.IsInteger():
		return "", cannotWrite("%q does not show how many decimals to write", f.Text)
	case value.Equal(f.Value):
		return f.Text, nil
	case amount.IsZero() && st.cell && h.Nil != "" && !st.unclosed():
		return f.nilText(h), nil
	case value.IsZero() && !amount.IsZero() && f.Scale != 0 && !st.alone:
		return "", cannotWrite("the new value is too small for the scale of %q, and would read as zero", f.Text)
	case st.unclosed() && !value.IsNegative():
		return "", cannotWrite("the value is no longer negative, but its closing bracket is in another cell")
	case st.joined && value.IsNegative() && !f.Value.IsNegative():
		return "", cannotWrite("a minus sign here would read as a hyphen")
	}
	if f.Nil && st.model != nil {
		st.borrowAffixes(f.Unit, f.Scale, h)
	}
	l := st.layoutFor(value, f.Scale, h)
	if h.BarePoint && !f.Nil && !f.isFraction() && !value.IsZero() {
		l.whole = 0
	}
	digits := l.format(value.Abs().StringFixed(places))
	if n, ok := readNumber(digits, h.mark()); !ok || !n.value().Equal(value.Abs()) {
		return "", cannotWrite("%s would not read as %s where the decimal mark is %q", digits, value.Abs(), h.mark())
	}
	h.Brackets = h.Brackets && !f.Bracketed
	return st.signFor(value, h).wrap(st.lead, digits, st.tail), nil
}

func cannotWrite(format string, args ...any) error {
	return problem.New("cannot_write", format, args...).WithHint("change this figure by hand")
}

// isFraction reports whether f is below one, and so shows whether it has a zero before its point.
func (f Figure) isFraction() bool {
	return f.Decimals > 0 && f.style.whole <= 1 && (f.Value.IsZero() || f.Value.NumDigits() <= f.Decimals)
}

func (st *style) unclosed() bool { return st.sign.brackets() && st.sign.close == "" }

// nilText is the dash that takes f's place.
func (f Figure) nilText(h Habit) string {
	if f.Scale == 0 && (f.Unit == Money && h.NilCurrency || f.Unit != Money && h.NilUnit) {
		return f.style.lead + h.Nil + f.style.tail
	}
	return h.Nil
}

// borrowAffixes gives a dash the affixes of its model. Where dashes keep their
// currency, one without it is in a row that has none.
func (st *style) borrowAffixes(unit Unit, scale int, h Habit) {
	if st.lead == "" && st.tail == "" && (unit != Money || !h.NilCurrency) {
		st.lead = st.model.lead
	}
	if st.tail == "" && (st.lead == "" || st.model.lead != "" || scale != 0) {
		st.tail = st.model.tail
	}
	st.mark, st.whole = st.model.mark, min(st.model.whole, 1)
}

// layoutFor completes the figure's layout for writing value.
func (st *style) layoutFor(value decimal.Decimal, scale int, h Habit) layout {
	l := st.layout
	shown := l
	if shown.whole < 4 && st.model != nil {
		shown = st.model.layout
	}
	long := value.Abs().GreaterThanOrEqual(decimal.New(1, 4))
	switch {
	case shown.group != 0:
		l.group = shown.group
		if shown.whole > 4 && !long && h.BareThousands && isSpace(l.group) {
			l.group = 0
		}
	case shown.whole > 4, shown.whole == 4 && !h.BareThousands, h.Ungrouped, h.BareThousands && !long:
		l.group = 0
	default:
		l.group = cmp.Or(h.Group, otherMark(h.mark()))
	}
	if l.group == l.mark && l.mark != 0 {
		l.group = otherMark(l.mark)
	}
	l.indian = shown.indian
	if shown.whole < 6 {
		l.indian = h.Indian || scale == 5 || scale == 7
	}
	l.indian = l.indian && l.group == ','
	return l
}

// signFor chooses the sign of value.
func (st *style) signFor(value decimal.Decimal, h Habit) sign {
	own := st.sign
	var model sign
	if st.model != nil {
		model = st.model.sign
	}
	switch {
	case value.IsZero():
		return sign{}
	case value.IsPositive() && own.plus(), value.IsNegative() && own.negative():
		return own
	case value.IsPositive() && model.plus() && (own.negative() || st.cell):
		return model
	case value.IsPositive():
		return sign{}
	}
	minus := string(cmp.Or(h.Minus, '-'))
	if own.plus() {
		return sign{open: minus, inside: own.inside}
	}
	brackets := sign{open: "(", close: ")", inside: h.BracketInside, early: h.UnitOutside}
	if model.negative() && model.open != "" {
		h.Brackets = model.brackets()
		if !h.Brackets {
			minus = strings.TrimRightFunc(model.open, isSpace)
		} else if st.model.lead != "" {
			brackets.inside = model.inside
		}
		if h.Brackets && st.model.tail != "" {
			brackets.early = model.early
		}
	}
	// In prose, plain brackets would be read as a parenthesis.
	if h.Brackets && (st.alone || brackets.inside && st.lead != "") {
		brackets.early = brackets.early || !st.alone
		return brackets
	}
	code, _ := lastWord(st.lead)
	return sign{open: minus, inside: code == "" && (h.MinusInside || isCodeAndSpace(st.lead))}
}

// isCodeAndSpace knows the lead of "EUR 5", whose negative is "EUR -5".
func isCodeAndSpace(lead string) bool {
	code, _ := lastWord(trimRight(lead))
	return code != "" && trimRight(lead) != lead
}

// wrap puts the sign and the affixes round digits.
func (s sign) wrap(lead, digits, tail string) string {
	if s.inside {
		lead += s.open
	} else {
		lead = s.open + lead
	}
	if s.early {
		return lead + digits + s.close + tail
	}
	return lead + digits + tail + s.close
}
