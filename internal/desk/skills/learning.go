package skills

import (
	"cmp"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tieout/tieout/internal/desk/wire"
	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/hermes"
)

func (s service) graph(r *wire.Request) (any, error) {
	var graph struct {
		Nodes  []wire.Object   `json:"nodes"`
		Edges  []wire.Object   `json:"edges"`
		Memory json.RawMessage `json:"memory,omitempty"`
		Stats  wire.Object     `json:"stats"`
	}
	err := s.call(r, "skills.graph", nil, &graph)
	if !r.QueryBool("includeMemory") {
		graph.Nodes = slices.DeleteFunc(graph.Nodes, func(node wire.Object) bool { return node["kind"] != "skill" })
		shown := map[any]bool{}
		for _, node := range graph.Nodes {
			shown[node["id"]] = true
		}
		graph.Edges = slices.DeleteFunc(graph.Edges, func(edge wire.Object) bool { return !shown[edge["source"]] || !shown[edge["target"]] })
		graph.Memory, graph.Stats = nil, wire.Object{"skill_nodes": len(graph.Nodes)}
	}
	return graph, err
}

// node is a skill, or else an entry in one of the two files of memory.
type node struct {
	id, kind, content string
	skill             skill
	file              string
	index             int
}

func (s service) node(r *wire.Request, id string) (node, error) {
	if place, isMemory := strings.CutPrefix(id, "memory:"); isMemory {
		return s.memoryNode(r, id, place)
	} else if id == "" || strings.ContainsAny(id, `/\`) {
		return node{}, wire.BadRequest("invalid_node_id", id)
	}
	all, err := s.all(r)
	k, found := named(all, id)
	if !found {
		return node{}, cmp.Or(err, error(wire.NotFound("node_not_found", id)))
	}
	text, err := k.read(mainFile)
	return node{id: id, kind: "skill", content: text, skill: k}, err
}

// memoryNode finds "memory:3" or "profile:7". The number runs on from the first file into the second.
func (s service) memoryNode(r *wire.Request, id, place string) (node, error) {
	source, number, _ := strings.Cut(place, ":")
	index, err := strconv.Atoi(number)
	if err != nil || index < 0 || source != "memory" && source != "profile" {
		return node{}, wire.BadRequest("invalid_node_id", id)
	}
	file := "MEMORY.md"
	var entries []string
	if err = s.call(r, "skills.memories", hermes.Args{"file": file}, &entries); err == nil && source == "profile" {
		file, index = "USER.md", index-len(entries)
		err = s.call(r, "skills.memories", hermes.Args{"file": file}, &entries)
	}
	if err != nil || index < 0 || index >= len(entries) {
		return node{}, cmp.Or(err, error(wire.NotFound("node_not_found", id)))
	}
	return node{id: id, kind: "memory", content: entries[index], file: file, index: index}, nil
}

func (s service) readNode(r *wire.Request) (any, error) {
	n, err := s.node(r, r.Query("id"))
	return wire.Object{"id": n.id, "kind": n.kind, "content": n.content, "hash": hash(n.content)}, err
}

// seenNode returns the node that a request would change, if it is still as the person saw it. A memory's id moves to
// another entry whenever one before it goes.
func (s service) seenNode(r *wire.Request, f *wire.Fields) (node, error) {
	id, base := f.Text("id"), f.Text("baseHash")
	if err := f.Err(); err != nil {
		return node{}, err
	}
	n, err := s.node(r, id)
	if err == nil && hash(n.content) != base {
		err = wire.Conflict("node_changed", id)
	}
	return n, err
}

func (s service) replaceMemory(r *wire.Request, n node, text *string) error {
	return s.call(r, "skills.replace_memory", hermes.Args{"file": n.file, "index": n.index, "expected": n.content, "content": text}, nil)
}

func (s service) editNode(r *wire.Request) (any, error) {
	f := r.Fields()
	text := content(f)
	n, err := s.seenNode(r, f)
	switch {
	case err != nil:
		return nil, err
	case n.kind == "memory":
		text = strings.TrimSpace(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text))
		if text == "" || slices.Contains(strings.Split(text, "\n"), "§") {
			return nil, wire.BadRequest("node_write_rejected", "a memory cannot be empty, or have a line that is only §")
		}
		return wire.Object{"id": n.id, "hash": hash(text)}, s.replaceMemory(r, n, &text)
	case !s.isEditable(r.Profile, n.skill, mainFile):
		return nil, cmp.Or(n.skill.requireLocal(), error(errNotEditable))
	}
	written, err := s.write(r, n.skill, mainFile, text)
	if refusal, ok := errors.AsType[*wire.Error](err); ok && refusal.Code == "skill_write_rejected" {
		err = wire.BadRequest("node_write_rejected", refusal.Detail)
	}
	return wire.Object{"id": n.id, "hash": written}, err
}

func (s service) deleteNode(r *wire.Request) (any, error) {
	n, err := s.seenNode(r, r.Fields())
	if err != nil {
		return nil, err
	}
	if n.kind == "skill" {
		_, err := s.archive(r, n.skill)
		return wire.Object{"id": n.id, "kind": n.kind, "result": "archived"}, err
	}
	if err := s.keepDeleted(r, n); err != nil {
		return nil, err
	}
	return wire.Object{"id": n.id, "kind": n.kind, "result": "deleted"}, s.replaceMemory(r, n, nil)
}

// keepDeleted saves a memory before it goes, since Hermes has no way back.
func (s service) keepDeleted(r *wire.Request, n node) error {
	line, _ := json.Marshal(wire.Object{ // texts always encode
		"ts": time.Now().UTC().Format(time.RFC3339), "nodeId": n.id, "sourceFile": n.file, "content": n.content, "deskrpgUserId": wire.OrNull(actor(r)),
	})
	path := s.Hermes.Path(r.Profile, "plugin-data", "deskrpg", "memory_deleted.jsonl")
	if err := disk.MakeFolder(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(append(line, '\n'))
	return errors.Join(err, file.Sync(), file.Close())
}
