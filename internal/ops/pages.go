package ops

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/office/scene"
	"github.com/tieout/tieout/internal/preview"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/project"
	"github.com/tieout/tieout/internal/release"
	"github.com/tieout/tieout/internal/store"
	"github.com/tieout/tieout/internal/visual"
)

// PageState is how a visual page stands.
type PageState struct {
	File string `json:"file"`
	// Changed says that its draft has edits which its file does not, and New that it has no file.
	Changed bool `json:"changed"`
	New     bool `json:"new"`
	// Waiting is the id of a release that holds the page as it now is.
	Waiting string `json:"waiting,omitempty"`
	// Obstacle says why it cannot be edited.
	Obstacle *problem.Error `json:"obstacle,omitempty"`
}

func (p *openPage) state() PageState {
	return PageState{p.file, p.Changed(), p.hash == "", p.waiting, p.obstacle}
}

// ListedPage is one of a project's pages.
type ListedPage struct {
	PageState
	OpenComments int `json:"open_comments"`
}

// PageList is a project's pages, by name.
type PageList struct {
	Pages []ListedPage `json:"pages"`
}

// Pages lists the visual pages.
var Pages = declare("pages", Reader, "List the project's visual pages, and which have edits that are not saved.",
	inWorkspace(func(_ context.Context, w *workspace, _ None) (out PageList, err error) {
		files, err := w.pageNames()
		if err != nil {
			return out, err
		}
		comments, err := w.pageComments()
		for _, file := range files {
			listed := ListedPage{PageState: PageState{File: file.Name}}
			p, err := w.peekPage(file)
			if p != nil && p.hash != "" {
				_, err = scene.Parse(p.data)
			} else if p == nil && err == nil {
				continue
			}
			if p != nil {
				listed.PageState = p.state()
			}
			if err != nil {
				listed.Obstacle = problem.From(err)
			}
			for _, c := range comments {
				if c.File == file.Name && !c.Resolved {
					listed.OpenComments++
				}
			}
			out.Pages = append(out.Pages, listed)
		}
		slices.SortFunc(out.Pages, func(a, b ListedPage) int { return strings.Compare(a.File, b.File) })
		return out, err
	}))

// PageView is a page with its draft's edits.
type PageView struct {
	PageState
	visual.Picture
	// Rev changes with every edit, and when the file does.
	Rev     string `json:"rev"`
	CanUndo bool   `json:"can_undo"`
	CanRedo bool   `json:"can_redo"`
	// Inserted names the cells of each figure that is not in the file yet, by its link. Any other link is a figure's id.
	Inserted map[string]string `json:"inserted"`
	// Conflicts are the ids of nodes that both the file and the draft have changed. The draft's version stands.
	Conflicts []string `json:"conflicts"`
	// Comments are newest first.
	Comments []PageComment `json:"comments"`
}

func (w *workspace) viewPage(p *openPage) (PageView, error) {
	b, err := w.brand()
	if err != nil {
		return PageView{}, err
	}
	view := PageView{p.state(), visual.Draw(p.Page, b), p.Rev, len(p.Past) > 0, len(p.Future) > 0, map[string]string{}, p.Conflicts, nil}
	for _, n := range p.Page.Nodes {
		for _, f := range n.Figures {
			if tie := p.Inserted[f.Link]; tie != nil {
				view.Inserted[f.Link] = tie.Describe()
			}
		}
	}
	comments, err := w.pageComments()
	view.Comments = slices.DeleteFunc(comments, func(c PageComment) bool { return c.File != p.file })
	return view, err
}

// ReadPage reads a page.
var ReadPage = declare("read_page", Reader, "Read a visual page with its draft's edits, its revision and its comments.",
	inWorkspace(func(ctx context.Context, w *workspace, in OneFile) (PageView, error) {
		p, err := w.openPage(ctx, in.File)
		if err != nil {
			return PageView{}, err
		}
		return w.viewPage(p)
	}))

// BlankPage names a page to start. Its extension may be left out, and its canvas is a slide's unless given.
type BlankPage struct {
	File   string        `json:"file"`
	Canvas *scene.Canvas `json:"canvas,omitempty"`
}

// NewPage starts the draft of a page that has no file.
var NewPage = declare("new_page", Agent, "Start the draft of a new visual page. No file is written until it is saved and approved.",
	inWorkspace(func(ctx context.Context, w *workspace, in BlankPage) (out PageView, err error) {
		if !scene.IsPage(in.File) {
			in.File += scene.Extension
		}
		p := &openPage{}
		if p.file, err = w.session.inProject(w.Project, in.File); err != nil {
			return out, err
		}
		if p.Page.Canvas = scene.SlideCanvas(); in.Canvas != nil {
			if p.Page.Canvas, err = in.Canvas.With(nil); err != nil {
				return out, problem.New("bad_input", "canvas: %w", err)
			}
		}
		if err := w.checkNewPage(p.file); err != nil {
			return out, err
		}
		const margin = 48
		title := path.Base(p.file[:len(p.file)-len(scene.Extension)])
		p.Page.Nodes = []scene.Node{{ID: "title", Type: scene.Text, X: margin, Y: margin, W: p.Page.Canvas.W - 2*margin, H: 48, Text: title, Size: 40, Bold: true, Colour: "deep"}}
		return w.keepDraft(ctx, p)
	}))

