package setup

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/setup/settings"
	"github.com/tieout/tieout/plugins"
)

const defaultProfile = "default"

func (j *job) hermes() error {
	root, profile := j.hermesProfile()
	home := profileHome(root, profile)
	if _, err := os.Stat(home); profile != defaultProfile && (err != nil || !filepath.IsLocal(profile) || filepath.Base(profile) != profile) {
		return problem.New("no_profile", "Hermes has no profile %q in %s", profile, root).WithHint("its profiles are %s", say.List(profiles(root)))
	}
	files, err := j.pluginFiles()
	if err != nil {
		return err
	}
	j.own(filepath.Join(home, "plugins", "tieout"), files)

	if _, err := os.Stat(root); err != nil {
		j.advise("There was no Hermes home at " + root + ". If yours is elsewhere, set HERMES_HOME and run this again.")
	}
	j.advise("Restart Hermes, and its gateway if one is running. In Hermes Desktop, switch tieout on under Capabilities > Plugins.")
	for _, other := range profiles(root) {
		if _, err := os.Stat(filepath.Join(profileHome(root, other), "plugins", "tieout")); err != nil && other != profile {
			j.advise("The profile " + other + " has no guard until you run: tieout setup hermes --profile " + other)
		}
	}
	return j.edit(filepath.Join(home, "config.yaml"), func(text string) (string, error) {
		text, err := settings.ListInYAML(text, "plugins", "enabled", "tieout", !j.Remove)
		if err != nil {
			return "", err
		}
		return settings.ListInYAML(text, "plugins", "disabled", "tieout", false)
	})
}

// hermesProfile finds Hermes' folder and the profile in use, as Hermes does.
func (j *job) hermesProfile() (root, profile string) {
	root, profile = j.folder("HERMES_HOME", ".hermes"), defaultProfile
	if data := os.Getenv("LOCALAPPDATA"); runtime.GOOS == "windows" && data != "" && os.Getenv("HERMES_HOME") == "" {
		root = filepath.Join(data, "hermes")
	}
	if above := filepath.Dir(root); filepath.Base(above) == "profiles" {
		root, profile = filepath.Dir(above), filepath.Base(root)
	} else if active, _ := os.ReadFile(filepath.Join(root, "active_profile")); strings.TrimSpace(string(active)) != "" {
		profile = strings.TrimSpace(string(active))
	}
	if j.Profile != "" {
		profile = j.Profile
	}
	return root, profile
}

func profileHome(root, profile string) string {
	if profile == defaultProfile {
		return root
	}
	return filepath.Join(root, "profiles", profile)
}

func profiles(root string) []string {
	names := []string{defaultProfile}
	entries, _ := os.ReadDir(filepath.Join(root, "profiles")) // most people have none
	for _, entry := range entries {
		if entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
			names = append(names, entry.Name())
		}
	}
	return names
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
