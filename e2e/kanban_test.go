package e2e

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tieout/tieout/internal/testenv"
)

// plannerModel gives every question one answer, which serves Hermes both for specifying a card and for splitting it.
func plannerModel(t *testing.T) string {
	plan := `{"title": "Write the notes", "body": "In two parts.", "fanout": true, "tasks": [{"title": "Part one", "assignee": "bob"}, {"title": "Part two", "parents": [0]}]}`
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/v1/chat/completions" {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(wireBody{"id": "plan", "object": "chat.completion", "model": "scripted", "choices": []wireBody{{
			"index": 0, "finish_reason": "stop", "message": wireBody{"role": "assistant", "content": plan},
		}}})
	}))
	t.Cleanup(server.Close)
	return server.URL + "/v1"
}

// The parts take turns on one desk, each with its own board. The last sets up an owner's key.
func TestDeskKanban(t *testing.T) {
	t.Parallel()
	d := newDesk(t, plannerModel(t))
	d.start()
	console := d.startConsole()
	for _, part := range []struct {
		name string
		run  func(*deskBoard)
	}{
		{"boards", kanbanBoards}, {"cards", kanbanCards}, {"statuses", kanbanStatuses}, {"actions", kanbanActions}, {"reader", kanbanBesideAReader}, {"planning", kanbanPlanning},
		{"links", kanbanLinks}, {"attachments", kanbanAttachments}, {"swarm", kanbanSwarm}, {"orchestration", kanbanOrchestration},
		{"events", feedOfABoard}, {"cron-events", feedOfCron}, {"handoff", feedHandoff}, {"run-ends", feedOfRunsThatEnd}, {"channel", feedOfAChannelsBoards},
		{"artifacts", artifactRoutes}, {"capture", artifactCapture}, {"proposals", cardProposals},
		{"approval", approvalByAPerson}, {"voiding", approvalIsBound}, {"afterwards", approvalEndsWithALaterChange}, {"outside", approvalCannotBeGoneRound}, {"reviewer", approvalByAReviewer},
		{"swarm-approval", approvalOfASwarm}, {"half-a-swarm", aSwarmIsMadeWholeOrNotAtAll}, {"no-binary", approvalWithoutTheBinary}, {"migrate", approvalsMigrate}, {"owner-key", approvalWithAnOwnerKey},
	} {
		t.Run(part.name, func(t *testing.T) { part.run(newDeskBoard(t, d, console, part.name)) })
	}
}

func (b *deskBoard) wantKeys(r deskReply, path, want string) {
	b.t.Helper()
	for key := range strings.FieldsSeq(want) {
		if _, there := r.get(path).(wireBody)[key]; !there {
			b.t.Errorf("%s has no %s in %s", r.request, key, path)
		}
	}
}

func kanbanBoards(b *deskBoard) {
	const boards = " /deskrpg/kanban/boards"
	b.call("GET /deskrpg/info", nil).has("kanban", `{"attachment_max_bytes":10000000,"attachments":true,"dispatcher_present":false}`, "artifact_max_bytes", "10000000")
	b.call("POST"+boards, wireBody{"slug": "team", "name": "팀 보드", "default_workdir": b.home}).is(201).has("board.name", "팀 보드", "board.total", "0", "board.is_current", "false")
	b.call("POST"+boards, wireBody{"slug": "team", "name": "Other"}).is(200).has("board.name", "팀 보드")
	b.call("POST"+boards, wireBody{"slug": "Not a slug", "name": "x"}).refused(400, "invalid_board")
	b.call("POST"+boards, wireBody{"slug": "other"}).refused(400, "missing_field")
	b.call("POST"+boards, wireBody{"slug": "other", "name": "x", "default_workdir": "relative"}).refused(400, "invalid_workdir")
	b.call("PATCH"+boards+"/team", wireBody{"description": "Ours", "default_workdir": ""}).is(200).has("board.description", "Ours", "board.default_workdir", "null")
	b.call("PATCH"+boards+"/team", wireBody{"name": "Lost", "default_workdir": b.path("default", "none")}).refused(400, "invalid_workdir")
	b.call("PATCH"+boards+"/other", wireBody{"name": "x"}).refused(404, "board_not_found")
	b.asReply("hermes", b.hermes("kanban", "boards", "list", "--json")).has("slug=team.name", "팀 보드", "slug=team.description", "Ours", "slug=other", "null")

	b.add("One")
	b.act(b.add("Two"), "archive", nil).is(200)
	b.call("GET"+boards, nil).is(200).has("current", "default", "boards.0.name", "Default", "boards.slug=boards.total", "1", "boards.slug=boards.counts", `{"archived":1,"ready":1}`)
	b.call("GET /deskrpg/kanban/profiles", nil).is(200).has("profiles.0", `{"description":"","is_default":true,"name":"default"}`, "profiles.1.name", "ada")

	routes := 0
	for _, route := range b.call("GET /deskrpg/info", nil).get("routes").([]any) {
		request := strings.NewReplacer("{action}", "archive", "{attachment}", "1", "{id}", "t_00000000").Replace(route.(string))
		if !strings.Contains(request, "/kanban/") && request != "GET /deskrpg/events" || slices.ContainsFunc([]string{"/boards", "/orchestration", "/profiles"}, func(s string) bool { return strings.Contains(request, s) }) {
			continue
		}
		routes++
		b.call(request, nil).refused(400, "board_required")
		b.call(request+"?board=Not%20a%20slug", nil).refused(400, "invalid_board")
		b.call(request+"?board=other", nil).refused(404, "board_not_found")
		if strings.Contains(request, "t_0") {
			b.call(request+"?board=team", nil).refused(404, "task_not_found")
		}
	}
	if routes != 21 {
		b.t.Errorf("%d routes take a board", routes)
	}
}

