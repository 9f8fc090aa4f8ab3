package fact

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tieout/tieout/internal/figure"
	"github.com/tieout/tieout/internal/sheet"
)

// texts tells the words of a workbook from the numbers typed as text.
type texts struct {
	strings []string
	habit   figure.Habit
	classes []class
	numbers map[int32]typed
}

// typed is a number stored as text.
type typed struct {
	value    float64
	unit     figure.Unit
	currency string
	// scaled says that the text has a scale of its own, which value includes.
	scaled bool
}

func newTexts(all []string, habit figure.Habit) *texts {
	return &texts{strings: all, habit: habit, classes: make([]class, len(all)), numbers: map[int32]typed{}}
}

// serves reports whether s shares these strings.
func (t *texts) serves(s *sheet.Sheet) bool {
	return len(s.Strings) == len(t.strings) && (len(s.Strings) == 0 || &s.Strings[0] == &t.strings[0])
}

// habitOf learns the decimal mark from the first numbers that are stored as text.
func habitOf(all []string) figure.Habit {
	var sample []string
	for _, s := range all {
		if mayBeNumber(s) && strings.ContainsAny(s, ",.") {
			if sample = append(sample, s); len(sample) == 500 {
				break
			}
		}
	}
	return figure.DetectHabit(sample, 0)
}

func (t *texts) class(i int32) class {
	if t.classes[i] == unread {
		t.classes[i] = t.classify(i)
	}
	return t.classes[i]
}

func (t *texts) classify(i int32) class {
	text := strings.TrimSpace(t.strings[i])
	if !mayBeNumber(text) {
		return classOfWords(text)
	}
	if n, err := strconv.Atoi(text); err == nil && len(text) == 4 && isYear(float64(n)) {
		t.numbers[i] = typed{value: float64(n)}
		return year
	}
	if isThousandsSign(text) {
		return word
	}
	options := figure.Options{Habit: t.habit, InTable: true}
	f, ok := figure.Parse(text, options)
	if bare := withoutTail(text); !ok && bare != text {
		f, ok = figure.Parse(bare, options)
	}
	if !ok || f.YearLike || f.Hedge != figure.Exact && f.Hedge != figure.About {
		return word
	}
	n := typed{value: f.Float(), unit: f.Unit, currency: f.Currency, scaled: f.Scale != 0}
	if f.Unit == figure.Percent {
		n.value = f.Amount().Shift(-2).InexactFloat64()
	}
	t.numbers[i] = n
	return number
}

// mayBeNumber spares the parser the labels that merely hold a digit: "Store 114".
func mayBeNumber(text string) bool {
	digit := strings.IndexAny(text, "0123456789")
	if digit < 0 || len(text) > 48 {
		return false
	}
	before := strings.TrimFunc(text[:digit], func(r rune) bool { return !unicode.IsLetter(r) })
	return len(before) <= 2 || len(before) == 3 && before == strings.ToUpper(before)
}

// isThousandsSign recognises $000, '000 and £000s, which are not zero.
func isThousandsSign(text string) bool {
	return strings.TrimFunc(text, func(r rune) bool { return !unicode.IsDigit(r) }) == "000" && !strings.Contains(text, ".")
}

func classOfWords(text string) class {
	if len(text) > 16 && strings.Trim(text, "-_= ") != "" {
		return word
	}
	bare := strings.TrimFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Sc, r) })
	switch strings.ToLower(strings.TrimRight(bare, "% ")) {
	case "-", "--", "–", "—", "―", "‒", "−", "nil":
		return dash
	case ".", "..", "...", "…", ":", "x", "*", "**", "?", "n/a", "n.a.", "n.a", "n/m", "nm", "n.m.", "n.m", "nmf",
		"na", "tbc", "tbd", "tba", "null", "nan", "#n/a", "[x]", "[c]", "[z]", "(x)", "(d)", "(na)", "(nm)":
		return absent
	}
	if text == ")" || text == "(" || text == ")%" || text == "%)" || strings.Trim(text, "-_= ") == "" {
		return nothing
	}
	return word
}

// withoutTail drops what may trail a number in its cell: a note mark, a flag
// such as "r" for revised, or a plain unit of count.
func withoutTail(text string) string {
	text = withoutMark(text)
	rest := strings.TrimRightFunc(text, unicode.IsLetter)
	switch strings.ToLower(text[len(rest):]) {
	case "e", "p", "r", "fte", "ftes":
		return strings.TrimSpace(rest)
	case "years", "yrs", "months", "weeks", "days", "hours":
		if strings.Contains(rest, ".") { // "52 weeks" and "30 days" are headings
			return strings.TrimSpace(rest)
		}
	}
	return text
}

// withoutMark drops note marks from the end of a text: *, †, ², (1), (a), [2].
func withoutMark(text string) string {
	for {
		rest := strings.TrimRightFunc(text, func(r rune) bool {
			return r == ' ' || r == '*' || r > 0x7f && strings.ContainsRune("†‡§¹²³⁰⁴⁵⁶⁷⁸⁹⁽⁾", r)
		})
		if n := len(rest); n > 3 && (rest[n-3] == '(' && rest[n-1] == ')' || rest[n-3] == '[' && rest[n-1] == ']') {
			if mark := rest[n-2]; '1' <= mark && mark <= '9' || 'a' <= mark && mark <= 'e' {
				rest = rest[:n-3]
			}
		}
		if rest == text || rest == "" {
			return text
		}
		text = rest
	}
}

// tidy puts a text on one line, with single spaces.
func tidy(text string) string {
	text = strings.TrimSpace(text)
	for i := range len(text) {
		if c := text[i]; c < ' ' || c >= utf8.RuneSelf || c == ' ' && text[i+1] == ' ' {
			return strings.Join(strings.Fields(text), " ")
		}
	}
	return text
}

// leadingSpace measures an indent that was typed.
func leadingSpace(text string) int {
	n := 0
	for _, r := range text {
		if !unicode.IsSpace(r) || n >= depthPerColumn {
			break
		}
		n++
		if r == '\t' {
			n += 3
		}
	}
	return n
}
