package opc

import (
	"path"
	"strings"

	"github.com/tieout/tieout/internal/office/xmlscan"
)

// Relationship is a reference from a part, or from the package, to another part or to the outside.
type Relationship struct {
	ID string
	// Type is the last segment of the type's URI, such as "slide", which Strict
	// and Transitional files have in common.
	Type string
	// Target is a part's name as the zip spells it. The part may be missing.
	// For an External relationship it is the address as written.
	Target string
	// External marks a target that is not a part: a file, a web page or a bookmark.
	External bool
}

// Relationships returns those of a part, or of the package if part is "", in
// the order in which they are stored. A part need not have any.
func (p *Package) Relationships(part string) ([]Relationship, error) {
	list := RelationshipsPart(part)
	if !p.Has(list) {
		return nil, nil
	}
	var found []Relationship
	err := p.eachElement(list, func(s *xmlscan.Scanner) {
		if string(s.Local()) != "Relationship" || len(found) > maxRelationships {
			return
		}
		r := Relationship{ID: s.AttrString("", "Id"), Type: path.Base(s.AttrString("", "Type")), Target: s.AttrString("", "Target")}
		r.External = strings.EqualFold(s.AttrString("", "TargetMode"), "External") || r.Target == "" || r.Target[0] == '#'
		if !r.External {
			r.Target = p.resolve(part, r.Target)
		}
		found = append(found, r)
	})
	if err != nil {
		return nil, err
	}
	if len(found) > maxRelationships {
		return nil, TooLarge("the part %s lists more than %d relationships", list, maxRelationships)
	}
	return found, nil
}

// RelationshipsPart returns the name of the part that lists the relationships of another.
func RelationshipsPart(part string) string {
	folder, name := path.Split(cleanName(part))
	return folder + "_rels/" + name + ".rels"
}

func (p *Package) resolve(source, target string) string {
	target, _, _ = strings.Cut(strings.ReplaceAll(target, `\`, "/"), "#")
	if !strings.HasPrefix(target, "/") {
		target = path.Join("/", path.Dir(cleanName(source)), target)
	}
	name := cleanName(path.Clean(target))
	if e := p.find(name); e != nil {
		return e.name
	}
	// No part has so long a name, and callers may look it up many times.
	return name[:min(len(name), maxName+1)]
}
