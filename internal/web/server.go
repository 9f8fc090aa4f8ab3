// Package web serves the web interface and the HTTP API, on loopback.
//
// The API is the table of operations: POST /api/v1/NAME calls one, and
// /openapi.json describes them all. Reaching the port gives the page and that
// description, and nothing else. Every call needs a token in a header, which a
// one-time code buys; a cookie would be sent to every other port of localhost too.
package web

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tieout/tieout/internal/ops"
	"github.com/tieout/tieout/internal/problem"
)

// Server is one run of the interface.
type Server struct {
	// base is copied for each call, and given that caller's role, project and secrets.
	base      ops.Session
	listeners []net.Listener
	access    access
	// challenges are those that wait for a passkey.
	challenges ops.Challenges
	// progress holds, for each running call that named itself, what it is doing.
	progress sync.Map
	// lastCall is the time of the last signed-in request, in Unix seconds.
	lastCall atomic.Int64
	quit     context.CancelFunc
}

// New starts listening, at an address that must be on loopback.
func New(address string, base ops.Session) (*Server, error) {
	listeners, err := listen(address)
	if err != nil {
		return nil, err
	}
	s := &Server{base: base, listeners: listeners}
	s.lastCall.Store(time.Now().Unix())
	return s, nil
}

func (s *Server) bound() *net.TCPAddr { return s.listeners[0].Addr().(*net.TCPAddr) }

// URL is where the page is. Passkeys need the name localhost, so it has that name where it can.
func (s *Server) URL() *url.URL {
	host := s.bound().IP.String()
	if isLocalhost(s.bound().IP) {
		host = "localhost"
	}
	return &url.URL{Scheme: "http", Host: net.JoinHostPort(host, strconv.Itoa(s.bound().Port)), Path: "/"}
}

// SignInAddress returns an address that signs its first visitor in as the
// owner. The code is in the fragment, which a browser sends nowhere.
func (s *Server) SignInAddress() *url.URL {
	address := s.URL()
	address.Fragment = "code=" + s.access.newCode(time.Now())
	return address
}

// AgentToken returns a token that may look and stage, and decides nothing.
func (s *Server) AgentToken() string { return s.access.newToken(ops.Agent) }

// Idle says how long ago a signed-in page last called.
func (s *Server) Idle() time.Duration { return time.Since(time.Unix(s.lastCall.Load(), 0)) }

// Serve answers until ctx ends or the owner quits. It then waits for the calls
// that change something, so that no release is cut short.
func (s *Server) Serve(ctx context.Context) error {
	ctx, s.quit = context.WithCancel(ctx)
	defer s.quit()
	server := &http.Server{
		Handler:           s.handler(),
		ReadHeaderTimeout: 30 * time.Second,
		BaseContext:       func(net.Listener) context.Context { return ctx },
	}
	failed := make(chan error, len(s.listeners))
	for _, listener := range s.listeners {
		go func() { failed <- server.Serve(listener) }()
	}
	var err error
	select {
	case <-ctx.Done():
	case err = <-failed:
	}
	return errors.Join(err, server.Shutdown(context.WithoutCancel(ctx)))
}

func (s *Server) handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", servePage)
	mux.HandleFunc("GET /openapi.json", func(w http.ResponseWriter, _ *http.Request) { reply(w, OpenAPI(), nil) })
	mux.HandleFunc("POST /session", s.signIn)
	mux.HandleFunc("GET /session", s.signedIn(s.describeSession))
	mux.HandleFunc("POST /session/owner", s.signedIn(s.proveOwner))
	mux.HandleFunc("POST /quit", s.signedIn(s.stop))
	mux.HandleFunc("GET /progress", s.signedIn(s.reportProgress))
	mux.HandleFunc("POST "+apiPrefix+"{operation}", s.signedIn(s.call))
	mux.HandleFunc(apiPrefix, s.signedIn(noRoute))
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		_, err := noRoute(r, ops.Reader)
		reply(w, nil, err)
	})
	return s.guarded(mux)
}

func (s *Server) stop(_ *http.Request, role ops.Role) (any, error) {
	if role < ops.Owner {
		return nil, problem.New("not_allowed", "only the owner can stop tieout")
	}
	s.quit()
	return ops.None{}, nil
}
