package room

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/tieout/tieout/internal/problem"
)

// The limits of memory. Lengths are in characters.
const (
	MaxMemory = 1000
	MaxOrigin = 300
	// MaxWaiting is how many memories may wait for the owner at once.
	MaxWaiting = 50
)

// MemoryKind says what sort of thing is remembered.
type MemoryKind string

// The kinds of memory. The names are stored.
const (
	Fact       MemoryKind = "fact"
	Preference MemoryKind = "preference"
	Correction MemoryKind = "correction"
)

// MemoryChange adds, rewords or removes a memory. Its JSON is stored.
type MemoryChange struct {
	Action Action `json:"action"`
	// Memory is the id of the one that is reworded or removed.
	Memory string     `json:"memory,omitempty"`
	Text   string     `json:"text"`
	Kind   MemoryKind `json:"kind"`
	// Origin says where it was learned.
	Origin string `json:"origin"`
	// Was is the wording that Text replaces. With Add, it is that of a proposal which the owner has reworded.
	Was *Wording `json:"was,omitempty"`
	// Instead is the id of that proposal.
	Instead string `json:"instead,omitempty"`
}

// NewMemory checks what is to be remembered. Without a kind it is a fact.
func NewMemory(text string, kind MemoryKind, origin string) (c MemoryChange, err error) {
	c = MemoryChange{Action: Add, Kind: cmp.Or(kind, Fact)}
	if !slices.Contains([]MemoryKind{Fact, Preference, Correction}, c.Kind) {
		return c, problem.New("bad_input", "%.40q is not a kind of memory", kind).WithHint("use fact, preference or correction")
	}
	if c.Text, err = required("the memory", text, MaxMemory); err != nil {
		return c, err
	}
	c.Origin, err = required("the memory's origin", origin, MaxOrigin)
	return c, err
}

// Wording is what a memory said, who worded it so, and when.
type Wording struct {
	Text string    `json:"text"`
	By   string    `json:"by"`
	At   time.Time `json:"at"`
}

// Memory is something that the owner has agreed the agent should know.
type Memory struct {
	ID string `json:"id"`
	Wording
	Kind       MemoryKind `json:"kind"`
	Origin     string     `json:"origin"`
	ApprovedBy string     `json:"approved_by"`
	// Earlier are its former wordings, newest first.
	Earlier []Wording `json:"earlier"`
	Retired time.Time `json:"retired,omitzero"`
	// EachTurn says that it fits in what the agent is given each turn. See [Brief].
	EachTurn bool `json:"each_turn"`
}

// InUse reports whether the memory has not been retired.
func (m Memory) InUse() bool { return m.Retired.IsZero() }

// Says reports whether the memory is in use and has these words, in any case.
func (m Memory) Says(text string) bool { return m.InUse() && strings.EqualFold(m.Text, text) }

// Memories folds decisions into memories, the last worded first.
func Memories(decided []Decided[MemoryChange]) []Memory {
	var all []Memory
	for _, d := range decided {
		c, wording := d.Change, Wording{d.Change.Text, d.ProposedBy, d.At}
		at := slices.IndexFunc(all, func(m Memory) bool { return m.ID == c.Memory && m.InUse() })
		switch {
		case c.Action == Add:
			m := Memory{ID: d.ID, Wording: wording, Kind: c.Kind, Origin: c.Origin, ApprovedBy: d.ApprovedBy}
			if c.Was != nil {
				m.Earlier = []Wording{*c.Was}
			}
			all = append(all, m)
		case at < 0:
		case c.Action == Remove:
			all[at].Retired = d.At
		case c.Action == Reword:
			m := all[at]
			m.Earlier, m.Wording, m.Kind, m.ApprovedBy = append([]Wording{m.Wording}, m.Earlier...), wording, c.Kind, d.ApprovedBy
			all = append(slices.Delete(all, at, at+1), m)
		}
	}
	slices.Reverse(all)
	return all
}
