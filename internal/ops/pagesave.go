package ops

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/approval"
	"github.com/tieout/tieout/internal/blob"
	"github.com/tieout/tieout/internal/office"
	"github.com/tieout/tieout/internal/office/scene"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/refresh"
	"github.com/tieout/tieout/internal/release"
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/store"
	"github.com/tieout/tieout/internal/ties"
	"github.com/tieout/tieout/internal/visual"
)

// Designing writes a visual page's draft to its file, exports the page, or both. Such a release
// lists no changes: what the owner is shown is worked out from the bytes and the links that it names.
const Designing Purpose = "page"

// PageSave says what to stage of a page.
type PageSave struct {
	File string `json:"file"`
	// Rev, if given, must be the page's revision.
	Rev string `json:"rev,omitempty"`
	// Exports are any of svg, html and pptx. Each is written beside the page.
	Exports []visual.Format `json:"exports,omitempty"`
}

// SavePage stages a draft and its exports.
var SavePage = declare("save_page", Agent, "Stage the draft of a visual page, and any exports of it. Nothing is written until the owner approves.",
	inWorkspace(func(ctx context.Context, w *workspace, in PageSave) (out Staged, err error) {
		p, err := w.openPage(ctx, in.File)
		if err != nil {
			return out, err
		}
		if p.obstacle != nil {
			return out, p.obstacle
		}
		if err := p.at(cmp.Or(in.Rev, p.Rev)); err != nil {
			return out, err
		}
		r, err := w.examine(ctx)
		if err != nil {
			return out, err
		}
		body, err := r.pageRelease(ctx, p, in.Exports)
		if err != nil || body.Plan.Steps == nil {
			return out, err
		}
		err = r.save(ctx, func(tx store.Tx) (err error) {
			if err := w.withdrawSaves(tx, p, "the page was staged again"); err != nil {
				return err
			}
			if out.Release, err = w.proposeRelease(tx, body.pageSummary(), body); err != nil {
				return err
			}
			if body.touches(p.file) {
				p.Saves = []stagedPage{{out.Release.ID, p.Rev, p.Page}}
			}
			return w.putDraft(tx, p)
		})
		if err != nil {
			return out, err
		}
		return out, w.addPageSections(body, out.Release)
	}))

func (w *workspace) withdrawSaves(tx store.Tx, p *openPage, why string) error {
	p.Saves = nil
	return w.supersede(tx, why, func(_ approval.Proposal, waiting releaseBody) bool {
		return waiting.Purpose == Designing && waiting.page() == p.file
	})
}

// page returns the page that a release saves or exports.
func (b releaseBody) page() string {
	names := b.files()
	for _, required := range b.Plan.Requires {
		names = append(names, required.Path)
	}
	if at := slices.IndexFunc(names, scene.IsPage); at >= 0 {
		return names[at]
	}
	return ""
}

func (b releaseBody) pageSummary() string {
	exports := say.List(slices.DeleteFunc(b.files(), scene.IsPage))
	switch {
	case !b.touches(b.page()):
		return "export " + b.page() + " as " + exports
	case len(b.Plan.Steps) > 1:
		return "save " + b.page() + ", and export it as " + exports
	}
	return "save " + b.page()
}

// pageRelease has no steps if the files are already as they would be.
func (r *reading) pageRelease(ctx context.Context, p *openPage, formats []visual.Format) (body releaseBody, err error) {
	body.Purpose = Designing
	b, err := r.brand()
	if err != nil {
		return body, err
	}
	picture := visual.Draw(p.Page, b)
	record, err := r.addPage(&body, p)
	if err != nil {
		return body, problem.InFile(p.file, err)
	}
	if p.Changed() {
		unasked := slices.DeleteFunc(pictureFormats(), func(f visual.Format) bool { return slices.Contains(formats, f) })
		following, left := r.picturesToRedraw(p.file, p.data, unasked)
		formats, body.Findings = slices.Concat(formats, following), append(body.Findings, left...)
	}
	for _, format := range slices.Compact(slices.Sorted(slices.Values(formats))) {
		data, err := picture.Export(format, p.file)
		if err == nil {
			err = r.addExport(&body, format.Name(p.file), data, record)
		}
		if err != nil {
			return body, err
		}
	}
	if body.Plan.Steps == nil {
		return body, nil
	}
	body.Plan = r.publisher().WithFolders(body.Plan)
	after, err := r.readAfter(ctx, body)
	if err != nil {
		return body, err
	}
	body.Plan.Requires = append(body.Plan.Requires, after.sourcesBehind([]string{p.file})...)
	for _, f := range after.verify(refresh.Scope{Files: []string{p.file}}).Findings {
		told := func(other refresh.Finding) bool {
			return f.Figure != "" && other.Figure == f.Figure && other.Kind == f.Kind || f.Kind == "not_linked_yet" && other.Kind == "unsourced_figure"
		}
		if f.Severity == refresh.Check && f.Figure != "" && len(formats) > 0 { // an export is made to be sent on
			f.Severity = refresh.ReadFirst
		}
		if !slices.ContainsFunc(body.Findings, told) {
			body.Findings = append(body.Findings, f)
		}
	}
	faults, err := picture.Faults()
	body.Findings = refresh.BySeverity(append(body.Findings, refresh.LayoutOfPage(p.file, faults)...))
	if obstacle := r.publisher().Check(body.Plan); problem.Code(obstacle) != "file_open" { // that can be closed before approving
		err = errors.Join(err, obstacle)
	}
	return body, err
}

