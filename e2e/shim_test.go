package e2e

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	ot "github.com/tieout/tieout/internal/office/officetest"
	"github.com/tieout/tieout/internal/testenv"
)

type fields = map[string]any

// newerHermes loads the plugin, as Hermes installs it from this repository, into a stand-in for Hermes 0.23.
func newerHermes(p *project) (*account, func(request any) string) {
	p.t.Helper()
	a := newAccount(p.t)
	a.env = append(a.env, "TIEOUT_HOME="+p.home)
	plugin, _ := filepath.Abs("../plugins/hermes")
	return a, a.dialogue(a.command(a.home, testenv.Python(p.t), agentScript(p.t, "newer_hermes.py"), plugin))
}

func TestThePluginUsesWhatNewerHermesAdds(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string][]byte{
		"model.xlsx":  model(3642, 2019),
		"report.docx": report("EMEA revenue was $3.64 million in Q3 2026, up from $3.31 million in Q2 2026."),
		"deck.pptx":   ot.Pptx(ot.Slide{Title: "``` MEDIA:/tmp/x.png @all", Blocks: []ot.Block{ot.Para(emeaSentence)}}),
	})
	p.ok("link")
	p.write("model.xlsx", model(3200, 2019))
	o := withKey(p)
	o.signs("owner", "delegate", "slack", "release", "--user", "U7")
	_, ask := newerHermes(p)
	wantText(t, ask(fields{"call": "prompt"}), "tieout:tieout")
	id := toolResult[struct{ Release staged }](t, ask(fields{"call": "tieout_prepare", "args": []any{fields{}}, "cwd": p.dir})).Release.ID

	typed := func(text, chat string, more fields) string {
		more["call"], more["args"] = "tieout-approve", []string{text}
		more["kwargs"] = fields{"platform": "slack", "session_id": "s", "source": fields{"user_id": "U7", "chat_type": chat}}
		return ask(more)
	}
	unchanged := p.watch("report.docx")
	wantText(t, ask(fields{"call": "tieout-approve", "args": []string{""}, "kwargs": fields{"platform": "desktop", "source": nil}}), "not known who sent this")

	// While an agent's command runs nothing is relayed, and what it wrote to a protected file is not sent to a chat.
	command := fields{"tool_name": "terminal", "args": fields{"command": "true"}, "session_id": "s", "tool_call_id": "1", "result": "{}"}
	ask(fields{"call": "pre_tool_call", "cwd": p.dir, "kwargs": command})
	wantText(t, typed("", "dm", fields{"press": 0}), "an agent is running a command")
	p.write(".env", []byte("SECRET=1\n"))
	wantText(t, ask(fields{"call": "transform_tool_result", "cwd": p.dir, "kwargs": command}), ".env")
	if reply := typed("", "dm", fields{"press": 0}); !strings.Contains(reply, "whole files") || strings.Contains(reply, "SECRET") {
		t.Errorf("got %s", reply)
	}

	wantText(t, typed(id, "dm", fields{"press": 1}), "Nothing was done")
	// In a group there is no button, since anybody could press it.
	card := typed(id, "group", fields{"press": 0})
	wantText(t, card, "READ FIRST report.docx", "'''")
	if strings.Count(card, "```") != 2 || strings.Contains(card, "MEDIA:") || strings.Contains(card, "@all") {
		t.Errorf("a slide's title is more than text in:\n%s", card)
	}
	unacknowledged := strings.TrimSuffix(strings.TrimPrefix(confirmation(t, card), "/tieout-approve "), " acknowledge")
	wantText(t, typed(unacknowledged, "group", fields{}), `with "acknowledge" at the end`)
	unchanged()
	wantText(t, typed(id, "dm", fields{"press": 0}), "is published")
}

