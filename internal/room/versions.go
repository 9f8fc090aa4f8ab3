package room

import (
	"slices"
	"time"
)

// The origins of a version.
const (
	FromAgent   = "agent"
	FromRelease = "release"
	// FromBefore is what the file held before the first change that is on record.
	FromBefore = "before"
	// FromElsewhere was saved outside any tool call.
	FromElsewhere = "elsewhere"
)

// Version is what a file held at one time.
type Version struct {
	SHA256 string `json:"sha256"`
	// From is agent, release, before or elsewhere. At is absent if it is not known.
	From    string    `json:"from"`
	At      time.Time `json:"at,omitzero"`
	Tool    string    `json:"tool,omitempty"`
	Release string    `json:"release,omitempty"`
	// Approved says that the owner has at some time approved these bytes.
	Approved bool `json:"approved"`
	Present  bool `json:"present"`
	// Kept says that its bytes can still be shown.
	Kept bool `json:"kept"`
}

// Versions lists what the file has held, newest first, without Kept. Present is the hash of what it holds now, if it exists.
func (d *Deliverable) Versions(present string) []Version {
	var all []Version
	add := func(v Version) {
		if v.SHA256 != "" && (all == nil || all[len(all)-1].SHA256 != v.SHA256) {
			all = append(all, v)
		}
	}
	// Approved bytes may be known from nothing but their approval, and then take its place in time.
	known := map[string]bool{}
	for _, c := range d.changes {
		known[c.Before], known[c.After] = true, true
	}
	pending := slices.DeleteFunc(slices.Clone(d.approvals), func(a Approval) bool { return known[a.SHA256] })
	addApprovedUntil := func(due func(time.Time) bool) {
		for ; len(pending) > 0 && due(pending[0].At); pending = pending[1:] {
			add(Version{SHA256: pending[0].SHA256, From: FromElsewhere, At: pending[0].At})
		}
	}
	for _, c := range d.changes {
		addApprovedUntil(c.At.After)
		if all == nil {
			add(Version{SHA256: c.Before, From: FromBefore})
		}
		add(Version{SHA256: c.Before, From: FromElsewhere})
		add(Version{SHA256: c.After, From: c.origin(), At: c.At, Tool: c.Tool, Release: c.Release})
	}
	addApprovedUntil(func(time.Time) bool { return true })
	add(Version{SHA256: present, From: FromElsewhere})
	slices.Reverse(all)

	listed := all[:0]
	for i, v := range all {
		v.Present, v.Approved = i == 0 && present != "", slices.ContainsFunc(d.approvals, func(a Approval) bool { return a.SHA256 == v.SHA256 })
		if i < MaxVersions || d.Approval != nil && v.SHA256 == d.Approval.SHA256 {
			listed = append(listed, v)
		}
	}
	return listed
}

func (c Change) origin() string {
	switch {
	case c.Release != "":
		return FromRelease
	case c.ByAgent:
		return FromAgent
	}
	return FromElsewhere
}
