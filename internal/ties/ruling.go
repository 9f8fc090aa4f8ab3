package ties

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/anchor"
	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/link"
	"github.com/tieout/tieout/internal/problem"
)

// Action is something that only the owner may do to the links.
type Action string

// The actions. Their values are stored, so they never change.
const (
	// Link ties a figure to a cell or a calculation.
	Link Action = "link"
	// Accept lets a calculated figure follow its inputs.
	Accept Action = "accept"
	// Unlink says that a figure has no source, until it or its words change.
	Unlink Action = "unlink"
	// Ignore says that a number is never to be linked or asked about.
	Ignore Action = "ignore"
	// Reset forgets a figure's link and rulings, so that it is examined afresh.
	Reset Action = "reset"
	// Update lets the next release overwrite a figure that was held.
	Update Action = "update"
	// Keep leaves a figure as written until it or its cell changes again.
	Keep Action = "keep"

	// Replace moves every link from one source to another, and retires the first.
	Replace Action = "replace"
	// Separate says that a source is no version of the ones that resemble it.
	Separate Action = "separate"
	// Mark sets a document's standing.
	Mark Action = "mark"
	// Dismiss puts a finding aside for as long as its facts hold.
	Dismiss Action = "dismiss"
)

// Ruling is one action, with all that the owner is shown about it.
type Ruling struct {
	Action Action `json:"action"`
	File   string `json:"file,omitempty"`
	// Says puts the ruling in words that follow its figure's text, or its file's name.
	Says string `json:"says"`

	// Figure is the figure's id, and Seen is the figure as it was ruled on.
	Figure string          `json:"figure,omitempty"`
	Where  string          `json:"where,omitempty"`
	Seen   *anchor.Setting `json:"seen,omitempty"`
	Tie    *Tie            `json:"tie,omitempty"`
	Kept   *Kept           `json:"kept,omitempty"`
	// Agreed is set on a Link that was made when the figure stood in other words.
	Agreed *anchor.Setting `json:"agreed,omitempty"`

	ReplacedBy string   `json:"replaced_by,omitempty"`
	Standing   Standing `json:"standing,omitempty"`
	Finding    string   `json:"finding,omitempty"`

	Recipe *Recipe         `json:"recipe,omitempty"`
	Model  json.RawMessage `json:"model,omitempty"`
}

// ReplaceSource rules that current takes the place of old.
func ReplaceSource(old, current string) Ruling {
	return Ruling{Action: Replace, File: old, ReplacedBy: current, Says: "is replaced by " + current}
}

// MarkDocument rules on a document's standing.
func MarkDocument(file string, standing Standing) Ruling {
	says := map[Standing]string{Issued: "is issued: it is never changed or checked", Live: "is live: it is kept in step"}
	return Ruling{Action: Mark, File: file, Standing: standing, Says: says[standing]}
}

// IsAsItSays reports whether a ruling's words begin as those of its action do, and so cannot pass for another's.
func (r Ruling) IsAsItSays() bool {
	start := map[Action]string{
		Unlink: "has no source", Ignore: "is ignored", Reset: "is to be examined", Update: "may be overwritten", Keep: "stays as written",
		Replace: ReplaceSource(r.File, r.ReplacedBy).Says, Mark: MarkDocument(r.File, r.Standing).Says, Separate: "is a source of its own",
	}[r.Action]
	if r.Action == Link || r.Action == Accept {
		return r.Tie != nil && len(r.Tie.Cells) > 0 && strings.Contains(r.Says, r.Tie.Describe())
	}
	return strings.HasPrefix(r.Says, start)
}

// Spot is one figure of a pack.
type Spot struct {
	Document *Current
	Index    int
}

// Figure returns the figure at s.
func (s Spot) Figure() *Figure { return s.Document.Figures[s.Index] }

// Judgement returns how the figure at s stands.
func (s Spot) Judgement() Judgement { return s.Document.Judgements[s.Index] }

// Place returns where the figure at s is.
func (s Spot) Place() anchor.Place { return s.Figure().Place(s.Document.File) }

// Spots returns every figure of the live documents, in order.
func (p *Pack) Spots() []Spot {
	var spots []Spot
	for _, d := range p.Current {
		for i := range d.Figures {
			spots = append(spots, Spot{d, i})
		}
	}
	return spots
}

func (p *Pack) places() map[string]Spot {
	places := map[string]Spot{}
	for _, s := range p.Spots() {
		places[s.Figure().ID] = s
	}
	return places
}

// Find returns the figures with these ids.
func (p *Pack) Find(ids ...string) ([]Spot, error) {
	places := p.places()
	spots := make([]Spot, len(ids))
	for i, id := range ids {
		var found bool
		if spots[i], found = places[id]; !found {
			return nil, problem.New("not_found", "no live document has a figure with the id %q", id).
				WithHint("find its id with: tieout figures --matching WORDS")
		}
	}
	return spots, nil
}

// Held reports whether the figure at s disagrees with its source, and waits for
// the owner before it can be updated.
func (s Spot) Held() bool {
	f, verdict := s.Figure(), s.Judgement().Verdict
	return (verdict == Edited || verdict == Unwritable) && !f.Tie.Mismatch || verdict == Stale && s.Suits(Accept)
}

