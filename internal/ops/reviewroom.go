package ops

import (
	"cmp"
	"context"
	"encoding/base64"
	"slices"

	"github.com/tieout/tieout/internal/approval"
	"github.com/tieout/tieout/internal/blob"
	"github.com/tieout/tieout/internal/draw"
	"github.com/tieout/tieout/internal/office"
	"github.com/tieout/tieout/internal/office/doc"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/refresh"
	"github.com/tieout/tieout/internal/release"
	"github.com/tieout/tieout/internal/review"
	"github.com/tieout/tieout/internal/ties"
)

// ReviewList is what can be looked at in the review room.
type ReviewList struct {
	Documents []ReviewDocument `json:"documents"`
	// Releases are those that wait and that change a document, newest first.
	Releases []ReviewRelease `json:"releases"`
	Problems []FileProblem   `json:"problems"`
}

// ReviewDocument is a live document, with how many figures it has and how many of those are out of date.
type ReviewDocument struct {
	File    string `json:"file"`
	Figures int    `json:"figures"`
	Stale   int    `json:"stale"`
}

// ReviewRelease is a waiting release, with the documents that it writes or removes.
type ReviewRelease struct {
	ID      string   `json:"id"`
	Summary string   `json:"summary"`
	Files   []string `json:"files"`
}

// ListReview lists what can be reviewed.
var ListReview = declare("review_list", Reader, "List the documents that can be reviewed, and the waiting releases that change them.",
	inWorkspace(func(ctx context.Context, w *workspace, _ None) (out ReviewList, err error) {
		r, err := w.read(ctx)
		if err != nil {
			return out, err
		}
		out.Problems = r.problems
		for _, d := range r.Current {
			listed := ReviewDocument{File: d.File, Figures: len(d.Figures)}
			for i := range d.Figures {
				if review.StatusOf(ties.Spot{Document: d, Index: i}) == review.Stale {
					listed.Stale++
				}
			}
			out.Documents = append(out.Documents, listed)
		}
		releases, err := listReleases(w.store.Tx, w.ID)
		for _, waiting := range releases {
			files := slices.DeleteFunc(waiting.Files, func(file string) bool { return !r.isReviewable(file) })
			if waiting.State == approval.Waiting && len(files) > 0 {
				out.Releases = append(out.Releases, ReviewRelease{waiting.ID, waiting.Summary, files})
			}
		}
		return out, err
	}))

func (r *reading) isReviewable(file string) bool {
	return office.IsDocument(file) || office.IsWorkbook(file) && (r.Document(file) != nil || !r.Has(file))
}

// ReviewInput names a document, and what "after" means.
type ReviewInput struct {
	// File is a live document, or one that Release makes.
	File string `json:"file"`
	// Release is the id of a waiting release. Without one, after is what preparing a release now would write.
	Release string `json:"release,omitempty"`
}

// DocumentView is a document's text and marks.
type DocumentView struct {
	Kind doc.Kind `json:"kind"`
	// Now is left out for a new file that is not made from another. For the next edition of one, it is that one.
	Now *review.Side `json:"now,omitempty"`
	// After is left out if nothing changes, or if Removed says that the file goes.
	After   *review.Side `json:"after,omitempty"`
	Removed bool         `json:"removed,omitempty"`
	// Obstacle says why its pages cannot be drawn.
	Obstacle *problem.Error `json:"obstacle,omitempty"`
}

// ViewDocument gives the built-in view of a document.
var ViewDocument = declare("review_document", Reader, "Give a document's text and tables with each figure marked by status, now and after a release.",
	inWorkspace(func(ctx context.Context, w *workspace, in ReviewInput) (out DocumentView, err error) {
		now, after, removed, err := w.versions(ctx, in)
		if err != nil {
			return out, err
		}
		drawings, err := w.session.drawings()
		shown := cmp.Or(now, after)
		return DocumentView{shown.text.Kind, now.side(), after.side(), removed, drawings.Obstacle(shown.file)}, err
	}))

