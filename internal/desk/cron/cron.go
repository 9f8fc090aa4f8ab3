// Package cron serves each profile's scheduled jobs, and starts those that the gateway would not.
package cron

import (
	"cmp"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tieout/tieout/internal/desk/wire"
	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/hermes"
)

type service struct{ *wire.Host }

// Groups returns the routes.
func Groups(host *wire.Host) []wire.Group {
	s := service{host}
	const p = " /p/{profile}/deskrpg/cron"
	return []wire.Group{{
		Capabilities: []string{"cron"},
		Needs:        []string{"cron.jobs:create_job", "cron.jobs:update_job", "cron.jobs:trigger_job", "cron.scheduler_provider", "cron.blueprint_catalog:fill_blueprint"},
		Routes: []wire.Route{
			wire.On("GET"+p+"/jobs", s.list),
			wire.On("POST"+p+"/jobs", s.create),
			wire.On("GET"+p+"/jobs/{id}", s.withJob(s.show)),
			wire.On("PUT"+p+"/jobs/{id}", s.withJob(s.update)),
			wire.On("DELETE"+p+"/jobs/{id}", s.withJob(s.remove)),
			wire.On("POST"+p+"/jobs/{id}/pause", s.withJob(s.pause)),
			wire.On("POST"+p+"/jobs/{id}/resume", s.withJob(s.resume)),
			wire.On("POST"+p+"/jobs/{id}/run", s.withJob(s.run)),
			wire.On("GET"+p+"/jobs/{id}/runs", s.withJob(s.runs)),
			wire.On("GET"+p+"/delivery-targets", s.deliveryTargets),
			wire.On("GET"+p+"/blueprints", s.blueprints),
			wire.On("POST"+p+"/blueprints/instantiate", s.instantiate),
		},
		Run: s.tickOtherProfiles,
	}}
}

var refusals = wire.Statuses{
	"job_not_found": http.StatusNotFound, "invalid_schedule": http.StatusBadRequest,
	"blueprint_not_found": http.StatusNotFound, "invalid_blueprint_values": http.StatusUnprocessableEntity,
}

// state goes by what the scheduler will do, which the stored word can contradict.
func state(job hermes.CronJob) string {
	switch stored := job.Text("state"); {
	case stored == "completed" || stored == "error":
		return stored
	case !job.Enabled():
		return "paused"
	}
	return "scheduled"
}

// shown gives a job all that the app reads, which an old or hand-written one may lack.
func shown(job hermes.CronJob) hermes.CronJob {
	for _, key := range []string{"repeat", "next_run_at", "last_run_at", "last_status", "last_error", "deliver", "model", "provider", "created_at"} {
		if _, has := job[key]; !has {
			job[key] = nil
		}
	}
	if _, isList := job["skills"].([]any); !isList {
		job["skills"] = append([]string{}, strings.Fields(cmp.Or(job.Text("skills"), job.Text("skill")))...)
	}
	job["name"], job["prompt"] = cmp.Or(job.Text("name"), job.Text("id")), job.Text("prompt")
	job["schedule_display"] = cmp.Or(job.Text("schedule_display"), hermes.Config(job).String("schedule.display"))
	job["state"], job["enabled"] = state(job), job.Enabled()
	return job
}

func (s service) list(r *wire.Request) (any, error) {
	stored, err := s.Hermes.CronJobs(r.Profile)
	jobs := []hermes.CronJob{}
	for _, job := range stored {
		if job != nil && (job.Enabled() || r.QueryBool("include_disabled")) {
			jobs = append(jobs, shown(job))
		}
	}
	return wire.Object{"jobs": jobs}, err
}

func (s service) withJob(handle func(*wire.Request, hermes.CronJob) (any, error)) wire.Handler {
	return func(r *wire.Request) (any, error) {
		id := r.PathValue("id")
		if len(id) > 128 || strings.ContainsFunc(id, func(c rune) bool { return c <= ' ' }) {
			return nil, wire.BadRequest("invalid_job_id", "")
		}
		jobs, err := s.Hermes.CronJobs(r.Profile)
		at := slices.IndexFunc(jobs, func(job hermes.CronJob) bool { return job.Text("id") == id })
		if at < 0 {
			return nil, cmp.Or(err, error(wire.NotFound("job_not_found", id)))
		}
		return handle(r, jobs[at])
	}
}

func (s service) show(_ *wire.Request, job hermes.CronJob) (any, error) {
	return wire.Object{"job": shown(job)}, nil
}

func (s service) create(r *wire.Request) (any, error) {
	f := r.Fields()
	job := hermes.Args{"schedule": f.Text("schedule"), "prompt": "", "repeat": repeats(f), "origin": wire.Object{"source": "deskrpg"}}
	for _, key := range []string{"name", "deliver", "model", "provider", "skills", "script"} {
		job[key] = s.field(r, f, key)
	}
	if text := strings.TrimSpace(wire.Or(f, "script", "")); text == "" {
		job["prompt"] = f.Text("prompt")
	} else {
		job["prompt"] = wire.Or(f, "prompt", "")
	}
	paused := wire.Or(f, "paused", false)
	if err := f.Err(); err != nil {
		return nil, err
	}
	return s.add(r, "schedules.create", hermes.Args{"job": job, "paused": paused})
}

func (s service) add(r *wire.Request, function string, args hermes.Args) (any, error) {
	var made struct {
		Job          hermes.CronJob
		Unregistered string
	}
	if err := s.Hermes.Call(r.Context(), r.Profile, function, args, &made); err != nil {
		return nil, refusals.Explain(err)
	}
	if made.Unregistered != "" {
		return nil, wire.Refuse(http.StatusFailedDependency, "scheduler_registration_failed", made.Unregistered).With("job", shown(made.Job))
	}
	return wire.Created(wire.Object{"job": shown(made.Job)}), nil
}

