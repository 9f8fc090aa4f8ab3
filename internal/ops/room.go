package ops

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/tieout/tieout/internal/approval"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/project"
	"github.com/tieout/tieout/internal/room"
	"github.com/tieout/tieout/internal/store"
)

// RoomView is a project's Room.
type RoomView struct {
	room.Contents
	// Waiting are the proposals about the Room that the owner has yet to decide, newest first.
	Waiting []RoomProposal `json:"waiting"`
	Crew    []room.Member  `json:"crew"`
	// Briefing is what the model is given each turn.
	Briefing string `json:"briefing"`
	// Withheld says why the model is given nothing, though the owner has approved it.
	Withheld *problem.Error `json:"withheld,omitempty"`
	// Activity is the newest of what was done in the Room, and by whom.
	Activity []RoomAct `json:"activity"`
}

// RoomProposal is a proposal about the Room.
type RoomProposal struct {
	Header
	// Kind is memory, source or instructions.
	Kind approval.Kind `json:"kind"`
	// Memory is set if it is about one.
	Memory *room.MemoryChange `json:"memory,omitempty"`
}

// RoomAct is one line of the audit list. For what takes no decision, its JSON is stored.
type RoomAct struct {
	At time.Time `json:"at"`
	By string    `json:"by"`
	// Action is proposed, approved, rejected, added or registered.
	Action string `json:"action"`
	What   string `json:"what"`
	// Proposal is an id. Doubt says why a decision on it cannot be believed.
	Proposal string `json:"proposal,omitempty"`
	Doubt    string `json:"doubt,omitempty"`
}

const keptActs = 500

// ShowRoom reads the Room.
var ShowRoom = declare("room", Reader, "Show the project's Room: instructions, memory, sources, what the model is given each turn, the crew of sub-agents, and who did what.",
	inWorkspace(func(ctx context.Context, w *workspace, _ None) (out RoomView, err error) {
		h, _, err := w.history(ctx)
		if err != nil {
			return out, err
		}
		if out.Contents, err = w.roomContents(h); err != nil {
			return out, err
		}
		if out.Withheld = withheld(h); out.Withheld == nil {
			out.Briefing = out.Brief()
		}
		proposals, err := w.roomProposals()
		if err != nil {
			return out, err
		}
		for _, p := range proposals {
			if p.State == approval.Waiting && p.Kind != madeKind {
				out.Waiting = append(out.Waiting, p)
			}
		}
		if out.Crew, err = w.crewWithFiles(); err != nil {
			return out, err
		}
		out.Activity, err = w.roomActivity(h, proposals)
		return out, err
	}))

// withheld refuses the whole Room while the history is in doubt. A forged
// decision adds nothing anyway, but one that was erased could bring back what the owner had retired.
func withheld(h approval.History) *problem.Error {
	if err := unreviewed(h); err != nil {
		return problem.From(err).WithHint("the agent is given nothing from the Room until the owner has reviewed it: tieout log review")
	}
	return nil
}

func (w *workspace) roomContents(h approval.History) (room.Contents, error) {
	memories, errMemories := w.memories(h)
	sources, errSources := w.roomSources(h)
	instructions, errInstructions := w.instructions(h)
	return room.Contents{Instructions: instructions, Memories: memories, Sources: sources}, errors.Join(errMemories, errSources, errInstructions)
}

// briefModel gives the model the Room of the project that its conversation works in.
// It takes no lock, so a long command never holds up a turn.
func briefModel(ctx context.Context, c *follower) error {
	if c.Moment == SubagentStart && c.Host == "hermes" {
		return nil // its sub-agents have turns of their own
	}
	w, err := c.unlocked(ctx, c.project)
	if w == nil {
		return err
	}
	h, _, err := w.history(ctx)
	if err != nil || withheld(h) != nil {
		return err
	}
	contents, err := w.roomContents(h)
	if brief := contents.Brief(); err == nil && brief != "" {
		c.Notes = append(c.Notes, brief)
		return c.keepTold(contents)
	}
	return err
}

// unlocked opens a project without its lock. It returns nil if there is no such project.
func (c *hookCall) unlocked(ctx context.Context, marked project.Project) (*workspace, error) {
	if home, _ := c.session.home(); marked.ID == "" || !marked.Present() || !hasState(home) {
		return nil, nil
	}
	st, err := c.store(ctx)
	if err != nil {
		return nil, err
	}
	p, err := project.Open(ctx, st, marked.Root) // a copy of a folder has the original's marker, but not its Room
	if err != nil {
		return nil, err
	}
	return &workspace{Project: p, session: c.session, store: st}, nil
}

// decidedIn returns the changes of one kind that a history approves, oldest first.
func decidedIn[Change any](h approval.History, kind approval.Kind) ([]room.Decided[Change], error) {
	approved, err := approvedIn[Change](h, kind)
	decided := make([]room.Decided[Change], len(approved))
	for i, m := range approved {
		decided[i] = decidedAs(m, m.Body)
	}
	return decided, err
}