// addPage puts a draft in a release, or else binds the release to the page's file. It returns the page's links as they will be.
func (r *reading) addPage(body *releaseBody, p *openPage) (*ties.Document, error) {
	current, err := r.pageDocument(p)
	if err != nil {
		return nil, err
	}
	if !p.Changed() {
		body.Plan.Requires = append(body.Plan.Requires, release.Precondition{Path: p.file, Hash: p.hash})
		_, err := r.publisher().Blobs.Put(p.data) // so that the owner can be shown it
		return current.Document, err
	}
	data := p.Page.Bytes()
	text, err := refresh.ReadText(p.file, data, r.settings.DecimalMark)
	if err != nil {
		return nil, err
	}
	var before *ties.Document
	known := map[string]*ties.Figure{}
	if current != nil {
		before = current.Document
		for _, f := range before.Figures {
			known[f.ID] = f
		}
	}
	origins := make([]ties.Origin, len(text.Anchors))
	for i, a := range text.Anchors {
		for _, f := range p.Page.Nodes[a.Paragraph].Figures {
			if was := known[f.Link]; was != nil && f.At == a.Offset && was.Text == a.Text {
				origins[i].Was = was
			} else if tie := p.Inserted[f.Link]; tie != nil && f.Overlaps(scene.Figure{At: a.Offset, Text: a.Text}) {
				origins[i].Tie = tie
			}
		}
	}
	revised := r.Revise(text, origins)
	body.Findings = slices.Concat(refresh.RevisionFindings(before, revised), p.unreadInsertions(text))
	return revised.Document, r.addWritten(body, p.file, p.data, data, revised.Document)
}

// unreadInsertions finds the inserted figures that their words turn into something else, such as a year or a note's number.
func (p *openPage) unreadInsertions(text ties.Text) (findings []refresh.Finding) {
	read := map[int][]scene.Figure{}
	for _, a := range text.Anchors {
		read[a.Paragraph] = append(read[a.Paragraph], scene.Figure{At: a.Offset, Text: a.Text})
	}
	for i, n := range p.Page.Nodes {
		for _, f := range n.Figures {
			if p.Inserted[f.Link] != nil && !slices.ContainsFunc(read[i], f.Overlaps) {
				findings = append(findings, refresh.NotAFigure(p.file, n.ID, f.Text))
			}
		}
	}
	return findings
}

// addWritten adds the step that gives a file new bytes, with its links if it has any. Old is nil if there is no file.
func (r *reading) addWritten(body *releaseBody, name string, old, data []byte, record *ties.Document) (err error) {
	step, change := release.Step{Op: release.Create, Path: name}, recordChange{File: name}
	if step.New, err = r.publisher().Blobs.Put(data); err == nil && old != nil {
		step.Op = release.Replace
		step.Old, err = r.publisher().Blobs.Put(old)
	}
	if body.Plan.Steps = append(body.Plan.Steps, step); err != nil || record == nil {
		return err
	}
	if change.New, err = r.storeRecord(record); err == nil && old != nil && r.Document(name) != nil {
		change.Old, err = r.storeRecord(r.Document(name))
	}
	body.Records = append(body.Records, change)
	return err
}

