package ops

import (
	"context"
	"slices"

	"github.com/tieout/tieout/internal/approval"
	"github.com/tieout/tieout/internal/store"
)

// matterKinds lists the kinds of proposal that change only tieout's own state
// and need no view of their own. Every way in shows them from their sections.
func matterKinds() []matterKind {
	return []matterKind{
		rulesMatter(),
		memoryMatter(), sourceMatter(), instructionsMatter(), madeMatter(),
		signoffMatter(), testLinksMatter(), boardImportMatter(),
		cardMatter(), pruneMatter(),
	}
}

// Matter is a proposal of one of the matterKinds.
type Matter struct {
	Header
	Kind     approval.Kind `json:"kind"`
	Sections []Section     `json:"sections"`
}

// Section is one part of what the owner is shown of a Matter.
type Section struct {
	Title string `json:"title"`
	// Text may have several lines.
	Text  string       `json:"text"`
	Style SectionStyle `json:"style"`
}

// SectionStyle says how a section's text is set.
type SectionStyle string

// The styles of a section.
const (
	Prose SectionStyle = "prose"
	// Verbatim keeps its lines and spaces.
	Verbatim SectionStyle = "verbatim"
	// Diff is a unified diff.
	Diff    SectionStyle = "diff"
	Warning SectionStyle = "warning"
)

// effect is what approving a matter does, in the transaction that records the decision.
type effect func(tx store.Tx, approved approval.Proposal) error

type matterKind struct {
	kind    approval.Kind
	show    func(approval.Proposal) ([]Section, error)
	prepare func(context.Context, *workspace, approval.Proposal) (effect, error)
}

// declareMatter makes a kind whose proposals have a Body, which is stored as JSON.
//
// show must depend on the body alone, so that the digest covers all that the
// owner sees. prepare runs before the decision is recorded, and refuses if the
// facts in the body no longer hold. It may be nil, and so may its effect.
func declareMatter[Body any](kind approval.Kind, show func(Body) []Section, prepare func(context.Context, *workspace, Body) (effect, error)) matterKind {
	return matterKind{
		kind: kind,
		show: func(p approval.Proposal) ([]Section, error) {
			body, err := bodyOf[Body](p)
			if err != nil {
				return nil, err
			}
			return show(body), nil
		},
		prepare: func(ctx context.Context, w *workspace, p approval.Proposal) (effect, error) {
			body, err := bodyOf[Body](p)
			if err != nil || prepare == nil {
				return nil, err
			}
			return prepare(ctx, w, body)
		},
	}
}

func matterKindOf(kind approval.Kind) (matterKind, bool) {
	kinds := matterKinds()
	if i := slices.IndexFunc(kinds, func(k matterKind) bool { return k.kind == kind }); i >= 0 {
		return kinds[i], true
	}
	return matterKind{}, false
}

func (k matterKind) matterOf(p approval.Proposal) (*Matter, error) {
	sections, err := k.show(p)
	return &Matter{headerOf(p), p.Kind, sections}, err
}

func (k matterKind) approve(ctx context.Context, w *workspace, p approval.Proposal, request approval.Request) (Proposal, error) {
	apply, err := k.prepare(ctx, w, p)
	if err != nil {
		return Proposal{}, err
	}
	err = w.store.Update(ctx, func(tx store.Tx) error {
		if err := approval.Decide(tx, &p, request, approval.Applied); err != nil || apply == nil {
			return err
		}
		return apply(tx, p)
	})
	if err != nil {
		return Proposal{}, err
	}
	return proposalOf(p)
}

// proposeMatter puts a matter in the owner's inbox.
func (w *workspace) proposeMatter(ctx context.Context, kind approval.Kind, summary string, body any) (out Proposal, err error) {
	err = w.store.Update(ctx, func(tx store.Tx) error {
		p, err := w.propose(tx, kind, summary, body, nil)
		if err == nil {
			out, err = proposalOf(p)
		}
		return err
	})
	return out, err
}

// approvedMatter is a matter's body, with the decision that approved it.
type approvedMatter[Body any] struct {
	ID       string
	Body     Body
	Decision approval.Decision
	Proposal Header
}

// approvedMatters returns, oldest first, the matters of one kind that the
// history really approves. State that is read this way cannot be forged by
// writing a row, once the owner has a key.
func approvedMatters[Body any](ctx context.Context, w *workspace, kind approval.Kind) ([]approvedMatter[Body], error) {
	h, _, err := w.history(ctx)
	if err != nil {
		return nil, err
	}
	return approvedIn[Body](h, kind)
}

// approvedIn is approvedMatters for a history that has been audited already.
func approvedIn[Body any](h approval.History, kind approval.Kind) ([]approvedMatter[Body], error) {
	var approved []approvedMatter[Body]
	for _, entry := range h.Entries {
		decision := entry.Statement.Predicate
		if entry.Doubt != "" || decision.Kind != kind || decision.Verdict != approval.Approve {
			continue
		}
		p := h.ProposalOf(entry)
		body, err := bodyOf[Body](p)
		if err != nil {
			return nil, err
		}
		approved = append(approved, approvedMatter[Body]{p.ID, body, decision, headerOf(p)})
	}
	return approved, nil
}
