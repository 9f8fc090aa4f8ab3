package scene

import (
	"errors"
	"fmt"
	"slices"
	"unicode"
	"unicode/utf8"
)

// This file keeps a node's figures in place while its text is edited.

func (f Figure) end() int { return f.At + utf8.RuneCountInString(f.Text) }

// Overlaps reports whether two figures of one text share a character.
func (f Figure) Overlaps(other Figure) bool { return other.At < f.end() && f.At < other.end() }

// filled returns n with the slots of its text filled, and with those figures alone.
func (n Node) filled(fill Filler) (_ Node, err error) {
	if n.Figures = nil; fill == nil || n.Text == "" {
		return n, nil
	}
	if n.Text, n.Figures, err = fill(n.Text); err != nil {
		return n, err
	}
	return n.with(Fields{"text": n.Text})
}

func (n Node) updated(set Fields, fill Filler) (Node, error) {
	next, err := n.with(set)
	if err != nil || next.Text == n.Text {
		return next, err
	}
	if next, err = next.filled(fill); err != nil {
		return next, err
	}
	for _, f := range surviving(n, next.Text) {
		if !slices.ContainsFunc(next.Figures, f.Overlaps) {
			next.Figures = append(next.Figures, f)
		}
	}
	return next.tidied(), nil
}

// tidied is a node whose text has changed.
func (n Node) tidied() Node {
	slices.SortFunc(n.Figures, func(a, b Figure) int { return a.At - b.At })
	if n.Template = ""; len(n.Figures) == 0 {
		n.Figures = nil
	}
	return n
}

// inserting puts text after some characters of a node's, or at its end.
func (n Node) inserting(given any, index *int, fill Filler) (Node, error) {
	text := []rune(n.Text)
	if index == nil {
		index = new(len(text))
	}
	at := *index
	if at < 0 || at > len(text) {
		return n, fmt.Errorf("index must be from 0 to %d", len(text))
	}
	if slices.ContainsFunc(n.Figures, func(f Figure) bool { return f.At < at && at < f.end() }) {
		return n, errors.New("that is inside a figure")
	}
	piece, err := n.with(Fields{"text": given})
	if err == nil {
		piece, err = piece.filled(fill)
	}
	if err != nil {
		return n, err
	}
	n.Figures = slices.Clone(n.Figures)
	for i, f := range n.Figures {
		if f.At >= at {
			n.Figures[i].At += utf8.RuneCountInString(piece.Text)
		}
	}
	for _, f := range piece.Figures {
		f.At += at
		n.Figures = append(n.Figures, f)
	}
	return n.tidied().with(Fields{"text": string(text[:at]) + piece.Text + string(text[at:])})
}

// surviving finds a node's figures in its new text. Those that read alike are
// paired in order if there are as many as before, and otherwise only where the edit did not reach.
func surviving(n Node, text string) (figures []Figure) {
	before, after := []rune(n.Text), []rune(text)
	head, tail := 0, 0
	for head < min(len(before), len(after)) && before[head] == after[head] {
		head++
	}
	for head+tail < min(len(before), len(after)) && before[len(before)-1-tail] == after[len(after)-1-tail] {
		tail++
	}
	for _, f := range n.Figures {
		was, now := occurrences(before, f.Text), occurrences(after, f.Text)
		switch nth := slices.Index(was, f.At); {
		case nth >= 0 && len(was) == len(now):
			f.At = now[nth]
		case f.end() <= head:
		case f.At >= len(before)-tail:
			f.At += len(after) - len(before)
		default:
			continue
		}
		if slices.Contains(now, f.At) {
			figures = append(figures, f)
		}
	}
	return figures
}

// occurrences lists where a figure stands in a text, and is not part of a longer number.
func occurrences(text []rune, figure string) (starts []int) {
	wanted := []rune(figure)
	isDigit := func(i int) bool { return i >= 0 && i < len(text) && unicode.IsDigit(text[i]) }
	continues := func(i, step int) bool { return isDigit(i) || isDigit(i+step) && (text[i] == '.' || text[i] == ',') }
	for i := 0; i+len(wanted) <= len(text); i++ {
		if slices.Equal(text[i:i+len(wanted)], wanted) && !continues(i-1, -1) && !continues(i+len(wanted), +1) {
			starts = append(starts, i)
		}
	}
	return starts
}

// restated returns n with some of its figures rewritten.
func (n Node) restated(rewrite func(Figure) Figure) Node {
	if n.Figures == nil {
		return n
	}
	old, done := []rune(n.Text), 0
	var text []rune
	n.Figures = slices.Clone(n.Figures)
	for i, f := range n.Figures {
		text, done = append(text, old[done:f.At]...), f.end()
		f = rewrite(f)
		f.At, text = len(text), append(text, []rune(f.Text)...)
		n.Figures[i] = f
	}
	n.Text = string(append(text, old[done:]...))
	return n
}
