package finpack

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	facts "github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/refresh"
	"github.com/tieout/tieout/internal/roll"
	"github.com/tieout/tieout/internal/sample"
	"github.com/tieout/tieout/internal/source"
	"github.com/tieout/tieout/internal/ties"
)

// Each link is followed into the same company's model one quarter on. What its
// cell meant, and what the cell that it moves to means, are the generator's word.
func TestARollFollowsEveryCellIntoTheNextQuarter(t *testing.T) {
	for _, seed := range []uint64{1, 3} {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			pack, err := Build(seed)
			if err != nil {
				t.Fatal(err)
			}
			was, _ := meanings(t, newBook(seed))
			later := newBook(seed)
			later.closed++
			now, workbook := meanings(t, later)

			book := &ties.Book{}
			meant := map[string][]fact{}
			for _, s := range openPack(t, book, pack, pack.Files[0].Data).Spots() {
				for _, f := range s.Judgement().Facts {
					meant[s.Figure().ID] = append(meant[s.Figure().ID], was[Cell{f.Ref().Sheet, f.Ref().Cell}])
				}
			}
			p := openPack(t, book, pack, workbook)
			calendars, err := roll.Calendars(p, p.Current, "")
			if err != nil {
				t.Fatal(err)
			}
			rolled, refused := 0, 0
			for n, d := range p.Current {
				refused += len(roll.Plan(p, d, calendars[n], roll.Options{}).Obstacles)
				e := roll.Plan(p, d, calendars[n], roll.Options{KeepMissing: true})
				data := pack.Files[slices.IndexFunc(pack.Files, func(f sample.File) bool { return f.Name == d.File })].Data
				written, err := e.Write(refresh.Original{Current: d, Data: data}, d.File)
				if written == nil {
					t.Fatal(err, e.Obstacles)
				}
				for i, f := range written.Record.Figures {
					if !e.Rolls(i) || meant[f.ID] == nil {
						continue
					}
					rolled++
					for k, from := range meant[f.ID] {
						// The tables that phase a whole year stay on that year.
						ref := f.Tie.Cells[k].Key.Ref
						if to := now[Cell{ref.Sheet, ref.Cell}]; !isNextQuarters(from, to) && (from != to || !strings.Contains(f.Where, "hasing")) {
							t.Errorf("%s in %s (%s) moved from %v to %v", f.Text, f.Where, f.Sentence, from, to)
						}
					}
				}
			}
			if t.Logf("of %d tied figures, %d rolled and %d had no next value", len(meant), rolled, refused); 4*rolled < 3*len(meant) || 20*refused > len(meant) {
				t.Error("too few were rolled")
			}
		})
	}
}

func isNextQuarters(from, to fact) bool {
	sameScenario := from.scenario == to.scenario || from.scenario == forecast && to.scenario == actual
	switch p := from.period; {
	case from.measure != to.measure || !sameScenario:
		return false
	case p.toDate:
		return to.period == period{p.first, p.last + 3, true}
	case p.last-p.first == 11:
		return to.period == p
	default:
		return to.period == p.shifted(3) || from.scenario == forecast && p == quarter(3) && to.period == p
	}
}

// meanings builds a workbook, and says what each of its cells means.
func meanings(t *testing.T, b *book) (map[Cell]fact, []byte) {
	t.Helper()
	workbook, err := b.workbook()
	if err != nil {
		t.Fatal(err)
	}
	byCell := map[Cell]fact{}
	for f, cells := range b.cells {
		for _, n := range cells {
			byCell[Cell{n.Sheet, n.Cell}] = f
		}
	}
	return byCell, workbook
}

func openPack(t *testing.T, book *ties.Book, pack *Pack, workbook []byte) *ties.Pack {
	t.Helper()
	read, err := source.Read(WorkbookName, workbook, source.Options{})
	if err != nil {
		t.Fatal(err)
	}
	files := ties.Files{Sources: []ties.SourceFile{{Name: WorkbookName, Facts: facts.Read(WorkbookName, read)}}, Fingerprint: string(workbook)}
	for _, f := range pack.Files[1:] {
		text, err := refresh.ReadText(f.Name, f.Data, 0)
		if err != nil {
			t.Fatal(err)
		}
		files.Documents = append(files.Documents, text)
	}
	p := ties.Open(book, files)
	p.Examine()
	return p
}
