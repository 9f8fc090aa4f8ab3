package ops

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io/fs"
	"slices"

	"github.com/tieout/tieout/internal/approval"
	"github.com/tieout/tieout/internal/blob"
	"github.com/tieout/tieout/internal/office/scene"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/project"
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/store"
	"github.com/tieout/tieout/internal/ties"
)

// pageDraft is the draft of a visual page. Its JSON is stored.
//
// The link of each of its figures is that figure's id in the file, or a key of Inserted.
type pageDraft struct {
	scene.Draft
	Rev string `json:"rev"`
	// BaseHash is that of the file that Base was read from, or "" if there was none.
	BaseHash string               `json:"base_hash,omitempty"`
	Inserted map[string]*ties.Tie `json:"inserted,omitempty"`
	// Conflicts are the nodes in which the draft has overruled a later change to the file.
	Conflicts []string     `json:"conflicts,omitempty"`
	Saves     []stagedPage `json:"saves,omitempty"`
}

// stagedPage is the page as it was put in a release.
type stagedPage struct {
	Release string     `json:"release"`
	Rev     string     `json:"rev"`
	Page    scene.Page `json:"page"`
}

// openPage is a page's file with its draft.
type openPage struct {
	pageDraft
	file string
	// data and hash are empty if there is no file.
	data []byte
	hash string
	// behind says that the draft has not been brought up to the file yet.
	behind bool
	// waiting is the id of a release that holds the page just as it is.
	waiting string
	// obstacle says why it can only be looked at.
	obstacle *problem.Error
}

func revision(parts ...string) string { return ties.ShortID("v", parts...) }

// pageNames lists the pages that have a file or a draft, with what the settings make of each.
func (w *workspace) pageNames() ([]project.File, error) {
	settings, listed, err := w.list()
	if err != nil {
		return nil, err
	}
	pages := slices.DeleteFunc(listed, func(f project.File) bool { return !scene.IsPage(f.Name) })
	drafted, err := w.store.Drafted(w.ID)
	for _, name := range drafted {
		if !slices.ContainsFunc(pages, func(f project.File) bool { return f.Name == name }) && settings.Reads(name) {
			pages = append(pages, project.File{Name: name, Role: project.Document})
		}
	}
	return pages, err
}

// findPage is peekPage for a path that the caller gave.
func (w *workspace) findPage(given string) (*openPage, error) {
	name, err := w.session.inProject(w.Project, given)
	if err != nil {
		return nil, err
	}
	pages, err := w.pageNames()
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(pages, func(f project.File) bool { return f.Name == name })
	if at < 0 {
		at = slices.IndexFunc(pages, func(f project.File) bool { return project.SameName(f.Name, name) })
	}
	if at >= 0 {
		if p, err := w.peekPage(pages[at]); p != nil || err != nil {
			return p, err
		}
	}
	return nil, problem.New("not_found", "%s: the project has no such page", given).WithHint("list them with: tieout pages")
}

// peekPage reads a page's bytes and its draft, and no other file. It returns nil if there is neither a file nor an edit.
func (w *workspace) peekPage(file project.File) (*openPage, error) {
	p := &openPage{file: file.Name, obstacle: file.Why}
	var err error
	if p.data, err = w.readFile(p.file); err == nil {
		p.hash = blob.Hash(p.data)
	} else if !errors.Is(err, fs.ErrNotExist) {
		return nil, problem.InFile(p.file, err)
	}
	stored, err := w.store.Draft(w.ID, p.file)
	if err == nil && stored != nil {
		err = decodeRow("the draft of "+p.file, stored, &p.pageDraft)
	}
	if err != nil {
		return nil, err
	}
	p.behind = stored == nil || p.BaseHash != p.hash
	if err := w.followSaves(p); err != nil || p.hash == "" && !p.Changed() {
		return nil, err
	}
	if p.behind {
		p.Rev = revision(p.Rev, p.hash)
	}
	var record struct{ Standing ties.Standing }
	if row, _ := w.store.LinksNamed(w.ID, documentPrefix+p.file); json.Unmarshal(row, &record) == nil && record.Standing == ties.Issued {
		p.obstacle = problem.New("issued", "%s has been issued, so tieout never changes it", p.file).
			WithHint("to work on it again: tieout mark live %s", say.Quote(p.file))
	}
	return p, nil
}

