package migrate

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/tieout/tieout/internal/desk/wire"
	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/task"
)

const approvalsFile = "approvals.json"

func previewApprovals(ctx context.Context, host *wire.Host) ([]string, error) {
	cards, err := task.FindFormer(ctx, host.Hermes)
	if len(cards) == 0 {
		return nil, err
	}
	waiting := 0
	for _, card := range cards {
		if card.Waits {
			waiting++
		}
	}
	return []string{fmt.Sprintf("Take over the approval of %s, and put the %d that %s in tieout's inbox.", say.Count(len(cards), "card"), waiting, say.Agree(waiting, "waits", "wait"))}, nil
}

func takeOverApprovals(ctx context.Context, host *wire.Host, backup string) error {
	cards, err := task.FindFormer(ctx, host.Hermes)
	if err != nil {
		return err
	}
	journal, _ := json.MarshalIndent(cards, "", " ") // plain fields always encode
	if err := disk.Write(filepath.Join(backup, approvalsFile), journal, 0o600); err != nil {
		return err
	}
	return withDesk(host, func(d *task.Desk) error {
		for _, card := range cards {
			if err := d.TakeOver(ctx, card); err != nil {
				return fmt.Errorf("card %s: %w", card.Card, err)
			}
		}
		return d.Announce()
	})
}

func giveBackApprovals(ctx context.Context, host *wire.Host, backup string) error {
	var cards []task.Former
	journal, err := os.ReadFile(filepath.Join(backup, approvalsFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err = errors.Join(err, json.Unmarshal(journal, &cards)); err != nil {
		return err
	}
	return withDesk(host, func(d *task.Desk) error {
		for _, card := range cards {
			if err := d.GiveBack(ctx, card); err != nil {
				return fmt.Errorf("card %s: %w", card.Card, err)
			}
		}
		if err := os.Remove(filepath.Join(host.Hermes.Root, task.Marker)); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	})
}

func withDesk(host *wire.Host, use func(*task.Desk) error) error {
	d, err := task.Open(host.Hermes, host.State)
	if err != nil {
		return err
	}
	defer d.Close()
	return use(d)
}
