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
	out, ok := b.git(ctx, nil, "rev-parse", "--absolute-git-dir")
	if !ok {
		return false
	}
	for _, name := range []string{"HEAD", "logs/HEAD"} {
		if stamp, err := stampOf(strings.TrimSpace(string(out)) + "/" + name); err == nil && stamp.IsSince(since) {
			return true
		}
	}
	return false
}

// IsAsInHead reports whether a file is now as the commit that is checked out
// has it. One that has gone counts only if git holds what it was.
func (b *Baseline) IsAsInHead(ctx context.Context, d Difference) bool {
	committed, inHead := b.git(ctx, nil, "cat-file", "blob", "HEAD:./"+d.File)
	unixLines := func(data []byte) []byte { return bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")) }
	if d.After != nil {
		data, err := b.Contents(d.After)
		inLargeFileStorage := bytes.HasPrefix(committed, []byte("version ")) && bytes.Contains(committed, []byte("oid sha256:"+blob.Hash(data)))
		return err == nil && inHead && (bytes.Equal(committed, data) || bytes.Equal(committed, unixLines(data)) || inLargeFileStorage)
	}
	data, err := b.Contents(d.Before)
	if err != nil || inHead {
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
