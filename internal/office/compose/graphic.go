package compose

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"strings"
)

// Picture is a PNG image, as wide as the text.
type Picture struct {
	// PNG is the image. Without one it is a grey panel.
	PNG []byte
	// Description is its alternative text.
	Description string
}

// host is the part in which charts and pictures are being placed.
type host struct {
	archive *archive
	part    string
}

// newPart names the next chart, image or embedded workbook, in a folder beside the main part.
func (h host) newPart(pattern string) string {
	top, _, _ := strings.Cut(h.part, "/")
	return top + "/" + fmt.Sprintf(pattern, h.archive.graphics)
}

// addPicture stores an image, and returns the fill that shows it.
func (h host) addPicture(p Picture) string {
	if p.PNG == nil {
		var out bytes.Buffer
		h.archive.fail(png.Encode(&out, &image.Gray{Pix: []byte{0xDD}, Stride: 1, Rect: image.Rect(0, 0, 1, 1)}))
		p.PNG = out.Bytes()
	}
	h.archive.graphics++
	name := h.newPart("media/image%d.png")
	h.archive.parts = append(h.archive.parts, part{name, "image/png", string(p.PNG)})
	return `<a:blip r:embed="` + h.archive.relate(h.part, "image", name) + `"/><a:stretch><a:fillRect/></a:stretch>`
}

// described adds alternative text to the element that names a shape.
func described(identity, description string) string {
	if description == "" {
		return identity
	}
	return strings.TrimSuffix(identity, "/>") + ` descr="` + escape(description) + `"/>`
}

const plainRectangle = `<a:prstGeom prst="rect"><a:avLst/></a:prstGeom>`

// The size of a chart or picture in a report, in points.
const graphicWidth, graphicHeight = textWidth / 20, 220

func (w *wordWriter) chart(c Chart) { w.inline("Chart", c.Description, w.addChart(c)) }

func (w *wordWriter) picture(p Picture) {
	const pictureNS = schemas + "drawingml/2006/picture"
	w.inline("Picture", p.Description, `<a:graphicData uri="`+pictureNS+`"><pic:pic xmlns:pic="`+pictureNS+`">`+
		`<pic:nvPicPr><pic:cNvPr id="0" name="Picture"/><pic:cNvPicPr/></pic:nvPicPr><pic:blipFill>`+w.addPicture(p)+`</pic:blipFill>`+
		`<pic:spPr><a:xfrm>`+rectangle(0, 0, graphicWidth, graphicHeight)+`</a:xfrm>`+plainRectangle+`</pic:spPr></pic:pic></a:graphicData>`)
}

// inline writes a paragraph that holds only a drawing.
func (w *wordWriter) inline(kind, description, data string) {
	w.add(`<w:p><w:r><w:drawing><wp:inline xmlns:wp="` + schemas + `drawingml/2006/wordprocessingDrawing" xmlns:a="` + schemas + `drawingml/2006/main">`)
	w.addf(`<wp:extent cx="%d" cy="%d"/>`, graphicWidth*emuPerPoint, graphicHeight*emuPerPoint)
	w.add(described(fmt.Sprintf(`<wp:docPr id="%[1]d" name="%s %[1]d"/>`, w.archive.graphics, kind), description))
	w.add(`<a:graphic>` + data + `</a:graphic></wp:inline></w:drawing></w:r></w:p>`)
}

// graphicHeight shares what is left of a slide among the first of blocks and those after it.
func (w *slideWriter) graphicHeight(blocks []Block) int {
	const least = 80
	room, sharers := bodyTop+bodyHeight-w.top, 0
	for _, b := range blocks {
		if p, isText := b.(Paragraph); isText {
			room -= p.height() + blockGap
		} else {
			sharers++
		}
	}
	return max((room+blockGap)/sharers-blockGap, least)
}

func (w *slideWriter) chart(c Chart, height int) {
	w.addf(`<p:graphicFrame><p:nvGraphicFramePr>%s<p:cNvGraphicFramePr/><p:nvPr/></p:nvGraphicFramePr>`, described(w.identify("Chart"), c.Description))
	w.addf(`<p:xfrm>%s</p:xfrm><a:graphic>%s</a:graphic></p:graphicFrame>`, rectangle(bodyLeft, w.place(height), bodyWidth, height), w.addChart(c))
}

func (w *slideWriter) picture(p Picture, height int) {
	w.addf(`<p:pic><p:nvPicPr>%s<p:cNvPicPr/><p:nvPr/></p:nvPicPr><p:blipFill>%s</p:blipFill>`, described(w.identify("Picture"), p.Description), w.addPicture(p))
	w.addf(`<p:spPr><a:xfrm>%s</a:xfrm>%s</p:spPr></p:pic>`, rectangle(bodyLeft, w.place(height), bodyWidth, height), plainRectangle)
}
