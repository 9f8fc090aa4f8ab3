package spec

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
)

type node = map[string]any

// Schema returns the JSON Schema of a spec. It describes the shape alone:
// whether the facts hold is known only in a project.
func Schema() json.RawMessage {
	definitions := node{}
	root := objectSchema(reflect.TypeFor[Spec](), definitions)
	root["$schema"], root["title"], root["$defs"] = "https://json-schema.org/draft/2020-12/schema", "A spec for tieout create", definitions
	encoded, _ := json.MarshalIndent(root, "", "  ") // maps of plain values always encode
	return append(encoded, '\n')
}

func schemaOf(t reflect.Type, definitions node) node {
	switch {
	case t == reflect.TypeFor[json.RawMessage]():
		return node{}
	case t == reflect.TypeFor[Facts]():
		return node{"type": []string{"object", "array"}, "additionalProperties": schemaOf(t.Elem(), definitions), "items": schemaOf(t.Elem(), definitions)}
	case t == reflect.TypeFor[Text]():
		return node{"anyOf": []node{schemaOf(t.Elem(), definitions), {"type": "array", "items": schemaOf(t.Elem(), definitions)}}}
	}
	switch t.Kind() {
	case reflect.Pointer:
		return schemaOf(t.Elem(), definitions)
	case reflect.Slice:
		return node{"type": "array", "items": schemaOf(t.Elem(), definitions)}
	case reflect.Struct:
		if definitions[t.Name()] == nil {
			definitions[t.Name()] = node{} // a block may hold blocks
			definitions[t.Name()] = objectSchema(t, definitions)
		}
		return node{"$ref": "#/$defs/" + t.Name()}
	case reflect.Bool:
		return node{"type": "boolean"}
	case reflect.Int:
		return node{"type": "integer"}
	case reflect.Float64:
		return node{"type": "number"}
	}
	return node{"type": []string{"string", "number", "null"}} // a year may be typed as a number
}

func objectSchema(t reflect.Type, definitions node) node {
	properties := node{}
	schema := node{"type": "object", "properties": properties, "additionalProperties": false}
	fields := fieldsOf(t)
	var required []string
	for _, f := range fields {
		property, help := schemaOf(f.Type, definitions), f.Tag.Get("help")
		if len(f.enum) > 0 {
			property = node{"enum": f.enum}
		}
		if len(f.types) > 0 {
			help = strings.TrimSpace("For " + strings.Join(f.types, ", ") + ". " + help)
		}
		if help != "" {
			property["description"] = help
		}
		properties[f.names[0]] = property
		for _, other := range f.names[1:] {
			alias := schemaOf(f.Type, definitions)
			alias["description"], properties[other] = "Another name for "+f.names[0]+".", alias
		}
		if f.required && len(f.names) == 1 {
			required = append(required, f.names[0])
		}
	}
	if required != nil {
		schema["required"] = required
	}
	if short := slices.IndexFunc(fields, func(f field) bool { return f.short }); short >= 0 {
		return node{"anyOf": []node{schemaOf(fields[short].Type, definitions), schema}}
	}
	return schema
}
