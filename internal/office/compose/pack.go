package compose

import (
	"archive/zip"
	"bytes"
	"fmt"
	"hash/crc32"
	"sync"

	"github.com/klauspost/compress/flate"

	"github.com/tieout/tieout/internal/office/opc"
)

// packed is a part's body as a zip holds it.
type packed struct {
	method uint16
	bytes  []byte
	size   int
	crc    uint32
}

// compressors are reused: a deck has hundreds of parts, and most are smaller than a compressor's tables.
var compressors = sync.Pool{New: func() any {
	compressor, _ := flate.NewWriter(nil, 3) // only a bad level is an error
	return compressor
}}

// pack starts to compress a body on another processor, while the next part is written.
func (a *archive) pack(body string) func() packed {
	done := sync.OnceValue(func() packed { return a.packNow(body) })
	if !a.stored {
		go done()
	}
	return done
}

func (a *archive) packNow(body string) packed {
	// Below this length, as for most lists of relationships, compressing saves next to nothing.
	const worthwhile = 512
	plain := []byte(body)
	p := packed{zip.Store, plain, len(plain), crc32.ChecksumIEEE(plain)}
	if a.stored || len(plain) < worthwhile {
		return p
	}
	var out bytes.Buffer
	compressor := compressors.Get().(*flate.Writer)
	defer compressors.Put(compressor)
	compressor.Reset(&out)
	_, _ = compressor.Write(plain) // a Buffer cannot fail
	_ = compressor.Close()
	p.method, p.bytes = zip.Deflate, out.Bytes()
	return p
}

func (a *archive) write(w *zip.Writer, name string, p packed) {
	header := zip.FileHeader{Name: name, Method: p.method, Flags: opc.UTF8Name, CRC32: p.crc, UncompressedSize64: uint64(p.size)}
	if err := opc.WritePlain(w, header, p.bytes); err != nil {
		a.fail(fmt.Errorf("writing %s: %w", name, err))
	}
}
