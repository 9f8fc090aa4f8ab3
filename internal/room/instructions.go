package room

import "time"

// OwnInstructions is the file to which an agent may propose changes.
const OwnInstructions = "tieout.md"

// MaxInstructions is the most bytes in one file of instructions.
const MaxInstructions = 64 << 10

// InstructionFiles returns the files of a project's root that may hold instructions.
func InstructionFiles() []string {
	return []string{OwnInstructions, "workroom.md", "AGENTS.md", "CLAUDE.md"}
}

// InstructionChange authorises a file's exact text, or withdraws that. Its JSON is stored.
type InstructionChange struct {
	Action Action `json:"action"`
	File   string `json:"file"`
	// SHA256 is of the file's bytes, and Text is what those say.
	SHA256 string `json:"sha256,omitempty"`
	Text   string `json:"text,omitempty"`
	// Was is the text that was authorised before, if any.
	Was string `json:"was,omitempty"`
}

// InstructionState says whether the agent is shown a file.
type InstructionState string

// The states of a file of instructions. Only Authorised is shown.
const (
	Authorised   InstructionState = "authorised"
	Unauthorised InstructionState = "not_authorised"
	// Edited was authorised, and has been changed since.
	Edited     InstructionState = "changed"
	Unreadable InstructionState = "unreadable"
)

// Instruction is a file of instructions that exists.
type Instruction struct {
	File  string           `json:"file"`
	State InstructionState `json:"state"`
	// Text is set only while it is authorised.
	Text string `json:"text,omitempty"`
	// By and At are of the last authorisation.
	By string    `json:"by,omitempty"`
	At time.Time `json:"at,omitzero"`
	// Problem says why it is unreadable.
	Problem  string `json:"problem,omitempty"`
	EachTurn bool   `json:"each_turn"`
}

// Authorisation returns the decision that stands for a file, if its last was not to withdraw.
func Authorisation(decided []Decided[InstructionChange], file string) (last Decided[InstructionChange], stands bool) {
	for _, d := range decided {
		if d.Change.File == file {
			last = d
		}
	}
	return last, last.Change.Action == Authorise
}

// InstructionOf judges a file as it is now. Its text must be what the owner was shown, and its bytes the same.
func InstructionOf(decided []Decided[InstructionChange], file, sha256, text string) Instruction {
	last, stands := Authorisation(decided, file)
	switch {
	case !stands:
		return Instruction{File: file, State: Unauthorised}
	case last.Change.SHA256 != sha256 || last.Change.Text != text:
		return Instruction{File: file, State: Edited, By: last.ApprovedBy, At: last.At}
	}
	return Instruction{File: file, State: Authorised, Text: text, By: last.ApprovedBy, At: last.At}
}
