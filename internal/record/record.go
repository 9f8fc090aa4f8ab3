// Package record is the account of a release that anyone can check: what it
// says, how it is embedded in a document, and how it is verified with no state.
//
// A record is the owner's decision as the ledger holds it, an in-toto statement
// in a DSSE envelope, whose predicate has a [Record]. The page in package
// verifier does in a browser what [Verify] does, so the two change together.
// docs/records.md has the format.
package record

import (
	"encoding/json"
	"errors"

	"github.com/tieout/tieout/internal/approval"
	"github.com/tieout/tieout/internal/dsse"
	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/refresh"
)

// Record is what was approved. Its JSON is a stored format.
type Record struct {
	Release string `json:"release"`
	Purpose string `json:"purpose"`
	// Tool is the version of tieout that made the checks.
	Tool    string           `json:"tool"`
	Files   []File           `json:"files"`
	Sources []Source         `json:"sources"`
	Changes []refresh.Change `json:"changes"`
	// Findings are those that the owner was shown. The decision lists the acknowledged ones.
	Findings []refresh.Finding `json:"findings"`
	// Figures are the tied figures of the files, as they read after the release.
	Figures []Figure `json:"figures"`
	Checks  Checks   `json:"checks"`
	// Restore is the command that takes the release back.
	Restore string `json:"restore"`
}

// File is a file that the release writes or removes.
type File struct {
	File string `json:"file"`
	// Before is "" for a new file, and SHA256 for one that is removed.
	Before string `json:"before"`
	SHA256 string `json:"sha256"`
	// Parts is the [PartsDigest] of the new file, by which a copy that has the record embedded is known.
	Parts string `json:"parts,omitempty"`
}

// Source is a workbook as it was at the approval.
type Source struct {
	File   string `json:"file"`
	SHA256 string `json:"sha256"`
}

// Figure is a figure with its source.
type Figure struct {
	File    string `json:"file"`
	Surface string `json:"surface"`
	Where   string `json:"where"`
	Text    string `json:"text"`
	// Standing says how it compared with its source: in_step, unless it was held or blocked.
	Standing string `json:"standing"`
	Cells    []Cell `json:"cells"`
	Formula  string `json:"formula,omitempty"`
	// Entered are the numbers behind it that an agent put into a workbook, each with its evidence.
	Entered []fact.Entry `json:"entered,omitempty"`
	Locator
}

// Cell is a source cell. Value is nil if it could not be found.
type Cell struct {
	fact.Ref
	Label string   `json:"label"`
	Value *float64 `json:"value"`
	// Percent says that the workbook shows the value times 100.
	Percent bool `json:"percent,omitempty"`
}

// Checks is the tie-out of the release's files, as they are after it.
type Checks struct {
	// Ran says in words what was checked.
	Ran   []string `json:"ran"`
	Agree int      `json:"agree"`
	// Found includes findings that had been dismissed.
	Found      []refresh.Finding `json:"found"`
	NotChecked []refresh.Gap     `json:"not_checked"`
}

// Opened is a record taken out of its envelope. Nothing in it has been verified.
type Opened struct {
	Envelope dsse.Envelope
	approval.Statement
	Record Record
}

// Open reads an exported record.
func Open(data []byte) (*Opened, error) {
	envelope, err := dsse.Parse(data)
	o := &Opened{Envelope: envelope}
	if err == nil {
		err = json.Unmarshal(envelope.Payload, &o.Statement)
	}
	if err == nil && (envelope.PayloadType != approval.PayloadType || o.Type != approval.StatementType || o.PredicateType != approval.DecisionType ||
		o.Predicate.Verdict != approval.Approve || o.Predicate.Record == nil) {
		err = errors.New("it is not about the approval of a release")
	}
	if err == nil {
		err = json.Unmarshal(o.Predicate.Record, &o.Record)
	}
	if err == nil && len(o.Record.Files) == 0 {
		err = errors.New("it names no file")
	}
	if err != nil {
		return nil, problem.New("bad_record", "it is not a tieout record, or it was altered: %w", err)
	}
	return o, nil
}

// Encode writes an envelope as a record's file.
func Encode(e dsse.Envelope) ([]byte, error) {
	data, err := json.MarshalIndent(e, "", "  ")
	return append(data, '\n'), err
}
