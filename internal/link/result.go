package link

import (
	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/match"
)

// At finds a figure: docs[Document].Mentions[Mention].
type At struct {
	Document, Mention int
}

// Result is what [Link] decided.
type Result struct {
	// Outcomes has one entry for each mention of each document.
	Outcomes [][]Outcome
	// Questions come in the order of how many figures they settle.
	Questions []Question
}

// Status is what was decided about a figure.
type Status string

// The statuses. Their values are part of the command-line contract.
const (
	// Linked is a figure that states one cell.
	Linked Status = "linked"
	// Calculated is a figure that arithmetic on cells reproduces.
	Calculated Status = "calculated"
	// Asked is a figure whose source the owner must choose.
	Asked Status = "question"
	// Mismatch is a figure whose words or place name a cell that holds another value.
	Mismatch Status = "mismatch"
	// Unsourced is a figure that nothing fits.
	Unsourced Status = "unsourced"
)

// Outcome is the decision about one figure.
type Outcome struct {
	Status Status
	// Candidates are best first, and at most five. The first is the source of a
	// figure that is Linked or a Mismatch. A figure that is Asked has none if
	// only calculations fit it.
	Candidates []Candidate
	// Calculation is set when the figure is Calculated.
	Calculation *Calculation
	// Stated says of a figure that is Asked that its first candidate very likely
	// states it, though that is not sure enough to tie it to that cell for good.
	Stated bool
}

// Candidate is a cell that a figure may state.
type Candidate struct {
	Fact    fact.Fact
	Reading match.Reading
	// Reasons are the evidence, in people's words, strongest first.
	Reasons []string
}

// Question is one decision for the owner, which may settle many figures.
// Every figure that is Asked is in exactly one.
type Question struct {
	// Why says what is unclear, in people's words.
	Why     string
	Figures []At
	// Options are best first.
	Options []Option
}

// Option is one answer to a question.
type Option struct {
	Label string
	// Choices has one entry for each of the question's Figures.
	Choices []Choice
}

// Choice is the source that an option gives to one figure: a cell, a
// calculation, or none if both are nil. The cell of a figure in a table may
// disagree with it, which makes the figure a mismatch once it is chosen.
type Choice struct {
	Candidate   *Candidate
	Calculation *Calculation
}
