package source_test

import (
	"errors"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/sheet"
	"github.com/tieout/tieout/internal/source"
)

func TestSheetOfTextFileIsNamedAfterIt(t *testing.T) {
	for _, name := range []string{"data/sales.v2.CSV", `data\sales.v2.tsv`} {
		wb, err := source.Read(name, []byte("EMEA\t1.234"), source.Options{DecimalMark: ','})
		if err != nil {
			t.Fatal(err)
		}
		if s := wb.Sheets[0]; !source.IsSource(name) || s.Name != "sales.v2" || s.Cells[1].Number != 1234 {
			t.Errorf("%s: sheet %q with %+v", name, s.Name, s.Cells)
		}
	}
}

func TestWorkbookFromAScriptIsCalculated(t *testing.T) {
	f := excelize.NewFile()
	if err := errors.Join(f.SetSheetRow("Sheet1", "A1", &[]int{2, 3}), f.SetCellFormula("Sheet1", "C1", "SUM(A1:B1)")); err != nil {
		t.Fatal(err)
	}
	data, err := f.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	wb, err := source.Read("model.xlsm", data.Bytes(), source.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if c, _ := wb.Sheets[0].At(0, 2); c.Number != 5 || c.Flags != sheet.Formula|sheet.Computed {
		t.Errorf("C1 = %+v", c)
	}
}

func TestRefusals(t *testing.T) {
	for name, want := range map[string]string{
		"a.xls": "legacy_format", "a.XLSB": "legacy_format", "a.ods": "legacy_format", "a.xlsx": "not_office", "a.docx": "not_source", "csv": "not_source",
	} {
		_, err := source.Read(name, []byte("a,b"), source.Options{})
		if problem.Code(err) != want || problem.From(err).Hint == "" || source.IsSource(name) != (want != "not_source") {
			t.Errorf("%s: got %v, want %s", name, err, want)
		}
	}
}
