package artifact

import (
	"cmp"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"github.com/tieout/tieout/internal/blob"
	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/store"
)

// The kinds of work from which an artifact can come.
const (
	FromChat   = "chat"
	FromKanban = "kanban"
	FromCron   = "cron"
)

// Origin is the work in which something was made. It comes from the host, never from the model.
type Origin struct {
	Profile, Source, Session string
	Board, Card, Job, Run    string
}

// Draft is something to be saved.
type Draft struct {
	Kind, Title, Summary, Filename string
	Data                           []byte
	// Via is "tool", "hook", "response" or "edit".
	Via string
	// Path is the file that Data was read from, if any.
	Path, Note, Supersedes string
}

// Saved is what came of saving.
type Saved struct {
	ID      string `json:"artifact_id"`
	Version int    `json:"version"`
	// Deduped says that the latest version had these bytes already.
	Deduped bool   `json:"deduped"`
	Title   string `json:"title"`
	Kind    string `json:"kind"`
}

var punctuation = pattern(`[[:punct:]]`)

// identity is what makes two saves of one session and kind the same artifact.
func (d Draft) identity() string {
	if d.Kind == linkKind {
		return strings.TrimSpace(string(d.Data))
	}
	return strings.Join(strings.Fields(punctuation().ReplaceAllString(strings.ToLower(norm.NFC.String(d.Title)), " ")), " ")
}

// Save stores an agent's draft: as a version of the artifact that it supersedes or
// shares an identity with, or else as a new one.
func (s *Store) Save(o Origin, d Draft) (Saved, error) {
	return s.save(d, "agent:"+o.Profile, func(tx *sql.Tx) (Summary, error) {
		found, err := summaries(tx, `deleted_at IS NULL AND (id = ?1 AND (kind = 'link') = (?2 = 'link') OR kind = ?2 AND session_id = ?3 AND title_norm = ?4)
			ORDER BY id = ?1 DESC, updated_at DESC LIMIT 1`, d.Supersedes, d.Kind, o.Session, d.identity())
		if err != nil || len(found) > 0 {
			return append(found, Summary{})[0], err
		}
		a := Summary{ID: newID(), Kind: d.Kind, Title: d.Title, Profile: o.Profile, Source: o.Source, Board: &o.Board, Card: &o.Card}
		now := time.Now().Unix()
		_, err = tx.Exec(`INSERT INTO artifacts (id, kind, title, title_norm, profile, source_kind, session_id, board, task_id, job_id, run_id,
			current_version, created_at, updated_at) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0, ?, ?)`,
			a.ID, d.Kind, d.Title, d.identity(), o.Profile, o.Source, o.Session, orNull(o.Board), orNull(o.Card), orNull(o.Job), orNull(o.Run), now, now)
		return a, err
	})
}

// Edit stores a person's version of an artifact.
func (s *Store) Edit(id, by, filename, note string, data []byte) (Version, error) {
	a, err := s.Get(id)
	if err != nil {
		return Version{}, err
	}
	d := Draft{Kind: a.Kind, Filename: filename, Data: data, Via: "edit", Note: cut(note, mostNote)}
	if a.Kind == linkKind {
		address, ok := cleanURL(string(data))
		if !ok {
			return Version{}, problem.New("artifact_incomplete", "a link's content is one http or https address")
		}
		d.Filename, d.Data = a.Filename, []byte(address+"\n")
	}
	saved, err := s.save(d, by, func(tx *sql.Tx) (Summary, error) { return get(tx, id) })
	if err != nil {
		return Version{}, err
	}
	return s.Version(id, saved.Version)
}

