package e2e

import (
	"slices"
	"strings"
	"testing"
)

// The gateway, the plugin and the workers are real. Only the model is scripted.
func TestDeskCardGoesFromCreationToApproval(t *testing.T) {
	t.Parallel()
	model := startModel(t)
	d := newDesk(t, model.url)
	const few = "platform_toolsets: {cli: [file, deskrpg], api_server: [deskrpg], cron: [todo]}\n"
	d.write("default", "config.yaml", d.read("default", "config.yaml")+few)
	d.write("bob", "config.yaml", d.read("bob", "config.yaml")+few)
	d.run(binary, "setup", "hermes")
	d.run(binary, "setup", "hermes", "--profile", "bob")
	d.env = append(d.env, "DESKRPG_WORKER_PROPAGATION=1")
	d.start()
	b := newDeskBoard(t, d, nil, "story")
	var cursor string
	b.events(&cursor, "")
	// The gateway looks for due jobs as it starts.
	job := b.call("POST /p/default/deskrpg/cron/jobs", wireBody{"schedule": "every 99h", "prompt": "Say when you are done", "name": "Roll call"}).is(201).text("job.id")
	b.call("POST /p/default/deskrpg/cron/jobs/"+job+"/run", nil).is(202)
	d.startGateway()
	_, finished := b.runEvents(cursor, job)
	finished.has("profile", "default", "payload.job_name", "Roll call", "payload.status", "ok", "payload.result_text", "Done.")
	b.wantText(finished.text("payload.session_id"), "cron_"+job)
	b.call("GET /deskrpg/info", nil).has("kanban.dispatcher_present", "true")
	b.call("POST /deskrpg/profiles", wireBody{"name": "cleo", "cloneFrom": "default"}).is(201).has("workerPlugin.link", "created")
	_, offline, _ := strings.Cut(hermesSettings, "\n") // all but the model, which was cloned
	b.write("cleo", "config.yaml", b.read("cleo", "config.yaml")+few+offline)
	b.write("default", "sales.csv", "Measure,Q3\nRevenue,4200000\n")
	cursor = ""
	b.events(&cursor, "&include=artifacts,card_proposals")

	// works dispatches, as the app does, until the script is played out.
	works := func(id, until string) transcript {
		t.Helper()
		b.until("the card is in "+until, func() bool {
			b.k("POST /dispatch", nil).is(200)
			_, left := model.played()
			return left == 0 && b.card(id).text("task.status") == until
		})
		seen, _ := model.played()
		return seen
	}
	t.Cleanup(func() {
		if t.Failed() {
			t.Log(b.k("GET /board", nil).text("columns"), b.read("cleo", "logs/errors.log"), b.read("bob", "logs/errors.log"))
		}
	})
	report := func(text string) turn {
		return calling("artifact_save", "kind", "document", "title", "Q3 note", "summary", "For the board", "filename", "q3.md", "content", text)
	}
	model.play(calling("read_file", "path", b.path("default", "sales.csv")), report("Revenue in Q3 was $4.2m. Churn fell to 3.1%."),
		calling("kanban_complete", "summary", "The note is written."), replying("Submitted."))
	id := b.add("Write the Q3 note", "assignee", "cleo", "review_policy", byAPerson)
	seen := works(id, "review")
	b.wantText(strings.Join(seen.results, "\n"), `"artifact_id"`, "the card was submitted")
	b.wantText(seen.requests[0], "save it with artifact_save", "propose_kanban_card once", "this card needs approval")
	stale := b.card(id).has("task.review.state", "human_required", "task.result", "The note is written.", "task.assignee", "cleo").text("task.review.submission.id")
	b.wantText(b.comments(id), "q3.md: 2 figures, 1 not verified.\n- 3.1%")
	b.until("the worker's log is written", func() bool {
		return strings.Contains(b.k("GET /tasks/"+id+"/log", nil).text("content"), "work kanban task "+id)
	})
	// Times are whole seconds, so only reading each round's events apart fixes their order.
	events := b.events(&cursor, "&include=artifacts&limit=3")
	b.owner("inbox").has("items.0.id", stale)

	artifact := b.call("GET /deskrpg/artifacts?task_id="+id, nil).has("artifacts.0.profile", "cleo", "artifacts.0.source_kind", "kanban").text("artifacts.0.id")
	model.play(calling("read_file", "path", b.path("default", "sales.csv")),
		calling("artifact_save", "kind", "document", "title", "Q3 note", "summary", "Without churn", "filename", "q3.md", "content", "Revenue in Q3 was $4.2m.", "supersedes", artifact),
		calling("kanban_complete", "summary", "Churn is left out."), replying("Submitted."))
	b.act(id, "request-changes", wireBody{"comment": "Churn has no source."}).is(200)
	works(id, "review")
	b.wantText(b.comments(id), "q3.md: 1 figure, 0 not verified.")
	b.wantText(b.approve(id, stale, "first").refused(409, "invalid_transition").text("detail"), "stale")
	b.approve(id, b.card(id).has("task.status", "review").text("task.review.submission.id"), "second").is(200).has("task.status", "done", "task.review.state", "approved")
	b.readBack("show", id).has("task.status", "done", "task.result", "Churn is left out.", "task.assignee", "cleo")

	// An artifact's place among the board's events is not fixed; its place after its run's start is.
	events = append(events, b.events(&cursor, "&include=artifacts&limit=3")...)
	isArtifact := func(e deskReply) bool { return e.get("artifact_id") != nil }
	b.wantEvents(slices.DeleteFunc(slices.Clone(events), isArtifact),
		"task.created task.run.started task.comment to:review task.comment to:ready task.run.started task.comment to:review task.run.finished to:done")
	b.wantEvents(slices.DeleteFunc(slices.Clone(events), func(e deskReply) bool { return !isArtifact(e) && e.text("kind") != "task.run.started" }),
		"task.run.started artifact.created task.run.started artifact.versioned")
	events[1].has("payload.assignee", "cleo")
	if !slices.IsSortedFunc(events, func(a, b deskReply) int { return int(a.get("ts").(float64) - b.get("ts").(float64)) }) {
		t.Errorf("the events are not in order of time: %s", eventWords(events))
	}

	// Another profile reviews a card, and the gateway's own agent proposes one.
	model.play(calling("kanban_complete", "summary", "It does what was asked."), replying("Reviewed."))
	delegated := b.add("Check the note", "assignee", "ada", "review_policy", byBob, "initial_status", "blocked") // or the gateway might start ada on it
	b.move(delegated, "review").is(200)
	b.wantText(works(delegated, "done").requests[0], "You are this card's reviewer")
	b.card(delegated).has("task.review.approval.actor_kind", "agent", "task.review.approval.actor_id", "bob")

	model.play(calling("propose_kanban_card", "title", "Q4 note", "summary", "The next one"), replying("I proposed it, as [the plan](https://example.com/plan) says."))
	b.call("POST /v1/chat/completions", wireBody{"messages": []wireBody{{"role": "user", "content": "Plan for Q4"}}}).is(200)
	events = slices.DeleteFunc(b.events(&cursor, "&include=artifacts,card_proposals"), func(e deskReply) bool { return e.text("id")[0] != 'a' })
	b.wantEvents(events, "card_proposal.created artifact.created")
	events[1].has("profile", "default", "payload.title", "the plan", "payload.source_kind", "chat", "payload.captured_via", "response")
}
