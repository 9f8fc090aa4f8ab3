package ops

import (
	"bytes"
	"encoding/json"
	"slices"
	"time"

	"github.com/tieout/tieout/internal/approval"
	"github.com/tieout/tieout/internal/refresh"
	"github.com/tieout/tieout/internal/store"
)

// Tracking is part of the input of each operation that writes documents.
type Tracking struct {
	// TrackChanges writes Word files as tracked changes. If it is not given, tieout.toml decides.
	TrackChanges *bool `json:"track_changes,omitempty"`
}

// track settles whether what is written from this reading is tracked.
func (r *reading) track(in Tracking) {
	wanted := r.settings.TrackChanges
	if in.TrackChanges != nil {
		wanted = *in.TrackChanges
	}
	if wanted {
		r.tracked = now().Truncate(time.Minute) // as Word keeps it
	}
}

// noteTracking makes a release say whether it is tracked, and what a reviewer will not see.
func (r *reading) noteTracking(body *releaseBody) {
	body.Tracked, body.TrackedAt = !r.tracked.IsZero(), r.tracked
	body.Findings = refresh.BySeverity(append(body.Findings, refresh.TrackingFindings(r.Pack, body.Changes, body.Tracked)...))
}

// undated returns a release's body without the one thing that the clock
// decides: the new bytes of files whose tracked changes carry a date.
func (b releaseBody) undated() ([]byte, error) {
	b.Plan.Steps, b.TrackedAt = slices.Clone(b.Plan.Steps), time.Time{}
	for i := 0; b.Tracked && i < len(b.Plan.Steps); i++ {
		b.Plan.Steps[i].New = ""
	}
	return json.Marshal(b)
}

// waitingTwin finds a waiting release that differs from a tracked one only in its date.
func (w *workspace) waitingTwin(tx store.Tx, body releaseBody) (*Release, error) {
	wanted, err := body.undated()
	if err != nil || !body.Tracked {
		return nil, err
	}
	waiting, err := approval.List(tx, w.ID, approval.Waiting)
	for _, p := range waiting {
		if p.Kind != releaseKind {
			continue
		}
		other, err := bodyOf[releaseBody](p)
		if err != nil {
			return nil, err
		}
		if has, err := other.undated(); err == nil && bytes.Equal(has, wanted) {
			return releaseOf(p)
		}
	}
	return nil, err
}
