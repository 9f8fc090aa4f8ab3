package opc

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"maps"
	"math"
	"slices"

	"github.com/klauspost/compress/flate"
)

// Rewrite returns the package with new content in some of its parts. Only those
// parts' stored bytes, sizes and checksums, and the offsets that follow from
// them, differ: order, methods, flags, times and padding stay as they are. With
// nothing to replace, the result equals what Open was given.
func (p *Package) Rewrite(replace map[string][]byte) ([]byte, error) {
	contents := make(map[*entry][]byte, len(replace))
	for _, part := range slices.Sorted(maps.Keys(replace)) {
		e := p.find(part)
		if e == nil {
			return nil, Damaged("the part %s is missing", part)
		}
		contents[e] = replace[part]
	}

	out := append(make([]byte, 0, len(p.data)), p.data[:p.entries[0].header]...)
	directory := excerpt{slices.Clone(p.data[p.directory:]), p.directory}
	for i := range p.entries {
		e := &p.entries[i]
		directory.set(e.offset, uint64(len(out)))
		content, replaced := contents[e]
		if !replaced {
			out = append(out, p.data[e.header:p.after(i)]...)
			continue
		}
		stored, err := pack(e, content)
		if err != nil {
			return nil, err
		}
		sum := summary{crc32.ChecksumIEEE(content), uint64(len(stored)), uint64(len(content))}
		directory.describe(e.central, sum)
		out = p.appendEntry(out, i, stored, sum)
	}
	if uint64(len(out))+uint64(len(directory.bytes)) >= math.MaxUint32 {
		return nil, TooLarge("it would be over 4 GB")
	}
	for _, pointer := range p.pointers {
		directory.set(pointer, pointer.get(p.data)-uint64(p.directory)+uint64(len(out)))
	}
	return append(out, directory.bytes...), nil
}

// summary is the values that belong in an entry's totals.
type summary struct {
	crc          uint32
	packed, size uint64
}

// An excerpt is a copy of the file's bytes from origin on, in which fields can be set.
type excerpt struct {
	bytes  []byte
	origin int
}

func (x excerpt) set(f field, value uint64) {
	var wide [8]byte
	binary.LittleEndian.PutUint64(wide[:], value)
	copy(x.bytes[f.at-x.origin:], wide[:f.width])
}

func (x excerpt) describe(t totals, sum summary) {
	x.set(t.crc, uint64(sum.crc))
	x.set(t.packed, sum.packed)
	x.set(t.size, sum.size)
}

// appendEntry appends entry i with new stored bytes, in the form that it had.
func (a *archive) appendEntry(out []byte, i int, stored []byte, sum summary) []byte {
	e := &a.entries[i]
	local := totals{field{e.header + 14, 4}, field{e.header + 18, 4}, field{e.header + 22, 4}}
	extra := e.header + localLength + uint16At(a.data, e.header+26)
	zip64 := followZip64(a.data, extra, e.start, &local.size, &local.packed)
	header := excerpt{slices.Clone(a.data[e.header:e.start]), e.header}

	if uint16At(a.data, e.header+6)&flagDescriptor == 0 {
		header.describe(local, sum)
		return append(append(out, header.bytes...), stored...)
	}

	// Writers that put the totals after the content leave all or some of the header's at zero.
	stated := sum
	if local.crc.get(a.data) == 0 {
		stated.crc = 0
	}
	if local.packed.get(a.data) == 0 {
		stated.packed = 0
	}
	if local.size.get(a.data) == 0 {
		stated.size = 0
	}
	header.describe(local, stated)
	out = append(append(out, header.bytes...), stored...)

	// The old descriptor's length tells its form: 12 or 20 bytes, and 4 more with a signature.
	length := a.after(i) - e.end
	if length != 12 && length != 20 {
		out = append(out, descriptorSignature...)
	}
	out = binary.LittleEndian.AppendUint32(out, sum.crc)
	if length == 20 || length == 24 || zip64 && length != 12 && length != 16 {
		return binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(out, sum.packed), sum.size)
	}
	return binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(out, uint32(sum.packed)), uint32(sum.size))
}

// pack stores content by the method that e has.
func pack(e *entry, content []byte) ([]byte, error) {
	switch {
	case len(content) > MaxPartSize:
		return nil, TooLarge("the part %s would be over %d MB", e.name, MaxPartSize>>20)
	case e.method == methodStore:
		return content, nil
	case e.method != methodDeflate:
		return nil, unknownMethod(e)
	}
	var stored bytes.Buffer
	w, err := flate.NewWriter(&stored, flate.DefaultCompression)
	if err != nil {
		return nil, err
	}
	if _, err := w.Write(content); err != nil {
		return nil, err
	}
	if err := w.Close(); err != nil {
		return nil, err
	}
	return stored.Bytes(), nil
}
