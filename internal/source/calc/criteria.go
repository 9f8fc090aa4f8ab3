package calc

import (
	"regexp"
	"strings"
)

func criteriaFunctions() map[string]function {
	// In SUMIF the values come last, and take the shape of the range that is tested.
	one := func(reduce func([]float64) value) function {
		return of("rv|r", func(e *evaluation, args []operand) value {
			values := args[0]
			if len(args) == 3 && args[2] != (operand{}) {
				rows, cols := values.size()
				values = e.part(args[2], 0, 0, rows, cols)
			}
			return e.whereAll(&reduction{values, reduce}, args[:2])
		})
	}
	many := func(reduce func([]float64) value) function {
		return of("rrv*rv", func(e *evaluation, args []operand) value { return e.whereAll(&reduction{args[0], reduce}, args[1:]) })
	}
	count := func(e *evaluation, args []operand) value { return e.whereAll(nil, args) }
	return map[string]function{
		"SUMIF": one(sum), "AVERAGEIF": one(average), "COUNTIF": of("rv", count), "COUNTIFS": of("rv*rv", count),
		"SUMIFS": many(sum), "MINIFS": many(least), "MAXIFS": many(greatest),
		"AVERAGEIFS": many(average), //nolint:misspell // Excel's name
	}
}

// reduction is what to do with the cells that pass.
type reduction struct {
	values operand
	reduce func([]float64) value
}

// whereAll takes pairs of a range and a criterion, and reduces the values
// where all hold. With no reduction it counts those places.
func (e *evaluation) whereAll(r *reduction, pairs []operand) value {
	var ranges []*matrix
	var tests []func(value) bool
	for i := 0; i < len(pairs); i += 2 {
		ranges, tests = append(ranges, e.criteriaRange(pairs[i])), append(tests, e.criterion(pairs[i+1].value))
	}
	if r != nil {
		ranges = append(ranges, e.criteriaRange(r.values))
	}
	rows, cols := 0, 0
	for _, m := range ranges {
		if rows, cols = max(rows, m.storedRows), max(cols, m.storedCols); e.stopped() || !m.sameShape(ranges[0]) {
			return errValue
		}
	}
	passes := func(row, col int) bool {
		for i, test := range tests {
			if !test(ranges[i].at(row, col)) {
				return false
			}
		}
		return true
	}
	count, found := 0, []float64(nil)
	for row := 0; row < rows && e.spend(cols); row++ {
		for col := range cols {
			if !passes(row, col) {
				continue
			}
			if count++; r == nil {
				continue
			}
			if v := ranges[len(tests)].at(row, col); v.isError() {
				return v
			} else if v.kind == numberKind {
				found = append(found, v.number)
			}
		}
	}
	if r != nil {
		return r.reduce(found)
	}
	// All beyond what is stored is blank, and passes or fails together.
	if passes(rows, cols) {
		count += ranges[0].rows*ranges[0].cols - rows*cols
	}
	return number(float64(count))
}

func (e *evaluation) criteriaRange(o operand) *matrix {
	if o.ref.grid == nil {
		e.giveUp("it tests or adds up something that is not a range")
	}
	return e.matrix(o)
}

// criterion returns the test for a value such as 5, "EMEA", ">=10" or "Q*".
func (e *evaluation) criterion(c value) func(value) bool {
	operator := ""
	if c = orZero(c); c.kind == textKind {
		for _, prefix := range []string{"<>", "<=", ">=", "<", ">", "="} {
			if rest, ok := strings.CutPrefix(c.text, prefix); ok {
				operator, c = prefix, text(rest)
				break
			}
		}
		c = typed(c.text)
	}
	switch {
	case c == text("") && operator == "":
		return func(v value) bool { return v.kind == blankKind || v == c }
	case c == text("") && (operator == "=" || operator == "<>"):
		return func(v value) bool { return (v.kind == blankKind) == (operator == "=") }
	case operator == "" || operator == "=":
		return e.equalTo(c, true)
	case operator == "<>":
		equal := e.equalTo(c, false)
		return func(v value) bool { return !equal(v) }
	case c.kind == textKind && mayBeNumber(c.text):
		e.dependsOnLocale(c.text)
	}
	return func(v value) bool { return v.kind == c.kind && !v.isError() && e.holds(operator, v, c) }
}

// typed reads text as Excel does when it is typed into a cell, as far as all locales agree.
func typed(s string) value {
	if n, ok := plainNumber(s); ok {
		return number(n)
	}
	if b := toBool(text(s)); !b.isError() {
		return b
	}
	for _, failure := range []value{errValue, errDivision, errNumber, errReference, errNotAvailable} {
		if strings.EqualFold(s, failure.text) {
			return failure
		}
	}
	return text(s)
}

// equalTo tests for c. Where loosely, a number also finds its digits stored as text.
func (e *evaluation) equalTo(c value, loosely bool) func(value) bool {
	matches := e.matcher(c)
	switch {
	case c.kind == numberKind && loosely:
		return func(v value) bool {
			if v.kind == textKind {
				v = typed(v.text)
			}
			return matches(v)
		}
	case c.kind == textKind && mayBeNumber(c.text):
		// "2026-01" finds the same text anywhere, but may also find a date.
		return func(v value) bool {
			if v.kind == numberKind {
				e.dependsOnLocale(c.text)
			}
			return matches(v)
		}
	}
	return matches
}

// matcher tests for wanted, in whose text * and ? are wildcards and ~ an escape.
func (e *evaluation) matcher(wanted value) func(value) bool {
	if wanted.kind != textKind || !strings.ContainsAny(wanted.text, "*?~") {
		return func(v value) bool { return same(v, wanted) }
	}
	pattern := e.wildcards("^", wanted.text, "$")
	return func(v value) bool {
		return v.kind == textKind && e.spend(len(wanted.text)*len(v.text)/4+10) && pattern.MatchString(v.text)
	}
}

func (e *evaluation) wildcards(before, pattern, after string) *regexp.Regexp {
	// Excel allows no longer a pattern.
	const maxPattern = 255
	if e.spend(1000); len(pattern) > maxPattern {
		e.giveUp("it searches for a text of over %d characters", maxPattern)
		pattern = ""
	}
	translate := strings.NewReplacer(`~\*`, `\*`, `~\?`, `\?`, `~~`, `~`, `\\`, `\\`, `\*`, `.*`, `\?`, `.`)
	return regexp.MustCompile("(?is)" + before + translate.Replace(regexp.QuoteMeta(strings.ToValidUTF8(pattern, "\uFFFD"))) + after)
}
