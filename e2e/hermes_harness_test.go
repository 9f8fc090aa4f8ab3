package e2e

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tieout/tieout/internal/testenv"
)

// account is a user's home folder that lasts as long as the test, with an environment that leads nowhere else.
type account struct {
	t    *testing.T
	home string
	env  []string
}

func newAccount(t *testing.T) *account {
	t.Helper()
	home := filepath.Join(t.TempDir(), "zoë's home")
	if err := os.Mkdir(home, 0o755); err != nil {
		t.Fatal(err)
	}
	// The PATH has the system's programs and tieout, and no agent that the developer may have installed.
	path := strings.Join([]string{filepath.Dir(binary), "/usr/bin", "/bin"}, string(os.PathListSeparator))
	return &account{t, home, []string{"HOME=" + home, "USERPROFILE=" + home, "PATH=" + path, "LANG=C.UTF-8", "SYSTEMROOT=" + os.Getenv("SYSTEMROOT")}}
}

func (a *account) path(name string) string { return filepath.Join(a.home, filepath.FromSlash(name)) }

// files reads and writes in the home folder.
func (a *account) files() *project { return &project{t: a.t, dir: a.home} }

// command runs a program as this user, in a folder.
func (a *account) command(dir, program string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	a.t.Cleanup(cancel)
	c := exec.CommandContext(ctx, program, args...)
	c.Dir, c.Env = dir, a.env
	return c
}

// output runs a command that must succeed.
func (a *account) output(c *exec.Cmd) string {
	a.t.Helper()
	var said bytes.Buffer
	c.Stderr = &said
	out, err := c.Output()
	if err != nil {
		a.t.Fatalf("%s: %v\n%s%s", strings.Join(c.Args, " "), err, out, &said)
	}
	return string(out)
}

// hermes is the real Hermes in a home of its own, with the plugin installed, talking to a scripted model.
type hermes struct {
	*account
	project *project
	program string
	model   *scriptedModel
	// launcher, if set, is a command that starts Hermes.
	launcher []string
}

// hermesSettings keep Hermes from every network but the model's.
const hermesSettings = `model: {provider: custom, default: scripted, base_url: %q, api_key: test, context_length: 200000}
agent: {api_max_retries: 1, verify_on_stop: false}
tools: {tool_search: {enabled: "off"}}
approvals: {mode: manual, timeout: 2}
security: {tirith_enabled: false, allow_lazy_installs: false}
model_catalog: {enabled: false}
curator: {enabled: false}
`

// newHermes sets Hermes up to work in a project, with that project's state.
func newHermes(p *project) *hermes {
	p.t.Helper()
	h := &hermes{program: testenv.Hermes(p.t), account: newAccount(p.t), project: p, model: startModel(p.t)}
	h.env = append(h.env, "HERMES_HOME="+h.path(".hermes"), "TIEOUT_HOME="+p.home)
	// Hermes asks for updates and model lists whatever its settings. A proxy that is the model's own server refuses those.
	proxy := strings.TrimSuffix(h.model.url, "/v1")
	h.env = append(h.env, "HTTPS_PROXY="+proxy, "HTTP_PROXY="+proxy, "NO_PROXY=127.0.0.1,localhost")
	h.files().write(".hermes/config.yaml", fmt.Appendf(nil, hermesSettings, h.model.url))
	h.output(h.command(p.dir, binary, "setup", "hermes"))
	return h
}

// run runs a hermes command that must succeed, in the project.
func (h *hermes) run(args ...string) string {
	h.t.Helper()
	words := slices.Concat(h.launcher, []string{h.program}, args)
	return h.output(h.command(h.project.dir, words[0], words[1:]...))
}

// chat sends one message with auto-approve on. Toolsets is as for "hermes -t", such as "file,terminal,tieout,tieout_ro".
func (h *hermes) chat(toolsets, message string, script ...turn) transcript {
	h.t.Helper()
	h.model.play(script...)
	reply := h.run("-z", message, "-t", toolsets)
	seen, left := h.model.played()
	if left > 0 {
		log, _ := os.ReadFile(h.path(".hermes/logs/agent.log"))
		h.t.Fatalf("Hermes stopped with %d turns of the script to go, saying: %s\nresults: %q\n%s", left, reply, seen.results, log)
	}
	seen.reply = strings.TrimSpace(reply)
	return seen
}

// dialogue starts a program that answers each line of JSON with a JSON string, and returns the way to ask it.
func (a *account) dialogue(c *exec.Cmd) func(request any) string {
	a.t.Helper()
	log, errLog := os.Create(filepath.Join(a.t.TempDir(), "log"))
	c.Stderr = log
	in, errIn := c.StdinPipe()
	out, errOut := c.StdoutPipe()
	if err := errors.Join(errLog, errIn, errOut, c.Start()); err != nil {
		a.t.Fatal(err)
	}
	a.t.Cleanup(func() { _, _, _ = in.Close(), c.Wait(), log.Close() })
	answers := json.NewDecoder(out)
	return func(request any) (answer string) {
		a.t.Helper()
		if err := errors.Join(json.NewEncoder(in).Encode(request), answers.Decode(&answer)); err != nil {
			said, _ := os.ReadFile(log.Name())
			a.t.Fatalf("%v: %v\n%s", request, err, said)
		}
		return answer
	}
}

// gateway starts Hermes' gateway, and returns the way to type in a Telegram group that anybody may use. The sender "" is Hermes itself.
func (h *hermes) gateway() func(sender, text string) string {
	h.t.Helper()
	c := h.command(h.home, testenv.HermesPython(h.t), agentScript(h.t, "real_gateway.py"))
	c.Env = append(c.Env, "GATEWAY_ALLOW_ALL_USERS=true")
	ask := h.dialogue(c)
	return func(sender, text string) string {
		h.t.Helper()
		return ask(map[string]any{"platform": "telegram", "sender": cmp.Or(sender, "51234"), "internal": sender == "", "text": text})
	}
}
