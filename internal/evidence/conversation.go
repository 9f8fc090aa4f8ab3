// Package evidence keeps, on disk, what an agent read, typed and wrote in each
// conversation, and how the figures of the files that it wrote were judged.
//
// Hooks call it round every tool, from many processes at once. So a
// conversation is a folder of files that are only ever appended to, each line in
// one write, with no lock and no sync. A line that a crash has torn is passed
// over, which can only leave a figure not verified.
package evidence

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/tieout/tieout/internal/blob"
	"github.com/tieout/tieout/internal/project"
)

// The limits on what is kept of conversations.
const (
	// Retention is how long one is kept after it was last added to.
	Retention = 14 * 24 * time.Hour
	// maxTotal is the most bytes of all of them together. The oldest go first.
	maxTotal = 500 << 20
)

const (
	journalFile = "journal"
	parentFile  = "parent"
)

// Conversation is the evidence of one chat and its sub-agents. Nothing is on disk until something is kept.
type Conversation struct {
	// ID is the host's id for the chat, which for a sub-agent is its parent's.
	ID     string
	folder string
	now    time.Time
}

func folderOf(home, id string) string {
	return filepath.Join(home, "evidence", blob.Hash([]byte(id))[:32])
}

// Open returns a conversation. One that has expired is removed, and starts again.
func Open(home, id string, now time.Time) *Conversation {
	if parent, err := os.ReadFile(filepath.Join(folderOf(home, id), parentFile)); err == nil {
		id = string(parent)
	}
	c := &Conversation{id, folderOf(home, id), now}
	if last, _ := measure(c.folder); !last.IsZero() && now.Sub(last) > Retention {
		_ = os.RemoveAll(c.folder) // the next sweep tries again
	}
	return c
}

// Adopt makes a sub-agent's conversation part of this one.
func (c *Conversation) Adopt(child string) error {
	folder := folderOf(filepath.Dir(filepath.Dir(c.folder)), child)
	if folder == c.folder {
		return nil
	}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(folder, parentFile), []byte(c.ID), 0o600)
}

// measure returns when a conversation was last added to, and its size.
func measure(folder string) (last time.Time, size int64) {
	entries, _ := os.ReadDir(folder) // one that is not there has neither
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			if size += info.Size(); info.ModTime().After(last) {
				last = info.ModTime()
			}
		}
	}
	return last, size
}

// Sweep removes the conversations that have expired, and the oldest of the rest if they are too large together.
func Sweep(home string, now time.Time) error {
	type kept struct {
		folder string
		last   time.Time
		size   int64
	}
	entries, _ := os.ReadDir(filepath.Join(home, "evidence")) // if there is none, there is nothing to remove
	var all []kept
	for _, entry := range entries {
		k := kept{folder: filepath.Join(home, "evidence", entry.Name())}
		if k.last, k.size = measure(k.folder); !k.last.IsZero() { // an empty one is just being made
			all = append(all, k)
		}
	}
	slices.SortFunc(all, func(a, b kept) int { return b.last.Compare(a.last) })
	var total int64
	var failures []error
	for _, k := range all {
		if total += k.size; total > maxTotal || now.Sub(k.last) > Retention {
			failures = append(failures, os.RemoveAll(k.folder))
		}
	}
	return errors.Join(failures...)
}

// append adds to one of the conversation's files in one write, and returns the offset of its end.
func (c *Conversation) append(name string, data []byte) (int64, error) {
	open := func() (*os.File, error) {
		return os.OpenFile(filepath.Join(c.folder, name), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	}
	f, err := open()
	if errors.Is(err, fs.ErrNotExist) {
		if err = os.MkdirAll(c.folder, 0o700); err == nil {
			f, err = open()
		}
	}
	if err != nil {
		return 0, err
	}
	var end int64
	if _, err = f.Write(data); err == nil {
		end, err = f.Seek(0, io.SeekCurrent)
	}
	return end, cmp.Or(err, f.Close())
}

// lines yields the lines of one of the conversation's files. Each was written
// with a line break before it and a full stop after, so that a torn one harms no other.
func (c *Conversation) lines(name string) iter.Seq[[]byte] {
	data, _ := os.ReadFile(filepath.Join(c.folder, name)) // what cannot be read is no evidence
	return func(yield func([]byte) bool) {
		for line := range bytes.SplitSeq(data, []byte("\n")) {
			if line, whole := bytes.CutSuffix(line, []byte(" .")); whole && !yield(line) {
				return
			}
		}
	}
}

func appendLine(lines, line []byte) []byte {
	return append(append(append(lines, '\n'), line...), " ."...)
}

// Event is something that happened in a conversation. Its JSON is stored.
type Event struct {
	At time.Time `json:"at"`
	// Project is set when the conversation comes to a project, and for a file in one.
	Project project.Project `json:"project,omitzero"`
	// Turn marks a message from the owner, and Question is the end of it.
	Turn     bool   `json:"turn,omitempty"`
	Question string `json:"question,omitempty"`
	// Research marks the first time that the agent read data, a document or the web.
	Research bool `json:"research,omitempty"`
	// Told is the hash of what the Room gave the model, the first time that it did.
	Told string `json:"told,omitempty"`
	// Staged marks a workbook that one of tieout's own tools staged.
	Staged bool `json:"staged,omitempty"`
	// File is one that the agent changed: from its project's root, or else absolute.
	File string `json:"file,omitempty"`
	// Change is "created", "copied", "modified" or "deleted", and PutBack says that it was undone.
	Change  string `json:"change,omitempty"`
	PutBack bool   `json:"put_back,omitempty"`
	// Before and After name the file's stored contents, where it has any.
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
	// Invented says that it was made from nothing that the agent read, and Fetched that it was only brought from elsewhere.
	Invented bool `json:"invented,omitempty"`
	Fetched  bool `json:"fetched,omitempty"`
}

// Path returns where the event's file is on disk.
func (e Event) Path() string {
	if e.Project.Root == "" {
		return e.File
	}
	return e.Project.Path(e.File)
}

// Note adds events to the journal, and returns them with their time.
func (c *Conversation) Note(events ...Event) ([]Event, error) {
	var lines []byte
	for i := range events {
		events[i].At = c.now
		line, err := json.Marshal(events[i])
		if err != nil {
			return nil, err
		}
		lines = appendLine(lines, line)
	}
	if lines == nil {
		return nil, nil
	}
	_, err := c.append(journalFile, lines)
	return events, err
}

// Journal returns the conversation's events, oldest first.
func (c *Conversation) Journal() []Event {
	var events []Event
	for line := range c.lines(journalFile) {
		var e Event
		if json.Unmarshal(line, &e) == nil {
			events = append(events, e)
		}
	}
	return events
}
