package spec

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/tailscale/hujson"
	"go.yaml.in/yaml/v3"
)

// The limits of a spec.
const (
	MaxSize   = 8 << 20
	maxValues = 1_000_000
	maxDepth  = 32
)

var errTooMuch = errors.New("it is nested too deeply, or holds more than a million values")

type valueKind uint8

const (
	null valueKind = iota
	text
	number
	boolean
	list
	object
)

func (k valueKind) String() string {
	return [...]string{"null", "text", "a number", "true or false", "a list", "an object"}[k]
}

// value is JSON or YAML with its keys in order and its numbers as they were typed.
type value struct {
	kind valueKind
	text string
	// keys are an object's, one for each item.
	keys  []string
	items []value
}

// reader counts values, since YAML's aliases can make a small text stand for a vast one.
type reader struct{ values int }

func (r *reader) admit(depth int) error {
	if r.values++; r.values > maxValues || depth > maxDepth {
		return errTooMuch
	}
	return nil
}

func readValue(source string) (value, error) {
	source = strings.TrimPrefix(source, "\uFEFF")
	start := strings.TrimSpace(source)
	if fenced, ok := strings.CutSuffix(start, "```"); ok && strings.HasPrefix(fenced, "```") { // as it is copied from a chat
		source = fenced[max(strings.IndexByte(fenced, '\n'), 0):]
		start = strings.TrimSpace(source)
	}
	if !strings.HasPrefix(start, "{") && !strings.HasPrefix(start, "//") {
		return readYAML(source)
	}
	v, err := readJSON([]byte(source))
	if err == nil || errors.Is(err, errTooMuch) {
		return v, err
	}
	if strings.Count(source, "[")+strings.Count(source, "{") > maxValues/10 { // hujson recurses without a limit
		return v, err
	}
	// People leave comments and last commas in JSON.
	standard, err := hujson.Standardize([]byte(source + "\n"))
	if err != nil {
		return v, fmt.Errorf("it is not valid JSON: %s", strings.TrimPrefix(err.Error(), "hujson: "))
	}
	return readJSON(standard)
}

func readJSON(data []byte) (value, error) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	v, err := new(reader).json(decoder, 0)
	if err != nil {
		return v, err
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return v, errors.New("something follows its closing brace")
	}
	return v, nil
}

func (r *reader) json(decoder *json.Decoder, depth int) (v value, err error) {
	if err := r.admit(depth); err != nil {
		return v, err
	}
	token, err := decoder.Token()
	switch token := token.(type) {
	case string:
		return value{kind: text, text: token}, nil
	case json.Number:
		return value{kind: number, text: token.String()}, nil
	case bool:
		return value{kind: boolean, text: fmt.Sprint(token)}, nil
	case json.Delim:
		if v.kind = list; token == '{' {
			v.kind = object
		}
		for decoder.More() {
			if v.kind == object {
				key, err := decoder.Token()
				if err != nil {
					return v, err
				}
				v.keys = append(v.keys, fmt.Sprint(key))
			}
			item, err := r.json(decoder, depth+1)
			if err != nil {
				return v, err
			}
			v.items = append(v.items, item)
		}
		_, err = decoder.Token()
	}
	return v, err
}

func readYAML(source string) (value, error) {
	// The parser builds its whole tree, at about 500 bytes a value, before any can be counted.
	if strings.Count(source, ",")+strings.Count(source, "\n")+strings.Count(source, "[")+strings.Count(source, "- ") > maxValues {
		return value{}, errTooMuch
	}
	var documents [2]yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(source))
	for i := range documents {
		if err := decoder.Decode(&documents[i]); err != nil && !errors.Is(err, io.EOF) {
			return value{}, fmt.Errorf("it is not valid YAML: %s; %s", strings.TrimPrefix(err.Error(), "yaml: "), likelyCause(source))
		}
	}
	if more := documents[1].Content; len(more) > 0 && more[0].ShortTag() != "!!null" {
		return value{}, errors.New("it holds several YAML documents; list the files under files")
	}
	if len(documents[0].Content) == 0 {
		return value{}, errors.New("it is empty")
	}
	return new(reader).yaml(documents[0].Content[0], 0)
}

func likelyCause(source string) string {
	switch {
	case strings.Contains(source, "\n\t"):
		return "indent it with spaces, not tabs"
	case strings.Contains(source, ":\u00A0"), strings.Contains(source, "\n\u00A0"):
		return "it has no-break spaces, as text copied from a web page does; replace them with plain ones"
	}
	return "text that starts with { or holds a colon needs quotes"
}

func (r *reader) yaml(n *yaml.Node, depth int) (v value, err error) {
	if err := r.admit(depth); err != nil {
		return v, err
	}
	switch n.Kind {
	case yaml.AliasNode:
		if len(n.Alias.Value) > 0 {
			r.values += len(n.Alias.Value) / 16 // a long text costs as much as many short ones
		}
		return r.yaml(n.Alias, depth+1)
	case yaml.ScalarNode:
		kind, special := map[string]valueKind{"!!null": null, "!!int": number, "!!float": number, "!!bool": boolean}[n.ShortTag()]
		if !special {
			kind = text
		}
		return value{kind: kind, text: n.Value}, nil
	case yaml.MappingNode:
		v.kind = object
	default:
		v.kind = list
	}
	for i, child := range n.Content {
		if v.kind == object && i%2 == 0 {
			v.keys = append(v.keys, child.Value)
			continue
		}
		item, err := r.yaml(child, depth+1)
		if err != nil {
			return v, err
		}
		v.items = append(v.items, item)
	}
	return v, nil
}

// plain returns v as encoding/json would take it.
func (v value) plain() any {
	switch v.kind {
	case null:
		return nil
	case boolean:
		return strings.EqualFold(v.text, "true")
	case list:
		items := make([]any, len(v.items))
		for i, item := range v.items {
			items[i] = item.plain()
		}
		return items
	case object:
		fields := map[string]any{}
		for i, item := range v.items {
			fields[v.keys[i]] = item.plain()
		}
		return fields
	}
	if v.kind == number && json.Valid([]byte(v.text)) {
		return json.Number(v.text)
	}
	return v.text
}
