package sandbox

import (
	"maps"
	"slices"
)

// agent says what an agent may keep in its home folder. The lists name what is
// safe, so whatever else is there, or comes with a later version, is read-only,
// and whatever else the agent makes there is gone when it ends.
type agent struct {
	programs []string
	// variable, if set, names the home; otherwise it is usual, in the user's home.
	variable, usual string
	// profiles is a folder of further homes.
	profiles string

	// folders, files and databases (SQLite's) are written for real. A folder or a
	// database is made if it is missing, unless its name is a pattern.
	folders, files, databases []string
	// scratch folders start empty, and fresh files are left out: the agent must
	// write them to work, and what it wrote must not reach a run outside.
	scratch, fresh []string
	// copied files hold both settings and passing state. The agent gets a copy,
	// whether the file is in its home or beside it.
	copied []string
}

func agents() map[string]agent {
	return map[string]agent{
		"hermes": {
			programs: []string{"hermes", "hermes-agent"}, variable: "HERMES_HOME", usual: ".hermes", profiles: "profiles",
			folders: []string{"sessions", "logs", "memories", "pastes", "images", "image_cache", "audio_cache",
				"cache/images", "cache/audio", "cache/videos", "cache/documents", "cache/screenshots"},
			files:     []string{"auth.json", "auth.lock", ".anthropic_oauth.json", ".hermes_history"},
			databases: []string{"state.db"},
			scratch:   []string{"cache", "checkpoints", "sandboxes"},
			fresh:     []string{"*_cache.*", "processes.json", ".update_check", ".skills_prompt_snapshot.json", "verification_evidence.db*"},
		},
		"claude": {
			programs: []string{"claude"}, variable: "CLAUDE_CONFIG_DIR", usual: ".claude",
			folders: []string{"projects", "todos", "tasks", "plans", "paste-cache"},
			files:   []string{"history.jsonl", ".credentials.json"},
			scratch: []string{"shell-snapshots", "session-env", "sessions", "file-history", "backups", "cache", "debug", "ide", "statsig", "telemetry"},
			copied:  []string{".claude.json"},
		},
		"codex": {
			programs: []string{"codex"}, variable: "CODEX_HOME", usual: ".codex",
			folders:   []string{"sessions", "archived_sessions", "log", "memories"},
			files:     []string{"auth.json", "history.jsonl", "session_index.jsonl"},
			databases: []string{"*.sqlite"},
			scratch:   []string{"tmp", ".tmp", "cache", "shell_snapshots"},
			fresh:     []string{"*_cache.json", "version.json"},
		},
		"cursor": {
			programs: []string{"cursor-agent", "cursor"}, usual: ".cursor",
			folders: []string{"chats"},
			files:   []string{"prompt_history.json"},
			scratch: []string{"projects"},
			copied:  []string{"cli-config.json"},
		},
	}
}

// Agents are the agents whose data a sandbox can keep.
func Agents() []string { return slices.Sorted(maps.Keys(agents())) }
