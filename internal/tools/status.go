package tools

import (
	"context"
	"slices"
	"time"

	"github.com/tieout/tieout/internal/approval"
	"github.com/tieout/tieout/internal/ops"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/record"
)

func statusTool() Tool {
	type arguments struct {
		InProject
		SelfTest bool `json:"self_test,omitempty" help:"Also test tieout itself, and say what protection is in force."`
		Paging
	}
	type itemView struct {
		Kind    string `json:"kind"`
		Project string `json:"project"`
		ID      string `json:"id,omitempty"`
		Summary string `json:"summary"`
	}
	return tool("tieout_status", ops.Reader,
		"List tieout's projects and all that waits for the owner. Given a project, it adds that one's protected files, recipes and scheduled runs.",
		func(ctx context.Context, s *ops.Session, in *arguments) (any, error) {
			inbox, err := ops.Inbox.Call(ctx, s, ops.None{})
			if err != nil {
				return nil, err
			}
			known, err := ops.Projects.Call(ctx, s, ops.None{})
			status := map[string]any{
				"version": ops.VersionNumber, "projects": paged(&in.Paging, known.Projects, whole),
				"waiting_for_owner": paged(&in.Paging, inbox.Items, func(i ops.Item) itemView { return itemView{i.Kind, i.Project.Root, i.ID, i.Summary} }),
			}
			if s.Caller.Channel == Hermes { // which does not list a plugin's skills
				status["how_to_work"] = "read the skill tieout:tieout with skill_view"
			}
			if err == nil && in.Project != "" {
				err = addProject(ctx, s, &in.Paging, status)
			}
			if err == nil && in.SelfTest {
				var health ops.Health
				health, err = ops.Doctor.Call(ctx, s, ops.None{})
				status["self_test"] = map[string]any{"ok": health.OK, "checks": health.Checks, "protection": health.Protection}
			}
			return status, err
		})
}

// addProject adds a project's rules, its recipes and the receipts of its schedule to the status.
func addProject(ctx context.Context, s *ops.Session, p *Paging, status map[string]any) error {
	rules, err := ops.ShowRules.Call(ctx, s, ops.None{})
	if err != nil {
		return err
	}
	status["files_you_may_not_write"] = paged(p, slices.Concat(rules.ManagedFiles, rules.ProtectedFiles), whole)
	recipes, err := ops.Recipes.Call(ctx, s, ops.None{})
	if err != nil {
		return err
	}
	receipts, err := ops.Receipts.Call(ctx, s, ops.None{})
	status["recipes"], status["scheduled_runs"] = paged(p, recipes.Recipes, whole), paged(p, receipts.Receipts, whole)
	return err
}

func releasesTool() Tool {
	type arguments struct {
		InProject
		ID string `json:"id,omitempty" help:"One release or other proposal. Leave out to list the releases."`
		Paging
	}
	return tool("tieout_releases", ops.Reader,
		"List waiting and past releases, or read one in full. A published one has its record. Only the state published means that files were changed.",
		func(ctx context.Context, s *ops.Session, in *arguments) (any, error) {
			if in.ID != "" {
				return showProposal(ctx, s, &in.Paging, in.ID)
			}
			out, err := ops.Releases.Call(ctx, s, ops.None{})
			return map[string]any{"releases": paged(&in.Paging, out.Releases, func(r *ops.Release) headerView { return viewHeader(r.Header) })}, err
		})
}

func showProposal(ctx context.Context, s *ops.Session, p *Paging, id string) (any, error) {
	shown, err := ops.Show.Call(ctx, s, ops.OneProposal{ID: id})
	if err != nil {
		return nil, err
	}
	if shown.Release == nil {
		return proposed(s, shown.Proposal), nil
	}
	var out struct {
		releaseView
		Sections Page        `json:"differences,omitzero"`
		Obstacle string      `json:"cannot_be_approved,omitempty"`
		Record   *recordView `json:"record,omitempty"`
	}
	out.releaseView, out.Sections = viewRelease(s, p, shown.Release, nil), paged(p, shown.Release.Sections, whole)
	if shown.Obstacle != nil {
		out.Obstacle, out.handover = shown.Obstacle.Message, handover{Next: forModel(shown.Obstacle.Hint)}
	}
	if state := shown.Release.State; state == approval.Published || state == approval.Restored {
		recorded, err := ops.ReadRecord.Call(ctx, s, ops.OneProposal{ID: id})
		if err != nil && problem.Code(err) != "no_record" {
			return nil, err
		}
		out.Record = viewRecord(recorded.Record)
	}
	return out, nil
}

type recordView struct {
	Release string           `json:"release"`
	Summary string           `json:"summary"`
	By      approval.Decider `json:"approved_by"`
	At      time.Time        `json:"approved_at"`
	Files   []record.File    `json:"files"`
	Sources []record.Source  `json:"sources"`
	Figures int              `json:"tied_figures"`
}

func viewRecord(a *ops.Account) *recordView {
	if a == nil {
		return nil
	}
	return &recordView{a.Release, a.Summary, a.By, a.At, a.Files, a.Sources, len(a.Figures)}
}

func verifyTool() Tool {
	type arguments struct {
		InProject
		File  string `json:"file" help:"The record, or a document that has one embedded."`
		Owner string `json:"owner,omitempty" help:"The fingerprint that the owner gave you. Without it ok is false."`
	}
	return tool("tieout_verify", ops.Reader,
		"Check a signed release record against the files.",
		func(ctx context.Context, s *ops.Session, in *arguments) (any, error) {
			out, err := ops.Verify.Call(ctx, s, ops.VerifyInput{File: in.File, Owner: in.Owner})
			return struct {
				record.Verdict
				Record *recordView `json:"record"`
			}{out.Verdict, viewRecord(out.Record)}, err
		})
}
