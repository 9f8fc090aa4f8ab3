package ops

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tieout/tieout/internal/author"
	"github.com/tieout/tieout/internal/blob"
	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/office"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/project"
	"github.com/tieout/tieout/internal/refresh"
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/source"
	"github.com/tieout/tieout/internal/ties"
	"github.com/tieout/tieout/internal/workpaper"
)

// FileProblem is a file that could not be read. The others were.
type FileProblem struct {
	File string `json:"file"`
	*problem.Error
}

// FileInfo is one file of the project.
type FileInfo struct {
	File string `json:"file"`
	// Role is document, source, issued, replaced, excluded or unusable.
	Role   string `json:"role"`
	SHA256 string `json:"sha256,omitempty"`
	// Caveats are what limits trust in a source's values.
	Caveats []string `json:"caveats,omitempty"`
}

// replacedRole is a source that the owner has moved on from. It is hashed, and not read.
const replacedRole = "replaced"

// reading is the project's files as they are now, with its links laid over them.
type reading struct {
	*ties.Pack
	*workspace
	settings project.Settings
	listing  string
	files    []FileInfo
	problems []FileProblem
	// tracked is the date of the tracked changes that are written, or zero for plain ones.
	tracked time.Time
}

// read reads the project's files and judges every figure. It saves nothing.
func (w *workspace) read(ctx context.Context) (*reading, error) {
	book, err := w.readBook()
	if err != nil {
		return nil, err
	}
	return w.readWith(ctx, book)
}

// examine is read, with the linker run on whatever is new.
func (w *workspace) examine(ctx context.Context) (*reading, error) {
	r, err := w.read(ctx)
	if err != nil {
		return nil, err
	}
	w.session.progress("tying figures to cells")
	r.Examine()
	return r, nil
}

// examining makes an operation of a function that works on the session's project, once that is examined.
func examining[In, Out any](run func(context.Context, *reading, In) (Out, error)) func(context.Context, *Session, In) (Out, error) {
	return inWorkspace(func(ctx context.Context, w *workspace, in In) (out Out, err error) {
		r, err := w.examine(ctx)
		if err != nil {
			return out, err
		}
		return run(ctx, r, in)
	})
}

func (w *workspace) list() (project.Settings, []project.File, error) {
	settings, err := project.ReadSettings(w.Root)
	if err != nil {
		return settings, nil, err
	}
	home, _ := w.session.home() // without one there is none to pass over
	listed, err := w.Files(settings, home)
	return settings, w.withStaged(settings, listed), err
}

