package e2e

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tieout/tieout/internal/testenv"
)

// deskKeys are the keys of the profiles that every desk starts with. That of default is the owner's.
var deskKeys = map[string]string{"default": "owner-key-0123456789abcdef", "ada": "ada-key-0123456789abcdef", "bob": "bob-key-0123456789abcdef"}

// deskSite is a home folder with Hermes' root in .hermes, and tieout desk serve running on it.
type deskSite struct {
	home, program, origin string
	// upstream is where Hermes' API server will listen, if it is started.
	upstream string
	env      []string
	server   *exec.Cmd
}

// desk is one test's view of a site.
type desk struct {
	*deskSite
	t *testing.T
}

var deskShare struct {
	sync.Mutex
	site *deskSite
}

// sharedDesk is the one site that tests share, since each Python process costs a second. It has no gateway, and
// its model says "Done." to everything. A test keeps to its own board, profile or names.
func sharedDesk(t *testing.T) *desk {
	t.Helper()
	program := testenv.Hermes(t)
	deskShare.Lock()
	defer deskShare.Unlock()
	if deskShare.site == nil {
		d := layOutDesk(t, program, startModelFor(func(func()) {}).url)
		d.start()
		deskShare.site = d.deskSite
	}
	return &desk{deskShare.site, t}
}

func stopSharedDesk() {
	if deskShare.site != nil {
		deskShare.site.stop()
	}
}

// newDesk is a site for one test, whose profiles talk to the model at an address. It is not yet started.
func newDesk(t *testing.T, modelURL string) *desk {
	t.Helper()
	d := layOutDesk(t, testenv.Hermes(t), modelURL)
	t.Cleanup(d.stop)
	return d
}

var deskPortsTried atomic.Int32

// freeDeskAddress returns an address that stays free until a gateway is started at it. Its port is below those that
// systems hand out, since another test could be given one of those meanwhile. Each run of the tests has a stretch of its own.
func freeDeskAddress(t *testing.T) string {
	t.Helper()
	const first, stretches, stretch = 12_000, 400, 50
	for range stretch {
		address := fmt.Sprint("127.0.0.1:", first+os.Getpid()%stretches*stretch+int(deskPortsTried.Add(1))%stretch)
		if listener, err := net.Listen("tcp", address); err == nil && listener.Close() == nil {
			return address
		}
	}
	t.Fatal("no port is free")
	return ""
}

// deskClient sends no body that is announced with Expect until it is asked to, however long the server takes to refuse it.
var deskClient = &http.Client{Transport: &http.Transport{ExpectContinueTimeout: patience, IdleConnTimeout: time.Minute}}

func layOutDesk(t *testing.T, program, modelURL string) *desk {
	t.Helper()
	// It goes when all tests have ended. A worker outlives its server, and may still be writing its log when this one has.
	home, err := os.MkdirTemp(filepath.Dir(binary), "desk")
	if err != nil {
		t.Fatal(err)
	}
	upstream := freeDeskAddress(t)
	d := &desk{&deskSite{home: home, program: program, upstream: "http://" + upstream}, t}
	// Whatever Hermes asks of the internet goes to the model's address, which refuses it.
	proxy := strings.TrimSuffix(modelURL, "/v1")
	d.env = []string{
		"HOME=" + home, "USERPROFILE=" + home, "LANG=C.UTF-8", "SYSTEMROOT=" + os.Getenv("SYSTEMROOT"),
		"PATH=" + strings.Join([]string{filepath.Dir(binary), "/usr/bin", "/bin"}, string(os.PathListSeparator)),
		"HERMES_HOME=" + d.path("default"), "HERMES_BIN=" + program, "TIEOUT_HOME=" + filepath.Join(home, "state"),
		"HTTPS_PROXY=" + proxy, "HTTP_PROXY=" + proxy, "NO_PROXY=127.0.0.1,localhost", "AWS_EC2_METADATA_DISABLED=true",
	}
	for profile, key := range deskKeys {
		config, env := fmt.Sprintf(hermesSettings, modelURL), "API_SERVER_KEY="+key+"\n"
		if profile == "default" {
			_, port, _ := net.SplitHostPort(upstream)
			config, env = config+"gateway: {multiplex_profiles: true}\n", env+"API_SERVER_ENABLED=true\nAPI_SERVER_PORT="+port+"\n"
		}
		d.write(profile, "config.yaml", config)
		d.write(profile, ".env", env)
	}
	return d
}

