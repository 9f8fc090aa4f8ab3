package ops

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/approval"
	"github.com/tieout/tieout/internal/blob"
	"github.com/tieout/tieout/internal/compare"
	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/project"
	"github.com/tieout/tieout/internal/release"
	"github.com/tieout/tieout/internal/room"
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/store"
	"github.com/tieout/tieout/internal/textfile"
)

// instructionsKind authorises the text of a file, or withdraws it. Its body is a room.InstructionChange.
const instructionsKind approval.Kind = "instructions"

// Instructing is a release that writes tieout.md. Approving it authorises the text too.
const Instructing Purpose = "instructions"

const instructingSummary = "write and authorise new instructions in " + room.OwnInstructions

// releaseOutline is the part of a releaseBody that says which files it writes.
type releaseOutline struct {
	Purpose Purpose      `json:"purpose"`
	Plan    release.Plan `json:"plan"`
}

func instructionsMatter() matterKind {
	return declareMatter(instructionsKind, showInstructions, func(_ context.Context, w *workspace, c room.InstructionChange) (effect, error) {
		if c.Action != room.Authorise {
			return nil, nil
		}
		data, err := w.readInstructions(c.File)
		if err == nil && (blob.Hash(data) != c.SHA256 || textfile.Decode(data) != c.Text) {
			err = problem.New("file_changed", "%s has been changed since this was proposed", c.File).WithHint("read it afresh with: tieout room authorise %s", c.File)
		}
		return nil, err
	})
}

func showInstructions(c room.InstructionChange) []Section {
	if c.Action != room.Authorise {
		return []Section{{"", "tieout will no longer show " + c.File + " to the agent. The file is not touched.", Prose}}
	}
	return instructionSections(c.File, c.Was, c.Text)
}

// instructionSections always has the whole text, since that is what is authorised.
func instructionSections(file, was, text string) []Section {
	sections := exactly("The whole of "+file+", which the agent will be shown until it is next edited", text, Verbatim)
	if d := compare.Files(file, []byte(was), []byte(text)); was != "" && d.Lines != "" {
		shown, _ := room.Visible(d.Lines)
		sections = slices.Insert(sections, len(sections)-1, Section{"What changes", shown, Diff})
	}
	return sections
}

func (w *workspace) readInstructions(file string) ([]byte, error) {
	target, info, err := w.locate(file)
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(room.InstructionFiles(), func(own string) bool { return project.SameName(own, target) }) {
		if err := w.checkNotProtected(target); err != nil {
			return nil, problem.InFile(file, err)
		}
	}
	if info.Size() > room.MaxInstructions {
		return nil, tooManyInstructions(file)
	}
	data, err := disk.Read(w.Path(target))
	if err != nil {
		return nil, problem.InFile(file, err)
	}
	return data, nil
}

func tooManyInstructions(file string) error {
	return problem.New("too_large", "%s is over the limit of %d KB for instructions", file, room.MaxInstructions>>10).WithHint("shorten it")
}

// authorisations returns the decisions on instructions, with the releases that wrote tieout.md.
func (w *workspace) authorisations(h approval.History) ([]room.Decided[room.InstructionChange], error) {
	decided, errDecided := decidedIn[room.InstructionChange](h, instructionsKind)
	releases, errReleases := approvedIn[releaseOutline](h, releaseKind)
	var written []room.Decided[room.InstructionChange]
	for _, r := range releases {
		if steps := r.Body.Plan.Steps; r.Body.Purpose == Instructing && len(steps) == 1 {
			data, _ := w.publisher().Blobs.Get(steps[0].New) // without its copy, the text has to be authorised again
			written = append(written, decidedAs(r, room.InstructionChange{Action: room.Authorise, File: steps[0].Path, SHA256: steps[0].New, Text: textfile.Decode(data)}))
		}
	}
	return oldestFirst(decided, written), errors.Join(errDecided, errReleases)
}

func (w *workspace) instructions(h approval.History) ([]room.Instruction, error) {
	files := slices.DeleteFunc(room.InstructionFiles(), func(file string) bool {
		_, err := os.Lstat(w.Path(file))
		return err != nil
	})
	if len(files) == 0 {
		return nil, nil
	}
	decided, err := w.authorisations(h)
	var all []room.Instruction
	for _, file := range files {
		if data, err := w.readInstructions(file); err != nil {
			all = append(all, room.Instruction{File: file, State: room.Unreadable, Problem: err.Error()})
		} else {
			all = append(all, room.InstructionOf(decided, file, blob.Hash(data), textfile.Decode(data)))
		}
	}
	return all, err
}

// instructionItems tells the owner of authorised files that an edit has withdrawn, which would otherwise go unnoticed.
func (w *workspace) instructionItems(h approval.History) ([]Item, error) {
	all, err := w.instructions(h)
	var items []Item
	for _, in := range all {
		if in.State == room.Edited {
			summary := in.File + " was edited, so tieout no longer shows it to the agent"
			items = append(items, Item{Kind: "instructions_changed", Project: w.Project, Summary: summary, Next: "room authorise " + in.File})
		}
	}
	return items, err
}

