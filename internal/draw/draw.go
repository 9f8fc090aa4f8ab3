// Package draw draws the real pages of a Word or PowerPoint file.
//
// An office program saves private copies of the file as PDF, and PDFium reads
// the place of each letter from those and draws their pages. The user's file is
// never opened by either. What was drawn is kept, named by the hash of the
// file's bytes, until newer drawings need its room.
package draw

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/tieout/tieout/internal/blob"
	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/office"
	"github.com/tieout/tieout/internal/office/doc"
	"github.com/tieout/tieout/internal/office/scene"
	"github.com/tieout/tieout/internal/office/tint"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/release"
	"github.com/tieout/tieout/internal/review"
)

// The limits of drawing.
const (
	MaxPages = 2000
	// MinWidth and MaxWidth bound a picture, in pixels.
	MinWidth = 80
	MaxWidth = 2400
	// Patience is how long an office program is given for one document.
	Patience = 5 * time.Minute
	// Room is how many bytes the kept drawings may take.
	Room = 256 << 20
)

// Cache makes drawings and keeps them. Any number of goroutines and processes may use one folder at once.
type Cache struct {
	Folder string
	// Programs are tried in order.
	Programs []Program
	Patience time.Duration
	Room     int64
}

// Open returns the cache in tieout's state folder, with the programs that are installed.
func Open(home string) Cache {
	return Cache{filepath.Join(home, "drawings"), Installed(), Patience, Room}
}

// Drawing is a document's pages.
type Drawing struct {
	// Program is the name of the one that drew them.
	Program string
	Layout  *review.Layout
	PDF     []byte
}

// format is in the name of each kept drawing. Change it with the way in which text is read, tinted or laid out.
const format = ".2.drawing"

func (c Cache) path(hash string) string { return filepath.Join(c.Folder, hash+format) }

func (c Cache) engineFolder() string { return filepath.Join(c.Folder, "engine") }

// kept returns the drawing of the file that has a hash, or nil if there is no sound one.
func (c Cache) kept(hash string) *Drawing {
	data, err := disk.Read(c.path(hash))
	if err != nil {
		return nil
	}
	d := &Drawing{}
	if sum, body, _ := bytes.Cut(data, []byte("\n")); blob.Hash(body) != string(sum) || gob.NewDecoder(bytes.NewReader(body)).Decode(d) != nil {
		return nil
	}
	now := time.Now()
	_ = os.Chtimes(c.path(hash), now, now) // at worst it is thrown out early
	return d
}

func (c Cache) keep(hash string, d *Drawing) error {
	var body bytes.Buffer
	if err := gob.NewEncoder(&body).Encode(d); err != nil {
		return err
	}
	return disk.Write(c.path(hash), slices.Concat([]byte(blob.Hash(body.Bytes())+"\n"), body.Bytes()), 0o600)
}

// trim removes the drawings that were used longest ago, until the rest fit. It spares the given one.
func (c Cache) trim(spare string) {
	entries, _ := os.ReadDir(c.Folder)
	var files []os.FileInfo
	var total int64
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && strings.HasSuffix(entry.Name(), ".drawing") {
			files, total = append(files, info), total+info.Size()
		}
	}
	slices.SortFunc(files, func(a, b os.FileInfo) int { return a.ModTime().Compare(b.ModTime()) })
	for _, file := range files {
		if total > c.Room && file.Name() != spare+format && os.Remove(filepath.Join(c.Folder, file.Name())) == nil {
			total -= file.Size()
		}
	}
}

