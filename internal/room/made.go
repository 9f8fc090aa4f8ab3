package room

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// The limits of Made.
const (
	// MaxNote is in characters.
	MaxNote = 500
	// MaxRegistered is how many registered files may wait for review.
	MaxRegistered = 500
	// MaxVersions is how many of a file's newest versions are listed, besides the approved one.
	MaxVersions = 100
)

// The kinds of change.
const (
	Created  = "created"
	Modified = "modified"
	Deleted  = "deleted"
)

// Change is one thing that happened to a file, by a tool call, a release or an unknown hand.
type Change struct {
	File, Kind string
	At         time.Time
	// Before and After are hashes, and are "" where there was no file or none is known.
	Before, After string
	ByAgent       bool
	// Tool, Conversation and Subagent are those of a tool call.
	Tool, Conversation, Subagent string
	PutBack, Overlapped          bool
	// Release and ApprovedBy are set if a release wrote it.
	Release, ApprovedBy string
}

// Registration is an agent's word that a file is a result of its work. Its JSON is stored.
type Registration struct {
	File string    `json:"file"`
	Note string    `json:"note,omitempty"`
	By   string    `json:"by"`
	At   time.Time `json:"at"`
}

// Review approves the exact bytes of some files, or takes them off the list. Its JSON is stored.
type Review struct {
	Action Action     `json:"action"`
	Files  []Reviewed `json:"files"`
}

// Reviewed is one file of a Review.
type Reviewed struct {
	File   string `json:"file"`
	SHA256 string `json:"sha256,omitempty"`
	Size   int64  `json:"size,omitempty"`
	Note   string `json:"note,omitempty"`
	// NotVerified are the first of its figures that no evidence supports, and NotVerifiedCount counts them all.
	NotVerified      []string `json:"not_verified,omitempty"`
	NotVerifiedCount int      `json:"not_verified_count,omitempty"`
	// NotChecked says why it may have other figures, of which nothing is known.
	NotChecked string `json:"not_checked,omitempty"`
}

// Approval is the owner's word for some exact bytes.
type Approval struct {
	// ID is that of the proposal or the release.
	ID     string    `json:"id"`
	SHA256 string    `json:"sha256"`
	By     string    `json:"by"`
	At     time.Time `json:"at"`
}

// Standing is where a made file stands with the owner.
type Standing string

// The standings.
const (
	NotReviewed Standing = "not_reviewed"
	Approved    Standing = "approved"
	Changed     Standing = "changed_since_approval"
	Missing     Standing = "missing"
)

// Deliverable is a file that an agent made, changed or registered.
type Deliverable struct {
	File   string   `json:"file"`
	Status Standing `json:"status"`
	Size   int64    `json:"size"`
	// Change is created, modified or deleted, or is empty for a file that was only registered.
	Change string `json:"change"`
	// At is when the agent last changed or registered it, and Tool is with what.
	At   time.Time `json:"at"`
	Tool string    `json:"tool,omitempty"`
	// Subagent is the id of the member of the crew that last wrote it.
	Subagent   string    `json:"subagent,omitempty"`
	Registered bool      `json:"registered"`
	Note       string    `json:"note,omitempty"`
	Approval   *Approval `json:"approval,omitempty"`

	// changes are everybody's, and approvals all that were given. Both are oldest first.
	changes   []Change
	approvals []Approval
	// last is the agent's last change.
	last Change
	// unseen says that the file holds work of the agent's that the owner has not approved.
	unseen bool
}

// Record is all that is known of a project's files.
type Record struct {
	Changes    []Change
	Registered []Registration
	Reviews    []Decided[Review]
	Crew       []Member
}

// Deliverables returns the made files, newest first, with neither Status nor Size.
func (r Record) Deliverables() []*Deliverable {
	type event struct {
		at    time.Time
		file  string
		apply func(*Deliverable)
	}
	var events []event
	for _, c := range r.Changes {
		if !c.PutBack {
			events = append(events, event{c.At, c.File, func(d *Deliverable) { d.changed(c) }})
		}
	}
	for _, given := range r.Registered {
		events = append(events, event{given.At, given.File, func(d *Deliverable) {
			d.At, d.Registered, d.Note, d.unseen = given.At, true, cmp.Or(given.Note, d.Note), true
		}})
	}
	for _, decided := range r.Reviews {
		for _, f := range decided.Change.Files {
			events = append(events, event{decided.At, f.File, func(d *Deliverable) { d.reviewed(decided, f) }})
		}
	}
	slices.SortStableFunc(events, func(a, b event) int { return a.at.Compare(b.at) })
	files := map[string]*Deliverable{}
	for _, e := range events {
		if files[e.file] == nil {
			files[e.file] = &Deliverable{File: e.file}
		}
		e.apply(files[e.file])
	}

	var listed []*Deliverable
	for _, d := range files {
		isScratch := d.Change == Created && d.last.Kind == Deleted && !d.Registered && d.Approval == nil
		if d.At.IsZero() || isScratch {
			continue
		}
		if i := slices.IndexFunc(r.Crew, func(m Member) bool { return m.Made(d.last) }); i >= 0 {
			d.Subagent = r.Crew[i].ID
		}
		listed = append(listed, d)
	}
	slices.SortFunc(listed, func(a, b *Deliverable) int { return cmp.Or(b.At.Compare(a.At), strings.Compare(a.File, b.File)) })
	return listed
}

func (d *Deliverable) changed(c Change) {
	d.changes = append(d.changes, c)
	// A release shows the owner only what it changes, so it cannot vouch for the rest of an agent's draft.
	if c.Release != "" && c.After != "" && !d.unseen {
		d.approve(Approval{c.Release, c.After, c.ApprovedBy, c.At})
	}
	if !c.ByAgent {
		return
	}
	switch {
	case d.Change == Created:
	case d.Change == "" || c.Kind == Deleted:
		d.Change = c.Kind
	default:
		d.Change = Modified
	}
	d.At, d.Tool, d.last, d.unseen = c.At, c.Tool, c, d.unseen || c.Release == ""
}

func (d *Deliverable) approve(a Approval) {
	d.Approval, d.approvals, d.unseen = &a, append(d.approvals, a), false
}

func (d *Deliverable) reviewed(decided Decided[Review], f Reviewed) {
	if decided.Change.Action == Dismiss {
		*d = Deliverable{File: d.File, changes: d.changes, approvals: d.approvals, unseen: true}
		return
	}
	d.approve(Approval{decided.ID, f.SHA256, decided.ApprovedBy, decided.At})
	// An approved file stays listed when the record of its changes has expired.
	if d.Note = cmp.Or(f.Note, d.Note); d.At.IsZero() {
		d.At = decided.At
	}
}

// Judge sets the status of a file that exists. The hash of its bytes matters only if it has an approval.
func (d *Deliverable) Judge(sha256 string) {
	switch {
	case d.Approval == nil:
		d.Status = NotReviewed
	case d.Approval.SHA256 == sha256:
		d.Status = Approved
	default:
		d.Status = Changed
	}
}

// LatestWork returns the agents' changes since anybody else's as one change, which is zero if there are none.
func (d *Deliverable) LatestWork() (work Change) {
	for _, c := range d.changes {
		if !c.ByAgent {
			c = Change{}
		} else if work.ByAgent && work.After == c.Before {
			c.Before = work.Before
		}
		work = c
	}
	return work
}

// Awaits reports whether the owner has yet to review the file as it is.
func (d *Deliverable) Awaits() bool { return d.Status == NotReviewed || d.Status == Changed }
