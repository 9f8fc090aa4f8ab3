package room

import (
	"cmp"
	"time"

	"github.com/tieout/tieout/internal/say"
)

// MaxCrew is how many sub-agents a project remembers.
const MaxCrew = 200

// The statuses that tieout gives a sub-agent. Any other is its host's own word.
const (
	Running   = "running"
	Completed = "completed"
	// Unknown never reported its end.
	Unknown = "unknown"
)

// Member is a sub-agent. Its JSON is stored, without Files.
type Member struct {
	ID   string `json:"id"`
	Host string `json:"host"`
	// Parent is the conversation that started it. Task is another id under which its host may report its calls.
	Parent string `json:"parent"`
	Task   string `json:"task,omitempty"`
	Role   string `json:"role"`
	Goal   string `json:"goal"`
	Status string `json:"status"`
	// Summary is its own account of its work. Files is tieout's.
	Summary string    `json:"summary"`
	Started time.Time `json:"started"`
	Seconds float64   `json:"seconds"`
	Files   []Written `json:"files"`
}

// Written is what a sub-agent did to one file, all told.
type Written struct {
	File string `json:"file"`
	// Change is created, modified or deleted.
	Change string `json:"change"`
	// PutBack says that its last change was undone by the guard.
	PutBack bool `json:"put_back"`
	// Uncertain says that other tool calls were running each time, so one of those may have been the writer.
	Uncertain bool `json:"uncertain"`
}

// Learn adds what a host has just said of a sub-agent. Hosts say different things at different moments, in any order.
func (m Member) Learn(news Member, at time.Time) Member {
	const longestWord, longestGoal, longestSummary = 60, 1000, 2000
	clipped := func(text string, limit int) string { return say.Clip(oneLine(text), limit) }
	if m.Started.IsZero() {
		m = Member{ID: news.ID, Host: news.Host, Parent: news.Parent, Status: Running, Started: at.Add(-time.Duration(news.Seconds * float64(time.Second)))}
	}
	m.Task, m.Role = cmp.Or(news.Task, m.Task), cmp.Or(clipped(news.Role, longestWord), m.Role)
	m.Goal, m.Summary = cmp.Or(clipped(news.Goal, longestGoal), m.Goal), cmp.Or(clipped(news.Summary, longestSummary), m.Summary)
	if m.Status = cmp.Or(clipped(news.Status, longestWord), m.Status); news.Status != "" && news.Status != Running {
		m.Seconds = cmp.Or(news.Seconds, at.Sub(m.Started).Round(time.Millisecond).Seconds())
	}
	return m
}

// AsOf stops calling a sub-agent running when its host must have died.
func (m Member) AsOf(now time.Time) Member {
	const longestRun = 12 * time.Hour
	if m.Status == Running && now.Sub(m.Started) > longestRun {
		m.Status = Unknown
	}
	return m
}

// Made reports whether a change was made in one of the sub-agent's tool calls.
func (m Member) Made(c Change) bool {
	return c.Subagent != "" && c.Subagent == m.ID || c.Conversation != "" && (c.Conversation == m.ID || c.Conversation == m.Task)
}

// Wrote sums up the sub-agent's changes, which are oldest first, by file.
func (m Member) Wrote(changes []Change) []Written {
	var files []Written
	index := map[string]int{}
	for _, c := range changes {
		if !m.Made(c) {
			continue
		}
		i, seen := index[c.File]
		if !seen {
			i, index[c.File] = len(files), len(files)
			files = append(files, Written{File: c.File, Uncertain: true})
		}
		w := &files[i]
		if w.Change != Created || c.Kind != Modified {
			w.Change = c.Kind
		}
		w.PutBack, w.Uncertain = c.PutBack, w.Uncertain && c.Overlapped
	}
	return files
}
