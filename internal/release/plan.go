// Package release changes a set of files so that, whatever happens on the way,
// they end up all old or all new, and nobody's edit is overwritten. It knows
// bytes and preconditions only.
//
// The journal is the caller's. It stores the old and the new bytes as blobs,
// and then, holding [Lock]:
//
//  1. calls [Publisher.Check];
//  2. durably records the plan, under an id that no other plan has;
//  3. calls [Publisher.Publish];
//  4. records the [Outcome].
//
// A later process that finds step 2 without step 4 calls [Publisher.Recover]
// with the same id and plan. Nothing else need be remembered: the names of
// temporary files follow from the id, and how far the work got follows from
// the hashes of the files.
//
// To restore a release, publish its [Plan.Inverse].
package release

import "slices"

// Op is what a step does.
type Op string

// The steps of a plan, and the fields of [Step] that each needs besides Path.
const (
	Create  Op = "create"  // New
	Replace Op = "replace" // Old and New
	Move    Op = "move"    // To and Old; New only if the contents change too
	Delete  Op = "delete"  // Old
)

// Step is a change to one file. Paths are relative to the project and use "/".
// Old and New are the hashes of the file's contents before and after.
type Step struct {
	Op   Op     `json:"op"`
	Path string `json:"path"`
	To   string `json:"to,omitempty"`
	Old  string `json:"old,omitempty"`
	New  string `json:"new,omitempty"`
}

// Precondition is a file that must be as it was when the plan was approved. An
// empty Hash means that it must not exist. A file that the plan itself changes
// is judged by what the plan makes of it.
type Precondition struct {
	Path string `json:"path"`
	Hash string `json:"hash"`
}

// Plan is a set of steps that are taken together or not at all.
type Plan struct {
	Steps    []Step         `json:"steps"`
	Requires []Precondition `json:"requires,omitempty"`
	// Folders exist only for the sake of the plan's files, and are removed if
	// the plan leaves them empty. See [Publisher.WithFolders].
	Folders []string `json:"folders,omitempty"`
}

// Inverse returns the plan that takes the files back. It has no preconditions.
func (p Plan) Inverse() Plan {
	inverse := Plan{Folders: slices.Clone(p.Folders)}
	for _, step := range slices.Backward(p.Steps) {
		inverse.Steps = append(inverse.Steps, step.inverse())
	}
	return inverse
}

func (s Step) inverse() Step {
	switch s.Op {
	case Create:
		s.Op = Delete
	case Delete:
		s.Op = Create
	case Move:
		s.Path, s.To = s.To, s.Path
		if s.New == "" {
			return s
		}
	}
	s.Old, s.New = s.New, s.Old
	return s
}

// State is where a plan's files stand.
type State string

// The states in which publishing and recovery end.
const (
	// Done means that every file is new.
	Done State = "done"
	// Undone means that every file is old.
	Undone State = "undone"
	// Interrupted means that every file is old but for the conflicts and, if
	// the outcome is unsettled, those that could not be put back.
	Interrupted State = "interrupted"
)

// Outcome is how publishing or recovery ended.
type Outcome struct {
	State State
	// Conflicts are the files that someone else has changed. They are as that
	// person left them.
	Conflicts []string
	// Kept are new files, each beside a conflict, that hold an edit which could
	// not go back under its own name because a second edit is there.
	Kept []string
	// Unsettled means that some file could not be put back yet. Keep the
	// journal's record, and call Recover again later. The state is Interrupted.
	Unsettled bool
	// Err says why the state is not Done, and names the file.
	Err error
}
