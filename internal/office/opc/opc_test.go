package opc_test

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tieout/tieout/internal/office/internal/fixture"
	"github.com/tieout/tieout/internal/office/opc"
	"github.com/tieout/tieout/internal/office/xmlscan"
	"github.com/tieout/tieout/internal/problem"
)

func sample() fixture.Parts {
	return fixture.New("a/main.xml", "example/main", "<main>"+strings.Repeat("12 ", 50)+"</main>").
		Add("a/main.xml", "next", "other", "z.xml", "<last/>")
}

func open(t *testing.T, data []byte) *opc.Package {
	t.Helper()
	pkg, err := opc.Open(data)
	fixture.Must(t, err)
	return pkg
}

// form is one of the ways in which programs write a zip archive.
type form struct {
	deflate, descriptor, unsigned, zip64, padding bool
}

func forms() (all []form) {
	for bits := range 1 << 5 {
		all = append(all, form{bits&1 != 0, bits&2 != 0, bits&4 != 0, bits&8 != 0, bits&16 != 0})
	}
	return all
}

func put(out []byte, values ...any) []byte {
	for _, v := range values {
		if text, ok := v.(string); ok {
			out = append(out, text...)
		} else {
			out, _ = binary.Append(out, binary.LittleEndian, v)
		}
	}
	return out
}

func deflated(content string) string {
	var out bytes.Buffer
	w, _ := flate.NewWriter(&out, flate.BestSpeed)
	_, _ = io.WriteString(w, content)
	_ = w.Close()
	return out.String()
}

// write lays parts out by hand, because archive/zip knows only one form.
func (f form) write(parts fixture.Parts) []byte {
	const deferred = ^uint32(0)
	var file, directory []byte
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(parts))) {
		stored, flags, method := parts[name], uint16(0), uint16(0)
		if f.deflate {
			stored, method = deflated(stored), 8
		}
		crc, packed, size, offset := crc32.ChecksumIEEE([]byte(parts[name])), uint32(len(stored)), uint32(len(parts[name])), uint32(len(file))
		local, descriptor := [3]uint32{crc, packed, size}, []byte(nil)
		if f.descriptor {
			flags, local, descriptor = 8, [3]uint32{}, put(nil, crc, packed, size)
			if f.zip64 {
				descriptor = put(nil, crc, uint64(packed), uint64(size))
			}
			if !f.unsigned {
				descriptor = put(nil, "PK\x07\x08", descriptor)
			}
		}
		var localExtra, centralExtra []byte
		if f.padding {
			localExtra = put(nil, uint16(0xA220), uint16(40), make([]byte, 40))
		}
		if f.zip64 {
			localExtra = put(localExtra, uint16(1), uint16(16), uint64(local[2]), uint64(local[1]))
			centralExtra = put(nil, uint16(1), uint16(24), uint64(size), uint64(packed), uint64(offset))
			local[1], local[2], packed, size, offset = deferred, deferred, deferred, deferred, deferred
		}
		head := put(nil, uint16(45), flags, method, uint32(0x00210000))
		file = put(file, "PK\x03\x04", head, local, uint16(len(name)), uint16(len(localExtra)), name, localExtra, stored, descriptor)
		directory = put(directory, "PK\x01\x02", uint16(45), head, crc, packed, size,
			uint16(len(name)), uint16(len(centralExtra)), make([]byte, 10), offset, name, centralExtra)
	}
	count, length, offset := uint16(len(parts)), uint32(len(directory)), uint32(len(file))
	if file = append(file, directory...); f.zip64 {
		file = put(file, "PK\x06\x06", uint64(44), make([]byte, 12), uint64(count), uint64(count), uint64(length), uint64(offset),
			"PK\x06\x07", uint32(0), uint64(len(file)), uint32(1))
		offset = deferred
	}
	return put(file, "PK\x05\x06", uint32(0), count, count, length, offset, uint16(7), "comment")
}

func TestRewriteKeepsTheFormOfTheArchive(t *testing.T) {
	for _, f := range forms() {
		t.Run(fmt.Sprintf("%+v", f), func(t *testing.T) {
			data := f.write(sample())
			pkg := open(t, data)
			same, err := pkg.Rewrite(nil)
			fixture.Must(t, err)
			fixture.Equal(t, same, data)

			want := sample().Replace("a/main.xml", "12 12 12", "3,456.7 and more")
			edited, err := pkg.Rewrite(map[string][]byte{"a/main.xml": []byte(want["a/main.xml"])})
			fixture.Must(t, err)
			fixture.Equal(t, fixture.Unzip(t, edited), want)
			changed, alike := pkg.Differences(open(t, edited))
			if !alike || !slices.Equal(changed, []string{"a/main.xml"}) {
				t.Errorf("changed %q; alike: %v", changed, alike)
			}
			// With no compressor to differ, every header and descriptor can be foretold.
			if !f.deflate {
				fixture.Equal(t, edited, f.write(want))
			}
		})
	}
}

