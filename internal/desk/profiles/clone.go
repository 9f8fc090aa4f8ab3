package profiles

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/desk/wire"
	"github.com/tieout/tieout/internal/hermes"
)

// Which keys a clone is given: those of the providers that its settings name, or also those of all others.
const (
	referenced = "referenced"
	allAPIKeys = "api_keys"
)

// clone gives a new profile the default one's choice of models, and the keys for them. Hermes' own --clone would copy
// every secret, bots' tokens and the owner's key among them.
func (s *service) clone(ctx context.Context, profile, scope string) (cloned wire.Object, needsLogin []string, err error) {
	source, err := s.Hermes.Config(hermes.Default)
	if err != nil {
		return nil, nil, err
	}
	providers, err := s.providers(ctx, hermes.Default)
	if err != nil {
		return nil, nil, err
	}
	var edits []wire.Edit
	copied, named := []string{}, map[string]bool{}
	for _, key := range []string{"auxiliary", "custom_providers", "fallback_providers", "model", "providers", "reasoning_effort"} {
		if value := source[key]; value != nil {
			edits, copied = append(edits, wire.Edit{Path: key, Value: value}), append(copied, key)
			collectNames(key, value, named)
		}
	}
	if effort := source.String(effortPath); effort != "" {
		edits = append(edits, wire.Edit{Path: effortPath, Value: effort})
	}

	needsLogin = []string{}
	main := source.String("model.provider")
	if main == "" || main == "auto" { // Hermes then tries this one first
		named["openrouter"] = true
	}
	for _, p := range providers {
		if p.ID == main && p.Auth != apiKey {
			needsLogin = append(needsLogin, p.ID)
		}
		for _, variable := range append(p.Keys, p.Address) {
			named[variable] = named[variable] || named[p.ID] || scope == allAPIKeys && p.Auth == apiKey && !isGeneralToken(variable)
		}
	}
	keys := s.Hermes.Env(hermes.Default)
	maps.DeleteFunc(keys, func(name, value string) bool {
		return !named[name] || value == "" || strings.HasPrefix(name, "API_SERVER_")
	})
	if err := s.SetEnv(profile, keys); err != nil {
		return nil, nil, err
	}
	if err := s.EditConfig(profile, func(hermes.Config) ([]wire.Edit, error) { return edits, nil }); err != nil {
		return nil, nil, err
	}
	return wire.Object{"configKeys": copied, "envKeys": append([]string{}, slices.Sorted(maps.Keys(keys))...), "keyScope": scope}, needsLogin, nil
}

// collectNames notes the providers and the variables that a setting names.
func collectNames(key string, value any, named map[string]bool) {
	switch value := value.(type) {
	case map[string]any:
		for inner, item := range value {
			named[inner] = named[inner] || key == "providers"
			collectNames(inner, item, named)
		}
	case []any:
		for _, item := range value {
			collectNames(key, item, named)
		}
	case string:
		if variable, ok := strings.CutPrefix(value, "${"); ok {
			named[strings.TrimSuffix(variable, "}")] = true
		} else if key == "provider" || key == "key_env" || key == "api_key_env" {
			named[value] = true
		}
	}
}

// isGeneralToken is true of a provider's key that opens more than its models.
func isGeneralToken(name string) bool {
	return slices.Contains([]string{"GITHUB_TOKEN", "GH_TOKEN", "HF_TOKEN", "ANTHROPIC_TOKEN"}, name) || strings.HasSuffix(name, "_OAUTH_TOKEN")
}
