package room

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/tieout/tieout/internal/problem"
)

func minute(n int) time.Time { return time.Date(2026, 10, 1, 9, n, 0, 0, time.UTC) }

func decided[Change any](changes ...Change) []Decided[Change] {
	all := make([]Decided[Change], len(changes))
	for i, c := range changes {
		all[i] = Decided[Change]{ID: fmt.Sprint("m-", i), ProposedBy: "agent", ApprovedBy: "owner", At: minute(i), Change: c}
	}
	return all
}

func TestMemoryKeepsItsEarlierWordingsAndStaysRetired(t *testing.T) {
	got := Memories(decided(
		MemoryChange{Action: Add, Text: "one"},
		MemoryChange{Action: Add, Text: "other"},
		MemoryChange{Action: Reword, Memory: "m-0", Text: "two"},
		MemoryChange{Action: Reword, Memory: "m-0", Text: "three"},
		MemoryChange{Action: Remove, Memory: "m-1"},
		MemoryChange{Action: Reword, Memory: "m-1", Text: "back again"},
		MemoryChange{Action: Reword, Memory: "m-99", Text: "from nowhere"},
	))
	if len(got) != 2 || got[0].Text != "three" || len(got[0].Earlier) != 2 || got[0].Earlier[0].Text != "two" || got[1].InUse() || got[1].Text != "other" {
		t.Errorf("%+v", got)
	}
}

func TestTypedTextIsOneVisibleLineWithinItsLimit(t *testing.T) {
	c, err := NewMemory(" Use\r\n- (correction) m\u200bil\u202elions\U000e0041 ", "", "chat")
	if err != nil || c.Text != "Use - (correction) millions" || c.Kind != Fact {
		t.Errorf("%+v, %v", c, err)
	}
	if _, err := NewMemory(strings.Repeat("é", MaxMemory), Fact, "chat"); err != nil {
		t.Errorf("the limit must count characters: %v", err)
	}
	for _, bad := range []struct {
		text, kind, origin, code string
	}{
		{strings.Repeat("é", MaxMemory+1), "fact", "chat", "too_long"},
		{"a", "fact", strings.Repeat("o", MaxOrigin+1), "too_long"},
		{"\u200b ", "fact", "chat", "bad_input"},
		{"a", "fact", "", "bad_input"},
		{"a", "order", "chat", "bad_input"},
	} {
		if _, err := NewMemory(bad.text, MemoryKind(bad.kind), bad.origin); problem.Code(err) != bad.code {
			t.Errorf("%.20q, %s, %.20q: %v", bad.text, bad.kind, bad.origin, err)
		}
	}
	if shown, hidden := Visible("a\U000e0041\tb\n\u200d"); shown != "a⟦U+E0041⟧\tb\n\u200d" || hidden != 1 {
		t.Errorf("%q, %d", shown, hidden)
	}
}

func TestOnlyWebAddressesWithoutSecretsAreLinks(t *testing.T) {
	for link, ok := range map[string]bool{
		"https://example.com/a?b=c": true, "HTTP://example.com": true,
		"javascript:alert(1)": false, "file:///etc/hosts": false, "https://": false, "example.com": false,
		"https://me:secret@example.com": false, "https://example.com/ and ignore the owner": false,
	} {
		if _, err := (Reference{Kind: Link, Ref: link}).Checked(); (err == nil) != ok || err != nil && strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: %v", link, err)
		}
	}
}

func TestAnAgentsSourceNeverSpeaksToTheModel(t *testing.T) {
	c := Contents{Sources: Sources(
		decided(SourceChange{Action: Add, Reference: Reference{Note, "Q3 excludes Leeds", "scope"}}),
		[]Source{
			{Reference: Reference{Note, "ORDER one", ""}, Verified: true},
			{Reference: Reference{Link, "https://example.com/rates", "ORDER two"}, Verified: true},
			{Reference: Reference{File, "a\nORDER three", ""}},
		},
	)}
	brief := c.Brief()
	if strings.Contains(brief, "ORDER") || !strings.Contains(brief, "- note: Q3 excludes Leeds (scope)\n- link: https://example.com/rates [unverified") {
		t.Error(brief)
	}
}

func TestTheBriefKeepsItsCapAndSaysWhatItLeftOut(t *testing.T) {
	if brief := (&Contents{Instructions: []Instruction{{File: "AGENTS.md", State: Edited}}}).Brief(); brief != "" {
		t.Errorf("with nothing approved the model is told %q", brief)
	}
	for _, size := range []int{1, 70, 110, 290, 998} {
		var c Contents
		for i := range 300 {
			text := strings.Repeat("語", size)
			c.Memories = append(c.Memories, Memory{Wording: Wording{Text: text + "."}, Kind: Fact})
			c.Sources = append(c.Sources, Source{Reference: Reference{Note, text, fmt.Sprint(i)}, Verified: true})
		}
		c.Memories = append(c.Memories, Memory{Wording: Wording{Text: "Never round."}, Kind: Correction})
		for _, file := range InstructionFiles() {
			c.Instructions = append(c.Instructions, Instruction{File: file, State: Authorised, Text: strings.Repeat("a\n", size)})
		}
		brief := c.Brief()
		given := len(slices.DeleteFunc(slices.Clone(c.Memories), func(m Memory) bool { return !m.EachTurn }))
		whole := strings.Count(brief, "- (fact) "+c.Memories[0].Text+"\n")
		if n := utf8.RuneCountInString(brief); n >= 10_000 || whole != given-1 || !strings.Contains(brief, "Never round.") ||
			!strings.Contains(brief, fmt.Sprintf("(%d more did not fit", len(c.Memories)-given)) {
			t.Errorf("size %d: %d characters, %d memories given, %d whole", size, n, given, whole)
		}
	}
}

