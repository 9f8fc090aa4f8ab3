// Package setup installs tieout's tools and hooks for an agent's host, and takes them out again.
//
// It works out every file first and writes only then, so settings that cannot
// be read stop it before anything has changed. A file of the user's is copied
// before it is changed, and keeps everything in it that is not tieout's.
package setup

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/store"
)

// Hosts are the programs that can be set up.
func Hosts() []string { return []string{"hermes", "claude", "codex", "cursor"} }

// Request says what to set up.
type Request struct {
	Host string
	// Profile is one of Hermes'; "" is the one in use.
	Profile string
	Remove  bool
}

// Report says what was done.
type Report struct {
	Host    string `json:"host"`
	Removed bool   `json:"removed"`
	// Changes is empty if all was already as it should be.
	Changes []Change `json:"changes"`
	// Notes are what the user has still to do or know.
	Notes []string `json:"notes"`
}

// Change is a file or folder that was written or removed.
type Change struct {
	Path string `json:"path"`
	// Action is created, updated or removed.
	Action string `json:"action"`
	Backup string `json:"backup,omitempty"`
}

// job is one request on this machine.
type job struct {
	Request
	// program is this binary. state is its state folder, if the host would not find that by itself.
	program, state, userHome string
	steps                    []func() (Change, error)
	notes                    []string
}

// Run carries out a request.
func Run(request Request) (Report, error) {
	report := Report{request.Host, request.Remove, []Change{}, []string{}}
	j, err := newJob(request)
	if err == nil {
		err = j.plan()
	}
	if err != nil {
		return report, problem.From(err)
	}
	for _, step := range j.steps {
		change, err := step()
		if err != nil {
			return report, problem.InFile(change.Path, err)
		}
		report.Changes = append(report.Changes, change)
	}
	report.Notes = append(report.Notes, j.notes...)
	return report, nil
}

func (j *job) plan() error {
	if j.Profile != "" && j.Host != "hermes" {
		return problem.New("usage", "only hermes has profiles")
	}
	switch j.Host {
	case "hermes":
		return j.hermes()
	case "claude":
		return j.claude()
	case "codex":
		return j.codex()
	case "cursor":
		return j.cursor()
	}
	return problem.New("usage", "%q cannot be set up; name one of: %s", j.Host, strings.Join(Hosts(), ", "))
}

func newJob(request Request) (*job, error) {
	j := &job{Request: request}
	var errHome, errProgram, errState error
	j.userHome, errHome = os.UserHomeDir()
	j.program, errProgram = os.Executable()
	// A package manager's link on PATH outlives the version that it points to.
	if linked, err := exec.LookPath("tieout"); err == nil && filepath.IsAbs(linked) && sameFile(linked, j.program) {
		j.program = linked
	}
	if os.Getenv("TIEOUT_HOME")+os.Getenv("XDG_DATA_HOME") != "" {
		j.state, errState = store.Home()
	}
	if !j.Remove && strings.Contains(filepath.ToSlash(j.program), "/go-build") {
		return nil, problem.New("not_installed", "this tieout was started by go run, so %s will not be there later", j.program).
			WithHint("install it first: go install ./cmd/tieout")
	}
	return j, errors.Join(errHome, errProgram, errState)
}

func sameFile(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}

// folder returns a host's folder: the one that its variable names, or else the one in the user's home.
func (j *job) folder(variable, usual string) string {
	if named, err := filepath.Abs(os.Getenv(variable)); err == nil && os.Getenv(variable) != "" {
		return named
	}
	return filepath.Join(j.userHome, usual)
}

// advise adds a note to an installation's report.
func (j *job) advise(note string) {
	if !j.Remove {
		j.notes = append(j.notes, note)
	}
}