// start runs tieout desk serve, on a new port each time.
func (d *desk) start() {
	d.t.Helper()
	c := exec.Command(binary, "desk", "serve", "--listen", "127.0.0.1:0")
	c.Dir, c.Env, c.Stderr = d.home, d.env, os.Stderr
	stdout, errPipe := c.StdoutPipe()
	if err := errors.Join(errPipe, c.Start()); err != nil {
		d.t.Fatal(err)
	}
	d.server = c
	line, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		d.t.Fatalf("desk serve printed %q: %v", line, err)
	}
	d.origin = strings.TrimRight(line, "/\r\n")
}

func (s *deskSite) stop() {
	if s.server != nil {
		endDeskProcess(s.server)
		s.server = nil
	}
}

// endDeskProcess asks a process to end, so that it can end its own, and kills it if it does not.
func endDeskProcess(c *exec.Cmd) {
	if c.Process.Signal(os.Interrupt) != nil {
		_ = c.Process.Kill()
	}
	defer time.AfterFunc(30*time.Second, func() { _ = c.Process.Kill() }).Stop()
	_ = c.Wait()
}

// startGateway runs Hermes' real gateway until the test ends, and waits for its API server.
func (d *desk) startGateway() {
	d.t.Helper()
	c := exec.Command(d.program, "gateway", "run")
	log, errLog := os.Create(filepath.Join(d.home, "gateway.log"))
	c.Dir, c.Env, c.Stdout, c.Stderr = d.home, d.env, log, log
	if err := errors.Join(errLog, c.Start()); err != nil {
		d.t.Fatal(err)
	}
	d.t.Cleanup(func() {
		endDeskProcess(c)
		if log.Close(); d.t.Failed() {
			said, _ := os.ReadFile(log.Name())
			d.t.Logf("the gateway said:\n%s", said)
		}
	})
	d.until("the gateway answers", func() bool {
		response, err := http.Get(d.upstream + "/health")
		return err == nil && response.Body.Close() == nil
	})
}

// until waits for a condition.
func (d *desk) until(what string, holds func() bool) {
	d.t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			d.t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// path is a place in a profile's home.
func (s *deskSite) path(profile string, name ...string) string {
	if profile != "default" {
		name = append([]string{"profiles", profile}, name...)
	}
	return filepath.Join(s.home, ".hermes", filepath.Join(name...))
}

func (d *desk) write(profile, name, text string) {
	d.t.Helper()
	path := d.path(profile, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o600)); err != nil {
		d.t.Fatal(err)
	}
}

// read returns a file of a profile, or "" if there is none.
func (d *desk) read(profile, name string) string {
	data, _ := os.ReadFile(d.path(profile, name))
	return string(data)
}

// run runs a program that must succeed, as the site's user.
func (d *desk) run(program string, args ...string) string {
	d.t.Helper()
	ctx, cancel := context.WithTimeout(d.t.Context(), patience)
	defer cancel()
	c := exec.CommandContext(ctx, program, args...)
	c.Dir, c.Env = d.home, append([]string{"COLUMNS=250"}, d.env...)
	return (&account{t: d.t}).output(c)
}

// hermes runs the hermes command.
func (d *desk) hermes(args ...string) string {
	d.t.Helper()
	return d.run(d.program, args...)
}

