// Package proof checks the figures that an agent writes against what it read.
//
// A reply, a file or some cells of a workbook are read as a [Text]. Its
// [Text.Wants] pick passages from the conversation's evidence, and [Text.Check]
// judges each figure in three steps: the linker ties it to the passages' tables,
// exactly as it would a report's figure to a workbook; failing that it is sought
// in their sentences; failing that, in arithmetic on its supported neighbours.
//
// Equal values alone never support a figure, and a doubt is "not verified".
// docs/replies.md describes the rules for users.
package proof

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/link"
	"github.com/tieout/tieout/internal/link/catalog"
	"github.com/tieout/tieout/internal/link/claim"
	"github.com/tieout/tieout/internal/mention"
	"github.com/tieout/tieout/internal/office"
	"github.com/tieout/tieout/internal/office/doc"
	"github.com/tieout/tieout/internal/proof/markup"
	"github.com/tieout/tieout/internal/proof/passage"
	"github.com/tieout/tieout/internal/say"
)

// Figure is one figure of a text, with its evidence. Its JSON is stored, and is part of the contract.
type Figure struct {
	Text string `json:"text"`
	// Start and End count bytes of the file or the reply. They are zero in an Office file, which has Where.
	Start int    `json:"start"`
	End   int    `json:"end"`
	Where string `json:"where,omitempty"`
	// Context is its sentence, or its row and column.
	Context string `json:"context"`
	fact.Backing
	// Estimate says that the text itself calls it an estimate or an assumption.
	Estimate bool `json:"estimate,omitempty"`
	// Minor marks a count of ten or less, or a number about software. It is listed only
	// if it is supported, and counts for nothing either way.
	Minor bool `json:"minor,omitempty"`
}

// Doubtful reports whether the figure is stated as a fact, and is not verified.
func (f Figure) Doubtful() bool { return f.Status == fact.NotVerified && !f.Estimate }

// The most of one text that is checked. Its other figures are not verified.
const (
	// MaxText is in bytes.
	MaxText    = 1 << 20
	maxFigures = 5000
	// A paragraph with more is a dump of numbers, and reading it as prose is slow.
	mostInParagraph = 150
	// So is a table with more under the very same headings: each would be weighed against all the others.
	mostNamesakes = 200
)

// Text is something that an agent wrote, with its figures found.
type Text struct {
	document *mention.Document
	// source is nil unless it was read from text. It may have words put before what was written.
	source, written *markup.Text
	// minor has an entry for each mention.
	minor       []bool
	leaning     leaning
	seenToWrite bool
	// ofData says that it is known to be about data, so that a bare number needs no cue to be a figure.
	ofData bool
}

// Setting is what a conversation says about a reply.
type Setting struct {
	// Question is what the owner asked. A terse reply, such as "£4.2m.", is about that.
	Question string
	// Changed are the files that the agent has changed.
	Changed []string
	// Researched says that it has read data, documents or the web.
	Researched bool
}

// Read finds the figures of a text file.
func Read(source *markup.Text) *Text { return ReadReply(source, Setting{Researched: true}) }

// ReadReply finds the figures of a reply.
func ReadReply(written *markup.Text, in Setting) *Text {
	const terse = 6
	t := &Text{source: written, written: written, seenToWrite: len(in.Changed) > 0, ofData: in.Researched}
	if len(written.Paragraphs) == 1 && len(strings.Fields(written.Paragraphs[0].Text)) <= terse && in.Question != "" {
		t.source = written.Introduced(in.Question)
	}
	t.document = mention.Scan("", t.source.Document, 0)
	// An agent that has changed programs and nothing else is likely to be speaking of them.
	isOffice := func(name string) bool { return office.IsDocument(name) || office.IsWorkbook(name) }
	t.weigh(slices.ContainsFunc(in.Changed, IsCode) && !slices.ContainsFunc(in.Changed, isOffice))
	t.markMinor()
	return t
}

// ReadOffice finds the figures of a Word or PowerPoint file.
func ReadOffice(d *doc.Document) *Text {
	t := &Text{document: mention.Scan("", d, 0), ofData: true}
	t.markMinor()
	return t
}

// AboutCode reports whether the text is mainly about software.
func (t *Text) AboutCode() bool { return t.leaning.isSoftware() }

// HasFigures reports whether there is anything to check.
func (t *Text) HasFigures() bool { return slices.Contains(t.minor, false) }

// CountFigures counts them, less the numbers that nobody would ask a source for.
func (t *Text) CountFigures() int {
	return len(slices.DeleteFunc(slices.Clone(t.minor), func(minor bool) bool { return minor }))
}

