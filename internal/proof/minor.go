package proof

import (
	"math"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/tieout/tieout/internal/figure"
	"github.com/tieout/tieout/internal/mention"
	"github.com/tieout/tieout/internal/office"
	"github.com/tieout/tieout/internal/proof/markup"
)

// leaning is the cues that a text has for being about software, and about the world.
type leaning struct {
	software, world, words int
	// tooling has the words that only hint at software. Each counts once: a survey may speak of a "class" in every sentence.
	tooling []string
}

func (l *leaning) read(text string) {
	v := vocabularies()
	for field := range strings.FieldsSeq(text) {
		l.words++
		field = strings.TrimRight(field, ".,;:!?)")
		switch file, _, _ := strings.Cut(field, ":"); {
		case strings.Contains(field, "://"):
			continue
		case IsCode(file):
			l.software++
			continue
		case office.IsDocument(file), office.IsWorkbook(file):
			l.world++
			continue
		case markup.Reads(file):
			continue
		case strings.HasSuffix(field, "("), strings.HasPrefix(field, "--"):
			l.software++
		}
		for word := range strings.FieldsFuncSeq(strings.ToLower(field), func(r rune) bool { return !unicode.IsLetter(r) }) {
			switch singular := strings.TrimSuffix(word, "s"); {
			case lookUp(v.world, word):
				l.world++
			case lookUp(v.software, word):
				l.software++
			case lookUp(v.tooling, word) && !slices.Contains(l.tooling, singular):
				l.tooling = append(l.tooling, singular)
			}
		}
	}
}

// weight is how far the text leans to software. Three hints make a cue.
func (l *leaning) weight() float64 { return float64(l.software) + float64(len(l.tooling))/3 }

// A text that has fewer cues than one in this many words is not about software.
const wordsPerCue = 60

// isSoftware reports whether the text is plainly about software.
func (l *leaning) isSoftware() bool {
	return l.software > 0 && l.weight() > float64(l.world) && l.weight()*wordsPerCue > float64(l.words)
}

// mayBeSoftware reports whether it hints at that, and at nothing else.
func (l *leaning) mayBeSoftware() bool {
	return l.world == 0 && l.weight()*wordsPerCue > float64(l.words)
}

// weigh finds what the whole text is about.
func (t *Text) weigh(writesCode bool) {
	l := &t.leaning
	if l.software = t.source.CodeBlocks; writesCode {
		l.software++
	}
	for _, p := range t.document.Paragraphs {
		l.read(p.Text)
		for _, m := range p.Marks {
			code := p.Text[m.Start:m.End]
			if path.Ext(code) == "" && !strings.HasSuffix(code, "/") && !strings.HasPrefix(code, "tieout") && !strings.HasPrefix(code, "(") && !strings.Contains(code, "!") {
				l.software++
			}
		}
	}
}

// markMinor finds the numbers that nobody would ask a source for.
func (t *Text) markMinor() {
	t.minor = make([]bool, len(t.document.Mentions))
	for i, m := range t.document.Mentions {
		t.minor[i] = t.isMinor(m)
	}
}

// isMinor asks more of a number the barer it is. An amount of money is always a
// figure. A plain number is one only if something says that it is of the world.
func (t *Text) isMinor(m mention.Mention) bool {
	const small = 10
	isCount := m.Unit == figure.None && m.Scale == 0 && m.Decimals == 0
	if m.Nil || isCount && m.Grid == nil && math.Abs(m.Float()) <= small || isCount && t.namesAPlace(m) {
		return true
	}
	if m.Unit == figure.Money {
		return t.leaning.isSoftware() && len(m.Text) == len("$1")
	}
	var own leaning
	own.read(t.context(m))
	isOfWorld := float64(own.world) > own.weight()
	switch {
	case t.leaning.isSoftware() && !isOfWorld, own.software >= 2 && own.world == 0:
		return true
	case !t.ofData && t.leaning.mayBeSoftware() && (m.Scale == 0 || len(t.leaning.tooling) > 1):
		return true
	case m.Unit != figure.None:
		return false
	}
	before, after := t.wordsBeside(m)
	v := vocabularies()
	isTime := strings.HasPrefix(after, "min") || strings.HasPrefix(after, "sec")
	if lookUp(v.work, after) && (own.world == 0 || isCount && !isTime) || m.Scale == 0 && !strings.Contains(m.Text, ",") && lookUp(v.labels, before) {
		return true
	}
	counts := len(after) > 3 && strings.HasSuffix(after, "s") && !strings.HasSuffix(after, "ss")
	return !t.ofData && t.leaning.world == 0 && m.Scale == 0 && m.Grid == nil && !counts && !strings.Contains(m.Text, ",")
}

// namesAPlace reports whether a number is in a table's column of slides, pages or the like.
func (t *Text) namesAPlace(m mention.Mention) bool {
	at := t.document.Paragraphs[m.Paragraph].Cell
	if at == nil {
		return false
	}
	cells := t.document.Tables[at.Table].Cells
	for _, cell := range cells {
		if cell.Row > 0 {
			break
		}
		if cell.Col == cells[at.Cell].Col && len(cell.Paragraphs) == 1 {
			heading := strings.ToLower(strings.TrimRight(t.document.Paragraphs[cell.Paragraphs[0]].Text, " #"))
			return slices.Contains([]string{"slide", "page", "step", "section", "row", "line"}, heading)
		}
	}
	return false
}

// wordsBeside returns the word before a figure, and the noun after it.
func (t *Text) wordsBeside(m mention.Mention) (before, after string) {
	const near = 40
	text := t.document.Paragraphs[m.Paragraph].Text
	if words := strings.Fields(strings.ToLower(strings.TrimRight(text[max(m.Start-near, 0):m.Start], " #"))); len(words) > 0 {
		before = words[len(words)-1]
	}
	rest := strings.ToLower(text[m.End:min(m.End+near, len(text))]) + "."
	words := strings.Fields(strings.ReplaceAll(rest[:strings.IndexFunc(rest, func(r rune) bool { return !unicode.IsLetter(r) && r != ' ' && r != '-' })], "-", " "))
	if len(words) > 1 && slices.Contains([]string{"new", "more", "other", "linked", "data", "content", "empty", "blank", "unit", "open"}, words[0]) {
		words = words[1:]
	}
	return before, append(words, "")[0]
}
