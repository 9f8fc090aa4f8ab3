package tools

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/tieout/tieout/internal/office/scene"
	"github.com/tieout/tieout/internal/ops"
	"github.com/tieout/tieout/internal/visual"
)

func visualKit() Kit {
	return Kit{Toolset: "tieout", Tools: []Tool{pagesTool(), editPageTool(), savePageTool()}}
}

// nodeView says how many lines a text takes, so that a model can tell whether it fits.
type nodeView struct {
	scene.Node
	Template string   `json:"template,omitempty"`
	Figures  []string `json:"figures,omitempty"`
	Lines    int      `json:"lines,omitempty"`
}

func viewNode(s visual.Shape) nodeView {
	view := nodeView{Node: s.Node, Lines: len(s.Lines)}
	for _, f := range s.Figures {
		view.Figures = append(view.Figures, f.Text)
	}
	return view
}

func pagesTool() Tool {
	type arguments struct {
		InProject
		File string `json:"file,omitempty" help:"The page to read. Leave out to list the pages."`
		Paging
	}
	return tool("tieout_pages", ops.Reader,
		"List the visual pages (*.scene.json), or read one. A page comes with its draft's edits, the rev that tieout_edit_page needs, and the owner's open comments. Nodes run from back to front, in pixels.",
		func(ctx context.Context, s *ops.Session, in *arguments) (any, error) {
			if in.File == "" {
				out, err := ops.Pages.Call(ctx, s, ops.None{})
				return map[string]any{"pages": paged(&in.Paging, out.Pages, whole)}, err
			}
			out, err := ops.ReadPage.Call(ctx, s, ops.OneFile{File: in.File})
			open := slices.DeleteFunc(out.Comments, func(c ops.PageComment) bool { return c.Resolved })
			return map[string]any{
				"page": out.PageState, "rev": out.Rev, "canvas": out.Canvas,
				"nodes": paged(&in.Paging, out.Shapes, viewNode), "open_comments": paged(&in.Paging, open, whole),
			}, err
		})
}

func editPageTool() Tool {
	type arguments struct {
		InProject
		File    string           `json:"file"`
		Rev     string           `json:"rev" help:"From tieout_pages, or from your last edit."`
		Edits   []scene.Edit     `json:"edits,omitempty" help:"Made together, or not at all."`
		Facts   json.RawMessage  `json:"facts,omitempty" help:"As in tieout_create. With it, new text states figures by slots such as {rev:$0.0M}. Never type a figure; one that is already in a text stays linked if you leave it as it is."`
		Answers []ops.Resolution `json:"answers,omitempty" help:"Comments that you have dealt with, each by its id, with a short reply."`
	}
	return tool("tieout_edit_page", ops.Agent,
		"Edit a visual page's draft, which the owner sees at once. It is refused if the page has changed since rev: read it again. No file is written; tieout_save_page stages that.",
		func(ctx context.Context, s *ops.Session, in *arguments) (any, error) {
			out, err := ops.EditPage.Call(ctx, s, ops.PageEdits{
				PageRevision: ops.PageRevision{File: in.File, Rev: in.Rev}, Edits: in.Edits, PageFacts: ops.PageFacts{Facts: in.Facts},
			})
			if err != nil {
				return nil, err
			}
			edited := []nodeView{}
			for _, shape := range out.Shapes {
				if slices.ContainsFunc(in.Edits, func(e scene.Edit) bool {
					return e.ID == shape.ID || e.Node["id"] == shape.ID || e.Set["id"] == shape.ID
				}) {
					edited = append(edited, viewNode(shape))
				}
			}
			result := map[string]any{"page": out.PageState, "rev": out.Rev, "edited": edited}
			// The edits have been made, so an answer that fails must not look like their refusal.
			var unanswered []string
			for _, answer := range in.Answers {
				if _, err := ops.ResolveComment.Call(ctx, s, answer); err != nil {
					unanswered = append(unanswered, err.Error())
					result["not_answered"] = unanswered
				}
			}
			return result, nil
		})
}

func savePageTool() Tool {
	type arguments struct {
		InProject
		firstPage
		File    string          `json:"file"`
		Exports []visual.Format `json:"exports,omitempty" help:"Any of pptx, svg and html, to write beside the page."`
	}
	return tool("tieout_save_page", ops.Agent,
		"Stage a visual page's draft, and any exports of it. Nothing is written until the owner approves the release.",
		func(ctx context.Context, s *ops.Session, in *arguments) (any, error) {
			out, err := ops.SavePage.Call(ctx, s, ops.PageSave{File: in.File, Exports: in.Exports})
			return in.staged(s, out), err
		})
}
