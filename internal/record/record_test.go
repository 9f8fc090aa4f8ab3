package record_test

import (
	"bytes"
	"testing"

	"github.com/tieout/tieout/internal/approval"
	"github.com/tieout/tieout/internal/dsse"
	"github.com/tieout/tieout/internal/office"
	ot "github.com/tieout/tieout/internal/office/officetest"
	"github.com/tieout/tieout/internal/record"
)

// FuzzVerify holds that nothing verifies without the owner's key, and that no record can crash the reader.
func FuzzVerify(f *testing.F) {
	f.Add([]byte(`{"_type":"https://in-toto.io/Statement/v1","predicateType":"urn:tieout:decision:1","predicate":{"verdict":"approve",
		"record":{"files":[{"file":"r.docx","sha256":"0"}],"figures":[{"file":"r.docx","text":"12","passage":"","nth":-1}]}}}`))
	document := ot.Docx(ot.Para("Revenue was 12."))
	f.Fuzz(func(t *testing.T, payload []byte) {
		wrapped, _ := record.Encode(dsse.Unsigned(approval.PayloadType, payload))
		for _, data := range [][]byte{payload, wrapped} {
			for _, carrier := range [][]byte{nil, document} {
				v, _ := record.Verify(data, record.Against{Owner: "0", Carrier: carrier, Read: func(string) []byte { return document }})
				if v.OK || v.Signer == record.OK || len(v.Problems) == 0 {
					t.Errorf("got %+v", v)
				}
			}
		}
	})
}

func TestEmbeddingIsUndoneExactly(t *testing.T) {
	embedded := []byte(`{"a record": "<&>"}`)
	for name, file := range map[string][]byte{"docx": ot.Docx(ot.Para("12")), "pptx": ot.Pptx(ot.Slide{Title: "12"}), "xlsx": ot.Xlsx(ot.Sheet{Name: "S"})} {
		sent, err := record.Embed(file, embedded)
		if err != nil {
			t.Fatal(name, err)
		}
		found, _ := record.Extract(sent)
		want, _ := record.PartsDigest(file, nil)
		if got, err := record.PartsDigest(sent, embedded); err != nil || got != want || !bytes.Equal(found, embedded) {
			t.Errorf("%s: the copy has %q, and the digest %s for %s (%v)", name, found, got, want, err)
		}
		if _, err := record.PartsDigest(sent, []byte("another")); err == nil {
			t.Errorf("%s: another record passes for the embedded one", name)
		}
		if _, err := record.Embed(sent, embedded); err == nil {
			t.Errorf("%s took a second record", name)
		}
	}
}

func TestAFigureReadsTheSameOnlyIfItDoes(t *testing.T) {
	passagesOf := func(sentences ...string) *record.Passages {
		d, err := office.ReadDocument(ot.Docx(ot.Para(sentences[0]), ot.Para(sentences[1])))
		if err != nil {
			t.Fatal(err)
		}
		return record.PassagesOf(d)
	}
	const sentence = "Revenue was 12."
	figure := record.Figure{Text: "12", Locator: passagesOf(sentence, sentence).Locate(0, len("Revenue was "))}
	for second, want := range map[string]record.Reading{sentence: record.Same, "Revenue was 19.": record.Differs, "Revenue was –12.": record.Differs} {
		p := passagesOf(sentence, second)
		if first, got := p.Read(figure), p.Read(figure); first != record.Same || got != want {
			t.Errorf("beside %q the figures read %s and %s", second, first, got)
		}
	}
}
