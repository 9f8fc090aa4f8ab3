package fact

import (
	"slices"
	"strings"
	"unicode"

	"github.com/tieout/tieout/internal/period"
)

// phrase is a heading, title or note, with what it states.
type phrase struct {
	text string
	stated
	// onlyUnit says that the text is a unit and nothing else: "£m", "(in thousands)".
	onlyUnit bool
	total    bool
}

// phrasebook reads each distinct text once.
type phrasebook map[string]*phrase

func (b phrasebook) read(text string) *phrase {
	if len(text) > maxPhrase {
		text = strings.ToValidUTF8(text[:maxPhrase], "")
	}
	if p, ok := b[text]; ok {
		return p
	}
	// The labels of a long list often differ only in a serial number, which states nothing.
	var buffer [64]byte
	if pattern := appendPattern(buffer[:0], text); pattern != nil {
		model, ok := b[string(pattern)]
		if !ok {
			model = readPhrase(string(pattern))
			b[string(pattern)] = model
		}
		p := *model
		p.text = tidy(text)
		return &p
	}
	p := readPhrase(text)
	b[text] = p
	return p
}

// appendPattern writes text with sevens for each run of digits that is too long
// to be a year, date or unit. It is nil if there is none.
func appendPattern(dst []byte, text string) []byte {
	found := false
	if len(text) > cap(dst) {
		return nil
	}
	for i := 0; i < len(text); i++ {
		end := i
		for end < len(text) && '0' <= text[end] && text[end] <= '9' {
			end++
		}
		if run := text[i:end]; len(run) >= 5 && !isYearText(run[:4]) {
			if !found {
				dst, found = append(dst, text...), true
			}
			for j := i; j < end; j++ {
				dst[j] = '7'
			}
		}
		i = end
	}
	if !found {
		return nil
	}
	return dst
}

// maxPhrase bounds the bytes of a heading that are read.
const maxPhrase = 600

func readPhrase(text string) *phrase {
	p := &phrase{text: tidy(text)}
	text = p.text[:min(len(p.text), maxPhrase)]
	lower := strings.ToLower(text)
	p.total = isTotal(lower)
	p.readUnit(text)
	if p.onlyUnit {
		return p
	}
	mentions := period.Find(text)
	p.Period = onePeriod(mentions)
	if len(mentions) == 1 && mentions[0].End-mentions[0].Start >= len(withoutMark(text))-2 {
		p.traits |= onlyPeriod
	}
	p.Span = only(period.FindSpans(text), func(m period.SpanMention) period.Span { return m.Span })
	p.Scenario = only(period.FindScenarios(text), func(m period.ScenarioMention) period.Scenario { return m.Scenario })
	return p
}

// onePeriod joins the parts of one period, and is zero if the text names two.
func onePeriod(mentions []period.Mention) period.Period {
	var p period.Period
	for i, m := range mentions {
		switch {
		case i == 0:
			p = m.Period
		case period.Compare(p, m.Period) == period.Clash || m.Relative != p.Relative:
			return period.Period{}
		default:
			p = period.Merge(p, m.Period)
		}
	}
	return p
}

// only returns what all mentions agree on: "Actual vs Budget" states no scenario.
func only[M any, V comparable](mentions []M, value func(M) V) V {
	var v, none V
	for i, m := range mentions {
		if i > 0 && value(m) != v {
			return none
		}
		v = value(m)
	}
	return v
}

// timely reports whether p says when or in which scenario, as column headings do.
func (p *phrase) timely() bool { return !p.Period.IsZero() || p.Span != "" || p.Scenario != "" }

// isUnitLine reports whether p is a remark on units that holds for a whole table.
func (p *phrase) isUnitLine() bool {
	lower := strings.ToLower(p.text)
	return p.onlyUnit && p.Scale != 0 && (strings.HasPrefix(lower, "in ") || strings.Contains(lower, " in ") || strings.HasPrefix(lower, "(in "))
}

