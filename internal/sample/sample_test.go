package sample_test

import (
	"bytes"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/tieout/tieout/internal/figure"
	"github.com/tieout/tieout/internal/office"
	"github.com/tieout/tieout/internal/sample"
	"github.com/tieout/tieout/internal/sample/finpack"
	"github.com/tieout/tieout/internal/testenv"
)

func files(t *testing.T, pack func() ([]sample.File, error)) []sample.File {
	t.Helper()
	all, err := pack()
	if err != nil {
		t.Fatal(err)
	}
	return all
}

// figures returns the figures of the report and the deck, in order.
func figures(t *testing.T, pack []sample.File) []string {
	t.Helper()
	var texts []string
	for _, f := range pack[1:] {
		d, err := office.ReadDocument(f.Data)
		if err != nil {
			t.Fatal(err)
		}
		for _, p := range d.Paragraphs {
			if len(p.Marks) > 0 && p.Cell == nil && p.Story != "body" {
				continue // a page or slide number
			}
			for _, found := range figure.Find(p.Text, figure.Options{InTable: p.Cell != nil}) {
				texts = append(texts, found.Text)
			}
		}
	}
	return texts
}

func TestSameBytesEveryTime(t *testing.T) {
	if !reflect.DeepEqual(files(t, sample.Files), files(t, sample.Files)) {
		t.Error("two calls gave different files")
	}
}

func TestAdjustmentReachesAFewFigures(t *testing.T) {
	refreshed := files(t, sample.Refreshed)
	revised, story, err := sample.Revised()
	if err != nil || story == "" || !reflect.DeepEqual(revised, refreshed[0]) {
		t.Errorf("the revised workbook is not that of the refreshed pack (story %q, error %v)", story, err)
	}

	before, after := figures(t, files(t, sample.Files)), figures(t, refreshed)
	if len(before) < 80 || len(before) > 120 || len(after) != len(before) {
		t.Fatalf("%d figures before and %d after, want the same 80 to 120", len(before), len(after))
	}
	changed := 0
	for i := range before {
		if before[i] != after[i] {
			changed++
		}
	}
	t.Logf("the adjustment reaches %d of %d figures", changed, len(before))
	if changed < 15 || changed > 25 {
		t.Error("want 15 to 25")
	}
}

func TestSavedValuesFollowFromFormulas(t *testing.T) {
	messy, err := finpack.Build(1)
	if err != nil {
		t.Fatal(err)
	}
	raw := excelize.Options{RawCellValue: true}
	for _, f := range []sample.File{files(t, sample.Files)[0], files(t, sample.Refreshed)[0], messy.Files[0]} {
		book, err := excelize.OpenReader(bytes.NewReader(f.Data))
		if err != nil {
			t.Fatal(err)
		}
		formulas := 0
		for _, sheet := range book.GetSheetList() {
			rows, err := book.GetRows(sheet, raw)
			if err != nil {
				t.Fatal(err)
			}
			for r, row := range rows {
				for c, saved := range row {
					cell, _ := excelize.CoordinatesToCellName(c+1, r+1)
					if formula, _ := book.GetCellFormula(sheet, cell); formula == "" {
						continue
					}
					formulas++
					if result, err := book.CalcCellValue(sheet, cell, raw); err != nil || !near(saved, result) {
						t.Fatalf("%s, %s!%s has %s saved, but works out as %s (%v)", f.Name, sheet, cell, saved, result, err)
					}
				}
			}
		}
		if formulas < 50 {
			t.Errorf("%s has only %d formulas", f.Name, formulas)
		}
	}
}

func near(a, b string) bool {
	x, errX := strconv.ParseFloat(a, 64)
	y, errY := strconv.ParseFloat(b, 64)
	return errX == nil && errY == nil && math.Abs(x-y) < 1e-6
}

func TestValidOpenXML(t *testing.T) {
	for _, f := range files(t, sample.Files) {
		t.Run(f.Name, func(t *testing.T) {
			t.Parallel()
			path := filepath.Join(t.TempDir(), f.Name)
			if err := os.WriteFile(path, f.Data, 0o644); err != nil {
				t.Fatal(err)
			}
			for _, fault := range testenv.Validate(t, path) {
				t.Error(fault)
			}
		})
	}
}
