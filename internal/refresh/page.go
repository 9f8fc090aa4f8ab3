package refresh

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tieout/tieout/internal/anchor"
	"github.com/tieout/tieout/internal/layout"
	"github.com/tieout/tieout/internal/link"
	"github.com/tieout/tieout/internal/ties"
)

// RevisionFindings says what the editing of a visual page has done to its figures. Before is nil for a new page.
func RevisionFindings(before *ties.Document, r ties.Revised) (findings []Finding) {
	kept := map[string]bool{}
	for i, f := range r.Figures {
		o, outcome, place := r.Origins[i], r.Outcomes[i], f.Place(r.File)
		named := outcome.Status == link.Linked || outcome.Status == link.Mismatch
		switch {
		case o.Was != nil:
			if kept[o.Was.ID] = true; o.Was.Unsettles(f.Setting) {
				findings = append(findings, found("link_in_doubt", ReadFirst, "in its new words, %s may no longer mean %s", f.Text, f.Tie.Describe()).
					withHint("it will not be updated until you confirm its link: tieout questions").at(place, f.ID))
			}
		case o.Tie != nil && f.Tie.Mismatch:
			findings = append(findings, found("mismatch", ReadFirst, "in its words, %s does not read as the value of %s", f.Text, f.Tie.Describe()).at(place, f.ID))
		case o.Tie != nil:
			if outcome.Status == link.Mismatch && !slices.Contains(o.Tie.Refs(), outcome.Candidates[0].Fact.Ref()) {
				cell := outcome.Candidates[0].Fact
				findings = append(findings, found("link_in_doubt", ReadFirst, "%s is from %s, but its words name %s (%s)", f.Text, f.Tie.Describe(), cell.Ref(), cell.Label()).at(place, f.ID))
			} else if other := r.Misnamed[i]; other != "" {
				findings = append(findings, found("link_in_doubt", ReadFirst, "%s is from %s, but its words say %q", f.Text, f.Tie.Describe(), other).at(place, f.ID))
			}
		case f.Tie != nil:
			findings = append(findings, found("new_figure", Info, "the typed figure %s agrees with %s, and is tied to it", f.Text, f.Tie.Describe()).at(place, f.ID))
		case named:
			cell := outcome.Candidates[0].Fact
			findings = append(findings, found("unsourced_figure", ReadFirst, "%s was typed, and is not the value of %s (%s), which its words name", f.Text, cell.Ref(), cell.Label()).at(place, f.ID))
		default:
			findings = append(findings, found("unsourced_figure", ReadFirst, "%s was typed, and is tied to no cell", f.Text).at(place, f.ID))
		}
	}
	for i := 0; before != nil && i < len(before.Figures); i++ {
		if f := before.Figures[i]; f.Tie != nil && !kept[f.ID] {
			findings = append(findings, found("figure_removed", Info, "%s, from %s, is taken off the page", f.Text, f.Tie.Describe()).at(f.Place(r.File), f.ID))
		}
	}
	return findings
}

// LayoutOfPage words what the layout check found on a page's slide.
func LayoutOfPage(file string, faults []layout.Fault) (findings []Finding) {
	for _, f := range faults {
		findings = append(findings, found("layout", Check, "%s", f.Message).onNode(file, f.Shape))
	}
	return findings
}

// NotAFigure warns of a number that was inserted from a cell, and that its words make into something else.
func NotAFigure(file, node, text string) Finding {
	return found("not_locatable", ReadFirst, "%s is from a cell, but does not read as a figure there, so it will not be kept in step", text).
		withHint("reword the text, or give the figure a unit").onNode(file, node)
}

func (f Finding) onNode(file, node string) Finding {
	place := anchor.Place{File: file, Surface: anchor.PageSurface, Where: "text " + strconv.Quote(node), Detail: &anchor.Detail{Node: node}}
	return f.at(place, "").resting(node)
}

// Overwritten warns that an export takes the place of a file that no release wrote as it now is.
func Overwritten(file string) Finding {
	return found("overwrites", ReadFirst, "%s is there already, and has been made or changed by someone else; it will be replaced", file).
		withHint("restoring the release brings it back")
}

// NotRedrawn warns that a file beside a page, named like its export, keeps whatever figures it has.
func NotRedrawn(file string, why error) Finding {
	return found("not_redrawn", Check, "%s is not drawn again, and may show old figures: %s", file, strings.TrimPrefix(why.Error(), file+": ")).
		withHint("move it away, and export the page again")
}
