package ops

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/approval"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/room"
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/store"
)

// memoryKind changes what the model is told to remember. Its body is a room.MemoryChange.
const memoryKind approval.Kind = "memory"

func memoryMatter() matterKind { return declareMatter(memoryKind, showMemory, prepareMemory) }

func showMemory(c room.MemoryChange) []Section {
	title := fmt.Sprintf("The %s, which the agent will be given each turn", c.Kind)
	if c.Action == room.Remove {
		title = "The agent will no longer be given this"
	}
	sections := exactly(title, c.Text, Prose)
	if c.Was != nil {
		sections = append(sections, Section{"Earlier wording", c.Was.Text, Prose})
	}
	return append(sections, exactly("Where it was learned", c.Origin, Prose)...)
}

func prepareMemory(ctx context.Context, w *workspace, c room.MemoryChange) (effect, error) {
	if c.Action == room.Add {
		return func(tx store.Tx, approved approval.Proposal) error {
			if original, err := approval.Get(tx, w.ID, c.Instead); err == nil && original.Kind == memoryKind && original.State == approval.Waiting {
				return approval.Move(tx, &original, approval.Superseded, "it was approved in other words, as "+approved.ID)
			}
			return nil
		}, nil
	}
	m, err := w.memory(ctx, c.Memory)
	if err == nil && (c.Action == room.Remove && m.Text != c.Text || c.Was != nil && m.Text != c.Was.Text) {
		err = problem.New("outdated", "the memory %s has been reworded since this was proposed", m.ID).WithHint("reject this, and look at it again with: tieout room")
	}
	return nil, err
}

func (w *workspace) memories(h approval.History) ([]room.Memory, error) {
	decided, err := decidedIn[room.MemoryChange](h, memoryKind)
	return room.Memories(decided), err
}

// findMemory returns the first memory in use that is wanted, if there is one.
func (w *workspace) findMemory(ctx context.Context, wanted func(room.Memory) bool) (*room.Memory, error) {
	h, _, err := w.history(ctx)
	if err != nil {
		return nil, err
	}
	all, err := w.memories(h)
	if i := slices.IndexFunc(all, func(m room.Memory) bool { return m.InUse() && wanted(m) }); i >= 0 {
		return &all[i], err
	}
	return nil, err
}

func (w *workspace) memory(ctx context.Context, id string) (*room.Memory, error) {
	m, err := w.findMemory(ctx, func(m room.Memory) bool { return m.ID == id })
	if err == nil && m == nil {
		err = problem.New("not_found", "no memory %.40q is in use in this project", id).WithHint("list them with: tieout room")
	}
	return m, err
}

// waitingMemories returns the new memories that the owner has yet to decide.
func (w *workspace) waitingMemories() ([]RoomProposal, error) {
	waiting, err := w.roomProposals(approval.Waiting)
	return slices.DeleteFunc(waiting, func(p RoomProposal) bool { return p.Memory == nil || p.Memory.Action != room.Add }), err
}

func (w *workspace) proposeMemory(ctx context.Context, verb string, c room.MemoryChange) (Proposal, error) {
	const longest = 90
	return w.proposeMatter(ctx, memoryKind, fmt.Sprintf("%s “%s”", verb, say.Clip(c.Text, longest)), c)
}

// MemoryInput is something to remember.
type MemoryInput struct {
	Text string `json:"text"`
	// Kind is fact, preference or correction. It is fact if left out.
	Kind room.MemoryKind `json:"kind,omitempty"`
	// Origin says where it was learned.
	Origin string `json:"origin"`
}

// Remember proposes a memory.
var Remember = declare("remember", Agent, "Propose something for the agent to remember in this project. The model is given it only once the owner approves.",
	inWorkspace(func(ctx context.Context, w *workspace, in MemoryInput) (out Proposal, err error) {
		change, err := room.NewMemory(in.Text, in.Kind, in.Origin)
		if err != nil {
			return out, err
		}
		known, err := w.findMemory(ctx, func(m room.Memory) bool { return m.Says(change.Text) })
		if err != nil {
			return out, err
		}
		if known != nil {
			return out, problem.New("nothing_to_do", "that is remembered already, as %s", known.ID)
		}
		waiting, err := w.waitingMemories()
		if err != nil {
			return out, err
		}
		if i := slices.IndexFunc(waiting, func(p RoomProposal) bool { return strings.EqualFold(p.Memory.Text, change.Text) }); i >= 0 {
			change = *waiting[i].Memory // proposing the very same gives the one that waits
		} else if len(waiting) >= room.MaxWaiting {
			return out, problem.New("too_many", "%d memories wait for the owner already, which is the limit", len(waiting)).WithHint("the owner must decide some first")
		}
		return w.proposeMemory(ctx, "remember", change)
	}))

// Rewording gives a memory, or the proposal of one, other words.
type Rewording struct {
	ID   string `json:"id"`
	Text string `json:"text"`
	// Kind stays as it is if left out.
	Kind room.MemoryKind `json:"kind,omitempty"`
}

// RewordMemory proposes other words for a memory.
var RewordMemory = declare("reword_memory", Owner, "Propose other words for a memory, or for one that waits. Its earlier wordings are kept.",
	inWorkspace(func(ctx context.Context, w *workspace, in Rewording) (out Proposal, err error) {
		waiting, err := w.waitingMemories()
		if err != nil {
			return out, err
		}
		if i := slices.IndexFunc(waiting, func(p RoomProposal) bool { return p.ID == in.ID }); i >= 0 {
			p := waiting[i]
			change, err := room.NewMemory(in.Text, cmp.Or(in.Kind, p.Memory.Kind), p.Memory.Origin)
			if err != nil {
				return out, err
			}
			change.Instead, change.Was = p.ID, &room.Wording{Text: p.Memory.Text, By: p.By, At: p.Created}
			return w.proposeMemory(ctx, "remember", change)
		}
		m, err := w.memory(ctx, in.ID)
		if err != nil {
			return out, err
		}
		change, err := room.NewMemory(in.Text, cmp.Or(in.Kind, m.Kind), m.Origin)
		if err != nil {
			return out, err
		}
		if change.Text == m.Text && change.Kind == m.Kind {
			return out, problem.New("nothing_to_do", "%s says that already", m.ID)
		}
		change.Action, change.Memory, change.Was = room.Reword, m.ID, &m.Wording
		return w.proposeMemory(ctx, "reword a memory as", change)
	}))

// RoomItem names a memory or a source.
type RoomItem struct {
	ID string `json:"id"`
}

// RetireMemory proposes to stop using a memory.
var RetireMemory = declare("retire_memory", Owner, "Propose to stop giving a memory to the model. It stays on record.",
	inWorkspace(func(ctx context.Context, w *workspace, in RoomItem) (out Proposal, err error) {
		m, err := w.memory(ctx, in.ID)
		if err != nil {
			return out, err
		}
		return w.proposeMemory(ctx, "retire the memory", room.MemoryChange{Action: room.Remove, Memory: m.ID, Text: m.Text, Kind: m.Kind, Origin: m.Origin})
	}))