// version is a document's bytes at one time, with their marks.
type version struct {
	file  string
	data  []byte
	text  ties.Text
	marks []review.Mark
}

func (v *version) side() *review.Side {
	if v == nil {
		return nil
	}
	return review.SideOf(v.file, blob.Hash(v.data), v.text.Document.Document, v.marks)
}

// future is what is to become of a document.
type future struct {
	// from is the live document, if there is one, and to is its name afterwards.
	from, to string
	changes  []refresh.Change
	// data is nil if the document stays as it is, or is removed.
	data    []byte
	removed bool
	// old is the hash that from must have, if any, and record the links that a new file brings.
	old    string
	record *ties.Document
}

// versions returns a document now and after. At least one of them is not nil.
func (w *workspace) versions(ctx context.Context, in ReviewInput) (now, after *version, removed bool, err error) {
	r, err := w.examine(ctx)
	if err != nil {
		return nil, nil, false, err
	}
	f := future{from: in.File}
	if in.Release != "" {
		if f, err = w.futureIn(in.Release, in.File); err != nil {
			return nil, nil, false, err
		}
	}
	if f.from == "" && f.data == nil {
		return nil, nil, false, problem.New("bad_input", "no document is named").WithHint("give the file to show")
	}
	if f.from != "" {
		if now, err = r.present(&f, in.Release == ""); err != nil {
			return nil, nil, false, err
		}
	}
	if f.data == nil {
		return now, nil, f.removed, nil
	}
	after = &version{file: f.to, data: f.data}
	if after.text, err = refresh.ReadText(f.to, f.data, r.settings.DecimalMark); err != nil {
		return nil, nil, false, problem.InFile(f.to, err)
	}
	if now == nil {
		after.marks = review.Arriving(after.text, f.record)
	} else {
		now.marks, after.marks = review.Compare(now.text, after.text, now.marks)
	}
	return now, after, false, nil
}

// present returns the document that a future starts from. With refreshed, that future is made its refresh.
func (r *reading) present(f *future, refreshed bool) (*version, error) {
	d, err := r.document(f.from)
	if err != nil {
		return nil, err
	}
	if f.old != "" && f.old != r.hash(d.File) {
		return nil, problem.New("file_changed", "%s has been changed since this release was prepared", d.File).WithHint("prepare the release again")
	}
	o, err := r.original(d)
	if err != nil {
		return nil, err
	}
	if refreshed {
		f.to, f.changes = d.File, refresh.Changes(r.Pack, refresh.Scope{Files: []string{d.File}})
		f.data = refresh.Write(o, f.changes)
	}
	return &version{d.File, o.Data, d.Text, review.MarksOf(d, f.changes)}, nil
}

// futureIn returns what a waiting release makes of a file, which is named as it is now or as it will be.
func (w *workspace) futureIn(id, file string) (f future, err error) {
	p, err := approval.Get(w.store.Tx, w.ID, id)
	if err != nil {
		return f, err
	}
	if p.Kind != releaseKind || p.State != approval.Waiting {
		return f, problem.New("not_waiting", "%s is not a release that waits", id).WithHint("look at the document as it is now")
	}
	body, err := bodyOf[releaseBody](p)
	if err != nil {
		return f, err
	}
	f = future{from: file, to: file}
	if i := slices.IndexFunc(body.Editions, func(e Edition) bool { return e.From == file || e.To == file }); i >= 0 {
		f.from, f.to = body.Editions[i].From, body.Editions[i].To
	}
	i := slices.IndexFunc(body.Plan.Steps, func(s release.Step) bool { return s.Path == f.to })
	if i < 0 {
		return f, nil
	}
	step := body.Plan.Steps[i]
	f.old, f.removed = step.Old, step.Op == release.Delete
	f.changes = slices.DeleteFunc(body.Changes, func(c refresh.Change) bool { return c.File != f.to })
	switch {
	case step.Op == release.Move:
		f.to = step.To
	case step.Op == release.Create && f.from == f.to:
		records, err := w.newRecords(body)
		if err != nil {
			return f, err
		}
		f.from, f.record = "", records[f.to]
	case step.Op == release.Create:
		if i := slices.IndexFunc(body.Plan.Requires, func(p release.Precondition) bool { return p.Path == f.from }); i >= 0 {
			f.old = body.Plan.Requires[i].Hash
		}
	}
	if step.New != "" {
		f.data, err = w.publisher().Blobs.Get(step.New)
	}
	return f, err
}

