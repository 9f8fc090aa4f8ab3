package migrate

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/tieout/tieout/internal/desk/profiles"
	"github.com/tieout/tieout/internal/desk/wire"
	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/hermes"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/setup"
)

const (
	original    = "deskrpg"
	enabled     = "plugins.enabled"
	disabled    = "plugins.disabled"
	journalFile = "plugins.json"
)

// pluginPlan is what changes among the plugins. Stored in the backup folder, it is what undo goes by.
type pluginPlan struct {
	// Install is set if the gateway's home lacks tieout's plugin.
	Install  bool          `json:"install"`
	Profiles []profilePlan `json:"profiles"`
}

// profilePlan is for a profile in which the original is on.
type profilePlan struct {
	Name string `json:"name"`
	// Enable and Link are what it takes for tieout's plugin to be loaded there. Barred means that someone switched it off.
	Enable bool `json:"enable"`
	Link   bool `json:"link"`
	Barred bool `json:"barred"`
}

func pluginFolder(host *wire.Host, profile string) string {
	return host.Hermes.Path(profile, "plugins", hermes.Plugin)
}

func planPlugins(host *wire.Host) (plan pluginPlan, err error) {
	lacksPlugin := func(profile string) bool {
		_, err := os.Lstat(pluginFolder(host, profile))
		return err != nil
	}
	for _, name := range host.Hermes.Profiles() {
		config, err := host.Hermes.Config(name)
		if err != nil {
			return plan, problem.New("config_unreadable", "%s cannot be read as YAML keys and values", host.Hermes.Path(name, "config.yaml")).
				WithHint("mend it first; nothing was changed")
		}
		on, off := config.Strings(enabled), config.Strings(disabled)
		if slices.Contains(on, original) && !slices.Contains(off, original) {
			barred := slices.Contains(off, hermes.Plugin)
			plan.Profiles = append(plan.Profiles, profilePlan{
				Name: name, Barred: barred, Enable: !barred && !slices.Contains(on, hermes.Plugin), Link: name != host.Hermes.Own && lacksPlugin(name),
			})
			plan.Install = lacksPlugin(host.Hermes.Own)
		}
	}
	return plan, nil
}

func previewPlugins(_ context.Context, host *wire.Host) (changes []string, err error) {
	plan, err := planPlugins(host)
	if plan.Install {
		changes = append(changes, "Install tieout's plugin, with its tools and its guard, in "+pluginFolder(host, host.Hermes.Own)+".")
	}
	for _, p := range plan.Profiles {
		change := "In the profile " + p.Name + ", turn the plugin deskrpg off"
		if p.Barred {
			change += "; tieout's stays off, as plugins.disabled says, so nothing will capture artifacts there"
		} else if p.Enable || p.Link {
			change += " and tieout's on"
		}
		changes = append(changes, change+".")
	}
	return changes, err
}

func switchPlugins(_ context.Context, host *wire.Host, backup string) error {
	plan, err := planPlugins(host)
	if err != nil || len(plan.Profiles) == 0 {
		return err
	}
	journal, _ := json.MarshalIndent(plan, "", "  ") // plain values always encode
	if err := disk.Write(filepath.Join(backup, journalFile), journal, 0o600); err != nil {
		return problem.InFile(backup, err)
	}
	if err := setup.WriteHermesPlugin(pluginFolder(host, host.Hermes.Own)); err != nil {
		return err
	}
	for _, p := range plan.Profiles {
		if err := p.apply(host, backup); err != nil {
			return problem.InFile(host.Hermes.Path(p.Name, "config.yaml"), err)
		}
	}
	return nil
}

func (p profilePlan) apply(host *wire.Host, backup string) error {
	keep := func(suffix string) error {
		text, err := disk.Read(host.Hermes.Path(p.Name, "config.yaml"))
		if err != nil {
			return err
		}
		return disk.Write(filepath.Join(backup, p.Name+suffix), text, 0o600)
	}
	if err := keep(".before.yaml"); err != nil {
		return err
	}
	if p.Link {
		if _, err := profiles.LinkPlugin(host.Hermes.Homes, p.Name); err != nil {
			return err
		}
	}
	err := host.EditConfig(p.Name, func(config hermes.Config) ([]wire.Edit, error) {
		on := listed(config.Strings(enabled), original, false)
		if p.Enable {
			on = listed(on, hermes.Plugin, true)
		}
		return []wire.Edit{{Path: enabled, Value: on}, {Path: disabled, Value: listed(config.Strings(disabled), original, true)}}, nil
	})
	if err != nil {
		return err
	}
	return keep(".after.yaml")
}

// listed puts a name in a list, or takes it out.
func listed(list []string, name string, in bool) []string {
	if in && !slices.Contains(list, name) {
		return append(list, name)
	}
	return slices.DeleteFunc(list, func(other string) bool { return !in && other == name })
}

func restorePlugins(_ context.Context, host *wire.Host, backup string) error {
	var plan pluginPlan
	journal, err := os.ReadFile(filepath.Join(backup, journalFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err := errors.Join(err, json.Unmarshal(journal, &plan)); err != nil {
		return problem.InFile(filepath.Join(backup, journalFile), err)
	}
	for _, p := range plan.Profiles {
		if !host.Hermes.Has(p.Name) { // deleted since
			continue
		}
		if err := p.undo(host, backup); err != nil {
			return problem.InFile(host.Hermes.Path(p.Name, "config.yaml"), err)
		}
	}
	// A profile that has been given the plugin since may be linked to this copy.
	if plan.Install && !slices.ContainsFunc(host.Hermes.Profiles(), host.Hermes.LoadsPlugin) {
		return os.RemoveAll(pluginFolder(host, host.Hermes.Own))
	}
	return nil
}

// undo puts back the very bytes if nobody has changed the settings since, and otherwise keeps those changes.
func (p profilePlan) undo(host *wire.Host, backup string) error {
	path := host.Hermes.Path(p.Name, "config.yaml")
	before, errBefore := os.ReadFile(filepath.Join(backup, p.Name+".before.yaml"))
	after, errAfter := os.ReadFile(filepath.Join(backup, p.Name+".after.yaml"))
	err := host.Rewrite(path, false, func(text string) (string, error) {
		if errBefore == nil && errAfter == nil && text == string(after) {
			return string(before), nil
		}
		return text, nil
	})
	if err != nil {
		return err
	}
	err = host.EditConfig(p.Name, func(config hermes.Config) (edits []wire.Edit, err error) {
		on := listed(config.Strings(enabled), original, true)
		if p.Enable {
			on = listed(on, hermes.Plugin, false)
		}
		if off := config.Strings(disabled); slices.Contains(off, original) {
			edits = append(edits, wire.Edit{Path: disabled, Value: listed(off, original, false)})
		}
		return append(edits, wire.Edit{Path: enabled, Value: on}), nil
	})
	if _, errLink := os.Readlink(pluginFolder(host, p.Name)); err == nil && errLink == nil && p.Link {
		return os.Remove(pluginFolder(host, p.Name))
	}
	return err
}
