package e2e

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// layers lists the folders of internal from the top down. A package may import
// only from its own folder and from those after it.
var layers = strings.Fields(`
	cli
	desk
	setup
	hook web
	chat mcp tools
	task feed
	ops record verifier
	sandbox
	preview room
	draw review
	tripwire guard compare
	checkout sywdb board
	evidence proof
	sample author
	roll refresh ties anchor edition workpaper
	meaning health
	link totals match mention fact
	visual layout
	kanban artifact
	hermes
	approval owner keyring passkey dsse project store release blob disk desktop
	source office sheet figure period
	brand
	schedule textfile say problem testenv`)

// pure are the folders whose packages are functions from values to values.
var pure = strings.Fields("visual author layout brand room proof board guard review roll refresh ties anchor edition meaning health link totals match mention fact office sheet figure period schedule textfile say problem")

func TestImportsPointDownwardsAndTheCoreIsPure(t *testing.T) {
	t.Parallel()
	const internal = "github.com/tieout/tieout/internal/"
	out, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "../internal/...").Output()
	if err != nil {
		t.Fatal(err)
	}
	folder := func(pkg string) string {
		name, _, _ := strings.Cut(strings.TrimPrefix(pkg, internal), "/")
		return name
	}
	edge := []string{"os", "os/exec", "net", "net/http", "database/sql", "math/rand", "crypto/rand", internal + "disk", internal + "store", internal + "blob", internal + "project"}
	for line := range strings.Lines(string(out)) {
		fields := strings.Fields(line)
		from := slices.Index(layers, folder(fields[0]))
		if from < 0 {
			t.Errorf("%s has no layer", fields[0])
		}
		for _, imported := range fields[1:] {
			if strings.HasPrefix(imported, internal) && slices.Index(layers, folder(imported)) < from {
				t.Errorf("%s imports %s, which is above it", fields[0], imported)
			}
			if slices.Contains(pure, folder(fields[0])) && slices.Contains(edge, imported) {
				t.Errorf("%s is part of the pure core, and imports %s", fields[0], imported)
			}
		}
	}
}
