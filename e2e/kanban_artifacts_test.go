package e2e

import (
	"encoding/json"
	"os"
	"strings"
)

func artifactRoutes(b *deskBoard) {
	const all = " /deskrpg/artifacts"
	var cursor string
	b.events(&cursor, "&include=artifacts")
	ada := b.chatAgent("ada", "gallery", "HERMES_DESKRPG_ARTIFACT_MAX_VERSIONS=2")
	save := func(title, content string) deskReply {
		return ada.tool("artifact_save", wireBody{"kind": "document", "title": title, "summary": "100% ours", "content": content, "filename": "notes.md"})
	}
	id := save("Q3 notes", "one").has("version", "1", "deduped", "false", "kind", "document").text("artifact_id")
	save("q3: Notes!", "one").has("artifact_id", id, "version", "1", "deduped", "true")
	save("Q3 notes", "two").has("version", "2")
	save("Q3 notes", "three").has("version", "3")
	ada.tool("artifact_save", wireBody{"kind": "poem", "summary": "x"}).has("error", "artifact_bad_kind")
	ada.tool("artifact_save", wireBody{"kind": "file"}).has("error", "artifact_incomplete")
	ada.tool("artifact_save", wireBody{"kind": "file", "title": "x", "summary": "x", "path": b.path("ada", ".env")}).has("error", "artifact_path_sensitive")
	link := b.chatAgent("bob", "cron_job1_20260101_090000").tool("artifact_save", wireBody{"kind": "link", "summary": "A page", "url": "https://example.com/a"}).text("artifact_id")

	one := " /deskrpg/artifacts/" + id
	shown := b.call("GET"+one, nil).is(200).has("artifact.current_version", "3", "artifact.mime", "text/markdown", "artifact.source_kind", "chat", "artifact.session_id", "gallery",
		"versions.#", "3", "versions.2.created_by", "agent:ada", "versions.2.captured_via", "tool", "versions.2.pruned_at", "null")
	b.wantKeys(shown, "artifact", "id kind title summary profile source_kind session_id board task_id job_id run_id current_version filename mime size sha256 created_at updated_at")
	b.wantKeys(shown, "versions.0", "version filename mime size sha256 origin_path created_by captured_via note created_at pruned_at")
	b.call("GET"+all+"/none", nil).refused(404, "artifact_not_found")
	for query, want := range map[string]string{"profiles=ada": id, "profiles=none,bob&board=x": link, "kind=link,web": link, "source=cron": link, "q=0%25": id, "q=NOTES.md": id} {
		b.call("GET"+all+"?"+query, nil).is(200).has("artifacts.#", "1", "artifacts.0.id", want)
	}
	page := b.call("GET"+all+"?limit=1", nil).has("has_more", "true", "artifacts.0.job_id", "job1")
	b.call("GET"+all+"?limit=1&cursor="+page.text("cursor"), nil).has("has_more", "false", "artifacts.0.id", id)
	for query, code := range map[string]string{"kind=poem": "artifact_bad_kind", "source=mail": "invalid_field", "cursor=x": "unknown_cursor"} {
		b.call("GET"+all+"?"+query, nil).refused(400, code)
	}

	content := b.call("GET"+one+"/versions/3/content", nil).is(200)
	b.wantText(string(content.body)+" "+content.header.Get("Content-Security-Policy")+" "+content.header.Get("Accept-Ranges")+" "+content.header.Get("Content-Disposition"), "three sandbox bytes inline;")
	part := b.call("GET"+one+"/versions/3/content?download=1", nil, "Range", "bytes=1-2").is(206)
	b.wantText(string(part.body)+" "+part.header.Get("Content-Range")+" "+part.header.Get("Content-Disposition"), "hr bytes 1-2/5 attachment;")
	for _, asked := range []string{"bytes=5-", "bytes=0-1,3-4", "lines=1-2"} {
		b.call("GET"+one+"/versions/3/content", nil, "Range", asked).refused(416, "range_not_satisfiable")
	}
	b.call("GET"+one+"/versions/1/content", nil).refused(404, "artifact_version_pruned")
	b.call("GET"+one+"/versions/9/content", nil).refused(404, "artifact_version_not_found")
	if err := os.Remove(b.path("default", "deskrpg", "artifacts", "blobs", id, "3", "notes.md")); err != nil {
		b.t.Fatal(err)
	}
	b.call("GET"+one+"/versions/3/content", nil).refused(410, "artifact_blob_missing")
	b.call("GET"+one, nil).has("artifact.missing", "true")

	b.call("POST"+one+"/versions", wireBody{"content": "four", "filename": "notes.md", "note": "Typo"}, "X-DeskRPG-User", "u1").is(201).
		has("version.version", "4", "version.created_by", "human:u1", "version.captured_via", "edit", "version.note", "Typo")
	body, header, contentType := formWith("file", "notes.txt", "five")
	b.call("POST"+one+"/versions", body, header, contentType).is(201).has("version.filename", "notes.txt", "version.created_by", "human:unknown")
	b.call("POST"+one+"/versions", wireBody{"content": strings.Repeat("x", 10_000_000), "filename": "a.md"}).refused(413, "artifact_too_large")
	b.call("POST"+all+"/"+link+"/versions", wireBody{"content": "not an address", "filename": "a.url"}).refused(422, "artifact_incomplete")
	b.call("POST"+one+"/rework", nil).refused(501, "not_implemented")
	b.call("DELETE"+one, nil, "X-DeskRPG-User", "u1").is(200).has("ok", "true")
	b.call("DELETE"+one, nil).refused(410, "artifact_deleted")
	b.call("POST"+one+"/rework", nil).refused(410, "artifact_deleted")
	b.call("POST"+all+"/none/rework", nil).refused(404, "artifact_not_found")
	if left, err := os.ReadDir(b.path("default", "deskrpg", "artifacts", "blobs", id, "5")); err == nil {
		b.t.Errorf("%v is still there", left)
	}

	b.wantEvents(b.events(&cursor, ""), "")
	events := b.events(&cursor, "&include=artifacts")
	b.wantEvents(events, "artifact.created artifact.versioned artifact.versioned artifact.created artifact.versioned artifact.versioned artifact.deleted")
	events[0].has("artifact_id", id, "profile", "ada", "payload", `{"artifact_id":"`+id+`","captured_via":"tool","kind":"document","profile":"ada","source_kind":"chat","title":"Q3 notes","version":1}`)
	events[6].has("payload.deleted_by", "human:u1")
}

