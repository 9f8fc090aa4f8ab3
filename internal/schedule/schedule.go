// Package schedule knows how often a project is meant to be watched: when a run
// counts as missed, and how to ask cron, Task Scheduler or Hermes for such runs.
// It installs nothing and has no clock.
package schedule

import (
	"fmt"
	"regexp"
	"strconv"
	"sync"
	"time"

	"github.com/tieout/tieout/internal/problem"
)

const (
	day  = 24 * time.Hour
	week = 7 * day
)

// Interval is the time between runs. As text it is "30s", "15m", "6h" or "7d".
type Interval time.Duration

var wholeDays = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(\d{1,3})d$`) })

// Parse reads an interval as Go's time package does, or as a number of days.
func Parse(text string) (Interval, error) {
	d, err := time.ParseDuration(text)
	if match := wholeDays().FindStringSubmatch(text); match != nil {
		days, _ := strconv.Atoi(match[1]) // three digits always parse
		d, err = time.Duration(days)*day, nil
	}
	if err != nil || d < 0 || d > 999*day {
		return 0, problem.New("bad_input", "%q is not a length of time", text).WithHint("write it like 30s, 15m, 6h or 1d")
	}
	return Interval(d), nil
}

func (i Interval) String() string {
	d := time.Duration(i)
	for _, unit := range []struct {
		size time.Duration
		name string
	}{{day, "d"}, {time.Hour, "h"}, {time.Minute, "m"}} {
		if d > 0 && d%unit.size == 0 {
			return fmt.Sprintf("%d%s", d/unit.size, unit.name)
		}
	}
	return d.String()
}

// MarshalText implements encoding.TextMarshaler.
func (i Interval) MarshalText() ([]byte, error) { return []byte(i.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (i *Interval) UnmarshalText(text []byte) (err error) {
	*i, err = Parse(string(text))
	return err
}

// Schedule is a promise of regular runs.
type Schedule struct {
	Every Interval `json:"every"`
	// Last is when the schedule last ran, well or badly.
	Last time.Time `json:"last"`
}

// Due returns when the next run is expected.
func (s Schedule) Due() time.Time { return s.Last.Add(time.Duration(s.Every)) }

// Missed reports whether a run is overdue by more than a slow run, a busy
// scheduler or the change to winter time would explain.
func (s Schedule) Missed(now time.Time) bool {
	grace := min(max(time.Duration(s.Every)/2, 5*time.Minute), 2*time.Hour)
	return now.After(s.Due().Add(grace))
}
