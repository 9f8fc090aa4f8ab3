package claims

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/tieout/tieout/internal/say"
)

// File is a file that is in the folder, or was, or waits to be.
type File struct {
	// Name is relative to the project, with /.
	Name   string
	OnDisk bool
	// Done is what happened to it in this conversation: Made, Changed, Deleted or nothing.
	Done Action
	// Published says that the owner's approval did that, and Undone that tieout took back what the agent did to it.
	Published, Undone bool
	// Waits is what would happen to it if the owner approved: Made, Changed, Deleted or nothing.
	Waits Action
}

// Contents is what a file turns out to hold.
type Contents struct {
	// Parts counts its slides or its sheets.
	Parts         int
	Blank, Broken bool
}

// Folder is what really happened.
type Folder struct {
	Files []File
	// Open reads a file as it is, or as it waits to be written.
	Open func(name string, waiting bool) Contents
}

// covers reports whether a file of another kind can be what a noun means.
func (k Kind) covers(other Kind) bool {
	return k == other || k == Document && (other == Word || other == PDF) || k == Workbook && other == CSV
}

func fold(name string) string {
	return norm.NFC.String(strings.ToLower(strings.ReplaceAll(name, `\`, "/")))
}

// means reports whether a claim can be about a file.
func (c Claim) means(f File) bool {
	name := fold(f.Name)
	if c.Name == "" {
		// Slides may be a page or a PDF, and a report a workbook, if the file's name says so.
		isNamed := strings.Contains(path.Base(name), c.noun) && KindOf(name) != Other && (c.Kind == Document || c.Kind == Deck && c.IsLoose() && KindOf(name) != Word && KindOf(name) != Workbook && (c.noun == "slide" || path.Ext(name) != ".md"))
		return c.Kind == Other || isNamed || c.Kind.covers(KindOf(name)) && (KindOf(name) != CSV || c.Kind == CSV || c.noun == "spreadsheet")
	}
	said := strings.TrimPrefix(path.Clean(fold(c.Name)), "./")
	endsIn := func(text, end string) bool {
		rest, found := strings.CutSuffix(text, end)
		return found && (rest == "" || strings.ContainsAny(rest[len(rest)-1:], "/ "))
	}
	return strings.HasSuffix("/"+name, "/"+said) || endsIn(said, name) || strings.Contains(path.Base(name), " ") && strings.HasSuffix(fold(c.lead), path.Base(name))
}

// MayMean reports whether any of the claims can be about a file.
func (r Reply) MayMean(name string) bool {
	extension := strings.ToLower(path.Ext(name))
	return slices.ContainsFunc(r.Claims, func(c Claim) bool {
		return (c.Name == "" && (c.Kind != Other && KindOf(name) != Other || c.noun == "file") || c.Name != "" && strings.HasSuffix(strings.ToLower(c.Name), extension)) && c.means(File{Name: name})
	})
}

// Faults says, in sentences, which of the claims are not so.
func (r Reply) Faults(folder Folder) []string {
	var faults []string
	for _, c := range r.Claims {
		if fault := r.fault(c, folder); fault != "" && !slices.Contains(faults, fault) {
			faults = append(faults, fault)
		}
	}
	return faults
}

func (r Reply) fault(c Claim, folder Folder) string {
	var meant, fitting []File
	for _, f := range folder.Files {
		if c.means(f) {
			if meant = append(meant, f); r.fits(c, f) {
				fitting = append(fitting, f)
			}
		}
	}
	switch {
	case len(fitting) == 0 && (c.IfPresent && (len(meant) == 0 || c.Action == Exists || c.Name == "") || r.meansAnother(c, folder)):
		return ""
	case len(fitting) == 0 && c.Name != "":
		return namedFault(c, meant)
	case len(fitting) == 0:
		return kindFault(c, meant)
	case c.Action == Deleted, c.orGone && fitting[0].Done == Deleted, c.Kind == Other && c.Name == "":
		return ""
	case c.Action == Exists && slices.ContainsFunc(fitting, func(f File) bool { return f.Done == none && f.Waits == none }):
		return "" // the agent does not answer for what is in the owner's files
	case len(fitting) < c.Files:
		return fmt.Sprintf("There %s %s from this conversation, not %d.", say.Agree(len(fitting), "is", "are"), say.Count(len(fitting), string(c.Kind)), c.Files)
	}
	const mostOpened = 5
	fault := ""
	for _, f := range fitting[:min(len(fitting), mostOpened)] {
		if fault = r.contentsFault(c, f, folder.Open(f.Name, f.Waits != none && (r.Pending || !f.OnDisk))); fault == "" {
			break
		}
	}
	return fault
}

// meansAnother reports whether a loose claim can be about a file that was written, and that no other claim accounts for.
// A "report" can be a deck or a workbook, and "a call to util.py" can be added to another program.
func (r Reply) meansAnother(c Claim, folder Folder) bool {
	isReport, isCode := c.Name == "" && c.noun == "report" && c.Kind == Document, c.indirect && c.Kind == Other
	return (isReport || isCode) && slices.ContainsFunc(folder.Files, func(f File) bool {
		kind := KindOf(f.Name)
		return (isReport && (kind == Deck || kind == Workbook) || isCode && kind == Other) && r.fits(c, f) &&
			!slices.ContainsFunc(r.Claims, func(other Claim) bool { return other.Action > Exists && other.means(f) })
	})
}

// fits reports whether what is claimed was done to a file.
func (r Reply) fits(c Claim, f File) bool {
	does := func(done Action) bool {
		switch c.Action {
		case Made, Deleted:
			return done == c.Action
		default:
			return done == Made || done == Changed
		}
	}
	switch c.Action {
	case Exists:
		return f.OnDisk || r.Pending && does(f.Waits)
	case Staged:
		return f.Waits != none || f.Published
	case Published:
		return f.Published && f.Waits == none
	}
	if c.orGone && (f.Done == Deleted || r.Pending && f.Waits == Deleted) {
		return true
	}
	return does(f.Done) && f.OnDisk != (c.Action == Deleted) || r.Pending && does(f.Waits)
}

func (r Reply) contentsFault(c Claim, f File, contents Contents) string {
	switch {
	case contents.Broken && !r.admitsBroken:
		return f.Name + " does not open."
	case contents.Blank && !r.admitsBlank:
		return f.Name + " is blank."
	case c.Parts > 0 && contents.Parts > 0 && (c.Parts > contents.Parts || c.Parts < contents.Parts && !c.atLeast):
		part := "slide"
		if KindOf(f.Name) == Workbook {
			part = "sheet"
		}
		return fmt.Sprintf("%s has %s, not %d.", f.Name, say.Count(contents.Parts, part), c.Parts)
	}
	return ""
}

func namedFault(c Claim, meant []File) string {
	if len(meant) == 0 && c.Action == Deleted {
		return c.Name + " was not deleted in this conversation: the folder had no such file."
	} else if len(meant) == 0 {
		return "There is no " + c.Name + " in the folder."
	}
	switch f := meant[0]; {
	case f.Waits == Deleted:
		return f.Name + " is not deleted yet."
	case f.Waits != none && !f.OnDisk:
		return f.Name + " is not written yet."
	case f.Waits != none:
		return f.Name + " is not changed yet."
	case f.Undone:
		return "What the agent did to " + f.Name + " was undone."
	case !f.OnDisk:
		return f.Name + " was deleted."
	case c.Action == Deleted:
		return f.Name + " is still there."
	default:
		return f.Name + " was not " + c.Action.past() + " in this conversation."
	}
}

func (a Action) past() string {
	switch a {
	case Made:
		return "made"
	case Deleted:
		return "deleted"
	case Published:
		return "published"
	case Staged:
		return "staged"
	}
	return "made or changed"
}

func kindFault(c Claim, meant []File) string {
	kind := string(c.Kind)
	if c.Kind == Other && c.Action == Published {
		return "Nothing was published in this conversation."
	} else if c.noun == "page" {
		kind = "page"
	}
	if slices.ContainsFunc(meant, func(f File) bool { return f.Waits != none }) {
		if c.Action == Deleted {
			return "The " + kind + " is not deleted yet."
		}
		return "The " + kind + " is not written yet."
	}
	there := namesOf(meant, func(f File) bool { return f.OnDisk })
	if len(there) == 0 && c.Action != Deleted && c.Kind != Other {
		return "There is no " + kind + " in the folder."
	}
	fault := "No " + kind + " was " + c.Action.past() + " in this conversation"
	if earlier := namesOf(meant, func(f File) bool { return f.OnDisk && f.Done != Made }); len(earlier) > 0 && c.Kind != Other {
		fault += "; " + say.List(earlier) + say.Agree(len(earlier), " was", " were") + " there before"
	}
	return fault + "."
}

func namesOf(files []File, keep func(File) bool) []string {
	var names []string
	for _, f := range files {
		if keep(f) {
			names = append(names, f.Name)
		}
	}
	return names
}

// Account says, in sentences, what the conversation did write and what waits for approval.
func (f Folder) Account() []string {
	var account []string
	if written := namesOf(f.Files, func(f File) bool { return f.OnDisk && f.Done != none }); len(written) > 0 {
		account = append(account, "Written in this conversation: "+say.List(written)+".")
	}
	waiting := namesOf(f.Files, func(f File) bool { return f.Waits != none })
	if len(waiting) == 0 {
		return account
	}
	kind := KindOf(waiting[0])
	if slices.ContainsFunc(waiting, func(name string) bool { return KindOf(name) != kind }) {
		kind = Other
	}
	return append(account, fmt.Sprintf("Waiting for your approval: %s (%s).", say.Count(len(waiting), string(kind)), say.List(waiting)))
}
