package board

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

var assertion = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)assert|expect|should|verify|check|require|must|raise|throw|panic|fail|fatal|error|equal|match|snapshot|Output:|\bt\.\w+\(|\(t,|\?;|unwrap`)
})

// Doubts returns the plain signs that a test, of which this is the source, does
// not check a requirement. Finding none proves nothing.
func Doubts(c Criterion, testID, source string) (doubts []string) {
	if !assertion().MatchString(source) {
		doubts = append(doubts, testID+" seems to assert nothing")
	}
	theirs := stems(testID + " " + source)
	named := len(newNameIndex([]string{c.ID}).in(testID)) > 0
	if !named && !strings.Contains(source, c.ID) && !slices.ContainsFunc(stems(c.Text+" "+c.Detail), func(s string) bool { return slices.Contains(theirs, s) }) {
		doubts = append(doubts, testID+" shares no word or number with "+c.ID)
	}
	return doubts
}

// stems returns the first letters of the words that tell something, and the numbers of several digits.
func stems(text string) (all []string) {
	const letters = 4
	filler := strings.Fields("the and for not are has with that this from when then must should shall test tests return returns assert def func")
	for _, w := range words(text) {
		if isNumber := w.text[0] <= '9'; (len(w.text) > 2 || isNumber && len(w.text) > 1) && !slices.Contains(filler, w.text) {
			stem := strings.TrimSuffix(w.text, "s")
			all = append(all, stem[:min(len(stem), letters)])
		}
	}
	return all
}
