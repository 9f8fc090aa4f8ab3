package ops

import (
	"cmp"
	"context"
	"slices"

	"github.com/tieout/tieout/internal/approval"
	"github.com/tieout/tieout/internal/project"
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/store"
	"github.com/tieout/tieout/internal/ties"
)

// Item is one thing that waits for the owner.
type Item struct {
	// Kind is, most urgent first: problem, history, interrupted, watch_failed, watch_missed, change_stands, source_edited,
	// release, links, the kind of any other proposal, instructions_changed, made, held, questions, author_unknown, guard_limit or missing.
	Kind    string          `json:"kind"`
	Project project.Project `json:"project"`
	// ID and State are set for a proposal.
	ID      string         `json:"id,omitempty"`
	State   approval.State `json:"state,omitempty"`
	Summary string         `json:"summary"`
	// Next is the command to run in the project, without "tieout".
	Next string `json:"next"`
}

var urgency = []string{"problem", string(historyKind), string(approval.Interrupted), watchFailed, watchMissed, changeStands, sourceEdited, string(releaseKind), string(linksKind), otherKinds, Held, "questions", authorUnknown, guardLimit, "missing"}

const otherKinds = "*"

func (i Item) rank() int {
	if at := slices.Index(urgency, i.Kind); at >= 0 {
		return at
	}
	return slices.Index(urgency, otherKinds)
}

// Items is the inbox.
type Items struct {
	Items []Item `json:"items"`
}

// Inbox lists what waits for the owner.
var Inbox = declare("inbox", Reader, "List everything that waits for the owner, in all projects, most urgent first.",
	func(ctx context.Context, s *Session, _ None) (out Items, err error) {
		st, projects, err := s.allProjects(ctx)
		if err != nil {
			return out, err
		}
		defer func() { _ = st.Close() }()
		for _, p := range projects {
			items, err := s.waitingIn(ctx, st, p)
			if err != nil { // one broken project must not hide the others
				items = []Item{{Kind: "problem", Project: p, Summary: err.Error(), Next: "doctor"}}
			}
			out.Items = append(out.Items, items...)
		}
		slices.SortStableFunc(out.Items, func(a, b Item) int { return cmp.Compare(a.rank(), b.rank()) })
		return out, nil
	})

// allProjects opens the store and lists its projects, after noticing whether
// the one that the caller stands in has moved.
func (s *Session) allProjects(ctx context.Context) (*store.Store, []project.Project, error) {
	if w, err := s.open(ctx); err == nil {
		w.close()
	}
	st, err := s.openStore(ctx)
	if err != nil {
		return nil, nil, err
	}
	rows, err := st.Projects()
	if err != nil {
		_ = st.Close()
		return nil, nil, err
	}
	projects := make([]project.Project, len(rows))
	for i, row := range rows {
		projects[i] = project.Project{ID: row.ID, Root: row.Path}
	}
	return st, projects, nil
}

// recoverIn opens a project, and so recovers it, if its journal says that it needs that.
func (s *Session) recoverIn(ctx context.Context, st *store.Store, p project.Project) error {
	cutShort, err := st.Proposals(p.ID, string(approval.Publishing))
	if err != nil || len(cutShort) == 0 || !p.Present() {
		return err
	}
	w, err := s.openAt(ctx, p.Root)
	if err == nil {
		w.close()
	}
	return err
}

// waitingIn reads none of the project's documents, so questions and held figures
// are as of the last command that saved its links.
func (s *Session) waitingIn(ctx context.Context, st *store.Store, p project.Project) ([]Item, error) {
	if err := s.recoverIn(ctx, st, p); err != nil {
		return nil, err
	}
	open, err := approval.List(st.Tx, p.ID, approval.Waiting, approval.Interrupted, approval.Publishing)
	if err != nil {
		return nil, err
	}
	items, err := watchItems(st.Tx, p)
	if err != nil {
		return nil, err
	}
	if !p.Present() {
		if len(open) == 0 {
			return items, nil
		}
		summary := "this folder has gone, with " + say.Count(len(open), "proposal") + " waiting; if it has moved, run any tieout command there"
		return append(items, Item{Kind: "missing", Project: p, Summary: summary}), nil
	}
	w := &workspace{Project: p, session: s, store: st}
	h, _, err := w.history(ctx)
	if err != nil {
		return nil, err
	}
	if err := unreviewed(h); err != nil {
		items = append(items, Item{Kind: string(historyKind), Project: p, Summary: err.Error(), Next: "log review"})
	}
	if _, err := project.ReadSettings(p.Root); err != nil {
		items = append(items, Item{Kind: "problem", Project: p, Summary: err.Error(), Next: "check"})
	}
	for _, proposal := range open {
		if proposal.Kind == historyKind {
			continue // the item above stands for it, for as long as it is needed
		}
		h := headerOf(proposal)
		item := Item{Kind: string(proposal.Kind), Project: p, ID: h.ID, State: h.State, Summary: h.Summary, Next: "approve " + h.ID}
		if h.State == approval.Interrupted {
			item.Kind, item.Next = string(h.State), "show "+h.ID
		}
		if h.Note != "" {
			item.Summary += "; " + h.Note
		}
		items = append(items, item)
	}
	reported, err := w.tripwireItems()
	if items = append(items, reported...); err != nil {
		return nil, err
	}
	reported, err = w.roomItems(h)
	if items = append(items, reported...); err != nil {
		return nil, err
	}
	var book ties.Book
	row, err := st.LinksNamed(p.ID, bookRow)
	if err == nil && row != nil {
		err = decodeRow(bookRow, row, &book)
	}
	if book.Held > 0 {
		items = append(items, Item{Kind: Held, Project: p, Summary: say.Count(book.Held, "figure") + " held", Next: "held"})
	}
	if n := len(book.Questions); n > 0 {
		items = append(items, Item{Kind: "questions", Project: p, Summary: say.Count(n, "question") + " about links", Next: "questions"})
	}
	return items, err
}
