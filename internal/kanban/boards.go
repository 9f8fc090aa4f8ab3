// Package kanban reads Hermes' boards straight from their databases, and changes them through Hermes' own code.
//
// The JSON of its types is that of DeskRPG's contract. Refusals are *problem.Error, with that contract's codes.
package kanban

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/tieout/tieout/internal/hermes"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/store"
)

const defaultBoard = "default"

// Boards is all the boards of one Hermes. It is safe for concurrent use, and must be closed.
type Boards struct {
	hermes *hermes.Installation
	// Home is the folder that holds kanban.db and kanban/.
	Home string

	mutex sync.Mutex
	open  map[string]*Board
}

// New returns an installation's boards.
func New(h *hermes.Installation) *Boards {
	return &Boards{hermes: h, Home: cmp.Or(pathSetting(h.Homes, "HERMES_KANBAN_HOME"), h.Root), open: map[string]*Board{}}
}

func pathSetting(homes hermes.Homes, name string) string {
	path := strings.TrimSpace(homes.Setting(name))
	if rest, found := strings.CutPrefix(path, "~/"); found {
		home, _ := os.UserHomeDir() // without one, the folder is not found
		return filepath.Join(home, rest)
	}
	return path
}

// Close closes the databases.
func (all *Boards) Close() {
	all.mutex.Lock()
	defer all.mutex.Unlock()
	for _, b := range all.open {
		b.db.Close()
	}
	clear(all.open)
}

// CheckSlug refuses what cannot name a board. What it allows is safe in a path.
func CheckSlug(slug string) error {
	if !hermes.IsProfileName(slug) { // Hermes has one rule for both
		return problem.New("invalid_board", "a board's name is up to 64 of a-z, 0-9, - and _")
	}
	return nil
}

func (all *Boards) folder(slug string) string {
	return filepath.Join(all.Home, "kanban", "boards", slug)
}

// Has reports whether a board exists.
func (all *Boards) Has(slug string) bool {
	return slug == defaultBoard || CheckSlug(slug) == nil && slices.ContainsFunc([]string{"board.json", "kanban.db"}, func(name string) bool {
		_, err := os.Stat(filepath.Join(all.folder(slug), name))
		return err == nil
	})
}

// Slugs lists the default board, and then the others by name.
func (all *Boards) Slugs() []string {
	slugs := []string{defaultBoard}
	entries, _ := os.ReadDir(all.folder("")) // there is none until a second board is made
	for _, entry := range entries {
		if entry.Name() != defaultBoard && all.Has(entry.Name()) {
			slugs = append(slugs, entry.Name())
		}
	}
	return slugs
}

// Current is the board that Hermes' commands use when none is named.
func (all *Boards) Current() string {
	chosen, _ := os.ReadFile(filepath.Join(all.Home, "kanban", "current"))
	for _, slug := range []string{all.hermes.Setting("HERMES_KANBAN_BOARD"), string(chosen)} {
		if slug = strings.ToLower(strings.TrimSpace(slug)); all.Has(slug) {
			return slug
		}
	}
	return defaultBoard
}

// Board is one open board.
type Board struct {
	Slug string
	// Database is the path of its SQLite file.
	Database string

	all                       *Boards
	folder, attachments, logs string
	db                        *sql.DB
	file                      os.FileInfo
	columns                   []string
	deletions                 sync.Mutex
	warnings                  warnings
}

// DatabaseOf is where a board's database is, or will be.
func (all *Boards) DatabaseOf(slug string) string {
	folder := all.folder(slug)
	if slug == defaultBoard {
		folder = all.Home
	}
	return cmp.Or(pathSetting(all.hermes.Homes, "HERMES_KANBAN_DB"), filepath.Join(folder, "kanban.db"))
}

