package e2e

import (
	"testing"

	projects "github.com/tieout/tieout/internal/project"
)

// The files of a roll and their links must arrive together, and leave together.
func TestARollKilledAtEveryStep(t *testing.T) {
	t.Parallel()
	p := &crashPack{project: rollablePack(t)}
	p.id, p.release = projects.Marked(p.dir).ID, p.ok("roll").Release.ID
	for _, stage := range []struct{ action, before, after string }{{"approve", q3Files, q4Files}, {"restore", q4Files, q3Files}} {
		before := p.files()
		kills := p.killedAtEveryStep(stage.action, p.release, "--yes")
		end, after := p.image(), p.files()
		done := 0
		for when := range kills {
			switch live := p.liveFiles(); live {
			case stage.before:
				p.expectFiles(when, before)
			case stage.after:
				done++
				p.expectFiles(when, after)
			default:
				t.Fatalf("%s %s: %s are live", stage.action, when, live)
			}
		}
		if done < 2 {
			t.Errorf("recovery never completed the %s", stage.action)
		}
		p.reset(end)
	}
}