// checkable returns how many of the figures, from the first, are within the limits.
func (t *Text) checkable() int {
	type headings struct {
		table, col int
		row        string
	}
	mentions := t.document.Mentions[:min(len(t.minor), maxFigures)]
	counts := map[headings]int{}
	for i, m := range mentions {
		if m.Grid == nil {
			continue
		}
		key := headings{m.Grid.Table, m.Grid.Col, strings.Join(t.document.Grids[m.Grid.Table].Rows[m.Grid.Row].Path, "\n")}
		if counts[key]++; counts[key] > mostNamesakes {
			return i
		}
	}
	return len(mentions)
}

// Wants says what evidence to look for.
func (t *Text) Wants() []passage.Want {
	// Further figures still gain from the passages that these bring.
	const most = 400
	mentions := t.document.Mentions[:t.checkable()]
	var wants []passage.Want
	for i := 0; i < len(mentions); i += len(mentions)/most + 1 {
		m := mentions[i]
		w := passage.Want{Words: t.context(m) + " " + strings.Join(t.document.Headings(m.Paragraph), " ")}
		if m.Grid != nil {
			w.Words += " " + t.document.Grids[m.Grid.Table].Title
		}
		w.Low, w.High = link.Sizes(m.Figure)
		wants = append(wants, w)
	}
	return wants
}

// Appetite is how many bytes of passages are worth reading for the text.
func (t *Text) Appetite() int { return min(96<<10+len(t.minor)<<10, 4<<20) }

const longestContext = 240

func (t *Text) context(m mention.Mention) string {
	if m.Grid != nil {
		if f, ok := t.document.Grids[m.Grid.Table].Fact(m.Grid.Row, m.Grid.Col); ok {
			return say.Clip(f.Label(), longestContext)
		}
	}
	return sentenceAt(t.document, m)
}

// sentenceAt returns a figure's sentence, or the part of a long one that is round it.
func sentenceAt(d *mention.Document, m mention.Mention) string {
	text := d.Paragraphs[m.Paragraph].Text
	start, end := max(m.SentenceStart, m.Start-longestContext*2/3), min(m.SentenceEnd, m.End+longestContext/2)
	sentence := strings.Join(strings.Fields(strings.ToValidUTF8(text[start:end], "")), " ")
	if start > m.SentenceStart {
		sentence = "…" + sentence
	}
	if end < m.SentenceEnd {
		sentence += "…"
	}
	return sentence
}

// checker is the state of one call of Check.
type checker struct {
	*Text
	// checked is the text with only its checkable figures.
	checked  *mention.Document
	glossary *catalog.Catalog
	claims   []*claim.Claim
	// backings has an entry for each mention of checked. Its Status is "" while it is open.
	backings []fact.Backing
}

func (t *Text) judge(passages []passage.Passage) *checker {
	c := &checker{Text: t, checked: t.document.First(t.checkable()), glossary: catalog.New(fact.NewSet())}
	c.backings = make([]fact.Backing, len(c.checked.Mentions))
	c.claims = make([]*claim.Claim, len(c.backings))
	c.againstTables(passages)
	c.readClaims()
	c.againstSentences(passages)
	c.byArithmetic()
	return c
}

// settled closes a figure that is still open.
func settled(b fact.Backing) fact.Backing {
	if b.Status == "" {
		b.Status, b.Reason = fact.NotVerified, cmp.Or(b.Reason, "nothing that the agent read gives it")
	}
	return b
}

// Check judges every figure by the passages.
func (t *Text) Check(passages []passage.Passage) []Figure {
	c := t.judge(passages)
	figures := []Figure{}
	estimates := estimateFinder{document: t.document}
	for i, m := range t.document.Mentions {
		f := Figure{Text: m.Text, Minor: t.minor[i], Backing: fact.Backing{Reason: "the text has too many figures for all to be checked"}}
		if i < len(c.backings) {
			f.Backing, f.Minor = c.backings[i], f.Minor || c.claims[i] != nil && c.claims[i].Role == claim.Descriptor
		}
		if f.Status == "" {
			if f.Minor {
				continue
			}
			f.Backing, f.Estimate = settled(f.Backing), estimates.covers(m)
		}
		t.place(&f, m)
		figures = append(figures, f)
	}
	return figures
}

func (t *Text) place(f *Figure, m mention.Mention) {
	if f.Context = t.context(m); t.source != nil {
		f.Start, f.End = t.source.Source(m.Paragraph, m.Start, m.End)
	} else {
		f.Where = t.document.Where(m.Paragraph)
	}
}

func (c *checker) isOpen(i int) bool { return c.backings[i].Status == "" }

// readClaims reads what is said of the figures of each paragraph that has an open one.
func (c *checker) readClaims() {
	reader := claim.NewReader(c.checked, &c.glossary.Words.Reader, c.glossary)
	for i, m := range c.checked.Mentions {
		if !c.isOpen(i) || c.claims[i] != nil {
			continue
		}
		if from, to := c.checked.InParagraph(m.Paragraph); to-from > mostInParagraph {
			c.backings[i].Reason = "its paragraph has too many figures for each to be checked"
		} else {
			copy(c.claims[from:to], reader.Paragraph(from, to))
		}
	}
}
