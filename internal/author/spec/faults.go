package spec

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/say"
)

// Code says why a spec is refused. The values are part of the contract.
type Code string

// The codes.
const (
	BadSpec           Code = "bad_spec"
	TooLarge          Code = "too_large"
	SourceMissing     Code = "source_missing"
	UnknownFact       Code = "unknown_fact"
	LabelEvidence     Code = "label_evidence"
	PeriodMismatch    Code = "period_mismatch"
	UnitMismatch      Code = "unit_mismatch"
	UnitScale         Code = "unit_scale"
	DirectionMismatch Code = "direction_mismatch"
	BadFormat         Code = "bad_format"
	FormatLosesValue  Code = "format_loses_value"
	UntiedFigure      Code = "untied_figure"
	BadFormula        Code = "bad_formula"
	Overflow          Code = "overflow"
	BadLayout         Code = "layout"
	NotLocatable      Code = "not_locatable"
	Exists            Code = "exists"
	Edited            Code = "edited"
	BadPath           Code = "bad_path"
	BadTemplate       Code = "bad_template"
)

// example is a valid piece of a spec, of the kind that a code is about.
func (c Code) example() string {
	const fact = `"facts": {"rev": {"ref": "model.xlsx!Results!C5", "concept": "revenue", "period": "Q3 2026"}}`
	switch c {
	case SourceMissing, UnknownFact, LabelEvidence:
		return fact
	case UntiedFigure:
		return `"Revenue was {rev:$0.0M}" with ` + fact + `; a number that no cell holds goes in a workbook of the same spec, as {"input": 2400, "name": "market"}`
	case PeriodMismatch:
		return `"Revenue was {rev_q3} in Q3, up from {rev_q2} in Q2"`
	case DirectionMismatch:
		return `"Revenue fell {growth:0.0%}", "Revenue moved by {growth:+0.0%}"`
	case UnitMismatch, BadFormat, FormatLosesValue, NotLocatable:
		return `{rev:$#,##0}, {rev:$0.0M}, {rev:$0.00 million}, {margin:0.0%}, {move:+0.0pp}, {cover:0.0x}, {staff:#,##0}, {gap:(#,##0)}, or {rev} alone`
	case UnitScale:
		return `{"ref": "model.xlsx!KPIs!C7", "concept": "margin", "unit": "percent", "stored_as": "fraction"}`
	case BadFormula:
		return `{"formula": "=SUM(B4:B7)", "format": "#,##0"}`
	case Exists, Edited:
		return `{"path": "deck.pptx", "add": true, "slides": [{"title": "Next steps"}]}`
	case BadPath:
		return `"path": "board/Q3 review.pptx"`
	case BadTemplate:
		return `"template": "templates/house.potx"`
	}
	return `{"path": "deck.pptx", "slides": [{"title": "Outlook", "blocks": [{"type": "bullets", "items": ["Demand is steady"]}]}]}`
}

// Faults collects all that is wrong with a spec, so that one refusal can list it.
type Faults struct {
	list []problem.Detail
	// unlisted counts those past the limit.
	unlisted int
}

// Add notes a fault, with its code's own example.
func (f *Faults) Add(code Code, at, format string, args ...any) {
	f.AddLike(code, at, code.example(), format, args...)
}

// AddLike notes a fault, with an example of what would be valid there.
func (f *Faults) AddLike(code Code, at, example, format string, args ...any) {
	const mostListed = 200
	fault := problem.Detail{Code: string(code), At: strings.TrimPrefix(at, "."), Message: fmt.Sprintf(format, args...), Example: example}
	switch {
	case slices.Contains(f.list, fault):
	case len(f.list) == mostListed:
		f.unlisted++
	default:
		f.list = append(f.list, fault)
	}
}

// Count is how many faults there are.
func (f *Faults) Count() int { return len(f.list) + f.unlisted }

// Err returns the refusal, which has the first fault's code, or nil.
func (f *Faults) Err() error {
	if f.list == nil {
		return nil
	}
	lines := []string{"the spec has " + say.Count(f.Count(), "error") + ", so nothing was staged"}
	var examples []string
	for _, fault := range f.list {
		lines = append(lines, "  "+strings.TrimPrefix(fault.At+": ", ": ")+fault.Message+" ("+fault.Code+")")
		if !slices.Contains(examples, fault.Example) {
			examples = append(examples, fault.Example)
		}
	}
	if f.unlisted > 0 {
		lines = append(lines, fmt.Sprintf("  and %d more", f.unlisted))
	}
	err := problem.New(f.list[0].Code, "%s", strings.Join(lines, "\n")).
		WithHint("valid examples:\n  %s\n  for a whole spec: tieout create --example deck", strings.Join(examples, "\n  "))
	err.Errors = f.list
	return err
}
