package ops

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/guard"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/project"
	"github.com/tieout/tieout/internal/store"
	"github.com/tieout/tieout/internal/tripwire"
)

// guardFolder is where a project's baseline and before-images are kept.
func guardFolder(home, project string) string {
	return filepath.Join(home, "projects", project, "guard")
}

func callsIn(home string) tripwire.Calls { return tripwire.OpenCalls(filepath.Join(home, "calls")) }

// hasState is false where no project was ever registered. A hook then leaves no trace.
func hasState(home string) bool {
	_, err := os.Stat(filepath.Join(home, "state.db"))
	return err == nil
}

// guardTool runs before a tool. It brings each project's baseline up to date,
// judges the call against it, and notes that the call has begun.
func guardTool(ctx context.Context, c *hookCall) error {
	home, err := c.session.home()
	switch {
	case err != nil:
	case c.Tool.Kind == ReadingTool:
		c.Block = guard.JudgeRead(&world{home: home}, c.folder(), c.Tool.Paths).Block
	case c.Tool.Kind.CanWrite() && hasState(home):
		err = c.beginCall(ctx, home)
	}
	if err != nil && c.Block == "" {
		c.Block = Unchecked(c.Event, err).Block
	}
	return err
}

func (c *hookCall) folder() string {
	folder, err := project.Folder(c.session.path("."))
	if err != nil {
		return c.Folder
	}
	return folder
}

func (c *hookCall) beginCall(ctx context.Context, home string) error {
	calls := callsIn(home)
	unlock, err := calls.Lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	call := tripwire.Call{Key: c.callKey(), Conversation: c.Conversation, Started: now(), OutlivesTurn: c.Subagent.ID != ""}
	_, running, err := calls.Open(call.Key, call.Started)
	if err := errors.Join(err, calls.Heard(c.Host, call.Started)); err != nil {
		return err
	}
	w := &world{home: home}
	w.projects, err = c.sweepBetweenCalls(ctx, home, running)
	folder := c.folder()
	var verdict guard.Verdict
	switch c.Tool.Kind {
	case FileTool:
		verdict = guard.JudgeWrite(w, folder, c.Tool.Paths)
		for _, path := range c.Tool.Paths {
			call.Paths = append(call.Paths, w.Resolve(absolute(folder, path)))
		}
	case ShellTool:
		verdict = guard.JudgeShell(w, folder, c.Tool.Script)
	case CodeTool:
		verdict = guard.JudgeCode(w, folder, c.Tool.Script)
	default:
	}
	if c.Block, c.Ask, call.Git = verdict.Block, verdict.Ask, verdict.Git; c.Block != "" || len(w.projects) == 0 {
		return err
	}
	for _, s := range w.projects {
		call.Projects, call.Notes = append(call.Projects, s.Watched), append(call.Notes, s.notes...)
	}
	if verdict.Unread != "" && slices.ContainsFunc(call.Projects, func(p tripwire.Watched) bool { return !p.Far }) {
		call.Notes = append(call.Notes, "tieout: the guard did not read all of this call, as "+verdict.Unread+". The files were still compared afterwards.")
	}
	return errors.Join(err, calls.Begin(call))
}

func absolute(folder, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(folder, path)
}

// callKey pairs the events before and after a tool.
func (e Event) callKey() string {
	if e.Tool.ID != "" {
		return e.Conversation + "\n" + e.Tool.ID
	}
	return strings.Join(append([]string{e.Conversation, e.Tool.Name, e.Tool.Script}, e.Tool.Paths...), "\n")
}

