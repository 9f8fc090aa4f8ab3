// Package wire is what every group of DeskRPG routes shares: how a route is declared, how its request is read, and
// the errors that the app knows.
package wire

import (
	"context"
	"log/slog"
	"net/http"
	"strconv"
	"strings"
	"sync"

	"github.com/tieout/tieout/internal/hermes"
)

// MaxBody is the size in bytes of the largest request.
const MaxBody = 10_000_000

// Object is a JSON object.
type Object = map[string]any

// Host is what the routes work on.
type Host struct {
	Hermes *hermes.Installation
	// State is the folder of tieout's own state; "" is the usual one.
	State string
	Log   *slog.Logger

	locks sync.Map
}

// Lock holds a name, such as a file's path, until the function that it returns is called.
func (h *Host) Lock(name string) (unlock func()) {
	held, _ := h.locks.LoadOrStore(name, new(sync.Mutex))
	mutex := held.(*sync.Mutex)
	mutex.Lock()
	return mutex.Unlock
}

// Group is routes that work together or not at all.
type Group struct {
	// Capabilities are advertised if the group is served.
	Capabilities []string
	// Needs are the Python names, each "module" or "module:name", without which it is not served.
	Needs  []string
	Routes []Route
	// Info, if set, adds the group's fields to the answer of /deskrpg/info.
	Info func(ctx context.Context, info Object)
	// Run, if set, works in the background until its context ends, which is after the last request.
	Run func(ctx context.Context)
}

// Route is one method and path, such as "GET /deskrpg/kanban/tasks/{id}". A fixed segment wins over a {name}.
// A path under /p/{profile}/ takes that profile's key, and every other takes the owner's.
type Route struct {
	Pattern string
	Handle  Handler
}

// Handler answers a request whose key has been checked. The answer is sent as JSON with status 200, unless it is a
// Reply, or an http.Handler, which writes its own. An error that is not an *Error is logged, and sent as a 500.
type Handler func(r *Request) (any, error)

// On declares a route.
func On(pattern string, handle Handler) Route { return Route{pattern, handle} }

// Reply is an answer with a status of its own.
type Reply struct {
	Status int
	Body   any
}

// Created is an answer with status 201.
func Created(body any) Reply { return Reply{http.StatusCreated, body} }

// Accepted is an answer with status 202.
func Accepted(body any) Reply { return Reply{http.StatusAccepted, body} }

// Request is a request whose body is capped at MaxBody. No PathValue is empty, is "." or "..", or holds a slash.
type Request struct {
	*http.Request
	// Profile is the existing profile that a path under /p/ names, or "".
	Profile string
}

// Query returns a parameter of the address, or "".
func (r *Request) Query(name string) string { return strings.TrimSpace(r.URL.Query().Get(name)) }

// QueryBool reports whether a parameter is switched on.
func (r *Request) QueryBool(name string) bool { return hermes.IsOn(r.Query(name)) }

// QueryInt returns a whole number brought within least and most, or unset if there is none.
func (r *Request) QueryInt(name string, unset, least, most int) (int, error) {
	if r.Query(name) == "" {
		return unset, nil
	}
	n, err := strconv.Atoi(r.Query(name))
	if err != nil {
		return 0, BadRequest("invalid_query", name)
	}
	return min(max(n, least), most), nil
}

// OrNull is a text that is sent as null if it is empty.
func OrNull(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}
