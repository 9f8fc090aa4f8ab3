package fill

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/meaning"
)

// This file reads which way the words round a figure say that it went.

const (
	// baselines are what a figure may be "over" or "under".
	baselines = "budget plan target forecast guidance consensus expectations"
	hedges    = "by of about around some only just another a an further modest slight mere sharp strong healthy solid"
	asides    = "in on over the our its their this last prior previous year quarter month than against " + baselines

	praise = "improve improved improves improving improvement recovered strengthened better stronger favourable favorable fav outperformed saved saving"
	blame  = "worsen worsened worsens worsening deteriorated deteriorates deteriorating deterioration weakened worse weaker adverse unfavourable unfavorable underperformed"
	// contests praise or blame too, but mean above or below where nothing shows that less is better.
	contests = "beat beats beating missed misses missing"
	// spendings are against a budget, whether or not they say so.
	spendings = "overspend overrun underspend"
)

// A sense is what a word says of a movement.
type sense struct {
	word string
	// way is 1 for up or better, -1 for down or worse, and 0 if the word says neither.
	way int
	// judges says that it means better or worse.
	judges bool
	// names says that it only tells what a positive figure is, as "growth" or a column's heading does.
	names bool
	// subject is the words before a verb, and rest those from it to the figure, or after the figure.
	subject, rest []string
}

// isOfActual reports whether a sense can only speak of an actual, whichever way round its variance is worked out.
func (s sense) isOfActual() bool {
	return s.judges || among(s.word, spendings+" overspent underspent") ||
		slices.ContainsFunc(s.rest, func(word string) bool { return among(strings.TrimSuffix(word, ","), baselines) })
}

func senseOf(word string) sense {
	switch {
	case among(word, praise):
		return sense{word: word, way: 1, judges: true}
	case among(word, blame):
		return sense{word: word, way: -1, judges: true}
	}
	way := cmp.Or(meaning.Motion(word), map[string]int{
		"widened": 1, "gain": 1, "added": 1, "overspend": 1, "overrun": 1,
		"narrowed": -1, "shortfall": -1, "declines": -1, "underspend": -1,
	}[word])
	return sense{word: word, way: way, names: word == "growth"}
}

// comparingSense is the sense of a word such as "higher", "ahead" or "missed".
func comparingSense(word string) sense {
	if s := senseOf(word); s.way != 0 {
		return s
	}
	return sense{word: word, way: cmp.Or(meaning.Comparison(word), meaning.Comparison(word+" of")), judges: among(word, contests)}
}

func isAside(word string) bool { return strings.ContainsAny(word, "0123456789") || among(word, asides) }

func isHedge(word string) bool { return among(word, hedges) || strings.HasSuffix(word, "ly") }

// senseIn returns what a figure's clause says of it, or else its labels.
func (f *Filler) senseIn(q *Quantity, c clause, labels []string) (s sense) {
	if c != (clause{}) { // most figures are a table's, and have none
		arrow, _ := utf8.DecodeLastRuneInString(strings.TrimSpace(c.before))
		if s.way = map[rune]int{'▲': 1, '↑': 1, '▼': -1, '↓': -1}[arrow]; s.way == 0 {
			s = f.senseBefore(q, c)
		}
		if after := f.senseAfter(q, c); s.way == 0 || s.names && after.way != 0 {
			s = after
		}
	}
	switch {
	case !q.isMovement() && (s.names || among(s.word, "added "+spendings) || s.judges && !among(s.word, contests)):
		return sense{} // only its author knows what the sign of a variance's cell means
	case s.way == 0 && q.isMovement():
		return f.senseAbove(q, labels)
	}
	return s
}

// isOwnWord reports whether a word is one of those that say what a movement is of.
func (f *Filler) isOwnWord(q *Quantity, word string) bool {
	return q.isMovement() && f.namesCell(q.cells[0], word)
}

func (f *Filler) namesCell(cell fact.Fact, word string) bool {
	return len(f.termsOf(word)) > 0 && f.covers(f.termsOf(headingsOf(cell)...), word)
}

// senseBefore reads "fell", "fell sharply in Q3, by", "a fall in revenue of" and "missed budget by".
func (f *Filler) senseBefore(q *Quantity, c clause) sense {
	words, by, of := wordsOf(c.before), false, false
	for i, word := range slices.Backward(words) {
		if by {
			word = strings.TrimSuffix(word, ",")
		}
		s := senseOf(word)
		if by {
			s = comparingSense(word)
		}
		switch {
		case isHedge(word), isAside(word) && (by || q.isMovement() && !strings.HasSuffix(word, ",")):
			by, of = by || word == "by", of || word == "of"
		case s.way == 0 && (by || of) && (f.isOwnWord(q, word) || word == "variance" && q.isMovement()):
		default:
			s.subject, s.rest = words[:i], words[i:]
			return s
		}
	}
	return sense{}
}

