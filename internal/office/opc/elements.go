package opc

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
)

// eachElement calls visit with the local name and the attributes of each element of a part.
func (p *Package) eachElement(part string, visit func(name string, attr func(string) string)) error {
	if p.Size(part) > maxIndexSize {
		return tooLarge("the part %s unpacks to over %d MB", part, maxIndexSize>>20)
	}
	content, err := p.Read(part)
	if err != nil {
		return err
	}
	for d := xml.NewDecoder(bytes.NewReader(content)); ; {
		token, err := d.Token()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return Damaged("the part %s cannot be read: %v", part, err)
		}
		if start, ok := token.(xml.StartElement); ok {
			visit(start.Name.Local, func(name string) string {
				for _, a := range start.Attr {
					if a.Name.Local == name {
						return a.Value
					}
				}
				return ""
			})
		}
	}
}
