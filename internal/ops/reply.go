package ops

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/tieout/tieout/internal/blob"
	"github.com/tieout/tieout/internal/evidence"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/proof"
	"github.com/tieout/tieout/internal/proof/claims"
	"github.com/tieout/tieout/internal/proof/markup"
	"github.com/tieout/tieout/internal/release"
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/source"
)

// checkReply checks a final reply's figures and claims, and the files of its turn.
// A conversation that has not come to a project is left alone.
func checkReply(ctx context.Context, f *follower) error {
	if f.project.ID == "" || !f.CanSendBack && !f.CanAddFooter {
		return nil
	}
	if err := f.loadRules(ctx); err != nil {
		if f.CanAddFooter {
			f.Footer = append(f.Footer, proof.Prefix+"This reply was not checked: "+problem.From(err).Message+".")
		}
		return err
	}
	x := &examiner{follower: f}
	changes := f.changesTo()
	setting := proof.Setting{Question: f.lastTurn().Question, Changed: slices.Collect(maps.Keys(changes)), Researched: f.hasResearched()}
	text := proof.ReadReply(markup.Markdown(f.Text[:min(len(f.Text), proof.MaxText)]), setting)
	said := text.Claims()
	verdict := proof.Verdict{Figures: x.check(text), AllSourced: said.AllSourced}
	errFiles := errors.Join(x.checkTurn(&verdict, changes, text.AboutCode()), x.addStaged(ctx, &verdict, changes))
	var errClaims error
	if len(said.Claims) > 0 {
		verdict.Faults, verdict.Account, errClaims = f.checkClaims(ctx, said, changes)
	}
	if err := cmp.Or(errFiles, errClaims); err != nil {
		verdict.Gaps = append(verdict.Gaps, "Not all of it could be checked: "+say.Clip(problem.From(err).Message, 200)+".")
	}
	if len(f.Text) > proof.MaxText {
		verdict.Gaps = append(verdict.Gaps, fmt.Sprintf("Only the first %d MB of the reply was checked.", proof.MaxText>>20))
	}
	request := verdict.Request()
	if request != "" && x.opened != nil && x.opened.Shortened {
		verdict.Gaps = append(verdict.Gaps, "The earliest things that the agent read are no longer kept.")
	}
	if f.CanSendBack && request != "" {
		f.SendBack = append(f.SendBack, request)
		return errors.Join(errFiles, errClaims)
	}
	if !f.CanAddFooter {
		return errors.Join(errFiles, errClaims)
	}
	if line := verdict.Line(); line != "" {
		f.Footer = append(f.Footer, line)
	}
	return errors.Join(errFiles, errClaims, f.keepVerdict(verdict, said))
}

func (f *follower) lastTurn() (turn evidence.Event) {
	for _, e := range f.journal {
		if e.Turn {
			turn = e
		}
	}
	return turn
}

// checkTurn checks again the files that were written in this turn, as the agent may
// have read their sources since. A reply that vouches for all its numbers answers for earlier turns too.
func (x *examiner) checkTurn(verdict *proof.Verdict, changes map[string][]evidence.Event, aboutCode bool) error {
	const most = 30
	var failures []error
	turn, skipped := x.lastTurn().At, 0
	for _, name := range slices.Sorted(maps.Keys(changes)) {
		events := changes[name]
		last := events[len(events)-1]
		if !isChecked(name) || last.Change == "deleted" || last.Fetched || last.At.Before(turn) && !verdict.AllSourced {
			continue
		}
		if protects(x.watched, last.Path()) {
			if verdict.AllSourced {
				verdict.Gaps = append(verdict.Gaps, "The numbers in "+name+" were not checked, as it is protected.")
			}
			continue
		}
		if len(verdict.Files) == most {
			skipped++
			continue
		}
		before := events[0].Before
		if source.IsSource(name) {
			before = last.After // its new numbers were found when it changed; any since are someone else's
			last.Fetched = true
		}
		written, err := x.checkFile(before, last)
		if failures = append(failures, err); !aboutCode || claims.KindOf(name) != claims.CSV {
			verdict.Files = append(verdict.Files, written)
		}
	}
	if skipped > 0 && !aboutCode {
		verdict.Gaps = append(verdict.Gaps, "The figures of "+say.Count(skipped, "more file")+" were not checked.")
	}
	return errors.Join(failures...)
}

// addStaged adds the workbooks that the conversation has staged with tieout's own tools, which no tripwire sees.
func (x *examiner) addStaged(ctx context.Context, verdict *proof.Verdict, changes map[string][]evidence.Event) error {
	turn := x.lastTurn().At
	if !slices.ContainsFunc(x.journal, func(e evidence.Event) bool { return e.Staged && (verdict.AllSourced || !e.At.Before(turn)) }) {
		return nil
	}
	st, err := x.store(ctx)
	if err != nil {
		return err
	}
	waiting, errWaiting := waitingSteps(st, x.project.ID)
	workbooks, errWorkbooks := x.verdicts().Workbooks.All()
	for _, workbook := range workbooks {
		isCurrent := slices.ContainsFunc(waiting, func(s release.Step) bool { return s.Path == workbook.File })
		if hash, _ := blob.HashFile(x.project.Path(workbook.File)); hash == workbook.SHA256 { // it may have been approved by now
			isCurrent = true
		}
		if isCurrent && workbook.Conversation == x.conversation.ID && changes[workbook.File] == nil && (verdict.AllSourced || !workbook.At.Before(turn)) {
			verdict.Files = append(verdict.Files, proof.Written{File: workbook.File, Figures: figuresIn(workbook)})
		}
	}
	return errors.Join(errWaiting, errWorkbooks)
}

// keepVerdict adds a reply that the owner was given to what the run is scored on.
func (f *follower) keepVerdict(verdict proof.Verdict, said claims.Reply) error {
	const mostFigures = 20_000
	if len(verdict.Figures)+len(said.Claims) == 0 {
		return nil
	}
	shelf := f.verdicts().Replies
	replies, err := shelf.Get(f.conversation.ID)
	if err != nil {
		return err
	}
	// If some must go, those that are not verified stay.
	replies.Conversation, replies.Figures = f.conversation.ID, proof.Worst(append(replies.Figures, verdict.Figures...), mostFigures)
	replies.Claims, replies.Faults = replies.Claims+len(said.Claims), append(replies.Faults, verdict.Faults...)
	if len(verdict.Figures) > 0 {
		replies.Last, replies.At = proof.Worst(verdict.Figures, mostFigures), now()
	}
	return shelf.Put(f.conversation.ID, replies)
}
