package profiles

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/tieout/tieout/internal/desk/wire"
	"github.com/tieout/tieout/internal/hermes"
)

const personaFile = "SOUL.md"

func (s *service) persona(profile string) (text string, readable bool) {
	data, err := os.ReadFile(s.Hermes.Path(profile, personaFile))
	return string(data), (err == nil || errors.Is(err, fs.ErrNotExist)) && utf8.Valid(data)
}

// areTemplates tells of each persona whether nobody has written it: it is empty, or one that Hermes starts with.
func (s *service) areTemplates(ctx context.Context, personas ...string) ([]bool, error) {
	plain := make([]string, len(personas))
	for i, text := range personas {
		plain[i] = strings.TrimSpace(strings.NewReplacer("\ufeff", "", "\r\n", "\n", "\r", "\n").Replace(text))
	}
	var templates []bool
	err := s.Hermes.Call(ctx, s.Hermes.Own, "persona.are_templates", hermes.Args{"personas": plain}, &templates)
	return templates, err
}

func revision(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:8])
}

func (s *service) identity(r *wire.Request) (any, error) {
	text, readable := s.persona(r.Profile)
	if !readable {
		return wire.Object{"body": nil, "isDefaultTemplate": nil, "revision": nil, "unreadable": true}, nil
	}
	templates, err := s.areTemplates(r.Context(), text)
	if err != nil {
		return nil, err
	}
	return wire.Object{"body": text, "isDefaultTemplate": templates[0], "revision": revision(text)}, nil
}

func (s *service) setIdentity(r *wire.Request) (any, error) {
	f := r.Fields()
	body, expected := wire.Required[string](f, "body"), wire.Required[string](f, "ifRevision")
	if err := f.Err(); err != nil {
		return nil, err
	}
	if _, readable := s.persona(r.Profile); !readable {
		return nil, wire.Conflict("identity_unreadable", personaFile+" cannot be read as UTF-8 text")
	}
	return wire.Object{"revision": revision(body)}, s.Rewrite(s.Hermes.Path(r.Profile, personaFile), true, func(text string) (string, error) {
		if revision(text) != expected {
			return "", wire.Conflict("revision_mismatch", "").With("body", text).With("revision", revision(text))
		}
		return body, nil
	})
}
