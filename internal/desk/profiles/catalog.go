package profiles

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/desk/wire"
	"github.com/tieout/tieout/internal/hermes"
)

const apiKey = "api_key"

// provider is a service of models, as Hermes knows it.
type provider struct {
	ID, Name, Auth string
	// Keys are the variables that may hold its key, the usual one first, and Address the one for another address.
	Keys    []string
	Address string
}

func (p provider) takesKey() bool { return p.Auth == apiKey && len(p.Keys) > 0 }

func (s *service) providers(ctx context.Context, profile string) (known []provider, err error) {
	err = s.Hermes.Call(ctx, profile, "providers.known", nil, &known)
	return known, err
}

// provider finds the one that a request's path names.
func (s *service) provider(r *wire.Request) (provider, error) {
	known, err := s.providers(r.Context(), r.Profile)
	for _, p := range known {
		if p.ID == r.PathValue("provider") {
			return p, nil
		}
	}
	return provider{}, cmp.Or(err, error(wire.NotFound("provider_not_found", r.PathValue("provider"))))
}

func (s *service) catalog(r *wire.Request) (any, error) {
	known, err := s.providers(r.Context(), r.Profile)
	if err != nil {
		return nil, err
	}
	var models map[string][]string
	// The app waits 15 s for the whole answer.
	if err := s.Hermes.Call(r.Context(), r.Profile, "providers.usable", hermes.Args{"seconds": 9}, &models); err != nil {
		return nil, err
	}
	slices.SortFunc(known, func(a, b provider) int { return cmp.Compare(a.ID, b.ID) })
	signedIn, others := []wire.Object{}, []wire.Object{}
	for _, p := range known {
		_, usable := models[p.ID]
		row := wire.Object{"id": p.ID, "name": p.Name, "authenticated": usable, "envVars": []string{}, "cliCommand": nil}
		switch {
		case p.takesKey():
			row["authType"], row["envVars"] = apiKey, p.Keys
		case p.ID == deviceProvider:
			row["authType"] = "oauth_device"
		case strings.HasPrefix(p.Auth, "oauth"):
			row["authType"], row["cliCommand"] = "external", command(r.Profile, "auth add "+p.ID)
		default:
			row["authType"], row["cliCommand"] = "external", command(r.Profile, "model")
		}
		if usable {
			signedIn = append(signedIn, row)
		} else {
			others = append(others, row)
		}
	}
	return wire.Object{"providers": append(signedIn, others...), "models": models, "reasoningEfforts": efforts}, nil
}

func (s *service) keyedProvider(r *wire.Request) (provider, error) {
	p, err := s.provider(r)
	if err == nil && !p.takesKey() {
		err = wire.BadRequest("provider_not_api_key", p.ID)
	}
	return p, err
}

// cleanKey refuses whatever a .env or a shell would read as more than a value. It never repeats the value.
func cleanKey(value any) (string, error) {
	text, _ := value.(string)
	text = strings.TrimSpace(text)
	if len(text) < 8 || len(text) > 512 || strings.ContainsFunc(text, func(c rune) bool { return c <= ' ' || c > '~' || strings.ContainsRune("\"'`\\#$&;", c) }) {
		return "", wire.BadRequest("invalid_key_value", "a key is 8 to 512 ASCII characters, with no space, quote, backslash, #, $, & or ;")
	}
	return text, nil
}

func (s *service) writeFailed(code, profile string, err error) error {
	s.Log.Error("a profile's settings were not written", "profile", profile, "error", err)
	return wire.Refuse(http.StatusInternalServerError, code, "")
}

func (s *service) setKey(r *wire.Request) (any, error) {
	p, err := s.keyedProvider(r)
	f := r.Fields()
	key, errKey := cleanKey(wire.Or[any](f, "value", nil))
	if err := cmp.Or(err, f.Err(), errKey); err != nil {
		return nil, err
	}
	if err := s.SetEnv(r.Profile, map[string]string{p.Keys[0]: key}); err != nil {
		return nil, s.writeFailed("env_write_failed", r.Profile, err)
	}
	return wire.Object{"configured": true, "envVar": p.Keys[0]},
		s.Hermes.Call(r.Context(), r.Profile, "providers.key_was_set", hermes.Args{"provider": p.ID, "name": p.Keys[0]}, nil)
}

func (s *service) removeKey(r *wire.Request) (any, error) {
	p, err := s.keyedProvider(r)
	if err != nil {
		return nil, err
	}
	removed, blanks, env := []string{}, map[string]string{}, s.Hermes.Env(r.Profile)
	for _, name := range p.Keys {
		if _, set := env[name]; set {
			removed, blanks[name] = append(removed, name), ""
		}
	}
	if err := s.SetEnv(r.Profile, blanks); err != nil {
		return nil, s.writeFailed("env_write_failed", r.Profile, err)
	}
	return wire.Object{"configured": false, "removed": removed},
		s.Hermes.Call(r.Context(), r.Profile, "providers.keys_were_removed", hermes.Args{"names": removed}, nil)
}
