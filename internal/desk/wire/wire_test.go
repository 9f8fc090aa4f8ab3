package wire

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/tieout/tieout/internal/hermes"
)

func readExample(body []byte) error {
	f := ParseFields(body)
	f.Only("name", "count", "tags", "inner")
	f.Text("name")
	Optional[int](f, "count")
	if f.Texts("tags"); f.Has("inner") {
		Required[bool](f.Object("inner"), "on")
	}
	return f.Err()
}

func TestFieldsNameTheFirstFault(t *testing.T) {
	for body, want := range map[string]string{
		`{"name": "a", "count": null, "inner": {"on": false}}`: "",
		`{"name": "a"`:                 "invalid_json: ",
		`null`:                         "invalid_body: the body must be a JSON object",
		``:                             "missing_field: name",
		`{"name": " "}`:                "invalid_field: name",
		`{"name": "a", "count": true}`: "invalid_field: count",
		`{"name": "a", "count": 1.5}`:  "invalid_field: count",
		`{"name": "a", "tags": [""]}`:  "invalid_field: tags",
		`{"name": "a", "inner": {}}`:   "missing_field: on",
		`{"Name": "a"}`:                "unknown_field: Name",
	} {
		if err := readExample([]byte(body)); (err == nil) != (want == "") || err != nil && err.Error() != want {
			t.Errorf("%s gave %v, want %s", body, err, want)
		}
	}
}

func FuzzFields(f *testing.F) {
	f.Add([]byte(`{"name": "a", "tags": ["b"], "inner": {"on": true}}`))
	f.Fuzz(func(t *testing.T, body []byte) {
		if refusal, ok := errors.AsType[*Error](readExample(body)); readExample(body) != nil && (!ok || refusal.Status != 400) {
			t.Errorf("got %v", readExample(body))
		}
	})
}

func TestRewriteKeepsWhatAnotherProgramWroteMeanwhile(t *testing.T) {
	for writes, want := range map[int]string{1: "theirs\nours\n", 9: "theirs\ntheirs\ntheirs\n"} {
		path, left := filepath.Join(t.TempDir(), "config.yaml"), writes
		err := new(Host).Rewrite(path, true, func(text string) (string, error) {
			if left--; left < 0 {
				return text + "ours\n", nil
			}
			return text + "ours\n", os.WriteFile(path, []byte(text+"theirs\n"), 0o600)
		})
		if got, _ := os.ReadFile(path); string(got) != want || (err == nil) != (writes == 1) {
			t.Errorf("with %d other writes, got %q and %v, want %q", writes, got, err, want)
		}
	}
}

func TestEditConfigKeepsWhatPeopleWrote(t *testing.T) {
	const refused = "refused"
	for _, c := range []struct {
		before string
		edit   Edit
		after  string
	}{
		{"", Edit{"a.b", "off"}, "a:\n  b: \"off\"\n"},
		{"{}\n", Edit{"a", 1}, "a: 1\n"},
		{"# only a comment", Edit{"a", 1}, "# only a comment\na: 1\n"},
		{"\ufeff# top\r\na:\r\n  b: 1 # why\r\nz:    9\r\n", Edit{"a.b", 2}, "# top\r\na:\r\n  b: 2 # why\r\nz:    9\r\n"},
		{"---\na: 1 # why\n\n# about z\nz: 9\n", Edit{"a", []string{"x"}}, "---\na: # why\n  - x\n\n# about z\nz: 9\n"},
		{"a:\n  # above\n  l: # beside\n  - x # kept\n  - y\n  m: 1\n", Edit{"a.l", []string{"w", "x"}}, "a:\n  # above\n  l: # beside\n    - w\n    - x # kept\n  m: 1\n"},
		{"a:\n  l: # beside\n  - x\n", Edit{"a.l", []string{}}, "a:\n  l: [] # beside\n"},
		{"a:\n  # old: 1\nz: 9\n", Edit{"a.b", 1}, "a:\n  b: 1\n  # old: 1\nz: 9\n"},
		{"a:\n  b: 1\n  # about c\n  c: 2\n  d: 3\n", Edit{"a.c", nil}, "a:\n  b: 1\n  # about c\n  d: 3\n"},
		{"a:\n  b: 1\n  # about c\n  c: 2\n", Edit{"a.c", nil}, "a:\n  b: 1\n  # about c\n"},
		{"a:\n  b: 1\n  # parked: 2\nz: 9\n", Edit{"a.c", 3}, "a:\n  b: 1\n  c: 3\n  # parked: 2\nz: 9\n"},
		{"a:\n  t: |\n    x\n    # text\n  b: 1\n", Edit{"a.b", 2}, "a:\n  t: |\n    x\n    # text\n  b: 2\n"},
		{"a: 1\nz: 9\n", Edit{"a", nil}, "z: 9\n"},
		{"a:     {b: 1}\n", Edit{"a.b", 1}, "a:     {b: 1}\n"},
		{"a:     {b: 1}\n", Edit{"x.y", nil}, "a:     {b: 1}\n"},
		{"a: text\n", Edit{"a.b", 1}, refused},
		{"a: &shared {b: 1}\nz: *shared\n", Edit{"a.b", 2}, refused},
	} {
		host := Host{Hermes: &hermes.Installation{Homes: hermes.Homes{Root: t.TempDir(), Own: hermes.Default}}}
		path := host.Hermes.Path(hermes.Default, "config.yaml")
		if err := os.WriteFile(path, []byte(c.before), 0o600); err != nil {
			t.Fatal(err)
		}
		err := host.EditConfig(hermes.Default, func(hermes.Config) ([]Edit, error) { return []Edit{c.edit}, nil })
		want := c.after
		if want == refused {
			want = c.before
		}
		if got, _ := os.ReadFile(path); string(got) != want || (err != nil) != (c.after == refused) {
			t.Errorf("%v in %q gave %q (%v), want %q", c.edit, c.before, got, err, c.after)
		}
	}
}
