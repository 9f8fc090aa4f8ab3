package tripwire

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tieout/tieout/internal/blob"
	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/guard"
)

// Outcome is what was done about a change. The names are stored.
type Outcome string

// The outcomes.
const (
	// Kept is a change that stands, as nothing speaks against it or nobody knows whose it is.
	Kept Outcome = "kept"
	// PutBack is one that was undone.
	PutBack Outcome = "put_back"
	// LeftOpen and LeftToGit are changes to a guarded file that stand because it is open in Office, or because git made them.
	LeftOpen  Outcome = "left_open"
	LeftToGit Outcome = "left_to_git"
	// NotPutBack is one that should have been undone and could not be.
	NotPutBack Outcome = "not_put_back"
)

// The authors of a change.
const (
	// ByAgent says no more than that the change was made while an agent's tool ran.
	ByAgent   = "agent"
	ByUnknown = "unknown"
)

// The kinds of change.
const (
	Created  = "created"
	Modified = "modified"
	Deleted  = "deleted"
)

// BeforeImage is one change to one file, and the way back to what it replaced.
type BeforeImage struct {
	ID      string      `json:"id"`
	At      time.Time   `json:"at"`
	File    string      `json:"file"`
	Class   guard.Class `json:"class"`
	Change  string      `json:"change"`
	Outcome Outcome     `json:"outcome"`
	Author  string      `json:"author"`
	// Conversation, Call and Tool name the tool call, if the author is the agent.
	Conversation string `json:"conversation,omitempty"`
	Call         string `json:"call,omitempty"`
	Tool         string `json:"tool,omitempty"`
	// Subagent tells apart the sub-agents of a host that gives them their parent's conversation.
	Subagent string `json:"subagent,omitempty"`
	// Overlapped is true if other tool calls were running too.
	Overlapped bool `json:"overlapped,omitempty"`
	// Before and After are the hashes of the two versions. After is stored only if the file is not an ordinary one.
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
	// Mode is the permissions that the file had, and Link is true if it was a symbolic link.
	Mode fs.FileMode `json:"mode,omitempty"`
	Link bool        `json:"link,omitempty"`
	// Lost says why the earlier version cannot be restored.
	Lost string `json:"lost,omitempty"`
	// Note says why the file could not be put back.
	Note string `json:"note,omitempty"`
	// Proposal is the release that offers the change which was undone.
	Proposal string `json:"proposal,omitempty"`
}

// Retention is how long before-images are kept. The oldest go first.
type Retention struct {
	// Days is for ordinary files. Those of any other are kept for GuardedDays, to outlast a yearly report.
	Days        int   `json:"days"`
	GuardedDays int   `json:"guarded_days"`
	Bytes       int64 `json:"bytes"`
	Count       int   `json:"count"`
}

// Keeps is the retention in force in each project.
func Keeps() Retention { return Retention{Days: 30, GuardedDays: 400, Bytes: 1 << 30, Count: 50_000} }

// Journal is a project's before-images: a line of JSON for each, and a store of their contents.
type Journal struct {
	dir    string
	Images *blob.Store
}

// OpenJournal returns the journal in dir, which is made when it is first written to.
func OpenJournal(dir string) Journal { return Journal{dir, blob.Open(filepath.Join(dir, "images"))} }

func (j Journal) path() string { return filepath.Join(j.dir, "journal") }

// Describe returns a difference as a change that stands and has no known author. [Journal.Keep] stores its versions.
func Describe(d Difference, at time.Time) BeforeImage {
	image := BeforeImage{ID: "b-" + strings.ToLower(rand.Text()[:10]), At: at, File: d.File, Class: d.Class(), Outcome: Kept, Author: ByUnknown}
	image.describe(d)
	return image
}

func (image *BeforeImage) describe(d Difference) {
	image.Change, image.After = Modified, d.After.Hash()
	if d.Before == nil {
		image.Change = Created
		return
	}
	if d.After == nil {
		image.Change = Deleted
	}
	image.Mode, image.Link = d.Before.Mode.Perm(), d.Before.IsLink()
}

// Keep stores the versions of a difference, and notes them in its image.
func (j Journal) Keep(b *Baseline, d Difference, image *BeforeImage) error {
	image.describe(d)
	keep := j.Images.PutWithoutWaiting
	if b.matters(d.File, cmp.Or(d.Before, d.After)) {
		keep = j.Images.Put
	}
	if image.Class != guard.Ordinary && image.After != "" {
		data, err := b.Contents(d.After)
		if err == nil {
			_, err = keep(data)
		}
		if err != nil {
			return err
		}
	}
	if d.Before == nil {
		return nil
	}
	data, err := b.Contents(d.Before)
	if err != nil {
		image.Lost = err.Error()
		return nil
	}
	image.Before, err = keep(data)
	return err
}

// Secure records images and waits for the disk, so that a version which is about to be
// replaced can be found whatever happens next. A later line with the same id takes the place of each.
func (j Journal) Secure(images ...BeforeImage) error { return j.append(images, (*os.File).Sync) }