func (w *workspace) readWith(ctx context.Context, book *ties.Book) (*reading, error) {
	settings, listed, err := w.list()
	if err != nil {
		return nil, err
	}
	w.followIssued(book, listed)
	if err := w.dropUnsignedDismissals(ctx, book); err != nil {
		return nil, err
	}
	loaded := make([]loadedFile, len(listed))
	group := parallel()
	for i, file := range listed {
		group.Go(func() error {
			w.session.progress(fmt.Sprintf("reading %s (%d of %d)", file.Name, i+1, len(listed)))
			loaded[i] = w.load(file, book, settings.DecimalMark)
			return ctx.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}

	r := &reading{workspace: w, settings: settings, listing: listingOf(settings, listed)}
	files := ties.Files{Unread: map[string]string{}}
	fingerprint := []string{VersionNumber, string(settings.DecimalMark)}
	for _, l := range loaded {
		if l.Role == "" {
			continue
		}
		r.files = append(r.files, l.FileInfo)
		fingerprint = append(fingerprint, l.File, l.Role, l.SHA256)
		switch {
		case l.why != nil:
			files.Unread[l.File] = l.why.Message
			if l.Role == string(project.Unusable) {
				r.problems = append(r.problems, FileProblem{l.File, problem.InFile(l.File, l.why)})
			}
		case l.text.Document != nil:
			files.Documents = append(files.Documents, l.text)
		default:
			files.Sources = append(files.Sources, l.source)
		}
	}
	if err := w.traceEntries(files.Sources); err != nil {
		return nil, err
	}
	files.Fingerprint = blob.Hash([]byte(strings.Join(fingerprint, "\x00")))
	w.session.progress("comparing figures with their cells")
	r.Pack = ties.Open(book, files)
	return r, nil
}

// loadedFile is a document, a source, or the reason why a file is neither.
// Its Role is "" if the file turns out not to belong to the project.
type loadedFile struct {
	FileInfo
	text   ties.Text
	source ties.SourceFile
	why    *problem.Error
}

func (w *workspace) load(file project.File, book *ties.Book, decimalMark rune) (l loadedFile) {
	l = loadedFile{FileInfo: FileInfo{File: file.Name, Role: string(file.Role)}, why: file.Why}
	defer func() { // one file that trips a reader must not stop the others
		if cause := recover(); cause != nil {
			l.Role, l.why = string(project.Unusable), problem.New("internal", "a fault in tieout kept it from being read: %v", cause).
				WithHint("saving it again from Office may help; please report this")
		}
	}()
	if d := book.Document(file.Name); d != nil && d.Standing == ties.Issued {
		l.Role, l.why = string(ties.Issued), problem.New("issued", "it has been issued")
	}
	if l.why != nil {
		return l
	}
	data, err := w.readFile(file.Name)
	if err == nil {
		l.SHA256 = blob.Hash(data)
		l.source = ties.SourceFile{Name: file.Name, Hash: l.SHA256, Modified: file.Modified}
		switch {
		case workpaper.Is(file.Name, data):
			l.Role = "" // it repeats every figure, and is the source of none
		case file.Role == project.Document || office.IsWorkbook(file.Name) && author.IsTarget(data):
			l.Role = string(project.Document)
			l.text, err = refresh.ReadText(file.Name, data, decimalMark)
		case book.Sources[file.Name].ReplacedBy != "" && !w.tookOver(book, file.Name, l.SHA256):
			l.Role = replacedRole
		default:
			l.source.Facts, l.Caveats, err = readSource(file.Name, data, decimalMark)
		}
	}
	if err != nil {
		l.Role, l.why = string(project.Unusable), problem.From(err)
	}
	return l
}

func (w *workspace) readFile(name string) ([]byte, error) {
	if hash := w.staged[name]; hash != "" {
		return w.publisher().Blobs.Get(hash)
	}
	return disk.Read(w.Path(name))
}

func readSource(name string, data []byte, decimalMark rune) (*fact.Source, []string, error) {
	workbook, err := source.Read(name, data, source.Options{DecimalMark: decimalMark})
	if err != nil {
		return nil, nil, err
	}
	return fact.Read(name, workbook), workbook.Caveats, nil
}

// addSource reads a replaced source after all.
func (r *reading) addSource(name string) error {
	data, err := disk.Read(r.Path(name))
	if err != nil {
		return problem.InFile(name, err)
	}
	facts, _, err := readSource(name, data, r.settings.DecimalMark)
	if err != nil {
		return problem.InFile(name, err)
	}
	r.Facts = fact.NewSet(append(slices.Clone(r.Facts.Sources), facts)...)
	return nil
}

// file returns the project's file that the caller means by a path.
func (r *reading) file(given string) (FileInfo, error) {
	name, err := r.session.inProject(r.Project, given)
	if err != nil {
		return FileInfo{}, err
	}
	for _, same := range []func(a, b string) bool{func(a, b string) bool { return a == b }, project.SameName} {
		if i := slices.IndexFunc(r.files, func(f FileInfo) bool { return same(f.File, name) }); i >= 0 {
			return r.files[i], nil
		}
	}
	return FileInfo{}, problem.New("not_found", "%s: the project has no such document or source", given).
		WithHint("see its files with: tieout link")
}

// document returns the live document that the caller means by a path.
func (r *reading) document(given string) (*ties.Current, error) {
	file, err := r.file(given)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(r.Current, func(d *ties.Current) bool { return d.File == file.File }); i >= 0 {
		return r.Current[i], nil
	}
	if i := slices.IndexFunc(r.problems, func(p FileProblem) bool { return p.File == file.File }); i >= 0 {
		return nil, r.problems[i].Error
	}
	if d := r.Document(file.File); d != nil && d.Standing == ties.Issued {
		return nil, problem.New("issued", "%s has been issued, so tieout never changes it", file.File).
			WithHint("to work on it again: tieout mark live %s", say.Quote(file.File))
	}
	if why, unread := r.Files.Unread[file.File]; unread {
		return nil, problem.New("excluded", "%s: %s", file.File, why)
	}
	return nil, problem.New("not_a_document", "%s is a source, not a document", file.File).WithHint("name a Word or PowerPoint file")
}

// documents returns the names of the live documents that the caller means.
func (r *reading) documents(given []string) ([]string, error) {
	var names []string
	for _, path := range given {
		d, err := r.document(path)
		if err != nil {
			return nil, err
		}
		names = append(names, d.File)
	}
	return names, nil
}

func (r *reading) hash(name string) string {
	return r.files[slices.IndexFunc(r.files, func(f FileInfo) bool { return f.File == name })].SHA256
}

// original reads a document's bytes again, to be changed. They are not kept
// from the first reading because a project's decks can outgrow memory.
func (r *reading) original(d *ties.Current) (refresh.Original, error) {
	data, err := disk.Read(r.Path(d.File))
	if err == nil && blob.Hash(data) != r.hash(d.File) {
		err = problem.New("file_changed", "it was saved while tieout was reading it").WithHint("run the command again")
	}
	if err != nil {
		return refresh.Original{}, problem.InFile(d.File, err)
	}
	return refresh.Original{Current: d, Data: data, DecimalMark: r.settings.DecimalMark, Tracked: r.tracked}, nil
}