// field reads one that may be blank or null, which clears it.
func (s service) field(r *wire.Request, f *wire.Fields, key string) any {
	if key == "skills" {
		return f.Texts(key)
	}
	text := strings.TrimSpace(wire.Or(f, key, ""))
	switch {
	case key == "deliver":
		return cmp.Or(text, "local")
	case key == "script" && text != "":
		name, err := scriptIn(s.Hermes.Path(r.Profile, "scripts"), text)
		if err != nil {
			f.Fail(wire.BadRequest("invalid_script", "a script must be a file in the profile's scripts folder"))
		}
		return name
	}
	return wire.OrNull(text)
}

// scriptIn returns the name within a folder of a file that is really there, and not only linked from there.
func scriptIn(folder, path string) (string, error) {
	if !filepath.IsAbs(path) {
		path = filepath.Join(folder, path)
	}
	folder, errFolder := filepath.EvalSymlinks(folder)
	path, errPath := filepath.EvalSymlinks(path)
	name, inside := disk.NameWithin(path, folder)
	info, errInfo := os.Stat(path)
	if err := errors.Join(errFolder, errPath, errInfo); err != nil || !inside || info.IsDir() {
		return "", cmp.Or(err, os.ErrInvalid)
	}
	return name, nil
}

// repeats returns how many times a job is to run, or 0 for as long as its schedule goes on.
func repeats(f *wire.Fields) int {
	switch text := strings.ToLower(strings.Trim(string(f.Raw("repeat")), `" `)); text {
	case "", "null", "true", "forever":
		return 0
	case "false", "once":
		return 1
	default:
		times, err := strconv.Atoi(text)
		if err != nil {
			f.Invalid("repeat")
		}
		return times
	}
}

func (s service) update(r *wire.Request, job hermes.CronJob) (any, error) {
	f := r.Fields().Object("updates")
	updates := hermes.Args{}
	for _, key := range f.Keys() {
		switch key {
		case "schedule", "prompt", "name":
			updates[key] = f.Text(key)
		case "deliver", "model", "provider", "script":
			updates[key] = s.field(r, f, key)
		case "skills":
			// Hermes falls back on the older field of one skill.
			updates[key], updates["skill"] = f.Texts(key), nil
		case "enabled":
			// As pausing or resuming would, but in the one write.
			on := wire.Required[bool](f, key)
			if updates[key] = on; on && !job.Enabled() {
				updates["state"], updates["paused_at"], updates["next_run_at"] = "scheduled", nil, nil
			} else if !on && job.Enabled() {
				updates["state"] = "paused"
			}
		default:
			f.Invalid(key)
		}
	}
	if len(updates) == 0 {
		f.Invalid("updates")
	}
	if err := f.Err(); err != nil {
		return nil, err
	}
	// The app's form sends the schedule back as it was shown. Hermes cannot read "once in 3h", and would start an interval anew.
	if _, planned := job["next_run_at"].(string); planned && updates["schedule"] == shown(job)["schedule_display"] {
		delete(updates, "schedule")
	}
	return s.change(r, "update", updates, wire.BadRequest("invalid_update", ""))
}

// change has Hermes change a job. What it will not do is refused with its words.
func (s service) change(r *wire.Request, action string, updates hermes.Args, refusal *wire.Error) (wire.Object, error) {
	var job hermes.CronJob
	err := s.Hermes.Call(r.Context(), r.Profile, "schedules.change", hermes.Args{"action": action, "job": r.PathValue("id"), "updates": updates}, &job)
	if raised, ok := hermes.Raised(err, "ValueError", "OverflowError"); ok {
		return nil, wire.Refuse(refusal.Status, refusal.Code, raised.Message)
	} else if err != nil {
		return nil, refusals.Explain(err)
	}
	return wire.Object{"job": shown(job)}, nil
}

var errFinished = wire.Conflict("job_terminal", "the job has finished")

func (s service) changeUnfinished(r *wire.Request, job hermes.CronJob, action string) (wire.Object, error) {
	if state(job) == "completed" {
		return nil, errFinished
	}
	return s.change(r, action, nil, errFinished)
}

func (s service) pause(r *wire.Request, job hermes.CronJob) (any, error) {
	return s.changeUnfinished(r, job, "pause")
}

func (s service) resume(r *wire.Request, job hermes.CronJob) (any, error) {
	return s.changeUnfinished(r, job, "resume")
}

func (s service) run(r *wire.Request, job hermes.CronJob) (any, error) {
	if !job.Enabled() && state(job) != "completed" {
		return nil, wire.Conflict("job_paused", "resume it first: Hermes would leave it resumed")
	}
	changed, err := s.changeUnfinished(r, job, "trigger")
	return wire.Accepted(wire.Object{"accepted": true, "job": changed["job"]}), err
}

func (s service) remove(r *wire.Request, job hermes.CronJob) (any, error) {
	err := s.Hermes.Call(r.Context(), r.Profile, "schedules.change", hermes.Args{"action": "remove", "job": job.Text("id")}, nil)
	return wire.Object{"ok": true}, refusals.Explain(err)
}

func (s service) runs(r *wire.Request, job hermes.CronJob) (any, error) {
	limit, err := r.QueryInt("limit", 20, 1, 50)
	if err != nil {
		return nil, err
	}
	runs, err := s.Hermes.CronRuns(r.Context(), r.Profile, job.Text("id"), limit)
	return wire.Object{"runs": runs, "limit": limit}, err
}
