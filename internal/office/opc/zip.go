package opc

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math"
	"slices"
	"strings"
)

// The zip container is parsed here, not by archive/zip, because a rewrite must
// know where every header field lies in order to leave all the others alone.

const (
	localSignature      = "PK\x03\x04"
	centralSignature    = "PK\x01\x02"
	descriptorSignature = "PK\x07\x08"
	endSignature        = "PK\x05\x06"
	end64Signature      = "PK\x06\x06"
	locatorSignature    = "PK\x06\x07"

	localLength   = 30
	centralLength = 46
	endLength     = 22
	end64Length   = 56
	locatorLength = 20

	methodStore   = 0
	methodDeflate = 8

	flagEncrypted  = 1 << 0
	flagDescriptor = 1 << 3

	zip64Tag = 1
)

// A field is the place in the file of a little-endian number of 2, 4 or 8 bytes.
type field struct{ at, width int }

func (f field) get(data []byte) uint64 {
	var wide [8]byte
	copy(wide[:], data[f.at:f.at+f.width])
	return binary.LittleEndian.Uint64(wide[:])
}

// defers reports whether f says that its value is in a ZIP64 record.
func (f field) defers(data []byte) bool { return f.width == 4 && f.get(data) == math.MaxUint32 }

// totals are the places of the three numbers that describe an entry's content.
type totals struct{ crc, packed, size field }

type entry struct {
	name          string // with / and no leading slash
	flags, method uint16
	crc           uint32
	size          int64

	// The local header is data[header:start] and the stored bytes are data[start:end].
	header, start, end int

	central totals
	offset  field // where the central directory says that the local header is
}

type archive struct {
	data []byte
	// entries are in the order in which they lie in the file.
	entries []entry
	// directory is where the central directory starts.
	directory int
	// pointers are the offsets that the records after the central directory hold.
	pointers []field
}

func uint16At(data []byte, at int) int { return int(binary.LittleEndian.Uint16(data[at:])) }

// hasRecord reports whether length bytes that open with signature lie at data[at:].
func hasRecord(data []byte, at uint64, signature string, length int) bool {
	return at <= uint64(len(data)) && len(data)-int(at) >= length && bytes.HasPrefix(data[at:], []byte(signature))
}

func openArchive(data []byte) (*archive, error) {
	a := &archive{data: data}
	end, err := a.findDirectory()
	if err != nil {
		return nil, err
	}
	// The stated number of entries is not used: it wraps, and it can lie.
	for at := a.directory; at < end; {
		if len(a.entries) == MaxEntries {
			return nil, TooLarge("it holds more than %d parts", MaxEntries)
		}
		e, next, err := a.readEntry(at, end)
		if err != nil {
			return nil, err
		}
		a.entries, at = append(a.entries, e), next
	}
	slices.SortStableFunc(a.entries, func(x, y entry) int { return cmp.Compare(x.header, y.header) })
	for i, e := range a.entries {
		if e.end > a.after(i) {
			return nil, Damaged("the part %s overlaps another, as in a zip bomb", e.name)
		}
	}
	return a, nil
}

// after returns where the record that follows entry i starts.
func (a *archive) after(i int) int {
	if i+1 < len(a.entries) {
		return a.entries[i+1].header
	}
	return a.directory
}

// findDirectory finds the central directory, and returns where it ends.
func (a *archive) findDirectory() (int, error) {
	data := a.data
	end := findEnd(data)
	if end < 0 {
		return 0, cutShort()
	}
	length, offset := field{end + 12, 4}, field{end + 16, 4}
	if !offset.defers(data) {
		a.pointers = append(a.pointers, offset)
	}
	if locator := end - locatorLength; locator >= 0 && hasRecord(data, uint64(locator), locatorSignature, locatorLength) {
		pointer := field{locator + 8, 8}
		if !hasRecord(data[:locator], pointer.get(data), end64Signature, end64Length) {
			return 0, brokenDirectory()
		}
		end = int(pointer.get(data))
		length, offset = field{end + 40, 8}, field{end + 48, 8}
		a.pointers = append(a.pointers, pointer, offset)
	}
	if length.get(data) == 0 {
		return 0, notOffice("it is an empty zip archive")
	}
	if offset.get(data) > uint64(end) || length.get(data) > uint64(end)-offset.get(data) {
		return 0, brokenDirectory()
	}
	a.directory = int(offset.get(data))
	return a.directory + int(length.get(data)), nil
}