// Draw returns the drawing of a document's bytes, making it if it is not kept.
// Its errors have the codes cannot_draw and draw_failed, or those of reading the file.
func (c Cache) Draw(ctx context.Context, name string, data []byte) (*Drawing, error) {
	hash := blob.Hash(data)
	if d := c.kept(hash); d != nil {
		return d, nil
	}
	if obstacle := c.Obstacle(name); obstacle != nil {
		return nil, obstacle
	}
	// Four desks bound how many programs run at once, and whoever wants the same file waits at the same one.
	desk := filepath.Join(c.Folder, fmt.Sprintf("desk-%d", hash[0]%4))
	unlock, err := release.Lock(ctx, desk+".lock")
	if err != nil {
		return nil, err
	}
	defer unlock()
	if d := c.kept(hash); d != nil {
		return d, nil
	}
	copies, err := office.PrintCopies(data)
	if err != nil {
		return nil, err
	}
	go func() { _, _ = startEngine(c.engineFolder()) }() // meanwhile; whoever needs it is told if it fails
	var failures []string
	for _, program := range c.Programs {
		d, err := c.make(ctx, program, desk, strings.ToLower(filepath.Ext(name)), copies)
		if err == nil {
			defer c.trim(hash)
			return d, c.keep(hash, d)
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		failures = append(failures, fmt.Sprintf("%s could not draw it: %v", program.Name, err))
	}
	return nil, problem.New("draw_failed", "%s", strings.Join(failures, "; ")).
		WithHint("try again; the text view has the same marks")
}

// Obstacle says why a file of this name cannot be drawn here, or returns nil.
func (c Cache) Obstacle(name string) *problem.Error {
	switch {
	case !office.IsDocument(name) || scene.IsPage(name):
		return problem.New("cannot_draw", "only Word and PowerPoint files are drawn as pages")
	case len(c.Programs) == 0:
		return problem.New("cannot_draw", "LibreOffice is not installed, so the real pages cannot be drawn").
			WithHint("install LibreOffice, which is free, and open this page again")
	}
	return nil
}

// make draws the copies with one program, in a folder that is its own while it does.
func (c Cache) make(ctx context.Context, program Program, desk, extension string, copies *tint.Copies) (*Drawing, error) {
	if err := os.RemoveAll(desk); err != nil { // left by a process that was killed
		return nil, err
	}
	defer os.RemoveAll(desk)
	job := Job{Folder: desk, Files: []string{"plain" + extension, "tinted" + extension}, Slides: copies.Kind == doc.PowerPoint}
	err := errors.Join(
		os.Mkdir(desk, 0o700),
		os.WriteFile(filepath.Join(desk, job.Files[0]), copies.Plain, 0o600),
		os.WriteFile(filepath.Join(desk, job.Files[1]), copies.Tinted, 0o600),
	)
	if err != nil {
		return nil, err
	}
	if err := program.run(ctx, job, c.Patience); err != nil {
		return nil, err
	}
	var files [2][]byte
	var sheets [2][]review.Sheet
	var group errgroup.Group
	for i, name := range []string{"plain.pdf", "tinted.pdf"} {
		group.Go(func() (err error) {
			if files[i], err = disk.Read(filepath.Join(desk, name)); err != nil {
				return errors.New("it made no pages of the file")
			}
			sheets[i], err = c.sheets(ctx, files[i])
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return &Drawing{program.Name, review.Lay(copies.Document, sheets[0], sheets[1]), files[0]}, nil
}

// Picture returns one page of a kept drawing as a PNG file, with its words. Pages count from 1.
func (c Cache) Picture(ctx context.Context, hash string, page, width int) (picture []byte, words []review.Word, err error) {
	if !blob.IsHash(hash) {
		return nil, nil, problem.New("bad_input", "%.80q is not the SHA-256 of a document", hash)
	}
	if width < MinWidth || width > MaxWidth {
		return nil, nil, problem.New("bad_input", "a picture is from %d to %d pixels wide, not %d", MinWidth, MaxWidth, width)
	}
	d := c.kept(hash)
	if d == nil {
		return nil, nil, problem.New("not_drawn", "that document has not been drawn, or its drawing is no longer kept").
			WithHint("ask for its pages again")
	}
	if page < 1 || page > len(d.Layout.Pages) {
		return nil, nil, problem.New("not_found", "there is no page %d: the last is %d", page, len(d.Layout.Pages))
	}
	err = c.withPDF(ctx, d.PDF, func(f pdf) (err error) {
		picture, err = f.picture(page-1, d.Layout.Pages[page-1], width)
		return err
	})
	return picture, d.Layout.Words(page), err
}
