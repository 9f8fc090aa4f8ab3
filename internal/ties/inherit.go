package ties

import (
	"fmt"
	"slices"

	"github.com/tieout/tieout/internal/anchor"
	"github.com/tieout/tieout/internal/edition"
	"github.com/tieout/tieout/internal/match"
)

// Inheritance is what a copy got from a recipe.
type Inheritance struct {
	Recipe string `json:"recipe"`
	// Model is the name that the recipe's file had.
	Model string `json:"model"`
	// Links counts those that carried over, and Misses says why each other did not.
	Links  int      `json:"links"`
	Misses []string `json:"misses"`
	// Periods are those that the copy named when it was last seen.
	Periods namedPeriods `json:"periods"`
	// Told says that the owner has been shown this.
	Told bool `json:"told,omitempty"`
}

// inherit gives each document that is a copy of a recipe's model the model's
// links. A document is compared with the recipes only once.
func (p *Pack) inherit() {
	recipes := slices.DeleteFunc(slices.Clone(p.Recipes), func(r *Recipe) bool { return r.State != Active })
	var e *estate
	for _, d := range p.Current {
		if d.Inherited != nil {
			d.followPeriods()
			continue
		}
		if _, renamed := p.Renamed[d.File]; len(recipes) == 0 || d.Compared == recipes[0].ID && !renamed {
			continue
		}
		if d.Compared = recipes[0].ID; e == nil {
			e = p.estateOf(recipes)
		}
		var best *kinship
		for i := range recipes {
			if k := e.compare(d, i); k != nil && (best == nil || k.alike > best.alike) {
				best = k
			}
		}
		if best != nil {
			d.Inherited, p.Examined = best.bequeath(), ""
		}
	}
}

// followPeriods notices a copy that is given another period after it has inherited its links.
func (d *Current) followPeriods() {
	named := periodsIn(d.Text)
	moved := named.movedFrom(d.Inherited.Periods)
	for _, f := range d.Figures {
		if f.Tie != nil {
			f.doubtPeriod(moved)
		}
	}
	d.Inherited.Periods = named
}

// estate is the active recipes, newest first, and what the book has learnt since they were approved.
type estate struct {
	*Pack
	recipes []*Recipe
	models  []model
	// byID and bySetting have the figures of all documents, issued and missing ones too.
	byID      map[string]*Figure
	bySetting map[anchor.Setting][]*Tie
}

func (p *Pack) estateOf(recipes []*Recipe) *estate {
	e := &estate{Pack: p, recipes: recipes, byID: p.Figures(), bySetting: map[anchor.Setting][]*Tie{}}
	for _, r := range recipes {
		e.models = append(e.models, p.modelOf(r))
	}
	for _, d := range p.Documents {
		for _, f := range d.Figures {
			if f.Tie != nil && !f.Asked && !f.Tie.Mismatch {
				key := lasting(f.agreed())
				e.bySetting[key] = append(e.bySetting[key], f.Tie)
			}
		}
	}
	return e
}

// lasting leaves out what the stored setting of an issued document may lack.
func lasting(s anchor.Setting) anchor.Setting {
	s.Label, s.Period, s.Currency = "", "", ""
	return s
}

// sameCells reports whether two ties lead to the same cells today. Those of an
// issued document were last followed when it was live.
func (p *Pack) sameCells(a, b *Tie) bool {
	if slices.Equal(a.Refs(), b.Refs()) && a.Cells[0].Key.Label() == b.Cells[0].Key.Label() {
		return true
	}
	first, second := p.Resolve(a).Facts, p.Resolve(b).Facts
	return first != nil && slices.Equal((&Tie{Cells: cellsOf(first...)}).Refs(), (&Tie{Cells: cellsOf(second...)}).Refs())
}

