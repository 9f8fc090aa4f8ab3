package refresh

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/anchor"
	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/meaning"
	"github.com/tieout/tieout/internal/office/doc"
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/ties"
)

// claimFindings says what the changes do to the words round them. A claim that
// stopped being true is reported whether or not any figure of its own changes.
func claimFindings(p *ties.Pack, scope Scope, changes []Change) []Finding {
	var report claimReport
	updates := updatesOf(changes)
	if len(updates) > 0 {
		report.stragglers = stragglers(p, changes)
	}
	signed := map[string]bool{}
	for _, v := range newReviewer(p).all(scope) {
		for _, c := range v.Claims {
			if c.Kind == meaning.Sign {
				signed[v.document.Figures[c.Holder].ID] = true
			}
		}
		if f, fails := v.failure(); fails && slices.ContainsFunc(changes, func(c Change) bool { return c.Finding == f.ID && c.Action == Update }) {
			f.Kind, f.Severity, f.Message = "wording_taken", Info, "reworded as you asked, because "+f.Message
			f.Before, f.After, f.Offer = v.written(), f.Offer.Sentence, nil
			report.findings = append(report.findings, f.resting(f.Kind))
			report.addLeftBehind(v, f.Before, f.After)
			report.addArticles(v, f.Before, f.After)
			continue
		}
		report.add(v, v.written(), v.rewritten(updates, nil), "")
	}
	report.addTurned(p, changes, signed)
	return append(report.done(), newReviewer(p).allOutOfOrder(scope)...)
}

// Suppose returns the findings that another value of one cell would bring, given
// the changes that it would make. It holds those that would turn a sentence over.
func Suppose(p *ties.Pack, cell fact.Fact, value float64, changes []Change) []Finding {
	r := reviewer{p, cellValues{idOf(cell): value}}
	r.holdTurned(changes)
	var report claimReport
	updates := updatesOf(changes)
	for _, v := range r.all(Scope{}) {
		after := v.rewritten(updates, nil)
		if after != v.written() || slices.ContainsFunc(v.standings, func(s meaning.Standing) bool { return slices.Contains(s.Now.Cells, cell) }) {
			report.add(v, v.written(), after, "")
		}
	}
	findings := slices.Concat(sourceFindings(p, changes), report.done(), r.allOutOfOrder(Scope{}))
	for i := range findings {
		findings[i].Hint = "" // there is nothing to settle yet
	}
	return settle(p, findings)
}

// verifyClaims returns the claims that are certainly false, and the words that could not be checked.
func verifyClaims(p *ties.Pack, scope Scope) (findings []Finding, gaps []Gap) {
	for _, v := range newReviewer(p).all(scope) {
		certain := slices.ContainsFunc(v.failing(), func(s meaning.Standing) bool { return s.Now.Sure || s.Held && s.Claim.Kind != meaning.Contrast })
		if f, _ := v.failure(); certain {
			f.Before, f.After = v.written(), v.rewritten(v.wouldBe(), nil)
			findings = append(findings, f.withWayOut(v, ""))
		} else if unread := v.unread(); len(unread) > 0 && v.First < v.Last {
			gaps = append(gaps, Gap{Place: v.place(v.Start), Kind: "claim", Text: strings.Join(unread, ", "), Reason: "tieout could not tell which cells these words compare"})
		}
	}
	return append(findings, newReviewer(p).allOutOfOrder(scope)...), gaps
}

// claimReport gathers the findings on a pack's sentences.
type claimReport struct {
	findings   []Finding
	unchecked  []Quoted
	unanswered []Quoted
	stragglers map[string]straggler
}

// add reports on one sentence, which goes from before to after. When is put in front of the way to take its offer.
func (r *claimReport) add(v review, before, after, when string) {
	changed := before != after
	note := func(f Finding) {
		f.Before, f.After = before, after
		r.findings = append(r.findings, f)
	}
	f, fails := v.failure()
	moved := changed || slices.ContainsFunc(f.Numbers, func(n Number) bool { return n.Was != nil && *n.Was != *n.Now })
	if fails && (f.Severity != Info || moved) {
		note(f.withWayOut(v, when))
	}
	for _, s := range v.standings {
		switch {
		case fails:
		case s.Mended:
			note(v.finding("claim_now_holds", Info, "“"+s.Claim.Words.Text+"” was not true, and now is: "+s.Now.Why, s))
		case s.Now.Alike && changed:
			hidden := "” still holds, but the two figures will read the same: "
			if s.Claim.Kind == meaning.Sign {
				hidden = "” will stand beside a change of nothing: "
			}
			f := v.finding("reads_the_same", Check, "“"+s.Claim.Words.Text+hidden+s.Now.Why, s)
			note(f.withHint("show one more decimal, or reword it"))
		}
	}
	if !changed {
		return
	}
	r.addLeftBehind(v, before, after)
	r.addArticles(v, before, after)
	if fails {
		return // it will be read anyway
	}
	understood := slices.ContainsFunc(v.standings, func(s meaning.Standing) bool { return s.Checked() && s.Claim.Words.Text != "" })
	if unread := v.unread(); len(unread) > 0 || !understood && !v.Bare && v.isProse() {
		r.unchecked = append(r.unchecked, Quoted{Place: v.place(v.Start), Before: before, After: after, Words: append([]string{}, unread...)})
	}
}

