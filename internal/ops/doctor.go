package ops

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"github.com/tieout/tieout/internal/approval"
	"github.com/tieout/tieout/internal/draw"
	"github.com/tieout/tieout/internal/project"
	"github.com/tieout/tieout/internal/sandbox"
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/store"
)

// Health is what Doctor found.
type Health struct {
	OK      bool   `json:"ok"`
	Version string `json:"version"`
	// Home is the folder of tieout's state.
	Home   string        `json:"home"`
	Checks []HealthCheck `json:"checks"`
	// Programs gives the path of each optional program, or "" if it is not installed.
	Programs   map[string]string `json:"programs"`
	Protection Protection        `json:"protection"`
}

// HealthCheck is one thing that Doctor looked at.
type HealthCheck struct {
	Name   string `json:"name"`
	OK     bool   `json:"ok"`
	Detail string `json:"detail"`
}

// Doctor checks tieout itself.
var Doctor = declare("doctor", Reader, "Run a self-test, check the stored state, and say what is installed and what protection is in force.",
	func(ctx context.Context, s *Session, _ None) (out Health, err error) {
		out = Health{OK: true, Version: VersionNumber, Programs: map[string]string{}}
		if out.Home, err = s.home(); err != nil {
			return out, err
		}
		note := func(name, detail string, err error) {
			if err != nil {
				out.OK, detail = false, err.Error()
			}
			out.Checks = append(out.Checks, HealthCheck{name, err == nil, detail})
		}
		s.progress("running the self-test")
		detail, err := selfTest(ctx)
		note("self-test", detail, err)
		s.progress("checking the stored state")
		s.checkState(ctx, note)
		keys, err := ShowKeys.Call(ctx, s, None{})
		out.Protection = protectionOf(keys).withGuard(out.Home)
		if keys.Fingerprint != "" || err != nil {
			note("owner's keys", say.Count(len(keys.Keys), "key")+" in an unbroken chain", err)
		}
		detail, err = checkPrivate(out.Home)
		note("privacy", detail, err)
		if s.Bounds != nil { // the broker sees no programs, so it cannot say which are installed
			out.Protection = out.Protection.inSandbox(s.Bounds)
			out.Home, err = s.homeName()
			return out, err
		}
		out.Protection.Sandbox = "this command is in none; to start an agent in one, run: tieout run --work DIR -- AGENT"
		if err := sandbox.Probe(ctx); err != nil {
			out.Protection.Sandbox = err.Error()
		}
		for name, program := range map[string]string{"git": "git", "bubblewrap": "bwrap", "Hermes": "hermes"} {
			out.Programs[name], _ = exec.LookPath(program)
		}
		out.Programs["LibreOffice"] = draw.FindLibreOffice()
		return out, nil
	})

// checkPrivate fails if other users can get into the state. The home itself may be a folder that the user chose.
func checkPrivate(home string) (string, error) {
	if runtime.GOOS == "windows" {
		return "the state has the permissions of the folder that it is in; they were not checked", nil
	}
	for _, name := range []string{"state.db", "owner", "projects", "samples"} {
		if info, err := os.Stat(filepath.Join(home, name)); err == nil && info.Mode().Perm()&0o077 != 0 {
			return "", fmt.Errorf("other users can read %s; take that right away with chmod go=", filepath.Join(home, name))
		}
	}
	return "only you can read the state", nil
}

func (s *Session) checkState(ctx context.Context, note func(name, detail string, err error)) {
	st, projects, err := s.allProjects(ctx)
	if err != nil {
		note("state", "", err)
		return
	}
	defer func() { _ = st.Close() }()
	format, err := st.Version()
	note("state", fmt.Sprintf("format %d, %s", format, say.Count(len(projects), "project")), errors.Join(err, st.Check()))
	for _, p := range projects {
		detail, err := s.checkProject(ctx, st, p)
		if err == nil && p.Present() {
			_, err = project.ReadSettings(p.Root)
		}
		note(p.Root, detail, err)
	}
}

// checkProject verifies a project's links and ledger, and that every release that keeps its files can still be restored.
func (s *Session) checkProject(ctx context.Context, st *store.Store, p project.Project) (string, error) {
	if err := s.recoverIn(ctx, st, p); err != nil {
		return "", err
	}
	w := &workspace{Project: p, session: s, store: st}
	if _, err := w.readBook(); err != nil {
		return "", err
	}
	history, _, err := w.history(ctx)
	if err == nil {
		err = unreviewed(history)
	}
	if err != nil {
		return "", err
	}
	proposals, err := approval.List(st.Tx, p.ID)
	if err != nil {
		return "", err
	}
	kept, err := w.keeping(history)
	if err != nil {
		return "", err
	}
	if _, err := os.Stat(st.Folder(p.ID)); errors.Is(err, os.ErrNotExist) && !p.Present() {
		return "the folder is no longer there, and its backups have been removed", nil
	}
	sound := map[string]bool{"": true}
	for _, proposal := range proposals {
		if proposal.Kind != releaseKind || kept.letGo[proposal.ID] {
			continue
		}
		body, err := bodyOf[releaseBody](proposal)
		if err != nil {
			return "", err
		}
		for _, step := range body.Plan.Steps {
			for _, hash := range []string{step.Old, step.New} {
				if sound[hash] {
					continue
				}
				if _, err := blobsOf(st, p.ID).Get(hash); err != nil {
					return "", fmt.Errorf("the stored copy of %s in %s: %w", step.Path, proposal.ID, err)
				}
				sound[hash] = true
			}
		}
	}
	detail := fmt.Sprintf("%s verified, %s intact", say.Count(len(history.Entries), "decision"), say.Count(len(sound)-1, "stored file"))
	if !p.Present() {
		detail += "; the folder is no longer there"
	}
	return detail, nil
}
