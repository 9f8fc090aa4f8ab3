//go:build unix

package ops

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/sandbox"
)

// withOneString returns, for each string that a type can hold at any depth, a value that has only that one set.
func withOneString(kind reflect.Type, text string, depth int) (values []reflect.Value) {
	const deepest = 6
	add := func(part reflect.Type, set func(whole, part reflect.Value)) {
		for _, inner := range withOneString(part, text, depth+1) {
			whole := reflect.New(kind).Elem()
			set(whole, inner)
			values = append(values, whole)
		}
	}
	switch {
	case depth > deepest:
	case kind == reflect.TypeFor[json.RawMessage]():
		encoded, _ := json.Marshal(map[string]string{"any": text})
		return []reflect.Value{reflect.ValueOf(json.RawMessage(encoded))}
	case kind.Kind() == reflect.String:
		return []reflect.Value{reflect.ValueOf(text).Convert(kind)}
	case kind.Kind() == reflect.Pointer:
		add(kind.Elem(), func(whole, part reflect.Value) { whole.Set(reflect.New(kind.Elem())); whole.Elem().Set(part) })
	case kind.Kind() == reflect.Slice:
		add(kind.Elem(), func(whole, part reflect.Value) { whole.Set(reflect.Append(whole, part)) })
	case kind.Kind() == reflect.Map:
		add(kind.Elem(), func(whole, part reflect.Value) {
			whole.Set(reflect.MakeMap(kind))
			whole.SetMapIndex(reflect.Zero(kind.Key()), part)
		})
	case kind.Kind() == reflect.Struct:
		for field := range kind.Fields() {
			if field.IsExported() {
				add(field.Type, func(whole, part reflect.Value) { whole.FieldByIndex(field.Index).Set(part) })
			}
		}
	}
	return values
}

// boundedSession claims the owner's role, which its bounds must overrule.
func boundedSession(t *testing.T) (s *Session, outside string) {
	t.Helper()
	top := disk.FollowLinks(t.TempDir())
	in := func(name string) string { return filepath.Join(top, name) }
	owner := &Session{Home: in("state"), Dir: in("project"), Role: Owner}
	err := errors.Join(os.MkdirAll(in("project/sub"), 0o700), os.Mkdir(in("work"), 0o700), os.MkdirAll(in("outside/deep"), 0o700),
		os.WriteFile(in("outside/secret.csv"), []byte("a,1\n"), 0o600), os.WriteFile(in("work/data.csv"), []byte("a,2\n"), 0o600),
		os.Symlink(in("outside/deep"), in("project/door")), os.Symlink(in("outside/secret.csv"), in("work/link.csv")))
	linked, errLink := Link.Call(t.Context(), owner, LinkInput{})
	_, errOther := Link.Call(t.Context(), owner, LinkInput{Dir: in("outside")})
	if err := errors.Join(err, errLink, errOther); err != nil {
		t.Fatal(err)
	}
	owner.Bounds = &sandbox.Bounds{Project: in("project"), ProjectID: linked.Project.ID, Work: []string{in("work")}, State: in("state")}
	return owner, in("outside")
}

func TestNoOperationTakesAPathOutOfTheSandboxOrActsAsTheOwner(t *testing.T) {
	s, outside := boundedSession(t)
	paths := []string{outside, outside + "/secret.csv", outside + "/new/file", "..", "../outside/secret.csv", "sub/../../outside", "missing/../../outside",
		"door", "door/new", "door/../secret.csv", "../work/link.csv", "../state/state.db", "/"}
	tried := 0
	for _, op := range Table() {
		info := op.Describe()
		if info.Role == Owner {
			if _, err := op.CallJSON(t.Context(), s, nil); problem.Code(err) != "not_allowed" {
				t.Errorf("%s: got %v", info.Name, err)
			}
			continue
		}
		elsewhere := *s
		elsewhere.Dir = outside
		if _, err := op.CallJSON(t.Context(), &elsewhere, nil); problem.Code(err) != "outside_sandbox" {
			t.Errorf("%s from another project: got %v", info.Name, err)
		}
		for _, path := range paths {
			for _, input := range withOneString(info.Input, path, 0) {
				tried++
				if err := s.admit(input.Interface()); problem.Code(err) != "outside_sandbox" {
					t.Errorf("%s %+v: got %v", info.Name, input, err)
				}
				encoded, _ := json.Marshal(input.Interface())
				if _, err := op.CallJSON(t.Context(), s, encoded); problem.Code(err) != "outside_sandbox" && problem.Code(err) != "bad_input" {
					t.Errorf("%s %s: got %v", info.Name, encoded, err)
				}
			}
		}
	}
	if tried < 20*len(paths) {
		t.Errorf("only %d inputs were tried", tried)
	}
}

func TestASandboxAdmitsOrdinaryInputAndSeesOneProject(t *testing.T) {
	s, _ := boundedSession(t)
	for _, words := range []string{"", "sub/../report.docx", "/month", "and/or", "model.xlsx!Q3!B2", "... and so on"} {
		if err := s.admit(words); err != nil {
			t.Errorf("%q: %v", words, err)
		}
	}
	if _, err := Cells.CallJSON(t.Context(), s, []byte(`{"file": "../work/data.csv"}`)); err != nil {
		t.Error(err)
	}
	s.Dir = s.Bounds.Work[0]
	if known, err := Projects.Call(t.Context(), s, None{}); err != nil || len(known.Projects) != 1 || known.Here != s.Bounds.ProjectID {
		t.Errorf("got %+v, %v", known, err)
	}
}
