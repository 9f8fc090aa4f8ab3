package opc

import "archive/zip"

// WritePlain adds an entry, already compressed by h's method, with no extra field, descriptor or time of its own.
// Of h it takes only the name and how that is encoded, the method, the checksum and the uncompressed size.
func WritePlain(w *zip.Writer, h zip.FileHeader, stored []byte) error {
	// The date is the earliest that a zip can hold, as Office itself writes.
	const version, firstOf1980 = 20, 0x21
	entry, err := w.CreateRaw(&zip.FileHeader{
		Name: h.Name, Method: h.Method, Flags: h.Flags & UTF8Name, CreatorVersion: version, ReaderVersion: version,
		ModifiedDate: firstOf1980, //nolint:staticcheck // Modified is not written by CreateRaw
		CRC32:        h.CRC32, CompressedSize64: uint64(len(stored)), UncompressedSize64: h.UncompressedSize64,
	})
	if err == nil && len(stored) > 0 {
		_, err = entry.Write(stored)
	}
	return err
}

// UTF8Name is the flag of a zip entry whose name is in UTF-8.
const UTF8Name = 0x800
