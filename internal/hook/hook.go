// Package hook is the way in for an agent's host. It reads one event in the
// host's own JSON, hands it to ops in terms that are the same for every host,
// and writes the host's own answer. It decides nothing.
package hook

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"strings"
	"sync/atomic"
	"time"

	"github.com/tieout/tieout/internal/ops"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/task"
)

// maxEvent is the most bytes that one event may have.
const maxEvent = 64 << 20

// host translates for one program. An event without a Moment is one that tieout has no use for.
type host interface {
	event() ops.Event
	// answer returns nil where the host is to carry on.
	answer(ops.Event, ops.Response) any
}

// Hosts are the names that Run accepts.
func Hosts() []string { return []string{"hermes", "claude"} }

// Run handles the one event in stdin. It fails only if it has no answer: hosts
// ignore the answer of a hook that fails, so a step's failure goes to their log.
func Run(ctx context.Context, s *ops.Session, name string, stdin io.Reader, stdout, log io.Writer) error {
	h, err := read(name, stdin)
	if err != nil {
		return err
	}
	event := h.event()
	if event.Moment == "" {
		return nil
	}
	event.Host = name
	desk := task.FindAgent(s)
	var finished atomic.Bool
	response, failure := withinLimits(ctx, patience, event, func(ctx context.Context) (ops.Response, error) {
		response, err := ops.HandleEvent(ctx, s, event)
		err = errors.Join(err, desk.Handle(ctx, event, &response))
		finished.Store(true)
		return response, err
	})
	if failure != nil && !finished.Load() {
		response.Block = cmp.Or(response.Block, desk.Unchecked(event, failure))
	}
	if failure != nil {
		_, _ = fmt.Fprintln(log, "tieout:", failure) // there is nowhere else to say it
	}
	if answer := h.answer(event, response); answer != nil {
		encoder := json.NewEncoder(stdout)
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(answer); err != nil {
			return fmt.Errorf("cannot answer %s: %w", name, err)
		}
	}
	return nil
}

// patience is how long an event may take. It is less than any host waits, since a host that gives up lets the tool run.
const patience = 20 * time.Second

// withinLimits answers for a handler that crashes or takes too long.
func withinLimits(ctx context.Context, limit time.Duration, event ops.Event, handle func(context.Context) (ops.Response, error)) (ops.Response, error) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	type result struct {
		response ops.Response
		err      error
	}
	done := make(chan result, 1)
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				err := fmt.Errorf("it has a fault (%v)", cause)
				done <- result{ops.Unchecked(event, err), fmt.Errorf("%w\n%s", err, debug.Stack())}
			}
		}()
		response, err := handle(ctx)
		done <- result{response, err}
	}()
	select {
	case r := <-done:
		return r.response, r.err
	case <-ctx.Done():
		err := fmt.Errorf("it took more than %v", limit)
		return ops.Unchecked(event, err), err
	}
}

func read(name string, stdin io.Reader) (host, error) {
	var h host
	switch name {
	case "hermes":
		h = &hermes{}
	case "claude":
		h = &claude{}
	default:
		return nil, problem.New("unknown_host", "there are no hooks for %q", name).WithHint("name one of: %s", strings.Join(Hosts(), ", "))
	}
	if err := json.NewDecoder(io.LimitReader(stdin, maxEvent)).Decode(h); err != nil {
		return nil, problem.New("bad_input", "standard input is not an event of %s in JSON, of at most %d MB: %w", name, maxEvent>>20, err).
			WithHint("this command is for the agent's host to call; to install it, run: tieout setup %s", name)
	}
	return h, nil
}

// text is a JSON string's text, or any other value's JSON. Hosts pass on what
// a model or a plugin gave them, so no field's type can be relied on.
type text string

func (t *text) UnmarshalJSON(data []byte) error {
	if data[0] == '"' || string(data) == "null" {
		return json.Unmarshal(data, (*string)(t))
	}
	*t = text(data)
	return nil
}

// arguments reads a tool's input, and gives nothing for one that is no object.
func arguments(input json.RawMessage) map[string]text {
	var all map[string]text
	_ = json.Unmarshal(input, &all)
	return all
}

// present returns those of the values that are not empty.
func present(values ...text) []string {
	var all []string
	for _, value := range values {
		if value != "" {
			all = append(all, string(value))
		}
	}
	return all
}

func first(values ...text) string { return append(present(values...), "")[0] }

func lines(all []string) string { return strings.Join(all, "\n") }

// isOwn recognises tieout's tools, as a plugin's or through MCP.
func isOwn(tool string) bool {
	return strings.HasPrefix(tool, "tieout_") || strings.HasPrefix(tool, "syw_") || strings.HasPrefix(tool, "mcp__tieout__")
}
