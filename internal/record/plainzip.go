package record

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"maps"
	"slices"

	"github.com/tieout/tieout/internal/office/opc"
)

// Programs disagree on what a zip holds if it has gaps, comments, extra fields
// or a second directory. So a copy with a record is written with none of those,
// and only such a zip is compared part by part.

// The sizes of a zip's fixed headers.
const (
	localHeader     = 30
	directoryHeader = 46
	directoryEnd    = 22
)

// writePlainZip copies a zip, with some parts replaced or added. Those are stored, not compressed.
func writePlainZip(from *zip.Reader, written map[string][]byte) ([]byte, error) {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	store := func(name string) error {
		content := written[name]
		delete(written, name)
		return opc.WritePlain(w, zip.FileHeader{Name: name, CRC32: crc32.ChecksumIEEE(content), UncompressedSize64: uint64(len(content))}, content)
	}
	for _, f := range from.File {
		var err error
		switch {
		case f.FileInfo().IsDir() && f.UncompressedSize64 == 0:
		case written[f.Name] != nil:
			err = store(f.Name)
		default:
			var raw []byte
			if raw, err = readRaw(f); err == nil {
				err = opc.WritePlain(w, f.FileHeader, raw)
			}
		}
		if err != nil {
			return nil, err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(written)) {
		if err := store(name); err != nil {
			return nil, err
		}
	}
	err := w.Close()
	return out.Bytes(), err
}

func readRaw(f *zip.File) ([]byte, error) {
	r, err := f.OpenRaw()
	if err != nil {
		return nil, err
	}
	var raw bytes.Buffer
	_, err = raw.ReadFrom(r)
	return raw.Bytes(), err
}

// isPlainZip reports whether data is its entries end to end, each as the
// directory describes it, then that directory, and nothing else.
func isPlainZip(r *zip.Reader, data []byte) bool {
	end, directory := 0, 0
	for _, f := range r.File {
		start, err := f.DataOffset()
		if err != nil || int(start) != end+localHeader+len(f.Name) || int(start) > len(data) || f.CompressedSize64 > uint64(len(data)) {
			return false
		}
		local, le := data[end:start], binary.LittleEndian
		if string(local[localHeader:]) != f.Name || le.Uint16(local[8:]) != f.Method || uint64(le.Uint32(local[18:])) != f.CompressedSize64 {
			return false
		}
		end, directory = int(start)+int(f.CompressedSize64), directory+directoryHeader+len(f.Name) //nolint:gosec // bounded above
	}
	return end+directory+directoryEnd == len(data) && int(binary.LittleEndian.Uint32(data[len(data)-6:])) == end
}