func (j Journal) append(images []BeforeImage, finish func(*os.File) error) error {
	if err := os.MkdirAll(j.dir, 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(j.path(), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	// The blank line ends whatever a crash may have cut short.
	_, err = file.Write(append([]byte("\n"), lines(images)...))
	return errors.Join(err, finish(file), file.Close())
}

// Add appends to the journal, and applies the retention if that is due.
func (j Journal) Add(images []BeforeImage) error {
	if len(images) == 0 {
		return nil
	}
	if err := j.append(images, func(*os.File) error { return nil }); err != nil {
		return err
	}
	const every = time.Hour
	at := images[0].At
	if at.Sub(j.moment("pruned")).Abs() < every {
		return nil
	}
	return errors.Join(j.Prune(Keeps(), at), j.setMoment("pruned", at))
}

func lines(images []BeforeImage) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	for _, image := range images {
		_ = encoder.Encode(image) // a buffer takes all
	}
	return out.Bytes()
}

// Read returns the before-images, oldest first.
func (j Journal) Read() ([]BeforeImage, error) {
	data, err := os.ReadFile(j.path())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var images []BeforeImage
	lineCounts := map[string]int{}
	for line := range bytes.Lines(data) {
		var image BeforeImage
		if len(line) > 1 && json.Unmarshal(line, &image) == nil {
			images = append(images, image)
			lineCounts[image.ID]++
		}
	}
	last := images[:0]
	for _, image := range images {
		if lineCounts[image.ID]--; lineCounts[image.ID] == 0 {
			last = append(last, image)
		}
	}
	return last, err
}

// Prune removes what is past the retention. Ordinary files give way to the
// others, and those keep their line when their contents have to go, so that a
// flood of changes cannot wash an agent's edit of a source off the record.
func (j Journal) Prune(keep Retention, now time.Time) error {
	images, err := j.Read()
	if err != nil {
		return err
	}
	needed, expired := map[string]bool{}, map[string]bool{}
	for _, ordinary := range []bool{false, true} {
		days := keep.GuardedDays
		if ordinary {
			days = keep.Days
		}
		for i := range slices.Backward(images) {
			image := &images[i]
			if ordinary != (image.Class == guard.Ordinary) {
				continue
			}
			versions := []string{image.Before, image.After}
			if ordinary {
				versions = versions[:1]
			}
			var size int64
			for _, hash := range versions {
				if hash != "" && !needed[hash] {
					size += j.Images.Size(hash)
				}
			}
			switch {
			case now.After(image.At.AddDate(0, 0, days)) || ordinary && (keep.Count <= 0 || size > keep.Bytes):
				expired[image.ID] = true
			case size > keep.Bytes:
				image.Lost = "it was removed to keep before-images within their limit"
			default:
				keep.Count, keep.Bytes = keep.Count-1, keep.Bytes-size
				for _, hash := range versions {
					needed[hash] = true
				}
			}
		}
	}
	var unneeded []string
	for _, image := range images {
		unneeded = append(unneeded, image.Before, image.After)
	}
	unneeded = slices.DeleteFunc(unneeded, func(hash string) bool { return needed[hash] || !blob.IsHash(hash) })
	images = slices.DeleteFunc(images, func(image BeforeImage) bool { return expired[image.ID] })
	if len(expired) > 0 || slices.ContainsFunc(unneeded, func(hash string) bool { return j.Images.Size(hash) > 0 }) {
		err = disk.Write(j.path(), lines(images), 0o600)
	}
	for _, hash := range unneeded {
		if err == nil {
			err = j.Images.Remove(hash)
		}
	}
	return err
}

// Stamp changes whenever the journal does, or what the owner has seen of it.
func (j Journal) Stamp() string {
	stamp, _ := stampOf(j.path()) // none is the zero Stamp
	return fmt.Sprint(stamp, j.Seen(), j.Restarted())
}

// Seen returns the time up to which the owner has seen the changes.
func (j Journal) Seen() time.Time { return j.moment("seen") }

// SetSeen notes that the owner has seen the changes up to a time.
func (j Journal) SetSeen(at time.Time) error { return j.setMoment("seen", at) }

// Restarted returns when a damaged baseline was last made again, which leaves a hole in the record.
func (j Journal) Restarted() time.Time { return j.moment("restarted") }

// SetRestarted notes that a damaged baseline was made again.
func (j Journal) SetRestarted(at time.Time) error { return j.setMoment("restarted", at) }

func (j Journal) moment(name string) (at time.Time) {
	data, _ := os.ReadFile(filepath.Join(j.dir, name))
	_ = at.UnmarshalText(data) // none is the zero time
	return at
}

func (j Journal) setMoment(name string, at time.Time) error {
	if err := os.MkdirAll(j.dir, 0o700); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(j.dir, name), []byte(at.Format(time.RFC3339Nano)), 0o600)
}
