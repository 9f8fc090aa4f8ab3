package web

import (
	"encoding/base64"
	"encoding/json"
	"net/http"

	"github.com/tieout/tieout/internal/ops"
	"github.com/tieout/tieout/internal/passkey"
	"github.com/tieout/tieout/internal/problem"
)

// A call with passkeyHeader fails with a challenge. The same call with assertionHeader answers it.
const (
	passkeyHeader   = "Tieout-Passkey"
	assertionHeader = "Tieout-Assertion"
)

// signingFor returns a request's use of a passkey, or nil if it makes none.
func (s *Server) signingFor(r *http.Request) (*ops.Signing, error) {
	origin := "http://" + r.Host // which guarded has checked to be this server's
	if given := r.Header.Get(assertionHeader); given != "" {
		var assertion passkey.Assertion
		if err := json.Unmarshal([]byte(given), &assertion); err != nil {
			return nil, problem.New("bad_input", "the header %s is not an assertion: %w", assertionHeader, err)
		}
		return s.challenges.Answer(assertion, origin)
	}
	if given := r.Header.Get(passkeyHeader); given != "" {
		credential, err := base64.StdEncoding.DecodeString(given)
		if err != nil {
			return nil, problem.New("bad_input", "the header %s is not in base64", passkeyHeader)
		}
		return s.challenges.Begin(credential, origin)
	}
	return nil, nil
}
