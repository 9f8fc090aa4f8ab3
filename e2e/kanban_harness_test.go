package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"mime/multipart"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/tieout/tieout/internal/testenv"
)

type wireBody = map[string]any

// deskBoard is one test's board on a desk, with Hermes' own code at hand.
type deskBoard struct {
	*desk
	slug    string
	console func(request any) string
}

func (d *desk) startConsole() func(request any) string {
	c := exec.Command(testenv.HermesPython(d.t), agentScript(d.t, "kanban_console.py"))
	c.Dir, c.Env = d.home, d.env
	return (&account{t: d.t}).dialogue(c)
}

func newDeskBoard(t *testing.T, d *desk, console func(any) string, slug string) *deskBoard {
	t.Helper()
	b := &deskBoard{&desk{d.deskSite, t}, slug, console}
	b.call("POST /deskrpg/kanban/boards", wireBody{"slug": slug, "name": slug}).is(201)
	// Hermes 0.19.0 reports "torn-extend" if a board's file is growing while another process uses it. With free pages
	// to spare it never grows, whatever the timing.
	const spare = 1_000_000
	file := "kanban/boards/" + slug + "/kanban.db"
	b.sql(file, fmt.Sprintf("CREATE TABLE spare AS SELECT zeroblob(%d); DROP TABLE spare; PRAGMA wal_checkpoint(TRUNCATE); SELECT 1", spare))
	if info, err := os.Stat(b.path("default", file)); err != nil || info.Size() < spare {
		t.Fatalf("the board's file was not lengthened (%v)", err)
	}
	return b
}

// k makes a request such as "GET /tasks/t_1" of the board.
func (b *deskBoard) k(request string, body any, headers ...string) deskReply {
	b.t.Helper()
	joint := "?"
	if strings.Contains(request, "?") {
		joint = "&"
	}
	return b.call(strings.Replace(request, " ", " /deskrpg/kanban", 1)+joint+"board="+b.slug, body, headers...)
}

// add makes a card. Its other fields are names and values in turn.
func (b *deskBoard) add(title string, fields ...any) string {
	b.t.Helper()
	card := wireBody{"title": title}
	for i := 0; i < len(fields); i += 2 {
		card[fields[i].(string)] = fields[i+1]
	}
	return b.k("POST /tasks", card).is(201).text("task.id")
}

func (b *deskBoard) card(id string) deskReply {
	b.t.Helper()
	return b.k("GET /tasks/"+id, nil).is(200)
}

func (b *deskBoard) move(id, status string) deskReply {
	b.t.Helper()
	return b.k("PATCH /tasks/"+id, wireBody{"status": status})
}

func (b *deskBoard) act(id, action string, body any) deskReply {
	b.t.Helper()
	return b.k("POST /tasks/"+id+"/"+action, body)
}

// comments returns all that has been said on a card.
func (b *deskBoard) comments(id string) string {
	b.t.Helper()
	var said strings.Builder
	for _, c := range b.card(id).get("comments").([]any) {
		fmt.Fprintf(&said, "%s: %s\n", c.(wireBody)["author"], c.(wireBody)["body"])
	}
	return said.String()
}

func (b *deskBoard) reaches(id, path, want string) deskReply {
	b.t.Helper()
	b.until(path+" is "+want, func() bool { return b.card(id).text(path) == want })
	return b.card(id)
}

func (b *deskBoard) asReply(what, printed string) deskReply {
	return deskReply{t: b.t, request: what, status: 200, body: []byte(printed)}
}

// native runs what "hermes kanban" would, on the board.
func (b *deskBoard) native(command string) deskReply {
	b.t.Helper()
	return b.asReply("hermes kanban "+command, b.console(wireBody{"kanban": "--board " + b.slug + " " + command}))
}

// readBack runs the hermes program itself, which costs half a second, on the board.
func (b *deskBoard) readBack(args ...string) deskReply {
	b.t.Helper()
	return b.asReply(fmt.Sprint("hermes kanban ", args), b.hermes(slices.Concat([]string{"kanban", "--board", b.slug}, args, []string{"--json"})...))
}

