package board

import (
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/board/report"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/say"
)

// Policy says what the gate asks of every requirement.
type Policy struct {
	// Require has the names of rules; without any, they are linked, pass and current.
	Require []string `json:"require" toml:"require"`
	// Except are requirements that the gate passes over.
	Except []string `json:"except" toml:"except"`
}

// rule is one thing that a policy can require.
type rule struct {
	name, asks string
	// breach says how a requirement falls short, or returns "".
	breach func(Requirement) string
}

func rules() []rule {
	anyTest := func(r Requirement, says string, is func(Test) bool) string {
		if i := slices.IndexFunc(r.Tests, is); i >= 0 {
			return r.Tests[i].ID + " " + says
		}
		return ""
	}
	return []rule{
		{"linked", "has a test that is linked in the repository", func(r Requirement) string {
			switch {
			case r.Coverage == Untested:
				return "no test is linked"
			case r.Coverage == Partial:
				return "its tests cover only a part"
			case !slices.ContainsFunc(r.Tests, func(t Test) bool { return !t.Claimed && !t.Partial }):
				return "its links are an agent's claims, which the owner has not confirmed"
			}
			return ""
		}},
		{"pass", "passes its tests", func(r Requirement) string {
			if r.Outcome == report.Pass {
				return anyTest(r, "fails in another report of the same files", func(t Test) bool { return t.Disputed })
			}
			says := map[report.Outcome]string{report.Fail: "fails", report.Error: "ends in an error", report.Skipped: "was skipped", report.NotRun: "has not run"}
			return anyTest(r, says[r.Outcome], func(t Test) bool { return t.Outcome == r.Outcome })
		}},
		{"current", "was tested on these files", func(r Requirement) string {
			if r.Freshness == Current || r.Coverage == Untested {
				return ""
			}
			says := "its freshness is " + string(r.Freshness)
			// Running the tests again is no cure for one that was renamed or deleted.
			if gone := anyTest(r, "has vanished", func(t Test) bool { return t.Vanished && t.Freshness != Current }); gone != "" {
				says += ", and " + gone + "; if it is gone for good, run the whole suite with --complete"
			}
			return says
		}},
		{"steady", "has no flaky test", func(r Requirement) string {
			return anyTest(r, "is flaky", func(t Test) bool { return t.Flaky })
		}},
		{"witnessed", "was tested under tieout board run", func(r Requirement) string {
			return anyTest(r, "has no witnessed result", func(t Test) bool { return !t.Witnessed })
		}},
		{"accepted", "is accepted by the owner", func(r Requirement) string {
			return map[Review]string{NotReviewed: "it is not signed off", ReviewStale: "its sign-off is stale"}[r.Review]
		}},
	}
}

// Validate refuses a rule that does not exist, since a gate with a misspelt rule would let anything through.
func (p Policy) Validate() error {
	var names []string
	for _, r := range rules() {
		names = append(names, r.name)
	}
	for _, name := range p.Require {
		if !slices.Contains(names, name) {
			return problem.New("bad_policy", "the gate has no rule called %q%s", name, say.Meant(name, names...)).WithHint("the rules are %s", say.List(names))
		}
	}
	return nil
}

// Verdict is what the gate says of a board.
type Verdict struct {
	OK     bool   `json:"ok"`
	Policy Policy `json:"policy"`
	// Statement is the policy in words.
	Statement string   `json:"statement"`
	Breaches  []Breach `json:"breaches"`
}

// Breach is one reason why the gate does not hold.
type Breach struct {
	// Requirement is "" for a failure outside any case, and for a line that is not read as one.
	Requirement string `json:"requirement"`
	Rule        string `json:"rule"`
	Message     string `json:"message"`
}

// Judge holds a board to the policy. Whatever that says, a rejection, a failure outside any case
// and a list item that only nearly is a requirement are breaches.
func (p Policy) Judge(b Board) Verdict {
	if len(p.Require) == 0 {
		p.Require = []string{"linked", "pass", "current"}
	}
	inForce := slices.DeleteFunc(rules(), func(r rule) bool { return !slices.Contains(p.Require, r.name) })
	var asks []string
	for _, r := range inForce {
		asks = append(asks, r.asks)
	}
	which := "Each requirement"
	if len(p.Except) > 0 {
		which += " but " + strings.Join(p.Except, ", ")
	}
	v := Verdict{Policy: p, Statement: which + " " + say.List(asks) + ". None is rejected, and nothing failed outside a test."}
	for _, r := range b.Requirements {
		for _, rule := range inForce {
			if message := rule.breach(r); message != "" && !slices.Contains(p.Except, r.ID) {
				v.Breaches = append(v.Breaches, Breach{r.ID, rule.name, message})
			}
		}
		if r.Review == Rejected {
			v.Breaches = append(v.Breaches, Breach{r.ID, "rejected", "the owner has rejected it"})
		}
	}
	for _, failure := range b.Failures {
		v.Breaches = append(v.Breaches, Breach{"", "run", failure})
	}
	for _, miss := range b.unread {
		if miss.Listed {
			v.Breaches = append(v.Breaches, Breach{"", "criteria", miss.String()})
		}
	}
	v.OK = len(v.Breaches) == 0
	return v
}
