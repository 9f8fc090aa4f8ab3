package tools

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/tieout/tieout/internal/ops"
	"github.com/tieout/tieout/internal/problem"
)

func createTool() Tool {
	type arguments struct {
		InProject
		firstPage
		Spec json.RawMessage `json:"spec" help:"{path, facts, slides | blocks | sheets}, or {facts, files: [those]} for a workbook and a deck together. facts: {rev: {ref: \"model.xlsx!P&L!C5\", concept: \"revenue\"}, up: {growth: [\"rev\", \"prior\"]}}. Every figure is a slot, {rev} or {rev:$0.0M}; typed numbers are refused. A slide: {title, blocks, notes}. Block types: text, heading, bullets, numbered, kpis, table, chart, picture, columns. A sheet's cell: text, {input, source, estimate, name}, {formula, name} or {fact}. add: true puts slides into an existing deck."`
	}
	t := tool("tieout_create", ops.Agent,
		"Stage a new deck, report or workbook from a spec. It also adds slides to a deck. Use it instead of any script. Start from tieout_example. Nothing is written until the owner approves.",
		func(ctx context.Context, s *ops.Session, in *arguments) (any, error) {
			spec := string(in.Spec)
			_ = json.Unmarshal(in.Spec, &spec) // some models send an object as text
			out, err := ops.Create.Call(ctx, s, ops.CreateInput{Spec: spec})
			return in.staged(s, out), err
		})
	t.failure = specFailure
	return t
}

// specFailure gives each error once, and each example with the first error that it is for.
func specFailure(err error) []byte {
	const mostListed = 40
	failure := problem.From(err)
	if failure.Errors == nil {
		return Failure(err)
	}
	listed, shown := make([]problem.Detail, min(len(failure.Errors), mostListed)), map[string]bool{}
	for i := range listed {
		listed[i] = failure.Errors[i]
		if listed[i].Message = clip(listed[i].Message, 400); shown[listed[i].Example] {
			listed[i].Example = "as above"
		}
		shown[listed[i].Example] = true
	}
	failure.Message, _, _ = strings.Cut(failure.Message, "\n")
	failure.Errors, failure.Hint = listed, "mend every error and send the whole spec again; tieout_sources finds cells, and tieout_example gives a spec that works"
	return Failure(failure)
}

func exampleTool() Tool {
	type arguments struct {
		InProject
		Kind string `json:"kind" enum:"deck,report,workbook,page"`
	}
	return tool("tieout_example", ops.Reader,
		"Get a spec to start from, for tieout_create. It works in this project as it is.",
		func(ctx context.Context, s *ops.Session, in *arguments) (any, error) {
			return ops.CreateExample.Call(ctx, s, ops.ExampleInput{Kind: in.Kind})
		})
}
