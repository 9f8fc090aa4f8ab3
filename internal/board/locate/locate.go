// Package locate finds the source of a test from the id that a report gives it,
// in Go, Python, Java, Kotlin, JavaScript, TypeScript, C# and Rust.
//
// The class leads to some files by their names, and the test's name to a
// declaration in one of them. Comments and strings are masked first, so that a
// brace or a name inside one misleads nothing. No code is run or fully parsed.
package locate

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"
)

// Test is a test as a report names it.
type Test struct {
	ID string
	// File is where the runner said that it is, if it did.
	File string
}

// Parts splits the id into the class, which may be empty, and the name.
func (t Test) Parts() (class, name string) {
	if class, name, found := strings.Cut(t.ID, "::"); found && !strings.Contains(class, "[") {
		return class, name
	}
	return "", t.ID
}

// Method is the name without its parameters, its subtest or a family's wildcard.
func (t Test) Method() string {
	class, name := t.Parts()
	if at := strings.IndexAny(name, "[(*<{"); at > 0 {
		name = strings.TrimSpace(name[:at])
	}
	if !strings.Contains(name, " ") || strings.Contains(class, "/") && isGoTest(name) {
		name, _, _ = strings.Cut(name, "/")
		name = name[strings.LastIndex(name, ":")+1:]
	}
	return name
}

// Source is where a test is declared.
type Source struct {
	File string
	// Text is the test, or the whole file if it was not Found. First and Last are its lines, from 1.
	Text        string
	First, Last int
	Found       bool
	// Others are further files that declare a test of the name, where the id does not tell which is meant.
	Others []string
}

// span is a range of bytes.
type span struct{ start, end int }

type language int

const (
	unknown language = iota
	golang
	python
	jvm
	script
	csharp
	rust
)

func languageOf(file string) language {
	switch path.Ext(file) {
	case ".go":
		return golang
	case ".py":
		return python
	case ".java", ".kt", ".groovy", ".scala":
		return jvm
	case ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts":
		return script
	case ".cs":
		return csharp
	case ".rs":
		return rust
	}
	return unknown
}

// In looks for a test in one file's text.
func In(t Test, file, text string) Source {
	var at span
	var found bool
	switch lang := languageOf(file); lang {
	case golang:
		at, found = inGo(t, mask(text, lang))
	case python:
		at, found = inPython(t, mask(text, lang))
	case script:
		at, found = inScript(t, text, mask(text, lang))
	case jvm, csharp:
		at, found = inClass(t, text, mask(text, lang))
	case rust:
		at, found = inRust(t, mask(text, lang))
	case unknown:
	}
	if !found {
		at = span{0, len(strings.TrimRight(text, "\n"))}
	}
	at = span{lineStart(text, at.start), lineEnd(text, at.end)}
	first := strings.Count(text[:at.start], "\n") + 1
	return Source{File: file, Text: text[at.start:at.end], First: first, Last: first + strings.Count(text[at.start:at.end], "\n"), Found: found}
}

// IsTestFile reports whether a file's name or folder marks it as holding tests.
// Only a whole word counts, so audit.go and split.py do not.
func IsTestFile(file string) bool {
	folders := strings.Split(file, "/")
	base := folders[len(folders)-1]
	for _, folder := range folders[:len(folders)-1] {
		if slices.Contains([]string{"test", "tests", "__tests__", "__test__", "spec", "e2e"}, strings.ToLower(folder)) && languageOf(base) != golang ||
			strings.HasSuffix(folder, ".Tests") {
			return true
		}
	}
	stem := strings.TrimSuffix(base, path.Ext(base))
	endsIn := func(endings ...string) bool {
		return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(stem, ending) })
	}
	switch languageOf(base) {
	case golang:
		return endsIn("_test")
	case jvm, csharp:
		before, isIT := strings.CutSuffix(stem, "IT")
		after, isTest := strings.CutPrefix(stem, "Test")
		return endsIn("Test", "Tests", "TestCase", "Spec") || isIT && before != strings.ToUpper(before) || isTest && after != "" && unicode.IsUpper(rune(after[0]))
	default:
		return stem == "test" || stem == "tests" || stem == "conftest" || strings.HasPrefix(stem, "test_") || endsIn("_test", "_tests", "_spec", ".test", ".spec", ".cy", "-test", "-spec")
	}
}

// MayHoldTests reports whether a file is a test file, or in Rust, which keeps tests beside the code.
func MayHoldTests(file string) bool { return languageOf(file) == rust || IsTestFile(file) }

// Index is a project's files, arranged for finding tests.
type Index struct {
	byKey map[string][]string
	// tests are the files to search when an id names none.
	tests []string
}

// NewIndex arranges the names of files, which are from the root and with /.
func NewIndex(files []string) *Index {
	x := &Index{byKey: map[string][]string{}}
	for _, file := range files {
		lang, isTest := languageOf(file), IsTestFile(file)
		if MayHoldTests(file) {
			x.tests = append(x.tests, file)
		}
		if lang == golang && !isTest {
			continue
		}
		keys := []string{path.Base(file)}
		if name := namePath(file); lang != unknown && (lang != script || isTest) || isTest {
			keys = append(keys, name[len(name)-1])
		}
		for _, key := range slices.Compact(keys) {
			x.byKey[key] = append(x.byKey[key], file)
		}
	}
	return x
}