func TestRewriteAddsNoParts(t *testing.T) {
	_, err := open(t, sample().Zip()).Rewrite(map[string][]byte{"new.xml": nil})
	fixture.Refused(t, err, "damaged", "new.xml is missing")
}

func TestDifferencesSeesAnotherLayout(t *testing.T) {
	pkg := open(t, form{}.write(sample()))
	for _, other := range [][]byte{form{deflate: true}.write(sample()), form{descriptor: true}.write(sample()), fixture.Word("").Zip()} {
		if _, alike := pkg.Differences(open(t, other)); alike {
			t.Error("packages that are laid out differently are alike")
		}
	}
}

func TestRelationships(t *testing.T) {
	parts := sample()
	parts["a/"], parts[`a\Media\My Picture.PNG`] = "", "picture"
	parts["a/_rels/main.xml.rels"] = string(xmlscan.UTF16LittleEndian.Encode([]byte("\uFEFF" + `<r:Relationships xmlns:r="urn:any">
		<r:Relationship Id="up" Type="http://purl.oclc.org/ooxml/officeDocument/relationships/slide" Target="../z.xml"/>
		<r:Relationship Id="absolute" Type="t/x" Target="/z.xml#place"/>
		<r:Relationship Id="spelling" Type="t/x" Target="media/my%20picture.png"/>
		<r:Relationship Id="dangling" Type="t/x" Target="../../../gone.xml"/>
		<r:Relationship Id="bookmark" Type="t/x" Target="#top"/>
		<r:Relationship Id="external" Type="t/x" Target="../z.xml" TargetMode="External"/>
	</r:Relationships>`)))
	pkg := open(t, parts.Zip())
	got, err := pkg.Relationships("A/Main.xml")
	fixture.Must(t, err)
	fixture.Equal(t, got, []opc.Relationship{
		{ID: "up", Type: "slide", Target: "z.xml"},
		{ID: "absolute", Type: "x", Target: "z.xml"},
		{ID: "spelling", Type: "x", Target: "a/Media/My Picture.PNG"},
		{ID: "dangling", Type: "x", Target: "gone.xml"},
		{ID: "bookmark", Type: "x", Target: "#top", External: true},
		{ID: "external", Type: "x", Target: "../z.xml", External: true},
	})
	fixture.Equal(t, []bool{pkg.Has(got[2].Target), pkg.Has("gone.xml"), pkg.Has("a/")}, []bool{true, false, false})
	fixture.Equal(t, []int64{pkg.Size(got[2].Target), pkg.Size("gone.xml")}, []int64{7, 0})
	fixture.Equal(t, []string{pkg.ContentType("A/MAIN.xml"), pkg.ContentType("z.xml"), pkg.ContentType("b.bin")}, []string{"example/main", "application/xml", ""})
}

// readAll opens a package and reads all that leads to its main part.
func readAll(data []byte) error {
	pkg, err := opc.Open(data)
	if err != nil {
		return err
	}
	main, _, err := pkg.Main()
	if err != nil {
		return err
	}
	_, err = pkg.Read(main)
	return err
}

// The offsets of fields in a central record.
const (
	flagsField  = 8
	methodField = 10
	crcField    = 16
	packedField = 20
	sizeField   = 24
	offsetField = 42
)

// lying returns a package in whose central directory one field of the main part is changed.
func lying(parts fixture.Parts, field int, value any) []byte {
	data := form{deflate: true}.write(parts)
	copy(data[bytes.LastIndex(data, []byte("a/main.xml"))-46+field:], put(nil, value))
	return data
}

func compound(stream string) []byte {
	return append([]byte("\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1"), xmlscan.UTF16LittleEndian.Encode([]byte(stream))...)
}

func with(name, content string) fixture.Parts {
	parts := sample()
	parts[name] = content
	return parts
}

func without(name string) []byte {
	parts := sample()
	delete(parts, name)
	return parts.Zip()
}

