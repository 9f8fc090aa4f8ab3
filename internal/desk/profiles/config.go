package profiles

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/desk/skills"
	"github.com/tieout/tieout/internal/desk/wire"
	"github.com/tieout/tieout/internal/hermes"
)

var efforts = []string{"minimal", "low", "medium", "high", "xhigh", "max", "ultra"}

// effortPath is where Hermes reads the reasoning effort. The original plugin kept it at the top level alone, where
// Hermes does not look, so both are written.
const effortPath = "agent.reasoning_effort"

func (s *service) config(r *wire.Request) (any, error) {
	config, err := s.Hermes.Config(r.Profile)
	answer := wire.Object{
		"model":            wire.OrNull(cmp.Or(config.String("model"), config.String("model.default"), config.String("model.model"))),
		"provider":         wire.OrNull(config.String("model.provider")),
		"baseUrl":          wire.OrNull(cmp.Or(config.String("model.base_url"), config.String("model.api_base"))),
		"reasoning_effort": wire.OrNull(cmp.Or(config.String(effortPath), config.String("reasoning_effort"))),
		"toolsets":         config.Strings("toolsets"),
		"enabledToolsets":  config.Strings("platform_toolsets." + platforms[0]),
		"disabledSkills":   skills.Disabled(config),
	}
	if err != nil {
		answer["disabledSkills"], answer["unreadable"] = nil, true
	}
	return answer, nil
}

func (s *service) setConfig(r *wire.Request) (any, error) {
	f := r.Fields()
	f.Only("model", "provider", "clearBaseUrl", "reasoning_effort", "toolsets", "enabledToolsets", "disabledSkills")
	if len(f.Keys()) == 0 {
		f.Fail(wire.BadRequest("invalid_body", "there is nothing to change"))
	}
	var edits []wire.Edit
	for _, key := range f.Keys() {
		if !f.Given(key) {
			f.Invalid(key)
		}
		switch key {
		case "model":
			edits = append(edits, wire.Edit{Path: "model.default", Value: f.Text(key)})
		case "provider":
			edits = append(edits, wire.Edit{Path: "model.provider", Value: f.Text(key)})
		case "clearBaseUrl":
			if edits = append(edits, wire.Edit{Path: "model.base_url"}, wire.Edit{Path: "model.api_base"}); !wire.Required[bool](f, key) {
				f.Invalid(key)
			}
		case "reasoning_effort":
			var value any
			if effort := strings.TrimSpace(wire.Required[string](f, key)); slices.Contains(efforts, effort) {
				value = effort
			} else if effort != "" {
				f.Invalid(key)
			}
			edits = append(edits, wire.Edit{Path: key, Value: value}, wire.Edit{Path: effortPath, Value: value})
		case "toolsets":
			edits = append(edits, wire.Edit{Path: key, Value: f.Texts(key)})
		}
	}
	toolsets, disabled := f.Texts("enabledToolsets"), f.Texts("disabledSkills")
	if err := f.Err(); err != nil {
		return nil, err
	}
	err := s.EditConfig(r.Profile, func(config hermes.Config) ([]wire.Edit, error) {
		edits := slices.Clone(edits) // this may be called again
		// The model may be given as a bare name, which must become a section before it can hold more.
		if name, bare := config["model"].(string); bare && (f.Has("model") || f.Has("provider")) {
			edits = slices.Insert(edits, 0, wire.Edit{Path: "model", Value: map[string]string{"default": name}})
		}
		if toolsets != nil {
			more, err := s.toolsetEdits(r, config, toolsets)
			if err != nil {
				return nil, err
			}
			edits = append(edits, more...)
		}
		if disabled != nil {
			edit, err := skills.Disable(s.Host, r, config, disabled)
			return append(edits, edit), err
		}
		return edits, nil
	})
	return wire.Object{"applied": f.Keys(), "restartMayBeRequired": true}, err
}
