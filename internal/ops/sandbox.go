package ops

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/project"
	"github.com/tieout/tieout/internal/release"
	"github.com/tieout/tieout/internal/sandbox"
)

// SandboxInput says what to run in a sandbox.
type SandboxInput struct {
	Command    []string
	Work, Read []string
	// Agent is "" to tell it from the command's name.
	Agent string
}

// RunSandboxed runs a command in a sandbox for the session's project, which it
// registers if it is new, and returns the command's exit status. Starting is
// told the plan first. It is not in the table, because no server may offer it.
func RunSandboxed(ctx context.Context, s *Session, in SandboxInput, starting func(*sandbox.Plan)) (int, error) {
	if err := s.require(Owner, "run"); err != nil {
		return 0, err
	}
	if err := sandbox.Probe(ctx); err != nil {
		return 0, err
	}
	r := sandbox.Request{Command: in.Command, Agent: in.Agent}
	var errWork, errRead, errDir error
	r.Work, errWork = s.folders(in.Work)
	r.Read, errRead = s.folders(in.Read)
	r.Dir, errDir = project.Folder(s.path("."))
	if err := errors.Join(errWork, errRead, errDir); err != nil {
		return 0, err
	}
	// The claim comes before the look at the files, so that no release can land between the two.
	giveUp, err := s.claim(ctx, r.Work)
	if err != nil {
		return 0, err
	}
	defer giveUp()
	if err := s.describeProject(ctx, &r); err != nil {
		return 0, err
	}
	warnings, err := s.describeGuarded(ctx, &r)
	if err != nil {
		return 0, err
	}
	plan, err := sandbox.Prepare(ctx, r)
	if err != nil {
		return 0, err
	}
	plan.Warnings = append(plan.Warnings, warnings...)
	starting(plan)
	return plan.Run(ctx)
}

func (s *Session) folders(given []string) (folders []string, err error) {
	for _, name := range given {
		folder, err := project.Folder(s.path(name))
		if err != nil {
			return nil, problem.From(err).WithHint("name a folder that exists")
		}
		folders = append(folders, folder)
	}
	return folders, nil
}

func (s *Session) describeProject(ctx context.Context, r *sandbox.Request) error {
	// A board has its own way of being registered. What is wrong with one is for its own commands to say.
	if b, err := s.openBoard(ctx); err == nil {
		b.close()
	}
	root, _, err := s.root()
	if err != nil {
		return err
	}
	w, err := s.openAt(ctx, root)
	if err != nil {
		return err
	}
	defer w.close()
	r.StateName, _ = s.home() // the store has just been opened in it
	r.Project, r.ProjectID, r.State = root, w.ID, disk.FollowLinks(r.StateName)
	r.ProjectState = r.State + strings.TrimPrefix(w.store.Folder(w.ID), r.StateName)
	return nil
}

// describeGuarded lists the guarded files of every project, since a link in a work
// folder may lead to any of them. Trouble in a project that is far from those is only a warning.
func (s *Session) describeGuarded(ctx context.Context, r *sandbox.Request) (warnings []string, err error) {
	known, err := Projects.Call(ctx, s, None{})
	if err != nil {
		return nil, err
	}
	roots := map[string]bool{}
	for _, p := range known.Projects {
		roots[p.Root] = true
	}
	for _, folder := range r.Work {
		if root, found := project.Nearest(folder); found {
			roots[root] = true // it may have moved here, or be a copy
		}
	}
	for root := range roots {
		near := root == r.Project || disk.IsWithin(root, r.Work...) || slices.ContainsFunc(r.Work, func(folder string) bool { return disk.IsWithin(folder, root) })
		there := *s
		there.Dir = root
		limits, err := there.addGuarded(ctx, r)
		switch {
		case err != nil && near:
			return nil, problem.InFile(root, err)
		case err != nil:
			warnings = append(warnings, "links to the files of "+root+" were not looked for: "+err.Error())
		case near:
			warnings = append(warnings, limits...)
		}
	}
	slices.Sort(warnings)
	return warnings, nil
}

// addGuarded adds the session's project, and returns the limits that were met in listing its protected files.
func (s *Session) addGuarded(ctx context.Context, r *sandbox.Request) (limits []string, err error) {
	rules, err := ShowRules.Call(ctx, s, None{})
	if err != nil {
		return nil, err
	}
	p := rules.Project
	for _, file := range rules.ManagedFiles {
		r.Managed = append(r.Managed, p.Path(file))
	}
	for _, file := range rules.ProtectedFiles {
		r.Protected = append(r.Protected, p.Path(file))
	}
	protection := rules.Protection()
	// The guard's list leaves out what .gitignore skips, and an agent can edit that file. Only
	// installed packages are spared here: they bring certificates, and must stay removable.
	r.Rules = append(r.Rules, func(path string, isFolder bool) bool {
		name, inside := disk.NameWithin(path, p.Root)
		installed := strings.Contains("/"+name, "/node_modules/") || strings.Contains(name, "/site-packages/")
		return inside && (protection.CoversByPlace(name) || !isFolder && !installed && protection.Covers(name))
	})
	return rules.Limits, nil
}

// A running sandbox claims its work folders with a file that lists them, beside a lock that it holds.
func (s *Session) claimsFolder() (string, error) {
	home, err := s.home()
	return filepath.Join(home, "sandboxes"), err
}

func (s *Session) claim(ctx context.Context, work []string) (giveUp func(), err error) {
	folder, err := s.claimsFolder()
	if err != nil {
		return nil, err
	}
	name := filepath.Join(folder, rand.Text())
	unlock, err := release.Lock(ctx, name+".lock")
	if err != nil {
		return nil, err
	}
	giveUp = func() {
		removeClaim(name)
		unlock()
	}
	encoded, _ := json.Marshal(work) // strings always encode
	if err := disk.Write(name+".json", encoded, 0o600); err != nil {
		giveUp()
		return nil, err
	}
	return giveUp, nil
}

func removeClaim(name string) {
	_, _ = os.Remove(name+".json"), os.Remove(name+".lock") // one that is left counts for nothing without its lock
}

// claimed returns the folders that running sandboxes can write.
func (s *Session) claimed() (work []string, err error) {
	folder, err := s.claimsFolder()
	entries, _ := os.ReadDir(folder) // there is none until the first sandbox
	for _, entry := range entries {
		name, isClaim := strings.CutSuffix(filepath.Join(folder, entry.Name()), ".json")
		if !isClaim {
			continue
		}
		unlock, ended, errLock := release.TryLock(name + ".lock")
		if ended {
			removeClaim(name)
			unlock()
			continue
		}
		var folders []string
		data, errRead := os.ReadFile(name + ".json")
		if !errors.Is(errRead, fs.ErrNotExist) {
			err = errors.Join(err, errLock, errRead, json.Unmarshal(data, &folders))
		}
		work = append(work, folders...)
	}
	return work, err
}

// checkUnclaimed keeps a release out of the folders that a running sandbox can
// write: the agent could alter the files as they land, or at any time after.
func (w *workspace) checkUnclaimed(plan release.Plan) error {
	work, err := w.session.claimed()
	for _, step := range plan.Steps {
		for _, file := range []string{step.Path, step.To} {
			if file != "" && disk.IsWithin(disk.FollowLinks(w.Path(file)), work...) {
				return problem.New("in_sandbox", "%s is in a work folder of a sandbox that is running, where the agent could change it", file).
					WithHint("nothing was written; end that agent, and approve again")
			}
		}
	}
	return err
}
