// Package claims finds what a reply says was done to files, and holds it against what happened.
//
// [Read] knows only enough English for that: who did what to which file. A verb
// in the past tense is a claim if the writer is its subject, or if nobody is.
// Plans, questions, conditions and denials are not. Where the wording leaves a
// doubt there is no claim, because a false alarm teaches people to ignore the line.
package claims

import (
	"slices"

	"github.com/tieout/tieout/internal/office/doc"
	"github.com/tieout/tieout/internal/proof/markup"
)

// Action is what a file is said to have had done to it.
type Action uint8

// The actions.
const (
	none Action = iota
	// Exists is only pointed to: "you will find it in plan.docx".
	Exists
	// Changed is made or updated.
	Changed
	Made
	Deleted
	Published
	// Staged waits for the owner's approval.
	Staged
)

// Claim is one thing that is said of one file, or of several of a kind.
type Claim struct {
	Action Action
	// Name is the file as the reply spells it, or "" if it gives only a kind.
	Name string
	Kind Kind
	// Files is how many there are said to be, and Parts how many slides or sheets it has. Zero is unsaid.
	Files, Parts int

	// Habitual marks the present tense of "results are saved to out.csv", which may only say how a program works.
	Habitual bool

	// noun is the word for it, and lead the text up to the end of its name, which may have spaces.
	noun, lead string
}

// IsLoose reports whether the claim rests on a word that programs use of other things.
func (c Claim) IsLoose() bool {
	return c.noun == "slide" || c.noun == "deck" || c.noun == "presentation"
}

// Reply is all that a reply claims.
type Reply struct {
	Claims []Claim
	// AllSourced says that it vouches for its numbers.
	AllSourced bool
	// Pending says that it tells the owner of an approval that is still to come.
	Pending bool
}

// maxClaims bounds the work on a reply that lists files without end.
const maxClaims = 200

// reader is the state of one call of Read.
type reader struct {
	Reply
	// list is what the line that brought in the current list says of its items.
	list listing
	// long says that the reply has room to be itself the report that it speaks of.
	long bool
	// inLetter says that the rest of the reply is a draft for someone else to send.
	inLetter bool
	// quotes says that the paragraphs which are set off from here on are a draft, or someone else's words.
	quotes bool
}

// Read finds a reply's claims.
func Read(text *markup.Text) Reply {
	const longReply = 900
	r := &reader{}
	size := 0
	for _, p := range text.Paragraphs {
		size += len(p.Text)
	}
	r.long = size > longReply
	var row []token
	for i := range text.Paragraphs {
		p := &text.Paragraphs[i]
		tokens := tokenize(p)
		// Models also set off a remark of their own, so only a quotation that was brought in as one is passed over.
		if r.quotes = r.quotes && text.Quoted[i]; r.quotes {
			continue
		}
		r.quotes = sentence{tokens: tokens}.bringsInQuotation()
		if p.Cell != nil {
			row = append(append(row, tokens...), token{word: "|"})
			if !sameRow(text.Document, i, i+1) {
				r.line(row, true, false)
				row = nil
			}
			continue
		}
		r.line(tokens, text.Items[i], p.Role == doc.Heading)
	}
	return r.Reply
}

func sameRow(d *doc.Document, a, b int) bool {
	if b == len(d.Paragraphs) || d.Paragraphs[b].Cell == nil {
		return false
	}
	x, y := d.Paragraphs[a].Cell, d.Paragraphs[b].Cell
	return x.Table == y.Table && d.Tables[x.Table].Cells[x.Cell].Row == d.Tables[y.Table].Cells[y.Cell].Row
}

// line reads a paragraph, an item of a list or a row of a table.
func (r *reader) line(tokens []token, isItem, isHeading bool) {
	if r.inLetter = r.inLetter || len(tokens) > 1 && (tokens[0].word == "dear" || tokens[0].word == "subject" && tokens[1].word == ":"); r.inLetter || len(tokens) == 0 {
		return
	}
	// Models also set out lists with no bullets, one file to a line.
	isItem = isItem || tokens[0].isFile() || tokens[0].word == tick || len(tokens) > 2 && tokens[1].word == ":" && tokens[2].isFile()
	sentences := sentencesOf(tokens)
	for n, s := range sentences {
		r.Pending = r.Pending || s.isPending()
		if isItem && (r.list.planned || tokens[0].word == unticked) {
			continue
		}
		r.AllSourced = r.AllSourced || s.vouches()
		s.inLongReply = r.long
		found := s.claims()
		if len(found) == 0 {
			found = s.listed(r.list, isItem && n == 0)
		}
		if len(found) == 0 && !r.list.planned {
			found = s.pointedTo()
		}
		r.Claims = append(r.Claims, found[:min(len(found), maxClaims-len(r.Claims))]...)
		if len(found) == 0 && len(r.Claims) > 0 {
			s.describe(&r.Claims[len(r.Claims)-1])
		}
	}
	if last := sentences[len(sentences)-1]; !isItem {
		const brief = 5
		if r.list = (listing{}); isHeading || last.word(len(last.tokens)-1) == ":" || len(tokens) <= brief && !slices.ContainsFunc(tokens, token.ends) {
			r.list = last.introduces()
		}
	}
}
