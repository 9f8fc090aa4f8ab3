package slot

import (
	"github.com/tieout/tieout/internal/office/opc"
	"github.com/tieout/tieout/internal/office/xlsx"
)

// MaxBookXML is the most XML that a workbook may have and be edited.
const MaxBookXML = 128 << 20

// Book is a workbook whose cells are slots: the file itself, or one that is embedded in it.
type Book struct {
	// part is where the workbook is embedded in outer, or "".
	part  string
	outer *opc.Package
	file  *xlsx.File
}

// Whole returns the Book of a file that is a workbook.
func Whole(f *xlsx.File) *Book { return &Book{file: f} }

// Embedded returns the Book in one part of a package. It is not read until it is opened.
func Embedded(outer *opc.Package, part string) *Book { return &Book{part: part, outer: outer} }

// Open reads the workbook, once, unless it has more than limit bytes of XML. It
// returns how many bytes this call unpacked.
func (b *Book) Open(limit int64) (f *xlsx.File, unpacked int64, err error) {
	if b.file != nil {
		return b.file, 0, nil
	}
	if b.outer.Size(b.part) > limit {
		return nil, 0, opc.TooLarge("it takes more than %d MB", limit>>20)
	}
	data, err := b.outer.Read(b.part)
	if err != nil {
		return nil, b.outer.Size(b.part), err
	}
	pkg, err := opc.Open(data)
	if err == nil {
		b.file, unpacked, err = xlsx.Open(pkg, limit)
	}
	return b.file, min(unpacked, limit) + int64(len(data)), err
}

// addParts adds to parts the new content of those that writes change.
func (b *Book) addParts(parts map[string][]byte, writes xlsx.Writes) error {
	if b.part != "" {
		var err error
		parts[b.part], err = b.file.Rewrite(writes, b.file.HasFormulas())
		return err
	}
	// Other workbooks may calculate from this one, and its charts are drawn from caches.
	own, err := b.file.Parts(writes, true)
	for name, content := range own {
		parts[name] = content
	}
	return err
}
