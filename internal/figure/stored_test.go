package figure_test

import (
	"testing"

	"github.com/tieout/tieout/internal/figure"
)

func TestNoiseIsDroppedAndDigitsAreKept(t *testing.T) {
	for v, want := range map[float64]string{
		0.30000000000000004:   "0.3",
		0.0999999999999943:    "0.1",
		0.100000000093132:     "0.1",
		-12.299999999999955:   "-12.3",
		2.220446049250313e-16: "0",
		0.333333333333333:     "0.333333333333333",
		1234567890123.45:      "1234567890123.45",
		12.000001:             "12.000001",
		0.000000123:           "0.000000123",
	} {
		got := figure.WithoutNoise(v)
		if got.String() != want || !figure.SameButForNoise(got.InexactFloat64(), v) {
			t.Errorf("%v is %s, want %s", v, got, want)
		}
	}
	if figure.SameButForNoise(12_345_678_901.23, 12_345_678_901.24) {
		t.Error("a penny in twelve billion is taken for noise")
	}
}
