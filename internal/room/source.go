package room

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/tieout/tieout/internal/problem"
)

// The limits of sources. Lengths are in characters.
const (
	MaxRef   = 2000
	MaxLabel = 200
	// MaxUnverified is how many of an agent's sources may stand unconfirmed.
	MaxUnverified = 200
)

// SourceKind says what a source is.
type SourceKind string

// The kinds of source. The names are stored.
const (
	File   SourceKind = "file"
	Folder SourceKind = "folder"
	Link   SourceKind = "link"
	Note   SourceKind = "note"
)

// Reference points to something to work from. Its JSON is stored.
type Reference struct {
	Kind SourceKind `json:"kind"`
	// Ref is a name from the project's root, an address, or a note's text.
	Ref   string `json:"ref"`
	Label string `json:"label,omitempty"`
}

// ID is the same for all that point to one thing.
func (r Reference) ID() string {
	return fmt.Sprintf("s-%.4x", sha256.Sum256([]byte(string(r.Kind)+":"+r.Ref)))
}

// IsLocal reports whether it is a file or folder of the project.
func (r Reference) IsLocal() bool { return r.Kind == File || r.Kind == Folder }

// Checked returns the reference as it is stored. A file's name is left for the caller to resolve.
func (r Reference) Checked() (_ Reference, err error) {
	if r.Label, err = Clean("the label", r.Label, MaxLabel); err != nil {
		return r, err
	}
	cleaned, err := required("the source", r.Ref, MaxRef)
	if err != nil {
		return r, err
	}
	switch r.Kind {
	case File, Folder:
		if strings.ContainsFunc(r.Ref, func(c rune) bool { return c == '\n' || isHidden(c) }) {
			return r, problem.New("bad_input", "%q has a character that cannot be seen", r.Ref).WithHint("rename it")
		}
		return r, nil
	case Link:
		err = checkLink(cleaned)
	case Note:
	default:
		err = problem.New("bad_input", "%.40q is not a kind of source", r.Kind).WithHint("use file, folder, link or note")
	}
	r.Ref = cleaned
	return r, err
}

func checkLink(link string) error {
	u, err := url.Parse(link)
	switch {
	case err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" || strings.Contains(link, " "):
		return problem.New("bad_input", "%.80q is not a web address", link).WithHint("write it from http:// or https://, with no spaces")
	case u.User != nil:
		return problem.New("bad_input", "the address of %s holds a user name or password", u.Hostname()).WithHint("leave those out: sources are shown to the model")
	}
	return nil
}

// Source is a reference in the Room. For one of the agent's own, its JSON is stored.
type Source struct {
	ID string `json:"id"`
	Reference
	AddedBy string    `json:"added_by"`
	Added   time.Time `json:"added"`
	// Verified says that the owner added or confirmed it.
	Verified bool `json:"verified"`
	// Missing says that the file or folder is no longer there. A link is never fetched.
	Missing  bool `json:"missing"`
	EachTurn bool `json:"each_turn"`
}

// SourceChange adds or removes a source. Its JSON is stored.
type SourceChange struct {
	Action Action `json:"action"`
	Reference
	// AddedBy is set for a source that an agent added.
	AddedBy string `json:"added_by,omitempty"`
}

// Sources returns the owner's sources and then the agent's, each newest first.
// Whatever a stored source claims, only a decision makes it verified.
func Sources(decided []Decided[SourceChange], agents []Source) []Source {
	var all []Source
	for _, d := range decided {
		c := d.Change
		id := c.ID()
		if all = slices.DeleteFunc(all, func(s Source) bool { return s.ID == id }); c.Action != Add {
			continue
		}
		s := Source{ID: id, Reference: c.Reference, AddedBy: d.ProposedBy, Added: d.At, Verified: true}
		if c.AddedBy != "" {
			s.AddedBy = c.AddedBy
		}
		all = append(all, s)
	}
	slices.Reverse(all)
	for _, stored := range agents {
		r, err := stored.Checked()
		id := r.ID()
		if err == nil && !slices.ContainsFunc(all, func(s Source) bool { return s.ID == id }) {
			all = append(all, Source{ID: id, Reference: r, AddedBy: stored.AddedBy, Added: stored.Added})
		}
	}
	return all
}

// ForModel leaves out the free text of a source that is not verified. Otherwise
// an agent could leave itself orders that the owner has never approved.
func (s Source) ForModel() Source {
	if !s.Verified {
		if s.Label = ""; s.Kind == Note {
			s.Ref = ""
		}
	}
	return s
}
