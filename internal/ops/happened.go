package ops

import (
	"context"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tieout/tieout/internal/approval"
	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/evidence"
	"github.com/tieout/tieout/internal/proof/claims"
	"github.com/tieout/tieout/internal/release"
	"github.com/tieout/tieout/internal/store"
)

// happenings is what a conversation did to the files of its project.
type happenings struct {
	*follower
	files map[string]*claims.File
	// waiting has the hash of what each file would become.
	waiting map[string]string
}

// checkClaims holds a reply's claims against the folder. If any is false, it also says what did happen.
func (f *follower) checkClaims(ctx context.Context, said claims.Reply, changes map[string][]evidence.Event) (faults, account []string, err error) {
	st, err := f.store(ctx)
	if err != nil {
		return nil, nil, err
	}
	h := &happenings{follower: f, files: map[string]*claims.File{}, waiting: map[string]string{}}
	for name, events := range changes {
		h.addChanges(name, events)
	}
	if err := h.addReleases(st); err != nil {
		return nil, nil, err
	}
	folder := claims.Folder{Open: func(name string, waiting bool) claims.Contents {
		data, err := disk.Read(h.pathOf(name))
		if waiting {
			data, err = blobsOf(st, f.project.ID).Get(h.waiting[name])
		}
		if err != nil {
			return claims.Contents{} // nothing can be said of it
		}
		return claims.Inspect(name, data)
	}}
	// Most claims are true, and then the folder, which may be vast, is not searched.
	if folder.Files = h.list(); len(said.Faults(folder)) == 0 {
		return nil, nil, nil
	}
	h.addFolder(said)
	folder.Files = h.list()
	return said.Faults(folder), folder.Account(), nil
}

func (h *happenings) pathOf(name string) string {
	if filepath.IsAbs(name) || strings.HasPrefix(name, "~") || strings.HasPrefix(name, "..") {
		return h.resolve(name)
	}
	return h.project.Path(name)
}

func (h *happenings) file(name string) *claims.File {
	if h.files[name] == nil {
		_, err := os.Stat(h.pathOf(name))
		h.files[name] = &claims.File{Name: name, OnDisk: err == nil}
	}
	return h.files[name]
}

func (h *happenings) list() []claims.File {
	var files []claims.File
	for _, name := range slices.Sorted(maps.Keys(h.files)) {
		files = append(files, *h.files[name])
	}
	return files
}

// addChanges sums up what the agent's own tools did to one file. A mere copy is no new work until it is changed.
func (h *happenings) addChanges(name string, events []evidence.Event) {
	file := h.file(name)
	isNew := false
	for _, e := range events {
		if file.Undone = e.PutBack; e.PutBack {
			continue
		}
		isNew = isNew || e.Change == "copied" || e.Change == "created" && file.Done != claims.Deleted
		switch {
		case e.Change == "deleted":
			file.Done = claims.Deleted
		case isNew && e.Change != "copied":
			file.Done = claims.Made
		default:
			file.Done = claims.Changed
		}
	}
}

// addReleases adds what waits for approval, and what the owner has approved since the conversation began.
func (h *happenings) addReleases(st *store.Store) error {
	proposals, err := approval.List(st.Tx, h.project.ID, approval.Waiting, approval.Published)
	for _, p := range slices.Backward(proposals) {
		if p.Kind != releaseKind {
			continue
		}
		body, err := bodyOf[releaseBody](p)
		if err != nil {
			return err
		}
		for _, step := range body.Plan.Steps {
			actions := map[string]claims.Action{step.Path: claims.Changed}
			switch step.Op {
			case release.Create:
				actions[step.Path] = claims.Made
			case release.Delete:
				actions[step.Path] = claims.Deleted
			case release.Move:
				actions[step.Path], actions[step.To] = claims.Deleted, claims.Changed
			case release.Replace:
			}
			for name, action := range actions {
				if p.State == approval.Waiting {
					h.file(name).Waits, h.waiting[name] = action, step.New
				} else if p.Created.After(h.started()) || h.modified(name).After(h.started()) && h.files[name] == nil {
					file := h.file(name)
					file.Done, file.Published, file.Undone = action, true, false
				}
			}
		}
	}
	return err
}

func (h *happenings) modified(name string) time.Time {
	if info, err := os.Stat(h.pathOf(name)); err == nil {
		return info.ModTime()
	}
	return time.Time{}
}

// addFolder adds the files that the claims may mean, and that no tool was seen to change.
func (h *happenings) addFolder(said claims.Reply) {
	const mostEntries = 200_000
	entered := h.journal[slices.IndexFunc(h.journal, func(e evidence.Event) bool { return e.Project == h.project })].At
	add := func(name string, watched bool) {
		if h.files[name] != nil {
			return
		}
		// The time of a file counts only where the tripwire cannot have seen it change: it is easy to forge.
		if at := h.modified(name); at.After(h.started()) && (!watched || at.Before(entered)) {
			h.file(name).Done = claims.Made
		} else if !at.IsZero() {
			h.file(name)
		}
	}
	for _, c := range said.Claims {
		if _, err := h.project.Relative(h.pathOf(c.Name)); c.Name != "" && err != nil {
			add(c.Name, false)
		}
	}
	for _, e := range h.journal {
		if e.File != "" && e.Project.ID == "" {
			add(e.File, false)
		}
	}
	walkProject(h.project.Root, func(name string) {
		if kind := claims.KindOf(name); said.MayMean(name) {
			add(name, kind == claims.Deck || kind == claims.Workbook || kind == claims.Word)
		}
	}, mostEntries)
}

// walkProject visits a project's files, those nearest its root first, until it has seen so many entries.
func walkProject(root string, visit func(name string), most int) {
	for folders := []string{"."}; len(folders) > 0 && most > 0; folders = folders[1:] {
		entries, _ := os.ReadDir(filepath.Join(root, folders[0])) // what cannot be listed is not found
		most -= len(entries)
		for _, entry := range entries {
			switch name := path.Join(folders[0], entry.Name()); {
			case slices.Contains([]string{".git", ".tieout", "node_modules", ".venv"}, entry.Name()), strings.HasPrefix(entry.Name(), "~$"):
			case entry.IsDir():
				folders = append(folders, name)
			default:
				visit(name)
			}
		}
	}
}

// waitingSteps returns the steps of the releases that wait for approval.
func waitingSteps(st *store.Store, project string) (steps []release.Step, err error) {
	releases, err := listReleases(st.Tx, project)
	for _, r := range releases {
		if r.State == approval.Waiting {
			steps = append(steps, r.Steps...)
		}
	}
	return steps, err
}
