package tools

import (
	"context"
	"encoding/json"
	"maps"
	"strings"

	"github.com/tieout/tieout/internal/board"
	"github.com/tieout/tieout/internal/ops"
	"github.com/tieout/tieout/internal/problem"
)

// boardKit has the names, arguments and results of Show Your Work, so that prompts and skills which were written for it still work.
func boardKit() Kit {
	return Kit{
		Toolset: "syw",
		Tools: []Tool{
			sywTool("syw_board", ops.Reader, "Show which requirements were tested, and signed off. Gives four separate answers for each: coverage, outcome, "+
				"freshness and review. Report all four; never merge them into one claim that the work is done.", sywBoard),
			sywTool("syw_link", ops.Agent, "Link tests to the requirement that they check. Read each test first. A link is your claim: the board shows it at once, "+
				"and the owner confirms it. Leave a doubtful test unlinked, and say why.", sywLink),
			sywTool("syw_unlink", ops.Agent, "Withdraw a link that was mistyped or wrong. Your own claim goes at once; removing a confirmed or failing link waits for the owner.", sywUnlink),
			sywTool("syw_import", ops.Agent, "Import a test report, or a folder of them, as one run. Takes JUnit XML, TRX, NUnit, TAP and go test -json, as the runner "+
				"wrote them. Runs add up. Pass its warnings on to the user.", sywImport),
			sywTool("syw_run_detail", ops.Reader, "List the test ids, outcomes and messages of a run. Use it to get the exact ids for syw_link.", sywRunDetail),
			sywTool("syw_test_evidence", ops.Reader, "Show a test's source, and its diff against the base. Use it to see what a test really checks.", sywEvidence),
		},
		Skills: []string{"show-your-work"},
		Commands: []Command{{
			Name: "syw", Hint: "[board|accept ID|reject ID|export]", Relayed: true,
			Description: "Show the requirements board, or sign a requirement off",
		}},
		Subcommands: []Subcommand{{Name: "syw", Help: "The requirements board", Run: []string{"syw"}}},
	}
}

// OnBoard is embedded in the arguments of the board's tools.
type OnBoard struct {
	Project string `json:"project" help:"Absolute path of the folder that holds syw.toml."`
}

func (b OnBoard) boardFolder() string { return b.Project }

// sywTool declares a tool whose result is {"ok": true, ...} or {"ok": false, "error": "..."}.
func sywTool[In interface{ boardFolder() string }](name string, role ops.Role, description string, run func(context.Context, *ops.Session, *In) (any, error)) Tool {
	t := tool(name, role, description, func(ctx context.Context, s *ops.Session, in *In) (any, error) {
		if err := s.EnterBoard((*in).boardFolder()); err != nil {
			return nil, err
		}
		out, err := run(ctx, s, in)
		return succeeded{out}, err
	})
	t.failure = func(err error) []byte {
		const longest = 4000
		failure := problem.From(err)
		words := strings.TrimSuffix(failure.Message+"; "+forModel(failure.Hint), "; ")
		encoded, _ := encode(map[string]any{"ok": false, "error": clip(words, longest)}) // these always encode
		return encoded
	}
	return t
}

// succeeded is an object with "ok": true put first.
type succeeded struct{ object any }

func (s succeeded) MarshalJSON() ([]byte, error) {
	encoded, err := encode(s.object)
	if err != nil {
		return nil, err
	}
	return append([]byte(`{"ok":true,`), encoded[1:]...), nil
}

type sywBoardInput struct {
	OnBoard
	Offset      int    `json:"offset,omitempty" help:"The first requirement to show: the next_offset of the last result."`
	Requirement string `json:"requirement,omitempty" help:"Show only this requirement."`
}

