package schedule

import (
	"strings"
	"testing"
	"time"

	"github.com/tieout/tieout/internal/problem"
)

func TestIntervalsAreReadAndWritten(t *testing.T) {
	for text, want := range map[string]string{"0": "0s", "30s": "30s", "90m": "90m", "1h30m": "90m", "24h": "1d", "7d": "7d", "": "", "-1h": "", "5": "", "1000d": "", "soon": ""} {
		i, err := Parse(text)
		if want == "" && problem.Code(err) != "bad_input" || want != "" && i.String() != want {
			t.Errorf("%q gave %s (%v), want %q", text, i, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("1h30m")
	f.Add("7d")
	f.Fuzz(func(t *testing.T, text string) {
		if i, err := Parse(text); err == nil {
			if again, err := Parse(i.String()); again != i {
				t.Errorf("%q is written %s, which reads as %s (%v)", text, i, again, err)
			}
		}
	})
}

func TestALateRunIsNotYetMissed(t *testing.T) {
	last := time.Date(2026, 10, 5, 9, 0, 0, 0, time.UTC)
	for every, limit := range map[time.Duration]time.Duration{time.Minute: 6 * time.Minute, time.Hour: 90 * time.Minute, day: 26 * time.Hour} {
		s := Schedule{Interval(every), last}
		if s.Missed(last.Add(limit)) || !s.Missed(last.Add(limit+time.Second)) || s.Missed(last.Add(-week)) {
			t.Errorf("every %s: a run is not missed from just after %s", every, limit)
		}
	}
}

func TestLines(t *testing.T) {
	job := Job{Name: "tieout-pack", Program: "/bin/tieout", Project: "/Ann's 100% pack", Every: Interval(15 * time.Minute)}
	lines, err := job.Lines()
	if want := `*/15 * * * * '/bin/tieout' -C '/Ann'\''s 100\% pack' watch --once --every 15m`; err != nil || lines.Cron != want {
		t.Errorf("got %s (%v), want %s", lines.Cron, err, want)
	}
	if want := `-Argument '-C "/Ann''s 100% pack" watch --once --every 15m')`; !strings.Contains(lines.TaskScheduler, want) || !strings.Contains(lines.TaskScheduler, "-Minutes 15)") {
		t.Errorf("got %s, want %s", lines.TaskScheduler, want)
	}
	job.Program, job.Project, job.Every = `C:\Program Files\tieout.exe`, `D:\Board pack`, Interval(6*time.Hour)
	lines, _ = job.Lines()
	if want := `schtasks /Create /TN tieout-pack /SC HOURLY /MO 6 /TR "'C:\Program Files\tieout.exe' -C 'D:\Board pack' watch --once --every 6h"`; lines.TaskScheduler != want {
		t.Errorf("got %s, want %s", lines.TaskScheduler, want)
	}
	if !strings.Contains(lines.HermesScript, `"D:\\Board pack"`) || !strings.Contains(lines.Hermes, `"0 */6 * * *" --no-agent --script tieout-pack.py`) {
		t.Errorf("got %+v", lines)
	}
	for _, uneven := range []time.Duration{0, 30 * time.Second, 7 * time.Minute, 90 * time.Minute, 5 * time.Hour, 2 * day} {
		job.Every = Interval(uneven)
		if _, err := job.Lines(); problem.Code(err) != "bad_input" {
			t.Errorf("every %s: got %v", uneven, err)
		}
	}
}
