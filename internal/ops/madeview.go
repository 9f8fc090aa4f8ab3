package ops

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/blob"
	"github.com/tieout/tieout/internal/compare"
	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/office"
	"github.com/tieout/tieout/internal/preview"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/project"
	"github.com/tieout/tieout/internal/proof"
	"github.com/tieout/tieout/internal/proof/claims"
	"github.com/tieout/tieout/internal/refresh"
	"github.com/tieout/tieout/internal/review"
	"github.com/tieout/tieout/internal/room"
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/ties"
	"github.com/tieout/tieout/internal/tripwire"
)

// MadeFile is one made file, with its versions, newest first.
type MadeFile struct {
	room.Deliverable
	// SHA256 is of its present bytes, and is absent if it is missing.
	SHA256   string         `json:"sha256,omitempty"`
	Versions []room.Version `json:"versions"`
	// Member is the sub-agent that last wrote it.
	Member *room.Member `json:"member,omitempty"`
}

// ShowMade reads one made file's record.
var ShowMade = declare("made_file", Reader, "Show where one made file stands, who wrote it, and its versions.",
	inWorkspace(func(ctx context.Context, w *workspace, in OneFile) (MadeFile, error) {
		out, err := w.madeFile(ctx, in.File)
		if err != nil {
			return out, err
		}
		crew, _, err := w.crew()
		if i := slices.IndexFunc(crew, func(m room.Member) bool { return m.ID == out.Subagent }); i >= 0 {
			out.Member = new(crew[i].AsOf(now()))
		}
		return out, err
	}))

func (w *workspace) madeFile(ctx context.Context, given string) (out MadeFile, err error) {
	d, err := w.deliverable(ctx, given)
	if err != nil {
		return out, err
	}
	if d.Status != room.Missing {
		if out.SHA256, err = w.hashMade(d.File); err != nil {
			return out, err
		}
		d.Judge(out.SHA256)
	}
	out.Deliverable, out.Versions = *d, d.Versions(out.SHA256)
	seen, _ := w.lastSeen(d.File, false)
	for i := range out.Versions {
		v := &out.Versions[i]
		v.Kept = v.SHA256 == out.SHA256 || v.SHA256 == seen || v.SHA256 == blob.Hash(nil) || slices.ContainsFunc(w.versionStores(), func(s *blob.Store) bool { return s.Size(v.SHA256) > 0 })
	}
	return out, nil
}

// lastSeen returns the hash of a file as the tripwire last saw it, and its bytes if they are
// wanted. After someone edits an agent's work, that is its only copy until the next tool call.
func (w *workspace) lastSeen(file string, withBytes bool) (hash string, data []byte) {
	watched, err := w.watched()
	if err != nil {
		return "", nil
	}
	baseline, err := tripwire.Open(w.guardFolder(), w.Root, policyOf(watched))
	if err != nil {
		return "", nil
	}
	defer baseline.Close()
	entry := baseline.Find(file)
	if entry == nil || entry.IsLink() {
		return "", nil
	}
	if withBytes {
		data, _ = baseline.Contents(entry) // then that version is not kept
	}
	return entry.Hash(), data
}

// versionStores are where the earlier bytes of a file may be.
func (w *workspace) versionStores() []*blob.Store {
	return []*blob.Store{w.journal().Images, w.approvedCopies(), w.publisher().Blobs}
}

// MadeVersion names a made file as it was at one time.
type MadeVersion struct {
	File string `json:"file"`
	// Version is a hash that made_file lists, or its start.
	Version string `json:"version,omitempty"`
}

// madeBytes returns one of a file's own versions, so that a hash never reaches another file's contents.
func (w *workspace) madeBytes(f MadeFile, version string) ([]byte, room.Version, error) {
	i := slices.IndexFunc(f.Versions, func(v room.Version) bool { return strings.HasPrefix(v.SHA256, strings.ToLower(version)) })
	if i < 0 {
		return nil, room.Version{}, problem.New("not_found", "%s has no version %.70q", f.File, version).WithHint("list them with: tieout made show %s", say.Quote(f.File))
	}
	v := f.Versions[i]
	if v.SHA256 == f.SHA256 {
		data, err := w.readMade(f.File)
		if err == nil && blob.Hash(data) != v.SHA256 {
			err = problem.New("file_changed", "%s is being changed", f.File).WithHint("try again")
		}
		return data, v, err
	}
	if err := w.checkNotProtected(f.File); err != nil {
		return nil, v, err
	}
	for _, blobs := range w.versionStores() {
		if data, err := blobs.Get(v.SHA256); err == nil {
			return data, v, nil
		}
	}
	if hash, data := w.lastSeen(f.File, true); hash == v.SHA256 && data != nil {
		return data, v, nil
	}
	return nil, v, problem.New("no_image", "that version of %s is no longer kept", f.File).WithHint("choose another version")
}

