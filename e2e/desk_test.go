package e2e

import (
	"bufio"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
)

// contractRoutes are the routes of the DeskRPG plugin 0.16.0. Under each prefix, a line is methods and then paths.
var contractRoutes = sync.OnceValue(func() (routes []string) {
	for prefix, lines := range map[string]string{
		"/deskrpg": `GET /info /events /artifacts /artifacts/{} /artifacts/{}/versions/{}/content
			GET,POST /profiles
			POST /worker-plugin /events/handoff /artifacts/{}/versions /artifacts/{}/rework
			POST /card-proposals/{}/resolve /card-proposals/{}/unresolve /card-proposals/{}/task
			DELETE /profiles/{} /artifacts/{}`,
		"/deskrpg/kanban": `GET /board /attachments /tasks/{}/log /runs /tasks/{}/blackboard /profiles
			GET,POST /boards /tasks/{}/attachments
			PATCH /boards/{}
			POST /tasks /tasks/{}/comments /dispatch /swarm /tasks/{}/{}
			GET,PATCH,DELETE /tasks/{}
			GET,DELETE /attachments/{}
			GET,POST,DELETE /links
			GET,PUT /orchestration`,
		"/p/{}/deskrpg": `GET,PUT /identity /config /skills/{}/file
			GET /catalog /toolsets /toolsets/{}/providers /oauth/{}/sessions/{} /skills/{} /skills/archive /learning/graph
			GET /skills/hub/search /skills/hub/preview /skills/hub/installs/{} /curator /curator/runs/{}
			GET /cron/jobs/{}/runs /cron/delivery-targets /cron/blueprints
			PUT /toolsets/{}/provider /skills/{}/enabled /skills/enabled /skills/{}/pinned /curator/paused
			PUT,DELETE /provider-keys/{}
			POST /oauth/{}/start /skills/{}/archive /skills/archive/{}/restore /skills/hub/installs /skills/hub/uninstall /skills/hub/update
			POST /curator/runs /cron/jobs/{}/pause /cron/jobs/{}/resume /cron/jobs/{}/run /cron/blueprints/instantiate
			DELETE /oauth/sessions/{} /oauth/{} /skills/archive/{}
			GET,POST /skills /cron/jobs
			GET,PUT,DELETE /learning/node /cron/jobs/{}`,
	} {
		for line := range strings.Lines(lines) {
			words := strings.Fields(line)
			for method := range strings.SplitSeq(words[0], ",") {
				for _, path := range words[1:] {
					routes = append(routes, method+" "+prefix+path)
				}
			}
		}
	}
	slices.Sort(routes)
	return routes
})

func TestDeskServesTheWholeContract(t *testing.T) {
	t.Parallel()
	info := sharedDesk(t).call("GET /deskrpg/info", nil).is(200).has("plugin", "deskrpg", "version", "0.16.0", "dashboard_url", "null")
	served := regexp.MustCompile(`\{\w+\}`).ReplaceAllString(info.text("routes"), "{}")
	if len(contractRoutes()) != 94 {
		t.Errorf("the contract has 94 routes, not %d", len(contractRoutes()))
	}
	for _, route := range contractRoutes() {
		if !strings.Contains(served, `"`+route+`"`) {
			t.Errorf("%s is not served", route)
		}
	}
	for capability := range strings.FieldsSeq(`kanban cron events swarm artifacts profile_toolsets profile_skills profile_clone profile_provider_keys
		profile_oauth profile_tool_providers kanban_views initial_status card_proposals worker_plugin kanban_attachment_list kanban_review_policy_v1
		event_cursor_handoff profile_skill_admin swarm_review_policy`) {
		if !strings.Contains(info.text("capabilities"), `"`+capability+`"`) {
			t.Errorf("%s is not advertised", capability)
		}
	}
}

