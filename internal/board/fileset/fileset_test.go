package fileset

import (
	"crypto/sha256"
	"flag"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// TestMain makes the property test repeatable. Flags on the command line still win.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

func setOf(names ...string) (s Set) {
	for _, name := range slices.Compact(slices.SortedFunc(slices.Values(names), Compare)) {
		s = append(s, File{name, sha256.Sum256([]byte(name))})
	}
	return s
}

func TestTheDigestIsThatOfShowYourWork(t *testing.T) {
	// From Python: sha256 over str(p), a zero byte and sha256(str(p)), for p in sorted(map(PurePosixPath, names)).
	const want = "5851724eac80cc5bc26fccf94bf808313acc8fa1fe0167cdadc82ff83250e092"
	if got := setOf("a.txt", "a-b/z", "a/z", "é", "B").Digest(); got != want {
		t.Errorf("got %s", got)
	}
}

func TestGlobsMeanWhatPythonsDo(t *testing.T) {
	for pattern, files := range map[string][2]string{
		"src/**/*.py":  {"src/a.py src/x/y/a.py src/.a.py src/.x/a.py", "a.py src/a.pyc srcs/a.py lib/src/a.py"},
		"src/**":       {"src/a src/x/a", "src srcs/a"},
		"*.go":         {"a.go", "x/a.go"},
		"**/t?/[!a]*":  {"t1/b x/t2/b", "t1/a t/b t1/x/b"},
		"*.{js,ts}":    {"a.{js,ts}", "a.js"},
		"app/[id]/*.x": {"app/[id]/a.x app/i/a.x", "app/id/a.x"},
	} {
		for i, names := range files {
			for name := range strings.FieldsSeq(names) {
				if Compile([]string{pattern}).Match(name) != (i == 0) {
					t.Errorf("%s on %s: want %t", pattern, name, i == 0)
				}
			}
		}
	}
}

func TestTheShortCutsAgreeWithMatchingEachFile(t *testing.T) {
	paths := func(parts ...string) *rapid.Generator[string] {
		return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(parts), 1, 4), func(p []string) string { return strings.Join(p, "/") })
	}
	rapid.Check(t, func(t *rapid.T) {
		all := setOf(rapid.SliceOf(paths("a", "a-b", "a.b", "b")).Draw(t, "files")...)
		globs := Compile(rapid.SliceOfN(paths("a", "a*", "*", "**", "*.b", "?"), 1, 3).Draw(t, "patterns"))
		want := slices.DeleteFunc(slices.Clone(all), func(f File) bool { return !globs.Match(f.Name) })
		if got := all.Within(globs); !slices.Equal(got, want) || all.Any(globs) != (len(want) > 0) || len(Changed(all, want)) != len(all)-len(want) {
			t.Fatalf("got %d files, want %d", len(got), len(want))
		}
		for _, f := range all {
			parts, left := strings.Split(f.Name, "/"), globs
			for _, folder := range parts[:len(parts)-1] {
				left = left.Inside(folder)
			}
			if left.Match(parts[len(parts)-1]) != globs.Match(f.Name) {
				t.Fatalf("a walk disagrees on %s", f.Name)
			}
		}
	})
}

func FuzzDecode(f *testing.F) {
	f.Add(setOf("a", "b/c").Encode())
	f.Fuzz(func(t *testing.T, data []byte) {
		if s, err := Decode(data); err == nil && string(s.Encode()) != string(data) {
			t.Errorf("%q came back as %q", data, s.Encode())
		}
	})
}
