package scene

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// marked makes a text node whose figures stand in [ ], each as link=text.
func marked(id, text string) Node {
	n := Node{ID: id, Type: Text, W: 300, H: 40}
	n.Text, n.Figures, _ = fillMarks(text)
	return n
}

func fillMarks(text string) (filled string, figures []Figure, _ error) {
	for i, piece := range strings.Split(strings.ReplaceAll(text, "]", "["), "[") {
		if i%2 == 1 {
			link, figure, _ := strings.Cut(piece, "=")
			figures, piece = append(figures, Figure{len([]rune(filled)), figure, link}), figure
		}
		filled += piece
	}
	return filled, figures, nil
}

func showMarks(n Node) string {
	return n.restated(func(f Figure) Figure { return Figure{Text: "[" + f.Link + "=" + f.Text + "]"} }).Text
}

func pageOf(nodes ...Node) Page { return Page{Canvas: Canvas{1280, 720}, Nodes: nodes} }

func anyEdit(t *rapid.T) Edit {
	id := rapid.SampledFrom([]string{"ground", "rule", "sales", "title", "a", "b"})
	values := map[string][]any{
		"x": {0.0, 12.5, -9000.0}, "w": {0.0, 640.0, nil}, "fill": {"accent", "00FF00", nil, 7.0}, "opacity": {0.0, 1.0, nil},
		"text": {"", "Sales were $1,841", "Up [new=4.5%] to $1,841 <b>", nil}, "bold": {true, false}, "flip": {true},
	}
	name := rapid.SampledFrom([]string{"x", "w", "fill", "opacity", "text", "text", "bold", "flip"}).Draw(t, "field")
	e := Edit{
		Op: rapid.SampledFrom([]string{"add", "add", "update", "update", "delete", "reorder", "duplicate", "insert", "canvas"}).Draw(t, "op"),
		ID: id.Draw(t, "id"), Set: Fields{name: rapid.SampledFrom(values[name]).Draw(t, "value")}, Index: rapid.Ptr(rapid.IntRange(0, 4), true).Draw(t, "index"),
	}
	e.Node = Fields{"id": e.ID, "type": rapid.SampledFrom([]string{"rect", "ellipse", "line", "text"}).Draw(t, "type"), "x": 1.0, "y": 2.0, "w": 3.0, "h": 4.0}
	if e.Op == "duplicate" {
		e.Set["id"] = id.Draw(t, "copy")
	}
	return e
}

func TestAnyEditsAndAsManyUndosGiveBackTheFirstPage(t *testing.T) {
	first := func() Page {
		p := mustParse(t, foreign)
		p.Nodes[2].Figures = []Figure{{16, "$1,841", "f"}}
		return p
	}
	rapid.Check(t, func(t *rapid.T) {
		d := NewDraft(first())
		steps := rapid.SliceOfN(rapid.SliceOfN(rapid.Custom(anyEdit), 1, 2), 1, 40).Draw(t, "steps")
		for _, edits := range steps {
			before := string(encode(d))
			if err := d.Apply(edits, fillMarks); err != nil && string(encode(d)) != before {
				t.Fatalf("a refused step changed the draft: %v", err)
			}
			if _, err := Parse(d.Page.Bytes()); err != nil {
				t.Fatalf("the draft could not be saved: %v", err)
			}
			// A draft is stored between any two steps.
			var stored Draft
			if err := json.Unmarshal(encode(d), &stored); err != nil {
				t.Fatal(err)
			}
			d = stored
		}
		last := d.Page
		for range steps {
			d.Undo()
		}
		if !reflect.DeepEqual(d.Page, first()) || d.Changed() {
			t.Fatalf("undoing gave %s", encode(d.Page))
		}
		for range steps {
			d.Redo()
		}
		if !reflect.DeepEqual(d.Page, last) {
			t.Fatalf("redoing gave %s, want %s", encode(d.Page), encode(last))
		}
	})
}

