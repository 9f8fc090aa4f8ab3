package evidence

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tieout/tieout/internal/proof/passage"
)

// Passages are kept in numbered segments, so that the oldest can go without
// anything being rewritten. N.text has a passage's JSON on each line, and N.index
// says where each is and has its keys. A check reads the indexes and a few passages.
const (
	segmentSize = 4 << 20
	maxSegments = 7
	// MaxResult is the most bytes of one tool's result that are read.
	MaxResult = 4 << 20

	typedFile = "typed"
	// maxTyped is the most bytes of typed numbers. Past it, echoes cannot be told, so nothing that may hold one is evidence.
	maxTyped = 4 << 20
)

// stored is a passage on disk.
type stored struct {
	passage.Passage
	At int64 `json:"at"`
	// MayEcho says that it may repeat anything that the agent had typed by then.
	MayEcho bool `json:"may_echo,omitempty"`
}

// segments returns the numbers of the segments, oldest first.
func (c *Conversation) segments() []int {
	entries, _ := os.ReadDir(c.folder) // a new conversation has none
	var numbers []int
	for _, entry := range entries {
		if name, isText := strings.CutSuffix(entry.Name(), ".text"); isText {
			if n, err := strconv.Atoi(name); err == nil {
				numbers = append(numbers, n)
			}
		}
	}
	slices.Sort(numbers)
	return numbers
}

func (c *Conversation) segment(n int, extension string) string {
	return filepath.Join(c.folder, strconv.Itoa(n)+extension)
}

// Keep stores passages. If they may echo the agent, what it has typed so far is blanked when they are read.
func (c *Conversation) Keep(passages []passage.Passage, mayEcho bool) error {
	if len(passages) == 0 {
		return nil
	}
	segments, current := c.segments(), 0
	if len(segments) > 0 {
		current = segments[len(segments)-1]
		if info, err := os.Stat(c.segment(current, ".text")); err == nil && info.Size() >= segmentSize {
			current++
		}
	}
	for _, n := range segments {
		if n <= current-maxSegments {
			_, _ = os.Remove(c.segment(n, ".index")), os.Remove(c.segment(n, ".text")) // another process may have
		}
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	ends := make([]int, len(passages))
	for i, p := range passages {
		if err := encoder.Encode(stored{p, c.now.UnixNano(), mayEcho}); err != nil {
			return err
		}
		ends[i] = text.Len()
	}
	end, err := c.append(strconv.Itoa(current)+".text", text.Bytes())
	if err != nil {
		return err
	}
	var index []byte
	base, start := int(end)-text.Len(), 0
	for i, p := range passages {
		entry := binary.BigEndian.AppendUint32(nil, uint32(base+start))
		entry = binary.BigEndian.AppendUint32(entry, uint32(ends[i]-start))
		index, start = appendLine(index, base64.RawStdEncoding.AppendEncode(nil, append(entry, passage.KeysOf(p)...))), ends[i]
	}
	_, err = c.append(strconv.Itoa(current)+".index", index)
	return err
}

// NoteTyped stores numbers that the agent has typed, as [passage.Numbers] gives them.
func (c *Conversation) NoteTyped(numbers []string) error {
	if len(numbers) == 0 || c.typedTooMuch() {
		return nil
	}
	_, err := c.append(typedFile, appendLine(nil, fmt.Appendf(nil, "%d %s", c.now.UnixNano(), strings.Join(numbers, " "))))
	return err
}

func (c *Conversation) typedTooMuch() bool {
	info, err := os.Stat(filepath.Join(c.folder, typedFile))
	return err == nil && info.Size() > maxTyped
}

// place is where a passage is.
type place struct {
	segment int
	offset  int64
}

// Library is a conversation's passages, ready to be searched.
type Library struct {
	// Shortened says that the earliest were dropped, to keep within the cap.
	Shortened bool

	conversation *Conversation
	entries      []passage.Entry
	places       []place
	inherited    func() []string
	typed        passage.Typed
}

// Library reads the indexes. Inherited is called, if it comes to that, for numbers that an agent typed in earlier conversations.
func (c *Conversation) Library(inherited func() []string) *Library {
	l := &Library{conversation: c, inherited: inherited}
	for i, n := range c.segments() {
		l.Shortened = l.Shortened || i == 0 && n > 0
		for line := range c.lines(strconv.Itoa(n) + ".index") {
			// Each group of four letters is read before its three bytes are written, so one buffer does for both.
			size, err := base64.RawStdEncoding.Decode(line, line)
			if entry := line[:size]; err == nil && size >= 8 {
				l.entries = append(l.entries, passage.Entry{Keys: entry[8:], Size: int(binary.BigEndian.Uint32(entry[4:]))})
				l.places = append(l.places, place{n, int64(binary.BigEndian.Uint32(entry))})
			}
		}
	}
	return l
}

// Find returns the passages that are likeliest to support some figures, up to a size, with the agent's echoes blanked.
func (l *Library) Find(wants []passage.Want, size int) []passage.Passage {
	var found []passage.Passage
	for _, i := range passage.Choose(l.entries, wants, size) {
		s, err := l.read(i)
		switch {
		case err != nil, s.MayEcho && l.conversation.typedTooMuch():
		case s.MayEcho:
			found = append(found, l.typedNumbers().Blank([]passage.Passage{s.Passage}, s.At)...)
		default:
			found = append(found, s.Passage)
		}
	}
	return found
}

// WasTyped reports whether the agent has typed a number.
func (l *Library) WasTyped(v float64) bool {
	return l.typedNumbers().Has(strconv.FormatFloat(math.Abs(v), 'f', -1, 64), l.conversation.now.UnixNano())
}

func (l *Library) read(i int) (s stored, err error) {
	f, err := os.Open(l.conversation.segment(l.places[i].segment, ".text"))
	if err != nil {
		return s, err
	}
	data := make([]byte, l.entries[i].Size)
	if _, err = f.ReadAt(data, l.places[i].offset); err == nil {
		err = json.Unmarshal(data, &s)
	}
	return s, errors.Join(err, f.Close())
}

func (l *Library) typedNumbers() passage.Typed {
	if l.typed == nil {
		l.typed = passage.Typed{}
		l.typed.Add(l.inherited(), 0)
		for line := range l.conversation.lines(typedFile) {
			when, numbers, _ := strings.Cut(string(line), " ")
			at, _ := strconv.ParseInt(when, 10, 64) // if it is unknown, the numbers count from the start
			l.typed.Add(strings.Fields(numbers), at)
		}
	}
	return l.typed
}
