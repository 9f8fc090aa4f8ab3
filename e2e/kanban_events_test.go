package e2e

import (
	"encoding/base64"
	"fmt"
	"slices"
)

func (b *deskBoard) wantEvents(events []deskReply, want string) {
	b.t.Helper()
	if got := eventWords(events); got != want {
		b.t.Fatalf("the events are\n%s\nwant\n%s", got, want)
	}
}

func feedOfABoard(b *deskBoard) {
	b.add("Before the cursor")
	var start string
	b.wantEvents(b.events(&start, ""), "")
	b.call("GET /deskrpg/events?board=events&cursor=v1.e30", nil).refused(400, "unknown_cursor")

	id := b.add("Work", "assignee", "ada")
	child := b.add("Next")
	b.k("POST /links", wireBody{"parent_id": id, "child_id": child}).is(200)
	b.k("PATCH /tasks/"+id, wireBody{"title": "More work"}).is(200)
	b.k("POST /tasks/"+id+"/comments", wireBody{"body": "Hello"}).is(201)
	b.claim(id)
	b.native("complete " + id + " --result Done")
	cursor := start
	all := b.events(&cursor, "")
	b.wantEvents(all, "task.created task.created task.link task.updated task.comment task.run.finished to:done to:ready")
	all[2].has("payload.action", "linked", "task_id", child, "board", b.slug)
	all[3].has("payload.fields", `["title"]`)
	all[5].has("payload.outcome", "completed", "run_id", "1")
	all[6].has("id", all[5].text("id")+":status", "payload", `{"assignee":"ada","from":"ready","parent_count":0,"title":"More work","to":"done"}`)
	for _, limit := range []string{"1", "2", "6"} {
		again := start
		if paged := b.events(&again, "&limit="+limit); !slices.EqualFunc(paged, all, func(a, b deskReply) bool { return string(a.body) == string(b.body) }) {
			b.t.Errorf("in pages of %s, the events are %s", limit, eventWords(paged))
		}
	}

	// What happens round a restart comes once, and a cursor that the plugin wrote is understood.
	b.k("DELETE /tasks/"+child, nil).is(200)
	b.stop()
	b.native("archive " + id)
	b.start()
	later := b.events(&cursor, "&limit=1")
	slices.SortFunc(later, func(a, b deskReply) int { return int(a.text("id")[0]) - int(b.text("id")[0]) })
	b.wantEvents(later, "task.deleted to:archived")
	later[0].has("id", "d:1", "payload", fmt.Sprintf(`{"task_id":%q,"title":"Next"}`, child))
	b.wantEvents(b.events(&cursor, ""), "")
	theirs := "v1." + base64.RawURLEncoding.EncodeToString(fmt.Appendf(nil, `{"k": %s, "d": 1, "c": {"default": {"t": null, "o": {}}}}`, all[5].text("id")[2:]))
	b.wantEvents(b.events(&theirs, ""), "to:archived")
}

// The app shows a profile at work until its run is said to be over, and announces each card that reaches Done.
func feedOfRunsThatEnd(b *deskBoard) {
	id := b.add("Work")
	var cursor string
	b.events(&cursor, "")
	for _, command := range []string{"reclaim " + id, "block --kind dependency " + id + " Waiting", "block " + id + " Stuck", "block " + id + " Stuck"} {
		b.k("POST /dispatch", nil).is(200) // makes it ready; with no assignee, it starts no worker
		b.claim(id)
		if b.native(command); b.card(id).text("task.status") == "blocked" {
			b.act(id, "unblock", nil).is(200)
		}
	}
	b.move(id, "ready").is(200)
	b.move(id, "done").is(200)
	events := slices.DeleteFunc(b.events(&cursor, ""), func(e deskReply) bool { return e.text("kind") == "task.comment" })
	b.wantEvents(events, "task.run.finished to:todo to:ready to:blocked to:ready to:triage to:ready task.run.finished to:done")
}

