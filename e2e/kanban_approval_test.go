package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/testenv"
)

var (
	byAPerson = wireBody{"version": 1, "mode": "human", "reviewer_profile": nil}
	byBob     = wireBody{"version": 1, "mode": "agent", "reviewer_profile": "bob"}
)

func (b *deskBoard) approve(id, submission, request string) deskReply {
	b.t.Helper()
	return b.k("POST /tasks/"+id+"/approve", wireBody{"submission_id": submission, "request_id": request}, "X-DeskRPG-User-Id", "u1", "X-DeskRPG-User-Name", "Zo%C3%AB")
}

// owner runs tieout in the project where cards are decided.
func (b *deskBoard) owner(args ...string) deskReply {
	b.t.Helper()
	return b.asReply("tieout "+args[0], b.run(binary, append([]string{"-C", b.path("default", "deskrpg", "cards"), "--json"}, args...)...))
}

// inReview makes a protected card of ada's, moves it to review by hand, and returns it with its submission.
func (b *deskBoard) inReview(title string, policy wireBody) (id, submission string) {
	b.t.Helper()
	id = b.add(title, "assignee", "ada", "review_policy", policy)
	return id, b.move(id, "review").is(200).text("task.review.submission.id")
}

func approvalByAPerson(b *deskBoard) {
	id := b.add("Sales note", "assignee", "bob", "body", "Revenue in Q3 was $4.2m.", "review_policy", byAPerson)
	child := b.add("Next", "parents", []string{id})
	b.card(child).has("task.review.policy.mode", "human")
	b.card(id).has("task.review", `{"approval":null,"policy":{"mode":"human","reviewer_profile":null,"version":1},"policy_revision":1,"reason":null,"review_round":0,"state":"awaiting_submission","submission":null}`)
	b.k("PATCH /tasks/"+id, wireBody{"review_policy": byBob}).refused(400, "missing_field")
	b.k("PATCH /tasks/"+id, wireBody{"review_policy": byBob, "expected_revision": 1}).refused(409, "invalid_transition")
	b.k("PATCH /tasks/"+id, wireBody{"review_policy": byBob, "expected_revision": 1, "assignee": "ada"}).is(200).has("task.review.policy_revision", "2")
	b.k("PATCH /tasks/"+id, wireBody{"review_policy": byAPerson, "expected_revision": 1}).refused(409, "invalid_transition")
	b.k("PATCH /tasks/"+id, wireBody{"review_policy": byAPerson, "expected_revision": 2}).is(200)

	worker := b.claim(id)
	b.wantText(worker.hook("pre_llm_call", "", nil, wireBody{"user_message": "work kanban task " + id, "is_first_turn": true}).text("context"), "needs approval")
	workspace := b.card(id).text("task.workspace_path")
	note := filepath.Join(workspace, "note.md")
	for name, text := range map[string]string{
		"note.md": "Revenue in Q3 was $4.2m. Churn fell to 3.1%.", "costs.csv": "Item,Cost\nRent,1250\n", "photo.png": "picture",
		"syw.toml": "criteria_file = \"criteria.md\"\ntracked = [\"*.md\"]\n", "criteria.md": "- [R1] It adds up\n",
	} {
		if err := os.WriteFile(filepath.Join(workspace, name), []byte(text), 0o600); err != nil {
			b.t.Fatal(err)
		}
	}
	b.wantText(worker.tries("kanban_complete", wireBody{"summary": "Done", "artifacts": []string{"none.md"}}), "there is no file at none.md")
	b.wantText(worker.tries("kanban_complete", wireBody{"summary": "It is in " + note + ".", "artifacts": []string{"costs.csv", "photo.png"}, "metadata": wireBody{"checked": true}}), "submitted as c-")
	b.wantText(worker.tries("write_file", wireBody{"path": note}), "no longer yours")

	waiting := b.card(id).has("task.status", "review", "task.assignee", "ada", "task.review.state", "human_required", "task.review.review_round", "1",
		"task.review.submission.run_id", "1", "attachments.#", "3", "runs.0.outcome", "review_requested")
	submission := waiting.text("task.review.submission.id")
	b.wantText(b.comments(id), "tieout: Evidence for submission "+submission, "note.md: 2 figures, 1 not verified.\n- 3.1%", "costs.csv: 1 figure, 1 not verified.",
		"Not checked: photo.png.", "Requirements board: 1 requirement", "untested: R1")
	b.owner("inbox").has("items.id="+submission+".kind", "card")
	b.wantText(b.owner("show", submission).text("matter.sections"), "Sales note", "note.md", "3.1%")
	b.k("POST /dispatch", nil).has("spawned", "[]")
	b.k("GET /board", nil).has("columns.name=review.tasks.0.assignee", "ada", "columns.name=review.tasks.0.review", waiting.text("task.review"))
	b.act(id, "reassign", wireBody{"profile": "bob"}).refused(409, "invalid_transition")

	b.act(id, "approve", wireBody{"submission_id": submission, "request_id": "r1"}).refused(400, "approval_actor_required")
	b.k("POST /tasks/"+id+"/approve", "{}", "X-DeskRPG-User-Id", "u1", "X-DeskRPG-User-Name", "%FF").refused(400, "invalid_actor_name")
	b.k("POST /tasks/"+id+"/approve", wireBody{"result": "Mine"}, "X-DeskRPG-User-Id", "u1").refused(400, "invalid_field")
	b.approve(id, "c-0000000000", "r1").refused(409, "invalid_transition")
	for range 2 {
		b.approve(id, submission, "r1").is(200).has("task.status", "done", "task.review.state", "approved", "task.review.approval.actor_id", "deskrpg:u1", "task.review.approval.actor_name", "Zoë",
			"task.review.approval.request_id", "r1", "task.review.approval.hash", waiting.text("task.review.submission.hash"), "task.warnings", "null")
	}
	b.approve(id, submission, "r2").refused(409, "invalid_transition")
	done := b.readBack("show", id).has("comments.0.author", "tieout", "task.status", "done", "task.assignee", "ada", "runs.1.metadata.checked", "true")
	kept, err := os.ReadFile(strings.TrimSuffix(strings.TrimPrefix(done.text("task.result"), "It is in "), "."))
	if b.wantText(string(kept), "Churn"); err != nil || b.card(id).text("attachments.#") != "3" {
		b.t.Errorf("the file that the result names was not kept, once: %v", err)
	}
	b.k("GET /board", nil).has("columns.name=ready.tasks.0.id", child, "columns.name=done.tasks.0.review.state", "approved", "columns.name=done.tasks.0.progress", `{"done":0,"total":1}`)
	b.wantText(string(b.owner("log").body), submission, `"relayed"`)

	b.k("PATCH /tasks/"+id, wireBody{"title": "Other"}).refused(409, "invalid_transition")
	b.upload(id, "late.txt", "x").refused(409, "invalid_transition")
	b.act(id, "archive", nil).is(200).has("task.review.state", "approved")
	b.move(id, "ready").is(200).has("task.review.state", "awaiting_submission", "task.review.approval", "null")
}

