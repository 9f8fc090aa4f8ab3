package ops

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tieout/tieout/internal/approval"
	"github.com/tieout/tieout/internal/blob"
	"github.com/tieout/tieout/internal/compare"
	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/guard"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/project"
	"github.com/tieout/tieout/internal/release"
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/tripwire"
)

func (w *workspace) journal() tripwire.Journal { return tripwire.OpenJournal(w.guardFolder()) }

// ImageQuery picks before-images. With nothing set it picks them all.
type ImageQuery struct {
	// File is a file, or a folder of them.
	File         string `json:"file,omitempty"`
	Conversation string `json:"conversation,omitempty"`
	Call         string `json:"call,omitempty"`
	// Unseen picks those that the inbox reports.
	Unseen bool `json:"unseen,omitempty"`
	// Offset passes over the newest ones. Limit is 50 unless it is given.
	Offset int `json:"offset,omitempty"`
	Limit  int `json:"limit,omitempty"`
}

// ImageList is a page of before-images, newest first.
type ImageList struct {
	Images []ListedImage `json:"before_images"`
	// Total counts all that were picked, and Unseen all in the project that the inbox reports.
	Total     int                `json:"total"`
	Unseen    int                `json:"unseen"`
	Retention tripwire.Retention `json:"retention"`
	// Limits are those that the tripwire has reached in this project.
	Limits []string `json:"limits"`
}

// ListedImage is a before-image, with its story in words.
type ListedImage struct {
	tripwire.BeforeImage
	Says   string `json:"says"`
	Unseen bool   `json:"unseen"`
}

// BeforeImages lists what the tripwire has seen change.
var BeforeImages = declare("before_images", Reader, "List the files that changed during or between agents' tool calls, newest first. Each has a before-image that the owner can restore.",
	inWorkspace(func(_ context.Context, w *workspace, in ImageQuery) (out ImageList, err error) {
		if in.Offset < 0 || in.Limit < 0 {
			return out, problem.New("bad_input", "an offset or a limit cannot be negative")
		}
		within := "."
		if in.File != "" {
			if within, err = w.session.inProject(w.Project, in.File); err != nil {
				return out, err
			}
		}
		images, err := w.journal().Read()
		if err != nil {
			return out, err
		}
		isUnseen, err := w.unseenTest()
		if err != nil {
			return out, err
		}
		const usualLimit = 50
		out.Retention, out.Limits = tripwire.Keeps(), w.limitsReached()
		for _, image := range slices.Backward(images) {
			unseen := isUnseen(image)
			if unseen {
				out.Unseen++
			}
			if within != "." && !strings.HasPrefix(image.File+"/", within+"/") || in.Unseen && !unseen ||
				cmp.Or(in.Conversation, image.Conversation) != image.Conversation || cmp.Or(in.Call, image.Call) != image.Call {
				continue
			}
			if out.Total++; out.Total > in.Offset && len(out.Images) < cmp.Or(in.Limit, usualLimit) {
				out.Images = append(out.Images, ListedImage{image, story(image), unseen})
			}
		}
		return out, nil
	}))

func story(image tripwire.BeforeImage) string {
	says := image.Change + " between tool calls, author unknown"
	if image.Author == tripwire.ByAgent {
		says = image.Change + " while the agent ran " + cmp.Or(image.Tool, "a tool")
	}
	if image.Overlapped {
		says += " and other tools"
	}
	switch image.Outcome {
	case tripwire.PutBack:
		if says += "; put back"; image.Proposal != "" {
			says += ", and offered as " + image.Proposal
		}
	case tripwire.LeftOpen:
		says += "; left alone, as it was open in Office"
	case tripwire.LeftToGit:
		says += "; left alone, as git did it"
	case tripwire.NotPutBack:
		says += "; could not be put back: " + image.Note
	default:
	}
	if image.Lost != "" {
		says += "; the earlier version cannot be restored: " + image.Lost
	}
	return says
}

