package evidence

import (
	"errors"
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/tieout/tieout/internal/project"
)

func TestVerdictsLastAsLongAsTheirFilesAndABoundedTimeAfter(t *testing.T) {
	p, start := project.Project{ID: "p", Root: t.TempDir()}, time.Now()
	v := VerdictsOf(t.TempDir(), p.ID)
	err := v.Replies.Put("chat", Replies{})
	for _, file := range []string{"stays", "goes", "never there"} {
		err = errors.Join(err, v.Texts.Put(file, Text{File: file}), v.Workbooks.Put(file, Workbook{File: file}))
	}
	if err := errors.Join(err, os.WriteFile(p.Path("stays"), nil, 0o600), os.WriteFile(p.Path("goes"), nil, 0o600)); err != nil {
		t.Fatal(err)
	}
	for _, step := range []struct {
		days int
		want string
	}{{399, "true true true true"}, {402, "true true false false"}, {801, "true false false false"}} {
		v.Sweep(p, start.Add(time.Duration(step.days)*24*time.Hour))
		has := func(file string) bool { return v.Texts.Has(file) && v.Workbooks.Has(file) }
		if got := fmt.Sprint(has("stays"), has("goes"), has("never there"), v.Replies.Has("chat")); got != step.want {
			t.Errorf("after %d days: got %s, want %s", step.days, got, step.want)
		}
		_ = os.Remove(p.Path("goes"))
	}
	if left := len(newestFirst(v.Texts.folder)) + len(newestFirst(v.Workbooks.folder)); left != 2 {
		t.Errorf("%d verdicts are left", left)
	}
}

func TestOnlyTheLatestConversationsKeepTheirVerdicts(t *testing.T) {
	v, yesterday := VerdictsOf(t.TempDir(), "p"), time.Now().AddDate(0, 0, -1)
	err := errors.Join(v.Replies.Put("oldest", Replies{}), os.Chtimes(v.Replies.path("oldest"), yesterday, yesterday))
	for n := range maxReplies {
		err = errors.Join(err, os.WriteFile(v.Replies.path(fmt.Sprint(n)), nil, 0o600))
	}
	v.Sweep(project.Project{}, time.Now())
	if left := len(newestFirst(v.Replies.folder)); err != nil || left != maxReplies || v.Replies.Has("oldest") {
		t.Errorf("%d are left (%v)", left, err)
	}
}