func isTotal(lower string) bool {
	if !strings.Contains(lower, "total") {
		return lower == "sum"
	}
	words := wordsOf(lower)
	for i, w := range words {
		if w != "total" && w != "totals" && w != "subtotal" {
			continue
		}
		if i > 0 && (words[i-1] == "of" || words[i-1] == "to" || strings.Contains(lower, "%") || strings.Contains(lower, "percent")) {
			return false // a share of the total
		}
		return i <= 1 || i == len(words)-1
	}
	return false
}

// wordsOf splits a text into its runs of letters and digits, in lower case.
func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// topic is what a heading says its column, or a row of headings, is for.
type topic uint8

const (
	noTopic topic = iota
	// timeTopic heads years or numbered periods.
	timeTopic
	// codeTopic heads numbers that name a row.
	codeTopic
	// serialTopic heads numbers that only count rows, and change when one is added.
	serialTopic
	// remarkTopic heads note numbers and commentary.
	remarkTopic
	unitTopic
)

func topicOf(text string) topic {
	if len(text) > 40 {
		return noTopic
	}
	if text == "#" {
		return serialTopic
	}
	switch strings.Join(wordsOf(withoutMark(text)), " ") {
	case "year", "fy", "fiscal year", "financial year", "calendar year", "model year", "quarter", "qtr", "month", "week", "day",
		"period", "period number", "period no", "month number", "month no", "week number", "week no", "date", "age":
		return timeTopic
	case "id", "code", "account", "account no", "account number", "account code", "acct", "gl", "gl code", "gl account",
		"a c", "acc", "nominal", "nominal code", "cost centre", "cost center", "sku":
		return codeTopic
	case "no", "rank", "line", "row", "s no", "sr no", "index":
		return serialTopic
	case "note", "notes", "note no", "note ref", "ref", "reference", "page", "source", "sources", "comment", "comments",
		"commentary", "remark", "remarks", "explanation", "basis", "status", "rag":
		return remarkTopic
	case "unit", "units", "uom", "unit of measure", "currency", "ccy":
		return unitTopic
	}
	if lower := strings.ToLower(text); strings.HasSuffix(lower, " id") || strings.HasSuffix(lower, "_id") || strings.HasSuffix(lower, " code") {
		return codeTopic
	}
	return noTopic
}

// isAside reports whether a line is about the file and not about its numbers,
// so that its date is no period and its changing is no change of meaning.
func isAside(text string) bool {
	words := wordsOf(text[:min(len(text), 40)])
	if len(words) == 0 {
		return true
	}
	// In a planning system's export, "Version: Budget" says what the numbers are.
	if len(words) > 1 && (words[0] == "version" || words[0] == "updated") && len(period.FindScenarios(words[1])) > 0 {
		return false
	}
	switch words[0] {
	case "source", "sources", "prepared", "updated", "printed", "author", "version", "generated", "exported", "refreshed", "reviewed":
		return len(words) == 1 || words[1] != "of" && words[1] != "and"
	case "last", "run", "print", "date":
		return len(words) > 1 && slices.Contains([]string{"updated", "saved", "refreshed", "modified", "date", "on", "printed", "prepared"}, words[1])
	}
	return false
}

// isFootnote reports whether a line belongs to the table above it.
func isFootnote(text string) bool {
	lower := strings.ToLower(text)
	for _, start := range [...]string{"*", "†", "note:", "notes:", "nb ", "nb:", "n.b.", "source:", "sources:"} {
		if strings.HasPrefix(lower, start) {
			return true
		}
	}
	return len(text) > 3 && text[0] == '(' && text[2] == ')' && '1' <= text[1] && text[1] <= '9'
}

// IsUnitLine reports whether text gives a table's unit and nothing else:
// "$'000", "(in millions, except per share data)".
func IsUnitLine(text string) bool {
	var p phrase
	p.readUnit(text[:min(len(text), maxPhrase)])
	return p.onlyUnit
}

// Stated returns what some headings, innermost first, state about a number under them.
func Stated(headings ...string) Meaning {
	var s stated
	for _, text := range headings {
		s = s.under(readPhrase(text).stated)
	}
	return s.Meaning
}
