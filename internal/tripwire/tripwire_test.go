package tripwire

import (
	"bytes"
	"errors"
	"hash/crc32"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/tieout/tieout/internal/guard"
)

type fataler interface{ Fatal(...any) }

func must(t fataler, errs ...error) {
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

type watched struct{ dir, root string }

func (w watched) write(t fataler, name string, data []byte) {
	path := filepath.Join(w.root, name)
	must(t, os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, data, 0o600))
}

// look opens the baseline afresh, as each hook does, and accepts every difference. It returns what each file held before.
func (w watched) look(t fataler) map[string]string {
	b, err := Open(w.dir, w.root, Policy{Classify: func(string) guard.Class { return guard.Ordinary }})
	must(t, err)
	defer b.Close()
	differences, err := b.Look()
	must(t, err)
	before := map[string]string{}
	for _, d := range differences {
		var data []byte
		if d.Before != nil {
			data, err = b.Contents(d.Before)
			must(t, err)
		}
		before[d.File] = string(data)
		b.Accept(d)
	}
	must(t, b.Save())
	return before
}

// The files are all of one size and have one time, and are written with no pause, so nothing but their contents tells them apart.
func TestALookFindsJustWhatChanged(t *testing.T) {
	parent, forged := t.TempDir(), time.Unix(1e9, 0)
	rapid.Check(t, func(t *rapid.T) {
		root, err := os.MkdirTemp(parent, "")
		must(t, err)
		w, last := watched{root + "-state", root}, map[string]string{}
		w.look(t)
		for range 3 {
			now := rapid.MapOf(rapid.SampledFrom([]string{"a", "a.b", "é", "d/a", "d/e/a", "d-e"}), rapid.SampledFrom([]string{"1", "2"})).Draw(t, "files")
			want := map[string]string{}
			for _, name := range slices.Concat(slices.Collect(maps.Keys(last)), slices.Collect(maps.Keys(now))) {
				if now[name] != last[name] {
					want[name] = last[name]
				}
				if now[name] == "" {
					must(t, os.Remove(filepath.Join(root, name)))
					continue
				}
				w.write(t, name, []byte(now[name]))
				if info, _ := stampOf(filepath.Join(root, name)); info.Changed != 0 {
					must(t, os.Chtimes(filepath.Join(root, name), forged, forged))
				}
			}
			if got := w.look(t); !maps.Equal(got, want) {
				t.Fatalf("got %v, want %v", got, want)
			}
			last = now
		}
	})
}

func TestWhatAKilledHookLeftInTheStateGoes(t *testing.T) {
	w, calls := watched{t.TempDir(), t.TempDir()}, OpenCalls(t.TempDir())
	must(t, os.WriteFile(packPath(w.dir, 7), []byte("of an index that was lost"), 0o600), os.WriteFile(calls.path("torn"), nil, 0o600))
	w.look(t)
	_, _, err := calls.Open("", time.Now().Add(2*remembered))
	must(t, err)
	for _, path := range []string{packPath(w.dir, 7), calls.path("torn")} {
		if _, err := os.Stat(path); err == nil {
			t.Errorf("%s is still there", path)
		}
	}
}

func TestDeadCopiesAreDroppedAndLiveOnesKept(t *testing.T) {
	w := watched{t.TempDir(), t.TempDir()}
	w.write(t, "small", []byte("kept"))
	for i := range 5 {
		w.write(t, "large", bytes.Repeat([]byte{byte(i)}, 12<<20))
		w.look(t)
	}
	packs, _ := filepath.Glob(filepath.Join(w.dir, "copies-*"))
	if info, err := os.Stat(packs[0]); len(packs) != 1 || err != nil || info.Size() > 13<<20 {
		t.Errorf("got %v, %v", packs, err)
	}
	w.write(t, "small", []byte("changed"))
	if got := w.look(t); got["small"] != "kept" {
		t.Errorf("got %q", got["small"])
	}
}

func TestADamagedCopyIsNeverGivenBack(t *testing.T) {
	w := watched{t.TempDir(), t.TempDir()}
	w.write(t, "a", []byte("1,234"))
	w.look(t)
	must(t, os.WriteFile(packPath(w.dir, 0), []byte("1,284"), 0o600))
	b, err := Open(w.dir, w.root, Policy{})
	must(t, err)
	defer b.Close()
	if data, err := b.Contents(b.Find("a")); !errors.Is(err, errDamagedCopy) {
		t.Errorf("got %q, %v", data, err)
	}
}