func artifactCapture(b *deskBoard) {
	var cursor string
	b.events(&cursor, "&include=artifacts")
	b.write("ada", "out/chart.svg", "<svg></svg>")
	result, _ := json.Marshal(wireBody{"path": b.path("ada", "out", "chart.svg")})
	reply := wireBody{"response_text": "See [the source](https://example.com/source).\n```html\n<!doctype html><title>Plan</title>" + strings.Repeat("<p>text</p>", 20) + "\n```"}
	for _, agent := range []deskAgent{
		b.chatAgent("ada", "all"), b.chatAgent("ada", "no links", "HERMES_DESKRPG_CAPTURE_LINKS=0"),
		b.chatAgent("ada", "little", "HERMES_DESKRPG_CAPTURE_RESPONSES=off", "HERMES_DESKRPG_ARTIFACT_MAX_BYTES=5"),
	} {
		agent.hook("transform_tool_result", "render_chart", nil, wireBody{"result": string(result), "status": "ok"})
		agent.hook("transform_llm_output", "", nil, reply)
	}
	var got []string
	for _, e := range b.events(&cursor, "&include=artifacts") {
		got = append(got, e.text("payload.captured_via")+"/"+e.text("payload.title")+"/"+e.text("payload.reason"))
	}
	if want := "hook/chart.svg/null, response/Plan/null, response/the source/null, hook/chart.svg/null, response/Plan/null, null/null/too_large"; strings.Join(got, ", ") != want {
		b.t.Errorf("captured %q", got)
	}
}

func cardProposals(b *deskBoard) {
	var cursor string
	b.events(&cursor, "&include=card_proposals")
	ada := b.chatAgent("ada", "proposals")
	ada.tool("propose_kanban_card", wireBody{"title": "x", "summary": "x", "assignee": "bob"}).has("error", "invalid_arguments")
	ada.tool("propose_kanban_card", wireBody{"title": " ", "summary": "x"}).has("error", "invalid_arguments")
	id := ada.tool("propose_kanban_card", wireBody{"title": strings.Repeat("é", 300), "summary": "Worth it", "acceptance": "It works"}).has("proposed", "true").text("proposal_id")
	events := b.events(&cursor, "&include=card_proposals")
	b.wantEvents(events, "card_proposal.created")
	events[0].has("payload", `{"acceptance":"It works","profile":"ada","proposal_id":"`+id+`","summary":"Worth it","title":"`+strings.Repeat("é", 200)+`"}`)
	b.native("list --json").has("#", "0")

	step := func(name string, body any) deskReply {
		return b.call("POST /deskrpg/card-proposals/"+id+"/"+name, body)
	}
	card := wireBody{"task_id": "t_1"}
	step("unresolve", nil).refused(409, "card_proposal_not_unresolvable")
	step("task", card).refused(409, "card_proposal_task_not_recordable")
	step("resolve", wireBody{"choice": "later"}).refused(400, "invalid_field")
	step("resolve", wireBody{"choice": "inline"}).is(200).has("resolved", "true")
	step("task", card).refused(409, "card_proposal_task_not_recordable")
	step("unresolve", nil).is(200).has("resolved", "false")
	step("resolve", wireBody{"choice": "card"}).is(200)
	step("resolve", wireBody{"choice": "card"}).refused(409, "card_proposal_already_resolved")
	step("task", card).is(200).has("recorded", "true")
	step("unresolve", nil).refused(409, "card_proposal_not_unresolvable")
	b.call("POST /deskrpg/card-proposals/none/unresolve", nil).refused(404, "card_proposal_not_found")
}
