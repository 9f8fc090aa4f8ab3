// Package blob keeps immutable files named by the hash of their contents. It
// holds the bytes that a release will write and the bytes that it replaces.
//
// A blob is stored as it is, at DIR/ab/cdef…, where abcdef… is its SHA-256 in
// hexadecimal, so that a backup can be recovered with no tool but a copy.
package blob

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/problem"
)

// Hash returns the name of data: its SHA-256 in lower-case hexadecimal.
func Hash(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// HashFile returns the [Hash] of a file's contents. It fails as [disk.Read]
// does.
func HashFile(path string) (string, error) {
	h := sha256.New()
	if err := disk.Digest(path, h); err != nil {
		return "", err
	}
	return hex.EncodeToString(h.Sum(nil)), nil
}

// IsHash reports whether s has the form of a [Hash].
func IsHash(s string) bool {
	return len(s) == 2*sha256.Size && strings.Trim(s, "0123456789abcdef") == ""
}

// HashesIn yields each string in some JSON that has the form of a [Hash].
func HashesIn(encoded []byte) iter.Seq[string] {
	return func(yield func(string) bool) {
		for piece := range bytes.SplitSeq(encoded, []byte(`"`)) {
			if len(piece) == 2*sha256.Size && IsHash(string(piece)) && !yield(string(piece)) {
				return
			}
		}
	}
}

// Store is a folder of blobs. Any number of goroutines and processes may use
// one at once.
type Store struct{ dir string }

// Open returns the store in dir, which is made when it is first written to.
func Open(dir string) *Store { return &Store{dir: dir} }

func (s *Store) path(hash string) string { return filepath.Join(s.dir, hash[:2], hash[2:]) }

// Put stores data durably and returns its hash. It mends a damaged copy.
func (s *Store) Put(data []byte) (hash string, err error) {
	hash = Hash(data)
	if err := s.put(hash, data); err != nil {
		return "", fmt.Errorf("cannot store a copy in %s: %w", s.dir, err)
	}
	return hash, nil
}

func (s *Store) put(hash string, data []byte) error {
	path := s.path(hash)
	if s.Check(hash) == nil {
		// Whoever wrote it may have been stopped before this last step.
		return disk.SyncFolder(filepath.Dir(path))
	}
	if err := disk.MakeFolder(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return disk.Write(path, data, 0o600)
}

// PutWithoutWaiting is Put for bytes of which there are too many to wait for
// the disk each time. A power cut soon after may leave the blob damaged.
func (s *Store) PutWithoutWaiting(data []byte) (hash string, err error) {
	if hash = Hash(data); s.Check(hash) == nil {
		return hash, nil
	}
	if err = os.MkdirAll(filepath.Dir(s.path(hash)), 0o700); err == nil {
		err = os.WriteFile(s.path(hash), data, 0o600)
	}
	if err != nil {
		return "", fmt.Errorf("cannot store a copy in %s: %w", s.dir, err)
	}
	return hash, nil
}

// Size returns how many bytes a blob takes, and 0 for one that is not there.
func (s *Store) Size(hash string) int64 {
	if !IsHash(hash) {
		return 0
	}
	info, err := os.Stat(s.path(hash))
	if err != nil {
		return 0
	}
	return info.Size()
}

// Get returns the bytes that have the given hash. If they are missing or
// altered, the error's code is damaged_blob.
func (s *Store) Get(hash string) ([]byte, error) {
	if !IsHash(hash) {
		return nil, errNotHash(hash)
	}
	data, err := disk.Read(s.path(hash))
	if err := s.judge(hash, Hash(data), err); err != nil {
		return nil, err
	}
	return data, nil
}

// Check returns the error that [Store.Get] would, without loading the blob.
func (s *Store) Check(hash string) error {
	if !IsHash(hash) {
		return errNotHash(hash)
	}
	found, err := HashFile(s.path(hash))
	return s.judge(hash, found, err)
}

// judge says what is wrong, if anything, after reading the blob named hash.
func (s *Store) judge(hash, found string, readErr error) error {
	const hint = "run `tieout doctor`; a release that is still waiting can be prepared again"
	switch {
	case errors.Is(readErr, fs.ErrNotExist):
		return problem.New("damaged_blob", "the stored copy %s is missing", s.path(hash)).WithHint(hint)
	case readErr != nil:
		return fmt.Errorf("cannot read the stored copy %s: %w", s.path(hash), readErr)
	case found != hash:
		return problem.New("damaged_blob", "the stored copy %s is damaged", s.path(hash)).WithHint(hint)
	}
	return nil
}

func errNotHash(s string) error {
	return problem.New("damaged_blob", "%q is not the name of a stored copy", s).WithHint("run `tieout doctor`")
}

// Remove removes a blob. One that is not there is no error.
func (s *Store) Remove(hash string) error {
	if !IsHash(hash) {
		return errNotHash(hash)
	}
	if err := disk.Remove(s.path(hash)); err != nil {
		return fmt.Errorf("cannot remove the stored copy %s: %w", s.path(hash), err)
	}
	return nil
}

// Verify reads every blob. It returns how many there are, and in order the
// hashes of those that are altered or cannot be read. Other files are ignored.
func (s *Store) Verify() (count int, damaged []string, err error) {
	err = s.each(func(hash string) error {
		if count++; s.Check(hash) != nil {
			damaged = append(damaged, hash)
		}
		return nil
	})
	return count, damaged, err
}

// RemoveIf removes the blobs that unneeded picks, given when each was stored.
// The caller must see to it that none is being stored meanwhile.
func (s *Store) RemoveIf(unneeded func(hash string, stored time.Time) bool) error {
	return s.each(func(hash string) error {
		info, err := os.Stat(s.path(hash))
		if err != nil || !unneeded(hash, info.ModTime()) {
			return err
		}
		return s.Remove(hash)
	})
}

func (s *Store) each(visit func(hash string) error) error {
	folders, err := os.ReadDir(s.dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, folder := range folders {
		if !folder.IsDir() || len(folder.Name()) != 2 {
			continue
		}
		files, err := os.ReadDir(filepath.Join(s.dir, folder.Name()))
		for _, file := range files {
			if hash := folder.Name() + file.Name(); err == nil && IsHash(hash) {
				err = visit(hash)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}
