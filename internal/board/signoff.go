package board

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tieout/tieout/internal/board/report"
	"github.com/tieout/tieout/internal/say"
)

// Review is where a requirement's sign-off stands.
type Review string

// The reviews.
const (
	NotReviewed Review = "none"
	Accepted    Review = "accepted"
	Rejected    Review = "rejected"
	ReviewStale Review = "stale"
)

// ReviewDetail is the sign-off that a review goes by.
type ReviewDetail struct {
	Decision Review `json:"decision"`
	Note     string `json:"note"`
	// By is the way in, such as human:cli, and Name the person.
	By   string `json:"by"`
	Name string `json:"name"`
	At   string `json:"at"`
	// Assurance is that of the decision in the ledger, whose proposal is Proposal.
	Assurance string `json:"assurance"`
	Proposal  string `json:"proposal"`
	// Imported says that it was made in Show Your Work. The decision is then the one to import it.
	Imported bool `json:"imported"`
	// StaleBecause says what has changed since.
	StaleBecause []string `json:"stale_because"`
}

// Subject is what the owner signs off: a requirement as it stood. Its JSON is stored.
type Subject struct {
	Requirement string `json:"requirement"`
	// Text is for showing, and Wording is its digest.
	Text    string `json:"text"`
	Wording string `json:"wording"`
	Detail  string `json:"detail,omitempty"`
	Branch  string `json:"branch,omitempty"`
	// Digest sums up the files that Tracked matched.
	Tracked []string `json:"tracked"`
	Digest  string   `json:"digest"`
	// Bound has the hash of each file that declares one of the tests, or is linked as evidence.
	Bound     map[string]string `json:"bound,omitempty"`
	Tests     []SignedTest      `json:"tests"`
	Evidence  []string          `json:"evidence,omitempty"`
	Coverage  Coverage          `json:"coverage"`
	Outcome   report.Outcome    `json:"outcome"`
	Freshness Freshness         `json:"freshness"`
}

// SignedTest is a test as it stood at a sign-off.
type SignedTest struct {
	ID       string         `json:"test_id"`
	Outcome  report.Outcome `json:"outcome"`
	Disputed bool           `json:"disputed,omitempty"`
}

// Signoff is the owner's word on a subject. Its JSON is stored.
type Signoff struct {
	Subject Subject      `json:"subject"`
	Detail  ReviewDetail `json:"review"`
}

// Repeats reports whether two sign-offs are the same word at the same time.
func (s Signoff) Repeats(other Signoff) bool {
	a, b := s.Detail, other.Detail
	return s.Subject.Requirement == other.Subject.Requirement && a.At == b.At && a.Decision == b.Decision && a.Note == b.Note
}

// SubjectOf returns a requirement as it stands, with no file bound yet.
func (s *State) SubjectOf(r Requirement) Subject {
	tracked, _ := s.Settings.TrackedFor(r.ID)
	subject := Subject{
		Requirement: r.ID, Text: r.Text, Wording: r.Wording(), Detail: r.Detail, Branch: s.Branch,
		Tracked: tracked, Digest: s.codeOf(tracked).Digest, Coverage: r.Coverage, Outcome: r.Outcome, Freshness: r.Freshness,
	}
	for _, t := range r.Tests {
		subject.Tests = append(subject.Tests, SignedTest{t.ID, t.Outcome, t.Disputed})
	}
	subject.Evidence = evidenceFiles(r)
	return subject
}

func evidenceFiles(r Requirement) (files []string) {
	for _, l := range r.Evidence {
		files = append(files, l.File)
	}
	slices.Sort(files)
	return files
}

// review goes by the latest sign-off. One from another branch that does not hold here gives way to an earlier one.
func (e *evaluation) review(r Requirement) (Review, *ReviewDetail) {
	var chosen *ReviewDetail
	for _, s := range slices.Backward(e.signoffs[r.ID]) {
		detail := s.Detail
		detail.StaleBecause = e.editsSince(&s.Subject, r)
		// A rejection outlasts links and runs, or an agent could lift it with either.
		if detail.Decision == Accepted {
			detail.StaleBecause = append(detail.StaleBecause, testsSince(&s.Subject, r)...)
			if e.Altered {
				detail.StaleBecause = append(detail.StaleBecause, "the history of decisions was altered")
			}
		}
		if len(detail.StaleBecause) == 0 {
			return detail.Decision, &detail
		}
		if branch := s.Subject.Branch; branch == e.Branch || branch == "" || e.Branch == "" {
			return ReviewStale, &detail
		}
		chosen = cmp.Or(chosen, &detail)
	}
	if chosen == nil {
		return NotReviewed, nil
	}
	return ReviewStale, chosen
}

// editsSince says how a requirement's wording and files differ from those that were signed off.
func (e *evaluation) editsSince(s *Subject, r Requirement) (changes []string) {
	if s.Wording != r.Wording() || s.Detail != r.Detail {
		changes = append(changes, "its wording has changed")
	}
	// A sign-off of the project's files still holds once the requirement is given some of them as its own.
	tracked, _ := e.Settings.TrackedFor(r.ID)
	if e.digestOf(tracked) != s.Digest && (e.code.Digest != s.Digest || e.digestOf(slices.Concat(e.Settings.Tracked, tracked)) != s.Digest) {
		changes = append(changes, "tracked files have changed")
	}
	var edited []string
	for _, file := range slices.Sorted(maps.Keys(s.Bound)) {
		if e.Hashes[file] != s.Bound[file] {
			edited = append(edited, file)
		}
	}
	if len(edited) > 0 {
		changes = append(changes, say.List(edited)+say.Agree(len(edited), " has", " have")+" changed")
	}
	return changes
}

// testsSince says how a requirement's tests and their results fall short of those that were signed off.
func testsSince(s *Subject, r Requirement) (changes []string) {
	if !slices.EqualFunc(s.Tests, r.Tests, func(was SignedTest, now Test) bool { return was.ID == now.ID }) || !slices.Equal(s.Evidence, evidenceFiles(r)) {
		return []string{"its tests or evidence are not those that were reviewed"}
	}
	var failing, skipped []string
	for i, now := range r.Tests {
		switch was := s.Tests[i]; {
		case (now.Outcome.Failing() || now.Disputed) && !was.Outcome.Failing() && !was.Disputed:
			failing = append(failing, now.ID)
		case now.Outcome != report.Pass && !now.Outcome.Failing() && was.Outcome == report.Pass:
			skipped = append(skipped, now.ID)
		}
	}
	if len(failing) > 0 {
		changes = append(changes, say.List(failing)+say.Agree(len(failing), " has", " have")+" started to fail")
	}
	if len(skipped) > 0 {
		changes = append(changes, say.List(skipped)+" no longer"+say.Agree(len(skipped), " runs", " run"))
	}
	return changes
}
