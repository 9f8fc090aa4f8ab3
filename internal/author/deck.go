package author

import (
	"errors"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/author/fill"
	"github.com/tieout/tieout/internal/author/spec"
	"github.com/tieout/tieout/internal/layout"
	"github.com/tieout/tieout/internal/office/compose"
	"github.com/tieout/tieout/internal/ties"
)

// draft is a slide of a deck that is about to be written.
type draft struct {
	compose.Slide
	// at is its place in the spec, and made what is to be remembered of it. Both are empty for one that is kept.
	at   string
	made ties.MadeSlide
}

func (b *builder) deck() {
	if len(b.spec.Slides) > maxSlides {
		b.faults.Add(spec.TooLarge, b.spec.At+".slides", "a deck has at most %d slides", maxSlides)
		return
	}
	deck := compose.Deck{Footer: b.text(b.spec.At+".footer", b.spec.Footer, fill.Around{}), Numbered: true, Brand: b.brand, Base: b.template(), Ruler: ruler{}}
	go fill.LookAhead(b.Project.Sources, rangesOf(b.spec.Slides))
	drafts := make([]draft, len(b.spec.Slides))
	for i, s := range b.spec.Slides {
		drafts[i] = b.slide(s)
	}
	b.tellApart(drafts)
	if b.Earlier != nil {
		drafts = b.merge(&deck, drafts)
	}
	if len(drafts) == 0 {
		return
	}
	for _, d := range drafts {
		deck.Slides = append(deck.Slides, d.Slide)
	}
	sound := b.faults.Count() == 0
	file, err := deck.Build()
	if unknown, ok := errors.AsType[*compose.LayoutError](err); ok {
		b.faults.AddLike(spec.BadTemplate, drafts[unknown.Slide].at+".layout", `"layout": "title", "section" or "content"`, "%v", err)
		return
	} else if err != nil {
		b.refuseBase(err)
		return
	}
	b.take(file)
	// The two readings of the file do not depend on each other.
	var report layout.Report
	checked := make(chan error)
	go func() {
		var err error
		report, err = layout.CheckNew(file.Data)
		checked <- err
	}()
	if sound {
		b.readBack(deck.Base == nil)
	}
	if err := <-checked; err != nil {
		b.refuse(spec.BadLayout, b.spec.At+".path", err)
	}
	b.gate(report, file.Slides, drafts, deck.Base != nil)
	if b.faults.Count() == 0 {
		b.remember(file.Slides, drafts)
	}
}

// rangesOf lists the ranges that slides take their tables and charts from.
func rangesOf(slides []spec.Slide) (ranges []string) {
	for _, s := range slides {
		for _, block := range s.Blocks {
			if block.From != "" {
				ranges = append(ranges, block.From)
			}
		}
	}
	return ranges
}

// refuseBase notes why the file that was to be started from cannot be used.
func (b *builder) refuseBase(err error) {
	if b.Earlier != nil && b.keeps || b.spec.Template == "" {
		b.faults.Add(spec.BadTemplate, b.spec.At+".path", "%s: %v", b.File.Name, err)
		return
	}
	b.faults.Add(spec.BadTemplate, b.spec.At+".template", "%s: %v", b.spec.Template, err)
}