func approvalIsBound(b *deskBoard) {
	id := b.add("Bound", "assignee", "ada", "review_policy", byAPerson)
	attachment := b.upload(id, "a.txt", "one").text("attachment.id")
	artifact := b.claim(id).tool("artifact_save", wireBody{"kind": "document", "title": "A", "summary": "A", "content": "one", "filename": "a.md"}).text("artifact_id")
	b.call("GET /deskrpg/artifacts?task_id="+id, nil).has("artifacts.0.source_kind", "kanban", "artifacts.0.board", b.slug)
	for _, change := range []struct {
		why string
		do  func()
	}{
		{"its title or description has changed", func() {
			b.k("PATCH /tasks/"+id, wireBody{"body": "More"}).is(200).has("task.review.submission", "null")
		}},
		{"b.txt has been attached", func() { b.upload(id, "b.txt", "two").is(201) }},
		{"a.txt has changed or gone", func() { b.write("default", "kanban/boards/"+b.slug+"/attachments/"+id+"/a.txt", "altered") }},
		{"a.txt has changed or gone", func() { b.k("DELETE /attachments/"+attachment, nil).is(200) }},
		{"a.md has changed or gone", func() {
			b.call("POST /deskrpg/artifacts/"+artifact+"/versions", wireBody{"content": "two", "filename": "a.md"}).is(201)
		}},
	} {
		b.move(id, "blocked").is(200)
		submission := b.move(id, "review").is(200).text("task.review.submission.id")
		b.k("PATCH /tasks/"+id, wireBody{"title": "Bound", "priority": len(submission + change.why)}).is(200).has("task.review.submission.id", submission)
		change.do()
		b.approve(id, submission, "r").refused(409, "invalid_transition")
		b.card(id).has("task.status", "review", "task.review.reason", "new_submission_required")
		b.wantText(b.comments(id), submission+" no longer holds: "+change.why)
		b.owner("inbox").has("items.id="+submission, "null")
	}
	b.act(id, "request-changes", wireBody{"comment": "Redo"}).is(200).has("task.status", "ready", "task.assignee", "ada")

	// The inbox decides too, and the card follows.
	yes, accepted := b.inReview("Yes", byAPerson)
	no, rejected := b.inReview("No", byAPerson)
	gone, deleted := b.inReview("Gone", byAPerson)
	b.k("DELETE /tasks/"+gone, nil).is(200)
	b.owner("approve", accepted, "--yes")
	b.owner("reject", rejected, "--yes")
	b.reaches(yes, "task.status", "done").has("task.review.state", "approved", "task.review.approval.submission_id", accepted)
	b.reaches(no, "task.status", "ready").has("task.assignee", "ada", "task.review.state", "awaiting_submission")
	b.owner("inbox").has("items.id="+deleted, "null")
}