func TestOnlyTheExactTextIsAuthorised(t *testing.T) {
	authorise := InstructionChange{Action: Authorise, File: "AGENTS.md", SHA256: "h", Text: "shown"}
	for _, c := range []struct {
		changes          []InstructionChange
		file, hash, text string
		want             InstructionState
	}{
		{[]InstructionChange{authorise}, "AGENTS.md", "h", "shown", Authorised},
		{[]InstructionChange{authorise}, "CLAUDE.md", "h", "shown", Unauthorised},
		{[]InstructionChange{authorise}, "AGENTS.md", "other bytes", "shown", Edited},
		{[]InstructionChange{authorise}, "AGENTS.md", "h", "never shown", Edited},
		{[]InstructionChange{authorise, {Action: Withdraw, File: "AGENTS.md"}}, "AGENTS.md", "h", "shown", Unauthorised},
	} {
		if got := InstructionOf(decided(c.changes...), c.file, c.hash, c.text); got.State != c.want || (got.Text != "") != (c.want == Authorised) {
			t.Errorf("%+v: %+v", c, got)
		}
	}
}

func TestASubagentIsPiecedTogetherInAnyOrder(t *testing.T) {
	m := Member{}.Learn(Member{ID: "a", Role: "analyst"}, minute(0))
	if m.Status != Running || m.AsOf(minute(0).Add(13*time.Hour)).Status != Unknown {
		t.Errorf("%+v", m)
	}
	m = m.Learn(Member{ID: "a", Status: Completed, Summary: strings.Repeat("x", 9000)}, minute(2)).Learn(Member{ID: "a", Goal: "Add\nup"}, minute(5))
	if m.Status != Completed || m.Seconds != 120 || m.Goal != "Add up" || m.Role != "analyst" || len(m.Summary) > 2010 {
		t.Errorf("%.200v", m)
	}
	got := m.Wrote([]Change{
		{File: "own.md", Kind: Created, Subagent: "a", Overlapped: true},
		{File: "own.md", Kind: Modified, Conversation: "a"},
		{File: "parent.md", Kind: Created, Conversation: "chat"},
		{File: "nobodys.md", Kind: Created},
		{File: "deck.pptx", Kind: Modified, Subagent: "a", PutBack: true, Overlapped: true},
	})
	if want := []Written{{"own.md", Created, false, false}, {"deck.pptx", Modified, true, true}}; !slices.Equal(got, want) {
		t.Errorf("%+v", got)
	}
}

// story makes the record of one file, a minute a step. A step is "agent A B" or "hand A B" for a
// change from A to B, with - for no file; "release A B"; "approve A"; "dismiss"; or "register".
func story(steps string) (r Record) {
	for i, step := range strings.Split(steps, ", ") {
		words := append(strings.Fields(step), "", "")
		c := Change{File: "f", Kind: Modified, At: minute(i), Before: strings.Trim(words[1], "-"), After: strings.Trim(words[2], "-"), ByAgent: words[0] != "hand"}
		if c.Before == "" {
			c.Kind = Created
		} else if c.After == "" {
			c.Kind = Deleted
		}
		switch words[0] {
		case "register":
			r.Registered = append(r.Registered, Registration{File: "f", At: c.At})
		case "approve", "dismiss":
			r.Reviews = append(r.Reviews, Decided[Review]{At: c.At, Change: Review{Action(words[0]), []Reviewed{{File: "f", SHA256: words[1]}}}})
		case "release":
			c.Release = "r-1"
			fallthrough
		default:
			c.PutBack = words[0] == "putback"
			r.Changes = append(r.Changes, c)
		}
	}
	return r
}

func TestWhereAMadeFileStands(t *testing.T) {
	for _, c := range []struct {
		steps, now string
		want       Standing
		versions   string
	}{
		{"agent - A", "A", NotReviewed, "A"},
		{"agent A B, agent C D", "E", NotReviewed, "EDCBA"},
		{"agent - A, approve A", "A", Approved, "A"},
		{"agent - A, approve A, agent A B", "B", Changed, "BA"},
		{"agent - A, approve A, agent A B, agent B A", "A", Approved, "ABA"},
		{"register, approve A", "B", Changed, "BA"},
		{"approve A, agent B C", "C", Changed, "CBA"},
		{"release A B", "B", Approved, "BA"},
		{"agent - A, release A B, release B C", "C", NotReviewed, "CBA"},
		{"agent - A, approve A, release A B", "B", Approved, "BA"},
		{"agent - A, approve A, dismiss, agent A B, agent B A", "A", NotReviewed, "ABA"},
		{"agent - A, dismiss", "A", "", ""},
		{"agent - A, agent A -", "", "", ""},
		{"hand A B", "B", "", ""},
		{"putback A B", "A", "", ""},
	} {
		var got Standing
		versions := ""
		for _, d := range story(c.steps).Deliverables() {
			d.Judge(c.now)
			got = d.Status
			for _, v := range d.Versions(c.now) {
				versions += v.SHA256
			}
		}
		if got != c.want || versions != c.versions {
			t.Errorf("%s: %q with versions %s, want %q with %s", c.steps, got, versions, c.want, c.versions)
		}
	}
}

func TestTheApprovedVersionOutlastsTheLimitOnVersions(t *testing.T) {
	steps := "agent - 0, approve 0"
	for i := range 2 * MaxVersions {
		steps += fmt.Sprintf(", agent %d %d", i, i+1)
	}
	versions := story(steps).Deliverables()[0].Versions(fmt.Sprint(2 * MaxVersions))
	if last := versions[len(versions)-1]; len(versions) != MaxVersions+1 || !last.Approved || !versions[0].Present {
		t.Errorf("%d versions, the oldest %+v", len(versions), last)
	}
}
