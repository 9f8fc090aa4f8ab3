package ops

import (
	"os"
	"path/filepath"
	"time"

	"github.com/tieout/tieout/internal/approval"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/project"
	"github.com/tieout/tieout/internal/sandbox"
	"github.com/tieout/tieout/internal/store"
)

// Session is who is calling, and from where.
type Session struct {
	// Home is the folder of tieout's state; "" is the usual one.
	Home string
	// Dir is the folder in which the project is looked for, and from which
	// relative paths start; "" is the current one.
	Dir  string
	Role Role
	// Bounds, if set, is the sandbox from which the call comes. The caller is then
	// an agent at most, and reaches only that project and its work folders.
	Bounds *sandbox.Bounds
	// Caller is recorded on proposals and decisions.
	Caller  approval.Decider
	Secrets Secrets
	// Progress, if set, is told what is being done. It may be called from any goroutine.
	Progress func(doing string)

	// sleep, if set, stands in for waiting, so that tests need no clock.
	sleep func(time.Duration)
}

func (s *Session) require(role Role, what string) error {
	has := s.Role
	if s.Bounds != nil {
		has = min(has, Agent)
	}
	if has < role {
		return problem.New("not_allowed", "%s needs the role %s, and this caller has the role %s", what, role, has).
			WithHint("ask the owner to run it")
	}
	return nil
}

func (s *Session) progress(doing string) {
	if s.Progress != nil {
		s.Progress(doing)
	}
}

// home is where this process finds the state. To name it to anyone, use homeName.
func (s *Session) home() (string, error) {
	if s.Bounds != nil {
		return s.Bounds.State, nil
	}
	return s.homeName()
}

// homeName is the path by which the owner knows the state.
func (s *Session) homeName() (string, error) {
	if s.Home != "" {
		return s.Home, nil
	}
	return store.Home()
}

// path resolves a path that the caller gave.
func (s *Session) path(given string) string {
	if filepath.IsAbs(given) {
		return given
	}
	return filepath.Join(s.Dir, given)
}

// root returns the root of the nearest project. If there is none it returns
// the session's folder, and false.
func (s *Session) root() (string, bool, error) {
	folder, err := project.Folder(s.path("."))
	if err != nil {
		return "", false, err
	}
	if s.Bounds != nil {
		if !s.Bounds.Holds(folder) {
			return "", false, outsideSandbox(s.Bounds, folder)
		}
		return s.Bounds.Project, true, nil
	}
	if root, found := project.Nearest(folder); found {
		return root, true, nil
	}
	return folder, false, nil
}

// inProject turns a path that the caller gave into the name of a file of the
// project. It may start from the session's folder or, as names in tieout's
// output do, from the project's root.
func (s *Session) inProject(p project.Project, given string) (string, error) {
	path, err := filepath.Abs(s.path(given))
	if err != nil {
		return "", err
	}
	if _, err := os.Lstat(path); err != nil && !filepath.IsAbs(given) {
		path = p.Path(given)
	}
	return p.Relative(path)
}

func now() time.Time { return time.Now().UTC() }