func findImage(images []tripwire.BeforeImage, id string) (tripwire.BeforeImage, error) {
	if at := slices.IndexFunc(images, func(image tripwire.BeforeImage) bool { return image.ID == id }); at >= 0 {
		return images[at], nil
	}
	return tripwire.BeforeImage{}, problem.New("not_found", "this project has no before-image %q", id).WithHint("list them with: tieout before-images")
}

// version returns a file as it was before a change, or after it. One that did not exist is nil.
func (w *workspace) version(image tripwire.BeforeImage, after bool) ([]byte, error) {
	hash, absent := image.Before, image.Change == tripwire.Created
	if after {
		hash, absent = image.After, image.Change == tripwire.Deleted
	}
	if absent {
		return nil, nil
	}
	// What was put back is among the backups of releases too, where it stays for as long as its line in the journal.
	for _, blobs := range []*blob.Store{w.journal().Images, blob.Open(filepath.Join(w.guardFolder(), "..", "blobs"))} {
		if data, err := blobs.Get(hash); err == nil {
			return data, nil
		}
	}
	return nil, problem.New("no_image", "%s: that version is not kept: %s", image.File, cmp.Or(image.Lost, "its copy is missing or damaged")).
		WithHint("see the file's other versions with: tieout before-images %s", say.Quote(image.File))
}

// present returns a file as it is now, or nil.
func (w *workspace) present(file string) ([]byte, error) {
	data, err := disk.Read(w.Path(file))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, problem.InFile(file, err)
	}
	return data, nil
}

// OneImage names a before-image.
type OneImage struct {
	ID string `json:"id"`
}

// ImageDifference is what a change did to a file.
type ImageDifference struct {
	Image    ListedImage `json:"before_image"`
	Sections []Section   `json:"sections"`
}

// DiffBeforeImage is the owner's alone, because a protected file may hold secrets.
var DiffBeforeImage = declare("before_image_diff", Owner, "Compare a before-image with what the change made of the file, and with the file as it is now.",
	inWorkspace(func(_ context.Context, w *workspace, in OneImage) (out ImageDifference, err error) {
		images, err := w.journal().Read()
		if err != nil {
			return out, err
		}
		image, err := findImage(images, in.ID)
		if err != nil {
			return out, err
		}
		before, err := w.version(image, false)
		if err != nil {
			return out, err
		}
		out.Image = ListedImage{BeforeImage: image, Says: story(image)}
		present, errPresent := w.present(image.File)
		after, errAfter := w.version(image, true)
		// The version after an ordinary change is kept only once a later change has replaced it.
		if errPresent == nil && present != nil && blob.Hash(present) == image.After {
			after, errAfter = present, nil
		}
		if errAfter == nil {
			out.Sections = differenceSections("What the change did", compare.Files(image.File, before, after))
			if errPresent != nil || image.Outcome == tripwire.PutBack || slices.Equal(present, after) {
				return out, nil
			}
		}
		out.Sections = append(out.Sections, differenceSections("From before the change to now", compare.Files(image.File, before, present))...)
		return out, errPresent
	}))

// ImageRestore names the before-images to go back to.
type ImageRestore struct {
	IDs []string `json:"ids"`
	// WholeCall takes in every file that changed together with them.
	WholeCall bool `json:"whole_call,omitempty"`
	// After asks for the version that the change made, such as one that was put aside.
	After bool `json:"after,omitempty"`
}

// RestoreBeforeImages stages a release, so the present files are kept and the restoring can itself be taken back.
var RestoreBeforeImages = declare("restore_before_images", Owner, "Stage a release that gives files the contents of their before-images. The present files are kept.",
	inWorkspace(func(ctx context.Context, w *workspace, in ImageRestore) (out Proposal, err error) {
		images, err := w.pickImages(in)
		if err != nil {
			return out, err
		}
		var steps []release.Step
		modes := map[string]fs.FileMode{}
		for _, image := range images {
			step, err := w.stepBack(image, in.After)
			if err != nil {
				return out, err
			}
			if step.Old == step.New {
				continue
			}
			steps, modes[image.File] = append(steps, step), image.Mode
			if info, err := os.Stat(w.Path(image.File)); err == nil {
				modes[image.File] = info.Mode().Perm()
			}
		}
		if len(steps) == 0 {
			return out, problem.New("nothing_to_do", "there is nothing to restore: the files are as they were").WithHint("see the changes with: tieout before-images")
		}
		if err := w.publisher().Check(release.Plan{Steps: steps}); err != nil {
			return out, err
		}
		if out.Release, err = w.proposeWholeFiles(ctx, Reverting, steps, modes); err != nil {
			return out, err
		}
		p, err := approval.Get(w.store.Tx, w.ID, out.Release.ID)
		if err != nil {
			return out, err
		}
		return out, w.addDifferences(ctx, p, out.Release)
	}))

