package claims

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/office"
	"github.com/tieout/tieout/internal/office/doc"
	"github.com/tieout/tieout/internal/office/xlsx"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/sheet"
)

// Inspect opens a file, as far as tieout can open its kind.
func Inspect(name string, data []byte) Contents {
	switch extension := strings.ToLower(path.Ext(name)); {
	case office.IsDocument(name):
		d, err := office.ReadDocument(data)
		if err != nil {
			return unreadable(err)
		}
		// A page number or a date in the margin is no content.
		hasText := slices.ContainsFunc(d.Paragraphs, func(p doc.Paragraph) bool { return p.Story == doc.Body && strings.TrimSpace(p.Text) != "" })
		return Contents{Parts: d.Slides, Blank: !hasText && len(d.Objects) == 0, Broken: (d.Kind == doc.PowerPoint) != (extension[1] == 'p')}
	case office.IsWorkbook(name):
		workbook, err := xlsx.Read(data)
		if err != nil {
			return unreadable(err)
		}
		return Contents{Parts: len(workbook.Sheets), Blank: !slices.ContainsFunc(workbook.Sheets, func(s *sheet.Sheet) bool { return len(s.Cells) > 0 })}
	case extension == ".pdf":
		const near = 2048 // readers look no further for either mark
		return Contents{Broken: !bytes.Contains(data[:min(len(data), near)], []byte("%PDF-")) || !bytes.Contains(data[max(len(data)-near, 0):], []byte("%%EOF"))}
	case extension == ".png":
		return Contents{Broken: !bytes.HasPrefix(data, []byte("\x89PNG"))}
	}
	// An empty program can be just what was wanted.
	return Contents{Blank: KindOf(name) != Other && len(bytes.Trim(data, " \t\r\n\x00\uFEFF")) == 0}
}

// unreadable tells a broken file from one that only tieout cannot read.
func unreadable(err error) Contents {
	return Contents{Broken: problem.Code(err) != "encrypted" && problem.Code(err) != "too_large"}
}