// save adds a version to the artifact that target finds. The write lock is held
// from before that choice, so that two saves at once cannot both make version 1.
func (s *Store) save(d Draft, by string, target func(*sql.Tx) (Summary, error)) (saved Saved, err error) {
	if int64(len(d.Data)) > s.MaxBytes {
		return saved, s.errTooLarge()
	}
	var pruned []string
	err = store.Within(s.db, func(tx *sql.Tx) error {
		a, err := target(tx)
		if err != nil {
			return err
		}
		hash := blob.Hash(d.Data)
		if saved = (Saved{a.ID, a.Version, a.SHA256 == hash && !a.Missing, a.Title, a.Kind}); saved.Deduped {
			return nil
		}
		saved.Version++
		// A file that a failed transaction leaves is in the folder of a version that the next save makes.
		name, folder := safeName(d.Filename), filepath.Join(disk.FollowLinks(s.Root), "blobs", a.ID, strconv.Itoa(saved.Version))
		if err := os.MkdirAll(folder, 0o700); err != nil {
			return err
		}
		if err := disk.Write(filepath.Join(folder, name), d.Data, 0o600); err != nil {
			return err
		}
		now := time.Now().Unix()
		_, errVersion := tx.Exec(`INSERT INTO artifact_versions (artifact_id, version, filename, mime, size, sha256, stored_path, origin_path,
			created_by, captured_via, note, created_at) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
			a.ID, saved.Version, name, mimeOf(name), len(d.Data), hash, filepath.Join(folder, name), orNull(d.Path), by, d.Via, orNull(d.Note), now)
		_, errHead := tx.Exec("UPDATE artifacts SET current_version = ?, updated_at = ?, summary = coalesce(?, summary) WHERE id = ?",
			saved.Version, now, orNull(d.Summary), a.ID)
		if a.Kind == linkKind && errHead == nil {
			// Or the old address, mentioned again, would undo the change.
			_, errHead = tx.Exec("UPDATE artifacts SET title_norm = ? WHERE id = ?", d.identity(), a.ID)
		}
		if s.MaxVersions > 0 {
			pruned, err = store.Column[string](tx, "UPDATE artifact_versions SET pruned_at = ? WHERE artifact_id = ? AND version <= ? AND pruned_at IS NULL RETURNING stored_path",
				now, a.ID, saved.Version-s.MaxVersions)
		}
		return errors.Join(errVersion, errHead, err, announce(tx, a, d, saved.Version))
	})
	if err == nil {
		s.removeFiles(pruned)
	}
	return saved, err
}

func announce(tx *sql.Tx, a Summary, d Draft, version int) error {
	kind, payload := "artifact.versioned", map[string]any{
		"artifact_id": a.ID, "version": version, "kind": a.Kind, "title": a.Title, "profile": a.Profile, "source_kind": a.Source,
		"board": *cmp.Or(a.Board, new("")), "task_id": *cmp.Or(a.Card, new("")), "captured_via": d.Via,
	}
	if version == 1 {
		kind = "artifact.created"
	} else if d.Supersedes == a.ID {
		payload["supersedes"] = a.ID
	}
	return note(tx, kind, payload)
}

func (s Settings) errTooLarge() error {
	return problem.New("artifact_too_large", "an artifact may have at most %d bytes", s.MaxBytes)
}

// Delete removes an artifact's files. Its rows stay, as a record.
func (s *Store) Delete(id, by string) error {
	var files []string
	err := store.Within(s.db, func(tx *sql.Tx) error {
		if _, err := get(tx, id); err != nil {
			return err
		}
		_, errMark := tx.Exec("UPDATE artifacts SET deleted_at = ?, deleted_by = ? WHERE id = ?", time.Now().Unix(), by, id)
		var err error
		files, err = store.Column[string](tx, "SELECT stored_path FROM artifact_versions WHERE artifact_id = ?", id)
		return errors.Join(errMark, err, note(tx, "artifact.deleted", map[string]any{"artifact_id": id, "deleted_by": by}))
	})
	if err != nil {
		return err
	}
	if failed := s.removeFiles(files); failed > 0 {
		return note(s.db, "artifact.delete_partial", map[string]any{"artifact_id": id, "failed_paths_count": failed})
	}
	return nil
}

func (s *Store) removeFiles(files []string) (failed int) {
	for _, file := range files {
		if !s.holds(file) {
			failed++
			continue
		}
		if err := os.Remove(file); err != nil && !errors.Is(err, fs.ErrNotExist) {
			failed++
		}
		// The folders of the version and of the artifact go if they are empty.
		_, _ = os.Remove(filepath.Dir(file)), os.Remove(filepath.Dir(filepath.Dir(file)))
	}
	return failed
}

// newID gives 26 digits of base 36, which sort by the time in milliseconds.
func newID() string {
	return fmt.Sprintf("%010s%s", strconv.FormatInt(time.Now().UnixMilli(), 36), strings.ToLower(rand.Text()[:16]))
}

var unsafeInName = pattern(`[^\pL\pM\pN._-]+`)

// safeName makes a file's name safe on every system, and keeps its extension.
func safeName(given string) string {
	const longest, longestExtension = 180, 16
	name := given[strings.LastIndexAny(given, `/\`)+1:]
	name = cmp.Or(strings.Trim(unsafeInName().ReplaceAllString(name, "_"), "._"), "artifact")
	if len(name) > longest {
		extension := filepath.Ext(name)
		if len(extension) > longestExtension {
			extension = ""
		}
		name = strings.ToValidUTF8(name[:longest-len(extension)], "") + extension
	}
	if !filepath.IsLocal(name) { // such as NUL, on Windows
		name = "_" + name
	}
	return name
}
