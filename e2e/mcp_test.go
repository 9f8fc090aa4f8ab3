package e2e

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	ot "github.com/tieout/tieout/internal/office/officetest"
	"github.com/tieout/tieout/internal/testenv"
)

// sampleCall is a call of a tool, and something that its result must hold.
type sampleCall struct {
	Tool      string          `json:"tool"`
	Arguments json.RawMessage `json:"arguments"`
	want      string
}

func trying(tool, arguments, want string) sampleCall {
	return sampleCall{tool, json.RawMessage(arguments), want}
}

// sampleCalls has a call that succeeds for every tool. The project has one signed release, and has changed again since.
func sampleCalls(o keyed, release string) []sampleCall {
	record, _ := json.Marshal(o.export(release))
	o.write("sketch.scene.json", []byte(sketch))
	o.write("syw.toml", nil)
	o.write("criteria.md", []byte("- [R1] It adds up\n"))
	o.write("report.tap", []byte("1..1\nok 1 - adds\n"))
	return []sampleCall{
		trying("tieout_link", `{}`, `"linked":10`),
		trying("tieout_check", `{"files": ["deck.pptx"]}`, `"ok":false`),
		trying("tieout_changes", `{"limit": 1, "offset": 1}`, `"total":4,"next_offset":2,"items":[{"file":"report.docx","where":"Revenue","figure":"f-`),
		trying("tieout_figures", `{"matching": "million", "status": null}`, `"cells":["model.xlsx!Regions!C5"]`),
		trying("tieout_questions", `{}`, `{"questions":{"total":0,"items":[]}}`),
		trying("tieout_why", `{"figure": "$3.87 million"}`, `"was":3871`),
		trying("tieout_where_used", `{"cell": "model.xlsx!Regions!C5"}`, `"text":"$3.9m"`),
		trying("tieout_where_used", `{"cell": "C5", "what_if": "5000"}`, `"new":"$5.00 million"`),
		trying("tieout_sources", `{"query": "apac q2 2026", "limit": 1}`, `"items":[{"cell":"model.xlsx!Regions!B6"`),
		trying("tieout_layout", `{"file": "deck.pptx"}`, `"ok":true`),
		trying("tieout_text", `{"file": "report.docx", "query": "emea  REVENUE"}`, `"paragraph":1,"text":"EMEA revenue was $3.87 million in Q3 2026."`),
		trying("tieout_releases", `{"id": "`+release+`"}`, `"assurance":"signed"`),
		trying("tieout_verify", `{"file": `+string(record)+`, "owner": "`+o.fingerprint+`"}`, `"ok":true`),
		trying("tieout_edit", `{"file": "report.docx", "old": "Revenue by region", "new": "Revenue by area"}`, `"state":"waiting"`),
		trying("tieout_example", `{"kind": "report"}`, `"path":"Review.docx"`),
		trying("tieout_create", `{"spec": {"path": "New.pptx", "slides": [{"title": "Outlook"}]}}`, `"summary":"create New.pptx"`),
		trying("tieout_propose_recipe", `{"file": "report.docx"}`, `you cannot give it`),
		trying("tieout_prepare", `{"files": ["deck.pptx"]}`, `"old":"$3.9m","new":"$4.1m"`),
		trying("tieout_roll", `{"files": ["deck.pptx"], "in_place": true}`, `"new":"$4.4m"`),
		trying("tieout_add_source", `{"kind": "file", "ref": "model.xlsx"}`, `"verified":false`),
		trying("tieout_remember", `{"text": "Use pounds", "origin": "the owner"}`, `"state":"waiting"`),
		trying("tieout_propose_instructions", `{"text": "Be brief."}`, `"state":"waiting"`),
		trying("tieout_room", `{}`, `"waiting_for_owner":2`),
		trying("tieout_register", `{"file": "criteria.md"}`, `"status":"not_reviewed"`),
		trying("tieout_made", `{}`, `"file":"criteria.md"`),
		trying("tieout_pages", `{"file": "sketch.scene.json"}`, `"id":"words"`),
		trying("tieout_edit_page", `{"file": "sketch.scene.json", "rev": "`+o.readPage("sketch.scene.json").Rev+`", "edits": [{"op": "delete", "id": "post"}]}`, `"changed":true`),
		trying("tieout_save_page", `{"file": "sketch.scene.json", "exports": ["svg"]}`, `"state":"waiting"`),
		trying("tieout_releases", `{}`, `"state":"published"`),
		trying("tieout_status", `{"project": "."}`, `"items":["deck.pptx",`),
		trying("tieout_status", `{"project": "board pack", "self_test": true}`, `the model for its copies`),
		trying("syw_import", `{"project": ".", "report_path": "report.tap"}`, `"counts":{"pass":1}`),
		trying("syw_run_detail", `{"project": "."}`, `"results":[{"test_id":"adds","outcome":"pass"`),
		trying("syw_test_evidence", `{"project": ".", "test_id": "adds"}`, `"method_found":false`),
		trying("syw_link", `{"project": ".", "requirement": "R1", "test_ids": ["adds", "add"]}`, `was adds meant?`),
		trying("syw_unlink", `{"project": ".", "requirement": "R1", "test_ids": ["add"]}`, `"withdrawn":["add"]`),
		trying("syw_board", `{"project": "."}`, `"coverage":"linked","outcome":"pass"`),
	}
}

