package refresh

import (
	"slices"
	"strings"
	"time"

	"github.com/tieout/tieout/internal/match"
	"github.com/tieout/tieout/internal/mention"
	"github.com/tieout/tieout/internal/office"
	"github.com/tieout/tieout/internal/office/doc"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/ties"
)

// Original is a document with the bytes that it was read from.
type Original struct {
	*ties.Current
	Data []byte
	// DecimalMark is the one that it was scanned with.
	DecimalMark rune
	// Tracked, unless it is zero, makes edits tracked changes with this date.
	Tracked time.Time
}

// Write makes the bytes of a document with those of the changes that are its
// updates. It returns nil if none can be made.
//
// The result is read back as a stranger's file would be. An update that cannot
// be written, or that would then not read as the figure that was meant, is
// changed to Held in place, and the rest are written without it.
func Write(o Original, changes []Change) []byte {
	index := map[string]int{}
	for i, f := range o.Figures {
		index[f.ID] = i
	}
	updates := map[int]*Change{}
	for n := range changes {
		switch c := &changes[n]; {
		case c.File != o.File || c.Action != Update:
		case c.Figure == "":
			updates[len(o.Figures)+n] = c // words are numbered after the figures
		default:
			updates[index[c.Figure]] = c
		}
	}
	// Each round either succeeds or holds at least one more update.
	for len(updates) > 0 {
		data, refused, err := o.attempt(updates)
		if err != nil { // one document that cannot be written must not stop the others
			refused = map[int]string{}
			for i := range updates {
				refused[i] = err.Error()
			}
		}
		if len(refused) == 0 {
			return data
		}
		refuseTogether(updates, refused)
		for i, reason := range refused {
			updates[i].Action, updates[i].Reason = Held, reason
			delete(updates, i)
		}
	}
	return nil
}

// attempt writes updates, which are keyed by figure, and says which of them failed and why.
func (o Original) attempt(updates map[int]*Change) (data []byte, refused map[int]string, err error) {
	var edits []doc.Edit
	var figures []int
	for i, m := range o.Text.Mentions {
		if c := updates[i]; c != nil {
			p := o.Text.Paragraphs[m.Paragraph]
			edits = append(edits, doc.Edit{Part: p.Part, Paragraph: p.Index, Start: m.Start, End: m.End, Old: c.Old, New: c.New})
			figures = append(figures, i)
		}
	}
	edits, figures = o.withWords(edits, figures, updates)
	data, held, err := o.Edit(edits)
	if err != nil {
		return nil, nil, err
	}
	refused = map[int]string{}
	for _, h := range held {
		refused[figures[h.Edit]] = h.Reason
	}
	if len(refused) > 0 {
		return nil, refused, nil
	}
	after, err := o.ReadBack(o.File, data)
	if err != nil {
		return nil, nil, err
	}
	for _, paragraph := range o.echoes(after, edits) {
		echoed := o.Text.Paragraphs[paragraph].Text
		suspects := slices.DeleteFunc(slices.Clone(figures), func(i int) bool { return !strings.Contains(echoed, updates[i].Old) })
		if len(suspects) == 0 {
			suspects = figures
		}
		for _, i := range suspects {
			refused[i] = "Word fills it and another place (" + o.Text.Where(paragraph) + ") from one field, and that place is not being updated"
		}
	}
	o.refuseMisread(after, updates, refused)
	return data, refused, nil
}

// refuseMisread adds to refused the updates that do not read back as their
// source's value, or that alter the meaning of a tied figure beside them.
func (o Original) refuseMisread(after ties.Text, updates map[int]*Change, refused map[int]string) {
	successors := ties.Successors(o.Text, after)
	disturbed := map[int]bool{}
	for i, f := range o.Figures {
		now, survives := successors[i]
		if updates[i] == nil {
			if f.Tie != nil && (!survives || !now.Amount().Equal(o.Text.Mentions[i].Amount())) {
				disturbed[o.Text.Mentions[i].Paragraph] = true
			}
			continue
		}
		value, _ := f.Tie.Result(o.Judgements[i].Values())
		if !survives || !match.Agrees(now.Figure, value, updates[i].reading(f.Tie)) {
			refused[i] = "written there, " + updates[i].New + " would not read as that number"
		}
	}
	for i := range updates {
		if i < len(o.Figures) && disturbed[o.Text.Mentions[i].Paragraph] && refused[i] == "" {
			refused[i] = "writing it would change how a linked figure beside it reads"
		}
	}
}

// ReadBack reads the edited bytes of the document under a name. All that
// compares the two versions counts on their having the same paragraphs.
func (o Original) ReadBack(name string, data []byte) (ties.Text, error) {
	after, err := ReadText(name, data, o.DecimalMark)
	if err == nil && len(after.Paragraphs) != len(o.Text.Paragraphs) {
		err = problem.New("cannot_edit", "it would have %d paragraphs in place of %d", len(after.Paragraphs), len(o.Text.Paragraphs)).
			WithHint("make this change in Word or PowerPoint")
	}
	return after, err
}

// ReadText reads a document's bytes and finds its figures.
func ReadText(file string, data []byte, decimalMark rune) (ties.Text, error) {
	d, err := office.ReadTarget(file, data)
	if err != nil {
		return ties.Text{}, err
	}
	return ties.Anchored(mention.Scan(file, d, decimalMark)), nil
}

// echoes lists the paragraphs that differ from what the edits alone would make
// of them. Editing a content control also changes those that share its data.
// The edits are in reading order.
func (o Original) echoes(after ties.Text, edits []doc.Edit) []int {
	var echoes []int
	for i, p := range o.Text.Paragraphs {
		var meant strings.Builder
		at := 0
		for ; len(edits) > 0 && edits[0].Part == p.Part && edits[0].Paragraph == p.Index; edits = edits[1:] {
			meant.WriteString(p.Text[at:edits[0].Start] + edits[0].New)
			at = edits[0].End
		}
		if after.Paragraphs[i].Text != meant.String()+p.Text[at:] {
			echoes = append(echoes, i)
		}
	}
	return echoes
}
