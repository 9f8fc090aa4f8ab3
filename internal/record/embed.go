package record

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tieout/tieout/internal/office/opc"
	"github.com/tieout/tieout/internal/problem"
)

// A record is embedded as a custom XML part of the main document, which Office
// keeps when it saves. Every byte that is added is fixed here, so that the
// additions can be taken out again and the rest compared with what was approved.
const (
	declaration = `<?xml version="1.0" encoding="UTF-8" standalone="yes"?>` + "\n"
	namespace   = "urn:tieout:record:1"
	recordPart  = "customXml/tieoutRecord.xml"
	propsPart   = "customXml/tieoutRecordProps.xml"
	typesPart   = "[Content_Types].xml"

	relationshipsStart = declaration + `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">`
	relationshipsEnd   = `</Relationships>`
	typesEnd           = `</Types>`

	addedTypes = `<Override PartName="/` + recordPart + `" ContentType="application/xml"/>` +
		`<Override PartName="/` + propsPart + `" ContentType="application/vnd.openxmlformats-officedocument.customXmlProperties+xml"/>`
)

// These start the names in the two forms of the format.
const (
	transitional = "http://schemas.openxmlformats.org/officeDocument/2006/"
	strict       = "http://purl.oclc.org/ooxml/officeDocument/"
)

func addedRelationship(schema string) string {
	return `<Relationship Id="tieoutRecord" Type="` + schema + `relationships/customXml" Target="../` + recordPart + `"/>`
}

func addedParts(schema string, record []byte) map[string][]byte {
	return map[string][]byte{
		recordPart: []byte(declaration + `<record xmlns="` + namespace + `">` + base64.StdEncoding.EncodeToString(record) + `</record>`),
		propsPart: []byte(declaration + `<ds:datastoreItem ds:itemID="{7A1E0C57-3B1D-4E0A-9C55-71E0C7000001}" xmlns:ds="` + schema + `customXml">` +
			`<ds:schemaRefs><ds:schemaRef ds:uri="` + namespace + `"/></ds:schemaRefs></ds:datastoreItem>`),
		opc.RelationshipsPart(recordPart): []byte(relationshipsStart +
			`<Relationship Id="rId1" Type="` + schema + `relationships/customXmlProps" Target="tieoutRecordProps.xml"/>` + relationshipsEnd),
	}
}

// document is an Office file, opened both as a package and as a plain zip.
type document struct {
	*opc.Package
	zip          *zip.Reader
	main, schema string
}

func openDocument(data []byte) (*document, error) {
	pkg, err := opc.Open(data)
	if err != nil {
		return nil, err
	}
	d := &document{Package: pkg, schema: transitional}
	if d.main, _, err = pkg.Main(); err != nil {
		return nil, err
	}
	if top, _ := pkg.Read(opc.RelationshipsPart("")); bytes.Contains(top, []byte(strict+"relationships/officeDocument")) {
		d.schema = strict
	}
	if d.zip, err = zip.NewReader(bytes.NewReader(data), int64(len(data))); err != nil {
		return nil, opc.Damaged("%v", err)
	}
	return d, nil
}

// insertion is a text that goes just before the last occurrence of another.
type insertion struct{ text, before string }

// insertions are what is added to the parts that a file already has.
func (d *document) insertions() map[string]insertion {
	return map[string]insertion{typesPart: {addedTypes, typesEnd}, opc.RelationshipsPart(d.main): {addedRelationship(d.schema), relationshipsEnd}}
}

// Embed returns a copy of an Office file that has a record in it.
func Embed(data, record []byte) ([]byte, error) {
	d, err := openDocument(data)
	if err != nil {
		return nil, err
	}
	refuse := func(why string) error {
		return problem.New("cannot_embed", "the record cannot be embedded: %s", why).WithHint("send it as a file of its own")
	}
	switch {
	case d.Signed():
		return nil, refuse("that would break the file's digital signature")
	case d.extract() != nil:
		return nil, refuse("the file has one in it already")
	case strings.Count(d.main, "/") != 1:
		return nil, refuse("the file's parts are laid out in an unusual way")
	}
	written := addedParts(d.schema, record)
	for part, in := range d.insertions() {
		content := []byte(relationshipsStart + relationshipsEnd)
		if d.Has(part) {
			if content, err = d.Read(part); err != nil {
				return nil, err
			}
		}
		at := bytes.LastIndex(content, []byte(in.before))
		if at < 0 {
			return nil, refuse(part + " is written in an unusual way")
		}
		written[part] = slices.Concat(content[:at], []byte(in.text), content[at:])
	}
	return writePlainZip(d.zip, written)
}

var recordElement = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`<(?:\w+:)?record\s[^>]*"` + namespace + `"[^>]*>([A-Za-z0-9+/=\s]*)<`)
})

// Extract returns the record that is embedded in an Office file, or nil. It
// finds it under whatever name Office has since given its part.
func Extract(data []byte) ([]byte, error) {
	d, err := openDocument(data)
	if err != nil {
		return nil, err
	}
	return d.extract(), nil
}

func (d *document) extract() []byte {
	for _, f := range d.zip.File {
		if !strings.HasPrefix(strings.ToLower(f.Name), "customxml/") {
			continue
		}
		content, _ := d.Read(f.Name) // a part that cannot be read holds no record
		if found := recordElement().FindSubmatch(content); found != nil {
			if record, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(string(found[1])), "")); err == nil {
				return record
			}
		}
	}
	return nil
}

// PartsDigest is a hash of the names and contents of an Office file's parts.
// Given a record, it first takes out what [Embed] adds for that record, and
// fails unless all of that is there. So it is the same for a file and its copy.
func PartsDigest(data, record []byte) (string, error) {
	d, err := openDocument(data)
	if err != nil {
		return "", err
	}
	var added map[string][]byte
	var inserted map[string]insertion
	if record != nil {
		if !isPlainZip(d.zip, data) {
			return "", errNotOurs
		}
		added, inserted = addedParts(d.schema, record), d.insertions()
	}
	var lines []string
	for _, f := range d.zip.File {
		content, err := readEntry(f)
		if err != nil {
			return "", opc.Damaged("%s: %v", f.Name, err)
		}
		if ours, found := added[f.Name]; found && bytes.Equal(content, ours) {
			delete(added, f.Name)
			continue
		}
		if in, found := inserted[f.Name]; found {
			at := max(bytes.LastIndex(content, []byte(in.before)), 0)
			if start, found := bytes.CutSuffix(content[:at], []byte(in.text)); found {
				content = slices.Concat(start, content[at:])
				delete(inserted, f.Name)
			}
		}
		// Embed may have had to make the list of relationships that it adds to.
		madeList := f.Name == opc.RelationshipsPart(d.main) && string(content) == relationshipsStart+relationshipsEnd
		if !madeList && (len(content) > 0 || !strings.HasSuffix(f.Name, "/")) {
			lines = append(lines, fmt.Sprintf("%x %x\n", sha256.Sum256([]byte(f.Name)), sha256.Sum256(content)))
		}
	}
	if len(added)+len(inserted) > 0 {
		return "", errNotOurs
	}
	slices.Sort(lines)
	sum := sha256.Sum256([]byte(strings.Join(lines, "")))
	return hex.EncodeToString(sum[:]), nil
}

var errNotOurs = errors.New("the record is not embedded as tieout embeds it")

// readEntry needs no limit of its own: opc has checked the stated sizes, and zip holds an entry to its size.
func readEntry(f *zip.File) ([]byte, error) {
	r, err := f.Open()
	if err != nil {
		return nil, err
	}
	defer func() { _ = r.Close() }()
	return io.ReadAll(r)
}
