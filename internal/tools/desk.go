package tools

import (
	"context"
	"strings"

	"github.com/tieout/tieout/internal/artifact"
	"github.com/tieout/tieout/internal/ops"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/task"
)

// DeskKit is what agents are offered where DeskRPG is in use. It is not among the Kits: it needs to know the
// Hermes profile and session, and so exists only in the plugin.
func DeskKit() Kit {
	return Kit{Toolset: "deskrpg", Skills: []string{"artifact"}, Tools: []Tool{
		inDeskWords("artifact_incomplete", tool("artifact_save", ops.Agent,
			"Save a finished file, text or link to DeskRPG's gallery, where people can open it. Saving it again adds a version.",
			func(_ context.Context, s *ops.Session, in *artifact.Request) (any, error) {
				return task.FindAgent(s).SaveArtifact(*in)
			})),
		inDeskWords("invalid_arguments", tool("propose_kanban_card", ops.Agent,
			"Suggest that a request from this chat become a kanban card. It makes no card: the person chooses in DeskRPG.",
			func(_ context.Context, s *ops.Session, in *artifact.Proposal) (any, error) {
				id, err := task.FindAgent(s).ProposeCard(*in)
				return map[string]any{"proposed": true, "proposal_id": id}, err
			})),
	}}
}

// DeskPrompts are the sections of the system prompt that teach DeskKit, by name.
func DeskPrompts() map[string]string {
	return map[string]string{
		"deskrpg_artifacts": "People in DeskRPG cannot open paths on this machine. When you finish a document, page, picture, table or other " +
			"deliverable, save it with artifact_save. The skill tieout:artifact has the details.",
		"deskrpg_card_proposals": "When a person in a chat asks for work that takes many steps or should be tracked, call propose_kanban_card once, " +
			"say that you have proposed it, and wait for their choice. Answer small requests directly. Never propose while working on a card or a scheduled job.",
	}
}

// inDeskWords has a tool fail as DeskRPG's contract says, with a code of its own for bad arguments.
func inDeskWords(badInput string, t Tool) Tool {
	t.failure = func(err error) []byte {
		failure := problem.From(err)
		code := failure.Code
		if code == "bad_input" {
			code = badInput
		} else if code != badInput && !strings.HasPrefix(code, "artifact_") {
			code = "internal_error"
		}
		encoded, _ := encode(map[string]string{"error": code, "detail": strings.TrimSuffix(failure.Message+"; "+failure.Hint, "; ")}) // strings always encode
		return encoded
	}
	return t
}
