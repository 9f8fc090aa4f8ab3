package e2e

import (
	"flag"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
)

// deskOutcomes has a key such as "a refusal of GET /deskrpg/info" for each outcome that a test has required.
var deskOutcomes sync.Map

// noteOutcome is called when a test requires an answer's status. The tables that refuse every route alike do not count.
func (r deskReply) noteOutcome() {
	if strings.HasPrefix(r.t.Name(), "TestDeskRefusesEveryRoute") {
		return
	}
	method, path, _ := strings.Cut(r.request, " ")
	path, _, _ = strings.Cut(path, "?")
	outcome := "a success of "
	switch {
	case r.status == http.StatusMethodNotAllowed: // all that can be wrong with a read that takes no input
		outcome, method = "a refusal of ", http.MethodGet
	case r.status == http.StatusNotImplemented: // the contract's only answer to a good request for rework
	case r.status >= 400:
		outcome = "a refusal of "
	}
	deskOutcomes.Store(outcome+contractRouteOf(method+" "+path), true)
}

// contractRouteOf returns the route that a request is for, or "". A fixed segment wins over a variable.
func contractRouteOf(request string) string {
	for _, route := range contractRoutes() { // sorted, and "{" follows every letter
		if slices.EqualFunc(strings.Split(route, "/"), strings.Split(request, "/"), func(want, got string) bool { return want == got || want == "{}" }) {
			return route
		}
	}
	return ""
}

// deskRoutesAreCovered reports whether each route had a success and a refusal, once the tests have ended. It can tell
// only if all the desk's tests ran: in a whole run, or with -run TestDesk.
func deskRoutesAreCovered() bool {
	chosen, skipped := flag.Lookup("test.run").Value.String(), flag.Lookup("test.skip").Value.String()
	if chosen != "" && chosen != "TestDesk" || skipped != "" || deskShare.site == nil {
		return true
	}
	covered := true
	for _, route := range contractRoutes() {
		for _, outcome := range []string{"a success of ", "a refusal of "} {
			if _, required := deskOutcomes.Load(outcome + route); !required {
				fmt.Fprintln(os.Stderr, "FAIL: no test requires "+outcome+route)
				covered = false
			}
		}
	}
	return covered
}