func brokenDirectory() error { return Damaged("its list of parts cannot be read") }

// findEnd returns where the record that closes the archive starts, or -1.
func findEnd(data []byte) int {
	from := max(0, len(data)-endLength-math.MaxUint16)
	for tail := data[from:]; ; {
		i := bytes.LastIndex(tail, []byte(endSignature))
		if i < 0 {
			return -1
		}
		// A file cut just after a stored inner package ends with that package's record,
		// but the directory which that record describes does not lead up to it.
		if at := from + i; at+endLength <= len(data) && closesArchive(data, at) {
			return at
		}
		tail = tail[:i]
	}
}

func closesArchive(data []byte, end int) bool {
	if end >= locatorLength && hasRecord(data, uint64(end-locatorLength), locatorSignature, locatorLength) {
		return true
	}
	length, offset := field{end + 12, 4}.get(data), field{end + 16, 4}.get(data)
	return offset+length == uint64(end) || hasRecord(data, offset, centralSignature, centralLength)
}

// readEntry reads the central record that opens data[at:end], and the local header that it points to.
func (a *archive) readEntry(at, end int) (e entry, next int, err error) {
	data := a.data[:end]
	if !hasRecord(data, uint64(at), centralSignature, centralLength) {
		return e, 0, brokenDirectory()
	}
	extra := at + centralLength + uint16At(data, at+28)
	comment := extra + uint16At(data, at+30)
	if next = comment + uint16At(data, at+32); next > len(data) {
		return e, 0, brokenDirectory()
	}
	if extra-at-centralLength > maxName {
		return e, 0, TooLarge("the name of one of its parts is over %d characters long", maxName)
	}
	e = entry{
		name:    cleanName(string(data[at+centralLength : extra])),
		flags:   binary.LittleEndian.Uint16(data[at+8:]),
		method:  binary.LittleEndian.Uint16(data[at+10:]),
		crc:     binary.LittleEndian.Uint32(data[at+16:]),
		central: totals{field{at + 16, 4}, field{at + 20, 4}, field{at + 24, 4}},
		offset:  field{at + 42, 4},
	}
	followZip64(data, extra, comment, &e.central.size, &e.central.packed, &e.offset)
	e.size = int64(min(e.central.size.get(data), math.MaxInt64))

	if !hasRecord(data[:a.directory], e.offset.get(data), localSignature, localLength) {
		return e, 0, Damaged("the part %s is not where its list of parts says", e.name)
	}
	e.header = int(e.offset.get(data))
	nameEnd := e.header + localLength + uint16At(data, e.header+26)
	e.start = nameEnd + uint16At(data, e.header+28)
	packed := e.central.packed.get(data)
	if e.start > a.directory || packed > uint64(a.directory-e.start) {
		return e, 0, Damaged("the part %s is longer than the file has room for", e.name)
	}
	e.end = e.start + int(packed)
	if !strings.EqualFold(cleanName(string(data[e.header+localLength:nameEnd])), e.name) {
		return e, 0, Damaged("the part %s is stored under another name", e.name)
	}
	return e, next, nil
}

// followZip64 repoints each of fields that defers to the ZIP64 block among the
// extra blocks in data[from:to]. It reports whether there is such a block.
func followZip64(data []byte, from, to int, fields ...*field) bool {
	for from+4 <= to {
		tag, body := uint16At(data, from), from+4
		from = min(to, body+uint16At(data, from+2))
		if tag != zip64Tag {
			continue
		}
		for _, f := range fields {
			if f.defers(data) && body+8 <= from {
				*f, body = field{body, 8}, body+8
			}
		}
		return true
	}
	return false
}

func cleanName(name string) string {
	return strings.TrimLeft(strings.ReplaceAll(name, `\`, "/"), "/")
}
