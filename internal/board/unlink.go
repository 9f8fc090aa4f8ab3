package board

import (
	"slices"

	"github.com/tieout/tieout/internal/problem"
)

// Unlink works out how to be rid of some links. A claim can simply be withdrawn,
// unless that would take a failure off the board. All else is a change for the owner.
func (s *Standing) Unlink(ids []string, links Links, named bool, unwanted []Link) (withdrawn []Link, change LinkChange, err error) {
	rest := Links{Without(links.Linked, unwanted), links.Unlinked}
	still := s.Select(ids, rest, named)
	for _, l := range unwanted {
		l = Link{Requirement: l.Requirement, Test: l.Test, File: l.File}
		at := slices.IndexFunc(links.Linked, l.Same)
		// A family that is removed leaves alone what other links pick. Any other id must leave the board.
		isFamily := at >= 0 && slices.ContainsFunc(s.Match(l.Test), func(t Latest) bool { return t.ID != l.Test })
		remains := l.Test != "" && !isFamily && slices.ContainsFunc(still.Tests[l.Requirement], func(p Picked) bool {
			return inFamily(l.Test, p.ID) && (p.Link == byName || rest.Linked[p.Link].Test != p.ID)
		})
		failing := l.Test != "" && slices.ContainsFunc(s.Match(l.Test), func(t Latest) bool { return t.Outcome.Failing() || len(t.StillFailing) > 0 })
		switch {
		case at < 0 && !remains:
			return nil, change, problem.New("not_linked", "%s is not linked to %s", l.Target(), l.Requirement).WithHint("copy the id as the board shows it")
		case at >= 0 && links.Linked[at].Claimed && !failing:
			withdrawn = append(withdrawn, l)
		case at >= 0:
			change.Remove = append(change.Remove, l)
		}
		if remains {
			change.Exclude = append(change.Exclude, l)
		}
	}
	return withdrawn, change, nil
}

// Claims returns the claimed links of some requirements, as they would be filed.
func (links Links) Claims(ids ...string) (claims []Link) {
	for _, l := range links.Linked {
		if l.Claimed && slices.Contains(ids, l.Requirement) {
			l.Claimed = false
			claims = append(claims, l)
		}
	}
	return claims
}
