package profiles

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/tieout/tieout/internal/desk/wire"
	"github.com/tieout/tieout/internal/hermes"
)

// A worker loads plugins only from its own profile's home. Propagation links tieout's plugin there, and switches it on.

// propagates is only ever read: no request can switch it on.
func (s *service) propagates() bool {
	config, _ := s.Hermes.Config(s.Hermes.Own)
	return config.Bool("plugins.entries.deskrpg.worker_propagation", false) || hermes.IsOn(s.Hermes.Setting("DESKRPG_WORKER_PROPAGATION"))
}

// pluginLink says what is where a profile's plugin would be: linked, missing or other.
func pluginLink(homes hermes.Homes, profile string) string {
	path := homes.Path(profile, "plugins", hermes.Plugin)
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return "missing"
	}
	own, errOwn := os.Stat(path)
	installed, errInstalled := os.Stat(homes.Path(homes.Own, "plugins", hermes.Plugin))
	if errOwn == nil && errInstalled == nil && os.SameFile(own, installed) {
		return "linked"
	}
	return "other"
}

func (s *service) workerInfo(_ context.Context, info wire.Object) {
	missing := []wire.Object{}
	for _, profile := range s.Hermes.Profiles() {
		if profile != s.Hermes.Own && !s.Hermes.LoadsPlugin(profile) {
			config, _ := s.Hermes.Config(profile)
			missing = append(missing, wire.Object{
				"profile": profile, "link": pluginLink(s.Hermes.Homes, profile),
				"enabled":  slices.Contains(config.Strings("plugins.enabled"), hermes.Plugin),
				"disabled": slices.Contains(config.Strings("plugins.disabled"), hermes.Plugin),
			})
		}
	}
	propagation := "disabled"
	if s.propagates() {
		propagation = "enabled"
	}
	info["worker_plugin"] = wire.Object{"missing": missing, "propagation": propagation}
}

func (s *service) propagate(r *wire.Request) (any, error) {
	if !s.propagates() {
		return nil, wire.Conflict("worker_propagation_disabled", "switch it on with: hermes config set plugins.entries.deskrpg.worker_propagation true")
	}
	f := r.Fields()
	profiles := f.Texts("profiles")
	if err := f.Err(); err != nil {
		return nil, err
	}
	if profiles == nil {
		profiles = slices.DeleteFunc(s.Hermes.Profiles(), func(profile string) bool { return profile == s.Hermes.Own })
	}
	results := []workerLink{}
	for _, profile := range profiles {
		results = append(results, s.linkWorker(profile))
	}
	return wire.Object{"results": results}, nil
}

type workerLink struct {
	Profile string `json:"profile"`
	Link    string `json:"link,omitempty"`
	Enabled string `json:"enabled,omitempty"`
	Error   string `json:"error,omitempty"`
}

func (s *service) linkWorker(profile string) workerLink {
	failure := func(code string) workerLink { return workerLink{Profile: profile, Error: code} }
	if !s.Hermes.Has(profile) {
		return failure("not_found")
	}
	if !exists(s.Hermes.Path(s.Hermes.Own, "plugins", hermes.Plugin, "plugin.yaml")) {
		s.Log.Warn("there is no plugin to link to; install it with: tieout setup hermes")
		return failure("plugin_not_installed")
	}
	result := workerLink{Profile: profile}
	err := s.EditConfig(profile, func(config hermes.Config) (edits []wire.Edit, err error) {
		switch enabled := config.Strings("plugins.enabled"); {
		case slices.Contains(config.Strings("plugins.disabled"), hermes.Plugin):
			result.Enabled = "disabled_by_operator"
		case slices.Contains(enabled, hermes.Plugin):
			result.Enabled = "present"
		default:
			result.Enabled, edits = "added", []wire.Edit{{Path: "plugins.enabled", Value: append(enabled, hermes.Plugin)}}
		}
		result.Link, err = LinkPlugin(s.Hermes.Homes, profile)
		return edits, err
	})
	if _, unreadable := errors.AsType[*wire.Error](err); unreadable {
		return failure("config_unreadable")
	} else if err != nil {
		s.Log.Error("the plugin was not linked", "profile", profile, "error", err)
		return failure("write_failed")
	}
	if result.Link == "created" || result.Enabled == "added" {
		s.Hermes.Stop(profile) // it has read the list of plugins already
	}
	return result
}

// LinkPlugin links the gateway's copy of tieout's plugin into a profile's home, unless something is there already.
// It says which: created, present or other.
func LinkPlugin(homes hermes.Homes, profile string) (string, error) {
	switch pluginLink(homes, profile) {
	case "linked":
		return "present", nil
	case "other":
		return "other", nil
	}
	path := homes.Path(profile, "plugins", hermes.Plugin)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return "", err
	}
	return "created", os.Symlink(homes.Path(homes.Own, "plugins", hermes.Plugin), path)
}
