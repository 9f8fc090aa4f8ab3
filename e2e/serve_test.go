package e2e

import (
	"encoding/json"
	"net"
	"net/http"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
)

// description is as much of an OpenAPI document as the tests read.
type description struct {
	Paths map[string]struct {
		Post struct {
			Role      string `json:"x-role"`
			Responses map[string]struct {
				Content map[string]struct{ Schema map[string]any }
			}
		}
	}
	Components struct{ Schemas map[string]any }
}

func (s *server) description() (d description) {
	s.t.Helper()
	status, body, _ := s.send("GET", "/openapi.json", "")
	if err := json.Unmarshal([]byte(strings.ReplaceAll(string(body), "#/components/schemas/", "#/$defs/")), &d); err != nil || status != http.StatusOK || len(d.Paths) < 40 {
		s.t.Fatalf("the description: %d, %d routes (%v)", status, len(d.Paths), err)
	}
	return d
}

func (s *server) wants(status int, code, method, path, body string, headers ...string) []byte {
	s.t.Helper()
	got, reply, _ := s.send(method, path, body, headers...)
	var a struct{ Error failure }
	if _ = json.Unmarshal(reply, &a); got != status || a.Error.Code != code {
		s.t.Errorf("%s %s %q: got %d %.300s, want %d %s", method, path, headers, got, reply, status, code)
	}
	return reply
}

func TestReachingThePortIsNotBeingTheOwner(t *testing.T) {
	t.Parallel()
	p := changedPack(t)
	approve := `{"id": "` + p.ok("prepare").Release.ID + `"}`
	unchanged := p.watch("report.docx", "deck.pptx")
	s := p.serve()
	_, code, _ := strings.Cut(s.firstLine, "#code=")
	if !strings.HasPrefix(s.firstLine, "http://localhost:") || len(code) < 26 {
		t.Fatalf("it printed %q first", s.firstLine)
	}
	for path := range s.description().Paths {
		for _, header := range [][]string{nil, {"Authorization", "Bearer " + code}, {"Authorization", "Bearer "}} {
			s.wants(401, "not_signed_in", "POST", path, approve, header...)
		}
	}
	s.wants(401, "not_signed_in", "POST", "/session", `{"code": ""}`)
	s.wants(403, "wrong_origin", "POST", "/session", `{"code": "`+code+`"}`, "Origin", "http://localhost:1")

	token := s.signIn()
	s.wants(401, "not_signed_in", "POST", "/session", `{"code": "`+code+`"}`)
	s.wants(401, "not_signed_in", "POST", "/api/v1/approve", approve, "Cookie", "token="+strings.TrimPrefix(token, "Bearer "))
	port := s.origin[strings.LastIndex(s.origin, ":"):]
	for _, host := range []string{"rebound.example" + port, "localhost.example" + port, "localhost:1", "localhost"} {
		s.wants(403, "wrong_host", "POST", "/api/v1/approve", approve, "Authorization", token, "Host", host)
		s.wants(403, "wrong_host", "GET", "/", "", "Host", host)
	}
	for _, origin := range []string{"null", "http://localhost:1", "https://localhost" + port, "http://127.0.0.1" + port} {
		s.wants(403, "wrong_origin", "POST", "/api/v1/approve", approve, "Authorization", token, "Origin", origin)
	}
	s.wants(404, "no_route", "GET", "/api/v1/approve", approve, "Authorization", token)
	s.wants(404, "no_project", "POST", "/api/v1/approve?project=..", approve, "Authorization", token)
	s.wants(400, "bad_input", "POST", "/api/v1/approve", `{"idd": 1}`, "Authorization", token)
	s.wants(413, "too_large", "POST", "/api/v1/approve", strings.Repeat(" ", 8<<20+1), "Authorization", token)
	s.wants(409, "outside_project", "POST", "/api/v1/reveal", `{"file": "../state #1"}`, "Authorization", token)
	s.wants(409, "outside_project", "POST", "/api/v1/sheet_pieces", `{"cells": [{"file": "../x.csv"}]}`, "Authorization", token)
	unchanged()

	_, _, header := s.send("GET", "/", "")
	policy := header.Get("Content-Security-Policy")
	wantText(t, policy, "default-src 'none'", "script-src 'sha256-", "connect-src 'self'", "frame-ancestors 'none'")
	if strings.Contains(policy, "unsafe") || header.Get("Set-Cookie") != "" {
		t.Errorf("the page has the headers %v", header)
	}

	s.wants(200, "", "POST", "/api/v1/approve", approve, "Authorization", token, "Origin", s.origin)
	wantText(t, p.text("report.docx"), "$3.87 million")
	s.wants(200, "", "POST", "/quit", "", "Authorization", token)
	if err := s.command.Wait(); err != nil {
		t.Errorf("after quitting: %v", err)
	}
}

