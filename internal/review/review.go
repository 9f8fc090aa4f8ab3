// Package review is a document as the review room shows it: its text and tables,
// a mark on each figure, and the place of each mark on the drawn pages.
//
// Every offset here counts code points, as in tieout's output.
package review

import (
	"cmp"
	"fmt"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/tieout/tieout/internal/anchor"
	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/link"
	"github.com/tieout/tieout/internal/office/doc"
	"github.com/tieout/tieout/internal/refresh"
	"github.com/tieout/tieout/internal/ties"
)

// Status is what a mark tells its reader.
type Status string

// The statuses of a mark.
const (
	// Changes is a figure that is written anew, and Reworded is other text that is.
	Changes  Status = "changes"
	Reworded Status = "reworded"
	// Stale is out of date, and the release that is shown does not update it.
	Stale Status = "stale"
	// Held cannot be updated without the owner, and Blocked has lost its source.
	Held    Status = "held"
	Blocked Status = "blocked"
	// Edited was changed or kept by hand, and is protected.
	Edited Status = "edited"
	// Mismatch has never agreed with its cell.
	Mismatch   Status = "mismatch"
	Question   Status = "question"
	Linked     Status = "linked"
	Calculated Status = "calculated"
	Unsourced  Status = "unsourced"
)

// Mark is a figure, or a stretch of words that changes.
type Mark struct {
	// ID is the same now and after. Figure is the id of the figure, if the project has it already.
	ID     string `json:"id"`
	Figure string `json:"figure,omitempty"`
	Status Status `json:"status"`
	// Paragraph is an index into the Side's.
	Paragraph int    `json:"paragraph"`
	Start     int    `json:"start"`
	Text      string `json:"text"`
	Where     string `json:"where"`
	// Old and New are what it reads now and would read, if those differ.
	Old    string `json:"old,omitempty"`
	New    string `json:"new,omitempty"`
	Reason string `json:"reason,omitempty"`
	// Cells are those that New comes from. In a roll, the figure is not tied to them yet.
	Cells []fact.Ref `json:"cells,omitempty"`
}

// Side is a document as it is now, or as it would be after.
type Side struct {
	File       string      `json:"file"`
	SHA256     string      `json:"sha256"`
	Paragraphs []Paragraph `json:"paragraphs"`
	Sections   []Section   `json:"sections"`
	// Marks are in the order of Paragraphs.
	Marks []Mark `json:"marks"`
}

// StatusOf is the status of a figure that no release reaches.
func StatusOf(s ties.Spot) Status {
	switch status, verdict := s.Figure().Status(), s.Judgement().Verdict; {
	case status == link.Asked:
		return Question
	case status == link.Unsourced:
		return Unsourced
	case verdict == ties.Left:
		return Edited
	case verdict == ties.Blocked:
		return Blocked
	case status == link.Mismatch:
		return Mismatch
	case verdict == ties.Edited:
		return Edited
	case s.Held():
		return Held
	case verdict == ties.Stale:
		return Stale
	case status == link.Calculated:
		return Calculated
	}
	return Linked
}

// MarksOf marks each figure of a document, given the changes that are to be made to it.
func MarksOf(d *ties.Current, changes []refresh.Change) []Mark {
	byFigure := make(map[string]*refresh.Change, len(changes))
	for i := range changes {
		byFigure[changes[i].Figure] = &changes[i]
	}
	marks := Unlinked(d.Text)
	for i, f := range d.Figures {
		m, j := &marks[i], d.Judgements[i]
		m.ID, m.Figure, m.Status, m.Reason = f.ID, f.ID, StatusOf(ties.Spot{Document: d, Index: i}), j.Reason
		if j.Expected != "" && j.Expected != f.Text {
			m.Old, m.New = f.Text, j.Expected
		}
		switch c := byFigure[f.ID]; {
		case c == nil:
		case c.Action == refresh.Update:
			m.Status, m.Old, m.New, m.Reason = Changes, c.Old, c.New, c.Reason
			for _, cell := range c.Cells {
				m.Cells = append(m.Cells, cell.Ref)
			}
		case m.Status == Stale || m.Status == Held:
			m.Status, m.Reason = Held, c.Reason
		}
	}
	return marks
}

// Unlinked marks each figure of a text of which nothing is known.
func Unlinked(t ties.Text) []Mark {
	marks := make([]Mark, len(t.Mentions))
	for i, m := range t.Mentions {
		at := t.Anchors[i]
		marks[i] = Mark{ID: newID("n", m.Paragraph, at.Offset), Status: Unsourced, Paragraph: m.Paragraph, Start: at.Offset, Text: m.Text, Where: at.Where}
	}
	return marks
}

// Arriving marks the figures of a new file, by the links that come with it, if any do.
func Arriving(t ties.Text, record *ties.Document) []Mark {
	marks := Unlinked(t)
	if record == nil || len(record.Figures) != len(marks) {
		return marks
	}
	for i, f := range record.Figures {
		if f.Tie == nil {
			continue
		}
		if marks[i].Status, marks[i].Cells = Linked, f.Tie.Refs(); f.Tie.Operation != "" {
			marks[i].Status = Calculated
		}
	}
	return marks
}

