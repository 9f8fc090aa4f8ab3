// Package tools is what an agent is offered: tools, skills and chat commands.
// The MCP server and the Hermes plugin are both made from it.
//
// A tool is a view of one or more operations, shaped for a model: its first
// sentence says it all, its result is paged, and its refusals say what to send
// instead. It runs with the reader's role or the agent's, whoever calls it, so
// no tool can decide anything.
package tools

//go:generate go run ../setup/generate ../../plugins/hermes

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/ops"
	"github.com/tieout/tieout/internal/problem"
)

// Kits returns all that is offered. After changing one, run: go generate ./internal/tools
func Kits() []Kit {
	return []Kit{
		documentsKit(),
		visualKit(),
		boardKit(),
		roomKit(),
	}
}

// Kit is what is offered for one kind of work.
type Kit struct {
	// Toolset is Hermes' name for its tools. Those that only read are in Toolset+"_ro", for agents that check.
	Toolset string
	Tools   []Tool
	// Skills name folders of plugins/hermes/skills, each with a SKILL.md.
	Skills      []string
	Commands    []Command
	Subcommands []Subcommand
}

// Subcommand is "hermes NAME ...", which runs tieout with Run before the rest of the arguments.
type Subcommand struct {
	Name string   `json:"name"`
	Help string   `json:"help"`
	Run  []string `json:"run"`
}

// Tool is one thing that a model may call.
type Tool struct {
	Name, Description string
	// Role is Reader or Agent.
	Role ops.Role
	// Schema describes its arguments.
	Schema Schema
	run    func(context.Context, *ops.Session, []byte) ([]byte, error)
	// failure words an error as the tool's result.
	failure func(error) []byte
}

// ReadOnly reports whether a checking agent may have the tool.
func (t Tool) ReadOnly() bool { return t.Role == ops.Reader }

// All returns every tool.
func All() (all []Tool) {
	for _, kit := range Kits() {
		all = append(all, kit.Tools...)
	}
	return all
}

// Named returns one tool.
func Named(name string) (Tool, error) {
	var names []string
	for _, t := range All() {
		if t.Name == name {
			return t, nil
		}
		names = append(names, t.Name)
	}
	if i := slices.IndexFunc(DeskKit().Tools, func(t Tool) bool { return t.Name == name }); i >= 0 {
		return DeskKit().Tools[i], nil
	}
	return Tool{}, problem.New("no_tool", "there is no tool %q", name).WithHint("use one of: %s", strings.Join(names, ", "))
}

// tool declares a tool. The fields of In are its arguments: see [schemaOf]. If In
// embeds [InProject], run is given a session in that project; if it embeds [Paging],
// pages shrink until the result fits.
func tool[In any](name string, role ops.Role, description string, run func(context.Context, *ops.Session, *In) (any, error)) Tool {
	schema := schemaOf[In]()
	return Tool{name, description, role, schema, func(ctx context.Context, s *ops.Session, arguments []byte) ([]byte, error) {
		in := new(In)
		if err := decode(name, schema, arguments, in); err != nil {
			return nil, err
		}
		if named, ok := any(in).(interface{ project() string }); ok {
			if err := enter(ctx, s, named.project()); err != nil {
				return nil, err
			}
		}
		out, err := run(ctx, s, in)
		if problem.Code(err) == "no_project" {
			err = withKnownProjects(ctx, s, err)
		}
		if err != nil {
			return nil, err
		}
		pages, _ := any(in).(shrinker)
		return encodeWithin(out, pages)
	}, Failure}
}

// Call runs the tool and returns its result as a JSON object. A failure is one too: {"error": {"code", "message", "hint"}}.
func (t Tool) Call(ctx context.Context, caller ops.Session, arguments []byte) (result []byte, ok bool) {
	result, err := t.run(ctx, limited(caller, t.Role), arguments)
	if err != nil {
		return t.failure(err), false
	}
	return result, true
}

// limited returns a session that can do no more than role or an agent may, and holds no secret.
func limited(s ops.Session, role ops.Role) *ops.Session {
	s.Role, s.Secrets = min(s.Role, role, ops.Agent), ops.Secrets{}
	return &s
}

// Failure words an error for a model, as JSON.
func Failure(err error) []byte {
	const longest = 4000
	failure := problem.From(err)
	failure.Message, failure.Hint = clip(failure.Message, longest), clip(forModel(failure.Hint), longest)
	encoded, _ := encode(map[string]any{"error": failure}) // strings always encode
	return encoded
}

func decode(name string, schema Schema, arguments []byte, into any) error {
	refuse := func(format string, args ...any) error {
		return problem.New("bad_input", format, args...).WithHint("%s takes: %s", name, schema.summary())
	}
	var given map[string]json.RawMessage
	if len(bytes.TrimSpace(arguments)) > 0 && json.Unmarshal(arguments, &given) != nil {
		return refuse("the arguments are not a JSON object")
	}
	// Models send null for an argument that they mean to leave out.
	maps.DeleteFunc(given, func(_ string, value json.RawMessage) bool { return string(value) == "null" })
	for _, key := range slices.Sorted(maps.Keys(given)) {
		if _, known := schema.Properties[key]; !known {
			return refuse("there is no argument %q", key)
		}
	}
	for _, key := range schema.Required {
		if given[key] == nil {
			return refuse("%q is missing", key)
		}
	}
	if len(given) == 0 {
		return nil
	}
	decoder := json.NewDecoder(bytes.NewReader(arguments))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return refuse("%q cannot be a JSON %s", wrong.Field[strings.LastIndex(wrong.Field, ".")+1:], wrong.Value)
	}
	if err != nil {
		return refuse("the arguments are not valid: %s", strings.TrimPrefix(err.Error(), "json: "))
	}
	return nil
}
