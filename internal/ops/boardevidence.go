package ops

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/board"
	"github.com/tieout/tieout/internal/board/locate"
	"github.com/tieout/tieout/internal/board/report"
	"github.com/tieout/tieout/internal/checkout"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/textfile"
)

// The most that is shown of a source and of a diff, in characters, and the largest file that is compared, in bytes.
const (
	maxSource   = 20_000
	maxDiff     = 60_000
	maxCompared = 2 * checkout.MB
)

// testFinder finds tests in the project's files, and reads each file once.
type testFinder struct {
	folder checkout.Folder
	index  *locate.Index
	texts  map[string]string
}

func (b *boardSpace) finder(ctx context.Context) *testFinder {
	return &testFinder{b.folder, locate.NewIndex(b.folder.Names(ctx)), map[string]string{}}
}

func (f *testFinder) find(t locate.Test) locate.Source { return f.index.Find(t, f.read) }

func (f *testFinder) read(file string) string {
	if _, known := f.texts[file]; !known {
		data, _ := f.folder.Read(file, maxCompared) // one that cannot be read declares no test
		f.texts[file] = textfile.Decode(data)
	}
	return f.texts[file]
}

// standingNow adds up the runs as the board does.
func (b *boardSpace) standingNow() (*board.Standing, error) {
	runs, err := b.runs()
	if err != nil {
		return nil, err
	}
	t, err := b.tracked(trustStamps)
	if err != nil {
		return nil, err
	}
	return b.standing(board.InOrder(runs, b.folder.Branch(), t.digest))
}

// KnownTest is a test that can be linked, with its latest outcome.
type KnownTest struct {
	TestID  string         `json:"test_id"`
	Outcome report.Outcome `json:"outcome"`
}

// KnownTests are in order of id.
type KnownTests struct {
	Tests []KnownTest `json:"tests"`
}

// BoardTests lists every test that the board has a result of.
var BoardTests = declare("board_tests", Reader, "List every test that the imported runs hold, with its latest outcome.",
	onBoard(func(_ context.Context, b *boardSpace, _ None) (out KnownTests, err error) {
		standing, err := b.standingNow()
		if err != nil {
			return out, err
		}
		for _, t := range standing.Tests {
			out.Tests = append(out.Tests, KnownTest{t.ID, t.Outcome})
		}
		return out, nil
	}))

// OneTest names a test.
type OneTest struct {
	TestID string `json:"test_id"`
}

// TestEvidence is a test's source, and how that differs from the base's.
type TestEvidence struct {
	TestID string `json:"test_id"`
	Class  string `json:"class"`
	Method string `json:"method"`
	// File and Lines, the first and the last, are null if no file was found.
	File  *string `json:"file"`
	Lines *[2]int `json:"lines"`
	// Source is the whole file unless MethodFound.
	Source      string `json:"source"`
	MethodFound bool   `json:"method_found"`
	Diff        string `json:"diff"`
	// DiffScope is method or file.
	DiffScope   string        `json:"diff_scope"`
	Status      *string       `json:"status"`
	FileChanged bool          `json:"file_changed,omitempty"`
	Base        checkout.Base `json:"base"`
	Notes       []string      `json:"notes"`
}

// BoardEvidence shows a test.
var BoardEvidence = declare("board_evidence", Reader, "Show a test's source, and its diff against the base branch.",
	onBoard(func(ctx context.Context, b *boardSpace, in OneTest) (out TestEvidence, err error) {
		test := locate.Test{ID: strings.TrimSpace(in.TestID)}
		if test.ID == "" {
			return out, problem.New("bad_input", "name a test by its id, as in class::name")
		}
		standing, err := b.standingNow()
		if err != nil {
			return out, err
		}
		out = TestEvidence{TestID: test.ID, DiffScope: "file", Base: b.folder.Base(ctx, b.settings.Base)}
		if known := standing.Match(standing.Spelling(test.ID)); len(known) > 0 {
			test = locate.Test{ID: known[0].ID, File: known[0].File}
		}
		out.Class, _ = test.Parts()
		out.Method = test.Method()
		finder := b.finder(ctx)
		source := finder.find(test)
		if source.File == "" {
			out.Notes = append(out.Notes, "no file of the project declares this test")
			return out, nil
		}
		out.File, out.Lines, out.MethodFound = &source.File, &[2]int{source.First, source.Last}, source.Found
		out.Source = cutText(source.Text, maxSource, "the source", &out.Notes)
		if !source.Found {
			out.Notes = append(out.Notes, "the test was not found in its file, so all of the file is shown")
		}
		if len(source.Others) > 0 {
			out.Notes = append(out.Notes, "a test of this name is also in "+say.List(source.Others))
		}
		if out.Base.OK {
			if err := b.compare(ctx, &out, test, source, finder.read(source.File)); err != nil {
				out.Notes = append(out.Notes, "there is no diff: "+err.Error())
			}
		}
		return out, nil
	}))

