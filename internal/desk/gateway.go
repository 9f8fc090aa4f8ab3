package desk

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"slices"
	"sync"
	"time"

	"github.com/tieout/tieout/internal/desk/wire"
	"github.com/tieout/tieout/internal/hermes"
)

// gateway forwards to Hermes' API server.
//
// Hermes 0.19.0 knows only the owner's key, even under /p/. So a profile's key is checked here and then swapped for
// the owner's, and it falls to this file to keep that profile away from everything that is not its own.
type gateway struct {
	host      *wire.Host
	address   *url.URL
	transport *http.Transport
	// runs holds the profile that started each run, since Hermes keeps all runs in one table.
	runs sync.Map
}

// profileRoutes are those of Hermes' routes that keep to the profile in their prefix.
var profileRoutes = forwarded(
	"GET /health", "GET /v1/health", "GET /v1/models", "GET /v1/capabilities", "GET /v1/toolsets",
	"GET /api/sessions", "POST /api/sessions", "GET /api/sessions/{id}", "PATCH /api/sessions/{id}", "DELETE /api/sessions/{id}",
	"GET /api/sessions/{id}/messages", "POST /api/sessions/{id}/fork", "POST /api/sessions/{id}/chat", "POST /api/sessions/{id}/chat/stream",
	"POST /v1/chat/completions", "POST /v1/runs", "GET /v1/runs/{run}", "GET /v1/runs/{run}/events",
	"POST /v1/runs/{run}/stop", "POST /v1/runs/{run}/steer", "POST /v1/runs/{run}/approval",
)

func forwarded(patterns ...string) (routes []route) {
	for _, pattern := range patterns {
		routes = append(routes, newRoute(wire.Route{Pattern: pattern}))
	}
	return routes
}

func newGateway(host *wire.Host, address *url.URL) *gateway {
	if address == nil {
		homes := host.Hermes.Homes
		config, _ := homes.Config(homes.Own) // Hermes falls back on its defaults too
		name := cmp.Or(homes.Setting("API_SERVER_HOST"), config.String("platforms.api_server.extra.host"))
		if name == "" || net.ParseIP(name).IsUnspecified() {
			name = "127.0.0.1"
		}
		port := cmp.Or(homes.Setting("API_SERVER_PORT"), fmt.Sprint(cmp.Or(config.Get("platforms.api_server.extra.port"), any(8642))))
		address = &url.URL{Scheme: "http", Host: net.JoinHostPort(name, port)}
	}
	// No proxy from the environment, which would see the owner's key, and no compression, which would hold a stream back.
	transport := &http.Transport{
		DialContext: (&net.Dialer{Timeout: 10 * time.Second}).DialContext, DisableCompression: true,
		MaxIdleConnsPerHost: 32, IdleConnTimeout: time.Minute,
	}
	return &gateway{host: host, address: address, transport: transport}
}

// forward passes on a request whose key has been checked. Rest is its path after any /p/{profile}.
func (g *gateway) forward(w http.ResponseWriter, r *http.Request, profile string, rest []string) {
	homes := g.host.Hermes.Homes
	if profile = cmp.Or(profile, homes.Own); profile != homes.Own && !g.confine(w, r, profile, rest) {
		return
	}
	proxy := httputil.ReverseProxy{
		Transport: g.transport, FlushInterval: -1, ErrorLog: slog.NewLogLogger(g.host.Log.Handler(), slog.LevelDebug),
		Rewrite:      func(p *httputil.ProxyRequest) { p.SetURL(g.address) },
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, err error) { g.unreachable(w, err) },
	}
	if startsRun(rest) {
		r.Header.Del("Accept-Encoding")
		proxy.ModifyResponse = func(response *http.Response) error { return g.noteRun(response, profile) }
	}
	// An answer may begin before the request's body has been read to its end, and must not cut that short.
	_ = http.NewResponseController(w).EnableFullDuplex()
	proxy.ServeHTTP(w, r)
}

func startsRun(rest []string) bool { return slices.Equal(rest, []string{"v1", "runs"}) }

