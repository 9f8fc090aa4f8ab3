package proof

import (
	"cmp"
	"math"
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/link"
	"github.com/tieout/tieout/internal/link/claim"
	"github.com/tieout/tieout/internal/link/words"
	"github.com/tieout/tieout/internal/mention"
	"github.com/tieout/tieout/internal/period"
	"github.com/tieout/tieout/internal/proof/markup"
	"github.com/tieout/tieout/internal/proof/passage"
)

// prose is a passage of sentences, whose claims are read only when they are needed.
type prose struct {
	passage.Passage
	document *mention.Document
	reader   *claim.Reader
	claims   []*claim.Claim
}

// quotable is a figure in a passage.
type quotable struct {
	size float64
	in   *prose
	nth  int
}

// againstSentences looks for each open figure in the passages' sentences.
func (c *checker) againstSentences(passages []passage.Passage) {
	// So many figures of one value are noise, and the bound keeps the work linear.
	const mostRivals = 24
	if !slices.ContainsFunc(c.backings, func(b fact.Backing) bool { return b.Status == "" }) {
		return
	}
	quotables := quotablesOf(passages)
	for i, said := range c.claims {
		if !c.isOpen(i) || said == nil {
			continue
		}
		var best quotable
		bestFit, tried := 0.0, 0
		low, high := link.Sizes(said.Figure)
		for _, scale := range []float64{math.Pow10(said.Counts), 1e-2, 1e2, 1e-3, 1e-6, 1e-9} {
			from := sort.Search(len(quotables), func(n int) bool { return quotables[n].size >= low*scale })
			to := sort.Search(len(quotables), func(n int) bool { return quotables[n].size > high*scale })
			for _, q := range quotables[from:max(from, min(to, from+mostRivals*2-tried))] {
				if fit := c.fit(i, q); fit > bestFit {
					best, bestFit = q, fit
				}
				tried++
			}
		}
		if best.in != nil {
			c.backings[i] = fact.Backing{
				Status: fact.Supported, Tool: best.in.Tool, Source: best.in.String(),
				Excerpt: sentenceAt(best.in.document, best.in.document.Mentions[best.nth]),
			}
		}
	}
}

