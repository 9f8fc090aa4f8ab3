package setup

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/tieout/tieout/internal/hook"
	"github.com/tieout/tieout/internal/ops"
	"github.com/tieout/tieout/internal/task"
	"github.com/tieout/tieout/internal/tools"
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

// description is all that the Python shim knows of tieout. Each "run" is the arguments with which it runs the binary.
type description struct {
	Tools       []describedTool    `json:"tools"`
	Hooks       []string           `json:"hooks"`
	Skills      []tools.Skill      `json:"skills"`
	Commands    []describedCommand `json:"commands"`
	Subcommands []tools.Subcommand `json:"subcommands"`
	// Harmless are the tools that may run in a project while the binary does not answer.
	Harmless []string      `json:"harmless_tools"`
	Prompt   string        `json:"prompt"`
	Desk     describedDesk `json:"desk"`
}

// describedDesk is what the plugin adds in a Hermes that DeskRPG uses.
type describedDesk struct {
	// Marker is the file, below Hermes' root, that says so.
	Marker string          `json:"marker"`
	Tools  []describedTool `json:"tools"`
	Skills []tools.Skill   `json:"skills"`
	// Prompts are sections of the system prompt, by name.
	Prompts map[string]string `json:"prompts"`
	// Gated are the tools that must not run while the binary does not answer.
	Gated []string `json:"gated_tools"`
}

func describeDesk() (d describedDesk, err error) {
	kit := tools.DeskKit()
	d = describedDesk{Marker: task.Marker, Prompts: tools.DeskPrompts(), Gated: task.CompletingTools()}
	for _, t := range kit.Tools {
		d.Tools = append(d.Tools, describedTool{t.Name, kit.Toolset, t.Description, t.Schema})
	}
	d.Skills, err = tools.SkillsOf(kit)
	return d, err
}

type describedTool struct {
	Name        string       `json:"name"`
	Toolset     string       `json:"toolset"`
	Description string       `json:"description"`
	Parameters  tools.Schema `json:"parameters"`
}

type describedCommand struct {
	Name        string   `json:"name"`
	Description string   `json:"description"`
	Hint        string   `json:"hint"`
	Run         []string `json:"run"`
}

func describe() (d description, err error) {
	for _, kit := range tools.Kits() {
		for _, t := range kit.Tools {
			toolset := kit.Toolset
			if t.ReadOnly() {
				toolset += "_ro"
			}
			d.Harmless = append(d.Harmless, t.Name)
			d.Tools = append(d.Tools, describedTool{t.Name, toolset, t.Description, t.Schema})
		}
		for _, c := range kit.Commands {
			run := []string{"agent", "command", c.Name}
			if c.Relayed {
				run = []string{"relay", c.Name}
			}
			d.Commands = append(d.Commands, describedCommand{c.Name, c.Description, c.Hint, run})
			for _, alias := range c.Aliases {
				d.Commands = append(d.Commands, describedCommand{alias, "The same as /" + c.Name, c.Hint, run})
			}
		}
		d.Subcommands = append(d.Subcommands, kit.Subcommands...)
	}
	d.Hooks, d.Harmless = hermesHooks(), append(d.Harmless, hook.Harmless("hermes")...)
	d.Prompt = "In a tieout project, change Word, PowerPoint and Excel files only through the tieout_ tools, which stage a release " +
		"for the owner to approve. Before such work, read the skill tieout:tieout."
	if d.Desk, err = describeDesk(); err != nil {
		return d, err
	}
	d.Skills, err = tools.Skills()
	return d, err
}

// Manifests returns the files of the Hermes plugin that are generated, by name.
// The kits are described in files, so that loading the plugin starts no process and needs no binary.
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
config_schema:
  binary:
    type: str
    default: ""
    label: "The tieout program"
    description: "Its full path, if it is not found."
provides_hooks:
  - pre_gateway_dispatch
  - %s
provides_tools:
`, ops.VersionNumber, strings.Join(d.Hooks, "\n  - "))
	for _, t := range d.Tools {
		manifest += "  - " + t.Name + "\n"
	}
	files := plugins.HermesScripts()
	files["description.json"], files["plugin.yaml"] = append(described, '\n'), []byte(manifest)
	return files, err
}