func approvalEndsWithALaterChange(b *deskBoard) {
	id := b.add("Approved", "assignee", "ada", "review_policy", byAPerson)
	worker := b.claim(id)
	save := wireBody{"kind": "document", "title": "A", "summary": "A", "content": "draft", "filename": "a.md"}
	worker.tool("artifact_save", save)
	save["content"] = "final"
	artifact := worker.tool("artifact_save", save).has("version", "2").text("artifact_id")
	b.write("default", "late.txt", "late")
	b.wantText(worker.tries("kanban_complete", wireBody{"summary": strings.Repeat("Long. ", 50), "result": "Written", "artifacts": []string{b.path("default", "late.txt")}}), "submitted as c-")
	shows := func(state string) {
		b.t.Helper()
		b.card(id).has("task.status", "done", "task.review.state", state)
		b.k("GET /board", nil).has("columns.name=done.tasks.0.review.state", state)
	}
	// Work may go on in a file that was only listed.
	b.approve(id, b.card(id).text("task.review.submission.id"), "r").is(200).has("task.warnings", "null")
	b.write("default", "late.txt", "later")
	shows("approved")
	b.card(id).has("task.diagnostics.0.title", "late.txt has changed since approval")
	b.move(id, "ready").is(200)

	for _, change := range []func(){
		func() { b.write("default", "deskrpg/artifacts/blobs/"+artifact+"/2/a.md", "FINAL") },
		func() {
			b.call("POST /deskrpg/artifacts/"+artifact+"/versions", wireBody{"content": "edited", "filename": "a.md"}).is(201)
		},
		func() {
			save["content"], save["supersedes"] = "replaced in a chat", artifact
			b.chatAgent("bob", "chat").tool("artifact_save", save).has("artifact_id", artifact)
		},
		func() { b.native("attach " + id + " " + filepath.ToSlash(b.path("default", "late.txt"))) },
		func() { b.write("default", "kanban/boards/"+b.slug+"/attachments/"+id+"/late.txt", "LATER") },
		func() { b.native("attach-rm " + b.card(id).text("attachments.0.id")) },
		func() { b.native("edit " + id + " --result Written --summary Other") },
	} {
		b.approve(id, b.move(id, "review").is(200).text("task.review.submission.id"), "r").is(200)
		shows("approved")
		change()
		shows("human_required")
	}
}

