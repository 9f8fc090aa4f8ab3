package meaning

import (
	"fmt"
	"hash/fnv"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/fact"
)

// Memory is what was last known of a claim. Its JSON is a stored format.
//
// It is what keeps a false claim in view after its figures have been updated,
// and the only record of a budget or a rival row that no figure is tied to.
type Memory struct {
	Key  string `json:"key"`
	Test string `json:"test,omitempty"`
	// Held says that the test has been seen to hold.
	Held bool `json:"held,omitempty"`
	// Values are those of the deciding cells at that time, by a hash of their headings.
	Values map[string]float64 `json:"values,omitempty"`
}

// Standing is a claim as it was and as it is.
type Standing struct {
	Claim *Claim
	Now   Verdict
	// Held says that it has been true, and Mended that it is true now but was not for the figures as they are written.
	Held, Mended bool
	// Was gives the earlier value of a cell, where that is known.
	Was func(fact.Fact) (float64, bool)
}

// Fails reports whether the claim is false, and there is reason to think that it was read rightly.
func (s Standing) Fails() bool { return !s.Now.Holds && (s.Held || s.Now.Likely) }

// Checked reports whether the verdict says anything: a claim that was never true, in any vague reading, was probably misread.
func (s Standing) Checked() bool { return s.Now.Holds || s.Fails() }

// Stand judges a claim on the values now. Earlier gives the values that the
// document's figures were written from, for the cells where those are known,
// and memories are those of the claim's holder.
func (c *Claim) Stand(memories []Memory, earlier func(fact.Fact) (float64, bool), now Values) Standing {
	var m Memory
	if i := slices.IndexFunc(memories, func(m Memory) bool { return m.Key == c.Key && c.Has(m.Test) }); i >= 0 {
		m = memories[i]
	}
	s := Standing{Claim: c, Was: func(f fact.Fact) (float64, bool) {
		if v, known := earlier(f); known && v != now(f) {
			return v, true
		}
		if len(m.Values) > 0 {
			if v, known := m.Values[nameOf(f)]; known {
				return v, true
			}
		}
		return earlier(f)
	}}
	if c.turnedAlone(memories) {
		return s
	}
	test := ""
	if m.Held {
		test = m.Test
	}
	before := c.Judge(test, func(f fact.Fact) float64 {
		if v, known := s.Was(f); known {
			return v
		}
		return f.Value
	})
	if s.Held = m.Held || before.Holds; s.Held {
		test = before.Test
	}
	s.Now = c.Judge(test, now)
	s.Mended = s.Now.Holds && !before.Holds && before.Likely
	return s
}

// turnedAlone reports whether someone has changed "rose" to "fell" while the link still
// expects the old sign. Then the link cannot say whether the new word is right.
func (c *Claim) turnedAlone(memories []Memory) bool {
	if c.Kind != Sign || len(c.tests) > 1 {
		return false
	}
	return slices.ContainsFunc(memories, func(m Memory) bool {
		phrase, isSign := strings.CutSuffix(m.Key, " "+c.about)
		other := vocabulary()[phrase]
		return isSign && m.Held && m.Test == c.tests[0].name && (other.direction*c.cue.direction < 0 || phrase == c.cue.opposite)
	})
}

// maxMemories bounds what one figure keeps. Old wordings are kept for a while, because a restore brings them back.
const maxMemories = 24

// Remember returns memories with what is now known of the claim. It does not change its argument.
func (s Standing) Remember(memories []Memory) []Memory {
	c := s.Claim
	if s.Now.Test == "" || c.cue.phrase == "" {
		return memories // it was not judged, or has no words that could change
	}
	present := map[string]float64{}
	past := map[string]float64{}
	for _, f := range s.Now.Cells {
		present[nameOf(f)] = f.Value
		if v, known := s.Was(f); known {
			past[nameOf(f)] = v
		}
	}
	i := slices.IndexFunc(memories, func(m Memory) bool { return m.Key == c.Key && m.Test == s.Now.Test && m.Held })
	switch {
	case s.Now.Holds:
		memories = with(memories, Memory{c.Key, s.Now.Test, true, present})
	case !s.Held:
		memories = with(memories, Memory{c.Key, s.Now.Test, false, present})
	case i < 0:
		memories = with(memories, Memory{c.Key, s.Now.Test, true, past})
	}
	// Nothing reads the sources when a release is published, so what the new words will claim is noted now.
	if fix := s.Now.Fix; fix != nil && s.Fails() && fix.test != "" {
		memories = with(memories, Memory{c.keyFor(fix.phrase), fix.test, true, present})
	}
	return memories
}

func with(memories []Memory, m Memory) []Memory {
	memories = slices.Clone(memories)
	if i := slices.IndexFunc(memories, func(old Memory) bool { return old.Key == m.Key }); i >= 0 {
		memories[i] = m
		return memories
	}
	return append(memories[max(0, len(memories)+1-maxMemories):], m)
}

// nameOf identifies a cell by its headings, so that it is found again after rows are inserted.
// Only a cell that its headings do not tell from another is known by its address.
func nameOf(f fact.Fact) string {
	key, h := f.Key(), fnv.New64a()
	_, _ = fmt.Fprintln(h, key.Ref.Sheet, key.Title, key.Label(), key.Meaning.Period)
	if key.Row.Twin != nil || key.Col.Twin != nil {
		_, _ = fmt.Fprintln(h, key.Ref.Cell)
	}
	return fmt.Sprintf("%x", h.Sum64())
}
