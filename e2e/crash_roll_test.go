package e2e

import "testing"

// The files of a roll and their links must arrive together, and leave together.
func TestARollKilledAtEveryStep(t *testing.T) {
	t.Parallel()
	p := &crashPack{project: rollablePack(t)}
	p.release = p.ok("roll").Release.ID
	for _, stage := range []struct{ action, before, after string }{{"approve", q3Files, q4Files}, {"restore", q4Files, q3Files}} {
		action := []string{stage.action, p.release, "--yes"}
		p.start = p.image()
		before := p.files()
		p.ok(action...)
		end, after := p.image(), p.files()
		done := 0
		for step := 0; ; step++ {
			p.reset(p.start)
			when := p.killAt(step, action...)
			if when == "" {
				break
			}
			if p.untouched() {
				continue
			}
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
		if done == 0 {
			t.Errorf("recovery never completed the %s", stage.action)
		}
		p.reset(end)
	}
}
