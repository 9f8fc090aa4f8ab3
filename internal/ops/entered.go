package ops

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tieout/tieout/internal/evidence"
	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/proof"
	"github.com/tieout/tieout/internal/refresh"
	"github.com/tieout/tieout/internal/release"
	"github.com/tieout/tieout/internal/ties"
)

func (s *Session) verdicts(project string) (evidence.Verdicts, error) {
	home, err := s.home()
	return evidence.VerdictsOf(home, project), err
}

// traceEntries lets the sources' facts say which of their numbers an agent entered.
func (w *workspace) traceEntries(sources []ties.SourceFile) error {
	if w.store == nil {
		return nil
	}
	verdicts, err := w.session.verdicts(w.ID)
	if err != nil {
		return err
	}
	entered, err := enteredIn(verdicts)
	for _, s := range sources {
		if s.Facts != nil && len(entered) > 0 {
			s.Facts.Entered = proof.NewTracer(s.Facts, entered).Entries
		}
	}
	return err
}

// stagedWorkbook is a workbook that tieout has built from what its caller gave it.
type stagedWorkbook struct {
	File string
	// Before is nil for a new file.
	Before, After []byte
	// Tied are the cells that were copied from a source, and Estimates those that the caller says are its guesses.
	Tied, Estimates []fact.Ref
}

// enterNumbers judges the numbers that an agent has typed into a workbook by what its
// conversation has read, and stores the verdicts. It must run before a release's
// findings are worked out. With no hooks nothing is known to have been read.
func (w *workspace) enterNumbers(staged stagedWorkbook) ([]fact.Entry, error) {
	if w.session.Role == Owner && w.session.Bounds == nil {
		return nil, nil
	}
	home, err := w.session.home()
	if err != nil {
		return nil, err
	}
	conversation := evidence.Calling(home, w.ID, time.Now())
	if conversation == nil {
		conversation = evidence.Open(home, w.session.Caller.Name, time.Now())
	} else if _, err := conversation.Note(evidence.Event{Project: w.Project, Staged: true}); err != nil {
		return nil, err
	}
	x := &examiner{follower: &follower{home: home, conversation: conversation, project: w.Project}}
	return x.checkCells(staged, false)
}

// enteredFindings has a finding for each entry, whether or not a figure rests on it.
func enteredFindings(entries []fact.Entry) []refresh.Finding {
	findings := make([]refresh.Finding, len(entries))
	for i, e := range entries {
		findings[i] = refresh.OfEntry(e, refresh.ReadFirst)
	}
	return findings
}

// enteredIn returns what agents have entered, by the name of the workbook.
func enteredIn(verdicts evidence.Verdicts) (map[string]proof.Entries, error) {
	workbooks, err := verdicts.Workbooks.All()
	entered := map[string]proof.Entries{}
	for _, workbook := range workbooks {
		entered[workbook.File] = workbook.Entries
	}
	return entered, err
}

// enteredAfter has the findings about entered numbers for a release that ties its figures to other cells, as a roll does.
func (r *reading) enteredAfter(ctx context.Context, body releaseBody) ([]refresh.Finding, error) {
	if !slices.ContainsFunc(r.Facts.Sources, func(s *fact.Source) bool { return s.Entered != nil }) {
		return nil, nil
	}
	// The links are moved in a copy, as they stay where they are until the release is approved.
	book := &ties.Book{Dismissed: r.Dismissed}
	if err := r.moveLinks(book, body); err != nil {
		return nil, err
	}
	after, err := r.previewOf(body).readWith(ctx, book)
	if err != nil {
		return nil, err
	}
	return refresh.Entered(after.Pack, body.files()), nil
}

// unverifiedIn lists the figures with no evidence that an agent wrote into the files of a release.
func (w *workspace) unverifiedIn(body releaseBody) ([]Section, error) {
	const most = 40
	verdicts, err := w.session.verdicts(w.ID)
	if err != nil {
		return nil, err
	}
	written, err := writtenIn(verdicts)
	var lines []string
	for _, text := range written {
		if !slices.ContainsFunc(body.Plan.Steps, func(s release.Step) bool { return s.New == text.SHA256 }) {
			continue
		}
		for _, f := range text.Figures {
			if f.Status == fact.NotVerified {
				lines = append(lines, fmt.Sprintf("%s: %s (%s)", strings.TrimSuffix(text.File+", "+f.Where, ", "), f.Text, f.Context))
			}
		}
	}
	if len(lines) > most {
		lines = append(lines[:most], fmt.Sprintf("and %d more", len(lines)-most))
	}
	if lines == nil {
		return nil, err
	}
	return []Section{{"Written by an agent, and not verified", strings.Join(lines, "\n"), Warning}}, err
}
