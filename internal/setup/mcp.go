package setup

import (
	"errors"
	"path/filepath"

	"github.com/tieout/tieout/internal/setup/settings"
)

const toolsOnly = "This installs tools and no hooks, so nothing stops the agent's own shell from writing a document."

// server puts tieout among the MCP servers of a JSON file, or takes it out. Keys that the user added to the entry stay.
func (j *job) server(document *settings.JSON) error {
	at := func(keys ...string) []string { return append([]string{"mcpServers", "tieout"}, keys...) }
	if j.Remove {
		document.Delete(at())
		return nil
	}
	err := errors.Join(document.Set(at("type"), "stdio"), document.Set(at("command"), j.program))
	// The user may have added --read-only, or a folder.
	if err == nil && !document.Get(at("args"), new([]string)) {
		err = document.Set(at("args"), []string{"mcp"})
	}
	if err == nil && j.state != "" {
		err = document.Set(at("env", "TIEOUT_HOME"), j.state)
	}
	return err
}

func (j *job) cursor() error {
	j.advise("Restart Cursor, and allow the tieout server in its MCP settings.")
	j.advise(toolsOnly)
	return j.edit(filepath.Join(j.userHome, ".cursor", "mcp.json"), inJSON(j.server))
}

func (j *job) codex() error {
	j.advise("Start a new Codex session.")
	j.advise(toolsOnly)
	table := []string{"mcp_servers", "tieout"}
	return j.edit(filepath.Join(j.folder("CODEX_HOME", ".codex"), "config.toml"), func(text string) (string, error) {
		if j.Remove {
			return settings.DeleteFromTOML(text, table)
		}
		text, err := settings.SetInTOML(text, table, "command", j.program)
		if err == nil && !settings.InTOML(text, append(table, "args")) {
			text, err = settings.SetInTOML(text, table, "args", []string{"mcp"})
		}
		if err == nil && j.state != "" {
			text, err = settings.SetInTOML(text, append(table, "env"), "TIEOUT_HOME", j.state)
		}
		return text, err
	})
}
