package scene

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/tailscale/hujson"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/say"
)

// carried are the members of a file that are in [Page.Carried].
var carried = []string{"theme", "facts", "cache"}

const parseHint = "correct the file there; if it is another program's, list it under ignore in tieout.toml"

// file is a page with the text that it was read from.
type file struct {
	Page
	json     []byte
	encoding encoding.Encoding
	// texts are by node: where its text is in json, quotes included.
	texts map[int][2]int
}

// Parse reads a page. Its error has the code bad_page or too_large, and gives the line and column.
func Parse(data []byte) (Page, error) {
	f, err := parse(data)
	if err != nil {
		return Page{}, err
	}
	return f.Page, nil
}

// Sniff reports whether data starts as a JSON object does, and as no Office or RTF file can.
func Sniff(data []byte) bool {
	const blank = "\x00 \t\r\n"
	rest, isObject := bytes.CutPrefix(bytes.TrimLeft(data, "\ufeff\xff"+blank), []byte("{"))
	return isObject && bytes.HasPrefix(bytes.TrimLeft(rest, blank), []byte(`"`))
}

// encodingOf goes by the byte order mark that Notepad or PowerShell may have written.
func encodingOf(data []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(data, []byte("\xef\xbb\xbf")):
		return unicode.UTF8BOM
	case bytes.HasPrefix(data, []byte("\xff\xfe")):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(data, []byte("\xfe\xff")):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	return encoding.Nop
}

func parse(data []byte) (f *file, err error) {
	if len(data) > MaxSize {
		return nil, problem.New("too_large", "it is larger than %d MB, which is the most that a page may be", MaxSize>>20)
	}
	f = &file{Page: Page{Nodes: []Node{}}, encoding: encodingOf(data), texts: map[int][2]int{}}
	if f.json, err = f.encoding.NewDecoder().Bytes(data); err != nil {
		return nil, f.fault(0, "it is not text")
	}
	for at := 0; at < len(f.json); {
		r, size := utf8.DecodeRune(f.json[at:])
		if r == utf8.RuneError && size == 1 {
			return nil, f.fault(at, "it is not UTF-8 text").WithHint("save it again as UTF-8")
		}
		at += size
	}
	// encoding/json bounds the depth, and hujson then says where each value is.
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(f.json, new(json.RawMessage))); ok {
		return nil, f.fault(max(int(syntax.Offset)-1, 0), "it is not valid JSON: %v", syntax)
	}
	root, err := hujson.Parse(f.json)
	if err != nil {
		return nil, f.fault(0, "it is not valid JSON: %v", err)
	}
	return f, f.readPage(root)
}

func (f *file) fault(offset int, format string, args ...any) *problem.Error {
	before := f.json[:min(offset, len(f.json))]
	line, column := bytes.Count(before, []byte("\n"))+1, utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:])+1
	return problem.New("bad_page", "line %d, column %d: %s", line, column, fmt.Sprintf(format, args...)).WithHint(parseHint)
}

// object is a JSON object's members by name.
type object struct {
	start   int
	members map[string]hujson.Value
}

func (f *file) object(v hujson.Value, what string) (object, error) {
	o := object{v.StartOffset, map[string]hujson.Value{}}
	listed, ok := v.Value.(*hujson.Object)
	if !ok {
		return o, f.fault(o.start, "%s must be an object in { }", what)
	}
	for _, m := range listed.Members {
		name := m.Name.Value.(hujson.Literal).String()
		if _, twice := o.members[name]; twice {
			return o, f.fault(m.Name.StartOffset, "%s has %q twice", what, say.Clip(name, 40))
		}
		o.members[name] = m.Value
	}
	return o, nil
}

func (f *file) raw(v hujson.Value) []byte { return f.json[v.StartOffset:v.EndOffset] }

func (f *file) fields(o object) Fields {
	fields := make(Fields, len(o.members))
	for name, v := range o.members {
		var value any
		if json.Unmarshal(f.raw(v), &value) != nil {
			value = struct{}{} // a number too large to hold, which no field accepts
		}
		fields[name] = value
	}
	return fields
}

// faultIn places a FieldError at its member, or else at the object that lacks it.
func (f *file) faultIn(o object, what string, err error) error {
	at := o.start
	if wrong, ok := errors.AsType[FieldError](err); ok {
		at = max(at, o.members[wrong.Field].StartOffset)
	}
	return f.fault(at, "%s: %v", what, err)
}

func (f *file) readPage(root hujson.Value) error {
	top, err := f.object(root, "a page")
	if err != nil {
		return err
	}
	needed := []string{"version", "canvas", "nodes"}
	for _, name := range needed {
		if _, has := top.members[name]; !has {
			return f.fault(top.start, "%q is missing: a page has a version, a canvas and nodes", name)
		}
	}
	if version := top.members["version"]; !slices.Contains([]string{"1", "1.0"}, string(f.raw(version))) {
		return f.fault(version.StartOffset, "version must be 1")
	}
	for _, m := range root.Value.(*hujson.Object).Members {
		switch name := m.Name.Value.(hujson.Literal).String(); {
		case slices.Contains(carried, name):
			if f.Carried == nil {
				f.Carried = map[string]json.RawMessage{}
			}
			f.Carried[name] = encode(json.RawMessage(f.raw(m.Value)))
		case !slices.Contains(needed, name):
			return f.fault(m.Name.StartOffset, "a page has no %q", say.Clip(name, 40))
		}
	}
	canvas, err := f.object(top.members["canvas"], "canvas")
	if err != nil {
		return err
	}
	if f.Canvas, err = f.Canvas.With(f.fields(canvas)); err != nil {
		return f.faultIn(canvas, "canvas", err)
	}
	return f.readNodes(top.members["nodes"])
}

func (f *file) readNodes(v hujson.Value) error {
	list, ok := v.Value.(*hujson.Array)
	if !ok {
		return f.fault(v.StartOffset, "nodes must be a list in [ ]")
	}
	if len(list.Elements) > MaxNodes {
		return problem.New("too_large", "it has %s, and a page may have %s", say.Count(len(list.Elements), "node"), say.Count(MaxNodes, "node"))
	}
	seen := map[string]int{}
	for i, element := range list.Elements {
		what := fmt.Sprintf("nodes[%d]", i)
		o, err := f.object(element, what)
		if err != nil {
			return err
		}
		n, err := NodeOf(f.fields(o))
		if first, twice := seen[n.ID]; twice {
			err = FieldError{"id", fmt.Errorf("nodes[%d] has that id too", first)}
		}
		if isID(n.ID) {
			what += " (" + n.ID + ")"
		}
		if err != nil {
			return f.faultIn(o, what, err)
		}
		if text, has := o.members["text"]; has {
			f.texts[i] = [2]int{text.StartOffset, text.EndOffset}
		}
		f.Nodes, seen[n.ID] = append(f.Nodes, n), i
	}
	return nil
}
