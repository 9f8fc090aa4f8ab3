// Package desk is the backend of the DeskRPG app. It answers the /deskrpg routes, and forwards the rest to Hermes' API
// server. The routes are in the packages below it, a group to each; this one checks keys and dispatches.
package desk

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/tieout/tieout/internal/desk/wire"
	"github.com/tieout/tieout/internal/hermes"
	"github.com/tieout/tieout/internal/problem"
)

// Server is an http.Handler for the app.
type Server struct {
	// Version is Hermes' version, and Absent the capabilities that it cannot support.
	Version string
	Absent  []string

	host    *wire.Host
	groups  []wire.Group
	routes  []route
	gateway *gateway
}

// New asks the installed Hermes what it can do, and serves that. A nil upstream is where its settings put its API server.
func New(ctx context.Context, host *wire.Host, upstream *url.URL) (*Server, error) {
	if ownerKey(host.Hermes.Homes) == "" {
		return nil, problem.New("no_key", "%s has no API_SERVER_KEY of %d characters or more", host.Hermes.Path(host.Hermes.Own, ".env"), shortestKey).
			WithHint("add API_SERVER_KEY=<a long random text> to it, and restart Hermes' gateway")
	}
	warnOfSharedKeys(host)
	if _, err := host.Hermes.Config(host.Hermes.Own); err != nil {
		host.Log.Warn("the gateway's settings count as unset until their file is mended, so other profiles may not be served",
			"file", host.Hermes.Path(host.Hermes.Own, "config.yaml"), "error", err)
	}
	s := &Server{host: host, gateway: newGateway(host, upstream), Absent: []string{}}
	all := append([]wire.Group{{Routes: []wire.Route{wire.On("GET /deskrpg/info", s.info)}}}, groups(host)...)
	var needs []string
	for _, group := range all {
		needs = append(needs, group.Needs...)
	}
	survey, err := host.Hermes.Survey(ctx, needs...)
	if err != nil {
		return nil, problem.New("no_hermes", "%s cannot load Hermes: %w", host.Hermes.Python, err).
			WithHint("name the hermes program inside Hermes' virtual environment with --hermes")
	}
	s.Version = survey.Version
	for _, group := range all {
		if at := slices.IndexFunc(group.Needs, func(need string) bool { return slices.Contains(survey.Missing, need) }); at >= 0 {
			host.Log.Warn("not served, since this Hermes lacks what it needs", "capabilities", group.Capabilities, "lacks", group.Needs[at])
			s.Absent = append(s.Absent, group.Capabilities...)
			continue
		}
		s.groups = append(s.groups, group)
		for _, declared := range group.Routes {
			s.routes = append(s.routes, newRoute(declared))
		}
	}
	return s, nil
}

// Upstream is the address of Hermes' API server.
func (s *Server) Upstream() *url.URL { return s.gateway.address }

// ForwardsTo reports whether Hermes' API server is looked for at an address. At the server's own, every chat would
// come back to it without end.
func (s *Server) ForwardsTo(address net.Addr) bool {
	own, isTCP := address.(*net.TCPAddr)
	name := s.gateway.address.Hostname()
	if name == "localhost" {
		name = "127.0.0.1"
	}
	ip := net.ParseIP(name)
	return isTCP && s.gateway.address.Port() == strconv.Itoa(own.Port) && (own.IP.Equal(ip) || own.IP.IsUnspecified() && ip.IsLoopback())
}

// Serve answers until the context ends, and then gives the requests under way a few seconds.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	var background sync.WaitGroup
	defer background.Wait()
	serving, stop := context.WithCancel(context.WithoutCancel(ctx))
	defer stop()
	for _, group := range s.groups {
		if group.Run != nil {
			background.Go(func() { group.Run(serving) })
		}
	}
	server := &http.Server{Handler: s, ReadHeaderTimeout: 15 * time.Second, IdleTimeout: 2 * time.Minute}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	var err error
	select {
	case err = <-failed:
	case <-ctx.Done():
		grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
		defer cancel()
		if server.Shutdown(grace) != nil {
			server.Close()
		}
	}
	return err
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	path, ok := segments(r.URL)
	if !ok {
		s.fail(w, r, "", errNoRoute)
		return
	}
	profile, rest := "", path
	if len(path) > 2 && path[0] == "p" {
		profile, rest = path[1], path[2:]
	}
	if homes := s.host.Hermes.Homes; profile != "" && profile != homes.Own && (!homes.Has(profile) || !homes.Multiplexes()) {
		send(w, http.StatusNotFound, unserved)
		return
	}
	if !isPublic(r.Method, rest) && !s.hasKey(r, profile) {
		send(w, http.StatusUnauthorized, badKey)
		return
	}
	if r.ContentLength > wire.MaxBody && !isUpload(r) {
		s.fail(w, r, profile, &http.MaxBytesError{})
		return
	}
	r.Body = http.MaxBytesReader(w, r.Body, wire.MaxBody)
	if rest[0] != "deskrpg" {
		s.gateway.forward(w, r, profile, rest)
		return
	}
	answer, err := s.answer(&wire.Request{Request: r, Profile: profile}, path)
	if err != nil {
		s.fail(w, r, profile, err)
		return
	}
	switch answer := answer.(type) {
	case http.Handler:
		answer.ServeHTTP(w, r)
	case wire.Reply:
		send(w, answer.Status, answer.Body)
	default:
		send(w, http.StatusOK, answer)
	}
}

// isUpload lets a route that takes files refuse a large one in its own words.
func isUpload(r *http.Request) bool {
	return strings.HasPrefix(r.URL.Path, "/deskrpg/") && (strings.HasSuffix(r.URL.Path, "/attachments") || strings.HasSuffix(r.URL.Path, "/versions"))
}

func (s *Server) answer(r *wire.Request, path []string) (answer any, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	handle, err := match(s.routes, r.Request, path)
	if err != nil {
		return nil, err
	}
	if r.Method != http.MethodGet {
		// A change that has begun is finished, even if the app stops waiting for it.
		r.Request = r.WithContext(context.WithoutCancel(r.Context()))
	}
	return handle(r)
}

func (s *Server) fail(w http.ResponseWriter, r *http.Request, profile string, err error) {
	refusal, refused := errors.AsType[*wire.Error](err)
	if _, large := errors.AsType[*http.MaxBytesError](err); large && !refused {
		refusal = errTooLarge
	} else if !refused {
		// Only the kind of error goes out, since its words may hold a path or a key.
		refusal = wire.Refuse(http.StatusInternalServerError, "internal_error", "Error")
		if raised, ok := errors.AsType[*hermes.Error](err); ok {
			refusal.Detail = raised.Types[0]
		}
		if r.Context().Err() == nil {
			s.host.Log.Error("request failed", "method", r.Method, "path", r.URL.Path, "error", s.host.Hermes.Mask(profile, err.Error()))
		}
	}
	send(w, refusal.Status, refusal.Body())
}

var errTooLarge = wire.Refuse(http.StatusRequestEntityTooLarge, "payload_too_large", "").With("max_bytes", wire.MaxBody)

func send(w http.ResponseWriter, status int, body any) {
	data, err := json.Marshal(body)
	if err != nil {
		status, data = http.StatusInternalServerError, []byte(`{"error":"internal_error","detail":"MarshalError"}`)
	}
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(status)
	_, _ = w.Write(data) // the app has gone
}