// changingInstructions makes an operation on one of the files of instructions, given the authorisation that stands for it, if any.
func changingInstructions(propose func(ctx context.Context, w *workspace, file string, standing room.InstructionChange) (Proposal, error)) func(context.Context, *Session, OneFile) (Proposal, error) {
	return inWorkspace(func(ctx context.Context, w *workspace, in OneFile) (out Proposal, err error) {
		files := room.InstructionFiles()
		i := slices.IndexFunc(files, func(file string) bool { return project.SameName(file, strings.TrimPrefix(in.File, "./")) })
		if i < 0 {
			return out, problem.New("bad_input", "%.80q is not a file of instructions", in.File).WithHint("those are %s, in the project's own folder", say.List(files))
		}
		h, _, err := w.history(ctx)
		if err != nil {
			return out, err
		}
		decided, err := w.authorisations(h)
		if err != nil {
			return out, err
		}
		last, _ := room.Authorisation(decided, files[i])
		return propose(ctx, w, files[i], last.Change)
	})
}

// AuthoriseInstructions proposes to show a file's present text to the agent.
var AuthoriseInstructions = declare("authorise_instructions", Owner, "Propose to show the agent the exact present text of tieout.md, workroom.md, AGENTS.md or CLAUDE.md.",
	changingInstructions(func(ctx context.Context, w *workspace, file string, standing room.InstructionChange) (out Proposal, err error) {
		data, err := w.readInstructions(file)
		if err != nil {
			return out, err
		}
		change := room.InstructionChange{Action: room.Authorise, File: file, SHA256: blob.Hash(data), Text: textfile.Decode(data), Was: standing.Text}
		if change.SHA256 == standing.SHA256 && change.Text == standing.Text {
			return out, problem.New("nothing_to_do", "this text of %s is authorised already", file)
		}
		return w.proposeMatter(ctx, instructionsKind, "authorise the instructions in "+file, change)
	}))

// WithdrawInstructions proposes to stop showing a file to the agent.
var WithdrawInstructions = declare("withdraw_instructions", Owner, "Propose to stop showing a file of instructions to the agent. The file is not touched.",
	changingInstructions(func(ctx context.Context, w *workspace, file string, standing room.InstructionChange) (out Proposal, err error) {
		if standing.Action != room.Authorise {
			return out, problem.New("nothing_to_do", "%s is not authorised", file)
		}
		return w.proposeMatter(ctx, instructionsKind, "withdraw the instructions in "+file, room.InstructionChange{Action: room.Withdraw, File: file})
	}))

// NewInstructions is the whole new text of tieout.md.
type NewInstructions struct {
	Text string `json:"text"`
}

// ProposeInstructions stages a new tieout.md.
var ProposeInstructions = declare("propose_instructions", Agent, "Stage a whole new text for tieout.md. The owner sees what changes; approving writes the file and authorises it.",
	inWorkspace(func(ctx context.Context, w *workspace, in NewInstructions) (out Proposal, err error) {
		text := strings.TrimSpace(textfile.Decode([]byte(in.Text))) + "\n"
		switch {
		case text == "\n":
			return out, problem.New("bad_input", "the text is empty").WithHint("send the whole new text of %s", room.OwnInstructions)
		case len(text) > room.MaxInstructions:
			return out, tooManyInstructions("the new " + room.OwnInstructions)
		}
		if err := w.checkRoomForInstructions(); err != nil {
			return out, err
		}
		old, err := w.readInstructions(room.OwnInstructions)
		isNew := problem.Code(err) == "not_found"
		if err != nil && !isNew {
			return out, err
		}
		if textfile.Decode(old) == text {
			return out, problem.New("nothing_to_do", "%s says that already", room.OwnInstructions)
		}
		blobs, step := w.publisher().Blobs, release.Step{Op: release.Create, Path: room.OwnInstructions}
		if step.New, err = blobs.Put([]byte(text)); err == nil && !isNew {
			step.Op = release.Replace
			step.Old, err = blobs.Put(old)
		}
		if err != nil {
			return out, err
		}
		body := releaseBody{Purpose: Instructing, Plan: release.Plan{Steps: []release.Step{step}}}
		err = w.store.Update(ctx, func(tx store.Tx) (err error) {
			out.Release, err = w.proposeRelease(tx, instructingSummary, body)
			return err
		})
		return out, err
	}))

func (w *workspace) checkRoomForInstructions() error {
	const mostWaiting = 5
	waiting, err := w.roomProposals(approval.Waiting)
	if waiting = slices.DeleteFunc(waiting, func(p RoomProposal) bool { return p.Kind != instructionsKind }); len(waiting) >= mostWaiting {
		return problem.New("too_many", "%d proposals about instructions wait already, which is the limit", len(waiting)).WithHint("the owner must decide those first")
	}
	return err
}

// checkInstructs holds a release of instructions to its summary, and to listing nothing that could be false.
func checkInstructs(p approval.Proposal, body releaseBody) error {
	steps := body.Plan.Steps
	writesOwn := len(steps) == 1 && steps[0].Path == room.OwnInstructions && (steps[0].Op == release.Create || steps[0].Op == release.Replace)
	if !writesOwn || body.Changes != nil || body.Records != nil || body.Editions != nil || p.Summary != instructingSummary {
		return fmt.Errorf("it would do more than write %s", room.OwnInstructions)
	}
	return nil
}

// addInstructions shows a release of instructions from the very bytes that it would write.
func (w *workspace) addInstructions(r *Release) error {
	for _, step := range r.Steps {
		var old []byte
		text, err := w.publisher().Blobs.Get(step.New)
		if err == nil && step.Old != "" {
			old, err = w.publisher().Blobs.Get(step.Old)
		}
		if err != nil {
			return err
		}
		r.Sections = append(r.Sections, instructionSections(step.Path, textfile.Decode(old), textfile.Decode(text))...)
	}
	return nil
}
