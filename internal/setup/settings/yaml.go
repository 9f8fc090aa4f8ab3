package settings

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// ListInYAML puts an item in the list at section.key, or takes it out. A list or
// section that is left empty goes too. Only that section is written anew.
func ListInYAML(text, section, key, item string, listed bool) (string, error) {
	return editSection(text, section, func(holder *yaml.Node) (bool, error) {
		changed, err := setListed(holder, key, item, listed)
		if len(holder.Content) == 0 {
			*holder = yaml.Node{}
		}
		return changed, err
	})
}

// SetInYAML sets the value at a path of keys, or removes it if the value is nil.
// Only the section that the path starts with is written anew.
func SetInYAML(text string, path []string, value any) (string, error) {
	return editSection(text, path[0], func(holder *yaml.Node) (bool, error) { return setValue(holder, path[1:], value) })
}

// setValue leaves a node zero if it is to go.
func setValue(n *yaml.Node, path []string, value any) (changed bool, err error) {
	if len(path) == 0 {
		return replaceValue(n, value)
	}
	if value == nil && keyIn(n, path[0]) < 0 {
		return false, nil
	}
	if !expect(n, yaml.MappingNode) {
		return false, fmt.Errorf("line %d does not hold keys and values", n.Line)
	}
	at := keyIn(n, path[0])
	if at < 0 {
		at, n.Content = len(n.Content), append(n.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: path[0]}, &yaml.Node{})
	}
	if changed, err = setValue(n.Content[at+1], path[1:], value); n.Content[at+1].IsZero() {
		removeKey(n, at)
	} else {
		placeComment(n.Content[at], n.Content[at+1])
	}
	return changed, err
}

// removeKey hands the comments above and below a key to its neighbour, since they need not be about that key.
func removeKey(mapping *yaml.Node, at int) {
	comments := strings.TrimSpace(mapping.Content[at].HeadComment + "\n" + mapping.Content[at].FootComment)
	switch mapping.Content = slices.Delete(mapping.Content, at, at+2); {
	case at < len(mapping.Content):
		mapping.Content[at].HeadComment = strings.TrimSpace(comments + "\n" + mapping.Content[at].HeadComment)
	case at > 0:
		mapping.Content[at-2].FootComment = strings.TrimSpace(mapping.Content[at-2].FootComment + "\n" + comments)
	}
}

// replaceValue keeps the comments on the old value, and on those items of a list that stay.
func replaceValue(n *yaml.Node, value any) (changed bool, err error) {
	if value == nil {
		changed, *n = !n.IsZero(), yaml.Node{}
		return changed, nil
	}
	var fresh yaml.Node
	var was, now any
	if err := errors.Join(fresh.Encode(value), n.Decode(&was), fresh.Decode(&now)); err != nil || reflect.DeepEqual(was, now) {
		return false, err
	}
	if n.Kind == yaml.SequenceNode && fresh.Kind == yaml.SequenceNode {
		fresh.Style = n.Style
		for i, item := range fresh.Content {
			if at := slices.IndexFunc(n.Content, func(old *yaml.Node) bool { return old.Value == item.Value }); at >= 0 && item.Value != "" {
				fresh.Content[i] = n.Content[at]
			}
		}
	}
	fresh.HeadComment, fresh.LineComment, fresh.FootComment = n.HeadComment, n.LineComment, n.FootComment
	*n = fresh
	return true, nil
}

// placeComment puts the comment at the end of a key's line where the encoder will write it on that line.
func placeComment(key, value *yaml.Node) {
	comment := strings.TrimSpace(key.LineComment + " " + value.LineComment)
	if key.LineComment, value.LineComment = "", comment; len(value.Content) > 0 && value.Style&yaml.FlowStyle == 0 {
		key.LineComment, value.LineComment = comment, ""
	}
}

