package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tieout/tieout/internal/link"
	"github.com/tieout/tieout/internal/ops"
	"github.com/tieout/tieout/internal/refresh"
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/sheet"
	"github.com/tieout/tieout/internal/ties"
)

// This file prints the things that several commands show.

// byFile prints a table for each run of items that are in the same file.
func byFile[T any](p *printer, items []T, file func(T) string, rows func(T) [][]span) {
	for len(items) > 0 {
		var table [][]span
		name := file(items[0])
		for ; len(items) > 0 && file(items[0]) == name; items = items[1:] {
			table = append(table, rows(items[0])...)
		}
		p.heading(bold(name))
		p.table(table)
	}
}

// under makes a row that has only its last cell, below a row of n cells.
func under(n int, last span) []span { return append(make([]span, n-1), last) }

func when(t time.Time) string { return t.Local().Format("2006-01-02 15:04") }

func quoted(sentence string) span { return dim("“" + say.Clip(sentence, 240) + "”") }

func (a *app) showFigures(figures []ops.Figure) {
	byFile(a.out, figures, func(f ops.Figure) string { return f.File }, func(f ops.Figure) [][]span {
		rows := [][]span{{dim(f.ID), bold(f.Text), statusOf(f), plain(f.Where)}}
		if f.Sentence != "" {
			rows = append(rows, under(4, quoted(f.Sentence)))
		}
		if source := sourceOf(f); source != "" {
			rows = append(rows, under(4, dim(source)))
		}
		if f.Reason != "" {
			rows = append(rows, under(4, yellow(f.Reason)))
		}
		return append(rows, entryRows(4, f.Entered)...)
	})
}

func statusOf(f ops.Figure) span {
	switch {
	case f.Ruling == ties.Ignore:
		return dim("ignored")
	case f.Status == link.Unsourced:
		return dim("no source")
	case f.Status == link.Asked:
		return yellow("question")
	case f.Standing == ties.Left:
		return yellow("kept")
	case f.Status == link.Mismatch:
		return red("mismatch")
	case f.Standing == ties.Edited || f.Standing == ties.Unwritable:
		return yellow("held")
	case f.Standing != ties.InStep:
		return red(string(f.Standing))
	}
	return green(string(f.Status))
}

func sourceOf(f ops.Figure) string {
	source := f.Formula
	if f.Source != nil {
		source = f.Source.String()
	}
	if f.Accepted != nil && !*f.Accepted {
		source += " (not yet accepted)"
	}
	if source != "" && f.Expected != "" {
		source += ", which makes it " + f.Expected
	}
	return source
}

// showChanges prints every change: the owner approves what is shown, so none is left out.
func (a *app) showChanges(changes []refresh.Change) {
	lastSentence := ""
	byFile(a.out, changes, func(c refresh.Change) string { return c.File }, func(c refresh.Change) [][]span {
		change := c.Old + " → " + c.New
		if c.Figure == "" {
			change = fmt.Sprintf("%q → %q", c.Old, c.New)
		} else if c.New == "" {
			change = c.Old
		}
		action := map[refresh.Action]func(string) span{refresh.Update: green, refresh.Held: yellow, refresh.Blocked: red}[c.Action]
		rows := [][]span{{dim(c.Figure), bold(change), action(string(c.Action)), plain(c.Where)}}
		if c.Sentence != "" && c.Sentence != lastSentence {
			rows = append(rows, under(4, quoted(c.Sentence)))
		}
		if lastSentence = c.Sentence; c.Reason != "" {
			rows = append(rows, under(4, yellow(c.Reason)))
		}
		return rows
	})
}

// showCells prints, once each, the cells whose change the changes follow.
func (a *app) showCells(changes []refresh.Change) {
	var cells []refresh.CellChange
	seen := map[string]bool{}
	for _, c := range changes {
		for _, cell := range c.Cells {
			if name := cell.String(); cell.Now != nil && *cell.Now != cell.Was && !seen[name] {
				seen[name], cells = true, append(cells, cell)
			}
		}
	}
	slices.SortStableFunc(cells, func(a, b refresh.CellChange) int {
		rowA, colA, _ := sheet.ParseAddress(a.Cell)
		rowB, colB, _ := sheet.ParseAddress(b.Cell)
		return cmp.Or(strings.Compare(a.File, b.File), strings.Compare(a.Sheet, b.Sheet), rowA-rowB, colA-colB)
	})
	byFile(a.out, cells, func(c refresh.CellChange) string { return c.File }, func(c refresh.CellChange) [][]span {
		moved := say.Number(c.Was) + " → " + say.Number(*c.Now)
		if c.Percent {
			moved = say.Number(c.Was*100) + "% → " + say.Number(*c.Now*100) + "%"
		}
		return [][]span{{dim(c.Sheet + "!" + c.Cell), plain(moved), plain(c.Label)}}
	})
}

