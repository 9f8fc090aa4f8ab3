package ops

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/tieout/tieout/internal/approval"
	"github.com/tieout/tieout/internal/author"
	"github.com/tieout/tieout/internal/author/spec"
	"github.com/tieout/tieout/internal/blob"
	"github.com/tieout/tieout/internal/brand"
	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/project"
	"github.com/tieout/tieout/internal/refresh"
	"github.com/tieout/tieout/internal/release"
	"github.com/tieout/tieout/internal/store"
	"github.com/tieout/tieout/internal/ties"
)

// Creating writes files that were made from a spec. Like the purposes that write
// whole files, it lists no changes, and is shown from its files' bytes and links.
const Creating Purpose = "create"

// CreateInput is what to make.
type CreateInput struct {
	// Spec is JSON or YAML. Its paths start from the project's folder.
	Spec string `json:"spec"`
}

// Create stages new files.
var Create = declare("create", Agent, "Stage a new deck, report, workbook or page from a spec, or a revision of one, with every figure tied to its cell. It registers the folder if that is new.",
	func(ctx context.Context, s *Session, in CreateInput) (out Staged, err error) {
		root, _, err := s.root()
		if err != nil {
			return out, err
		}
		w, err := s.openAt(ctx, root)
		if err != nil {
			return out, err
		}
		defer w.close()
		look, notes, err := w.brandWithNotes()
		if err != nil {
			return out, err
		}
		r, err := w.read(ctx)
		if err != nil {
			return out, err
		}
		s.progress("building the files")
		files, err := author.Build(in.Spec, r.forAuthor(look))
		if err != nil {
			return out, err
		}
		return r.stageCreated(ctx, files, notes)
	})

// ExampleInput asks for a spec.
type ExampleInput struct {
	// Kind is deck, report, workbook or page; or schema, for the JSON Schema of a spec.
	Kind string `json:"kind"`
}

// Example is a spec, or the schema of one, as JSON.
type Example struct {
	Spec json.RawMessage `json:"spec"`
}

// CreateExample writes a spec to start from.
var CreateExample = declare("create_example", Reader, "Write a spec that works in this project, or the JSON Schema of a spec.",
	func(ctx context.Context, s *Session, in ExampleInput) (out Example, err error) {
		kind, known := spec.KindNamed(in.Kind)
		if in.Kind == "schema" {
			return Example{spec.Schema()}, nil
		} else if !known {
			return out, problem.New("usage", "there is no example of %q", in.Kind).WithHint("ask for deck, report, workbook or page")
		}
		w, err := s.openOrLook(ctx)
		if err != nil {
			return out, err
		}
		defer w.close()
		look, err := w.brand()
		if err != nil {
			return out, err
		}
		r, err := w.read(ctx)
		if err != nil {
			return out, err
		}
		example, err := author.Example(kind, r.forAuthor(look))
		return Example{json.RawMessage(example)}, err
	})

func (r *reading) forAuthor(look brand.Brand) author.Project {
	return author.Project{Sources: r.Facts, Brand: look, DecimalMark: r.settings.DecimalMark, Read: r.readForSpec, Claim: r.claim}
}

// specPath returns the name that a spec's path has in the project. It holds whether or not links are followed.
func (r *reading) specPath(given string) (string, error) {
	name := path.Clean(given)
	if _, err := filepath.Localize(name); err != nil || name == "." || strings.Contains(name, ":") {
		return "", problem.New("bad_path", "%s is not a path inside the project; start it from the project's folder", given)
	}
	if slices.ContainsFunc(strings.Split(name, "/"), func(element string) bool { return strings.HasPrefix(element, ".") }) {
		return "", problem.New("bad_path", "%s is hidden, or in a hidden folder", given)
	}
	if link := disk.LinkOut(r.Root, name); link != "" {
		return "", problem.New("bad_path", "%s is a link that leads out of the project", link)
	}
	return name, nil
}

// readForSpec reads a template or a picture.
func (r *reading) readForSpec(given string) ([]byte, error) {
	const largest = 100 << 20
	name, err := r.specPath(given)
	if err != nil {
		return nil, err
	}
	if r.session.Role < Owner && r.store != nil {
		watched, err := r.watched()
		if err != nil {
			return nil, err
		}
		reached, _ := disk.NameWithin(disk.FollowLinks(r.Path(name)), disk.FollowLinks(r.Root)) // specPath has seen to that
		if protection := watched.Rules.Protection(); protection.Covers(name) || protection.Covers(reached) {
			return nil, problem.New("bad_path", "%s is protected, so only the owner can use it", name)
		}
	}
	if info, err := os.Stat(r.Path(name)); err == nil && info.Size() > largest {
		return nil, problem.New("too_large", "%s is larger than %d MB", name, largest>>20)
	}
	data, err := disk.Read(r.Path(name))
	if err != nil {
		return nil, problem.InFile(name, err)
	}
	return data, nil
}

// claim checks the path of a file that a spec is to write, and returns what is there.
func (r *reading) claim(file spec.File) (string, *author.Earlier, error) {
	name, err := r.specPath(file.Path)
	if err != nil {
		return "", nil, err
	}
	if role := r.settings.RoleOf(name); role != project.Document && role != project.Source {
		return "", nil, problem.New("bad_path", "%s would not be one of the project's files, as its settings or its name leave it out", name)
	}
	at := slices.IndexFunc(r.files, func(f FileInfo) bool { return project.SameName(f.File, name) })
	if _, err := os.Lstat(r.Path(name)); at < 0 && errors.Is(err, fs.ErrNotExist) {
		return name, nil, release.CheckName(name)
	} else if at < 0 || !file.Add && !file.Revise {
		return "", nil, problem.New("exists", "%s exists, and is never overwritten; choose another name, or say add or revise", name)
	}
	found, earlier := r.files[at], &author.Earlier{}
	if found.Role != string(project.Source) {
		if earlier.Document, err = r.document(r.Path(found.File)); err != nil {
			return "", nil, err
		}
	}
	if earlier.Data, err = r.readFile(found.File); err == nil && blob.Hash(earlier.Data) != found.SHA256 {
		err = problem.New("file_changed", "it was saved while tieout was reading it")
	}
	if err == nil && r.store != nil {
		earlier.Version = r.publisher().Blobs.Get
		earlier.Untouched, err = r.isAsCreated(found.SHA256)
	}
	if err != nil {
		return "", nil, problem.InFile(found.File, err)
	}
	return found.File, earlier, nil
}

