package e2e

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// soakPatience is how long any one process may take before it counts as stuck.
const soakPatience = 5 * time.Minute

// soak is one project on which many actors work at once.
type soak struct {
	*project
	program string
	seed    uint64
	rounds  int
	// away is a folder outside the project. The race detector writes its reports there.
	away  string
	saves atomic.Int64

	mutex sync.Mutex
	// tally counts how the processes ended, and approved are the releases that were reported as published.
	tally    map[string]int
	approved []string
}

func newSoak(t *testing.T) *soak {
	t.Helper()
	setting := func(name string, usual int) int {
		n, err := strconv.Atoi(cmp.Or(os.Getenv(name), strconv.Itoa(usual)))
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		return n
	}
	s := &soak{
		project: linkedPack(t), program: cmp.Or(os.Getenv("TIEOUT_SOAK_BINARY"), binary), away: t.TempDir(),
		seed: uint64(setting("TIEOUT_SOAK_SEED", 1)), rounds: setting("TIEOUT_SOAK_ROUNDS", 6), tally: map[string]int{},
	}
	t.Cleanup(func() {
		var counts []string
		for _, what := range slices.Sorted(maps.Keys(s.tally)) {
			counts = append(counts, fmt.Sprintf("%5d %s", s.tally[what], what))
		}
		t.Logf("seed %d, %d rounds:\n%s", s.seed, s.rounds, strings.Join(counts, "\n"))
		reports, _ := filepath.Glob(filepath.Join(s.away, "race.*"))
		for _, name := range reports {
			report, _ := os.ReadFile(name)
			t.Errorf("%s", report)
		}
	})
	return s
}

func (s *soak) count(what string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.tally[what]++
}

func (s *soak) process(args ...string) *exec.Cmd {
	c := s.command(args...)
	c.Path = s.program
	c.Env = append(c.Env, "GORACE=atexit_sleep_ms=0 log_path="+filepath.Join(s.away, "race"))
	return c
}

// save replaces a file in one step, as Office and agents' file tools do.
func (s *soak) save(name string, data []byte) {
	staged := filepath.Join(s.away, fmt.Sprint("save-", s.saves.Add(1))) // two actors may save one file at once
	if err := cmp.Or(os.WriteFile(staged, data, 0o644), os.Rename(staged, s.path(name))); err != nil {
		s.t.Error(err)
	}
}

// soakActor starts processes one after another, and kills some. The seed fixes
// its choices, though not how they fall among those of the others.
type soakActor struct {
	*soak
	chance *rand.Rand
	// took is how long each command last took, so that a kill falls anywhere in it on any machine.
	took map[string]time.Duration
	// calm says that nothing is to be killed.
	calm bool
}

func (s *soak) actor(n int) *soakActor {
	return &soakActor{soak: s, chance: rand.New(rand.NewPCG(s.seed, uint64(n))), took: map[string]time.Duration{}}
}

// timed runs work, and one time in four calls kill at some point in it.
func (a *soakActor) timed(what string, kill func(), work func() (finished bool)) bool {
	delay, doomed := time.Duration(a.chance.Float64()*float64(a.took[what])), a.chance.IntN(4) == 0
	if doomed && delay > 0 && !a.calm {
		defer time.AfterFunc(delay, kill).Stop()
	}
	defer time.AfterFunc(soakPatience, func() {
		a.t.Errorf("%s is stuck", what)
		kill()
	}).Stop()
	start := time.Now()
	if !work() {
		a.count(what + ": killed")
		return false
	}
	a.took[what] = time.Since(start)
	return true
}

// try runs tieout, and returns what it printed unless it was killed.
func (a *soakActor) try(input []byte, args ...string) (printed []byte, finished bool) {
	var out, log bytes.Buffer
	c := a.process(args...)
	c.Stdin, c.Stdout, c.Stderr = bytes.NewReader(input), &out, &log
	if err := c.Start(); err != nil {
		a.t.Error(err)
		return nil, false
	}
	finished = a.timed(args[0], func() { _ = c.Process.Kill() }, func() bool {
		_ = c.Wait() // the status says it
		return c.ProcessState.Exited()
	})
	// A hook that waits too long for its turn gives up wherever it is, which is as if it had been killed.
	if args[0] == "hook" && (strings.Contains(log.String(), "it took more than") || strings.Contains(log.String(), context.DeadlineExceeded.Error())) {
		a.count("hook: gave up")
		return nil, false
	}
	if status := c.ProcessState.ExitCode(); finished && (args[0] == "hook" && (status != 0 || log.Len() > 0) || !slices.Contains([]int{0, 1, 3}, status)) {
		a.t.Errorf("tieout %v: exit %d\n%s%s", args, status, &out, &log)
	}
	return out.Bytes(), finished
}

// ask runs a command with --json. The answer is empty if it was killed.
func (a *soakActor) ask(args ...string) answer {
	printed, finished := a.try(nil, append(args, "--json")...)
	if !finished {
		return answer{}
	}
	return a.judge(args[0], printed)
}

// judge fails on any error but those of having lost a race fairly, and notes what was published.
func (s *soak) judge(what string, printed []byte) (got answer) {
	fair := []string{"", "not_waiting", "not_published", "source_changed", "file_changed"}
	if err := json.Unmarshal(printed, &got); err != nil || !slices.Contains(fair, got.Error.Code) || len(got.Problems) > 0 {
		s.t.Errorf("%s answered %.2000s (%v)", what, printed, err)
	}
	s.count(what + ": " + cmp.Or(got.Error.Code, "done"))
	if r := cmp.Or(got.Restore, got.Release); r != nil && r.State == "published" {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		s.approved = append(s.approved, r.ID)
	}
	return got
}
