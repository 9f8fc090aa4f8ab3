package checkout

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/tieout/tieout/internal/board/fileset"
	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/problem"
)

// settling is how old a file must be for its stamp to be remembered. A disk's
// clock is coarse, so a younger file could change again and keep its stamp.
const settling = 2 * time.Second

// Hash hashes the files of a listing. Like git's index, memo has the hashes of
// an earlier call, which stand for the files whose stamps are the same; nil
// has every file read. The memo that is returned is nil if it would be no better.
func (f Folder) Hash(listing Listing, memo []byte, now time.Time) (files fileset.Set, newMemo []byte, err error) {
	files = make(fileset.Set, len(listing))
	var unknown []int
	remembered := string(memo)
	for i, e := range listing {
		files[i].Name = e.Name
		if !recall(&remembered, e, &files[i].Hash) {
			unknown = append(unknown, i)
		}
	}
	if len(unknown) == 0 {
		return files, nil, nil
	}
	var group errgroup.Group
	for share := range slices.Chunk(unknown, len(unknown)/runtime.GOMAXPROCS(0)+1) {
		group.Go(func() error {
			buffer := make([]byte, 64<<10)
			for _, i := range share {
				files[i].Hash = [sha256.Size]byte{} // which no contents have, for a file that has just gone
				if err := f.hashFile(&files[i], buffer); err != nil && !errors.Is(err, fs.ErrNotExist) {
					return problem.InFile(files[i].Name, disk.Explain(err))
				}
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, nil, err
	}
	settled := func(i int) bool { return listing[i].changed < now.Add(-settling).UnixNano() }
	if !slices.ContainsFunc(unknown, settled) {
		return files, nil, nil
	}
	for i, e := range listing {
		if settled(i) {
			newMemo = append(e.appendTo(append(append(newMemo, e.Name...), 0)), files[i].Hash[:]...)
		}
	}
	return files, newMemo, nil
}

func (f Folder) hashFile(file *fileset.File, buffer []byte) error {
	opened, err := os.Open(f.path(file.Name))
	if err != nil {
		return err
	}
	defer opened.Close()
	h := sha256.New()
	if _, err := io.CopyBuffer(h, struct{ io.Reader }{opened}, buffer); err != nil { // wrapped, or the file would bring a buffer of its own
		return err
	}
	h.Sum(file.Hash[:0])
	return nil
}

const stampSize = 32

func (s stamp) appendTo(data []byte) []byte {
	for _, n := range [...]int64{s.size, s.modified, s.changed, s.inode} {
		data = binary.LittleEndian.AppendUint64(data, uint64(n))
	}
	return data
}

// recall moves through a memo, which is in the listing's order, up to an entry, and copies its hash if its stamp is the same.
func recall(memo *string, e Entry, hash *[sha256.Size]byte) bool {
	for {
		name, rest, _ := strings.Cut(*memo, "\x00")
		if len(rest) < stampSize+sha256.Size || name != e.Name && fileset.Compare(name, e.Name) > 0 {
			return false
		}
		if *memo = rest[stampSize+sha256.Size:]; name == e.Name {
			var encoded [stampSize]byte
			copy(hash[:], rest[stampSize:])
			return rest[:stampSize] == string(e.appendTo(encoded[:0]))
		}
	}
}
