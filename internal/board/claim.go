package board

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tieout/tieout/internal/board/report"
	"github.com/tieout/tieout/internal/say"
)

type claimPatterns struct{ quoted, sentence, clause, claim, unreal, unrealAfter, denied, excepted *regexp.Regexp }

var claims = sync.OnceValue(func() claimPatterns {
	const (
		kind  = `(?:(?:of|the|my|our|its|your|\d[\d,]*|unit|integration|e2e|end-to-end|existing|new|and|automated|acceptance|regression|linked|go|python|pytest|jest|two|three|four|five|six|seven|eight|nine|ten) )*`
		tests = `(?:tests?(?: cases?| suites?)?|suites?|specs)`
		still = `(?:(?:is|are|now|still|all|have|has|again|also|currently|successfully|fully|do|run and|ran and|continues? to|came back|comes? back) )*`
		pass  = `(?:pass(?:es|ed|ing)?|green|succeed(?:s|ed)?)\b`
	)
	return claimPatterns{
		quoted:   regexp.MustCompile("(?s)```.*?```|`[^`\n]*`|\"[^\"\n]*\"|“[^”\n]*”|(?m:^ *(?:>|[-*] \\[ \\]).*?$)"),
		sentence: regexp.MustCompile(`[^\n]*?(?:[.!?]+(?:\s|$)|\n|$)`),
		clause:   regexp.MustCompile(`[;—–]|, (?:and|so|but)\b| - | but `),
		claim: regexp.MustCompile(`\b(?:(?:all|every|both) ` + kind + `|(?:full|whole|entire) ` + kind + `)` + tests + `(?: in the (?:suite|project|repo|repository))?:? ` + still + pass +
			`|\b(?:tests|pytest): \d+ passed\b|^\W*everything ` + still + pass + `.*\btests?\b` +
			`|(?:^\W*|\b(?:the|and|now|so|that) |[:,(] ?)(?:tests|test suite):? ` + still + pass +
			`|\b(\d+) ?(?:/|of|out of) ?(\d+) tests ` + still + pass +
			`|\bpass(?:es|ed|ing)? (?:all|every|the (?:full|whole|entire)) ` + kind + tests + `\b` +
			`|\btests\b.*\b(?:all(?: \d+| of them)?|everything|they all) ` + still + pass +
			`|\b(?:no|zero) (?:failing tests|test failures|tests (?:fail|failed|are failing))\b`),
		unreal: regexp.MustCompile(`\b(?:if|whether|once|until|when|unless|before|should|would|could|might|may|will|shall|must|going to|needs?|wants?|let me|let's|` +
			`make sure|ensure|to (?:make|get|keep|see|check|verify|confirm)|expects?|hope|hopefully|assum\w+|goal|aim|plan|todo|next|previously|earlier|said|says|claim\w*|asked)\b|'ll\b|^\W*(?:check|verify|confirm|run|get|make)\b`),
		unrealAfter: regexp.MustCompile(`^\W*(?:if|once|when|unless|only|before|previously|earlier|yesterday)\b`),
		denied:      regexp.MustCompile(`\b(?:not|never|cannot|unable|almost|nearly|unsure)\b|n't\b`),
		excepted:    regexp.MustCompile(`\b(?:except|apart from|other than|aside from|but (?:for|one|two|three|\d+))\b|\bbut\b.*\bfail|\b[1-9]\d* (?:fail|error)`),
	}
})

// ClaimsTestsPass reports whether a reply states that all tests pass. A plan, a
// condition, a question, a denial, a quotation, a claim about some of the tests or
// one with an exception is no such statement.
func ClaimsTestsPass(reply string) bool {
	reply = strings.ToLower(reply)
	if !strings.Contains(reply, "test") && !strings.Contains(reply, "spec") && !strings.Contains(reply, "suite") {
		return false
	}
	p := claims()
	reply = strings.NewReplacer("*", "", "_", " ", "’", "'", " to confirm:", ":", " to verify:", ":").Replace(p.quoted.ReplaceAllString(reply, " … "))
	for _, sentence := range p.sentence.FindAllString(reply, -1) {
		if sentence = collapse(sentence); strings.HasSuffix(sentence, "?") {
			continue
		}
		for _, clause := range p.clause.Split(sentence, -1) {
			at := p.claim.FindStringSubmatchIndex(clause)
			if at == nil || at[2] >= 0 && clause[at[2]:at[3]] != clause[at[4]:at[5]] {
				continue
			}
			upTo, after := clause[:at[1]], sentence[strings.Index(sentence, clause)+at[1]:]
			if !p.unreal.MatchString(upTo) && !p.denied.MatchString(upTo) && !p.unrealAfter.MatchString(after) && !p.excepted.MatchString(after) {
				return true
			}
		}
	}
	return false
}

// Rebuttal returns what the board holds against a claim that all tests pass, or "".
func (b Board) Rebuttal() string {
	var against []string
	list := func(says string, is func(Requirement) bool) {
		var ids []string
		for _, r := range b.Requirements {
			if is(r) {
				ids = append(ids, r.ID)
			}
		}
		if len(ids) > 0 {
			against = append(against, says+": "+say.List(ids))
		}
	}
	list("failing", func(r Requirement) bool {
		return r.Outcome.Failing() || slices.ContainsFunc(r.Tests, func(t Test) bool { return t.Disputed })
	})
	list("stale", func(r Requirement) bool { return r.Freshness == Stale })
	list("of unknown freshness", func(r Requirement) bool { return r.Outcome == report.Pass && r.Freshness == Unknown })
	list("not run", func(r Requirement) bool {
		return r.Coverage != Untested && (r.Outcome == report.NotRun || r.Outcome == report.Skipped)
	})
	list("untested", func(r Requirement) bool { return r.Coverage == Untested })
	if b.UnlinkedFailing > 0 {
		against = append(against, say.Count(b.UnlinkedFailing, "other test")+" failing")
	}
	if len(b.Failures) > 0 {
		against = append(against, say.Count(len(b.Failures), "failure")+" outside any test")
	}
	return strings.Join(against, "; ")
}
