package refresh

import (
	"fmt"

	"github.com/tieout/tieout/internal/anchor"
	"github.com/tieout/tieout/internal/fact"
)

// Evidence is what a finding shows besides its message.
type Evidence struct {
	// Before is the sentence as it stands, and After as it will read once its figures are updated.
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
	// Numbers are the cells that show it.
	Numbers []Number `json:"numbers,omitempty"`
	// Offer is wording that would be true.
	Offer *Offer `json:"offer,omitempty"`
	// Sentences are those that the finding lists.
	Sentences []Quoted `json:"sentences,omitempty"`
}

// Number is a cell behind a finding.
type Number struct {
	fact.Ref
	Label string `json:"label"`
	// Was is nil if its earlier value is not known, and Now if it has none any more.
	Was *float64 `json:"was"`
	Now *float64 `json:"now"`
	// Percent says that the workbook shows these values times 100.
	Percent bool `json:"percent,omitempty"`
}

// Offer is a change of words that is written only if the owner takes it.
type Offer struct {
	// Sentence is how it would then read, with its figures updated.
	Sentence string        `json:"sentence"`
	Words    []Replacement `json:"words"`
}

// Replacement is some words and those that would take their place.
type Replacement struct {
	Old string `json:"old"`
	New string `json:"new"`
}

// Quoted is a sentence that changes.
type Quoted struct {
	anchor.Place
	Before string `json:"before"`
	After  string `json:"after"`
	// Words are those in it that compare, and that could not be checked.
	Words []string `json:"words"`
	// Stale are its figures that stay though they are out of date.
	Stale []string `json:"stale,omitempty"`
}

func numberOf(f fact.Fact, was float64, known bool) Number {
	n := Number{Ref: f.Ref(), Label: f.Label(), Now: &f.Value, Percent: f.Fraction()}
	if known {
		n.Was = &was
	}
	return n
}

// facts identifies numbers by their meaning and present value, so that a row inserted above them changes nothing.
func factsOf(numbers []Number) []string {
	facts := make([]string, len(numbers))
	for i, n := range numbers {
		if facts[i] = n.Label; n.Now != nil {
			facts[i] += fmt.Sprint("=", *n.Now)
		}
	}
	return facts
}
