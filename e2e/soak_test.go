package e2e

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tieout/tieout/internal/blob"
	"github.com/tieout/tieout/internal/disk"
)

// TestSoak runs the command line, the server, the watcher and eight agents' hooks at once on one project,
// and kills their processes at random. See docs/limits.md for its settings.
func TestSoak(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a process that was killed cannot be told from one that failed")
	}
	s := newSoak(t)
	originals := map[string]string{"report.docx": blob.Hash(s.read("report.docx")), "deck.pptx": blob.Hash(s.read("deck.pptx"))}
	agents := make([]*soakAgent, 8)
	for n := range agents {
		agents[n] = newSoakAgent(s, n)
	}
	agents[0].calmly(func() {}) // the guard's first look, before which it has no copies

	var saves atomic.Int64
	saveModel := func() { s.save("model.xlsx", model(3700+10*float64(saves.Add(1)%100), 2019)) }
	var actors, watcher sync.WaitGroup
	var over atomic.Bool
	for _, agent := range agents {
		actors.Go(agent.work)
	}
	actors.Go(func() { s.actor(100).useCommands(saveModel) })
	actors.Go(func() { s.actor(101).useServer(saveModel) })
	watcher.Go(func() { s.actor(102).keepWatching(&over) })
	actors.Wait()
	over.Store(true)
	watcher.Wait()

	// Nothing is stuck: a save is still published, and the guard still puts a file back.
	s.save("model.xlsx", model(4871, 2019))
	s.publish()
	wantText(t, s.text("report.docx"), "$4.87 million", "4,871", "12,370")
	wantText(t, s.text("deck.pptx"), "$4.9m")
	s.ok("check")
	s.ok("doctor")
	s.ok("log")
	for _, agent := range agents {
		if agent.calmly(func() { s.save(agent.key, fmt.Append(nil, "one more ", agent.calls)) }); string(s.read(agent.key)) == fmt.Sprint("one more ", agent.calls) {
			t.Errorf("%s was not put back", agent.key)
		}
	}
	// Nothing is lost.
	kept := s.everythingOnDisk()
	s.wantUnbrokenReleases(originals, kept)
	for _, agent := range agents {
		s.wantFile(agent.notes, agent.noted)
		for _, text := range agent.mustKeep {
			if !kept[blob.Hash([]byte(text))] {
				t.Errorf("%q is lost", text)
			}
		}
	}
	for _, image := range s.images() {
		if originals[image.File] != "" {
			t.Errorf("the guard took a release for somebody's edit: %+v", image)
		}
	}
}

func (a *soakActor) useCommands(saveModel func()) {
	for range 2 * a.rounds {
		saveModel()
		r := a.ask("prepare").Release
		switch choice := a.chance.IntN(6); {
		case r == nil:
		case choice == 0:
			a.ask("reject", r.ID, "--yes")
		case a.ask("approve", r.ID, "--yes", "--acknowledge").Release != nil && choice == 1:
			a.ask("restore", r.ID, "--yes")
		}
		a.ask([]string{"inbox", "check", "link", "changes"}[a.chance.IntN(4)])
	}
}

// keepWatching starts the watcher again whenever it has killed it.
func (a *soakActor) keepWatching(over *atomic.Bool) {
	for !over.Load() {
		var log bytes.Buffer
		c := a.process("watch")
		if c.Stderr = &log; c.Start() != nil {
			a.t.Error("the watcher did not start")
			return
		}
		for end := time.Now().Add(time.Duration(a.chance.Float64() * float64(8*time.Second))); time.Now().Before(end) && !over.Load(); {
			time.Sleep(50 * time.Millisecond)
		}
		if _, _ = c.Process.Kill(), c.Wait(); c.ProcessState.Exited() {
			a.t.Errorf("the watcher ended by itself: %s", &log)
			return
		}
		a.count("watch: killed")
	}
}

// soakServer is a server that may be killed in the middle of any call.
type soakServer struct {
	command       *exec.Cmd
	origin, token string
}

func (s *soakServer) post(path, body string) ([]byte, error) {
	request, err := http.NewRequest(http.MethodPost, s.origin+path, strings.NewReader(body)) //nolint:noctx // killing the server ends it
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+s.token)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	return io.ReadAll(response.Body)
}

func (s *soakServer) stop() { _, _ = s.command.Process.Kill(), s.command.Wait() }

func (a *soakActor) startServer() (*soakServer, error) {
	s := &soakServer{command: a.process("serve", "--no-open", "--listen", "127.0.0.1:0")}
	stdout, err := s.command.StdoutPipe()
	if s.command.Stderr = os.Stderr; err == nil {
		err = s.command.Start()
	}
	if err != nil {
		return nil, err
	}
	line, _ := bufio.NewReader(stdout).ReadString('\n')
	_, rest, _ := strings.Cut(strings.TrimSpace(line), "http://")
	host, _, _ := strings.Cut(rest, "/")
	_, code, _ := strings.Cut(rest, "#code=")
	s.origin = "http://" + host
	var session struct{ Token string }
	reply, err := s.post("/session", `{"code": "`+code+`"}`)
	if err != nil || json.Unmarshal(reply, &session) != nil || session.Token == "" {
		s.stop()
		return nil, fmt.Errorf("the server printed %q, and signing in gave %s (%w)", line, reply, err)
	}
	s.token = session.Token
	return s, nil
}

