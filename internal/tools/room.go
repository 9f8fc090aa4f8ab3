package tools

import (
	"context"
	"slices"

	"github.com/tieout/tieout/internal/ops"
	"github.com/tieout/tieout/internal/room"
)

func roomKit() Kit {
	return Kit{
		Toolset: "tieout",
		Tools:   []Tool{roomTool(), addSourceTool(), rememberTool(), proposeInstructionsTool(), madeTool(), registerTool()},
	}
}

// instructionsPage is in characters. Even in a script of three bytes a letter it fits a result.
const instructionsPage = 8000

type instructionView struct {
	File  string                `json:"file"`
	State room.InstructionState `json:"state"`
	Text  string                `json:"text,omitempty"`
	Next  int                   `json:"next_offset,omitempty"`
}

// viewInstruction has text only if the owner authorised it, from an offset in characters.
func viewInstruction(in room.Instruction, offset, size int) instructionView {
	text := []rune(in.Text)
	start := min(max(offset, 0), len(text))
	end := min(start+size, len(text))
	view := instructionView{File: in.File, State: in.State, Text: string(text[start:end])}
	if end < len(text) {
		view.Next = end
	}
	return view
}

func viewSource(s room.Source) any {
	s = s.ForModel()
	return struct {
		room.Reference
		Verified bool `json:"verified"`
		Missing  bool `json:"missing,omitempty"`
		Withheld bool `json:"text_withheld,omitempty"`
	}{s.Reference, s.Verified, s.Missing, s.Ref == ""}
}

func roomTool() Tool {
	type arguments struct {
		InProject
		Paging
		File string `json:"file,omitempty" help:"Read on in this file of instructions alone, from offset."`
	}
	return tool("tieout_room", ops.Reader,
		"Read the project's instructions, memory and sources. It gives only what the owner has authorised or approved; a file of instructions that is not authorised is only named.",
		func(ctx context.Context, s *ops.Session, in *arguments) (any, error) {
			out, err := ops.ShowRoom.Call(ctx, s, ops.None{})
			if err != nil {
				return nil, err
			}
			if out.Withheld != nil {
				return nil, out.Withheld
			}
			instructions := []instructionView{}
			for _, file := range out.Instructions {
				if in.File == "" {
					instructions = append(instructions, viewInstruction(file, 0, instructionsPage/len(out.Instructions)))
				} else if file.File == in.File {
					instructions = append(instructions, viewInstruction(file, in.Offset, instructionsPage))
				}
			}
			result := map[string]any{"authority": room.Authority, "instructions": instructions}
			if in.File == "" {
				inUse := slices.DeleteFunc(out.Memories, func(m room.Memory) bool { return !m.InUse() })
				result["memory"] = paged(&in.Paging, inUse, func(m room.Memory) any { return map[string]any{"text": m.Text, "kind": m.Kind, "origin": m.Origin} })
				result["sources"], result["waiting_for_owner"] = paged(&in.Paging, out.Sources, viewSource), len(out.Waiting)
			}
			return result, nil
		})
}

func addSourceTool() Tool {
	type arguments struct {
		InProject
		Kind  room.SourceKind `json:"kind" enum:"file,folder,link,note"`
		Ref   string          `json:"ref" help:"A path in the project, an http(s) address, or the note's text (2,000 characters)."`
		Label string          `json:"label,omitempty" help:"What it is, for the owner."`
	}
	return tool("tieout_add_source", ops.Agent,
		"List something you worked from among the Room's sources. It is marked unverified until the owner confirms it, and is no evidence for a figure.",
		func(ctx context.Context, s *ops.Session, in *arguments) (any, error) {
			out, err := ops.SuggestSource.Call(ctx, s, room.Reference{Kind: in.Kind, Ref: in.Ref, Label: in.Label})
			return map[string]any{"source": viewSource(out)}, err
		})
}

func rememberTool() Tool {
	type arguments struct {
		InProject
		Text   string          `json:"text" help:"One thing, in at most 1,000 characters."`
		Kind   room.MemoryKind `json:"kind,omitempty" enum:"fact,preference,correction"`
		Origin string          `json:"origin" help:"Where you learned it, such as the owner's words or a file."`
	}
	return tool("tieout_remember", ops.Agent,
		"Propose something to remember in this project. Once the owner approves it, you are given it each turn; until then it is not remembered.",
		func(ctx context.Context, s *ops.Session, in *arguments) (any, error) {
			out, err := ops.Remember.Call(ctx, s, ops.MemoryInput{Text: in.Text, Kind: in.Kind, Origin: in.Origin})
			if err != nil {
				return nil, err
			}
			return proposed(s, out), nil
		})
}

func proposeInstructionsTool() Tool {
	type arguments struct {
		InProject
		Text string `json:"text" help:"The whole new text, in at most 64 KB."`
	}
	return tool("tieout_propose_instructions", ops.Agent,
		"Propose a whole new tieout.md, the project's instructions. The owner sees what changes; nothing is written until they approve.",
		func(ctx context.Context, s *ops.Session, in *arguments) (any, error) {
			out, err := ops.ProposeInstructions.Call(ctx, s, ops.NewInstructions{Text: in.Text})
			if err != nil {
				return nil, err
			}
			return proposed(s, out), nil
		})
}

func viewMade(d *room.Deliverable) any { return map[string]any{"file": d.File, "status": d.Status} }

func madeTool() Tool {
	type arguments struct {
		InProject
		Paging
	}
	return tool("tieout_made", ops.Reader,
		"List the files that agents made, and which are approved. Each is not_reviewed, approved, changed_since_approval or missing.",
		func(ctx context.Context, s *ops.Session, in *arguments) (any, error) {
			out, err := ops.Made.Call(ctx, s, ops.None{})
			return map[string]any{"files": paged(&in.Paging, out.Files, viewMade)}, err
		})
}

func registerTool() Tool {
	type arguments struct {
		InProject
		File string `json:"file"`
		Note string `json:"note,omitempty" help:"What it is, in a sentence."`
	}
	return tool("tieout_register", ops.Agent,
		"Hand a finished file to the owner for review. Use it for each result of your work, also one that a script made. It does not approve the file.",
		func(ctx context.Context, s *ops.Session, in *arguments) (any, error) {
			out, err := ops.RegisterMade.Call(ctx, s, ops.Delivery{File: in.File, Note: in.Note})
			if err != nil {
				return nil, err
			}
			return viewMade(out), nil
		})
}
