package ops

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/blob"
	"github.com/tieout/tieout/internal/board"
	"github.com/tieout/tieout/internal/board/fileset"
	"github.com/tieout/tieout/internal/checkout"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/project"
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/textfile"
)

// maxTyped is the size of the largest settings, criteria or links file.
const maxTyped = 5 * checkout.MB

// boardSpace is a workspace whose root holds syw.toml, with the files that people type read in.
type boardSpace struct {
	*workspace
	folder   checkout.Folder
	settings board.Settings
	criteria []board.Criterion
	// nearMisses are the lines of the criteria files that only look like requirements.
	nearMisses []board.NearMiss
	// filed are the links in the repository's file.
	filed board.Links
}

// boardFolder returns the nearest folder at or above the session's that has a board.
func (s *Session) boardFolder() (checkout.Folder, error) {
	start, err := project.Folder(s.path("."))
	if err != nil {
		return "", err
	}
	folder, found := checkout.Above(start, board.SettingsFile)
	if !found {
		return "", problem.New("no_board", "there is no %s in %s or above it", board.SettingsFile, start).WithHint("draft one with: tieout board init")
	}
	return folder, nil
}

// EnterBoard moves the session to a folder, which must itself hold a board.
func (s *Session) EnterBoard(folder string) error {
	const longest = 1024
	if folder == "" || len(folder) > longest {
		return problem.New("bad_input", "the project is the path of the folder that holds %s, of at most %d characters", board.SettingsFile, longest)
	}
	if rest, inHome := strings.CutPrefix(folder, "~/"); inHome {
		home, _ := os.UserHomeDir() // without one the folder is not found, which is then said
		folder = filepath.Join(home, rest)
	}
	root, err := project.Folder(s.path(folder))
	if err != nil {
		return err
	}
	if nearest, found := checkout.Above(root, board.SettingsFile); !found {
		return problem.New("no_board", "%s has no %s", root, board.SettingsFile).
			WithHint(`write one, such as: criteria_file = "criteria.md", and on the next line tracked = ["src/**/*.py"]`)
	} else if string(nearest) != root {
		return problem.New("no_board", "%s has no %s", root, board.SettingsFile).WithHint("name the project's root, %s", nearest)
	}
	s.Dir = root
	return nil
}

// openBoard opens the session's board. The first time, that also registers its folder as a project.
func (s *Session) openBoard(ctx context.Context) (*boardSpace, error) {
	folder, err := s.boardFolder()
	if err != nil {
		return nil, err
	}
	st, err := s.openStore(ctx)
	if err != nil {
		return nil, err
	}
	if err := project.MarkCode(ctx, st, string(folder)); err != nil {
		return nil, errors.Join(err, st.Close())
	}
	w, err := s.openIn(ctx, st, string(folder))
	if err != nil {
		return nil, err
	}
	b, err := w.board()
	if err != nil {
		w.close()
	}
	return b, err
}

// onBoard makes an operation of a function that works on the session's board.
func onBoard[In, Out any](run func(context.Context, *boardSpace, In) (Out, error)) func(context.Context, *Session, In) (Out, error) {
	return func(ctx context.Context, s *Session, in In) (out Out, err error) {
		b, err := s.openBoard(ctx)
		if err != nil {
			return out, err
		}
		defer b.close()
		return run(ctx, b, in)
	}
}

func (w *workspace) board() (*boardSpace, error) {
	b := &boardSpace{workspace: w, folder: checkout.Folder(w.Root)}
	text, err := b.readText(board.SettingsFile)
	if err != nil {
		return nil, err
	}
	if b.settings, err = board.ReadSettings(text); err != nil {
		return nil, problem.InFile(board.SettingsFile, err)
	}
	if err := b.readCriteria(); err != nil {
		return nil, err
	}
	if text, err = b.readText(board.LinksFile); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if b.filed, err = board.ReadLinks(text); err != nil {
		return nil, problem.InFile(board.LinksFile, err)
	}
	return b, nil
}

func (b *boardSpace) readText(name string) (string, error) {
	data, err := b.folder.Read(name, maxTyped)
	return textfile.Decode(data), err
}

