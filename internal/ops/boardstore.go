package ops

import (
	"bytes"
	"encoding/gob"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"

	"github.com/klauspost/compress/gzip"

	"github.com/tieout/tieout/internal/blob"
	"github.com/tieout/tieout/internal/board"
	"github.com/tieout/tieout/internal/board/fileset"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/store"
)

// Runs and the files that they tested are kept in the database. What they add
// up to is only cached, in files that can be deleted at any time, so that a look
// at the board reads the results that it shows and not all of them.

// runs returns the project's runs, oldest first.
func (b *boardSpace) runs() ([]board.Run, error) {
	bodies, err := b.store.TestRuns(b.ID)
	runs := make([]board.Run, len(bodies))
	for i, body := range bodies {
		if err := json.Unmarshal(body, &runs[i]); err != nil {
			return nil, unreadableRun(err)
		}
		runs[i].Project = b.Root // which may have moved
	}
	return runs, err
}

func unreadableRun(err error) error {
	return problem.New("state_unreadable", "a stored test run cannot be read: %w", err).
		WithHint("put tieout's state folder back from a backup; tieout doctor says where it is")
}

func (b *boardSpace) results(run string) (results []board.Result, err error) {
	packed, err := b.store.TestResults(b.ID, run)
	if err != nil {
		return nil, err
	}
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	if err == nil {
		err = json.NewDecoder(reader).Decode(&results)
	}
	if err != nil {
		return nil, unreadableRun(err)
	}
	return results, nil
}

// addRun stores a run. place is a time, by which the runs are ordered.
func (b *boardSpace) addRun(tx store.Tx, place string, run board.Run, results []board.Result) error {
	body, err := json.Marshal(run)
	if err != nil {
		return err
	}
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	if err := json.NewEncoder(writer).Encode(results); err != nil {
		return err
	}
	if err := writer.Close(); err != nil {
		return err
	}
	return tx.AddTestRun(b.ID, store.TestRun{ID: run.ID, ImportedAt: place, Body: body, Results: packed.Bytes()})
}

// changedSince returns the tracked files that differ from those that a run tested.
func (b *boardSpace) changedSince(run board.Run, today fileset.Set) ([]string, error) {
	encoded, err := b.store.FileSet(b.ID, run.Files)
	if err != nil {
		return nil, err
	}
	then, err := fileset.Decode(encoded)
	if err != nil {
		return nil, unreadableRun(err)
	}
	return fileset.Changed(then, today), nil
}

// standing adds runs up, starting from the cached sum of the first few.
func (b *boardSpace) standing(runs []board.Run) (*board.Standing, error) {
	s := &board.Standing{}
	if !b.recall(standingCache, "", s) || !s.Leads(runs) {
		s = &board.Standing{}
	}
	if len(s.Runs) == len(runs) {
		return s, nil
	}
	b.session.progress("adding up the runs")
	for _, run := range runs[len(s.Runs):] {
		results, err := b.results(run.ID)
		if err != nil {
			return nil, err
		}
		s.Add(run, results)
	}
	b.remember(standingCache, "", s)
	return s, nil
}

func (b *boardSpace) selection(runs []board.Run, links board.Links) (board.Selection, error) {
	runIDs := make([]string, len(runs))
	for i, run := range runs {
		runIDs[i] = run.ID
	}
	inputs, err := json.Marshal([]any{runIDs, b.requirementIDs(), links, b.settings.LinkByName})
	key := blob.Hash(inputs)
	var cached board.PackedSelection
	if err != nil || b.recall(selectionCache, key, &cached) {
		return cached.Unpack(), err
	}
	standing, err := b.standing(runs)
	if err != nil {
		return board.Selection{}, err
	}
	selection := standing.Select(b.requirementIDs(), links, b.settings.LinkByName)
	b.remember(selectionCache, key, selection.Pack())
	return selection, nil
}

// The caches. Raise a name's number when what is cached under it changes its meaning.
const (
	standingCache  = "standing-2"
	selectionCache = "selection-4"
)

func (b *boardSpace) recall(name, key string, into any) bool {
	data, isFor := bytes.CutPrefix(b.readCache(name), []byte(key))
	return isFor && gob.NewDecoder(bytes.NewReader(data)).Decode(into) == nil
}

func (b *boardSpace) remember(name, key string, value any) {
	if data := bytes.NewBufferString(key); gob.NewEncoder(data).Encode(value) == nil {
		b.writeCache(name, data.Bytes())
	}
}

func (b *boardSpace) cachePath(name string) string {
	return filepath.Join(b.store.Folder(b.ID), "board-"+name)
}

func checksum(data []byte) []byte { return fmt.Appendf(nil, "%08x", crc32.ChecksumIEEE(data)) }

// readCache returns nil for a file that is missing, or was not written whole.
func (b *boardSpace) readCache(name string) []byte {
	data, _ := os.ReadFile(b.cachePath(name))
	if n := len(checksum(nil)); len(data) >= n && bytes.Equal(data[:n], checksum(data[n:])) {
		return data[n:]
	}
	return nil
}

func (b *boardSpace) writeCache(name string, data []byte) {
	_ = os.WriteFile(b.cachePath(name), append(checksum(data), data...), 0o600) // without it the next look is only slower
}
