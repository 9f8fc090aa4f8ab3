package match

import (
	"strings"
	"testing"

	"github.com/tieout/tieout/internal/figure"
)

func TestExpected(t *testing.T) {
	for _, c := range []struct {
		text    string
		cell    float64
		reading Reading
		// want is the new text, or words of the reason for holding it.
		want string
	}{
		{"$1.2m", 1250, Reading{Shift: 3}, "$1.3m"},
		{"about 12%", -0.032, Reading{Shift: 2}, "-3%"},
		{"over 12%", 0.032, Reading{Shift: 2}, "3%"},
		{"less than 12%", 0.032, Reading{Shift: 2}, "4%"},
		{"over 12%", -0.032, Reading{Shift: 2}, "hedge the figure no longer hold"},
		{"less than 12%", -0.032, Reading{Shift: 2}, "hedge the figure no longer hold"},
		{"at least -12%", 0.032, Reading{Shift: 2}, "hedge the figure no longer hold"},
		{"over 12%", -0.032, Reading{Shift: 2, Rounded: true}, "-3%"},
		{"nearly 12%", 0.0305, Reading{Shift: 2}, "hedge the figure no longer hold"},
		{"fell 12%", 0.032, Reading{Shift: 2, Sign: Magnitude, Negative: true}, "from negative to positive"},
		{"about 85,000", 300, Reading{Zeros: 3}, "too small"},
	} {
		got, err := Expected(figure.Find(c.text, figure.Options{})[0], c.cell, c.reading, figure.Habit{})
		if err != nil && !strings.Contains(err.Error(), c.want) || err == nil && got != c.want {
			t.Errorf("%s for %v: got %q, %v; want %s", c.text, c.cell, got, err, c.want)
		}
	}
}
