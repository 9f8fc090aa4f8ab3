package anchor

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// None stands for a figure that has no partner.
const None = -1

// Follow says, for each anchor of now, which of before it is, or None.
//
// It goes from the strongest likeness to the weakest, and leaves a figure
// unpaired rather than choose between equals. A pair whose settings differ is
// only a likely one: the caller must not write to it without asking.
func Follow(before, now []Anchor) []int {
	p := newPairing(before, now)
	p.pairUnedited()
	p.pair(asMany, func(a *Anchor) key { return key{a.Words, "", a.Heading, a.Slide + a.Outer} })
	p.pair(asMany, func(a *Anchor) key { return key{a.Words, "", a.Heading} })
	p.pair(onlyOne, func(a *Anchor) key { return key{a.Words} })
	p.pairAlike(0.4, func(a *Anchor) key { return key{a.Text} })
	p.pairAlike(0.7, func(a *Anchor) key { return key{a.Heading} })
	p.pairRewritten()
	return p.partner
}

// FollowUnedited is Follow for figures whose text and words are as they were.
func FollowUnedited(before, now []Anchor) []int {
	p := newPairing(before, now)
	p.pairUnedited()
	return p.partner
}

type key [6]string

// on adds an anchor's surface to its key: a chart's point is never the like cell of a table beside it.
func on(a *Anchor, keyOf func(*Anchor) key) key {
	k := keyOf(a)
	k[len(k)-1] = a.Surface
	return k
}

type pairing struct {
	before, now []Anchor
	partner     []int  // for each of now
	taken       []bool // for each of before
}

func newPairing(before, now []Anchor) *pairing {
	return &pairing{before, now, slices.Repeat([]int{None}, len(now)), make([]bool, len(before))}
}

// A rule says whether two groups with one key may be paired off in order.
type rule func(before, now int) bool

func always(_, _ int) bool        { return true }
func asMany(before, now int) bool { return before == now }
func copied(before, now int) bool { return before == now || before == 1 }
func onlyOne(before, now int) bool {
	return before == 1 && now == 1
}

func (p *pairing) pairUnedited() {
	p.pair(always, func(a *Anchor) key { return key{a.Words, a.Text, a.Heading, a.Slide + a.Outer, a.Near} })
	p.pair(asMany, func(a *Anchor) key { return key{a.Words, a.Text, a.Heading, a.Outer, a.Lead} })
	p.pair(asMany, func(a *Anchor) key { return key{a.Words, a.Text, a.Heading, "", a.Near} })
	p.pair(asMany, func(a *Anchor) key { return key{a.Words, a.Text, a.Heading, a.Slide} })
	p.pair(copied, func(a *Anchor) key { return key{a.Words, a.Text, a.Heading} })
	p.pair(asMany, func(a *Anchor) key { return key{a.Words, a.Text, "", "", a.Near} })
	p.pair(onlyOne, func(a *Anchor) key { return key{a.Words, a.Text} })
}

// pairRewritten pairs a long figure that has gone from one sentence with the
// same figure in a new one, however little else the two share.
func (p *pairing) pairRewritten() {
	const fewestDigits = 3
	for text, g := range p.groups(func(a *Anchor) key { return key{a.Text} }) {
		digits := strings.Trim(strings.Map(func(c rune) rune {
			if !unicode.IsDigit(c) {
				return -1
			}
			return c
		}, text[0]), "0")
		if onlyOne(len(g.before), len(g.now)) && len(digits) >= fewestDigits && p.now[g.now[0]].Sentence != "" {
			p.partner[g.now[0]], p.taken[g.before[0]] = g.before[0], true
		}
	}
}

type group struct{ before, now []int }

// groups sorts what is still unpaired by key. Groups share no anchor, so the
// order in which they are visited does not matter.
func (p *pairing) groups(keyOf func(*Anchor) key) map[key]*group {
	groups := map[key]*group{}
	for i := range p.before {
		if p.taken[i] {
			continue
		}
		k := on(&p.before[i], keyOf)
		if groups[k] == nil {
			groups[k] = &group{}
		}
		groups[k].before = append(groups[k].before, i)
	}
	for i := range p.now {
		if p.partner[i] != None || len(groups) == 0 {
			continue
		}
		if g := groups[on(&p.now[i], keyOf)]; g != nil {
			g.now = append(g.now, i)
		}
	}
	return groups
}

func (p *pairing) pair(allowed rule, keyOf func(*Anchor) key) {
	for _, g := range p.groups(keyOf) {
		if !allowed(len(g.before), len(g.now)) {
			continue
		}
		for i := range min(len(g.before), len(g.now)) {
			p.partner[g.now[i]], p.taken[g.before[i]] = g.before[i], true
		}
	}
}

// maxComparisons bounds the work in one group. A larger one is a document
// that was rewritten, not edited.
const maxComparisons = 250_000

// pairAlike pairs, within each group, the anchors whose words are most alike.
func (p *pairing) pairAlike(least float64, keyOf func(*Anchor) key) {
	type match struct {
		before, now int
		likeness    float64
	}
	for _, g := range p.groups(keyOf) {
		if len(g.now) == 0 || len(g.before)*len(g.now) > maxComparisons {
			continue
		}
		nowFeatures := make([][]string, len(g.now))
		for j, now := range g.now {
			nowFeatures[j] = features(p.now[now].Words)
		}
		var matches []match
		for _, before := range g.before {
			was := features(p.before[before].Words)
			for j, now := range g.now {
				if likeness := dice(was, nowFeatures[j]); likeness >= least {
					matches = append(matches, match{before, now, likeness})
				}
			}
		}
		slices.SortStableFunc(matches, func(a, b match) int { return cmp.Compare(b.likeness, a.likeness) })
		for _, m := range matches {
			if !p.taken[m.before] && p.partner[m.now] == None {
				p.partner[m.now], p.taken[m.before] = m.before, true
			}
		}
	}
}

// Likeness is the share of words that two settings have in common, from 0 to 1.
func Likeness(a, b Setting) float64 { return dice(features(a.Words), features(b.Words)) }

// Terms returns the words and numbers of a text in lower case.
func Terms(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// features are the sorted terms of masked words, and the terms on each side of
// the figure, which tell apart two figures of one sentence.
func features(words string) []string {
	left, right, _ := strings.Cut(words, "{}")
	before, after := Terms(left), Terms(right)
	all := slices.Concat(before, after)
	if len(before) > 0 {
		all = append(all, before[len(before)-1]+"{}")
	}
	if len(after) > 0 {
		all = append(all, "{}"+after[0])
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func dice(a, b []string) float64 {
	shared := 0
	for _, feature := range a {
		if _, found := slices.BinarySearch(b, feature); found {
			shared++
		}
	}
	return 2 * float64(shared) / float64(max(1, len(a)+len(b)))
}
