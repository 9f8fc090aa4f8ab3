package tip

import (
	"slices"
	"testing"
)

func TestTip(t *testing.T) {
	if got, _ := Tip(4000, 15); got != 600 {
		t.Errorf("the tip is %d, want 600", got)
	}
}

func TestSplit(t *testing.T) {
	for name, c := range map[string]struct {
		bill int
		want []int
	}{
		"even":   {9000, []int{3000, 3000, 3000}},
		"uneven": {10000, []int{3334, 3333, 3333}},
	} {
		t.Run(name, func(t *testing.T) {
			if got := Split(c.bill, 3); !slices.Equal(got, c.want) {
				t.Errorf("the shares are %v, want %v", got, c.want)
			}
		})
	}
}

func TestNegativeBill(t *testing.T) {
	if _, err := Tip(-1, 15); err == nil {
		t.Error("a negative bill was not refused")
	}
}
