package tripwire

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/tieout/tieout/internal/blob"
	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/guard"
	"github.com/tieout/tieout/internal/release"
)

// Call is a tool call that has begun. Its host may never say that it has ended: the user may refuse it, or interrupt it.
type Call struct {
	// Key tells it from every other.
	Key          string    `json:"key"`
	Conversation string    `json:"conversation"`
	Started      time.Time `json:"started"`
	// OutlivesTurn is true of a sub-agent's call, which may go on after its conversation has replied.
	OutlivesTurn bool `json:"outlives_turn,omitempty"`
	// Paths are the absolute paths that a file tool writes. A tool without them may write anything.
	Paths []string     `json:"paths,omitempty"`
	Git   guard.GitUse `json:"git"`
	// Notes are for the agent, who can be told nothing before the call has ended.
	Notes    []string  `json:"notes,omitempty"`
	Projects []Watched `json:"projects"`
}

// Watched is a project as it was when a call began.
type Watched struct {
	ID      string      `json:"id"`
	Root    string      `json:"root"`
	Rules   guard.Rules `json:"rules"`
	Linked  []string    `json:"linked,omitempty"`
	Sources []string    `json:"sources,omitempty"`
	Apart   []string    `json:"apart,omitempty"`
	Far     bool        `json:"far,omitempty"`
	// Earlier are the differences that were there already, left for the calls that were running then.
	Earlier map[string]Stamp `json:"earlier,omitempty"`
}

// Witnessed reports whether a difference in a project arose after the call began.
func (c Call) Witnessed(project string, d Difference) bool {
	at := slices.IndexFunc(c.Projects, func(w Watched) bool { return w.ID == project })
	if at < 0 {
		return false
	}
	earlier, was := c.Projects[at].Earlier[d.File]
	return !was || earlier != d.Stamp()
}

const (
	// running is how long a call is taken to be running. No host waits as long for a tool.
	running = 30 * time.Minute
	// remembered is how long its end is still waited for, as when a question to the user stays open overnight.
	remembered = 24 * time.Hour
)

// Calls are the calls that have begun, in all projects.
type Calls struct{ dir string }

// OpenCalls returns the calls that are kept in dir.
func OpenCalls(dir string) Calls { return Calls{dir} }

// Lock waits for the one lock that covers the calls, and every baseline and journal.
func (c Calls) Lock(ctx context.Context) (unlock func(), err error) {
	return release.Lock(ctx, filepath.Join(c.dir, "lock"))
}

// TryLock is like [Calls.Lock], but returns false at once if the lock is held.
func (c Calls) TryLock() (unlock func(), ok bool, err error) {
	return release.TryLock(filepath.Join(c.dir, "lock"))
}

func (c Calls) path(key string) string { return filepath.Join(c.dir, blob.Hash([]byte(key))+".call") }

// Begin records a call.
func (c Calls) Begin(call Call) error {
	data, err := json.Marshal(call)
	if err != nil {
		return err
	}
	return os.WriteFile(c.path(call.Key), data, 0o600)
}

// End forgets a call.
func (c Calls) End(key string) error { return disk.Remove(c.path(key)) }

// Open returns the call that has a key, or nil, and the others that may be running.
func (c Calls) Open(key string, now time.Time) (own *Call, others []Call, err error) {
	files, err := os.ReadDir(c.dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, nil, err
	}
	for _, file := range files {
		if filepath.Ext(file.Name()) != ".call" {
			continue
		}
		var call Call
		data, err := os.ReadFile(filepath.Join(c.dir, file.Name()))
		switch {
		case err != nil || json.Unmarshal(data, &call) != nil:
			// It is being written, or its hook was killed at that.
			if info, err := file.Info(); err == nil && now.Sub(info.ModTime()) > remembered {
				_ = disk.Remove(filepath.Join(c.dir, file.Name()))
			}
		case now.Sub(call.Started) > remembered:
			_ = c.End(call.Key) // if it stays, it is passed over again
		case call.Key == key:
			own = &call
		case now.Sub(call.Started) < running:
			others = append(others, call)
		}
	}
	return own, others, nil
}

// Heard notes that a host has called.
func (c Calls) Heard(host string, at time.Time) error {
	path := filepath.Join(c.dir, "heard-"+host)
	if os.Chtimes(path, at, at) == nil {
		return nil
	}
	return os.WriteFile(path, nil, 0o600)
}

// LastHeard returns when a host last called, or the zero time.
func (c Calls) LastHeard(host string) time.Time {
	info, err := os.Stat(filepath.Join(c.dir, "heard-"+host))
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}
