package compose

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tieout/tieout/internal/office/opc"
	"github.com/tieout/tieout/internal/office/xmltree"
)

// base is an existing file that a new one starts from.
type base struct {
	*opc.Package
	entries map[string]*zip.File
}

// maxElements bounds a part that is read for its structure.
const maxElements = 20_000_000

// openArchive starts from a file of a family, such as "presentationml", and
// returns its main part. Unless its content is kept, its properties are dropped.
func openArchive(data []byte, family string, keep bool) (*archive, string, error) {
	pkg, err := opc.Open(data)
	if err != nil {
		return nil, "", err
	}
	main, contentType, err := pkg.Main()
	if err != nil {
		return nil, "", err
	}
	entries, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, "", err
	}
	a := emptyArchive()
	a.base = &base{pkg, map[string]*zip.File{}}
	for _, entry := range entries.File {
		a.base.entries[strings.ToLower(entry.Name)] = entry
	}
	switch {
	case strings.Contains(strings.ToLower(contentType), "macroenabled"):
		return nil, "", errors.New("it can hold macros; save a copy without them")
	case !strings.Contains(contentType, family):
		return nil, "", errors.New("it is another kind of Office file")
	case slices.ContainsFunc(a.relationsOf(""), func(r relation) bool { return r.to == main && !strings.HasPrefix(r.kind, relationNS) }):
		return nil, "", errors.New("it is saved as Strict Open XML; save a copy in the ordinary format")
	case keep && pkg.Signed():
		return nil, "", errors.New("it has a digital signature, which a change would break")
	}
	if !keep {
		// Custom properties stay, as they hold the label that says how confidential the file is.
		a.unrelate("", func(r relation) bool {
			return r.to != main && !r.is("custom-properties") && !r.is("classificationlabels")
		})
	}
	// The record of an approval is not true of a file that is made from that one.
	a.unrelate(main, func(r relation) bool { return strings.HasSuffix(r.to, "/tieoutRecord.xml") })
	return a, main, a.err
}

func (b *base) relationsOf(from string) ([]relation, error) {
	resolved, err := b.Relationships(from)
	if err != nil || len(resolved) == 0 {
		return nil, err
	}
	content, err := b.Read(relationsPart(from))
	if err != nil {
		return nil, err
	}
	tree, err := xmltree.Parse(from, content, maxElements)
	if err != nil {
		return nil, err
	}
	parts := map[string]string{}
	for _, r := range resolved {
		if !r.External {
			parts[r.ID] = r.Target
		}
	}
	var relations []relation
	for n := range tree.Root().Children() {
		relations = append(relations, relation{n.Attr("", "Id"), n.Attr("", "Type"), n.Attr("", "Target"), parts[n.Attr("", "Id")]})
	}
	return relations, nil
}

// copy writes a part with the very bytes in which it is stored.
func (b *base) copy(w *zip.Writer, name string) error {
	entry := b.entries[strings.ToLower(name)]
	if entry == nil {
		return fmt.Errorf("its part %s is stored under an unusual name; save it again from Office", name)
	}
	return w.Copy(entry)
}

// root returns the outermost element of a part as it now stands, or none if there is no such part.
func (a *archive) root(name string) xmltree.Node {
	var content []byte
	var err error
	if i, added := a.index[strings.ToLower(name)]; added {
		content = []byte(a.parts[i].body)
	} else if name == "" || !a.has(name) {
		return xmltree.Node{}
	} else if content, err = a.base.Read(name); err != nil {
		a.fail(err)
		return xmltree.Node{}
	}
	tree, err := xmltree.Parse(name, content, maxElements)
	if err != nil {
		a.fail(fmt.Errorf("its part %s: %w", name, err))
		return xmltree.Node{}
	}
	return tree.Root()
}

// rebuilt returns an element as it is written, with each child as replace gives it, and then more.
func rebuilt(n xmltree.Node, replace func(child xmltree.Node) string, more string) string {
	if !n.Exists() { // its part could not be read, which the archive has noted
		return ""
	}
	var m markup
	start := string(n.StartTag())
	if len(n.EndTag()) == 0 {
		start = strings.TrimSuffix(start, "/>") + ">"
	}
	m.add(start)
	for child := range n.Children() {
		m.add(replace(child))
	}
	m.add(more + cmp.Or(string(n.EndTag()), "</"+n.Prefix()+n.Local()+">"))
	return m.String()
}

func asWritten(n xmltree.Node) string { return string(n.Markup()) }

// numberIn reads an attribute that holds a number, and divides it.
func numberIn(n xmltree.Node, space, attribute string, divisor float64) (float64, bool) {
	v, err := strconv.ParseFloat(n.Attr(space, attribute), 64)
	const largest = 1e10
	if err != nil || !(v > -largest && v < largest) {
		return 0, false
	}
	return v / divisor, true
}
