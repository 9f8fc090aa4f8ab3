// Package preview shows a file without the program that made it: text, a
// document's paragraphs and tables, the corner of each sheet, or a picture.
//
// A preview is data, never markup. An HTML file comes as its text and its
// source, and an SVG file only as a picture, in which a browser runs nothing.
// What a preview leaves out, it says.
package preview

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/office"
	"github.com/tieout/tieout/internal/office/doc"
	"github.com/tieout/tieout/internal/proof/markup"
	"github.com/tieout/tieout/internal/review"
	"github.com/tieout/tieout/internal/source"
	"github.com/tieout/tieout/internal/textfile"
)

// The limits of a preview, in bytes.
const (
	MaxText  = 1 << 20
	MaxImage = 10 << 20
)

// Kind says which fields of a Preview are set.
type Kind string

// The kinds of preview.
const (
	// Text has Text, and Document too if it is Markdown, HTML or CSV.
	Text     Kind = "text"
	Document Kind = "document"
	Deck     Kind = "deck"
	Workbook Kind = "workbook"
	// Image has Image, and Text too if it is SVG.
	Image Kind = "image"
	// PDF is left for the caller to draw, into Image and Pages.
	PDF  Kind = "pdf"
	None Kind = "none"
)

// Preview is a file as it can be shown.
type Preview struct {
	Kind     Kind         `json:"kind"`
	Text     string       `json:"text,omitempty"`
	Document *review.Side `json:"document,omitempty"`
	Sheets   []Sheet      `json:"sheets,omitempty"`
	// Image is a data: address.
	Image string `json:"image,omitempty"`
	Pages int    `json:"pages,omitempty"`
	// Caveat says what is left out, or why nothing is shown. DocumentCaveat says what Document lacks and Text has.
	Caveat         string   `json:"caveat,omitempty"`
	DocumentCaveat string   `json:"document_caveat,omitempty"`
	Figures        []Figure `json:"figures"`

	// read is what Document was made from, and marked is that with its places in Text.
	read   *doc.Document
	marked *markup.Text
}

// Unavailable is the preview of a file that cannot be shown.
func Unavailable(why error) Preview {
	return Preview{Kind: None, Caveat: "There is no preview: " + why.Error() + "."}
}

// Of shows the bytes of a file. A small preview has only enough for a card.
func Of(name string, data []byte, decimalMark rune, small bool) Preview {
	switch media := http.DetectContentType(data); {
	case len(data) == 0:
		return Preview{Kind: None, Caveat: "The file is empty."}
	case office.IsDocument(name):
		return ofDocument(name, data, small)
	case office.IsWorkbook(name):
		workbook, err := source.Read(name, data, source.Options{DecimalMark: decimalMark})
		if err != nil {
			return Unavailable(err)
		}
		return ofWorkbook(workbook, small)
	case media == "application/pdf":
		return Preview{Kind: PDF}
	case strings.HasPrefix(media, "image/") && bytes.ContainsFunc(data[:min(len(data), 512)], func(r rune) bool { return r < '\t' }):
		return ofImage(media, data) // text that merely starts like a picture, as "BMW" does, has no control characters
	}
	p := ofText(name, data, small)
	if strings.EqualFold(path.Ext(name), ".svg") && p.Kind == Text {
		if picture := ofImage("image/svg+xml", data); picture.Kind == Image {
			p.Kind, p.Image = Image, picture.Image
		}
	}
	return p
}

// DataAddress returns a picture as a data: address.
func DataAddress(media string, data []byte) string {
	return "data:" + media + ";base64," + base64.StdEncoding.EncodeToString(data)
}

func ofImage(media string, data []byte) Preview {
	if len(data) > MaxImage {
		return Unavailable(fmt.Errorf("the picture is larger than %d MB", MaxImage>>20))
	}
	return Preview{Kind: Image, Image: DataAddress(media, data)}
}

func ofText(name string, data []byte, small bool) Preview {
	limit := MaxText
	if small {
		limit = 16 << 10
	}
	// Cutting first could split a character, and make UTF-8 look like another encoding.
	head := data
	if enough := 2*limit + 2; len(head) > enough {
		end := bytes.LastIndexFunc(head[:enough], func(r rune) bool { return r < 0x80 })
		head = head[:max(end+1, limit)]
	}
	p := Preview{Kind: Text, Text: textfile.Decode(head)}
	if strings.ContainsRune(p.Text, 0) {
		return Preview{Kind: None, Caveat: "There is no preview of this kind of file."}
	}
	if len(p.Text) > limit || len(head) < len(data) {
		p.Text, p.Caveat = strings.ToValidUTF8(p.Text[:min(limit, len(p.Text))], ""), fmt.Sprintf("Only the start of the file is shown, at most %d KB.", limit>>10)
	}
	if !slices.Contains([]string{".md", ".markdown", ".html", ".htm", ".csv", ".tsv"}, strings.ToLower(path.Ext(name))) {
		return p
	}
	if p.marked = markup.File(name, p.Text); len(p.marked.Paragraphs) == 0 {
		return p
	}
	p.setDocument(name, p.marked.Document, small)
	if extension := strings.ToLower(path.Ext(name)); strings.HasPrefix(extension, ".htm") {
		p.DocumentCaveat = "This is the page's text. Its scripts are not run and its styles and pictures are not loaded; the source has everything."
	} else if p.marked.CodeBlocks > 0 {
		p.DocumentCaveat = "Blocks of code are left out; the source has everything."
	}
	return p
}

func ofDocument(name string, data []byte, small bool) Preview {
	d, err := office.ReadDocument(data)
	if err != nil {
		return Unavailable(err)
	}
	p := Preview{Kind: Document, Caveat: "This is the text and the tables, without pictures or formatting."}
	if d.Kind == doc.PowerPoint {
		p.Kind = Deck
	}
	p.setDocument(name, d, small)
	return p
}

func (p *Preview) setDocument(name string, d *doc.Document, small bool) {
	p.read, p.Document = d, review.SideOf(name, "", d, nil)
	if !small || len(p.Document.Sections) == 0 {
		return
	}
	const blocks = 14
	first := p.Document.Sections[0]
	first.Blocks = first.Blocks[:min(len(first.Blocks), blocks)]
	last := 0
	for _, block := range first.Blocks {
		if block.Paragraph != nil {
			last = max(last, *block.Paragraph)
		}
		for _, cell := range slices.Concat(block.Rows...) {
			last = slices.Max(append([]int{last}, cell.Paragraphs...))
		}
	}
	p.Document.Sections, p.Document.Paragraphs = []review.Section{first}, p.Document.Paragraphs[:last+1]
}