// namePath is a file's path as a class would spell it.
func namePath(file string) []string {
	parts := strings.Split(strings.TrimSuffix(file, path.Ext(file)), "/")
	if last := parts[len(parts)-1]; languageOf(file) == golang || last == "mod" || last == "__init__" {
		parts = append([]string{"."}, parts[:len(parts)-1]...)
	}
	return parts
}

// named returns the files that a test's id points to, likeliest first.
func (x *Index) named(t Test) []string {
	class, name := t.Parts()
	for _, hint := range []string{t.File, class} {
		hint = "/" + strings.TrimPrefix(path.Clean(strings.ReplaceAll(hint, `\`, "/")), "/")
		var files []string
		for _, file := range x.byKey[path.Base(hint)] {
			if strings.HasSuffix(hint, "/"+file) || strings.HasSuffix("/"+file, hint) {
				files = append(files, file)
			}
		}
		if len(files) > 0 {
			slices.SortStableFunc(files, func(a, b string) int { return distance(len(a)+1, len(hint)) - distance(len(b)+1, len(hint)) })
			return files
		}
	}
	separators := "./:$+\\"
	if modules := name[:max(strings.LastIndex(name, "::"), 0)]; !strings.ContainsAny(modules, "[( ") {
		class += "::" + modules
	}
	if strings.Contains(class, "/") {
		separators = "/:"
	}
	class, _, _ = strings.Cut(class, "(")
	words := strings.FieldsFunc(class, func(r rune) bool { return strings.ContainsRune(separators, r) })
	scores := map[string]int{}
	for end, word := range words {
		for _, file := range x.byKey[word] {
			if languageOf(file) == golang && (end < len(words)-1 || !isGoTest(name)) {
				continue
			}
			scores[file] = max(scores[file], likeness(namePath(file), words[:end+1]))
		}
	}
	if isGoTest(name) {
		for _, file := range x.byKey["."] { // a module's root package is named for the module, not its folder
			scores[file] = matchScore + 1
		}
	}
	best := 0
	for _, score := range scores {
		best = max(best, score/matchScore)
	}
	var files []string
	for file, score := range scores {
		if score/matchScore == best {
			files = append(files, file)
		}
	}
	slices.SortFunc(files, func(a, b string) int { return cmp.Or(scores[b]-scores[a], cmp.Compare(a, b)) })
	return files
}

func distance(a, b int) int { return max(a-b, b-a) }

// matchScore is what each name in common is worth.
const matchScore = 10

// likeness scores how many names a path and a class have in common at their ends. A path with nothing left over scores a little more.
func likeness(file, class []string) int {
	common := 0
	for common < min(len(file), len(class)) && file[len(file)-1-common] == class[len(class)-1-common] {
		common++
	}
	if common == len(file) || common == len(file)-1 && file[0] == "." {
		return common*matchScore + 2
	}
	return common * matchScore
}

// Holders returns the files that may declare a test, going by their names alone.
func (x *Index) Holders(t Test) []string {
	if named := x.named(t); len(named) > 0 {
		return named
	}
	return x.tests
}

// maxSearched is how many files are read for one test whose id names none.
const maxSearched = 5000

// Find looks for a test. read returns a file's text, or "" if it cannot be read.
// The Source has no File if there is nothing to show.
func (x *Index) Find(t Test, read func(file string) string) Source {
	named := x.named(t)
	search := func(files []string) (hits []Source) {
		for _, file := range files {
			if text := read(file); mayDeclare(t, file, text) {
				if s := In(t, file, text); s.Found {
					hits = append(hits, s)
				}
			}
		}
		return hits
	}
	hits := search(named)
	if len(hits) == 0 {
		hits = search(slices.DeleteFunc(slices.Clone(x.tests[:min(len(x.tests), maxSearched)]), func(file string) bool {
			// In these two the class is the file, so a namesake elsewhere is another test.
			return languageOf(file) == python && len(named) > 0 || languageOf(file) == golang && slices.ContainsFunc(named, func(n string) bool { return path.Dir(n) != "." })
		}))
	}
	switch {
	case len(hits) > 0:
		for _, other := range hits[1:] {
			hits[0].Others = append(hits[0].Others, other.File)
		}
		return hits[0]
	case len(named) > 0 && (languageOf(named[0]) != golang || len(named) == 1):
		return In(t, named[0], read(named[0]))
	}
	return Source{}
}

// mayDeclare is a quick test that spares masking most files.
func mayDeclare(t Test, file, text string) bool {
	switch languageOf(file) {
	case golang, python:
		return strings.Contains(text, t.Method())
	case jvm, csharp:
		return strings.Contains(text, simpleClass(t))
	case unknown:
		return false
	default:
		return text != ""
	}
}

// simpleClass is the innermost class, without its package or arguments.
func simpleClass(t Test) string {
	class, _ := t.Parts()
	if at := strings.IndexAny(class, "(<`"); at >= 0 {
		class = class[:at]
	}
	return class[strings.LastIndexAny(class, ".$+")+1:]
}
