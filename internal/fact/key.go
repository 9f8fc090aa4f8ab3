package fact

import (
	"github.com/tieout/tieout/internal/figure"
	"github.com/tieout/tieout/internal/period"
)

// Key is what a fact means, in the form that a link keeps for years as JSON.
// It also holds hashes of some values near the fact, which are evidence that a
// renamed or moved thing is the same one; so a key should be made afresh
// whenever its link is known to be right. Its slices must not be changed.
type Key struct {
	// Ref is where the fact was. Its file says where to look, and its sheet is
	// part of the meaning; its cell only ranks candidates.
	Ref   Ref      `json:"ref"`
	Title string   `json:"title,omitempty"`
	Notes []string `json:"notes,omitempty"`
	// Banner is the text at the top of the sheet, for a table further down.
	Banner []string `json:"banner,omitempty"`
	Row    LineKey  `json:"row"`
	Col    LineKey  `json:"col"`
	// Meaning is what the headings state, and Format what the cell itself does.
	Meaning Meaning `json:"meaning,omitzero"`
	Format  Format  `json:"format,omitzero"`
	// Remarked is what a remark says of its units, and the headings do not.
	Remarked Units `json:"remarked,omitzero"`
	// Sketch tells the table from others that look like it.
	Sketch string `json:"sketch,omitempty"`
}

// LineKey is what a fact's row or column means.
type LineKey struct {
	Path    []string `json:"path,omitempty"`
	Measure string   `json:"measure,omitempty"`
	Code    string   `json:"code,omitempty"`
	// Unnamed says that the line has no heading of its own.
	Unnamed bool `json:"unnamed,omitempty"`
	// Before and After are the nearest lines whose headings no other has.
	Before mark `json:"before,omitzero"`
	After  mark `json:"after,omitzero"`
	// Above marks the labels from the top of the table down to this row.
	Above mark  `json:"above,omitzero"`
	Twin  *twin `json:"twin,omitempty"`
	// Beside, Among and Compares are set for a line that takes its meaning from others.
	Beside   *window           `json:"beside,omitempty"`
	Among    *interval         `json:"among,omitempty"`
	Compares []period.Scenario `json:"compares,omitempty"`
}

func (k *LineKey) name() mark { return nameOf(k.Path, k.Measure, k.Code, !k.Unnamed) }

// Key returns what f means.
func (f Fact) Key() Key {
	t := f.Table
	return Key{
		Ref: f.Ref(), Title: t.Title, Notes: t.Notes, Banner: t.banner,
		Row: t.axis(rowSide).key(f.Row, f.Col), Col: t.axis(colSide).key(f.Col, f.Row),
		Meaning: f.stated(), Format: f.format(), Remarked: f.remarked(), Sketch: t.sketchText(),
	}
}

func (a *axis) key(line, cross int) LineKey {
	l := &a.lines[line]
	k := LineKey{
		Path: l.Path, Measure: l.Measure, Code: l.Code, Unnamed: !l.named,
		Before: a.nameAt(a.before[line]), After: a.nameAt(a.after[line]),
		Beside: a.windowAt(line, &a.table.axis(a.side.other()).lines[cross]), Compares: a.comparedAt(line),
	}
	if k.Beside != nil {
		k.Among = a.intervalAt(line)
	}
	if a.isUnique(line) {
		k.Above = a.above(line)
	} else {
		k.Twin = a.twinAt(line, cross)
	}
	return k
}

// Label names the fact for people, as [Fact.Label] did.
func (k Key) Label() string {
	if words := label(k.Title, k.Row.Path, k.Col.Path); words != "" {
		return words
	}
	return k.Ref.Sheet + "!" + k.Ref.Cell
}

// SameUnits reports whether the cells of two keys count in the same units, so
// that a way of reading one holds for the other. A dash has no format of its
// own, and a cell that names no unit or currency agrees with one that does.
func (k Key) SameUnits(other Key) bool {
	return sameUnits(k.Meaning, k.Format, other.Meaning, other.Format)
}

// Rescaled returns the power of ten by which a remark has changed the scale from k's to that of later.
func (k Key) Rescaled(later Key) int {
	if k.Remarked.clash(later.Remarked) == (change{}) {
		return 0
	}
	return later.Remarked.Scale - k.Remarked.Scale
}

func sameUnits(a Meaning, aFormat Format, b Meaning, bFormat Format) bool {
	if !aFormat.Nil && !bFormat.Nil {
		if (aFormat.Unit == figure.Percent) != (bFormat.Unit == figure.Percent) {
			return false
		}
		a, b = aFormat.apply(a), bFormat.apply(b)
	}
	return a.Scale == b.Scale &&
		(a.Unit == b.Unit || a.Unit == figure.None || b.Unit == figure.None) &&
		(a.Currency == "" || b.Currency == "" || figure.SameCurrency(a.Currency, b.Currency))
}
