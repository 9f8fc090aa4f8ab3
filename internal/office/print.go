package office

import (
	"github.com/tieout/tieout/internal/office/tint"
)

// PrintCopies makes the two private copies from which a Word or PowerPoint
// file's pages are drawn. They are for looking at, and are never published.
func PrintCopies(data []byte) (*tint.Copies, error) {
	pkg, text, err := readAs(data, false)
	if err != nil {
		return nil, err
	}
	return tint.Make(pkg, text)
}
