package refresh

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tieout/tieout/internal/anchor"
	"github.com/tieout/tieout/internal/office/doc"
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/ties"
)

// Gap is something that a check could not look at, and so does not pass.
type Gap struct {
	anchor.Place
	// Kind is "figure", "claim", "file", or a kind of object such as "picture".
	Kind string `json:"kind"`
	// Text is the figure, or the object's name.
	Text   string `json:"text,omitempty"`
	Figure string `json:"figure,omitempty"`
	Reason string `json:"reason"`
}

// TieOut is the result of checking a pack.
type TieOut struct {
	// Agree counts the figures that state their source's present value.
	Agree      int       `json:"agree"`
	Findings   []Finding `json:"findings"`
	NotChecked []Gap     `json:"not_checked"`
}

// Fails reports whether anything was found that is more than information.
func (t TieOut) Fails() bool {
	return slices.ContainsFunc(t.Findings, func(f Finding) bool { return f.Severity != Info })
}

// Verify checks every figure in scope against its source, each table against
// its own totals, and the documents against each other. Unreadable names the
// files that should have been read and could not be.
func Verify(p *ties.Pack, scope Scope, unreadable []string) TieOut {
	var t TieOut
	findings := slices.Concat(fileFindings(p, scope), mismatches(p, scope), unsettled(p, scope), contradictions(p, scope), filledDashes(p, scope), entered(p, scope, Check))
	for _, s := range scope.Spots(p) {
		f, j := s.Figure(), s.Judgement()
		switch {
		case j.Verdict == ties.Untied || j.Verdict == ties.Left || f.Asked && j.Verdict == ties.InStep:
			t.NotChecked = append(t.NotChecked, Gap{Place: s.Place(), Kind: "figure", Text: f.Text, Figure: f.ID, Reason: WhyUnchecked(s)})
		case j.Verdict == ties.InStep:
			t.Agree++
		case j.Verdict == ties.Blocked:
			findings = append(findings, found("source_lost", Check, "%s can no longer be traced to its source: %s", f.Text, j.Reason).on(s))
		case f.Tie.Mismatch:
		case j.Verdict == ties.Edited:
			findings = append(findings, disagreement("edited", s).withHint("choose what happens to it: tieout held"))
		default:
			findings = append(findings, disagreement("stale", s).withHint("tieout prepare"))
		}
	}
	falseClaims, unreadClaims := verifyClaims(p, scope)
	findings, t.NotChecked = append(findings, falseClaims...), append(t.NotChecked, unreadClaims...)
	for _, d := range p.Current {
		if scope.has(d.File) {
			findings = append(findings, badTotals(d)...)
			findings = append(findings, chartFindings(p, d)...)
			t.NotChecked = append(t.NotChecked, objects(d)...)
		}
	}
	for _, file := range slices.Sorted(maps.Keys(p.Files.Unread)) {
		if !scope.has(file) {
			continue
		}
		why := p.Files.Unread[file]
		t.NotChecked = append(t.NotChecked, Gap{Place: anchor.Place{File: file, Where: "the whole file"}, Kind: "file", Reason: why})
		if slices.Contains(unreadable, file) {
			findings = append(findings, found("unreadable", Check, "%s could not be read: %s", file, why))
		}
	}
	t.Findings = settle(p, findings)
	return t
}

// WhyUnchecked says why a figure is not compared with a source.
func WhyUnchecked(s ties.Spot) string {
	switch f, j := s.Figure(), s.Judgement(); {
	case f.Asked:
		return "a question about it is unanswered"
	case j.Verdict == ties.Left:
		return "the owner chose to keep it, though it does not agree with " + f.Tie.Describe()
	case f.Ruling == ties.Ignore:
		return "the owner chose to ignore it"
	case f.Ruling == ties.Unlink:
		return "the owner said that it has no source"
	}
	return "no cell fits it"
}

func objects(d *ties.Current) []Gap {
	var gaps []Gap
	for _, o := range d.Text.Objects {
		if o.Kind == doc.MasterText {
			o.Why = "tieout never changes “" + say.Clip(o.Name, 80) + "”"
		}
		gaps = append(gaps, Gap{Place: anchor.OfObject(d.Text.Document, o), Kind: string(o.Kind), Text: o.Name, Reason: cmp.Or(o.Why, "tieout does not read the figures in it")})
	}
	return gaps
}
