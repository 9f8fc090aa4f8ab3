package compose

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	_ "image/gif"  // for its size
	_ "image/jpeg" // for its size
	"image/png"
	"strings"
)

// Picture is an image, as large as fits and in its own proportions.
type Picture struct {
	// Image is a PNG, JPEG or GIF file. Without one it is a grey panel.
	Image []byte
	// Description is its alternative text.
	Description string
}

// Check says why the picture cannot be used, if it cannot.
func (p Picture) Check() error {
	_, _, err := p.measure()
	return err
}

func (p Picture) measure() (size box, format string, err error) {
	config, format, err := image.DecodeConfig(bytes.NewReader(p.Image))
	if err != nil || config.Width == 0 || config.Height == 0 {
		return box{width: 1, height: 1}, "", errors.New("it is not a PNG, JPEG or GIF picture")
	}
	return box{width: float64(config.Width), height: float64(config.Height)}, format, nil
}

// host is the part in which charts and pictures are being placed.
type host struct {
	archive *archive
	part    string
}

// newPart names the next chart, image or embedded workbook, in a folder beside the main part.
func (h host) newPart(pattern string) string {
	top, _, _ := strings.Cut(h.part, "/")
	return h.archive.newName(strings.ReplaceAll(top, "%", "%%") + "/" + pattern)
}

// addPicture stores an image, and returns the fill that shows it and its place in some room.
func (h host) addPicture(p Picture, room box) (fill string, at box) {
	if p.Image == nil {
		var out bytes.Buffer
		h.archive.fail(png.Encode(&out, &image.Gray{Pix: []byte{0xDD, 0xDD}, Stride: 2, Rect: image.Rect(0, 0, 2, 1)}))
		p.Image = out.Bytes()
	}
	size, format, err := p.measure()
	h.archive.fail(err)
	name := h.newPart("media/image%d." + format)
	h.archive.put(name, "image/"+format, string(p.Image))
	scale := min(room.width/size.width, room.height/size.height)
	at = box{room.left, room.top, size.width * scale, size.height * scale}
	return `<a:blip xmlns:r="` + relationNS + `" r:embed="` + h.archive.relate(h.part, "image", name) + `"/><a:stretch><a:fillRect/></a:stretch>`, at
}

// described adds alternative text to the element that names a shape.
func described(identity, description string) string {
	if description == "" {
		return identity
	}
	return strings.TrimSuffix(identity, "/>") + ` descr="` + escape(description) + `"/>`
}

const plainRectangle = `<a:prstGeom prst="rect"><a:avLst/></a:prstGeom>`

// graphicRoom is that of a chart or a picture in a report.
func (w *wordWriter) graphicRoom(height float64) box {
	return box{width: w.textWidth, height: min(height, 0.8*w.textHeight)}
}

func (w *wordWriter) chart(c Chart, keep string) {
	// Each bar and each line of a legend needs room of its own.
	height := 180.0
	switch {
	case c.Kind == Bars:
		height = max(height, float64(14*len(c.Categories)*len(c.Series)+60))
	case c.Kind == Pie:
		height = max(height, float64(20*len(c.Categories)+20))
	case len(c.Series) > 4:
		height += float64(10 * len(c.Series))
	}
	room := w.graphicRoom(height)
	w.inline("Chart", c.Description, room, keep, w.addChart(c, w.colours, room, 9))
}

func (w *wordWriter) picture(p Picture, keep string) {
	const pictureNS = schemas + "drawingml/2006/picture"
	fill, at := w.addPicture(p, w.graphicRoom(260))
	w.inline("Picture", p.Description, at, keep, `<a:graphicData uri="`+pictureNS+`"><pic:pic xmlns:pic="`+pictureNS+`">`+
		`<pic:nvPicPr><pic:cNvPr id="0" name="Picture"/><pic:cNvPicPr/></pic:nvPicPr><pic:blipFill>`+fill+`</pic:blipFill>`+
		`<pic:spPr><a:xfrm>`+at.xml()+`</a:xfrm>`+plainRectangle+`</pic:spPr></pic:pic></a:graphicData>`)
}

// inline writes a paragraph that holds only a drawing.
func (w *wordWriter) inline(kind, description string, size box, keep, data string) {
	w.drawings++
	w.add(`<w:p><w:pPr>` + w.style("Graphic") + keep + `</w:pPr><w:r><w:drawing>`)
	w.add(`<wp:inline distT="0" distB="0" distL="0" distR="0" xmlns:wp="` + schemas + `drawingml/2006/wordprocessingDrawing" xmlns:a="` + schemas + `drawingml/2006/main">`)
	w.addf(`<wp:extent cx="%d" cy="%d"/>`, emu(size.width), emu(size.height))
	w.add(described(fmt.Sprintf(`<wp:docPr id="%[1]d" name="%s %[1]d"/>`, w.drawings, kind), description))
	w.add(`<a:graphic>` + data + `</a:graphic></wp:inline></w:drawing></w:r></w:p>`)
}

func (w *slideWriter) chart(c Chart, at box, held string) {
	size := 12.0
	if at.width > 500*w.unit && len(c.Categories)*len(c.Series) <= 12 {
		size = 14
	}
	w.addf(`<p:graphicFrame><p:nvGraphicFramePr>%s<p:cNvGraphicFramePr/><p:nvPr>%s</p:nvPr></p:nvGraphicFramePr>`, described(w.identify("Chart"), c.Description), held)
	w.addf(`<p:xfrm>%s</p:xfrm><a:graphic>%s</a:graphic></p:graphicFrame>`, at.xml(), w.addChart(c, w.colours, at, w.scaled(size)))
}

func (w *slideWriter) picture(p Picture, room box, centred bool) {
	fill, at := w.addPicture(p, room)
	if centred {
		at.left += (room.width - at.width) / 2
	}
	w.addf(`<p:pic><p:nvPicPr>%s<p:cNvPicPr><a:picLocks noChangeAspect="1"/></p:cNvPicPr><p:nvPr/></p:nvPicPr><p:blipFill>%s</p:blipFill>`, described(w.identify("Picture"), p.Description), fill)
	w.addf(`<p:spPr><a:xfrm>%s</a:xfrm>%s</p:spPr></p:pic>`, at.xml(), plainRectangle)
}
