package tools

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// Schema is the part of JSON Schema that every model's API accepts: one type to
// a value, and no references. The usual generators write more than that.
type Schema struct {
	Type        string            `json:"type"`
	Description string            `json:"description,omitempty"`
	Enum        []string          `json:"enum,omitempty"`
	Items       *Schema           `json:"items,omitempty"`
	Properties  map[string]Schema `json:"properties,omitzero"`
	Required    []string          `json:"required,omitempty"`
}

// schemaOf describes a struct by its tags. `json` names an argument, which is
// required unless it may be omitted; `help` describes it; `enum` lists its values, with commas between.
func schemaOf[In any]() Schema { return schemaFor(reflect.TypeFor[In]()) }

func schemaFor(t reflect.Type) Schema {
	switch kind := t.Kind(); {
	case t == reflect.TypeFor[json.RawMessage](), kind == reflect.Map:
		return Schema{Type: "object"}
	case kind == reflect.Pointer:
		return schemaFor(t.Elem())
	case kind == reflect.Slice:
		return Schema{Type: "array", Items: new(schemaFor(t.Elem()))}
	case kind == reflect.Struct:
		return objectFor(t)
	case kind == reflect.Bool:
		return Schema{Type: "boolean"}
	case kind == reflect.Int, kind == reflect.Int64:
		return Schema{Type: "integer"}
	case kind == reflect.Float64:
		return Schema{Type: "number"}
	}
	return Schema{Type: "string"}
}

func objectFor(t reflect.Type) Schema {
	object := Schema{Type: "object", Properties: map[string]Schema{}}
	for _, field := range reflect.VisibleFields(t) {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "" || name == "-" {
			continue
		}
		property := schemaFor(field.Type)
		property.Description = field.Tag.Get("help")
		if values := field.Tag.Get("enum"); values != "" {
			property.Enum = strings.Split(values, ",")
		}
		object.Properties[name] = property
		if !strings.Contains(options, "omit") {
			object.Required = append(object.Required, name)
		}
	}
	return object
}

// summary lists an object's properties, for a refusal.
func (s Schema) summary() string {
	if len(s.Properties) == 0 {
		return "no arguments"
	}
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
		kind := s.Properties[name].Type
		if items := s.Properties[name].Items; items != nil && len(items.Properties) > 0 {
			kind += " of {" + items.summary() + "}"
		} else if items != nil {
			kind += " of " + items.Type
		}
		if slices.Contains(s.Required, name) {
			kind += ", required"
		}
		parts = append(parts, name+" ("+kind+")")
	}
	return strings.Join(parts, ", ")
}