func kanbanCards(b *deskBoard) {
	card := wireBody{"title": " Write it ", "body": "Zoë's \"notes\"", "assignee": "Ada", "tenant": "acme", "priority": "5", "model_override": "it's-big", "idempotency_key": "once", "reasoning_effort": nil}
	made := b.k("POST /tasks", card, "X-DeskRPG-Actor", "u1").is(201).has("task.title", "Write it", "task.status", "ready", "task.assignee", "ada", "task.priority", "5",
		"task.created_by", "deskrpg:u1", "task.model_override", "it's-big", "task.review", "null", "task.progress", "null", "warning", "dispatcher_missing")
	b.wantKeys(made, "task", `id title status body assignee priority tenant created_at started_at latest_summary worker_pid last_heartbeat_at comment_count link_counts
		progress warnings review result created_by model_override provider_override reasoning_effort completed_at last_failure_error workspace_kind workspace_path branch_name consecutive_failures`)
	id := made.text("task.id")
	b.k("POST /tasks", card).is(201).has("task.id", id)
	for code, bodies := range map[string][]string{
		"invalid_json": {"{"}, "invalid_body": {"[]"}, "missing_field": {"{}"}, "unknown_field": {`{"title": "x", "colour": 1}`},
		"unsupported_field": {`{"title": "x", "provider_override": "p"}`},
		"invalid_task":      {`{"title": "x", "parents": ["t_0"]}`, `{"title": "x", "workspace_kind": "cloud"}`, `{"title": "x", "initial_status": "done"}`},
		"invalid_field":     {`{"title": " "}`, `{"title": "x", "priority": true}`, `{"title": "x", "priority": "high"}`, `{"title": "x", "assignee": "../kanban"}`, `{"title": "x", "max_runtime_seconds": 0}`, `{"title": "x", "review_policy": {"mode": "agent"}}`},
	} {
		for _, body := range bodies {
			b.k("POST /tasks", body).refused(400, code)
		}
	}
	held, child := b.add("Held", "initial_status", "blocked", "priority", 9), b.add("Child", "parents", []string{id})
	b.k("POST /dispatch?max=0", nil).refused(400, "invalid_max")

	b.k("PATCH /tasks/"+id, wireBody{"title": "Rewrite it", "priority": 7, "assignee": "", "model_override": nil}).is(200).has("task.assignee", "null", "task.model_override", "null")
	b.k("PATCH /tasks/"+id, wireBody{"title": "Lost", "tenant": "x"}).refused(400, "unsupported_field")
	// The app's form sends the workspace with every edit.
	b.k("PATCH /tasks/"+id, wireBody{"title": "Rewrite it", "priority": "7", "workspace_kind": "scratch"}).is(200)
	b.k("PATCH /tasks/"+id, wireBody{"title": "Lost", "workspace_kind": "dir"}).refused(400, "unsupported_field")
	b.k("PATCH /tasks/"+id, wireBody{"title": "Lost", "workspace_kind": "scratch", "workspace_path": b.home}).refused(400, "unsupported_field")
	b.k("PATCH /tasks/"+id, wireBody{"idempotency_key": "x"}).refused(400, "unknown_field")
	b.k("PATCH /tasks/"+id, wireBody{"assignee": "bob", "status": "running"}).refused(409, "invalid_transition")
	b.k("POST /tasks/"+id+"/comments", wireBody{"body": "Soon, please"}).is(201).has("comment.author", "deskrpg", "comment.body", "Soon, please")
	b.k("POST /tasks/"+id+"/comments", wireBody{"body": " "}).refused(400, "invalid_field")
	b.k("POST /dispatch", nil).is(200).has("spawned", "[]", "skipped_locked", "false")
	b.readBack("show", id).has("task.title", "Rewrite it", "task.body", "Zoë's \"notes\"", "task.priority", "7",
		"task.assignee", "null", "task.tenant", "acme", "comments.0.body", "Soon, please", "children.0", child)
	b.native("list --json").has("#", "3", "id="+held+".status", "blocked", "id="+child+".status", "todo")

	b.card(id).has("task.comment_count", "1", "task.progress", `{"done":0,"total":1}`, "links", `{"children":["`+child+`"],"parents":[]}`, "events.0.kind", "created", "events.0.payload.tenant", "acme", "runs", "[]", "attachments", "[]")
	urgent := b.add("Urgent", "priority", 8, "assignee", "bob")
	b.k("GET /board", nil).is(200).has("columns.#", "8", "columns.0", `{"name":"triage","tasks":[]}`, "columns.name=ready.tasks.0.id", urgent, "columns.name=ready.tasks.1.id", id,
		"columns.name=ready.tasks.1.comment_count", "1", "columns.name=todo.tasks.0.link_counts", `{"children":0,"parents":1}`, "tenants", `["acme"]`, "assignees", `["bob"]`, "latest_event_id", b.card(urgent).text("events.0.id"))
	b.k("GET /board?include_archived=true", nil).has("columns.8.name", "archived")

	b.k("GET /tasks/"+id+"/log", nil).is(200).has("exists", "false", "content", "")
	b.write("default", "kanban/boards/cards/logs/"+id+".log", "first line\nthe key is "+deskKeys["default"]+"\nlast line\n")
	b.k("GET /tasks/"+id+"/log", nil).has("exists", "true", "content", "first line\nthe key is ***\nlast line\n", "truncated", "false")
	b.k("GET /tasks/"+id+"/log?tail=14", nil).has("content", "last line\n", "truncated", "true", "size_bytes", "59")
	b.k("GET /tasks/"+id+"/log?tail=x", nil).refused(400, "invalid_tail")

	b.k("DELETE /tasks/"+id, nil).is(200).has("ok", "true")
	b.readBack("list").has("id="+id, "null", "id="+held+".status", "blocked", "id="+child+".status", "ready")
}