func approvalCannotBeGoneRound(b *deskBoard) {
	id := b.add("Guarded", "assignee", "ada", "review_policy", byAPerson)
	b.card(id).has("task.diagnostics.0.kind", "approval_unguarded")
	b.move(id, "done").refused(409, "invalid_transition")
	b.k("PATCH /tasks/"+id, wireBody{"status": "review", "title": "x"}).refused(400, "invalid_field")
	b.approve(id, "c-0000000000", "r").refused(409, "invalid_transition")
	b.k("POST /tasks", wireBody{"title": "x", "parents": []string{id}, "review_policy": byBob}).refused(400, "invalid_task")
	b.wantText(b.chatAgent("bob", "chat").tries("kanban_complete", wireBody{"task_id": id, "summary": "Done"}), "needs approval")
	worker := b.claim(id)
	b.wantText(worker.tries("terminal", wireBody{"command": "hermes kanban complete " + id}), "needs approval")
	marker := b.read("default", "deskrpg/tieout.json")
	b.write("default", "deskrpg/tieout.json", "damaged")
	b.wantText(worker.tries("kanban_complete", wireBody{"summary": "Done"}), "it was not completed")
	b.write("default", "deskrpg/tieout.json", marker)
	made := b.native("create 'Follow up' --json").text("id")
	worker.hook("transform_tool_result", "kanban_create", wireBody{"title": "Follow up"}, wireBody{"result": `{"ok": true, "task_id": "` + made + `"}`, "status": "ok"})
	b.card(made).has("task.review.policy.mode", "human")
	for name, allowed := range map[string]string{
		"a command": worker.tries("terminal", wireBody{"command": "ls"}), "blocking": worker.tries("kanban_block", wireBody{"reason": "Stuck"}),
		"a card with no policy": b.claim(b.add("Free", "assignee", "ada")).tries("kanban_complete", wireBody{"summary": "Done"}),
	} {
		if allowed != "null" {
			b.t.Errorf("%s was stopped: %s", name, allowed)
		}
	}

	b.native("complete " + id + " --result Finished")
	notApproved := []string{"task.status", "done", "task.review.state", "human_required", "task.review.reason", "external_done", "task.review.approval", "null", "task.diagnostics.0.title", "Not approved"}
	b.card(id).has(notApproved...)
	b.k("GET /board", nil).has("columns.name=done.tasks.0.warnings.highest_severity", "error")
	b.approve(id, b.move(id, "review").is(200).text("task.review.submission.id"), "r").is(200).has("task.review.state", "approved", "task.result", "Finished")
	b.native("edit " + id + " --result Altered")
	b.card(id).has(notApproved...)
}

// reviewAsBob has bob take a card that waits for it. Hermes' claim command takes only ready cards.
func (b *deskBoard) reviewAsBob(id string) deskAgent {
	b.t.Helper()
	b.card(id).has("task.status", "review", "task.assignee", "bob", "task.review.state", "submitted")
	b.console(wireBody{"review": id, "board": b.slug})
	run := b.card(id).has("task.review.state", "reviewing").text("runs.status=running.id")
	return b.chatAgent("bob", "review-"+run, "HERMES_KANBAN_TASK="+id, "HERMES_KANBAN_BOARD="+b.slug, "HERMES_KANBAN_RUN_ID="+run)
}

func approvalByAReviewer(b *deskBoard) {
	b.k("POST /tasks", wireBody{"title": "x", "assignee": "bob", "review_policy": byBob}).refused(400, "invalid_task")
	early, _ := b.inReview("Before bob has the plugin", byBob)
	b.card(early).has("task.review.state", "human_required", "task.review.reason", "reviewer_unavailable")
	b.run(binary, "setup", "hermes", "--profile", "bob")

	id, submission := b.inReview("Good", byBob)
	reviewer := b.reviewAsBob(id)
	b.approve(id, submission, "r").refused(409, "invalid_transition")
	b.wantText(reviewer.tries("kanban_complete", wireBody{"summary": "It does what was asked"}), "verdict has been recorded")
	b.reaches(id, "task.status", "done").has("task.assignee", "ada", "task.review.approval.actor_kind", "agent", "task.review.approval.actor_id", "bob")

	id, _ = b.inReview("Bad", byBob)
	for range 2 {
		b.reviewAsBob(id).tries("kanban_block", wireBody{"reason": "Too short"})
		b.reaches(id, "task.status", "ready").has("task.assignee", "ada")
		b.move(id, "review").is(200)
	}
	b.reviewAsBob(id).tries("kanban_block", wireBody{"reason": "Still too short"})
	b.reaches(id, "task.review.state", "human_required").has("task.review.reason", "review_round_limit", "task.review.review_round", "3", "task.status", "review")
	b.wantText(b.comments(id), "bob: Changes requested: Still too short")

	id, _ = b.inReview("Interrupted", byBob)
	b.reviewAsBob(id)
	b.act(id, "request-changes", wireBody{"comment": "Start again"}).is(200).has("outcome", "changes_requested", "task.status", "ready", "task.assignee", "ada")
}

