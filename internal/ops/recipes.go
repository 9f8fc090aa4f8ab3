package ops

import (
	"context"
	"slices"

	"github.com/tieout/tieout/internal/approval"
	"github.com/tieout/tieout/internal/blob"
	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/refresh"
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/ties"
)

// modelPrefix starts the name of the row that holds a recipe's figures. They are decoded only when a document is new.
const modelPrefix = "model:"

// ModelFile names the document to make a recipe of.
type ModelFile struct {
	File string `json:"file"`
}

// AddRecipe proposes a document as the model for its copies.
var AddRecipe = declare("add_recipe", Agent, "Propose a document, live or issued, as the model whose links each copy of it inherits. The owner must approve it.",
	ruling(func(r *reading, in ModelFile) (summary string, body linksBody, err error) {
		file, err := r.file(in.File)
		if err == nil && file.Role != string(ties.Issued) {
			_, err = r.document(in.File)
		}
		if err != nil {
			return "", body, err
		}
		data, err := disk.Read(r.Path(file.File))
		var text ties.Text
		if err == nil {
			text, err = refresh.ReadText(file.File, data, r.settings.DecimalMark)
		}
		if err != nil {
			return "", body, problem.InFile(file.File, err)
		}
		recipe, err := r.RecipeOf(text, blob.Hash(data))
		return "make " + file.File + " the model for its copies", linksBody{Rulings: []ties.Ruling{recipe}}, err
	}))

// OneRecipe names a recipe, by its id or by its model's file.
type OneRecipe struct {
	Recipe string `json:"recipe"`
}

// WithdrawRecipe proposes to end a recipe.
var WithdrawRecipe = declare("withdraw_recipe", Owner, "Propose to withdraw a recipe. Copies keep the links that they have inherited.",
	ruling(func(r *reading, in OneRecipe) (summary string, body linksBody, err error) {
		file, _ := r.session.inProject(r.Project, in.Recipe) // if it is no file, it may be an id
		for _, name := range []string{in.Recipe, file} {
			if recipe := r.ActiveRecipe(name); recipe != nil {
				return "withdraw the recipe " + recipe.ID, linksBody{Rulings: []ties.Ruling{recipe.Withdrawal()}}, nil
			}
		}
		return "", body, problem.New("not_found", "no recipe in force is called %q", in.Recipe).WithHint("list them with: tieout recipe list")
	}))

// confirmModels binds the approval of a recipe to the bytes of its model, and notes that approval on it.
func (w *workspace) confirmModels(rulings []ties.Ruling, p approval.Proposal, request approval.Request) error {
	for _, r := range rulings {
		if r.Action != ties.AddRecipe {
			continue
		}
		if hash, err := blob.HashFile(w.Path(r.File)); err != nil || hash != r.Recipe.SHA256 {
			return problem.New("file_changed", "%s has changed or gone since it was proposed as the model", r.File).
				WithHint("reject %s, and propose it as it is now: tieout recipe add %s", p.ID, say.Quote(r.File))
		}
		r.Recipe.Proposal, r.Recipe.Approved = p.ID, request.At
	}
	return nil
}

// Recipe is a model, and the copies that have inherited from it.
type Recipe struct {
	*ties.Recipe
	Copies []Heir `json:"copies"`
}

// Heir is a copy of a model. Links and Misses are as they were when it was first seen.
type Heir struct {
	File   string   `json:"file"`
	Links  int      `json:"links"`
	Misses []string `json:"misses"`
}

// RecipeList is a project's recipes, newest first.
type RecipeList struct {
	Recipes []Recipe `json:"recipes"`
}

// Recipes lists recipes.
var Recipes = declare("recipes", Reader, "List the project's present and past recipes, newest first, with their copies and the links that those missed.",
	inWorkspace(func(ctx context.Context, w *workspace, _ None) (out RecipeList, err error) {
		r, err := w.read(ctx)
		if err != nil {
			return out, err
		}
		for _, recipe := range r.Recipes {
			out.Recipes = append(out.Recipes, Recipe{Recipe: recipe})
		}
		for _, d := range r.Documents {
			at := slices.IndexFunc(r.Recipes, func(recipe *ties.Recipe) bool { return d.Inherited != nil && d.Inherited.Recipe == recipe.ID })
			if at >= 0 && r.Has(d.File) {
				out.Recipes[at].Copies = append(out.Recipes[at].Copies, Heir{d.File, d.Inherited.Links, d.Inherited.Misses})
			}
		}
		return out, nil
	}))
