package tools

import (
	"context"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/ops"
	"github.com/tieout/tieout/internal/refresh"
)

func checkTool() Tool {
	type arguments struct {
		InProject
		Files []string `json:"files,omitempty" help:"Only these documents."`
		Paging
	}
	type gapView struct {
		File   string `json:"file"`
		Where  string `json:"where,omitempty"`
		Kind   string `json:"kind"`
		Text   string `json:"text,omitempty"`
		Reason string `json:"reason"`
	}
	return tool("tieout_check", ops.Reader,
		"Find wrong or stale figures and totals that do not add up. It also lists what could not be checked, of which ok says nothing.",
		func(ctx context.Context, s *ops.Session, in *arguments) (any, error) {
			out, err := ops.Check.Call(ctx, s, ops.CheckInput{Files: in.Files})
			return map[string]any{
				"ok": out.OK, "figures_that_agree": out.Agree,
				"findings":    paged(&in.Paging, out.Findings, viewFinding),
				"not_checked": paged(&in.Paging, out.NotChecked, func(g refresh.Gap) gapView { return gapView{g.File, g.Where, g.Kind, g.Text, g.Reason} }),
			}, err
		})
}

func changesTool() Tool {
	type arguments struct {
		InProject
		Paging
	}
	return tool("tieout_changes", ops.Reader,
		"Preview each place that a changed workbook reaches. It gives the old and new text, what is held or blocked, and the claims that stop being true.",
		func(ctx context.Context, s *ops.Session, in *arguments) (any, error) {
			out, err := ops.Changes.Call(ctx, s, ops.None{})
			return viewReach(&in.Paging, out), err
		})
}

func figuresTool() Tool {
	type arguments struct {
		InProject
		Files    []string `json:"files,omitempty" help:"Only these documents."`
		Status   string   `json:"status,omitempty" enum:"linked,calculated,question,mismatch,unsourced,held"`
		Matching string   `json:"matching,omitempty" help:"Text in the figure, its sentence or its place."`
		Paging
	}
	return tool("tieout_figures", ops.Reader,
		"List the documents' figures, with their ids and cells. Status calculated gives those that arithmetic on cells reproduces, with the formula.",
		func(ctx context.Context, s *ops.Session, in *arguments) (any, error) {
			out, err := ops.Figures.Call(ctx, s, ops.Selection{Files: in.Files, Status: in.Status, Matching: in.Matching})
			return map[string]any{"figures": paged(&in.Paging, out.Figures, viewFigure)}, err
		})
}

func questionsTool() Tool {
	type arguments struct {
		InProject
		Paging
	}
	type questionView struct {
		ID      string      `json:"id"`
		Why     string      `json:"why"`
		Settles int         `json:"figures_settled"`
		Example *figureView `json:"example,omitempty"`
		Options []string    `json:"options"`
	}
	view := func(q ops.Question) questionView {
		shown := questionView{ID: q.ID, Why: q.Why, Settles: len(q.Figures), Options: []string{}}
		if len(q.Examples) > 0 {
			shown.Example = new(viewFigure(q.Examples[0]))
		}
		for _, option := range q.Options {
			shown.Options = append(shown.Options, option.Label)
		}
		return shown
	}
	return tool("tieout_questions", ops.Reader,
		"List the links that only the owner can settle. Those that settle most figures come first. You may advise, but not answer.",
		func(ctx context.Context, s *ops.Session, in *arguments) (any, error) {
			out, err := ops.Questions.Call(ctx, s, ops.None{})
			return map[string]any{"questions": paged(&in.Paging, out.Questions, view)}, err
		})
}

func whyTool() Tool {
	type arguments struct {
		InProject
		Figure string `json:"figure" help:"Its id, or its text if only one figure reads so."`
		Paging
	}
	return tool("tieout_why", ops.Reader,
		"Explain where one figure comes from. It gives the cell, its headings and formula, the value now and before, and why it was linked.",
		func(ctx context.Context, s *ops.Session, in *arguments) (any, error) {
			out, err := ops.Why.Call(ctx, s, ops.WhyInput{Figure: in.Figure})
			return map[string]any{
				"figure": viewFigure(out.Figure), "reasons": out.Reasons,
				"cells": paged(&in.Paging, out.Cells, viewCell), "same_cell_elsewhere": paged(&in.Paging, out.Elsewhere, viewFigure),
			}, err
		})
}

func whereUsedTool() Tool {
	type arguments struct {
		InProject
		Cell   string `json:"cell" help:"As data.xlsx!Sheet!B2."`
		WhatIf string `json:"what_if,omitempty" help:"Another value for the cell, as text: 1250 or 12.5%."`
		Paging
	}
	return tool("tieout_where_used", ops.Reader,
		"List the figures that use a cell, or try another value. With what_if it shows what each would read; the workbook is neither changed nor recalculated.",
		func(ctx context.Context, s *ops.Session, in *arguments) (any, error) {
			if in.WhatIf == "" {
				out, err := ops.WhereUsed.Call(ctx, s, ops.OneCell{Cell: in.Cell})
				return map[string]any{"cell": viewCell(out.Cell), "figures": paged(&in.Paging, out.Figures, viewFigure)}, err
			}
			out, err := ops.WhatIf.Call(ctx, s, ops.WhatIfInput{Cell: in.Cell, Value: in.WhatIf})
			return map[string]any{
				"cell": viewCell(out.Cell), "supposed_value": out.Value, "unchanged": out.Unchanged,
				"changes": paged(&in.Paging, out.Changes, viewChange), "findings": paged(&in.Paging, out.Findings, viewFinding),
			}, err
		})
}

func sourcesTool() Tool {
	type arguments struct {
		InProject
		Query string `json:"query,omitempty" help:"Words of the headings, such as: EMEA revenue Q3 2026."`
		Paging
	}
	return tool("tieout_sources", ops.Reader,
		"Search the workbooks' numbers by their headings. Each comes with its cell, period and unit, best match first.",
		func(ctx context.Context, s *ops.Session, in *arguments) (any, error) {
			start := max(in.Offset, 0)
			out, err := ops.SearchCells.Call(ctx, s, ops.CellQuery{Words: in.Query, Offset: start, Limit: in.size()})
			return map[string]any{"cells": Page{&in.Paging, out.Total, func(i int) any { return viewCell(out.Cells[i-start]) }}}, err
		})
}

func textTool() Tool {
	type arguments struct {
		InProject
		File  string `json:"file"`
		Query string `json:"query,omitempty" help:"Only paragraphs with these words, in any case."`
		Paging
	}
	type paragraphView struct {
		ops.Paragraph
		Where string `json:"where,omitempty"`
	}
	return tool("tieout_text", ops.Reader,
		"Read or search the text of a Word or PowerPoint file. It includes charts, notes and picture descriptions, each with the part and paragraph that tieout_edit takes.",
		func(ctx context.Context, s *ops.Session, in *arguments) (any, error) {
			out, err := ops.Text.Call(ctx, s, ops.OneFile{File: in.File})
			var all []paragraphView
			for _, p := range out.Paragraphs {
				all = append(all, paragraphView{Paragraph: p})
			}
			for _, other := range out.Other {
				all = append(all, paragraphView{other.Paragraph, other.Where})
			}
			fold := func(text string) string { return strings.ToLower(strings.Join(strings.Fields(text), " ")) }
			all = slices.DeleteFunc(all, func(p paragraphView) bool {
				return fold(p.Text) == "" || !strings.Contains(fold(p.Text), fold(in.Query))
			})
			return map[string]any{"paragraphs": paged(&in.Paging, all, whole)}, err
		})
}
