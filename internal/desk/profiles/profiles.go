// Package profiles serves Hermes' profiles and what is set in each: persona, model, toolsets, keys and sign-ins.
package profiles

import (
	"cmp"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/tieout/tieout/internal/desk/wire"
	"github.com/tieout/tieout/internal/hermes"
)

type service struct {
	*wire.Host
	signIns sync.Map // of id to *signIn
}

// Groups returns the routes.
func Groups(host *wire.Host) []wire.Group {
	s := &service{Host: host}
	const p = " /p/{profile}/deskrpg"
	const catalog, tools = "hermes_cli.provider_catalog:provider_catalog", "hermes_cli.tools_config:"
	return []wire.Group{{
		Routes: []wire.Route{
			wire.On("GET /deskrpg/profiles", s.list),
			wire.On("POST /deskrpg/profiles", withReason(s.create)),
			wire.On("DELETE /deskrpg/profiles/{name}", withReason(s.delete)),
			wire.On("GET"+p+"/identity", s.identity),
			wire.On("PUT"+p+"/identity", withReason(s.setIdentity)),
			wire.On("GET"+p+"/config", s.config),
			wire.On("PUT"+p+"/config", withReason(s.setConfig)),
		},
	}, {
		Capabilities: []string{"worker_plugin"},
		Routes:       []wire.Route{wire.On("POST /deskrpg/worker-plugin", s.propagate)},
		Info:         s.workerInfo,
	}, {
		Capabilities: []string{"profile_clone", "profile_provider_keys"},
		Needs:        []string{catalog, "hermes_cli.models:cached_provider_model_ids", "hermes_cli.credential_lifecycle:purge_env_credential_references"},
		Routes: []wire.Route{
			wire.On("GET"+p+"/catalog", s.catalog),
			wire.On("PUT"+p+"/provider-keys/{provider}", s.setKey),
			wire.On("DELETE"+p+"/provider-keys/{provider}", s.removeKey),
		},
	}, {
		Capabilities: []string{"profile_toolsets"},
		Needs:        []string{tools + "_get_effective_configurable_toolsets", tools + "_get_platform_tools", tools + "_toolset_allowed_for_platform", tools + "gui_toolset_label"},
		Routes:       []wire.Route{wire.On("GET"+p+"/toolsets", s.toolsets)},
	}, {
		Capabilities: []string{"profile_tool_providers"},
		Needs:        []string{tools + "_visible_providers", tools + "_is_provider_active", tools + "provider_readiness_status", tools + "apply_provider_selection"},
		Routes: []wire.Route{
			wire.On("GET"+p+"/toolsets/{toolset}/providers", s.toolProviders),
			wire.On("PUT"+p+"/toolsets/{toolset}/provider", s.chooseToolProvider),
		},
	}, {
		Capabilities: []string{"profile_oauth"},
		Needs:        []string{catalog, "hermes_cli.auth:clear_provider_auth"},
		Routes: []wire.Route{
			wire.On("POST"+p+"/oauth/{provider}/start", s.startSignIn),
			wire.On("GET"+p+"/oauth/{provider}/sessions/{session_id}", s.pollSignIn),
			wire.On("DELETE"+p+"/oauth/sessions/{session_id}", s.cancelSignIn),
			wire.On("DELETE"+p+"/oauth/{provider}", s.signOut),
		},
		Run: s.endSignIns,
	}}
}

// withReason is for the routes whose errors the app reads from "reason", and not from "detail".
func withReason(handle wire.Handler) wire.Handler {
	return func(r *wire.Request) (any, error) {
		answer, err := handle(r)
		if refusal, ok := errors.AsType[*wire.Error](err); ok && refusal.Detail != "" {
			moved := refusal.With("reason", refusal.Detail)
			moved.Detail = ""
			return nil, moved
		}
		return answer, err
	}
}

func (s *service) list(r *wire.Request) (any, error) {
	names := s.Hermes.Profiles()
	personas, readable := make([]string, len(names)), make([]bool, len(names))
	for i, name := range names {
		personas[i], readable[i] = s.persona(name)
	}
	templates, err := s.areTemplates(r.Context(), personas...)
	if err != nil {
		return nil, err
	}
	rows := make([]wire.Object, len(names))
	for i, name := range names {
		if rows[i] = (wire.Object{"name": name, "description": s.Hermes.Description(name), "hasCustomPersona": nil}); readable[i] {
			rows[i]["hasCustomPersona"] = !templates[i]
		}
	}
	return wire.Object{"profiles": rows}, nil
}

