package fact

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/period"
	"github.com/tieout/tieout/internal/sheet"
)

// nearLine is a line that may be a key's.
type nearLine struct {
	line  int
	score float64
	// inPlace says that it stands where the key's line stood, and rewords that
	// its heading could be the same one in other words.
	inPlace, rewords bool
}

type nearKey struct {
	name, before, after mark
	address, likely     int
}

// maxSearched is the most lines that are compared word by word.
const maxSearched = 300

func byScore(a, b float64) int { return cmp.Compare(b, a) }

// near ranks the lines that could be l's.
func (l lineSearch) near() []nearLine {
	if l.line >= 0 {
		return []nearLine{{line: l.line}}
	}
	a, address := l.axis, -1
	if row, col, ok := sheet.ParseAddress(l.cell); ok {
		address, _ = lineAt(a.lines, [...]int{row, col}[a.side])
	}
	key := nearKey{l.name, l.key.Before, l.key.After, address, l.likely}
	a.mutex.Lock()
	defer a.mutex.Unlock()
	near, ok := a.near[key]
	if !ok {
		if a.near == nil {
			a.near = map[nearKey][]nearLine{}
		}
		near = l.rank(address)
		a.near[key] = near
	}
	return near
}

func (l lineSearch) rank(address int) []nearLine {
	a := l.axis
	from, to := l.gap()
	words, old := stemsOf(l.key.Path), Line{}
	for _, text := range l.key.Path {
		old.add(readPhrase(text))
	}
	var near []nearLine
	for _, line := range l.pool(from, to, address) {
		now := &a.lines[line]
		n := nearLine{line: line, inPlace: from <= line && line < to}
		likeness := dice(words, a.stemsAt(line))
		clashes := period.Compare(old.Period, now.Period) == period.Clash || old.Span.Clashes(now.Span) ||
			old.Scenario != now.Scenario && old.Scenario != "" && now.Scenario != ""
		if !old.Period.IsZero() && period.Compare(old.Period, now.Period) != period.Unrelated && !clashes {
			likeness = max(likeness, 0.6+likeness/3)
		}
		// Its old neighbours, and its like in another section, were there before.
		sameLeaf := now.named && leafOf(now.Path) == leafOf(l.key.Path)
		known := a.names[line] == l.key.Before || a.names[line] == l.key.After ||
			sameLeaf && !n.inPlace && len(now.Path) > 1 && len(l.key.Path) > 1
		n.rewords = !clashes && !known && (n.inPlace || likeness >= 0.6)
		n.score = likeness + bonus(sameLeaf, 0.2) + bonus(n.inPlace, 0.7) + bonus(n.rewords, 0.3) + bonus(a.names[line] == l.name, 2) + bonus(line == l.likely, 2)
		if n.score >= 0.3 || line == address && !known && from > to {
			n.score += bonus(line == address, 0.1)
			near = append(near, n)
		}
	}
	slices.SortStableFunc(near, func(a, b nearLine) int { return byScore(a.score, b.score) })
	return near[:min(len(near), maxCandidates)]
}

func bonus(earned bool, score float64) float64 {
	if earned {
		return score
	}
	return 0
}

// gap returns the lines that stand where l's did. From is more than to if its neighbours are gone too.
func (l lineSearch) gap() (from, to int) {
	before, after, hasBefore, hasAfter := l.axis.neighbours(l.key)
	switch {
	case hasBefore && hasAfter && before < after && after-before <= maxCandidates:
		return before + 1, after
	case hasBefore && hasAfter:
		return 0, 0
	case hasBefore:
		return before + 1, before + 2
	case hasAfter:
		return after - 1, after
	}
	return 1, 0
}

// pool lists the lines worth scoring: all of a short axis, and the likeliest of a long one.
func (l lineSearch) pool(from, to, address int) []int {
	a := l.axis
	var pool []int
	if len(a.lines) <= maxSearched {
		from, to = 0, len(a.lines)
	} else {
		for _, same := range [...]entries{a.sorted.with(l.name), a.leaves.with(leafOf(l.key.Path))} {
			if len(same) > 0 {
				at := same.from(same[0].mark, address)
				for _, e := range same[max(0, at-2):min(len(same), at+3)] {
					pool = append(pool, e.line)
				}
			}
		}
		pool = append(pool, address, l.likely)
	}
	for line := from; line < to; line++ {
		pool = append(pool, line)
	}
	slices.Sort(pool)
	return slices.DeleteFunc(slices.Compact(pool), func(line int) bool { return line < 0 || line >= len(a.lines) })
}

func (a *axis) stemsAt(line int) []string {
	if a.words == nil {
		a.words = make([][]string, len(a.lines))
	}
	if a.words[line] == nil {
		a.words[line] = stemsOf(a.lines[line].Path)
	}
	return a.words[line]
}

func stemsOf(path []string) []string {
	text := strings.Join(path, " ")
	words := wordsOf(text[:min(len(text), maxPhrase)])
	for i, w := range words {
		words[i] = stem(w)
	}
	return union(words)
}

// dice is how far two sorted sets overlap, from 0 to 1.
func dice[T cmp.Ordered](a, b []T) float64 {
	shared, total := 0, len(a)+len(b)
	for len(a) > 0 && len(b) > 0 {
		switch {
		case a[0] < b[0]:
			a = a[1:]
		case a[0] > b[0]:
			b = b[1:]
		default:
			a, b, shared = a[1:], b[1:], shared+1
		}
	}
	return 2 * float64(shared) / float64(max(total, 1))
}
