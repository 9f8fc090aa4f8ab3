package ties

import (
	"fmt"
	"math"
	"slices"

	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/figure"
	"github.com/tieout/tieout/internal/link"
	"github.com/tieout/tieout/internal/match"
	"github.com/tieout/tieout/internal/problem"
)

// QuestionKind says what a question is about.
type QuestionKind string

// The kinds of question.
const (
	// WhichCell asks for the source of figures that have none.
	WhichCell QuestionKind = "source"
	// LinkInDoubt asks about links whose cell or words have changed too much to follow.
	LinkInDoubt QuestionKind = "link_in_doubt"
	// WhichVersion asks which of several workbooks is the current one.
	WhichVersion QuestionKind = "version"
	// IsIssued asks whether a document is an earlier edition that has gone out.
	IsIssued QuestionKind = "issued"
)

// Question is one choice for the owner. Its id covers its options, so an
// answer by number can never land on a list that has since been reordered.
type Question struct {
	ID      string       `json:"id"`
	Kind    QuestionKind `json:"kind"`
	Why     string       `json:"why"`
	Figures []string     `json:"figures,omitempty"`
	// Options are best first.
	Options []Option `json:"options"`
}

// Option is one answer: a tie, or nil, for each of the question's figures; or
// rulings about files.
type Option struct {
	Label   string   `json:"label"`
	Ties    []*Tie   `json:"ties,omitempty"`
	Rulings []Ruling `json:"rulings,omitempty"`
}

func (q Question) named() Question {
	parts := slices.Clone(q.Figures)
	for _, option := range q.Options {
		parts = append(parts, option.Label)
		for _, t := range option.Ties {
			if t != nil {
				parts = append(parts, t.Describe())
			}
		}
		for _, r := range option.Rulings {
			parts = append(parts, r.File)
		}
	}
	q.ID = ShortID("q", parts...)
	return q
}

// narrowed returns q for only the figures that keep accepts.
func (q Question) narrowed(keep func(id string) bool) Question {
	narrow := Question{Kind: q.Kind, Why: q.Why, Options: make([]Option, len(q.Options))}
	for i, id := range q.Figures {
		if !keep(id) {
			continue
		}
		narrow.Figures = append(narrow.Figures, id)
		for n, option := range q.Options {
			narrow.Options[n].Label = option.Label
			narrow.Options[n].Ties = append(narrow.Options[n].Ties, option.Ties[i])
		}
	}
	narrow.Options = slices.DeleteFunc(narrow.Options, func(o Option) bool {
		return !slices.ContainsFunc(o.Ties, func(t *Tie) bool { return t != nil })
	})
	return narrow.named()
}

// Answer returns the rulings that an option stands for. Options count from 1;
// 0 says that none of them is right.
func (p *Pack) Answer(id string, option int) ([]Ruling, error) {
	at := slices.IndexFunc(p.Questions, func(q Question) bool { return q.ID == id })
	if at < 0 {
		return nil, problem.New("not_found", "there is no open question %q; it may have been settled, or changed with the files", id).
			WithHint("list the open ones with: tieout questions")
	}
	q := p.Questions[at]
	if option < 0 || option > len(q.Options) || option == 0 && len(q.Figures) == 0 {
		return nil, problem.New("bad_answer", "question %s has %d options, and that is not one of them", id, len(q.Options)).
			WithHint("see them with: tieout questions")
	}
	if len(q.Figures) == 0 {
		return q.Options[option-1].Rulings, nil
	}
	places := p.places()
	var rulings []Ruling
	for i, figure := range q.Figures {
		place := places[figure]
		if option == 0 || q.Options[option-1].Ties[i] == nil {
			rulings = append(rulings, place.Ruling(Unlink, nil))
		} else {
			rulings = append(rulings, place.Ruling(Link, q.Options[option-1].Ties[i]))
		}
	}
	return rulings, nil
}

// linkerQuestions turns the linker's questions into ours, for the figures on
// which its outcome was adopted.
func (p *Pack) linkerQuestions(result link.Result, covered map[string]bool) []Question {
	figures := p.Figures()
	var questions []Question
	for _, asked := range result.Questions {
		q := Question{Kind: WhichCell, Why: asked.Why}
		for _, at := range asked.Figures {
			q.Figures = append(q.Figures, p.Current[at.Document].Figures[at.Mention].ID)
		}
		for _, offered := range asked.Options {
			option := Option{Label: offered.Label}
			for i, choice := range offered.Choices {
				at := asked.Figures[i]
				option.Ties = append(option.Ties, p.Current[at.Document].marked(at.Mention, tieOfChoice(choice)))
			}
			q.Options = append(q.Options, option)
		}
		if q = q.narrowed(func(id string) bool { return figures[id].Asked && !covered[id] }); len(q.Figures) > 0 {
			questions = append(questions, q)
		}
	}
	return questions
}

// marked returns t, as a mismatch if it does not agree with figure i.
func (d *Current) marked(i int, t *Tie) *Tie {
	if t != nil {
		value, ok := t.Result(t.remembered())
		t.Mismatch = !ok || !match.Agrees(d.Text.Mentions[i].Figure, value, t.Reading)
	}
	return t
}

type openQuestions struct {
	questions []Question
	covers    map[string]bool
}

