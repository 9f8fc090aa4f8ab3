package layout

import (
	"math"
	"slices"
	"strings"
	"testing"
)

// The expected widths are from Adobe's metrics for Helvetica, Times and Courier.
func TestWidthsAreThePublishedOnes(t *testing.T) {
	for _, c := range []struct {
		font Font
		text string
		want float64
	}{
		{Font{Name: "Arial"}, "Wi 1", 944 + 222 + 278 + 556},
		{Font{Name: "arial ", Bold: true}, "Ai", 722 + 278},
		{Font{Name: "Times New Roman"}, "Wé", 944 + 444},
		{Font{Name: "Times New Roman", Italic: true}, "We\u0301", 833 + 444},
		{Font{Name: "Courier New"}, "iW\u00a0", 1800},
		{Font{Name: "Calibri"}, "売上", 2000},
	} {
		c.font.Size = 1000
		if got := c.font.Width(c.text); math.Abs(got-c.want) > 1 || !c.font.face().exact {
			t.Errorf("%+v: %q is %v wide, want exactly %v", c.font, c.text, got, c.want)
		}
	}
	if unknown := (Font{Name: "House Sans", Size: 10}); unknown.face().exact || unknown.Width("W") < 9 {
		t.Error("an unknown typeface should be estimated, and say so")
	}
}

func TestWrap(t *testing.T) {
	font := Font{Name: "Courier New", Size: 10}
	for text, want := range map[string]string{
		"":                     "",
		"one two three":        "one two|three",
		"12345678   next":      "12345678|next",
		"year-on-year":         "year-on-|year",
		"fell -1234":           "fell|-1234",
		"a\n\nb\n":             "a||b|",
		"unbreakableword":      "unbreaka|bleword",
		"a 12\u00a0345\u00a0m": "a|12\u00a0345\u00a0m",
		"売上高は。増加":              "売上高|は。増加",
	} {
		if got := font.Wrap(text, 48); !slices.Equal(got, strings.Split(want, "|")) {
			t.Errorf("%q wraps as %q, want %q", text, got, want)
		}
	}
	if got := font.Wrap("ab", 0); len(got) != 2 {
		t.Errorf("with no room, two letters take %q, want a line each", got)
	}
}