func approvalOfASwarm(b *deskBoard) {
	swarm := func(worker, key string, policy wireBody) deskReply {
		return b.k("POST /swarm", wireBody{"goal": "Compare", "workers": []wireBody{{"profile": worker, "title": "Prices"}}, "verifier": "bob", "synthesizer": "ada",
			"idempotency_key": key, "review_policy": policy})
	}
	other := b.add("Not a swarm", "idempotency_key", "taken", "review_policy", byAPerson)
	swarm("ada", "taken", byAPerson).refused(400, "invalid_task")
	swarm("bob", "once", byBob).refused(400, "invalid_task")
	swarm("ada", "once", wireBody{"mode": "agent"}).refused(400, "invalid_field")
	b.native("list --json").has("#", "1", "id="+other+".status", "ready")

	made := swarm("ada", "once", byBob).is(200)
	worker, verifier, synthesizer := made.text("worker_ids.0"), made.text("verifier_id"), made.text("synthesizer_id")
	b.card(made.text("root_id")).has("task.status", "done", "task.review", "null", "task.warnings", "null")
	b.card(worker).has("task.review.policy.reviewer_profile", "bob")
	b.k("PATCH /tasks/"+worker, wireBody{"review_policy": byAPerson, "expected_revision": 1}).is(200)
	for _, step := range [][2]string{{worker, verifier}, {verifier, synthesizer}} {
		id, next := step[0], step[1]
		b.wantText(b.claim(id).tries("kanban_complete", wireBody{"summary": "Done"}), "once a person approves it")
		swarm("ada", "once", byBob).is(200).has("root_id", made.text("root_id")) // a repeated request resets nothing
		b.card(next).has("task.status", "todo", "task.review.policy.mode", "human")
		b.approve(id, b.card(id).has("task.status", "review").text("task.review.submission.id"), "r").is(200)
		b.card(next).has("task.status", "ready")
	}
	b.move(synthesizer, "done").refused(409, "invalid_transition")
	b.native("list --json").has("#", "5")
}

func aSwarmIsMadeWholeOrNotAtAll(b *deskBoard) {
	swarm := func(skill string) deskReply {
		return b.k("POST /swarm", wireBody{"goal": "Compare", "verifier": "bob", "synthesizer": "ada", "idempotency_key": "once", "review_policy": byAPerson,
			"workers": []wireBody{{"profile": "ada", "title": "Prices"}, {"profile": "ada", "title": "Terms", "skills": []string{skill}}}})
	}
	const reviews = "deskrpg/reviews.db"
	board, other := "kanban/boards/"+b.slug+"/kanban.db", b.add("Not of the swarm")
	leftNothing := func() {
		b.t.Helper()
		b.native("list --json").has("#", "1", "0.id", other)
		if n := b.sql(reviews, "SELECT count(*) FROM cards WHERE board = '"+b.slug+"'"); n != "0" {
			b.t.Errorf("%s policies are left", n)
		}
	}
	// Hermes refuses the second worker once it has made the first, which is ready to run.
	cursor := b.call("GET /deskrpg/events?board="+b.slug, nil).text("cursor")
	swarm("one, two").refused(400, "invalid_task")
	leftNothing()
	if events := b.events(&cursor, ""); eventWords(events) != "task.deleted task.deleted" || events[0].text("payload.title") != "Prices" {
		b.t.Errorf("the app heard of %s", eventWords(events))
	}
	// Each store in turn fails at the last card.
	for file, when := range map[string]string{
		board:   "tasks WHEN NEW.title LIKE 'Synthesize%'",
		reviews: "cards WHEN NEW.board = '" + b.slug + "' AND (SELECT count(*) FROM cards WHERE board = NEW.board) = 3",
	} {
		b.sql(file, "CREATE TRIGGER failing BEFORE INSERT ON "+when+" BEGIN SELECT RAISE(ABORT, 'the disk is full'); END; SELECT 1")
		swarm("one").refused(500, "internal_error")
		b.sql(file, "DROP TRIGGER failing; SELECT 1")
		leftNothing()
	}
	// Cards that cannot be taken back stay protected.
	b.sql(reviews, "CREATE TRIGGER failing BEFORE INSERT ON cards WHEN (SELECT count(*) FROM cards WHERE board = NEW.board) = 3 AND NEW.board = '"+b.slug+"' BEGIN SELECT RAISE(ABORT, 'the disk is full'); END; SELECT 1")
	b.sql(board, "CREATE TRIGGER failing BEFORE DELETE ON tasks BEGIN SELECT RAISE(ABORT, 'the disk is full'); END; SELECT 1")
	swarm("one").refused(500, "internal_error")
	b.sql(reviews, "DROP TRIGGER failing; SELECT 1")
	b.sql(board, "DROP TRIGGER failing; SELECT 1")
	if n := b.sql(reviews, "SELECT count(*) FROM cards WHERE board = '"+b.slug+"'"); n != "3" {
		b.t.Errorf("%s policies are left, want 3", n)
	}
	b.card(swarm("one").is(200).text("worker_ids.1")).has("task.review.policy.mode", "human")
	b.native("list --json").has("#", "6")
}

