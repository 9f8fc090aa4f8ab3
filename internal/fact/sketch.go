package fact

import (
	"encoding/base64"
	"encoding/binary"
	"slices"
	"sync"
)

// sourceIndex finds a source's tables by what they are called.
type sourceIndex struct {
	once sync.Once
	// identities is by table, and namesakes by identity.
	identities map[*Table]identity
	namesakes  map[identity][]*Table
	byCaption  map[uint64][]*Table

	outlineOnce sync.Once
	outline     [4][]uint64

	seriesOnce sync.Once
	series     map[string][]*Table

	successors sync.Map // tableKey to *successor
}

// identity is the hashes of a table's sheet name, and of its title and notes.
type identity struct{ sheet, caption uint64 }

func identityOf(sheet, title string, notes []string) identity {
	return identity{foldText(0, sheet), foldTexts(foldText(0, title), notes)}
}

func (id identity) short() uint16 { return uint16(mix(id.sheet+mix(id.caption)) >> 48) }

func (s *Source) indexed() *sourceIndex {
	x := &s.index
	x.once.Do(func() {
		x.identities, x.namesakes, x.byCaption = map[*Table]identity{}, map[identity][]*Table{}, map[uint64][]*Table{}
		for _, t := range s.Tables {
			id := identityOf(t.Sheet.Name, t.Title, t.Notes)
			x.identities[t] = id
			x.namesakes[id] = append(x.namesakes[id], t)
			x.byCaption[id.caption] = append(x.byCaption[id.caption], t)
		}
	})
	return x
}

// A sketch is a few hundred bits that recognise a table under another name, and
// tell it from the others that looked like it when the sketch was made.
type sketch struct {
	// landmarks are some innermost headings of each side that are not periods.
	landmarks [2][]uint32
	// samples are some values that no look-alike had at the same headings.
	samples []sample
	// rivals are the short identities of the tables that could be taken for it.
	rivals []uint16
	flags  sketchFlags
	// alike counts the look-alikes. Of those that share its sheet and title it is nth of twins.
	alike, nth, twins int
	// shape marks all its headings, if it has twins and none has the same.
	shape uint32
}

type sketchFlags uint8

// What some look-alike had in common with the table.
const (
	sharedSheet sketchFlags = 1 << iota
	sharedCaption
	// sharedWords says that only a period or a version number told them apart.
	sharedWords
	// crowded says that there were too many to list.
	crowded
)

// sample is the short names of a cell's row and column, and a hash of its value.
type sample struct {
	names [2]uint32
	value uint16
}

// The bounds on a sketch's size, and on the work of comparing tables in pairs.
const (
	maxLandmarks = 4
	maxSamples   = 6
	maxRivals    = 24
	maxCompared  = 1000
)

// short is the first 24 bits of a name.
func (m mark) short() uint32 { return uint32(m >> 24) }

func (e entries) withShort(short uint32) entries {
	return e[e.from(mark(short)<<24, 0):e.from(mark(short+1)<<24, 0)]
}

func (t *Table) sketchText() string {
	t.index.sketchOnce.Do(func() { t.index.sketch = t.sketch().encode() })
	return t.index.sketch
}

func (t *Table) sketch() *sketch {
	k := &sketch{landmarks: [2][]uint32{t.axis(rowSide).landmarks(), t.axis(colSide).landmarks()}}
	x := t.source.indexed()
	id, samples := x.identities[t], t.samples()
	others := t.source.Tables
	if len(others) > maxCompared {
		k.flags, others = crowded, nil
	}
	for _, other := range others {
		otherID := x.identities[other]
		alike := other != t && k.resembles(other)
		if alike {
			k.noteLookAlike(t, other, id, otherID)
			if k.alike == maxRivals {
				samples = spreadOver(samples, maxSamples)
			}
			samples = slices.DeleteFunc(samples, func(s sample) bool { return s.weigh(other, rowSide) > 0 })
		}
		if otherID != id && (alike || otherID.sheet == id.sheet || otherID.caption == id.caption && t.Title != "") {
			k.rivals = append(k.rivals, otherID.short())
		}
	}
	if len(k.rivals) > maxRivals {
		k.flags, k.rivals = k.flags|crowded, nil
	}
	k.samples = spreadOver(samples, maxSamples)
	twins := k.among(x.namesakes[id])
	k.nth, k.twins = slices.Index(twins, t), len(twins)
	if len(twins) > 1 && len(twins) <= maxCompared && len(withShape(twins, t.shape())) == 1 {
		k.shape = t.shape()
	}
	return k
}

