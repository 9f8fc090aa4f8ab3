package ops

import (
	"fmt"
	"slices"
	"testing"

	ot "github.com/tieout/tieout/internal/office/officetest"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/review"
)

func (d *desk) wantMarks(side *review.Side, want ...string) {
	d.Helper()
	var got []string
	if side != nil {
		for _, m := range side.Marks {
			got = append(got, fmt.Sprint(m.Text, " ", m.Status))
		}
	}
	if !slices.Equal(got, want) {
		d.Errorf("got the marks %q, want %q", got, want)
	}
}

func TestReviewShowsWhatARefreshWouldWriteAndWhatAReleaseDoes(t *testing.T) {
	d := newDesk(t)
	view := func(release string) DocumentView { return do(d, ViewDocument, ReviewInput{"report.docx", release}) }
	d.wantMarks(view("").Now, "4,125 linked", "7,318 linked")
	d.wantMarks(view("").After)

	d.save("sales.xlsx", sales(14200))
	d.wantMarks(view("").Now, "4,125 changes", "7,318 linked")
	d.wantMarks(view("").After, "14,200 changes", "7,318 linked")

	edit := do(d, Edit, EditInput{File: "report.docx", Old: "South revenue was", New: "South revenue, in 31 shops, was"}).Release
	d.wantMarks(view(edit.ID).Now, "4,125 stale", "7,318 linked")
	d.wantMarks(view(edit.ID).After, "4,125 stale", ", in reworded", "31 unsourced", "shops, reworded", "7,318 linked")

	refresh := do(d, Prepare, PrepareInput{}).Release
	if after := view(refresh.ID).After; after.SHA256 != refresh.Steps[1].New || after.Marks[0].Cells[0].Cell != "B2" {
		t.Errorf("after is %+v, want the bytes of %+v, from B2", after, refresh.Steps[1])
	}
	if list := do(d, ListReview, None{}); len(list.Releases) != 2 || list.Documents[2] != (ReviewDocument{"report.docx", 2, 1}) {
		t.Errorf("the list is %+v", list)
	}

	d.save("report.docx", ot.Docx(ot.Para("North revenue was 4,126."), ot.Para("South revenue was 7,318.")))
	d.wantMarks(view("").Now, "4,126 edited", "7,318 linked")
	for code, in := range map[string]ReviewInput{"file_changed": {"report.docx", refresh.ID}, "not_a_document": {File: "sales.xlsx"}, "not_found": {File: "gone.docx"}} {
		if _, err := ViewDocument.Call(t.Context(), d.Session, in); problem.Code(err) != code {
			t.Errorf("%+v: got %v, want %s", in, err, code)
		}
	}
}

func TestReviewShowsTheNewFileOfARollBesideTheOld(t *testing.T) {
	d := newDesk(t)
	d.save("orders.csv", []byte("Measure,Q2 2026,Q3 2026,Q4 2026\nOrders,5120,5377,6045\n"))
	d.save("Q3 2026.docx", ot.Docx(ot.Para("Orders were 5,377 in Q3 2026.")))
	rolled := do(d, Roll, RollInput{Files: []string{"Q3 2026.docx"}}).Release
	for _, name := range []string{"Q3 2026.docx", "Q4 2026.docx"} {
		view := do(d, ViewDocument, ReviewInput{name, rolled.ID})
		d.wantMarks(view.Now, "5,377 changes", "Q3 reworded")
		d.wantMarks(view.After, "6,045 changes", "Q4 reworded")
		if view.Now.File != "Q3 2026.docx" || view.After.File != "Q4 2026.docx" || view.After.Marks[0].Cells[0].Cell != "D2" {
			t.Errorf("%s becomes %s, with %+v", view.Now.File, view.After.File, view.After.Marks[0])
		}
	}
}

func TestAnEditAtAnOffsetChangesThatOccurrenceOrNone(t *testing.T) {
	d := newDesk(t)
	d.save("note.docx", ot.Docx(ot.Para("Café: good, and good.")))
	in := EditInput{File: "note.docx", Paragraph: new(0), Offset: new(16), Old: "good", New: "fair"}
	staged := do(d, Edit, in).Release
	if text := do(d, ViewDocument, ReviewInput{"note.docx", staged.ID}).After.Paragraphs[0].Text; text != "Café: good, and fair." {
		t.Errorf("it would read %q", text)
	}
	for _, offset := range []int{-1, 15, 99} {
		in.Offset = &offset
		if _, err := Edit.Call(t.Context(), d.Session, in); problem.Code(err) != "not_found" {
			t.Errorf("at %d: %v", offset, err)
		}
	}
}