// endsWorker starts a run whose worker is a process that only waits, and requires that a change ends that process.
func (b *deskBoard) endsWorker(id string, change func()) {
	b.t.Helper()
	b.claim(id)
	worker := exec.CommandContext(b.t.Context(), testenv.HermesPython(b.t), "-c", "import time; time.sleep(600)")
	if err := worker.Start(); err != nil {
		b.t.Fatal(err)
	}
	var ended atomic.Bool
	go func() { ended.Store(worker.Wait() != nil) }()
	b.sql("kanban/boards/"+b.slug+"/kanban.db", fmt.Sprintf("UPDATE tasks SET worker_pid = %d WHERE id = '%s'; SELECT 1", worker.Process.Pid, id))
	change()
	b.until("the worker has ended", ended.Load)
}

func kanbanStatuses(b *deskBoard) {
	id := b.add("Travels", "assignee", "ada")
	child := b.add("Follows", "parents", []string{id})
	b.move(child, "ready").refused(409, "invalid_transition")
	b.move(id, "finished").refused(400, "invalid_field")
	for _, status := range strings.Fields("blocked ready blocked triage todo scheduled ready review ready review done") {
		b.move(id, status).is(200).has("task.status", status, "task.assignee", "ada")
		b.native("show "+id+" --json").has("task.status", status)
	}
	b.card(child).has("task.status", "ready")
	b.move(id, "blocked").refused(409, "invalid_transition")
	b.move(id, "ready").is(200).has("task.completed_at", "null")
	b.card(child).has("task.status", "todo")
	b.endsWorker(id, func() { b.move(id, "archived").is(200) })
	b.card(id).has("runs.0.outcome", "reclaimed")

	// A summary that names a card which does not exist is one of Hermes' own diagnostics.
	odd := b.add("Odd")
	b.k("GET /board", nil).has("columns.name=ready.tasks.id="+odd+".warnings", "null")
	b.act(odd, "approve", wireBody{"summary": "See t_deadbeef. " + strings.Repeat("é", 300)}).is(200).has("task.diagnostics.0.severity", "warning")
	b.k("GET /board", nil).has("columns.name=done.tasks.0.warnings", `{"count":1,"highest_severity":"warning"}`, "columns.name=done.tasks.0.latest_summary", "See t_deadbeef. "+strings.Repeat("é", 184))

	moved := []string{"id=" + id + ".status", "archived"}
	for _, status := range strings.Fields("triage todo scheduled blocked review done") {
		card := b.add(status)
		if status == "todo" { // or Hermes would make it ready as it lists the cards
			b.k("POST /links", wireBody{"parent_id": child, "child_id": card}).is(200)
		}
		moved = append(moved, "id="+b.move(card, status).is(200).text("task.id")+".status", status)
	}
	b.readBack("list", "--archived").has(moved...)
}

