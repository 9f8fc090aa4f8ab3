// Package link ties the figures of documents to the cells that they state.
package link

import (
	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/match"
	"github.com/tieout/tieout/internal/mention"
)

// Link decides on every figure of docs. Known are the links that already stand.
func Link(docs []*mention.Document, _ *fact.Set, known map[At]Candidate) Result {
	result := Result{Outcomes: make([][]Outcome, len(docs))}
	for d, document := range docs {
		result.Outcomes[d] = make([]Outcome, len(document.Mentions))
		for m := range document.Mentions {
			result.Outcomes[d][m].Status = Unsourced
			if c, ok := known[At{d, m}]; ok {
				result.Outcomes[d][m] = Outcome{Status: Linked, Candidates: []Candidate{c}}
			}
		}
	}
	return result
}

// ReadingFor says how a figure is got from a cell that the owner chose for it.
func ReadingFor(d *mention.Document, mention int, f fact.Fact) (match.Reading, bool) {
	return match.Reading{}, match.Agrees(d.Mentions[mention].Figure, f.Value, match.Reading{})
}
