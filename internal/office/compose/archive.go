package compose

import (
	"archive/zip"
	"bytes"
	"embed"
	"encoding/xml"
	"fmt"
	"io"
	"path"
	"strconv"
	"strings"
	"time"
)

// fixed holds the parts that are the same in every file.
//
//go:embed parts/*.xml
var fixed embed.FS

const (
	declaration = `<?xml version="1.0" encoding="UTF-8" standalone="yes"?>` + "\n"
	schemas     = "http://schemas.openxmlformats.org/"
	relationNS  = schemas + "officeDocument/2006/relationships"
	officeType  = "application/vnd.openxmlformats-officedocument."
)

// archive collects the parts of a package and the relationships between them.
// It remembers its first error, so that callers check once, in bytes.
type archive struct {
	parts []part
	// relations are keyed by the part that they start from; "" is the package.
	relations map[string][]relation
	// graphics counts the charts and pictures, whose parts it numbers.
	graphics int
	err      error
}

type part struct {
	name, contentType, body string
}

type relation struct {
	kind, target string
	external     bool
}

func newArchive(main string) *archive {
	a := &archive{relations: map[string][]relation{}}
	a.relate("", "officeDocument", main)
	return a
}

// add stores a part. Its kind is the content type without the common prefix and +xml.
func (a *archive) add(name, kind, body string) {
	a.parts = append(a.parts, part{name, officeType + kind + "+xml", body})
}

func (a *archive) fail(err error) {
	if a.err == nil {
		a.err = err
	}
}

// addFixed stores one of the embedded parts.
func (a *archive) addFixed(name, kind, file string) {
	body, err := fixed.ReadFile("parts/" + file)
	a.fail(err)
	a.add(name, kind, string(body))
}

// relate adds a relationship and returns its id: rId1 for the first from a
// part, rId2 for the next, and so on.
func (a *archive) relate(from, kind, to string) string {
	return a.addRelation(from, relation{kind: kind, target: relative(path.Dir(from), to)})
}

func (a *archive) addRelation(from string, r relation) string {
	a.relations[from] = append(a.relations[from], r)
	return "rId" + strconv.Itoa(len(a.relations[from]))
}

// relative returns the way from the folder dir to the part to.
func relative(dir, to string) string {
	up := ""
	for dir != "." && !strings.HasPrefix(to, dir+"/") {
		dir, up = path.Dir(dir), up+"../"
	}
	return up + strings.TrimPrefix(to, dir+"/")
}

func (a *archive) bytes() ([]byte, error) {
	if a.err != nil {
		return nil, a.err
	}
	entries := []part{{name: "[Content_Types].xml", body: a.contentTypes()}, a.relationsOf("", "_rels/.rels")}
	for _, p := range a.parts {
		entries = append(entries, p)
		if len(a.relations[p.name]) > 0 {
			dir, file := path.Split(p.name)
			entries = append(entries, a.relationsOf(p.name, dir+"_rels/"+file+".rels"))
		}
	}

	var out bytes.Buffer
	w := zip.NewWriter(&out)
	// The earliest date that a zip can hold, as Office itself writes.
	modified := time.Date(1980, time.January, 1, 0, 0, 0, 0, time.UTC)
	for _, e := range entries {
		f, err := w.CreateHeader(&zip.FileHeader{Name: e.name, Method: zip.Deflate, Modified: modified})
		if e.contentType == "" || strings.HasSuffix(e.contentType, "+xml") {
			e.body = declaration + e.body
		}
		if err == nil {
			_, err = io.WriteString(f, e.body)
		}
		if err != nil {
			return nil, fmt.Errorf("writing %s: %w", e.name, err)
		}
	}
	if err := w.Close(); err != nil {
		return nil, err
	}
	return out.Bytes(), nil
}

func (a *archive) contentTypes() string {
	var m markup
	m.add(`<Types xmlns="` + schemas + `package/2006/content-types">`)
	m.add(`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>`)
	m.add(`<Default Extension="xml" ContentType="application/xml"/>`)
	for _, p := range a.parts {
		m.addf(`<Override PartName="/%s" ContentType="%s"/>`, p.name, p.contentType)
	}
	m.add(`</Types>`)
	return m.String()
}

func (a *archive) relationsOf(from, name string) part {
	var m markup
	m.add(`<Relationships xmlns="` + schemas + `package/2006/relationships">`)
	for i, r := range a.relations[from] {
		m.addf(`<Relationship Id="rId%d" Type="%s/%s" Target="%s"`, i+1, relationNS, r.kind, escape(r.target))
		m.addIf(r.external, ` TargetMode="External"`)
		m.add(`/>`)
	}
	m.add(`</Relationships>`)
	return part{name: name, body: m.String()}
}

// markup is XML being written. Text from outside goes through escape first.
type markup struct {
	strings.Builder
}

func (m *markup) add(s string) { m.WriteString(s) }

func (m *markup) addf(format string, args ...any) { fmt.Fprintf(m, format, args...) }

// addIf adds s when the condition holds.
func (m *markup) addIf(condition bool, s string) {
	if condition {
		m.add(s)
	}
}

// escape makes s safe as text or as an attribute's value. A character that XML
// forbids becomes U+FFFD.
func escape(s string) string {
	var b strings.Builder
	_ = xml.EscapeText(&b, []byte(s)) // a Builder cannot fail
	return b.String()
}
