package board

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/board/report"
	"github.com/tieout/tieout/internal/say"
)

// Chat writes the board as plain text for a conversation.
func (b Board) Chat() string {
	lines := []string{"Show Your Work: " + b.Project, b.Summary.String()}
	for _, warning := range slices.Concat(b.Failures, b.Warnings) {
		lines = append(lines, "⚠️ "+say.Clip(warning, 300))
	}
	lines = append(lines, "")
	for _, r := range b.Requirements {
		lines = append(lines, r.Row())
		if cautions := r.Cautions(); len(cautions) > 0 {
			lines = append(lines, "    "+cautions[0])
		}
	}
	legend := "✅ current pass  ⚠️ stale or doubtful pass  ❔ pass of unknown freshness  ❌ fail or error  ⏭ skipped  · not run"
	return strings.Join(append(lines, "", legend), "\n")
}

// Row is the requirement's line in a conversation.
func (r Requirement) Row() string {
	coverage := fmt.Sprintf("%d test(s)", len(r.Tests))
	switch r.Coverage {
	case Untested:
		coverage = "untested"
	case Partial:
		coverage += ", partial"
	case Linked:
	}
	return fmt.Sprintf("%s %s %s [%s | %s | %s | review: %s]", r.icon(), r.ID, say.Clip(r.Text, 60), coverage, r.Outcome, r.Freshness, r.Review)
}

// HasClaims reports whether some test is linked only by an agent's claim.
func (r Requirement) HasClaims() bool {
	return slices.ContainsFunc(r.Tests, func(t Test) bool { return t.Claimed })
}

func (r Requirement) icon() string {
	switch {
	case r.Outcome.Failing():
		return "❌"
	case r.Outcome == report.Skipped:
		return "⏭"
	case r.Outcome == report.NotRun:
		return "·"
	case r.Freshness == Unknown:
		return "❔"
	case r.Freshness == Stale || len(r.Cautions()) > 0:
		return "⚠️"
	}
	return "✅"
}

// Cautions returns those of the requirement's tests, each after the test's id.
func (r Requirement) Cautions() (cautions []string) {
	for _, t := range r.Tests {
		for _, caution := range t.Cautions {
			cautions = append(cautions, t.ID+": "+caution)
		}
	}
	return cautions
}
