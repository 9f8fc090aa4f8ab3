package web

import (
	"encoding"
	"encoding/json"
	"path"
	"reflect"
	"slices"
	"strings"
	"time"
	"unicode"
)

// schemas turns Go types into JSON Schemas by the rules of encoding/json. The
// libraries for this call the fields of an embedded pointer required, or lose
// the null of a pointer to a struct, and the client's types depend on both.
type schemas map[reflect.Type]object

// shaped is a type that writes its own JSON, and names a type whose plain JSON is the same.
type shaped interface{ JSONShape() reflect.Type }

func (s schemas) of(t reflect.Type) object {
	switch value := reflect.Zero(t).Interface(); {
	case t.Kind() == reflect.Pointer:
		return s.of(t.Elem())
	case t == reflect.TypeFor[time.Time]():
		return object{"type": "string", "format": "date-time"}
	case t.Implements(reflect.TypeFor[shaped]()):
		return s.of(value.(shaped).JSONShape())
	case t.Implements(reflect.TypeFor[json.Marshaler]()):
		return object{}
	case t.Implements(reflect.TypeFor[encoding.TextMarshaler]()):
		return object{"type": "string"}
	}
	switch t.Kind() {
	case reflect.Bool:
		return object{"type": "boolean"}
	case reflect.String:
		return object{"type": "string"}
	case reflect.Float32, reflect.Float64:
		return object{"type": "number"}
	case reflect.Interface:
		return object{}
	case reflect.Map:
		return object{"type": []string{"object", "null"}, "additionalProperties": s.of(t.Elem())}
	case reflect.Slice, reflect.Array:
		if t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Uint8 {
			return object{"type": "string", "contentEncoding": "base64"}
		}
		return object{"type": "array", "items": s.of(t.Elem())}
	case reflect.Struct:
		if t.Name() == "" {
			return s.ofStruct(t)
		}
		if _, seen := s[t]; !seen {
			s[t] = nil // a type may hold itself
			s[t] = s.ofStruct(t)
		}
		return object{"$ref": "#/components/schemas/" + nameOf(t)}
	default:
		return object{"type": "integer"}
	}
}

func (s schemas) ofStruct(t reflect.Type) object {
	properties, required := object{}, []string{}
	s.addFields(t, properties, &required, false)
	slices.Sort(required)
	return object{"type": "object", "properties": properties, "required": required}
}

// addFields takes embedded structs last, since a struct's own fields hide theirs.
func (s schemas) addFields(t reflect.Type, properties object, required *[]string, mayBeAbsent bool) {
	var embedded []reflect.Type
	for field := range t.Fields() {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		isPointer := field.Type.Kind() == reflect.Pointer
		if field.Anonymous && name == "" && (isPointer || field.Type.Kind() == reflect.Struct) {
			embedded = append(embedded, field.Type)
			continue
		}
		if name == "" {
			name = field.Name
		}
		if name == "-" || !field.IsExported() || properties[name] != nil {
			continue
		}
		omitted := strings.Contains(options, "omit")
		if properties[name] = s.of(field.Type); isPointer && !omitted {
			properties[name] = object{"anyOf": []any{properties[name], object{"type": "null"}}}
		}
		if !omitted && !mayBeAbsent {
			*required = append(*required, name)
		}
	}
	for _, inner := range embedded {
		if inner.Kind() == reflect.Pointer {
			s.addFields(inner.Elem(), properties, required, true)
		} else {
			s.addFields(inner, properties, required, mayBeAbsent)
		}
	}
}

func (s schemas) named() map[string]object {
	named := map[string]object{}
	for t, schema := range s {
		named[nameOf(t)] = schema
	}
	return named
}

// nameOf calls ops.Figure "Figure", and refresh.Change "RefreshChange".
func nameOf(t reflect.Type) string {
	name := t.Name()
	if pkg := path.Base(t.PkgPath()); pkg != "ops" {
		name = pkg + " " + name
	}
	words := strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	for i, word := range words {
		words[i] = strings.ToUpper(word[:1]) + word[1:]
	}
	return strings.Join(words, "")
}