// sweepBetweenCalls looks at every project, when no call of its own could have
// changed anything. Its error is about the projects in which the agent works:
// trouble in another is no reason to stop it.
func (c *hookCall) sweepBetweenCalls(ctx context.Context, home string, running []tripwire.Call) (sweeps []*sweep, err error) {
	st, err := c.store(ctx)
	if err != nil {
		return nil, err
	}
	rows, err := guardedProjects(ctx, st, c.folder())
	for _, row := range rows {
		s := &sweep{hookCall: c, home: home, running: running}
		if !isWatched(home, row) {
			continue
		}
		var failure error
		if s.Watched, failure = watchedOf(home, row, rows); failure == nil {
			s.Far = !c.reaches(s.Root)
			failure = s.run(ctx, row.Ledger)
		}
		if failure == nil {
			sweeps = append(sweeps, s)
		} else if c.reaches(row.Path) {
			err = errors.Join(err, problem.InFile(row.Path, failure))
		}
	}
	return sweeps, err
}

// reaches reports whether the agent works in a project, above it, or names it.
func (c *hookCall) reaches(root string) bool {
	folder := c.folder()
	names := func(text string) bool { return strings.Contains(text, filepath.Base(root)) }
	return disk.IsWithin(folder, root) || disk.IsWithin(root, folder) || names(c.Tool.Script) || slices.ContainsFunc(c.Tool.Paths, names)
}

// guardedProjects lists the projects, after noticing whether the one round a folder has moved there.
func guardedProjects(ctx context.Context, st *store.Store, folder string) ([]store.Guarded, error) {
	rows, err := st.GuardedProjects()
	root, inProject := project.Nearest(folder)
	if err != nil || !inProject || slices.ContainsFunc(rows, func(row store.Guarded) bool { return row.Path == root }) {
		return rows, err
	}
	for _, row := range rows {
		if (project.Project{ID: row.ID, Root: root}).Present() && !(project.Project{ID: row.ID, Root: row.Path}).Present() {
			if _, err := project.Open(ctx, st, root); err != nil {
				return nil, err
			}
			return st.GuardedProjects()
		}
	}
	return rows, nil
}

// isWatched is true of a project that is where it was last seen, or whose marker is only in git's stash.
func isWatched(home string, row store.Guarded) bool {
	if (project.Project{ID: row.ID, Root: row.Path}).Present() {
		return true
	}
	if _, err := os.Stat(row.Path); err != nil {
		return false
	}
	images, _ := tripwire.OpenJournal(guardFolder(home, row.ID)).Read()
	for _, image := range slices.Backward(images) {
		if image.File == guard.Marker {
			return image.Outcome == tripwire.LeftToGit && image.Change == tripwire.Deleted
		}
	}
	return false
}

func watchedOf(home string, row store.Guarded, all []store.Guarded) (w tripwire.Watched, err error) {
	w = tripwire.Watched{ID: row.ID, Root: row.Path, Rules: guard.DefaultRules()}
	if row.Rules != nil {
		if err := json.Unmarshal(row.Rules, &w.Rules); err != nil {
			return w, problem.New("state_unreadable", "the stored rules cannot be read: %w", err).WithHint("put tieout's state folder back from a backup")
		}
	}
	for name := range strings.SplitSeq(string(row.Names), "\x00") {
		if file, isDocument := strings.CutPrefix(name, documentPrefix); isDocument {
			w.Linked = append(w.Linked, file)
		}
	}
	w.Sources = strings.Split(string(row.Sources), "\x00")[1:]
	if name, inside := disk.NameWithin(disk.FollowLinks(home), row.Path); inside {
		w.Apart = append(w.Apart, name)
	}
	for _, other := range all {
		if name, inside := disk.NameWithin(other.Path, row.Path); inside && name != "." && (project.Project{ID: other.ID, Root: other.Path}).Present() {
			w.Apart = append(w.Apart, name)
		}
	}
	return w, nil
}

// checkTool runs after a tool: it is the tripwire.
func checkTool(ctx context.Context, c *hookCall) error {
	home, err := c.session.home()
	if err != nil || !c.Tool.Kind.CanWrite() || !hasState(home) {
		return err
	}
	if err = c.endCall(ctx, home); err != nil {
		c.Notes = append(c.Notes, Unchecked(c.Event, err).Notes...)
	}
	return err
}

