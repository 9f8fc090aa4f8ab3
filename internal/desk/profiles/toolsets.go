package profiles

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"os"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/desk/wire"
	"github.com/tieout/tieout/internal/hermes"
)

// platforms are the ways in which the app has a profile work: in chats, on a schedule and on cards.
var platforms = []string{"api_server", "cron", "cli"}

func (s *service) toolsets(r *wire.Request) (any, error) {
	if _, err := s.Hermes.Config(r.Profile); err != nil {
		return nil, wire.ErrConfigUnreadable
	}
	var rows json.RawMessage
	err := s.Hermes.Call(r.Context(), r.Profile, "toolsets.describe", hermes.Args{"platform": platforms[0]}, &rows)
	return wire.Object{"platform": platforms[0], "toolsets": rows}, err
}

// toolsetEdits switches exactly the chosen toolsets on, and keeps the entries that the app does not offer, such as MCP servers.
func (s *service) toolsetEdits(r *wire.Request, config hermes.Config, chosen []string) (edits []wire.Edit, err error) {
	var known struct {
		Toolsets []struct {
			Name       string
			FromPlugin bool
			Platforms  []string
		}
		// Bundles each stand for all that a platform has by default, and would undo the choice.
		Bundles []string
	}
	if err := s.Hermes.Call(r.Context(), r.Profile, "toolsets.known", hermes.Args{"platforms": platforms}, &known); err != nil {
		return nil, err
	}
	allowedOn := map[string][]string{}
	var builtIn, fromPlugins []string
	for _, toolset := range known.Toolsets {
		if allowedOn[toolset.Name] = toolset.Platforms; toolset.FromPlugin {
			fromPlugins = append(fromPlugins, toolset.Name)
		} else {
			builtIn = append(builtIn, toolset.Name)
		}
	}
	for _, name := range chosen {
		if allowedOn[name] == nil && !slices.Contains(config.Strings("platform_toolsets."+platforms[0]), name) {
			return nil, wire.BadRequest("invalid_field", "there is no toolset "+name)
		}
	}
	for _, platform := range platforms {
		list := slices.DeleteFunc(slices.Clone(chosen), func(name string) bool { return !slices.Contains(allowedOn[name], platform) })
		for _, name := range config.Strings("platform_toolsets." + platform) {
			if allowedOn[name] == nil && !slices.Contains(known.Bundles, name) {
				list = append(list, name)
			}
		}
		// Hermes takes a toolset that is not on record as new, and switches it on.
		edits = append(edits,
			wire.Edit{Path: "platform_toolsets." + platform, Value: sortedSet(list)},
			wire.Edit{Path: "known_builtin_toolsets." + platform, Value: sortedSet(builtIn)},
			wire.Edit{Path: "known_plugin_toolsets." + platform, Value: sortedSet(fromPlugins)})
	}
	if off := config.Strings("agent.disabled_toolsets"); len(off) > 0 {
		edits = append(edits, wire.Edit{Path: "agent.disabled_toolsets", Value: slices.DeleteFunc(off, func(name string) bool { return slices.Contains(chosen, name) })})
	}
	return edits, nil
}

func sortedSet(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }

// toolProvider is one of the services that can be behind a toolset.
type toolProvider struct {
	Name    string `json:"name"`
	Badge   string `json:"badge"`
	Tag     string `json:"tag"`
	EnvVars []struct {
		Key    string  `json:"key"`
		Prompt string  `json:"prompt"`
		URL    *string `json:"url"`
		IsSet  bool    `json:"isSet"`
	} `json:"envVars"`
	Active bool   `json:"active"`
	Status string `json:"status"`
	// Setup is what it takes: none, keys, or cli for an installation or a sign-in that only Hermes' command can do.
	Setup string `json:"setup"`
}

