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
		{"Fees", 1100, 1150, "1,200", 50},
		{"Levies", 60, 61, 62, 1},
		{"Grants", "1,100", "1,150", "1,200", 50},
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
		{"a small count at nil", "D5", 3, 0},
		{"a larger count at nil", "D5", 8, health.Zeroed},
		{"a lost minus", "D6", 32, health.SignChanged},
		{"a line that swings", "D7", 9, 0},
		{"a line named for both signs", "D8", 7, 0},
		{"a variance that changes sign", "E2", -20, 0},
		{"a variance that leaves zero", "E2", 0.2, 0},
		{"a variance that nears zero", "E5", 60, 0},
		{"a number typed as text", "D10", 1190, health.TypedAsText},
		{"one that has not changed", "D10", 1200, 0},
		{"a row that is all text", "D12", 1190, 0},
		{"a variance far beyond the others", "E6", 9, health.Hundredfold},
	} {
		f, _ := facts.At(fact.Ref{File: "model.xlsx", Sheet: "Results", Cell: c.cell})
		if got := health.Diagnose(f, c.was, func(fact.Fact) (float64, bool) { return 0, false }); got != c.want {
			t.Errorf("%s: got %d, want %d", c.why, got, c.want)
		}
	}
}

func TestAWholeRowThatChangesIsNoHabit(t *testing.T) {
	for want, row := range map[health.Symptom][]any{health.SignChanged: {"Payroll", -410, -420, -430}, health.Zeroed: {"Payroll", 0, 0, 0}} {
		workbook, err := source.Read("model.xlsx", ot.Xlsx(ot.Sheet{Name: "Results", Rows: [][]any{{"", "2024", "2025", "2026"}, {"Revenue", 900, 950, 1000}, row}}), source.Options{})
		if err != nil {
			t.Fatal(err)
		}
		f, _ := fact.NewSet(fact.Read("model.xlsx", workbook)).At(fact.Ref{File: "model.xlsx", Sheet: "Results", Cell: "D3"})
		// The documents quote 2025, and not 2024.
		earlier := func(other fact.Fact) (float64, bool) { return 420, other.Ref().Cell == "C3" }
		if got := health.Diagnose(f, 430, earlier); got != want {
			t.Errorf("%v: got %d, want %d", row, got, want)
		}
	}
}