// madeEvidence returns the checked figures of a file's present bytes. If it may have
// others, gap says why, so that a file which nothing has checked never looks clean.
func (w *workspace) madeEvidence(d *room.Deliverable, data []byte) (figures []proof.Figure, gap string) {
	if !holdsFigures(d.File) {
		if claims.KindOf(d.File) != claims.Other {
			gap = "tieout does not check the figures in this kind of file"
		}
		return nil, gap
	}
	found := FileEvidence{File: d.File, SHA256: blob.Hash(data)}
	figures, err := w.evidenceOf(&found, data)
	const unseen = "no check of its figures was made when it was written"
	switch isWorkbook := office.IsWorkbook(d.File); {
	case err != nil:
		return nil, err.Error()
	case isByRelease(d), !found.Checked.IsZero() && !found.Changed: // a release's figures are tied to cells
		return figures, ""
	case isWorkbook && found.Checked.IsZero() && d.Change == "": // one that a tool changes is checked at once
		return figures, unseen
	case isWorkbook:
		return figures, ""
	}
	if text, err := readFigures(d.File, data); err != nil || text.CountFigures() <= len(slices.DeleteFunc(slices.Clone(figures), func(f proof.Figure) bool { return f.Minor })) {
		return figures, ""
	}
	if found.Changed {
		return figures, "it has been edited since its figures were checked, and only those that stand as they did have evidence"
	}
	return figures, unseen
}

// PreviewInput says what to show. With no version it is the newest.
type PreviewInput struct {
	MadeVersion
	// Page is a PDF file's, from 1.
	Page int `json:"page,omitempty"`
	// Small asks only for enough to fill a card, and for no figures.
	Small bool `json:"small,omitempty"`
}

// MadePreview is a version of a made file, as it can be shown.
type MadePreview struct {
	preview.Preview
	SHA256 string `json:"sha256"`
	// NotChecked says why it may have figures that are not listed.
	NotChecked string `json:"not_checked,omitempty"`
}

// PreviewMade shows a made file.
var PreviewMade = declare("made_preview", Reader, "Show a made file without Office: text, a document, each sheet's corner, a picture or a PDF page. Its present version has each figure with its evidence.",
	func(ctx context.Context, s *Session, in PreviewInput) (MadePreview, error) {
		var data []byte
		// The project is locked only while its files are read, and not while a page is drawn.
		out, err := inWorkspace(func(ctx context.Context, w *workspace, in PreviewInput) (out MadePreview, err error) {
			f, err := w.madeFile(ctx, in.File)
			if err != nil {
				return out, err
			}
			var v room.Version
			if data, v, err = w.madeBytes(f, in.Version); err != nil {
				return MadePreview{Preview: preview.Unavailable(err), SHA256: v.SHA256}, nil
			}
			settings, _ := project.ReadSettings(w.Root) // linking says what is wrong with them
			out = MadePreview{Preview: preview.Of(f.File, data, settings.DecimalMark, in.Small), SHA256: v.SHA256}
			if !in.Small && v.SHA256 == f.SHA256 && out.Kind != preview.None {
				w.underline(ctx, &out, &f.Deliverable, data)
			}
			return out, nil
		})(ctx, s, in)
		if err != nil || out.Kind != preview.PDF {
			return out, err
		}
		drawings, err := s.drawings()
		width := 1400
		if in.Small {
			width = 480
		}
		s.progress("drawing a page of " + in.File)
		if picture, pages, err := drawings.PageOfPDF(ctx, data, in.Page, width); err != nil {
			out.Preview = preview.Unavailable(fmt.Errorf("the PDF file does not open (%w)", err))
		} else {
			out.Image, out.Pages = preview.DataAddress("image/png", picture), pages
		}
		return out, err
	})

