// Package link ties the figures of documents to the cells that they state.
//
// [Link] works in three steps. Each table of a document is laid over a table of
// a source as a whole (package align). Every other figure is then weighed
// against the cells that have its value, and the calculations that give it, by
// what its words say (package claim) and by where its neighbours lead; the
// weights are in evidence.go. What is left in doubt is gathered into questions.
//
// Equal values alone never make a link, and a doubt is always a question.
// docs/linking.md describes the rules for users.
package link

import (
	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/link/catalog"
	"github.com/tieout/tieout/internal/link/parallel"
	"github.com/tieout/tieout/internal/mention"
)

// Link decides on every figure of docs. Known are the links that already
// stand, the owner's answers among them: they are returned as Linked, and are
// evidence for their neighbours and for the same statement elsewhere.
//
// The same input gives the same result.
func Link(docs []*mention.Document, facts *fact.Set, known map[At]Candidate) Result {
	l := newLinker(docs, facts, known)
	l.linkTables()
	l.linkDataLabels()
	l.linkProse()
	return Result{Outcomes: l.outcomes, Questions: l.questions()}
}

// linker is the state of one call of Link. Work that runs in parallel writes
// only the outcomes and doubts of its own figures.
type linker struct {
	docs    []*mention.Document
	catalog *catalog.Catalog
	known   map[At]Candidate
	// outcomes has an empty Status for a figure that is still open.
	outcomes [][]Outcome
	// doubts has what to ask about each figure that is Asked.
	doubts [][]*doubt
	// fallbacks has what a table's headings say of a figure that is still open.
	fallbacks [][]*fallback
	// captioned has, for each document, the source of each table that it numbers.
	captioned []map[string]*catalog.Table
}

func newLinker(docs []*mention.Document, facts *fact.Set, known map[At]Candidate) *linker {
	l := &linker{docs: docs, catalog: catalog.New(facts), known: known}
	for _, d := range docs {
		l.outcomes = append(l.outcomes, make([]Outcome, len(d.Mentions)))
		l.doubts = append(l.doubts, make([]*doubt, len(d.Mentions)))
		l.fallbacks = append(l.fallbacks, make([]*fallback, len(d.Mentions)))
		l.captioned = append(l.captioned, map[string]*catalog.Table{})
	}
	for at, c := range known {
		if at.Document >= 0 && at.Document < len(docs) && at.Mention >= 0 && at.Mention < len(docs[at.Document].Mentions) {
			*l.outcome(at) = Outcome{Status: Linked, Candidates: []Candidate{c}}
		}
	}
	return l
}

func (l *linker) outcome(at At) *Outcome { return &l.outcomes[at.Document][at.Mention] }

func (l *linker) mention(at At) *mention.Mention { return &l.docs[at.Document].Mentions[at.Mention] }

func (l *linker) isOpen(at At) bool { return l.outcome(at).Status == "" }

// each calls do for every item, in parallel.
func each[T any](items []T, do func(T)) {
	parallel.Each(len(items), func(i int) { do(items[i]) })
}