// Suits reports whether an action makes sense for the figure at s.
func (s Spot) Suits(action Action) bool {
	f, j := s.Figure(), s.Judgement()
	switch action {
	case Accept:
		return f.Status() == link.Calculated && !f.Tie.Owner
	case Update:
		return j.Verdict == Edited && !f.movedOn() || j.Verdict == Left || j.Verdict == Stale && (f.Tie.Mismatch || s.Suits(Accept))
	case Keep:
		return j.Verdict == Edited || j.Verdict == Stale || j.Verdict == Unwritable
	}
	return true
}

// Ruling returns an action on the figure at s. Only Link takes a tie.
func (s Spot) Ruling(action Action, t *Tie) Ruling {
	f, j := s.Figure(), s.Judgement()
	seen := f.Setting
	r := Ruling{Action: action, File: s.Document.File, Figure: f.ID, Where: f.Where, Seen: &seen}
	switch action {
	case Link:
		r.Tie, r.Says = t, "comes from "+t.Describe()
		if t.Mismatch {
			r.Says += ", which holds another value"
		}
	case Accept:
		r.Tie, r.Says = f.Tie, "follows "+f.Tie.Describe()
	case Unlink:
		r.Says = "has no source"
	case Ignore:
		r.Says = "is ignored"
	case Reset:
		r.Says = "is to be examined afresh"
	case Update:
		r.Says = "may be overwritten with " + j.Expected
	case Keep:
		r.Kept, r.Says = &Kept{f.Text, j.Expected}, "stays as written"
		if j.Expected != "" {
			r.Says += ", though its source says " + j.Expected
		}
	}
	return r
}

// TieTo returns the ruling that ties the figure at s to a cell of the owner's choice.
func (s Spot) TieTo(cell fact.Fact) (Ruling, error) {
	reading, ok := link.ReadingFor(s.Document.Text.Document, s.Index, cell)
	if !ok {
		return Ruling{}, problem.New("units_unclear", "%s, %s: %s is not the value of %s, and their units do not say how one is got from the other",
			s.Document.File, s.Figure().Where, s.Figure().Text, cell.Ref()).
			WithHint("correct the figure in the document first, then link it")
	}
	return s.Ruling(Link, s.Document.marked(s.Index, &Tie{Cells: cellsOf(cell), Reading: reading})), nil
}

// Apply carries out rulings that the owner has approved. If one no longer fits
// its figure it fails, and the book must not be saved.
func (b *Book) Apply(rulings []Ruling) error {
	figures := b.Figures()
	for _, r := range rulings {
		if r.Figure == "" {
			if err := b.applyToFile(r); err != nil {
				return err
			}
			continue
		}
		f := figures[r.Figure]
		if f == nil || f.Text != r.Seen.Text || f.Words != r.Seen.Words || f.Tie == nil && (r.Action == Update || r.Action == Keep) {
			return outdated("%s, %s: %s has changed since this was proposed", r.File, r.Where, r.Seen.Text)
		}
		f.apply(r)
	}
	b.Examined = ""
	return nil
}

func outdated(format string, args ...any) error {
	return problem.New("outdated", format, args...).WithHint("reject this proposal, and make the choice again")
}

func (f *Figure) apply(r Ruling) {
	f.Asked, f.Candidates, f.New = false, nil, false
	switch r.Action {
	case Link, Accept:
		f.Tie, f.Ruling = r.Tie.clone(), ""
		f.Tie.Owner = true
		if r.Action == Link {
			f.Tie.Agreed, f.Tie.Kept = r.Agreed, nil
		}
	case Unlink, Ignore:
		f.Tie, f.Ruling = nil, r.Action
	case Reset:
		f.Tie, f.Ruling, f.New = nil, "", true
	case Update:
		f.Tie.Agreed, f.Tie.Kept, f.Tie.Mismatch, f.Tie.Owner = nil, nil, false, true
	case Keep:
		f.Tie.Kept = r.Kept
	}
}

func (b *Book) applyToFile(r Ruling) error {
	if b.Sources == nil {
		b.Sources = map[string]Source{}
	}
	switch r.Action {
	case Replace:
		b.moveSource(r.File, r.ReplacedBy)
		b.Sources[r.File] = Source{Hash: b.Sources[r.File].Hash, ReplacedBy: r.ReplacedBy}
		b.Sources[r.ReplacedBy] = Source{Hash: b.Sources[r.ReplacedBy].Hash, Separate: b.Sources[r.ReplacedBy].Separate}
	case Separate:
		b.Sources[r.File] = Source{Hash: b.Sources[r.File].Hash, Separate: true}
	case Mark:
		d := b.Document(r.File)
		if d == nil {
			return outdated("%s has been renamed since this was proposed", r.File)
		}
		d.Standing, d.IssuedAs = r.Standing, ""
	case AddRecipe, WithdrawRecipe:
		return b.applyToRecipes(r)
	case Dismiss:
		if !slices.Contains(b.Dismissed, r.Finding) {
			b.Dismissed = append(b.Dismissed, r.Finding)
		}
	}
	return nil
}
