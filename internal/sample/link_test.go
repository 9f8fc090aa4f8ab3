package sample_test

import (
	"reflect"
	"testing"

	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/link"
	"github.com/tieout/tieout/internal/mention"
	"github.com/tieout/tieout/internal/office"
	"github.com/tieout/tieout/internal/sample"
	"github.com/tieout/tieout/internal/source"
)

// The demo tells its story through these few figures, so all others must link.
func TestOnlyTheIntendedFiguresAreLeftOver(t *testing.T) {
	pack := files(t, sample.Files)
	workbook, err := source.Read(pack[0].Name, pack[0].Data, source.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var documents []*mention.Document
	for _, f := range pack[1:] {
		d, err := office.ReadDocument(f.Data)
		if err != nil {
			t.Fatal(err)
		}
		documents = append(documents, mention.Scan(f.Name, d, 0))
	}

	got := map[link.Status][]string{}
	for i, outcomes := range link.Link(documents, fact.NewSet(fact.Read(pack[0].Name, workbook)), nil).Outcomes {
		for j, o := range outcomes {
			if o.Status != link.Linked {
				got[o.Status] = append(got[o.Status], documents[i].Mentions[j].Text)
			}
		}
	}
	want := map[link.Status][]string{
		link.Calculated: {"14.8%"},
		link.Asked:      {"96.4%"},
		link.Unsourced:  {"$2.4 billion", "$1.35 million", "$1.35m"},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
