// Package tripwire tells what changed in a project between two looks, and can
// bring back what was there.
//
// A [Baseline] is an index of the project's files, with a copy of each. A look
// asks the system about every file and reads only those whose [Stamp] differs,
// so it costs about as much as git status. What changed goes into a [Journal],
// with its before-image. [Calls] are the tool calls that have begun and not
// ended, which is all that is known of who may have written a file.
//
// It runs twice for each tool call, so it keeps plain files and no database.
// Whoever changes any of them holds the lock of [Calls].
package tripwire

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"errors"
	"hash/crc32"
	"io/fs"
	"iter"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/guard"
)

// Stamp is what the system says of a file without its being read.
type Stamp struct {
	Size, Modified int64
	// Changed is the time of the last change of any kind, which a program cannot set. It is 0 where the system has none.
	Changed int64
	Inode   uint64
	Mode    fs.FileMode
}

// Gap says why a file has no copy.
type Gap uint8

// The gaps. Their numbers are stored.
const (
	noGap Gap = iota
	tooLarge
	noRoom
	noTime
	unreadable
)

// Entry is one file as it was last seen.
type Entry struct {
	// name is the last element of the file's name.
	name string
	Stamp
	sum [sha256.Size]byte
	// offset is where the copy starts in the pack.
	offset int64
	class  uint8
	gap    Gap
	// Made is true of a file that an agent created, and that nobody has changed or linked since.
	Made bool
	// unsure is true if a later change could leave the Stamp as it is, so that the file must be read each time.
	unsure bool
}

// classes gives the stored number of each class.
var classes = [...]guard.Class{guard.Ordinary, guard.Source, guard.Managed, guard.Protected}

// Class is what the file is to the guard. An agent's own draft is not guarded against it.
func (e *Entry) Class() guard.Class {
	if class := classes[e.class]; !e.Made || !class.Guarded() {
		return class
	}
	return guard.Ordinary
}

// Hash is the name of the file's contents, or "" if there is no file or no copy.
func (e *Entry) Hash() string {
	if e == nil || e.gap != noGap {
		return ""
	}
	return hex.EncodeToString(e.sum[:])
}

// IsLink reports whether the file is a symbolic link. Its copy then holds where it leads.
func (e *Entry) IsLink() bool { return e != nil && e.Mode&fs.ModeSymlink != 0 }

// header is the part of an index that is not files.
type header struct {
	// Policy is the key of the Policy by which the files were classed.
	Policy string `json:"policy"`
	// Ledger is the last of the project's decisions that the files are known to reflect.
	Ledger int `json:"ledger"`
	// Pack numbers the file of copies.
	Pack int `json:"pack"`
	// Cut is true if the project has more than MaxFiles files.
	Cut bool `json:"cut,omitempty"`
	// Above is what git skips besides what the project's own files say.
	Above []layer `json:"above,omitempty"`
	// Gaps counts the files that have no copy, by the reason.
	Gaps map[Gap]int `json:"gaps,omitempty"`
}

// Baseline is a project's files as they were last seen.
type Baseline struct {
	header
	// Fresh is true if there was no index, and Damaged if that is because it could not be read.
	Fresh, Damaged bool
	// NewView is true if a look has found Above changed, so that old files may have come into view.
	NewView bool

	root, dir string
	policy    Policy
	// folders holds each folder's files in order of name. The root is ".".
	folders map[string][]Entry
	copies  *pack
	dirty   bool
	// spentNotes are the notes of the owner's writes that have been taken in, to be removed once the index is saved.
	spentNotes []string
}

// Open returns the baseline, kept in dir, of the project at root.
func Open(dir, root string, policy Policy) (*Baseline, error) {
	b := &Baseline{root: root, dir: dir, policy: policy, folders: map[string][]Entry{}}
	data, err := os.ReadFile(filepath.Join(dir, indexFile))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if err != nil || !b.decode(data) {
		b.header, b.folders = header{}, map[string][]Entry{}
		b.Fresh, b.Damaged, b.dirty = true, err == nil, true
	}
	b.copies = &pack{path: packPath(dir, b.Pack)}
	return b, nil
}

// Close lets go of the baseline's files, without saving.
func (b *Baseline) Close() { b.copies.close() }

// Find returns a file's entry, or nil.
func (b *Baseline) Find(file string) *Entry {
	entries := b.folders[path.Dir(file)]
	if i, found := search(entries, path.Base(file)); found {
		return &entries[i]
	}
	return nil
}

// Watches reports whether a folder itself holds a watched file.
func (b *Baseline) Watches(folder string) bool { return len(b.folders[folder]) > 0 }

func search(entries []Entry, name string) (int, bool) {
	return slices.BinarySearchFunc(entries, name, func(e Entry, name string) int { return strings.Compare(e.name, name) })
}

// Under gives the files in and below a folder, in a fixed order.
func (b *Baseline) Under(folder string) iter.Seq2[string, *Entry] {
	return func(yield func(string, *Entry) bool) {
		for _, name := range slices.Sorted(maps.Keys(b.folders)) {
			if folder != "." && name != folder && !strings.HasPrefix(name, folder+"/") {
				continue
			}
			for i := range b.folders[name] {
				if e := &b.folders[name][i]; !yield(join(name, e.name), e) {
					return
				}
			}
		}
	}
}

