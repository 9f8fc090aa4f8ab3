package settings

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
)

// SetInTOML gives a key of a table a value, making the table at the end if there is none.
func SetInTOML(text string, table []string, key string, value any) (string, error) {
	want, err := readTOML(text)
	if err != nil {
		return "", err
	}
	var line strings.Builder
	if err := toml.NewEncoder(&line).Encode(map[string]any{key: value}); err != nil {
		return "", err
	}
	entry, _ := readTOML(line.String()) // it was just written
	holder := tableAt(want, table)
	if reflect.DeepEqual(holder[key], entry[key]) {
		return text, nil
	}
	holder[key] = entry[key]

	lines := strings.SplitAfter(ended(text), "\n")
	all := statements(lines)
	at := slices.IndexFunc(all, func(s statement) bool { return s.header && slices.Equal(s.key, table) })
	if at < 0 && writtenInline(all, table) {
		return "", fmt.Errorf("%w; give each entry of %s a heading of its own, as in [%[2]s.NAME]", errLayout, table[0])
	} else if at < 0 {
		gap := ""
		if text != "" {
			gap = "\n"
		}
		return checkTOML(ended(text)+gap+"["+strings.Join(table, ".")+"]\n"+line.String(), want)
	}
	from, to := all[at].to, all[at].to
	for _, s := range all[at+1:] {
		if s.header {
			break
		}
		if from, to = s.to, s.to; slices.Equal(s.key, []string{key}) {
			from = s.from
			break
		}
	}
	return checkTOML(splice(lines, from, to, line.String()), want)
}

// DeleteFromTOML removes a table and those under it.
func DeleteFromTOML(text string, table []string) (string, error) {
	want, err := readTOML(text)
	if err != nil {
		return "", err
	}
	holder, name := tableAt(want, table[:len(table)-1]), table[len(table)-1]
	if holder[name] == nil {
		return text, nil
	}
	delete(holder, name)
	lines := strings.SplitAfter(ended(text), "\n")
	inside := false
	for _, s := range statements(lines) {
		if s.header {
			inside = len(s.key) >= len(table) && slices.Equal(s.key[:len(table)], table)
			if inside && s.from > 0 && lines[s.from-1] == "\n" {
				s.from-- // the gap that set it apart
			}
		}
		if inside {
			clear(lines[s.from:s.to])
		}
	}
	return checkTOML(strings.Join(lines, ""), want)
}

// statement is a table's header or a key with its value, on lines[from:to].
type statement struct {
	header   bool
	key      []string
	from, to int
}

// statements splits a valid document. The parser gives no positions, so each one is the fewest lines that parse.
func statements(lines []string) (all []statement) {
	for from, to := 0, 1; to <= len(lines); to++ {
		text := strings.Join(lines[from:to], "")
		read, err := toml.Decode(text, new(map[string]any))
		if err != nil {
			continue
		}
		if keys := read.Keys(); len(keys) > 0 {
			shortest := slices.MinFunc(keys, func(a, b toml.Key) int { return len(a) - len(b) })
			all = append(all, statement{strings.HasPrefix(strings.TrimSpace(text), "["), shortest, from, to})
		}
		from = to
	}
	return all
}

// writtenInline reports whether a table, or one above it, is given by a key and not a header.
// TOML then forbids the header, though this parser lets it pass.
func writtenInline(all []statement, table []string) bool {
	var under []string
	for _, s := range all {
		key := slices.Concat(under, s.key)
		if n := min(len(key), len(table)); s.header {
			under = s.key
		} else if len(under) < len(table) && slices.Equal(key[:n], table[:n]) {
			return true
		}
	}
	return false
}

func readTOML(text string) (map[string]any, error) {
	values := map[string]any{}
	if _, err := toml.Decode(text, &values); err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "toml: "))
	}
	return values, nil
}

// tableAt makes the tables of a path that are missing.
func tableAt(values map[string]any, path []string) map[string]any {
	for _, name := range path {
		inner, ok := values[name].(map[string]any)
		if !ok {
			inner = map[string]any{}
			values[name] = inner
		}
		values = inner
	}
	return values
}

// checkTOML reads the result back, and returns it if it holds what was meant.
func checkTOML(result string, want map[string]any) (string, error) {
	got, err := readTOML(result)
	if err != nil || !reflect.DeepEqual(withoutEmpty(got), withoutEmpty(want)) {
		return "", errLayout
	}
	return result, nil
}

func withoutEmpty(values map[string]any) map[string]any {
	for name, value := range values {
		if inner, ok := value.(map[string]any); ok && len(withoutEmpty(inner)) == 0 {
			delete(values, name)
		}
	}
	return values
}

// InTOML reports whether a valid document has a key.
func InTOML(text string, path []string) bool {
	read, err := toml.Decode(text, new(map[string]any))
	return err == nil && read.IsDefined(path...)
}
