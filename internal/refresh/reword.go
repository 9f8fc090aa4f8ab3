package refresh

import (
	"strings"

	"github.com/tieout/tieout/internal/anchor"
	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/link"
	"github.com/tieout/tieout/internal/mention"
	"github.com/tieout/tieout/internal/office/doc"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/ties"
)

// Wording is one change of words. Part and Paragraph narrow where Old is
// looked for; it must then occur exactly once.
type Wording struct {
	Part      string
	Paragraph *int
	// Offset, if set, is where in its paragraph Old starts, in code points.
	Offset   *int
	Old, New string
}

// Reworded is a document with a change of words made.
type Reworded struct {
	Data     []byte
	Changes  []Change
	Findings []Finding
}

// echoReason is given for a place that changes along with the one that is edited.
const echoReason = "Word fills both places from one field"

// Reword makes one change of words. It refuses one that alters a linked
// figure, and flags any figure that it brings in without a source.
func Reword(o Original, w Wording, facts *fact.Set) (Reworded, error) {
	paragraph, start, err := o.locate(w)
	if err != nil {
		return Reworded{}, err
	}
	p := o.Text.Paragraphs[paragraph]
	edits := []doc.Edit{{Part: p.Part, Paragraph: p.Index, Start: start, End: start + len(w.Old), Old: w.Old, New: w.New}}
	if !o.Tracked.IsZero() {
		edits[0] = changedWords(edits[0])
	}
	data, held, err := o.Edit(edits)
	if err != nil {
		return Reworded{}, err
	}
	if len(held) > 0 {
		return Reworded{}, problem.New("cannot_edit", "%s: %s", o.Text.Where(paragraph), held[0].Reason).
			WithHint("make this change in Word or PowerPoint")
	}
	after, err := o.ReadBack(o.File, data)
	if err != nil {
		return Reworded{}, err
	}
	if err := o.keepsLinkedFigures(after, paragraph, edits[0]); err != nil {
		return Reworded{}, err
	}
	changes := []Change{{Place: anchor.At(o.Text.Document, paragraph, start), Old: w.Old, New: w.New, Action: Update, Sentence: p.Text}}
	for _, echo := range o.echoes(after, edits) {
		changes = append(changes, Change{
			Place: anchor.At(o.Text.Document, echo, 0), Old: o.Text.Paragraphs[echo].Text, New: after.Paragraphs[echo].Text,
			Action: Update, Reason: echoReason,
		})
	}
	return Reworded{data, changes, append(o.rewordingFindings(after, facts), o.overflows(o.File, data)...)}, nil
}

func (o Original) locate(w Wording) (paragraph, start int, err error) {
	if w.Old == "" || w.Old == w.New {
		return 0, 0, problem.New("nothing_to_edit", "the old words are empty, or the same as the new").
			WithHint("give the words to replace, and what to put in their place")
	}
	searched, occurrences := 0, 0
	for i, p := range o.Text.Paragraphs {
		if w.Part != "" && !strings.EqualFold(strings.TrimPrefix(w.Part, "/"), p.Part) || w.Paragraph != nil && *w.Paragraph != p.Index {
			continue
		}
		searched++
		if w.Offset != nil {
			if text := []rune(p.Text); *w.Offset >= 0 && *w.Offset <= len(text) && strings.HasPrefix(string(text[*w.Offset:]), w.Old) {
				paragraph, start, occurrences = i, len(string(text[:*w.Offset])), occurrences+1
			}
		} else if first := strings.Index(p.Text, w.Old); first >= 0 {
			paragraph, start, occurrences = i, first, occurrences+1
			if strings.LastIndex(p.Text, w.Old) != first {
				occurrences++
			}
		}
	}
	look := "see its parts, paragraphs and exact words with: tieout text " + say.Quote(o.File)
	switch {
	case searched == 0:
		return 0, 0, problem.New("not_found", "it has no such part and paragraph").WithHint("%s", look)
	case occurrences == 0:
		return 0, 0, problem.New("not_found", "%q does not occur there", w.Old).WithHint("%s", look)
	case occurrences > 1:
		return 0, 0, problem.New("ambiguous", "%q occurs there more than once", w.Old).
			WithHint("take in more of the words around it, or name the paragraph; %s", look)
	}
	return paragraph, start, nil
}

// keepsLinkedFigures refuses an edit after which a linked figure is gone or
// reads differently, as it does if "-" or "bn" is put beside it.
func (o Original) keepsLinkedFigures(after ties.Text, paragraph int, e doc.Edit) error {
	// Only what lies between the words common to both ends is really replaced.
	head, tail := 0, 0
	for head < min(len(e.Old), len(e.New)) && e.Old[head] == e.New[head] {
		head++
	}
	for head+tail < min(len(e.Old), len(e.New)) && e.Old[len(e.Old)-1-tail] == e.New[len(e.New)-1-tail] {
		tail++
	}
	become := ties.Successors(o.Text, after)
	for i, f := range o.Figures {
		was := o.Text.Mentions[i]
		now, survives := become[i]
		touched := was.Paragraph == paragraph && was.Start < e.End-tail && e.Start+head < was.End
		if f.Tie != nil && (touched || !survives || now.Text != was.Text || !now.Amount().Equal(was.Amount())) {
			return problem.New("linked_figure", "%s: that would alter %s, which is tied to %s", f.Where, f.Text, f.Tie.Describe()).
				WithHint("change the cell and run tieout prepare; or edit only the words beside it; or first run: tieout unlink %s", f.ID)
		}
	}
	return nil
}

func (o Original) rewordingFindings(after ties.Text, facts *fact.Set) []Finding {
	var findings []Finding
	var outcomes []link.Outcome
	for now, was := range ties.Counterparts(o.Text, after) {
		m, place := after.Mentions[now], after.Anchors[now].Place(o.File)
		if was != anchor.None && m.Amount().Equal(o.Text.Mentions[was].Amount()) && m.Unit == o.Text.Mentions[was].Unit {
			if f := o.Figures[was]; f.Unsettles(after.Anchors[now].Setting) {
				findings = append(findings, found("link_in_doubt", ReadFirst, "in the new words, %s may no longer mean %s", f.Text, f.Tie.Describe()).
					withHint("it will not be updated until you confirm its link: tieout questions").at(place, f.ID))
			}
			continue
		}
		if outcomes == nil {
			outcomes = link.Link([]*mention.Document{after.Document}, facts, nil).Outcomes[0]
		}
		if outcomes[now].Status == link.Linked {
			findings = append(findings, found("new_figure", Info, "the new figure %s agrees with %s", m.Text, outcomes[now].Candidates[0].Fact.Ref()).at(place, ""))
		} else {
			findings = append(findings, found("unsourced_figure", ReadFirst, "the edit brings in %s, which is tied to no cell", m.Text).at(place, ""))
		}
	}
	return findings
}