func (s *Session) drawings() (draw.Cache, error) {
	home, err := s.home()
	return draw.Open(home), err
}

// PagesInput names one side of a document.
type PagesInput struct {
	ReviewInput
	// After asks for the document as it would be. For one that does not change, that is as it is.
	After bool `json:"after,omitempty"`
}

// DrawnPages is a document's real pages, and where its marks are on them.
type DrawnPages struct {
	// SHA256 is the hash of the bytes that were drawn. It names the drawing to review_picture.
	SHA256 string `json:"sha256"`
	// Program is the one that drew them.
	Program string        `json:"program"`
	Pages   []review.Page `json:"pages"`
	Marks   []PlacedMark  `json:"marks"`
}

// PlacedMark is a mark with its rectangles: one for each line that it is on, each time that it is drawn.
type PlacedMark struct {
	ID     string        `json:"id"`
	Status review.Status `json:"status"`
	Rects  []review.Rect `json:"rects"`
	// Unplaced says why it has none.
	Unplaced string `json:"unplaced,omitempty"`
}

// DrawPages draws a document.
var DrawPages = declare("review_pages", Reader, "Draw a document's real pages from a private copy, now or after a release, and give the place of each mark on them.",
	func(ctx context.Context, s *Session, in PagesInput) (out DrawnPages, err error) {
		// The project is locked only while its files are read, and not while they are drawn.
		v, err := inWorkspace(func(ctx context.Context, w *workspace, in PagesInput) (*version, error) {
			now, after, _, err := w.versions(ctx, in.ReviewInput)
			if in.After {
				return cmp.Or(after, now), err
			}
			return cmp.Or(now, after), err
		})(ctx, s, in)
		if err != nil {
			return out, err
		}
		drawings, err := s.drawings()
		if err != nil {
			return out, err
		}
		s.progress("drawing the pages of " + v.file)
		d, err := drawings.Draw(ctx, v.file, v.data)
		if err != nil {
			return out, problem.InFile(v.file, err)
		}
		out = DrawnPages{blob.Hash(v.data), d.Program, d.Layout.Pages, make([]PlacedMark, len(v.marks))}
		for i, m := range v.marks {
			if out.Marks[i] = (PlacedMark{ID: m.ID, Status: m.Status, Rects: d.Layout.Find(m.Paragraph, m.Start, m.Text)}); out.Marks[i].Rects == nil {
				out.Marks[i].Unplaced = review.WhyNotPlaced(&v.text.Paragraphs[m.Paragraph])
			}
		}
		return out, nil
	})

// PictureInput names one page of a drawing.
type PictureInput struct {
	// SHA256 is as review_pages gave it.
	SHA256 string `json:"sha256"`
	// Page counts from 1. Width is in pixels.
	Page  int `json:"page"`
	Width int `json:"width"`
}

// PagePicture is one page as a picture, with the words on it.
type PagePicture struct {
	// PNG is in base64.
	PNG   string        `json:"png"`
	Words []review.Word `json:"words"`
}

// DrawPicture draws one page.
var DrawPicture = declare("review_picture", Reader, "Give the picture of one page that review_pages has drawn, and the place of each word on it.",
	func(ctx context.Context, s *Session, in PictureInput) (out PagePicture, err error) {
		drawings, err := s.drawings()
		if err != nil {
			return out, err
		}
		picture, words, err := drawings.Picture(ctx, in.SHA256, in.Page, in.Width)
		return PagePicture{base64.StdEncoding.EncodeToString(picture), words}, err
	})
