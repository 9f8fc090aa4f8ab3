package calc

import (
	"strings"
	"unicode/utf16"

	"github.com/tieout/tieout/internal/sheet/numfmt"
)

func textFunctions() map[string]function {
	change := func(apply func(string) string) function {
		return of("t", func(_ *evaluation, args []operand) value { return text(apply(args[0].text)) })
	}
	return map[string]function{
		"UPPER": change(strings.ToUpper),
		"LOWER": change(strings.ToLower),
		"TRIM": change(func(s string) string {
			return strings.Join(strings.FieldsFunc(s, func(r rune) bool { return r == ' ' }), " ")
		}),
		"LEN":   of("t", func(_ *evaluation, args []operand) value { return number(float64(len(units(args[0].text)))) }),
		"EXACT": of("tt", func(_ *evaluation, args []operand) value { return boolean(args[0].text == args[1].text) }),
		"LEFT":  of("t|n", func(_ *evaluation, args []operand) value { return slice(args[0].text, 0, whole(optional(args, 1, 1))) }),
		"RIGHT": of("t|n", func(_ *evaluation, args []operand) value {
			count := whole(optional(args, 1, 1))
			return slice(args[0].text, max(0, len(units(args[0].text))-count), count)
		}),
		"MID": of("tnn", func(_ *evaluation, args []operand) value {
			return slice(args[0].text, whole(args[1].number)-1, whole(args[2].number))
		}),
		"CONCATENATE": of("t*t", func(e *evaluation, args []operand) value { return e.joinText("", false, args) }),
		"CONCAT":      of("r*r", func(e *evaluation, args []operand) value { return e.joinText("", false, args) }),
		"TEXTJOIN": of("tbr*r", func(e *evaluation, args []operand) value {
			return e.joinText(args[0].text, args[1].number == 0, args[2:])
		}),
		"SUBSTITUTE": of("ttt", (*evaluation).substitute),
		"REPT":       of("tn", (*evaluation).repeat),
		"TEXT":       of("vt", (*evaluation).format),
		"FIND":       searching(func(_ *evaluation, wanted, s string) int { return strings.Index(s, wanted) }),
		"SEARCH": searching(func(e *evaluation, wanted, s string) int {
			if !e.spend(len(wanted) * len(s) / 4) {
				return -1
			}
			return append(e.wildcards("", wanted, "").FindStringIndex(s), -1)[0]
		}),
		"VALUE": of("v", func(e *evaluation, args []operand) value {
			if args[0].kind == boolKind {
				return errValue
			}
			return e.toNumber(args[0].value)
		}),
	}
}

// units returns text in the units in which Excel counts it.
func units(s string) []uint16 { return utf16.Encode([]rune(s)) }

func slice(s string, start, count int) value {
	if start < 0 || count < 0 {
		return errValue
	}
	all := units(s)
	return text(string(utf16.Decode(all[min(start, len(all)):min(start+count, len(all))])))
}

func (e *evaluation) joinText(separator string, keepEmpty bool, args []operand) value {
	var parts []string
	length := 0
	for _, arg := range args {
		m := e.matrix(arg)
		if keepEmpty {
			e.spend(m.rows * m.cols)
		} else {
			m = &matrix{m.storedRows, m.storedCols, m.storedRows, m.storedCols, m.values}
		}
		for i := 0; i < m.rows*m.cols && e.unknown == ""; i++ {
			v := e.toText(m.at(i/m.cols, i%m.cols))
			if v.isError() {
				return v
			}
			if v.text == "" && !keepEmpty {
				continue
			}
			if parts, length = append(parts, v.text), length+len(v.text)+max(1, len(separator)); length > maxText {
				return e.textTooLong()
			}
		}
	}
	return e.longText(strings.Join(parts, separator))
}

func (e *evaluation) substitute(args []operand) value {
	s, old, replacement := args[0].text, args[1].text, args[2].text
	if old == "" {
		return text(s)
	}
	if strings.Count(s, old)*len(replacement) > maxText {
		return e.textTooLong()
	}
	return e.longText(strings.ReplaceAll(s, old, replacement))
}

func (e *evaluation) repeat(args []operand) value {
	switch count := whole(args[1].number); {
	case args[1].number < 0:
		return errValue
	case count*len(args[0].text) > maxText:
		return e.textTooLong()
	default:
		return e.longText(strings.Repeat(args[0].text, count))
	}
}

func (e *evaluation) format(args []operand) value {
	v, code := args[0].value, args[1].text
	if v.kind == textKind {
		if n := e.toNumber(v); !n.isError() {
			v = n
		}
	}
	switch {
	case v.isError():
		return v
	case code == "" || v.kind > numberKind || strings.ContainsAny(code, "_*?") || isFractionOrScientific(code) ||
		strings.TrimSpace(code) != code || len(code) > 255:
		// The spaces that line figures up are part of this function's result, and numfmt drops them.
		return e.giveUp("it calls TEXT with a value or a format that tieout does not calculate")
	}
	e.spend(stepsPerItem * len(code))
	return text(string(numfmt.Compile(code).Append(nil, v.number, e.home.Date1904)))
}

func isFractionOrScientific(code string) bool {
	code = strings.ToLower(code)
	return strings.ContainsAny(code, "#0") && (strings.Contains(code, "/") || strings.Contains(code, "e+") || strings.Contains(code, "e-"))
}

// searching is FIND or SEARCH, given what returns a byte offset or -1.
func searching(index func(e *evaluation, wanted, s string) int) function {
	return of("tt|n", func(e *evaluation, args []operand) value {
		start := whole(optional(args, 2, 1)) - 1
		rest := slice(args[1].text, start, maxText)
		if rest.isError() || start > len(units(args[1].text)) {
			return errValue
		}
		i := index(e, args[0].text, rest.text)
		if i < 0 {
			return errValue
		}
		return number(float64(start + len(units(rest.text[:i])) + 1))
	})
}
