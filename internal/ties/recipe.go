package ties

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/tieout/tieout/internal/office/doc"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/say"
)

// The actions on recipes.
const (
	// AddRecipe makes a document the model whose links its copies inherit.
	AddRecipe Action = "add_recipe"
	// WithdrawRecipe ends that. Copies keep what they have inherited.
	WithdrawRecipe Action = "withdraw_recipe"
)

// RecipeState is where a recipe stands.
type RecipeState string

// The states of a recipe.
const (
	Active RecipeState = "active"
	// Replaced is a recipe whose file was approved again.
	Replaced  RecipeState = "replaced"
	Withdrawn RecipeState = "withdrawn"
)

// Recipe is a document that the owner approved as the model for its copies.
// Its figures are in [Book.Models], so it needs neither the file nor its record.
type Recipe struct {
	ID     string      `json:"id"`
	State  RecipeState `json:"state"`
	File   string      `json:"file"`
	SHA256 string      `json:"sha256"`
	Kind   doc.Kind    `json:"kind"`
	// Links counts the model's figures that are tied, or that the owner took out of linking.
	Links int `json:"links"`
	// Proposal is the one that the owner approved, at the time Approved.
	Proposal string    `json:"proposal,omitempty"`
	Approved time.Time `json:"approved,omitzero"`
	// Moved gives the present name of each source that has been renamed or replaced since.
	Moved map[string]string `json:"moved,omitempty"`
}

// model is a document's figures as they were when it became a recipe.
type model struct {
	Periods namedPeriods `json:"periods"`
	Figures []*Figure    `json:"figures"`
}

// settled reports whether there is anything about f for a copy to inherit.
func (f *Figure) settled() bool { return f.Ruling != "" || f.Tie != nil && !f.Asked }

// RecipeOf returns the ruling that makes a recipe of a document, whose file has this text and hash.
func (p *Pack) RecipeOf(text Text, hash string) (Ruling, error) {
	// An issued document has not been followed, and its record must stay as it is.
	d := &Document{File: text.File}
	if record := p.Document(text.File); record != nil {
		for _, f := range record.Figures {
			copied := *f
			if f.Tie != nil {
				copied.Tie = f.Tie.clone()
			}
			d.Figures = append(d.Figures, &copied)
		}
	}
	d.follow(text.Anchors, p.usedIDs())

	recipe := &Recipe{State: Active, File: d.File, SHA256: hash, Kind: text.Kind}
	owners, open := 0, 0
	for _, f := range d.Figures {
		if f.Asked {
			open++
		}
		if f.settled() {
			if recipe.Links++; f.Ruling != "" || f.Tie.Owner {
				owners++
			}
		}
	}
	if recipe.Links == 0 {
		return Ruling{}, problem.New("nothing_to_do", "%s has no links that a copy could inherit", d.File).WithHint("find them with: tieout link")
	}
	encoded, err := json.Marshal(model{periodsIn(text), d.Figures})
	recipe.ID = ShortID("m", d.File, hash, string(encoded))
	says := fmt.Sprintf("is the model: a copy inherits its %s (%d settled by you), each checked again", say.Count(recipe.Links, "link"), owners)
	if open > 0 {
		says += fmt.Sprintf("; %s still in question will be asked about in each copy", say.Count(open, "figure"))
	}
	return Ruling{Action: AddRecipe, File: d.File, Says: says, Recipe: recipe, Model: encoded}, err
}

// ActiveRecipe returns the recipe in force that has this id or file, or nil.
func (b *Book) ActiveRecipe(name string) *Recipe {
	for _, r := range b.Recipes {
		if r.State == Active && (r.ID == name || r.File == name) {
			return r
		}
	}
	return nil
}

// Withdrawal returns the ruling that withdraws r.
func (r *Recipe) Withdrawal() Ruling {
	return Ruling{Action: WithdrawRecipe, File: r.File, Says: "is no longer a model; its copies keep their links", Recipe: &Recipe{ID: r.ID}}
}

func (b *Book) applyToRecipes(r Ruling) error {
	if r.Action == WithdrawRecipe && b.ActiveRecipe(r.Recipe.ID) == nil {
		return outdated("%s is no longer in force", r.Recipe.ID)
	}
	for _, old := range b.Recipes {
		switch {
		case old.State != Active:
		case r.Action == WithdrawRecipe && old.ID == r.Recipe.ID:
			old.State = Withdrawn
			delete(b.Models, old.ID)
		case r.Action == AddRecipe && old.File == r.File:
			old.State = Replaced
			delete(b.Models, old.ID)
		}
	}
	if r.Action == AddRecipe {
		b.Recipes = slices.Insert(b.Recipes, 0, r.Recipe)
		b.SetModel(r.Recipe.ID, r.Model)
	}
	return nil
}

// SetModel gives the book the figures of a recipe, as they were encoded.
func (b *Book) SetModel(id string, encoded []byte) {
	if b.Models == nil {
		b.Models = map[string][]byte{}
	}
	b.Models[id] = encoded
}

// moveSource notes that the recipe's links to one file now lead to another.
func (r *Recipe) moveSource(from, to string) {
	if r.State != Active {
		return
	}
	if r.Moved == nil {
		r.Moved = map[string]string{}
	}
	for first, latest := range r.Moved {
		if latest == from {
			r.Moved[first] = to
		}
	}
	if _, moved := r.Moved[from]; !moved {
		r.Moved[from] = to
	}
}

// modelOf decodes a recipe's figures, with their links leading to today's files.
func (b *Book) modelOf(r *Recipe) (m model) {
	_ = json.Unmarshal(b.Models[r.ID], &m) // a model that cannot be read has no copies
	for _, f := range m.Figures {
		for i := 0; f.Tie != nil && i < len(f.Tie.Cells); i++ {
			if ref := &f.Tie.Cells[i].Key.Ref; r.Moved[ref.File] != "" {
				ref.File = r.Moved[ref.File]
			}
		}
	}
	return m
}
