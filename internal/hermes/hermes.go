// Package hermes finds an installed Hermes Agent, reads its homes, and changes them through its own code.
//
// Homes only reads files, and needs no program. Installation adds the two ways to change something: Run, for what has a
// command, and Call, for what does not. Call goes to a long-lived process of Hermes' own Python, whose source is in
// tieout_bridge.
package hermes

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
)

// Default is the profile whose home is Hermes' root folder.
const Default = "default"

// pattern compiles on first use, since every hook call starts the program.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

var profileName = pattern(`^[a-z0-9][a-z0-9_-]{0,63}$`)

// IsProfileName reports whether Hermes allows a name. One that it allows is safe in a path and as an argument.
func IsProfileName(name string) bool { return profileName().MatchString(name) }

// Homes is Hermes' root folder, with the home of each profile in it.
type Homes struct {
	Root string
	// Own is the profile whose home was named, and so the one that runs the gateway.
	Own string
}

// FindHomes starts from a home, which may be a profile's. For "" it looks where Hermes does.
func FindHomes(home string) (Homes, error) {
	if home = cmp.Or(home, strings.TrimSpace(os.Getenv("HERMES_HOME"))); home == "" {
		user, err := os.UserHomeDir()
		if err != nil {
			return Homes{}, err
		}
		if home = filepath.Join(user, ".hermes"); runtime.GOOS == "windows" {
			home = filepath.Join(cmp.Or(os.Getenv("LOCALAPPDATA"), filepath.Join(user, "AppData", "Local")), "hermes")
		}
	}
	home, err := filepath.Abs(home)
	if above := filepath.Dir(home); filepath.Base(above) == "profiles" {
		return Homes{filepath.Dir(above), filepath.Base(home)}, err
	}
	return Homes{home, Default}, err
}

// Path is a place in a profile's home. With no elements it is the home itself.
func (h Homes) Path(profile string, elements ...string) string {
	if profile == Default {
		return filepath.Join(h.Root, filepath.Join(elements...))
	}
	return filepath.Join(h.Root, "profiles", profile, filepath.Join(elements...))
}

// Has reports whether a profile exists.
func (h Homes) Has(profile string) bool {
	if !IsProfileName(profile) {
		return false
	}
	info, err := os.Stat(h.Path(profile))
	return err == nil && info.IsDir()
}

// Profiles lists Default, and then the others by name.
func (h Homes) Profiles() []string {
	names := []string{Default}
	entries, _ := os.ReadDir(filepath.Join(h.Root, "profiles")) // most people have none
	for _, entry := range entries {
		if entry.Name() != Default && h.Has(entry.Name()) {
			names = append(names, entry.Name())
		}
	}
	return names
}

// Description is what a profile says that it is for, or "".
func (h Homes) Description(profile string) string {
	data, _ := os.ReadFile(h.Path(profile, "profile.yaml"))
	about, _ := ParseConfig(data)
	return about.String("description")
}

// Plugin is the name of tieout's plugin for Hermes.
const Plugin = "tieout"

// LoadsPlugin reports whether a profile's agents load tieout's plugin: it is in their home, and switched on.
func (h Homes) LoadsPlugin(profile string) bool {
	config, _ := h.Config(profile)
	_, err := os.Stat(h.Path(profile, "plugins", Plugin, "plugin.yaml"))
	return err == nil && slices.Contains(config.Strings("plugins.enabled"), Plugin) && !slices.Contains(config.Strings("plugins.disabled"), Plugin)
}

// Setting is a variable as the gateway sees it: from its .env, which wins, or else from the environment.
func (h Homes) Setting(name string) string {
	if value, ok := h.Env(h.Own)[name]; ok {
		return value
	}
	return os.Getenv(name)
}

// Multiplexes reports whether the gateway is set to serve every profile, and not only its own.
func (h Homes) Multiplexes() bool {
	if h.Own != Default {
		return false
	}
	if setting := h.Setting("GATEWAY_MULTIPLEX_PROFILES"); setting != "" {
		return IsOn(setting)
	}
	config, _ := h.Config(h.Own) // nor does Hermes multiplex if it cannot read it
	return config.Bool("multiplex_profiles", config.Bool("gateway.multiplex_profiles", false))
}

// HasSkill reports whether a profile's own skills include a folder of some name.
func (h Homes) HasSkill(profile, name string) bool {
	return slices.ContainsFunc([]string{"", "*/", "*/*/"}, func(category string) bool {
		found, _ := fs.Glob(os.DirFS(h.Path(profile, "skills")), category+name+"/SKILL.md")
		return found != nil
	})
}
