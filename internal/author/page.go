package author

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/author/fill"
	"github.com/tieout/tieout/internal/author/spec"
	"github.com/tieout/tieout/internal/brand"
	"github.com/tieout/tieout/internal/layout"
	"github.com/tieout/tieout/internal/office/doc"
	"github.com/tieout/tieout/internal/office/scene"
	"github.com/tieout/tieout/internal/visual"
)

const exampleNode = `"nodes": [{"id": "sales", "type": "text", "x": 64, "y": 64, "w": 600, "h": 40, "text": "Revenue was {rev:$0.0M}"}]`

const examplePage = `  "path": "<name>.scene.json",
  "canvas": {"w": 1280, "h": 720},
  "nodes": [
    {"id": "band", "type": "rect", "x": 0, "y": 0, "w": 1280, "h": 136, "fill": "deep"},
    {"id": "title", "type": "text", "x": 64, "y": 42, "w": 1152, "h": 56, "text": "At a glance", "size": 44, "bold": true, "color": "white"},
    {"id": "card1", "type": "rect", "x": 64, "y": 200, "w": 556, "h": 280, "fill": "tint", "radius": 12},
    {"id": "label1", "type": "text", "x": 96, "y": 248, "w": 492, "h": 64, "text": "<row>, <thisColumn>", "color": "muted"},
    {"id": "value1", "type": "text", "x": 96, "y": 324, "w": 492, "h": 88, "text": "{this}", "size": 72, "bold": true, "color": "deep"},
    {"id": "card2", "type": "rect", "x": 660, "y": 200, "w": 556, "h": 280, "fill": "tint", "radius": 12},
    {"id": "label2", "type": "text", "x": 692, "y": 248, "w": 492, "h": 64, "text": "<row>, <thatColumn>", "color": "muted"},
    {"id": "value2", "type": "text", "x": 692, "y": 324, "w": 492, "h": 88, "text": "{that}", "size": 72, "bold": true, "color": "deep"},
    {"id": "rule", "type": "line", "x": 64, "y": 544, "w": 1152, "h": 0, "stroke": "rule", "stroke_w": 2},
    {"id": "remark", "type": "text", "x": 64, "y": 576, "w": 1152, "h": 40, "text": "The difference is {move}.", "size": 28}
  ]`

// page makes a visual page. Its slide is held to the layout check, as a deck's are.
func (b *builder) page() {
	before := b.faults.Count()
	page, places := b.pageNodes()
	paragraphs := page.Document().Paragraphs
	for _, p := range paragraphs {
		filled := b.Filler.Text(places[p.Node]+".text", p.Text, aroundOnPage(paragraphs, p))
		page.Nodes[p.Index].Text = filled.Text
		for _, slot := range filled.Slots {
			b.place(p.Part, p.Index, slot.Start, slot)
		}
	}
	if t := b.spec.Theme; t != nil {
		theme, _ := json.Marshal(brand.Brand{Accent: brand.Colour(t.Accent), Ink: brand.Colour(t.Ink), Muted: brand.Colour(t.Muted), Font: t.Font}) // it is all text
		page.Carried = map[string]json.RawMessage{"theme": theme}
	}
	if b.faults.Count() > before {
		return
	}
	b.Data = page.Bytes()
	b.readBack(true)
	faults, err := visual.Draw(page, b.brand).Faults()
	if err != nil {
		b.refuse(spec.BadLayout, b.spec.At+".path", err)
	}
	for _, fault := range faults {
		switch {
		case !fault.Blocking:
			b.Warnings = append(b.Warnings, fault)
		case fault.Kind == layout.LowContrast || fault.Kind == layout.SmallText:
			b.faults.AddLike(spec.BadLayout, places[fault.Shape], exampleNode, "%s", fault.Message)
		default:
			b.faults.AddLike(spec.Overflow, places[fault.Shape], exampleNode, "%s", fault.Message)
		}
	}
}

// pageNodes returns the nodes that are valid, and each one's place in the spec by its id.
func (b *builder) pageNodes() (page scene.Page, places map[string]string) {
	at, given := b.spec.At, spec.Scene{Canvas: b.spec.Canvas, Nodes: b.spec.Nodes}
	if b.spec.Scene != nil {
		at, given = at+".scene", *b.spec.Scene
	}
	refuse := func(place string, err error) {
		if wrong, ok := errors.AsType[scene.FieldError](err); ok {
			place += "." + wrong.Field
		}
		b.faults.AddLike(spec.BadSpec, place, exampleNode, "%v", err)
	}
	var canvas scene.Fields
	var nodes []scene.Fields
	var err error
	if given.Canvas != nil && json.Unmarshal(given.Canvas, &canvas) != nil {
		refuse(at+".canvas", errors.New("it must be an object with w and h"))
	}
	if page.Canvas, err = scene.SlideCanvas().With(canvas); err != nil {
		refuse(at+".canvas", err)
	}
	if json.Unmarshal(given.Nodes, &nodes) != nil || len(nodes) == 0 {
		refuse(at+".nodes", errors.New("a page needs a list of nodes, each an object"))
		return page, nil
	}
	if len(nodes) > scene.MaxNodes {
		b.faults.AddLike(spec.TooLarge, at+".nodes", exampleNode, "a page has at most %d nodes", scene.MaxNodes)
		return page, nil
	}
	places = map[string]string{}
	for i, fields := range nodes {
		place := fmt.Sprintf("%s.nodes[%d]", at, i)
		n, err := scene.NodeOf(fields)
		if places[n.ID] != "" {
			err = cmp.Or(err, fmt.Errorf("the id %s is taken", n.ID))
		}
		if err != nil {
			refuse(place, err)
			continue
		}
		page.Nodes, places[n.ID] = append(page.Nodes, n), place
	}
	return page, places
}

// aroundOnPage gives a text the page's title, and the caption of its card.
func aroundOnPage(paragraphs []doc.Paragraph, p doc.Paragraph) (around fill.Around) {
	find := func(is func(doc.Paragraph) bool) []string {
		at := slices.IndexFunc(paragraphs, func(q doc.Paragraph) bool { return q.Index != p.Index && is(q) })
		if at < 0 {
			return nil
		}
		return []string{paragraphs[at].Text}
	}
	around.Headings = find(func(q doc.Paragraph) bool { return q.Role == doc.Heading })
	around.Labels = find(func(q doc.Paragraph) bool {
		return q.Shape == p.Shape && q.Role != doc.Heading && !strings.Contains(q.Text, "{")
	})
	return around
}
