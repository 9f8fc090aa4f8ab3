package tools

import (
	"context"

	"github.com/tieout/tieout/internal/layout"
	"github.com/tieout/tieout/internal/ops"
)

func layoutTool() Tool {
	type arguments struct {
		InProject
		File string `json:"file"`
		Paging
	}
	type faultView struct {
		Kind     string `json:"kind"`
		Blocking bool   `json:"blocking"`
		Where    string `json:"where"`
		Message  string `json:"message"`
		Hint     string `json:"hint"`
	}
	view := func(f layout.Fault) faultView { return faultView{f.Kind, f.Blocking, f.Where, f.Message, f.Hint} }
	return tool("tieout_layout", ops.Reader,
		"Find slide text that overflows, overlaps or is hard to read. Call it on any deck that you have made or changed.",
		func(ctx context.Context, s *ops.Session, in *arguments) (any, error) {
			out, err := ops.Layout.Call(ctx, s, ops.OneFile{File: in.File})
			return map[string]any{
				"ok": out.OK, "slides": out.Slides, "faults": paged(&in.Paging, out.Faults, view),
				"advice": paged(&in.Paging, out.Advice, view), "not_checked": paged(&in.Paging, out.NotChecked, whole),
			}, err
		})
}