// pickImages returns one before-image for each file: the oldest that is asked for.
func (w *workspace) pickImages(in ImageRestore) ([]tripwire.BeforeImage, error) {
	images, err := w.journal().Read()
	if err != nil {
		return nil, err
	}
	looks, files := map[time.Time]bool{}, map[string]bool{}
	for _, id := range in.IDs {
		image, err := findImage(images, id)
		if err != nil {
			return nil, err
		}
		looks[image.At] = in.WholeCall
	}
	return slices.DeleteFunc(images, func(image tripwire.BeforeImage) bool {
		// A link, or a file without a copy, must not keep the rest of a call from coming back.
		withCall := looks[image.At] && image.Lost == "" && !image.Link && !strings.HasPrefix(image.File, ".git/")
		picked := !files[image.File] && (withCall || slices.Contains(in.IDs, image.ID))
		files[image.File] = files[image.File] || picked
		return !picked
	}), nil
}

func (w *workspace) stepBack(image tripwire.BeforeImage, after bool) (step release.Step, err error) {
	wanted, err := w.version(image, after)
	if err != nil {
		return step, err
	}
	if image.Link && !after {
		return step, problem.New("bad_path", "%s was a link to %s, and tieout writes only ordinary files", image.File, wanted).WithHint("make the link again yourself")
	}
	if image.File == guard.Marker {
		return step, problem.New("bad_path", "%s names the project, and is not restored", image.File)
	}
	present, err := w.present(image.File)
	var hashes [2]string
	for i, data := range [][]byte{present, wanted} {
		if data != nil && err == nil {
			hashes[i], err = w.publisher().Blobs.Put(data)
		}
	}
	return tripwire.Step(image.File, hashes[0], hashes[1]), err
}

// ChangedFile is a file of a project that changed during a tool call.
type ChangedFile struct {
	Project project.Project `json:"project"`
	tripwire.BeforeImage
	// PutBack is true if the change was undone, and so is not on disk.
	PutBack bool `json:"put_back"`
}

func changedFile(p project.Project, image tripwire.BeforeImage) ChangedFile {
	return ChangedFile{p, image, image.Outcome == tripwire.PutBack}
}

// ChangedFiles returns, oldest first within each project, the files that changed
// during a conversation's tool calls: those of one call, or with "" of all.
func (s *Session) ChangedFiles(ctx context.Context, conversation, call string) (changed []ChangedFile, err error) {
	st, err := s.openStore(ctx)
	if err != nil {
		return nil, err
	}
	defer func() { _ = st.Close() }()
	rows, err := st.Projects()
	for _, row := range rows {
		w := &workspace{Project: project.Project{ID: row.ID, Root: row.Path}, session: s}
		images, failure := w.journal().Read()
		err = errors.Join(err, failure)
		for _, image := range images {
			if image.Author == tripwire.ByAgent && image.Conversation == conversation && cmp.Or(call, image.Call) == image.Call {
				changed = append(changed, changedFile(w.Project, image))
			}
		}
	}
	return changed, err
}

// VersionOf returns a changed file as it was before the call, or as the call left it even if that was put back. One that did not exist is nil.
func (s *Session) VersionOf(f ChangedFile, after bool) ([]byte, error) {
	w := &workspace{Project: f.Project, session: s}
	if after && f.Change != tripwire.Deleted {
		if present, _ := w.present(f.File); present != nil && blob.Hash(present) == f.After {
			return present, nil
		}
	}
	return w.version(f.BeforeImage, after)
}
