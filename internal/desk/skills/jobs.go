package skills

import (
	"context"
	"crypto/rand"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tieout/tieout/internal/desk/wire"
	"github.com/tieout/tieout/internal/hermes"
)

// The kinds of job. The app has no kind for an uninstallation, and takes it as an update.
const (
	hubInstall = "hub_install"
	hubUpdate  = "hub_update"
	curatorRun = "curator_run"
)

const (
	longestJob = time.Hour
	jobMemory  = time.Hour
	tailBytes  = 4096
)

// job is a hermes command that changes a profile's skills in the background.
type job struct {
	profile, kind string
	process       *hermes.Process
	cancel        func()
	// state is running, succeeded or failed. The table's mutex guards it.
	state string
}

type jobs struct {
	sync.Mutex
	byID map[string]*job
}

func (t *jobs) requireIdle(profile string) error {
	t.Lock()
	defer t.Unlock()
	for id, j := range t.byID {
		if j.profile == profile && j.state == "running" {
			return wire.Conflict("job_busy", id)
		}
	}
	return nil
}

// startJob is called with the profile's turn to write. Hermes' commands exit with 0 on many failures, so worked has
// the last word.
func (s service) startJob(r *wire.Request, kind string, worked func(output string) bool, args ...string) (any, error) {
	if err := s.jobs.requireIdle(r.Profile); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(r.Context(), longestJob)
	input := ""
	if slices.Contains(args[:2], "uninstall") { // it asks, and has no --yes
		input = "y\n"
	}
	process, err := s.Hermes.Start(ctx, r.Profile, input, args...)
	if err != nil {
		cancel()
		return nil, err
	}
	id, j := rand.Text(), &job{r.Profile, kind, process, cancel, "running"}
	s.jobs.Lock()
	defer s.jobs.Unlock()
	s.jobs.byID[id] = j
	go func() {
		defer cancel()
		state := "failed"
		if process.ExitCode() == 0 && worked(process.Output()) {
			state = "succeeded"
		}
		s.jobs.Lock()
		defer s.jobs.Unlock()
		j.state = state
		time.AfterFunc(jobMemory, func() {
			s.jobs.Lock()
			defer s.jobs.Unlock()
			delete(s.jobs.byID, id)
		})
	}()
	return wire.Accepted(wire.Object{"jobId": id}), nil
}

func (s service) showJob(kinds ...string) wire.Handler {
	return func(r *wire.Request) (any, error) {
		s.jobs.Lock()
		defer s.jobs.Unlock()
		j := s.jobs.byID[r.PathValue("job_id")]
		if j == nil || j.profile != r.Profile || !slices.Contains(kinds, j.kind) {
			return nil, wire.NotFound("job_unknown", "")
		}
		// Cut after masking, or half a secret could show.
		output := j.process.Output()
		output = strings.ToValidUTF8(output[max(0, len(output)-tailBytes):], "")
		answer := wire.Object{"jobId": r.PathValue("job_id"), "kind": j.kind, "state": j.state, "exitCode": nil, "outputTail": output}
		if j.state != "running" {
			answer["exitCode"] = j.process.ExitCode()
		}
		return answer, nil
	}
}

// endAll gives the jobs under way a moment to finish when the server stops, and then ends them.
func (t *jobs) endAll(ctx context.Context) {
	<-ctx.Done()
	t.Lock()
	defer t.Unlock()
	for _, j := range t.byID {
		defer time.AfterFunc(10*time.Second, j.cancel).Stop()
	}
	for _, j := range t.byID {
		<-j.process.Ended
	}
}
