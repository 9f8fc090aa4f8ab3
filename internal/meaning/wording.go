package meaning

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Fix is a change of words that makes a claim true again.
type Fix struct {
	// Old is replaced by New.
	Old Words
	New string
	// Turns says that the claim's figure then stands for a value of the other sign.
	Turns bool

	// phrase and test are those of the claim that the new words make.
	phrase, test string
}

// fix puts a phrase in the cue's place. It returns nil for none.
func (c *cue) fix(phrase, test string) *Fix {
	if phrase == "" || c.irreplaceable {
		return nil
	}
	f := &Fix{Old: c.Words, New: inCaseOf(c.Text, phrase), phrase: phrase, test: test}
	if c.degree.Text != "" { // what "rose sharply" has not therefore fallen sharply
		f.Old, f.New = c.degree, inCaseOf(c.degree.Text, phrase)
	}
	if c.article.Text != "" && !strings.EqualFold(c.article.Text, articleFor(phrase)) {
		f.Old.Start, f.New = c.article.Start, inCaseOf(c.article.Text, articleFor(phrase))+" "+f.New
	}
	return f
}

// fixTowards replaces a cue that has no opposite by the direction in which things went.
func (c *cue) fixTowards(direction int, test string) *Fix {
	if direction == 0 {
		return nil
	}
	phrase := c.up
	if direction < 0 {
		phrase = c.down
	}
	f := c.fix(phrase, test)
	if f != nil && c.hedge.Text != "" {
		f.Old.Start, f.New = c.hedge.Start, inCaseOf(c.hedge.Text, phrase)
	}
	if f != nil && c.tail.Text != "" && c.up == "rose" {
		f.Old.End, f.New = c.tail.End, f.New+" "+inCaseOf(c.tail.Text, "to")
	}
	return f
}

func articleFor(phrase string) string {
	if strings.ContainsRune("aeiou", rune(phrase[0])) {
		return "an"
	}
	return "a"
}

// inCaseOf writes a phrase with the capitals of the one that it replaces.
func inCaseOf(model, phrase string) string {
	first, size := utf8.DecodeRuneInString(model)
	switch {
	case !unicode.IsUpper(first):
		return phrase
	case len(model) > size && model == strings.ToUpper(model):
		return strings.ToUpper(phrase)
	}
	return strings.ToUpper(phrase[:1]) + phrase[1:]
}

// Fixes returns the changes of words, in order, that make every false claim of
// a sentence true and leave every true one so. It returns nil if there are
// none such: "higher than A and B" cannot be turned when only B has overtaken.
// The paragraph's text fills in what each replaces.
func (sentence Sentence) Fixes(standings []Standing, paragraph string) []Fix {
	var fixes []Fix
	for _, s := range standings {
		if !s.Fails() {
			continue
		}
		if s.Now.Fix == nil {
			if s.Claim.Kind == Contrast {
				continue // it has no word that is false
			}
			return nil
		}
		if s.Claim.cue.class == result && len(sentence.Cues) > 0 {
			return nil // "profit rose to 5" is not mended by "loss fell to 3"
		}
		fix := *s.Now.Fix
		fix.Old.Text = paragraph[fix.Old.Start:fix.Old.End]
		if slices.ContainsFunc(standings, func(other Standing) bool {
			return other.Claim.cue == s.Claim.cue && (other.Now.Holds || other.Fails() && (other.Now.Fix == nil || other.Now.Fix.New != fix.New))
		}) {
			return nil
		}
		if !slices.ContainsFunc(fixes, func(f Fix) bool { return f.Old.Start < fix.Old.End && fix.Old.Start < f.Old.End }) {
			fixes = append(fixes, fix)
		}
	}
	slices.SortFunc(fixes, func(a, b Fix) int { return a.Old.Start - b.Old.Start })
	return fixes
}
