package proof

import (
	"iter"

	"github.com/tieout/tieout/internal/mention"
)

// Mentions gives each figure of the text, in order, with its place as a checked Figure has it. It has no evidence.
func (t *Text) Mentions() iter.Seq2[mention.Mention, Figure] {
	return func(yield func(mention.Mention, Figure) bool) {
		for _, m := range t.document.Mentions {
			f := Figure{Text: m.Text}
			if t.place(&f, m); !yield(m, f) {
				return
			}
		}
	}
}
