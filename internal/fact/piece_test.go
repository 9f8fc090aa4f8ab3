package fact_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/source"
)

func TestAPieceHasTheHeadingsOfAFarCell(t *testing.T) {
	var text strings.Builder
	for row := range 60 {
		text.WriteString(map[bool]string{true: "Product", false: fmt.Sprint("Line ", row)}[row == 0])
		for col := 1; col < 20; col++ {
			text.WriteString(map[bool]string{true: fmt.Sprint(",FY", 2000+col), false: fmt.Sprintf(",%d.5", 100*row+col)}[row == 0])
		}
		text.WriteString("\n")
	}
	workbook, err := source.Read("sales.csv", []byte(text.String()), source.Options{})
	if err != nil {
		t.Fatal(err)
	}
	sales, name := fact.Read("sales.csv", workbook), workbook.Sheets[0].Name
	piece, found := sales.PieceAround(name, []string{"M41"})
	if !found || len(piece.Rows) != 6 || len(piece.Columns) != 6 {
		t.Fatalf("got %+v", piece)
	}
	row, column := piece.Rows[3], slices.IndexFunc(piece.Columns, func(c fact.PieceColumn) bool { return c.Letter == "M" })
	got := fmt.Sprintf("%d %s %s %s %v %v", row.Number, row.Cells[0].Text, piece.Rows[0].Cells[column].Text, row.Cells[column].Text, piece.Rows[1].AfterGap, piece.Columns[1].AfterGap)
	if want := "41 Line 40 FY2012 4012.5 true true"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if _, found := sales.PieceAround("another", []string{"A1"}); found {
		t.Error("it found a sheet that is not there")
	}
}