// kinship is a document laid beside a recipe's model.
type kinship struct {
	*estate
	recipe *Recipe
	model  model
	heir   *Current
	// partners gives, for each of the heir's figures, the model's, or anchor.None.
	partners []int
	// alike counts the figures that say what the model does.
	alike int
	// isModel says that the heir has the model's own record, because the model went as it came.
	isModel bool
}

// compare returns nil unless d is a copy of the model of recipe n. Words are
// not enough, since another region's report has the same: most figures must
// also be the model's, or else the values that its cells have had since.
func (e *estate) compare(d *Current, n int) *kinship {
	k := &kinship{estate: e, recipe: e.recipes[n], model: e.models[n], heir: d}
	// A document that is too short to pass below need not be laid beside the model at all.
	if d.Text.Kind != k.recipe.Kind || 5*len(d.Figures) < len(k.model.Figures) {
		return nil
	}
	k.partners = anchor.Follow(anchorsOf(k.model.Figures), d.Text.Anchors)
	blanks := 0
	for i, partner := range k.partners {
		if partner == anchor.None {
			continue
		}
		m, f := k.model.Figures[partner], d.Figures[i]
		k.isModel = k.isModel || m.ID == f.ID
		switch {
		case d.Text.Mentions[i].Nil || d.Text.Mentions[i].Amount().IsZero():
			blanks++ // any two tables of one form share these
		case m.Text == f.Text, m.Tie != nil && (d.states(i, m.Tie, e.Resolve(m.Tie)) || e.earlier(f, m.Tie) != nil):
			k.alike++
		}
	}
	own, models := len(d.Figures)-blanks, len(k.model.Figures)-blanks
	if _, renamed := e.Renamed[d.File]; k.isModel && !renamed || 2*k.alike <= min(own, models) || 4*k.alike < max(own, models) {
		return nil
	}
	return k
}

// states reports whether figure i has the value that a tie, resolved as j, gives it today.
func (d *Current) states(i int, t *Tie, j Judgement) bool {
	if j.Facts == nil {
		return false
	}
	value, ok := t.Result(j.Values())
	return ok && match.Agrees(d.Text.Mentions[i].Figure, value, t.Reading)
}

// earlier finds a link that shows that f's text once came from the cells of t:
// the model, or another copy, was brought up to date before f's file was copied from it.
func (e *estate) earlier(f *Figure, t *Tie) *Tie {
	known := e.bySetting[lasting(f.Setting)]
	if at := slices.IndexFunc(known, func(other *Tie) bool { return e.sameCells(t, other) }); at >= 0 {
		return known[at]
	}
	return nil
}

// bequeath hands down the model's links, and says what became of them.
func (k *kinship) bequeath() *Inheritance {
	in := &Inheritance{Recipe: k.recipe.ID, Model: k.recipe.File, Periods: periodsIn(k.heir.Text)}
	moved := in.Periods.movedFrom(k.model.Periods)
	heirs := map[int]int{}
	for i, partner := range k.partners {
		heirs[partner] = i
	}
	for n, m := range k.model.Figures {
		if !m.settled() {
			continue
		}
		i, found := heirs[n]
		miss := "it is not in the copy in words like the model's"
		if found {
			miss, m = k.handDown(m, i, moved), k.heir.Figures[i]
		}
		if miss == "" {
			in.Links++
		} else {
			in.Misses = append(in.Misses, fmt.Sprintf("%s: %s: %s", m.Where, m.Text, miss))
		}
	}
	if k.isModel && !moved {
		return nil // it was only renamed
	}
	return in
}

