package ops

import (
	"context"
	"slices"

	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/figure"
	"github.com/tieout/tieout/internal/period"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/refresh"
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/sheet"
	"github.com/tieout/tieout/internal/ties"
)

// CellInfo is a source cell with what it means.
type CellInfo struct {
	fact.Ref
	Label string  `json:"label"`
	Title string  `json:"title,omitempty"`
	Value float64 `json:"value"`
	// Text is the value as the workbook shows it.
	Text string `json:"text"`
	// Was is its value when the figure last agreed with it, if that was another.
	Was      *float64        `json:"was,omitempty"`
	Period   string          `json:"period,omitempty"`
	Span     period.Span     `json:"span,omitempty"`
	Scenario period.Scenario `json:"scenario,omitempty"`
	Unit     figure.Unit     `json:"unit,omitempty"`
	// Scale is the power of ten that Value counts in.
	Scale   int    `json:"scale,omitempty"`
	Formula string `json:"formula,omitempty"`
	// Percent says that the workbook shows the value times 100.
	Percent bool `json:"percent,omitempty"`
	// Computed says that the workbook holds no value for the formula, and that this one is tieout's.
	Computed bool `json:"computed,omitempty"`
}

func cellInfo(f fact.Fact) CellInfo {
	cell, m, s := f.Cell(), f.Meaning(), f.Table.Sheet
	return CellInfo{
		Ref: f.Ref(), Label: f.Label(), Title: f.Table.Title, Value: f.Value, Text: s.Text(cell),
		Period: m.Period.String(), Span: m.Span, Scenario: m.Scenario, Unit: m.Unit, Scale: m.Scale,
		Formula: s.Formula(int(cell.Row), int(cell.Col)), Percent: f.Fraction(), Computed: cell.Flags&sheet.Computed != 0,
	}
}

// WhyInput names a figure by its id or, if only one reads so, by its text.
type WhyInput struct {
	Figure string `json:"figure"`
}

// Explanation says where a figure comes from.
type Explanation struct {
	Figure Figure `json:"figure"`
	// Cells are its source, the inputs of its calculation, or its candidates.
	Cells   []CellInfo `json:"cells"`
	Reasons []string   `json:"reasons"`
	// Question is the id of the open question about it.
	Question string `json:"question,omitempty"`
	// Elsewhere are the other figures that are tied to the same cell.
	Elsewhere []Figure `json:"elsewhere"`
}

// Why explains one figure.
var Why = declare("why", Reader, "Explain one figure: its cell and headings, the value now and before, and why it was linked.",
	examining(func(_ context.Context, r *reading, in WhyInput) (out Explanation, err error) {
		s, err := r.figureNamed(in.Figure)
		if err != nil {
			return out, err
		}
		f, j := s.Figure(), s.Judgement()
		out.Figure = figureAt(s)
		if i := slices.IndexFunc(r.Questions, func(q ties.Question) bool { return slices.Contains(q.Figures, f.ID) }); i >= 0 {
			out.Question, out.Reasons = r.Questions[i].ID, []string{r.Questions[i].Why}
			for _, ref := range f.Candidates {
				if candidate, found := r.Facts.At(ref); found {
					out.Cells = append(out.Cells, cellInfo(candidate))
				}
			}
			return out, nil
		}
		if f.Tie == nil {
			out.Reasons = []string{refresh.WhyUnchecked(s)}
			return out, nil
		}
		out.Reasons = slices.Clone(f.Tie.Reasons)
		if f.Tie.Owner {
			out.Reasons = append(out.Reasons, "you approved this link")
		}
		for i, cell := range j.Facts {
			info := cellInfo(cell)
			if was := f.Tie.Cells[i].Value; was != cell.Value {
				info.Was = &was
			}
			out.Cells = append(out.Cells, info)
		}
		if len(j.Facts) == 1 {
			out.Elsewhere = figuresAt(slices.DeleteFunc(r.users(j.Facts[0]), func(other ties.Spot) bool { return other == s }))
		}
		return out, nil
	}))

