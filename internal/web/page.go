package web

import (
	_ "embed"
	"io"
	"net/http"
	"strings"
)

// page is built from ui/ by "npm run bundle", and is committed so that installing needs no Node.
//
//go:embed page.html
var page string

// servePage repeats the page's own content policy as a header, where it can
// also forbid framing. The page carries it too, for when a host shows it from memory.
func servePage(w http.ResponseWriter, _ *http.Request) {
	_, policy, _ := strings.Cut(page, `<meta http-equiv="Content-Security-Policy" content="`)
	policy, _, _ = strings.Cut(policy, `"`)
	w.Header().Set("Content-Security-Policy", policy+"; frame-ancestors 'none'")
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_, _ = io.WriteString(w, page)
}