type mcpReport struct {
	ReadOnly map[string]bool
	Prompts  []string
	Results  []struct {
		Failed bool
		Text   string
	}
}

func (p *project) overMCP(calls []sampleCall, flags ...string) mcpReport {
	p.t.Helper()
	a := newAccount(p.t)
	a.env = append(a.env, "TIEOUT_HOME="+p.home)
	client := a.command(p.dir, testenv.Python(p.t, "mcp"), append([]string{agentScript(p.t, "mcp_client.py"), binary, "mcp"}, flags...)...)
	input, _ := json.Marshal(calls)
	client.Stdin = bytes.NewReader(input)
	return toolResult[mcpReport](p.t, a.output(client))
}

func agentScript(t *testing.T, name string) string {
	t.Helper()
	path, err := filepath.Abs(filepath.Join("testdata", "agents", name))
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func TestTheOfficialMCPClientCallsEveryTool(t *testing.T) {
	t.Parallel()
	o := withKey(changedPack(t))
	release := o.release()
	next := regions(4100, 2019)
	for i, value := range []any{"Q4 2026", 5600, 4400, 2100, 12100} {
		next.Rows[i+2] = append(next.Rows[i+2], value)
	}
	o.write("model.xlsx", ot.Xlsx(next))
	unchanged := o.watch("report.docx", "deck.pptx", "model.xlsx")
	calls := sampleCalls(o, release)
	report := o.overMCP(calls)
	for i, call := range calls {
		if result := report.Results[i]; result.Failed || !strings.Contains(result.Text, call.want) || strings.Contains(result.Text, `"digest"`) && strings.HasPrefix(call.Tool, "tieout_") {
			t.Errorf("%s %s: want %s and no proposal's digest, got %+v", call.Tool, call.Arguments, call.want, result)
		}
	}
	for tool := range report.ReadOnly {
		if !slices.ContainsFunc(calls, func(c sampleCall) bool { return c.Tool == tool }) {
			t.Errorf("%s has no call in sampleCalls", tool)
		}
	}
	wantText(t, strings.Join(report.Prompts, "\n"), "only the owner approves")
	if unchanged(); len(o.ledger(0).Decisions) != 1 {
		t.Error("a tool made a decision")
	}

	checker := o.overMCP([]sampleCall{trying("tieout_prepare", `{}`, ""), trying("tieout_figures", `{"project": "nowhere"}`, "")}, "--read-only")
	for tool, readOnly := range report.ReadOnly {
		if _, offered := checker.ReadOnly[tool]; offered != readOnly {
			t.Errorf("with --read-only, %s is offered: %v", tool, offered)
		}
	}
	if !checker.Results[0].Failed || !checker.Results[1].Failed || !strings.Contains(checker.Results[1].Text, "board pack") {
		t.Errorf("want two refusals, the second naming the known project; got %+v", checker.Results)
	}
}

func TestMCPAnswersAPipeToItsEndAndOutlivesABadLine(t *testing.T) {
	t.Parallel()
	c := smallPack(t).command("mcp")
	c.Stdin = strings.NewReader("\uFEFF" + strings.Join([]string{
		`{"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "pipe", "version": "1"}}}`,
		`{"jsonrpc": "2.0", "method": "notifications/initialized"}`, "", "not JSON", `{"a": 1}`,
		`{"jsonrpc": "2.0", "id": "last", "method": "tools/call", "params": {"name": "tieout_link"}}`,
	}, "\r\n"))
	out, err := c.Output()
	if err != nil {
		t.Fatal(err)
	}
	wantText(t, string(out), `"serverInfo"`, "-32700", "-32600", `"id":"last"`, `\"linked\":10`)
}
