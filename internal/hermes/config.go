package hermes

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// ErrUnreadable is a config.yaml that cannot be read. The parser's words are left out, since they can quote a key.
var ErrUnreadable = errors.New("config.yaml cannot be read as YAML keys and values")

// Config is a config.yaml as written, without Hermes' defaults.
type Config map[string]any

// Config reads a profile's config.yaml. A missing file is an empty one.
func (h Homes) Config(profile string) (Config, error) {
	data, err := os.ReadFile(h.Path(profile, "config.yaml"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, ErrUnreadable
	}
	return ParseConfig(data)
}

// ParseConfig reads the text of a config.yaml.
func ParseConfig(data []byte) (Config, error) {
	var document yaml.Node
	if yaml.Unmarshal(data, &document) != nil {
		return nil, ErrUnreadable
	}
	keepLastOfEachKey(&document)
	var config map[string]any
	if !document.IsZero() && document.Decode(&config) != nil {
		return nil, ErrUnreadable
	}
	return config, nil
}

// keepLastOfEachKey reads a repeated key as Hermes' parser does. Ours would refuse it.
func keepLastOfEachKey(n *yaml.Node) {
	if n.Kind == yaml.MappingNode {
		seen := map[string]bool{}
		for i := len(n.Content) - 2; i >= 0; i -= 2 {
			if key := n.Content[i].Value; seen[key] {
				n.Content = slices.Delete(n.Content, i, i+2)
			} else {
				seen[key] = true
			}
		}
	}
	for _, child := range n.Content {
		keepLastOfEachKey(child)
	}
}

// Get returns the value at a dotted path such as "model.default", or nil.
func (c Config) Get(path string) any {
	var value any = map[string]any(c)
	for key := range strings.SplitSeq(path, ".") {
		section, _ := value.(map[string]any)
		value = section[key]
	}
	return value
}

// String returns the text at a path, or "".
func (c Config) String(path string) string {
	text, _ := c.Get(path).(string)
	return strings.TrimSpace(text)
}

// Strings returns the list at a path. A single text is a list of one, and anything else is nil.
func (c Config) Strings(path string) []string {
	switch value := c.Get(path).(type) {
	case string:
		return []string{value}
	case []any:
		list := make([]string, len(value))
		for i, item := range value {
			list[i] = fmt.Sprint(item)
		}
		return list
	}
	return nil
}

// Bool returns the switch at a path, or unset if there is none.
func (c Config) Bool(path string, unset bool) bool {
	if value := c.Get(path); value != nil {
		return IsOn(fmt.Sprint(value))
	}
	return unset
}

// IsOn reads a switch as Hermes does.
func IsOn(value string) bool {
	return slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(strings.TrimSpace(value)))
}
