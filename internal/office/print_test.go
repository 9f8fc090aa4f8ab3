package office_test

import (
	"strings"
	"testing"

	"github.com/tieout/tieout/internal/office"
	f "github.com/tieout/tieout/internal/office/internal/fixture"
	"github.com/tieout/tieout/internal/office/opc"
)

func linkingDocument() []byte {
	mark := func(kind string) string { return `<w:r><w:fldChar w:fldCharType="` + kind + `"/></w:r>` }
	field := func(result string, instruction ...string) string {
		return mark("begin") + `<w:r><w:instrText>` + strings.Join(instruction, `</w:instrText><w:instrText>`) + `</w:instrText></w:r>` + mark("separate") + f.Run(result) + mark("end")
	}
	parts := f.Word(f.Para(field("12", " DD", "EAUTO outside"), field("3", " PAGE ")) +
		f.Para(`<w:fldSimple w:instr="INCLUDETEXT outside">`+f.Run("45", `<w:b/><w:color w:val="FF0000"/><w:sz w:val="20"/>`)+`</w:fldSimple>`) +
		f.Para(`<w:r><w:pict><v:imagedata x:title='a "b"' src = "outside"/></w:pict></w:r>`))
	parts["word/_rels/document.xml.rels"] = `<Relationships><Relationship Id="r" Type="t/attachedTemplate" Target="outside" TargetMode="External"/></Relationships>`
	return parts.Zip()
}

func TestPrintCopiesKeepTheTextAndReachNothingOutside(t *testing.T) {
	copies, err := office.PrintCopies(linkingDocument())
	if err != nil {
		t.Fatal(err)
	}
	for _, data := range [][]byte{copies.Plain, copies.Tinted} {
		d, err := office.ReadDocument(data)
		if err != nil || len(d.Paragraphs) != 3 || d.Paragraphs[0].Text != "123" || d.Paragraphs[1].Text != "45" {
			t.Fatalf("a copy reads as %+v, %v", d, err)
		}
		pkg, _ := opc.Open(data)
		body, _ := pkg.Read(f.Document)
		links, _ := pkg.Read(opc.RelationshipsPart(f.Document))
		if both := string(body) + string(links); strings.Contains(both, "outside") || !strings.Contains(both, " PAGE ") {
			t.Errorf("a copy should keep its page number, and name nothing outside:\n%s", both)
		}
		const tinted = `<w:b/><w:color w:val="100002"/><w:sz w:val="20"/>`
		if strings.Contains(string(body), tinted) != (&data[0] == &copies.Tinted[0]) {
			t.Errorf("the tinted copy alone should have %s:\n%s", tinted, body)
		}
	}
}

func FuzzPrintCopies(fuzz *testing.F) {
	fuzz.Add(f.Para(`<w:ins>`+f.Run("12")+`</w:ins><w:r><w:pict><v:fill src='a'/></w:pict></w:r>`) + `<w:sdt><w:sdtContent><w:p/></w:sdtContent></w:sdt>`)
	fuzz.Fuzz(func(t *testing.T, body string) {
		copies, err := office.PrintCopies(f.Word(body).Zip())
		if err != nil {
			return
		}
		if _, err := office.ReadDocument(copies.Plain); err != nil && !strings.Contains(body, "xmlns") {
			t.Errorf("the plain copy cannot be read: %v", err)
		}
	})
}
