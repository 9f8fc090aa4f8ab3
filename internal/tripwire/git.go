package tripwire

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/tieout/tieout/internal/blob"
)

// git runs one of git's commands that only read objects. None of them runs a
// program that the repository's config names, and none may fetch.
func (b *Baseline) git(ctx context.Context, input []byte, args ...string) ([]byte, bool) {
	command := exec.CommandContext(ctx, "git", append([]string{"-C", b.root, "-c", "core.fsmonitor=false"}, args...)...)
	command.Env = append(os.Environ(), "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none")
	command.Stdin = bytes.NewReader(input)
	out, err := command.Output()
	return out, err == nil
}

// HeadMovedSince reports whether git has checked anything out since a time.
func (b *Baseline) HeadMovedSince(ctx context.Context, since time.Time) bool {
	return b.gitWroteSince(ctx, since, "HEAD", "logs/HEAD")
}

// MergedSince reports whether git has left a merge uncommitted since a time: a squash,
// or a merge, rebase or cherry-pick that has stopped at a conflict.
func (b *Baseline) MergedSince(ctx context.Context, since time.Time) bool {
	return b.gitWroteSince(ctx, since, "MERGE_MSG", "SQUASH_MSG")
}

func (b *Baseline) gitWroteSince(ctx context.Context, since time.Time, names ...string) bool {
	out, ok := b.git(ctx, nil, "rev-parse", "--absolute-git-dir")
	if !ok {
		return false
	}
	for _, name := range names {
		if stamp, err := stampOf(strings.TrimSpace(string(out)) + "/" + name); err == nil && stamp.IsSince(since) {
			return true
		}
	}
	return false
}

// IsAsInHead reports whether a file is now as the commit that is checked out
// has it. One that has gone counts only if git holds what it was.
func (b *Baseline) IsAsInHead(ctx context.Context, d Difference) bool {
	return b.isAsIn(ctx, "HEAD", d)
}

// IsAsStaged is [Baseline.IsAsInHead] for the index. A file with a conflict has no one version there.
func (b *Baseline) IsAsStaged(ctx context.Context, d Difference) bool {
	return b.isAsIn(ctx, ":0", d)
}

func (b *Baseline) isAsIn(ctx context.Context, tree string, d Difference) bool {
	committed, inTree := b.git(ctx, nil, "cat-file", "blob", tree+":./"+d.File)
	unixLines := func(data []byte) []byte { return bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")) }
	if d.After != nil {
		data, err := b.Contents(d.After)
		inLargeFileStorage := bytes.HasPrefix(committed, []byte("version ")) && bytes.Contains(committed, []byte("oid sha256:"+blob.Hash(data)))
		return err == nil && inTree && (bytes.Equal(committed, data) || bytes.Equal(committed, unixLines(data)) || inLargeFileStorage)
	}
	data, err := b.Contents(d.Before)
	if err != nil || inTree {
		return false
	}
	for _, stored := range [][]byte{data, unixLines(data)} {
		if id, ok := b.git(ctx, stored, "hash-object", "--no-filters", "--stdin"); ok {
			if _, held := b.git(ctx, nil, "cat-file", "-e", strings.TrimSpace(string(id))); held {
				return true
			}
		}
	}
	return false
}
