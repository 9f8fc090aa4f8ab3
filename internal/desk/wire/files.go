package wire

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/hermes"
	"github.com/tieout/tieout/internal/setup/settings"
)

// ErrConfigUnreadable refuses to work on a config.yaml that cannot be read. It never quotes the file, which can hold keys.
var ErrConfigUnreadable = Refuse(http.StatusConflict, "config_unreadable", "").With("reason", hermes.ErrUnreadable.Error())

// Edit is a change to a config.yaml: the value to put at a dotted path, or nil to remove it.
type Edit struct {
	Path  string
	Value any
}

// EditConfig makes the edits that plan returns for a profile's config.yaml as it now is: all of them, or none.
// Comments and other keys stay, and the former file is kept beside it.
func (h *Host) EditConfig(profile string, plan func(hermes.Config) ([]Edit, error)) error {
	return h.Rewrite(h.Hermes.Path(profile, "config.yaml"), true, func(original string) (string, error) {
		config, err := hermes.ParseConfig([]byte(original))
		if err != nil {
			return "", ErrConfigUnreadable
		}
		edits, err := plan(config)
		if err != nil {
			return "", err
		}
		before := strings.ReplaceAll(strings.TrimPrefix(original, "\ufeff"), "\r\n", "\n")
		text := before
		if strings.TrimSpace(text) == "{}" { // how Hermes writes an empty file
			text = ""
		}
		for _, edit := range edits {
			if text, err = settings.SetInYAML(text, strings.Split(edit.Path, "."), edit.Value); err != nil {
				return "", Conflict("config_unreadable", "").
					With("reason", edit.Path+" cannot be changed without disturbing the rest of config.yaml; look for a repeated key or an anchor")
			}
		}
		if text == before || len(edits) == 0 {
			return original, nil
		} else if strings.Contains(original, "\r\n") {
			text = strings.ReplaceAll(text, "\n", "\r\n")
		}
		return text, nil
	})
}

// SetEnv sets variables in a profile's .env, and removes those whose value is "". It keeps no copy, so that a key
// that was removed is gone.
func (h *Host) SetEnv(profile string, values map[string]string) error {
	return h.Rewrite(h.Hermes.Path(profile, ".env"), false, func(text string) (string, error) {
		for _, name := range slices.Sorted(maps.Keys(values)) {
			text = hermes.SetInEnv(text, name, values[name])
		}
		return text, nil
	})
}

// Rewrite replaces a file, atomically and for its owner alone, with what change makes of it. A missing file is
// empty, and a link is followed. If another program writes the file meanwhile, change is called again with that.
func (h *Host) Rewrite(path string, backUp bool, change func(text string) (string, error)) error {
	defer h.Lock(path)()
	for range 3 {
		if err := rewrite(path, backUp, change); !errors.Is(err, errOvertaken) {
			return err
		}
	}
	return errOvertaken
}

var errOvertaken = Conflict("file_busy", "another program keeps writing this file, so nothing was changed")

func rewrite(path string, backUp bool, change func(text string) (string, error)) error {
	before, err := os.ReadFile(path)
	existed := err == nil
	if !existed && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	after, err := change(string(before))
	if err != nil || after == string(before) {
		return err
	}
	// Working out a change can take Hermes seconds, and Hermes takes no lock that could be shared.
	if now, _ := os.ReadFile(path); !bytes.Equal(now, before) {
		return errOvertaken
	}
	if existed && backUp {
		now := time.Now()
		if err := disk.Write(fmt.Sprintf("%s.bak-%s-%06d", path, now.Format("20060102-150405"), now.Nanosecond()/1000), before, 0o600); err != nil {
			return err
		}
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	return disk.Write(path, []byte(after), 0o600)
}
