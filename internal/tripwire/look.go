package tripwire

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"sync/atomic"
	"time"

	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/guard"
)

// Difference is a file whose contents are not those of the baseline.
type Difference struct {
	File string
	// Before is nil for a new file, and After for one that has gone.
	Before, After *Entry
	// InNewFolder is true if no file was watched in the file's folder.
	InNewFolder bool
	// Ignored is true of a new file that git skips.
	Ignored bool

	hidden bool
}

// Class is what the file was to the guard, or if it is new what it is.
func (d Difference) Class() guard.Class { return cmp.Or(d.Before, d.After).Class() }

// Stamp is the file's as it is now, and zero if it has gone.
func (d Difference) Stamp() Stamp {
	if d.After == nil {
		return Stamp{}
	}
	return d.After.Stamp
}

// Look returns the differences, in order of name. Each one's new contents have
// been copied, and it stays a difference until it is accepted or put back.
func (b *Baseline) Look() ([]Difference, error) {
	return b.look(time.Now())
}

func (b *Baseline) look(began time.Time) ([]Difference, error) {
	if err := b.followOwner(); err != nil {
		return nil, err
	}
	suspects := b.scan()
	if len(suspects) == 0 {
		return nil, nil
	}
	room := b.allowance(began)
	found, failures := make([]Difference, len(suspects)), make([]error, len(suspects))
	for _, first := range []bool{true, false} {
		inParallel(len(suspects), func() func(int) {
			return func(i int) {
				if s := suspects[i]; found[i].File == "" && (!first || b.matters(s.file, new(b.entryOf(s)))) {
					found[i], failures[i] = b.examine(s, room)
				}
			}
		})
	}
	if err := cmp.Or(failures...); err != nil {
		return nil, err
	}
	var differences []Difference
	for _, d := range found {
		switch {
		case d.Before == nil && d.After == nil:
		case b.Fresh || d.Before != nil && d.After != nil && d.Before.holdsSame(d.After):
			b.Accept(d)
		default:
			differences = append(differences, d)
		}
	}
	return b.withoutOwners(differences), nil
}

// LookAgain returns a difference as it is now, and whether its file has changed since it was found.
func (b *Baseline) LookAgain(d Difference) (Difference, bool) {
	s := suspect{file: d.File, old: d.Before}
	if now, err := stampOf(b.path(d.File)); err == nil && now.Mode&(fs.ModeDir|fs.ModeDevice) == 0 && !b.leadsElsewhereInside(path.Dir(d.File)) {
		s.now = &now
	}
	again, err := b.examine(s, b.allowance(time.Now()))
	if err != nil || again.After.Hash() == d.After.Hash() || again.Before == nil && again.After == nil {
		return d, false
	}
	return again, true
}

func (e *Entry) holdsSame(now *Entry) bool {
	if e.gap == noGap && now.gap == noGap {
		return e.sum == now.sum && e.IsLink() == now.IsLink()
	}
	// A file that is fetched from the cloud, or sent back there, keeps only these two.
	return e.Stamp == now.Stamp || (e.gap == unreadable || now.gap == unreadable) && e.Size == now.Size && e.Modified == now.Modified
}

// Accept makes the file as it is now the baseline's.
func (b *Baseline) Accept(d Difference) {
	if d.hidden && d.Class() == guard.Ordinary {
		d.After = nil
	}
	if old := b.Find(d.File); old == nil || d.After == nil || *old != *d.After {
		b.set(d.File, d.After)
	}
}

// allowance is what one look may still spend.
type allowance struct {
	began time.Time
	// bytes are for ordinary files.
	bytes atomic.Int64
}

func (b *Baseline) allowance(began time.Time) *allowance {
	room := &allowance{began: began}
	room.bytes.Store(maxCopies - b.copiedBytes())
	return room
}

// matters is true of a guarded file, and of a source that tieout has read. Any other table may be one of a data set's thousands.
func (b *Baseline) matters(file string, e *Entry) bool {
	return e.Class().Guarded() || e.Class() == guard.Source && b.policy.links(file)
}

// entryOf returns a suspect's entry, or the start of one for a new file.
func (b *Baseline) entryOf(s suspect) Entry {
	if s.old != nil {
		return *s.old
	}
	return b.reclassed(s.file, Entry{name: path.Base(s.file)})
}

func (b *Baseline) examine(s suspect, room *allowance) (Difference, error) {
	d := Difference{File: s.file, InNewFolder: !b.Watches(path.Dir(s.file)), Ignored: s.ignored, hidden: s.hidden}
	now := b.entryOf(s)
	if s.old != nil {
		d.Before = new(*s.old)
	}
	if s.now == nil {
		return d, nil
	}
	now.Stamp = *s.now
	data, gap, err := b.read(s.file, &now, room, s.old.Hash() != "")
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return d, nil
	case gap != noGap && s.old != nil && s.old.gap == noGap && s.old.holdsSame(&Entry{Stamp: now.Stamp, gap: gap}):
		// It cannot be read just now, so its copy is kept and it is tried again.
		d.After = d.Before
		return d, nil
	case gap != noGap:
		now.gap, now.unsure = gap, false
	default:
		if err := b.fill(&now, data, s.old); err != nil {
			return d, err
		}
	}
	d.After = &now
	return d, nil
}