func (w *workspace) checkNewPage(name string) error {
	if _, err := w.findPage(w.Path(name)); problem.Code(err) != "not_found" {
		return problem.New("file_exists", "there is already a page called %s", name).WithHint("choose another name")
	}
	settings, err := project.ReadSettings(w.Root)
	if err != nil {
		return err
	}
	if !settings.Reads(name) {
		return problem.New("bad_name", "%s would not be one of the project's documents", name).
			WithHint("choose a name that does not start with a dot, and that tieout.toml does not exclude")
	}
	return release.CheckName(name)
}

// PageRevision names a page, and the revision of it that the caller has seen.
type PageRevision struct {
	File string `json:"file"`
	Rev  string `json:"rev"`
}

// PageEdits are edits that are made together or not at all, as one step of the history.
type PageEdits struct {
	PageRevision
	Edits []scene.Edit `json:"edits"`
	PageFacts
}

// EditPage edits a draft.
var EditPage = declare("edit_page", Agent, "Edit the draft of a visual page. It is refused if the page has changed since the given revision.",
	inWorkspace(func(ctx context.Context, w *workspace, in PageEdits) (PageView, error) {
		return w.changeDraft(ctx, in.PageRevision, func(p *openPage) error {
			fill, err := w.filler(ctx, p, in.PageFacts)
			if err != nil {
				return err
			}
			return p.Apply(in.Edits, fill)
		})
	}))

// PageStep says which way to go in a draft's history.
type PageStep struct {
	PageRevision
	Redo bool `json:"redo,omitempty"`
}

// UndoPage moves through a draft's history.
var UndoPage = declare("undo_page", Agent, "Undo the last step in the draft of a visual page, whoever made it, or redo one.",
	inWorkspace(func(ctx context.Context, w *workspace, in PageStep) (PageView, error) {
		return w.changeDraft(ctx, in.PageRevision, func(p *openPage) error {
			if in.Redo {
				p.Redo()
			} else {
				p.Undo()
			}
			return nil
		})
	}))

// DiscardPage removes a draft.
var DiscardPage = declare("discard_page", Agent, "Throw away the draft of a visual page, and withdraw any release of it that waits. Its file is not touched.",
	inWorkspace(func(ctx context.Context, w *workspace, in PageRevision) (None, error) {
		p, err := w.findPage(in.File)
		if err == nil {
			err = p.at(in.Rev)
		}
		if err != nil {
			return None{}, err
		}
		return None{}, w.store.Update(ctx, func(tx store.Tx) error {
			if err := w.withdrawSaves(tx, p, "its draft was discarded"); err != nil {
				return err
			}
			return tx.PutDraft(w.ID, p.file, nil)
		})
	}))

// PageVersion names a page with its draft's edits, or else a version of it that is in a release.
type PageVersion struct {
	File   string `json:"file"`
	SHA256 string `json:"sha256,omitempty"`
}

// DrawnPage is a picture.
type DrawnPage struct {
	// Image is a data: address.
	Image string `json:"image"`
}

// DrawPage draws a page.
var DrawPage = declare("draw_page", Reader, "Draw a visual page as SVG: with its draft's edits, or as a release has it.",
	inWorkspace(func(ctx context.Context, w *workspace, in PageVersion) (out DrawnPage, err error) {
		page, err := w.pageVersion(ctx, in)
		if err != nil {
			return out, err
		}
		b, err := w.brand()
		if err != nil {
			return out, err
		}
		svg, err := visual.Draw(page, b).Export(visual.SVG, "page"+scene.Extension)
		return DrawnPage{preview.DataAddress("image/svg+xml", svg)}, err
	}))

func (w *workspace) pageVersion(ctx context.Context, in PageVersion) (page scene.Page, err error) {
	var data []byte
	if in.SHA256 != "" {
		data, err = w.publisher().Blobs.Get(in.SHA256)
	} else {
		p, err := w.findPage(in.File)
		if err != nil {
			return page, err
		}
		if data = p.data; p.Changed() {
			err := w.catchUp(ctx, p)
			return p.Page, err
		}
	}
	if err == nil {
		page, err = scene.Parse(data)
	}
	if err != nil {
		return page, problem.InFile(in.File, err)
	}
	return page, nil
}