// sywBoard shows as many whole requirements as fit, so that no list of tests is cut short unseen.
func sywBoard(ctx context.Context, s *ops.Session, in *sywBoardInput) (any, error) {
	b, err := ops.Board.Call(ctx, s, ops.None{})
	if err != nil {
		return nil, err
	}
	rows := b.Requirements[min(max(in.Offset, 0), len(b.Requirements)):]
	if in.Requirement != "" {
		r, found := b.Find(in.Requirement)
		if rows = []board.Requirement{r}; !found {
			return nil, problem.New("no_requirement", "%s has no requirement %q", b.CriteriaFile, in.Requirement)
		}
	}
	page := struct {
		board.Board
		NextOffset int `json:"next_offset,omitempty"`
	}{Board: b}
	page.Requirements = []board.Requirement{}
	n := fitting(page, rows)
	if page.Requirements = rows[:n]; n < len(rows) {
		page.NextOffset = max(in.Offset, 0) + n
	}
	return page, nil
}

// fitting returns how many items can be added to a result within its limit; one at least, if there is one.
func fitting[T any](result any, items []T) int {
	const spare = 100
	encoded, _ := json.Marshal(result) // what cannot be encoded fails later
	size := len(encoded) + spare
	for i, item := range items {
		encoded, _ = json.Marshal(item)
		if size += len(encoded) + 1; size > resultLimit {
			return max(i, 1)
		}
	}
	return len(items)
}

type sywTests struct {
	OnBoard
	Requirement string   `json:"requirement" help:"The requirement's ID, such as R1."`
	TestIDs     []string `json:"test_ids" help:"1 to 50 ids, as classname::name. A * stands for any text, so test_split[*] is every case of that test."`
}

type sywLinkInput struct {
	sywTests
	Note    string `json:"note,omitempty" help:"What the tests check, or leave out."`
	Partial bool   `json:"partial,omitempty" help:"True if they check only a part of the requirement."`
}

func sywLink(ctx context.Context, s *ops.Session, in *sywLinkInput) (any, error) {
	out, err := ops.BoardLink.Call(ctx, s, ops.TestLinks{Requirement: in.Requirement, TestIDs: in.TestIDs, Note: in.Note, Partial: in.Partial})
	out.Proposal = nil // there is nothing for the agent to do about it
	return out, err
}

func sywUnlink(ctx context.Context, s *ops.Session, in *sywTests) (any, error) {
	out, err := ops.BoardUnlink.Call(ctx, s, ops.TestLinks{Requirement: in.Requirement, TestIDs: in.TestIDs})
	result := map[string]any{"requirement": out.Requirement, "withdrawn": out.Withdrawn}
	if out.Proposal != nil {
		result["waits_for_owner"] = out.Proposal.ID + ": " + out.Proposal.Summary
	}
	return result, err
}

type sywImportInput struct {
	OnBoard
	ReportPath string `json:"report_path" help:"The report or its folder, relative to the project."`
}

func sywImport(ctx context.Context, s *ops.Session, in *sywImportInput) (any, error) {
	out, err := ops.BoardImport.Call(ctx, s, ops.ReportInput{Report: in.ReportPath})
	counts := map[string]int{"pass": out.Counts.Pass, "fail": out.Counts.Fail, "error": out.Counts.Error, "skipped": out.Counts.Skipped}
	maps.DeleteFunc(counts, func(_ string, n int) bool { return n == 0 })
	return map[string]any{"run_id": out.RunID, "tests": out.Tests, "counts": counts, "warnings": out.Warnings}, err
}

type sywRunInput struct {
	OnBoard
	RunID   string `json:"run_id,omitempty" help:"The latest run unless given."`
	Failing bool   `json:"failing,omitempty" help:"True for only the failures and errors."`
	Offset  int    `json:"offset,omitempty" help:"The first result to show: the next_offset of the last result."`
}

func sywRunDetail(ctx context.Context, s *ops.Session, in *sywRunInput) (any, error) {
	out, err := ops.BoardRunDetail.Call(ctx, s, ops.OneRun{RunID: in.RunID, Failing: in.Failing, Offset: in.Offset})
	if n := fitting(out.Run, out.Results); n < len(out.Results) {
		out.Results, out.NextOffset = out.Results[:n], max(in.Offset, 0)+n
	}
	return out, err
}

type sywEvidenceInput struct {
	OnBoard
	TestID string `json:"test_id" help:"The test's id, as classname::name."`
}

func sywEvidence(ctx context.Context, s *ops.Session, in *sywEvidenceInput) (any, error) {
	return ops.BoardEvidence.Call(ctx, s, ops.OneTest{TestID: in.TestID})
}
