package ops

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/guard"
	"github.com/tieout/tieout/internal/proof/passage"
	"github.com/tieout/tieout/internal/store"
	"github.com/tieout/tieout/internal/textfile"
	"github.com/tieout/tieout/internal/tripwire"
)

// Nothing that is in a protected file is kept as evidence. This file says what that is.

// watchedProjects returns every project with its rules.
func watchedProjects(home string, st *store.Store) ([]tripwire.Watched, error) {
	rows, err := st.GuardedProjects()
	all := make([]tripwire.Watched, len(rows))
	for i := 0; i < len(rows) && err == nil; i++ {
		all[i], err = watchedOf(home, rows[i], rows)
	}
	return all, err
}

// protects reports whether a file is protected in its project. Outside any, the default rules hold.
func protects(projects []tripwire.Watched, path string) bool {
	inProject := false
	for _, p := range projects {
		if name, inside := disk.NameWithin(path, p.Root); inside {
			if inProject = true; p.Rules.Protection().Covers(name) {
				return true
			}
		}
	}
	return !inProject && guard.DefaultRules().Protection().Covers(filepath.Base(path))
}

// loadRules reads the projects' rules, unless the tripwire has them at hand.
func (f *follower) loadRules(ctx context.Context) error {
	if f.watched != nil {
		return nil
	}
	st, err := f.store(ctx)
	if err == nil {
		f.watched, err = watchedProjects(f.home, st)
	}
	return err
}

// withoutProtected returns those of a call's passages that may be kept.
func (f *follower) withoutProtected(in inputs, passages []passage.Passage) []passage.Passage {
	if slices.ContainsFunc(in.named, func(path string) bool { return protects(f.watched, path) }) {
		return nil
	}
	if !in.wide && f.Tool.Kind != OwnTool {
		return passages
	}
	// A search or a program may have read files that it does not name.
	const mostBytes = 8 << 20
	secrets, room := passage.Secrets{}, int64(mostBytes)
	for _, name := range f.protectedFiles() {
		if passage.Names(f.Tool.Result, name) {
			return nil
		}
		if info, err := os.Stat(f.project.Path(name)); err == nil && disk.IsFile(info) {
			if room -= info.Size(); room < 0 {
				return nil
			}
			data, _ := disk.Read(f.project.Path(name)) // what cannot be read here, the agent could not read either
			secrets.Add(textfile.Decode(data))
		}
	}
	return passage.Omit(passages, secrets.AreIn)
}

// protectedFiles lists those that the owner's rules protect in the conversation's project.
func (f *follower) protectedFiles() []string {
	at := slices.IndexFunc(f.watched, func(w tripwire.Watched) bool { return w.ID == f.project.ID })
	if at < 0 {
		return nil
	}
	policy, always := policyOf(f.watched[at]), guard.Rules{}.Protection()
	var names []string
	if baseline, err := tripwire.Open(guardFolder(f.home, f.project.ID), f.project.Root, policy); err == nil {
		defer baseline.Close()
		for name, e := range baseline.Under(".") {
			if e.Class() == guard.Protected && !always.Covers(name) {
				names = append(names, name)
			}
		}
		if !baseline.Fresh && f.Tool.Kind.CanWrite() {
			return names
		}
	}
	// Only a tool that can write brings the baseline up to date.
	walkProject(f.project.Root, func(name string) {
		if policy.Protection.Covers(name) && !always.Covers(name) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}, 5000)
	return names
}

// version returns a file's contents as the tripwire has kept them, or nil.
func (f *follower) version(hash string) []byte {
	w := &workspace{Project: f.project, session: f.session}
	data, _ := w.version(tripwire.BeforeImage{Before: hash}, false) // with no earlier version, all of a file is new
	return data
}
