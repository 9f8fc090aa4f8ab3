package approval

import (
	"bytes"
	"encoding/json"
	"fmt"
	"sync"

	"github.com/tieout/tieout/internal/keyring"
)

// Every audit reads and hashes every row. What it does next, decoding JSON and
// checking a signature, takes far longer and depends on those bytes alone, so a
// process does it once for each hash. None of this is stored: a note on disk
// that a row was sound could be forged as easily as the row.
var (
	contents   memo[outline[Content]]
	statements memo[outline[Statement]]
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

// outline is a decoded value without its one large field, of which only the place in the JSON is kept.
type outline[T any] struct {
	value      T
	err        error
	start, end int
}

// decodeOnce is json.Unmarshal for data whose hash the caller has just worked out.
// The result shares memory with data and with earlier results, so it must only be read.
func decodeOnce[T any](m *memo[outline[T]], data []byte, hash string, large func(*T) *json.RawMessage) (T, error) {
	o := m.get(hash, func() (o outline[T]) {
		o.err = json.Unmarshal(data, &o.value)
		raw := large(&o.value)
		if at := bytes.Index(data, *raw); at >= 0 {
			o.start, o.end, *raw = at, at+len(*raw), nil
		}
		return o
	})
	if o.end > o.start {
		*large(&o.value) = data[o.start:o.end:o.end]
	}
	return o.value, o.err
}

// isSignedBy checks the signature of an entry that is known to match its hash.
func (e Entry) isSignedBy(key keyring.Key) bool {
	inputs := fmt.Sprintf("%s %q %q %x %x", e.Hash, key.ID, key.Type, key.Public, e.Signature)
	return signatures.get(inputs, func() bool { return key.Verify(e.Envelope()) == nil })
}
