package ops

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/tieout/tieout/internal/approval"
	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/refresh"
	"github.com/tieout/tieout/internal/say"
)

// selfTest takes the sample through the whole loop, in a temporary home.
func selfTest(ctx context.Context) (string, error) {
	home, err := os.MkdirTemp("", "tieout-self-test-")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(home) }()
	s := &Session{Home: home, Role: Owner, Caller: approval.Decider{Name: "self-test", Channel: "doctor", Assurance: approval.Local}}
	made, err := MakeSample.Call(ctx, s, None{})
	if err != nil {
		return "", err
	}
	s.Dir = made.Path
	if _, err := Link.Call(ctx, s, LinkInput{Dir: made.Path}); err != nil {
		return "", err
	}
	if _, err := ReviseSample.Call(ctx, s, Revision{}); err != nil {
		return "", err
	}
	staged, err := Prepare.Call(ctx, s, PrepareInput{})
	if err != nil {
		return "", err
	}
	if staged.Release == nil {
		return "", errors.New("a changed workbook reached no figure of the sample")
	}
	file := filepath.Join(made.Path, staged.Release.Files[0])
	original, err := disk.Read(file)
	if err != nil {
		return "", err
	}
	if _, err := Approve.Call(ctx, s, Decision{ID: staged.Release.ID}); err != nil {
		return "", err
	}
	left, err := Changes.Call(ctx, s, None{})
	if err != nil {
		return "", err
	}
	if slices.ContainsFunc(left.Changes, func(c refresh.Change) bool { return c.Action == refresh.Update }) {
		return "", errors.New("publishing left figures of the sample stale")
	}
	undo, err := Restore.Call(ctx, s, RestoreInput{ID: staged.Release.ID})
	if err != nil {
		return "", err
	}
	if _, err := Approve.Call(ctx, s, Decision{ID: undo.Release.ID}); err != nil {
		return "", err
	}
	if restored, err := disk.Read(file); err != nil || !bytes.Equal(restored, original) {
		return "", errors.Join(errors.New("restoring did not give back the sample's original bytes"), err)
	}
	return "linked the sample, updated " + say.Count(refresh.Count(staged.Release.Changes, refresh.Update), "figure") + " and restored it", nil
}
