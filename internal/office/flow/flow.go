// Package flow is what reading a Word file and reading a PowerPoint file have in
// common: it parses parts within one budget, and collects paragraphs, tables
// and objects in the order in which a reader meets them.
package flow

import (
	"errors"
	"slices"

	"github.com/tieout/tieout/internal/office/doc"
	"github.com/tieout/tieout/internal/office/opc"
	"github.com/tieout/tieout/internal/office/slot"
	"github.com/tieout/tieout/internal/office/splice"
	"github.com/tieout/tieout/internal/office/xmlscan"
	"github.com/tieout/tieout/internal/office/xmltree"
	"github.com/tieout/tieout/internal/problem"
)

// The limits of one document. They count only the parts that are read, so not pictures or films.
const (
	maxXML        = 128 << 20
	maxNodes      = 10_000_000 // elements and attributes
	maxParagraphs = 500_000
	maxRuns       = 1_000_000
	maxObjects    = 100_000
	maxGrid       = 10_000_000 // rows times columns, over all tables
)

// What other things count for against maxNodes, by the memory that they take.
const (
	cellCost         = 3
	relationshipCost = 10
	tableCost        = 10
)

// Text is a document that has been read.
type Text struct {
	*doc.Document
	// Shown has the storage of each of Paragraphs, or nil for one that is in Slots.
	Shown []*splice.Paragraph
	// Slots has the storage of those that are stored whole, by their index in Paragraphs.
	Slots map[int]*slot.Slot
	// Stored has those and also second copies and the values of bound controls.
	Stored []*splice.Paragraph
}

// Reader collects a Text. Once a limit is passed it stops growing, and [Reader.Finish] says why.
type Reader struct {
	Text
	Package *opc.Package

	parts                                        map[string]*Part
	xml, nodes, paragraphs, runs, grid, branches int
	err                                          error

	placed []placed
	// copiesFrom is where, in placed, the second form of some content begins.
	copiesFrom int
}

// NewReader starts an empty document.
func NewReader(pkg *opc.Package, kind doc.Kind) *Reader {
	return &Reader{Text: Text{Document: &doc.Document{Kind: kind}}, Package: pkg, parts: map[string]*Part{}}
}

// Exceed records that the document passes a limit.
func (r *Reader) Exceed(format string, args ...any) {
	if r.err == nil {
		r.err = opc.TooLarge(format, args...)
	}
}

// Stopped reports whether a limit was passed, so that reading on is of no use.
func (r *Reader) Stopped() bool { return r.err != nil }

// Spend counts n elements, or as much work of another kind, against the limit.
// It reports whether there was room.
func (r *Reader) Spend(n int) bool {
	if r.nodes += n; r.nodes > maxNodes {
		r.Exceed("its text has more than %d million XML elements and attributes", maxNodes/1_000_000)
	}
	return !r.Stopped()
}

// SpendRun counts one stretch of text, tab or symbol against the limit. It reports whether there was room.
func (r *Reader) SpendRun() bool {
	if r.runs++; r.runs > maxRuns {
		r.Exceed("its text is in more than %d runs", maxRuns)
	}
	return !r.Stopped()
}

// Part is a parsed part and its relationships.
type Part struct {
	*xmltree.Tree

	byID       map[string]opc.Relationship
	byType     map[string][]string
	paragraphs []int // the Order of each paragraph element
	slots      int   // how many have been listed
	claimed    bool
	err        error
}

// Open parses a part, once however often it is asked for.
func (r *Reader) Open(name string) (*Part, error) {
	part := r.parts[name]
	if part == nil {
		part = &Part{}
		part.err = r.parse(name, part)
		r.parts[name] = part
		if problem.Code(part.err) == "too_large" && r.err == nil {
			r.err = part.err
		}
	}
	if part.err != nil {
		return nil, part.err
	}
	return part, nil
}

func (r *Reader) parse(name string, part *Part) error {
	if r.xml += int(min(maxXML+1, r.Package.Size(name)+r.Package.Size(opc.RelationshipsPart(name)))); r.xml > maxXML {
		r.Exceed("its text takes more than %d MB of XML", maxXML>>20)
	}
	if r.Stopped() {
		return r.err
	}
	content, err := r.Package.Read(name)
	if err != nil {
		return err
	}
	part.Tree, err = xmltree.Parse(name, content, maxNodes-r.nodes)
	if errors.Is(err, xmltree.ErrTooLarge) {
		r.Spend(maxNodes + 1)
		return r.err
	} else if err != nil {
		return opc.Damaged("in the part %s, %w", name, err)
	}
	r.Spend(part.Size())
	for n := range part.Root().Descendants() {
		if n.Is(xmlscan.Word, "p") || n.Is(xmlscan.Drawing, "p") || n.Is(xmlscan.Presentation, "text") {
			if r.paragraphs++; r.paragraphs > maxParagraphs {
				r.Exceed("it has more than %d paragraphs", maxParagraphs)
				return r.err
			}
			part.paragraphs = append(part.paragraphs, n.Order())
		}
	}
	r.Paragraphs = slices.Grow(r.Paragraphs, len(part.paragraphs))
	relationships, err := r.Package.Relationships(name)
	r.Spend(relationshipCost * len(relationships))
	part.byID, part.byType = map[string]opc.Relationship{}, map[string][]string{}
	for _, rel := range relationships {
		if part.byID[rel.ID] = rel; !rel.External {
			part.byType[rel.Type] = append(part.byType[rel.Type], rel.Target)
		}
	}
	return err
}