func TestRetentionDropsTheOldestAndOrdinaryFirst(t *testing.T) {
	j, now := OpenJournal(t.TempDir()), time.Now()
	hashes := map[string]string{}
	var images []BeforeImage
	add := func(id string, class guard.Class, days int) {
		hash, err := j.Images.PutWithoutWaiting([]byte((id + strings.Repeat(" ", 100))[:100]))
		must(t, err)
		hashes[id], images = hash, append(images, BeforeImage{ID: id, Class: class, At: now.AddDate(0, 0, -days), Before: hash})
	}
	add("ancient source", guard.Source, 401)
	add("source", guard.Source, 90)
	add("old", guard.Ordinary, 31)
	add("recent", guard.Ordinary, 2)
	add("newest", guard.Ordinary, 1)
	must(t, os.WriteFile(j.path(), append(lines(images), `{"id": "cut sh`...), 0o600))
	for _, step := range []struct {
		bytes        int64
		listed, kept string
	}{
		{1000, "source,recent,newest", "newest,recent,source"},
		{200, "source,newest", "newest,source"},
		{50, "source", ""},
	} {
		keep := Keeps()
		keep.Bytes = step.bytes
		must(t, j.Prune(keep, now))
		left, err := j.Read()
		must(t, err)
		var listed []string
		for _, image := range left {
			if listed = append(listed, image.ID); (image.Lost == "") != (j.Images.Check(image.Before) == nil) {
				t.Errorf("%+v does not say truly whether it is kept", image)
			}
		}
		kept := slices.DeleteFunc(slices.Sorted(maps.Keys(hashes)), func(id string) bool { return j.Images.Check(hashes[id]) != nil })
		if strings.Join(listed, ",") != step.listed || strings.Join(kept, ",") != step.kept {
			t.Errorf("%+v: listed %v and kept %v", step, listed, kept)
		}
	}
}

func TestACallThatNeverEndsStopsCounting(t *testing.T) {
	calls, start := OpenCalls(t.TempDir()), time.Now()
	must(t, calls.Begin(Call{Key: "a", Started: start}))
	for _, c := range []struct {
		after           time.Duration
		runs, endCounts bool
	}{{time.Minute, true, true}, {time.Hour, false, true}, {25 * time.Hour, false, false}} {
		_, others, errOthers := calls.Open("b", start.Add(c.after))
		own, _, err := calls.Open("a", start.Add(c.after))
		if must(t, err, errOthers); len(others) > 0 != c.runs || own != nil != c.endCounts {
			t.Errorf("%+v: got %v and %v", c, others, own)
		}
	}
}

func FuzzIndex(f *testing.F) {
	seed := (&Baseline{folders: map[string][]Entry{"d": {{name: "a", Stamp: Stamp{Size: 1}, Made: true}}}}).encode()
	f.Add(seed[:len(seed)-crc32.Size])
	f.Fuzz(func(t *testing.T, data []byte) {
		b, again := &Baseline{folders: map[string][]Entry{}}, &Baseline{folders: map[string][]Entry{}}
		if !b.decode(order.AppendUint32(slices.Clone(data), crc32.ChecksumIEEE(data))) {
			return
		}
		if !again.decode(b.encode()) || !maps.EqualFunc(b.folders, again.folders, slices.Equal) {
			t.Error("the index does not read back")
		}
	})
}

// A folder that is too large to be copied within one hook must not keep every hook from ending.
func TestALookThatRunsOutOfTimeIsGoneOnWith(t *testing.T) {
	w := watched{t.TempDir(), t.TempDir()}
	classes := map[string]guard.Class{"a.txt": guard.Ordinary, "b.csv": guard.Source, "c.csv": guard.Source, "d.docx": guard.Managed}
	for name := range classes {
		w.write(t, name, []byte(name))
	}
	for _, step := range []struct {
		spent  time.Duration
		copied string
	}{{guardedTime, ""}, {ordinaryTime, "c.csv d.docx"}, {0, "a.txt b.csv c.csv d.docx"}} {
		b, err := Open(w.dir, w.root, Policy{Linked: []string{"c.csv"}, Classify: func(file string) guard.Class { return classes[file] }})
		must(t, err)
		differences, err := b.look(time.Now().Add(-step.spent - time.Millisecond))
		must(t, err, b.Save())
		b.Close()
		var copied []string
		for name, e := range b.Under(".") {
			if e.Hash() != "" {
				copied = append(copied, name)
			}
		}
		if got := strings.Join(copied, " "); got != step.copied || differences != nil || (b.Limits() == nil) != (step.spent == 0) {
			t.Errorf("after %v: copied %q, with differences %v and limits %v", step.spent, got, differences, b.Limits())
		}
	}
}

func TestASecondLookFindsALaterWrite(t *testing.T) {
	w := watched{t.TempDir(), t.TempDir()}
	w.write(t, "a", []byte("one"))
	w.look(t)
	w.write(t, "a", []byte("two"))
	b, err := Open(w.dir, w.root, Policy{Classify: func(string) guard.Class { return guard.Ordinary }})
	must(t, err)
	defer b.Close()
	differences, err := b.Look()
	must(t, err)
	if _, changed := b.LookAgain(differences[0]); changed {
		t.Error("a file that was left alone has changed")
	}
	w.write(t, "a", []byte("three"))
	again, changed := b.LookAgain(differences[0])
	if after, _ := b.Contents(again.After); !changed || string(after) != "three" || again.Before.Hash() != differences[0].Before.Hash() {
		t.Errorf("got %q, %v", after, changed)
	}
}