// senseAfter reads "higher", "short of", "under budget" and the "revenue decline" of "a 5% revenue decline".
func (f *Filler) senseAfter(q *Quantity, c clause) (s sense) {
	const nouns = "increase rise jump uplift growth improvement saving decrease decline fall drop reduction shortfall deterioration " + spendings
	after := append(wordsOf(c.after), "", "")
	next, then := strings.TrimSuffix(after[0], ","), strings.TrimSuffix(after[1], ",")
	switch {
	case among(next, "over under") && among(then, baselines), next == "short" && then == "of",
		among(next, "higher lower above below ahead behind more less fewer better worse stronger weaker favourable favorable adverse unfavourable unfavorable"),
		among(next, "up down") && q.isMovement() && !among(then, "from to"): // not "growth was 5%, down from 7%"
		s = comparingSense(next)
	default:
		noun := slices.IndexFunc(after, func(word string) bool {
			return among(word, nouns) || strings.HasSuffix(word, ",") || !f.isOwnWord(q, word)
		})
		if word := strings.TrimSuffix(after[noun], ","); among(word, nouns) {
			s = senseOf(word)
		}
	}
	s.rest = after[:min(len(after), 4)]
	return s
}

// senseAbove reads a label such as "Increase" or "Better/(worse)", in which brackets hold what a negative figure is.
func (f *Filler) senseAbove(q *Quantity, labels []string) sense {
	for _, label := range labels {
		if s := f.wordingOf(label).sense; s.way != 0 && !slices.Contains(wordsOf(ownHeading(&q.cells[0].Table.Rows[q.cells[0].Row])), s.word) {
			return s
		}
	}
	return sense{}
}

func senseOfLabel(label string) sense {
	for i, stretch := range strings.Split(strings.ReplaceAll(label, ")", "("), "(") {
		for _, word := range wordsOf(stretch) {
			// A label has no verb, so "up", "added" and the like are as often part of a name.
			if s := senseOf(word); i%2 == 0 && (s.judges || among(word, "growth increase rise decrease decline fall drop reduction")) {
				s.names = true
				return s
			}
		}
	}
	return sense{}
}

// arrival reads the words before the figure that something came to: "improved to", "widened from {a} to".
func (c clause) arrival() sense {
	words := wordsOf(c.before)
	if len(words) == 0 || words[len(words)-1] != "to" {
		return sense{}
	}
	for i, word := range slices.Backward(words[:len(words)-1]) {
		if word = strings.TrimSuffix(word, ","); word != "" && !isHedge(word) && !isAside(word) && !among(word, "from or "+slotMark) {
			s := senseOf(word)
			s.subject, s.rest = words[:i], words[i:]
			return s
		}
	}
	return sense{}
}

// start returns the a of "from {a} to {b}" or "to {b} from {a}", where the clause is b's; or nil.
func (c clause) start() *Quantity {
	if strings.Contains(strings.Join(c.arrival().rest, " "), "from "+slotMark) {
		return c.previous
	}
	if between, _, found := strings.Cut(c.after, slotMark); found && lastWord(between) == "from" && !anyAmong(wordsOf(between), "and but while") {
		return c.next
	}
	return nil
}

// verdict reads what stands between "{a}, an improvement on {b}" or "{a} was worse than the budget of {b}", where the clause is b's.
func (c clause) verdict() sense {
	last := strings.LastIndex(c.before, slotMark)
	words := slices.DeleteFunc(wordsOf(strings.ReplaceAll(c.before[last+1:], ",", " ")), func(word string) bool {
		return isHedge(word) || isAside(word) || among(word, "was is were are which s from")
	})
	if last < 0 || len(words) != 1 || !anyAmong(wordsOf(c.before[last+1:]), "than on from") || !senseOf(words[0]).judges {
		return sense{}
	}
	return senseOf(words[0])
}

// result is 1 if the words call the figure a profit or the like, -1 if a loss, and otherwise 0.
func (c clause) result() int {
	for _, word := range slices.Backward(wordsOf(c.before)) {
		if !among(word, "of was is about around only just") {
			return meaning.Result(word)
		}
	}
	return 0
}