func (k *sketch) noteLookAlike(t, other *Table, id, otherID identity) {
	k.alike++
	if otherID.sheet == id.sheet {
		k.flags |= sharedSheet
	}
	if otherID.caption == id.caption {
		k.flags |= sharedCaption
	}
	if k.alike <= maxRivals && slices.Equal(t.wording().subject(), other.wording().subject()) {
		k.flags |= sharedWords
	}
}

// among returns those of some namesakes that look like the sketched table.
func (k *sketch) among(namesakes []*Table) []*Table {
	if len(namesakes) > maxCompared {
		return namesakes
	}
	return slices.DeleteFunc(slices.Clone(namesakes), func(t *Table) bool { return !k.resembles(t) })
}

// spreadOver picks at most n of some things, evenly.
func spreadOver[T any](all []T, n int) []T {
	if len(all) <= n {
		return all
	}
	some := make([]T, n)
	for i := range some {
		some[i] = all[(2*i+1)*len(all)/(2*n)]
	}
	return some
}

func (l *Line) isLandmark() bool { return l.named && l.Period.IsZero() }

func (a *axis) landmarks() []uint32 {
	var lines []int
	for i := range a.lines {
		if a.lines[i].isLandmark() {
			lines = append(lines, i)
		}
	}
	var landmarks []uint32
	for _, i := range spreadOver(lines, maxLandmarks) {
		landmarks = append(landmarks, leafOf(a.lines[i].Path).short())
	}
	return landmarks
}

func (t *Table) shape() uint32 {
	_, rows := t.axis(rowSide).marks(len(t.Rows)-1, len(t.Rows))
	_, cols := t.axis(colSide).marks(len(t.Cols)-1, len(t.Cols))
	return markOf(uint64(rows+cols)).short() | 1
}

func withShape(tables []*Table, shape uint32) []*Table {
	return slices.DeleteFunc(slices.Clone(tables), func(t *Table) bool { return t.shape() != shape })
}

// samples picks values from all over the table.
func (t *Table) samples() []sample {
	const tries = 48
	var samples []sample
	rows, cols := t.axis(rowSide), t.axis(colSide)
	n := min(len(t.Rows)*len(t.Cols), tries)
	for i := range n {
		row := i * len(t.Rows) / n
		col := i % len(t.Cols)
		if len(t.Cols) > tries {
			col = i * 29 % tries * len(t.Cols) / tries
		}
		f, _ := t.Fact(row, col)
		if value := traceOf(f.Value); value.digits >= 2 {
			s := sample{[2]uint32{rows.names[row].short(), cols.names[col].short()}, uint16(value.sum >> 48)}
			if !slices.Contains(samples, s) && s.weigh(t, rowSide) > 0 {
				samples = append(samples, s)
			}
		}
	}
	return samples
}

// weigh looks for s in a table whose rows may have become columns. It returns the
// value's digits if it is there, 0 if another value is, and -1 if the headings are not.
func (s sample) weigh(t *Table, rowsAre side) int {
	const maxTwins = 4
	a := t.axis(rowsAre)
	lines, crosses := a.sorted.withShort(s.names[0]), t.axis(rowsAre.other()).sorted.withShort(s.names[1])
	if len(lines) == 0 || len(crosses) == 0 {
		return -1
	}
	for _, line := range lines[:min(len(lines), maxTwins)] {
		for _, cross := range crosses[:min(len(crosses), maxTwins)] {
			f, _ := a.fact(line.line, cross.line)
			if value := traceOf(f.Value); value.digits > 0 && uint16(value.sum>>48) == s.value {
				return value.digits
			}
		}
	}
	return 0
}

// agrees reports whether half of the sampled values still stand in t, and are too many digits for chance.
func (k *sketch) agrees(t *Table, rowsAre side) bool {
	tested, same, digits := 0, 0, 0
	for _, s := range k.samples {
		weight := s.weigh(t, rowsAre)
		if weight >= 0 {
			tested++
		}
		if weight > 0 {
			same, digits = same+1, digits+weight
		}
	}
	return 2*same >= tested && (digits >= 5 && same >= 2 || digits >= 3 && same == len(k.samples))
}

// present counts the landmarks of each side that t has.
func (k *sketch) present(t *Table, rowsAre side) (count [2]int) {
	for s, landmarks := range k.landmarks {
		for _, short := range landmarks {
			if len(t.axis(side(s)^rowsAre).leaves.withShort(short)) > 0 {
				count[s]++
			}
		}
	}
	return count
}

// resembles reports whether t has half the landmarks of each side, either way round.
func (k *sketch) resembles(t *Table) bool {
	if len(k.landmarks[rowSide])+len(k.landmarks[colSide]) == 0 {
		return !hasLandmark(t.Cols) && !hasLandmark(t.Rows)
	}
	for _, rowsAre := range [...]side{rowSide, colSide} {
		if n := k.present(t, rowsAre); 2*n[rowSide] >= len(k.landmarks[rowSide]) && 2*n[colSide] >= len(k.landmarks[colSide]) {
			return true
		}
	}
	return false
}

