package ops

import (
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tieout/tieout/internal/blob"
	"github.com/tieout/tieout/internal/problem"
)

func TestEveryDeclaredOperationIsInTheTableOnce(t *testing.T) {
	listed := map[string]int{}
	for _, op := range Table() {
		info := op.Describe()
		listed[`"`+info.Name+`"`]++
		if !strings.HasSuffix(info.Description, ".") {
			t.Errorf("%s has no description", info.Name)
		}
	}
	files, _ := filepath.Glob("*.go")
	declared := 0
	for _, name := range files {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		ast.Inspect(file, func(n ast.Node) bool {
			if call, ok := n.(*ast.CallExpr); ok {
				if function, ok := call.Fun.(*ast.Ident); ok && function.Name == "declare" {
					declared++
					if name := call.Args[0].(*ast.BasicLit).Value; listed[name] != 1 {
						t.Errorf("%s is in the table %d times", name, listed[name])
					}
				}
			}
			return true
		})
	}
	if declared != len(Table()) {
		t.Errorf("%d operations are declared and %d listed", declared, len(Table()))
	}
}

// Every operation is called, as a reader and as an agent, with whatever of a
// waiting release its input can take.
func TestOnlyTheOwnerDecidesOrChangesAFile(t *testing.T) {
	ctx, owner := t.Context(), &Session{Home: t.TempDir(), Role: Owner}
	made, err := MakeSample.Call(ctx, owner, None{})
	if err != nil {
		t.Fatal(err)
	}
	owner.Dir = made.Path
	linked, errLink := Link.Call(ctx, owner, LinkInput{})
	_, errRevise := ReviseSample.Call(ctx, owner, Revision{})
	staged, err := Prepare.Call(ctx, owner, PrepareInput{})
	if errLink != nil || errRevise != nil || err != nil {
		t.Fatal(errLink, errRevise, err)
	}
	state := func() string {
		t.Helper()
		w, err := owner.open(ctx)
		if err != nil {
			t.Fatal(err)
		}
		defer w.close()
		history, _, err := w.history(ctx)
		if err != nil {
			t.Fatal(err)
		}
		all := strings.Repeat("decision ", len(history.Entries))
		for _, name := range made.Files {
			hash, err := blob.HashFile(w.Path(name))
			if err != nil {
				t.Fatal(err)
			}
			all += hash
		}
		return all
	}
	before := state()
	values := map[string]any{
		"id": staged.Release.ID, "acknowledge": true, "figure": linked.Figures[0].ID, "cell": linked.Figures[0].Source.String(), "value": "1",
		"file": "Board report.docx", "old": "water utilities", "new": "utilities",
	}
	withNextQuarter := sampleOfNextQuarter(t, owner.Home)
	addBoard(t, owner, values)
	if _, err := RegisterMade.Call(ctx, owner, Delivery{File: "Board report.docx"}); err != nil {
		t.Fatal(err)
	}
	ownInputs := map[string]map[string]any{
		"remember":             {"text": "Use pounds", "origin": "the owner"},
		"suggest_source":       {"kind": "note", "ref": "Q3 excludes Leeds"},
		"propose_instructions": {"text": "Use pounds"},
		"layout":               {"file": made.Files[slices.IndexFunc(made.Files, func(name string) bool { return strings.HasSuffix(name, ".pptx") })]},
		"made_preview":         {"file": "Board report.docx"},
	}
	example, err := CreateExample.Call(ctx, owner, ExampleInput{Kind: "workbook"})
	if err != nil {
		t.Fatal(err)
	}
	ownInputs["create"], ownInputs["create_example"] = map[string]any{"spec": string(example.Spec)}, map[string]any{"kind": "workbook"}
	for _, op := range Table() {
		info, input := op.Describe(), map[string]any{}
		for field := range info.Input.Fields() {
			if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); values[name] != nil {
				input[name] = values[name]
			}
		}
		maps.Copy(input, ownInputs[info.Name])
		if info.Name == "cells" {
			input["file"] = made.Files[0]
		}
		pageInput(t, owner, info.Name, input)
		dir := owner.Dir
		// These find nothing to work on, but only once they have been let in.
		findsNothing := slices.Contains(strings.Fields("record verify review_pages review_picture propose_rules made_diff owner_public_keys"), info.Name)
		if info.Name == "roll" {
			dir = withNextQuarter
		}
		encoded, _ := json.Marshal(input)
		for _, role := range []Role{Reader, Agent} {
			_, err := op.CallJSON(ctx, &Session{Home: owner.Home, Dir: dir, Role: role}, encoded)
			if refused := problem.Code(err) == "not_allowed"; refused != (role < info.Role) || err != nil && !refused && !findsNothing {
				t.Errorf("%s as %s: got %v", info.Name, role, err)
			}
			if state() != before {
				t.Fatalf("%s as %s made a decision or changed a file", info.Name, role)
			}
		}
	}
	if written, _ := filepath.Glob(filepath.Join(withNextQuarter, "Board*Q4*")); len(written) > 0 {
		t.Errorf("roll wrote %v", written)
	}
	if _, err := Approve.Call(ctx, owner, Decision{ID: staged.Release.ID}); err != nil || state() == before {
		t.Fatalf("the owner's approval changed nothing (%v)", err)
	}
}

// sampleOfNextQuarter makes a second sample, which is ready to be rolled.
func sampleOfNextQuarter(t *testing.T, home string) string {
	t.Helper()
	ctx, owner := t.Context(), &Session{Home: home, Role: Owner}
	made, err := MakeSample.Call(ctx, owner, None{})
	if err != nil {
		t.Fatal(err)
	}
	owner.Dir = made.Path
	_, errLink := Link.Call(ctx, owner, LinkInput{})
	if _, err := ReviseSample.Call(ctx, owner, Revision{NextQuarter: true}); errLink != nil || err != nil {
		t.Fatal(errLink, err)
	}
	return made.Path
}

func TestUnknownInputIsRefused(t *testing.T) {
	if _, err := Prepare.CallJSON(t.Context(), &Session{Role: Agent}, []byte(`{"leaveout": ["f-1"]}`)); problem.Code(err) != "bad_input" {
		t.Errorf("got %v", err)
	}
}
