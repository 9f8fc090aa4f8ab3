package e2e

import (
	"os"
	"testing"
)

func TestDeskMigratesFromTheOriginalPluginAndBack(t *testing.T) {
	t.Parallel()
	d := newDesk(t, startModel(t).url)
	d.write("default", "plugins/deskrpg/plugin.yaml", "name: deskrpg\nversion: 0.16.0\n")
	d.write("default", "plugins/deskrpg/__init__.py", "def register(ctx):\n    pass\n")
	d.write("default", "config.yaml", d.read("default", "config.yaml")+"plugins:\n    enabled:\n    - deskrpg   # the office\n    - other\n")
	d.write("ada", "config.yaml", d.read("ada", "config.yaml")+"plugins: {enabled: [deskrpg]}\n")
	state := func() string {
		return d.read("default", "config.yaml") + d.read("default", ".env") + d.read("ada", ".env") + d.read("bob", "config.yaml") + d.read("default", "plugins/tieout/plugin.yaml")
	}
	before := state()

	d.holds("the preview", d.run(binary, "desk", "migrate", "--preview"), "profile default", "profile ada", "!profile bob", "Install tieout's plugin")
	unasked := (&account{t: t, env: d.env}).command(d.home, binary, "desk", "migrate", "--json")
	said, _ := unasked.Output()
	d.holds("the answer with nobody to ask", string(said), "needs_confirmation")
	if state() != before {
		t.Fatal("something changed before the owner agreed")
	}

	d.holds("the report", d.run(binary, "desk", "migrate", "--yes", "--json"), `"applied":true`, "migrations")
	d.holds("the plugins that are on", d.hermes("plugins", "list", "--enabled", "--plain"), "tieout", "!deskrpg")
	d.holds("ada's settings", d.read("ada", "config.yaml")+d.read("ada", "plugins/tieout/plugin.yaml"), "{enabled: [tieout], disabled: [deskrpg]}", "name: tieout")
	d.holds("a second run", d.run(binary, "desk", "migrate", "--yes"), "nothing to migrate")

	d.write("ada", "config.yaml", d.read("ada", "config.yaml")+"timezone: Asia/Seoul\n")
	d.run(binary, "desk", "migrate", "--undo", "--yes")
	if state() != before {
		t.Errorf("undoing left:\n%s", state())
	}
	d.holds("ada's settings", d.read("ada", "config.yaml"), "{enabled: [deskrpg], disabled: []}", "timezone: Asia/Seoul")
	if _, err := os.Lstat(d.path("ada", "plugins", "tieout")); err == nil {
		t.Error("the link to tieout's plugin is still there")
	}
	said, _ = (&account{t: t, env: d.env}).command(d.home, binary, "desk", "migrate", "--undo", "--yes", "--json").Output()
	d.holds("a second undo", string(said), "not_found")
}
