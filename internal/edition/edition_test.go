package edition_test

import (
	"testing"

	"github.com/tieout/tieout/internal/edition"
)

func TestRead(t *testing.T) {
	for name, marked := range map[string]bool{
		"Model.xlsx": false, "model 2.xlsx": false, "Q3 2026 model.xlsx": false, "model_2026-10-02.xlsx": false, "data/MODEL Sep-26.csv": false,
		"model_v7.xlsx": true, "modelv7.xlsx": true, "Model v8_FINAL.xlsx": true, "model rev 2.1.xlsx": true, "model final2.xlsx": true,
		"Copy of model.xlsx": true, "model - Copy (2).xlsx": true, "model (1).xlsx": true, "model (Autosaved).xlsx": true,
		"model (Finance's conflicted copy 2026-10-02).xlsx": true, "model-DESKTOP-4F2K9QZ.xlsx": true, "model.sync-conflict-20261002-101500-ABCDEFG.xlsx": true,
	} {
		if got := edition.Read(name); got.Stem != "model" || got.Marked != marked {
			t.Errorf("%s: got %+v, want the stem model and Marked %v", name, got, marked)
		}
	}
	for name, stem := range map[string]string{"North.xlsx": "north", "revenue.xlsx": "revenue", "renewals.xlsx": "renewals", "Übersicht v2.xlsx": "übersicht"} {
		if got := edition.Read(name).Stem; got != stem {
			t.Errorf("%s: got the stem %q, want %q", name, got, stem)
		}
	}
	if !edition.Read("Packs/Archive 2025/report.docx").Archived || edition.Read("Gold/old report.docx").Archived {
		t.Error("only a folder's name makes a file archived")
	}
}

func TestCompare(t *testing.T) {
	for _, pair := range [][2]string{
		{"model_v7.xlsx", "model_v10.xlsx"},
		{"model_v7_FINAL.xlsx", "model_v8_draft.xlsx"},
		{"model v2.xlsx", "model v2.1.xlsx"},
		{"model v8.xlsx", "model v8 FINAL.xlsx"},
		{"model old.xlsx", "model.xlsx"},
		{"Q4 2025 model v9.xlsx", "Q1 2026 model v1.xlsx"},
		{"Q2/pack.docx", "Q3/pack.docx"},
		{"archive/model.xlsx", "model.xlsx"},
	} {
		earlier, later := edition.Read(pair[0]), edition.Read(pair[1])
		if edition.Compare(earlier, later) >= 0 || edition.Compare(later, earlier) <= 0 {
			t.Errorf("%s should come before %s", pair[0], pair[1])
		}
	}
	if edition.Compare(edition.Read("model.xlsx"), edition.Read("model (1).xlsx")) != 0 {
		t.Error("a copy's name does not say which is later")
	}
}

func FuzzRead(f *testing.F) {
	f.Add("archive/Q3 2026 modelv7_FINAL (1).xlsx")
	f.Fuzz(func(t *testing.T, file string) {
		if name := edition.Read(file); edition.Compare(name, name) != 0 {
			t.Fatalf("%q is not the same edition as itself", file)
		}
	})
}
