package tools

import (
	"context"

	"github.com/tieout/tieout/internal/link"
	"github.com/tieout/tieout/internal/ops"
	"github.com/tieout/tieout/internal/period"
)

func documentsKit() Kit {
	return Kit{
		Toolset: "tieout",
		Tools: []Tool{
			statusTool(), linkTool(), checkTool(), changesTool(),
			figuresTool(), questionsTool(), whyTool(), whereUsedTool(), sourcesTool(), textTool(), layoutTool(),
			prepareTool(), rollTool(), editTool(), createTool(), exampleTool(), recipeTool(), releasesTool(), verifyTool(),
		},
		Skills:      []string{"tieout", "tieout-create"},
		Commands:    []Command{watchCommand(), approveCommand()},
		Subcommands: []Subcommand{{Name: "tieout", Help: "Run any tieout command", Run: []string{}}},
	}
}

func linkTool() Tool {
	type arguments struct {
		InProject
		Paging
	}
	return tool("tieout_link", ops.Agent,
		"Tie a folder's Word and PowerPoint figures to Excel cells. Call it first: it registers the folder if that is new, and changes no document.",
		func(ctx context.Context, s *ops.Session, in *arguments) (any, error) {
			out, err := ops.Link.Call(ctx, s, ops.LinkInput{})
			counts := map[link.Status]int{}
			for _, f := range out.Figures {
				counts[f.Status]++
			}
			return map[string]any{
				"project": out.Project, "figures": counts, "open_questions": out.Questions,
				"files":            paged(&in.Paging, out.Files, func(f ops.FileInfo) ops.FileInfo { f.SHA256 = ""; return f }),
				"findings":         paged(&in.Paging, out.Findings, viewFinding),
				"unreadable_files": paged(&in.Paging, out.Problems, viewProblem),
			}, err
		})
}

// tracking is ops.Tracking, described.
type tracking struct {
	TrackChanges *bool `json:"track_changes,omitempty" help:"Write Word files as tracked changes. Leave out for the project's setting."`
}

func prepareTool() Tool {
	type arguments struct {
		InProject
		firstPage
		Files      []string `json:"files,omitempty" help:"Only these documents."`
		Mismatches bool     `json:"mismatches,omitempty" help:"Also correct figures that never agreed with their cells."`
		LeaveOut   []string `json:"leave_out,omitempty" help:"Ids of figures not to update this time."`
		Take       []string `json:"take,omitempty" help:"Ids of findings whose offered_wording is to be written too."`
		tracking
	}
	return tool("tieout_prepare", ops.Agent,
		"Stage the update of documents from their changed workbook. Nothing is written until the owner approves the release.",
		func(ctx context.Context, s *ops.Session, in *arguments) (any, error) {
			out, err := ops.Prepare.Call(ctx, s, ops.PrepareInput{
				Files: in.Files, Mismatches: in.Mismatches, LeaveOut: in.LeaveOut, Take: in.Take, Tracking: ops.Tracking(in.tracking),
			})
			return in.staged(s, out), err
		})
}

func rollTool() Tool {
	type arguments struct {
		InProject
		firstPage
		Files       []string    `json:"files,omitempty" help:"Only these documents."`
		To          string      `json:"to,omitempty" help:"The new file's name, or the folder for several."`
		InPlace     bool        `json:"in_place,omitempty" help:"Change the documents themselves, rather than make new files."`
		By          period.Step `json:"by,omitempty" enum:"week,month,quarter,half,year" help:"Worked out if left out."`
		Keep        []string    `json:"keep,omitempty" help:"Ids of figures that stay at this period, with their sentence or table."`
		KeepMissing bool        `json:"keep_missing,omitempty" help:"Keep every figure that has no next value."`
		Zeros       bool        `json:"zeros,omitempty" help:"Take zeros that look like placeholders for real."`
		tracking
	}
	return tool("tieout_roll", ops.Agent,
		"Stage next period's edition of a report or deck. Every linked figure and period word moves on; the workbook must hold that period. Nothing is written until the owner approves.",
		func(ctx context.Context, s *ops.Session, in *arguments) (any, error) {
			out, err := ops.Roll.Call(ctx, s, ops.RollInput{
				Files: in.Files, To: in.To, InPlace: in.InPlace, By: in.By, Keep: in.Keep, KeepMissing: in.KeepMissing, Zeros: in.Zeros, Tracking: ops.Tracking(in.tracking),
			})
			return in.staged(s, out), err
		})
}

func editTool() Tool {
	type arguments struct {
		InProject
		firstPage
		File      string `json:"file"`
		Old       string `json:"old" help:"The exact words to replace, within one paragraph."`
		New       string `json:"new"`
		Part      string `json:"part,omitempty" help:"From tieout_text, if the words occur more than once."`
		Paragraph *int   `json:"paragraph,omitempty" help:"From tieout_text, with part."`
		tracking
	}
	return tool("tieout_edit", ops.Agent,
		"Stage a change of words in a Word or PowerPoint file. Use it instead of any script or editor. It refuses to alter a linked figure. Nothing is written until the owner approves.",
		func(ctx context.Context, s *ops.Session, in *arguments) (any, error) {
			out, err := ops.Edit.Call(ctx, s, ops.EditInput{
				File: in.File, Part: in.Part, Paragraph: in.Paragraph, Old: in.Old, New: in.New, Tracking: ops.Tracking(in.tracking),
			})
			return in.staged(s, out), err
		})
}

func recipeTool() Tool {
	type arguments struct {
		InProject
		File string `json:"file" help:"A linked document."`
	}
	return tool("tieout_propose_recipe", ops.Agent,
		"Propose a report as the model whose links copies inherit. The owner must approve it.",
		func(ctx context.Context, s *ops.Session, in *arguments) (any, error) {
			out, err := ops.AddRecipe.Call(ctx, s, ops.ModelFile{File: in.File})
			if err != nil {
				return nil, err
			}
			return proposed(s, out), nil
		})
}
