package totals

import (
	"slices"
	"strings"
	"unicode"

	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/figure"
	"github.com/tieout/tieout/internal/period"
)

// heading is what the words of a row or a column say about its arithmetic.
type heading struct {
	// total says that it calls itself one, and bare that it says nothing else.
	total, bare bool
	// result says that it reads like the outcome of those above: "Net income".
	result bool
	// less and cost mark what may be subtracted although it is printed without a sign.
	less, cost bool
	// rate marks what is not summed: an average, a ratio, a percentage.
	rate bool
	// variance marks a difference, whose sign may be turned round so that good news is positive.
	variance bool
	// detail marks a breakdown of the row above, and parent the row that is broken down.
	detail, parent bool
	// partial marks a breakdown that need not be complete: "of which".
	partial bool
	// section is the headings that it stands under, and leaf its own.
	section, leaf string
	// measure is all its words but periods and scenarios, so "Sales 2025" and "Sales 2026" share one.
	measure string
}

func readHeadings(lines []fact.Line) []heading {
	headings := make([]heading, len(lines))
	var parents []int
	for i := range lines {
		headings[i] = readHeading(&lines[i])
		for len(parents) > 0 && !isUnder(&lines[i], &lines[parents[len(parents)-1]]) {
			parents = parents[:len(parents)-1]
		}
		if len(parents) > 0 {
			headings[i].detail, headings[parents[len(parents)-1]].parent = true, true
		}
		if lines[i].Named() {
			parents = append(parents, i)
		}
	}
	return headings
}

func isUnder(line, parent *fact.Line) bool {
	return len(line.Path) > len(parent.Path) && slices.Equal(line.Path[:len(parent.Path)], parent.Path)
}

func readHeading(line *fact.Line) heading {
	h := heading{total: line.Total, result: !line.Named()}
	h.rate = line.Unit != figure.None && line.Unit != figure.Money
	above := line.Path
	if line.Named() && len(above) > 0 {
		above, h.leaf = above[:len(above)-1], strings.ToLower(above[len(above)-1])
	}
	h.section = strings.Join(above, "\n")
	h.measure = withoutTime(strings.Join(line.Path, " ") + " " + line.Measure)

	own := words(h.leaf)
	h.bare = len(own) == 1 && own[0] == "total" || slices.Equal(own, []string{"grand", "total"})
	h.result = h.result || slices.ContainsFunc(own, isResult)
	h.cost = slices.ContainsFunc(own, isCost)
	for _, text := range line.Path {
		all := words(text)
		if len(all) == 0 {
			continue
		}
		h.less = h.less || all[0] == "less" && !slices.Contains(all, "than") || all[0] == "minus" || all[0] == "deduct"
		h.partial = h.partial || isPartial(all)
		h.variance = h.variance || slices.ContainsFunc(all, isVariance)
		h.rate = h.rate || slices.ContainsFunc(all, isRate) || strings.Contains(text, "%")
	}
	h.detail = h.partial
	return h
}

func words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) })
}

// withoutTime returns the words of text that name no period or scenario.
func withoutTime(text string) string {
	kept := []byte(text)
	erase := func(start, end int) { copy(kept[start:end], strings.Repeat(" ", end-start)) }
	for _, m := range period.Find(text) {
		erase(m.Start, m.End)
	}
	for _, m := range period.FindScenarios(text) {
		erase(m.Start, m.End)
	}
	if strings.Contains(text, "%") {
		kept = append(kept, " percent"...)
	}
	return strings.Join(words(string(kept)), " ")
}

func isPartial(words []string) bool {
	switch words[0] {
	case "thereof", "including", "incl", "memo", "davon", "dont":
		return true
	case "of", "o":
		return len(words) > 1 && (words[1] == "which" || words[1] == "whom" || words[1] == "w")
	}
	return false
}

func isResult(word string) bool {
	switch word {
	case "net", "gross", "profit", "income", "loss", "earnings", "result", "surplus", "deficit", "ebit", "ebitda", "contribution",
		"balance", "closing", "ending", "end", "sum", "all", "both", "overall", "combined", "consolidated", "group":
		return true
	}
	return false
}

func isCost(word string) bool {
	switch strings.TrimSuffix(word, "s") {
	case "cost", "expense", "expenditure", "tax", "taxe", "taxation", "depreciation", "amortisation", "amortization",
		"impairment", "allowance", "charge", "cog", "opex", "capex":
		return true
	}
	return false
}

func isVariance(word string) bool {
	switch word {
	case "variance", "variances", "var", "vs", "versus", "fav", "favourable", "favorable", "better", "change", "difference", "diff", "delta":
		return true
	}
	return false
}

func isRate(word string) bool {
	switch strings.TrimSuffix(word, "s") {
	case "average", "avg", "mean", "median", "weighted", "rate", "ratio", "per", "percent", "percentage", "pct", "margin", "growth",
		"yield", "price", "index", "score", "rank", "proportion", "minimum", "maximum", "min", "max", "error", "deviation",
		"interval", "limit", "coefficient", "ep", "arpu", "unique", "distinct":
		return true
	}
	return false
}
