package ops

import (
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/approval"
	"github.com/tieout/tieout/internal/blob"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/project"
	"github.com/tieout/tieout/internal/release"
	"github.com/tieout/tieout/internal/room"
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/store"
	"github.com/tieout/tieout/internal/tripwire"
)

// AgentName is how a proposal names an agent that reached tieout by a channel.
func AgentName(channel string) string { return agentPrefix + channel + ")" }

const agentPrefix = "agent ("

// watchedChanges returns what the tripwire has seen, oldest first.
func (w *workspace) watchedChanges() ([]room.Change, error) {
	images, err := w.journal().Read()
	changes := make([]room.Change, len(images))
	for i, image := range images {
		changes[i] = room.Change{
			File: image.File, Kind: image.Change, At: image.At, Before: image.Before, After: image.After, ByAgent: image.Author == tripwire.ByAgent,
			Tool: image.Tool, Conversation: image.Conversation, Subagent: image.Subagent, PutBack: image.Outcome == tripwire.PutBack, Overlapped: image.Overlapped,
		}
	}
	return changes, err
}

// releasedChanges returns what the published releases wrote. One that an agent staged is that agent's work.
func (w *workspace) releasedChanges(h approval.History) ([]room.Change, error) {
	releases, err := approvedIn[releaseOutline](h, releaseKind)
	kinds := map[release.Op]string{release.Create: room.Created, release.Replace: room.Modified, release.Delete: room.Deleted}
	var changes []room.Change
	for _, r := range releases {
		if state := r.Proposal.State; state != approval.Published && state != approval.Restored || r.Body.Purpose == Instructing {
			continue
		}
		decided := decidedAs(r, None{})
		for _, step := range r.Body.Plan.Steps {
			if kind, known := kinds[step.Op]; known {
				changes = append(changes, room.Change{
					File: step.Path, Kind: kind, At: decided.At, Before: step.Old, After: step.New, Release: r.ID, ApprovedBy: decided.ApprovedBy,
					ByAgent: r.Body.Purpose == Adopting || strings.HasPrefix(decided.ProposedBy, agentPrefix),
				})
			}
		}
	}
	return changes, err
}

// deliverables returns the made files, newest first and not yet judged.
func (w *workspace) deliverables(h approval.History) ([]*room.Deliverable, error) {
	watched, errWatched := w.watchedChanges()
	released, errReleased := w.releasedChanges(h)
	registered, errRegistered := roomEntries[room.Registration](w.store.Tx, w.ID, store.RoomRegistered)
	reviews, errReviews := decidedIn[room.Review](h, madeKind)
	crew, _, errCrew := w.crew()
	if err := errors.Join(errWatched, errReleased, errRegistered, errReviews, errCrew); err != nil {
		return nil, err
	}
	all := room.Record{Changes: slices.Concat(watched, released), Registered: registered, Reviews: reviews, Crew: crew}.Deliverables()
	return slices.DeleteFunc(all, func(d *room.Deliverable) bool { return isHousekeeping(d.File) }), nil
}

// isHousekeeping tells the files of tieout and of git, which are nobody's work. Their changes are among the before-images.
func isHousekeeping(file string) bool {
	return strings.HasPrefix(file, ".tieout/") || strings.Contains("/"+file, "/.git/")
}

func (w *workspace) readDeliverables(ctx context.Context) ([]*room.Deliverable, error) {
	h, _, err := w.history(ctx)
	if err != nil {
		return nil, err
	}
	return w.deliverables(h)
}

// judge looks at a made file as it is now. Only one that has an approval is read.
func (w *workspace) judge(d *room.Deliverable) {
	target, info, err := w.locate(d.File)
	if err != nil || info.IsDir() {
		d.Status = room.Missing
		return
	}
	hash := ""
	if d.Size = info.Size(); d.Approval != nil {
		hash, _ = blob.HashFile(w.Path(target)) // what cannot be read is not known to be what was approved
	}
	d.Judge(hash)
}

// deliverable returns one made file, judged.
func (w *workspace) deliverable(ctx context.Context, given string) (*room.Deliverable, error) {
	all, err := w.readDeliverables(ctx)
	if err != nil {
		return nil, err
	}
	return w.pickDeliverable(all, given)
}

func (w *workspace) pickDeliverable(all []*room.Deliverable, given string) (*room.Deliverable, error) {
	name, err := w.session.inProject(w.Project, given)
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(all, func(d *room.Deliverable) bool { return d.File == name })
	if i < 0 {
		i = slices.IndexFunc(all, func(d *room.Deliverable) bool { return project.SameName(d.File, name) })
	}
	if i < 0 {
		return nil, problem.New("not_found", "%s is not among the files that an agent made", given).WithHint("list those with: tieout made")
	}
	w.judge(all[i])
	return all[i], nil
}

