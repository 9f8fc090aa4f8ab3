package report

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/tieout/tieout/internal/problem"
)

// element is a node of an XML report, without namespaces. A nil one is empty.
type element struct {
	name       string
	attributes []xml.Attr
	children   []*element
	text       []byte
}

func (e *element) attr(name string) string {
	if e != nil {
		for _, a := range e.attributes {
			if a.Name.Local == name {
				return a.Value
			}
		}
	}
	return ""
}

// count reads an attribute that holds a total; it is 0 if there is none.
func (e *element) count(name string) int {
	n, _ := strconv.Atoi(strings.TrimSpace(e.attr(name)))
	return n
}

// child follows a path of names, taking the first of each.
func (e *element) child(path ...string) *element {
	if e == nil || len(path) == 0 {
		return e
	}
	for _, c := range e.children {
		if c.name == path[0] {
			return c.child(path[1:]...)
		}
	}
	return nil
}

func (e *element) all() []*element {
	if e == nil {
		return nil
	}
	return e.children
}

func (e *element) content() string {
	if e == nil {
		return ""
	}
	return string(e.text)
}

func readerOf(root string) func(*Report, *element) {
	switch root {
	case "testsuites", "testsuite":
		return (*Report).readJUnit
	case "TestRun":
		return (*Report).readTRX
	case "test-run", "test-results":
		return (*Report).readNUnit
	}
	return nil
}

func readXML(text []byte) (r Report, err error) {
	roots, err := parseXML(legal(text))
	switch {
	case problem.Code(err) != "":
		return r, err
	case err != nil:
		return r, cutOff("%s", strings.TrimPrefix(err.Error(), "XML syntax error on "))
	case len(roots) == 0:
		return r, cutOff("it has no root element")
	}
	for _, root := range roots { // several, where reports were appended to one file
		readerOf(root.name)(&r, root)
	}
	return r, nil
}

func parseXML(text []byte) ([]*element, error) {
	decoder := xml.NewDecoder(bytes.NewReader(text))
	decoder.CharsetReader = func(_ string, alreadyUTF8 io.Reader) (io.Reader, error) { return alreadyUTF8, nil }
	document := &element{}
	open := []*element{document}
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return document.children, nil
		}
		if err != nil {
			return nil, err
		}
		parent := open[len(open)-1]
		switch token := token.(type) {
		case xml.Directive:
			if bytes.Contains(token, []byte("ENTITY")) {
				return nil, problem.New("unsafe_report", "it declares XML entities, which tieout does not expand").
					WithHint("import the report as the test runner wrote it")
			}
		case xml.StartElement:
			if parent == document && readerOf(token.Name.Local) == nil {
				if len(document.children) > 0 {
					return nil, errors.New("<" + token.Name.Local + "> follows the end of the report")
				}
				return nil, notAReport("it is XML, but its root <" + token.Name.Local + "> is not that of a test report")
			}
			if len(open) > maxDepth {
				return nil, errTooDeep
			}
			e := &element{name: token.Name.Local, attributes: token.Attr}
			parent.children, open = append(parent.children, e), append(open, e)
		case xml.EndElement:
			open = open[:len(open)-1]
		case xml.CharData:
			if len(parent.text) < 4*MaxMessage && (len(parent.text) > 0 || len(bytes.TrimSpace(token)) > 0) {
				parent.text = append(parent.text, token...)
			}
		}
	}
}

var characterReference = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`&#(?:x[0-9a-fA-F]+|[0-9]+);`) })

// legal replaces the characters that XML forbids and coloured output is full of, raw or as references.
func legal(text []byte) []byte {
	forbidden := func(r rune) bool {
		return r < ' ' && r != '\t' && r != '\n' && r != '\r' || r == 0xFFFE || r == 0xFFFF
	}
	text = bytes.Map(func(r rune) rune {
		if forbidden(r) {
			return '\uFFFD'
		}
		return r
	}, text)
	text = bytes.Replace(text, []byte(`<?xml version="1.1"`), []byte(`<?xml version="1.0"`), 1)
	return characterReference().ReplaceAllFunc(text, func(reference []byte) []byte {
		digits, base := string(reference[2:len(reference)-1]), 10
		if hex, isHex := strings.CutPrefix(digits, "x"); isHex {
			digits, base = hex, 16
		}
		if code, err := strconv.ParseInt(digits, base, 32); err != nil || forbidden(rune(code)) {
			return []byte("\uFFFD")
		}
		return reference
	})
}
