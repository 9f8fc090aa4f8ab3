// Package plugins holds what tieout installs into other programs.
package plugins

import (
	"embed"
	"io/fs"
	"strings"
)

// The patterns pass over what is generated, and the caches that Python leaves beside its files.
//
//go:embed hermes/*.py hermes/*.md hermes/skills hermes/dashboard/*.py hermes/dashboard/manifest.json
var files embed.FS

// Hermes returns the Hermes plugin, less the files that are generated.
func Hermes() fs.FS {
	plugin, _ := fs.Sub(files, "hermes") // fails only for a name that is not valid
	return plugin
}

var (
	//go:embed hermes-ui/frame.js
	frame string
	//go:embed hermes-ui/dashboard.js
	dashboard string
	//go:embed hermes-ui/desktop.js
	desktop string
)

// HermesScripts returns the plugin's scripts, by name. Hermes loads each as one file, so the module that they share is written into both.
func HermesScripts() map[string][]byte {
	const notice = "// Code generated from plugins/hermes-ui by \"go generate ./internal/tools\". DO NOT EDIT.\n"
	whole := func(entry string) string {
		return strings.Replace(entry, "import { framedPage } from \"./frame.js\";\n", "\n"+strings.Replace(frame, "export ", "", 1), 1)
	}
	return map[string][]byte{
		// The dashboard runs a plain script, whose names would otherwise be global.
		"dashboard/dist/index.js": []byte(notice + "(() => {\n" + whole(dashboard) + "})();\n"),
		"desktop/plugin.js":       []byte(notice + whole(desktop)),
	}
}
