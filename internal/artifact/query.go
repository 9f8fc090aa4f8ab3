package artifact

import (
	"encoding/base64"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/store"
)

// Summary is an artifact with its current version, as the app reads it.
type Summary struct {
	ID      string  `json:"id"`
	Kind    string  `json:"kind"`
	Title   string  `json:"title"`
	Summary *string `json:"summary"`
	Profile string  `json:"profile"`
	Source  string  `json:"source_kind"`
	Session string  `json:"session_id"`
	Board   *string `json:"board"`
	Card    *string `json:"task_id"`
	Job     *string `json:"job_id"`
	Run     *string `json:"run_id"`
	Version int     `json:"current_version"`
	Content
	Created int64 `json:"created_at"`
	Updated int64 `json:"updated_at"`
	// Missing says that the current version's file has gone.
	Missing bool `json:"missing,omitempty"`

	deleted bool
}

// Content describes one version's file.
type Content struct {
	Filename string `json:"filename"`
	MIME     string `json:"mime"`
	Size     int64  `json:"size"`
	SHA256   string `json:"sha256"`
	// Path is where it is kept.
	Path string `json:"-"`
}

// Version is one state of an artifact.
type Version struct {
	Number int `json:"version"`
	Content
	Origin  *string `json:"origin_path"`
	By      string  `json:"created_by"`
	Via     string  `json:"captured_via"`
	Note    *string `json:"note"`
	Created int64   `json:"created_at"`
	Pruned  *int64  `json:"pruned_at,omitempty"`
}

func summaries(q store.Querier, condition string, args ...any) ([]Summary, error) {
	found, err := store.Rows(q, func(a *Summary) []any {
		return []any{
			&a.ID, &a.Kind, &a.Title, &a.Summary, &a.Profile, &a.Source, &a.Session, &a.Board, &a.Card, &a.Job, &a.Run, &a.Version,
			&a.Filename, &a.MIME, &a.Size, &a.SHA256, &a.Path, &a.Created, &a.Updated, &a.deleted,
		}
	}, `SELECT id, kind, title, summary, profile, source_kind, session_id, board, task_id, job_id, run_id, current_version,
			filename, mime, size, sha256, stored_path, a.created_at, updated_at, deleted_at IS NOT NULL
		FROM artifacts a JOIN artifact_versions ON artifact_id = id AND version = current_version WHERE `+condition, args...)
	for i := range found {
		_, errFile := os.Stat(found[i].Path)
		found[i].Missing = errFile != nil
	}
	return found, err
}

func get(q store.Querier, id string) (Summary, error) {
	switch found, err := summaries(q, "id = ?", id); {
	case err != nil:
		return Summary{}, err
	case len(found) == 0:
		return Summary{}, problem.New("artifact_not_found", "there is no artifact %s", id)
	case found[0].deleted:
		return Summary{}, problem.New("artifact_deleted", "the artifact %s was deleted", id)
	default:
		return found[0], nil
	}
}

// Get returns an artifact that has not been deleted.
func (s *Store) Get(id string) (Summary, error) { return get(s.db, id) }

// OfCard returns the artifacts that were made for a card, oldest first.
func (s *Store) OfCard(board, card string) ([]Summary, error) {
	return summaries(s.db, "deleted_at IS NULL AND board = ? AND task_id = ? ORDER BY id", board, card)
}

// Revised gives, by id, where the latest version is kept of each artifact that has had a second: a card's, or for "" the whole board's.
func (s *Store) Revised(board, card string) (map[string]string, error) {
	rows, err := store.Rows(s.db, func(r *[2]string) []any { return []any{&r[0], &r[1]} },
		`SELECT id, stored_path FROM artifacts JOIN artifact_versions ON artifact_id = id AND version = current_version
		WHERE board = ? AND ? IN ('', task_id) AND current_version > 1`, board, card)
	paths := make(map[string]string, len(rows))
	for _, r := range rows {
		paths[r[0]] = r[1]
	}
	return paths, err
}

// Versions returns an artifact's versions, oldest first.
func (s *Store) Versions(id string) ([]Version, error) {
	return store.Rows(s.db, func(v *Version) []any {
		return []any{&v.Number, &v.Filename, &v.MIME, &v.Size, &v.SHA256, &v.Path, &v.Origin, &v.By, &v.Via, &v.Note, &v.Created, &v.Pruned}
	}, `SELECT version, filename, mime, size, sha256, stored_path, origin_path, created_by, captured_via, note, created_at, pruned_at
		FROM artifact_versions WHERE artifact_id = ? ORDER BY version`, id)
}

