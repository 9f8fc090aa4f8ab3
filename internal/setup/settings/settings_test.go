package settings

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
)

var yamlCases = []struct{ before, after string }{
	{"", "plugins:\n  enabled:\n    - tieout\n"},
	{"# only a comment", "# only a comment\nplugins:\n  enabled:\n    - tieout\n"},
	{"---\na:    1", "---\na:    1\nplugins:\n  enabled:\n    - tieout\n"},
	{"plugins:\nb: 2\n", "plugins:\n  enabled:\n    - tieout\nb: 2\n"},
	{"plugins: {}\n", "plugins:\n  enabled:\n    - tieout\n"},
	{"plugins: {enabled: [a]} # why\n", "plugins: {enabled: [a, tieout]} # why\n"},
	{"# head\nplugins: # why\n  enabled: []\n  # closing\n\n# next\nb: 2\n", "# head\nplugins: # why\n  enabled:\n    - tieout\n  # closing\n\n# next\nb: 2\n"},
	{"plugins:\n  enabled:\n  - a\n  # - b\n  other: 'x'\n", "plugins:\n  enabled:\n    - a\n    - tieout\n  # - b\n  other: 'x'\n"},
	{"plugins:\n    enabled:   ['tieout']\n", "plugins:\n    enabled:   ['tieout']\n"},
	{"x: &x [a]\nplugins:\n  enabled: *x\n", ""},
	{"plugins:\n  enabled: tieout\n", ""},
	{"{a: 1, plugins: {enabled: [a]}, b: 2}", ""},
	{"- a list", ""},
}

func TestListInYAML(t *testing.T) {
	for _, c := range yamlCases {
		got, err := ListInYAML(c.before, "plugins", "enabled", "tieout", true)
		if (err != nil) != (c.after == "") || err == nil && got != c.after {
			t.Errorf("%q became %q (%v), want %q", c.before, got, err, c.after)
		}
	}
}

var (
	table     = []string{"servers", "tieout"}
	tomlCases = []struct{ before, set, deleted string }{
		{"", "[servers.tieout]\ncommand = \"new\"\n", ""},
		{"a = 1", "a = 1\n\n[servers.tieout]\ncommand = \"new\"\n", "a = 1\n"},
		{
			"[ servers.\"tieout\" ]\ncommand = '''\nold'''\nwait = 5\n[servers.tieout.env]\nA = 'b'\n# next\n[other]\n",
			"[ servers.\"tieout\" ]\ncommand = \"new\"\nwait = 5\n[servers.tieout.env]\nA = 'b'\n# next\n[other]\n",
			"# next\n[other]\n",
		},
		{"s = '''\n[servers.tieout]\n'''\n", "s = '''\n[servers.tieout]\n'''\n\n[servers.tieout]\ncommand = \"new\"\n", "s = '''\n[servers.tieout]\n'''\n"},
		{"[servers]\ntieout = {command = 'old'}\n", "", ""},
		{"servers = {other = {command = 'x'}}\n", "", ""},
	}
)

func TestTOML(t *testing.T) {
	for _, c := range tomlCases {
		got, err := SetInTOML(c.before, table, "command", "new")
		if (err != nil) != (c.set == "") || got != c.set {
			t.Errorf("%q became %q (%v), want %q", c.before, got, err, c.set)
		} else if left, errDelete := DeleteFromTOML(got, table); errDelete != nil || left != c.deleted {
			t.Errorf("%q was left as %q (%v), want %q", got, left, errDelete, c.deleted)
		}
	}
}

func FuzzYAMLIsListedOnceOrRefused(f *testing.F) {
	for _, c := range yamlCases {
		f.Add(c.before)
	}
	f.Fuzz(func(t *testing.T, text string) {
		once, err := ListInYAML(text, "plugins", "enabled", "tieout", true)
		if twice, errAgain := ListInYAML(once, "plugins", "enabled", "tieout", true); err == nil && (errAgain != nil || twice != once) {
			t.Errorf("%q became %q and then %q (%v)", text, once, twice, errAgain)
		}
	})
}

func FuzzTOMLIsSetOnceOrRefused(f *testing.F) {
	for _, c := range tomlCases {
		f.Add(c.before)
	}
	f.Fuzz(func(t *testing.T, text string) {
		once, err := SetInTOML(text, table, "command", "new")
		if twice, errAgain := SetInTOML(once, table, "command", "new"); err == nil && (errAgain != nil || twice != once) {
			t.Errorf("%q became %q and then %q (%v)", text, once, twice, errAgain)
		}
	})
}

func FuzzJSONKeepsEverythingElse(f *testing.F) {
	for _, seed := range []string{"", `{"a":1}`, "{ // why\n}", "{\"a\": 1 // why\n}", `{"servers": null}`, `{"servers": {"x": [1,],},/* end */}`, `{"servers": 1}`, `{"a": 1 , "servers": {}}`, "[]"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		document, err := ParseJSON(text)
		var before, after map[string]any
		if err != nil || !document.Get(nil, &before) || document.Set(table, "new") != nil {
			return
		}
		var value string
		if document, err = ParseJSON(document.String()); err != nil || !document.Get(table, &value) || value != "new" {
			t.Fatalf("%q does not read back (%v)", text, err)
		}
		document.Delete(table)
		if document, err = ParseJSON(document.String()); err != nil || !document.Get(nil, &after) {
			t.Fatalf("%q does not read back after the removal (%v)", text, err)
		}
		if before["servers"] == nil && strings.Count(document.String(), "why") != strings.Count(text, "why") && !strings.Contains(text, "null") {
			t.Errorf("%q lost a comment: %q", text, document)
		}
		if json.Valid([]byte(text)) && !json.Valid([]byte(document.String())) {
			t.Errorf("%q is no longer plain JSON: %q", text, document)
		}
		delete(before, "servers")
		if delete(after, "servers"); !reflect.DeepEqual(before, after) {
			t.Errorf("%q became %q", text, document)
		}
	})
}
