package scene

import (
	"cmp"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tieout/tieout/internal/office/doc"
	"github.com/tieout/tieout/internal/problem"
)

// Read returns the text of a page's file.
func Read(data []byte) (*doc.Document, error) {
	p, err := Parse(data)
	if err != nil {
		return nil, err
	}
	return p.Document(), nil
}

// Document has a paragraph for each text node, in reading order. Its Index is the node's.
func (p Page) Document() *doc.Document {
	var texts []int
	for i, n := range p.Nodes {
		if n.Type == Text {
			texts = append(texts, i)
		}
	}
	p.sortForReading(texts)
	d, title := &doc.Document{Kind: doc.Page}, p.title(texts)
	card := ""
	for nth, i := range texts {
		if nth == 0 || !p.Nodes[i].continues(p.Nodes[texts[nth-1]]) {
			card = p.Nodes[i].ID
		}
		paragraph := doc.Paragraph{Part: doc.PagePart, Index: i, Text: p.Nodes[i].Text, Story: doc.Body, Shape: card, Node: p.Nodes[i].ID}
		if i == title {
			paragraph.Role, paragraph.Level = doc.Heading, 1
		}
		d.Paragraphs = append(d.Paragraphs, paragraph)
	}
	return d
}

// continues reports whether a text stands close under another, or is a figure on the same line as its words.
func (n Node) continues(before Node) bool {
	size := max(n.FontSize(), before.FontSize())
	if n.X < before.X+before.W && before.X < n.X+n.W && n.Y > before.Y {
		return n.Y-before.Y-before.FontSize() <= size
	}
	return !n.isWorded() && n.X > before.X && math.Abs(n.Y-before.Y) < size
}

// isWorded reports whether a text starts with a word or a year. No refresh changes that.
func (n Node) isWorded() bool {
	text := strings.TrimSpace(n.Text)
	first, _ := utf8.DecodeRuneInString(text)
	word, _, _ := strings.Cut(text, " ")
	return unicode.IsLetter(first) || len(word) == len("2026") && strings.HasPrefix(word, "20") && strings.Trim(word, "0123456789") == ""
}

// sortForReading cuts nodes apart at the widest gaps between them, down or
// across, again and again. So a card's caption stays with its figure, whatever their layers.
func (p Page) sortForReading(nodes []int) {
	if len(nodes) < 2 {
		return
	}
	// A box is often drawn far larger than its text, and the text itself changes
	// with each refresh. So only the height of its first line counts.
	down := func(n *Node) (float64, float64) { return n.Y, n.Y + n.FontSize() }
	across := func(n *Node) (float64, float64) { return n.X, n.X + n.W }
	columns := slices.Clone(nodes)
	gaps, columnGaps := p.gaps(nodes, down), p.gaps(columns, across)
	// Columns stand further apart to the eye than lines that are as far apart.
	const columnWeight = 3
	parts := cut(nodes, gaps)
	if columnWeight*slices.Max(columnGaps) > slices.Max(gaps) {
		// Where half the columns are nothing but figures, their labels are beside them.
		all := cut(columns, columnGaps)
		worded := slices.DeleteFunc(slices.Clone(all), func(column []int) bool {
			return len(column) > 1 && !slices.ContainsFunc(column, func(i int) bool { return p.Nodes[i].isWorded() })
		})
		if len(parts) == 1 || 2*len(worded) > len(all) {
			copy(nodes, columns)
			parts = cut(nodes, columnGaps)
		}
	}
	for i := 0; len(parts) > 1 && i < len(parts); i++ {
		p.sortForReading(parts[i])
	}
}

// cut divides nodes at the gaps that are about as wide as the widest.
func cut(nodes []int, gaps []float64) (parts [][]int) {
	widest, start := slices.Max(gaps), 0
	for i, gap := range gaps {
		if gap > 0 && gap >= widest*0.8 {
			parts, start = append(parts, nodes[start:i]), i
		}
	}
	return append(parts, nodes[start:])
}

// gaps sorts nodes along an axis, and returns the clear space before each.
func (p Page) gaps(nodes []int, extent func(*Node) (from, to float64)) []float64 {
	slices.SortFunc(nodes, func(a, b int) int {
		m, n := &p.Nodes[a], &p.Nodes[b]
		first, _ := extent(m)
		second, _ := extent(n)
		if order := cmp.Or(cmp.Compare(first, second), cmp.Compare(m.X, n.X)); order != 0 {
			return order
		}
		return strings.Compare(m.ID, n.ID)
	})
	gaps := make([]float64, len(nodes))
	reached, _ := extent(&p.Nodes[nodes[0]])
	for i, node := range nodes {
		from, to := extent(&p.Nodes[node])
		gaps[i], reached = max(from-reached, 0), max(reached, to)
	}
	return gaps
}

// title finds, among the first two texts, one that starts with words and is
// set larger than all others that do. It returns -1 if there is none.
func (p Page) title(texts []int) int {
	worded := slices.DeleteFunc(slices.Clone(texts), func(i int) bool { return !p.Nodes[i].isWorded() })
	for _, i := range worded[:min(2, len(worded))] {
		rival := func(other int) bool { return other != i && p.Nodes[other].FontSize() >= p.Nodes[i].FontSize() }
		if len(worded) > 1 && !slices.ContainsFunc(worded, rival) {
			return i
		}
	}
	return -1
}

// Splice makes edits to the text of a page's file, and says why any are held.
// Only the strings that change are written again.
func Splice(data []byte, edits []doc.Edit) (edited []byte, held []doc.Held, err error) {
	f, err := parse(data)
	if err != nil {
		return nil, nil, err
	}
	order := make([]int, len(edits))
	for i := range order {
		order[i] = i
	}
	// From the end of each text backwards, so that the offsets of the rest still hold.
	slices.SortStableFunc(order, func(a, b int) int { return edits[b].Start - edits[a].Start })
	untouched := map[int]int{}
	for _, i := range order {
		e := edits[i]
		if _, has := f.texts[e.Paragraph]; !has || e.Part != doc.PagePart {
			held = append(held, doc.Held{Edit: i, Reason: "the page has no such text"})
			continue
		}
		n := &f.Nodes[e.Paragraph]
		limit, begun := untouched[e.Paragraph]
		if !begun {
			limit = len(n.Text)
		}
		if e.Start < 0 || e.Start > e.End || e.End > limit || n.Text[e.Start:e.End] != e.Old {
			held = append(held, doc.Held{Edit: i, Reason: "the text there is not what was to be replaced"})
		} else if wanted := setText(new(string), n.Text[:e.Start]+e.New+n.Text[e.End:]); wanted != "" {
			held = append(held, doc.Held{Edit: i, Reason: "it must stay " + wanted})
		} else {
			n.Text, untouched[e.Paragraph] = n.Text[:e.Start]+e.New+n.Text[e.End:], e.Start
		}
	}
	slices.SortFunc(held, func(a, b doc.Held) int { return a.Edit - b.Edit })
	if len(untouched) == 0 {
		return data, held, nil
	}
	var spliced []byte
	done := 0
	for _, i := range slices.Sorted(maps.Keys(untouched)) {
		spliced = append(append(spliced, f.json[done:f.texts[i][0]]...), encode(f.Nodes[i].Text)...)
		done = f.texts[i][1]
	}
	edited, err = f.encoding.NewEncoder().Bytes(append(spliced, f.json[done:]...))
	if back, errBack := Parse(edited); err != nil || errBack != nil || !reflect.DeepEqual(back, f.Page) {
		return nil, nil, problem.New("edit_failed", "the edited page would not be what was meant, so it was not made")
	}
	return edited, held, nil
}
