// Package opc reads and rewrites the zip packages that Word, PowerPoint and
// Excel files are (the Open Packaging Conventions).
//
// Start from [Package.Main] and follow [Package.Relationships]: the names of
// parts mean nothing. Names have / between folders and no leading slash, and
// are compared without regard to case or percent-encoding.
//
// Every error is a problem.Error with one of the codes not_office, cut_short,
// encrypted, legacy_format, empty_file, too_large and damaged.
package opc

import (
	"bytes"
	"net/url"
	"path"
	"strings"

	"github.com/tieout/tieout/internal/office/xmlscan"
)

// The limits of a package. Sizes are checked as stated before anything is
// unpacked, and no part is ever unpacked beyond its stated size.
const (
	// MaxEntries is the most parts and folders that a package may have.
	MaxEntries = 50_000
	// MaxPartSize is the size of the largest part that can be read.
	MaxPartSize = 512 << 20

	// All parts together may unpack to freeExpansion bytes, and maxRatio more for each byte of the file.
	freeExpansion = 64 << 20
	maxRatio      = 200
	// maxIndexSize bounds the list of content types and each list of relationships.
	maxIndexSize = 32 << 20
	// maxRelationships bounds those of one part.
	maxRelationships = 200_000
	// maxName is the length of the longest name of a part, in bytes.
	maxName = 512
)

const contentTypesPart = "[Content_Types].xml"

// Package is an opened Office file. It is safe for concurrent use.
type Package struct {
	*archive
	parts map[string]*entry // by key
	// The content types of single parts by key, and of the rest by extension.
	overrides, defaults map[string]string
}

// Open checks the structure of a package and reads its content types. It keeps
// data, which must not change afterwards.
func Open(data []byte) (*Package, error) {
	if !bytes.HasPrefix(data, []byte(localSignature)) && !bytes.HasPrefix(data, []byte(endSignature)) {
		return nil, identify(data)
	}
	a, err := openArchive(data)
	if err != nil {
		return nil, err
	}
	p := &Package{archive: a, parts: make(map[string]*entry, len(a.entries))}
	if err := p.indexParts(); err != nil {
		return nil, err
	}
	if !p.Has(contentTypesPart) {
		return nil, p.identifyArchive()
	}
	if err := p.readContentTypes(); err != nil {
		return nil, err
	}
	return p, nil
}

func (p *Package) indexParts() error {
	room := freeExpansion + maxRatio*int64(len(p.data))
	for i := range p.entries {
		e := &p.entries[i]
		if e.flags&flagEncrypted != 0 {
			return encrypted()
		}
		if room -= e.size; room < 0 {
			return TooLarge("it unpacks to over %d times its own size, as a zip bomb does", maxRatio)
		}
		if e.name == "" || strings.HasSuffix(e.name, "/") {
			continue
		}
		// Programs differ on which of two such parts counts, so a reader could be shown what was not checked.
		if p.Has(e.name) {
			return Damaged("it has two parts named %s", e.name)
		}
		p.parts[key(e.name)] = e
	}
	return nil
}

// identifyArchive says what a zip archive without content types is.
func (p *Package) identifyArchive() error {
	switch {
	case p.Has("mimetype") && p.Has("content.xml"):
		return notOffice("whatever its name says, it is an OpenDocument file (.odt, .odp or .ods)")
	case p.Has("Index/Document.iwa"):
		return notOffice("whatever its name says, it is a Pages, Keynote or Numbers file")
	case p.Has(RelationshipsPart("")):
		return Damaged("the part %s is missing", contentTypesPart)
	}
	return notOffice("it is a zip archive of something else")
}

func (p *Package) readContentTypes() error {
	p.overrides, p.defaults = map[string]string{}, map[string]string{}
	return p.eachElement(contentTypesPart, func(s *xmlscan.Scanner) {
		switch string(s.Local()) {
		case "Override":
			p.overrides[key(s.AttrString("", "PartName"))] = s.AttrString("", "ContentType")
		case "Default":
			p.defaults[strings.ToLower(s.AttrString("", "Extension"))] = s.AttrString("", "ContentType")
		}
	})
}

// eachElement calls visit at the start of each element of one of the package's own lists.
func (p *Package) eachElement(part string, visit func(*xmlscan.Scanner)) error {
	if p.Size(part) > maxIndexSize {
		return TooLarge("the part %s unpacks to over %d MB", part, maxIndexSize>>20)
	}
	content, err := p.Read(part)
	if err != nil {
		return err
	}
	text, _, err := xmlscan.Decode(content)
	if err != nil {
		return Damaged("in the part %s, %w", part, err)
	}
	s := xmlscan.New(text)
	for s.Next() {
		if s.Kind() == xmlscan.Start {
			visit(s)
		}
	}
	if err := s.Err(); err != nil {
		return Damaged("in the part %s, %w", part, err)
	}
	return nil
}

// key is the same for all spellings of a part's name.
func key(part string) string {
	if plain, err := url.PathUnescape(part); err == nil {
		part = plain
	}
	return strings.ToLower(cleanName(part))
}

func (p *Package) find(part string) *entry { return p.parts[key(part)] }

// Has reports whether the package holds a part.
func (p *Package) Has(part string) bool { return p.find(part) != nil }

// Size returns the unpacked size of a part, or 0 if there is none.
func (p *Package) Size(part string) int64 {
	if e := p.find(part); e != nil {
		return e.size
	}
	return 0
}

// ContentType returns the content type of a part, or "" if none is stated.
func (p *Package) ContentType(part string) string {
	name := key(part)
	if contentType, ok := p.overrides[name]; ok {
		return contentType
	}
	return p.defaults[strings.TrimPrefix(path.Ext(name), ".")]
}

// Main returns the part that is the document, presentation or workbook itself.
func (p *Package) Main() (part, contentType string, err error) {
	relationships, err := p.Relationships("")
	if err != nil {
		return "", "", err
	}
	for _, r := range relationships {
		if r.Type != "officeDocument" || r.External {
			continue
		}
		if part != "" && part != r.Target {
			return "", "", Damaged("it has two main parts, %s and %s", part, r.Target)
		}
		part = r.Target
	}
	switch {
	case len(relationships) == 0:
		return "", "", Damaged("it does not say which part is the main one")
	case part == "":
		return "", "", notOffice("it is a package of another kind")
	case !p.Has(part):
		return "", "", Damaged("its main part %s is missing", part)
	}
	return part, p.ContentType(part), nil
}

// Signed reports whether the package has a digital signature, which any change
// would break. A signature on its macros alone does not count.
func (p *Package) Signed() bool {
	for _, e := range p.parts {
		if strings.Contains(p.ContentType(e.name), "digital-signature-xmlsignature") {
			return true
		}
	}
	return false
}

// Differences returns the parts of p that are stored otherwise in q, in the
// order of the file. It returns false if the two do not have the same entries,
// with the same methods and flags, in the same order.
func (p *Package) Differences(q *Package) (parts []string, alike bool) {
	if len(p.entries) != len(q.entries) {
		return nil, false
	}
	for i, was := range p.entries {
		now := q.entries[i]
		if was.name != now.name || was.method != now.method || was.flags != now.flags {
			return nil, false
		}
		if was.crc != now.crc || was.size != now.size || !bytes.Equal(p.data[was.header:was.end], q.data[now.header:now.end]) {
			parts = append(parts, was.name)
		}
	}
	return parts, true
}
