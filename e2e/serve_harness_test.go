package e2e

import (
	"bufio"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// server is a running tieout serve.
type server struct {
	t       *testing.T
	command *exec.Cmd
	// firstLine is what it printed first, and origin is http://localhost:PORT.
	firstLine, origin string
}

// startServing runs a command that serves, until the test ends.
func startServing(t *testing.T, c *exec.Cmd) *server {
	t.Helper()
	stdout, err := c.StdoutPipe()
	if c.Stderr = os.Stderr; err == nil {
		err = c.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = c.Process.Kill(), c.Wait() })
	line, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		t.Fatalf("it printed %q: %v", line, err)
	}
	_, rest, _ := strings.Cut(line, "http://")
	host, _, _ := strings.Cut(rest, "/")
	return &server{t, c, strings.TrimSpace(line), "http://" + host}
}

func (p *project) serve(args ...string) *server {
	p.t.Helper()
	return startServing(p.t, p.command(append([]string{"serve", "--no-open"}, args...)...))
}

// send makes a request, with headers given as names and values in turn.
func (s *server) send(method, path, body string, headers ...string) (status int, reply []byte, header http.Header) {
	s.t.Helper()
	request, err := http.NewRequestWithContext(s.t.Context(), method, s.origin+path, strings.NewReader(body))
	if err != nil {
		s.t.Fatal(err)
	}
	for i := 0; i < len(headers); i += 2 {
		if request.Header.Set(headers[i], headers[i+1]); headers[i] == "Host" {
			request.Host = headers[i+1]
		}
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		s.t.Fatal(err)
	}
	defer response.Body.Close()
	if reply, err = io.ReadAll(response.Body); err != nil {
		s.t.Fatal(err)
	}
	return response.StatusCode, reply, response.Header
}

// signIn spends the printed code, and returns the value of the Authorization header that it buys.
func (s *server) signIn() string {
	s.t.Helper()
	_, code, _ := strings.Cut(s.firstLine, "#code=")
	status, reply, _ := s.send("POST", "/session", `{"code": "`+code+`"}`)
	var session struct{ Token string }
	if err := json.Unmarshal(reply, &session); err != nil || status != http.StatusOK {
		s.t.Fatalf("signing in gave %d %s", status, reply)
	}
	return "Bearer " + session.Token
}
