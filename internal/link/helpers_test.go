package link_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/link"
	"github.com/tieout/tieout/internal/match"
	"github.com/tieout/tieout/internal/mention"
	"github.com/tieout/tieout/internal/office"
	"github.com/tieout/tieout/internal/office/officetest"
	"github.com/tieout/tieout/internal/source"
)

type (
	sheet = officetest.Sheet
	block = officetest.Block
	row   = []any
)

func percent(v float64) officetest.Cell { return officetest.Cell{Value: v, Format: "0.0%"} }

func sheetOf(name string, rows ...row) sheet { return sheet{Name: name, Rows: rows} }

// table makes a document's table from rows whose cells are parted by |.
func table(rows ...string) block {
	var cells [][]string
	for _, r := range rows {
		cells = append(cells, strings.Split(r, "|"))
	}
	return officetest.Table(cells...)
}

func para(text string) block { return officetest.Para(text) }

func workbook(t testing.TB, sheets ...sheet) *fact.Set {
	t.Helper()
	return readSource(t, "data.xlsx", officetest.Xlsx(sheets...))
}

func readSource(t testing.TB, name string, data []byte) *fact.Set {
	t.Helper()
	wb, err := source.Read(name, data, source.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return fact.NewSet(fact.Read(name, wb))
}

func scan(t testing.TB, name string, data []byte) *mention.Document {
	t.Helper()
	d, err := office.ReadDocument(data)
	if err != nil {
		t.Fatal(err)
	}
	return mention.Scan(name, d, 0)
}

func report(t testing.TB, blocks ...block) *mention.Document {
	t.Helper()
	return scan(t, "report.docx", officetest.Docx(blocks...))
}

// run is one call of Link, with what it was given.
type run struct {
	link.Result
	docs []*mention.Document
}

func linked(t testing.TB, facts *fact.Set, known map[link.At]link.Candidate, docs ...*mention.Document) run {
	t.Helper()
	r := run{link.Link(docs, facts, known), docs}
	if err := r.validate(known); err != nil {
		t.Error(err)
	}
	return r
}

// validate checks what every result promises.
func (r run) validate(known map[link.At]link.Candidate) error {
	asked := map[link.At]int{}
	for i, q := range r.Questions {
		if q.Why == "" || len(q.Options) == 0 || i > 0 && len(q.Figures) > len(r.Questions[i-1].Figures) {
			return fmt.Errorf("question %d has no reason or option, or is out of order: %+v", i, q)
		}
		for _, o := range q.Options {
			if len(o.Choices) != len(q.Figures) || o.Label == "" {
				return fmt.Errorf("option %q has %d choices for %d figures", o.Label, len(o.Choices), len(q.Figures))
			}
		}
		for _, at := range q.Figures {
			asked[at]++
		}
	}
	for d, outcomes := range r.Outcomes {
		for m, o := range outcomes {
			at, f := link.At{Document: d, Mention: m}, r.docs[d].Mentions[m].Figure
			_, stands := known[at]
			var ok bool
			switch o.Status {
			case link.Linked, link.Mismatch:
				c := o.Candidates[0]
				ok = stands || len(c.Reasons) > 0 && match.Agrees(f, c.Fact.Value, c.Reading) == (o.Status == link.Linked)
			case link.Calculated:
				var values []float64
				for _, input := range o.Calculation.Inputs {
					values = append(values, input.Value)
				}
				value, applies := o.Calculation.Operation.Apply(values)
				ok = applies && match.Agrees(f, value, o.Calculation.Reading)
			case link.Asked, link.Unsourced:
				ok = true
			}
			if !ok || len(o.Candidates) > 5 || (asked[at] == 1) != (o.Status == link.Asked) || asked[at] > 1 {
				return fmt.Errorf("%s is %s and in %d questions: %+v", f.Text, o.Status, asked[at], o)
			}
		}
	}
	return nil
}

func address(f fact.Fact) string { return f.Ref().Sheet + "!" + f.Ref().Cell }

// verdict writes an outcome shortly: Sheet!B2 for a link, "mismatch Sheet!B2",
// "? Sheet!B2" for a question, "change Sheet!B2 Sheet!C2", or "-" for no source.
func verdict(o link.Outcome) string {
	switch o.Status {
	case link.Linked:
		return address(o.Candidates[0].Fact)
	case link.Mismatch:
		return "mismatch " + address(o.Candidates[0].Fact)
	case link.Calculated:
		text := string(o.Calculation.Operation)
		for _, f := range o.Calculation.Inputs {
			text += " " + address(f)
		}
		return text
	case link.Asked:
		if len(o.Candidates) == 0 {
			return "?"
		}
		return "? " + address(o.Candidates[0].Fact)
	default:
		return "-"
	}
}

// open stands for a question or no source: anything but a claim.
const open = "open"

// expect compares the verdicts on the last document's figures, in order.
func (r run) expect(t *testing.T, want ...string) {
	t.Helper()
	last := len(r.docs) - 1
	var got, texts []string
	for i, o := range r.Outcomes[last] {
		v := verdict(o)
		if i < len(want) && (want[i] == open && (o.Status == link.Asked || o.Status == link.Unsourced) || want[i] == "?" && o.Status == link.Asked) {
			v = want[i]
		}
		got, texts = append(got, v), append(texts, r.docs[last].Mentions[i].Text)
	}
	if !slices.Equal(got, want) {
		for _, o := range r.Outcomes[last] {
			for _, c := range o.Candidates {
				t.Log(address(c.Fact), c.Reasons)
			}
		}
		t.Errorf("figures %q\n got %q\nwant %q", texts, got, want)
	}
}

// rewritten returns what the last document's figure would become for another value of its cell.
func (r run) rewritten(mention int, value float64) string {
	d := r.docs[len(r.docs)-1]
	o := r.Outcomes[len(r.docs)-1][mention]
	if len(o.Candidates) == 0 {
		return string(o.Status)
	}
	text, err := match.Expected(d.Mentions[mention].Figure, value, o.Candidates[0].Reading, d.Habit)
	if err != nil {
		return "held"
	}
	return text
}

// answer is the owner's link from a figure to a cell.
func answer(t *testing.T, d *mention.Document, mention int, facts *fact.Set, sheet, cell string) link.Candidate {
	t.Helper()
	f, ok := facts.At(fact.Ref{File: "data.xlsx", Sheet: sheet, Cell: cell})
	if !ok {
		t.Fatalf("%s!%s is no fact", sheet, cell)
	}
	reading, ok := link.ReadingFor(d, mention, f)
	if !ok {
		t.Fatalf("no reading of %s!%s for %s", sheet, cell, d.Mentions[mention].Text)
	}
	return link.Candidate{Fact: f, Reading: reading}
}
