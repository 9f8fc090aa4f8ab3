package ops

import (
	"bytes"
	"context"
	"encoding/json"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/tieout/tieout/internal/blob"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/project"
	"github.com/tieout/tieout/internal/release"
	"github.com/tieout/tieout/internal/store"
	"github.com/tieout/tieout/internal/ties"
)

// workspace is a project that is open, locked and in a consistent state.
type workspace struct {
	project.Project
	session *Session
	// store is nil for a folder that is only being looked at.
	store *store.Store
	// stored is the book as it was read, by row, so that only what differs is written back.
	stored map[string][]byte
	// deciding are the rulings that are being applied, and so are not in the ledger yet.
	deciding []ties.Ruling
	// staged, if set, has the blobs to read in place of some files; "" removes one.
	staged map[string]string
	// audited is the last audit of the history.
	audited audit
	// grown says that a release was staged or something decided, and pruning that backups are being given up.
	grown, pruning bool
	unlock         func()
}

// open opens the session's project.
func (s *Session) open(ctx context.Context) (*workspace, error) {
	root, found, err := s.root()
	if err != nil {
		return nil, err
	}
	if !found {
		return nil, noProject(root)
	}
	return s.openAt(ctx, root)
}

func noProject(folder string) error {
	return problem.New("no_project", "%s is not in a tieout project", folder).
		WithHint("go to the folder that holds the workbook and the documents, and run: tieout link")
}

// openAt opens the project at root, registering it if it is new. It waits for
// the project's lock, and then finishes or undoes any publishing that was cut
// short, so that no operation ever sees half a release.
func (s *Session) openAt(ctx context.Context, root string) (*workspace, error) {
	st, err := s.openStore(ctx)
	if err != nil {
		return nil, err
	}
	return s.openIn(ctx, st, root)
}

// openIn is openAt with the store already open. The workspace closes it.
func (s *Session) openIn(ctx context.Context, st *store.Store, root string) (_ *workspace, err error) {
	w := &workspace{session: s, store: st}
	defer func() {
		if err != nil {
			w.close()
		}
	}()
	if s.Bounds != nil && root != s.Bounds.Project {
		return nil, problem.New("outside_sandbox", "%s is not the project that this sandbox was started for", root).WithHint("work in %s", s.Bounds.Project)
	}
	if w.Project, err = project.Open(ctx, w.store, root); err != nil {
		return nil, err
	}
	s.progress("waiting for another tieout to finish")
	if w.unlock, err = release.Lock(ctx, w.lockFile()); err != nil {
		return nil, err
	}
	s.progress("opening the project")
	w.clearUpAfterHooks()
	return w, w.recover(ctx)
}

func (s *Session) openStore(ctx context.Context) (*store.Store, error) {
	home, err := s.home()
	if err != nil {
		return nil, err
	}
	if s.Bounds != nil {
		return store.OpenFor(ctx, home, s.Bounds.ProjectID)
	}
	return store.Open(ctx, home)
}

func (w *workspace) lockFile() string { return filepath.Join(w.store.Folder(w.ID), "lock") }

func (w *workspace) close() {
	if w.unlock != nil {
		w.tidyIfDue()
		w.unlock()
	}
	if w.store != nil {
		_ = w.store.Close() // all that matters was committed
	}
}

// inWorkspace makes an operation of a function that works on the session's project.
func inWorkspace[In, Out any](run func(context.Context, *workspace, In) (Out, error)) func(context.Context, *Session, In) (Out, error) {
	return func(ctx context.Context, s *Session, in In) (out Out, err error) {
		w, err := s.open(ctx)
		if err != nil {
			return out, err
		}
		defer w.close()
		return run(ctx, w, in)
	}
}

func (w *workspace) publisher() release.Publisher {
	return release.Publisher{Root: w.Root, Blobs: blobsOf(w.store, w.ID), LooksOnly: w.session.Bounds != nil}
}

func blobsOf(st *store.Store, project string) *blob.Store {
	return blob.Open(filepath.Join(st.Folder(project), "blobs"))
}

// A book is stored as one row for each document, and one for all the rest.
const (
	bookRow        = "book"
	documentPrefix = "document:"
)

func (w *workspace) readBook() (*ties.Book, error) {
	book := &ties.Book{}
	if w.store == nil {
		return book, nil
	}
	rows, err := w.store.Links(w.ID)
	if err != nil {
		return nil, err
	}
	w.stored = map[string][]byte{}
	group := parallel()
	for _, row := range rows {
		w.stored[row.Name] = row.Body
		if row.Name == calmRow {
			continue
		}
		if id, isModel := strings.CutPrefix(row.Name, modelPrefix); isModel {
			book.SetModel(id, row.Body)
			continue
		}
		var into any = book
		if strings.HasPrefix(row.Name, documentPrefix) {
			d := &ties.Document{}
			book.Documents, into = append(book.Documents, d), d
		}
		group.Go(func() error { return decodeRow(row.Name, row.Body, into) })
	}
	return book, group.Wait()
}

func decodeRow(name string, body []byte, into any) error {
	if err := json.Unmarshal(body, into); err != nil {
		return problem.New("state_unreadable", "the stored links (%s) cannot be read: %w", name, err).
			WithHint("put tieout's state folder back from a backup; tieout doctor says where it is")
	}
	return nil
}

// saveBook writes the book and runs also, if given, in the same transaction.
// It replaces whatever calm was stored, by none if the new one is nil.
func (w *workspace) saveBook(ctx context.Context, book *ties.Book, c *calm, also func(store.Tx) error) error {
	rows := make([]store.Links, len(book.Documents)+1, len(book.Documents)+2)
	group := parallel()
	encode := func(row *store.Links, name string, value any) {
		row.Name = name
		group.Go(func() (err error) {
			row.Body, err = json.Marshal(value)
			return err
		})
	}
	encode(&rows[0], bookRow, book)
	for i, d := range book.Documents {
		encode(&rows[i+1], documentPrefix+d.File, d)
	}
	if c != nil {
		rows = rows[:len(rows)+1]
		encode(&rows[len(rows)-1], calmRow, c)
	}
	if err := group.Wait(); err != nil {
		return err
	}
	for _, id := range slices.Sorted(maps.Keys(book.Models)) {
		rows = append(rows, store.Links{Name: modelPrefix + id, Body: book.Models[id]})
	}
	saved := map[string][]byte{}
	for _, row := range rows {
		saved[row.Name] = row.Body
	}
	for _, name := range slices.Sorted(maps.Keys(w.stored)) {
		if saved[name] == nil {
			rows = append(rows, store.Links{Name: name})
		}
	}
	err := w.store.Update(ctx, func(tx store.Tx) error {
		for _, row := range rows {
			if bytes.Equal(row.Body, w.stored[row.Name]) {
				continue
			}
			if err := tx.PutLinks(w.ID, row); err != nil {
				return err
			}
		}
		if also == nil {
			return nil
		}
		return also(tx)
	})
	if err == nil {
		w.stored = saved
	}
	return err
}

// parallel runs as many things at once as there are processors, which also
// bounds how many files are in memory half read.
func parallel() *errgroup.Group {
	group := &errgroup.Group{}
	group.SetLimit(runtime.GOMAXPROCS(0))
	return group
}
