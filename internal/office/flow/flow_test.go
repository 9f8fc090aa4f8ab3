package flow_test

import (
	"math"
	"strings"
	"testing"

	"github.com/tieout/tieout/internal/office"
	"github.com/tieout/tieout/internal/office/flow"
	"github.com/tieout/tieout/internal/office/internal/fixture"
)

func TestLimits(t *testing.T) {
	const wideCell = `<w:tc><w:tcPr><w:gridSpan w:val="1000"/></w:tcPr></w:tc>`
	nested := fixture.Line("text")
	for range 9 {
		nested = fixture.Alternatives(nested, "")
	}
	for words, body := range map[string]string{
		"500000 paragraphs":  strings.Repeat("<w:p/>", 500_001),
		"1000000 runs":       fixture.Para(strings.Repeat("<w:cr/>", 1_000_001)),
		"100000 pictures":    strings.Repeat("<w:altChunk/>", 100_001),
		"10 million cells":   "<w:tbl><w:tr>" + strings.Repeat(wideCell, 11) + "</w:tr>" + strings.Repeat("<w:tr/>", 1000) + "</w:tbl>",
		"million XML":        strings.Repeat("<w:tbl/>", 1_000_000),
		"nested more than 8": nested,
	} {
		t.Run(words, func(t *testing.T) {
			_, err := office.ReadDocument(fixture.Word(body).Zip())
			fixture.Refused(t, err, "too_large", words)
		})
	}
}

func TestPoints(t *testing.T) {
	for value, want := range map[string]float64{
		"": 0, "240": 12, "-30": -1.5, "12pt": 12, "2pc": 24, "0.5in": 36, "2.54cm": 72, "25.4mm": 72, "wide": 0, "NaN": 0, "1e99": 0,
	} {
		if got := flow.Points(value, 20); !(math.Abs(got-want) < 1e-9) {
			t.Errorf("Points(%q) = %v, want %v", value, got, want)
		}
	}
}
