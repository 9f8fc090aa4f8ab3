package opc

import "github.com/tieout/tieout/internal/office/xmlscan"

// HasProperty reports whether a file has a custom property of some name. One that cannot be opened has none.
func HasProperty(data []byte, name string) bool {
	pkg, err := Open(data)
	return err == nil && pkg.HasProperty(name)
}

// HasProperty reports whether the package has a custom property of some name.
func (p *Package) HasProperty(name string) bool {
	relationships, err := p.Relationships("")
	if err != nil {
		return false
	}
	for _, r := range relationships {
		if r.Type == "custom-properties" || r.Type == "customProperties" { // Transitional, Strict
			return p.namesProperty(r.Target, name)
		}
	}
	return false
}

func (p *Package) namesProperty(part, name string) bool {
	const sizeLimit = 1 << 20
	if p.Size(part) > sizeLimit {
		return false
	}
	data, err := p.Read(part)
	if err != nil {
		return false
	}
	properties, _, err := xmlscan.Decode(data)
	if err != nil {
		return false
	}
	for s := xmlscan.New(properties); s.Next(); {
		if s.Kind() == xmlscan.Start && s.AttrString("", "name") == name {
			return true
		}
	}
	return false
}