// Version returns one version of an artifact that has not been deleted.
func (s *Store) Version(id string, number int) (Version, error) {
	if _, err := s.Get(id); err != nil {
		return Version{}, err
	}
	versions, err := s.Versions(id)
	if err != nil {
		return Version{}, err
	}
	i := slices.IndexFunc(versions, func(v Version) bool { return v.Number == number })
	if i < 0 {
		return Version{}, problem.New("artifact_version_not_found", "the artifact %s has no such version", id)
	}
	return versions[i], nil
}

// OpenFile opens a version's file.
func (s *Store) OpenFile(v Version) (*os.File, error) {
	if v.Pruned != nil {
		return nil, problem.New("artifact_version_pruned", "only the newest %d versions keep their files", s.MaxVersions)
	}
	if !s.holds(v.Path) {
		return nil, problem.New("artifact_path_outside_root", "this version's file is not in the store")
	}
	file, err := os.Open(v.Path)
	if err != nil {
		return nil, problem.New("artifact_blob_missing", "this version's file has gone")
	}
	return file, nil
}

// holds keeps an altered row from naming any file on the disk.
func (s *Store) holds(path string) bool {
	return disk.IsWithin(disk.FollowLinks(path), disk.FollowLinks(filepath.Join(s.Root, "blobs")))
}

// Filter picks artifacts. Either Profiles or Board must match, and all the rest.
type Filter struct {
	Profiles, Kinds     []string
	Board, Source, Card string
	// Text is sought in titles, summaries and file names.
	Text   string
	Cursor string
	Limit  int
}

// Page is some artifacts, newest first, and the cursor for those after them.
type Page struct {
	Artifacts []Summary `json:"artifacts"`
	Cursor    string    `json:"cursor"`
	HasMore   bool      `json:"has_more"`
}

type position struct {
	Updated int64  `json:"u"`
	ID      string `json:"i"`
}

// List returns one page.
func (s *Store) List(f Filter) (Page, error) {
	conditions, args, err := f.conditions()
	if err != nil {
		return Page{}, err
	}
	found, err := summaries(s.db, strings.Join(conditions, " AND ")+" ORDER BY updated_at DESC, id DESC LIMIT ?", append(args, f.Limit+1)...)
	page := Page{found[:min(len(found), f.Limit)], f.Cursor, len(found) > f.Limit}
	if n := len(page.Artifacts); n > 0 {
		encoded, _ := json.Marshal(position{found[n-1].Updated, found[n-1].ID}) // plain fields always encode
		page.Cursor = base64.RawURLEncoding.EncodeToString(encoded)
	}
	return page, err
}

func (f Filter) conditions() (conditions []string, args []any, err error) {
	add := func(applies bool, condition string, values ...any) {
		if applies {
			conditions, args = append(conditions, condition), append(args, values...)
		}
	}
	list := func(items []string) string {
		encoded, _ := json.Marshal(append([]string{}, items...)) // strings always encode
		return string(encoded)
	}
	for _, kind := range f.Kinds {
		if err := checkKind(kind); err != nil {
			return nil, nil, err
		}
	}
	if !slices.Contains([]string{"", FromChat, FromKanban, FromCron}, f.Source) {
		return nil, nil, problem.New("invalid_field", "source")
	}
	var after position
	if decoded, err := base64.RawURLEncoding.DecodeString(f.Cursor); f.Cursor != "" && (err != nil || json.Unmarshal(decoded, &after) != nil || after.ID == "") {
		return nil, nil, problem.New("unknown_cursor", "that is not a cursor of this list")
	}
	pattern := "%" + strings.NewReplacer(`\`, `\\`, "%", `\%`, "_", `\_`).Replace(f.Text) + "%"
	add(true, "deleted_at IS NULL")
	add(len(f.Profiles) > 0 || f.Board != "", "(profile IN (SELECT value FROM json_each(?)) OR board = ?)", list(f.Profiles), orNull(f.Board))
	add(len(f.Kinds) > 0, "kind IN (SELECT value FROM json_each(?))", list(f.Kinds))
	add(f.Source != "", "source_kind = ?", f.Source)
	add(f.Card != "", "task_id = ?", f.Card)
	add(f.Text != "", `(title LIKE ? ESCAPE '\' OR summary LIKE ? ESCAPE '\'
		OR id IN (SELECT artifact_id FROM artifact_versions WHERE filename LIKE ? ESCAPE '\'))`, pattern, pattern, pattern)
	add(f.Cursor != "", "(updated_at, id) < (?, ?)", after.Updated, after.ID)
	return conditions, args, nil
}
