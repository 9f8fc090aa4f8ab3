package opc

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/tieout/tieout/internal/problem"
)

const saveAsHint = "open it in the program that made it, and use Save As to make a .docx, .pptx or .xlsx file"

// Damaged returns the error for a package that is broken in the way described.
func Damaged(format string, args ...any) error {
	return problem.New("damaged", "the file is damaged: "+format, args...).
		WithHint("open it in Office, let Office repair it and save it again, or use an earlier copy")
}

// TooLarge returns the error for a package that passes the limit described.
func TooLarge(format string, args ...any) error {
	return problem.New("too_large", "the file is too large to read safely: %s", fmt.Sprintf(format, args...)).
		WithHint("if you trust it, split it into smaller files or remove what is not needed")
}

func notOffice(cause string) error {
	return problem.New("not_office", "this is not a Word, PowerPoint or Excel file: %s", cause).WithHint(saveAsHint)
}

func cutShort() error {
	return problem.New("cut_short", "the file is cut short: its end is missing").
		WithHint("wait until it has been saved, copied or synced in full, or use an earlier copy")
}

func encrypted() error {
	return problem.New("encrypted", "the file is encrypted, by a password or a sensitivity label").
		WithHint("open it in Office and save a copy without the protection (File > Info > Protect)")
}

// identify says what data is, given that it does not start as a zip archive.
func identify(data []byte) error {
	const (
		compoundSignature = "\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1"
		downloadHint      = "if it is in a synced folder, make it available offline and try again; otherwise use an earlier copy"
	)
	switch {
	case len(data) == 0:
		return problem.New("empty_file", "the file is empty").WithHint(downloadHint)
	case !slices.ContainsFunc(data, func(b byte) bool { return b != 0 }):
		return problem.New("empty_file", "the file holds nothing but zeros, as after a download or save that did not finish").WithHint(downloadHint)
	case bytes.HasPrefix([]byte(localSignature), data):
		return cutShort()
	case bytes.HasPrefix(data, []byte(compoundSignature)):
		return identifyCompound(data)
	}
	return identifyText(data[:min(len(data), 2048)])
}

// identifyCompound tells apart the uses of the compound file format by the names of their streams.
func identifyCompound(data []byte) error {
	if hasStream(data, "EncryptedPackage") {
		return encrypted()
	}
	for _, old := range []struct{ stream, program, from, to string }{
		{"PowerPoint Document", "PowerPoint", ".ppt", ".pptx"},
		{"WordDocument", "Word", ".doc", ".docx"},
		{"Workbook", "Excel", ".xls", ".xlsx"},
	} {
		if hasStream(data, old.stream) {
			return problem.New("legacy_format", "the file is in the %s 97-2003 format (%s)", old.program, old.from).
				WithHint("open it in %s and use Save As to make a %s file; renaming it is not enough", old.program, old.to)
		}
	}
	return problem.New("legacy_format", "the file is in an old Office format (.doc, .xls or .ppt)").WithHint(saveAsHint)
}

func hasStream(data []byte, name string) bool {
	var wide []byte
	for _, b := range []byte(name) {
		wide = append(wide, b, 0)
	}
	return bytes.Contains(data, wide)
}

func identifyText(head []byte) error {
	// Dropping zeros lets the same words be found in UTF-16.
	head = bytes.ToLower(bytes.ReplaceAll(head, []byte{0}, nil))
	for _, format := range []struct{ sign, name string }{
		{`{\rtf`, "Rich Text (RTF)"},
		{"%pdf-", "a PDF"},
		{"<?mso-application", "an Office XML file"},
		{"mime-version:", "a web archive (MHTML)"},
		{"<!doctype html", "a web page (HTML)"},
		{"<html", "a web page (HTML)"},
		{"<table", "a web page (HTML)"},
		{"<?xml", "plain XML"},
	} {
		if bytes.Contains(head, []byte(format.sign)) {
			return notOffice("whatever its name says, it is " + format.name)
		}
	}
	return notOffice("it is not a zip archive, as all such files are")
}
