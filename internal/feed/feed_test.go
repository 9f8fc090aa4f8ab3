package feed

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/tieout/tieout/internal/hermes"
)

// Runs are claimed, appear late, start and end in any order, while a reader takes pages of any size with a stored cursor.
func TestEachRunIsReportedOnceFromStartToEnd(t *testing.T) {
	f := Feed{Homes: hermes.Homes{Root: t.TempDir()}}
	rapid.Check(t, func(t *rapid.T) {
		now, stored := time.Unix(1_700_000_000, 0), cursor{Cron: map[string]*cronPlace{"p": {}}}.String()
		var rows []execution
		var got []string
		read := func(limit int) (more bool) {
			c, ok := parseCursor(stored)
			if !ok {
				t.Fatalf("%s cannot be read back", stored)
			}
			s := f.unseen(t.Context(), "p", c.Cron["p"], rows)
			sortSteps(s)
			events, more, _ := merge([]*source{{steps: s}}, limit)
			for _, e := range events {
				got = append(got, e.ID)
			}
			c.Cron["p"].tidy(rows, now)
			stored = c.String()
			return more
		}
		t.Repeat(map[string]func(*rapid.T){
			"wait": func(t *rapid.T) { now = now.Add(time.Duration(rapid.IntRange(0, 40).Draw(t, "seconds")) * time.Second) },
			"read": func(t *rapid.T) { read(rapid.IntRange(1, 3).Draw(t, "limit")) },
			"claim": func(t *rapid.T) {
				at := now.Add(-time.Duration(rapid.IntRange(0, 5).Draw(t, "late")) * time.Second)
				stamp := at.In(time.FixedZone("", 3600*rapid.IntRange(0, 1).Draw(t, "summer"))).Format(time.RFC3339)
				rows = append(rows, execution{id: fmt.Sprint(len(rows)), status: "claimed", claimed: &stamp, claimedAt: seconds(&stamp)})
				slices.SortStableFunc(rows, func(a, b execution) int { return int(a.claimedAt - b.claimedAt) })
			},
			"advance": func(t *rapid.T) {
				if len(rows) > 0 {
					row := &rows[rapid.IntRange(0, len(rows)-1).Draw(t, "row")]
					row.status = map[string]string{"claimed": "running", "running": "completed", "completed": "completed"}[row.status]
				}
			},
		})
		for i := range rows {
			rows[i].status = "completed"
		}
		for now = now.Add(time.Minute); read(2); {
			continue
		}
		for _, row := range rows {
			if start, end := slices.Index(got, "c:p:"+row.id+":started"), slices.Index(got, "c:p:"+row.id+":finished"); start < 0 || end < start {
				t.Fatalf("run %s is not in %v", row.id, got)
			}
		}
		if c, _ := parseCursor(stored); len(got) != 2*len(rows) || len(c.Cron["p"].Seen) > 0 {
			t.Fatalf("%d runs gave %v, and the cursor still holds %v", len(rows), got, c.Cron["p"].Seen)
		}
	})
}

func FuzzCursor(f *testing.F) {
	f.Add(cursor{Board: 3, Cron: map[string]*cronPlace{"ada": {Seen: map[string]string{"x": "running"}}}, Store: new(int64)}.String())
	f.Add("v1.e30")
	f.Fuzz(func(t *testing.T, text string) {
		if c, ok := parseCursor(text); ok {
			if again, ok := parseCursor(c.String()); !ok || again.String() != c.String() {
				t.Errorf("%s does not read back", c)
			}
		}
	})
}
