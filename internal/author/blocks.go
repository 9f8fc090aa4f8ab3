package author

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/tieout/tieout/internal/author/fill"
	"github.com/tieout/tieout/internal/author/spec"
	"github.com/tieout/tieout/internal/office/compose"
	"github.com/tieout/tieout/internal/say"
)

// The limits of a block.
const (
	maxCards   = 8
	maxItems   = 2000
	maxColumns = 30
)

func index(at string, i int) string { return at + "[" + strconv.Itoa(i) + "]" }

func plain(t spec.Text) (text string) {
	for _, r := range t {
		text += r.Text
	}
	return text
}

// under returns some headings with a further one inside them.
func under(heading string, outer []string) []string {
	if heading == "" {
		return outer
	}
	return append([]string{heading}, outer...)
}

// block makes any block but those that only a deck or only a report has. Headings are those above it.
func (b *builder) block(block spec.Block, headings []string) []compose.Block {
	if len(block.Items) > maxItems || len(block.Rows) > maxItems {
		b.faults.Add(spec.TooLarge, block.At, "a list or a table has at most %d items or rows", maxItems)
		return nil
	}
	switch around := (fill.Around{Headings: headings}); block.Type {
	case "text", "paragraph":
		return b.paragraphs(block.At+".text", block.Text, compose.Body, around)
	case "note":
		return b.paragraphs(block.At+".text", block.Text, compose.Note, around)
	case "bullets", "numbered":
		return b.list(block, around)
	case "kpis":
		return b.cards(block, headings)
	case "table":
		return b.table(block, under(block.Title, headings))
	case "chart":
		return b.chart(block, under(block.Title, headings))
	case "picture":
		return b.picture(block, around)
	case "":
	default:
		b.faults.Add(spec.BadSpec, block.At+".type", "a %s cannot stand here", block.Type)
	}
	return nil
}

func (b *builder) paragraph(at string, text spec.Text, style compose.Style, around fill.Around) compose.Paragraph {
	if strings.TrimSpace(plain(text)) == "" {
		b.faults.Add(spec.BadSpec, at, "the text is missing")
	}
	texts := make([]string, len(text))
	for i, r := range text {
		texts[i] = r.Text
	}
	filled, ends := b.Runs(at, texts, around)
	p, from := compose.Paragraph{Style: style}, 0
	for i, r := range text {
		if r.Footnote != "" && b.spec.Kind != spec.Report {
			b.faults.AddLike(spec.BadSpec, at, `{"type": "note", "text": "Unaudited"}`, "only a report has footnotes")
		}
		p.Runs = append(p.Runs, compose.Run{Text: b.mark(filled, from, ends[i]), Bold: r.Bold, Footnote: b.text(index(at, i)+".footnote", r.Footnote, around)})
		from = ends[i]
	}
	return p
}

// paragraphs starts a new one at each empty line of a plain text.
func (b *builder) paragraphs(at string, text spec.Text, style compose.Style, around fill.Around) (blocks []compose.Block) {
	if len(text) != 1 || text[0].Footnote != "" {
		return []compose.Block{b.paragraph(at, text, style, around)}
	}
	for piece := range strings.SplitSeq(strings.TrimSpace(text[0].Text), "\n\n") {
		if piece = strings.TrimSpace(piece); piece != "" || blocks == nil {
			blocks = append(blocks, b.paragraph(at, spec.Text{{Text: piece, Bold: text[0].Bold}}, style, around))
		}
	}
	return blocks
}

func (b *builder) list(block spec.Block, around fill.Around) (blocks []compose.Block) {
	const example = `{"type": "bullets", "items": ["First", {"text": "Under it", "level": 2}]}`
	style := compose.Bullet
	if block.Type == "numbered" {
		style = compose.Numbered
	}
	if len(block.Items) == 0 {
		b.faults.AddLike(spec.BadSpec, block.At+".items", example, "the list is empty")
	}
	for _, item := range block.Items {
		if item.Level < 0 || item.Level > 3 || item.Label+item.Value+item.Note != "" {
			b.faults.AddLike(spec.BadSpec, item.At, example, "an item has a text, and may have a level from 1 to 3")
		}
		p := b.paragraph(item.At, item.Text, style, around)
		p.Level = max(item.Level-1, 0)
		blocks = append(blocks, p)
	}
	return blocks
}

func (b *builder) cards(block spec.Block, headings []string) []compose.Block {
	const example = `{"type": "kpis", "items": [{"label": "Revenue", "value": "{rev:$0.0M}", "note": "Budget {budget:$0.0M}"}]}`
	if len(block.Items) == 0 || len(block.Items) > maxCards {
		b.faults.AddLike(spec.BadSpec, block.At+".items", example, "there are from 1 to %d cards", maxCards)
		return nil
	}
	var cards compose.Cards
	for _, item := range block.Items {
		if item.Label == "" || item.Value == "" || item.Text != nil {
			b.faults.AddLike(spec.BadSpec, item.At, example, "a card has a label and a value, and may have a note")
		}
		cards = append(cards, compose.Card{
			Label:  b.text(item.At+".label", item.Label, fill.Around{Headings: headings}),
			Value:  b.text(item.At+".value", item.Value, fill.Around{Labels: []string{item.Label}, Headings: headings}),
			Detail: b.text(item.At+".note", item.Note, fill.Around{Headings: under(item.Label, headings)}),
		})
	}
	return []compose.Block{cards}
}

func (b *builder) picture(block spec.Block, around fill.Around) []compose.Block {
	const example = `{"type": "picture", "path": "images/plant.jpg", "alt": "The new line"}`
	if block.Path == "" {
		b.faults.AddLike(spec.BadSpec, block.At+".path", example, "this is missing")
		return nil
	}
	data, err := b.Read(strings.ReplaceAll(block.Path, `\`, "/"))
	if err != nil {
		b.refuse(spec.BadPath, block.At+".path", err)
		return nil
	}
	p := compose.Picture{Image: data, Description: b.text(block.At+".alt", cmp.Or(block.Alt, block.Title), around)}
	if err := p.Check(); err != nil {
		b.faults.AddLike(spec.BadSpec, block.At+".path", example, "%s: %v", block.Path, err)
		return nil
	}
	return []compose.Block{p}
}

// sourceNote names the sheets that have been drawn on since the last note, if
// notes are wanted. It gives no addresses, which would not stay true.
func (b *builder) sourceNote(at string) string {
	var files []string
	sheets := map[string][]string{}
	for _, ref := range b.drawnOn {
		if sheets[ref.File] == nil {
			files = append(files, ref.File)
		}
		if !slices.Contains(sheets[ref.File], ref.Sheet) {
			sheets[ref.File] = append(sheets[ref.File], ref.Sheet)
		}
	}
	if b.drawnOn = nil; files == nil || !b.spec.SourceNotes {
		return ""
	}
	for i, file := range files {
		if files[i] = path.Base(file); !strings.HasPrefix(files[i], sheets[file][0]+".") {
			files[i] += ", " + say.Agree(len(sheets[file]), "sheet ", "sheets ") + say.List(sheets[file])
		}
	}
	return b.whole(b.Label(at, "Source: "+strings.Join(files, "; ")))
}
