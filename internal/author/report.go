package author

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tieout/tieout/internal/author/fill"
	"github.com/tieout/tieout/internal/author/spec"
	"github.com/tieout/tieout/internal/office/compose"
	"github.com/tieout/tieout/internal/office/doc"
)

const maxBlocks = 10_000

func (b *builder) report() {
	s := b.spec
	if len(s.Blocks) > maxBlocks {
		b.faults.Add(spec.TooLarge, s.At+".blocks", "a report has at most %d blocks", maxBlocks)
		return
	}
	report := compose.Report{Footer: b.text(s.At+".footer", s.Footer, fill.Around{}), Numbered: true, Brand: b.brand, Base: b.template(), Ruler: ruler{}}
	captions := map[string]int{}
	if b.keeps = s.Add && b.Earlier != nil; b.keeps {
		report.Base, report.Keep = b.Earlier.Data, true
		for _, p := range b.Earlier.Document.Text.Paragraphs {
			if label, _, _ := strings.Cut(p.Text, " "); p.Role == doc.Caption {
				captions[label]++
			}
		}
	}
	if s.Title != "" {
		report.Blocks = append(report.Blocks, compose.Text(compose.Title, b.text(s.At+".title", s.Title, fill.Around{})))
	}
	if s.Subtitle != "" {
		report.Blocks = append(report.Blocks, compose.Text(compose.Subtitle, b.text(s.At+".subtitle", s.Subtitle, fill.Around{})))
	}
	titles := len(report.Blocks)
	blocks, places := b.reportBlocks(captions)
	report.Blocks = append(report.Blocks, blocks...)
	file, err := report.Build()
	for _, i := range file.TooWide {
		b.faults.AddLike(spec.Overflow, places[i-titles], `"format": "$0.0M"`, "it is too wide for the page, even at the smallest size; give it fewer columns or a shorter format, or use a template with wider pages")
	}
	if err != nil {
		b.refuseBase(err)
	} else if b.take(file); b.faults.Count() == 0 {
		b.readBack(report.Base == nil)
	}
}

// reportBlocks numbers tables and figures on from the counts in captions. It also returns each block's place in the spec.
func (b *builder) reportBlocks(captions map[string]int) (all []compose.Block, places []string) {
	var outline [4]string
	newPage := false
	for _, block := range b.spec.Blocks {
		var made []compose.Block
		b.drawnOn = nil
		headings := slices.DeleteFunc([]string{outline[3], outline[2], outline[1], outline[0], b.spec.Subtitle, b.spec.Title}, func(h string) bool { return h == "" })
		switch block.Type {
		case "page_break":
			newPage = true
			continue
		case "heading":
			if block.Level < 0 || block.Level > len(outline) {
				b.faults.AddLike(spec.BadSpec, block.At+".level", `{"type": "heading", "level": 2, "text": "Cash"}`, "a heading's level is from 1 to 4")
				continue
			}
			level := max(block.Level-1, 0)
			p := b.paragraph(block.At+".text", block.Text, compose.Heading, fill.Around{})
			if level > 0 {
				p.Style, p.Level = compose.Subheading, level-1
			}
			clear(outline[level:])
			outline[level], made = plain(block.Text), []compose.Block{p}
		default:
			if block.Title != "" {
				made = append(made, b.caption(block, captions, headings))
			}
			made = b.withSource(block.At, append(made, b.block(block, headings)...))
		}
		if newPage && len(made) > 0 {
			if _, isText := made[0].(compose.Paragraph); !isText {
				made = slices.Insert(made, 0, compose.Block(compose.Paragraph{}))
			}
			first := made[0].(compose.Paragraph)
			first.NewPage, newPage = true, false
			made[0] = first
		}
		all, places = append(all, made...), append(places, slices.Repeat([]string{block.At}, len(made))...)
	}
	return all, places
}

// caption numbers a table or a figure with a field, as Word's Insert Caption does.
func (b *builder) caption(block spec.Block, captions map[string]int, headings []string) compose.Paragraph {
	label := "Figure"
	if block.Type == "table" {
		label = "Table"
	}
	captions[label]++
	return compose.Paragraph{Style: compose.Caption, Runs: []compose.Run{
		{Text: label + " "},
		{Text: strconv.Itoa(captions[label]), Field: `SEQ ` + label + ` \* ARABIC`},
		{Text: ". " + b.text(block.At+".title", block.Title, fill.Around{Headings: headings})},
	}}
}

// withSource adds a block's source note: as a footnote to text, and as a line under anything else.
func (b *builder) withSource(at string, made []compose.Block) []compose.Block {
	note := b.sourceNote(at)
	if note == "" || len(made) == 0 {
		return made
	}
	last, isText := made[len(made)-1].(compose.Paragraph)
	if !isText {
		return append(made, compose.Text(compose.Note, note))
	}
	last.Runs = append(last.Runs, compose.Run{Footnote: note})
	made[len(made)-1] = last
	return made
}
