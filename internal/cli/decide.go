package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tieout/tieout/internal/ops"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/refresh"
)

// ownerCommand gives a command that decides something the flags that skip its question and unlock the key.
func (a *app) ownerCommand(c *cobra.Command) *cobra.Command {
	c.Flags().BoolVarP(&a.yes, "yes", "y", false, "do not ask; it never replaces the owner's key")
	return a.keyFlags(c)
}

// ask prints a question and returns the line that is typed; ok is false at the end of input.
func (a *app) ask(question string) (answer string, ok bool) {
	a.out.write(bold(question), plain(" "))
	_ = a.out.flush() // a failure to write shows at the last flush
	line, err := a.keyboard.ReadString('\n')
	return strings.ToLower(strings.TrimSpace(line)), err == nil
}

func (a *app) agrees(question string) bool {
	answer, _ := a.ask(question + " [y/N]")
	return answer == "y" || answer == "yes"
}

// confirm shows a proposal and asks. With nobody to ask, it fails and names the
// command that would go ahead.
func (a *app) confirm(ctx context.Context, p ops.Proposal, question, unattended string) error {
	h := p.Header()
	if !h.Open() {
		return nil // the operation will say why nothing can be decided
	}
	asking := !a.yes && a.keyboard != nil
	if asking || !a.json {
		a.showProposal(p)
	}
	switch err := a.canSign(ctx); {
	case err != nil:
		return problem.From(err).WithHint("%s waits in the inbox; the owner can decide it with: tieout serve", h.ID)
	case a.yes:
		return nil
	case !asking:
		return problem.New("needs_confirmation", "%s waits for the owner, and there is no terminal to ask on", h.ID).
			WithHint("if you are the owner: tieout %s", unattended)
	}
	if a.out.line(); !a.agrees(question) {
		return problem.New("cancelled", "nothing was done")
	}
	return nil
}

// approveShown asks about a proposal and approves exactly what was shown.
func (a *app) approveShown(ctx context.Context, p ops.Proposal, acknowledge bool) (ops.Proposal, error) {
	h, question := p.Header(), "Go ahead?"
	unattended := "approve " + h.ID + " --yes"
	if p.Release != nil {
		question = "Write these files?"
		readFirst := slices.ContainsFunc(p.Release.Findings, func(f refresh.Finding) bool { return f.Severity == refresh.ReadFirst })
		if readFirst && !acknowledge && !a.yes && a.keyboard != nil {
			question, acknowledge = `Have you read the findings marked "read first", and shall these files be written?`, true
		}
		if readFirst && !a.json { // the findings are on the screen
			unattended += " --acknowledge"
		}
	}
	if err := a.confirm(ctx, p, question, unattended); err != nil {
		return p, err
	}
	if err := a.unlockFor(ctx, h); err != nil {
		return p, err
	}
	// Ctrl-C must not stop the process between two files. It still stops the wait for a lock.
	ctx, stop := untilSignalled(ctx)
	defer stop()
	done, err := call(ctx, a, ops.Approve, ops.Decision{ID: h.ID, Digest: h.Digest, Acknowledge: acknowledge})
	if problem.Code(err) == "needs_key" {
		err = problem.From(err).WithHint("it waits in the inbox; the owner can run, at a terminal: tieout approve %s", h.ID)
	}
	return done, err
}

// unlockFor is unlock, unless nothing can be decided anyway.
func (a *app) unlockFor(ctx context.Context, h ops.Header) error {
	if !h.Open() {
		return nil
	}
	return a.unlock(ctx)
}

// putToOwner runs an operation that proposes something, and asks about that at
// once. If the owner says no it is rejected; if there is nobody to ask, or
// rejecting it would take the passphrase, it waits in the inbox.
func putToOwner[In any](ctx context.Context, a *app, op ops.Op[In, ops.Proposal], in In) (ops.Proposal, error) {
	p, err := call(ctx, a, op, in)
	if err != nil || p.Header().ID == "" {
		return p, err
	}
	return a.approveOrWithdraw(ctx, p)
}

// approveOrWithdraw asks about what the owner has just proposed, and rejects it if they say no.
func (a *app) approveOrWithdraw(ctx context.Context, p ops.Proposal) (ops.Proposal, error) {
	done, err := a.approveShown(ctx, p, false)
	if problem.Code(err) == "cancelled" {
		if _, err := call(ctx, a, ops.Reject, ops.Decision{ID: p.Header().ID}); err != nil && problem.Code(err) != "needs_key" {
			return p, err
		}
	}
	return done, err
}

// decide is putToOwner, with the result printed.
func decide[In any](ctx context.Context, a *app, op ops.Op[In, ops.Proposal], in In) error {
	done, err := putToOwner(ctx, a, op, in)
	if err != nil {
		return err
	}
	return emit(a, done, a.showApproved)
}

// deciding is an owner's command that makes one proposal of its arguments, and asks about it.
func deciding[In any](a *app, c *cobra.Command, op ops.Op[In, ops.Proposal], input func(args []string) In) *cobra.Command {
	c.RunE = func(c *cobra.Command, args []string) error { return decide(c.Context(), a, op, input(args)) }
	return a.ownerCommand(c)
}