func TestItListensOnLoopbackOnly(t *testing.T) {
	t.Parallel()
	p := newProject(t, nil)
	for _, address := range []string{"0.0.0.0:0", "[::]:0", "example.com:0"} {
		p.refused("not_loopback", "serve", "--no-open", "--listen", address)
	}
	p.exits(2, "serve", "--no-open", "--listen", "nowhere")
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer taken.Close()
	p.refused("cannot_listen", "serve", "--no-open", "--listen", taken.Addr().String())
}

func TestAnEmbeddedServerGivesItsHostOnlyTheAgentsRole(t *testing.T) {
	t.Parallel()
	p := changedPack(t)
	c := p.command("serve", "--embedded")
	stdin, err := c.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}
	s := startServing(t, c)
	var printed struct{ Token string }
	if err := json.Unmarshal([]byte(s.firstLine), &printed); err != nil {
		t.Fatal(err)
	}
	token := "Bearer " + printed.Token
	for path, route := range s.description().Paths {
		if route.Post.Role == "owner" {
			s.wants(403, "not_allowed", "POST", path, "{}", "Authorization", token)
		}
	}
	s.wants(200, "", "POST", "/api/v1/prepare", "{}", "Authorization", token)
	s.wants(403, "not_allowed", "POST", "/quit", "", "Authorization", token)
	s.wants(409, "no_key", "POST", "/session/owner", "", "Authorization", token, "Tieout-Passphrase", "anything")
	if _ = stdin.Close(); c.Wait() != nil {
		t.Error("it did not end cleanly with its input")
	}
}

// The page's types are generated from the description, so the answers are held to it by a validator that is not ours.
func TestAnswersFitTheirDescription(t *testing.T) {
	t.Parallel()
	p := changedPack(t)
	p.write("broken.docx", []byte("not a zip"))
	id := `{"id": "` + p.ok("prepare").Release.ID + `"}`
	figure := `{"figure": "` + p.figure("$3.6m").ID + `"}`
	s := p.serve()
	token, d := s.signIn(), s.description()
	for _, call := range [][2]string{
		{"link"}, {"overview"}, {"projects"}, {"pulse"}, {"folders"}, {"settings"}, {"changes"}, {"check"}, {"figures"}, {"questions"}, {"inbox"},
		{"cells", `{"file": "model.xlsx"}`}, {"text", `{"file": "deck.pptx"}`}, {"why", figure}, {"what_if", `{"cell": "C5", "value": "1"}`},
		{"sheet_pieces", `{"cells": [{"file": "model.xlsx", "sheet": "Regions", "cell": "C5"}]}`},
		{"show", id}, {"approve", id}, {"prepare"}, {"record", id}, {"restore", id}, {"releases"}, {"log"}, {"doctor"},
	} {
		path := "/api/v1/" + call[0]
		described := d.Paths[path].Post.Responses["200"].Content["application/json"].Schema
		described["$defs"] = d.Components.Schemas
		var schema jsonschema.Schema
		var answer any
		encoded, _ := json.Marshal(described)
		if err := json.Unmarshal(encoded, &schema); err != nil {
			t.Fatal(err)
		}
		resolved, err := schema.Resolve(nil)
		if err == nil {
			err = json.Unmarshal(s.wants(200, "", "POST", path, call[1], "Authorization", token), &answer)
		}
		if err == nil {
			err = resolved.Validate(answer)
		}
		if err != nil {
			t.Errorf("%s: %.600s", call[0], err)
		} else if resolved.Validate(map[string]any{}) == nil && call[0] != "show" && call[0] != "approve" && call[0] != "restore" {
			t.Errorf("the description of %s allows anything", call[0])
		}
	}
}
