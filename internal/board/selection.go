package board

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/board/locate"
	"github.com/tieout/tieout/internal/board/report"
)

// Selection is the little of a standing that a board shows. It depends on no
// file's contents, so it lasts until there is a new run, link or requirement.
type Selection struct {
	// Tests are by requirement, in order of id.
	Tests map[string][]Picked
	// Failing counts the tests that fail and are linked to nothing. Examples are the first few.
	Failing  int
	Examples []string
}

// Picked is a test that bears on a requirement.
type Picked struct {
	Latest
	// Link is the place among the links of the one that names it, or byName.
	Link int
	// Nearest is what a link that no run answers was probably meant to be.
	Nearest string
}

const byName = -1

// Select lays links, and the IDs in tests' names if named is set, over the standing.
func (s *Standing) Select(ids []string, links Links, named bool) Selection {
	picked := map[string]map[string]Picked{}
	for _, id := range ids {
		picked[id] = map[string]Picked{}
	}
	unlinked := map[string][]string{}
	for _, l := range links.Unlinked {
		unlinked[l.Requirement] = append(unlinked[l.Requirement], l.Test)
	}
	pick := func(requirement string, p Picked) {
		exact := p.Link != byName && links.Linked[p.Link].Test == p.ID
		if !exact && slices.ContainsFunc(unlinked[requirement], func(pattern string) bool { return inFamily(pattern, p.ID) }) {
			return
		}
		// The file's links outrank a claim, and among them the one that spells the test out.
		if first, taken := picked[requirement][p.ID]; !taken || (exact || first.Link == byName) && !links.Linked[p.Link].Claimed {
			picked[requirement][p.ID] = p
		}
	}
	if named {
		names := newNameIndex(ids)
		for _, t := range s.Tests {
			for _, requirement := range names.in(t.ID) {
				pick(requirement, Picked{Latest: t, Link: byName})
			}
		}
	}
	guesses, runs := 0, byID(s.Runs)
	for i, l := range links.Linked {
		if picked[l.Requirement] == nil || l.Test == "" {
			continue
		}
		tests := s.Match(l.Test)
		for _, t := range tests {
			pick(l.Requirement, Picked{Latest: t, Link: i})
			for _, subtest := range s.hiddenBy(t, runs) {
				pick(l.Requirement, Picked{Latest: subtest, Link: i})
			}
		}
		if len(tests) == 0 {
			p := Picked{Latest: notRun(l.Test), Link: i}
			const mostGuesses = 20 // each reads every id, and so many misses are no slips of the hand
			if guesses++; guesses <= mostGuesses {
				p.Nearest = s.Nearest(l.Test)
			}
			pick(l.Requirement, p)
		}
	}
	return s.selection(picked)
}

// subtests returns those of a Go test, at any depth. In the ids of other runners a slash is mere text.
func (s *Standing) subtests(id string) []Latest {
	if !strings.Contains(id, "::Test") || strings.Contains(id, " ") {
		return nil
	}
	from, _ := s.search(id + "/")
	to, _ := s.search(id + "0") // the character after the slash
	return s.Tests[from:to]
}

// hiddenBy returns the subtests that a test's pass does not speak for. Go passes a test though all of its subtests
// were skipped, or -run left some out. One that passed, and that the same report now lacks, was renamed or deleted.
func (s *Standing) hiddenBy(t Latest, runs map[string]*Run) (hidden []Latest) {
	if t.Outcome != report.Pass {
		return nil
	}
	var skipped []Latest
	ran := false
	for _, subtest := range s.subtests(t.ID) {
		switch {
		case subtest.Run != t.Run:
			if subtest.Outcome.Failing() || subtest.Outcome == report.Pass && runs[subtest.Run].ReportPath != runs[t.Run].ReportPath {
				hidden = append(hidden, subtest)
			}
		case subtest.Outcome == report.Skipped:
			skipped = append(skipped, subtest)
		case len(s.subtests(subtest.ID)) == 0:
			ran = true
		}
	}
	if ran {
		return hidden
	}
	return append(hidden, skipped...)
}

