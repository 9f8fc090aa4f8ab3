package compose

import (
	"archive/zip"
	"bytes"
	"embed"
	"encoding/xml"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/tieout/tieout/internal/brand"
)

// fixed holds the parts that are the same in every file, but for the brand's colours and fonts.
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
	// base is the file that it started from, or nil. A part of the same name takes the place of the base's.
	base  *base
	parts []part
	// index finds a part by its name in lower case.
	index map[string]int
	// relations are keyed by the part that they start from; "" is the package.
	relations map[string][]relation
	// rewired are the parts whose relationships are not the base's.
	rewired map[string]bool
	// numbers are the last that each pattern of names was given.
	numbers map[string]int
	brand   brand.Brand
	marks   []Place
	// stored leaves the parts uncompressed, for a file that goes inside another.
	stored bool
	err    error
}

type part struct {
	name, contentType, body string
	packed                  func() packed
}

type relation struct {
	// kind is the type's whole address.
	id, kind string
	// target is as it is written, and to the part that it names, or "" if it is external.
	target, to string
}

func (r relation) is(kind string) bool { return path.Base(r.kind) == kind }

func emptyArchive() *archive {
	return &archive{
		index: map[string]int{}, relations: map[string][]relation{}, rewired: map[string]bool{}, numbers: map[string]int{}, brand: brand.Default(),
	}
}

func newArchive(main string) *archive {
	a := emptyArchive()
	a.relate("", "officeDocument", main)
	return a
}

// add stores an XML part. Its kind is the content type without the common prefix and +xml.
func (a *archive) add(name, kind, body string) {
	a.put(name, officeType+kind+"+xml", declaration+a.takeMarks(name, body))
}

func (a *archive) put(name, contentType, body string) {
	p := part{name, contentType, body, a.pack(body)}
	if i, there := a.index[strings.ToLower(p.name)]; there {
		a.parts[i] = p
		return
	}
	a.index[strings.ToLower(p.name)], a.parts = len(a.parts), append(a.parts, p)
}

func (a *archive) has(name string) bool {
	_, added := a.index[strings.ToLower(name)]
	return added || a.base != nil && a.base.Has(name)
}

// newName returns the next name of a pattern such as "ppt/slides/slide%d.xml" that has never been used.
func (a *archive) newName(pattern string) string {
	for {
		a.numbers[pattern]++
		if name := fmt.Sprintf(pattern, a.numbers[pattern]); !a.has(name) {
			return name
		}
	}
}

func (a *archive) fail(err error) {
	if a.err == nil {
		a.err = err
	}
}

// branded returns one of the embedded parts in the archive's brand.
func (a *archive) branded(file string) string {
	body, err := fixed.ReadFile("parts/" + file)
	a.fail(err)
	b := a.brand
	tokens := []string{
		"{ink}", string(b.Ink), "{muted}", string(b.Muted), "{deep}", string(b.Deep()), "{tint}", string(b.Tint()), "{rule}", string(b.Rule()),
		"{accentText}", string(b.AccentText()), "{font}", escape(b.Font), "{headingFont}", escape(b.HeadingFont),
	}
	for i, colour := range b.Series() {
		tokens = append(tokens, fmt.Sprintf("{accent%d}", i+1), string(colour))
	}
	return strings.NewReplacer(tokens...).Replace(string(body))
}

// addFixed stores one of the embedded parts.
func (a *archive) addFixed(name, kind, file string) { a.add(name, kind, a.branded(file)) }

// relate adds a relationship and returns its id: rId1 for the first from a
// part, rId2 for the next, and so on.
func (a *archive) relate(from, kind, to string) string {
	return a.addRelation(from, relation{kind: relationNS + "/" + kind, target: relative(path.Dir(from), to), to: to})
}

func (a *archive) addRelation(from string, r relation) string {
	others := a.relationsOf(from)
	for n := len(others) + 1; r.id == "" || slices.ContainsFunc(others, func(other relation) bool { return other.id == r.id }); n++ {
		r.id = "rId" + strconv.Itoa(n)
	}
	a.relations[from], a.rewired[from] = append(others, r), true
	return r.id
}