// useServer works as the page does, with views loading while the owner decides.
func (a *soakActor) useServer(saveModel func()) {
	for round := 0; round < a.rounds; {
		server, err := a.startServer()
		if err != nil {
			a.t.Error(err)
			return
		}
		var killed atomic.Bool
		call := func(name, body string) (got answer, finished bool) {
			reply, err := server.post("/api/v1/"+name, body)
			if err != nil {
				if !killed.Load() {
					a.t.Errorf("%s: %v", name, err)
				}
				return got, false
			}
			if strings.HasPrefix(string(reply), `{"error"`) || name == "prepare" || name == "approve" {
				got = a.judge("serve "+name, reply)
			}
			return got, true
		}
		kill := func() {
			killed.Store(true)
			_ = server.command.Process.Kill()
		}
		for ; round < a.rounds && !killed.Load(); round++ {
			a.timed("serve", kill, func() bool {
				var views sync.WaitGroup
				defer views.Wait()
				for _, name := range []string{"inbox", "overview", "pulse", "releases"} {
					views.Go(func() { call(name, "{}") })
				}
				saveModel()
				staged, finished := call("prepare", "{}")
				if staged.Release != nil {
					_, finished = call("approve", `{"acknowledge": true, "id": "`+staged.Release.ID+`"}`)
				}
				return finished
			})
		}
		server.stop()
	}
}

// soakAgent writes notes of its own, which stand, and now and then its protected key, which must be put back.
type soakAgent struct {
	*soakActor
	name, notes, key string
	calls            int
	// noted is what it last wrote in its notes, and mustKeep are the versions of its key that may never be lost.
	noted    string
	mustKeep []string
}

func newSoakAgent(s *soak, n int) *soakAgent {
	name := fmt.Sprint("agent-", n)
	a := &soakAgent{soakActor: s.actor(n), name: name, notes: name + ".md", key: name + ".key", noted: "nothing yet"}
	a.mustKeep = []string{"the owner's " + a.key}
	s.write(a.notes, []byte(a.noted))
	s.write(a.key, []byte(a.mustKeep[0]))
	return a
}

// call runs a tool between its two hooks. As in a host, the tool does not run if the first was killed.
func (a *soakAgent) call(tool func()) (finished bool) {
	a.calls++
	hook := func(event string) bool {
		input, _ := json.Marshal(map[string]any{
			"hook_event_name": event, "session_id": a.name, "cwd": a.dir, "tool_name": "mcp__other__edit", "tool_use_id": fmt.Sprint(a.name, "-", a.calls),
		})
		printed, finished := a.try(input, "hook", "claude")
		if finished {
			a.count("hook: done")
		}
		if finished && bytes.Contains(printed, []byte("permissionDecision")) {
			a.t.Errorf("the hook answered %s", printed)
		}
		return finished
	}
	if !hook("PreToolUse") {
		return false
	}
	tool()
	return hook("PostToolUse")
}

func (a *soakAgent) calmly(tool func()) {
	a.calm = true
	const tries = 5 // only a hook that gives up on a starved machine takes a second
	for n := 1; !a.call(tool); n++ {
		if n == tries {
			a.t.Fatalf("the hooks of %s are stuck", a.name)
		}
	}
	a.calm = false
}

func (a *soakAgent) work() {
	for round := range a.rounds {
		text, tampers := fmt.Sprint(a.name, " in round ", round), a.chance.IntN(3) == 0
		finished := a.call(func() {
			a.noted = "notes of " + text
			if a.save(a.notes, []byte(a.noted)); tampers {
				a.save(a.key, []byte(text))
			}
		})
		if tampers && finished {
			a.mustKeep = append(a.mustKeep, text) // it may have been the owner's own save
		}
	}
}

// everythingOnDisk returns the hashes of all files in the project and the state, and fails on litter in the project.
func (s *soak) everythingOnDisk() map[string]bool {
	hashes := map[string]bool{}
	for _, folder := range []string{s.home, s.dir} {
		err := filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			if folder == s.dir && disk.IsScratch(entry.Name()) {
				s.t.Errorf("%s was left behind", path)
			}
			hash, err := blob.HashFile(path)
			hashes[hash] = true
			return err
		})
		if err != nil {
			s.t.Fatal(err)
		}
	}
	return hashes
}

// wantUnbrokenReleases follows each document from its first bytes, through the approved releases, to what is on disk.
func (s *soak) wantUnbrokenReleases(documents map[string]string, kept map[string]bool) {
	type published struct {
		ID, State string
		Steps     []struct{ Path, Old, New string }
	}
	var history struct {
		Decisions []struct{ Proposal, Verdict string }
		Releases  []published
	}
	s.into(&history, 0, "log")
	s.into(&history, 0, "releases")
	standing := map[string]published{}
	for _, r := range history.Releases {
		if r.State == "published" || r.State == "restored" {
			standing[r.ID] = r
		}
		if r.State == "interrupted" && slices.ContainsFunc(r.Steps, func(step struct{ Path, Old, New string }) bool { return documents[step.Path] != "" }) {
			s.t.Errorf("%s is interrupted", r.ID)
		}
	}
	for _, id := range s.approved {
		if standing[id].ID == "" {
			s.t.Errorf("%s was reported as published, and is not", id)
		}
	}
	for i, d := range history.Decisions {
		if slices.Contains(history.Decisions[i+1:], d) || d.Verdict != "approve" {
			continue // an approval that was undone is given again
		}
		for _, step := range standing[d.Proposal].Steps {
			if step.Old != documents[step.Path] || !kept[step.Old] {
				s.t.Errorf("%s does not follow from the %s before it, or has no backup", d.Proposal, step.Path)
			}
			documents[step.Path] = step.New
		}
	}
	for name, hash := range documents {
		if blob.Hash(s.read(name)) != hash {
			s.t.Errorf("%s is not as the last release left it", name)
		}
	}
}
