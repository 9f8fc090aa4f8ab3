package xlsx

import (
	"bytes"

	"github.com/tieout/tieout/internal/office/xmlscan"
)

// rawCell is a c element, decoded but not yet understood. Its slices are only
// good until the next cell is read.
type rawCell struct {
	cellFields
	buffer []byte // what the fields point into, after read
}

type cellFields struct {
	address, style, kind []byte // the r, s and t attributes
	value, inline        []byte
	formula              []byte
	// These are the t, ref and si attributes of the formula.
	formulaKind, formulaArea, formulaID []byte

	hasValue, hasInline, hasFormula bool
}

// read takes the cell from a Scanner, which it moves from Start to End.
func (c *rawCell) read(s *xmlscan.Scanner) {
	c.cellFields, c.buffer = cellFields{}, c.buffer[:0]
	attribute := func(name string) []byte {
		value, _ := s.Attr("", name)
		return c.hold(append(c.buffer, value...))
	}
	c.address, c.style, c.kind = attribute("r"), attribute("s"), attribute("t")
	for depth := s.Depth(); s.Child(depth); {
		switch string(name(s)) {
		case "v":
			c.value, c.hasValue = c.hold(s.AppendContent(c.buffer)), true
		case "is":
			c.inline, c.hasInline = c.hold(appendRichText(c.buffer, s)), true
		case "f":
			c.formulaKind, c.formulaArea, c.formulaID = attribute("t"), attribute("ref"), attribute("si")
			c.formula, c.hasFormula = c.hold(s.AppendContent(c.buffer)), true
		}
	}
}

// hold takes the buffer after something was appended, and returns that something.
func (c *rawCell) hold(grown []byte) []byte {
	added := grown[len(c.buffer):]
	c.buffer = grown
	return added
}

// match takes the cell from the start of xml if it is spelled as Excel and the
// common libraries spell it, and returns its length. Otherwise it returns 0,
// and read must decide. Nearly all of a workbook's bytes pass through here.
func (c *rawCell) match(xml []byte) int {
	if !startsWith(xml, 0, "<c") {
		return 0
	}
	c.cellFields = cellFields{}
	i := 2
	if startsWith(xml, i, ` r="`) {
		c.address, i = matchValue(xml, i, len(` r="`))
	}
	if startsWith(xml, i, ` s="`) {
		c.style, i = matchValue(xml, i, len(` s="`))
	}
	if startsWith(xml, i, ` t="`) {
		c.kind, i = matchValue(xml, i, len(` t="`))
	}
	if !startsWith(xml, i, ">") {
		return matchEmptyEnd(xml, i)
	}
	i++
	if startsWith(xml, i, "<f") {
		if i = c.matchFormula(xml, i+len("<f")); i == 0 {
			return 0
		}
	}
	switch {
	case startsWith(xml, i, "<v>"):
		end := plainEnd(xml, i+len("<v>"))
		if !startsWith(xml, end, "</v></c>") {
			return 0
		}
		c.value, c.hasValue = xml[i+len("<v>"):end], true
		return end + len("</v></c>")
	case startsWith(xml, i, "<is><t>"):
		end := plainEnd(xml, i+len("<is><t>"))
		if !startsWith(xml, end, "</t></is></c>") {
			return 0
		}
		c.inline, c.hasInline = xml[i+len("<is><t>"):end], true
		return end + len("</t></is></c>")
	}
	return 0
}

// matchFormula reads an f element from after its name, and returns its end or 0.
func (c *rawCell) matchFormula(xml []byte, i int) int {
	c.hasFormula = true
	attribute := func(opening string) (value []byte) {
		if startsWith(xml, i, opening) {
			value, i = matchValue(xml, i, len(opening))
		}
		return value
	}
	c.formulaKind, c.formulaArea, c.formulaID = attribute(` t="`), attribute(` ref="`), attribute(` si="`)
	if !startsWith(xml, i, ">") {
		return matchEmptyEnd(xml, i)
	}
	end := plainEnd(xml, i+1)
	if !startsWith(xml, end, "</f>") {
		return 0
	}
	c.formula = xml[i+1 : end]
	return end + len("</f>")
}

// matchEmptyEnd returns where a self-closing tag ends, if it does so at i, or 0.
func matchEmptyEnd(xml []byte, i int) int {
	switch {
	case startsWith(xml, i, "/>"):
		return i + 2
	case startsWith(xml, i, " />"):
		return i + 3
	}
	return 0
}

// matchValue reads the value of the attribute at i if it is letters, digits and
// colons. If not, it returns i, where the caller will find no end of the tag.
func matchValue(xml []byte, i, opening int) (value []byte, next int) {
	start := i + opening
	for end := start; end < len(xml); end++ {
		if c := xml[end]; c == '"' {
			return xml[start:end], end + 1
		} else if c < '0' || c == '<' {
			break
		}
	}
	return nil, i
}

// plainEnd returns where the text at i stops being plain: at markup, or at
// something that needs decoding.
func plainEnd(xml []byte, i int) int {
	for i < len(xml) && xml[i] != '<' && xml[i] != '&' && xml[i] != '\r' {
		i++
	}
	return i
}

func startsWith(xml []byte, i int, prefix string) bool {
	return len(xml)-i >= len(prefix) && string(xml[i:i+len(prefix)]) == prefix
}

// trim removes the white space that a pretty-printer leaves round a value.
func trim(value []byte) []byte {
	if len(value) > 0 && value[0] > ' ' && value[len(value)-1] > ' ' {
		return value
	}
	return bytes.TrimSpace(value)
}
