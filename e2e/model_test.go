package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
)

// move is what a scripted model does when it is asked: call tools, all at once, or else reply.
type move struct {
	calls []toolCall
	reply string
}

type toolCall struct {
	name string
	args map[string]any
}

// turn chooses a move, given the results of the tools so far.
type turn func(results []string) move

// calling is a turn that calls one tool. Its arguments are names and values in turn.
func calling(tool string, args ...any) turn {
	call := toolCall{tool, map[string]any{}}
	for i := 0; i < len(args); i += 2 {
		call.args[args[i].(string)] = args[i+1]
	}
	return func([]string) move { return move{calls: []toolCall{call}} }
}

func replying(text string) turn { return func([]string) move { return move{reply: text} } }

// scriptedModel speaks OpenAI's chat API on loopback, and plays its turns in order. After the last it says "Done."
type scriptedModel struct {
	url string

	lock   sync.Mutex
	script []turn
	calls  int
	seen   transcript
	// answered are the ids of the calls whose results are in seen.
	answered map[string]bool
}

// transcript is what the model was sent.
type transcript struct {
	// results are those of the tools, in order, and tools the names of those on offer.
	results, tools []string
	// requests are the bodies of the requests, and reply what the user was shown at the end.
	requests []string
	reply    string
}

func startModel(t *testing.T) *scriptedModel { return startModelFor(t.Cleanup) }

func startModelFor(cleanup func(func())) *scriptedModel {
	m := &scriptedModel{answered: map[string]bool{}}
	routes := http.NewServeMux()
	routes.HandleFunc("GET /v1/models", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `{"data": [{"id": "scripted", "context_length": 200000}]}`)
	})
	routes.HandleFunc("POST /v1/chat/completions", m.complete)
	server := httptest.NewServer(routes)
	cleanup(server.Close)
	m.url = server.URL + "/v1"
	return m
}

// play starts a script afresh.
func (m *scriptedModel) play(script ...turn) {
	m.lock.Lock()
	defer m.lock.Unlock()
	m.script, m.seen, m.answered = script, transcript{}, map[string]bool{}
}

// played returns what the model was sent, and how many turns it did not get to.
func (m *scriptedModel) played() (transcript, int) {
	m.lock.Lock()
	defer m.lock.Unlock()
	return m.seen, len(m.script)
}

type chatRequest struct {
	Stream   bool
	Tools    []struct{ Function struct{ Name string } }
	Messages []struct {
		Role    string
		Content any
		Call    string `json:"tool_call_id"`
	}
}

func (m *scriptedModel) next(request chatRequest, body []byte) move {
	if len(request.Tools) == 0 { // a side job, such as a title
		return move{reply: "Scripted"}
	}
	m.seen.requests, m.seen.tools = append(m.seen.requests, string(body)), nil
	for _, tool := range request.Tools {
		m.seen.tools = append(m.seen.tools, tool.Function.Name)
	}
	for _, message := range request.Messages {
		if message.Role == "tool" && !m.answered[message.Call] {
			m.answered[message.Call], m.seen.results = true, append(m.seen.results, fmt.Sprint(message.Content))
		}
	}
	if len(m.script) == 0 {
		return move{reply: "Done."}
	}
	now := m.script[0]
	m.script = m.script[1:]
	return now(m.seen.results)
}

func (m *scriptedModel) complete(w http.ResponseWriter, r *http.Request) {
	m.lock.Lock()
	defer m.lock.Unlock()
	body, _ := io.ReadAll(r.Body)
	var request chatRequest
	if err := json.Unmarshal(body, &request); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	type object = map[string]any
	chosen := m.next(request, body)
	message, finish := object{"role": "assistant", "content": chosen.reply}, "stop"
	var calls []object
	for i, call := range chosen.calls {
		m.calls++
		arguments, _ := json.Marshal(call.args)
		calls = append(calls, object{"index": i, "id": fmt.Sprint("call_", m.calls), "type": "function", "function": object{"name": call.name, "arguments": string(arguments)}})
		message["tool_calls"], finish = calls, "tool_calls"
	}
	completion := func(kind string, choice object) []byte {
		choice["index"] = 0
		encoded, _ := json.Marshal(object{
			"id": "scripted", "object": kind, "created": 1, "model": "scripted", "choices": []object{choice},
			"usage": object{"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2},
		})
		return encoded
	}
	if !request.Stream {
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(completion("chat.completion", object{"message": message, "finish_reason": finish}))
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	_, _ = fmt.Fprintf(w, "data: %s\n\ndata: %s\n\ndata: [DONE]\n\n",
		completion("chat.completion.chunk", object{"delta": message}), completion("chat.completion.chunk", object{"delta": object{}, "finish_reason": finish}))
}