// followSaves notes what has become of the releases that the draft was staged in.
// What one of them published is no longer an edit, even if it has since been restored.
func (w *workspace) followSaves(p *openPage) error {
	var waiting []stagedPage
	for _, save := range p.Saves {
		release, err := approval.Get(w.store.Tx, w.ID, save.Release)
		if problem.Code(err) == "not_found" {
			continue // it was superseded long ago
		}
		if err != nil {
			return err
		}
		switch {
		case release.State == approval.Published || release.State == approval.Restored:
			p.Base, p.behind = save.Page, true
		case release.Open():
			if waiting = append(waiting, save); save.Rev == p.Rev && !p.behind {
				p.waiting = save.Release
			}
		}
	}
	p.Saves = waiting
	return nil
}

// openPage returns a page with its draft brought up to its file.
func (w *workspace) openPage(ctx context.Context, given string) (*openPage, error) {
	p, err := w.findPage(given)
	if err != nil {
		return nil, err
	}
	return p, w.catchUp(ctx, p)
}

// catchUp reads the whole project, since that is what names the file's figures. It stores nothing.
func (w *workspace) catchUp(ctx context.Context, p *openPage) error {
	if !p.behind {
		return nil
	}
	if p.behind, p.BaseHash = false, p.hash; p.hash == "" { // the draft is all that is left of the page
		p.Base = scene.Page{}
		return nil
	}
	file, err := scene.Parse(p.data)
	if err != nil {
		return problem.InFile(p.file, err)
	}
	if p.obstacle == nil {
		r, err := w.read(ctx)
		if err != nil {
			return err
		}
		d, err := r.pageDocument(p)
		if err != nil {
			return err
		}
		for _, f := range d.Figures {
			n := &file.Nodes[f.Paragraph]
			n.Figures = append(n.Figures, scene.Figure{At: f.Offset, Text: f.Text, Link: f.ID})
		}
	}
	if p.Conflicts = p.Rebase(file); !p.Changed() {
		p.Inserted = nil
	}
	return nil
}

// pageDocument returns the figures of a page's file, or nil if it has no file.
func (r *reading) pageDocument(p *openPage) (*ties.Current, error) {
	if p.hash == "" {
		return nil, nil
	}
	d, err := r.document(r.Path(p.file))
	if err == nil && r.hash(d.File) != p.hash {
		err = problem.New("file_changed", "%s was saved while tieout was reading it", p.file).WithHint("try again")
	}
	return d, err
}

// at refuses to go on unless the caller has seen the page as it is.
func (p *openPage) at(rev string) error {
	if rev != p.Rev {
		return problem.New("stale_revision", "%s has changed since revision %q, so nothing was done", p.file, say.Clip(rev, 20)).
			WithHint("read the page again, and make the edit on what it now has")
	}
	return nil
}

func (w *workspace) putDraft(tx store.Tx, p *openPage) error {
	body, err := json.Marshal(p.pageDraft)
	if err != nil {
		return err
	}
	return tx.PutDraft(w.ID, p.file, body)
}

// keepDraft stores a draft as a new revision.
func (w *workspace) keepDraft(ctx context.Context, p *openPage) (PageView, error) {
	p.Rev, p.waiting = revision(rand.Text()), ""
	view, err := w.viewPage(p)
	if err != nil {
		return view, err
	}
	return view, w.store.Update(ctx, func(tx store.Tx) error { return w.putDraft(tx, p) })
}

// changeDraft makes one change to the draft at a revision.
func (w *workspace) changeDraft(ctx context.Context, at PageRevision, change func(*openPage) error) (PageView, error) {
	p, err := w.openPage(ctx, at.File)
	if err != nil {
		return PageView{}, err
	}
	if p.obstacle != nil {
		return PageView{}, p.obstacle
	}
	if err := p.at(at.Rev); err != nil {
		return PageView{}, err
	}
	if err := change(p); err != nil {
		return PageView{}, problem.InFile(p.file, err)
	}
	return w.keepDraft(ctx, p)
}