func hasLandmark(lines []Line) bool {
	for i := range lines {
		if lines[i].isLandmark() {
			return true
		}
	}
	return false
}

// rowsAre says which side of t the sketched table's rows are on. A table with
// the same headings on both sides is transposed only if its values show it.
func (k *sketch) rowsAre(t *Table) side {
	var found [2]int
	for _, s := range [...]side{rowSide, colSide} {
		n := k.present(t, s)
		found[s] = n[rowSide] + n[colSide]
		for _, sample := range k.samples {
			if sample.weigh(t, s) >= 0 && len(k.landmarks[rowSide])+len(k.landmarks[colSide]) == 0 {
				found[s]++
			}
		}
	}
	if found[colSide] > 2*found[rowSide] || k.agrees(t, colSide) && !k.agrees(t, rowSide) {
		return colSide
	}
	return rowSide
}

// sketchVersion is the first byte of an encoded sketch. The rest is: flags; alike,
// nth, twins and shape as varints; and four lists, each after a byte for its length:
// row landmarks and column landmarks (3 bytes each), samples (3+3+2) and rivals (2).
const sketchVersion = 1

func (k *sketch) encode() string {
	b := []byte{sketchVersion, byte(k.flags)}
	for _, n := range [...]int{k.alike, k.nth, k.twins, int(k.shape)} {
		b = binary.AppendUvarint(b, uint64(n))
	}
	put := func(v uint32, size int) { b = append(b, binary.BigEndian.AppendUint32(nil, v)[4-size:]...) }
	count := func(n int) { b = append(b, byte(n)) }
	for _, landmarks := range k.landmarks {
		count(len(landmarks))
		for _, short := range landmarks {
			put(short, 3)
		}
	}
	count(len(k.samples))
	for _, s := range k.samples {
		put(s.names[0], 3)
		put(s.names[1], 3)
		put(uint32(s.value), 2)
	}
	count(len(k.rivals))
	for _, short := range k.rivals {
		put(uint32(short), 2)
	}
	return base64.RawURLEncoding.EncodeToString(b)
}

// decodeSketch reads what it cannot understand as a sketch that proves nothing.
func decodeSketch(text string) *sketch {
	b, err := base64.RawURLEncoding.DecodeString(text)
	ok := err == nil
	take := func(size int) (v uint32) {
		if len(b) < size {
			ok, b = false, nil
			return 0
		}
		for _, c := range b[:size] {
			v = v<<8 | uint32(c)
		}
		b = b[size:]
		return v
	}
	varint := func() int {
		v, size := binary.Uvarint(b)
		ok = ok && size > 0 && v < 1<<31
		b = b[max(size, 0):]
		return int(v & (1<<31 - 1))
	}
	version := take(1)
	k := &sketch{flags: sketchFlags(take(1)), alike: varint(), nth: varint(), twins: varint(), shape: uint32(varint())}
	for s := range k.landmarks {
		for range take(1) {
			k.landmarks[s] = append(k.landmarks[s], take(3))
		}
	}
	for range take(1) {
		k.samples = append(k.samples, sample{[2]uint32{take(3), take(3)}, uint16(take(2))})
	}
	for range take(1) {
		k.rivals = append(k.rivals, uint16(take(2)))
	}
	if !ok || version != sketchVersion || k.nth >= k.twins {
		return &sketch{flags: crowded, twins: 1}
	}
	return k
}

// Names are what tells one of a table's numbers from another of the same period.
type Names struct {
	// Rows and Cols are its headings, other than totals.
	Rows, Cols []string
	// Alike are the titles and sheets of the other tables that look like it, and
	// Own the stems of its title that one of those lacks.
	Alike, Own []string
}

// Names returns those of t.
func (t *Table) Names() Names {
	t.index.namesOnce.Do(func() {
		headings := func(lines []Line) (names []string) {
			for i := range lines[:min(len(lines), maxSearched)] {
				if lines[i].isLandmark() && !lines[i].Total {
					names = append(names, lines[i].Path...)
				}
			}
			return union(names)
		}
		var alike, own []string
		k, title := decodeSketch(t.sketchText()), Subject(t.Title)
		for _, other := range t.source.Tables[:min(len(t.source.Tables), maxCompared)] {
			if other != t && k.resembles(other) {
				alike = append(alike, other.Sheet.Name, other.Title)
				own = append(own, without(title, other.wording().subject())...)
			}
		}
		alike = slices.DeleteFunc(union(alike), func(name string) bool { return len(Subject(name)) == 0 })
		t.index.names = Names{headings(t.Rows), headings(t.Cols), alike, union(own)}
	})
	return t.index.names
}