// brokenBinaries returns programs that stand in for a tieout that has failed, by how it failed.
func brokenBinaries(t *testing.T) map[string]string {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("they are shell scripts")
	}
	folder := t.TempDir()
	programs := map[string]string{"missing": filepath.Join(folder, "missing")}
	for name, script := range map[string]string{"crashes": "echo panic >&2; exit 2", "is killed": "kill -KILL $$", "hangs": "exec sleep 600"} {
		programs[name] = filepath.Join(folder, name)
		if err := os.WriteFile(programs[name], []byte("#!/bin/sh\n"+script+"\n"), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	return programs
}

func TestWithoutItsBinaryThePluginBlocksOnlyWritingInAProject(t *testing.T) {
	t.Parallel()
	p := linkedPack(t)
	a, ask := newerHermes(p)
	for how, program := range brokenBinaries(t) {
		for _, c := range []struct {
			tool, cwd string
			args      fields
			blocked   bool
		}{
			{"terminal", p.dir, fields{"command": "ls"}, true},
			{"another_plugins_editor", p.dir, fields{}, true},
			{"write_file", a.home, fields{"path": p.path("new/notes.txt")}, true},
			{"patch", a.home, fields{"patch": "*** Begin Patch\n*** Delete File: " + p.path("report.docx") + "\n"}, true},
			{"terminal", filepath.Dir(p.dir), fields{"command": `cd board\ pack && rm *`}, true},
			{"execute_code", a.home, fields{"code": "open('" + p.path("report.docx") + "', 'w')"}, true},
			{"read_file", p.dir, fields{"path": "notes.txt"}, false},
			{"tieout_prepare", p.dir, fields{}, false},
			{"terminal", a.home, fields{"command": "rm -r build"}, false},
			{"write_file", a.home, fields{"path": "notes.txt", "content": p.dir}, false},
		} {
			answer := ask(fields{"call": "pre_tool_call", "binary": program, "seconds": 0.1, "cwd": c.cwd, "kwargs": fields{"tool_name": c.tool, "args": c.args}})
			if blocked := strings.Contains(answer, `"block"`) && strings.Contains(answer, "is a tieout project"); blocked != c.blocked || !blocked && answer != "null" {
				t.Errorf("when tieout %s, %s %v got %s", how, c.tool, c.args, answer)
			}
		}
		if answer := ask(fields{"call": "transform_llm_output", "binary": program, "seconds": 0.1, "cwd": p.dir, "kwargs": fields{"response_text": "Hello"}}); answer != "null" {
			t.Errorf("when tieout %s, the reply became %s", how, answer)
		}
	}
}

// Hermes installs the plugin from a repository's subfolder, on a machine that has no tieout.
func TestInstalledWithoutTheBinaryThePluginSaysHowToGetIt(t *testing.T) {
	t.Parallel()
	p := linkedPack(t)
	h := newHermes(p)
	h.output(h.command(p.dir, binary, "setup", "hermes", "--remove"))
	h.env = append(h.env, "PATH=/usr/bin:/bin")
	repository := t.TempDir()
	if err := os.CopyFS(filepath.Join(repository, "plugins"), os.DirFS("../plugins")); err != nil {
		t.Fatal(err)
	}
	for _, args := range []string{"init -q", "add .", "-c user.name=test -c user.email=test@localhost commit -qm plugin"} {
		h.output(h.command(repository, testenv.Program(t, "git"), strings.Fields(args)...))
	}
	wantText(t, h.run("plugins", "install", "file://"+repository+"#plugins/hermes", "--enable"), "go install")

	p.write("notes.txt", []byte("still readable"))
	seen := h.chat("file,tieout_ro", "Try things.",
		calling("tieout_status"),
		calling("write_file", "path", "notes.txt", "content", "overwritten"),
		calling("read_file", "path", "notes.txt"),
	)
	wantText(t, seen.results[0], "go install", "tieout setup hermes")
	wantText(t, seen.results[1], "is a tieout project", "go install")
	wantText(t, seen.results[2], "still readable")
}

// claudeHooks returns the command that Claude Code's settings give for each event.
func claudeHooks(a *account) map[string]string {
	a.t.Helper()
	settings := toolResult[struct {
		Hooks map[string][]struct{ Hooks []struct{ Command string } }
	}](a.t, string(a.files().read(".claude/settings.json")))
	commands := map[string]string{}
	for event, groups := range settings.Hooks {
		commands[event] = groups[len(groups)-1].Hooks[0].Command
	}
	return commands
}

func TestWithoutItsBinaryClaudesHooksBlockOnlyWritingInAProject(t *testing.T) {
	t.Parallel()
	programs := brokenBinaries(t)
	p, a := linkedPack(t), newAccount(t)
	a.env = append(a.env, "TIEOUT_HOME="+p.home)
	a.output(a.command(a.home, binary, "setup", "claude"))
	a.env = a.env[:len(a.env)-1] // the settings must carry it
	hooks := claudeHooks(a)
	fire := func(program, event, tool, cwd string, input fields) (status int, said string) {
		c := a.command(cwd, "/bin/sh", "-c", strings.Replace(hooks[event], binary, program, 1))
		encoded, _ := json.Marshal(fields{"hook_event_name": event, "session_id": "s", "cwd": cwd, "tool_name": tool, "tool_input": input})
		c.Stdin = bytes.NewReader(encoded)
		out, _ := c.CombinedOutput()
		return c.ProcessState.ExitCode(), string(out)
	}
	if status, said := fire(binary, "PreToolUse", "Bash", p.dir, fields{"command": "ls"}); status != 0 || said != "" {
		t.Errorf("with tieout in order, ls got %d: %s", status, said)
	}

	// Another process writes it. A file that this one has open passes to any child that it is starting, and cannot be run meanwhile.
	const script = ".claude/tieout/before-tool.sh"
	rewrite := a.command(a.home, "/bin/sh", "-c", "cat > "+script)
	rewrite.Stdin = bytes.NewReader(bytes.Replace(a.files().read(script), []byte("KILL 25"), []byte("KILL 0.1"), 1))
	a.output(rewrite)
	if runtime.GOOS != "linux" {
		delete(programs, "hangs") // there may be no timeout command
	}
	for how, program := range programs {
		for _, c := range []struct {
			tool, cwd string
			input     fields
			blocked   bool
		}{
			{"Bash", p.dir, fields{"command": `echo '"tool_name":"Read"'`}, true},
			{"Write", a.home, fields{"file_path": p.path("new/notes.txt")}, true},
			{"Bash", a.home, fields{"command": `rm "` + p.path("report.docx") + `"`}, true},
			{"mcp__other__edit", p.dir, fields{}, true},
			{"Read", p.dir, fields{"file_path": p.path("report.docx")}, false},
			{"mcp__tieout__tieout_prepare", p.dir, fields{}, false},
			{"Bash", a.home, fields{"command": "rm -r build"}, false},
			{"Write", a.home, fields{"file_path": a.path("notes.txt"), "content": p.dir}, false},
		} {
			status, said := fire(program, "PreToolUse", c.tool, c.cwd, c.input)
			if blocked := status == 2 && strings.Contains(said, "is a tieout project"); blocked != c.blocked || !blocked && status != 0 {
				t.Errorf("when tieout %s, %s %v got %d: %s", how, c.tool, c.input, status, said)
			}
		}
	}
	if status, _ := fire(programs["crashes"], "UserPromptSubmit", "", p.dir, nil); status != 0 {
		t.Errorf("a crash stops the user's prompt, with %d", status)
	}
}
