package xlsx

import "io"

const (
	readAheadChunk  = 256 << 10
	readAheadChunks = 8
)

// aheadReader inflates on another core while its caller parses.
type aheadReader struct {
	source io.ReadCloser
	// The same few buffers go round through these.
	filled, spent chan []byte
	// err is why filled was closed.
	err           error
	chunk, unread []byte
}

func readAhead(source io.ReadCloser) io.ReadCloser {
	r := &aheadReader{source: source, filled: make(chan []byte, readAheadChunks), spent: make(chan []byte, readAheadChunks)}
	for range readAheadChunks {
		r.spent <- nil
	}
	go r.fill()
	return r
}

func (r *aheadReader) fill() {
	defer close(r.filled)
	for chunk := range r.spent {
		if chunk == nil {
			chunk = make([]byte, 0, readAheadChunk)
		}
		for chunk = chunk[:0]; len(chunk) < cap(chunk) && r.err == nil; {
			var n int
			n, r.err = r.source.Read(chunk[len(chunk):cap(chunk)])
			chunk = chunk[:len(chunk)+n]
		}
		if r.filled <- chunk; r.err != nil {
			return
		}
	}
}

func (r *aheadReader) Read(p []byte) (int, error) {
	for len(r.unread) == 0 {
		if r.chunk != nil {
			r.spent <- r.chunk
		}
		var more bool
		if r.chunk, more = <-r.filled; !more {
			return 0, r.err
		}
		r.unread = r.chunk
	}
	n := copy(p, r.unread)
	r.unread = r.unread[n:]
	return n, nil
}

// Close waits until the source is no longer being read.
func (r *aheadReader) Close() error {
	close(r.spent)
	for more := true; more; {
		_, more = <-r.filled
	}
	return r.source.Close()
}