func kanbanActions(b *deskBoard) {
	id := b.add("Work", "assignee", "ada")
	b.act(id, "dance", nil).refused(404, "unknown_action")
	b.act(id, "estimate", nil).refused(501, "not_implemented")
	b.act(id, "terminate", nil).refused(409, "no_active_run")
	for _, action := range []string{"reclaim", "unblock"} {
		b.act(id, action, nil).refused(409, "invalid_transition")
	}
	b.act(id, "request-changes", wireBody{"comment": "Too early"}).refused(409, "invalid_transition")
	b.act(id, "reassign", wireBody{"profile": "nobody"}).refused(400, "profile_not_found")
	b.claim(id)
	b.act(id, "reclaim", nil).is(200).has("task.status", "ready")
	b.endsWorker(id, func() { b.act(id, "terminate", nil).is(200).has("task.status", "ready") })
	b.claim(id)
	b.act(id, "request-changes", wireBody{"comment": "Faster"}).refused(409, "implementer_running")
	b.act(id, "reassign", wireBody{"profile": "bob"}).refused(409, "invalid_transition")
	b.act(id, "reassign", wireBody{"profile": "bob", "reclaim_first": true}).is(200).has("task.status", "ready", "task.assignee", "bob")
	b.write("default", "kanban/boards/"+b.slug+"/logs/"+id+".log", "ada had "+deskKeys["ada"]+", and bob has "+deskKeys["bob"])
	b.k("GET /tasks/"+id+"/log", nil).has("content", "ada had ***, and bob has ***")
	b.move(id, "blocked").is(200)
	b.act(id, "unblock", wireBody{"comment": "Go on"}).is(200).has("task.status", "ready")
	b.move(id, "review").is(200)
	b.act(id, "request-changes", nil).refused(400, "missing_field")
	b.act(id, "request-changes", wireBody{"comment": "Again"}).is(200).has("outcome", "reopened", "task.status", "ready", "task.assignee", "bob")
	b.move(id, "review").is(200)
	b.act(id, "approve", wireBody{"result": "Good"}).is(200).has("task.status", "done")
	b.act(id, "approve", nil).refused(409, "invalid_transition")
	b.act(id, "archive", nil).is(200)
	b.act(id, "archive", nil).refused(409, "invalid_transition")
	b.readBack("show", id).has("task.status", "archived", "task.result", "Good", "task.assignee", "bob", "comments.#", "4", "comments.1.body", "Faster",
		"comments.2.body", "Go on", "comments.3.body", "Again", "runs.#", "4", "runs.0.outcome", "reclaimed", "runs.1.outcome", "reclaimed", "events.kind=unblocked.kind", "unblocked")

	runs := b.k("GET /runs", nil).is(200).has("runs.#", "4", "truncated", "false", "runs.0.task_title", "Work", "runs.0.profile", "ada", "runs.0.board", b.slug, "runs.3.outcome", "completed")
	b.wantKeys(runs, "runs.0", "id status profile outcome summary error metadata worker_pid started_at ended_at task_id tenant step_key")
	b.k("GET /runs?limit=1", nil).has("runs.0.outcome", "completed", "truncated", "true")
	b.k("GET /runs?from=1&to=2", nil).has("runs", "[]", "window", `{"from":1,"to":2}`)
	b.k("GET /runs?from=3&to=2", nil).refused(400, "invalid_query")
}