func cutText(text string, characters int, what string, notes *[]string) string {
	if runes := []rune(text); len(runes) > characters {
		*notes = append(*notes, what+" is cut at "+say.Count(characters, "character"))
		return string(runes[:characters])
	}
	return text
}

func (b *boardSpace) compare(ctx context.Context, e *TestEvidence, test locate.Test, now locate.Source, text string) error {
	data, existed, err := b.folder.At(ctx, e.Base.Commit, now.File)
	if err != nil {
		return err
	}
	oldText := textfile.Decode(data)
	old := locate.In(test, now.File, oldText)
	if now.Found && !old.Found {
		old = locate.Source{}
	}
	diff := board.Diff(now.File, oldText, text, 1, 1)
	if now.Found {
		e.DiffScope, diff = "method", board.Diff(now.File, old.Text, now.Text, old.First, now.First)
	}
	e.Diff, e.FileChanged = cutText(diff, maxDiff, "the diff", &e.Notes), oldText != text
	switch {
	case !existed && !b.folder.IsStaged(ctx, now.File):
		e.Status = new("new file, not committed or staged")
	case !existed:
		e.Status = new("new test (new file)")
	case !e.FileChanged:
		e.Status = new("unchanged")
	case !now.Found: // the file has changed, but nothing is known of the test
	case !old.Found:
		e.Status = new("new test")
	case diff == "":
		e.Status = new("unchanged test (other parts of the file changed)")
	default:
		e.Status = new("changed test")
	}
	return nil
}

// CodeChange is the change under review: from the base to the working tree.
type CodeChange struct {
	Base  checkout.Base `json:"base"`
	Files []CodeFile    `json:"files"`
	Notes []string      `json:"notes"`
}

// CodeFile is one file of a CodeChange.
type CodeFile struct {
	checkout.Difference
	Test bool   `json:"test"`
	Diff string `json:"diff"`
}

// BoardChange shows the change under review.
var BoardChange = declare("board_change", Reader, "List the files that differ from the base branch, each with its diff.",
	onBoard(func(ctx context.Context, b *boardSpace, _ None) (out CodeChange, err error) {
		if out.Base = b.folder.Base(ctx, b.settings.Base); !out.Base.OK {
			return out, nil
		}
		differences, err := b.folder.Differences(ctx, out.Base.Commit)
		if err != nil {
			return out, problem.New("git_failed", "the change cannot be listed: %w", err)
		}
		runs, err := b.runs()
		if err != nil {
			return out, err
		}
		const mostCompared = 300
		for _, d := range differences {
			isReport := d.Untracked && slices.ContainsFunc(runs, func(r board.Run) bool { return r.ReportPath == d.File })
			if isReport || b.isOwnFile(d.File) {
				continue
			}
			file := CodeFile{Difference: d, Test: locate.IsTestFile(d.File)}
			if len(out.Files) < mostCompared && !d.Binary {
				if err := b.diff(ctx, &file, out.Base.Commit, &out.Notes); err != nil {
					out.Notes = append(out.Notes, "no diff: "+err.Error())
				}
			}
			out.Files = append(out.Files, file)
		}
		if len(out.Files) > mostCompared {
			out.Notes = append(out.Notes, "only the first "+say.Count(mostCompared, "file")+" are compared")
		}
		return out, nil
	}))

func (b *boardSpace) isOwnFile(name string) bool {
	return slices.Contains([]string{board.SettingsFile, board.LinksFile, board.ExportFile}, name) || strings.HasPrefix(name, ".tieout/") ||
		slices.ContainsFunc(b.criteria, func(c board.Criterion) bool { return c.File == name })
}

func (b *boardSpace) diff(ctx context.Context, file *CodeFile, commit string, notes *[]string) (err error) {
	var old []byte
	if !file.Untracked {
		if old, _, err = b.folder.At(ctx, commit, file.File); err != nil {
			return problem.InFile(file.File, err)
		}
	}
	now, err := b.folder.Read(file.File, maxCompared)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if file.Binary = bytes.IndexByte(now, 0) >= 0; file.Binary {
		return nil
	}
	text := textfile.Decode(now)
	if file.Untracked && text != "" {
		file.Added = strings.Count(strings.TrimSuffix(text, "\n"), "\n") + 1
	}
	file.Diff = cutText(board.Diff(file.File, textfile.Decode(old), text, 1, 1), maxDiff, "the diff of "+file.File, notes)
	return nil
}