// handDown gives the heir's figure i what the model's figure m has. Unless that
// holds without question it says why; the figure may then still have the link,
// but as held, blocked or in doubt.
func (k *kinship) handDown(m *Figure, i int, moved bool) (miss string) {
	f := k.heir.Figures[i]
	standing := f.Tie != nil && !f.Asked && !f.Tie.Mismatch
	switch {
	case k.isModel && standing && m.Tie != nil && k.sameCells(f.Tie, m.Tie):
		return f.doubtPeriod(moved)
	case k.isModel, f.Ruling != "", f.Tie != nil && f.Tie.Owner, standing && m.Tie != nil && !m.Tie.Owner:
		return "" // what is known of the figure itself counts for more
	case k.overruled(m):
		return "you have changed this link in the model since it was approved"
	case m.Ruling != "":
		if m.Words != f.Words || m.Ruling == Unlink && m.Text != f.Text {
			return "the model's had no source, but this one has been edited"
		}
		f.apply(Ruling{Action: m.Ruling})
		return ""
	}

	t, agreed := m.Tie.clone(), m.agreed()
	j := k.Resolve(t)
	inStep := k.heir.states(i, t, j)
	if earlier := k.earlier(f, t); earlier != nil && !inStep && agreed.Text != f.Text {
		t.Cells, agreed.Text = slices.Clone(earlier.Cells), f.Text
	}
	retyped := !inStep && f.Text != m.Text && f.Text != agreed.Text
	dated := len(t.periods()) > 0
	switch {
	case standing && (!inStep || moved || agreed.Words != f.Words):
		return "" // only a link that plainly fits takes the place of one that stands
	case dated && !inStep && !slices.Equal(periodsAround(agreed), periodsAround(f.Setting)), dated && retyped && moved:
		return "it is now about another period than the model's cell, " + t.Describe()
	case retyped && j.Verdict == Blocked:
		return j.Reason
	}
	t.Reasons = append(slices.Clone(t.Reasons), "the link was inherited from "+k.recipe.File)
	f.Tie, f.Asked, f.Candidates, f.New = t, false, nil, false
	f.agree(agreed)
	switch doubt := f.doubtPeriod(moved); {
	case j.Verdict == Blocked:
		return j.Reason
	case doubt != "":
		return doubt
	case retyped:
		return "it is held: the number was changed by hand, from " + m.Text
	case f.strayedFrom(m.Setting, inStep):
		return "it waits for you: the words around it were edited"
	}
	return ""
}

// strayedFrom reports whether f's words differ from those it came from by enough
// to keep it from being updated: at all if it needs updating, else in what they name.
func (f *Figure) strayedFrom(from anchor.Setting, inStep bool) bool {
	return f.Tie.unsettledBy(from, f.Setting) || !inStep && from.Words != f.Words
}

// overruled reports whether the model's figure, still in the same words, has since been given another source or none.
func (k *kinship) overruled(m *Figure) bool {
	now := k.byID[m.ID]
	switch {
	case now == nil || now.Words != m.Words || now.Heading != m.Heading:
		return false
	case now.Tie == nil || m.Tie == nil:
		return now.Ruling != m.Ruling
	}
	return now.Tie.Owner && k.Resolve(m.Tie).Facts != nil && !k.sameCells(m.Tie, now.Tie)
}

// doubtPeriod puts f's link in doubt if its document has moved to another
// period and only the document said which period f is of. The link was right
// under the model's period, so that is noted as if it had been in f's heading.
func (f *Figure) doubtPeriod(moved bool) (why string) {
	if !moved {
		return ""
	}
	periods := f.Tie.periods()
	if namesAll(f.Setting, periods) {
		return ""
	}
	agreed := f.agreed()
	agreed.Heading = periods[0].String() + " / " + agreed.Heading
	f.agree(agreed)
	return "it waits for you: the copy names other periods than the model, and this cell is of " + periods[0].String()
}

// IsNextEdition reports whether a file that has turned up, as an issued model
// went, is the next report rather than the model under a new name.
func (b *Book) IsNextEdition(gone *Document, file string) bool {
	if b.ActiveRecipe(gone.File) == nil || gone.Standing != Issued {
		return false
	}
	was, now := edition.Read(gone.File), edition.Read(file)
	return !now.Archived && (was.Stem != now.Stem || edition.ComparePeriods(was, now) != 0)
}
