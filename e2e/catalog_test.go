package e2e

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tieout/tieout/internal/testenv"
)

// These tests hold the Hermes plugin to what a newer Hermes asks of one that it installs or lists in its catalog.

const pluginSource = "../plugins/hermes"

// scanWithHermes prints what Hermes' own patterns find in each file of a folder, whatever its kind.
// Hermes 0.19 has them for skills; later versions apply them to plugins.
const scanWithHermes = `
import sys
from pathlib import Path
from tools.skills_guard import scan_skill
for folder in sys.argv[1:]:
    for f in scan_skill(Path(folder)).findings:
        print(Path(folder).name, f.severity, f.pattern_id, f"{f.file}:{f.line}", f.match)
`

func TestHermesInstallScanFindsNothingHighInThePlugin(t *testing.T) {
	t.Parallel()
	python, a := testenv.HermesPython(t), newAccount(t)
	a.output(a.command(a.home, binary, "setup", "hermes"))
	a.files().write("control/leak.py", []byte("print(dict(os.environ))\n"))
	source, err := filepath.Abs(pluginSource)
	if err != nil {
		t.Fatal(err)
	}
	found := a.output(a.command(a.home, python, "-c", scanWithHermes, source, a.path(".hermes/plugins/tieout"), a.path("control")))
	wantText(t, found, "control high python_os_environ")
	for line := range strings.Lines(found) {
		// Starting the binary is the plugin's whole job. That is rated medium, which passes.
		if !strings.HasPrefix(line, "control ") && !strings.Contains(line, " medium python_subprocess ") {
			t.Errorf("the scan finds: %s", line)
		}
	}
}

func TestThePluginKeepsTheCatalogsRules(t *testing.T) {
	t.Parallel()
	plugin := os.DirFS(pluginSource)
	imports := regexp.MustCompile(`(?m)^import .* from "([^"]+)"`)
	err := fs.WalkDir(plugin, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.Contains(name, "__pycache__") {
			return err
		}
		data, err := fs.ReadFile(plugin, name)
		if !entry.Type().IsRegular() || !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0 {
			t.Errorf("%s is a link or a compiled file", name)
		}
		for _, imported := range imports.FindAllSubmatch(data, -1) {
			if !slices.Contains([]string{"@hermes/plugin-sdk", "react"}, string(imported[1])) {
				t.Errorf("%s leaves the SDK, for %s", name, imported[1])
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	files := &project{t: t, dir: pluginSource}
	manifest := string(files.read("plugin.yaml"))
	if strings.Contains(manifest, "manifest_version") {
		t.Error("with manifest_version, Hermes up to 0.21.3 refuses the plugin")
	}
	wantText(t, manifest, "\nname: tieout\n")
	wantText(t, string(files.read("dashboard/manifest.json")), `"name": "tieout"`)
	wantText(t, string(files.read("desktop/plugin.js")), `id: "tieout"`)
}

// registerWithNothing is what "hermes plugins validate" does: it calls register in an empty home, with a context that only records.
const registerWithNothing = `
import importlib, sys
sys.dont_write_bytecode = True
sys.path.insert(0, sys.argv[1])
class Recorder:
    def __getattr__(self, method):
        return lambda *args, **kwargs: print(method, *args[:1])
importlib.import_module("hermes").register(Recorder())
`

func TestThePluginDeclaresAllThatItRegisters(t *testing.T) {
	t.Parallel()
	python, a := testenv.Python(t), newAccount(t)
	plugins, err := filepath.Abs(filepath.Dir(pluginSource))
	if err != nil {
		t.Fatal(err)
	}
	manifest := string((&project{t: t, dir: pluginSource}).read("plugin.yaml"))
	registered := a.output(a.command(a.home, python, "-c", registerWithNothing, plugins))
	wantText(t, registered, "register_tool tieout_link", "register_hook pre_tool_call")
	for _, name := range regexp.MustCompile(`(?m)^register_(?:tool|hook) (\w+)`).FindAllStringSubmatch(registered, -1) {
		if !strings.Contains(manifest, "\n  - "+name[1]+"\n") {
			t.Errorf("plugin.yaml does not declare %s", name[1])
		}
	}
	if left, _ := os.ReadDir(a.home); len(left) > 0 {
		t.Errorf("registering wrote %v", left)
	}
}