func (r *claimReport) done() []Finding {
	if len(r.unanswered) > 0 {
		r.findings = append(r.findings, r.unansweredFinding())
	}
	n := len(r.unchecked)
	if n == 0 {
		return r.findings
	}
	f := found("sentences_not_checked", Info, "%s not checked for meaning, or only in part: read %s yourself",
		say.Count(n, "changed sentence")+say.Agree(n, " was", " were"), say.Agree(n, "it", "them"))
	// Those with words that compare are the likeliest to have gone wrong.
	slices.SortStableFunc(r.unchecked, func(a, b Quoted) int { return min(len(b.Words), 1) - min(len(a.Words), 1) })
	return append(r.findings, f.listing(r.unchecked))
}

// listing adds the sentences that a finding is about.
func (f Finding) listing(sentences []Quoted) Finding {
	for _, q := range sentences {
		f = f.resting(q.After)
	}
	f.Sentences = sentences
	return f
}

// isProse tells a sentence from a figure that stands alone or beside its label.
func (v review) isProse() bool {
	const fewestWords = 4
	return v.text().Paragraphs[v.Paragraph].Form != doc.Number && len(strings.Fields(v.written())) >= fewestWords
}

func (v review) place(start int) anchor.Place { return anchor.At(v.text(), v.Paragraph, start) }

// failure returns the one finding for all that is false in a sentence.
func (v review) failure() (Finding, bool) {
	failing := v.failing()
	if len(failing) == 0 {
		return Finding{}, false
	}
	slices.SortStableFunc(failing, func(a, b meaning.Standing) int { return gravity(b) - gravity(a) })
	var says []string
	for i, s := range failing {
		if !slices.ContainsFunc(failing[:i], func(other meaning.Standing) bool {
			return other.Now.Why == s.Now.Why && other.Claim.Words == s.Claim.Words
		}) {
			says = append(says, complaint(s))
		}
	}
	kind, severity := "claim_already_false", Info
	switch first := failing[0]; {
	case first.Claim.Kind == meaning.Sign && (first.Held || first.Now.Sure):
		kind, severity = "turned_over", ReadFirst
	case first.Held:
		kind = map[meaning.Kind]string{meaning.Order: "claim_flip", meaning.Rank: "record_flip", meaning.Contrast: "comparison_reversed"}[first.Claim.Kind]
		severity = ReadFirst
	case first.Now.Sure:
		severity = Check
	}
	f := v.finding(kind, severity, strings.Join(says, "; "), failing...)
	f.Offer = v.offer()
	return f, true
}

func gravity(s meaning.Standing) int {
	switch {
	case s.Claim.Kind == meaning.Sign && (s.Held || s.Now.Sure):
		return 4
	case s.Held && s.Claim.Kind != meaning.Contrast:
		return 3
	case s.Held:
		return 2
	case s.Now.Sure:
		return 1
	}
	return 0
}

func complaint(s meaning.Standing) string {
	switch words := "“" + s.Claim.Words.Text + "”"; {
	case s.Claim.Words.Text == "":
		return "the words round the figure stand for the other sign: " + s.Now.Why
	case s.Claim.Kind == meaning.Contrast:
		return "the order of the two figures has changed: " + s.Now.Why
	case s.Held:
		return words + " no longer holds: " + s.Now.Why
	default:
		return words + " does not hold, and did not before: " + s.Now.Why
	}
}

// finding makes a finding on some of a sentence's claims. Its id rests on the
// claims and their cells' present values, and so outlasts a release.
func (v review) finding(kind string, severity Severity, message string, standings ...meaning.Standing) Finding {
	first := standings[0].Claim
	figure := v.document.Figures[first.Holder].ID
	f := Finding{Kind: kind, Severity: severity, Message: message}
	var keys []string
	for _, s := range standings {
		keys = append(keys, s.Claim.Key)
		for _, cell := range s.Now.Cells {
			if !slices.ContainsFunc(f.Numbers, func(n Number) bool { return n.Ref == cell.Ref() }) {
				was, known := s.Was(cell)
				cell.Value = v.now(cell)
				f.Numbers = append(f.Numbers, numberOf(cell, was, known))
			}
		}
	}
	place := v.place(cmp.Or(first.Words.Start, v.Start))
	if f = f.resting(slices.Concat([]string{kind}, keys, factsOf(f.Numbers))...).at(place, figure); first.Holder < v.First || first.Holder >= v.Last {
		// The figure that grounds it is in another sentence, and may ground others.
		f.Figure = ""
		f = f.resting(v.written())
	}
	return f
}

// withWayOut adds how to settle a false claim.
func (f Finding) withWayOut(v review, when string) Finding {
	switch {
	case f.Kind == "comparison_reversed":
		return f.withHint("read the sentences round it, which may explain the old order")
	case f.Offer == nil:
		return f.withHint("%sreword it in the document; or, if it is right: tieout dismiss %s", when, f.ID)
	case when != "":
		return f.withHint("%stieout changes will offer this wording", when)
	}
	first := ""
	for i := v.First; i < v.Last; i++ {
		if s := (ties.Spot{Document: v.document, Index: i}); s.Suits(ties.Accept) && s.Judgement().Verdict != ties.InStep {
			first += fmt.Sprintf("tieout accept %s; then ", s.Figure().ID)
		}
	}
	return f.withHint("to take this wording: %stieout prepare --take %s", first, f.ID)
}
