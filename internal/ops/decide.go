package ops

import (
	"context"

	"github.com/tieout/tieout/internal/approval"
	"github.com/tieout/tieout/internal/store"
)

// Decision is the owner's word on a proposal.
type Decision struct {
	ID string `json:"id"`
	// Digest, if given, must be the proposal's: it is what the owner was shown.
	Digest string `json:"digest,omitempty"`
	// Acknowledge says that the owner has read the findings marked "read first".
	Acknowledge bool `json:"acknowledge,omitempty"`
}

// deciding makes an operation that gives a verdict. It is the only source of an
// approval.Request, so nothing is decided for a lesser role even if an operation
// were declared with the wrong one.
func deciding(verdict approval.Verdict, carryOut func(*workspace, context.Context, approval.Proposal, approval.Request) (Proposal, error)) func(context.Context, *Session, Decision) (Proposal, error) {
	return inWorkspace(func(ctx context.Context, w *workspace, in Decision) (out Proposal, err error) {
		if err := w.session.require(Owner, "a decision"); err != nil {
			return out, err
		}
		p, err := approval.Get(w.store.Tx, w.ID, in.ID)
		if err == nil {
			_, err = proposalOf(p)
		}
		request := approval.Request{Verdict: verdict, Digest: in.Digest, Acknowledge: in.Acknowledge, By: w.session.Caller, At: w.session.signedAt()}
		if err == nil {
			err = p.Allows(request)
		}
		var before approval.History
		if err == nil {
			before, request.Ring, err = w.history(ctx)
		}
		if err == nil && verdict == approval.Approve && p.Kind == releaseKind {
			err = unreviewed(before)
		}
		if err == nil && request.NeedsSigner() {
			request.Signer, err = w.session.signer(request.Ring, "")
		}
		if err != nil {
			return out, err
		}
		out, err = carryOut(w, ctx, p, request)
		w.grown = err == nil
		// Noting the end of a history that is in doubt would wipe out the evidence.
		if len(before.Faults) == 0 || p.Kind == historyKind && w.isSound(ctx) {
			w.session.witness(w.store.Tx, w.Project, request.Ring)
		}
		return out, err
	})
}

func (w *workspace) isSound(ctx context.Context) bool {
	h, _, err := w.history(ctx)
	return err == nil && len(h.Faults) == 0
}

// Approve carries out a proposal.
var Approve = declare("approve", Owner, "Approve a proposal, once: publish a release's files, apply a batch of rulings on links, or settle any other matter that waits.",
	deciding(approval.Approve, func(w *workspace, ctx context.Context, p approval.Proposal, request approval.Request) (Proposal, error) {
		switch p.Kind {
		case linksKind:
			return w.applyRulings(ctx, p, request)
		case historyKind:
			return w.acceptHistory(ctx, p, request)
		}
		if kind, isMatter := matterKindOf(p.Kind); isMatter {
			return kind.approve(ctx, w, p, request)
		}
		return w.publish(ctx, p, request)
	}))

// Reject turns a proposal down.
var Reject = declare("reject", Owner, "Turn down a waiting proposal, or close an interrupted release. No file is touched.",
	deciding(approval.Reject, func(w *workspace, ctx context.Context, p approval.Proposal, request approval.Request) (Proposal, error) {
		if err := w.store.Update(ctx, func(tx store.Tx) error { return approval.Decide(tx, &p, request, approval.Rejected) }); err != nil {
			return Proposal{}, err
		}
		return proposalOf(p)
	}))