func TestDeskRefusesEveryRouteWithoutItsOwnKey(t *testing.T) {
	t.Parallel()
	d := sharedDesk(t)
	forwarded := []string{"GET /v1/models", "POST /v1/runs", "GET /api/jobs", "GET /health/detailed", "GET /p/{}/api/sessions", "POST /p/{}/v1/runs"}
	for _, route := range slices.Concat(contractRoutes(), forwarded) {
		for _, profile := range []string{"ada", "default"} {
			request, right := strings.ReplaceAll(strings.Replace(route, "/p/{}", "/p/"+profile, 1), "{}", "x"), deskKeys["default"]
			if strings.Contains(request, "/p/ada/") {
				right = deskKeys["ada"]
			}
			wrong := []string{"", "Bearer ", right, "Bearer " + right + "x", "Bearer " + right[:len(right)-1]}
			for _, key := range deskKeys {
				if key != right {
					wrong = append(wrong, "Bearer "+key)
				}
			}
			for _, header := range wrong {
				d.call(request, "{}", "Authorization", header).is(401).has("error.code", "gateway_auth_failed", "error.type", "gateway_auth_error")
			}
		}
	}

	const request = "GET /p/keyed/deskrpg/config"
	d.call(request, nil).refused(404, "Unknown or unconfigured profile")
	for env, status := range map[string]int{"": 401, "API_SERVER_KEY=short\n": 401, "API_SERVER_KEY=" + deskKeys["default"] + "\n": 401, "API_SERVER_KEY=long-enough-0123456789\r\n": 200} {
		d.write("keyed", ".env", env)
		d.call(request, nil).is(status)
	}
}

func TestDeskRefusesEveryRouteWithAnotherMethodOrProfile(t *testing.T) {
	t.Parallel()
	d := sharedDesk(t)
	for _, route := range contractRoutes() {
		method, path, _ := strings.Cut(route, " ")
		of := func(profile string) string {
			return strings.ReplaceAll(strings.Replace(path, "/p/{}", "/p/"+profile, 1), "{}", "x")
		}
		d.call("OPTIONS "+of("ada"), nil).refused(405, "method_not_allowed")
		for _, profile := range []string{"nobody", "ADA", ".ada"} {
			if strings.HasPrefix(path, "/p/") {
				d.call(method+" "+of(profile), "{}", "Authorization", "Bearer "+deskKeys["ada"]).refused(404, "Unknown or unconfigured profile")
			}
		}
	}
}

// files lists Hermes' root, with what each file holds. It leaves out tieout's own stores, which the server opens as it starts.
func (d *desk) files() string {
	d.t.Helper()
	var list strings.Builder
	root := os.DirFS(d.path("default"))
	if err := fs.WalkDir(root, ".", func(name string, _ fs.DirEntry, err error) error {
		if name == "deskrpg" {
			return fs.SkipDir
		}
		data, _ := fs.ReadFile(root, name) // a folder has none
		fmt.Fprintf(&list, "%s %x\n", name, sha256.Sum256(data))
		return err
	}); err != nil {
		d.t.Fatal(err)
	}
	return list.String()
}

// These routes refuse no input. What can be wrong is the method, or the profile of a key that the app still holds.
func TestDeskRefusesRoutesWithoutInputAndChangesNothing(t *testing.T) {
	t.Parallel()
	d := newDesk(t, startModel(t).url)
	d.start()
	changesNothing := func(requests func()) {
		t.Helper()
		before := d.files()
		if requests(); d.files() != before {
			t.Errorf("refusals changed\n%s\nto\n%s", before, d.files())
		}
	}
	changesNothing(func() {
		for _, path := range []string{"/info", "/profiles", "/kanban/boards", "/kanban/profiles"} {
			for _, method := range []string{"PUT", "DELETE"} {
				d.call(method+" /deskrpg"+path+"?confirm=ada", deskBody{"name": "ada", "slug": "ada"}).refused(405, "method_not_allowed")
			}
		}
	})
	isNotServed := func(profile string) {
		t.Helper()
		changesNothing(func() {
			for _, route := range []string{"GET /identity", "GET /catalog", "GET /skills/archive", "GET /skills/hub/search?q=ledger", "GET /curator",
				"GET /learning/graph?includeMemory=1", "GET /cron/delivery-targets", "GET /cron/blueprints", "DELETE /oauth/sessions/x"} {
				d.call(strings.Replace(route, " ", " /p/"+profile+"/deskrpg", 1), nil, "Authorization", "Bearer "+deskKeys[profile]).refused(404, "Unknown or unconfigured profile")
			}
		})
	}
	d.call("GET /p/ada/deskrpg/identity", nil).is(200)
	if err := os.RemoveAll(d.path("ada")); err != nil {
		t.Fatal(err)
	}
	isNotServed("ada") // Hermes' code would make the folder again
	d.call("GET /p/bob/deskrpg/identity", nil).is(200)
	d.write("default", "config.yaml", "gateway: {multiplex_profiles: false}\n")
	isNotServed("bob")
}

