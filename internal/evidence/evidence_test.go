package evidence

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tieout/tieout/internal/proof/passage"
)

func keep(t *testing.T, c *Conversation, text string, mayEcho bool) {
	t.Helper()
	if err := c.Keep(passage.Cut(passage.Origin{Tool: "test"}, text), mayEcho); err != nil {
		t.Error(err)
	}
}

// find returns the text of the passages that are found for a number and some words.
func find(c *Conversation, value float64, words string) string {
	var text strings.Builder
	for _, p := range c.Library(func() []string { return nil }).Find([]passage.Want{{Low: value - 0.5, High: value + 0.5, Words: words}}, 64<<10) {
		text.WriteString(p.Text)
	}
	return text.String()
}

func TestCallsAtOnceLoseNothingAndATornLineHarmsNoOther(t *testing.T) {
	home, now := t.TempDir(), time.Now()
	var calls sync.WaitGroup
	for i := range 16 {
		calls.Go(func() { keep(t, Open(home, "chat", now), fmt.Sprintf("Sales were %d.", 5000+i), false) })
	}
	calls.Wait()
	c := Open(home, "chat", now)
	for _, name := range []string{"0.text", "0.index", journalFile} {
		if _, err := c.append(name, []byte("\n{\"file\":\"AAAAAAAAAAAAAAAAAAAA")); err != nil {
			t.Fatal(err)
		}
	}
	keep(t, c, "Sales were 5016.", false)
	if _, err := c.Note(Event{File: "a.md"}); err != nil || len(c.Journal()) != 1 {
		t.Errorf("the journal is %v: %v", c.Journal(), err)
	}
	for value := 5000; value <= 5016; value++ {
		if text := find(c, float64(value), "sales"); !strings.Contains(text, fmt.Sprint(value)) {
			t.Errorf("%d is not in %q", value, text)
		}
	}
}

func TestANumberIsAnEchoOnlyAfterItWasTyped(t *testing.T) {
	home, now := t.TempDir(), time.Now()
	keep(t, Open(home, "chat", now), "Rent was 7,315.", true)
	if err := Open(home, "chat", now.Add(time.Second)).NoteTyped(passage.Numbers("x = [7315, 0.42, 1_254_300]")); err != nil {
		t.Fatal(err)
	}
	c := Open(home, "chat", now.Add(2*time.Second))
	keep(t, c, "Rent in Q3 2026 was 7315.0, or 42% of $1.25m, and not 4.3.", true)
	if got, want := find(c, 7315, "rent"), "Rent was 7,315.\nRent in Q3 2026 was ?, or ?% of $?m, and not 4.3.\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTheOldestEvidenceGoesAtTheCap(t *testing.T) {
	c := Open(t.TempDir(), "chat", time.Now())
	keep(t, c, "The first rent was 7,315.", false)
	filler := []passage.Passage{{Text: "1 " + strings.Repeat(".", segmentSize)}}
	for n := range maxSegments {
		if n == maxSegments-1 && !strings.Contains(find(c, 7315, "rent"), "7,315") {
			t.Fatal("it was dropped before the cap")
		}
		if err := c.Keep(filler, false); err != nil {
			t.Fatal(err)
		}
	}
	keep(t, c, "The last rent was 7,315.", false)
	if got := find(c, 7315, "rent"); got != "The last rent was 7,315.\n" || !c.Library(nil).Shortened || len(c.segments()) != maxSegments {
		t.Errorf("found %q in %d segments", got, len(c.segments()))
	}
}

func TestEvidenceExpires(t *testing.T) {
	home, now := t.TempDir(), time.Now()
	for _, id := range []string{"resumed", "left"} {
		keep(t, Open(home, id, now), "Rent was 7,315.", false)
	}
	if err := Sweep(home, now.Add(Retention-time.Hour)); err != nil || find(Open(home, "resumed", now), 7315, "rent") == "" {
		t.Fatal("it went too soon", err)
	}
	later := now.Add(Retention + time.Hour)
	if text := find(Open(home, "resumed", later), 7315, "rent"); text != "" {
		t.Errorf("found %q", text)
	}
	err := Sweep(home, later)
	if left, _ := os.ReadDir(filepath.Join(home, "evidence")); err != nil || len(left) > 0 {
		t.Errorf("%v is left: %v", left, err)
	}
}