func join(folder, name string) string {
	if folder == "." {
		return name
	}
	return folder + "/" + name
}

func (b *Baseline) path(file string) string { return filepath.Join(b.root, filepath.FromSlash(file)) }

// set makes e the entry of a file, or with nil forgets the file.
func (b *Baseline) set(file string, e *Entry) {
	folder := path.Dir(file)
	entries := b.folders[folder]
	switch i, found := search(entries, path.Base(file)); {
	case found && e != nil:
		entries[i] = *e
	case found:
		entries = slices.Delete(entries, i, i+1)
	case e != nil:
		entries = slices.Insert(entries, i, *e)
	}
	if b.folders[folder], b.dirty = entries, true; len(entries) == 0 {
		delete(b.folders, folder)
	}
}

// SetLedger notes that the files reflect the project's decisions up to this one.
func (b *Baseline) SetLedger(seq int) {
	b.dirty = b.dirty || b.Ledger != seq
	b.Ledger = seq
}

// Save writes the index, if it has changed.
func (b *Baseline) Save() error {
	if !b.dirty {
		return nil
	}
	if err := os.MkdirAll(b.dir, 0o700); err != nil {
		return err
	}
	opened := b.Pack
	err := b.compact()
	if err == nil {
		err = b.copies.finish()
	}
	if err == nil {
		err = replaceFile(filepath.Join(b.dir, indexFile), b.encode())
	}
	for _, note := range b.spentNotes {
		if err == nil {
			err = disk.Remove(note)
		}
	}
	if err == nil && (b.Pack != opened || b.Fresh) {
		b.removeOtherPacks()
	}
	return err
}

// replaceFile does not wait for the disk: an index that a power cut damages is noticed, reported and made again.
func replaceFile(path string, data []byte) error {
	if err := os.WriteFile(path+".new", data, 0o600); err != nil {
		return err
	}
	return disk.Rename(path+".new", path)
}

// An index is a line of JSON, the folders, and a checksum of all that. A folder
// is its name, its number of files and those files; a file is its name and
// entrySize bytes. A name is its length in two bytes, and its text.
const (
	indexFile = "index-1"
	entrySize = 5*8 + 4 + sha256.Size + 3
)

var order = binary.LittleEndian

func (b *Baseline) encode() []byte {
	const usualName = 24
	files := 0
	b.Gaps = map[Gap]int{}
	for _, entries := range b.folders {
		files += len(entries)
		for i := range entries {
			if gap := entries[i].gap; gap != noGap {
				b.Gaps[gap]++
			}
		}
	}
	head, _ := json.Marshal(b.header) // numbers and text always encode
	out := append(append(make([]byte, 0, len(head)+files*(entrySize+usualName)), head...), '\n')
	name := func(text string) { out = append(order.AppendUint16(out, uint16(len(text))), text...) }
	for folder, entries := range b.folders {
		name(folder)
		out = order.AppendUint32(out, uint32(len(entries)))
		for i := range entries {
			e := &entries[i]
			name(e.name)
			for _, n := range [...]uint64{uint64(e.Size), uint64(e.Modified), uint64(e.Changed), e.Inode, uint64(e.offset)} {
				out = order.AppendUint64(out, n)
			}
			var flags byte
			if e.Made {
				flags |= 1
			}
			if e.unsure {
				flags |= 2
			}
			out = append(append(order.AppendUint32(out, uint32(e.Mode)), e.sum[:]...), e.class, byte(e.gap), flags)
		}
	}
	return order.AppendUint32(out, crc32.ChecksumIEEE(out))
}

func (b *Baseline) decode(data []byte) bool {
	if len(data) < crc32.Size || crc32.ChecksumIEEE(data[:len(data)-crc32.Size]) != order.Uint32(data[len(data)-crc32.Size:]) {
		return false
	}
	data = data[:len(data)-crc32.Size]
	head := slices.Index(data, '\n')
	if head < 0 || json.Unmarshal(data[:head], &b.header) != nil {
		return false
	}
	data = data[head+1:]
	// take returns a name and the size bytes that follow it, or nil.
	take := func(size int) (string, []byte) {
		if len(data) < 2 || len(data) < 2+int(order.Uint16(data))+size {
			return "", nil
		}
		end := 2 + int(order.Uint16(data))
		name, fields := string(data[2:end]), data[end:end+size]
		data = data[end+size:]
		return name, fields
	}
	for len(data) > 0 {
		folder, count := take(4)
		if count == nil || int(order.Uint32(count)) > len(data)/entrySize || !filepath.IsLocal(folder) {
			return false
		}
		entries := make([]Entry, order.Uint32(count))
		for i := range entries {
			name, f := take(entrySize)
			if f == nil || int(f[76]) >= len(classes) {
				return false
			}
			number := func(i int) int64 { return int64(order.Uint64(f[8*i:])) }
			entries[i] = Entry{
				name: name, Stamp: Stamp{number(0), number(1), number(2), uint64(number(3)), fs.FileMode(order.Uint32(f[40:]))},
				offset: number(4), sum: [sha256.Size]byte(f[44:]), class: f[76], gap: Gap(f[77]), Made: f[78]&1 != 0, unsure: f[78]&2 != 0,
			}
		}
		b.folders[folder] = entries
	}
	return true
}
