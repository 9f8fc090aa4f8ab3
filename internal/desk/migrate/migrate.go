// Package migrate switches a Hermes from the original DeskRPG plugin to tieout, and back.
//
// Keys, artifacts, proposals and event cursors need no step: tieout reads them where and as the plugin left them.
package migrate

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tieout/tieout/internal/desk/wire"
	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/problem"
)

// step is one part of the switch. It notes in the backup folder what it is about to change before it changes it, so
// that undo also works after a switch that was cut short, or never reached it.
type step struct {
	// preview says what apply would do, in a sentence for each thing; nothing, once it is done.
	preview     func(ctx context.Context, host *wire.Host) ([]string, error)
	apply, undo func(ctx context.Context, host *wire.Host, backup string) error
}

var steps = []step{
	{previewPlugins, switchPlugins, restorePlugins},
	{previewApprovals, takeOverApprovals, giveBackApprovals},
}

// Preview says what Apply would do. It changes nothing.
func Preview(ctx context.Context, host *wire.Host) ([]string, error) {
	changes := []string{}
	for _, s := range steps {
		more, err := s.preview(ctx, host)
		if err != nil {
			return nil, problem.From(err)
		}
		changes = append(changes, more...)
	}
	return changes, nil
}

func backups(host *wire.Host) string { return filepath.Join(host.Hermes.Root, "deskrpg", "migrations") }

// Apply makes the switch, and returns the folder of its backups.
func Apply(ctx context.Context, host *wire.Host) (string, error) {
	backup := filepath.Join(backups(host), time.Now().UTC().Format("20060102-150405.000"))
	if err := disk.MakeFolder(backup, 0o700); err != nil {
		return "", problem.InFile(backup, err)
	}
	for _, s := range steps {
		if err := s.apply(ctx, host, backup); err != nil {
			return backup, problem.From(err).WithHint("take back what was done so far with: tieout desk migrate --undo")
		}
	}
	return backup, nil
}

const undone = "-undone"

// Latest returns the backup folder of the last switch that has not been undone.
func Latest(host *wire.Host) (string, error) {
	entries, _ := os.ReadDir(backups(host))
	for i := len(entries) - 1; i >= 0; i-- {
		if entries[i].IsDir() && !strings.HasSuffix(entries[i].Name(), undone) {
			return filepath.Join(backups(host), entries[i].Name()), nil
		}
	}
	return "", problem.New("not_found", "there is no migration to undo in %s", host.Hermes.Root)
}

// Undo takes back the switch whose backups are in a folder, and returns where that folder is kept afterwards.
func Undo(ctx context.Context, host *wire.Host, backup string) (string, error) {
	for i := len(steps) - 1; i >= 0; i-- {
		if err := steps[i].undo(ctx, host, backup); err != nil {
			return backup, problem.From(err)
		}
	}
	if err := os.Rename(backup, backup+undone); err != nil {
		return backup, problem.From(err)
	}
	return backup + undone, nil
}
