package settings

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// JSON is a document that may have comments and trailing commas. A path is the keys from its root.
type JSON struct {
	root hujson.Value
	// unit is one level of the document's indentation.
	unit string
}

// ParseJSON reads a document whose root is an object. An empty text is one too.
func ParseJSON(text string) (*JSON, error) {
	if strings.TrimSpace(text) == "" {
		text = "{}\n"
	}
	root, err := hujson.Parse([]byte(text))
	if err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	object, ok := root.Value.(*hujson.Object)
	if !ok {
		return nil, errors.New("it is not a JSON object")
	}
	j := &JSON{root, "  "}
	if len(object.Members) > 0 {
		j.unit = cmp.Or(indentOf(object.Members[0].Name.BeforeExtra), j.unit)
	}
	return j, nil
}

func (j *JSON) String() string { return j.root.String() }

// Get decodes the value at a path, and reports whether there is one of that type.
func (j *JSON) Get(path []string, into any) bool {
	value := j.find(path)
	return value != nil && decode(*value, into)
}

// Set makes the value at a path, and the objects above it.
func (j *JSON) Set(path []string, value any) error {
	if existing := j.find(path); existing != nil {
		if !equal(*existing, value) {
			existing.Value = j.render(value, len(path)).Value
		}
		return nil
	}
	above, key := path[:len(path)-1], path[len(path)-1]
	parent := j.find(above)
	if parent == nil || parent.Value.Kind() == 'n' {
		return j.Set(above, map[string]any{key: value})
	}
	object, ok := parent.Value.(*hujson.Object)
	if !ok {
		return fmt.Errorf("%q is not an object", strings.Join(above, "."))
	}
	member := hujson.ObjectMember{Name: hujson.Value{Value: hujson.String(key)}, Value: j.render(value, len(path))}
	member.Name.BeforeExtra, member.Value.BeforeExtra = j.openLine(&object.AfterExtra, len(path)), []byte(" ")
	if n := len(object.Members); n > 0 && object.Members[n-1].Value.AfterExtra != nil {
		member.Value.AfterExtra = []byte{} // the last has a comma
	}
	object.Members = append(object.Members, member)
	return nil
}

// Append adds an item to the list at a path, making the list if need be.
func (j *JSON) Append(path []string, item any) error {
	list := j.find(path)
	if list == nil || list.Value.Kind() == 'n' {
		return j.Set(path, []any{item})
	}
	array, ok := list.Value.(*hujson.Array)
	if !ok {
		return fmt.Errorf("%q is not a list", strings.Join(path, "."))
	}
	element := j.render(item, len(path)+1)
	element.BeforeExtra = j.openLine(&array.AfterExtra, len(path)+1)
	if n := len(array.Elements); n > 0 && array.Elements[n-1].AfterExtra != nil {
		element.AfterExtra = []byte{}
	}
	array.Elements = append(array.Elements, element)
	return nil
}

// Delete removes the value at a path, and each object and list above it that is then empty.
func (j *JSON) Delete(path []string) {
	above := path[:len(path)-1]
	parent := j.find(above)
	if parent == nil || j.find(path) == nil {
		return
	}
	at, left := indexIn(*parent, path[len(path)-1]), 0
	var closing *hujson.Extra
	switch holder := parent.Value.(type) {
	case *hujson.Object:
		closing = &holder.AfterExtra
		following := closing
		if at+1 < len(holder.Members) {
			following = &holder.Members[at+1].Name.BeforeExtra
		}
		keepComments(holder.Members[at].Name.BeforeExtra, following)
		if at > 0 && following == closing {
			endAs(&holder.Members[at-1].Value, holder.Members[at].Value, closing)
		}
		holder.Members = slices.Delete(holder.Members, at, at+1)
		left = len(holder.Members)
	case *hujson.Array:
		closing = &holder.AfterExtra
		following := closing
		if at+1 < len(holder.Elements) {
			following = &holder.Elements[at+1].BeforeExtra
		}
		keepComments(holder.Elements[at].BeforeExtra, following)
		if at > 0 && following == closing {
			endAs(&holder.Elements[at-1], holder.Elements[at], closing)
		}
		holder.Elements = slices.Delete(holder.Elements, at, at+1)
		left = len(holder.Elements)
	}
	if left == 0 && len(bytes.TrimSpace(*closing)) == 0 {
		if *closing = nil; len(above) > 0 {
			j.Delete(above)
		}
	}
}

// find follows a path. In a list, a key is an index.
func (j *JSON) find(path []string) *hujson.Value {
	value := &j.root
	for _, key := range path {
		at := indexIn(*value, key)
		if at < 0 {
			return nil
		}
		switch holder := value.Value.(type) {
		case *hujson.Object:
			value = &holder.Members[at].Value
		case *hujson.Array:
			value = &holder.Elements[at]
		}
	}
	return value
}

// indexIn returns the place of a key, or -1. Of two members with one name, programs read the last.
func indexIn(value hujson.Value, key string) int {
	switch holder := value.Value.(type) {
	case *hujson.Object:
		for i, member := range slices.Backward(holder.Members) {
			if member.Name.Value.(hujson.Literal).String() == key {
				return i
			}
		}
	case *hujson.Array:
		for i := range holder.Elements {
			if fmt.Sprint(i) == key {
				return i
			}
		}
	}
	return -1
}

// openLine returns the space before a new last item. Comments that stood before the closing bracket stay above it.
func (j *JSON) openLine(closing *hujson.Extra, depth int) hujson.Extra {
	comments := bytes.TrimRight(*closing, " \t\n")
	*closing = []byte("\n" + strings.Repeat(j.unit, depth-1))
	return []byte(string(comments) + "\n" + strings.Repeat(j.unit, depth))
}

// keepComments moves those before an item that is being removed to what follows it.
func keepComments(before hujson.Extra, following *hujson.Extra) {
	comments := string(bytes.TrimRight(before, " \t\n"))
	if comments != "" && !bytes.HasPrefix(*following, []byte("\n")) {
		comments += "\n"
	}
	*following = []byte(comments + string(*following))
}

// endAs gives the item that becomes the last a trailing comma only if the one that was last had one.
// The parser marks that comma by an AfterExtra that is not nil.
func endAs(last *hujson.Value, removed hujson.Value, closing *hujson.Extra) {
	if removed.AfterExtra != nil {
		last.AfterExtra = append(hujson.Extra{}, last.AfterExtra...)
		return
	}
	*closing, last.AfterExtra = slices.Concat(last.AfterExtra, *closing), nil
}

func indentOf(space hujson.Extra) string {
	line := space[bytes.LastIndexByte(space, '\n')+1:]
	if len(line) == len(space) || len(bytes.TrimSpace(line)) > 0 {
		return ""
	}
	return string(line)
}

func (j *JSON) render(value any, depth int) hujson.Value {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(strings.Repeat(j.unit, depth), j.unit)
	_ = encoder.Encode(value) // callers give plain data
	rendered, _ := hujson.Parse(bytes.TrimSpace(text.Bytes()))
	return rendered
}

func decode(value hujson.Value, into any) bool {
	value = value.Clone()
	value.Standardize()
	return json.Unmarshal(value.Pack(), into) == nil
}

func equal(existing hujson.Value, value any) bool {
	var have, want any
	encoded, _ := json.Marshal(value)
	return decode(existing, &have) && json.Unmarshal(encoded, &want) == nil && reflect.DeepEqual(have, want)
}
