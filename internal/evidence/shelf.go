package evidence

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tieout/tieout/internal/blob"
	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/project"
	"github.com/tieout/tieout/internal/proof"
)

// Verdicts is what was concluded in one project. It outlasts a
// conversation's evidence: see [Verdicts.Sweep].
type Verdicts struct {
	// Texts and Workbooks are by the name of the file, and Replies by the id of the conversation.
	Texts     Shelf[Text]
	Workbooks Shelf[Workbook]
	Replies   Shelf[Replies]
}

// VerdictsOf returns the verdicts of a project.
func VerdictsOf(home, project string) Verdicts {
	folder := filepath.Join(home, "projects", project, "verdicts")
	return Verdicts{Shelf[Text]{filepath.Join(folder, "texts")}, Shelf[Workbook]{filepath.Join(folder, "workbooks")}, Shelf[Replies]{filepath.Join(folder, "replies")}}
}

// Text is the figures that an agent put into a text file or a document. Its JSON is stored.
type Text struct {
	File         string         `json:"file"`
	SHA256       string         `json:"sha256"`
	Conversation string         `json:"conversation"`
	At           time.Time      `json:"at"`
	Figures      []proof.Figure `json:"figures"`
}

// Workbook is the numbers that agents have put into a workbook or a CSV file. Its JSON is stored.
type Workbook struct {
	File string `json:"file"`
	// These three are of the last change.
	SHA256       string    `json:"sha256"`
	Conversation string    `json:"conversation"`
	At           time.Time `json:"at"`
	proof.Entries
	// Present are the entries that the workbook held then.
	Present []fact.Entry `json:"present"`
	// Derived are the values that its formulas gave from entries with no evidence.
	Derived []float64 `json:"derived,omitempty"`
}

// Replies is how the final replies of one conversation fared. Its JSON is stored.
type Replies struct {
	Conversation string         `json:"conversation"`
	Figures      []proof.Figure `json:"figures"`
	// Last are the figures of the last reply that had any, which was given At.
	Last []proof.Figure `json:"last"`
	At   time.Time      `json:"at"`
	// Claims counts the claims about files, and Faults says what was false.
	Claims int      `json:"claims"`
	Faults []string `json:"faults"`
}

// Shelf is a folder with one file of JSON for each key.
type Shelf[T any] struct{ folder string }

func (s Shelf[T]) path(key string) string {
	return filepath.Join(s.folder, blob.Hash([]byte(key))[:32]+".json")
}

// Has reports whether something is stored under a key.
func (s Shelf[T]) Has(key string) bool {
	_, err := os.Stat(s.path(key))
	return err == nil
}

// Get returns what is stored under a key, or the zero T.
func (s Shelf[T]) Get(key string) (T, error) { return s.read(s.path(key)) }

func (Shelf[T]) read(path string) (value T, err error) {
	data, err := disk.Read(path)
	if err == nil {
		err = json.Unmarshal(data, &value)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return value, problem.New("state_unreadable", "the stored evidence in %s cannot be read: %w", path, err).
			WithHint("put that file back from a backup; if you remove it, tieout forgets which numbers an agent typed")
	}
	return value, nil
}

// Put replaces what is stored under a key.
func (s Shelf[T]) Put(key string, value T) error {
	data, err := json.Marshal(value)
	if err == nil {
		err = os.MkdirAll(s.folder, 0o700)
	}
	if err != nil {
		return err
	}
	return disk.Write(s.path(key), data, 0o600)
}

// All returns everything that is stored, in an order that does not change.
func (s Shelf[T]) All() ([]T, error) {
	entries, err := os.ReadDir(s.folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var all []T
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), ".json") {
			continue
		}
		value, err := s.read(filepath.Join(s.folder, entry.Name()))
		if err != nil {
			return nil, err
		}
		all = append(all, value)
	}
	return all, nil
}

// The bounds on verdicts.
const (
	// verdictLife is that of a source's before-images, from which a file that has gone can come back.
	verdictLife = 400 * 24 * time.Hour
	maxReplies  = 2000
	// lookAgain is how often it is noted that a verdict's file is still there.
	lookAgain = 7 * 24 * time.Hour
)

// Sweep removes the verdicts on files that have not been seen for 400 days, and on the replies of
// conversations that are as old or not among the last 2,000. Whatever fails is left for the next time.
//
// Those on files are not counted, so that a flood of them cannot wash away who typed a number.
func (v Verdicts) Sweep(p project.Project, now time.Time) {
	for _, folder := range []string{v.Texts.folder, v.Workbooks.folder} {
		for _, info := range newestFirst(folder) {
			path, age := filepath.Join(folder, info.Name()), now.Sub(info.ModTime())
			if age < lookAgain {
				continue
			}
			about, err := Shelf[struct{ File string }]{}.read(path)
			if err != nil {
				continue // its owner is asked to put it back
			}
			if _, err := os.Lstat(p.Path(about.File)); !errors.Is(err, fs.ErrNotExist) {
				_ = os.Chtimes(path, now, now)
			} else if age > verdictLife {
				_ = os.Remove(path)
			}
		}
	}
	for i, info := range newestFirst(v.Replies.folder) {
		if i >= maxReplies || now.Sub(info.ModTime()) > verdictLife {
			_ = os.Remove(filepath.Join(v.Replies.folder, info.Name()))
		}
	}
}

func newestFirst(folder string) (files []fs.FileInfo) {
	entries, _ := os.ReadDir(folder) // there is none until the first verdict
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && filepath.Ext(entry.Name()) == ".json" {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	return files
}