func (b *boardSpace) readCriteria() error {
	const example = "write each like this: - [R1] What must be true"
	var files []string
	if b.settings.CriteriaFile != "" {
		files = append(files, b.settings.CriteriaFile)
	}
	for _, pattern := range b.settings.CriteriaFiles {
		listing, err := b.folder.List([]string{pattern}, nil)
		if err != nil {
			return err
		}
		if len(listing) == 0 {
			return problem.New("bad_settings", "%s: %q under criteria_files matches no file", board.SettingsFile, pattern)
		}
		for _, entry := range listing {
			if !slices.Contains(files, entry.Name) {
				files = append(files, entry.Name)
			}
		}
	}
	for _, file := range files {
		text, err := b.readText(file)
		if errors.Is(err, fs.ErrNotExist) {
			return problem.From(err).WithHint("list the requirements in it, or change criteria_file in %s; %s", board.SettingsFile, example)
		}
		if err == nil {
			b.criteria, err = board.ReadCriteria(b.criteria, file, text)
			b.nearMisses = append(b.nearMisses, board.NearMisses(file, text)...)
		}
		if err != nil {
			return err
		}
	}
	if len(b.criteria) == 0 {
		return problem.New("bad_criteria", "there is no requirement in %s", say.List(files)).WithHint("%s; an ID needs a digit", example)
	}
	return nil
}

func (b *boardSpace) requirementIDs() []string {
	ids := make([]string, len(b.criteria))
	for i, c := range b.criteria {
		ids[i] = c.ID
	}
	return ids
}

func (b *boardSpace) criterion(id string) (board.Criterion, error) {
	if i := slices.Index(b.requirementIDs(), id); i >= 0 {
		return b.criteria[i], nil
	}
	return board.Criterion{}, problem.New("no_requirement", "%s has no requirement %q", b.criteria[0].File, say.Clip(id, 40)).
		WithHint("the IDs are %s", say.List(b.requirementIDs()))
}

// trust says whether files whose size, times and inode are unchanged may go unread.
type trust bool

const (
	trustStamps trust = true
	readAll     trust = false
)

// trackedFiles is the state of every file that some requirement depends on.
type trackedFiles struct {
	listing checkout.Listing
	files   fileset.Set
	digest  string
}

func (b *boardSpace) listTracked() (checkout.Listing, error) {
	// The board writes these two itself, and must not go stale by it.
	return b.folder.List(b.settings.AllTracked(), append(slices.Clone(b.settings.Exclude), board.LinksFile, board.ExportFile))
}

func (b *boardSpace) tracked(stamps trust) (t trackedFiles, err error) {
	const memoName = "stamps"
	b.session.progress("reading the tracked files")
	started := now()
	if t.listing, err = b.listTracked(); err != nil {
		return t, err
	}
	var memo []byte
	if stamps {
		memo = b.readCache(memoName)
	}
	if t.files, memo, err = b.folder.Hash(t.listing, memo, started); memo != nil {
		b.writeCache(memoName, memo)
	}
	t.digest = t.files.Digest()
	return t, err
}

// state gathers all that the board is made from.
func (b *boardSpace) state(ctx context.Context, stamps trust) (*board.State, error) {
	s := &board.State{Project: b.Root, Branch: b.folder.Branch(), Settings: b.settings, Criteria: b.criteria, NearMisses: b.nearMisses}
	var t trackedFiles
	files := parallel() // the disk and the database are read side by side
	files.Go(func() (err error) {
		t, err = b.tracked(stamps)
		return err
	})
	var errLinks, errSignoffs error
	s.Links, errLinks = b.linksAndClaims(s.Branch)
	s.Signoffs, s.Altered, errSignoffs = b.signoffs(ctx)
	runs, err := b.runs()
	if err := errors.Join(files.Wait(), errLinks, errSignoffs, err); err != nil {
		return nil, err
	}
	s.Files, s.Digest, s.Runs = t.files, t.digest, board.InOrder(runs, s.Branch, t.digest)
	return s, b.complete(s)
}

