package delimited

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/sheet/a1"
)

// records splits text into rows of fields. Unlike encoding/csv it keeps empty
// rows, which addresses depend on, and takes a lone CR as the end of a line.
type records struct {
	rest      string
	separator byte
	nextLine  int

	fields []string
	raw    string // the row as written
	line   int    // where the row starts, from 1
	// strayQuotes says that the row has text after a closing quote, or a quote
	// in a field that did not open with one.
	strayQuotes bool
	unclosed    bool
}

// noSeparator is that of a file with one column. Decoded text never holds it.
const noSeparator = 0

// newRecords obeys a first line such as "sep=;", which Excel does not count as a row.
func newRecords(text string, o Options) *records {
	first := &records{rest: text, nextLine: 1}
	if first.next() {
		if line := strings.ReplaceAll(first.raw, `"`, ""); len(line) >= 5 && strings.EqualFold(line[:4], "sep=") && line[4] < 0x80 && strings.Trim(line[5:], line[4:5]+" ") == "" {
			return &records{rest: first.rest, separator: line[4], nextLine: 2}
		}
	}
	return &records{rest: text, separator: findSeparator(text, o), nextLine: 1}
}

// next reads a row. It returns false at the end, or at a quote that is never closed.
func (r *records) next() bool {
	if r.rest == "" {
		return false
	}
	start := r.rest
	r.fields, r.line, r.strayQuotes = r.fields[:0], r.nextLine, false
	for {
		field := r.field()
		if r.unclosed {
			r.line = r.nextLine
			return false
		}
		// One field beyond a sheet's width is enough to report that it is too wide.
		if r.fields = append(r.fields, field); len(r.fields) > a1.MaxColumns+1 {
			r.fields[a1.MaxColumns] = cmp.Or(r.fields[a1.MaxColumns], field)
			r.fields = r.fields[:a1.MaxColumns+1]
		}
		if r.rest == "" || r.rest[0] != r.separator {
			break
		}
		r.rest = r.rest[1:]
	}
	r.raw = start[:len(start)-len(r.rest)]
	r.rest = strings.TrimPrefix(strings.TrimPrefix(r.rest, "\r"), "\n")
	r.nextLine++
	return true
}

// field reads up to the next separator or line end.
func (r *records) field() string {
	opened, isQuoted := strings.CutPrefix(strings.TrimLeft(r.rest, " "), `"`)
	if !isQuoted {
		return r.bare()
	}
	end := 0
	for {
		quote := strings.IndexByte(opened[end:], '"')
		if quote < 0 {
			r.unclosed = true
			return ""
		}
		if end += quote; !strings.HasPrefix(opened[end:], `""`) {
			break
		}
		end += 2
	}
	field := strings.ReplaceAll(opened[:end], `""`, `"`)
	field = strings.ReplaceAll(strings.ReplaceAll(field, "\r\n", "\n"), "\r", "\n")
	r.nextLine += strings.Count(field, "\n")
	r.rest = opened[end+1:]
	if tail := r.bare(); strings.TrimSpace(tail) != "" {
		r.strayQuotes = true
		return field + tail
	}
	return field
}

func (r *records) bare() string {
	end := 0
	for ; end < len(r.rest); end++ {
		c := r.rest[end]
		if c == r.separator || c == '\n' || c == '\r' {
			break
		}
		r.strayQuotes = r.strayQuotes || c == '"'
	}
	field := r.rest[:end]
	r.rest = r.rest[end:]
	return field
}

// findSeparator tries each usual separator on the first rows. Of two that do
// equally well, the one that is rarer in text wins.
func findSeparator(text string, o Options) byte {
	sample := text[:min(len(text), 256<<10)]
	best, bestScore := byte(noSeparator), 0
	for _, separator := range []byte("\t;|,") {
		score := rateSeparator(sample, separator)
		if o.Tabs && separator == '\t' && strings.Contains(sample, "\t") {
			return separator
		}
		if score > bestScore {
			best, bestScore = separator, score
		}
	}
	switch {
	case best == ',' && isColumnOfNumbers(sample, o):
		return noSeparator
	case best == noSeparator && !o.Tabs && !strings.Contains(sample, ","):
		// Whatever lies beyond the sample, the name says commas.
		return ','
	}
	return best
}

// rateSeparator gives points for each row that a separator splits: more if the
// row has the usual width, and more if a number comes free.
func rateSeparator(sample string, separator byte) (score int) {
	widths, commonest := map[int]int{}, 0
	r := &records{rest: sample, separator: separator}
	for rows := 0; rows < 1000 && r.next(); rows++ {
		if len(r.fields) < 2 || separator == ',' && strings.ContainsAny(r.raw, "\t;|") && commasAreInNumbers(r.raw) {
			continue
		}
		widths[len(r.fields)]++
		commonest = max(commonest, widths[len(r.fields)])
		if !r.strayQuotes {
			score += 2
		}
		if slices.ContainsFunc(r.fields, looksNumeric) {
			score += 2
		}
	}
	return score + commonest
}

// isColumnOfNumbers reports whether every comma is inside a number that has its
// line to itself, under a heading that no comma splits or in a project that
// writes decimal commas.
func isColumnOfNumbers(sample string, o Options) bool {
	likely := o.DecimalMark == ',' || o.Tabs
	for r := (&records{rest: sample}); r.next(); {
		if !strings.Contains(r.raw, ",") {
			likely = likely || r.line == 0 && r.raw != ""
			continue
		}
		_, asPoint := parseNumber(r.raw, '.')
		_, asComma := parseNumber(r.raw, ',')
		if !asPoint && !asComma {
			return false
		}
	}
	return likely
}

func commasAreInNumbers(line string) bool {
	for i := range len(line) {
		if line[i] == ',' && (i == 0 || i == len(line)-1 || !isDigit(line[i-1]) || !isDigit(line[i+1])) {
			return false
		}
	}
	return true
}

func looksNumeric(field string) bool {
	return strings.ContainsAny(field, "0123456789") && strings.Trim(field, "0123456789.,'+-()%$€£¥ \u00A0\u202F") == ""
}

func isDigit(c byte) bool { return c-'0' < 10 }
