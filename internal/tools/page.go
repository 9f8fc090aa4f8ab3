package tools

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
)

const (
	// resultLimit is in bytes. Claude Code warns of a result at 10,000 tokens, and Hermes cuts one at 100,000 characters.
	resultLimit  = 30_000
	defaultItems = 40
	mostItems    = 200
)

// Paging is embedded in the arguments of a tool that returns lists.
type Paging struct {
	Offset int `json:"offset,omitempty" help:"Where lists start: the next_offset of the last result."`
	Limit  int `json:"limit,omitempty" help:"Items in each list: 40 unless given, 200 at most."`
}

func (p *Paging) size() int { return min(cmp.Or(max(p.Limit, 0), defaultItems), mostItems) }

type shrinker interface {
	// shrink makes pages shorter, unless they hold one item already.
	shrink() bool
}

func (p *Paging) shrink() bool {
	if p.size() == 1 {
		return false
	}
	p.Limit = p.size() / 2
	return true
}

// Page is one list of a result. Its JSON is {"total", "next_offset", "items"}; the last page has no next_offset.
type Page struct {
	paging *Paging
	total  int
	item   func(int) any
}

// paged returns the page of items that the caller asked for, each as view shows it.
func paged[T, View any](p *Paging, items []T, view func(T) View) Page {
	return Page{p, len(items), func(i int) any { return view(items[i]) }}
}

// whole is the view of an item that is short as it is.
func whole[T any](item T) T { return item }

// IsZero lets a result leave out a list that is empty.
func (p Page) IsZero() bool { return p.total == 0 }

// MarshalJSON cuts the page only now, so that it can shrink without the work being done again.
func (p Page) MarshalJSON() ([]byte, error) {
	shown := struct {
		Total int   `json:"total"`
		Next  int   `json:"next_offset,omitempty"`
		Items []any `json:"items"`
	}{Total: p.total, Items: []any{}}
	start := min(max(p.paging.Offset, 0), p.total)
	end := min(start+p.paging.size(), p.total)
	for i := start; i < end; i++ {
		shown.Items = append(shown.Items, p.item(i))
	}
	if end < p.total {
		shown.Next = end
	}
	return encode(shown)
}

func encode(value any) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSpace(out.Bytes()), err
}

// encodeWithin encodes a result in at most resultLimit bytes. If shorter pages
// are not enough, lists and texts are cut, and the result says so.
func encodeWithin(result any, pages shrinker) ([]byte, error) {
	encoded, err := encode(result)
	for err == nil && len(encoded) > resultLimit && pages != nil && pages.shrink() {
		encoded, err = encode(result)
	}
	if err != nil || len(encoded) <= resultLimit {
		return encoded, err
	}
	var tree map[string]any
	decoder := json.NewDecoder(bytes.NewReader(encoded))
	decoder.UseNumber()
	if err := decoder.Decode(&tree); err != nil {
		return nil, err
	}
	const charactersPerItem = 50
	for items := resultLimit / charactersPerItem; err == nil && len(encoded) > resultLimit && items > 0; items = items * 3 / 4 {
		delete(tree, "truncated")
		cut(tree, items, items*charactersPerItem)
		tree["truncated"] = fmt.Sprintf("too long: each list was cut to %d items and each text to %d characters; ask for less", items, items*charactersPerItem)
		encoded, err = encode(tree)
	}
	return encoded, err
}

func cut(value any, items, characters int) any {
	switch v := value.(type) {
	case string:
		return clip(v, characters)
	case []any:
		v = v[:min(len(v), items)]
		for i := range v {
			v[i] = cut(v[i], items, characters)
		}
		return v
	case map[string]any:
		for key := range v {
			v[key] = cut(v[key], items, characters)
		}
	}
	return value
}

// clip shortens text and, unlike say.Clip, keeps its spacing: a model may quote it back in an edit.
func clip(text string, characters int) string {
	if runes := []rune(text); len(runes) > characters {
		return strings.TrimSpace(string(runes[:characters-1])) + "…"
	}
	return text
}