func TestDeskSaysWhatIsWrongAtItsStart(t *testing.T) {
	t.Parallel()
	d := newDesk(t, startModel(t).url)
	d.write("cy", ".env", d.read("ada", ".env"))
	d.write("di", ".env", d.read("default", ".env"))
	d.write("default", "config.yaml", "gateway:\n\tmultiplex_profiles: true\n")
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	c := exec.CommandContext(ctx, binary, "desk", "serve", "--listen", strings.TrimPrefix(d.upstream, "http://"))
	c.Env = d.env
	said, err := c.CombinedOutput()
	if err == nil || ctx.Err() != nil {
		t.Errorf("it served at the address that it forwards to: %v", err)
	}
	d.holds("what it said", string(said), "is the address of Hermes' own API server", "two profiles have one key", "ada, cy", "a copy of the owner's key", "config.yaml cannot be read",
		"!bob", "!"+deskKeys["ada"], "!"+deskKeys["default"])
}

func TestDeskRefusesOddPathsAndLargeBodies(t *testing.T) {
	t.Parallel()
	d := sharedDesk(t)
	for _, path := range []string{"/p/ada/../bob/deskrpg/config", "/p/ada/%2e%2e/%2e%2e/deskrpg/profiles", "/p/ada/deskrpg/skills/..%2F..%2F.env", "/p/ada//deskrpg/config", "/deskrpg/none", "/p/ada/deskrpg/profiles"} {
		d.call("GET "+path, nil).refused(404, "not_found")
	}
	d.call("PATCH /deskrpg/info", nil).refused(405, "method_not_allowed")
	d.call("PUT /p/ada/deskrpg/identity", `{"body": "`+strings.Repeat("x", 10_000_000)+`"}`, "Expect", "100-continue").refused(413, "payload_too_large")
	d.call("GET /health", nil, "Authorization", "").refused(502, "gateway_unreachable")
}

// haltingModel streams its first words, and the rest only when it is let go. It answers only an agent with some persona.
func haltingModel(t *testing.T, persona string) (url string, letGo chan struct{}) {
	letGo = make(chan struct{})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); !strings.Contains(string(body), `"stream":true`) || !strings.Contains(string(body), persona) {
			http.NotFound(w, r)
			return
		}
		const chunk = `data: {"id": "x", "object": "chat.completion.chunk", "model": "scripted", "choices": [{"index": 0, "delta": {"content": %q}, "finish_reason": %s}]}` + "\n\n"
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprintf(w, chunk, "Early words. ", "null")
		_ = http.NewResponseController(w).Flush()
		select {
		case <-letGo:
			fmt.Fprintf(w, chunk+"data: [DONE]\n\n", "Late words.", `"stop"`)
		case <-t.Context().Done():
		}
	}))
	t.Cleanup(server.Close)
	return server.URL + "/v1", letGo
}