func TestBadInput(t *testing.T) {
	whole := sample().Zip()
	outer := with("zz.xlsx", string(whole)).Zip()
	big := strings.Repeat("\x00", 1<<20)
	for name, c := range map[string]struct {
		data        []byte
		code, words string
	}{
		"empty":                  {nil, "empty_file", "empty"},
		"zeros":                  {make([]byte, 5000), "empty_file", "zeros"},
		"text":                   {[]byte("Revenue,12"), "not_office", "not a zip"},
		"rich text":              {[]byte(`{\rtf1\ansi}`), "not_office", "RTF"},
		"web page":               {xmlscan.UTF16LittleEndian.Encode([]byte("\uFEFF\n<HTML>")), "not_office", "HTML"},
		"PDF":                    {[]byte("%PDF-1.7"), "not_office", "PDF"},
		"OpenDocument":           {fixture.Parts{"mimetype": "", "content.xml": ""}.Zip(), "not_office", "OpenDocument"},
		"other archive":          {fixture.Parts{"a.txt": ""}.Zip(), "not_office", "something else"},
		"empty archive":          {fixture.Parts{}.Zip(), "not_office", "empty zip"},
		"other package":          {sample().Replace("_rels/.rels", "officeDocument", "fixed").Zip(), "not_office", "another kind"},
		"old document":           {compound("WordDocument"), "legacy_format", ".doc"},
		"old workbook":           {compound("Workbook"), "legacy_format", ".xls"},
		"old deck":               {compound("PowerPoint Document"), "legacy_format", ".ppt"},
		"password":               {compound("EncryptedPackage"), "encrypted", "password"},
		"encrypted entry":        {lying(sample(), flagsField, uint16(1)), "encrypted", "password"},
		"tail of zeros":          {append(whole[:200:200], make([]byte, 900)...), "cut_short", "end is missing"},
		"cut after inner file":   {outer[:bytes.Index(outer, whole[len(whole)-22:])+22], "cut_short", "end is missing"},
		"duplicate name":         {with(`A\MAIN.xml`, "<other/>").Zip(), "damaged", "two parts named"},
		"two main parts":         {sample().Add("", "b", "officeDocument", "b.xml", "<b/>").Zip(), "damaged", "two main parts"},
		"no main part":           {without("a/main.xml"), "damaged", "main part a/main.xml is missing"},
		"no content types":       {without(fixture.ContentTypes), "damaged", "is missing"},
		"no relationships":       {without("_rels/.rels"), "damaged", "which part"},
		"broken relationships":   {with("_rels/.rels", "<a><b></a>").Zip(), "damaged", "_rels/.rels"},
		"broken directory":       {lying(sample(), 0, "junk"), "damaged", "list of parts"},
		"wrong checksum":         {lying(sample(), crcField, uint32(1)), "damaged", "checksum"},
		"unknown method":         {lying(sample(), methodField, uint16(14)), "damaged", "compressed in a way"},
		"stream cut":             {lying(sample(), packedField, uint32(9)), "damaged", "cannot be unpacked"},
		"larger than stated":     {lying(with("a/main.xml", big), sizeField, uint32(10)), "damaged", "not of the size"},
		"smaller than stated":    {lying(sample(), sizeField, uint32(999)), "damaged", "not of the size"},
		"beyond all compression": {lying(sample(), sizeField, uint32(1<<25)), "damaged", "not of the size"},
		"bomb":                   {lying(sample(), sizeField, uint32(1<<30)), "too_large", "zip bomb"},
		"part over the limit":    {lying(with("z.xml", noise(3<<20)), sizeField, uint32(opc.MaxPartSize+1)), "too_large", "limit is 512 MB"},
		"overlap":                {lying(sample(), packedField, uint32(200)), "damaged", "overlaps"},
		"shared content":         {lying(sample(), offsetField, uint32(0)), "damaged", "another name"},
		"offset past the end":    {lying(sample(), offsetField, uint32(1<<20)), "damaged", "not where"},
		"length past the end":    {lying(sample(), packedField, uint32(1<<20)), "damaged", "longer than"},
		"endless name":           {with(strings.Repeat("n", 600), "").Zip(), "too_large", "name"},
		"too many parts":         {crowded(t), "too_large", "more than 50000 parts"},
		"too many relationships": {with("_rels/.rels", "<a>"+strings.Repeat("<Relationship/>", 200_001)+"</a>").Zip(), "too_large", "relationships"},
	} {
		t.Run(name, func(t *testing.T) { fixture.Refused(t, readAll(c.data), c.code, c.words) })
	}
}

// noise returns text that does not compress.
func noise(length int) string {
	text := make([]byte, length)
	_, _ = rand.NewChaCha8([32]byte{}).Read(text)
	return string(text)
}

func crowded(t *testing.T) []byte {
	var file bytes.Buffer
	w := zip.NewWriter(&file)
	for i := range opc.MaxEntries + 1 {
		_, err := w.CreateRaw(&zip.FileHeader{Name: fmt.Sprint(i)})
		fixture.Must(t, err)
	}
	fixture.Must(t, w.Close())
	return file.Bytes()
}

func TestEveryTruncationIsCutShort(t *testing.T) {
	whole := sample().Zip()
	for length := 1; length < len(whole); length++ {
		fixture.Refused(t, readAll(whole[:length]), "cut_short", "")
	}
}

// FuzzOpen checks that an accepted package is written back as the same bytes, and takes an edit.
func FuzzOpen(f *testing.F) {
	for _, form := range forms() {
		f.Add(form.write(sample()))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if err := readAll(data); err != nil {
			fixture.Refused(t, err, problem.Code(err), "")
			return
		}
		pkg := open(t, data)
		same, err := pkg.Rewrite(nil)
		fixture.Must(t, err)
		fixture.Equal(t, same, data)

		main, _, _ := pkg.Main()
		edited, err := pkg.Rewrite(map[string][]byte{main: []byte("<new/>")})
		if err != nil {
			fixture.Refused(t, err, "damaged", "compressed in a way")
			return
		}
		content, err := open(t, edited).Read(main)
		fixture.Must(t, err)
		fixture.Equal(t, string(content), "<new/>")
	})
}
