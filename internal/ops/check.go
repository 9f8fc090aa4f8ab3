package ops

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/tieout/tieout/internal/link"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/project"
	"github.com/tieout/tieout/internal/refresh"
	"github.com/tieout/tieout/internal/ties"
	"github.com/tieout/tieout/internal/workpaper"
)

// CheckInput says what to check.
type CheckInput struct {
	// Files, if given, are the only documents to check.
	Files []string `json:"files,omitempty"`
}

// Checked is the result of a check.
type Checked struct {
	// OK says that nothing was found. It says nothing of what is under NotChecked.
	OK bool `json:"ok"`
	refresh.TieOut
	// Registered is false for a folder that has never been linked.
	Registered bool          `json:"registered"`
	Problems   []FileProblem `json:"problems"`
	// Written are the tie-out files that were written.
	Written []string `json:"written,omitempty"`
}

// Check ties out a project.
var Check = declare("check", Reader, "Find stale and mismatched figures, totals that do not add up and facts stated two ways, and list what could not be checked. It needs no project.",
	func(ctx context.Context, s *Session, in CheckInput) (Checked, error) {
		return check(ctx, s, TieOutInput{CheckInput: in})
	})

// TieOutInput says what to check, and where to write the result.
type TieOutInput struct {
	CheckInput
	// Out are files that end in .xlsx or .html. A name with neither ending gets both.
	Out []string `json:"out"`
}

// WriteTieOut is Check, written down for a reviewer.
var WriteTieOut = declare("write_tie_out", Owner, "Check, and write every figure with its sentence, cell and status as a workbook or a web page.", check)

func check(ctx context.Context, s *Session, in TieOutInput) (out Checked, err error) {
	w, err := s.openOrLook(ctx)
	if err != nil {
		return out, err
	}
	defer w.close()
	r, err := w.examine(ctx)
	if err != nil {
		return out, err
	}
	var scope refresh.Scope
	for _, given := range in.Files {
		file, err := r.file(given)
		if err == nil && file.Role == string(project.Source) {
			_, err = r.document(given) // says that it is not one
		}
		if err != nil {
			return out, err
		}
		scope.Files = append(scope.Files, file.File)
	}
	if len(r.Current) == 0 && len(r.Files.Unread) == 0 {
		return out, problem.New("no_documents", "%s holds no Word or PowerPoint file to check", w.Root).
			WithHint("go to the folder that holds the workbook and the documents; for code, the gate is: tieout board check")
	}
	out.TieOut, out.Problems = r.verify(scope), r.problems
	out.NotChecked = append(out.NotChecked, r.strayPictures(scope)...)
	out.OK, out.Registered = !out.Fails(), w.store != nil
	for _, name := range tieOutNames(in.Out) {
		if err := r.writeTieOut(name, r.report(scope, out.TieOut)); err != nil {
			return out, err
		}
		out.Written = append(out.Written, name)
	}
	return out, nil
}

// openOrLook opens the session's project. A folder that is not one is looked at
// as it stands, without being registered.
func (s *Session) openOrLook(ctx context.Context) (*workspace, error) {
	root, found, err := s.root()
	switch {
	case err != nil:
		return nil, err
	case found:
		return s.openAt(ctx, root)
	}
	return &workspace{Project: project.Project{Root: root}, session: s}, project.CheckBreadth(root)
}

func (r *reading) verify(scope refresh.Scope) refresh.TieOut {
	var unreadable []string
	for _, p := range r.problems {
		unreadable = append(unreadable, p.File)
	}
	return refresh.Verify(r.Pack, scope, unreadable)
}

func tieOutNames(given []string) []string {
	var names []string
	for _, name := range given {
		switch strings.ToLower(filepath.Ext(name)) {
		case ".xlsx", ".html":
			names = append(names, name)
		default:
			names = append(names, name+".xlsx", name+".html")
		}
	}
	return names
}

func (r *reading) writeTieOut(name string, report workpaper.Report) error {
	render := workpaper.HTML
	if strings.EqualFold(filepath.Ext(name), ".xlsx") {
		render = workpaper.Workbook
	}
	data, err := render(report)
	if err != nil {
		return problem.InFile(name, err)
	}
	return writeReport(r.session.path(name), data, func(existing []byte) bool { return workpaper.IsUnedited(name, existing) })
}

func (r *reading) report(scope refresh.Scope, t refresh.TieOut) workpaper.Report {
	report := workpaper.Report{Project: filepath.Base(r.Root), Made: now(), Version: VersionNumber}
	for _, f := range r.files {
		report.Files = append(report.Files, workpaper.File{Name: f.File, Role: f.Role, SHA256: f.SHA256})
	}
	for _, s := range scope.Spots(r.Pack) {
		report.Figures = append(report.Figures, tiedOut(s))
	}
	for _, f := range t.Findings {
		finding := workpaper.Finding{Severity: workpaper.Severity(f.Severity), Message: f.Message}
		if f.Place != nil {
			finding.File, finding.Where = f.File, f.Where
		}
		report.Findings = append(report.Findings, finding)
	}
	for _, gap := range t.NotChecked {
		if gap.Figure == "" {
			report.NotChecked = append(report.NotChecked, workpaper.Gap{File: gap.File, Where: gap.Where, What: strings.TrimSpace(gap.Kind + " " + gap.Text), Why: gap.Reason})
		}
	}
	return report
}

func tiedOut(s ties.Spot) workpaper.Figure {
	f, j := s.Figure(), s.Judgement()
	row := workpaper.Figure{ID: f.ID, File: s.Document.File, Where: f.Where, Text: f.Text, Note: j.Reason, Status: tieOutStatus(s)}
	if m := s.Document.Text.Mentions[s.Index]; f.Sentence != "" {
		row.Sentence, row.Offset = s.Document.Text.Sentence(m), m.Start-m.SentenceStart
	}
	if f.Tie == nil {
		row.Note = refresh.WhyUnchecked(s)
		return row
	}
	row.Source = f.Tie.Describe()
	if f.Tie.Operation == "" {
		row.Source, row.Label = f.Tie.Refs()[0].String(), f.Tie.Cells[0].Key.Label()
	}
	for _, e := range refresh.EntriesBehind(j.Facts) {
		row.Note = strings.TrimPrefix(row.Note+"; "+e.Tells(), "; ")
	}
	if j.Verdict != ties.InStep {
		row.Expected = j.Expected
	}
	if j.Facts != nil {
		if value, ok := f.Tie.Result(j.Values()); ok {
			row.Value = &value
		}
	}
	return row
}

func tieOutStatus(s ties.Spot) workpaper.Status {
	switch f, verdict := s.Figure(), s.Judgement().Verdict; {
	case verdict == ties.Blocked:
		return workpaper.SourceLost
	case verdict == ties.Edited:
		return workpaper.Edited
	case verdict == ties.Left:
		return workpaper.Kept
	case f.Status() == link.Mismatch:
		return workpaper.Mismatch
	case verdict == ties.Stale || verdict == ties.Unwritable:
		return workpaper.Stale
	case f.Asked:
		return workpaper.Question
	case f.Ruling == ties.Ignore:
		return workpaper.Ignored
	case f.Tie == nil:
		return workpaper.NoSource
	case f.Status() == link.Calculated:
		return workpaper.Calculated
	}
	return workpaper.Agrees
}
