package artifact

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/problem"
)

const (
	linkKind = "link"
	fileKind = "file"
)

var kinds = []string{"document", "image", "media", "web", "react", "data", fileKind, linkKind}

func checkKind(kind string) error {
	if !slices.Contains(kinds, kind) {
		return problem.New("artifact_bad_kind", "the kind is one of: %s", strings.Join(kinds, ", "))
	}
	return nil
}

// formats are the files that are captured, by extension. The types are listed
// here because the system's own table differs from machine to machine.
var formats = map[string]struct{ kind, mime string }{
	"md": {"document", "text/markdown"}, "txt": {"document", "text/plain"}, "pdf": {"document", "application/pdf"},
	"docx": {"document", "application/vnd.openxmlformats-officedocument.wordprocessingml.document"},
	"doc":  {"document", "application/msword"}, "rtf": {"document", "application/rtf"},

	"png": {"image", "image/png"}, "jpg": {"image", "image/jpeg"}, "jpeg": {"image", "image/jpeg"}, "gif": {"image", "image/gif"},
	"webp": {"image", "image/webp"}, "svg": {"image", "image/svg+xml"}, "bmp": {"image", "image/bmp"},

	"mp3": {"media", "audio/mpeg"}, "wav": {"media", "audio/wav"}, "m4a": {"media", "audio/mp4"}, "ogg": {"media", "audio/ogg"},
	"opus": {"media", "audio/opus"}, "flac": {"media", "audio/flac"}, "mp4": {"media", "video/mp4"}, "webm": {"media", "video/webm"},
	"mov": {"media", "video/quicktime"}, "mkv": {"media", "video/x-matroska"}, "avi": {"media", "video/x-msvideo"},

	"html": {"web", "text/html"}, "htm": {"web", "text/html"}, "tsx": {"react", "text/plain"}, "jsx": {"react", "text/plain"},
	"csv": {"data", "text/csv"}, "json": {"data", "application/json"}, "jsonl": {"data", "application/x-ndjson"},

	"zip": {fileKind, "application/zip"}, "tar": {fileKind, "application/x-tar"}, "gz": {fileKind, "application/gzip"},
	"pptx": {fileKind, "application/vnd.openxmlformats-officedocument.presentationml.presentation"},
	"xlsx": {fileKind, "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"},
}

func extensionOf(name string) string {
	return strings.ToLower(strings.TrimPrefix(filepath.Ext(name), "."))
}

func mimeOf(name string) string {
	extension := extensionOf(name)
	if extension == "url" {
		return "text/uri-list"
	}
	if _, isCode := languages[extension]; isCode {
		return cmp.Or(formats[extension].mime, "text/plain")
	}
	return cmp.Or(formats[extension].mime, "application/octet-stream")
}

func isPage(text string) bool {
	text = strings.ToLower(text)
	return strings.Contains(text, "<html") || strings.Contains(text, "<!doctype html")
}

// checkComplete refuses a draft that the app could not show as its kind.
func (d Draft) checkComplete() error {
	natural, lack := formats[extensionOf(d.Filename)].kind, ""
	switch {
	case len(d.Data) == 0:
		lack = "it is empty"
	case d.Kind == "document" && natural != "document" && natural != "web":
		lack = "a document is an md, txt, pdf, docx, doc, rtf or html file; for others use the kind file"
	case (d.Kind == "image" || d.Kind == "media") && d.Path == "":
		lack = "an image or a recording is saved by its path"
	case d.Kind == "web" && !isPage(string(d.Data)):
		lack = "a web artifact is a whole page, with <html> or <!doctype html>"
	case d.Kind == "react" && !strings.Contains(string(d.Data), "export default"):
		lack = "a React artifact has a default export"
	case d.Kind == "data" && natural != "data":
		lack = "data is a csv, json or jsonl file"
	default:
		return nil
	}
	return problem.New("artifact_incomplete", "%s", lack)
}