// addExport puts an export in a release, unless its file has those bytes. A slide is a document, and is given the page's links.
func (r *reading) addExport(body *releaseBody, name string, data []byte, page *ties.Document) error {
	old, err := r.readFile(name)
	switch d := r.Document(name); {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return problem.InFile(name, err)
	case slices.Equal(old, data):
		return nil
	case d != nil && d.Standing == ties.Issued:
		return problem.New("issued", "%s has been issued, so tieout never changes it", name).WithHint("move it away, or rename the page")
	default:
		releases, err := listReleases(r.store.Tx, r.ID)
		if err != nil {
			return err
		}
		if !isExport(releases, name, blob.Hash(old)) {
			body.Findings = append(body.Findings, refresh.Overwritten(name))
		}
	}
	var record *ties.Document
	if r.settings.Reads(name) {
		text, err := refresh.ReadText(name, data, r.settings.DecimalMark)
		if err != nil {
			return problem.InFile(name, err)
		}
		record = r.Converted(page, text, sameFigures(page, text))
	}
	return r.addWritten(body, name, old, data, record)
}

// isExport reports whether a file's bytes are an export's, changed by nothing but refreshes. The releases are newest first.
func isExport(releases []*Release, name, hash string) bool {
	for _, r := range releases {
		at := slices.IndexFunc(r.Steps, func(s release.Step) bool { return s.Path == name && s.New == hash })
		switch {
		case at < 0 || r.State != approval.Published:
		case r.Purpose == Designing:
			return true
		case r.Purpose == Refreshing, (r.Purpose == Editing || r.Purpose == Rolling) && !office.IsDocument(name): // a picture is drawn again
			hash = r.Steps[at].Old
		}
	}
	return false
}

// sameFigures pairs the figures of a page's slide with the page's own. Each shape is named by its node.
func sameFigures(page *ties.Document, slide ties.Text) []int {
	byNode := map[string][]int{}
	for i, f := range page.Figures {
		byNode[f.Detail.Node] = append(byNode[f.Detail.Node], i)
	}
	same := slices.Repeat([]int{-1}, len(slide.Mentions))
	for i, m := range slide.Mentions {
		node := slide.Paragraphs[m.Paragraph].Shape
		if from, to := slide.InParagraph(m.Paragraph); to-from == len(byNode[node]) && page.Figures[byNode[node][i-from]].Text == m.Text {
			same[i] = byNode[node][i-from]
		}
	}
	return same
}

// addPageSections shows how the page changes, and each link that is new.
func (w *workspace) addPageSections(body releaseBody, r *Release) error {
	name := body.page()
	at := slices.IndexFunc(body.Records, func(c recordChange) bool { return c.File == name })
	if body.touches(name) {
		r.Sections = w.comparison("What changes on the page", body.Plan.Steps[0])
	}
	if at < 0 {
		return nil
	}
	records, err := w.newRecords(releaseBody{Records: []recordChange{{File: "before", New: body.Records[at].Old}, {File: "after", New: body.Records[at].New}}})
	if err != nil {
		return err
	}
	tied := map[string]string{}
	for _, f := range cmp.Or(records["before"], &ties.Document{}).Figures {
		if f.Tie != nil {
			tied[f.ID] = f.Tie.Describe()
		}
	}
	var lines []string
	for _, f := range cmp.Or(records["after"], &ties.Document{}).Figures {
		if f.Tie != nil && tied[f.ID] != f.Tie.Describe() {
			lines = append(lines, fmt.Sprintf("%s, in %s, comes from %s", f.Text, f.Where, f.Tie.Describe()))
		}
	}
	if lines != nil {
		r.Sections = append(r.Sections, Section{"New links", strings.Join(lines, "\n"), Prose})
	}
	return nil
}

// checkPage holds such a release to one page, and to exports that are made from that very page.
func (w *workspace) checkPage(p approval.Proposal, body releaseBody) error {
	name := body.page()
	foreign := func(c recordChange) bool { return !body.touches(c.File) || c.Standings != nil }
	if name == "" || p.Summary != body.pageSummary() || body.Changes != nil || body.Editions != nil || slices.ContainsFunc(body.Records, foreign) {
		return errors.New("its words are not those of its steps")
	}
	data, err := w.previewOf(body).readFile(name)
	if err != nil {
		return problem.InFile(name, err)
	}
	if _, err := scene.Parse(data); err != nil {
		return err
	}
	for i, step := range body.Plan.Steps {
		madeFromIt := func(f visual.Format) bool { return f.Name(name) == step.Path && w.exportsTo(name, data, f, step.New) }
		writes := step.Op == release.Create || step.Op == release.Replace
		if isPage := i == 0 && step.Path == name; !writes || !isPage && !slices.ContainsFunc(visual.Formats(), madeFromIt) {
			return fmt.Errorf("%s is not %s, or an export of it in the present brand", step.Path, name)
		}
	}
	return nil
}