func formWith(part, name, content string) (body []byte, header, contentType string) {
	var form bytes.Buffer
	writer := multipart.NewWriter(&form)
	file, _ := writer.CreateFormFile(part, name)
	_, _ = file.Write([]byte(content))
	writer.Close()
	return form.Bytes(), "Content-Type", writer.FormDataContentType()
}

func (b *deskBoard) upload(id, name, content string) deskReply {
	b.t.Helper()
	body, header, contentType := formWith("file", name, content)
	return b.k("POST /tasks/"+id+"/attachments", body, header, contentType)
}

// events reads the stream to its end, in pages, and moves the cursor.
func (b *deskBoard) events(cursor *string, query string) (all []deskReply) {
	b.t.Helper()
	for more := true; more; {
		page := b.call("GET /deskrpg/events?board="+b.slug+"&cursor="+url.QueryEscape(*cursor)+query, nil).is(200)
		for i := range page.get("events.#").(int) {
			all = append(all, b.asReply("an event", page.text(fmt.Sprint("events.", i))))
		}
		*cursor, more = page.text("cursor"), page.get("has_more").(bool)
	}
	return all
}

// eventWords names each event by its kind, and a change of status by where it goes.
func eventWords(events []deskReply) string {
	var words []string
	for _, e := range events {
		if e.text("kind") == "task.status" {
			words = append(words, "to:"+e.text("payload.to"))
		} else {
			words = append(words, e.text("kind"))
		}
	}
	return strings.Join(words, " ")
}

func (b *deskBoard) wantText(got string, wants ...string) {
	b.t.Helper()
	for _, want := range wants {
		if !strings.Contains(got, want) {
			b.t.Errorf("%q is not in:\n%s", want, got)
		}
	}
}

// deskAgent runs the binary as the plugin does for one agent. The real plugin is in the story test.
type deskAgent struct {
	*deskBoard
	session string
	extra   []string
}

func (b *deskBoard) chatAgent(profile, session string, env ...string) deskAgent {
	return deskAgent{b, session, append(env, "TIEOUT_HERMES_HOME="+b.path(profile), "TIEOUT_HERMES_SESSION="+session)}
}

// claim starts a run of a card without starting Hermes, and returns its worker.
func (b *deskBoard) claim(id string) deskAgent {
	b.t.Helper()
	b.native("claim " + id)
	c := b.card(id).has("task.status", "running")
	run := c.text("runs.status=running.id")
	return b.chatAgent(c.text("task.assignee"), id+"-"+run, "HERMES_KANBAN_TASK="+id, "HERMES_KANBAN_BOARD="+b.slug, "HERMES_KANBAN_RUN_ID="+run)
}

func (a deskAgent) send(message any, args ...string) deskReply {
	a.t.Helper()
	input, _ := json.Marshal(message)
	c := exec.Command(binary, args...)
	var said bytes.Buffer
	c.Dir, c.Env, c.Stdin, c.Stderr = a.home, slices.Concat(a.env, a.extra), bytes.NewReader(input), &said
	out, err := c.Output()
	if err != nil {
		a.t.Fatalf("%v: %v\n%s", args, err, &said)
	}
	return a.asReply(fmt.Sprint(args, " saying ", &said), string(out))
}

func (a deskAgent) tool(name string, args wireBody) deskReply {
	a.t.Helper()
	return a.send(args, "agent", "call", name)
}

func (a deskAgent) hook(name, tool string, args, extra wireBody) deskReply {
	a.t.Helper()
	return a.send(wireBody{"hook_event_name": name, "tool_name": tool, "tool_input": args, "session_id": a.session, "cwd": a.home, "extra": extra}, "hook", "hermes")
}

// tries returns what the agent is told in place of a tool's running, or "null" if it may run.
func (a deskAgent) tries(tool string, args wireBody) string {
	a.t.Helper()
	return a.hook("pre_tool_call", tool, args, nil).text("message")
}
