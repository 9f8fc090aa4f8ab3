package a1

import "strings"

// Kind says what a token is.
type Kind uint8

// The kinds of token.
const (
	// Symbol is an operator, a bracket, a separator or any other character.
	Symbol Kind = iota
	Space
	Number
	// String includes its quotes.
	String
	// Error is a value such as #N/A.
	Error
	Reference
	// Name is a defined name, TRUE or FALSE.
	Name
	// Function is a name that an opening bracket follows.
	Function
	// Structured refers to a table: Sales[Amount].
	Structured
)

// Token is one word of a formula.
type Token struct {
	Kind Kind
	// Text is as written. The texts of a formula's tokens join to the formula.
	Text string
	// Sheet is what stands before the "!", unquoted: Data, [1]Data or Jan:Dec.
	Sheet string
	// From and To are the corners of a Reference; they are equal unless IsRange.
	From, To Corner
	IsRange  bool

	qualifier int // how much of Text names the sheet
}

// Unqualified returns the token's text without the name of its sheet.
func (t Token) Unqualified() string { return t.Text[t.qualifier:] }

// Tokens cuts a formula into words. It accepts any text.
func Tokens(formula string) []Token {
	var tokens []Token
	for formula != "" {
		var t Token
		t.Sheet, t.qualifier = readSheet(formula)
		length := t.qualifier
		if length < len(formula) {
			length += t.read(formula[length:])
		}
		t.Text, formula = formula[:length], formula[length:]
		tokens = append(tokens, t)
	}
	return tokens
}

// read sets t from the start of text, and returns how much of it t takes.
func (t *Token) read(text string) int {
	if length := t.readReference(text); length > 0 {
		return length
	}
	switch c := text[0]; {
	case c == '"':
		t.Kind = String
		return quotedLength(text)
	case c == '\'':
		return quotedLength(text)
	case c == '#' && len(text) > 1 && isWordByte(text[1]):
		t.Kind = Error
		return errorLength(text)
	case c <= ' ':
		t.Kind = Space
		return span(text, 0, func(c byte) bool { return c <= ' ' })
	case isDigit(c) || c == '.':
		t.Kind = Number
		return numberLength(text)
	case isWordByte(c) || c == '[':
		return t.readName(text)
	case strings.HasPrefix(text, "<=") || strings.HasPrefix(text, ">=") || strings.HasPrefix(text, "<>"):
		return 2
	}
	return 1
}

func (t *Token) readName(text string) int {
	end := span(text, 0, isWordByte)
	switch {
	case strings.HasPrefix(text[end:], "["):
		t.Kind = Structured
		return end + bracketedLength(text[end:])
	case strings.HasPrefix(text[end:], "("):
		t.Kind = Function
	default:
		t.Kind = Name
	}
	return end
}

func (t *Token) readReference(text string) int {
	from, length := ReadCorner(text)
	if length == 0 {
		return 0
	}
	// LOG10( and Q1_sales start like addresses.
	ends := func(i int) bool {
		return i == len(text) || !isWordByte(text[i]) && strings.IndexByte("([!", text[i]) < 0
	}
	if rest, ok := strings.CutPrefix(text[length:], ":"); ok {
		to, more := ReadCorner(rest)
		if more > 0 && ends(length+1+more) && (from.Row == Whole) == (to.Row == Whole) && (from.Col == Whole) == (to.Col == Whole) {
			t.Kind, t.From, t.To, t.IsRange = Reference, from, to, true
			return length + 1 + more
		}
	}
	if from.Row == Whole || from.Col == Whole || !ends(length) {
		return 0
	}
	t.Kind, t.From, t.To = Reference, from, from
	return length
}

// readSheet reads a sheet's name and its "!", if text starts with them.
func readSheet(text string) (sheet string, length int) {
	if text[0] == '\'' {
		if end := quotedLength(text); end > 2 && strings.HasPrefix(text[end:], "!") {
			return strings.ReplaceAll(text[1:end-1], "''", "'"), end + 1
		}
		return "", 0
	}
	end := 0
	if text[0] == '[' {
		end = bracketedLength(text)
	} else if !isWordByte(text[0]) || text[0] == '.' {
		return "", 0
	}
	end = span(text, end, isWordByte)
	// A1:Data!B2 is a range, where Jan:Dec!B2 is a run of sheets.
	if c, n := ReadCorner(text); strings.HasPrefix(text[end:], ":") && (n != end || c.Row == Whole) {
		end = span(text, end+1, isWordByte)
	}
	if !strings.HasPrefix(text[end:], "!") {
		return "", 0
	}
	return text[:end], end + 1
}

// quotedLength measures text up to its closing quote; a doubled quote is not one.
func quotedLength(text string) int {
	for i := 1; i < len(text); i++ {
		if text[i] != text[0] {
			continue
		}
		if i++; i == len(text) || text[i] != text[0] {
			return i
		}
	}
	return len(text)
}

// bracketedLength measures nested square brackets, in which ' is an escape.
func bracketedLength(text string) int {
	depth := 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\'':
			i++
		case '[':
			depth++
		case ']':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return len(text)
}

func errorLength(text string) int {
	for _, odd := range []string{"#N/A", "#DIV/0!"} {
		if strings.HasPrefix(text, odd) {
			return len(odd)
		}
	}
	end := span(text, 1, isWordByte)
	if strings.HasPrefix(text[end:], "!") {
		end++
	}
	return end
}

// numberLength takes in any letters that follow, which make it a malformed number.
func numberLength(text string) int {
	end := span(text, 0, isWordByte)
	if text[end-1]|0x20 == 'e' && end < len(text) && (text[end] == '+' || text[end] == '-') {
		end = span(text, end+1, isDigit)
	}
	return end
}

func span(text string, i int, accept func(byte) bool) int {
	for i < len(text) && accept(text[i]) {
		i++
	}
	return i
}

func isDigit(c byte) bool { return c-'0' < 10 }

func isWordByte(c byte) bool {
	return isDigit(c) || c|0x20-'a' < 26 || c == '_' || c == '.' || c == '\\' || c == '?' || c >= 0x80
}
