package kanban

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/tieout/tieout/internal/hermes"
	"github.com/tieout/tieout/internal/store"
)

// Diagnostic is something wrong with a card, as Hermes words it.
type Diagnostic struct {
	Kind     string            `json:"kind"`
	Severity string            `json:"severity"`
	Title    string            `json:"title"`
	Detail   string            `json:"detail"`
	Actions  []json.RawMessage `json:"actions"`
	Count    int               `json:"count"`
	LastSeen int64             `json:"last_seen_at"`
	Data     map[string]any    `json:"data"`
}

// Diagnose asks Hermes what is wrong with some cards.
func (b *Board) Diagnose(ctx context.Context, ids ...string) (found map[string][]Diagnostic, err error) {
	err = b.bridge(ctx, "diagnose", hermes.Args{"cards": append([]string{}, ids...)}, &found)
	return found, err
}

// warnings keeps a whole board's diagnostics, since Hermes takes far longer to make them than we take to read the board.
type warnings struct {
	mutex sync.Mutex
	// byCard is replaced, never changed, so readers need no lock.
	byCard map[string][]Diagnostic
	// event is the last that byCard reflects, and whole when all cards were last looked at.
	event int64
	whole time.Time
	busy  bool
}

// Diagnostics returns those of all cards that are not archived, as of an event. Some come with time alone, and are
// found within a minute. If hundreds of cards need looking at, it returns what it had, and finds the rest for a later call.
func (b *Board) Diagnostics(ctx context.Context, event int64) map[string][]Diagnostic {
	const life, mostAtOnce = time.Minute, 300
	w := &b.warnings
	w.mutex.Lock()
	defer w.mutex.Unlock()
	expired := time.Since(w.whole) > life
	if w.busy || !expired && event <= w.event {
		return w.byCard
	}
	event, errEvent := b.LastEvent()
	due, err := store.Column[string](b.db, "SELECT id FROM tasks WHERE status != 'archived' AND (? OR id IN (SELECT task_id FROM task_events WHERE id > ?))", expired, w.event)
	if err != nil || errEvent != nil {
		return w.byCard
	}
	if expired {
		w.whole = time.Now()
	}
	w.event = event
	if len(due) <= mostAtOnce {
		w.byCard = b.rediagnose(context.WithoutCancel(ctx), w.byCard, due, mostAtOnce)
		return w.byCard
	}
	w.busy = true
	go func(before map[string][]Diagnostic) {
		after := b.rediagnose(context.Background(), before, due, mostAtOnce)
		w.mutex.Lock()
		defer w.mutex.Unlock()
		w.byCard, w.busy = after, false
	}(w.byCard)
	return w.byCard
}

// rediagnose asks in batches, so that changes to the board get their turn between them.
func (b *Board) rediagnose(ctx context.Context, before map[string][]Diagnostic, due []string, batch int) map[string][]Diagnostic {
	after := map[string][]Diagnostic{}
	maps.Copy(after, before)
	for ids := range slices.Chunk(due, batch) {
		found, err := b.Diagnose(ctx, ids...)
		if err != nil {
			break // a board without its badges is better than none
		}
		for _, id := range ids {
			delete(after, id)
		}
		maps.Copy(after, found)
	}
	return after
}
