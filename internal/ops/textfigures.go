package ops

import (
	"context"
	"time"
	"unicode/utf16"

	"github.com/tieout/tieout/internal/blob"
	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/office"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/proof"
	"github.com/tieout/tieout/internal/proof/markup"
	"github.com/tieout/tieout/internal/textfile"
)

// FileEvidence is the figures that an agent put into a file, each with its evidence.
type FileEvidence struct {
	File   string `json:"file"`
	SHA256 string `json:"sha256"`
	// Text is a text file's contents, decoded. The figures' offsets are into it.
	Text string `json:"text,omitempty"`
	// Checked is when an agent's version was last checked, and is absent if none was.
	Checked      time.Time `json:"checked,omitzero"`
	Conversation string    `json:"conversation,omitempty"`
	// Changed says that the file is not the version that was checked. Only the figures that still stand in the same words are then listed.
	Changed bool             `json:"changed"`
	Figures []EvidenceFigure `json:"figures"`
}

// EvidenceFigure is a figure with its evidence.
type EvidenceFigure struct {
	proof.Figure
	// Start16 and End16 are Start and End as JavaScript counts: in UTF-16 units.
	Start16 int `json:"start_utf16"`
	End16   int `json:"end_utf16"`
}

// ReplyInput names a chat by its host's id. Without one, the latest is meant.
type ReplyInput struct {
	Conversation string `json:"conversation,omitempty"`
}

// ReplyFigures is the figures of a reply. Their offsets count bytes of it.
type ReplyFigures struct {
	Conversation string         `json:"conversation"`
	At           time.Time      `json:"at,omitzero"`
	Figures      []proof.Figure `json:"figures"`
}

// ReplyEvidence shows what stands behind the figures of an agent's last reply.
var ReplyEvidence = declare("reply_evidence", Reader, "List the figures of the last reply of an agent that had any, each with its evidence.",
	inWorkspace(func(_ context.Context, w *workspace, in ReplyInput) (out ReplyFigures, err error) {
		verdicts, err := w.session.verdicts(w.ID)
		if err != nil {
			return out, err
		}
		all, err := verdicts.Replies.All()
		for _, r := range all {
			if (in.Conversation == "" || in.Conversation == r.Conversation) && r.At.After(out.At) {
				out = ReplyFigures{r.Conversation, r.At, r.Last}
			}
		}
		return out, err
	}))

// Evidence shows what stands behind an agent's figures in one file.
var Evidence = declare("evidence", Reader, "List the figures that an agent wrote into a text file, document or workbook, each with its place and its evidence.",
	inWorkspace(func(_ context.Context, w *workspace, in OneFile) (out FileEvidence, err error) {
		if out.File, err = w.session.inProject(w.Project, in.File); err != nil {
			return out, err
		}
		if !holdsFigures(out.File) {
			return out, problem.New("not_checked", "%s: tieout does not check the figures of this kind of file", in.File).
				WithHint("name a Markdown, text, HTML, CSV, Word, PowerPoint or Excel file")
		}
		projects, err := watchedProjects(w.session.Home, w.store)
		if err != nil {
			return out, err
		}
		if protects(projects, w.Path(out.File)) || protects(projects, disk.FollowLinks(w.Path(out.File))) {
			return out, problem.New("protected", "%s is protected, so tieout keeps nothing of its contents", in.File)
		}
		data, err := disk.Read(w.Path(out.File))
		if err != nil {
			return out, problem.InFile(in.File, err)
		}
		out.SHA256 = blob.Hash(data)
		figures, err := w.evidenceOf(&out, data)
		at, units := 0, 0
		count := func(to int) int { // figures are in order, so the text is gone through once
			for _, r := range out.Text[min(at, to, len(out.Text)):min(to, len(out.Text))] {
				units += utf16.RuneLen(r)
			}
			at = max(at, to)
			return units
		}
		for _, f := range figures {
			out.Figures = append(out.Figures, EvidenceFigure{f, count(f.Start), count(f.End)})
		}
		return out, err
	}))

// evidenceOf lays the stored verdicts over a file as it is now.
func (w *workspace) evidenceOf(out *FileEvidence, data []byte) ([]proof.Figure, error) {
	verdicts, err := w.session.verdicts(w.ID)
	if err != nil {
		return nil, err
	}
	if office.IsWorkbook(out.File) {
		workbook, err := verdicts.Workbooks.Get(out.File)
		if err != nil {
			return nil, err
		}
		out.Checked, out.Conversation, out.Changed = workbook.At, workbook.Conversation, workbook.SHA256 != "" && workbook.SHA256 != out.SHA256
		entered, err := enteredIn(verdicts)
		if err != nil {
			return nil, err
		}
		source, _, err := readSource(out.File, data, 0)
		if err != nil {
			return nil, problem.InFile(out.File, err)
		}
		workbook.Present = proof.NewTracer(source, entered).All()
		return figuresIn(workbook), nil
	}
	if markup.Reads(out.File) {
		if len(data) > proof.MaxText {
			return nil, problem.New("too_large", "%s is larger than the %d MB of text that tieout checks", out.File, proof.MaxText>>20)
		}
		out.Text = textfile.Decode(data)
	}
	checked, err := verdicts.Texts.Get(out.File)
	out.Checked, out.Conversation, out.Changed = checked.At, checked.Conversation, checked.SHA256 != "" && checked.SHA256 != out.SHA256
	if err != nil || !out.Changed {
		return checked.Figures, err
	}
	text, err := readFigures(out.File, data)
	if err != nil {
		return nil, problem.InFile(out.File, err)
	}
	return text.Carry(checked.Figures), nil
}
