package refresh

import (
	"fmt"
	"slices"

	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/ties"
)

// EntriesBehind returns the numbers that an agent entered and that some cells rest on.
func EntriesBehind(cells []fact.Fact) []fact.Entry {
	var entries []fact.Entry
	for _, cell := range cells {
		for _, e := range cell.Entries() {
			if !slices.Contains(entries, e) {
				entries = append(entries, e)
			}
		}
	}
	return entries
}

// Entered has a finding for each number that an agent entered and that a figure
// of these documents rests on. Agreeing with such a cell proves nothing by itself.
func Entered(p *ties.Pack, documents []string) []Finding {
	if len(documents) == 0 {
		return nil
	}
	return settle(p, entered(p, Scope{Files: documents}, ReadFirst))
}

// OfEntry is the finding about one entry. It has the given severity if the number is not verified, and is for information if it is.
func OfEntry(e fact.Entry, unverified Severity) Finding {
	if e.Status != fact.NotVerified {
		return found("entered_with_evidence", Info, "%s", e.Tells())
	}
	f := found("entered_unverified", unverified, "%s", e.Tells())
	return f.withHint("check it against its source, and then: tieout dismiss %s", f.ID)
}

func entered(p *ties.Pack, scope Scope, unverified Severity) []Finding {
	var order []fact.Entry
	users := map[fact.Entry][]ties.Spot{}
	for _, s := range scope.Spots(p) {
		for _, e := range EntriesBehind(s.Judgement().Facts) {
			if users[e] == nil {
				order = append(order, e)
			}
			users[e] = append(users[e], s)
		}
	}
	var findings []Finding
	for _, e := range order {
		f := OfEntry(e, unverified)
		if others := len(users[e]) - 1; others > 0 {
			f.Message += fmt.Sprintf("; %s also %s on it", say.Count(others, "other figure"), say.Agree(others, "rests", "rest"))
		}
		// Its id is the cell's alone, so that one dismissal holds for every document.
		place := users[e][0].Place()
		f.Place, f.Figure = &place, users[e][0].Figure().ID
		findings = append(findings, f)
	}
	return findings
}
