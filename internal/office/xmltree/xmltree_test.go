package xmltree_test

import (
	"errors"
	"testing"

	"github.com/tieout/tieout/internal/office/internal/fixture"
	"github.com/tieout/tieout/internal/office/xmltree"
)

func parse(t *testing.T, text string) *xmltree.Tree {
	t.Helper()
	tree, err := xmltree.Parse("part.xml", []byte(text), 100)
	fixture.Must(t, err)
	return tree
}

func TestNavigation(t *testing.T) {
	root := parse(t, `<a xmlns="one" xmlns:n="two" xml:space="preserve"><b k="plain" n:k="&lt;named"><c>x<!-- -->y</c></b><n:b/><b xml:space="default"/></a>`).Root()
	var names []string
	for n := range root.Descendants() {
		space, local := n.Name()
		names = append(names, space+":"+local)
	}
	fixture.Equal(t, names, []string{"one:b", "one:c", "two:b", "one:b"})
	var keeps []bool
	for n := range root.All("one", "b") {
		keeps = append(keeps, n.KeepsSpace())
	}
	fixture.Equal(t, keeps, []bool{true, false})

	b, missing := root.First(), root.Child("two", "b", "c").Child("one", "d")
	fixture.Equal(t, []string{b.Attr("", "k"), b.Attr("two", "k"), b.Attr("one", "k"), root.Attr("", "k")}, []string{"plain", "<named", "", ""})
	fixture.Equal(t, []string{root.Child("one", "b", "c").Text(), b.Text(), missing.Text(), missing.Local()}, []string{"xy", "", "", ""})
}

func TestParseRefuses(t *testing.T) {
	if _, err := xmltree.Parse("", []byte(`<a b="1"><c/></a>`), 2); !errors.Is(err, xmltree.ErrTooLarge) {
		t.Errorf("over the limit: %v", err)
	}
	for _, text := range []string{"", "<a>", "<a>\xff</a>", "\xff\xfe<"} {
		if _, err := xmltree.Parse("", []byte(text), 100); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}

func TestSplice(t *testing.T) {
	const ascii = `<?xml version="1.0" encoding="ASCII"?>`
	for _, c := range []struct {
		text      string
		change    xmltree.Change
		keepSpace bool
		want      string
	}{
		{`<t>&#xA3;1&amp;2&#38;</t>`, xmltree.Change{Start: 3, End: 5, Text: "<"}, false, `<t>&#xA3;1&lt;&#38;</t>`},
		{`<t><![CDATA[a&]]>b</t>`, xmltree.Change{Start: 2, End: 3, Text: "c"}, false, `<t>a&amp;c</t>`},
		{`<t>]]x></t>`, xmltree.Change{Start: 2, End: 3}, false, `<t>]]&gt;</t>`},
		{`<t k='v'>a</t>`, xmltree.Change{Text: " "}, true, `<t k='v' xml:space="preserve"> a</t>`},
		{`<t xml:space='default'>a</t>`, xmltree.Change{Text: " "}, true, `<t xml:space='preserve'> a</t>`},
		{ascii + `<t>5</t>`, xmltree.Change{Text: "€"}, false, ascii + `<t>&#8364;5</t>`},
	} {
		tree := parse(t, c.text)
		got, err := tree.Splice([]xmltree.Patch{{Node: tree.Root(), Changes: []xmltree.Change{c.change}, KeepSpace: c.keepSpace}})
		fixture.Must(t, err)
		fixture.Equal(t, string(got), c.want)
	}
}

func TestSpliceRefusesWhatIsNotText(t *testing.T) {
	tree := parse(t, "<a><b>text</b><c/></a>")
	b := xmltree.Patch{Node: tree.Root().First()}
	for _, patches := range [][]xmltree.Patch{{{Node: tree.Root()}}, {{Node: tree.Root().Child("", "c")}}, {b, b}} {
		if got, err := tree.Splice(patches); err == nil {
			t.Errorf("got %s", got)
		}
	}
}
