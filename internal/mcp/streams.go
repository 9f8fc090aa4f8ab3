package mcp

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

const (
	longestLine = 16 << 20
	// lastAnswers is how long requests may still take once the input has ended.
	lastAnswers = time.Minute
)

// streams stand between a client and the SDK, which would end the session at
// a line that it cannot read, and drop what it has not answered when the input ends.
type streams struct {
	lines  *bufio.Scanner
	unread []byte

	mu  sync.Mutex
	out io.Writer
	// waiting are the requests that have no answer yet, but for subscriptions, which get none.
	waiting  map[jsonrpc.ID]bool
	answered chan struct{}
}

func newStreams(in io.Reader, out io.Writer) *streams {
	s := &streams{lines: bufio.NewScanner(in), out: out, waiting: map[jsonrpc.ID]bool{}, answered: make(chan struct{}, 1)}
	s.lines.Buffer(nil, longestLine)
	return s
}

func (s *streams) Read(p []byte) (int, error) {
	for len(s.unread) == 0 {
		if !s.lines.Scan() {
			s.awaitAnswers()
			return 0, cmp.Or(s.lines.Err(), io.EOF)
		}
		// PowerShell starts a pipe with a byte-order mark.
		if line := bytes.TrimSpace(bytes.TrimPrefix(s.lines.Bytes(), []byte("\uFEFF"))); len(line) > 0 && s.admit(line) {
			s.unread = append(bytes.Clone(line), '\n')
		}
	}
	n := copy(p, s.unread)
	s.unread = s.unread[n:]
	return n, nil
}

// admit reports whether a line is for the SDK, and answers one that is not.
func (s *streams) admit(line []byte) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	// If a refusal cannot be written, the SDK's next answer fails too.
	if !json.Valid(line) {
		_, _ = io.WriteString(s.out, `{"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"the line is not JSON; send one message to a line"}}`+"\n")
		return false
	}
	message, err := jsonrpc.DecodeMessage(line)
	if isBatch := line[0] == '['; err != nil && !isBatch {
		_, _ = io.WriteString(s.out, `{"jsonrpc":"2.0","id":null,"error":{"code":-32600,"message":"the line is not a JSON-RPC 2.0 message"}}`+"\n")
		return false
	}
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() && request.Method != "subscriptions/listen" {
		s.waiting[request.ID] = true
	}
	return true
}

// Write is given one whole message at a time.
func (s *streams) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	message, _ := jsonrpc.DecodeMessage(p) // the answer to a batch is not waited for
	if response, ok := message.(*jsonrpc.Response); ok {
		delete(s.waiting, response.ID)
	}
	select {
	case s.answered <- struct{}{}:
	default:
	}
	return s.out.Write(p)
}

func (s *streams) awaitAnswers() {
	deadline := time.After(lastAnswers)
	for s.isWaiting() {
		select {
		case <-s.answered:
		case <-deadline:
			return
		}
	}
}

func (s *streams) isWaiting() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.waiting) > 0
}

// Close leaves the process's own streams open.
func (*streams) Close() error { return nil }
