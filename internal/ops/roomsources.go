package ops

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/tieout/tieout/internal/approval"
	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/room"
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/store"
)

// sourceKind changes the sources that the owner stands behind. Its body is a room.SourceChange.
// They take a decision because a note is given to the model, just as a memory is.
const sourceKind approval.Kind = "source"

func sourceMatter() matterKind {
	return declareMatter(sourceKind, showSource, func(_ context.Context, w *workspace, c room.SourceChange) (effect, error) {
		return func(tx store.Tx, _ approval.Proposal) error {
			return tx.RemoveRoomEntry(w.ID, store.RoomSources, c.ID())
		}, nil
	})
}

func showSource(c room.SourceChange) []Section {
	title := fmt.Sprintf("The %s, which the agent will be given as your source", c.Kind)
	if c.Action == room.Remove {
		title = fmt.Sprintf("The %s, which will no longer be listed; nothing is deleted", c.Kind)
	}
	sections := exactly(title, c.Ref, Prose)
	if c.Label != "" {
		sections = append(sections, exactly("Label", c.Label, Prose)...)
	}
	if c.AddedBy != "" {
		sections = append(sections, Section{"Added by", c.AddedBy, Prose})
	}
	return sections
}

func (w *workspace) roomSources(h approval.History) ([]room.Source, error) {
	decided, errDecided := decidedIn[room.SourceChange](h, sourceKind)
	agents, errAgents := roomEntries[room.Source](w.store.Tx, w.ID, store.RoomSources)
	sources := room.Sources(decided, agents)
	for i := range sources {
		if s := &sources[i]; s.IsLocal() {
			_, _, err := w.locate(s.Ref)
			s.Missing = err != nil
		}
	}
	return sources, errors.Join(errDecided, errAgents)
}

// locate follows the links in the name of a file or folder, and returns the name of what they lead to. That must be in the project too.
func (w *workspace) locate(name string) (string, fs.FileInfo, error) {
	path, info, err := disk.Resolve(w.Path(name))
	if err != nil {
		return "", nil, problem.InFile(name, disk.Explain(err))
	}
	target, err := w.Relative(path)
	if err != nil || disk.LinkOut(w.Root, target) != "" { // a Windows junction is not resolved
		return "", nil, problem.New("outside_project", "%s leads outside the project", name).WithHint("copy the file into the project's folder")
	}
	return target, info, nil
}

// reference checks a source as it was given. Whether it is a file or a folder is as the disk says.
func (w *workspace) reference(given room.Reference) (room.Reference, error) {
	r, err := given.Checked()
	if err != nil || !r.IsLocal() {
		return r, err
	}
	if r.Ref, err = w.session.inProject(w.Project, r.Ref); err != nil {
		return r, err
	}
	_, info, err := w.locate(r.Ref)
	if r.Kind = room.File; err == nil && info.IsDir() {
		r.Kind = room.Folder
	}
	return r, err
}

// findSource returns the source that has an id, if one has.
func (w *workspace) findSource(ctx context.Context, id string) (*room.Source, error) {
	h, _, err := w.history(ctx)
	if err != nil {
		return nil, err
	}
	all, err := w.roomSources(h)
	if i := slices.IndexFunc(all, func(s room.Source) bool { return s.ID == id }); i >= 0 {
		return &all[i], err
	}
	return nil, err
}

func describeSource(r room.Reference) string {
	const longest = 90
	return fmt.Sprintf("the %s “%s”", r.Kind, say.Clip(r.Ref, longest))
}

// SuggestSource lists a source on an agent's word.
var SuggestSource = declare("suggest_source", Agent, "Add a file, folder, link or note to the Room's sources. It is marked unverified until the owner confirms it.",
	inWorkspace(func(ctx context.Context, w *workspace, in room.Reference) (out room.Source, err error) {
		r, err := w.reference(in)
		if err != nil {
			return out, err
		}
		switch known, err := w.findSource(ctx, r.ID()); {
		case err != nil:
			return out, err
		case known != nil:
			return *known, nil
		}
		out = room.Source{ID: r.ID(), Reference: r, AddedBy: w.session.Caller.Name, Added: now()}
		return out, w.store.Update(ctx, func(tx store.Tx) error {
			stored, err := tx.RoomEntries(w.ID, store.RoomSources)
			if err != nil {
				return err
			}
			if len(stored) >= room.MaxUnverified {
				return problem.New("too_many", "the Room has %d unverified sources, which is the limit", len(stored)).WithHint("the owner must confirm or remove some first")
			}
			return errors.Join(putRoomEntry(tx, w.ID, store.RoomSources, out.ID, out, room.MaxUnverified), w.noteAct(tx, "added", describeSource(r)+" as a source"))
		})
	}))

// AddSource proposes a source of the owner's own.
var AddSource = declare("add_source", Owner, "Propose a file, folder, link or note as one of the owner's own sources.",
	inWorkspace(func(ctx context.Context, w *workspace, in room.Reference) (out Proposal, err error) {
		r, err := w.reference(in)
		if err != nil {
			return out, err
		}
		return w.proposeMatter(ctx, sourceKind, "add "+describeSource(r)+" as a source", room.SourceChange{Action: room.Add, Reference: r})
	}))

// ConfirmSource proposes to stand behind an agent's source.
var ConfirmSource = declare("confirm_source", Owner, "Propose to mark as verified a source that an agent added.", changingSource(room.Add, "confirm"))

// RemoveSource proposes to take a source off the list.
var RemoveSource = declare("remove_source", Owner, "Propose to take a source off the Room's list. No file is touched.", changingSource(room.Remove, "remove"))

func changingSource(action room.Action, verb string) func(context.Context, *Session, RoomItem) (Proposal, error) {
	return inWorkspace(func(ctx context.Context, w *workspace, in RoomItem) (out Proposal, err error) {
		s, err := w.findSource(ctx, in.ID)
		switch {
		case err != nil:
			return out, err
		case s == nil:
			return out, problem.New("not_found", "the Room has no source %.40q", in.ID).WithHint("list them with: tieout room")
		case s.Verified && action == room.Add:
			return out, problem.New("nothing_to_do", "%s is verified already", s.ID)
		}
		change := room.SourceChange{Action: action, Reference: s.Reference, AddedBy: s.AddedBy}
		return w.proposeMatter(ctx, sourceKind, verb+" "+describeSource(s.Reference)+" as a source", change)
	})
}
