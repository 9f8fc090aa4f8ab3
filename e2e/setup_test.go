package e2e

import (
	"bytes"
	"os"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

type setupReport struct {
	Changes []struct{ Path, Action, Backup string }
	Notes   []string
	Error   failure
}

func (a *account) setup(args ...string) setupReport {
	a.t.Helper()
	out, _ := a.command(a.home, binary, append([]string{"setup", "--json"}, args...)...).Output() // a failure is in the report
	return toolResult[setupReport](a.t, string(out))
}

// usersSettings are what a user might have in each host's file.
var usersSettings = []struct{ host, file, text, added string }{
	{"hermes", ".hermes/config.yaml", "# Mine, café\nmodel:   local # fast\nplugins:\n  # in use\n  enabled:\n    - other # keep\n\n# About tools\ntools: {a: 1}\n", "    - tieout\n"},
	{"claude", ".claude/settings.json", `{
    "model": "café", // mine
    "hooks": {
        "Stop": [{"hooks": [{"type": "command", "command": "say done"}]}
        ]
    }
}
`, "hook claude"},
	{"claude", ".claude.json", "{\n  \"numStartups\": 12345678901234567890\n}\n", `"mcp"`},
	{"codex", ".codex/config.toml", "# Mine, café\nmodel = 'x'\n\n[mcp_servers.other]\ncommand = \"other\" # keep\n", "[mcp_servers.tieout]"},
	{"cursor", ".cursor/mcp.json", "{\n\t// Mine, café\n\t\"mcpServers\": {\n\t\t\"other\": {\"command\": \"other\"},\n\t},\n}\n", `"tieout": {`},
}

func TestSetupKeepsSettingsCanBeRepeatedAndIsRemovedWithoutTrace(t *testing.T) {
	t.Parallel()
	for _, c := range usersSettings {
		for _, saved := range []string{c.text, "\uFEFF" + strings.ReplaceAll(c.text, "\n", "\r\n")} {
			a := newAccount(t)
			a.files().write(c.file, []byte(saved))
			if report := a.setup(c.host); len(report.Changes) == 0 {
				t.Fatalf("%s: %+v", c.file, report)
			}
			now := string(a.files().read(c.file))
			wantText(t, strings.ReplaceAll(now, "\r", ""), c.added)
			if backup := a.files().read(c.file + ".before-tieout"); string(backup) != saved || strings.Count(now, "\r\n") != strings.Count(now, "\n") && saved != c.text {
				t.Errorf("%s has the backup %q, and reads %q", c.file, backup, now)
			}
			if again := a.setup(c.host); len(again.Changes) > 0 || again.Error.Code != "" {
				t.Errorf("%s, set up again: %+v", c.file, again)
			}
			a.setup(c.host, "--remove")
			if now := a.files().read(c.file); string(now) != saved || string(a.files().read(c.file+".before-tieout")) != saved {
				t.Errorf("%s, or its first backup, is not as it was:\n%s", c.file, now)
			}
			if again := a.setup(c.host, "--remove"); len(again.Changes) > 0 || again.Error.Code != "" {
				t.Errorf("%s, removed again: %+v", c.file, again)
			}
		}
	}
}

func TestSetupReadsUTF16AndRefusesBrokenSettings(t *testing.T) {
	t.Parallel()
	for _, c := range usersSettings {
		a := newAccount(t)
		a.files().write(c.file, []byte("{ [ unfinished"))
		report := a.setup(c.host)
		made, _ := os.ReadDir(a.home)
		if report.Error.Code != "bad_settings" || !strings.Contains(report.Error.Message, a.path(c.file)) || len(made) != 1 || string(a.files().read(c.file)) != "{ [ unfinished" {
			t.Errorf("%s: got %+v, and the home holds %v", c.file, report, made)
		}
		wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes([]byte(c.text))
		a.files().write(c.file, wide)
		a.setup(c.host)
		wantText(t, string(a.files().read(c.file)), c.added)
	}
}

func TestSetupFollowsAMovedBinaryAndALinkedFile(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("links need a privilege")
	}
	a := newAccount(t)
	a.files().write("dotfiles/settings.json", []byte(`{"hooks": {"Stop": [{"hooks": [{"command": "say done"}, {"command": "/old/tieout hook claude", "timeout": 99}]}]}}`))
	a.files().write(".cursor/mcp.json", []byte(`{"mcpServers": {"tieout": {"command": "/old/tieout", "args": ["mcp", "--read-only"]}}}`))
	a.files().write(".claude/CLAUDE.md", nil)
	if err := os.Symlink(a.path("dotfiles/settings.json"), a.path(".claude/settings.json")); err != nil {
		t.Fatal(err)
	}
	a.setup("claude")
	a.setup("cursor")
	both := append(a.files().read("dotfiles/settings.json"), a.files().read(".cursor/mcp.json")...)
	wantText(t, string(both), "say done", `"timeout": 99`, "--read-only")
	if bytes.Contains(both, []byte("/old/")) || bytes.Count(both, []byte(" hook claude")) != len(claudeHooks(a)) {
		t.Errorf("want one hook for each event, and all at the new path:\n%s", both)
	}
}

func TestSetupHermesIsForOneProfile(t *testing.T) {
	t.Parallel()
	a := newAccount(t)
	a.env = append(a.env, "HERMES_HOME="+a.path("hermes"))
	a.files().write("hermes/profiles/work/config.yaml", []byte("plugins:\n  disabled: [tieout]\n"))
	a.files().write("hermes/active_profile", []byte("work\n"))
	wantText(t, strings.Join(a.setup("hermes").Notes, "\n"), "tieout setup hermes --profile default")
	if got := string(a.files().read("hermes/profiles/work/config.yaml")); got != "plugins:\n  enabled:\n    - tieout\n" {
		t.Errorf("got %q", got)
	}
	a.files().read("hermes/profiles/work/plugins/tieout/__init__.py")
	for _, name := range []string{"play", ".."} {
		if refusal := a.setup("hermes", "--profile", name).Error; refusal.Code != "no_profile" || !strings.Contains(refusal.Hint, "work") {
			t.Errorf("%s: got %+v", name, refusal)
		}
	}
	wantText(t, a.output(a.command(a.home, binary, "setup", "hermes", "--profile", "default")), "tieout owner init")
}

func TestSetupClaudeLetsClaudeChangeItsOwnFile(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in is a shell script")
	}
	a := newAccount(t)
	a.files().write("bin/claude", []byte("#!/bin/sh\necho \"$@\" >> \"$HOME/asked\"\n"))
	if err := os.Chmod(a.path("bin/claude"), 0o755); err != nil {
		t.Fatal(err)
	}
	a.env = append(a.env, "PATH="+a.path("bin"))
	const before = `{"mcpServers": {"tieout": {"command": "/old/tieout"}}}`
	a.files().write(".claude.json", []byte(before))
	a.setup("claude")
	wantText(t, string(a.files().read("asked")), "mcp remove --scope user tieout\nmcp add-json --scope user tieout {", binary)
	if string(a.files().read(".claude.json")) != before {
		t.Error("tieout wrote the file itself")
	}
}

func TestSetupSaysWhatInTheSettingsStandsInItsWay(t *testing.T) {
	t.Parallel()
	a := newAccount(t)
	a.files().write(".claude/settings.json", []byte(`{"disableAllHooks": true}`))
	wantText(t, strings.Join(a.setup("claude").Notes, "\n"), "the guard will not run")
	a.files().write(".codex/config.toml", []byte(`mcp_servers = { other = { command = "x" } }`))
	wantText(t, a.setup("codex").Error.Message, "[mcp_servers.NAME]")
}
