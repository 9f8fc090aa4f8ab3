package markup

import "strings"

// Field is a cell of a line: line[Start:End], without its quotes or padding.
type Field struct{ Start, End int }

// Fields cuts a line at a separator. As in CSV, one inside double quotes does not count.
func Fields(line string, separator byte) []Field {
	var fields []Field
	mayQuote := separator != '|'
	for start := 0; ; {
		from := start + len(line[start:]) - len(strings.TrimLeft(line[start:], " "))
		end := from
		quoted := mayQuote && strings.HasPrefix(line[from:], `"`)
		if quoted {
			end = closingQuote(line, from)
			if quoted = end < len(line); !quoted {
				mayQuote, end = false, from // so that the rest of the line is not searched again
			}
		}
		field := Field{from + 1, end}
		for end < len(line) && (line[end] != separator || separator == '|' && end > 0 && line[end-1] == '\\') {
			end++
		}
		if !quoted {
			field = Field{from, from + len(strings.TrimRight(line[from:end], " \r"))}
		}
		if fields = append(fields, field); end == len(line) {
			return fields
		}
		start = end + 1
	}
}

// closingQuote returns where the quotation that opens at from ends, or the length of the line.
func closingQuote(line string, from int) int {
	for i := from + 1; i < len(line); i++ {
		if line[i] == '"' {
			if !strings.HasPrefix(line[i+1:], `"`) {
				return i
			}
			i++
		}
	}
	return len(line)
}

// PipeRow returns the cells of a row of a Markdown table, or nil for any other line.
func PipeRow(line string) []Field {
	trimmed := strings.TrimSpace(line)
	if !strings.HasPrefix(trimmed, "|") && !strings.Contains(trimmed, " | ") {
		return nil
	}
	fields := Fields(line, '|')
	if strings.HasPrefix(trimmed, "|") {
		fields = fields[1:]
	}
	if strings.HasSuffix(trimmed, "|") && len(fields) > 0 {
		fields = fields[:len(fields)-1]
	}
	return fields
}

// IsRule reports whether a line only draws a line, as under a table's headings.
func IsRule(line string) bool {
	return strings.Trim(line, "-=|+:_ \t\r─━═┼├┤┌┐└┘┬┴│") == "" && len(strings.TrimSpace(line)) >= 3 &&
		strings.ContainsAny(line, "-=_─━═")
}

// delimited reads CSV or TSV as one table.
func delimited(text string) *Text {
	first, _, _ := strings.Cut(text, "\n")
	separator := byte(',')
	for _, other := range []byte{';', '\t'} {
		if len(Fields(first, other)) > len(Fields(first, separator)) {
			separator = other
		}
	}
	b := newBuilder()
	b.startTable()
	for _, l := range linesOf(text) {
		for _, f := range Fields(l.text, separator) {
			b.write(l.text[f.Start:f.End], l.at+f.Start)
			b.endCell(1, false)
		}
		b.endRow()
	}
	return b.Text
}

// line is a line without its end, and where it starts.
type line struct {
	text string
	at   int
}

func (l line) from(offset int) line { return line{l.text[offset:], l.at + offset} }

func (l line) trimmed(cutset string) line {
	return l.from(len(l.text) - len(strings.TrimLeft(l.text, cutset)))
}

func linesOf(text string) []line {
	var lines []line
	at := len(text) - len(strings.TrimPrefix(text, "\uFEFF"))
	for l := range strings.Lines(text[at:]) {
		lines = append(lines, line{strings.TrimRight(l, "\r\n"), at})
		at += len(l)
	}
	return lines
}