// A reader holds back the part of a checkpoint that would lengthen the file, which Hermes 0.19 takes for damage.
func kanbanBesideAReader(b *deskBoard) {
	b.sql("kanban/boards/"+b.slug+"/kanban.db", "VACUUM; PRAGMA wal_checkpoint(TRUNCATE); SELECT 1") // takes back the spare pages
	id := b.add("Long", "body", strings.Repeat("a", 40_000))
	db, err := sql.Open("sqlite", b.path("default", "kanban", "boards", b.slug, "kanban.db"))
	if err != nil {
		b.t.Fatal(err)
	}
	defer db.Close()
	reading, err := db.Query("SELECT id FROM tasks")
	if err != nil {
		b.t.Fatal(err)
	}
	defer reading.Close()
	for _, letter := range "bcdefghijklm" {
		b.k("PATCH /tasks/"+id, wireBody{"body": strings.Repeat(string(letter), 40_000)}).is(200)
	}
}

func kanbanPlanning(b *deskBoard) {
	rough := b.add("notes?", "triage", true)
	b.act(rough, "specify", nil).is(200).has("outcome.changed_fields", `["title","body"]`, "task.title", "Write the notes")
	b.act(rough, "specify", nil).refused(409, "llm_refused")
	b.act(rough, "decompose", nil).refused(409, "llm_refused")
	split := b.act(b.add("everything", "triage", true, "review_policy", byAPerson), "decompose", nil).is(200).has("outcome.child_ids.#", "2")
	b.card(split.text("outcome.child_ids.0")).has("task.title", "Part one", "task.assignee", "bob", "task.review.policy.mode", "human")
}

func kanbanLinks(b *deskBoard) {
	first, second := b.add("First"), b.add("Second")
	link := wireBody{"parent_id": first, "child_id": second}
	b.k("POST /links", link).is(200).has("ok", "true")
	b.k("POST /links", wireBody{"parent_id": second, "child_id": first}).refused(400, "link_cycle")
	b.k("POST /links", wireBody{"parent_id": first, "child_id": first}).refused(400, "invalid_link")
	b.k("POST /links", wireBody{"parent_id": first, "child_id": "t_0"}).refused(404, "task_not_found")
	b.k("GET /links", nil).is(200).has("links", fmt.Sprintf(`[{"child_id":%q,"parent_id":%q}]`, second, first), "board", b.slug)
	b.native("show "+second+" --json").has("parents.0", first, "task.status", "todo")
	b.k("DELETE /links", wireBody{"parent_id": first}).refused(400, "missing_field")
	b.k("DELETE /links", link).is(200).has("ok", "true")
	b.k("DELETE /links", link).is(200).has("ok", "false")
	b.card(second).has("task.status", "ready")
	third := b.add("Third")
	b.k("POST /links", wireBody{"parent_id": third, "child_id": second}).is(200)
	b.readBack("show", second).has("parents", `["`+third+`"]`, "task.status", "todo")
}

func kanbanAttachments(b *deskBoard) {
	id := b.add("With files")
	first := b.upload(id, "보고서 1.txt", "one").is(201).has("attachment.filename", "보고서 1.txt", "attachment.size", "3").text("attachment.id")
	second := b.upload(id, "folder/second.txt", "two").is(201).has("attachment.filename", "second.txt").text("attachment.id")
	b.upload(id, "...", "x").refused(400, "invalid_filename")
	b.upload(id, "large.bin", strings.Repeat("x", 10_000_001)).refused(413, "attachment_too_large").has("max_bytes", "10000000")
	b.k("POST /tasks/"+id+"/attachments", "{}").refused(400, "invalid_body")
	body, header, contentType := formWith("other", "a.txt", "x")
	b.k("POST /tasks/"+id+"/attachments", body, header, contentType).refused(400, "missing_file")
	b.native("attachments "+id+" --json").has("#", "2", "0.filename", "보고서 1.txt", "0.uploaded_by", "deskrpg")
	b.k("GET /tasks/"+id+"/attachments", nil).is(200).has("attachments.#", "2", "attachments.0.content_type", "application/octet-stream")

	page := b.k("GET /attachments?limit=1", nil).is(200).has("attachments.0.id", second, "attachments.0.task_title", "With files")
	b.k("GET /attachments?limit=1&cursor="+page.text("next_cursor"), nil).has("attachments.0.id", first, "next_cursor", "null")
	b.call("GET /deskrpg/kanban/attachments?board=default&cursor="+page.text("next_cursor"), nil).refused(400, "unknown_cursor")

	file := b.k("GET /attachments/"+first, nil).is(200)
	b.wantText(string(file.body)+" "+file.header.Get("Content-Disposition"), `one attachment; filename="___ 1.txt"; filename*=UTF-8''%EB%B3%B4%EA%B3%A0%EC%84%9C%201.txt`)
	for _, method := range []string{"GET", "DELETE"} {
		b.k(method+" /attachments/x", nil).refused(400, "invalid_attachment_id")
		b.k(method+" /attachments/99", nil).refused(404, "attachment_not_found")
	}
	stored := b.path("default", "kanban", "boards", b.slug, "attachments", id, "second.txt")
	if err := os.Remove(stored); err != nil {
		b.t.Fatal(err)
	}
	b.k("GET /attachments/"+second, nil).refused(404, "attachment_missing")
	b.write("default", "elsewhere.txt", "not an attachment")
	if os.Symlink(b.path("default", "elsewhere.txt"), stored) == nil {
		b.k("GET /attachments/"+second, nil).refused(404, "attachment_unavailable")
	}
	b.k("DELETE /attachments/"+first, nil).is(200).has("ok", "true")
	b.readBack("attachments", id).has("#", "1", "0.filename", "second.txt", "0.size", "3")
	if _, err := os.Stat(filepath.Join(filepath.Dir(stored), "보고서 1.txt")); err == nil {
		b.t.Error("the file is still there")
	}
}