// read returns a file's contents, or why it gets no copy. There is always time for a guarded file that could be put back.
func (b *Baseline) read(file string, e *Entry, room *allowance, hasCopy bool) ([]byte, Gap, error) {
	ordinary, spent := !b.matters(file, e), time.Since(room.began)
	switch {
	case e.Size > maxGuarded || ordinary && e.Size > maxOrdinary:
		return nil, tooLarge, nil
	case ordinary && spent > ordinaryTime, !hasCopy && spent > guardedTime:
		return nil, noTime, nil
	case ordinary && room.bytes.Add(-e.Size) < 0:
		room.bytes.Add(e.Size)
		return nil, noRoom, nil
	}
	e.unsure = e.couldChangeUnseen(time.Now(), !ordinary)
	var data []byte
	var err error
	if e.IsLink() {
		var target string
		target, err = os.Readlink(b.path(file))
		data = []byte(target)
	} else {
		data, err = disk.ReadLocal(b.path(file))
	}
	if err != nil {
		return nil, unreadable, err
	}
	return data, noGap, nil
}

// tick is the most by which the file's times may lag behind the clock.
func (s Stamp) tick() time.Duration {
	if s.hasCoarseTime() {
		return 2 * time.Second
	}
	return 20 * time.Millisecond
}

func (s Stamp) hasCoarseTime() bool { return s.Changed%int64(10*time.Millisecond) == 0 }

func (s Stamp) lastChange() time.Time { return time.Unix(0, cmp.Or(s.Changed, s.Modified)) }

// IsSince reports whether the file may have changed since a time.
func (s Stamp) IsSince(t time.Time) bool { return s.lastChange().Add(s.tick()).After(t) }

// couldChangeUnseen reports whether a write from now on might leave the Stamp
// as it is. That is so within one tick of the file system's clock. It is always so
// where the time of change is missing or can be set, as on Windows and FAT,
// and there the files that matter are read at every look.
func (e *Entry) couldChangeUnseen(now time.Time, matters bool) bool {
	return e.hasCoarseTime() && matters || now.Sub(e.lastChange()).Abs() < e.tick()
}

// fill gives an entry its copy, which is old's if the contents are the same.
func (b *Baseline) fill(e *Entry, data []byte, old *Entry) (err error) {
	if size := int64(len(data)); size != e.Size { // it is being written
		e.Size, e.unsure = size, true
	}
	sum := sha256.Sum256(data)
	if old == nil || old.gap != noGap || old.sum != sum {
		e.offset, err = b.copies.add(data, e.Class() != guard.Ordinary)
	}
	e.sum, e.gap = sum, noGap
	return err
}

// Expect says what a file is to hold from now on, because tieout itself has written that. With nil it is to be absent.
func (b *Baseline) Expect(file string, data []byte) error {
	if data == nil {
		b.set(file, nil)
		return nil
	}
	e := b.reclassed(file, Entry{name: path.Base(file), Stamp: Stamp{Mode: 0o644}, unsure: true})
	if old := b.Find(file); old != nil && !old.IsLink() {
		e.Mode, e.class = old.Mode, old.class
	}
	if err := b.fill(&e, data, nil); err != nil {
		return err
	}
	b.set(file, &e)
	return nil
}

// reclassed returns an entry with the class that the policy gives it. A draft stops being one when the owner protects it, or it gets links.
func (b *Baseline) reclassed(file string, e Entry) Entry {
	class := uint8(slices.Index(classes[:], b.policy.Classify(file)))
	e.Made = e.Made && class == e.class && (classes[class] != guard.Managed || !b.policy.links(file))
	e.class = class
	return e
}

// Reclass classes every file afresh, unless key is that of the policy which did so last.
func (b *Baseline) Reclass(key string) error {
	if b.Policy == key {
		return nil
	}
	b.Policy, b.dirty = key, true
	if b.Fresh {
		return nil
	}
	room := b.allowance(time.Now())
	for file, e := range b.Under(".") {
		// The look that has just run out of time is not to be made twice.
		if *e = b.reclassed(file, *e); e.gap == noGap || e.gap == noTime || !b.matters(file, e) {
			continue
		}
		var data []byte
		if data, e.gap, _ = b.read(file, e, room, false); e.gap == noGap {
			if err := b.fill(e, data, nil); err != nil {
				return err
			}
		}
	}
	return nil
}
