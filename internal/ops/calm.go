package ops

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/tieout/tieout/internal/blob"
	"github.com/tieout/tieout/internal/project"
	"github.com/tieout/tieout/internal/refresh"
	"github.com/tieout/tieout/internal/store"
)

// calmRow is stored beside the book, and is replaced or removed whenever the book is saved.
const calmRow = "calm"

// calm says that no figure needed to change while the files had these hashes.
// It is only a cache: with it, asking again parses nothing.
type calm struct {
	Listing  string            `json:"listing"`
	Files    []FileInfo        `json:"files"`
	Findings []refresh.Finding `json:"findings"`
}

// listingOf identifies everything but the files' contents that judging depends on.
func listingOf(settings project.Settings, listed []project.File) string {
	text := fmt.Appendln(nil, VersionNumber, settings.DecimalMark)
	for _, file := range listed {
		text = fmt.Appendf(text, "%q %s %d\n", file.Name, file.Role, file.Modified.UnixNano())
	}
	return blob.Hash(text)
}

// save writes the links as this reading has left them.
func (r *reading) save(ctx context.Context, also func(store.Tx) error) error {
	refresh.Remember(r.Pack)
	var c *calm
	if all := (refresh.Scope{}); len(r.problems) == 0 && len(r.Renamed) == 0 && len(refresh.Changes(r.Pack, all)) == 0 {
		c = &calm{r.listing, r.files, refresh.Findings(r.Pack, all, nil)}
	}
	return r.saveBook(ctx, r.Book, c, also)
}

// stillCalm returns the stored findings if every file is byte for byte as it
// was. On any doubt it reports false, and the long way round says what is wrong.
func (w *workspace) stillCalm() ([]refresh.Finding, bool) {
	var c calm
	row, err := w.store.LinksNamed(w.ID, calmRow)
	if err != nil || json.Unmarshal(row, &c) != nil {
		return nil, false
	}
	if settings, listed, err := w.list(); err != nil || listingOf(settings, listed) != c.Listing {
		return nil, false
	}
	for _, file := range c.Files {
		if file.SHA256 == "" {
			continue
		}
		if hash, err := blob.HashFile(w.Path(file.File)); err != nil || hash != file.SHA256 {
			return nil, false
		}
	}
	return c.Findings, true
}
