package visual

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"
	"pgregory.net/rapid"

	"github.com/tieout/tieout/internal/brand"
	"github.com/tieout/tieout/internal/office"
	"github.com/tieout/tieout/internal/office/scene"
)

func export(t rapid.TB, page scene.Page, f Format, name string) []byte {
	t.Helper()
	data, err := Draw(page, brand.Default()).Export(f, name+scene.Extension)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestTextStaysTextInEveryExport(t *testing.T) {
	pieces := rapid.SampledFrom([]string{
		"</tspan></text>", "<script>", "</title>", "</a:t>", "<![CDATA[", "]]>", "<!--", "&", "&lt;", `"`, "'", "%s", "=1+1", "\x00", "\x1b", "\uffff", "\t", "é", "数", "😀", "a",
	})
	rapid.Check(t, func(t *rapid.T) {
		text := "a" + strings.Join(rapid.SliceOfN(pieces, 0, 8).Draw(t, "text"), "") + "z"
		page := scene.Page{Canvas: scene.Canvas{W: 1280, H: 720}, Nodes: []scene.Node{{ID: "t", Type: scene.Text, W: 9000, Text: text}}}
		want, name := printable(text), strings.ReplaceAll(text, "/", "")

		var svg struct {
			Lines []string `xml:"text>tspan"`
		}
		if err := xml.Unmarshal(export(t, page, SVG, name), &svg); err != nil || !slices.Equal(svg.Lines, []string{want}) {
			t.Fatalf("the SVG has %q (%v)", svg.Lines, err)
		}
		root, _ := html.Parse(bytes.NewReader(export(t, page, HTML, name))) // it accepts anything
		var elements []string
		last := ""
		for n := range root.Descendants() {
			if n.Type == html.ElementNode {
				elements, last = append(elements, n.Data), ""
			} else if n.Parent.Data == "tspan" {
				last = n.Data
			}
		}
		if got := strings.Join(elements, " "); got != "html head meta meta meta title style body svg title rect text tspan" || last != want {
			t.Fatalf("the HTML has %s, and %q", got, last)
		}
		slide, err := office.ReadDocument(export(t, page, PowerPoint, name))
		if err != nil || len(slide.Paragraphs) != 1 || slide.Paragraphs[0].Text != want {
			t.Fatalf("the slide has %+v (%v)", slide, err)
		}
	})
}

func TestNamedColoursFollowTheBrandAndAPagesOwnTheme(t *testing.T) {
	page := scene.Page{Canvas: scene.Canvas{W: 100, H: 100}}
	house := brand.Brand{Accent: "AA0000", Font: "Georgia"}.Over(brand.Default())
	look := Draw(page, house).Look
	for _, name := range scene.BrandColours() {
		if look.Colours[name] == "" {
			t.Errorf("%s has no colour", name)
		}
	}
	page.Carried = map[string]json.RawMessage{"theme": []byte(`{"accent": "00AA00"}`)}
	if own := Draw(page, house).Look; look.hex("accent") != "AA0000" || own.hex("accent") != "00AA00" || !strings.HasPrefix(own.FontFamily, "'Georgia'") {
		t.Errorf("got %+v, and with a theme %+v", look, own)
	}
}

func TestTextThatLeavesThePageIsAFault(t *testing.T) {
	page := scene.Page{Canvas: scene.Canvas{W: 20000, H: 400}, Nodes: []scene.Node{
		{ID: "fits", Type: scene.Text, X: 19000, W: 300, Size: 60, Text: "It grows past its box"},
		{ID: "leaves", Type: scene.Text, Y: 380, W: 900, Size: 60, Text: "It is too low"},
	}}
	if faults, err := Draw(page, brand.Default()).Faults(); err != nil || len(faults) != 1 || faults[0].Shape != "leaves" {
		t.Errorf("got %+v (%v)", faults, err)
	}
}
