package board

import (
	"reflect"
	"strings"
)

// PackedSelection is a [Selection] in the form in which it is cached. Neighbouring tests mostly differ in their ids
// alone, so it has the rest once for each stretch of them, which is several times as quick to read back.
type PackedSelection struct {
	// Rest is the selection without its tests.
	Rest  Selection
	Tests map[string]packedTests
}

type packedTests struct {
	// IDs are all the ids with nothing between them, and Lengths those of each.
	IDs       string
	Lengths   []int
	Stretches []stretch
}

// stretch is Count tests that are Like but for their ids.
type stretch struct {
	Like  Picked
	Count int
}

// Pack returns the selection for a cache.
func (s Selection) Pack() PackedSelection {
	packed := PackedSelection{s, map[string]packedTests{}}
	packed.Rest.Tests = nil
	for requirement, tests := range s.Tests {
		var p packedTests
		var ids strings.Builder
		for _, t := range tests {
			ids.WriteString(t.ID)
			p.Lengths, t.ID = append(p.Lengths, len(t.ID)), ""
			if n := len(p.Stretches); n == 0 || !reflect.DeepEqual(p.Stretches[n-1].Like, t) {
				p.Stretches = append(p.Stretches, stretch{Like: t})
			}
			p.Stretches[len(p.Stretches)-1].Count++
		}
		p.IDs = ids.String()
		packed.Tests[requirement] = p
	}
	return packed
}

// Unpack undoes [Selection.Pack].
func (packed PackedSelection) Unpack() Selection {
	s := packed.Rest
	s.Tests = make(map[string][]Picked, len(packed.Tests))
	for requirement, p := range packed.Tests {
		tests := make([]Picked, 0, len(p.Lengths))
		for _, alike := range p.Stretches {
			for _, length := range p.Lengths[len(tests):][:alike.Count] {
				alike.Like.ID, p.IDs = p.IDs[:length], p.IDs[length:]
				tests = append(tests, alike.Like)
			}
		}
		s.Tests[requirement] = tests
	}
	return s
}