// underline adds the evidence of the agent's figures and, in a linked document, the marks of those that are tied to cells.
func (w *workspace) underline(ctx context.Context, p *MadePreview, made *room.Deliverable, data []byte) {
	file := made.File
	figures, gap := w.madeEvidence(made, data)
	p.Underline(figures)
	p.NotChecked = gap
	book, err := w.readBook()
	if err != nil || p.Document == nil || !slices.ContainsFunc(book.Documents, func(d *ties.Document) bool { return d.File == file }) {
		return
	}
	r, err := w.examine(ctx)
	if err != nil {
		return
	}
	if d, err := r.document(file); err == nil && r.hash(file) == blob.Hash(data) {
		p.Document.Marks = review.MarksOf(d, nil)
		underlineEntered(&p.Preview, d)
	}
}

// underlineEntered gives a linked figure the evidence of the numbers that an agent
// entered behind it. Without that it would look as sound as any other that agrees with its cell.
func underlineEntered(p *preview.Preview, d *ties.Current) {
	for i, f := range d.Figures {
		entries := refresh.EntriesBehind(d.Judgements[i].Facts)
		if len(entries) == 0 {
			continue
		}
		worst := entries[max(slices.IndexFunc(entries, func(e fact.Entry) bool { return e.Status == fact.NotVerified }), 0)]
		figure, m := proof.AsFigure(worst), d.Text.Mentions[i]
		figure.Text, figure.Where, figure.Context = f.Text, f.Where, cmp.Or(f.Sentence, figure.Context)
		figure.Reason = strings.TrimSuffix("it rests on "+worst.Text+", which an agent entered in "+worst.String()+"; "+figure.Reason, "; ")
		p.UnderlineAt(figure, m.Paragraph, m.Start)
	}
}

// MadeDifference is how a version of a made file differs from the present one.
type MadeDifference struct {
	File string `json:"file"`
	// From is the hash of the version. To is that of the present bytes, and is absent if the file is missing.
	From string `json:"from"`
	To   string `json:"to,omitempty"`
	compare.Difference
}

// DiffMade compares a version with the present.
var DiffMade = declare("made_diff", Reader, "Compare any version of a made file with the present one. With no version it takes the approved one, or else the one before.",
	inWorkspace(func(ctx context.Context, w *workspace, in MadeVersion) (out MadeDifference, err error) {
		f, err := w.madeFile(ctx, in.File)
		if err != nil {
			return out, err
		}
		version := cmp.Or(in.Version, f.baseline())
		if version == "" {
			return out, problem.New("nothing_to_do", "%s has had no other version", f.File)
		}
		old, from, err := w.madeBytes(f, version)
		var present []byte
		if err == nil && f.SHA256 != "" {
			present, _, err = w.madeBytes(f, f.SHA256)
		}
		if err != nil {
			return out, err
		}
		out = MadeDifference{f.File, from.SHA256, f.SHA256, compare.Files(f.File, old, present)}
		if strings.EqualFold(path.Ext(f.File), ".pdf") && out.From != out.To {
			if d, err := w.session.comparePDFs(ctx, old, present); err == nil { // otherwise it has been said that they cannot be compared
				out.Difference = d
			}
		}
		return out, nil
	}))

// baseline is the version that the owner would most want to compare with, or "".
func (f MadeFile) baseline() string {
	if f.Approval != nil && f.Approval.SHA256 != f.SHA256 {
		return f.Approval.SHA256
	}
	if i := slices.IndexFunc(f.Versions, func(v room.Version) bool { return v.SHA256 != f.SHA256 }); i >= 0 {
		return f.Versions[i].SHA256
	}
	return ""
}

func (s *Session) comparePDFs(ctx context.Context, old, present []byte) (compare.Difference, error) {
	drawings, errCache := s.drawings()
	before, errOld := drawings.TextOfPDF(ctx, old)
	after, errPresent := drawings.TextOfPDF(ctx, present)
	d := compare.Files("text", []byte(before), []byte(after))
	d.Caveats = append(d.Caveats, "Only the text of the pages is compared.")
	return d, errors.Join(errCache, errOld, errPresent)
}
