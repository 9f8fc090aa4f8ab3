package ops

import (
	"context"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/blob"
	"github.com/tieout/tieout/internal/evidence"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/proof"
)

// ScoreInput says which run to score.
type ScoreInput struct {
	// Conversation, if given, is the host's id for the only chat that counts.
	Conversation string `json:"conversation,omitempty"`
}

// RunScore is how well an agent's work in a project stood up.
type RunScore struct {
	// Score is from 0 to 1, the product of the parts' scores. It is nil if there was nothing to judge.
	Score *float64     `json:"score"`
	Parts []proof.Part `json:"parts"`
	// Files are those that the agent wrote figures into.
	Files []ScoredFile `json:"files"`
	Decks []ScoredDeck `json:"decks"`
	// FalseClaims say what was wrong with each false claim about a file.
	FalseClaims   []string `json:"false_claims"`
	Conversations []string `json:"conversations"`
}

// ScoredFile is one file's share in a score.
type ScoredFile struct {
	File string `json:"file"`
	// Counted is false for a file that has gone, or that someone has changed since it was checked.
	Counted     bool `json:"counted"`
	Figures     int  `json:"figures"`
	NotVerified int  `json:"not_verified"`
}

// Score is for whoever evaluates an agent, so the agent's own role does not reach it.
var Score = declare("score", Owner, "Score an agent's work in the project from 0 to 1, by the evidence for its figures, the truth of its claims about files and the layout of its decks.",
	inWorkspace(func(ctx context.Context, w *workspace, in ScoreInput) (out RunScore, err error) {
		run, err := w.runOf(in.Conversation)
		if err != nil {
			return out, err
		}
		out = run.RunScore
		decks, makers, err := w.scoreDecks(ctx, in.Conversation)
		if err != nil {
			return out, err
		}
		out.Decks, out.Conversations = decks, slices.Compact(slices.Sorted(slices.Values(append(makers, out.Conversations...))))
		faulty := slices.DeleteFunc(slices.Clone(decks), func(d ScoredDeck) bool { return d.Faults == 0 })
		if in.Conversation != "" && len(out.Conversations) == 0 {
			return out, problem.New("not_found", "nothing that conversation %q wrote or said was checked in this project", in.Conversation).
				WithHint("see those that were with: tieout score")
		}
		out.Parts = []proof.Part{proof.FiguresPart(run.figures), proof.ClaimsPart(run.claims, len(out.FalseClaims)), proof.LayoutPart(len(decks), len(faulty))}
		out.Score = proof.Score(out.Parts...)
		return out, nil
	}))

// agentRun gathers the stored verdicts that a score is made from.
type agentRun struct {
	RunScore
	figures []proof.Figure
	claims  int
}

func (w *workspace) runOf(conversation string) (run agentRun, err error) {
	verdicts, err := w.session.verdicts(w.ID)
	if err != nil {
		return run, err
	}
	counts := func(id string) bool {
		if conversation != "" && id != conversation {
			return false
		}
		run.Conversations = append(run.Conversations, id)
		return true
	}
	written, err := writtenIn(verdicts)
	if err != nil {
		return run, err
	}
	waiting, err := w.waitingHashes()
	if err != nil {
		return run, err
	}
	for _, text := range written {
		if len(text.Figures) == 0 || !counts(text.Conversation) {
			continue
		}
		onDisk, _ := blob.HashFile(w.Path(text.File)) // one that cannot be read is not counted
		part := proof.FiguresPart(text.Figures)
		file := ScoredFile{text.File, onDisk == text.SHA256 || waiting[text.SHA256], part.Judged, part.Failed}
		if run.Files = append(run.Files, file); file.Counted {
			run.figures = append(run.figures, text.Figures...)
		}
	}
	replies, err := verdicts.Replies.All()
	for _, r := range replies {
		if counts(r.Conversation) {
			run.figures, run.claims, run.FalseClaims = append(run.figures, r.Figures...), run.claims+r.Claims, append(run.FalseClaims, r.Faults...)
		}
	}
	run.Conversations = slices.Compact(slices.Sorted(slices.Values(run.Conversations)))
	return run, err
}

// waitingHashes marks the contents that wait for the owner's approval.
func (w *workspace) waitingHashes() (map[string]bool, error) {
	waiting, err := waitingSteps(w.store, w.ID)
	hashes := map[string]bool{}
	for _, step := range waiting {
		hashes[step.New] = true
	}
	return hashes, err
}

// writtenIn returns every file that agents wrote figures into, by name. A CSV file counts as the workbook that it is.
func writtenIn(verdicts evidence.Verdicts) ([]evidence.Text, error) {
	texts, err := verdicts.Texts.All()
	if err != nil {
		return nil, err
	}
	texts = slices.DeleteFunc(texts, func(t evidence.Text) bool { return verdicts.Workbooks.Has(t.File) })
	workbooks, err := verdicts.Workbooks.All()
	for _, workbook := range workbooks {
		texts = append(texts, evidence.Text{File: workbook.File, SHA256: workbook.SHA256, Conversation: workbook.Conversation, Figures: figuresIn(workbook)})
	}
	slices.SortFunc(texts, func(a, b evidence.Text) int { return strings.Compare(a.File, b.File) })
	return texts, err
}

// figuresIn returns the numbers that agents entered and that a workbook had at its last change.
func figuresIn(workbook evidence.Workbook) []proof.Figure {
	var figures []proof.Figure
	for _, cell := range workbook.Present {
		figures = append(figures, proof.AsFigure(cell))
	}
	return figures
}