// complete adds to a state what follows from its links, runs and sign-offs.
func (b *boardSpace) complete(s *board.State) (err error) {
	if s.Selection, err = b.selection(s.Runs, s.Links); err != nil {
		return err
	}
	s.Changed, s.Hashes = map[string][]string{s.Digest: nil}, map[string]string{}
	for _, run := range s.RunsShown() {
		if _, known := s.Changed[run.Files]; known || run.Files == "" {
			continue
		}
		if s.Changed[run.Files], err = b.changedSince(run, s.Files); err != nil {
			return err
		}
	}
	for _, signoff := range s.Signoffs {
		for file := range signoff.Subject.Bound {
			if _, known := s.Hashes[file]; !known {
				s.Hashes[file] = b.hashOf(file, s.Files)
			}
		}
	}
	return nil
}

// hashOf returns a file's hash, or "" if it cannot be read.
func (b *boardSpace) hashOf(file string, known fileset.Set) string {
	if f, found := known.Find(file); found {
		return f.Hex()
	}
	if _, err := b.folder.Stat(file); err != nil {
		return ""
	}
	hash, _ := blob.HashFile(b.Path(file))
	return hash
}

func (b *boardSpace) evaluate(ctx context.Context, stamps trust) (board.Board, error) {
	s, err := b.state(ctx, stamps)
	if err != nil {
		return board.Board{}, err
	}
	return s.Evaluate(), nil
}

func hasBoard(p project.Project) bool {
	_, err := os.Lstat(p.Path(board.SettingsFile))
	return err == nil
}

// describeBoard returns what changes when the files behind the session's board do. It hashes none of them.
func (s *Session) describeBoard() []byte {
	folder, err := s.boardFolder()
	if err != nil {
		return nil
	}
	b, err := (&workspace{Project: project.Project{Root: string(folder)}, session: s}).board()
	if err != nil {
		return []byte(err.Error())
	}
	listing, err := b.listTracked()
	return listing.AppendTo(fmt.Appendln(nil, b.settings, b.criteria, b.nearMisses, b.filed, folder.Branch(), err))
}

// Board reads the requirements board.
var Board = declare("board", Reader, "Show each requirement's coverage, outcome, freshness and review, as four separate answers.",
	onBoard(func(ctx context.Context, b *boardSpace, _ None) (board.Board, error) {
		return b.evaluate(ctx, trustStamps)
	}))

// GateInput overrides the policy in syw.toml.
type GateInput struct {
	// Require replaces the rules.
	Require []string `json:"require,omitempty"`
}

// Gate is the verdict of a policy on a board.
type Gate struct {
	board.Verdict
	Board board.Board `json:"board"`
	// Markdown is for a pull request.
	Markdown string `json:"markdown"`
}

// BoardCheck is the gate for CI.
var BoardCheck = declare("board_check", Reader, "Hold every requirement to the project's policy, and say where it falls short.",
	onBoard(func(ctx context.Context, b *boardSpace, in GateInput) (out Gate, err error) {
		policy := b.settings.Check
		if len(in.Require) > 0 {
			policy.Require = in.Require
		}
		if err := policy.Validate(); err != nil {
			return out, err
		}
		if out.Board, err = b.evaluate(ctx, readAll); err != nil {
			return out, err
		}
		out.Verdict = policy.Judge(out.Board)
		out.Markdown = out.Verdict.Markdown(out.Board)
		return out, nil
	}))

// BoardReport is the review report, and where it was written.
type BoardReport struct {
	Path     string `json:"path"`
	Markdown string `json:"markdown"`
}

// BoardExport writes the review report.
var BoardExport = declare("board_export", Agent, "Write the board, its failures, sign-offs and runs to show-your-work-review.md in the project's root.",
	onBoard(func(ctx context.Context, b *boardSpace, _ None) (out BoardReport, err error) {
		s, err := b.state(ctx, readAll)
		if err != nil {
			return out, err
		}
		out = BoardReport{b.Path(board.ExportFile), s.Evaluate().Markdown(s.Runs)}
		return out, b.folder.Write(board.ExportFile, []byte(out.Markdown))
	}))