func (b *builder) slide(s spec.Slide) draft {
	firstMark, headings := len(b.marked), []string{s.Title}
	b.drawnOn, b.Names = nil, nil
	slide := compose.Slide{Title: b.text(s.At+".title", strings.TrimSpace(s.Title), fill.Around{})}
	if s.Title != "" && slide.Title == "" {
		b.faults.Add(spec.BadSpec, s.At+".title", "the title is empty")
	}
	switch strings.ToLower(s.Layout) {
	case "title", "cover":
		slide.Cover = true
	case "section":
		slide.Section = true
	case "", "content":
	default:
		slide.Layout = s.Layout
	}
	if s.Subtitle != "" {
		for line := range strings.SplitSeq(strings.TrimSpace(s.Subtitle), "\n") {
			slide.Blocks = append(slide.Blocks, compose.Text(compose.Subtitle, b.text(s.At+".subtitle", line, fill.Around{Headings: headings})))
		}
	}
	if (slide.Cover || slide.Section) && len(s.Blocks) > 0 {
		b.faults.AddLike(spec.BadSpec, s.At+".blocks", `{"layout": "title", "title": "Board meeting", "subtitle": "Q3 2026"}`, "a title or section slide has only a subtitle")
	}
	slide.Blocks = append(slide.Blocks, b.slideBlocks(s.Blocks, under(s.Subtitle, headings), false)...)
	slide.Source = b.sourceNote(s.At)
	var notes []string
	for line := range strings.SplitSeq(strings.TrimSpace(s.Notes), "\n") {
		notes = append(notes, b.text(s.At+".notes", line, fill.Around{Headings: headings}))
	}
	slide.Notes = strings.Join(notes, "\n")
	return draft{slide, s.At, ties.MadeSlide{Spec: hashOf(s, slide, b.marked[firstMark:], b.Names), Name: hash(s.Title)}}
}

func (b *builder) slideBlocks(blocks []spec.Block, title []string, inColumn bool) (made []compose.Block) {
	headings := title
	for _, block := range blocks {
		switch {
		case block.Type == "heading":
			made = append(made, b.paragraph(block.At+".text", block.Text, compose.Heading, fill.Around{Headings: title}))
			headings = under(plain(block.Text), title)
		case block.Type == "columns" && !inColumn:
			if len(block.Left) == 0 || len(block.Right) == 0 {
				b.faults.AddLike(spec.BadSpec, block.At, `{"type": "columns", "left": [{"type": "text", "text": "One"}], "right": [{"type": "text", "text": "Two"}]}`, "columns have blocks on the left and on the right")
			}
			made = append(made, compose.SideBySide{Left: b.slideBlocks(block.Left, headings, true), Right: b.slideBlocks(block.Right, headings, true)})
		default:
			if block.Title != "" && block.Type != "chart" {
				made = append(made, compose.Text(compose.Caption, b.text(block.At+".title", block.Title, fill.Around{Headings: headings})))
			}
			made = append(made, b.block(block, headings)...)
		}
	}
	return made
}

// gate refuses a new slide that has a blocking fault. The colours and sizes that
// a template gives its own placeholders are its owner's choice, and only warned of.
func (b *builder) gate(report layout.Report, written []compose.WrittenSlide, drafts []draft, hasBase bool) {
	for _, s := range written {
		if s.Overfull {
			b.faults.Add(spec.Overflow, drafts[s.From].at, "it does not fit its layout, even at the smallest size; columns, cards and a table with a total do not run on, so shorten it or spread it over more slides")
		}
	}
	for _, fault := range report.Faults {
		d := drafts[written[fault.Slide-1].From]
		kind := strings.TrimRight(fault.Shape, " 0123456789")
		isTheirs := hasBase && (fault.Kind == "contrast" || fault.Kind == "small_text") && slices.Contains([]string{"Title", "Subtitle", "Content", "Footer", "Slide Number"}, kind)
		switch {
		case d.Kept != "", written[fault.Slide-1].Overfull:
		case !fault.Blocking || isTheirs:
			if !slices.ContainsFunc(b.Warnings, func(other layout.Fault) bool { return other.Message == fault.Message }) {
				b.Warnings = append(b.Warnings, fault)
			}
		case fault.Kind == "contrast" || fault.Kind == "small_text":
			b.faults.Add(spec.BadLayout, d.at, "%s: %s", fault.Where, fault.Message)
		default:
			b.faults.Add(spec.Overflow, d.at, "%s: %s, even at the smallest size; shorten it, or spread it over more slides", fault.Where, fault.Message)
		}
	}
}
