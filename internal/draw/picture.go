package draw

import (
	"bytes"
	"image"
	"image/draw"
	"image/png"

	"github.com/klippa-app/go-pdfium/requests"

	"github.com/tieout/tieout/internal/review"
)

// picture draws one page, which counts from 0, as a PNG file.
func (f pdf) picture(index int, page review.Page, width int) ([]byte, error) {
	const tallest = 2 * MaxWidth
	width = max(1, min(width, int(tallest*page.Width/(page.Height+page.Overflow))))
	picture, err := f.render(index, width)
	if err != nil {
		return nil, err
	}
	if page.Overflow > 0 {
		slide := picture
		if err := f.extend(index, page); err != nil {
			return nil, err
		}
		if picture, err = f.render(index, width); err != nil {
			return nil, err
		}
		// Extending also uncrops shapes, so the slide itself is taken from before.
		draw.Draw(picture, slide.Bounds(), slide, image.Point{}, draw.Src)
	}
	var file bytes.Buffer
	err = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, picture)
	return file.Bytes(), err
}

func (f pdf) render(index, width int) (*image.RGBA, error) {
	drawn, err := f.RenderPageInPixels(&requests.RenderPageInPixels{Page: f.page(index), Width: width})
	if err != nil {
		return nil, err
	}
	defer drawn.Cleanup()
	pixels := drawn.Result.RenderedImage
	copied := image.NewRGBA(pixels.Bounds())
	draw.Draw(copied, copied.Bounds(), pixels, image.Point{}, draw.Src)
	return copied, nil
}

// extend makes a page taller by its overflow. What is there is in the file, but clipped to the slide.
func (f pdf) extend(index int, page review.Page) error {
	objects, err := f.FPDFPage_CountObjects(&requests.FPDFPage_CountObjects{Page: f.page(index)})
	if err != nil {
		return err
	}
	for i := range objects.Count {
		object, err := f.FPDFPage_GetObject(&requests.FPDFPage_GetObject{Page: f.page(index), Index: i})
		if err != nil {
			return err
		}
		downwards := requests.FPDFPageObj_TransformClipPath{
			PageObject: object.PageObject, A: 1, D: 1 + review.MaxOverflow, F: -review.MaxOverflow * float64(page.Height),
		}
		if _, err := f.FPDFPageObj_TransformClipPath(&downwards); err != nil {
			return err
		}
	}
	_, err = f.FPDFPage_SetMediaBox(&requests.FPDFPage_SetMediaBox{Page: f.page(index), Bottom: -page.Overflow, Right: page.Width, Top: page.Height})
	return err
}
