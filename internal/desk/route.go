package desk

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/desk/wire"
)

// route is matched here and not by http.ServeMux, which answers an odd path with a redirect and a miss with plain text.
type route struct {
	wire.Route
	method string
	path   []string
}

func newRoute(declared wire.Route) route {
	method, path, _ := strings.Cut(declared.Pattern, " /")
	return route{declared, method, strings.Split(path, "/")}
}

var errNoRoute = wire.NotFound("not_found", "")

// segments splits and decodes a path. It refuses one that Hermes, or a file system, could read as another.
func segments(address *url.URL) ([]string, bool) {
	path := strings.Split(strings.TrimPrefix(address.EscapedPath(), "/"), "/")
	for i, escaped := range path {
		segment, err := url.PathUnescape(escaped)
		if err != nil || segment == "" || segment == "." || segment == ".." || strings.ContainsAny(segment, "/\\\x00") {
			return nil, false
		}
		path[i] = segment
	}
	return path, true
}

func isVariable(segment string) bool { return segment[0] == '{' }

// match finds a request's handler, and sets its path values.
func match(routes []route, r *http.Request, path []string) (wire.Handler, error) {
	var best *route
	missed := errNoRoute
	for i, candidate := range routes {
		switch {
		case !slices.EqualFunc(candidate.path, path, func(want, got string) bool { return want == got || isVariable(want) }):
		case candidate.method != r.Method:
			missed = wire.Refuse(http.StatusMethodNotAllowed, "method_not_allowed", "")
		case best == nil || candidate.isMoreFixedThan(best):
			best = &routes[i]
		}
	}
	if best == nil {
		return nil, missed
	}
	for i, segment := range best.path {
		if isVariable(segment) {
			r.SetPathValue(strings.Trim(segment, "{}"), path[i])
		}
	}
	return best.Handle, nil
}

func (r route) isMoreFixedThan(other *route) bool {
	for i, segment := range r.path {
		if isVariable(segment) != isVariable(other.path[i]) {
			return !isVariable(segment)
		}
	}
	return false
}
