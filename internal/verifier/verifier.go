// Package verifier makes the web page that does in a browser, offline, what
// record.Verify does. The two follow the same rules and change together.
//
// The sources in the folder page are ordinary modules, which tsc and the linter
// can check. A page opened from disk may not import, so [Page] joins them into
// one script. For that, top-level names are unique across the modules, and an
// import neither renames nor takes more than one line.
package verifier

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"regexp"
	"strings"
	"sync"
)

//go:embed page/*.html page/*.css page/*.js
var sources embed.FS

// modules are in order: each comes after those that it imports.
var modules = strings.Fields("bytes shape dsse passkey key keyring record zip opc embed text passage verify dom account verdict main")

var linkage = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^import .*;\n|^export `) })

const generator = `<meta name="generator" content="tieout verifier">`

// Page returns the page. It needs no other file, and its content security
// policy allows its own script and style and nothing else.
func Page() []byte {
	var joined strings.Builder
	for _, module := range modules {
		joined.WriteString("\n// ---- " + module + ".js ----\n\n" + linkage().ReplaceAllString(source(module+".js"), ""))
	}
	script, style := joined.String(), "\n"+source("page.css")
	policy := "default-src 'none'; script-src " + hashSource(script) + "; style-src " + hashSource(style) + "; base-uri 'none'; form-action 'none'"
	return []byte(strings.NewReplacer(
		"<!-- policy -->", `<meta http-equiv="Content-Security-Policy" content="`+policy+`">`+"\n"+generator,
		"<!-- style -->", "<style>"+style+"</style>",
		"<!-- script -->", `<script type="module">`+script+"</script>",
	).Replace(source("page.html")))
}

// IsPage reports whether data is a page that some version of tieout wrote.
func IsPage(data []byte) bool {
	return bytes.HasPrefix(data, []byte("<!doctype html>")) && bytes.Contains(data, []byte(generator))
}

// source ends lines with \n however the file was checked out, as a browser does before it hashes a script.
func source(name string) string {
	data, err := sources.ReadFile("page/" + name)
	if err != nil {
		panic(err) // the files are compiled in
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

func hashSource(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
