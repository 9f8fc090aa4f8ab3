package kanban

import (
	"fmt"
	"slices"

	"github.com/tieout/tieout/internal/artifact"
	"github.com/tieout/tieout/internal/blob"
	"github.com/tieout/tieout/internal/hermes"
	"github.com/tieout/tieout/internal/store"
)

// Submission is a card's work as it is put up for approval. Its JSON is stored, and is what a decision's digest covers.
type Submission struct {
	Board string `json:"board"`
	Card  string `json:"card"`
	Title string `json:"title"`
	Body  string `json:"body"`
	Handoff
	Files []File `json:"files"`

	Implementer string `json:"implementer"`
	// Reviewer is the profile to which the card is delegated, if it is.
	Reviewer string `json:"reviewer,omitempty"`
	// Round counts the card's submissions from 1, and Run is 0 for one that no worker made.
	Round    int   `json:"round"`
	Run      int64 `json:"run"`
	Revision int   `json:"policy_revision"`

	Evidence Evidence `json:"evidence"`
	// Database and Artifacts say where the card and the artifact store are, so that any process can look again.
	Database  string `json:"database"`
	Artifacts string `json:"artifacts"`
}

// Evidence is what tieout found out about a submission.
type Evidence struct {
	Lines []string `json:"lines"`
	// Doubtful says that something in it speaks against approval.
	Doubtful bool `json:"doubtful"`
}

// File is a file to which a submission is bound.
type File struct {
	Name   string `json:"name"`
	Path   string `json:"path"`
	SHA256 string `json:"sha256"`
	// Attachment or Artifact is its id, unless it is a file that the worker only named.
	Attachment int64  `json:"attachment,omitempty"`
	Artifact   string `json:"artifact,omitempty"`
	// Given says that a person put it there, so that its figures are not the worker's.
	Given bool `json:"given,omitempty"`
}

// AwaitsReview reports whether a card is in review, or in the hands of a reviewer, which may be "".
// Hermes makes a card ready, or in the end blocks it, when its reviewer fails.
func (c Card) AwaitsReview(reviewer string) bool {
	return c.Status == Review || reviewer != "" && c.Holder == reviewer && slices.Contains([]string{Ready, Running, Blocked}, c.Status)
}

// Outdated says how the card now differs from what was submitted, or returns "".
func (s Submission) Outdated() (string, error) {
	db, err := hermes.OpenReadOnly(s.Database)
	if err != nil {
		return "", fmt.Errorf("the board %s cannot be read: %w", s.Board, err)
	}
	defer db.Close()
	cards, err := (&Board{}).cards(db, "id = ?", s.Card)
	if err != nil || len(cards) == 0 {
		return "the card has been deleted", err
	}
	switch c := cards[0]; {
	case c.Title != s.Title || Text(c.Body) != s.Body:
		return "its title or description has changed", nil
	case Text(c.Result) != s.Result:
		return "its result has changed", nil
	case c.Status == Done:
		return "it was completed from outside", nil
	case !c.AwaitsReview(s.Reviewer):
		return "it has moved to " + c.Status, nil
	}
	return s.changedFile(db)
}

func (s Submission) changedFile(board store.Querier) (string, error) {
	attached, err := attachments(board, "task_id = ?", s.Card)
	if err != nil {
		return "", err
	}
	for _, a := range attached {
		if !slices.ContainsFunc(s.Files, func(f File) bool { return f.Attachment == a.ID }) {
			return a.Filename + " has been attached", nil
		}
	}
	artifacts, err := artifact.Open(artifact.Settings{Root: s.Artifacts})
	if err != nil {
		return "", err
	}
	defer artifacts.Close()
	for _, f := range s.Files {
		path := f.Path
		if f.Artifact != "" {
			current, _ := artifacts.Get(f.Artifact) // one that was deleted has no path
			path = current.Path
		} else if f.Attachment != 0 && !slices.ContainsFunc(attached, func(a Attachment) bool { return a.ID == f.Attachment }) {
			path = ""
		}
		if hash, _ := blob.HashFile(path); hash != f.SHA256 {
			return f.Name + " has changed or gone", nil
		}
	}
	return "", nil
}
