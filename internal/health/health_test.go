package health_test

import (
	"testing"

	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/health"
	ot "github.com/tieout/tieout/internal/office/officetest"
	"github.com/tieout/tieout/internal/source"
)

func TestDiagnose(t *testing.T) {
	workbook, err := source.Read("model.xlsx", ot.Xlsx(ot.Sheet{Name: "Results", Rows: [][]any{
		{"", "2024", "2025", "2026", "Variance"},
		{"Revenue", 900, 950, 1000, 50},
		{"Royalties", 410, 420, 0, 0},
		{"Impairment", 0, 75, 0, -75},
		{"Accidents", 2, 3, 0, 0.1},
		{"Interest", 30, 31, -32, 9000},
		{"Tax", -12, 14, -9, -23},
		{"Gain (loss) on sale", 5, 6, -7, -13},
		{"Rent", 0, 0, 0, 0},
	}}), source.Options{})
	if err != nil {
		t.Fatal(err)
	}
	facts := fact.NewSet(fact.Read("model.xlsx", workbook))
	for _, c := range []struct {
		why, cell string
		was       float64
		want      health.Symptom
	}{
		{"an ordinary move", "D2", 400, 0},
		{"a first value", "D2", 0, 0},
		{"thousands typed as units", "D2", 1.02, health.Hundredfold},
		{"a slip together with a real move", "D2", 91000, health.Hundredfold},
		{"a steady line at zero", "D3", 430, health.Zeroed},
		{"a whole row at zero", "D9", 430, health.Zeroed},
		{"a line that comes and goes", "D4", 80, 0},
		{"a small count at nil", "D5", 4, 0},
		{"a large count at nil", "D5", 40, health.Zeroed},
		{"a lost minus", "D6", 32, health.SignChanged},
		{"a line that swings", "D7", 9, 0},
		{"a line named for both signs", "D8", 7, 0},
		{"a variance that changes sign", "E2", -20, 0},
		{"a variance that leaves zero", "E2", 0.2, 0},
		{"a variance that nears zero", "E5", 60, 0},
		{"a variance far beyond the others", "E6", 9, health.Hundredfold},
	} {
		f, _ := facts.At(fact.Ref{File: "model.xlsx", Sheet: "Results", Cell: c.cell})
		if got := health.Diagnose(f, c.was, func(fact.Fact) (float64, bool) { return 0, false }); got != c.want {
			t.Errorf("%s: got %d, want %d", c.why, got, c.want)
		}
	}
}