func (r *reading) figureNamed(name string) (ties.Spot, error) {
	byText := slices.DeleteFunc(r.Spots(), func(s ties.Spot) bool { return s.Figure().Text != name })
	switch {
	case len(byText) == 1:
		return byText[0], nil
	case len(byText) > 1:
		return ties.Spot{}, problem.New("ambiguous", "%d figures read %s", len(byText), name).
			WithHint("find the id of the one that you mean with: tieout figures --matching %s", say.Quote(name))
	}
	byID, err := r.Find(name)
	if err != nil {
		return ties.Spot{}, err
	}
	return byID[0], nil
}

// users returns the figures that state a cell or are calculated from it.
func (r *reading) users(cell fact.Fact) []ties.Spot {
	return slices.DeleteFunc(r.Spots(), func(s ties.Spot) bool { return !slices.Contains(s.Judgement().Facts, cell) })
}

// cell finds the number that the caller means by data.xlsx!Sheet!B2.
func (r *reading) cell(name string) (fact.Fact, error) { return r.Facts.Named(name) }

// OneCell names a cell as data.xlsx!Sheet!B2.
type OneCell struct {
	Cell string `json:"cell"`
}

// Usage is a cell and the figures that depend on it.
type Usage struct {
	Cell    CellInfo `json:"cell"`
	Figures []Figure `json:"figures"`
}

// WhereUsed lists the figures that depend on a cell.
var WhereUsed = declare("where_used", Reader, "List every figure that states one cell or is calculated from it.",
	examining(func(_ context.Context, r *reading, in OneCell) (out Usage, err error) {
		cell, err := r.cell(in.Cell)
		if err != nil {
			return out, err
		}
		return Usage{cellInfo(cell), figuresAt(r.users(cell))}, nil
	}))

// WhatIfInput is a cell and a value for it, as it would be typed there.
type WhatIfInput struct {
	Cell  string `json:"cell"`
	Value string `json:"value"`
}

// Supposition is what the documents would say for another value of a cell.
type Supposition struct {
	Cell    CellInfo         `json:"cell"`
	Value   float64          `json:"value"`
	Changes []refresh.Change `json:"changes"`
	// Unchanged counts the figures that would read the same.
	Unchanged int `json:"unchanged"`
	// Findings are the claims that would stop being true, and whether the value looks wrong.
	Findings []refresh.Finding `json:"findings"`
}

// WhatIf previews another value of a cell.
var WhatIf = declare("what_if", Reader, "Show what each figure tied to a cell would read for another value. The workbook's own formulas are not recalculated.",
	examining(func(_ context.Context, r *reading, in WhatIfInput) (out Supposition, err error) {
		cell, err := r.cell(in.Cell)
		if err != nil {
			return out, err
		}
		supposed := cell
		if supposed.Value, err = valueFor(cell, in.Value, r.settings.DecimalMark); err != nil {
			return out, err
		}
		out.Cell, out.Value = cellInfo(cell), supposed.Value
		for _, s := range r.users(cell) {
			facts := slices.Clone(s.Judgement().Facts)
			facts[slices.Index(facts, cell)] = supposed
			if change, differs := refresh.ChangeAt(s, s.Document.Compare(s.Index, facts)); differs {
				out.Changes = append(out.Changes, change)
			} else {
				out.Unchanged++
			}
		}
		out.Findings = refresh.Suppose(r.Pack, cell, supposed.Value, out.Changes)
		return out, nil
	}))

// valueFor reads a typed value in a cell's own units: 12.5% is 0.125 in a cell
// that is shown as a percentage, and $1.2m is 1,200 in a table of thousands.
func valueFor(cell fact.Fact, typed string, decimalMark rune) (float64, error) {
	f, ok := figure.Parse(typed, figure.Options{Habit: figure.DetectHabit([]string{typed}, decimalMark), InTable: true})
	if !ok {
		return 0, problem.New("bad_input", "%q is not a number", typed).WithHint("write it as you would in the cell: 1250, -3.5 or 12.5%%")
	}
	amount := f.Amount()
	switch {
	case f.Unit == figure.Percent && cell.Fraction():
		amount = amount.Shift(-2)
	case f.Scale != 0:
		amount = amount.Shift(int32(-cell.Meaning().Scale))
	}
	return amount.InexactFloat64(), nil
}