func (c *hookCall) endCall(ctx context.Context, home string) error {
	calls := callsIn(home)
	unlock, err := calls.Lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	call, running, err := calls.Open(c.callKey(), now())
	if err != nil || call == nil {
		return err
	}
	c.Notes, c.watched = append(c.Notes, call.Notes...), call.Projects
	for _, watched := range call.Projects {
		if c.Tool.NeverRan {
			break // what changed while the user was being asked is not the agent's doing
		}
		s := &sweep{hookCall: c, Watched: watched, home: home, call: call, running: running}
		if failure := s.run(ctx, noLedger); failure != nil {
			err = errors.Join(err, problem.InFile(s.Root, failure))
		}
		c.Notes = append(c.Notes, s.notes...)
	}
	return errors.Join(err, calls.End(call.Key))
}

// endTurn forgets the calls of a conversation whose end its host never told,
// and looks once more, for what a background process may have written.
func endTurn(ctx context.Context, c *hookCall) error {
	home, err := c.session.home()
	if err != nil || !hasState(home) {
		return err
	}
	calls := callsIn(home)
	unlock, err := calls.Lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	_, running, err := calls.Open("", now())
	running = slices.DeleteFunc(running, func(call tripwire.Call) bool {
		over := call.Conversation == c.Conversation && (!call.OutlivesTurn || c.Moment == SessionEnd)
		return over && calls.End(call.Key) == nil
	})
	// Hermes may still send the agent back, and will call again.
	if err != nil || c.Moment == UserTurn || c.Moment == FinalReply && !c.CanAddFooter {
		return err
	}
	sweeps, err := c.sweepBetweenCalls(ctx, home, running)
	for _, s := range sweeps {
		if !s.Far {
			c.Footer = append(c.Footer, s.notes...)
		}
	}
	return err
}

// Unchecked is the answer to an event that tieout could not handle, because it
// failed or was too slow. A tool that can write in a project is blocked, and all else goes on.
func Unchecked(e Event, why error) (r Response) {
	folder, _ := filepath.Abs(e.Folder) // with no folder at all, absolute paths are still judged
	paths := []string{folder}
	for _, path := range e.Tool.Paths {
		paths = append(paths, absolute(folder, path))
	}
	for _, word := range strings.FieldsFunc(e.Tool.Script, func(r rune) bool { return strings.ContainsRune("'\"\n", r) }) {
		const most = 200
		paths = append(paths, slices.DeleteFunc(append(strings.Fields(word), word), func(path string) bool { return !filepath.IsAbs(path) })...)
		paths = paths[:min(len(paths), most)]
	}
	root := ""
	for _, path := range paths {
		found, _ := project.Nearest(path)
		root = cmp.Or(root, found)
	}
	switch {
	case root != "" && e.Moment == FinalReply && e.CanAddFooter: // no line would mean a clean reply
		r.Footer = []string{fmt.Sprintf("tieout: This reply was not checked: %v.", why)}
	case root == "" || !e.Tool.Kind.CanWrite():
	case e.Moment == BeforeTool:
		r.Block = fmt.Sprintf("tieout could not check this call, so tools that can write are blocked in %s: %v. "+
			"Reading still works. If trying again does not help, ask the owner to run: tieout doctor", root, why)
	case e.Moment == AfterTool:
		r.Notes = []string{fmt.Sprintf("tieout could not check what this call changed in %s: %v. Tell the owner.", root, why)}
	}
	return r
}

// ToolIsRunning reports whether any agent's tool that can write has begun and not ended.
func (s *Session) ToolIsRunning() (bool, error) {
	home, err := s.home()
	if err != nil {
		return false, err
	}
	_, running, err := callsIn(home).Open("", now())
	return len(running) > 0, err
}
