// Package ties is what tieout remembers about a project's figures, and how
// that memory is kept true as files change.
//
// A Book holds each figure's anchor, the meaning of the cell that it is tied
// to, the open questions and what the owner has ruled. Open lays a Book over
// the files as they are now, which gives a Pack: every figure found again and
// judged against its cell. Pack.Examine runs the linker on what is not settled.
//
// Nothing here touches a disk. The JSON of these types is a stored format.
package ties

import (
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/anchor"
	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/link"
	"github.com/tieout/tieout/internal/match"
	"github.com/tieout/tieout/internal/meaning"
)

// Book is all the links of one project.
type Book struct {
	// Documents are in order of name. Each is stored apart from the rest.
	Documents []*Document `json:"-"`
	// Sources are the source files that have been seen, by name.
	Sources   map[string]Source `json:"sources,omitempty"`
	Questions []Question        `json:"questions,omitempty"`
	// Dismissed are the ids of findings that the owner has put aside.
	Dismissed []string `json:"dismissed,omitempty"`
	// Held counts the figures that were held when the files were last read, so
	// that the inbox need not open any.
	Held int `json:"held,omitempty"`
	// Examined identifies the files as the linker last saw them. While it
	// holds, examining them again would find nothing new.
	Examined string `json:"examined,omitempty"`
	// Recipes are newest first. Models has the encoded figures of each active one, by id, and is stored apart.
	Recipes []*Recipe         `json:"recipes,omitempty"`
	Models  map[string][]byte `json:"-"`
}

// Source is what is known of a source file.
type Source struct {
	Hash string `json:"hash"`
	// ReplacedBy names the version that the owner chose over this one.
	ReplacedBy string `json:"replaced_by,omitempty"`
	// Separate says that, whatever its name suggests, it is no version of another.
	Separate bool `json:"separate,omitempty"`
	// Was is the name that it was followed from. A file of that name is a version of it.
	Was string `json:"was,omitempty"`
}

// Standing is what the owner has said about a document.
type Standing string

// The standings of a document. One with none is treated as live.
const (
	// Live is a document that is kept in step.
	Live Standing = "live"
	// Issued is a document that has gone out: it is never staged or checked.
	Issued Standing = "issued"
)

// Document is the figures of one file.
type Document struct {
	File     string   `json:"file"`
	Standing Standing `json:"standing,omitempty"`
	// IssuedAs is the hash that an issued file had, by which it is known under another name.
	IssuedAs         string `json:"issued_as,omitempty"`
	EditedSinceIssue bool   `json:"-"`
	// Missed says that the file has gone, and that the owner has been told.
	Missed bool `json:"missed,omitempty"`
	// Inherited is set for a copy of a recipe's model. Compared is the newest recipe that it was compared with.
	Inherited *Inheritance `json:"inherited,omitempty"`
	Compared  string       `json:"compared,omitempty"`
	// Made is set for a document that tieout created.
	Made *Made `json:"made,omitempty"`
	// Dash is nil unless its tables have written zero as a dash.
	Dash *Dash `json:"dash,omitempty"`
	// Figures are in reading order.
	Figures []*Figure `json:"figures"`
	// Lost are settled figures that can no longer be found, and Retired those
	// whose loss the owner has been told of. Both get their links back if
	// their text returns.
	Lost    []*Figure `json:"lost,omitempty"`
	Retired []*Figure `json:"retired,omitempty"`
}

// Figure is one number in a document.
type Figure struct {
	ID string `json:"id"`
	anchor.Anchor
	Tie *Tie `json:"tie,omitempty"`
	// New marks a figure that the linker has not seen yet.
	New bool `json:"new,omitempty"`
	// Asked marks a figure that a question is about. It may still have a Tie:
	// the one that is now in doubt.
	Asked      bool       `json:"asked,omitempty"`
	Candidates []fact.Ref `json:"candidates,omitempty"`
	// Ruling is Unlink or Ignore if the owner has taken the figure out of linking.
	Ruling Action `json:"ruling,omitempty"`
}

// Status returns the figure's status as tieout's output gives it.
func (f *Figure) Status() link.Status {
	switch {
	case f.Asked:
		return link.Asked
	case f.Tie == nil:
		return link.Unsourced
	case f.Tie.Operation != "":
		return link.Calculated
	case f.Tie.Mismatch:
		return link.Mismatch
	}
	return link.Linked
}

