package board

import (
	"reflect"
	"slices"
)

// Shows returns the ids of the runs that the standing says anything of, or whose place in it could matter:
// the last of each report on each branch, and those that made the board forget tests.
func (s *Standing) Shows() map[string]bool {
	shown := map[string]bool{}
	for _, t := range s.Tests {
		shown[t.Run], shown[t.MissingFrom], shown[t.FailedIn] = true, true, true
		for _, id := range t.StillFailing {
			shown[id] = true
		}
	}
	reports := map[[2]string]bool{}
	for _, run := range slices.Backward(s.Runs) {
		report := [2]string{run.Branch, run.ReportPath}
		if !reports[report] || run.Forgets() {
			shown[run.ID], reports[report] = true, true
		}
	}
	return shown
}

// SaysTheSame reports whether two standings agree on every test.
func (s *Standing) SaysTheSame(other *Standing) bool {
	return slices.EqualFunc(s.Tests, other.Tests, func(a, b Latest) bool {
		failing := slices.Equal(a.StillFailing, b.StillFailing) // whether empty or nil
		a.StillFailing, b.StillFailing = nil, nil
		return failing && reflect.DeepEqual(a, b)
	})
}
