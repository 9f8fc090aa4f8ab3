package e2e

import (
	"slices"
	"strings"
	"testing"
)

// runEvents reads the stream until a job has ended, and returns the start and the end of its run.
func (b *deskBoard) runEvents(cursor, job string) (started, finished deskReply) {
	b.t.Helper()
	var events []deskReply
	b.until("the job's end is in the stream", func() bool {
		events = append(events, slices.DeleteFunc(b.events(&cursor, ""), func(e deskReply) bool { return e.text("job_id") != job })...)
		return slices.ContainsFunc(events, func(e deskReply) bool { return e.text("kind") == "cron.run.finished" })
	})
	b.wantEvents(events, "cron.run.started cron.run.finished")
	events[1].has("id", strings.TrimSuffix(events[0].text("id"), "started")+"finished", "payload.started_at", events[0].text("payload.started_at"))
	return events[0], events[1]
}

func TestDeskSchedulesAndRunsAProfilesJobs(t *testing.T) {
	t.Parallel()
	d := sharedDesk(t)
	p := d.newProfile("clock", "platform_toolsets: {cron: [todo]}\n", "") + "/cron"
	d.write("clock", "scripts/count.py", "print(1)")

	d.call("GET"+p+"/jobs", nil).is(200).has("jobs", "[]")
	for code, body := range map[string]deskBody{
		"missing_field":    {"schedule": "every 1h"},
		"invalid_schedule": {"schedule": "whenever", "prompt": "x"},
		"invalid_script":   {"schedule": "every 1h", "script": "../.env"},
		"invalid_field":    {"schedule": "every 1h", "prompt": "x", "repeat": "often"},
	} {
		d.call("POST"+p+"/jobs", body).refused(400, code)
	}
	for _, schedule := range []string{"every 0m", "every 99999999999999d"} {
		d.call("POST"+p+"/jobs", deskBody{"schedule": schedule, "prompt": "x"}).refused(400, "invalid_schedule")
	}
	// The app's form sends a schedule back as it was shown, which must not move the next run.
	for _, schedule := range []string{"3h", "every 3h"} {
		made := d.call("POST"+p+"/jobs", deskBody{"schedule": schedule, "prompt": "x"}).is(201)
		edited := p + "/jobs/" + made.text("job.id")
		d.call("PUT"+edited, deskBody{"updates": deskBody{"name": "Renamed", "prompt": "x", "schedule": made.text("job.schedule_display"), "deliver": "local", "model": nil, "provider": nil}}).
			is(200).has("job.name", "Renamed", "job.next_run_at", made.text("job.next_run_at"))
		d.call("PUT"+edited, deskBody{"updates": deskBody{"schedule": "every 0m"}}).refused(400, "invalid_update")
		d.call("DELETE"+edited, nil).is(200)
	}
	job := p + "/jobs/" + d.call("POST"+p+"/jobs", deskBody{"schedule": "every 9h", "prompt": "Count the stock", "model": "other", "repeat": true, "unknown": 1}).is(201).has(
		"job.state", "scheduled", "job.schedule.minutes", "540", "job.deliver", "local", "job.origin", `{"source":"deskrpg"}`, "job.repeat", `{"completed":0,"times":null}`, "job.skills", "[]").text("job.id")
	scripted := p + "/jobs/" + d.call("POST"+p+"/jobs", deskBody{"schedule": "0 9 * * 1", "script": "count.py", "paused": true, "repeat": "3", "skills": []string{"a"}}).is(201).
		has("job.state", "paused", "job.script", "count.py", "job.repeat.times", "3").text("job.id")
	d.call("GET"+p+"/jobs", nil).has("jobs.#", "1")
	d.call("GET"+p+"/jobs?include_disabled=true", nil).has("jobs.#", "2")
	d.call("GET /p/bob/deskrpg"+job[len(" /p/clock/deskrpg"):], nil).refused(404, "job_not_found")
	for _, request := range [][2]string{{"GET", ""}, {"PUT", ""}, {"DELETE", ""}, {"POST", "/pause"}, {"POST", "/resume"}, {"POST", "/run"}, {"GET", "/runs"}} {
		d.call(request[0]+p+"/jobs/none"+request[1], nil).refused(404, "job_not_found")
	}
	d.call("GET"+p+"/jobs/a%20b", nil).refused(400, "invalid_job_id")

	d.call("PUT"+job, deskBody{"updates": deskBody{}}).refused(400, "invalid_field")
	d.call("PUT"+job, deskBody{"updates": deskBody{"name": "lost", "id": "x"}}).refused(400, "invalid_field")
	d.call("PUT"+job, deskBody{"updates": deskBody{"name": "lost", "schedule": "2001-01-01T00:00:00"}}).refused(400, "invalid_update")
	d.call("GET"+job, nil).is(200).has("job.name", "Count the stock")
	d.call("PUT"+job, deskBody{"updates": deskBody{"name": "재고 stock", "model": nil, "schedule": "every 8h"}}).is(200).has("job.model", "null", "job.schedule_display", "every 480m")
	d.call("PUT"+scripted, deskBody{"updates": deskBody{"enabled": true, "skills": []string{}}}).is(200).has("job.state", "scheduled", "job.skills", "[]")
	d.call("DELETE"+scripted, nil).is(200).has("ok", "true")
	d.call("POST"+job+"/pause", nil).is(200).has("job.state", "paused", "job.enabled", "false")
	d.call("POST"+job+"/run", nil).refused(409, "job_paused")
	d.call("POST"+job+"/resume", nil).is(200).has("job.state", "scheduled")

	// No gateway runs here, and that of Hermes 0.19.0 would not run this profile's jobs.
	d.call("GET"+job+"/runs", nil).is(200).has("runs", "[]", "limit", "20")
	board, cursor := &deskBoard{desk: d, slug: "default"}, ""
	board.events(&cursor, "")
	d.write("clock", "scripts/quiet.py", `print('{"wakeAgent": false}')`)
	once := d.call("POST"+p+"/jobs", deskBody{"schedule": "3h", "name": "Only once", "script": "quiet.py"}).is(201).text("job.id")
	d.call("POST"+job+"/run", nil).is(202).has("accepted", "true")
	d.call("POST"+p+"/jobs/"+once+"/run", nil).is(202)
	started, finished := board.runEvents(cursor, d.call("GET"+job, nil).text("job.id"))
	started.has("profile", "clock", "payload.job_name", "재고 stock")
	finished.has("payload.status", "ok", "payload.result_text", "Done.")
	d.call("GET"+job+"/runs?limit=99", nil).has("runs.#", "1", "runs.0.id", finished.text("payload.session_id"), "runs.0.status", "ok", "runs.0.result_text", "Done.", "limit", "50")
	d.call("GET"+job, nil).has("job.last_status", "ok", "job.last_error", "null")
	_, finished = board.runEvents(cursor, once)
	finished.has("payload.job_name", "Only once", "payload.status", "ok", "payload.session_id", "null")
	d.call("GET"+p+"/jobs/"+once, nil).refused(404, "job_not_found")

	// This script ends the scheduler that started it, as a crash would.
	d.write("clock", "scripts/crash.py", "import os; os.kill(os.getppid(), 9)")
	crash := d.call("POST"+p+"/jobs", deskBody{"schedule": "every 99h", "script": "crash.py"}).is(201).text("job.id")
	d.call("POST"+p+"/jobs/"+crash+"/run", nil).is(202)
	_, finished = board.runEvents(cursor, crash)
	finished.has("payload.status", "error", "payload.result_text", "")

	d.call("GET"+p+"/delivery-targets", nil).is(200).has("targets", `[{"home_env_var":null,"home_target_set":true,"id":"local","name":"Local"}]`)
	d.call("GET"+p+"/blueprints", nil).is(200).has("blueprints.key=morning-brief.fields.name=deliver.options", `["local"]`)
	d.call("POST"+p+"/blueprints/instantiate", deskBody{"blueprint": "none"}).refused(404, "blueprint_not_found")
	d.call("POST"+p+"/blueprints/instantiate", deskBody{"blueprint": "morning-brief", "values": deskBody{"time": "late"}}).refused(422, "invalid_blueprint_values")
	brief := d.call("POST"+p+"/blueprints/instantiate", deskBody{"blueprint": "morning-brief", "values": deskBody{"time": "07:15", "deliver": "local"}}).is(201).
		has("job.schedule.expr", "15 7 * * *", "job.origin.blueprint", "morning-brief").text("job.id")
	d.call("POST"+p+"/jobs/"+brief+"/pause", nil).is(200)
	d.holds("hermes cron list", d.hermes("-p", "clock", "cron", "list", "--all"), "재고 stock", "every 480m", "15 7 * * *", brief+" [paused]", "!count.py")

	d.write("bob", "cron/jobs.json", "\ufeff"+`[{"id": "old", "enabled": false, "state": "completed", "schedule": {"kind": "once", "display": "once"}}]`)
	d.call("GET /p/bob/deskrpg/cron/jobs/old", nil).is(200).has("job.state", "completed", "job.name", "old", "job.schedule_display", "once")
	for _, action := range []string{"pause", "resume", "run"} {
		d.call("POST /p/bob/deskrpg/cron/jobs/old/"+action, nil).refused(409, "job_terminal")
	}
	const damaged = `{"jobs": [{"prompt": "private`
	d.write("clock", "cron/jobs.json", damaged)
	d.call("GET"+p+"/jobs", nil).refused(500, "internal_error").has("detail", "Error")
	d.call("POST"+p+"/jobs", deskBody{"schedule": "every 1h", "prompt": "x"}).refused(500, "internal_error")
	if got := d.read("clock", "cron/jobs.json"); got != damaged {
		t.Errorf("the damaged jobs were replaced by %s", got)
	}
}
