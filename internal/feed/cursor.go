package feed

import (
	"encoding/base64"
	"encoding/json"
	"strings"

	"github.com/tieout/tieout/internal/problem"
)

// cursor is a place in each source. Its JSON is that of the DeskRPG plugin, so that the app's stored cursors keep working.
type cursor struct {
	Board    int64                 `json:"k"`
	Deletion int64                 `json:"d"`
	Cron     map[string]*cronPlace `json:"c"`
	// Store is nil until the artifact store's events are first asked for.
	Store *int64 `json:"a,omitempty"`
}

// cronPlace is a place among one profile's executions. All that were claimed until Time have been reported to their
// end, except as Seen says; Seen has the status that was last reported, and also covers later ones.
type cronPlace struct {
	Time *string           `json:"t"`
	Seen map[string]string `json:"o"`
}

const cursorPrefix = "v1."

func (c cursor) String() string {
	encoded, _ := json.Marshal(c) // plain fields always encode
	return cursorPrefix + base64.RawURLEncoding.EncodeToString(encoded)
}

func errCursor(code string) error { return problem.New(code, "that is not a cursor of this stream") }

func parseCursor(text string) (c cursor, ok bool) {
	c = cursor{Board: -1, Deletion: -1}
	encoded, found := strings.CutPrefix(text, cursorPrefix)
	data, err := base64.RawURLEncoding.DecodeString(strings.TrimRight(encoded, "="))
	if !found || err != nil || json.Unmarshal(data, &c) != nil || c.Board < 0 || c.Deletion < 0 || c.Cron == nil || c.Store != nil && *c.Store < 0 {
		return c, false
	}
	for _, place := range c.Cron {
		if place == nil {
			return c, false
		}
		if place.Seen == nil {
			place.Seen = map[string]string{}
		}
	}
	return c, true
}
