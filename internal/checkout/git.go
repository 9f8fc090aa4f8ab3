package checkout

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

const gitPatience = 10 * time.Second

// git runs a command that only reads. The settings keep it from refreshing the index or starting a monitor on the way.
func (f Folder) git(ctx context.Context, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, gitPatience)
	defer cancel()
	command := exec.CommandContext(ctx, "git", append([]string{"-c", "core.fsmonitor=false", "-c", "diff.autoRefreshIndex=false"}, args...)...)
	command.Dir, command.Env, command.WaitDelay = string(f), append(os.Environ(), "GIT_OPTIONAL_LOCKS=0", "GIT_TERMINAL_PROMPT=0", "GIT_NO_LAZY_FETCH=1"), time.Second
	var complaint bytes.Buffer
	command.Stderr = &complaint
	out, err := command.Output()
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return "", errors.New("git is not installed")
	case ctx.Err() != nil:
		return "", fmt.Errorf("git gave no answer in %s", gitPatience)
	case err != nil:
		line, _, _ := strings.Cut(strings.TrimPrefix(complaint.String(), "fatal: "), "\n")
		return "", errors.New(cmp.Or(line, err.Error()))
	}
	return string(out), nil
}

func (f Folder) gitLine(ctx context.Context, args ...string) string {
	out, _ := f.git(ctx, args...) // no answer is the empty line
	return strings.TrimSpace(out)
}

func fields(zeroEnded string) []string {
	return strings.FieldsFunc(zeroEnded, func(r rune) bool { return r == 0 })
}

// Branch returns the branch that is checked out, or "". It starts no process, because every look at the board needs it.
func (f Folder) Branch() string {
	top, found := Above(string(f), ".git")
	if !found {
		return ""
	}
	dir := top.path(".git")
	if pointer, err := os.ReadFile(dir); err == nil { // a worktree's is a file
		if dir = strings.TrimSpace(strings.TrimPrefix(string(pointer), "gitdir:")); !filepath.IsAbs(dir) {
			dir = top.path(dir)
		}
	}
	head, _ := os.ReadFile(filepath.Join(dir, "HEAD")) // without one there is no branch
	if branch, on := strings.CutPrefix(strings.TrimSpace(string(head)), "ref: refs/heads/"); on && branch != ".invalid" {
		return branch
	}
	return ""
}

// Base is the commit that diffs start from: where HEAD parted from Ref.
type Base struct {
	OK     bool   `json:"ok"`
	Ref    string `json:"ref,omitempty"`
	Commit string `json:"commit,omitempty"`
	// Source says where Ref came from: syw.toml, upstream or default branch.
	Source string `json:"source,omitempty"`
	// Reason says why there is no base.
	Reason string `json:"reason,omitempty"`
}

// Base resolves a ref. Without one it takes the branch's upstream, or else the default branch.
func (f Folder) Base(ctx context.Context, ref string) Base {
	if _, err := f.git(ctx, "rev-parse", "--git-dir"); err != nil {
		return Base{Reason: err.Error()}
	}
	source := "syw.toml"
	if ref == "" {
		ref, source = f.gitLine(ctx, "rev-parse", "--abbrev-ref", "--verify", "--quiet", "@{upstream}"), "upstream"
	}
	if ref == "" {
		ref, source = f.DefaultBranch(ctx), "default branch"
	}
	if ref == "" {
		return Base{Reason: "the branch has no upstream; set base in syw.toml"}
	}
	tip := f.gitLine(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}")
	if tip == "" {
		return Base{Reason: "git knows no commit called " + ref + "; fetch it, or change base in syw.toml"}
	}
	commit := f.gitLine(ctx, "merge-base", "--end-of-options", tip, "HEAD")
	if commit == "" {
		return Base{Reason: ref + " and HEAD have no commit in common; a shallow clone may lack it"}
	}
	return Base{OK: true, Ref: ref, Commit: commit, Source: source}
}

// DefaultBranch returns the ref that work here is likely to be merged into, or "".
func (f Folder) DefaultBranch(ctx context.Context) string {
	for _, ref := range []string{"origin/HEAD", "origin/main", "origin/master", "main", "master"} {
		if name := f.gitLine(ctx, "rev-parse", "--abbrev-ref", "--verify", "--quiet", ref); name != "" {
			return name
		}
	}
	return ""
}

// Names returns the files that git tracks or would add. Outside a repository it returns all but those of dependencies and builds.
func (f Folder) Names(ctx context.Context) []string {
	out, _ := f.git(ctx, "ls-files", "-z", "--cached", "--others", "--exclude-standard") // failing that, the folder is walked
	names := fields(out)
	if len(names) == 0 {
		listing, _ := f.list([]string{"**"}, []string{"**/.*", "**/node_modules", "**/site-packages", "**/__pycache__", "**/target", "**/obj"}, true) // too many files give none
		for _, e := range listing {
			names = append(names, e.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// At returns a file's contents at a commit, and whether it was there.
func (f Folder) At(ctx context.Context, commit, name string) (data []byte, existed bool, err error) {
	// The listing tells a file that was not there from a git that failed.
	listed, err := f.git(ctx, "--literal-pathspecs", "ls-tree", "-z", commit, "--", name)
	entry := strings.Fields(listed)
	if err != nil || len(entry) < 3 || entry[1] != "blob" {
		return nil, false, err
	}
	out, err := f.git(ctx, "cat-file", "blob", entry[2])
	return []byte(out), err == nil, err
}

// IsStaged reports whether git tracks a file.
func (f Folder) IsStaged(ctx context.Context, name string) bool {
	return f.gitLine(ctx, "--literal-pathspecs", "ls-files", "--", name) != ""
}

// Difference is a file that is not as it was at a commit.
type Difference struct {
	File string `json:"file"`
	// Added and Removed count lines.
	Added     int  `json:"added"`
	Removed   int  `json:"removed"`
	Binary    bool `json:"binary"`
	Untracked bool `json:"untracked"`
}

// Differences lists the folder's files that differ from a commit, in order of name. The lines of an untracked one are not counted.
func (f Folder) Differences(ctx context.Context, commit string) ([]Difference, error) {
	changed, err := f.git(ctx, "diff", "--numstat", "-z", "--relative", "--no-renames", "--no-ext-diff", "--no-textconv", "--ignore-submodules", commit, "--")
	if err != nil {
		return nil, err
	}
	var all []Difference
	for _, record := range fields(changed) {
		added, rest, _ := strings.Cut(record, "\t")
		removed, name, _ := strings.Cut(rest, "\t")
		d := Difference{File: name, Binary: added == "-"}
		d.Added, _ = strconv.Atoi(added) // "-" for a binary file
		d.Removed, _ = strconv.Atoi(removed)
		all = append(all, d)
	}
	untracked, err := f.git(ctx, "ls-files", "-z", "--others", "--exclude-standard")
	for _, name := range fields(untracked) {
		all = append(all, Difference{File: name, Untracked: true})
	}
	slices.SortFunc(all, func(a, b Difference) int { return cmp.Compare(a.File, b.File) })
	return all, err
}
