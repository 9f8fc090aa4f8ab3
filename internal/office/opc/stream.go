package opc

import (
	"bytes"
	"errors"
	"hash/crc32"
	"io"
	"sync"

	"github.com/klauspost/compress/flate"
)

// deflateRatio is the most that one byte of a deflate stream can unpack to.
const deflateRatio = 1032

// Read returns a part's bytes, which are the caller's to keep.
func (p *Package) Read(part string) ([]byte, error) {
	r, err := p.Stream(part)
	if err != nil {
		return nil, err
	}
	// The spare byte makes the reader reach the end, where it checks the content.
	content := make([]byte, p.Size(part)+1)
	n, err := io.ReadFull(r, content)
	if !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, err
	}
	return content[:n], r.Close()
}

// Stream returns a reader of a part's bytes. It never yields more than Size
// bytes, and it returns io.EOF only if their number and checksum were right.
func (p *Package) Stream(part string) (io.ReadCloser, error) {
	e := p.find(part)
	if e == nil {
		return nil, Damaged("the part %s is missing", part)
	}
	if e.size > MaxPartSize {
		return nil, TooLarge("the part %s unpacks to %d MB, and the limit is %d MB", e.name, e.size>>20, MaxPartSize>>20)
	}
	stored := p.data[e.start:e.end]
	if e.size > int64(len(stored))*deflateRatio {
		return nil, wrongSize(e)
	}
	r := &checkedReader{source: bytes.NewReader(stored), entry: e, left: e.size}
	switch {
	case e.method == methodStore, len(stored) == 0:
	case e.method == methodDeflate:
		r.inflater = inflaters.Get().(io.Reader)
		_ = r.inflater.(flate.Resetter).Reset(r.source, nil) // it cannot fail
		r.source = r.inflater
	default:
		return nil, unknownMethod(e)
	}
	return io.NopCloser(r), nil
}

// inflaters are reused, since most parts are smaller than an inflater's window.
var inflaters = sync.Pool{New: func() any { return flate.NewReader(bytes.NewReader(nil)) }}

// checkedReader holds a part to the size and checksum that the archive states.
type checkedReader struct {
	source io.Reader
	entry  *entry
	left   int64
	crc    uint32
	// inflater is the source, if that came from the pool. It goes back once it has been read to its end.
	inflater io.Reader
}

func (r *checkedReader) Read(buffer []byte) (int, error) {
	n, err := r.source.Read(buffer)
	if errors.Is(err, io.EOF) && r.inflater != nil {
		inflaters.Put(r.inflater)
		r.source, r.inflater = bytes.NewReader(nil), nil
	}
	if r.left -= int64(n); r.left < 0 {
		return 0, wrongSize(r.entry)
	}
	r.crc = crc32.Update(r.crc, crc32.IEEETable, buffer[:n])
	switch {
	case err == nil:
		return n, nil
	case !errors.Is(err, io.EOF):
		return 0, Damaged("the part %s cannot be unpacked", r.entry.name)
	case r.left != 0:
		return 0, wrongSize(r.entry)
	case r.crc != r.entry.crc:
		return 0, Damaged("the part %s does not match its checksum", r.entry.name)
	}
	return n, io.EOF
}

func wrongSize(e *entry) error {
	return Damaged("the part %s is not of the size that the file states", e.name)
}

func unknownMethod(e *entry) error {
	return Damaged("the part %s is compressed in a way that Office does not use", e.name)
}