func tally(changes []refresh.Change) string {
	parts := []string{say.Count(refresh.Count(changes, refresh.Update), "place") + " to update"}
	for _, action := range []refresh.Action{refresh.Held, refresh.Blocked} {
		if n := refresh.Count(changes, action); n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, action))
		}
	}
	return strings.Join(parts, ", ")
}

func (a *app) showFindings(findings []refresh.Finding) {
	if len(findings) == 0 {
		return
	}
	var rows [][]span
	title, lastHint, lastSentence := "Notes", "", ""
	for _, f := range findings {
		if f.Severity != refresh.Info {
			title = "Findings"
		}
		severity := map[refresh.Severity]span{refresh.ReadFirst: red("read first"), refresh.Check: yellow("check"), refresh.Info: dim("note")}[f.Severity]
		rows = append(rows, []span{dim(f.ID), severity, plain(f.Message)})
		if f.Place != nil {
			rows = append(rows, under(3, dim(f.File+", "+f.Where)))
		}
		if sentence := f.Before + f.After; sentence == lastSentence {
			f.Before, f.After = "", ""
		} else {
			lastSentence = sentence
		}
		rows = append(rows, evidenceRows(f.Evidence)...)
		if f.Hint != "" && f.Hint != lastHint {
			rows = append(rows, under(3, dim(a.here(f.Hint))))
		}
		lastHint = f.Hint
	}
	a.out.heading(bold(title))
	a.out.table(rows)
}

func (a *app) showProblems(problems []ops.FileProblem) {
	if len(problems) == 0 {
		return
	}
	var rows [][]span
	for _, p := range problems {
		rows = append(rows, []span{red(p.Message)})
		if p.Hint != "" {
			rows = append(rows, []span{dim(p.Hint)})
		}
	}
	a.out.heading(bold("Could not be read"))
	a.out.table(rows)
}

func (a *app) showHeader(noun string, h ops.Header) {
	a.out.line(bold(noun+" "+h.ID), plain(" ("+string(h.State)+"): "+h.Summary))
	if h.Note != "" {
		a.out.paragraph(yellow(h.Note))
	}
}

func (a *app) showProposal(p ops.Proposal) {
	if r := p.Release; r != nil {
		a.showHeader("Release", r.Header)
		if r.Purpose == ops.Rolling {
			a.showEditions(r.Editions)
		} else if !r.MovesLinks && r.Purpose != ops.Restoring { // which changes no cell back
			a.showCells(r.Changes)
		}
		a.showChanges(r.Changes)
		a.showSections(r.Sections)
		a.showFindings(r.Findings)
		return
	}
	a.showHeader("Proposal", p.Header())
	if p.Matter != nil {
		a.showSections(p.Matter.Sections)
		return
	}
	if p.Review != nil {
		a.showFaults(p.Review.Faults)
		return
	}
	byFile(a.out, p.Batch.Rulings, func(r ops.Ruling) string { return r.File }, func(r ops.Ruling) [][]span {
		rows := [][]span{{yellow(string(r.Action)), dim(r.Figure), bold(r.Text), plain(r.Says)}}
		if r.Where != "" {
			rows = append(rows, under(4, dim(r.Where)))
		}
		return rows
	})
	a.showMisses(p.Batch.Misses)
}

func (a *app) showMisses(misses []string) {
	if len(misses) == 0 {
		return
	}
	a.out.heading(bold(say.Count(len(misses), "link") + " cannot be carried over"))
	for _, miss := range misses {
		a.out.table([][]span{{yellow(miss)}})
	}
}

// nextForUnwritten suggests how to settle changes of which none can be written.
func (a *app) nextForUnwritten(changes []refresh.Change) {
	switch {
	case refresh.Count(changes, refresh.Blocked) > 0:
		a.next("Say where the blocked figures come from now", "questions")
	case len(changes) > 0:
		a.next("Choose what happens to the held figures", "held")
	default:
		a.next("To check every figure against its cell", "check")
	}
}