// deskReply is an answer, with the request that it is to.
type deskReply struct {
	t       *testing.T
	request string
	status  int
	header  http.Header
	body    []byte
}

// call makes a request such as "GET /deskrpg/info" with the key that its path takes. A string or []byte is sent as it
// is, and any other body as JSON. Headers are names and values in turn, and may replace Authorization.
func (d *desk) call(request string, body any, headers ...string) deskReply {
	d.t.Helper()
	response := d.open(request, body, headers...)
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	if err != nil {
		d.t.Fatalf("%s: %v", request, err)
	}
	return deskReply{d.t, request, response.StatusCode, response.Header, data}
}

// open is call for an answer that is read as it comes.
func (d *desk) open(request string, body any, headers ...string) *http.Response {
	d.t.Helper()
	var data []byte
	switch body := body.(type) {
	case nil:
	case string:
		data = []byte(body)
	case []byte:
		data = body
	default:
		data, _ = json.Marshal(body)
	}
	method, path, _ := strings.Cut(request, " ")
	r, err := http.NewRequestWithContext(d.t.Context(), method, d.origin+path, bytes.NewReader(data))
	if err != nil {
		d.t.Fatal(err)
	}
	profile := "default"
	if rest, ok := strings.CutPrefix(path, "/p/"); ok {
		profile, _, _ = strings.Cut(rest, "/")
	}
	_, key, _ := strings.Cut(d.read(profile, ".env"), "API_SERVER_KEY=")
	key, _, _ = strings.Cut(key, "\n")
	headers = append([]string{"Authorization", "Bearer " + strings.TrimSpace(key), "Content-Type", "application/json"}, headers...)
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	response, err := deskClient.Do(r)
	if err != nil {
		d.t.Fatalf("%s: %v", request, err)
	}
	return response
}

// is requires a status.
func (r deskReply) is(status int) deskReply {
	r.t.Helper()
	r.noteOutcome()
	if r.status != status {
		r.t.Fatalf("%s gave %d %.2000s, want %d", r.request, r.status, r.body, status)
	}
	return r
}

// refused requires a status and an error's code.
func (r deskReply) refused(status int, code string) deskReply {
	r.t.Helper()
	r.noteOutcome()
	if r.status != status || r.text("error") != code {
		r.t.Errorf("%s gave %d %.2000s, want %d %s", r.request, r.status, r.body, status, code)
	}
	return r
}

// get returns the value at a path such as "jobs.0.name", or nil. In a list, "#" is its length, and "name=x" the first
// item whose name is x.
func (r deskReply) get(path string) any {
	var value any
	_ = json.Unmarshal(r.body, &value) // what is not JSON has no values
	for step := range strings.SplitSeq(path, ".") {
		switch holder := value.(type) {
		case map[string]any:
			value = holder[step]
		case []any:
			if value = nil; step == "#" {
				value = len(holder)
			}
			key, want, _ := strings.Cut(step, "=")
			for i, item := range holder {
				if fields, _ := item.(map[string]any); strconv.Itoa(i) == step || want != "" && fmt.Sprint(fields[key]) == want {
					value = item
					break
				}
			}
		default:
			return nil
		}
	}
	return value
}

// text returns a string as it is, and any other value as JSON with its keys in order.
func (r deskReply) text(path string) string {
	value := r.get(path)
	if text, ok := value.(string); ok {
		return text
	}
	data, _ := json.Marshal(value)
	return string(data)
}

// has checks values, given as paths and texts in turn.
func (r deskReply) has(pathsAndTexts ...string) deskReply {
	r.t.Helper()
	for i := 0; i < len(pathsAndTexts); i += 2 {
		if path, want := pathsAndTexts[i], pathsAndTexts[i+1]; r.text(path) != want {
			r.t.Errorf("%s gave %s = %.500s, want %s, in %.1500s", r.request, path, r.text(path), want, r.body)
		}
	}
	return r
}