// stillOpen returns the earlier questions that the linker can no longer ask,
// because a cell that fitted has since changed. Dropping them would leave a
// stale figure looking like one that never had a source.
func (p *Pack) stillOpen(result link.Result) openQuestions {
	unedited := map[string]bool{}
	for n, d := range p.Current {
		for i, f := range d.Figures {
			unedited[f.ID] = f.Asked && f.Tie == nil && !f.New && result.Outcomes[n][i].Status != link.Mismatch
		}
	}
	open := openQuestions{covers: map[string]bool{}}
	for _, q := range p.Questions {
		if q = q.narrowed(func(id string) bool { return unedited[id] }); q.Kind == WhichCell && p.Overtaken(q) {
			open.questions = append(open.questions, q)
			for _, id := range q.Figures {
				open.covers[id] = true
			}
		}
	}
	return open
}

// Overtaken reports whether a cell that q offers has changed since q was asked.
func (p *Pack) Overtaken(q Question) bool {
	for _, option := range q.Options {
		for _, t := range option.Ties {
			if t == nil {
				continue
			}
			if j := p.Resolve(t); j.Facts != nil && !slices.Equal(j.Values(), t.remembered()) {
				return true
			}
		}
	}
	return false
}

// Outrun reports whether q's nth figure is out of date whichever cell is chosen for it:
// all that are offered have changed since q was asked, and it states none of them.
func (p *Pack) Outrun(q Question, n int, written figure.Figure) bool {
	offered := false
	for _, option := range q.Options {
		if n >= len(option.Ties) || option.Ties[n] == nil {
			continue
		}
		t := option.Ties[n]
		j := p.Resolve(t)
		if j.Facts == nil || slices.Equal(j.Values(), t.remembered()) {
			return false
		}
		if value, ok := t.Result(j.Values()); ok && match.Agrees(written, value, t.Reading) {
			return false
		}
		offered = true
	}
	return offered
}

// A doubt is a link that cannot be followed without the owner.
type doubt struct {
	document *Current
	figure   int
	why      string
	outcome  link.Outcome
}

// maxOptions bounds the choices of a question about links in doubt.
const maxOptions = 4

// ties lists what the figure might be tied to now, best first.
func (d doubt) ties() []*Tie {
	old, j := d.document.Figures[d.figure].Tie, d.document.Judgements[d.figure]
	var ties []*Tie
	add := func(t *Tie) {
		if t != nil && len(ties) < maxOptions && !slices.ContainsFunc(ties, func(u *Tie) bool { return slices.Equal(t.Refs(), u.Refs()) }) {
			ties = append(ties, t)
		}
	}
	if j.Lost == nil {
		add(old.clone())
	} else if old.Operation == "" {
		for _, candidate := range j.Lost.Candidates {
			// Its scale may be the very thing that changed, so the old reading is not reused.
			reading, ok := link.ReadingFor(d.document.Text.Document, d.figure, candidate)
			if ok || old.Cells[0].Key.Rescaled(candidate.Key()) != 0 && old.Cells[0].Key.SameUnits(candidate.Key()) {
				add(&Tie{Cells: cellsOf(candidate), Reading: old.readingFor(candidate, reading)})
			}
		}
	}
	add(tieOf(d.outcome))
	for i := range d.outcome.Candidates {
		add(d.document.marked(d.figure, tieOfChoice(link.Choice{Candidate: &d.outcome.Candidates[i]})))
	}
	return ties
}

// readingFor returns how to read the cell that may have taken the place of t's.
// While the two are in the same units, the reading that was proven by value
// beats one that is inferred from headings.
func (t *Tie) readingFor(successor fact.Fact, inferred match.Reading) match.Reading {
	cell, key, reading := t.Cells[0], successor.Key(), t.Reading
	if !cell.Key.SameUnits(key) {
		return inferred
	}
	// A remark's new scale holds, unless the number's size shows that it is not about this cell.
	power := cell.Key.Rescaled(key)
	grown := math.Log10(math.Abs(successor.Value / cell.Value))
	if unmoved := math.Abs(grown) < math.Abs(grown+float64(power)); !unmoved {
		reading.Shift += power
	}
	return reading
}

// doubtQuestions asks once for the figures of a document that share a cause.
func doubtQuestions(doubts []doubt) []Question {
	type cause struct{ file, why string }
	var causes []cause
	groups := map[cause][]doubt{}
	for _, d := range doubts {
		c := cause{d.document.File, d.why}
		ofWhole := d.why == retitledReason || d.why == d.document.Figures[d.figure].retypedCurrency()
		if d.document.Judgements[d.figure].Lost == nil && !ofWhole {
			c.file += d.document.Figures[d.figure].Heading // edits in different places are different matters
		}
		if groups[c] == nil {
			causes = append(causes, c)
		}
		groups[c] = append(groups[c], d)
	}
	var questions []Question
	for _, c := range causes {
		q := Question{Kind: LinkInDoubt, Why: c.why}
		for i, d := range groups[c] {
			f := d.document.Figures[d.figure]
			f.Asked = true
			q.Figures = append(q.Figures, f.ID)
			for n, t := range d.ties() {
				f.Candidates = append(f.Candidates, t.Refs()[0])
				if n == len(q.Options) {
					q.Options = append(q.Options, Option{Label: t.Describe(), Ties: make([]*Tie, len(groups[c]))})
					if others := len(groups[c]) - 1; others > 0 {
						q.Options[n].Label += fmt.Sprintf(", and likewise for the other %d", others)
					}
				}
				q.Options[n].Ties[i] = t
			}
		}
		questions = append(questions, q.named())
	}
	return questions
}
