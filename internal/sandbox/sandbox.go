// Package sandbox runs a program on Linux so that the kernel refuses its writes
// outside some folders, and lets it go on using tieout through a broker.
//
// There are three parts. [Prepare] works out what may be written, and refuses
// what could not be enforced. [Plan.Run] starts bubblewrap, inside which tieout
// itself ([Enter]) adds the limits that mounts cannot express and then becomes
// the command. Meanwhile the broker answers each tieout command from inside
// ([Ask]) with a short process in a second, narrower sandbox.
//
// Folders are made writable, never single files read-only, wherever there is a
// choice: a mount on a file ends when someone outside replaces that file.
package sandbox

import (
	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/problem"
)

// Request says what is to run, and what must be kept from it. Its paths are
// absolute, and those of folders have no symbolic links.
type Request struct {
	Command []string
	// Dir is where the command starts.
	Dir string
	// Agent is one of [Agents], or "" to tell it from the command's name.
	Agent string
	// Project is the root of the one project that the broker serves, and ProjectState its folder within State.
	Project, ProjectID, ProjectState string
	// State is tieout's state, and StateName the path by which the owner knows it.
	State, StateName string
	// Work may be written. Read is shown although it lies in a private folder such as /tmp.
	Work, Read []string
	// Managed files must lie outside all that can be written. Protected files and folders may lie inside.
	Managed, Protected []string
	// Rules say of any other path that could be written whether it is protected: a folder, with all that will ever be in it.
	Rules []func(path string, isFolder bool) bool
}

// Plan is a sandbox that can be enforced.
type Plan struct {
	Request
	// Pinned are the files and folders that stay read-only within those that can be written.
	Pinned []string
	// Warnings are for the owner to read before the start.
	Warnings []string

	bubblewrap, program string
	homes               []home
	// absent are files that must not come to exist.
	absent []string
}

// Bounds is what a process that answers for the broker may reach.
type Bounds struct {
	Project   string   `json:"project"`
	ProjectID string   `json:"project_id"`
	Work      []string `json:"work"`
	// State is where that process finds tieout's state. It is new for each
	// process and cannot be listed, so no symbolic link can be aimed at it.
	State string `json:"state"`
	// StateName is the path by which the owner knows the state.
	StateName string `json:"state_name"`
}

// Holds reports whether a path without symbolic links is in the project or a work folder.
func (b Bounds) Holds(path string) bool {
	return disk.IsWithin(path, b.Project) || disk.IsWithin(path, b.Work...)
}

// The first arguments with which tieout starts itself. The second is JSON, and the rest a command.
const (
	// EnterArgument is for [Enter].
	EnterArgument = "__sandbox_enter"
	// AnswerArgument is for a process that answers for the broker. Its JSON is [Bounds].
	AnswerArgument = "__sandbox_answer"
)

func unavailable(format string, args ...any) *problem.Error {
	return problem.New("no_sandbox", "no sandbox can be started here: "+format, args...)
}