func approvalWithoutTheBinary(b *deskBoard) {
	b.run(binary, "setup", "hermes", "--profile", "bob")
	const inHermes = "import hermes_constants, runpy, sys; runpy.run_path(sys.argv.pop(1))"
	c := exec.Command(testenv.HermesPython(b.t), "-c", inHermes, agentScript(b.t, "newer_hermes.py"), b.path("bob", "plugins", "tieout"))
	c.Dir, c.Env = b.home, slices.Concat(b.env, []string{"HERMES_HOME=" + b.path("bob"), "TIEOUT_BIN=" + b.path("bob", "none")})
	plugin := (&account{t: b.t}).dialogue(c)
	b.asReply("the plugin", plugin(wireBody{"call": "pre_tool_call", "kwargs": wireBody{"tool_name": "kanban_complete"}})).has("action", "block")
	b.asReply("the plugin", plugin(wireBody{"call": "pre_tool_call", "kwargs": wireBody{"tool_name": "kanban_block"}})).has("action", "null")
}

func approvalWithAnOwnerKey(b *deskBoard) {
	b.run(binary, "setup", "hermes", "--profile", "bob")
	earlier, before := b.inReview("Before the key", byAPerson)
	b.approve(earlier, before, "r").is(200)
	b.write("default", "passphrase", "correct horse battery staple\n")
	withKey := func(args ...string) deskReply {
		return b.owner(append(args, "--yes", "--passphrase-file", b.path("default", "passphrase"))...)
	}
	withKey("owner", "init")

	id, submission := b.inReview("Relayed", byAPerson)
	b.wantText(b.approve(id, submission, "r").refused(409, "invalid_transition").text("detail"), "tieout owner delegate deskrpg card")
	b.card(id).has("task.status", "review")
	reviewed, second := b.inReview("Reviewed", byBob)
	b.reviewAsBob(reviewed).tries("kanban_complete", wireBody{"summary": "Fine"})
	b.reaches(reviewed, "task.review.state", "human_required")
	withKey("approve", second)
	b.reaches(reviewed, "task.status", "done").has("task.review.approval.actor_kind", "human")

	delegation := withKey("owner", "delegate", "deskrpg", "card", "--user", "u1").text("delegations.0.id")
	b.k("POST /tasks/"+id+"/approve", wireBody{"submission_id": submission, "request_id": "r"}, "X-DeskRPG-User-Id", "u2").refused(409, "invalid_transition")
	b.approve(id, submission, "r").is(200).has("task.status", "done", "task.review.state", "approved")
	b.owner("inbox").has("items.kind=history", "null")

	// What the app shows follows the ledger.
	withKey("owner", "revoke", delegation, "--stolen")
	b.reaches(id, "task.review.approval", "null").has("task.diagnostics.0.title", "Not approved")
	b.card(earlier).has("task.review.state", "approved")
}