// Target returns the part that a relationship of this id and type leads to, or "".
func (p *Part) Target(id, kind string) string {
	if rel := p.byID[id]; rel.Type == kind && !rel.External {
		return rel.Target
	}
	return ""
}

// AnyTarget returns the part, or the address outside the file, that a relationship of any type leads to, or "".
func (p *Part) AnyTarget(id string) (target string, outside bool) {
	return p.byID[id].Target, p.byID[id].External
}

// Related returns the parts that relationships of one type lead to.
func (p *Part) Related(kind string) []string { return p.byType[kind] }

// Claim reports whether this is the first call. A part's text is listed once,
// however many relationships lead to it.
func (p *Part) Claim() bool {
	first := !p.claimed
	p.claimed = true
	return first
}

// Enter opens and claims a part whose text the document can be used without.
// It returns nil if the part is claimed already, or is missing or damaged; then
// it is listed as unreadable.
func (r *Reader) Enter(from Place, name string) *Part {
	part, err := r.Open(name)
	if err != nil {
		r.AddObject(from, doc.Unreadable, name)
		return nil
	}
	if !part.Claim() {
		return nil
	}
	return part
}

// Place is where a reader is: what the paragraphs that it finds there have in common.
type Place struct {
	Part *Part
	// Paragraph is the pattern for them; Part, Index, Text and Marks are filled in.
	doc.Paragraph
	// Traits are those that their text inherits.
	splice.Traits
}

// HoldComment is the reason for not editing a comment.
const HoldComment = "comments are someone's own words, and are never changed"

// AddParagraph lists the paragraph element n. Its text is added to the result.
func (r *Reader) AddParagraph(at Place, n xmltree.Node) *splice.Paragraph {
	stored := r.AddStored(n)
	p := at.Paragraph
	p.Part = at.Part.Part
	p.Index, _ = slices.BinarySearch(at.Part.paragraphs, n.Order())
	r.Paragraphs, r.Shown = append(r.Paragraphs, p), append(r.Shown, stored)
	return stored
}

// AddStored records text in n that edits can reach but that is not listed.
func (r *Reader) AddStored(n xmltree.Node) *splice.Paragraph {
	stored := &splice.Paragraph{Node: n}
	r.Stored = append(r.Stored, stored)
	return stored
}

// AddObject lists something whose figures cannot be read.
func (r *Reader) AddObject(at Place, kind doc.ObjectKind, name string) {
	if len(r.Objects) == maxObjects {
		r.Exceed("it has more than %d pictures and other objects", maxObjects)
		return
	}
	r.Objects = append(r.Objects, doc.Object{Kind: kind, Part: at.Part.Part, Name: name, Slide: at.Slide, Near: len(r.Paragraphs) - 1})
}

// AddTable starts a table and returns its index.
func (r *Reader) AddTable() int {
	r.Spend(tableCost)
	r.Tables = append(r.Tables, doc.Table{})
	return len(r.Tables) - 1
}

// AddCell appends a cell to a table, and returns the place inside it.
func (r *Reader) AddCell(at Place, table int, cell doc.Cell) Place {
	t := &r.Tables[table]
	at.Cell = &doc.CellRef{Table: table, Cell: len(t.Cells)}
	r.Spend(cellCost)
	t.Cells, t.Cols = append(t.Cells, cell), max(t.Cols, cell.Col+cell.ColSpan)
	return at
}

// Finish completes the Text.
func (r *Reader) Finish() (*Text, error) {
	for _, t := range r.Tables {
		if t.Sheet != nil {
			continue // nothing walks its empty cells
		}
		if r.grid += t.Rows * t.Cols; r.grid > maxGrid {
			r.Exceed("its tables have more than %d million cells", maxGrid/1_000_000)
		}
	}
	if r.Stopped() {
		return nil, r.err
	}
	for i, stored := range r.Shown {
		p := &r.Paragraphs[i]
		if stored != nil {
			p.Text, p.Marks = stored.Text(), stored.Marks()
		}
		if p.Cell != nil {
			cell := &r.Tables[p.Cell.Table].Cells[p.Cell.Cell]
			cell.Paragraphs = append(cell.Paragraphs, i)
		}
	}
	for _, t := range r.Tables {
		for i := range t.Cells {
			t.Cells[i].Bold = !t.Stored && r.allBold(t.Cells[i].Paragraphs)
		}
	}
	return &r.Text, nil
}

func (r *Reader) allBold(paragraphs []int) bool {
	some := false
	for _, i := range paragraphs {
		bold, plain := r.Shown[i].Emphasis()
		if plain {
			return false
		}
		some = some || bold
	}
	return some
}
