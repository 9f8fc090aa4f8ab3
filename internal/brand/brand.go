// Package brand is a project's look: three colours and a font, read from
// brand.json or from the tokens of DESIGN.md, and the shades that follow from them.
//
// Everything is set on white. Nothing here touches a disk.
package brand

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/tailscale/hujson"
	"golang.org/x/text/unicode/norm"

	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/textfile"
)

// The files, at the top of a project, that a brand is read from.
const (
	JSONFile   = "brand.json"
	DesignFile = "DESIGN.md"
)

// MaxSize is the most that either file may hold, in bytes.
const MaxSize = 1 << 20

// Brand is a look. One that comes from [Read] or [Default] has every field set.
type Brand struct {
	// Accent is for rules, fills and the first series of a chart. For text, use [Brand.AccentText].
	Accent Colour `json:"accent,omitempty"`
	// Ink is the colour of text, and Muted that of captions and small print.
	Ink         Colour `json:"ink,omitempty"`
	Muted       Colour `json:"muted,omitempty"`
	Font        string `json:"font,omitempty"`
	HeadingFont string `json:"heading_font,omitempty"`
}

// Default is the look of a project that has none of its own.
func Default() Brand {
	return Brand{Accent: "1F5C99", Ink: "1F2933", Muted: "5B6675", Font: "Calibri", HeadingFont: "Calibri"}
}

// Read returns the brand that the two files give; either may be nil. What
// brand.json leaves out comes from DESIGN.md, and the rest from [Default].
func Read(brandJSON, designMD []byte) (Brand, error) {
	b := FromDesign(designMD).Over(Default())
	if brandJSON == nil {
		return b, nil
	}
	own, err := FromJSON(brandJSON)
	if err != nil {
		return b, problem.New("bad_brand", "%s: %w", JSONFile, err).
			WithHint(`a valid one: {"accent": "1F5C99", "ink": "1F2933", "muted": "5B6675", "font": "Calibri"}`)
	}
	return own.Over(b), nil
}

// FromJSON reads brand.json, which may have comments and keys for other programs.
func FromJSON(data []byte) (b Brand, err error) {
	if len(data) > MaxSize {
		return b, errors.New("it is larger than 1 MB")
	}
	if data, err = standardized(data); err != nil {
		return b, fmt.Errorf("it is not JSON: %s", strings.TrimPrefix(err.Error(), "hujson: "))
	}
	if err := json.Unmarshal(data, &b); err != nil {
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
			return b, fmt.Errorf("%s must be text in quotes", wrong.Field)
		}
		return b, errors.New("it must be one JSON object")
	}
	return b.Checked()
}

// Mistyped says which keys of brand.json are near misses of ones that it leaves out.
// Each is only a note, since a key may be another program's.
func Mistyped(data []byte) []string {
	var keys map[string]any
	if data, err := standardized(data); err != nil || json.Unmarshal(data, &keys) != nil {
		return nil // Read reports it
	}
	known := []string{"accent", "ink", "muted", "font", "heading_font"}
	missing := slices.Clone(known)
	for key := range keys {
		missing = slices.DeleteFunc(missing, func(name string) bool { return strings.EqualFold(name, key) })
	}
	var notes []string
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		_, isText := keys[key].(string)
		near := slices.DeleteFunc(slices.Clone(missing), func(name string) bool { return say.Edits(strings.ToLower(key), name, 2) > 2 })
		if meant := say.Meant(key, near...); isText && meant != "" && !slices.Contains(known, strings.ToLower(key)) {
			notes = append(notes, fmt.Sprintf("%q is ignored%s", key, meant))
		}
	}
	return notes[:min(len(notes), len(known))]
}

// standardized returns brand.json as plain JSON.
func standardized(data []byte) ([]byte, error) {
	if data = bytes.TrimSpace([]byte(textfile.Decode(data))); len(data) == 0 {
		return []byte("{}"), nil
	}
	return hujson.Standardize(append(data, '\n'))
}

// Checked returns b with its colours in their one spelling, or what is wrong with it. Fields may be empty.
func (b Brand) Checked() (Brand, error) {
	for _, c := range []struct {
		name   string
		colour *Colour
		isText bool
	}{{"accent", &b.Accent, false}, {"ink", &b.Ink, true}, {"muted", &b.Muted, true}} {
		if *c.colour == "" {
			continue
		}
		parsed, ok := ParseColour(string(*c.colour))
		switch {
		case !ok:
			return b, fmt.Errorf("%s is %q, which is not a colour of six hex digits", c.name, *c.colour)
		case c.isText && Contrast(parsed, White) < 2:
			return b, fmt.Errorf("%s is %s, which cannot be read on white", c.name, parsed)
		case c.isText:
			parsed = parsed.Readable()
		}
		*c.colour = parsed
	}
	for _, font := range []*string{&b.Font, &b.HeadingFont} {
		if *font = plainly(*font); *font != "" && !isFontName(*font) {
			return b, fmt.Errorf("%q is not the name of one font", *font)
		}
	}
	return b, nil
}

// plainly spells text as it would be typed: a pasted name may have no-break spaces, or accents apart from their letters.
func plainly(text string) string {
	return strings.TrimSpace(strings.ReplaceAll(norm.NFC.String(text), "\u00a0", " "))
}

// isFontName also keeps out whatever would mean something in CSS or XML.
func isFontName(name string) bool {
	const longest = 31 // Office's limit
	odd := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(" -.", r)
	}
	return len([]rune(name)) <= longest && strings.ContainsFunc(name, unicode.IsLetter) && !strings.ContainsFunc(name, odd)
}

// Over fills what b leaves out from another brand. A font that b names sets its headings too.
func (b Brand) Over(under Brand) Brand {
	return Brand{
		Accent: cmp.Or(b.Accent, under.Accent), Ink: cmp.Or(b.Ink, under.Ink), Muted: cmp.Or(b.Muted, under.Muted),
		Font: cmp.Or(b.Font, under.Font), HeadingFont: cmp.Or(b.HeadingFont, b.Font, under.HeadingFont),
	}
}

// AccentText is the accent, darkened if need be until it can be read on white and on [Brand.Tint].
func (b Brand) AccentText() Colour { return b.Accent.Readable() }

// Deep is a dark shade of the accent, for headings and for grounds under white text.
func (b Brand) Deep() Colour { return b.Accent.darkened(11) }

// Tint is a pale ground for cards and total rows.
func (b Brand) Tint() Colour { return b.Accent.Mix(White, 0.93) }

// Rule is the colour of hairlines.
func (b Brand) Rule() Colour { return b.Muted.Mix(White, 0.72) }

// Series are six colours that can be told apart in a chart. The first is the accent.
func (b Brand) Series() [6]Colour {
	series := [6]Colour{b.Accent}
	// Those that could be mistaken for the accent are dropped first.
	others := []Colour{"E09F3E", "2A9D8F", "8D99AE", "B5483F", "7663A8", "1F5C99", "7A9A3B"}
	for len(others) >= len(series) {
		nearest := 0
		for i, c := range others {
			if distance(c, b.Accent) < distance(others[nearest], b.Accent) {
				nearest = i
			}
		}
		if distance(others[nearest], b.Accent) > 100 {
			nearest = len(others) - 1
		}
		others = append(others[:nearest], others[nearest+1:]...)
	}
	copy(series[1:], others)
	return series
}
