package tools

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/tieout/tieout/internal/ops"
)

// Hermes shows a model only the first 60 characters until it asks for more.
func TestEachToolSaysItAllInItsFirstSentence(t *testing.T) {
	seen := map[string]bool{}
	for _, tool := range All() {
		first, _, _ := strings.Cut(tool.Description, ". ")
		if len(first) > 60 || seen[tool.Name] || tool.Role > ops.Agent {
			t.Errorf("%s, with the role %s, starts with %d characters, or is listed twice", tool.Name, tool.Role, len(first))
		}
		seen[tool.Name] = true
	}
}

func TestNoToolCanCallAnOperationAboveItsRole(t *testing.T) {
	owner := ops.Session{Home: t.TempDir(), Role: ops.Owner, Secrets: ops.Secrets{Passphrase: "secret"}}
	for _, op := range ops.Table() {
		for _, role := range []ops.Role{ops.Reader, ops.Agent, ops.Owner} {
			if op.Describe().Role <= min(role, ops.Agent) {
				continue
			}
			careless := tool("careless", role, "", func(ctx context.Context, s *ops.Session, _ *struct{}) (any, error) {
				if s.Secrets.Passphrase != "" {
					t.Error("a tool was given the passphrase")
				}
				return op.CallJSON(ctx, s, nil)
			})
			if result, _ := careless.Call(t.Context(), owner, nil); !strings.Contains(string(result), "not_allowed") {
				t.Errorf("%s, from a tool declared for %s: %s", op.Describe().Name, role, result)
			}
		}
	}
}

func listing(items []string) Tool {
	type arguments struct{ Paging }
	return tool("list", ops.Reader, "", func(_ context.Context, _ *ops.Session, in *arguments) (any, error) {
		return map[string]any{"list": paged(&in.Paging, items, whole)}, nil
	})
}

func TestPagesFitAndMissNothing(t *testing.T) {
	var items, got []string
	for i := range 500 {
		items = append(items, strings.Repeat("é", i*7%2000))
	}
	for offset := 0; ; {
		arguments, _ := json.Marshal(Paging{Offset: offset, Limit: 9999})
		result, _ := listing(items).Call(t.Context(), ops.Session{}, arguments)
		var page struct {
			List struct {
				Next  int `json:"next_offset"`
				Items []string
			}
		}
		if err := json.Unmarshal(result, &page); err != nil || len(result) > resultLimit {
			t.Fatalf("a page has %d bytes (%v)", len(result), err)
		}
		if got, offset = append(got, page.List.Items...), page.List.Next; offset == 0 {
			break
		}
	}
	if !slices.Equal(got, items) {
		t.Errorf("the pages hold %d items that are not the %d", len(got), len(items))
	}
	result, _ := listing([]string{strings.Repeat("long ", resultLimit)}).Call(t.Context(), ops.Session{}, nil)
	if len(result) > resultLimit || !strings.Contains(string(result), `"truncated"`) {
		t.Errorf("one long item gave %d bytes: %.80s", len(result), result)
	}
}

func TestHintsNameToolsOrTheOwner(t *testing.T) {
	for hint, want := range map[string]string{
		"list them with: tieout recipe list":                         "list them with: tieout_status",
		"to leave all of these: tieout roll --keep-missing":          "to leave all of these: tieout_roll with argument keep_missing",
		"list them with: tieout pages":                               "list them with: tieout_pages",
		"if the zeros are real, add --zeros":                         "if the zeros are real, add argument zeros",
		"then: tieout approve r-1 --acknowledge":                     "then: tieout approve r-1 --acknowledge (for the owner to run, not you)",
		"choose a name that tieout.toml does not exclude; try again": "choose a name that tieout.toml does not exclude; try again",
	} {
		if got := forModel(hint); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func FuzzArgumentsGetAResultOrARefusal(f *testing.F) {
	for _, seed := range []string{"", "null", "[]", `{"offset": -5, "limit": -1}`, `{"offset": "1"}`, `{"offset": 9223372036854775807}`, `{"x": 1}`, `{"x": null, "limit": 1}`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, arguments string) {
		result, ok := listing([]string{"a", "b"}).Call(t.Context(), ops.Session{}, []byte(arguments))
		if !json.Valid(result) || !ok && !strings.Contains(string(result), "list takes: limit (integer), offset (integer)") {
			t.Errorf("%q got %s", arguments, result)
		}
	})
}