func TestDeskForwardsChatsAndKeepsProfilesApart(t *testing.T) {
	t.Parallel()
	model, letGo := haltingModel(t, "You are Ada, who counts.")
	d := newDesk(t, model)
	d.write("ada", "config.yaml", d.read("ada", "config.yaml")+"platform_toolsets: {api_server: [todo]}\n")
	d.start()
	d.startGateway()
	d.call("PUT /p/ada/deskrpg/identity", deskBody{"body": "You are Ada, who counts.", "ifRevision": d.call("GET /p/ada/deskrpg/identity", nil).text("revision")}).is(200)

	d.call("GET /health", nil, "Authorization", "").is(200).has("platform", "hermes-agent")
	d.call("GET /p/ada/health", nil, "Authorization", "").is(200)
	d.call("GET /v1/models", nil).is(200).has("data.#", "1")
	d.call("GET /p/ada/v1/models", nil).is(200).has("data.0.id", "ada")
	session := "/api/sessions/" + d.call("POST /p/ada/api/sessions", deskBody{"title": "Ada's own"}).is(201).text("session.id")
	d.call("GET /p/ada"+session, nil).is(200)
	d.call("GET /p/bob"+session, nil).is(404)
	d.holds("the owner's list", string(d.call("GET /api/sessions", nil).is(200).body), "!Ada's own")

	// The model sends nothing more until its first words have come all the way through.
	response := d.open("POST /p/ada"+session+"/chat/stream", deskBody{"message": "Hello"})
	defer response.Body.Close()
	stream := bufio.NewReader(response.Body)
	for seen := ""; !strings.Contains(seen, "Early words"); {
		line, err := stream.ReadString('\n')
		if seen += line; err != nil {
			t.Fatalf("the stream ended (%v) after:\n%s", err, seen)
		}
	}
	close(letGo)
	rest, _ := io.ReadAll(stream)
	d.holds("the rest of the stream", string(rest), "Late words.")

	run := "/v1/runs/" + d.call("POST /p/ada/v1/runs", deskBody{"input": "Hello"}).is(202).text("run_id")
	d.holds("the run's events", string(d.call("GET /p/ada"+run+"/events", nil).is(200).body), "Late words.")
	d.call("GET /p/ada"+run, nil).is(200)
	for _, request := range []string{"GET /p/bob" + run, "POST /p/bob" + run + "/stop", "GET /p/bob/health/detailed", "GET /p/bob/v1/responses/x", "GET /p/bob/p/ada/api/sessions"} {
		d.call(request, nil).is(404)
	}
	d.call("POST /p/bob/v1/runs", deskBody{"input": "x", "previous_response_id": "x"}).is(404)
	// Hermes must read the body as it was checked. In the charset named here, it would find an input.
	d.call("POST /p/bob/v1/runs", `{"+AGk-nput": "x"}`, "Content-Type", "application/json; charset=utf-7").is(400)
}

// The stand-in answers as Hermes 0.19.0 does when it was started without multiplexing: it ignores the prefix.
func TestDeskNeverLetsAProfileSpeakAsTheOwner(t *testing.T) {
	t.Parallel()
	gateway := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, `{"as": "the owner"}`) }))
	defer gateway.Close()
	d := newDesk(t, startModel(t).url)
	d.write("default", ".env", d.read("default", ".env")+"API_SERVER_PORT="+gateway.URL[strings.LastIndex(gateway.URL, ":")+1:]+"\n")
	d.start()
	d.call("GET /p/ada/api/sessions", nil).refused(404, "Unknown or unconfigured profile")
	d.call("GET /p/ada/deskrpg/config", nil).is(200)

	d.write("default", "config.yaml", "timezone: Asia/Seoul\ndashboard: {public_url: 'https://hermes.example/'}\n")
	d.call("GET /deskrpg/info", nil).is(200).has("timezone", "Asia/Seoul", "dashboard_url", "https://hermes.example")
	d.call("GET /p/default/api/sessions", nil).is(200).has("as", "the owner")
	for _, key := range deskKeys {
		d.call("GET /p/ada/deskrpg/config", nil, "Authorization", "Bearer "+key).refused(404, "Unknown or unconfigured profile")
	}
}
