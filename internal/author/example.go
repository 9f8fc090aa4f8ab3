package author

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/tieout/tieout/internal/author/spec"
	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/sheet"
)

// The examples take their words from tokens in angle brackets.
const (
	exampleFacts = `  "facts": {
    "this": {"ref": "<this>", "concept": "<concept>"},
    "that": {"ref": "<that>", "concept": "<concept>"},
    "move": {"change": ["this", "that"]}
  }`
	exampleBlocks = `{"type": "kpis", "items": [
  {"label": "<row>, <thisColumn>", "value": "{this}"},
  {"label": "<row>, <thatColumn>", "value": "{that}"}
]},
{"type": "bullets", "items": ["The difference is {move}.", "Each figure is a slot that names a fact."]}`
	exampleDeck = `  "path": "<name>.pptx",
  "source_notes": true,
  "slides": [
    {"layout": "title", "title": "Review", "subtitle": "Made from a spec"},
    {"title": "At a glance", "notes": "Notes may have slots too.", "blocks": [
      <blocks>
    ]},
    {"title": "In detail", "blocks": [{"type": "columns",
      "left": [{"type": "table", "from": "<range>"}],
      "right": [{"type": "chart", "chart": "bar", "categories": ["<thatColumn>", "<thisColumn>"],
        "series": [{"name": "<row>", "values": ["that", "this"]}]}]
    }]}
  ]`
	exampleReport = `  "path": "<name>.docx",
  "title": "Review",
  "source_notes": true,
  "blocks": [
      {"type": "heading", "text": "At a glance"},
      <blocks>,
      {"type": "table", "title": "In detail", "from": "<range>"},
      {"type": "chart", "chart": "bar", "title": "<row>", "categories": ["<thatColumn>", "<thisColumn>"],
        "series": [{"name": "<row>", "values": ["that", "this"]}]}
  ]`
	exampleWorkbook = `  "path": "<name>.xlsx",
  "sheets": [{"name": "Summary", "header": ["", "<thatColumn>", "<thisColumn>", "Difference"], "rows": [
    ["<row>", {"fact": "that"}, {"fact": "this"}, {"formula": "=C2-B2"}]
  ]}]`
	exampleInputs = `  "path": "<inputs>.xlsx",
  "sheets": [{"name": "Inputs", "header": ["", "2025", "2026"], "rows": [
    ["Units sold", {"input": 1200, "format": "#,##0", "source": "Replace with your own"}, {"input": 1350, "format": "#,##0", "estimate": true}],
    ["Price", {"input": 40, "format": "$0"}, {"input": 42, "format": "$0"}],
    ["Revenue", {"formula": "=B2*B3", "format": "$#,##0", "name": "that"}, {"formula": "=C2*C3", "format": "$#,##0", "name": "this"}]
  ]}]`
)

// Example returns a spec that builds in a project: from its own cells if it
// can, and otherwise with a workbook of inputs to go with it.
func Example(kind spec.Kind, p Project) (string, error) {
	body, known := map[spec.Kind]string{spec.Deck: exampleDeck, spec.Report: exampleReport, spec.Workbook: exampleWorkbook, spec.Page: examplePage}[kind]
	if !known {
		return "", problem.New("usage", "there is no example of a %s", kind).WithHint("ask for a deck, a report, a workbook or a page")
	}
	body = strings.ReplaceAll(body, "<blocks>", indented(exampleBlocks, "      "))
	inputs := freeName(p, "Inputs", spec.Workbook)
	names := []string{"<name>", freeName(p, "Review", kind), "<inputs>", inputs}
	for _, words := range exampleCells(p.Sources) {
		example := fillIn("{\n"+exampleFacts+",\n"+body+"\n}\n", append(words, names...))
		if _, err := Build(example, p); err == nil {
			return example, nil
		}
	}
	if kind == spec.Workbook {
		return fillIn("{\n"+exampleInputs+"\n}\n", names), nil
	}
	example := "{\n  \"facts\": {\"move\": {\"change\": [\"this\", \"that\"]}},\n  \"files\": [{\n  " +
		indented(exampleInputs, "  ") + "\n  }, {\n  " + indented(body, "  ") + "\n  }]\n}\n"
	return fillIn(example, append(names, "<row>", "Revenue", "<thatColumn>", "2025", "<thisColumn>", "2026", "<range>", inputs+".xlsx!Inputs!B2:C4")), nil
}

func indented(text, by string) string { return strings.ReplaceAll(text, "\n", "\n"+by) }

// fillIn replaces tokens, which are given in pairs with their words.
func fillIn(example string, pairs []string) string {
	pairs = slices.Clone(pairs)
	for i := 1; i < len(pairs); i += 2 {
		var quoted strings.Builder
		encoder := json.NewEncoder(&quoted)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(pairs[i]) // a string always encodes
		pairs[i] = quoted.String()[1 : quoted.Len()-len("\"\n")]
	}
	return strings.NewReplacer(pairs...).Replace(example)
}

func freeName(p Project, stem string, kind spec.Kind) string {
	const mostTried = 50
	name := stem
	for n := 2; n < mostTried; n++ {
		if _, earlier, err := p.Claim(spec.File{Kind: kind, Path: name + kind.Extension()}); err == nil && earlier == nil {
			break
		}
		name = stem + " " + strconv.Itoa(n)
	}
	return name
}

// exampleCells offers the words for a few pairs of cells that stand side by side in a named row.
func exampleCells(sources *fact.Set) (offers [][]string) {
	const mostOffers, rowsShown = 12, 4
	for _, source := range sources.Sources {
		for _, t := range source.Tables {
			for row := range min(len(t.Rows), 3) {
				that, hasThat := t.Fact(row, 0)
				this, hasThis := t.Fact(row, 1)
				if !hasThat || !hasThis || !t.Rows[row].Named() || !t.Cols[0].Named() || !t.Cols[1].Named() || len(offers) == mostOffers {
					continue
				}
				label := t.Rows[row].Path[len(t.Rows[row].Path)-1]
				corner := sheet.Address(t.Rows[min(row+rowsShown, len(t.Rows))-1].Index, t.Cols[1].Index)
				offers = append(offers, []string{
					"<this>", this.Ref().String(), "<that>", that.Ref().String(), "<concept>", label, "<row>", label, "<range>", that.Ref().String() + ":" + corner,
					"<thatColumn>", strings.Join(t.Cols[0].Path, " "), "<thisColumn>", strings.Join(t.Cols[1].Path, " "),
				})
			}
		}
	}
	return offers
}