func TestAFigureStaysItselfWhileItsWordsAreEdited(t *testing.T) {
	for _, c := range [][3]string{
		{"Sales of [a=€12m], up [b=5%]", "Café sales were €12m, or 5% more", "Café sales were [a=€12m], or [b=5%] more"},
		{"Sales of [a=€12m], up [b=5%]", "Sales of €13m, up 5%", "Sales of €13m, up [b=5%]"},
		{"[a=12] shops", "12.5 shops", "12.5 shops"},
		{"[a=12] shops", "112 shops", "112 shops"},
		{"North [a=5%], South [b=5%]", "South 5%", "South [b=5%]"},
		{"North [a=5%], South [b=5%]", "North 5%", "North [a=5%]"},
		{"North [a=5%], South [b=5%]", "Just 5% now", "Just 5% now"},
		{"North [a=5%].", "North 5%, South [b=7%].", "North [a=5%], South [b=7%]."},
	} {
		d := NewDraft(pageOf(marked("t", c[0])))
		if err := d.Apply([]Edit{{Op: "update", ID: "t", Set: Fields{"text": c[1]}}}, fillMarks); err != nil || showMarks(d.Page.Nodes[0]) != c[2] {
			t.Errorf("%s: got %s (%v), want %s", c[0], showMarks(d.Page.Nodes[0]), err, c[2])
		}
	}
	d := NewDraft(pageOf(marked("t", "é [a=5%]")))
	insert := func(at int) error {
		return d.Apply([]Edit{{Op: "insert", ID: "t", Index: &at, Set: Fields{"text": "[b=5%] or "}}}, fillMarks)
	}
	if insert(3) == nil || insert(2) != nil || showMarks(d.Page.Nodes[0]) != "é [b=5%] or [a=5%]" {
		t.Errorf("inserting gave %s", showMarks(d.Page.Nodes[0]))
	}
}

func TestADraftTakesWhatChangedInItsFileAndNeverAnOldNumber(t *testing.T) {
	d := NewDraft(pageOf(marked("moved", "Q3 sales [a=10]"), marked("worded", "Costs [b=7]"), marked("both", "Q3 cash [c=3]"), marked("gone", "Old"), marked("cut", "[d=1]")))
	err := d.Apply([]Edit{
		{Op: "update", ID: "moved", Set: Fields{"x": 50.0}},
		{Op: "update", ID: "worded", Set: Fields{"text": "Costs fell to 7 at last"}},
		{Op: "update", ID: "both", Set: Fields{"text": "Q3 money 3"}},
		{Op: "duplicate", ID: "worded", Set: Fields{"id": "copy"}},
		{Op: "delete", ID: "cut"},
	}, nil)
	if err != nil {
		t.Fatal(err)
	}
	file := pageOf(marked("new", "Hello"), marked("moved", "Q4 sales [a=11]"), marked("worded", "Costs [b=6.5]"), marked("both", "Q4 cash [c=400]"), marked("cut", "[d=2]"))
	file.Nodes[2].Bold = true
	conflicts := d.Rebase(file)
	var got []string
	for _, n := range d.Page.Nodes {
		got = append(got, showMarks(n))
	}
	want := []string{"Hello", "Q4 sales [a=11]", "Costs fell to [b=6.5] at last", "Q3 money [c=400]", "Costs fell to [b=6.5] at last"}
	if !slices.Equal(got, want) || !slices.Equal(conflicts, []string{"both"}) || d.Page.Nodes[1].X != 50 || !d.Page.Nodes[2].Bold || d.Past != nil {
		t.Errorf("got %q with conflicts in %q, want %q", got, conflicts, want)
	}

	// Publishing gives an inserted figure its lasting name.
	d = NewDraft(pageOf(marked("t", "Sales")))
	if err := d.Apply([]Edit{{Op: "update", ID: "t", Set: Fields{"text": "Sales [inserted=5]"}}}, fillMarks); err != nil {
		t.Fatal(err)
	}
	if conflicts := d.Rebase(pageOf(marked("t", "Sales [f=5]"))); conflicts != nil || d.Changed() {
		t.Errorf("a published draft still has changes: %+v", d)
	}
}

func TestTheHistoryIsBounded(t *testing.T) {
	d := NewDraft(pageOf(marked("t", "")))
	for step := range 3 {
		if err := d.Apply(slices.Repeat([]Edit{{Op: "update", ID: "t", Set: Fields{"x": step + 1}}}, MaxSwaps/2), nil); err != nil {
			t.Fatal(err)
		}
	}
	if len(d.Past) != 2 {
		t.Errorf("%d steps are kept, want 2", len(d.Past))
	}
}
