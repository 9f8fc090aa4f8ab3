package ops

import (
	"bytes"
	"context"
	"io"
	"path/filepath"
	"reflect"
	"sync"

	"github.com/tieout/tieout/internal/anchor"
	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/mention"
	"github.com/tieout/tieout/internal/office"
	"github.com/tieout/tieout/internal/office/doc"
	"github.com/tieout/tieout/internal/office/scene"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/project"
	"github.com/tieout/tieout/internal/sheet"
	"github.com/tieout/tieout/internal/source"
)

// OneFile names a file, from the session's folder.
type OneFile struct {
	File string `json:"file"`
}

// Paragraph is one paragraph of a document.
type Paragraph struct {
	Part      string `json:"part"`
	Paragraph int    `json:"paragraph"`
	Text      string `json:"text"`
}

// Paragraphs is a document's text.
type Paragraphs struct {
	Paragraphs []Paragraph `json:"paragraphs"`
	// Other is the text and data of its charts, and the descriptions of its pictures.
	Other []OtherText `json:"other"`
}

// OtherText is a chart's title, label or point, or a description. Its part and number name it to Edit.
type OtherText struct {
	Paragraph
	Surface string `json:"surface"`
	Where   string `json:"where"`
	*anchor.Detail
}

// Text reads one document.
var Text = declare("text", Reader, "Read the current text of a Word file, a PowerPoint file or a visual page, paragraph by paragraph. It needs no project.",
	func(_ context.Context, s *Session, in OneFile) (out Paragraphs, err error) {
		data, err := disk.Read(s.path(in.File))
		if err != nil {
			return out, problem.InFile(in.File, err)
		}
		read := office.ReadDocument
		if scene.IsPage(in.File) {
			read = scene.Read
		}
		d, err := read(data)
		if err != nil {
			return out, problem.InFile(in.File, err)
		}
		scanned := sync.OnceValue(func() *mention.Document { return mention.Scan(in.File, d, 0) })
		for i, p := range d.Paragraphs {
			if surface, detail := anchor.SurfaceOf(&p); p.Form == doc.Prose {
				out.Paragraphs = append(out.Paragraphs, Paragraph{p.Part, p.Index, p.Text})
			} else if p.Text != "" {
				out.Other = append(out.Other, OtherText{Paragraph{p.Part, p.Index, p.Text}, surface, scanned().Where(i), detail})
			}
		}
		return out, nil
	})

// SourceCells is a source's cells. Its JSON is {"cells": [{"sheet", "cell", "value", "text"}]}.
type SourceCells struct {
	*sheet.Workbook
}

// WriteJSON streams what MarshalJSON would hold in memory.
func (c SourceCells) WriteJSON(w io.Writer) error {
	if _, err := io.WriteString(w, `{"cells":`); err != nil {
		return err
	}
	if err := c.Workbook.WriteJSON(w); err != nil {
		return err
	}
	_, err := io.WriteString(w, "}\n")
	return err
}

// MarshalJSON implements json.Marshaler.
func (c SourceCells) MarshalJSON() ([]byte, error) {
	var out bytes.Buffer
	err := c.WriteJSON(&out)
	return out.Bytes(), err
}

// JSONShape describes that JSON for the API's schema.
func (SourceCells) JSONShape() reflect.Type {
	type sourceCell struct {
		Sheet string `json:"sheet"`
		Cell  string `json:"cell"`
		Value any    `json:"value"`
		Text  string `json:"text"`
	}
	return reflect.TypeFor[struct {
		Cells []sourceCell `json:"cells"`
	}]()
}

// Cells reads one source.
var Cells = declare("cells", Reader, "Read the non-empty cells of a workbook or CSV file. It needs no project.",
	func(_ context.Context, s *Session, in OneFile) (out SourceCells, err error) {
		path := s.path(in.File)
		data, err := disk.Read(path)
		if err != nil {
			return out, problem.InFile(in.File, err)
		}
		settings, err := settingsNear(path)
		if err != nil {
			return out, err
		}
		s.progress("reading " + in.File)
		if out.Workbook, err = source.Read(filepath.Base(path), data, source.Options{DecimalMark: settings.DecimalMark}); err != nil {
			return out, problem.InFile(in.File, err)
		}
		return out, nil
	})

// settingsNear returns the settings of the project that a file is in, or else those in its own folder.
func settingsNear(path string) (project.Settings, error) {
	folder, err := project.Folder(filepath.Dir(path))
	if err != nil {
		return project.Settings{}, err
	}
	if root, found := project.Nearest(folder); found {
		folder = root
	}
	return project.ReadSettings(folder)
}
