package testenv

import (
	"fmt"
	"strings"
	"testing"
)

// recorder notes how a test was first ended, without ending it.
type recorder struct {
	testing.TB
	ending string
}

func (r *recorder) end(ending string) {
	if r.ending == "" {
		r.ending = ending
	}
}

func (r *recorder) Skip(args ...any)                  { r.end("skip: " + fmt.Sprint(args...)) }
func (r *recorder) Fatalf(format string, args ...any) { r.end("fail: " + fmt.Sprintf(format, args...)) }

func TestMissingProgram(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	for require, want := range map[string]string{"": "skip: soffice is not installed", "1": "fail: soffice is not installed"} {
		t.Setenv("TIEOUT_REQUIRE_TOOLS", require)
		r := &recorder{TB: t}
		Soffice(r)
		if !strings.HasPrefix(r.ending, want) {
			t.Errorf("with TIEOUT_REQUIRE_TOOLS=%s the test ended with %q, want %q", require, r.ending, want)
		}
	}
}

func TestMissingModule(t *testing.T) {
	Python(t, "json")
	r := &recorder{TB: t}
	Python(r, "json", "no_such_module")
	if !strings.Contains(r.ending, "cannot import no_such_module") {
		t.Errorf("the test ended with %q", r.ending)
	}
}

func TestMissingFont(t *testing.T) {
	Program(t, "fc-list")
	r := &recorder{TB: t}
	Fonts(r, "No Such Grotesque")
	if !strings.Contains(r.ending, "the font No Such Grotesque is not installed") {
		t.Errorf("the test ended with %q", r.ending)
	}
}
