package web

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/tieout/tieout/internal/ops"
	"github.com/tieout/tieout/internal/problem"
)

// codeLife bounds how long an address that was never used can lie in a terminal's scrollback.
const codeLife = time.Hour

// access holds the codes and tokens of one run. They are looked up by their
// hashes, so the time that a lookup takes tells nothing about them.
type access struct {
	mutex  sync.Mutex
	codes  map[[sha256.Size]byte]time.Time
	tokens map[[sha256.Size]byte]ops.Role
	// proving lets one passphrase be tried at a time.
	proving sync.Mutex
}

func (a *access) newCode(now time.Time) string {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if a.codes == nil {
		a.codes = map[[sha256.Size]byte]time.Time{}
	}
	code := rand.Text()
	a.codes[sha256.Sum256([]byte(code))] = now.Add(codeLife)
	return code
}

// spend reports whether a code was good. It never is again.
func (a *access) spend(code string, now time.Time) bool {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	hash := sha256.Sum256([]byte(code))
	expires := a.codes[hash]
	delete(a.codes, hash)
	return now.Before(expires)
}

func (a *access) newToken(role ops.Role) string {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if a.tokens == nil {
		a.tokens = map[[sha256.Size]byte]ops.Role{}
	}
	token := rand.Text()
	a.tokens[sha256.Sum256([]byte(token))] = role
	return token
}

func (a *access) roleOf(token string) (ops.Role, bool) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	role, known := a.tokens[sha256.Sum256([]byte(token))]
	return role, known
}

// session is who a token stands for.
type session struct {
	// Token is given once, when it is made.
	Token string `json:"token,omitempty"`
	Role  string `json:"role"`
	User  string `json:"user"`
}

func (s *Server) ownerSession() session {
	return session{s.access.newToken(ops.Owner), ops.Owner.String(), s.base.Caller.Name}
}

func (s *Server) signIn(w http.ResponseWriter, r *http.Request) {
	var in struct {
		Code string `json:"code"`
	}
	if err := json.NewDecoder(io.LimitReader(r.Body, 1<<10)).Decode(&in); err != nil || !s.access.spend(in.Code, time.Now()) {
		reply(w, nil, problem.New("not_signed_in", "this sign-in address has been used, or has expired").WithHint(signInHint))
		return
	}
	reply(w, s.ownerSession(), nil)
}

const signInHint = "press Enter in the window where tieout is running, or start it again, for a new address"

// signedIn makes a handler of a route that needs a token.
func (s *Server) signedIn(route func(*http.Request, ops.Role) (any, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		token, _ := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
		role, known := s.access.roleOf(token)
		if !known {
			w.Header().Set("WWW-Authenticate", "Bearer")
			reply(w, nil, problem.New("not_signed_in", "you are not signed in").WithHint(signInHint))
			return
		}
		s.lastCall.Store(time.Now().Unix())
		out, err := route(r, role)
		reply(w, out, err)
	}
}

func (s *Server) describeSession(_ *http.Request, role ops.Role) (any, error) {
	return session{Role: role.String(), User: s.base.Caller.Name}, nil
}

// proveOwner trades the owner's passphrase for an owner's token. It is for a
// page inside another program, whose own token shows only that it runs on this machine.
func (s *Server) proveOwner(r *http.Request, role ops.Role) (any, error) {
	caller, err := s.sessionFor(r, role)
	if err != nil {
		return nil, err
	}
	s.access.proving.Lock()
	defer s.access.proving.Unlock()
	if err := caller.ProveOwner(r.Context()); err != nil {
		return nil, err
	}
	return s.ownerSession(), nil
}