// editSection changes the value of one top-level key. A value that is left zero goes, with its key.
func editSection(text, section string, change func(holder *yaml.Node) (changed bool, err error)) (string, error) {
	root, err := yamlRoot(text)
	if err != nil {
		return "", err
	}
	at := keyIn(root, section)
	holder := &yaml.Node{}
	if at >= 0 {
		holder = root.Content[at+1]
	}
	if changed, err := change(holder); err != nil || !changed {
		return text, err
	}

	lines := strings.SplitAfter(ended(text), "\n")
	from, to, name := len(lines), len(lines), &yaml.Node{Kind: yaml.ScalarNode, Value: section}
	if at >= 0 {
		if from = root.Content[at].Line - 1; at+2 < len(root.Content) {
			to = root.Content[at+2].Line - 1
		}
		if from >= to || to > len(lines) {
			return "", errLayout
		}
		to, name.LineComment = lastOfContent(lines, from, to), root.Content[at].LineComment
	}
	var written strings.Builder
	if !holder.IsZero() {
		placeComment(name, holder)
		dropClosingComments(holder, strings.Join(lines[from:to], ""))
		encoder := yaml.NewEncoder(&written)
		encoder.SetIndent(2)
		if err := encoder.Encode(&yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{name, holder}}); err != nil {
			return "", err
		}
	}
	result := splice(lines, from, to, written.String())
	return result, checkYAML(text, result, section, holder)
}

var errLayout = errors.New("its layout is one that tieout cannot change without disturbing the rest")

func yamlRoot(text string) (*yaml.Node, error) {
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text), &document); err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "yaml: "))
	}
	if len(document.Content) == 0 || isNull(document.Content[0]) {
		return &yaml.Node{}, nil
	}
	if document.Content[0].Kind != yaml.MappingNode {
		return nil, errors.New("it is not a set of keys and values")
	}
	return document.Content[0], nil
}

func isNull(n *yaml.Node) bool { return n.IsZero() || n.Tag == "!!null" }

func keyIn(mapping *yaml.Node, key string) int {
	for i := 0; i+1 < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return i
		}
	}
	return -1
}

// expect makes a null or empty node a block of a kind, and reports whether it then is of that kind.
func expect(n *yaml.Node, kind yaml.Kind) bool {
	if isNull(n) || n.Kind == kind && len(n.Content) == 0 {
		*n = yaml.Node{Kind: kind, HeadComment: strings.TrimSpace(n.HeadComment + "\n" + n.LineComment)}
	}
	return n.Kind == kind
}

func setListed(holder *yaml.Node, key, item string, listed bool) (changed bool, err error) {
	if !expect(holder, yaml.MappingNode) {
		return false, fmt.Errorf("line %d does not hold keys and values", holder.Line)
	}
	at := keyIn(holder, key)
	if at < 0 && !listed {
		return false, nil
	} else if at < 0 {
		at, holder.Content = len(holder.Content), append(holder.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: key}, &yaml.Node{})
	}
	list := holder.Content[at+1]
	if !expect(list, yaml.SequenceNode) {
		return false, fmt.Errorf("%s, on line %d, is not a list", key, list.Line)
	}
	isItem := func(n *yaml.Node) bool { return n.Value == item }
	switch {
	case slices.ContainsFunc(list.Content, isItem) == listed:
		return false, nil
	case listed:
		list.Content = append(list.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: item})
	default:
		if list.Content = slices.DeleteFunc(list.Content, isItem); len(list.Content) == 0 && holder.Content[at].HeadComment+holder.Content[at].LineComment == "" {
			holder.Content = slices.Delete(holder.Content, at, at+2)
		}
	}
	return true, nil
}

// dropClosingComments removes the comments that the parser gave to a section but
// that lie after its text. They stay where they are, and would be written twice.
func dropClosingComments(n *yaml.Node, own string) {
	if first, _, _ := strings.Cut(n.FootComment, "\n"); !strings.Contains(own, first) {
		n.FootComment = ""
	}
	for _, child := range n.Content {
		dropClosingComments(child, own)
	}
}

// checkYAML reads the result back: it must differ from the original in that one section, and as was meant.
func checkYAML(before, after, section string, holder *yaml.Node) error {
	want, got := map[string]any{}, map[string]any{}
	var meant any
	if err := errors.Join(yaml.Unmarshal([]byte(before), &want), holder.Decode(&meant)); err != nil {
		return err
	}
	if want == nil {
		want = map[string]any{}
	}
	if want[section] = meant; holder.IsZero() {
		delete(want, section)
	}
	if yaml.Unmarshal([]byte(after), &got) != nil || len(got)+len(want) > 0 && !reflect.DeepEqual(got, want) {
		return errLayout
	}
	return nil
}
