package scene

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/say"
)

// Draft is a page that is being edited. Its JSON is stored.
type Draft struct {
	// Base is the page as its file has it, and Page is that with the edits.
	Base Page `json:"base"`
	Page Page `json:"page"`
	// Past and Future are the steps that undo and redo take, the next one last.
	Past   []Step `json:"past,omitempty"`
	Future []Step `json:"future,omitempty"`
}

// Step is what one call of [Draft.Apply] did.
type Step []Swap

// Swap takes Old out of the nodes at an index, and puts New in there. Either may be nil.
// If it has Canvases, it changes the first of those for the second instead.
type Swap struct {
	Index    int        `json:"index,omitempty"`
	Old      *Node      `json:"old,omitempty"`
	New      *Node      `json:"new,omitempty"`
	Canvases *[2]Canvas `json:"canvases,omitempty"`
}

// MaxSwaps bounds the history, which is stored after every edit. The oldest steps go first.
const MaxSwaps = 5 * MaxNodes

// Edit is one change to a page.
type Edit struct {
	Op    string   `json:"op" enum:"add,update,delete,reorder,duplicate,insert,canvas"`
	ID    string   `json:"id,omitempty" help:"The node to change. Not for add or canvas."`
	Node  Fields   `json:"node,omitempty" help:"For add: id, type (rect, ellipse, line, text), x, y, w, h, and any of fill, stroke, stroke_w, opacity, rotate, radius, flip, text, size, color, bold, align. A colour is six hex digits, or accent, deep, tint, ink, muted, rule or white."`
	Set   Fields   `json:"set,omitempty" help:"For update: the fields to change. For duplicate: the copy's id, and any others. For canvas: w, h. For insert: text."`
	Unset []string `json:"unset,omitempty" help:"For update: the fields to take away."`
	Index *int     `json:"index,omitempty" help:"For add and reorder: the layer, from 0 at the back. For insert: how many characters go before the new text."`
}

// Filler turns text with slots into text with figures.
type Filler func(text string) (string, []Figure, error)

// NewDraft starts on a page.
func NewDraft(p Page) Draft { return Draft{Base: p, Page: p} }

// Changed reports whether saving the draft would change its page or the links of its figures.
func (d *Draft) Changed() bool {
	sameFigures := func(a, b Node) bool { return slices.Equal(a.Figures, b.Figures) }
	return !bytes.Equal(d.Base.Bytes(), d.Page.Bytes()) || !slices.EqualFunc(d.Base.Nodes, d.Page.Nodes, sameFigures)
}

// Apply makes all the edits as one step, or none. If fill is nil, new text is taken as it is.
func (d *Draft) Apply(edits []Edit, fill Filler) error {
	if len(edits) > MaxSwaps/2 {
		return problem.New("too_large", "there are more than %s at once", say.Count(MaxSwaps/2, "edit"))
	}
	p := d.Page
	p.Nodes = slices.Clone(p.Nodes)
	var step Step
	for i, e := range edits {
		swaps, err := p.plan(e, fill)
		if err != nil {
			if err = fmt.Errorf("edit %d (%s): %w", i+1, say.Clip(e.Op+" "+e.ID, 60), err); problem.Code(err) == "" {
				err = problem.New("bad_edit", "%w", err).WithHint("none of the edits was made")
			}
			return err
		}
		p.take(swaps)
		step = append(step, swaps...)
	}
	if reflect.DeepEqual(p, d.Page) {
		return nil
	}
	d.Page, d.Past, d.Future = p, append(d.Past, step), nil
	swaps := 0
	for i, step := range slices.Backward(d.Past) {
		if swaps += len(step); swaps > MaxSwaps {
			d.Past = d.Past[i+1:]
			break
		}
	}
	return nil
}

// Undo takes back the last step, if there is one.
func (d *Draft) Undo() { d.travel(&d.Past, &d.Future) }

// Redo makes again the last step that was undone, if there is one.
func (d *Draft) Redo() { d.travel(&d.Future, &d.Past) }

func (d *Draft) travel(from, to *[]Step) {
	if len(*from) == 0 {
		return
	}
	var back Step
	for _, s := range slices.Backward((*from)[len(*from)-1]) {
		if s.Old, s.New = s.New, s.Old; s.Canvases != nil {
			s.Canvases = &[2]Canvas{s.Canvases[1], s.Canvases[0]}
		}
		back = append(back, s)
	}
	d.Page.Nodes = slices.Clone(d.Page.Nodes)
	d.Page.take(back)
	*from, *to = (*from)[:len(*from)-1], append(*to, back)
}

func (p *Page) take(swaps []Swap) {
	for _, s := range swaps {
		switch {
		case s.Canvases != nil:
			p.Canvas = s.Canvases[1]
		case s.Old == nil:
			p.Nodes = slices.Insert(p.Nodes, s.Index, *s.New)
		case s.New == nil:
			p.Nodes = slices.Delete(p.Nodes, s.Index, s.Index+1)
		default:
			p.Nodes[s.Index] = *s.New
		}
	}
}

// plan returns the swaps that make an edit.
func (p Page) plan(e Edit, fill Filler) ([]Swap, error) {
	switch e.Op {
	case "canvas":
		c, err := p.Canvas.With(e.Set)
		return []Swap{{Canvases: &[2]Canvas{p.Canvas, c}}}, err
	case "add":
		n, err := NodeOf(e.Node)
		if err == nil {
			n, err = n.filled(fill)
		}
		if err != nil {
			return nil, err
		}
		return p.adding(n, e.Index)
	case "update", "delete", "reorder", "duplicate", "insert":
	default:
		return nil, errors.New("op must be add, update, delete, reorder, duplicate, insert or canvas")
	}
	at := p.Index(e.ID)
	if at < 0 {
		return nil, errors.New("the page has no node with that id")
	}
	old := p.Nodes[at]
	switch e.Op {
	case "delete":
		return []Swap{{Index: at, Old: &old}}, nil
	case "reorder":
		if e.Index == nil || *e.Index < 0 || *e.Index >= len(p.Nodes) {
			return nil, fmt.Errorf("index must be from 0 to %d", len(p.Nodes)-1)
		}
		return []Swap{{Index: at, Old: &old}, {Index: *e.Index, New: &old}}, nil
	case "insert":
		n, err := old.inserting(e.Set["text"], e.Index, fill)
		return []Swap{{Index: at, Old: &old, New: &n}}, err
	}
	set := Fields{}
	for _, name := range e.Unset {
		set[name] = nil
	}
	maps.Copy(set, e.Set)
	if e.Op == "update" {
		n, err := old.updated(set, fill)
		return []Swap{{Index: at, Old: &old, New: &n}}, err
	}
	if old.ID, _ = set["id"].(string); !isID(old.ID) {
		return nil, errors.New("set needs an id for the copy: 1 to 40 letters, digits, - or _")
	}
	delete(set, "id")
	n, err := old.updated(set, fill)
	if err != nil {
		return nil, err
	}
	return p.adding(n, e.Index)
}

func (p Page) adding(n Node, index *int) ([]Swap, error) {
	switch {
	case p.Index(n.ID) >= 0:
		return nil, fmt.Errorf("the id %s is taken", n.ID)
	case len(p.Nodes) >= MaxNodes:
		return nil, fmt.Errorf("a page may have %s", say.Count(MaxNodes, "node"))
	case index == nil:
		index = new(len(p.Nodes))
	case *index < 0 || *index > len(p.Nodes):
		return nil, fmt.Errorf("index must be from 0 to %d", len(p.Nodes))
	}
	return []Swap{{Index: *index, New: &n}}, nil
}
