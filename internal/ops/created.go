package ops

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/anchor"
	"github.com/tieout/tieout/internal/approval"
	"github.com/tieout/tieout/internal/author"
	"github.com/tieout/tieout/internal/blob"
	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/refresh"
	"github.com/tieout/tieout/internal/release"
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/ties"
)

// This file is what the owner is shown of files that a spec made.

func noted(kind string, severity refresh.Severity, place anchor.Place, message string) refresh.Finding {
	place.Surface = cmp.Or(place.Surface, "page")
	return refresh.Finding{ID: ties.ShortID("n", kind, place.File, place.Where, message), Kind: kind, Severity: severity, Message: message, Place: &place}
}

func heldFindings(f *author.File) (findings []refresh.Finding) {
	for _, held := range f.Held {
		finding := noted("slide_held", refresh.Check, anchor.Place{File: f.Name, Where: fmt.Sprintf("slide %d", held.Slide)}, held.Message)
		finding.Hint = "change its words with tieout edit, or give the spec's slide another title to have it beside the edited one"
		findings = append(findings, finding)
	}
	return findings
}

// packAfter returns the new files as they will be, with the findings on their inputs, and binds the release to their sources.
func (r *reading) packAfter(body *releaseBody, files []*author.File, records []*ties.Document) (*ties.Pack, []refresh.Finding, error) {
	book := &ties.Book{Dismissed: r.Dismissed, Sources: maps.Clone(r.Sources)}
	next := ties.Files{Unread: r.Files.Unread, Sources: slices.DeleteFunc(slices.Clone(r.Files.Sources), func(s ties.SourceFile) bool { return body.touches(s.Name) })}
	var inputs []refresh.Finding
	for i, f := range files {
		if f.IsSource() {
			next.Sources = append(next.Sources, ties.SourceFile{Name: f.Name, Hash: blob.Hash(f.Data), Facts: f.Facts})
		} else {
			next.Documents = append(next.Documents, f.Text)
			book.SetDocument(f.Name, records[i])
		}
		own, err := r.inputFindings(f)
		if err != nil {
			return nil, nil, err
		}
		inputs = append(inputs, own...)
		for _, fault := range f.Warnings {
			body.Findings = append(body.Findings, noted("layout", refresh.Info, anchor.Place{File: f.Name, Where: fault.Where}, fault.Message))
		}
	}
	if err := r.traceEntries(next.Sources); err != nil {
		return nil, nil, err
	}
	after := ties.Open(book, next)
	refresh.Remember(after)
	for _, name := range slices.Sorted(maps.Keys(book.TiesTo())) {
		if at := slices.IndexFunc(r.Files.Sources, func(s ties.SourceFile) bool { return s.Name == name }); at >= 0 && !body.touches(name) {
			body.Plan.Requires = append(body.Plan.Requires, release.Precondition{Path: name, Hash: r.Files.Sources[at].Hash})
		}
	}
	return after, inputs, nil
}

// addFindings adds those that are new, and that the owner has not dismissed.
func (r *reading) addFindings(body *releaseBody, findings []refresh.Finding) {
	for _, finding := range findings {
		if !slices.Contains(r.Dismissed, finding.ID) && !slices.ContainsFunc(body.Findings, func(f refresh.Finding) bool { return f.ID == finding.ID }) {
			body.Findings = append(body.Findings, finding)
		}
	}
	body.Findings = refresh.BySeverity(body.Findings)
}

// inputFindings say of each number that was typed into a workbook what evidence there is for it.
func (r *reading) inputFindings(f *author.File) (findings []refresh.Finding, err error) {
	if f.Facts == nil {
		return nil, nil
	}
	staged := stagedWorkbook{File: f.Name, After: f.Data, Tied: f.Tied()}
	if f.Earlier != nil {
		staged.Before = f.Earlier.Data
	}
	for _, input := range f.Inputs {
		if input.Estimate {
			staged.Estimates = append(staged.Estimates, input.Ref)
		}
	}
	entries, err := r.enterNumbers(staged)
	findings = enteredFindings(entries)
	judged := map[fact.Ref]bool{}
	for _, e := range entries {
		judged[e.Ref] = true
	}
	var typed []string
	for _, input := range f.Inputs {
		if !judged[input.Ref] {
			typed = append(typed, fmt.Sprintf("%s (%s%s)", input.Text, input.Label, map[bool]string{true: "; an estimate"}[input.Estimate]))
		}
	}
	if typed != nil {
		message := fmt.Sprintf("%s %s typed, and tied to nothing: %s", say.Count(len(typed), "input"), say.Agree(len(typed), "is", "are"), say.List(typed))
		findings = append(findings, noted("inputs", refresh.Info, anchor.Place{File: f.Name, Where: "the whole file"}, message))
	}
	return findings, err
}

// How many of a file's figures are listed with their cells.
const (
	briefReceipts = 12
	fullReceipts  = 2000
)

// receipts lists, for each document of a release, where its figures come from.
func receipts(after *ties.Pack, body releaseBody, most int) (sections []Section) {
	for _, d := range after.Current {
		if !body.touches(d.File) {
			continue
		}
		var tied, others []string
		for i, f := range d.Figures {
			switch {
			case f.Tie == nil:
				others = append(others, f.Where+": "+say.Clip(d.Text.Sentence(d.Text.Mentions[i]), 100))
			case len(tied) >= most:
				tied = append(tied, "")
			case d.Judgements[i].Verdict == ties.InStep:
				tied = append(tied, f.Where+": "+f.Text+" ← "+f.Tie.Describe())
			default:
				tied = append(tied, f.Where+": "+f.Text+" does not agree with "+f.Tie.Describe())
			}
		}
		list := func(lines []string) string {
			if len(lines) > most {
				lines = append(lines[:most], fmt.Sprintf("and %d more", len(lines)-most))
			}
			return strings.Join(lines, "\n")
		}
		if title := d.File + ": " + say.Count(len(tied), "tied figure"); tied != nil {
			sections = append(sections, Section{title, list(tied), Verbatim})
		}
		if others != nil {
			sections = append(sections, Section{d.File + ": numbers that are tied to nothing", list(slices.Compact(others)), Verbatim})
		}
	}
	return sections
}

// addCreation shows the text that a release brings and, while it waits, each figure's cell.
func (w *workspace) addCreation(ctx context.Context, p approval.Proposal, r *Release) error {
	body, err := bodyOf[releaseBody](p)
	if err != nil {
		return err
	}
	for _, step := range body.Plan.Steps {
		title := map[release.Op]string{release.Create: "New: ", release.Replace: "Revised: "}[step.Op] + step.Path
		r.Sections = append(r.Sections, w.comparison(title, step)...)
	}
	if !p.Open() {
		return nil
	}
	after, err := w.readAfter(ctx, body)
	if err != nil {
		r.Sections = append(r.Sections, Section{"Against the sources", "The figures could not be checked: " + err.Error(), Warning})
		return nil
	}
	r.Sections = append(r.Sections, receipts(after.Pack, body, fullReceipts)...)
	return nil
}