// checkNotProtected keeps secrets out of previews, and out of stored state.
func (w *workspace) checkNotProtected(files ...string) error {
	watched, err := w.watched()
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(files, watched.Rules.Protection().Covers); i >= 0 {
		return problem.New("protected", "%s is protected, so its contents are not shown here", files[i])
	}
	return nil
}

// MadeList is the files that agents made, changed or registered, newest first.
type MadeList struct {
	Files []*room.Deliverable `json:"files"`
	// Older counts those that are past the limit of the list.
	Older int `json:"older"`
}

const mostMade = 5000

// Made lists the agents' files.
var Made = declare("made", Reader, "List every file that an agent made, changed or registered: not reviewed, approved, changed since approval, or missing.",
	inWorkspace(func(ctx context.Context, w *workspace, _ None) (MadeList, error) {
		all, err := w.readDeliverables(ctx)
		out := MadeList{all[:min(len(all), mostMade)], max(len(all)-mostMade, 0)}
		for _, d := range out.Files {
			w.judge(d)
		}
		return out, err
	}))

// Delivery names a file that is a result of an agent's work.
type Delivery struct {
	File string `json:"file"`
	// Note says what it is.
	Note string `json:"note,omitempty"`
}

// RegisterMade lists a file for review.
var RegisterMade = declare("register_made", Agent, "Put a file of the project before the owner for review, such as one that a script made.",
	inWorkspace(func(ctx context.Context, w *workspace, in Delivery) (*room.Deliverable, error) {
		note, err := room.Clean("the note", in.Note, room.MaxNote)
		if err != nil {
			return nil, err
		}
		file, err := w.session.inProject(w.Project, in.File)
		if err != nil {
			return nil, err
		}
		target, info, err := w.locate(file)
		if err != nil {
			return nil, err
		}
		if info.IsDir() {
			return nil, problem.New("bad_input", "%s is a folder", in.File).WithHint("register each file in it")
		}
		if err := w.checkNotProtected(file, target); err != nil {
			return nil, err
		}
		err = w.store.Update(ctx, func(tx store.Tx) error {
			known, err := roomEntries[room.Registration](tx, w.ID, store.RoomRegistered)
			if err != nil {
				return err
			}
			if len(known) >= room.MaxRegistered && !slices.ContainsFunc(known, func(r room.Registration) bool { return r.File == file }) {
				return problem.New("too_many", "%d registered files wait for review, which is the limit", len(known)).WithHint("the owner must review some first")
			}
			registration := room.Registration{File: file, Note: note, By: w.session.Caller.Name, At: now()}
			return errors.Join(putRoomEntry(tx, w.ID, store.RoomRegistered, file, registration, room.MaxRegistered), w.noteAct(tx, "registered", file+" for review"))
		})
		if err != nil {
			return nil, err
		}
		return w.deliverable(ctx, w.Path(file))
	}))

// isHandedIn reports whether a file is put before the owner, and not merely listed: the agent
// registered it, or made it and it is of a kind that people read, or it has had an approval.
// An inbox that asked about every line of code would soon not be read.
func isHandedIn(d *room.Deliverable) bool {
	forPeople := []string{".docx", ".pptx", ".xlsx", ".pdf", ".md", ".html", ".csv"}
	return d.Registered || d.Approval != nil || d.Change == room.Created && slices.Contains(forPeople, strings.ToLower(path.Ext(d.File)))
}

// isByRelease reports whether a release wrote a file last. Such a file is watched by the figures' own checks.
func isByRelease(d *room.Deliverable) bool {
	return d.Approval != nil && d.Tool == "" && !d.Registered && d.Change != ""
}

// roomItems gives the inbox what waits in the Room and Made without being a proposal.
func (w *workspace) roomItems(h approval.History) ([]Item, error) {
	items, errInstructions := w.instructionItems(h)
	all, errMade := w.deliverables(h)
	var waiting []string
	for _, d := range all {
		if isHandedIn(d) && !isByRelease(d) {
			if w.judge(d); d.Awaits() {
				waiting = append(waiting, d.File)
			}
		}
	}
	if n := len(waiting); n > 0 {
		summary := say.Count(n, "file") + " that an agent made " + say.Agree(n, "waits", "wait") + " for review: " + say.List(waiting)
		items = append(items, Item{Kind: "made", Project: w.Project, Summary: summary, Next: "made"})
	}
	return items, errors.Join(errInstructions, errMade)
}
