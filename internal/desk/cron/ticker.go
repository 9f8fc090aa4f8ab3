package cron

import (
	"context"
	"os"
	"time"
)

const (
	// lookEvery is how often the jobs are read, and retryAfter how long a job that a tick left due waits for the next.
	lookEvery  = 2 * time.Second
	retryAfter = time.Minute
	// A gateway that runs a profile's jobs touches a file there each minute.
	heartbeatLife = 3 * time.Minute
)

// tick is the latest run of "hermes cron tick" for a profile.
type tick struct {
	due     string
	started time.Time
	ended   chan struct{}
}

// tickOtherProfiles starts the due jobs of the profiles that the gateway serves. Hermes 0.19.0 chats as any of them,
// but runs only its own profile's jobs. Hermes' own lock keeps two ticks from running a job twice.
func (s service) tickOtherProfiles(ctx context.Context) {
	ticks, swept := map[string]tick{}, time.Time{}
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(lookEvery):
		}
		for _, profile := range s.Hermes.Profiles() {
			if due := s.dueJobs(profile); due != "" && ticks[profile].allowsAnother(due) && s.isUnattended(profile) {
				ticks[profile] = tick{due, time.Now(), s.startTick(ctx, profile)}
			}
		}
		if time.Since(swept) > retryAfter {
			for _, profile := range s.Hermes.Profiles() {
				s.endInterruptedRuns(ctx, profile)
			}
			swept = time.Now()
		}
	}
}

// endInterruptedRuns has Hermes close the runs whose process has gone, as by a restart of the machine. Only a gateway
// does that by itself, for its own profile, and until then the app shows the profile at work.
func (s service) endInterruptedRuns(ctx context.Context, profile string) {
	ctx, cancel := context.WithTimeout(ctx, retryAfter)
	defer cancel()
	if !s.Hermes.HasOpenCronRun(ctx, profile) || !s.isUnattended(profile) {
		return
	}
	if err := s.Hermes.Call(ctx, profile, "schedules.end_interrupted", nil, nil); err != nil && ctx.Err() == nil {
		s.Log.Error("interrupted cron runs were not closed", "profile", profile, "error", err)
	}
}

// dueJobs names the runs that are due, or is "".
func (s service) dueJobs(profile string) (due string) {
	jobs, _ := s.Hermes.CronJobs(profile) // the app is told when it lists them
	for _, job := range jobs {
		if next, err := time.Parse(time.RFC3339, job.Text("next_run_at")); err == nil && job.Enabled() && time.Now().After(next) {
			due += job.Text("id") + job.Text("next_run_at")
		}
	}
	return due
}

func (t tick) allowsAnother(due string) bool {
	select {
	case <-t.ended:
		return due != t.due || time.Since(t.started) > retryAfter
	default:
		return t.ended == nil
	}
}

func (s service) isUnattended(profile string) bool {
	heartbeat, err := os.Stat(s.Hermes.Path(profile, "cron", "ticker_heartbeat"))
	return profile != s.Hermes.Own && s.Hermes.Multiplexes() && (err != nil || time.Since(heartbeat.ModTime()) > heartbeatLife)
}

// startTick lets the jobs finish even if the server stops. They write their own logs.
func (s service) startTick(ctx context.Context, profile string) (ended chan struct{}) {
	ended = make(chan struct{})
	go func() {
		defer close(ended)
		if err := s.Hermes.Command(context.WithoutCancel(ctx), profile, "cron", "tick").Run(); err != nil {
			s.Log.Error("hermes cron tick failed", "profile", profile, "error", err)
			s.endInterruptedRuns(ctx, profile)
		}
	}()
	return ended
}
