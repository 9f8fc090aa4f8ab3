package ops

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/approval"
	"github.com/tieout/tieout/internal/project"
	"github.com/tieout/tieout/internal/record"
	"github.com/tieout/tieout/internal/refresh"
	"github.com/tieout/tieout/internal/ties"
)

// checksRun says what refresh.Verify does, for whoever reads a record.
var checksRun = []string{
	"each tied figure against its cell",
	"each table against its own totals",
	"the documents against each other",
	"claims such as \"up from\" against the cells",
}

// account puts in a request the record of a release: its files are tied out as they will be once it is published.
func (w *workspace) account(ctx context.Context, p approval.Proposal, body releaseBody, request *approval.Request) error {
	after, err := w.readAfter(ctx, body)
	if err == nil && request.Ring != nil {
		err = w.checkGenuine(ctx, p, body, after)
	}
	if err != nil {
		return err
	}
	r := record.Record{
		Release: p.ID, Purpose: string(body.Purpose), Tool: "tieout " + VersionNumber,
		Changes: body.Changes, Findings: body.Findings, Restore: "tieout restore " + p.ID,
	}
	for _, step := range body.Plan.Steps {
		file := record.File{File: step.Path, Before: step.Old, SHA256: step.New}
		if step.New != "" {
			data, err := w.publisher().Blobs.Get(step.New)
			if err != nil {
				return err
			}
			file.Parts, _ = record.PartsDigest(data, nil) // what is no Office file cannot carry a record
			request.Files = append(request.Files, approval.Subject{Name: step.Path, Digest: map[string]string{"sha256": step.New}})
		}
		r.Files = append(r.Files, file)
	}
	for _, source := range slices.Concat(body.Plan.Requires, after.sourcesBehind(body.files())) {
		if !slices.ContainsFunc(r.Sources, func(s record.Source) bool { return s.File == source.Path }) {
			r.Sources = append(r.Sources, record.Source{File: source.Path, SHA256: source.Hash})
		}
	}
	for _, d := range after.Current {
		if body.touches(d.File) {
			r.Figures = append(r.Figures, recordedFigures(d)...)
		}
	}
	after.Dismissed = nil
	checked := after.verify(refresh.Scope{Files: body.files()})
	r.Checks = record.Checks{Ran: checksRun, Agree: checked.Agree, Found: checked.Findings, NotChecked: checked.NotChecked}
	request.Record, err = json.Marshal(withLists(r))
	return err
}

// readAfter reads the project as a release will leave it. Nothing is saved.
func (w *workspace) readAfter(ctx context.Context, body releaseBody) (*reading, error) {
	book, err := w.readBook()
	if err == nil {
		err = w.moveLinks(book, body)
	}
	if err != nil {
		return nil, err
	}
	return w.previewOf(body).readWith(ctx, book)
}

// previewOf is the workspace with a release's files in place of the present ones.
func (w *workspace) previewOf(body releaseBody) *workspace {
	preview := *w
	preview.staged = map[string]string{}
	for _, step := range body.Plan.Steps {
		preview.staged[step.Path] = step.New
	}
	return &preview
}

// withStaged changes a listing to what it will be once the staged files are written.
func (w *workspace) withStaged(settings project.Settings, listed []project.File) []project.File {
	for name, hash := range w.staged {
		switch at := slices.IndexFunc(listed, func(f project.File) bool { return f.Name == name }); {
		case at >= 0 && hash == "":
			listed = slices.Delete(listed, at, at+1)
		case at < 0 && hash != "" && slices.Contains([]project.Role{project.Document, project.Source}, settings.RoleOf(name)):
			listed = append(listed, project.File{Name: name, Role: settings.RoleOf(name)})
		}
	}
	slices.SortFunc(listed, func(a, b project.File) int { return strings.Compare(a.Name, b.Name) })
	return listed
}

func recordedFigures(d *ties.Current) []record.Figure {
	passages := record.PassagesOf(d.Text.Document.Document)
	var figures []record.Figure
	for i, f := range d.Figures {
		if f.Tie == nil {
			continue
		}
		m, j := d.Text.Mentions[i], d.Judgements[i]
		figure := record.Figure{
			File: d.File, Surface: f.Place(d.File).Surface, Where: f.Where, Text: f.Text, Standing: string(j.Verdict),
			Entered: refresh.EntriesBehind(j.Facts), Locator: passages.Locate(m.Paragraph, m.Start),
		}
		for n, cell := range f.Tie.Cells {
			figure.Cells = append(figure.Cells, record.Cell{Ref: cell.Key.Ref, Label: cell.Key.Label()})
			if j.Facts != nil {
				figure.Cells[n].Value, figure.Cells[n].Percent = &j.Facts[n].Value, j.Facts[n].Fraction()
			}
		}
		if f.Tie.Operation != "" {
			figure.Formula = f.Tie.Describe()
		}
		figures = append(figures, figure)
	}
	return figures
}