func kanbanSwarm(b *deskBoard) {
	swarm := func(workers ...wireBody) deskReply {
		return b.k("POST /swarm", wireBody{"goal": "Compare two", "workers": workers, "verifier": "bob", "synthesizer": "default"})
	}
	b.write("default", "skills/writing/humanizer/SKILL.md", skillText("humanizer", "Write plainly."))
	swarm().refused(400, "workers_required")
	swarm(wireBody{"profile": "nobody", "title": "x"}).refused(400, "profile_not_found")
	made := swarm(wireBody{"profile": "ada", "title": "Part 1: prices", "body": "Only prices."}, wireBody{"profile": "bob", "title": "Part 2", "priority": 3}).is(200).has("worker_ids.#", "2")
	// A worker does not start if its profile lacks its skill. Hermes asks for one for the verifier, and one for the synthesizer.
	b.readBack("list").has("#", "5", "id="+made.text("worker_ids.0")+".title", "Part 1: prices", "id="+made.text("verifier_id")+".status", "todo",
		"id="+made.text("verifier_id")+".skills", "[]", "id="+made.text("synthesizer_id")+".skills", `["humanizer"]`)
	b.card(made.text("verifier_id")).has("task.review", "null")
	b.k("GET /tasks/"+made.text("root_id")+"/blackboard", nil).is(200).has("blackboard.topology.synthesizer_id", made.text("synthesizer_id"), "blackboard._authors.topology", "deskrpg")
}

func kanbanOrchestration(b *deskBoard) {
	const route = " /deskrpg/kanban/orchestration"
	b.write("default", "config.yaml", "# mine\n"+b.read("default", "config.yaml"))
	b.call("GET"+route, nil).is(200).has("default_assignee", "", "resolved_default_assignee", "default", "auto_decompose", "true", "dispatch_in_gateway", "true")
	b.call("PUT"+route, wireBody{"orchestrator_profile": "ada", "max_in_progress": 2, "auto_decompose": false}).is(200).
		has("resolved_orchestrator_profile", "ada", "max_in_progress", "2", "auto_decompose", "false", "restart_required", "true")
	b.call("PUT"+route, wireBody{"default_assignee": "nobody", "max_in_progress": 3}).refused(400, "profile_not_found")
	b.call("PUT"+route, wireBody{"max_in_progress": 0}).refused(400, "invalid_field")
	b.call("PUT"+route, wireBody{"dispatch_in_gateway": false}).refused(400, "unknown_field")
	b.asReply("hermes config get", b.hermes("config", "get", "kanban", "--json")).has("orchestrator_profile", "ada", "max_in_progress", "2", "auto_decompose", "false")
	b.call("PUT"+route, wireBody{"orchestrator_profile": ""}).is(200).has("restart_required", "false")
	b.call("PUT"+route, wireBody{"max_in_progress": nil}).is(200).has("max_in_progress", "null", "restart_required", "true")
	config := b.read("default", "config.yaml")
	b.wantText(config, "# mine\n")
	b.write("default", "config.yaml", "kanban: [")
	b.call("GET"+route, nil).refused(409, "config_unreadable")
	b.write("default", "config.yaml", config)
}