// Open returns a board, which stays open until Boards is closed.
func (all *Boards) Open(ctx context.Context, slug string) (*Board, error) {
	if err := CheckSlug(slug); err != nil {
		return nil, err
	}
	all.mutex.Lock()
	defer all.mutex.Unlock()
	if b := all.open[slug]; b != nil {
		if file, err := os.Stat(b.Database); err == nil && os.SameFile(file, b.file) {
			return b, nil
		}
		b.db.Close() // the board was removed, and perhaps made again
		delete(all.open, slug)
	}
	if !all.Has(slug) {
		return nil, problem.New("board_not_found", "%s", slug)
	}
	b := &Board{Slug: slug, Database: all.DatabaseOf(slug), all: all, folder: all.folder(slug)}
	files := b.folder
	if slug == defaultBoard {
		files = filepath.Join(all.Home, "kanban")
	}
	b.attachments = cmp.Or(pathSetting(all.hermes.Homes, "HERMES_KANBAN_ATTACHMENTS_ROOT"), filepath.Join(files, "attachments"))
	b.logs = filepath.Join(files, "logs")
	if b.connect() != nil {
		// Hermes makes a board's tables, or brings them up to date, when it first opens it.
		if err := b.bridge(ctx, "prepare", hermes.Args{}, nil); err != nil {
			return nil, err
		}
		if err := b.connect(); err != nil {
			return nil, err
		}
	}
	all.open[slug] = b
	return b, nil
}

func (b *Board) connect() (err error) {
	const connections = 4
	if b.db, err = hermes.OpenReadOnly(b.Database); err != nil {
		return err
	}
	b.db.SetMaxOpenConns(connections)
	b.db.SetMaxIdleConns(connections)
	if b.columns, err = store.Column[string](b.db, "SELECT name FROM pragma_table_info('tasks')"); err == nil {
		_, err = store.Column[int](b.db, "SELECT block_recurrences FROM tasks, task_runs, task_attachments LIMIT 0")
	}
	if err == nil {
		b.file, err = os.Stat(b.Database)
	}
	if err != nil {
		b.db.Close()
	}
	return err
}

// Keeps reports whether this version of Hermes has a column for cards.
func (b *Board) Keeps(column string) bool { return slices.Contains(b.columns, column) }

// About describes a board.
type About struct {
	Slug        string  `json:"slug"`
	Name        string  `json:"name"`
	Description string  `json:"description"`
	Workdir     *string `json:"default_workdir"`
	Project     *string `json:"project_id,omitempty"`
	IsCurrent   bool    `json:"is_current"`
	// Total leaves archived cards out.
	Total  int            `json:"total"`
	Counts map[string]int `json:"counts"`
	// Archived is read from the board's file, and is true for one that Hermes hides.
	Archived bool `json:"archived"`
}

// About describes the board.
func (b *Board) About() (About, error) {
	var about About
	data, _ := os.ReadFile(filepath.Join(b.folder, "board.json"))
	_ = json.Unmarshal(data, &about) // as in Hermes, a board without that file has the usual values
	about.Slug, about.IsCurrent, about.Total, about.Counts = b.Slug, b.all.Current() == b.Slug, 0, map[string]int{}
	if about.Name == "" {
		words := strings.FieldsFunc(b.Slug, func(r rune) bool { return r == '-' || r == '_' })
		for i, word := range words {
			words[i] = strings.ToUpper(word[:1]) + word[1:]
		}
		about.Name = strings.Join(words, " ")
	}
	type count struct {
		status string
		n      int
	}
	counts, err := store.Rows(b.db, func(c *count) []any { return []any{&c.status, &c.n} }, "SELECT status, count(*) FROM tasks GROUP BY status")
	for _, c := range counts {
		if about.Counts[c.status] = c.n; c.status != Archived {
			about.Total += c.n
		}
	}
	return about, err
}

// Describe makes a board, or changes one: its name, description or default_workdir.
func (all *Boards) Describe(ctx context.Context, slug string, fields map[string]string) error {
	if err := CheckSlug(slug); err != nil {
		return err
	}
	if folder := fields["default_workdir"]; folder != "" {
		if info, err := os.Stat(folder); !filepath.IsAbs(folder) || err != nil || !info.IsDir() {
			return problem.New("invalid_workdir", "default_workdir must be the absolute path of a folder that exists")
		}
	}
	return all.hermes.Call(ctx, all.hermes.Own, "kanban.describe", hermes.Args{"board": slug, "fields": fields}, nil)
}
