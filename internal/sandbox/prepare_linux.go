package sandbox

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/problem"
)

// Probe says why no sandbox can be enforced on this machine, or returns nil.
func Probe(ctx context.Context) error {
	bubblewrap, err := exec.LookPath("bwrap")
	switch {
	case err != nil:
		return unavailable("bubblewrap is not installed").WithHint("install the package bubblewrap, version 0.8 or later")
	case auditArchitecture() == 0:
		return unavailable("it has no filter of system calls for %s", runtime.GOARCH)
	case landlockVersion() < landlockScopes:
		return unavailable("this kernel cannot hide abstract sockets, such as X11's").WithHint("it needs Linux 6.12 or later, with Landlock switched on")
	}
	said, err := exec.CommandContext(ctx, bubblewrap, slices.Concat(confinement(), system(), []string{"--", bubblewrap, "--version"})...).CombinedOutput()
	if err != nil {
		return unavailable("%s", cmp.Or(strings.TrimSpace(string(said)), err.Error())).
			WithHint("bubblewrap must be version 0.8 or later, and be allowed to make user namespaces; Ubuntu needs an AppArmor profile for that, and most containers forbid it")
	}
	return nil
}

// Prepare plans a sandbox, on a machine that has passed [Probe]. It makes the
// folders that must exist to be mounted, and refuses what it could not enforce.
func Prepare(_ context.Context, r Request) (*Plan, error) {
	p := &Plan{Request: r}
	p.Work, p.Agent = outermost(r.Work), cmp.Or(r.Agent, agentOf(r.Command[0]))
	var errBubblewrap, errProgram, errHomes error
	p.bubblewrap, errBubblewrap = exec.LookPath("bwrap")
	p.program, errProgram = os.Executable()
	p.homes, errHomes = homesOf(p.Agent)
	if err := errors.Join(errBubblewrap, errProgram, errHomes); err != nil {
		return nil, err
	}
	p.bubblewrap = resolved(p.bubblewrap)
	for _, folder := range p.Work {
		if err := p.checkWork(folder); err != nil {
			return nil, err
		}
	}
	for _, folder := range p.Read {
		if disk.IsWithin(folder, p.State) {
			return nil, problem.New("bad_folder", "%s is part of tieout's state, which stays hidden", folder).WithHint("leave it out")
		}
	}
	folders := slices.Clone(p.Work)
	for _, h := range p.homes {
		folders = append(folders, h.kept()...)
	}
	return p, p.survey(folders)
}

// checkWork refuses a work folder that would undo another part of the sandbox.
func (p *Plan) checkWork(folder string) error {
	refuse := func(why string) error {
		return problem.New("bad_folder", "%s cannot be a work folder: %s", folder, why).WithHint("make a folder for the agent's work, and name that one")
	}
	user, _ := os.UserHomeDir() // without one there is nothing to compare
	switch {
	case disk.IsWithin(resolved(user), folder):
		return refuse("it holds your whole home folder")
	case disk.IsWithin(p.State, folder) || disk.IsWithin(p.StateName, folder) || disk.IsWithin(folder, p.State) && !disk.IsWithin(folder, p.Project):
		return refuse("tieout's state is there")
	case disk.IsWithin(folder, "/proc", "/sys", "/dev", ownFolder) || slices.ContainsFunc(privateFolders(), func(private string) bool { return disk.IsWithin(private, folder) }):
		return refuse("the sandbox has one of its own")
	}
	for name, a := range agents() {
		for _, path := range []string{user + "/" + a.usual, os.Getenv(a.variable)} {
			if path = resolved(path); path != "" && (disk.IsWithin(path, folder) || name == p.Agent && disk.IsWithin(folder, path)) {
				return refuse("the settings of " + name + " are there")
			}
		}
	}
	return nil
}

// outermost sorts paths, and leaves out each that lies within another.
func outermost(paths []string) (kept []string) {
	for _, path := range slices.Sorted(slices.Values(paths)) {
		if !disk.IsWithin(path, kept...) {
			kept = append(kept, path)
		}
	}
	return kept
}
