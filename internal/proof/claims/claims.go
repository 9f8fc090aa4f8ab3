// Package claims finds what a reply says was done to files, and holds it against what happened.
//
// [Read] knows only enough English for that: who did what to which file. It marks
// the mentions of files (mention.go) and cuts each sentence into clauses (clause.go),
// each with a voice and a mood (mood.go). An asserted clause gives its files an action
// (acts.go, states.go, lists.go) and a count (counts.go). Plans, questions, conditions
// and denials give none, and may take one back (caveats.go).
//
// Where the wording leaves a doubt the weaker reading is taken, or none,
// because a false alarm teaches people to ignore the line.
package claims

// Action is what a file is said to have had done to it.
type Action uint8

// The actions.
const (
	none Action = iota
	// Exists is only pointed to: "you will find it in plan.docx".
	Exists
	// Changed is made or updated.
	Changed
	Made
	Deleted
	Published
	// Staged waits for the owner's approval.
	Staged
)

// Claim is one thing that is said of one file, or of several of a kind.
type Claim struct {
	Action Action
	// Name is the file as the reply spells it, or "" if it gives only a kind.
	Name string
	Kind Kind
	// Files is how many there are said to be, and Parts how many slides or sheets it has. Zero is unsaid.
	Files, Parts int

	// Habitual marks the present tense of "results are saved to out.csv", which may only say how a program works.
	Habitual bool

	// Avowed says that the writer names itself as the one who did it, or says that it has been done.
	Avowed bool
	// IfPresent makes it a claim only about a file that is in the folder.
	IfPresent bool

	// noun is the word for it, and lead the text up to the end of its name, which may have spaces.
	noun, lead string
	// atLeast says that it may have more than Parts, and orGone that a file which was deleted was changed too.
	atLeast, orGone bool

	// The rest is how it was spoken of.
	// isPart marks "slide 4", and isPage a page that is called a visual one.
	plural, indefinite, linked, isPart, isPage bool
	// fresh marks "the new deck", and old "the original deck".
	fresh, old bool
	// alone says that it stands by itself, as an item of a list does, so that what follows is about it.
	alone bool
	// indirect says that it is where something was done, and may be misread: "added a call to util.py".
	indirect bool
	// derived says that it is the result of work on another file, which may so have been left alone.
	derived bool
	// becomes is the later mention that named it.
	becomes *Claim
	// listed says that the reader has it among its claims.
	listed bool
}

// IsLoose reports whether the claim rests on a word that programs use of other things.
func (c Claim) IsLoose() bool {
	return c.noun == "slide" || c.noun == "deck" || c.noun == "presentation"
}

// IsBare reports whether it speaks only of "a file" or "a page", which tells nothing of the kind of work.
func (c Claim) IsBare() bool {
	return c.Name == "" && (c.Kind == Other && c.noun == "file" || c.noun == "page" && !c.isPage)
}

// isVague reports whether its noun is for what a file says, which can be in any format or in the reply itself.
func (c *Claim) isVague() bool {
	return c.Name == "" && (c.Kind == Document || c.Kind == Other || c.Kind == CSV || c.noun == "slide")
}

// shown is what pointing to it claims.
func (c *Claim) shown() Action {
	if c.fresh || c.indefinite && c.Name == "" {
		return Changed
	}
	return Exists
}

func (c *Claim) mayBe(other *Claim) bool {
	if c.Name != "" && other.Name != "" {
		return fold(c.Name) == fold(other.Name)
	}
	return c.Kind.covers(other.Kind) || other.Kind.covers(c.Kind)
}

// identify gives a file that was spoken of by its kind the name, or the format, that it turns out to have.
func (c *Claim) identify(as *Claim) {
	if c.Kind != as.Kind || as.Parts > 0 {
		c.Parts = as.Parts
	}
	c.Name, c.Kind, c.lead, c.noun, c.linked, c.Files = as.Name, as.Kind, as.lead, as.noun, as.linked, 0
}

// Reply is all that a reply claims.
type Reply struct {
	Claims []Claim
	// AllSourced says that it vouches for its numbers.
	AllSourced bool
	// Pending says that it tells the owner of an approval that is still to come.
	Pending bool

	// admitsBlank and admitsBroken say that it owns up to a file that is so.
	admitsBlank, admitsBroken bool
}
