package setup

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/tieout/tieout/internal/hermes"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/setup/settings"
	"github.com/tieout/tieout/plugins"
)

func (j *job) hermes() error {
	homes, err := hermes.FindHomes("")
	if err != nil {
		return err
	}
	profile := cmp.Or(j.Profile, profileInUse(homes))
	if profile != hermes.Default && !homes.Has(profile) {
		return problem.New("no_profile", "Hermes has no profile %q in %s", profile, homes.Root).WithHint("its profiles are %s", say.List(homes.Profiles()))
	}
	files, err := j.pluginFiles()
	if err != nil {
		return err
	}
	j.own(homes.Path(profile, "plugins", hermes.Plugin), files)

	if _, err := os.Stat(homes.Root); err != nil {
		j.advise("There was no Hermes home at " + homes.Root + ". If yours is elsewhere, set HERMES_HOME and run this again.")
	}
	j.advise("Restart Hermes, and its gateway if one is running. In Hermes Desktop, switch tieout on under Capabilities > Plugins.")
	for _, other := range homes.Profiles() {
		if _, err := os.Stat(homes.Path(other, "plugins", hermes.Plugin)); err != nil && other != profile {
			j.advise("The profile " + other + " has no guard until you run: tieout setup hermes --profile " + other)
		}
	}
	return j.edit(homes.Path(profile, "config.yaml"), func(text string) (string, error) {
		text, err := settings.ListInYAML(text, "plugins", "enabled", hermes.Plugin, !j.Remove)
		if err != nil {
			return "", err
		}
		return settings.ListInYAML(text, "plugins", "disabled", hermes.Plugin, false)
	})
}

// profileInUse is the one whose home was named, or else the one that "hermes profile use" has chosen.
func profileInUse(homes hermes.Homes) string {
	if homes.Own != hermes.Default {
		return homes.Own
	}
	active, _ := os.ReadFile(filepath.Join(homes.Root, "active_profile")) // most people have none
	return cmp.Or(strings.TrimSpace(string(active)), hermes.Default)
}

// WriteHermesPlugin installs or updates the plugin's files in a folder, and changes no settings.
func WriteHermesPlugin(folder string) error {
	j, err := newJob(Request{Host: "hermes"})
	if err != nil {
		return err
	}
	files, err := j.pluginFiles()
	if err != nil {
		return err
	}
	j.own(folder, files)
	for _, step := range j.steps {
		if _, err := step(); err != nil {
			return problem.InFile(folder, err)
		}
	}
	return nil
}

func (j *job) pluginFiles() (map[string][]byte, error) {
	files, err := Manifests()
	if err != nil {
		return nil, err
	}
	files["installed.json"], err = json.Marshal(map[string]string{"binary": j.program, "home": j.state})
	return files, errors.Join(err, fs.WalkDir(plugins.Hermes(), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name], err = fs.ReadFile(plugins.Hermes(), name)
		}
		return err
	}))
}
