package roll

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/tieout/tieout/internal/mention"
	"github.com/tieout/tieout/internal/office/doc"
	"github.com/tieout/tieout/internal/period"
)

// word is some words that name a period, or that count the months of the year so far.
type word struct {
	period.Mention
	// length is set for a count of months, which has no Period.
	length *period.Length
	// firstEnd is set for a heading of two years, and is where the first one ends.
	firstEnd  int
	paragraph int
	text      string
	// sentence is its range of bytes, and before and after are its text on either side.
	sentence      [2]int
	before, after string

	// What was decided: the new text, or why the old stays.
	next string
	left reason
	why  string
	// doubt says why the new text may be wrong.
	doubt string
	// twoYears says that the new text names two years where a heading should name one.
	twoYears bool
	// figures are those that it stands over, and reach says how closely.
	figures []int
	reach   reach
}

// findWords lists a document's period words in reading order. Comments are
// other people's words, and are left alone.
func findWords(d *mention.Document, year int) []*word {
	var words []*word
	for i := range d.Paragraphs {
		p := &d.Paragraphs[i]
		if p.Story == doc.Comment {
			continue
		}
		text := d.Visible(i)
		found := wordsIn(text)
		if len(found) == 0 {
			continue
		}
		if p.Cell != nil {
			found = joinYears(text, found)
		}
		var sentences [][2]int
		for start, end := range d.Sentences(i) {
			sentences = append(sentences, [2]int{start, end})
		}
		if sentences == nil { // an entry of a table of contents
			sentences = [][2]int{{0, len(text)}}
		}
		from, to := d.InParagraph(i)
		for _, w := range found {
			if !slices.ContainsFunc(d.Mentions[from:to], func(m mention.Mention) bool { return w.End < m.Start && m.Start <= w.End+2 }) {
				w.takeShortYear(text, year)
			}
			isFigure := slices.ContainsFunc(d.Mentions[from:to], func(m mention.Mention) bool { return m.Start < w.End && w.Start < m.End })
			isCounter := slices.ContainsFunc(p.Marks, func(m doc.Mark) bool { return m.Kind == doc.Counter && m.Start < w.End && w.Start < m.End })
			if isFigure || isCounter {
				continue
			}
			for len(sentences) > 1 && sentences[0][1] <= w.Start {
				sentences = sentences[1:]
			}
			w.paragraph, w.text, w.sentence = i, p.Text[w.Start:w.End], [2]int{min(sentences[0][0], w.Start), max(sentences[0][1], w.End)}
			w.before, w.after = text[w.sentence[0]:w.Start], text[w.End:w.sentence[1]]
			words = append(words, w)
		}
	}
	return words
}

func wordsIn(text string) []*word {
	var words []*word
	for _, m := range period.Find(text) {
		for _, end := range endsOf(text, m) {
			words = append(words, &word{Mention: end})
		}
	}
	// "May revenue was" is not read as a month, since "May increase" is none. A figure for May will show it.
	for at := 0; strings.Contains(text[at:], "May "); {
		at += strings.Index(text[at:], "May ")
		if !slices.ContainsFunc(words, func(w *word) bool { return w.Start <= at && at < w.End }) {
			w := &word{Mention: period.Mention{Start: at, End: at + len("May"), Period: period.Period{Month: 5}}, after: text[at+len("May"):]}
			if words = append(words, w); !w.namesMay() {
				w.left = doubtful
			}
		}
		at += len("May ")
	}
	for _, l := range period.FindLengths(text) {
		words = append(words, &word{Mention: period.Mention{Start: l.Start, End: l.End}, length: &l})
	}
	slices.SortStableFunc(words, func(a, b *word) int { return a.Start - b.Start })
	return words
}

// endsOf makes two mentions of "2022-23 to 2025-26", which has more years in it than a range holds.
func endsOf(text string, m period.Mention) []period.Mention {
	from, _, isJoined := strings.Cut(text[m.Start:m.End], " to ")
	if !m.Range || !isJoined {
		return []period.Mention{m}
	}
	var ends []period.Mention
	for _, half := range [...][2]int{{m.Start, m.Start + len(from)}, {m.Start + len(from+" to "), m.End}} {
		found := period.Find(text[half[0]:half[1]])
		if len(found) != 1 || found[0].FromYear == 0 {
			return []period.Mention{m}
		}
		ends = append(ends, period.Mention{Start: half[0] + found[0].Start, End: half[0] + found[0].End, Period: found[0].Period})
	}
	return ends
}

