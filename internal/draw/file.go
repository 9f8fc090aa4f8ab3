package draw

import (
	"context"
	"fmt"
	"strings"

	"github.com/klippa-app/go-pdfium/requests"

	"github.com/tieout/tieout/internal/review"
)

// PageOfPDF draws one page of any PDF file as a PNG file, and counts its pages. A page past the end is the last. It needs no office program.
func (c Cache) PageOfPDF(ctx context.Context, data []byte, page, width int) (picture []byte, pages int, err error) {
	err = c.withPDF(ctx, data, func(f pdf) (err error) {
		pages = f.pages
		index := min(max(page, 1), pages) - 1
		size, err := f.GetPageSize(&requests.GetPageSize{Page: f.page(index)})
		if err != nil {
			return err
		}
		picture, err = f.picture(index, review.Page{Width: float32(size.Width), Height: float32(size.Height)}, width)
		return err
	})
	return picture, pages, err
}

// TextOfPDF returns the text of a PDF file, with a line that numbers each page.
func (c Cache) TextOfPDF(ctx context.Context, data []byte) (string, error) {
	var text strings.Builder
	err := c.withPDF(ctx, data, func(f pdf) error {
		if f.pages > MaxPages {
			return fmt.Errorf("it has more than %d pages", MaxPages)
		}
		for i := range f.pages {
			if err := ctx.Err(); err != nil {
				return err
			}
			page, err := f.GetPageText(&requests.GetPageText{Page: f.page(i)})
			if err != nil {
				return err
			}
			fmt.Fprintf(&text, "Page %d\n%s\n", i+1, page.Text)
		}
		return nil
	})
	return text.String(), err
}
