// Generate writes the Hermes plugin's manifests into the folder that it is given.
package main

import (
	"errors"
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
		path := filepath.Join(os.Args[1], name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, data, 0o644)); err != nil {
			log.Fatal(err)
		}
	}
}