// providersOf returns nil for a toolset that offers no choice.
func (s *service) providersOf(r *wire.Request) (rows []toolProvider, err error) {
	if _, err := s.Hermes.Config(r.Profile); err != nil {
		return nil, wire.ErrConfigUnreadable
	}
	if err := s.Hermes.Call(r.Context(), r.Profile, "toolsets.providers", hermes.Args{"toolset": r.PathValue("toolset")}, &rows); err != nil {
		return nil, wire.Statuses{"toolset_not_found": http.StatusNotFound}.Explain(err)
	}
	env := s.Hermes.Env(r.Profile)
	for i := range rows {
		row := &rows[i]
		if row.Setup = "none"; row.Status != "ready" {
			row.Setup = "cli"
		} else if len(row.EnvVars) > 0 {
			row.Setup = "keys"
		}
		for j := range row.EnvVars {
			v := &row.EnvVars[j]
			v.Prompt, v.IsSet = cmp.Or(v.Prompt, v.Key), env[v.Key] != "" || r.Profile == s.Hermes.Own && os.Getenv(v.Key) != ""
			if !v.IsSet && row.Setup == "keys" {
				row.Status = "needs_keys"
			}
		}
	}
	return rows, nil
}

func (s *service) toolProviders(r *wire.Request) (any, error) {
	rows, err := s.providersOf(r)
	answer := wire.Object{
		"toolset": r.PathValue("toolset"), "hasProviders": rows != nil, "activeProvider": nil,
		"cliCommand": command(r.Profile, "tools"), "providers": append([]toolProvider{}, rows...),
	}
	if at := slices.IndexFunc(rows, func(row toolProvider) bool { return row.Active }); at >= 0 {
		answer["activeProvider"] = rows[at].Name
	}
	return answer, err
}

func (s *service) chooseToolProvider(r *wire.Request) (any, error) {
	f := r.Fields()
	name, given := f.Text("provider"), wire.Or[map[string]any](f, "env", nil)
	if f.Err() != nil {
		return nil, wire.BadRequest("bad_request", "the body needs provider, and may have env, an object")
	}
	rows, err := s.providersOf(r)
	at := slices.IndexFunc(rows, func(row toolProvider) bool { return row.Name == name })
	switch {
	case err != nil:
		return nil, err
	case rows == nil:
		return nil, wire.BadRequest("toolset_has_no_providers", r.PathValue("toolset"))
	case at < 0:
		return nil, wire.NotFound("provider_not_found", name)
	case rows[at].Setup == "cli":
		return nil, wire.Conflict("provider_needs_cli", command(r.Profile, "tools"))
	}
	keys, isSet, err := rows[at].takeKeys(given)
	if err != nil {
		return nil, err
	}
	err = s.EditConfig(r.Profile, func(hermes.Config) (edits []wire.Edit, err error) {
		err = s.Hermes.Call(r.Context(), r.Profile, "toolsets.selection", hermes.Args{"toolset": r.PathValue("toolset"), "provider": name}, &edits)
		return edits, err
	})
	if err == nil {
		err = s.SetEnv(r.Profile, keys)
	}
	if _, refused := errors.AsType[*wire.Error](err); err != nil && !refused {
		err = s.writeFailed("config_write_failed", r.Profile, err)
	}
	return wire.Object{"provider": name, "isSet": isSet}, err
}

// takeKeys checks the keys given for a provider. A blank one stays as it is.
func (p toolProvider) takeKeys(given map[string]any) (keys map[string]string, isSet map[string]bool, err error) {
	keys, isSet = map[string]string{}, map[string]bool{}
	for _, v := range p.EnvVars {
		isSet[v.Key] = v.IsSet
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if _, known := isSet[name]; !known {
			return nil, nil, wire.BadRequest("unknown_env_key", name)
		}
		if text, isText := given[name].(string); given[name] == nil || isText && strings.TrimSpace(text) == "" {
			continue
		}
		if keys[name], err = cleanKey(given[name]); err != nil {
			return nil, nil, err
		}
		isSet[name] = true
	}
	if missing := slices.DeleteFunc(slices.Sorted(maps.Keys(isSet)), func(name string) bool { return isSet[name] }); len(missing) > 0 {
		return nil, nil, wire.BadRequest("missing_keys", strings.Join(missing, ", "))
	}
	return keys, isSet, nil
}