// Tie says where a figure comes from.
type Tie struct {
	// Cells has the one cell that the figure states, or the inputs of Operation.
	Cells     []Cell         `json:"cells"`
	Operation link.Operation `json:"operation,omitempty"`
	Reading   match.Reading  `json:"reading,omitzero"`
	// Reasons are the evidence on which the link was made.
	Reasons []string `json:"reasons,omitempty"`
	// Owner says that the owner made or accepted this link.
	Owner bool `json:"owner,omitempty"`
	// Mismatch says that figure and cell have never been seen to agree.
	Mismatch bool `json:"mismatch,omitempty"`
	// Agreed is the figure's setting when the link was last known to be
	// right. It is nil while that is the present setting, so a tie that has
	// one belongs to a figure that someone has edited.
	Agreed *anchor.Setting `json:"agreed,omitempty"`
	// Kept is a disagreement that the owner chose to leave.
	Kept *Kept `json:"kept,omitempty"`
	// Claims are what is known of the claims that words make about the figure.
	// The slice is replaced, never changed.
	Claims []meaning.Memory `json:"claims,omitempty"`
	// Order is set for a figure that was created in a ranking or a sorted list. It is never changed.
	Order *Order `json:"order,omitempty"`

	// seen are its cells as they were last found or, for one that was lost, the nearest.
	seen []fact.Fact
}

// Cell is a cell by its meaning, with its value when the figure last agreed with it.
type Cell struct {
	Key   fact.Key `json:"key"`
	Value float64  `json:"value"`
	Pace  Pace     `json:"pace,omitempty"`
}

// Kept lets a figure read Text for as long as its cell would make it Expected.
type Kept struct {
	Text     string `json:"text"`
	Expected string `json:"expected"`
}

// Refs returns the addresses at which the tie's cells were last seen.
func (t *Tie) Refs() []fact.Ref {
	refs := make([]fact.Ref, len(t.Cells))
	for i, cell := range t.Cells {
		refs[i] = cell.Key.Ref
	}
	return refs
}

// Describe names the tie's cell, or gives its formula.
func (t *Tie) Describe() string {
	if t.Operation == "" {
		return t.Cells[0].Key.Ref.String() + " (" + t.Cells[0].Key.Label() + ")"
	}
	refs := t.Refs()
	oneSheet := !slices.ContainsFunc(refs, func(r fact.Ref) bool { return r.File != refs[0].File || r.Sheet != refs[0].Sheet })
	names := make([]string, len(refs))
	for i, ref := range refs {
		if names[i] = ref.String(); oneSheet {
			names[i] = ref.Cell
		}
	}
	if oneSheet {
		return t.Operation.Formula(names) + " in " + refs[0].File + "!" + refs[0].Sheet
	}
	return t.Operation.Formula(names)
}

func (t *Tie) clone() *Tie {
	copied := *t
	copied.Cells = slices.Clone(t.Cells)
	return &copied
}

// Document returns the record of a file, or nil.
func (b *Book) Document(file string) *Document {
	if i := slices.IndexFunc(b.Documents, func(d *Document) bool { return d.File == file }); i >= 0 {
		return b.Documents[i]
	}
	return nil
}

func (b *Book) sortDocuments() {
	slices.SortFunc(b.Documents, func(a, b *Document) int { return strings.Compare(a.File, b.File) })
}

// Figures returns every present figure by its id.
func (b *Book) Figures() map[string]*Figure {
	figures := map[string]*Figure{}
	for _, d := range b.Documents {
		for _, f := range d.Figures {
			figures[f.ID] = f
		}
	}
	return figures
}

// remembered returns the document's figures, present or not.
func (d *Document) remembered() []*Figure { return slices.Concat(d.Figures, d.Lost, d.Retired) }

// TiesTo counts, for each source file, the cells that figures of live documents are tied to.
func (b *Book) TiesTo() map[string]int {
	counts := map[string]int{}
	for _, d := range b.Documents {
		for _, f := range d.Figures {
			if f.Tie == nil || d.Standing == Issued {
				continue
			}
			for _, cell := range f.Tie.Cells {
				counts[cell.Key.Ref.File]++
			}
		}
	}
	return counts
}

// moveSource points every link to one file at another. Each is resolved by
// meaning when it is next used, so none follows its address blindly.
func (b *Book) moveSource(from, to string) {
	move := func(t *Tie) {
		for i := 0; t != nil && i < len(t.Cells); i++ {
			if ref := &t.Cells[i].Key.Ref; ref.File == from {
				ref.File = to
			}
		}
	}
	for _, d := range b.Documents {
		for _, f := range d.remembered() {
			move(f.Tie)
		}
	}
	for _, r := range b.Recipes {
		r.moveSource(from, to)
	}
	for _, q := range b.Questions {
		for _, option := range q.Options {
			for _, t := range option.Ties {
				move(t)
			}
		}
	}
}