// The app drops an event whose id it has already seen on any of a channel's boards.
func feedOfAChannelsBoards(b *deskBoard) {
	const channel = "deskrpg-0123456789abcdef0123456789abcdef"
	for slug, want := range map[string]string{channel: "k:1 d:1", channel + "-89abcdef": "k:1@89abcdef d:1@89abcdef"} {
		board := newDeskBoard(b.t, b.desk, b.console, slug)
		var cursor string
		board.events(&cursor, "")
		id := board.add("One")
		created := board.events(&cursor, "")
		board.k("DELETE /tasks/"+id, nil).is(200)
		if got := created[0].text("id") + " " + board.events(&cursor, "")[0].text("id"); got != want {
			b.t.Errorf("the events of %s are %s, want %s", slug, got, want)
		}
	}
}

// ledger calls a function of Hermes' ledger of scheduled runs.
func (b *deskBoard) ledger(function string, args wireBody) deskReply {
	args["call"] = "cron.executions:" + function
	return b.asReply(function, b.console(args))
}

func (b *deskBoard) startExecution(job string) string {
	id := b.ledger("create_execution", wireBody{"job_id": job, "source": "builtin"}).text("id")
	b.ledger("mark_execution_running", wireBody{"execution_id": id})
	return id
}

func feedOfCron(b *deskBoard) {
	job := b.asReply("a job", b.console(wireBody{"call": "cron.jobs:create_job", "prompt": "Report", "schedule": "every 24h", "name": "Daily"})).text("id")
	finish := func(id string, success bool) {
		b.ledger("finish_execution", wireBody{"execution_id": id, "success": success})
	}
	finish(b.startExecution("earlier"), true)
	long := b.startExecution(job)
	var cursor string
	b.events(&cursor, "")
	short := b.startExecution("gone")
	finish(short, false)
	events := b.events(&cursor, "&limit=1")
	b.wantEvents(events, "cron.run.started cron.run.finished")
	events[1].has("id", "c:default:"+short+":finished", "profile", "default", "job_id", "gone", "payload.job_name", "gone", "payload.status", "error")
	b.write("default", "cron/output/"+job+"/2026-01-01_00-00-00.md", "All is well")
	finish(long, true)
	events = b.events(&cursor, "")
	b.wantEvents(events, "cron.run.finished")
	events[0].has("payload.job_name", "Daily", "payload.status", "ok", "payload.result_text", "All is well")
	b.wantEvents(b.events(&cursor, ""), "")
}

func feedHandoff(b *deskBoard) {
	const both = "&include=artifacts,card_proposals"
	carrier := newDeskBoard(b.t, b.desk, b.console, "carrier")
	var own, carried string
	b.events(&own, "")
	carrier.events(&carried, both)
	b.add("Before the handoff")
	b.chatAgent("ada", "handoff").tool("propose_kanban_card", wireBody{"title": "Idea", "summary": "Worth it"})
	handoff := func(own any, carried string) deskReply {
		return b.call("POST /deskrpg/events/handoff", wireBody{"board": b.slug, "board_cursor": own, "carrier_cursor": carried})
	}
	joined, fresh := handoff(own, carried).is(200).text("cursor"), handoff(nil, carried).is(200).text("cursor")
	b.wantEvents(b.events(&joined, both), "task.created card_proposal.created")
	b.wantEvents(b.events(&fresh, both), "card_proposal.created")
	handoff(own, own).refused(409, "carrier_cursor_incomplete")
	handoff("v1.x", carried).refused(400, "invalid_handoff_cursor")
	b.call("POST /deskrpg/events/handoff", wireBody{"board": b.slug, "carrier_cursor": carried}).refused(400, "invalid_body")
	b.call("POST /deskrpg/events/handoff", wireBody{"board": "none", "board_cursor": nil, "carrier_cursor": carried}).refused(404, "board_not_found")
}