func (s *service) create(r *wire.Request) (any, error) {
	f := r.Fields()
	name, source, scope := f.Text("name"), wire.Optional[string](f, "cloneFrom"), wire.Or(f, "cloneKeys", referenced)
	switch {
	case f.Err() != nil:
		return nil, f.Err()
	case !hermes.IsProfileName(name):
		return nil, errBadName
	case slices.Contains([]string{"hermes", hermes.Default, "test", "tmp", "root", "sudo"}, name):
		return nil, wire.BadRequest("invalid_profile", "Hermes keeps the name "+name+" for itself")
	case source != nil && *source != hermes.Default:
		return nil, wire.BadRequest("invalid_field", "cloneFrom can only be default")
	case f.Given("cloneKeys") && (source == nil || scope != referenced && scope != allAPIKeys):
		return nil, wire.BadRequest("invalid_field", "cloneKeys needs cloneFrom, and is referenced or api_keys")
	}
	defer s.Lock(s.Hermes.Path(name))()
	if _, err := os.Lstat(s.Hermes.Path(name)); err == nil {
		return nil, wire.Conflict("already_exists", "").With("name", name)
	}
	if _, err := s.Hermes.Run(r.Context(), hermes.Default, "profile", "create", name, "--no-alias"); !s.Hermes.Has(name) {
		return nil, cmp.Or(err, errors.New("hermes profile create made no folder"))
	}

	// The profile exists now, so the app must hear of it whatever else fails.
	made := wire.Object{"name": name, "keyIssued": false}
	failed := func(field string, err error) bool {
		if err != nil {
			s.Log.Error("a new profile is not fully set up", "profile", name, field, s.Hermes.Mask(name, err.Error()))
			if made[field] = "write_failed"; errors.Is(err, hermes.ErrUnreadable) {
				made[field] = "config_unreadable"
			}
		}
		return err != nil
	}
	secret := make([]byte, 32)
	rand.Read(secret)
	if key := base64.RawURLEncoding.EncodeToString(secret); !failed("keyError", s.SetEnv(name, map[string]string{"API_SERVER_KEY": key})) {
		made["keyIssued"], made["apiKey"] = true, key
	}
	if source != nil {
		if cloned, needsLogin, err := s.clone(r.Context(), name, scope); !failed("cloneError", err) {
			made["cloned"], made["needsLogin"] = cloned, needsLogin
		}
	}
	if !s.propagates() {
		made["workerPlugin"] = wire.Object{"skipped": "propagation_disabled"}
	} else if linked := s.linkWorker(name); linked.Error != "" {
		made["workerPluginError"] = linked.Error
	} else {
		made["workerPlugin"] = linked
	}
	return wire.Created(made), nil
}

var errBadName = wire.BadRequest("invalid_profile", "a name is 1 to 64 of a-z, 0-9, _ and -, and starts with a letter or digit")

func (s *service) delete(r *wire.Request) (any, error) {
	name := r.PathValue("name")
	switch {
	case !hermes.IsProfileName(name):
		return nil, errBadName
	case name == hermes.Default || name == s.Hermes.Own:
		return nil, wire.BadRequest("invalid_profile", "the profile "+name+" cannot be deleted")
	case r.Query("confirm") != name:
		return nil, wire.BadRequest("invalid_query", "confirm must be the profile's name")
	}
	defer s.Lock(s.Hermes.Path(name))()
	if !s.Hermes.Has(name) {
		return nil, wire.NotFound("profile_not_found", name)
	}
	user, _ := os.UserHomeDir()
	for _, unit := range []string{
		filepath.Join(user, ".config", "systemd", "user", "hermes-gateway-"+name+".service"),
		"/etc/systemd/system/hermes-gateway-" + name + ".service",
		filepath.Join(user, "Library", "LaunchAgents", "ai.hermes.gateway-"+name+".plist"),
	} {
		if exists(unit) {
			// The app takes the command from the end of the reason.
			return nil, wire.Conflict("profile_has_service", "this profile has a gateway service of its own, so delete it on that machine: hermes profile delete "+name).
				With("name", name).With("unit", filepath.Base(unit))
		}
	}
	wrapper := filepath.Join(user, ".local", "bin", name)
	hadWrapper := exists(wrapper)
	s.dropSignIns(func(_ string, in *signIn) bool { return in.profile == name })
	s.Hermes.Stop(name)
	if _, err := s.Hermes.Run(r.Context(), hermes.Default, "profile", "delete", name, "--yes"); err != nil {
		return nil, err
	}
	if s.Hermes.Has(name) {
		return nil, errors.New("hermes profile delete left the profile's folder")
	}
	return wire.Object{"name": name, "removed": wire.Object{"profileDir": true, "wrapperScript": hadWrapper && !exists(wrapper)}}, nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// command is a hermes command for a person to type.
func command(profile, arguments string) string {
	if profile == hermes.Default {
		return "hermes " + arguments
	}
	return "hermes -p " + profile + " " + arguments
}