// takeShortYear adds to "Dec" or "Q4" the year of "Dec 26 results". Before a
// word two digits may be a count, so it takes the report's own year to tell.
func (w *word) takeShortYear(text string, year int) {
	digits := shortYear().FindStringSubmatch(text[w.End:])
	if digits == nil || year == 0 || w.Year != 0 || w.Relative != "" || w.Day != 0 || !w.HasPart() || w.Week != 0 {
		return
	}
	longer := period.Find(text[w.Start:w.End] + " " + digits[1])
	if len(longer) == 1 && year-2 <= longer[0].Year && longer[0].Year <= year+1 {
		w.End, w.Period, w.left = w.End+len(digits[0]), longer[0].Period, settled
	}
}

var shortYear = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[ \x{a0}](\d\d)\b`) })

// namesMay reports whether a doubtful "May" is followed by what only the month could be.
func (w *word) namesMay() bool {
	return w.precedes(1, "results update report pack deck highlights performance trading summary board management accounts "+
		"actuals figures numbers overview financials commentary revenue sales was saw had at vs month")
}

func terms(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func hasAny(terms []string, list string) bool {
	return slices.ContainsFunc(terms, func(term string) bool { return strings.Contains(" "+list+" ", " "+term+" ") })
}

func hasPhrase(text string, phrases ...string) bool {
	words := " " + strings.Join(terms(text), " ") + " "
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(words, " "+phrase+" ") })
}

// follows reports whether one of a list is among the n words before w.
func (w *word) follows(n int, list string) bool {
	before := terms(w.before)
	return hasAny(before[max(0, len(before)-n):], list)
}

// precedes reports whether one of a list is among the n words after w, in the same phrase.
func (w *word) precedes(n int, list string) bool {
	phrase := w.after
	if end := strings.IndexAny(phrase, ",;:("); end >= 0 {
		phrase = phrase[:end]
	}
	after := terms(phrase)
	return hasAny(after[:min(n, len(after))], list)
}

// isName reports whether w is part of the name of a law, a standard, a bond or a deal.
func (w *word) isName() bool {
	isYear := !w.HasPart()
	return w.precedes(1, "acquisition merger takeover flotation ipo listing demerger edition census cohort vintage") ||
		isYear && (w.follows(1, "act regulations regulation directive code standard vision strategy due maturing series no rule order isa asc") ||
			w.follows(3, "iso iec bs") || w.precedes(1, "act regulations notes bonds") || w.precedes(3, "incentive option restructuring") && w.precedes(4, "plan plans"))
}

// isHistory reports whether w's words make it a fixed point in time.
func (w *word) isHistory() bool {
	return w.isName() || w.follows(2, "since") || w.follows(4, "founded established incorporated formed baseline") || w.precedes(2, "baseline")
}

// tellsOfEvent reports whether w's sentence is about something that happens once.
func (w *word) tellsOfEvent() bool {
	return hasAny(terms(w.before+" "+w.after), "founded established incorporated acquired acquisition merged launched opened signed joined "+
		"appointed retired resigned adopted disposed divested relocated refinanced expires expire matures mature open launch acquire retire")
}

// compares reports whether w is what something is compared with.
func (w *word) compares() bool {
	return w.follows(5, "compared comparative comparatives than versus vs v against") || w.follows(2, "on from over above below behind") ||
		hasPhrase(w.before, "in line with", "ahead of", "similar to", "same as", "relative to")
}

// endsYear reports whether w is the date of "year ended 30 June".
func (w *word) endsYear() bool {
	before := terms(w.before)
	n := len(before)
	return w.Month != 0 && n >= 2 && hasAny(before[n-2:n-1], "year years") && hasAny(before[n-1:], "ended ending end to") && !w.follows(3, "half")
}

// opensRange reports whether next is the end of a range that w starts: "January to September".
func (w *word) opensRange(next *word) bool {
	if next == nil || next.paragraph != w.paragraph || next.Start < w.End || next.Start-w.End > len(w.after) {
		return false
	}
	return slices.Contains([]string{"to", "through", "-", "–", "—"}, strings.ToLower(strings.TrimSpace(w.after[:next.Start-w.End])))
}
