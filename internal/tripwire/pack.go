package tripwire

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/tieout/tieout/internal/disk"
)

// pack holds the copies of a baseline's files, end to end. One file is far
// quicker to fill than one for each copy. It is only ever appended to.
type pack struct {
	path string

	mu   sync.Mutex
	file *os.File
	size int64
	// precious is true once a copy has been added that must survive a power cut.
	precious bool
}

const packPrefix = "copies-"

func packPath(dir string, number int) string {
	return filepath.Join(dir, fmt.Sprint(packPrefix, number))
}

func (p *pack) open() (err error) {
	if p.file != nil {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(p.path), 0o700); err != nil {
		return err
	}
	if p.file, err = os.OpenFile(p.path, os.O_RDWR|os.O_CREATE, 0o600); err != nil {
		return err
	}
	p.size, err = p.file.Seek(0, io.SeekEnd)
	return err
}

func (p *pack) add(data []byte, precious bool) (offset int64, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if err := p.open(); err != nil {
		return 0, err
	}
	if _, err := p.file.WriteAt(data, p.size); err != nil {
		return 0, err
	}
	p.size, p.precious = p.size+int64(len(data)), p.precious || precious
	return p.size - int64(len(data)), nil
}

var errDamagedCopy = errors.New("its copy is damaged")

func (p *pack) read(e *Entry) ([]byte, error) {
	if e.gap != noGap {
		return nil, fmt.Errorf("it has no copy: %s", e.gap)
	}
	if err := p.open(); err != nil {
		return nil, err
	}
	if e.Size < 0 || e.offset < 0 || e.Size > p.size-e.offset {
		return nil, errDamagedCopy
	}
	data := make([]byte, e.Size)
	if _, err := p.file.ReadAt(data, e.offset); err != nil || sha256.Sum256(data) != e.sum {
		return nil, errors.Join(errDamagedCopy, err)
	}
	return data, nil
}

func (p *pack) finish() error {
	if !p.precious {
		return nil
	}
	return p.file.Sync()
}

func (p *pack) close() {
	if p.file != nil {
		_ = p.file.Close() // each copy is checked against its hash when it is read
		p.file = nil
	}
}

// Contents returns the copy of a file. It is checked against its hash.
func (b *Baseline) Contents(e *Entry) ([]byte, error) { return b.copies.read(e) }

func (b *Baseline) copiedBytes() (total int64) {
	for _, entries := range b.folders {
		for i := range entries {
			if entries[i].gap == noGap {
				total += entries[i].Size
			}
		}
	}
	return total
}

// compact moves to a new pack once most of the old one is dead. That one must stay until the index has been saved.
func (b *Baseline) compact() error {
	const slack = 32 << 20
	if b.copies.size <= 2*b.copiedBytes()+slack {
		return nil
	}
	old, next := b.copies, &pack{path: packPath(b.dir, b.Pack+1)}
	defer old.close()
	b.copies, b.Pack = next, b.Pack+1
	for _, e := range b.Under(".") {
		if e.gap != noGap {
			continue
		}
		if data, err := old.read(e); err != nil {
			e.gap = noTime
		} else if e.offset, err = next.add(data, true); err != nil {
			return err
		}
	}
	return nil
}

// removeOtherPacks also finds those that a kill, or the loss of an index, has left.
func (b *Baseline) removeOtherPacks() {
	entries, _ := os.ReadDir(b.dir) // the index has just been written there
	for _, entry := range entries {
		if path := filepath.Join(b.dir, entry.Name()); strings.HasPrefix(entry.Name(), packPrefix) && path != b.copies.path {
			_ = disk.Remove(path) // the next new pack tries again
		}
	}
}
