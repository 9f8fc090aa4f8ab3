package ops

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/blob"
	"github.com/tieout/tieout/internal/board"
	"github.com/tieout/tieout/internal/checkout"
	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/evidence"
	"github.com/tieout/tieout/internal/problem"
)

// checkTestsClaim puts a line under a reply that says that all tests pass, if a board of the conversation does not bear that out.
func checkTestsClaim(ctx context.Context, c *hookCall) error {
	if !c.CanAddFooter {
		return nil
	}
	folders := c.boardsUsed()
	if len(folders) == 0 || !board.ClaimsTestsPass(c.Text) {
		return nil
	}
	var failures []error
	for _, folder := range folders {
		name := "the requirements board"
		if len(folders) > 1 {
			name += " of " + filepath.Base(string(folder))
		}
		switch b, err := Board.Call(ctx, c.session.within(string(folder)), None{}); {
		case err != nil:
			c.Footer, failures = append(c.Footer, "tieout: that the tests pass was not checked: "+problem.From(err).Message+"."), append(failures, err)
		case b.Rebuttal() != "":
			c.Footer = append(c.Footer, "tieout: the reply says that the tests pass, but "+name+" shows "+b.Rebuttal()+".")
		}
	}
	return errors.Join(failures...)
}

// boardsUsed returns the boards that the conversation's tools have named, or else the one where the agent works.
func (c *hookCall) boardsUsed() (folders []checkout.Folder) {
	named, _ := os.ReadFile(c.boardsFile()) // there is none until a tool names a board
	dirs := strings.FieldsFunc(string(named), func(r rune) bool { return r == 0 })
	if len(dirs) == 0 {
		dirs = []string{c.session.Dir}
	}
	for _, dir := range dirs {
		if folder, err := c.session.within(dir).boardFolder(); err == nil && !slices.Contains(folders, folder) {
			folders = append(folders, folder)
		}
	}
	return folders
}

func (c *hookCall) boardsFile() string {
	home, _ := c.session.home() // without one, nothing is noted
	return filepath.Join(home, "boards-used", blob.Hash([]byte(c.Host+"\x00"+c.Conversation)))
}

// noteBoardUsed remembers the project that a syw tool was given, which need not be where the agent works.
func noteBoardUsed(_ context.Context, c *hookCall) error {
	var arguments struct{ Project string }
	if !strings.Contains(c.Tool.Name, "syw_") || json.Unmarshal(c.Tool.Input, &arguments) != nil || arguments.Project == "" {
		return nil
	}
	folder, err := c.session.within(c.session.path(arguments.Project)).boardFolder()
	if err != nil {
		return nil // the tool has said so
	}
	named, _ := os.ReadFile(c.boardsFile())
	if slices.Contains(strings.Split(string(named), "\x00"), string(folder)) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(c.boardsFile()), 0o700); err != nil {
		return err
	}
	disk.RemoveOld(filepath.Dir(c.boardsFile()), "", evidence.Retention) // a host may never say that a conversation has ended
	return os.WriteFile(c.boardsFile(), append(named, folder+"\x00"...), 0o600)
}

func forgetBoardsUsed(_ context.Context, c *hookCall) error {
	_ = os.Remove(c.boardsFile()) // most conversations have none
	return nil
}
