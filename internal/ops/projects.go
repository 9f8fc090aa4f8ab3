package ops

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/tieout/tieout/internal/approval"
	"github.com/tieout/tieout/internal/blob"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/project"
	"github.com/tieout/tieout/internal/say"
)

// KnownProject is a registered folder that is still there.
type KnownProject struct {
	project.Project
	Name   string `json:"name"`
	Sample bool   `json:"sample"`
	// Board says that it has a requirements board.
	Board bool `json:"board"`
}

// ProjectList is the registered folders, in order of path.
type ProjectList struct {
	Projects []KnownProject `json:"projects"`
	// Here is the id of the project that the caller stands in, if there is one.
	Here string `json:"here,omitempty"`
}

// Projects lists projects.
var Projects = declare("projects", Reader, "List the registered folders, with the id that names each one.",
	func(ctx context.Context, s *Session, _ None) (out ProjectList, err error) {
		if b, err := s.openBoard(ctx); err == nil { // syw.toml alone makes the caller's folder a project
			b.close()
		}
		st, projects, err := s.allProjects(ctx)
		if err != nil {
			return out, err
		}
		defer func() { _ = st.Close() }()
		samples, err := s.samplesFolder()
		if err != nil {
			return out, err
		}
		here, _, _ := s.root() // the session's folder may have gone, and the others are still wanted
		for _, p := range projects {
			if !p.Present() {
				continue
			}
			out.Projects = append(out.Projects, KnownProject{p, filepath.Base(p.Root), filepath.Dir(p.Root) == samples, hasBoard(p)})
			if p.Root == here {
				out.Here = p.ID
			}
		}
		return out, nil
	})

// CloseProject undoes the choice of a folder.
var CloseProject = declare("close_project", Owner, "Stop treating the folder as a project. No document is touched, and its links and history return when it is linked again.",
	inWorkspace(func(_ context.Context, w *workspace, _ None) (None, error) {
		open, err := approval.List(w.store.Tx, w.ID, approval.Waiting, approval.Interrupted, approval.Publishing)
		if err != nil {
			return None{}, err
		}
		if len(open) > 0 {
			return None{}, problem.New("still_waiting", "this project has %s waiting", say.Count(len(open), "proposal")).WithHint("approve or reject what waits first")
		}
		if err := w.requireKey("close the project"); err != nil {
			return None{}, err
		}
		return None{}, w.Close()
	}))

// Enter moves the session to the folder of the project with this id.
func (s *Session) Enter(ctx context.Context, id string) error {
	st, err := s.openStore(ctx)
	if err != nil {
		return err
	}
	defer func() { _ = st.Close() }()
	rows, err := st.Projects()
	if err != nil {
		return err
	}
	for _, row := range rows {
		if row.ID != id {
			continue
		}
		if !(project.Project{ID: row.ID, Root: row.Path}).Present() {
			return problem.New("no_project", "the project's folder is no longer at %s", row.Path).WithHint("if it has moved, open it at its new place")
		}
		s.Dir = row.Path
		return nil
	}
	return problem.New("no_project", "there is no project with the id %q", id)
}

// Stamps are opaque. A view that shows what they cover is out of date once they differ.
type Stamps struct {
	// Documents covers the project's documents, sources and settings, and all links and proposals.
	Documents string `json:"documents"`
	// State also covers everything else that tieout stores in its database, and the files of a requirements board.
	State string `json:"state"`
}

// Pulse lets a view notice changes. It goes by sizes and times, which is enough
// to redraw a page and is never relied on for a decision.
var Pulse = declare("pulse", Reader, "Give stamps that change when the project's files or tieout's state do. It opens no document and takes no lock.",
	func(ctx context.Context, s *Session, _ None) (out Stamps, err error) {
		st, err := s.openStore(ctx)
		if err != nil {
			return out, err
		}
		defer func() { _ = st.Close() }()
		stored, err := st.Stamp()
		if err != nil {
			return out, err
		}
		out.Documents = blob.Hash(slices.Concat([]byte(stored), s.describeFiles()))
		state := slices.Concat([]byte(out.Documents), s.describeBoard(), s.describeInstructions())
		home, _ := s.home() // the store has just been opened in it
		for _, name := range []string{"state.db", "state.db-wal"} {
			if info, err := os.Stat(filepath.Join(home, name)); err == nil && info.Size() > 0 {
				state = fmt.Appendln(state, info.Size(), info.ModTime().UnixNano())
			}
		}
		state = append(state, tripwireStamp(home)...)
		out.State = blob.Hash(state)
		return out, nil
	})

// describeFiles includes any failure, since a failure that comes or goes is a change too.
func (s *Session) describeFiles() []byte {
	root, found, err := s.root()
	if err != nil || !found {
		return fmt.Append(nil, err)
	}
	settings, listed, err := (&workspace{Project: project.Project{Root: root}, session: s}).list()
	text := fmt.Appendln(nil, settings, err)
	for _, file := range listed {
		text = fmt.Appendln(text, file.Name, file.Role, file.Size, file.Modified.UnixNano())
	}
	return text
}

// ProveOwner succeeds only if the session's passphrase opens one of the owner's keys.
func (s *Session) ProveOwner(ctx context.Context) error {
	st, err := s.openStore(ctx)
	if err != nil {
		return err
	}
	defer func() { _ = st.Close() }()
	ring, err := s.ring(st.Tx)
	if err != nil {
		return err
	}
	if ring == nil {
		return problem.New("no_key", "there is no owner's key yet, so nothing here can show that you are the owner").
			WithHint("open tieout itself, and decide there or set up a key in its settings")
	}
	_, _, err = s.unlock(ring, "")
	return err
}
