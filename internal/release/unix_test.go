//go:build unix

package release

import (
	"os"
	"testing"
)

func openInOffice(p project, name string) (closeIt func()) {
	p.write("~$"+name, "")
	return func() { must(p.t, os.Remove(p.path("~$"+name))) }
}

func TestPermissionsFollowTheFile(t *testing.T) {
	all := scenarios()
	for name, s := range map[string]scenario{"a.docx": all[0], "b.docx": all[3]} {
		p := newProject(t, s)
		must(t, os.Chmod(p.path("a.docx"), 0o660))
		for _, step := range []struct {
			plan Plan
			name string
		}{{s.plan, name}, {s.plan.Inverse(), "a.docx"}} {
			must(t, p.Publish("r1", step.plan).Err)
			info, err := os.Stat(p.path(step.name))
			must(t, err)
			if info.Mode() != 0o660 {
				t.Errorf("%s: %s has the mode %v", s.name, step.name, info.Mode())
			}
		}
	}
}

// A program that holds the original open can write to it after it is displaced.
func TestWriteThroughAnOpenHandleIsKept(t *testing.T) {
	s := scenarios()[0]
	p := newProject(t, s)
	original, err := os.OpenFile(p.path("a.docx"), os.O_WRONLY|os.O_APPEND, 0)
	must(t, err)
	swaps := 0
	got := p.publish(observed(native, func(op string) error {
		if op == "swap" {
			if swaps++; swaps == 2 {
				_, err := original.WriteString(", edited")
				must(t, err)
			}
		}
		return nil
	}), "r1", s.plan)
	must(t, original.Close())
	p.expect("late write", got, Interrupted, s.before.with("a.docx", "old a, edited"), "a.docx")
}
