package ops

import (
	"context"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/approval"
	"github.com/tieout/tieout/internal/blob"
	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/layout"
	"github.com/tieout/tieout/internal/office"
	"github.com/tieout/tieout/internal/office/scene"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/room"
)

// DeckLayout is what would look wrong in one deck.
type DeckLayout struct {
	File string `json:"file"`
	// OK says that no fault was found. It says nothing of what was not checked.
	OK bool `json:"ok"`
	layout.Report
}

// Layout checks one deck.
var Layout = declare("layout", Reader,
	"Find what would look wrong on a deck's slides: text that overflows, overlaps or is off the slide, poor contrast, small text and empty titles. It needs no project.",
	func(_ context.Context, s *Session, in OneFile) (out DeckLayout, err error) {
		if scene.IsPage(in.File) {
			return out, problem.New("not_office", "%s is a visual page, whose layout is checked when it is saved", in.File)
		}
		data, err := disk.Read(s.path(in.File))
		if err == nil {
			out.Report, err = layout.Check(data)
		}
		if err != nil {
			return out, problem.InFile(in.File, err)
		}
		out.File, out.OK = in.File, len(out.Faults) == 0
		return out, nil
	})

// ScoredDeck is a deck as an agent left it, on disk or in a release that waits.
type ScoredDeck struct {
	File string `json:"file"`
	// Faults counts the blocking faults that it has beyond those that it had before. A deck that cannot be read has one.
	Faults int `json:"faults"`
}

// scoreDecks judges the layout of the decks that agents wrote, in one conversation or in any.
func (w *workspace) scoreDecks(ctx context.Context, conversation string) (decks []ScoredDeck, conversations []string, err error) {
	works, err := w.agentsDecks(ctx)
	for _, file := range slices.Sorted(maps.Keys(works)) {
		work := works[file]
		if conversation != "" && work.Conversation != conversation {
			continue
		}
		if faults, judged := w.faultsAdded(work); judged {
			if decks = append(decks, ScoredDeck{file, faults}); work.Conversation != "" {
				conversations = append(conversations, work.Conversation)
			}
		}
	}
	return decks, conversations, err
}

func isDeck(file string) bool {
	return office.IsDocument(file) && strings.HasPrefix(strings.ToLower(path.Ext(file)), ".p")
}

// agentsDecks returns what agents have last done to each deck, as one change. One that anybody has changed since is left out.
func (w *workspace) agentsDecks(ctx context.Context) (map[string]room.Change, error) {
	made, errMade := w.readDeliverables(ctx)
	watched, errWatched := w.watchedChanges()
	releases, errReleases := listReleases(w.store.Tx, w.ID)
	if err := errors.Join(errMade, errWatched, errReleases); err != nil {
		return nil, err
	}
	works := map[string]room.Change{}
	for _, d := range made {
		if work := d.LatestWork(); isDeck(d.File) && work.After != "" {
			if present, _ := w.hashMade(d.File); present == work.After {
				works[d.File] = work
			}
		}
	}
	// An agent's change to one of the owner's documents is put back, and waits as a release.
	for _, r := range slices.Backward(releases) {
		if r.State != approval.Waiting || r.Purpose != Adopting && !strings.HasPrefix(r.By, agentPrefix) {
			continue
		}
		for _, step := range r.Steps {
			if !isDeck(step.Path) || step.New == "" {
				continue
			}
			work := room.Change{File: step.Path, Before: step.Old, After: step.New}
			if earlier, found := works[step.Path]; found && earlier.After == step.Old {
				work.Before = earlier.Before
			}
			if i := slices.IndexFunc(watched, func(c room.Change) bool { return c.File == step.Path && c.After == step.New }); i >= 0 {
				work.Conversation = watched[i].Conversation
			}
			works[step.Path] = work
		}
	}
	return works, nil
}

// faultsAdded does not judge a deck whose bytes, or earlier bytes, are no longer kept.
func (w *workspace) faultsAdded(work room.Change) (faults int, judged bool) {
	blocking := func(hash string) (n int, readable, kept bool) {
		data, err := w.readMade(work.File)
		for _, blobs := range w.versionStores() {
			if err != nil || blob.Hash(data) != hash {
				data, err = blobs.Get(hash)
			}
		}
		if err != nil {
			return 0, false, false
		}
		report, err := layout.Check(data)
		return len(report.Blocking()), err == nil, true
	}
	now, readable, kept := blocking(work.After)
	switch {
	case !readable:
		return 1, kept
	case now == 0 || work.Before == "":
		return now, true
	}
	before, _, kept := blocking(work.Before)
	return max(0, now-before), kept
}
