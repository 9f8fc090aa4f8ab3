package approval

import (
	"bytes"
	"encoding/json"
	"fmt"
	"sync"

	"github.com/tieout/tieout/internal/keyring"
)

// Every audit reads and hashes every row. What it does next, decoding a proposal and
// checking a signature, takes far longer and depends on those bytes alone, so a
// process does it once for each hash. None of this is stored: a note on disk
// that a row was sound could be forged as easily as the row.
var (
	contents   memo[outline]
	signatures memo[bool]
)

// memo remembers the results of a pure function. It starts again when it is full.
type memo[V any] struct {
	mutex sync.Mutex
	known map[string]V
}

func (m *memo[V]) get(key string, compute func() V) V {
	const room = 50_000
	m.mutex.Lock()
	value, found := m.known[key]
	m.mutex.Unlock()
	if found {
		return value
	}
	value = compute()
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.known == nil || len(m.known) >= room {
		m.known = map[string]V{}
	}
	m.known[key] = value
	return value
}

// outline is a proposal's content without its body, of which only the place in the JSON is kept.
type outline struct {
	content    Content
	err        error
	start, end int
}

// decodeContent is json.Unmarshal for data whose hash the caller has just worked out.
// The result shares memory with data and with earlier results, so it must only be read.
func decodeContent(data []byte, hash string) (Content, error) {
	o := contents.get(hash, func() (o outline) {
		o.err = json.Unmarshal(data, &o.content)
		if at := bytes.Index(data, o.content.Body); at >= 0 {
			o.start, o.end, o.content.Body = at, at+len(o.content.Body), nil
		}
		return o
	})
	if o.end > o.start {
		o.content.Body = data[o.start:o.end:o.end]
	}
	return o.content, o.err
}

// isSignedBy checks the signature of an entry that is known to match its hash.
func (e Entry) isSignedBy(key keyring.Key) bool {
	inputs := fmt.Sprintf("%s %q %q %x %x", e.Hash, key.ID, key.Type, key.Public, e.Signature)
	return signatures.get(inputs, func() bool { return key.Verify(e.Envelope()) == nil })
}