// confine readies a profile's request for Hermes. If it would not stay within that profile, it answers it instead.
func (g *gateway) confine(w http.ResponseWriter, r *http.Request, profile string, rest []string) bool {
	if _, err := match(profileRoutes, r, rest); err != nil {
		send(w, http.StatusNotFound, errNoRoute.Body())
		return false
	}
	// A gateway that was started before multiplexing was switched on ignores the prefix, and would answer as the
	// owner. One that heeds it refuses a name that no profile can have.
	if status, err := g.status(r.Context(), "", "p", "-", "health"); err != nil {
		g.unreachable(w, err)
		return false
	} else if status != http.StatusNotFound {
		send(w, http.StatusNotFound, unserved)
		return false
	}
	knowsProfiles := g.checksProfileKeys(r, profile)
	if run := r.PathValue("run"); run != "" {
		if starter, known := g.runs.Load(run); starter != profile && (known || !knowsProfiles) {
			send(w, http.StatusNotFound, hermesError("run_not_found", "Run not found: "+run))
			return false
		}
	}
	if startsRun(rest) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			g.unreachable(w, err)
			return false
		}
		// Stored responses are in one table too, and none of them is this profile's.
		if f := wire.ParseFields(body); f.Err() != nil {
			send(w, http.StatusBadRequest, hermesError("invalid_json", "Invalid JSON"))
			return false
		} else if f.Given("previous_response_id") {
			send(w, http.StatusNotFound, hermesError("response_not_found", "Previous response not found"))
			return false
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
		r.Header.Set("Content-Type", "application/json") // in another charset, Hermes would read other words than these
	}
	if key := r.Header.Get("Idempotency-Key"); key != "" { // and so are remembered answers
		r.Header.Set("Idempotency-Key", profile+":"+key)
	}
	if !knowsProfiles {
		r.Header.Set("Authorization", "Bearer "+ownerKey(g.host.Hermes.Homes))
	}
	return true
}

// hermesError has the shape of the API server's own.
func hermesError(code, message string) wire.Object {
	return wire.Object{"error": wire.Object{"message": message, "type": "invalid_request_error", "code": code}}
}

// checksProfileKeys reports whether the gateway takes a profile's own key, as versions after 0.19.0 do. It asks with
// the owner's key, which those refuse, so that 0.19.0 does not log a failed sign-in with every message.
func (g *gateway) checksProfileKeys(r *http.Request, profile string) bool {
	status, _ := g.status(r.Context(), ownerKey(g.host.Hermes.Homes), "p", profile, "v1", "capabilities")
	return status == http.StatusUnauthorized
}

func (g *gateway) status(ctx context.Context, key string, path ...string) (int, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, g.address.JoinPath(path...).String(), nil)
	if err != nil {
		return 0, err
	}
	if key != "" {
		request.Header.Set("Authorization", "Bearer "+key)
	}
	response, err := g.transport.RoundTrip(request)
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	_, _ = io.Copy(io.Discard, response.Body) // so that the connection is used again
	return response.StatusCode, nil
}

// runMemory is far longer than Hermes keeps a run.
const runMemory = 48 * time.Hour

func (g *gateway) noteRun(response *http.Response, profile string) error {
	data, err := io.ReadAll(response.Body)
	response.Body.Close()
	response.Body = io.NopCloser(bytes.NewReader(data))
	var started struct {
		ID string `json:"run_id"`
	}
	if json.Unmarshal(data, &started) == nil && started.ID != "" {
		if _, known := g.runs.LoadOrStore(started.ID, profile); !known {
			time.AfterFunc(runMemory, func() { g.runs.Delete(started.ID) })
		}
	}
	return err
}

func (g *gateway) unreachable(w http.ResponseWriter, err error) {
	refusal := wire.Refuse(http.StatusBadGateway, "gateway_unreachable", "Hermes' API server does not answer; start it with: hermes gateway run")
	if _, large := errors.AsType[*http.MaxBytesError](err); large {
		refusal = errTooLarge
	} else if !errors.Is(err, context.Canceled) {
		g.host.Log.Warn("Hermes' API server does not answer", "error", g.host.Hermes.Mask(hermes.Default, err.Error()))
	}
	send(w, refusal.Status, refusal.Body())
}
