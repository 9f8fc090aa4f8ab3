package task

import (
	"os"
	"sync"
	"time"

	"github.com/tieout/tieout/internal/blob"
	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/kanban"
)

// overwritten names the files of a submission that now hold other bytes: the copies that the card and the artifact store
// keep, and those that the worker only listed. One that has gone is not among them, since workspaces are cleared away and
// old versions of an artifact are pruned.
func (d *Desk) overwritten(s kanban.Submission) (kept, listed []string) {
	for _, f := range s.Files {
		switch hash := d.hashes.of(f.Path); {
		case hash == "" || hash == f.SHA256:
		case f.Attachment != 0 || f.Artifact != "":
			kept = append(kept, f.Name)
		default:
			listed = append(listed, f.Name)
		}
	}
	return kept, listed
}

// hashes spares each look at a board from reading every approved file again.
type hashes struct {
	byPath sync.Map // of string to hashed
}

type hashed struct {
	info os.FileInfo
	hash string
}

// of returns a file's hash, or "" if it cannot be read.
func (h *hashes) of(path string) string {
	// A disk's clock is coarse, so a younger file could change again and keep its time.
	const settling = 2 * time.Second
	info, err := os.Stat(path)
	if err != nil || !disk.IsFile(info) {
		h.byPath.Delete(path)
		return ""
	}
	if value, ok := h.byPath.Load(path); ok {
		if known := value.(hashed); os.SameFile(known.info, info) && known.info.Size() == info.Size() && known.info.ModTime().Equal(info.ModTime()) {
			return known.hash
		}
	}
	settled := time.Since(info.ModTime()) > settling
	hash, err := blob.HashFile(path)
	if err != nil {
		return ""
	}
	if settled {
		h.byPath.Store(path, hashed{info, hash})
	}
	return hash
}
