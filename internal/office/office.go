// Package office reads the text of Word and PowerPoint files, and edits it by
// splicing bytes, so that nothing else in a file changes.
//
// [ReadDocument] gives the text and [EditDocument] changes it. Both take a whole
// file's bytes, go by its content and not its name, and give the same result
// for the same input. Sources are read by the xlsx package; [ReadTarget] reads a
// workbook as a document. A visual page is read and edited in the same way.
package office

import (
	"path"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/office/doc"
	"github.com/tieout/tieout/internal/office/docx"
	"github.com/tieout/tieout/internal/office/flow"
	"github.com/tieout/tieout/internal/office/opc"
	"github.com/tieout/tieout/internal/office/pptx"
	"github.com/tieout/tieout/internal/office/scene"
	"github.com/tieout/tieout/internal/problem"
)

// IsDocument reports whether a file's name is that of a Word or PowerPoint file that can be read, or of a visual page.
func IsDocument(name string) bool {
	switch strings.ToLower(path.Ext(name)) {
	case ".docx", ".docm", ".dotx", ".dotm", ".pptx", ".pptm", ".potx", ".potm", ".ppsx", ".ppsm":
		return true
	}
	return scene.IsPage(name)
}

// Extension is [path.Ext], and knows that a visual page's has two parts.
func Extension(name string) string {
	if scene.IsPage(name) {
		return name[len(name)-len(scene.Extension):]
	}
	return path.Ext(name)
}

// ReadDocument returns the current text of a Word or PowerPoint file.
// Its errors have the codes that package opc lists.
func ReadDocument(data []byte) (*doc.Document, error) {
	return ReadTarget("", data)
}

// IsWorkbook reports whether a file's name is that of a workbook that can be read.
func IsWorkbook(name string) bool {
	return slices.Contains([]string{".xlsx", ".xlsm", ".xltx", ".xltm"}, strings.ToLower(path.Ext(name)))
}

// ReadTarget is [ReadDocument], and also reads a workbook if name is a workbook's.
func ReadTarget(name string, data []byte) (*doc.Document, error) {
	if scene.IsPage(name) || name == "" && scene.Sniff(data) {
		return scene.Read(data)
	}
	_, text, err := readAs(data, IsWorkbook(name))
	if err != nil {
		return nil, err
	}
	return text.Document, nil
}

func read(data []byte) (*opc.Package, *flow.Text, error) { return readAs(data, true) }

func readAs(data []byte, mayBeWorkbook bool) (*opc.Package, *flow.Text, error) {
	pkg, err := opc.Open(data)
	if err != nil {
		return nil, nil, err
	}
	main, contentType, err := pkg.Main()
	if err != nil {
		return nil, nil, err
	}
	// Each program has one family of types for its plain forms, and one for those with macros.
	contentType = strings.ToLower(contentType)
	is := func(plain, macros string) bool {
		return strings.Contains(contentType, plain) || strings.Contains(contentType, macros)
	}
	var text *flow.Text
	switch {
	case is("wordprocessingml", "ms-word"):
		text, err = docx.Read(pkg, main)
	case is("presentationml", "ms-powerpoint"):
		text, err = pptx.Read(pkg, main)
	case is("spreadsheetml", "ms-excel") && mayBeWorkbook:
		text, err = readWorkbook(pkg)
	case is("spreadsheetml", "ms-excel"):
		err = problem.New("not_office", "this is an Excel workbook, not a Word or PowerPoint file").
			WithHint("see what is in a workbook with: tieout cells FILE.xlsx")
	default:
		err = problem.New("not_office", "this is not a Word or PowerPoint file: its main part has the type %.100q", contentType).
			WithHint("open it in the program that made it, and use Save As to make a .docx or .pptx file")
	}
	return pkg, text, err
}
