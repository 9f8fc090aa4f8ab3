package ops

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tieout/tieout/internal/author/fill"
	"github.com/tieout/tieout/internal/author/spec"
	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/office/doc"
	"github.com/tieout/tieout/internal/office/scene"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/ties"
)

// PageFacts says what the slots in an edit's new text stand for. With neither field, the text is taken as it is.
type PageFacts struct {
	// Facts are as in a spec, and a slot is {name:format}.
	Facts json.RawMessage `json:"facts,omitempty"`
	// Cell is one cell, as data.xlsx!Sheet!B2, and the one slot is {format}.
	Cell string `json:"cell,omitempty"`
}

// filler returns nil if there are no facts. It notes the tie of each figure that it writes in the draft.
func (w *workspace) filler(ctx context.Context, p *openPage, in PageFacts) (scene.Filler, error) {
	if in.Cell == "" && (in.Facts == nil || string(in.Facts) == "null") {
		return nil, nil
	}
	r, err := w.read(ctx)
	if err != nil {
		return nil, err
	}
	var write func(text string) (fill.Filled, error)
	if in.Cell != "" {
		write, err = r.fromCell(in.Cell)
	} else {
		write, err = r.fromFacts(p, in.Facts)
	}
	return func(text string) (string, []scene.Figure, error) {
		filled, err := write(text)
		var figures []scene.Figure
		for _, slot := range filled.Slots {
			if slot.Tie == nil {
				continue
			}
			if p.Inserted == nil {
				p.Inserted = map[string]*ties.Tie{}
			}
			link := ties.ShortID("i", rand.Text())
			slot.Tie.Reasons, p.Inserted[link] = []string{"it was inserted into the page from this source"}, slot.Tie
			figures = append(figures, scene.Figure{At: utf8.RuneCountInString(filled.Text[:slot.Start]), Text: filled.Text[slot.Start:slot.End], Link: link})
		}
		return filled.Text, figures, err
	}, err
}

func (r *reading) fromCell(name string) (func(string) (fill.Filled, error), error) {
	cell, err := r.cell(name)
	return func(text string) (fill.Filled, error) {
		before, rest, _ := strings.Cut(text, "{")
		format, after, found := strings.Cut(rest, "}")
		if !found {
			return fill.Filled{Text: text}, nil
		}
		written, tie, err := r.writeCell(cell, format)
		return fill.Filled{Text: before + written + after, Slots: []fill.Slot{{Start: len(before), End: len(before) + len(written), Tie: tie}}}, err
	}, err
}

func (r *reading) writeCell(cell fact.Fact, format string) (string, *ties.Tie, error) {
	text, tie, err := fill.Cell(cell, format, r.settings.DecimalMark)
	if err != nil {
		first := problem.From(err).Errors[0]
		err = problem.New(first.Code, "%s", first.Message).WithHint("a format is like #,##0, $0.0m, $0.00 million, 0.0%% or +0.0pp")
	}
	return text, tie, err
}

// fromFacts holds slots to their words as a spec's are. A typed figure is let through, since saving flags it.
func (r *reading) fromFacts(p *openPage, facts json.RawMessage) (func(string) (fill.Filled, error), error) {
	var faults spec.Faults
	files := spec.Parse(`{"path": "page`+scene.Extension+`", "facts": `+string(facts)+`}`, &faults)
	if len(files) == 0 {
		return nil, faults.Err()
	}
	filler := fill.New(files[0].Facts, r.Facts, &faults)
	filler.DecimalMark, filler.LetTyped = r.settings.DecimalMark, true
	var around fill.Around
	for _, paragraph := range p.Page.Document().Paragraphs {
		if paragraph.Role == doc.Heading {
			around.Headings = []string{paragraph.Text}
		}
	}
	return func(text string) (fill.Filled, error) {
		filled := filler.Text("text", text, around)
		return filled, faults.Err()
	}, faults.Err()
}

// CellFormat names a cell, and a format if only that one is wanted.
type CellFormat struct {
	Cell   string `json:"cell"`
	Format string `json:"format,omitempty"`
}

// WrittenFigure is a cell in a format. The format "" lets the cell's own unit and size decide.
type WrittenFigure struct {
	Format string `json:"format"`
	Text   string `json:"text"`
}

// WrittenFigures are best first.
type WrittenFigures struct {
	Formats []WrittenFigure `json:"formats"`
}

// FigureFormats offers ways to write a cell.
var FigureFormats = declare("figure_formats", Reader, "Write a cell as a figure: in one format, or in each of those that suit it.",
	inWorkspace(func(ctx context.Context, w *workspace, in CellFormat) (out WrittenFigures, err error) {
		r, err := w.read(ctx)
		if err != nil {
			return out, err
		}
		cell, err := r.cell(in.Cell)
		if err != nil {
			return out, err
		}
		first, _, err := r.writeCell(cell, in.Format)
		if err == nil {
			out.Formats = []WrittenFigure{{in.Format, first}}
		}
		if in.Format != "" {
			return out, err
		}
		sign := strings.TrimLeft(first[:max(strings.IndexFunc(first, unicode.IsDigit), 0)], "-+(")
		for _, digits := range []string{"0%", "0.0%", "0.00%", "+0.0%", "#,##0.00bn", "#,##0m", "#,##0.0m", "#,##0.00m", "#,##0.0 million", "#,##0K", "#,##0", "#,##0.00"} {
			text, _, err := r.writeCell(cell, sign+digits)
			// "$0.01bn" says little, and "$3,642,000.00" claims too much.
			size := strings.TrimLeft(strings.Replace(text, sign, "", 1), "-+")
			odd := strings.HasPrefix(size, "0") && strings.ContainsAny(digits, "bmK") || digits == "#,##0.00" && len(size) > len("999.00")
			if err == nil && !odd && !slices.ContainsFunc(out.Formats, func(f WrittenFigure) bool { return f.Text == text }) {
				out.Formats = append(out.Formats, WrittenFigure{sign + digits, text})
			}
		}
		if out.Formats != nil {
			err = nil
		}
		return out, err
	}))