// isAsCreated reports whether some bytes come from specs and refreshes alone.
func (w *workspace) isAsCreated(hash string) (bool, error) {
	releases, err := listReleases(w.store.Tx, w.ID)
	created := map[string]bool{}
	for _, r := range slices.Backward(releases) {
		for _, step := range r.Steps {
			if r.Purpose == Creating && step.Op == release.Create || created[step.Old] && (r.Purpose == Creating || r.Purpose == Refreshing) {
				created[step.New] = true
			}
		}
	}
	return created[hash], err
}

func (r *reading) stageCreated(ctx context.Context, files []*author.File, notes []refresh.Finding) (out Staged, err error) {
	body := releaseBody{Purpose: Creating}
	r.addFindings(&body, notes)
	files = slices.DeleteFunc(files, func(f *author.File) bool {
		body.Findings = append(body.Findings, heldFindings(f)...)
		return f.Earlier != nil && (f.Unchanged || bytes.Equal(f.Earlier.Data, f.Data))
	})
	if out.Problems = r.problems; len(files) == 0 {
		out.Findings = body.Findings
		return out, nil
	}
	records := make([]*ties.Document, len(files))
	for i, f := range files {
		if records[i], err = r.addCreated(&body, f); err != nil {
			return out, err
		}
	}
	body.Plan = r.publisher().WithFolders(body.Plan)
	if err := r.publisher().Check(body.Plan); err != nil && problem.Code(err) != "file_open" {
		return out, err
	}
	after, inputs, err := r.packAfter(&body, files, records)
	if err != nil {
		return out, err
	}
	// The links are final now, and storing them takes as long as the tie-out.
	var findings []refresh.Finding
	var tyingOut sync.WaitGroup
	scope := refresh.Scope{Files: body.files()}
	tyingOut.Go(func() {
		findings = slices.Concat(inputs, refresh.Entered(after, scope.Files), refresh.FalseAsWritten(after, scope), refresh.Verify(after, scope, nil).Findings)
	})
	for i := 0; i < len(files) && err == nil; i++ {
		err = r.addRecord(&body, files[i], records[i])
	}
	if tyingOut.Wait(); err != nil {
		return out, err
	}
	r.addFindings(&body, findings)
	err = r.save(ctx, func(tx store.Tx) error {
		if out.Release, err = r.proposeRelease(tx, body.createdSummary(), body); err != nil {
			return err
		}
		return r.supersede(tx, "its files were created again", func(p approval.Proposal, waiting releaseBody) bool {
			return p.ID != out.Release.ID && waiting.Purpose == Creating && waiting.touches(body.files()...)
		})
	})
	if err == nil {
		out.Release.Sections = receipts(after, body, briefReceipts)
	}
	return out, err
}

// addCreated puts a file in a release, and returns its links, if it has any.
func (r *reading) addCreated(body *releaseBody, f *author.File) (record *ties.Document, err error) {
	step, blobs := release.Step{Op: release.Create, Path: f.Name}, r.publisher().Blobs
	if f.IsSource() && r.settings.RoleOf(f.Name) != project.Source {
		return nil, problem.New("bad_path", "%s would be a target under the project's settings, and has no tied cell", f.Name).WithHint("choose another name")
	}
	if step.New, err = blobs.Put(f.Data); err == nil && f.Earlier != nil {
		step.Op = release.Replace
		step.Old, err = blobs.Put(f.Earlier.Data)
	}
	if body.Plan.Steps = append(body.Plan.Steps, step); !f.IsSource() {
		record = f.Record(r.Book)
	}
	return record, err
}

func (r *reading) addRecord(body *releaseBody, f *author.File, record *ties.Document) (err error) {
	change := recordChange{File: f.Name}
	if record != nil {
		change.New, err = r.storeRecord(record)
	}
	if err == nil && f.Earlier != nil && f.Earlier.Document != nil {
		change.Old, err = r.storeRecord(f.Earlier.Document.Document)
	}
	if change.Old != "" || change.New != "" {
		body.Records = append(body.Records, change)
	}
	return err
}

func (b releaseBody) createdSummary() string {
	var words []string
	for _, step := range b.Plan.Steps {
		verb := map[release.Op]string{release.Create: "create", release.Replace: "revise"}[step.Op]
		words = append(words, fmt.Sprintf("%s %s", verb, step.Path))
	}
	return strings.Join(words, ", ")
}

// checkCreates holds such a release to its summary, and to changing no links but those of its own files.
func checkCreates(p approval.Proposal, body releaseBody) error {
	isOdd := func(s release.Step) bool { return s.Op != release.Create && s.Op != release.Replace }
	isOthers := func(c recordChange) bool { return c.Standings != nil || !body.touches(c.File) }
	if slices.ContainsFunc(body.Plan.Steps, isOdd) || slices.ContainsFunc(body.Records, isOthers) || body.Changes != nil || body.Editions != nil || p.Summary != body.createdSummary() {
		return errors.New("its words are not those of its steps")
	}
	return nil
}
