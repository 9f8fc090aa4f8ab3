package scene

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tieout/tieout/internal/say"
)

// Fields are some of a node's members, as JSON gives them. A nil value takes one away.
type Fields map[string]any

// A FieldError is a fault in one member of a node or a canvas.
type FieldError struct {
	Field string
	error
}

var box = []string{"x", "y", "w", "h"}

// fields lists what a node of this type may have, besides its id and type.
func (t Type) fields() []string {
	return slices.Concat(box, []string{"rotate", "opacity", "fill", "stroke", "stroke_w"}, map[Type][]string{
		Rect: {"radius"}, Line: {"flip"}, Text: {"text", "size", "color", "bold", "align", "template"},
	}[t])
}

// NodeOf makes a node from all its members. Its error is a FieldError.
func NodeOf(given Fields) (n Node, err error) {
	if n.ID, _ = given["id"].(string); !isID(n.ID) {
		return n, FieldError{"id", errors.New("id must be 1 to 40 letters, digits, - or _")}
	}
	kind, _ := given["type"].(string)
	if n.Type = Type(kind); !slices.Contains([]Type{Rect, Ellipse, Line, Text}, n.Type) {
		return n, FieldError{"type", errors.New("type must be rect, ellipse, line or text")}
	}
	for _, name := range box {
		if given[name] == nil {
			return n, FieldError{name, fmt.Errorf("%s is missing", name)}
		}
	}
	rest := maps.Clone(given)
	delete(rest, "id")
	delete(rest, "type")
	return n.with(rest)
}

func isID(id string) bool {
	const longest = 40
	return id != "" && len(id) <= longest && strings.Trim(id, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_") == ""
}

func (n Node) with(given Fields) (Node, error) {
	allowed := n.Type.fields()
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if name == "id" || name == "type" {
			return n, FieldError{name, fmt.Errorf("a node's %s cannot be changed", name)}
		}
		if !slices.Contains(allowed, name) {
			return n, FieldError{name, fmt.Errorf("a node of type %s has no %q; it may have %s", n.Type, say.Clip(name, 40), strings.Join(allowed, ", "))}
		}
		if wanted := n.set(name, given[name]); wanted != "" {
			return n, FieldError{name, fmt.Errorf("%s must be %s", name, wanted)}
		}
	}
	return n, nil
}

const largest = 20000

// set changes one member, or says what its value should have been.
func (n *Node) set(name string, value any) (wanted string) {
	if value == nil && slices.Contains(box, name) {
		return "a number"
	}
	switch name {
	case "x":
		return setNumber(&n.X, value, -5000, largest)
	case "y":
		return setNumber(&n.Y, value, -5000, largest)
	case "w":
		return setNumber(&n.W, value, 0, largest)
	case "h":
		return setNumber(&n.H, value, 0, largest)
	case "rotate":
		return setNumber(&n.Rotate, value, -360, 360)
	case "radius":
		return setNumber(&n.Radius, value, 0, 5000)
	case "size":
		return setNumber(&n.Size, value, 4, 400)
	case "opacity":
		return setOptional(&n.Opacity, value, 1)
	case "stroke_w":
		return setOptional(&n.StrokeWidth, value, 100)
	case "fill":
		return setColour(&n.Fill, value)
	case "stroke":
		return setColour(&n.Stroke, value)
	case "color":
		return setColour(&n.Colour, value)
	case "flip":
		return setFlag(&n.Flip, value)
	case "bold":
		return setFlag(&n.Bold, value)
	case "text":
		return setText(&n.Text, value)
	case "template":
		return setText(&n.Template, value)
	}
	if n.Align, _ = value.(string); value != nil && !slices.Contains([]string{"left", "center", "right"}, n.Align) {
		return "left, center or right"
	}
	return ""
}

func setNumber(into *float64, value any, low, high float64) string {
	number, ok := value.(float64)
	if whole, isWhole := value.(int); isWhole { // as YAML gives it
		number, ok = float64(whole), true
	}
	if inRange := ok && number >= low && number <= high; value != nil && !inRange {
		return fmt.Sprintf("a number from %g to %g", low, high)
	}
	*into = number
	return ""
}

func setOptional(into **float64, value any, high float64) string {
	if *into = nil; value == nil {
		return ""
	}
	*into = new(float64)
	return setNumber(*into, value, 0, high)
}

func setColour(into *Colour, value any) string {
	text, _ := value.(string)
	*into = Colour(strings.TrimPrefix(text, "#"))
	isHex := len(*into) == 6 && strings.Trim(string(*into), "0123456789abcdefABCDEF") == ""
	if value != nil && !isHex && !slices.Contains(BrandColours(), *into) {
		return "six hex digits such as 1F5C99, or one of " + strings.Trim(fmt.Sprint(BrandColours()), "[]")
	}
	return ""
}

func setFlag(into *bool, value any) string {
	var ok bool
	if *into, ok = value.(bool); value != nil && !ok {
		return "true or false"
	}
	return ""
}

func setText(into *string, value any) string {
	var ok bool
	if *into, ok = value.(string); value != nil && !ok || utf8.RuneCountInString(*into) > MaxText {
		return "text of at most " + say.Count(MaxText, "character")
	}
	return ""
}

// With returns a canvas with another w or h. Its error is a FieldError.
func (c Canvas) With(given Fields) (Canvas, error) {
	const smallest = 100
	for _, side := range []struct {
		name string
		into *float64
	}{{"w", &c.W}, {"h", &c.H}} {
		value := given[side.name]
		if value == nil {
			value = *side.into
		}
		if wanted := setNumber(side.into, value, smallest, largest); wanted != "" {
			return c, FieldError{side.name, fmt.Errorf("%s must be %s", side.name, wanted)}
		}
	}
	return c, nil
}
