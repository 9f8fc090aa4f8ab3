package setup

import (
	"bytes"
	"os"
	"testing"
)

// Hermes installs the plugin from the repository, so the generated files are kept there.
func TestTheCommittedManifestsAreCurrent(t *testing.T) {
	files, err := Manifests()
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range files {
		if got, _ := os.ReadFile("../../plugins/hermes/" + name); !bytes.Equal(got, want) {
			t.Errorf("%s is out of date; run: go generate ./internal/tools", name)
		}
	}
}
