package workpaper

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/net/html"
)

func readPage(t *testing.T, r Report) *html.Node {
	t.Helper()
	root, err := html.Parse(bytes.NewReader(must(t, HTML, r)))
	if err != nil {
		t.Fatal(err)
	}
	return root
}

func elements(root *html.Node, name string) (found []*html.Node) {
	for n := range root.Descendants() {
		if n.Type == html.ElementNode && n.Data == name {
			found = append(found, n)
		}
	}
	return found
}

func attribute(n *html.Node, key string) string {
	for _, a := range n.Attr {
		if a.Key == key {
			return a.Val
		}
	}
	return ""
}

func textOf(root *html.Node) string {
	var text strings.Builder
	for n := range root.Descendants() {
		if n.Type == html.TextNode {
			text.WriteString(n.Data)
		}
	}
	return text.String()
}

func figureCells(root *html.Node) (rows [][]*html.Node) {
	for _, row := range elements(root, "tr") {
		if attribute(row, "data-group") != "" {
			rows = append(rows, elements(row, "td"))
		}
	}
	return rows
}

// outline lists a page's elements and attributes, without its text.
func outline(root *html.Node) (parts []string) {
	for n := range root.Descendants() {
		if n.Type != html.TextNode && n.Data != "wbr" {
			parts = append(parts, n.Data)
		}
		for _, a := range n.Attr {
			parts = append(parts, a.Key+"="+a.Val)
		}
	}
	return parts
}

func TestPageShowsEachFigure(t *testing.T) {
	r := example()
	root := readPage(t, r)
	rows := figureCells(root)
	if len(rows) != len(r.Figures) {
		t.Fatalf("got %d rows, want %d", len(rows), len(r.Figures))
	}
	for i, f := range r.Figures {
		row := rows[i][0].Parent
		for _, want := range []string{f.ID, f.Where, f.Text, f.Sentence, f.Status.Words(), f.Source, f.Label, f.Expected, f.Note} {
			if !strings.Contains(textOf(row), want) {
				t.Errorf("row %d lacks %q", i, want)
			}
		}
		if got := attribute(row, "data-group"); got != string(f.Status.Group()) {
			t.Errorf("row %d is filtered as %s", i, got)
		}
		if marks := elements(row, "mark"); f.Sentence != "" && (len(marks) != 1 || textOf(marks[0]) != f.Text) {
			t.Errorf("row %d does not highlight %s", i, f.Text)
		}
	}
	if got := textOf(rows[0][3]); got != "48,213,400" {
		t.Errorf("the first value is %q", got)
	}
	rest := textOf(elements(root, "body")[0])
	for _, want := range []string{"14 October 2026", r.Summary(), r.Findings[2].Message, r.Findings[1].Message, r.Findings[0].Message, r.NotChecked[1].Why, r.Files[2].SHA256} {
		var found bool
		if _, rest, found = strings.Cut(rest, want); !found {
			t.Fatalf("%q is missing or out of order", want)
		}
	}
}

func TestFiltersShowTheRowsThatTheyCount(t *testing.T) {
	root := readPage(t, example())
	style, labels := textOf(elements(root, "style")[0]), elements(root, "label")
	if want := 1 + 3 + len(legend); len(labels) != want {
		t.Fatalf("got %d filters, want %d", len(labels), want)
	}
	for _, label := range labels[1:] {
		class := strings.TrimPrefix(attribute(label, "for"), "show-")
		has := func(n *html.Node) bool { return slices.Contains(strings.Fields(attribute(n, "class")), class) }
		rows := 0
		for _, row := range elements(root, "tr") {
			if has(row) && has(row.Parent.Parent.Parent) {
				rows++
			}
		}
		if got := textOf(elements(label, "span")[0]); got != strconv.Itoa(rows) || !strings.Contains(style, "#show-"+class+":checked") {
			t.Errorf("%s counts %s and shows %d, or has no rule", class, got, rows)
		}
	}
}

func TestPageKeepsTextAsText(t *testing.T) {
	plain := outline(readPage(t, saying("plain")))
	for i, a := range awkward {
		root := readPage(t, saying(a.text))
		if !slices.Equal(outline(root), plain) {
			t.Errorf("%q changes the page's markup", a.text)
		}
		if got := textOf(figureCells(root)[0][1]); got != shown(i) {
			t.Errorf("%q reads as %q", a.text, got)
		}
	}
}

func TestPageLoadsNothing(t *testing.T) {
	root := readPage(t, example())
	style := textOf(elements(root, "style")[0])
	hash := sha256.Sum256([]byte(style))
	policy := "content=default-src 'none'; style-src 'sha256-" + base64.StdEncoding.EncodeToString(hash[:]) + "'; base-uri 'none'; form-action 'none'"
	parts := outline(root)
	if !slices.Contains(parts, policy) {
		t.Errorf("no element has %s", policy)
	}
	if strings.Contains(style, "url(") || strings.Contains(style, "@import") {
		t.Error("the style sheet refers to another file")
	}
	for _, part := range parts {
		key, value, _ := strings.Cut(part, "=")
		leavesPage := key == "href" && !slices.Contains(parts, "id="+strings.TrimPrefix(value, "#"))
		if part == "script" || key == "src" || leavesPage {
			t.Errorf("the page has %s", part)
		}
	}
}
