package tools

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/tieout/tieout/internal/ops"
	"github.com/tieout/tieout/plugins"
)

// hermesHooks are the hooks that the plugin forwards to "tieout hook hermes". Each costs a process whenever it fires.
func hermesHooks() []string {
	return []string{
		"on_session_start", "pre_llm_call",
		"pre_tool_call", "post_tool_call", "transform_tool_result",
		"pre_verify", "transform_llm_output",
		"subagent_start", "subagent_stop", "on_session_finalize",
	}
}

// Skill teaches a flow of work.
type Skill struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	// File is the whole SKILL.md, and Body what follows its front matter.
	File string `json:"-"`
	Body string `json:"-"`
}

// Skills returns every skill.
func Skills() (skills []Skill, err error) {
	for _, kit := range Kits() {
		for _, name := range kit.Skills {
			file, err := fs.ReadFile(plugins.Hermes(), path.Join("skills", name, "SKILL.md"))
			if err != nil {
				return nil, err
			}
			front, body, _ := strings.Cut(string(file), "\n---\n")
			_, description, _ := strings.Cut(front, "\ndescription: ")
			description, _, _ = strings.Cut(description, "\n")
			skills = append(skills, Skill{name, strings.Trim(description, `"`), string(file), strings.TrimSpace(body)})
		}
	}
	return skills, nil
}

// description is all that the Python shim knows of tieout. Each "run" is the arguments with which it runs the binary.
type description struct {
	Tools       []describedTool    `json:"tools"`
	Hooks       []string           `json:"hooks"`
	Skills      []Skill            `json:"skills"`
	Commands    []describedCommand `json:"commands"`
	Subcommands []Subcommand       `json:"subcommands"`
}

type describedTool struct {
	Name        string `json:"name"`
	Toolset     string `json:"toolset"`
	Description string `json:"description"`
	Parameters  Schema `json:"parameters"`
}

type describedCommand struct {
	Name        string   `json:"name"`
	Description string   `json:"description"`
	Hint        string   `json:"hint"`
	Run         []string `json:"run"`
}

func describe() (d description, err error) {
	for _, kit := range Kits() {
		for _, t := range kit.Tools {
			toolset := kit.Toolset
			if t.ReadOnly() {
				toolset += "_ro"
			}
			d.Tools = append(d.Tools, describedTool{t.Name, toolset, t.Description, t.Schema})
		}
		for _, c := range kit.Commands {
			run := []string{"agent", "command", c.Name}
			if c.run == nil {
				run = []string{"relay"}
			}
			d.Commands = append(d.Commands, describedCommand{c.Name, c.Description, c.Hint, run})
			for _, alias := range c.Aliases {
				d.Commands = append(d.Commands, describedCommand{alias, "The same as /" + c.Name, c.Hint, run})
			}
		}
		d.Subcommands = append(d.Subcommands, kit.Subcommands...)
	}
	d.Hooks = hermesHooks()
	d.Skills, err = Skills()
	return d, err
}

// Manifests returns the files of the Hermes plugin that are made from the kits, by name.
// They are files, so that loading the plugin starts no process and needs no binary.
func Manifests() (map[string][]byte, error) {
	d, err := describe()
	if err != nil {
		return nil, err
	}
	described, err := json.MarshalIndent(d, "", " ")
	manifest := fmt.Sprintf(`# Written by "go generate ./internal/tools".
name: tieout
version: %q
description: "An agent proposes, tieout checks the evidence, and only you approve."
author: "The tieout authors"
license: MIT
requires_hermes: ">=0.19.0"
provides_hooks:
  - %s
provides_tools:
`, ops.VersionNumber, strings.Join(d.Hooks, "\n  - "))
	for _, t := range d.Tools {
		manifest += "  - " + t.Name + "\n"
	}
	return map[string][]byte{"description.json": append(described, '\n'), "plugin.yaml": []byte(manifest)}, err
}