func newID(kind string, paragraph, n int) string { return fmt.Sprintf("%s-%d-%d", kind, paragraph, n) }

// Compare returns the marks of a text and of its successor, given one for each of its figures.
// What differs between the two is marked on both, whatever the release says of itself.
func Compare(before, after ties.Text, marks []Mark) (now, then []Mark) {
	now, then = slices.Clone(marks), Unlinked(after)
	if len(before.Paragraphs) != len(after.Paragraphs) {
		return now, then
	}
	for i, was := range ties.Counterparts(before, after) {
		if was == anchor.None {
			continue
		}
		m, moved := &now[was], then[i]
		if m.Text != moved.Text {
			m.Status, m.Old, m.New = Changes, m.Text, moved.Text
		}
		then[i] = *m
		then[i].Start, then[i].Text, then[i].Where = moved.Start, moved.Text, moved.Where
	}
	var nowWords, thenWords []Mark
	for i := range before.Paragraphs {
		if before.Paragraphs[i].Text == after.Paragraphs[i].Text {
			continue
		}
		for n, pair := range differences(tokensOf(before, i), tokensOf(after, i)) {
			old, changed := pair[0].text(before, i), pair[1].text(after, i)
			m := Mark{ID: newID("w", i, n), Status: Reworded, Paragraph: i, Old: old, New: changed}
			nowWords, thenWords = pair[0].mark(nowWords, m, before), pair[1].mark(thenWords, m, after)
		}
	}
	return inOrder(now, nowWords), inOrder(then, thenWords)
}

func inOrder(figures, words []Mark) []Mark {
	marks := append(slices.Clip(figures), words...)
	slices.SortStableFunc(marks, func(a, b Mark) int { return cmp.Or(a.Paragraph-b.Paragraph, a.Start-b.Start) })
	return marks
}

// A stretch is some bytes of a paragraph.
type stretch struct{ start, end int }

func (s stretch) text(t ties.Text, paragraph int) string {
	return t.Paragraphs[paragraph].Text[s.start:s.end]
}

// mark appends m, placed on s, unless s is empty.
func (s stretch) mark(marks []Mark, m Mark, t ties.Text) []Mark {
	if s.start == s.end {
		return marks
	}
	m.Start = utf8.RuneCountInString(t.Paragraphs[m.Paragraph].Text[:s.start])
	m.Text, m.Where = s.text(t, m.Paragraph), t.Where(m.Paragraph)
	return append(marks, m)
}

// A token is a word, a sign or a figure. All figures have the text "", and so are alike.
type token struct {
	stretch
	text string
}

func tokensOf(t ties.Text, paragraph int) []token {
	text := t.Paragraphs[paragraph].Text
	from, to := t.InParagraph(paragraph)
	figures := t.Mentions[from:to]
	var tokens []token
	inWord, done := false, 0
	for at, char := range text {
		letter, end := unicode.IsLetter(char) || unicode.IsDigit(char), at+utf8.RuneLen(char)
		switch {
		case at < done:
			letter = false
		case len(figures) > 0 && figures[0].Start <= at:
			tokens = append(tokens, token{stretch: stretch{at, figures[0].End}})
			letter, done, figures = false, figures[0].End, figures[1:]
		case letter && inWord:
			word := &tokens[len(tokens)-1]
			word.end, word.text = end, text[word.start:end]
		case !unicode.IsSpace(char):
			tokens = append(tokens, token{stretch{at, end}, text[at:end]})
		}
		inWord = letter
	}
	return tokens
}

// differences pairs each stretch of words that goes with the one that takes its place. Either may be empty.
func differences(before, after []token) [][2]stretch {
	kept := common(len(before), len(after), func(i, j int) bool { return before[i].text == after[j].text })
	var pairs [][2]stretch
	i, j := 0, 0
	for _, next := range append(kept, [2]int{len(before), len(after)}) {
		gone, come := between(before[i:next[0]]), between(after[j:next[1]])
		for n := range max(len(gone), len(come)) {
			var pair [2]stretch
			if n < len(gone) {
				pair[0] = gone[n]
			}
			if n < len(come) {
				pair[1] = come[n]
			}
			pairs = append(pairs, pair)
		}
		i, j = next[0]+1, next[1]+1
	}
	return pairs
}

// between joins tokens into the stretches between their figures, which have marks of their own.
func between(tokens []token) []stretch {
	var stretches []stretch
	for i, t := range tokens {
		switch {
		case t.text == "":
		case i > 0 && tokens[i-1].text != "":
			stretches[len(stretches)-1].end = t.end
		default:
			stretches = append(stretches, t.stretch)
		}
	}
	return stretches
}

// WhyNotPlaced says why a mark in a paragraph may have no place on the drawn pages.
func WhyNotPlaced(p *doc.Paragraph) string {
	switch {
	case p.Story == doc.SpeakerNotes:
		return "it is in the speaker notes"
	case p.Form == doc.Description:
		return "it is in a description, which is not printed"
	case p.Form == doc.Number:
		return "no label of the chart was found to show it"
	case p.Form == doc.Label:
		return "it is in a chart's categories or legend"
	case p.Story == doc.Header || p.Story == doc.Footer:
		return "its " + string(p.Story) + " was not found on any page"
	}
	return "it could not be found for certain on the drawn pages"
}
