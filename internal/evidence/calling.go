package evidence

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// No host tells one of tieout's tools which conversation is calling it. So the hook before
// such a call leaves a file that names the conversation, and the hook after it takes that away.

// longestCall is how long the file counts, since a call that is refused has no hook after it.
const longestCall = 10 * time.Minute

func (c *Conversation) callingFile() string {
	return filepath.Join(filepath.Dir(filepath.Dir(c.folder)), "calling", filepath.Base(c.folder))
}

// BeginCall says that the conversation is about to call one of tieout's tools.
func (c *Conversation) BeginCall() error {
	if err := os.MkdirAll(filepath.Dir(c.callingFile()), 0o700); err != nil {
		return err
	}
	return os.WriteFile(c.callingFile(), []byte(c.ID), 0o600)
}

// EndCall says that the call is over.
func (c *Conversation) EndCall() error {
	if err := os.Remove(c.callingFile()); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Calling returns the conversation that is calling one of tieout's tools in a project,
// or nil. Of several it takes the latest, and one that has no project yet comes last.
func Calling(home, project string, now time.Time) *Conversation {
	entries, _ := os.ReadDir(filepath.Join(home, "calling")) // there is none until a hook has run
	var best *Conversation
	var bestRank time.Time
	for _, entry := range entries {
		path := filepath.Join(home, "calling", entry.Name())
		id, errRead := os.ReadFile(path)
		info, errInfo := entry.Info()
		if errRead != nil || errInfo != nil {
			continue // that call has just ended
		}
		if now.Sub(info.ModTime()) > longestCall {
			_ = os.Remove(path) // the next look tries again
			continue
		}
		c, rank, at := Open(home, string(id), now), info.ModTime(), ""
		for _, e := range c.Journal() {
			if e.Project.ID != "" {
				at = e.Project.ID
			}
		}
		if at == "" {
			rank = rank.Add(-longestCall)
		}
		if (at == "" || at == project) && rank.After(bestRank) {
			best, bestRank = c, rank
		}
	}
	return best
}
