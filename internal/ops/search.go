package ops

import (
	"cmp"
	"context"
	"slices"

	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/link/words"
)

// CellQuery asks for the numbers whose headings have some words.
type CellQuery struct {
	// Words, if empty, match every number.
	Words  string `json:"words,omitempty"`
	Offset int    `json:"offset,omitempty"`
	// Limit is 1,000 at most, and unless given.
	Limit int `json:"limit,omitempty"`
}

// FoundCells is some of the cells that match, and how many do.
type FoundCells struct {
	Total int        `json:"total"`
	Cells []CellInfo `json:"cells"`
}

// SearchCells searches the sources.
var SearchCells = declare("search_cells", Reader, "Find the sources' numbers by the words of their headings, best match first.",
	inWorkspace(func(ctx context.Context, w *workspace, in CellQuery) (out FoundCells, err error) {
		const most = 1000
		r, err := w.read(ctx)
		if err != nil {
			return out, err
		}
		found := matchingFacts(r.Facts, in.Words)
		out.Total, found = len(found), found[min(max(in.Offset, 0), len(found)):]
		for _, f := range found[:min(cmp.Or(max(in.Limit, 0), most), most, len(found))] {
			out.Cells = append(out.Cells, cellInfo(f))
		}
		return out, nil
	}))

// matchingFacts ranks facts by how many of a query's terms they have. A term counts
// for more in a fact's own headings than in its table's title or sheet's name.
func matchingFacts(facts *fact.Set, query string) []fact.Fact {
	const inTitle, inHeading = 2, 3
	var reader words.Reader
	termsOf := func(text string) (terms []string) {
		for _, token := range reader.Split(text) {
			terms = append(append(terms, token.Word), token.Terms...)
		}
		return terms
	}
	wanted := reader.Split(query)
	has := func(terms []string, token words.Token) bool {
		return slices.ContainsFunc(terms, func(term string) bool { return term == token.Word || slices.Contains(token.Terms, term) })
	}
	byScore := make([][]fact.Fact, inHeading*len(wanted)+1)
	for _, source := range facts.Sources {
		for _, table := range source.Tables {
			title := termsOf(table.Title + " " + table.Sheet.Name + " " + table.File)
			for f := range table.Facts() {
				var headings []string
				if len(wanted) > 0 {
					headings = termsOf(f.Label() + " " + f.Meaning().Period.String())
				}
				score := 0
				for _, token := range wanted {
					if has(headings, token) {
						score += inHeading
					} else if has(title, token) {
						score += inTitle
					}
				}
				if score > 0 || len(wanted) == 0 {
					byScore[score] = append(byScore[score], f)
				}
			}
		}
	}
	slices.Reverse(byScore)
	return slices.Concat(byScore...)
}