// quotablesOf returns the figures of the passages' sentences, smallest first.
func quotablesOf(passages []passage.Passage) []quotable {
	var all []quotable
	for _, p := range passages {
		if p.Table {
			continue
		}
		in := &prose{Passage: p, document: mention.Scan("", markup.Markdown("# "+p.Title+"\n"+p.Text).Document, 0)}
		for nth, m := range in.document.Mentions {
			if from, to := in.document.InParagraph(m.Paragraph); to-from <= mostInParagraph {
				all = append(all, quotable{math.Abs(m.Float()), in, nth})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b quotable) int { return cmp.Compare(a.size, b.size) })
	return all
}

func (c *checker) claimOf(q quotable) *claim.Claim {
	in := q.in
	if in.reader == nil {
		in.reader, in.claims = claim.NewReader(in.document, &c.glossary.Words.Reader, c.glossary), make([]*claim.Claim, len(in.document.Mentions))
	}
	if in.claims[q.nth] == nil {
		from, to := in.document.InParagraph(in.document.Mentions[q.nth].Paragraph)
		copy(in.claims[from:to], in.reader.Paragraph(from, to))
	}
	return in.claims[q.nth]
}

// fit says how much of what is said of a figure is also said of one in a
// passage. It is zero unless that is enough to support it.
func (c *checker) fit(i int, q quotable) float64 {
	said, source := c.claims[i], c.claimOf(q)
	if (said.Role == claim.Descriptor) != (source.Role == claim.Descriptor) {
		return 0
	}
	reading, agrees := link.Restates(said, source)
	if !agrees || timesDiffer(said, source) || isOfSomethingElse(said, source) {
		return 0
	}
	mine, theirs := c.context(c.checked.Mentions[i]), sentenceAt(q.in.document, q.in.document.Mentions[q.nth])
	if c.namesAnother(mine, said, q.in.Title+" "+q.in.Where+" "+theirs, source) && c.namesAnother(theirs, source, mine, said) {
		return 0
	}
	shared, terms := sharedWords(said, source)
	covered, _ := sharedWords(source, said)
	if terms > 0 && samePeriod(said, source) {
		shared += 0.15
	}
	// A long figure seldom agrees by chance, and the owner says little, so fewer words need to
	// agree. A terse label, such as the name of a field, cannot have many of a sentence's words.
	const threeDigits, short, long = 4.6, 0.5, 0.28
	isLong := reading.Surprise(said.Figure) >= threeDigits || q.in.Tool == passage.Owner
	switch {
	case isLong && shared >= long, covered >= 1 && shared >= long/2:
	case shared >= 1, shared >= short && terms > 1 && covered >= long:
	default:
		return 0
	}
	return shared
}

func samePeriod(said, source *claim.Claim) bool {
	return slices.ContainsFunc(said.Stated.Periods, func(p period.Period) bool { return slices.Contains(source.Stated.Periods, p) })
}

// subjectOf returns the terms that say what a figure is of, with their salience.
func subjectOf(c *claim.Claim, least float64) (terms []string) {
	for term, salience := range c.Words {
		if salience >= least && term != words.Change && (term[0] < '0' || term[0] > '9') && !vocabularies().vague[term] {
			terms = append(terms, term)
		}
	}
	slices.Sort(terms)
	return terms
}

// sharedWords returns the share of the words of a's sentence that are in b's, and
// how many those are. Those only in b's heading or paragraph count half, and never suffice.
func sharedWords(a, b *claim.Claim) (share float64, count int) {
	terms := subjectOf(a, claim.Sentence)
	if len(terms) == 0 {
		terms = subjectOf(a, claim.Setting)
	}
	nearest := claim.Sentence
	if len(subjectOf(b, nearest)) == 0 {
		nearest = claim.Setting
	}
	var shared, all float64
	for _, term := range terms {
		weight := a.Words[term] * a.Words[term]
		switch salience := salienceOf(b, term); {
		case salience >= nearest:
			shared, count = shared+weight, count+1
		case salience > 0:
			shared += weight / 2
		}
		all += weight
	}
	if count == 0 {
		return 0, 0
	}
	return shared / all, count
}

// salienceOf also takes a word of the same family, which the stemmer keeps apart: "employs" for "employees".
func salienceOf(c *claim.Claim, term string) float64 {
	const root = 6
	salience := c.Words[term]
	if salience == 0 && len(term) >= root && !strings.HasPrefix(term, words.Negated("")) {
		for other, its := range c.Words {
			if strings.HasPrefix(other, term[:root]) {
				salience = max(salience, its)
			}
		}
	}
	return salience
}

// isOfSomethingElse reports whether the words that single the source's figure out
// from the rest of its sentence are missing, or if the two have opposite words.
func isOfSomethingElse(said, source *claim.Claim) bool {
	for _, term := range subjectOf(said, claim.Leading) {
		if source.Words[term] < claim.Leading && slices.ContainsFunc(words.Opposites(term), func(opposite string) bool {
			return source.Words[opposite] >= claim.Leading && said.Words[opposite] < claim.Leading
		}) {
			return true
		}
	}
	own := slices.DeleteFunc(subjectOf(source, claim.Leading), func(term string) bool { return slices.Contains(source.Others, term) })
	ofRival := slices.ContainsFunc(subjectOf(said, claim.Leading), func(term string) bool {
		return slices.Contains(source.Others, term) && source.Words[term] < claim.Leading
	})
	return ofRival && len(own) > 0 && !slices.ContainsFunc(own, func(term string) bool { return said.Words[term] >= claim.Trailing })
}

// timesDiffer reports whether two figures are for different periods, or only the source is a forecast or a budget.
func timesDiffer(said, source *claim.Claim) bool {
	periods := func(c *claim.Claim) []period.Period {
		if len(c.Stated.Periods) > 0 {
			return c.Stated.Periods
		}
		return c.Implied.Periods
	}
	clashes, pairs := 0, 0
	for _, a := range periods(said) {
		for _, b := range periods(source) {
			if pairs++; period.Compare(a, b) == period.Clash {
				clashes++
			}
		}
	}
	if pairs > 0 {
		return clashes == pairs
	}
	planned := func(q claim.Qualifiers) bool {
		return slices.ContainsFunc(q.Scenarios, func(s period.Scenario) bool { return s != period.Actual })
	}
	return planned(source.Stated) && !slices.ContainsFunc([]claim.Qualifiers{said.Stated, said.Implied, said.Section, said.Ambient, said.Baseline}, planned)
}

// namesAnother reports whether a figure has a proper name of its own that the other
// lacks, or that belongs to the other's neighbour. Around is the other's sentence and title.
func (c *checker) namesAnother(sentence string, own *claim.Claim, around string, other *claim.Claim) bool {
	const stem = 5 // Australia is Australian
	around = strings.ToLower(around)
	for i, t := range c.glossary.Words.Split(sentence) {
		first, _ := utf8.DecodeRuneInString(sentence[t.Start:])
		word := strings.TrimSuffix(t.Word, "'s")
		// Any word has a capital at the start of a sentence.
		if !t.Names() || !unicode.IsUpper(first) || i == 0 && !t.Capitals && word == t.Word || len(period.Find(word)) > 0 {
			continue
		}
		term := t.Terms[0]
		isAbsent := other.Words[term] == 0 && !strings.Contains(around, word[:min(len(word), stem)])
		isNeighbours := slices.Contains(other.Others, term) && other.Words[term] < claim.Shared
		if own.Words[term] >= claim.Shared && (isAbsent || isNeighbours && own.Words[term] >= claim.Leading) {
			return true
		}
	}
	return false
}
