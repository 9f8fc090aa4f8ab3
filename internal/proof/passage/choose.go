package passage

import (
	"cmp"
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"sort"
	"strconv"
)

// Keys is what is remembered of a passage to find it by: a sorted set of 16-bit
// keys, high byte first. Those below firstWord are the leading four digits of
// its numbers, whatever their scale; the others are hashes of its words' beginnings.
// They only narrow the search, so a false hit costs nothing but time. They are stored.
type Keys []byte

const firstWord = 10_000

// KeysOf indexes a passage.
func KeysOf(p Passage) Keys {
	var set [1 << 10]uint64
	add := func(key uint16) { set[key>>6] |= 1 << (key & 63) }
	eachWord(p.Title, add)
	eachWord(p.Text, add)
	for n := range numbers(p.Text) {
		add(leading(p.Text[n.start:n.end]))
		if n.end-n.start <= 3 && digitsAt(p.Text, n.end+1) == 3 && p.Text[n.end] == ' ' { // 1 234
			add(leading(p.Text[n.start : n.end+4]))
		}
	}
	var keys Keys
	for i, word := range set {
		for ; word != 0; word &= word - 1 {
			keys = binary.BigEndian.AppendUint16(keys, uint16(i<<6+bits.TrailingZeros64(word)))
		}
	}
	return keys
}

// leading returns a number's first four significant digits, from 1000 to 9999, or 0.
func leading(digits string) (key uint16) {
	for i := 0; i < len(digits) && key < 1000; i++ {
		if isDigit(digits[i]) {
			key = key*10 + uint16(digits[i]-'0')
		}
	}
	for key > 0 && key < 1000 {
		key *= 10
	}
	return key
}

// eachWord gives the key of each word. Five letters stand in for a stem, which would cost more to find.
// A longer word has a second key for the whole of it, which tells names that begin alike apart.
func eachWord(text string, add func(uint16)) {
	const shortest, stem = 3, 5
	for i := 0; i < len(text); i++ {
		start, hash := i, uint32(2166136261)
		whole := hash
		for ; i < len(text) && (isLetter(text[i]) || text[i] >= 0x80); i++ {
			whole = (whole ^ uint32(text[i]|0x20)) * 16777619
			plural := text[i] == 's' && (i+1 == len(text) || !isLetter(text[i+1]))
			if i-start < stem && !plural {
				hash = (hash ^ uint32(text[i]|0x20)) * 16777619
			}
		}
		if i-start > stem+1 {
			add(uint16(firstWord + whole%(1<<16-firstWord)))
		}
		if i-start >= shortest {
			add(uint16(firstWord + hash%(1<<16-firstWord)))
		}
	}
}

func (k Keys) at(i int) uint16 { return binary.BigEndian.Uint16(k[2*i:]) }

// search returns the index of the first key that is not below a key.
func (k Keys) search(key uint16) int {
	return sort.Search(len(k)/2, func(i int) bool { return k.at(i) >= key })
}

// Want is a figure that evidence is sought for.
type Want struct {
	// Low and High bound the size of the numbers that it may state, at any one scale.
	Low, High float64
	// Words are its sentence, or its headings.
	Words string
}

// holds reports whether some number's leading digits are in a range, which may run past 9999.
func (k Keys) holds(low, high uint16) bool {
	within := func(low, high uint16) bool {
		i := k.search(low)
		return i < len(k)/2 && k.at(i) <= high
	}
	if low > high {
		return within(low, firstWord-1) || within(1000, high)
	}
	return within(low, high)
}

// Entry is a passage that has not been read.
type Entry struct {
	Keys Keys
	Size int
}

// Choose returns the indexes, in order, of the entries that are likeliest to
// support the figures, up to a total size. Each figure's best comes before any figure's second best.
func Choose(entries []Entry, wants []Want, size int) []int {
	const perFigure = 6
	postings := postingsOf(entries, wants)
	rarity := func(count int) float64 { return math.Log(1 + float64(len(entries))/float64(count)) }
	scores := make([]float64, len(entries))
	var ranks [perFigure][]int
	for i, w := range wants {
		if i == 0 || w.Words != wants[i-1].Words {
			clear(scores)
			seen := map[uint16]bool{}
			eachWord(w.Words, func(key uint16) {
				if weight := rarity(len(postings[key])); !seen[key] {
					seen[key] = true
					for _, e := range postings[key] {
						scores[e] += weight
					}
				}
			})
		}
		for rank, e := range best(entries, w, scores, perFigure) {
			ranks[rank] = append(ranks[rank], e)
		}
	}
	var chosen []int
	taken := make([]bool, len(entries))
	for _, e := range slices.Concat(ranks[:]...) {
		if !taken[e] && entries[e].Size <= size {
			taken[e], chosen, size = true, append(chosen, e), size-entries[e].Size
		}
	}
	slices.Sort(chosen)
	return chosen
}

// postingsOf lists, for each word that is wanted, the entries that have it.
func postingsOf(entries []Entry, wants []Want) map[uint16][]int32 {
	var wanted [1 << 16]bool
	for _, w := range wants {
		eachWord(w.Words, func(key uint16) { wanted[key] = true })
	}
	postings := map[uint16][]int32{}
	for e, entry := range entries {
		for i := entry.Keys.search(firstWord); i < len(entry.Keys)/2; i++ {
			if key := entry.Keys.at(i); wanted[key] {
				postings[key] = append(postings[key], int32(e))
			}
		}
	}
	return postings
}

// best returns a figure's likeliest entries. One that lacks its value may still
// hold the inputs of a calculation, or the cell that it misquotes.
func best(entries []Entry, w Want, scores []float64, most int) []int {
	type scored struct {
		entry int
		score float64
	}
	digits := func(v float64) uint16 { return leading(strconv.FormatFloat(v, 'e', 6, 64)) }
	low, high := digits(w.Low), digits(w.High)
	forValue := 1.0
	if w.High > w.Low {
		forValue += 2 * math.Log(w.High/(w.High-w.Low))
	}
	var top []scored
	for e := len(entries) - 1; e >= 0; e-- { // of equals, the newest
		floor := 0.0
		if len(top) == most {
			floor = top[most-1].score
		}
		score := scores[e]
		if score+forValue > floor && entries[e].Keys.holds(low, high) {
			score += forValue
		}
		if score > floor {
			top = append(top[:min(len(top), most-1)], scored{e, score})
			slices.SortStableFunc(top, func(a, b scored) int { return cmp.Compare(b.score, a.score) })
		}
	}
	chosen := make([]int, len(top))
	for i, s := range top {
		chosen[i] = s.entry
	}
	return chosen
}
