// Package plugins holds what tieout installs into other programs.
package plugins

import (
	"embed"
	"io/fs"
)

// The patterns pass over the caches that Python leaves beside its files.
//
//go:embed hermes/*.py hermes/*.md hermes/skills
var files embed.FS

// Hermes returns the Hermes plugin, less the manifests that package setup makes.
func Hermes() fs.FS {
	plugin, _ := fs.Sub(files, "hermes") // fails only for a name that is not valid
	return plugin
}
