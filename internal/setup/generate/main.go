// Generate writes the Hermes plugin's manifests into the folder that it is given.
package main

import (
	"log"
	"os"
	"path/filepath"

	"github.com/tieout/tieout/internal/setup"
)

func main() {
	files, err := setup.Manifests()
	if err != nil {
		log.Fatal(err)
	}
	for name, data := range files {
		if err := os.WriteFile(filepath.Join(os.Args[1], name), data, 0o644); err != nil {
			log.Fatal(err)
		}
	}
}
