package passage

import (
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode"
)

// maxDepth is how deep JSON is read, counting JSON that is inside a string of other JSON.
const maxDepth = 24

// value is a JSON value. An object keeps the order of its keys, which is that of a table's columns.
type value struct {
	kind  kind
	text  string
	keys  []string
	items []value
}

type kind uint8

const (
	scalar kind = iota
	list
	object
)

func (v value) get(key string) (value, bool) {
	if i := slices.Index(v.keys, key); i >= 0 {
		return v.items[i], true
	}
	return value{}, false
}

// parseJSON reads the lists and objects that text starts with, and returns what
// follows them. Of one that is cut short, as long results are, it keeps what there is.
func parseJSON(text string, depth int) (values []value, rest string) {
	for rest = strings.TrimSpace(text); strings.HasPrefix(rest, "{") || strings.HasPrefix(rest, "["); {
		decoder := json.NewDecoder(strings.NewReader(rest))
		decoder.UseNumber()
		v, err := decode(decoder, depth)
		const convincing = 200
		if err != nil && decoder.InputOffset() < convincing && !errors.Is(err, io.EOF) {
			break
		}
		values, rest = append(values, v), strings.TrimSpace(rest[decoder.InputOffset():])
		if err != nil {
			break
		}
	}
	if len(values) > 1 { // one value to a line
		values = []value{{kind: list, items: values}}
	}
	return values, rest
}

func decode(decoder *json.Decoder, depth int) (v value, err error) {
	token, err := decoder.Token()
	switch token := token.(type) {
	case string:
		v.text = token
	case json.Number:
		v.text = token.String()
	case json.Delim:
		if v.kind = list; token == '{' {
			v.kind = object
		}
		if depth >= maxDepth {
			return v, errors.New("too deep")
		}
		for err == nil && decoder.More() {
			var key, item value
			if v.kind == object {
				if key, err = decode(decoder, depth+1); err != nil {
					break
				}
				v.keys = append(v.keys, key.text)
			}
			if item, err = decode(decoder, depth+1); err != nil && item.kind == scalar {
				item.text = ""
			}
			v.items = append(v.items, item)
		}
		if err == nil {
			_, err = decoder.Token()
		}
	}
	return v, err
}

// isMachinery tells the fields that say how a call went, or that repeat what was asked.
func isMachinery(key string) bool {
	switch strings.ToLower(strings.ReplaceAll(key, "_", "")) {
	case "id", "exitcode", "returncode", "totallines", "numlines", "startline", "filesize", "bytes", "totalcount", "numfiles", "nummatches",
		"durationms", "durationseconds", "toolcallsmade", "position", "offset", "limit", "paragraph", "part", "line", "pid", "sha256", "digest",
		"base64", "query", "prompt", "hint", "warning", "error", "stderr", "tieout", "matchesformat", "filepath", "codetext", "tooluseid":
		return true
	}
	return false
}

// isWrapper tells the fields that only hold a result, and say nothing of it.
func isWrapper(key string) bool {
	return slices.Contains([]string{"content", "text", "output", "stdout", "result", "results", "data", "file", "web", "items", "rows", "value", "values",
		"snippet", "description", "snapshot", "matches_text", "markdown", "body"}, key)
}

// value reads a JSON value, under the keys that lead to it.
func (c *cutter) value(path []string, v value, depth int) {
	switch {
	case v.kind == scalar:
		c.scalar(path, v.text, depth)
	case c.own(v), c.table(path, v):
	case v.kind == list:
		for _, item := range v.items {
			c.value(path, item, depth)
		}
	default:
		c.object(path, v, depth)
	}
}

func (c *cutter) scalar(path []string, text string, depth int) {
	label := strings.Join(path[max(len(path)-3, 0):], " ")
	if label == "" || len(text) > labelSize || strings.Contains(text, "\n") {
		c.any(text, depth)
	} else if text != "" {
		c.paragraph(label + ": " + text)
	}
}

// object reads fields one by one. One with an address or a title, such as a search result, is a passage of its own.
func (c *cutter) object(path []string, v value, depth int) {
	address, addressed := v.get("url")
	title, titled := v.get("title")
	if !titled {
		title, titled = v.get("sheet")
	}
	if outer, outerTitle := c.origin, c.title; addressed || titled {
		c.flush()
		if addressed {
			c.origin.Where = address.text[:min(len(address.text), labelSize)]
		}
		c.section(title.text[:min(len(title.text), labelSize)])
		defer func() {
			c.flush()
			c.origin, c.title = outer, outerTitle
		}()
	}
	if columns, found := v.get("columns"); found && isFlat(columns) { // the rows are in the next field
		c.row(cellsOf(columns))
	}
	for i, key := range v.keys {
		switch {
		case isMachinery(key), key == "url", key == "title", key == "columns", key == "type":
		case isWrapper(key):
			c.value(path, v.items[i], depth)
		default:
			c.value(append(slices.Clip(path), spell(key)), v.items[i], depth)
		}
	}
}

// spell turns net_revenue and netRevenue into words.
func spell(key string) string {
	var out strings.Builder
	var last rune
	for _, r := range key[:min(len(key), labelSize)] {
		if unicode.IsUpper(r) && unicode.IsLower(last) {
			out.WriteByte(' ')
		}
		if last = r; r == '_' {
			r = ' '
		}
		out.WriteRune(r)
	}
	return out.String()
}

// isFlat reports whether a list or an object has only short values, as a row has.
func isFlat(v value) bool {
	return v.kind != scalar && len(v.items) <= maxColumns && !slices.ContainsFunc(v.items, func(item value) bool {
		return item.kind != scalar || len(item.text) > labelSize
	})
}

func cellsOf(v value) []string {
	cells := make([]string, len(v.items))
	for i, item := range v.items {
		cells[i] = item.text
	}
	return cells
}

// table reads a list or an object whose items are all rows.
func (c *cutter) table(path []string, v value) bool {
	isRow := func(row value) bool {
		_, addressed := row.get("url")
		_, isText := row.get("type")
		return isFlat(row) && row.kind == v.items[0].kind && !addressed && (!isText || len(row.keys) > 2)
	}
	if len(v.items) == 0 || slices.ContainsFunc(v.items, func(row value) bool { return !isRow(row) }) ||
		v.kind == object && (len(v.items) < 2 || slices.Contains(v.keys, "columns")) {
		return false
	}
	column := map[string]int{}
	var head []string
	for _, row := range v.items {
		for _, key := range row.keys {
			if _, seen := column[key]; !seen && !isMachinery(key) && len(head) < maxColumns {
				column[key], head = len(head), append(head, spell(key))
			}
		}
	}
	add := func(label string, cells []string) {
		if v.kind == object {
			cells = slices.Insert(cells, 0, label)
		}
		c.row(cells)
	}
	if len(c.rows) == 0 || head != nil {
		c.flushTable()
		c.recent = append(c.recent, strings.Join(path, " "))
	}
	if head != nil {
		add("", head)
	}
	for i, row := range v.items {
		cells := cellsOf(row)
		if row.kind == object {
			cells = nil
			for j, key := range row.keys {
				if at, kept := column[key]; kept {
					cells = put(cells, at, row.items[j].text)
				}
			}
		}
		if v.kind == object {
			add(spell(v.keys[i]), cells)
		} else {
			add("", cells)
		}
	}
	c.flushTable()
	return true
}

func put(cells []string, at int, text string) []string {
	if at >= len(cells) {
		cells = append(cells, make([]string, at+1-len(cells))...)
	}
	cells[at] = text
	return cells
}
