package fact

// Proof says whether something that an agent read stands behind a number that it wrote.
type Proof string

// The states of proof. Their values are stored, and are part of the contract.
const (
	Supported Proof = "supported"
	// Calculated is a number that arithmetic on supported ones gives.
	Calculated  Proof = "calculation_verified"
	NotVerified Proof = "not_verified"
)

// Backing is the evidence for a number that an agent wrote. Its JSON is stored.
type Backing struct {
	Status Proof `json:"status"`
	// Tool, Source and Excerpt say what the agent read. For a number that is not
	// verified they are the nearest miss, if there is one.
	Tool    string `json:"tool,omitempty"`
	Source  string `json:"source,omitempty"`
	Excerpt string `json:"excerpt,omitempty"`
	Formula string `json:"formula,omitempty"`
	// Reason says why it is not verified.
	Reason string `json:"reason,omitempty"`
}

// Says puts the evidence in words.
func (b Backing) Says() string {
	quoted := b.Source + ": “" + b.Excerpt + "”"
	switch {
	case b.Status == Supported:
		return "supported by " + quoted
	case b.Status == Calculated:
		return "calculation verified as " + b.Formula + ", from " + quoted
	case b.Source != "":
		return "not verified: " + b.Reason + " (" + quoted + ")"
	}
	return "not verified: " + b.Reason
}

// Entry is a number that an agent put into a cell. Its JSON is stored, and is part of the contract.
type Entry struct {
	Ref
	Label string  `json:"label"`
	Value float64 `json:"value"`
	// Text is the value as the workbook shows it.
	Text string `json:"text"`
	// Conversation is the host's id for the chat in which it was entered.
	Conversation string `json:"conversation,omitempty"`
	Backing
}

// Tells says who put the number there, and on what evidence.
func (e Entry) Tells() string {
	return "an agent entered " + e.Text + " in " + e.String() + " (" + e.Label + "); " + e.Says()
}

// Entries returns the numbers that an agent entered and that f rests on: f
// itself, or cells that its formula draws on.
func (f Fact) Entries() []Entry {
	if source := f.Table.source; source != nil && source.Entered != nil {
		return source.Entered(f)
	}
	return nil
}
