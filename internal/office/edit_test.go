package office

import (
	"bytes"
	"testing"

	"github.com/tieout/tieout/internal/office/officetest"
	"github.com/tieout/tieout/internal/office/splice"
)

// Reading back must notice each way in which a faulty writer could go wrong.
func TestVerifyCatchesAFaultyEdit(t *testing.T) {
	pkg, text, err := read(officetest.Docx(officetest.Para("98765"), officetest.Para("other")))
	if err != nil {
		t.Fatal(err)
	}
	main := text.Paragraphs[0].Part
	content, err := pkg.Read(main)
	if err != nil {
		t.Fatal(err)
	}
	replace := func(in []byte, old, with string) []byte { return bytes.ReplaceAll(in, []byte(old), []byte(with)) }
	right := replace(content, "98765", "12")
	meant := intended(text, map[*splice.Paragraph]string{text.Shown[0]: "12"})

	for name, c := range map[string]struct {
		planned []byte
		written map[string][]byte
	}{
		"right":          {right, nil},
		"wrong number":   {replace(content, "98765", "13"), nil},
		"other text":     {replace(right, ">other<", ">another<"), nil},
		"lost paragraph": {replace(replace(right, "w:p>", "w:q>"), "<w:p ", "<w:q "), nil},
		"broken XML":     {right[:len(right)/2], nil},
		"not written":    {right, map[string][]byte{}},
		"other bytes":    {right, map[string][]byte{main: []byte(string(right) + "\n")}},
		"other part":     {right, map[string][]byte{main: right, "word/styles.xml": []byte("<a/>")}},
	} {
		planned := map[string][]byte{main: c.planned}
		if c.written == nil {
			c.written = planned
		}
		edited, err := pkg.Rewrite(c.written)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := verify(edited, pkg, planned, meant); (err == nil) != (name == "right") {
			t.Errorf("%s: got the error %v", name, err)
		}
	}
}