func decidedAs[Body, Change any](m approvedMatter[Body], change Change) room.Decided[Change] {
	at := m.Decision.At
	if at.Before(m.Proposal.Created) { // a passkey signs a time that it was given earlier
		at = m.Proposal.Created
	}
	return room.Decided[Change]{ID: m.ID, ProposedBy: m.Proposal.By, ApprovedBy: m.Decision.By.Name, At: at, Sequence: m.Decision.Sequence, Change: change}
}

// oldestFirst joins lists of decisions in the ledger's order, which a clock that is set back cannot disturb.
func oldestFirst[Change any](lists ...[]room.Decided[Change]) []room.Decided[Change] {
	all := slices.Concat(lists...)
	slices.SortFunc(all, func(a, b room.Decided[Change]) int { return cmp.Compare(a.Sequence, b.Sequence) })
	return all
}

// roomProposals returns the proposals about the Room and Made that are in the given states, or in any, newest first.
func (w *workspace) roomProposals(states ...approval.State) ([]RoomProposal, error) {
	all, err := approval.List(w.store.Tx, w.ID, states...)
	var found []RoomProposal
	for _, p := range all {
		switch p.Kind {
		case memoryKind:
			if change, err := bodyOf[room.MemoryChange](p); err == nil {
				found = append(found, RoomProposal{headerOf(p), p.Kind, &change})
			}
		case sourceKind, instructionsKind, madeKind:
			found = append(found, RoomProposal{headerOf(p), p.Kind, nil})
		case releaseKind:
			if body, _ := bodyOf[releaseOutline](p); body.Purpose == Instructing {
				found = append(found, RoomProposal{headerOf(p), instructionsKind, nil})
			}
		}
	}
	return found, err
}

func (w *workspace) roomActivity(h approval.History, proposals []RoomProposal) ([]RoomAct, error) {
	acts, err := roomEntries[RoomAct](w.store.Tx, w.ID, store.RoomActivity)
	decisions := map[string]approval.Entry{}
	for _, e := range h.Entries {
		decisions[e.Proposal] = e
	}
	for _, p := range proposals {
		e, decided := decisions[p.ID]
		d := e.Statement.Predicate
		if decided {
			action := map[approval.Verdict]string{approval.Approve: "approved", approval.Reject: "rejected"}[d.Verdict]
			acts = append(acts, RoomAct{d.At, d.By.Name, action, p.Summary, p.ID, e.Doubt})
		}
		if !decided || d.By.Name != p.By { // what the owner asks for and approves is one act
			acts = append(acts, RoomAct{p.Created, p.By, "proposed", p.Summary, p.ID, ""})
		}
	}
	slices.SortStableFunc(acts, func(a, b RoomAct) int { return b.At.Compare(a.At) })
	return acts[:min(len(acts), keptActs)], err
}

// noteAct puts on the audit list something that takes no decision.
func (w *workspace) noteAct(tx store.Tx, action, what string) error {
	return putRoomEntry(tx, w.ID, store.RoomActivity, rand.Text(), RoomAct{At: now(), By: w.session.Caller.Name, Action: action, What: what}, keptActs)
}

// roomEntries returns a list, newest first. An entry that cannot be read is left out: none carries any authority.
func roomEntries[Entry any](tx store.Tx, project string, list store.RoomList) ([]Entry, error) {
	bodies, err := tx.RoomEntries(project, list)
	var entries []Entry
	for _, body := range bodies {
		if entry, ok := decodeEntry[Entry](body); ok {
			entries = append(entries, entry)
		}
	}
	return entries, err
}

func decodeEntry[Entry any](body []byte) (entry Entry, ok bool) {
	ok = json.Unmarshal(body, &entry) == nil
	return entry, ok
}

func putRoomEntry(tx store.Tx, project string, list store.RoomList, id string, entry any, keep int) error {
	body, err := json.Marshal(entry)
	if err != nil {
		return err
	}
	return tx.PutRoomEntry(project, list, id, body, keep)
}

// exactly shows text with nothing hidden, after a warning if something was.
func exactly(title, text string, style SectionStyle) []Section {
	shown, hidden := room.Visible(text)
	if hidden == 0 {
		return []Section{{title, shown, style}}
	}
	return []Section{{"Hidden characters", "A model would read characters here that people cannot see. Each is shown by its code, like ⟦U+200B⟧.", Warning}, {title, shown, style}}
}

// describeInstructions changes when a file of instructions does.
func (s *Session) describeInstructions() (text []byte) {
	root, _, _ := s.root() // describeFiles has any failure
	for _, file := range room.InstructionFiles() {
		if info, err := os.Stat(project.Project{Root: root}.Path(file)); err == nil {
			text = fmt.Appendln(text, file, info.Size(), info.ModTime().UnixNano())
		}
	}
	return text
}
