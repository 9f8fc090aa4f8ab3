// Package author makes decks, reports, workbooks and visual pages from a spec, with each
// figure tied to its cell from the start.
//
// Package spec reads the spec, fill writes its figures, and compose writes the
// file. The file is then read back as a stranger's would be, and each figure
// that is found must be one that was written, and must state its cell.
package author

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/author/fill"
	"github.com/tieout/tieout/internal/author/spec"
	"github.com/tieout/tieout/internal/brand"
	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/layout"
	"github.com/tieout/tieout/internal/ties"
)

// The limits of a spec.
const (
	maxFiles  = 20
	maxSlides = 500
)

// Project is all that a spec may draw on.
type Project struct {
	Sources     *fact.Set
	Brand       brand.Brand
	DecimalMark rune
	// Read returns a template or a picture, and refuses a path that leaves the project.
	Read func(path string) ([]byte, error)
	// Claim checks that a file may be written, and returns its name in the project
	// with what is there now, if anything is. Its error's code is the refusal's.
	Claim func(file spec.File) (name string, earlier *Earlier, err error)
	// LetTyped lets figures stand that are tied to nothing.
	LetTyped bool
}

// Earlier is a file that a spec adds to or revises.
type Earlier struct {
	Data []byte
	// Document is nil for a source.
	Document *ties.Current
	// Untouched says that a spec made it, and that only refreshes have changed it since.
	Untouched bool
	// Version returns the bytes that it once had, by their SHA-256.
	Version func(hash string) ([]byte, error)
}

// File is a finished file.
type File struct {
	Name    string
	Data    []byte
	Earlier *Earlier
	// Facts are a workbook's numbers, and Inputs those that were typed into it.
	Facts  *fact.Source
	Inputs []Input
	// Text is that of a document, and has no Document for a source.
	Text ties.Text
	// Held says what a revision leaves as it is because someone has edited it.
	Held []Held
	// Unchanged says that a revision has nothing to write.
	Unchanged bool
	// Warnings are faults of layout that do not refuse it.
	Warnings []layout.Fault

	// ties are by index into the text's mentions.
	ties map[int]*ties.Tie
	made ties.Made
	// keeps says that the earlier file's content is in this one.
	keeps bool
}

// Held is a slide that a revision leaves alone.
type Held struct {
	// Slide is its number in the deck as it is.
	Slide   int
	Message string
}

// IsSource reports whether figures may be tied to the file. Otherwise its own are kept in step.
func (f *File) IsSource() bool { return f.Text.Document == nil }

// Record returns a document's links, as a book is to have them.
func (f *File) Record(book *ties.Book) *ties.Document {
	var earlier *ties.Current
	if f.keeps {
		earlier = f.Earlier.Document
	}
	record := book.Born(f.Text, f.ties, earlier)
	record.Made = &f.made
	return record
}

// builder makes one file.
type builder struct {
	Project
	*File
	*fill.Filler
	faults *spec.Faults
	brand  brand.Brand
	spec   spec.File
	// marked are what each of compose's marks stands for, and placed is where slots came to stand.
	marked []marked
	placed []placed
	// drawnOn are the cells that have been used since it was last emptied.
	drawnOn []fact.Ref
}

// Build makes a spec's files, workbooks first, or returns a refusal that lists all its errors.
func Build(source string, p Project) ([]*File, error) {
	var faults spec.Faults
	specs := spec.Parse(source, &faults)
	if len(specs) > maxFiles {
		faults.Add(spec.TooLarge, "files", "a spec makes at most %d files", maxFiles)
		return nil, faults.Err()
	}
	var facts []spec.Fact
	for _, s := range specs {
		facts = append(facts, s.Facts...)
	}
	filler := fill.New(facts, p.Sources, &faults)
	filler.DecimalMark, filler.LetTyped = p.DecimalMark, p.LetTyped
	isWorkbook := func(s spec.File) int { return map[bool]int{true: 1}[s.Kind == spec.Workbook] }
	slices.SortStableFunc(specs, func(a, b spec.File) int { return isWorkbook(b) - isWorkbook(a) })

	var files []*File
	for _, s := range specs {
		b := &builder{Project: p, File: &File{Name: s.Path}, Filler: filler, faults: &faults, spec: s}
		filler.NotFigures = s.NotFigures
		b.claim(files)
		b.chooseBrand()
		switch s.Kind {
		case spec.Deck:
			b.deck()
		case spec.Report:
			b.report()
		case spec.Workbook:
			b.workbook()
		case spec.Page:
			b.page()
		}
		files = append(files, b.File)
	}
	filler.CheckUnused()
	if err := faults.Err(); err != nil {
		return nil, err
	}
	return files, nil
}

func (b *builder) claim(others []*File) {
	if b.spec.Path == "" || b.spec.Kind == "" {
		return
	}
	at := b.spec.At + ".path"
	name, earlier, err := b.Claim(b.spec)
	if err != nil {
		b.refuse(spec.BadPath, at, err)
		return
	}
	if slices.ContainsFunc(others, func(other *File) bool { return strings.EqualFold(other.Name, name) }) {
		b.faults.Add(spec.BadPath, at, "%s is named twice", name)
	}
	b.File.Name, b.Earlier = name, earlier
	switch isDeck := b.spec.Kind == spec.Deck; {
	case earlier == nil && b.spec.Add:
		b.faults.Add(spec.BadPath, at, "there is no %s to add to; if it is waiting for approval, send its whole spec again with the addition", name)
	case earlier == nil:
	case !b.spec.Add && !b.spec.Revise:
		b.faults.Add(spec.Exists, at, "%s exists, and is never overwritten; choose another name, or say add or revise", name)
		b.Earlier = nil
	case b.spec.Revise && isDeck && earlier.Document.Made == nil:
		b.faults.Add(spec.Edited, at, "%s was not made from a spec, so it cannot be revised from one; slides can be added to it", name)
		b.Earlier = nil
	case b.spec.Revise && !isDeck && !earlier.Untouched && b.spec.Kind != spec.Report:
		b.faults.AddLike(spec.Edited, at, `"path": "Another name`+b.spec.Kind.Extension()+`"`, "%s holds someone's own work, which revising it would lose; make a new file", name)
	case b.spec.Revise && !isDeck && !earlier.Untouched:
		b.faults.AddLike(spec.Edited, at, `{"path": "report.docx", "add": true, "blocks": [{"type": "heading", "text": "Outlook"}]}`,
			"%s holds someone's own work, which revising it would lose; add to it, change its words with edit, or make a new file", name)
	}
}

func (b *builder) chooseBrand() {
	t := cmp.Or(b.spec.Theme, &spec.Theme{})
	own, err := brand.Brand{Accent: brand.Colour(t.Accent), Ink: brand.Colour(t.Ink), Muted: brand.Colour(t.Muted), Font: t.Font, HeadingFont: t.HeadingFont}.Checked()
	if err != nil {
		b.faults.AddLike(spec.BadSpec, b.spec.At+".theme", `"theme": {"accent": "1F5C99", "font": "Calibri"}`, "%v", err)
		own = brand.Brand{}
	}
	b.brand = own.Over(b.Brand).Over(brand.Default())
}

// template returns the file whose look is to be used, or nil.
func (b *builder) template() []byte {
	if b.spec.Template == "" {
		return nil
	}
	data, err := b.Read(b.spec.Template)
	if err != nil {
		b.refuse(spec.BadTemplate, b.spec.At+".template", err)
		return nil
	}
	return append([]byte{}, data...) // an empty file is a bad template, and not the lack of one
}
