package wire

import (
	"bytes"
	"encoding/json"
	"io"
	"maps"
	"slices"
	"strings"
)

// Fields is a JSON object being read. Each method returns a zero value on a fault, and Err returns the first fault, so
// a handler reads all that it wants and then checks once. Null counts as absent, except to Has.
type Fields struct {
	values map[string]json.RawMessage
	fault  *error
}

// Fields reads the body. An empty one is an empty object.
func (r *Request) Fields() *Fields {
	data, err := io.ReadAll(r.Body)
	f := ParseFields(data)
	if err != nil {
		*f.fault = err
	}
	return f
}

// ParseFields reads a JSON object.
func ParseFields(data []byte) *Fields {
	f := &Fields{fault: new(error)}
	switch {
	case len(bytes.TrimSpace(data)) == 0:
	case !json.Valid(data):
		f.Fail(BadRequest("invalid_json", ""))
	case json.Unmarshal(data, &f.values) != nil || f.values == nil:
		f.Fail(BadRequest("invalid_body", "the body must be a JSON object"))
	}
	return f
}

// Err returns the first fault.
func (f *Fields) Err() error { return *f.fault }

// Fail records a fault, unless there is one already.
func (f *Fields) Fail(err error) {
	if *f.fault == nil {
		*f.fault = err
	}
}

// Invalid records that a field has a value that it may not have.
func (f *Fields) Invalid(key string) { f.Fail(BadRequest("invalid_field", key)) }

// Keys lists the keys in order.
func (f *Fields) Keys() []string { return slices.Sorted(maps.Keys(f.values)) }

// Only refuses every other key.
func (f *Fields) Only(keys ...string) {
	for _, key := range f.Keys() {
		if !slices.Contains(keys, key) {
			f.Fail(BadRequest("unknown_field", key))
		}
	}
}

// Has reports whether a key is there, even as null.
func (f *Fields) Has(key string) bool { return f.values[key] != nil }

// Given reports whether a key is there and not null.
func (f *Fields) Given(key string) bool { return f.Has(key) && string(f.values[key]) != "null" }

// Raw returns a value as it was sent, or nil.
func (f *Fields) Raw(key string) json.RawMessage { return f.values[key] }

// Optional returns a field of any type, or nil if it is not given.
func Optional[T any](f *Fields, key string) *T {
	if !f.Given(key) {
		return nil
	}
	value := new(T)
	if json.Unmarshal(f.values[key], value) != nil {
		f.Invalid(key)
		return nil
	}
	return value
}

// Or returns a field of any type, or unset if it is not given.
func Or[T any](f *Fields, key string, unset T) T {
	if value := Optional[T](f, key); value != nil {
		return *value
	}
	return unset
}

// Required returns a field of any type that must be given.
func Required[T any](f *Fields, key string) (value T) {
	if !f.Given(key) {
		f.Fail(BadRequest("missing_field", key))
	}
	return Or(f, key, value)
}

// Text returns a text that must be given and not be blank, without its outer space.
func (f *Fields) Text(key string) string {
	text := strings.TrimSpace(Required[string](f, key))
	if text == "" {
		f.Invalid(key)
	}
	return text
}

// Texts returns a list, if it is given, of texts that must not be blank.
func (f *Fields) Texts(key string) []string {
	texts := Or[[]string](f, key, nil)
	for i := range texts {
		if texts[i] = strings.TrimSpace(texts[i]); texts[i] == "" {
			f.Invalid(key)
		}
	}
	return texts
}

// Object returns an object that must be given. Its faults are f's.
func (f *Fields) Object(key string) *Fields {
	return &Fields{Required[map[string]json.RawMessage](f, key), f.fault}
}
