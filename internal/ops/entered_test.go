package ops

import (
	"context"
	"strings"
	"testing"

	"github.com/tieout/tieout/internal/fact"
	ot "github.com/tieout/tieout/internal/office/officetest"
	"github.com/tieout/tieout/internal/proof"
)

func TestAStagedWorkbookIsJudgedByTheConversationThatCalls(t *testing.T) {
	ctx, owner := t.Context(), &Session{Home: t.TempDir(), Dir: t.TempDir(), Role: Owner}
	if _, err := Link.Call(ctx, owner, LinkInput{}); err != nil {
		t.Fatal(err)
	}
	agent := &Session{Home: owner.Home, Dir: owner.Dir, Role: Agent}
	hook := func(conversation string, moment Moment, tool ToolCall) {
		t.Helper()
		if _, err := HandleEvent(ctx, agent, Event{Moment: moment, Conversation: conversation, Folder: agent.Dir, Tool: tool}); err != nil {
			t.Fatal(err)
		}
	}
	want := func(s *Session, file, states string) {
		t.Helper()
		data := ot.Xlsx(ot.Sheet{Name: file, Rows: [][]any{{"Measure", "2026"}, {"Electric car sales", 91292}, {"Hybrid car sales", 172630}, {"Chargers", 4180}, {"Dealers", 612}}})
		cell := func(address string) []fact.Ref { return []fact.Ref{{File: file, Sheet: file, Cell: address}} }
		entries, err := inWorkspace(func(_ context.Context, w *workspace, _ None) ([]fact.Entry, error) {
			return w.enterNumbers(stagedWorkbook{File: file, After: data, Estimates: cell("B4"), Tied: cell("B5")})
		})(ctx, s, None{})
		var got []string
		for i, f := range enteredFindings(entries) {
			got = append(got, entries[i].Text+" "+string(f.Severity)+map[bool]string{true: " estimate"}[proof.AsFigure(entries[i]).Estimate])
		}
		if strings.Join(got, ", ") != states || err != nil {
			t.Errorf("%s: got %q (%v), want %q", file, got, err, states)
		}
	}
	const unread = "91292 read_first, 172630 read_first, 4180 read_first estimate"
	create := ToolCall{Name: "tieout_create", Kind: OwnTool}
	hook("researcher", AfterTool, ToolCall{Name: "WebSearch", Kind: ReadingTool, Result: "Electric car sales were 91,292 in 2026."})

	want(owner, "owners.xlsx", "")
	want(agent, "unhooked.xlsx", unread)
	hook("researcher", BeforeTool, create)
	want(agent, "market.xlsx", "91292 info, 172630 read_first, 4180 read_first estimate")
	hook("researcher", AfterTool, create)
	hook("another", BeforeTool, create)
	want(agent, "other.xlsx", unread)
}
