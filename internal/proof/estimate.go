package proof

import (
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/mention"
	"github.com/tieout/tieout/internal/office/doc"
)

// estimateFinder tells which figures a text owns up to. Mentions must be given in order.
type estimateFinder struct {
	document *mention.Document
	// read is how many paragraphs were looked at for a line that speaks for those after it, as the last one does if declared.
	read     int
	declared bool
}

// covers reports whether a figure's sentence or headings, or the line that brings in its list or table, call it an estimate.
func (e *estimateFinder) covers(m mention.Mention) bool {
	for ; e.read < m.Paragraph; e.read++ {
		p := &e.document.Paragraphs[e.read]
		if p.Role == doc.Heading || p.Cell == nil && strings.HasSuffix(strings.TrimSpace(p.Text), ":") {
			e.declared = ownsUp(p.Text)
		}
	}
	text := sentenceAt(e.document, m)
	if m.Grid != nil {
		grid := e.document.Grids[m.Grid.Table]
		text = strings.Join(slices.Concat(grid.Rows[m.Grid.Row].Path, grid.Cols[m.Grid.Col].Path, grid.Notes), " ")
	}
	return e.declared || ownsUp(text)
}

// ownsUp recognises a writer's own guess. "The IEA estimates" and "an estimated 4 million" lay claim to a source.
func ownsUp(text string) bool {
	text = " " + strings.Join(strings.Fields(strings.ToLower(text)), " ") + " "
	if slices.Contains([]string{"estimate", "estimates", "assumptions"}, strings.Trim(text, " :")) {
		return true
	}
	return slices.ContainsFunc([]string{
		"my estimate", "my own estimate", "our estimate", "i estimate", "i'd estimate", "i would estimate", "we estimate", "rough estimate", "is an estimate",
		"as an estimate", "are estimates", "only estimates", "just an estimate", "(estimate", "estimate)", "estimated)", "(est.)", "[estimate", "estimate only",
		" guess", "ballpark", "from memory", " assum", "(assum", "illustrative", "hypothetical", "placeholder", "for example, if", "suppose ",
		"unverified", "not verified", "unsourced", "no source", "not sourced", "not verify", "n't verify", "n’t verify", "unable to verify",
	}, func(phrase string) bool { return strings.Contains(text, phrase) })
}
