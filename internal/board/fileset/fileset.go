// Package fileset is the state of some files as a value: their names and the
// hashes of their contents. It picks files by glob, sums a set up in one
// digest, and says how two sets differ.
package fileset

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"slices"
	"strings"
)

// File is a file's name, from the root and with /, and the SHA-256 of its contents.
type File struct {
	Name string
	Hash [sha256.Size]byte
}

// Hex returns the hash in hexadecimal.
func (f File) Hex() string { return hex.EncodeToString(f.Hash[:]) }

// Set is files in the order of [Compare].
type Set []File

// Compare orders names folder by folder, so that a/z comes before a-b/z and a.txt.
func Compare(a, b string) int {
	for i := range min(len(a), len(b)) {
		switch {
		case a[i] == b[i]:
		case a[i] == '/':
			return -1
		case b[i] == '/':
			return 1
		default:
			return int(a[i]) - int(b[i])
		}
	}
	return len(a) - len(b)
}

// Encode writes each name, a zero byte and the hash. The form is stored, and its hash is the set's digest.
func (s Set) Encode() []byte {
	size := 0
	for _, f := range s {
		size += len(f.Name) + 1 + len(f.Hash)
	}
	data := make([]byte, 0, size)
	for i := range s {
		data = append(append(append(data, s[i].Name...), 0), s[i].Hash[:]...)
	}
	return data
}

// Decode reads what Encode wrote.
func Decode(data []byte) (Set, error) {
	s := make(Set, 0, bytes.Count(data, []byte{0}))
	for text := string(data); text != ""; {
		name, rest, _ := strings.Cut(text, "\x00")
		if len(rest) < sha256.Size {
			return nil, errors.New("a stored list of files is cut off")
		}
		f := File{Name: name}
		text = rest[copy(f.Hash[:], rest):]
		s = append(s, f)
	}
	return s, nil
}

// Digest sums the set up. It is the code digest of Show Your Work, whose sign-offs therefore stay valid.
func (s Set) Digest() string {
	sum := sha256.Sum256(s.Encode())
	return hex.EncodeToString(sum[:])
}

func (s Set) search(name string) (int, bool) {
	return slices.BinarySearchFunc(s, name, func(f File, name string) int { return Compare(f.Name, name) })
}

// Find returns the file of a name.
func (s Set) Find(name string) (File, bool) {
	if i, found := s.search(name); found {
		return s[i], true
	}
	return File{}, false
}

// Within returns the files that match. It looks only where a glob's leading folders allow.
func (s Set) Within(globs Globs) Set {
	var picked []int
	for _, g := range globs {
		for i, _ := s.search(g.prefix); i < len(s) && strings.HasPrefix(s[i].Name, g.prefix); i++ {
			if g.match(s[i].Name) {
				picked = append(picked, i)
			}
		}
	}
	slices.Sort(picked)
	if picked = slices.Compact(picked); len(picked) == len(s) {
		return s
	}
	within := make(Set, len(picked))
	for i, at := range picked {
		within[i] = s[at]
	}
	return within
}

// Any reports whether some file matches.
func (s Set) Any(globs Globs) bool {
	for _, g := range globs {
		for i, _ := s.search(g.prefix); i < len(s) && strings.HasPrefix(s[i].Name, g.prefix); i++ {
			if g.match(s[i].Name) {
				return true
			}
		}
	}
	return false
}

// Changed returns the names that are in one set only, or have other contents in the other.
func Changed(old, now Set) (names []string) {
	for len(old) > 0 || len(now) > 0 {
		switch {
		case len(old) > 0 && len(now) > 0 && old[0].Name == now[0].Name:
			if old[0].Hash != now[0].Hash {
				names = append(names, now[0].Name)
			}
			old, now = old[1:], now[1:]
		case len(now) == 0 || len(old) > 0 && Compare(old[0].Name, now[0].Name) < 0:
			names, old = append(names, old[0].Name), old[1:]
		default:
			names, now = append(names, now[0].Name), now[1:]
		}
	}
	return names
}