// unrelate drops relationships, and with them any part that nothing else leads to.
func (a *archive) unrelate(from string, unwanted func(relation) bool) {
	if all := a.relationsOf(from); slices.ContainsFunc(all, unwanted) {
		a.relations[from], a.rewired[from] = slices.DeleteFunc(all, unwanted), true
	}
}

func (a *archive) relationsOf(from string) []relation {
	if _, loaded := a.relations[from]; !loaded && a.base != nil {
		relations, err := a.base.relationsOf(from)
		a.relations[from] = relations
		a.fail(err)
	}
	return a.relations[from]
}

// related returns the first part of a kind that another leads to, or "".
func (a *archive) related(from, kind string) string {
	for _, r := range a.relationsOf(from) {
		if r.is(kind) && a.has(r.to) {
			return r.to
		}
	}
	return ""
}

// target returns the part that a relationship's id leads to, or "".
func (a *archive) target(from, id string) string {
	for _, r := range a.relationsOf(from) {
		if r.id == id {
			return r.to
		}
	}
	return ""
}

// relative returns the way from the folder dir to the part to.
func relative(dir, to string) string {
	up := ""
	for dir != "." && !strings.HasPrefix(to, dir+"/") {
		dir, up = path.Dir(dir), up+"../"
	}
	return up + strings.TrimPrefix(to, dir+"/")
}

// reachable lists the parts that the package's relationships lead to, with "" first.
func (a *archive) reachable() []string {
	names, seen := []string{""}, map[string]bool{}
	for i := 0; i < len(names); i++ {
		for _, r := range a.relationsOf(names[i]) {
			if key := strings.ToLower(r.to); r.to != "" && !seen[key] && a.has(r.to) {
				names, seen[key] = append(names, r.to), true
			}
		}
	}
	return names
}

func (a *archive) bytes() ([]byte, error) {
	names := a.reachable()
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	a.write(w, "[Content_Types].xml", a.packNow(a.contentTypes(names[1:])))
	for _, name := range names {
		if i, added := a.index[strings.ToLower(name)]; added {
			a.write(w, name, a.parts[i].packed())
		} else if name != "" {
			a.fail(a.base.copy(w, name))
		}
		switch list := relationsPart(name); {
		case len(a.relations[name]) == 0:
		case a.rewired[name]:
			a.write(w, list, a.packNow(relationsXML(a.relations[name])))
		default:
			a.fail(a.base.copy(w, list))
		}
	}
	if a.fail(w.Close()); a.err != nil {
		return nil, a.err
	}
	return out.Bytes(), nil
}

func relationsPart(name string) string {
	dir, file := path.Split(name)
	return dir + "_rels/" + file + ".rels"
}

func (a *archive) contentTypes(names []string) string {
	var m markup
	m.add(declaration + `<Types xmlns="` + schemas + `package/2006/content-types">`)
	m.add(`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>`)
	m.add(`<Default Extension="xml" ContentType="application/xml"/>`)
	for _, name := range names {
		contentType := ""
		if i, added := a.index[strings.ToLower(name)]; added {
			contentType = a.parts[i].contentType
		} else {
			contentType = a.base.ContentType(name)
		}
		m.addIf(contentType != "" && (contentType != "application/xml" || path.Ext(name) != ".xml"),
			`<Override PartName="/`+escape(name)+`" ContentType="`+escape(contentType)+`"/>`)
	}
	m.add(`</Types>`)
	return m.String()
}

func relationsXML(relations []relation) string {
	var m markup
	m.add(declaration + `<Relationships xmlns="` + schemas + `package/2006/relationships">`)
	for _, r := range relations {
		m.addf(`<Relationship Id="%s" Type="%s" Target="%s"`, escape(r.id), escape(r.kind), escape(r.target))
		m.addIf(r.to == "", ` TargetMode="External"`)
		m.add(`/>`)
	}
	m.add(`</Relationships>`)
	return m.String()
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
	if !strings.ContainsFunc(s, func(r rune) bool { return r < ' ' || r > '~' || strings.ContainsRune(`<>&'"`, r) }) {
		return s
	}
	var b strings.Builder
	_ = xml.EscapeText(&b, []byte(s)) // a Builder cannot fail
	return b.String()
}