func (s *Standing) selection(picked map[string]map[string]Picked) Selection {
	out := Selection{Tests: map[string][]Picked{}}
	linked := map[string]bool{}
	for requirement, tests := range picked {
		for id, p := range tests {
			out.Tests[requirement], linked[id] = append(out.Tests[requirement], p), true
			if p.Outcome.Failing() { // its requirement shows the failure of its subtests
				for _, subtest := range s.subtests(id) {
					linked[subtest.ID] = true
				}
			}
		}
		slices.SortFunc(out.Tests[requirement], func(a, b Picked) int { return cmp.Compare(a.ID, b.ID) })
	}
	const examples = 3
	runs := byID(s.Runs)
	for _, t := range s.Tests {
		// One that has vanished may have been deleted, unless no file changed in between.
		if t.Outcome.Failing() && !linked[t.ID] && !t.StandsForAFile() && (t.MissingFrom == "" || runs[t.Run].sameFiles(runs[t.MissingFrom])) && !s.failsByASubtest(t.ID) {
			if out.Failing++; out.Failing <= examples {
				out.Examples = append(out.Examples, t.ID)
			}
		}
	}
	return out
}

// failsByASubtest reports whether a test only sums up a failure that is listed on its own.
func (s *Standing) failsByASubtest(id string) bool {
	return slices.ContainsFunc([]string{id + "/", id + "::"}, func(prefix string) bool {
		for i, _ := s.search(prefix); i < len(s.Tests) && strings.HasPrefix(s.Tests[i].ID, prefix); i++ {
			if s.Tests[i].Outcome.Failing() && s.Tests[i].MissingFrom == "" {
				return true
			}
		}
		return false
	})
}

// word is a run of letters or of digits.
type word struct {
	text string
	// apart says that punctuation or a space stands before it.
	apart bool
}

// words splits a name at punctuation, between letters and digits, and where camel case starts a word.
func words(name string) (all []word) {
	isUpper := func(i int) bool { return 'A' <= name[i] && name[i] <= 'Z' }
	isLower := func(i int) bool { return i < len(name) && ('a' <= name[i] && name[i] <= 'z' || name[i] >= 0x80) }
	isDigit := func(i int) bool { return '0' <= name[i] && name[i] <= '9' }
	apart := false
	for i := 0; i < len(name); {
		if !isUpper(i) && !isLower(i) && !isDigit(i) {
			i, apart = i+1, true
			continue
		}
		start := i
		for i++; i < len(name); i++ {
			continues := isDigit(i) && isDigit(start) || !isDigit(start) && (isLower(i) || isUpper(i) && isUpper(i-1) && !isLower(i+1))
			if !continues {
				break
			}
		}
		all, apart = append(all, word{strings.ToLower(name[start:i]), apart}), false
	}
	return all
}

// nameIndex has the IDs of the requirements by their first two words.
type nameIndex map[[2]string][]spelling

type spelling struct {
	id    string
	words []word
}

func newNameIndex(ids []string) nameIndex {
	index := nameIndex{}
	for _, id := range ids {
		if w := words(id); len(w) > 1 {
			key := [2]string{w[0].text, w[1].text}
			index[key] = append(index[key], spelling{id, w})
		}
	}
	for _, spellings := range index {
		slices.SortStableFunc(spellings, func(a, b spelling) int { return len(b.words) - len(a.words) })
	}
	return index
}

// in returns the requirements whose IDs a test's name holds, in any case and
// with any punctuation where the ID has some. Of R1 and R1.2 the longer is meant.
func (index nameIndex) in(testID string) (ids []string) {
	_, name := locate.Test{ID: testID}.Parts()
	if at := strings.IndexAny(name, "[("); at > 0 && !strings.Contains(name[:at], " ") {
		name = name[:at] // parameters are data
	}
	if !hasDigit(name) {
		return nil
	}
	found := words(name)
	for i := range len(found) - 1 {
		for _, s := range index[[2]string{found[i].text, found[i+1].text}] {
			if s.starts(found[i:]) {
				if !slices.Contains(ids, s.id) {
					ids = append(ids, s.id)
				}
				break
			}
		}
	}
	return ids
}

func (s spelling) starts(name []word) bool {
	for i, w := range s.words {
		if i == len(name) || name[i].text != w.text || i > 0 && name[i].apart && !w.apart {
			return false
		}
	}
	return true
}
