package spec

import (
	"cmp"
	"encoding/json"
	"errors"
	"math"
	"path"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// maxText is the longest text, in characters. It is what a cell can hold.
const maxText = 32767

// Parse reads JSON or YAML, and returns as much of its files as makes sense. What does not is added to faults.
func Parse(source string, faults *Faults) []File {
	if len(source) > MaxSize {
		faults.Add(TooLarge, "", "it is larger than %d MB", MaxSize>>20)
		return nil
	}
	v, err := readValue(source)
	if err != nil {
		code := BadSpec
		if errors.Is(err, errTooMuch) {
			code = TooLarge
		}
		faults.Add(code, "", "%v", err)
		return nil
	}
	var s Spec
	d := decoder{faults, map[reflect.Type][]field{}}
	if d.decode(v, reflect.ValueOf(&s).Elem(), ""); v.kind != object {
		return nil
	}
	if s.Version > 1 || s.Version < 0 {
		faults.AddLike(BadSpec, "version", `"version": 1`, "this tieout reads version 1, not %d", s.Version)
	}
	files := s.files(faults)
	for i := range files {
		files[i].settle(faults)
	}
	return files
}

// files gives each file what the spec says once for all.
func (s Spec) files(faults *Faults) []File {
	if len(s.Files) == 0 {
		return []File{s.File}
	}
	shared := File{Facts: s.Facts, NotFigures: s.NotFigures, Theme: s.Theme, Footer: s.Footer, SourceNotes: s.SourceNotes, Revise: s.Revise}
	if !reflect.DeepEqual(s.File, shared) {
		faults.Add(BadSpec, "files", "beside files there can be only facts, not_figures, theme, footer, source_notes and revise; put the rest in each file")
	}
	s.Files[0].Facts = append(s.Facts, s.Files[0].Facts...)
	for i := range s.Files {
		f := &s.Files[i]
		f.NotFigures = append(f.NotFigures, s.NotFigures...)
		f.Footer, f.SourceNotes = cmp.Or(f.Footer, s.Footer), f.SourceNotes || s.SourceNotes
		f.Revise = f.Revise || s.Revise && !f.Add
		if f.Template == "" && !f.Add {
			f.Theme = cmp.Or(f.Theme, s.Theme)
		}
	}
	return s.Files
}

// Extension is how the name of a file of this kind ends.
func (k Kind) Extension() string {
	if k == Page {
		return ".scene.json"
	}
	return "." + string(k)
}

// KindNamed returns the kind that a word such as "deck" or "pptx" names.
func KindNamed(word string) (Kind, bool) {
	kind := cmp.Or(map[string]Kind{"deck": Deck, "report": Report, "workbook": Workbook, "page": Page}[word], Kind(word))
	return kind, slices.Contains([]Kind{Deck, Report, Workbook, Page}, kind)
}

// settle gives the file's kind its one spelling, and checks what depends on it.
func (f *File) settle(faults *Faults) {
	f.Path, f.Template = strings.ReplaceAll(f.Path, `\`, "/"), strings.ReplaceAll(f.Template, `\`, "/")
	f.Kind, _ = KindNamed(string(f.Kind))
	for _, kind := range []Kind{Deck, Report, Workbook, Page} {
		if f.Kind == "" && strings.HasSuffix(strings.ToLower(f.Path), kind.Extension()) {
			f.Kind = kind
		}
	}
	switch {
	case f.Path == "":
		faults.Add(BadPath, f.At+".path", "the name of the file is missing")
	case f.Kind == "":
		faults.Add(BadPath, f.At+".path", "%s does not end in .pptx, .docx, .xlsx or .scene.json", path.Base(f.Path))
	case !strings.HasSuffix(strings.ToLower(f.Path), f.Kind.Extension()):
		faults.Add(BadPath, f.At+".path", "%s does not end in %s", path.Base(f.Path), f.Kind.Extension())
	}
	if f.Kind == "" {
		return
	}
	for _, c := range []struct {
		name     string
		given    bool
		kinds    []Kind
		required bool
	}{
		{"slides", len(f.Slides) > 0, []Kind{Deck}, true},
		{"blocks", len(f.Blocks) > 0, []Kind{Report}, true},
		{"sheets", len(f.Sheets) > 0, []Kind{Workbook}, true},
		{"nodes", f.Nodes != nil, []Kind{Page}, false},
		{"scene", f.Scene != nil, []Kind{Page}, false},
		{"canvas", f.Canvas != nil, []Kind{Page}, false},
		{"template", f.Template != "", []Kind{Deck, Report}, false},
		{"add", f.Add, []Kind{Deck, Report}, false},
		{"after", f.After != nil, []Kind{Deck}, false},
		{"subtitle", f.Subtitle != "", []Kind{Report}, false},
	} {
		switch belongs := slices.Contains(c.kinds, f.Kind); {
		case c.given && !belongs:
			faults.Add(BadSpec, f.At+"."+c.name, "a %s file has no %s", f.Kind, c.name)
		case !c.given && belongs && c.required:
			faults.Add(BadSpec, f.At+"."+c.name, "a %s file needs %s", f.Kind, c.name)
		}
	}
	switch {
	case f.Scene != nil && (f.Nodes != nil || f.Canvas != nil):
		faults.Add(BadSpec, f.At+".scene", "give scene, or canvas and nodes, but not both")
	case f.Add && f.Revise:
		faults.Add(BadSpec, f.At+".add", "use add for new slides or blocks alone, or revise for the whole spec, but not both")
	case f.After != nil && !f.Add:
		faults.Add(BadSpec, f.At+".after", "after goes with add")
	case f.Add && (f.Template != "" || f.Theme != nil):
		faults.Add(BadSpec, f.At+".add", "what is added takes the look of the file; leave out template and theme")
	case f.Template != "" && f.Theme != nil:
		faults.Add(BadSpec, f.At+".theme", "a template brings its own colours and fonts; leave out one of the two")
	}
}

// field is a field of a spec's type, as its tags describe it.
type field struct {
	reflect.StructField
	names, enum, types []string
	required, short    bool
}

func fieldsOf(t reflect.Type) (fields []field) {
	split := func(tag string) []string { return strings.FieldsFunc(tag, func(r rune) bool { return r == ',' }) }
	for _, f := range reflect.VisibleFields(t) {
		if names := split(f.Tag.Get("spec")); len(names) > 0 {
			is := f.Tag.Get("is")
			fields = append(fields, field{f, names, split(f.Tag.Get("enum")), split(f.Tag.Get("for")), is == "required", is == "short"})
		}
	}
	return fields
}

type decoder struct {
	*Faults
	fields map[reflect.Type][]field
}

func (d decoder) decode(v value, into reflect.Value, at string) {
	wrong := func(want valueKind) {
		if v.kind == object && len(v.keys) == 1 && want == text {
			d.AddLike(BadSpec, at, `value: "{rev:$0.0M}"`, "this is an object, not text; in YAML, text that starts with { needs quotes")
			return
		}
		d.Add(BadSpec, at, "this is %s, and must be %s", v.kind, want)
	}
	switch t := into.Type(); {
	case v.kind == null && t.Kind() != reflect.Struct:
	case t == reflect.TypeFor[json.RawMessage]():
		encoded, _ := json.Marshal(v.plain()) // plain values always encode
		into.SetBytes(encoded)
	case t == reflect.TypeFor[Facts]() && v.kind == object:
		facts := make(Facts, len(v.items))
		for i, item := range v.items {
			d.decode(item, reflect.ValueOf(&facts[i]).Elem(), at+"."+v.keys[i])
			facts[i].ID = v.keys[i]
		}
		into.Set(reflect.ValueOf(facts))
	case t == reflect.TypeFor[Text]() && v.kind != list:
		into.Set(reflect.ValueOf(Text{{}}))
		d.decode(v, into.Index(0), at)
	case t.Kind() == reflect.Pointer:
		into.Set(reflect.New(t.Elem()))
		d.decode(v, into.Elem(), at)
	case t.Kind() == reflect.Struct:
		d.object(v, into, at)
	case t.Kind() == reflect.Slice && v.kind != list:
		wrong(list)
	case t.Kind() == reflect.Slice:
		into.Set(reflect.MakeSlice(t, len(v.items), len(v.items)))
		for i, item := range v.items {
			d.decode(item, into.Index(i), at+"["+strconv.Itoa(i)+"]")
		}
	case t.Kind() == reflect.String && v.kind >= list:
		wrong(text)
	case t.Kind() == reflect.String:
		into.SetString(d.text(v.text, at))
	case t.Kind() == reflect.Bool && v.kind != boolean:
		wrong(boolean)
	case t.Kind() == reflect.Bool:
		into.SetBool(strings.EqualFold(v.text, "true"))
	case v.kind != number:
		wrong(number)
	default:
		d.number(v.text, into, at)
	}
}

func (d decoder) text(s, at string) string {
	s = strings.ReplaceAll(strings.ReplaceAll(s, "\r\n", "\n"), "\r", "\n")
	unfit := func(r rune) bool {
		return r < ' ' && r != '\n' && r != '\t' || r >= 0xFDD0 && r <= 0xFDEF || r == 0xFFFE || r == 0xFFFF
	}
	switch {
	case utf8.RuneCountInString(s) > maxText:
		d.Add(TooLarge, at, "this text is longer than %d characters", maxText)
	case !utf8.ValidString(s) || strings.ContainsFunc(s, unfit):
		d.Add(BadSpec, at, "this text has a control character, which an Office file cannot hold")
	default:
		return s
	}
	return ""
}

func (d decoder) number(typed string, into reflect.Value, at string) {
	n, err := strconv.ParseFloat(typed, 64)
	switch {
	case err != nil || math.IsNaN(n) || math.IsInf(n, 0):
		d.Add(BadSpec, at, "%.40s is not a plain number", typed)
	case into.CanFloat():
		into.SetFloat(n)
	case n != math.Trunc(n) || math.Abs(n) > math.MaxInt32:
		d.Add(BadSpec, at, "%.40s is not a whole number of a usable size", typed)
	default:
		into.SetInt(int64(n))
	}
}

func (d decoder) object(v value, into reflect.Value, at string) {
	if d.fields[into.Type()] == nil {
		d.fields[into.Type()] = fieldsOf(into.Type())
	}
	fields := d.fields[into.Type()]
	if place := into.FieldByName("At"); place.IsValid() {
		place.SetString(at)
	}
	short := slices.IndexFunc(fields, func(f field) bool { return f.short })
	// To YAML, a slot without quotes is an object with one key and no value.
	isBareSlot := len(v.keys) == 1 && v.items[0].kind == null && short >= 0
	switch {
	case isBareSlot:
		d.decode(v, reflect.New(reflect.TypeFor[string]()).Elem(), at)
		return
	case v.kind != object && short >= 0:
		d.decode(v, into.FieldByIndex(fields[short].Index), at)
		return
	case v.kind != object:
		d.Add(BadSpec, at, "this is %s, and must be an object", v.kind)
		return
	}
	if i := slices.Index(v.keys, "type"); i >= 0 && slices.Contains(fields[0].enum, v.items[i].text) {
		fields = slices.DeleteFunc(slices.Clone(fields), func(f field) bool { return len(f.types) > 0 && !slices.Contains(f.types, v.items[i].text) })
	}
	given := make([]bool, len(fields))
	for i, key := range v.keys {
		n := slices.IndexFunc(fields, func(f field) bool { return slices.Contains(f.names, key) })
		switch item := v.items[i]; {
		case n < 0:
			d.Add(BadSpec, at+"."+key, "there is no such field here; there are %s", namesOf(fields))
		case given[n]:
			d.Add(BadSpec, at+"."+key, "this is given twice")
		case len(fields[n].enum) > 0 && item.kind != null && !slices.Contains(fields[n].enum, item.text):
			given[n] = true
			d.Add(BadSpec, at+"."+key, "%.40q is not one of %s", item.text, strings.Join(fields[n].enum, ", "))
		default:
			given[n] = item.kind != null
			d.decode(item, into.FieldByIndex(fields[n].Index), at+"."+key)
		}
	}
	for n, f := range fields {
		if f.required && !given[n] {
			d.Add(BadSpec, at+"."+f.names[0], "this is missing")
		}
	}
}

func namesOf(fields []field) string {
	names := make([]string, len(fields))
	for i, f := range fields {
		names[i] = f.names[0]
	}
	return strings.Join(names, ", ")
}
