package cli

import (
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/tieout/tieout/internal/ops"
	"github.com/tieout/tieout/internal/room"
	"github.com/tieout/tieout/internal/say"
)

// versionDigits is how much of a hash names a version.
const versionDigits = 12

func (a *app) made() *cobra.Command {
	c := &cobra.Command{
		Use: "made", Short: "List the files that agents made or changed, and which you have approved", Example: "  tieout made", Args: takes(0, 0),
		Long: `Each file is not reviewed, approved, changed since approval, or missing. An
approval is of exact bytes. tieout serve shows each file, with its figures
underlined and the evidence for each.`,
		RunE: func(c *cobra.Command, _ []string) error { return run(c.Context(), a, ops.Made, ops.None{}, a.showMade) },
	}
	files := func(args []string) ops.MadeFiles { return ops.MadeFiles{Files: args} }
	var note string
	register := &cobra.Command{
		Use: "register FILE", Short: "List a file for review that no tool call was seen to make", Args: takes(1, 1),
		Example: `  tieout made register forecast.xlsx --note "Made overnight"`,
		RunE: func(c *cobra.Command, args []string) error {
			return run(c.Context(), a, ops.RegisterMade, ops.Delivery{File: args[0], Note: note}, func(d *room.Deliverable) {
				a.showMade(ops.MadeList{Files: []*room.Deliverable{d}})
			})
		},
	}
	register.Flags().StringVar(&note, "note", "", "say what it is")
	c.AddCommand(
		&cobra.Command{
			Use: "show FILE", Short: "Show who wrote a file, and its versions", Example: "  tieout made show summary.md", Args: takes(1, 1),
			RunE: func(c *cobra.Command, args []string) error {
				return run(c.Context(), a, ops.ShowMade, ops.OneFile{File: args[0]}, a.showMadeFile)
			},
		},
		&cobra.Command{
			Use: "diff FILE [VERSION]", Short: "Compare a version with the present file: the approved one, or else the one before", Args: takes(1, 2),
			Example: "  tieout made diff summary.md\n  tieout made diff deck.pptx 7c1e40b2aa31",
			RunE: func(c *cobra.Command, args []string) error {
				return run(c.Context(), a, ops.DiffMade, ops.MadeVersion{File: args[0], Version: strings.Join(args[1:], "")}, a.showMadeDifference)
			},
		},
		deciding(a, &cobra.Command{
			Use: "approve FILE...", Short: "Approve the exact bytes of files", Example: "  tieout made approve summary.md", Args: takes(1, -1),
		}, ops.ApproveMade, files),
		deciding(a, &cobra.Command{
			Use: "dismiss FILE...", Short: "Take files off the list, until an agent changes them again", Example: "  tieout made dismiss scratch.csv", Args: takes(1, -1),
		}, ops.DismissMade, files),
		register,
	)
	return c
}

func madeStatus(status room.Standing) span {
	words := strings.ReplaceAll(string(status), "_", " ")
	switch status {
	case room.Approved:
		return green(words)
	case room.Changed:
		return yellow(words)
	case room.Missing:
		return red(words)
	default:
		return plain(words)
	}
}

func (a *app) showMade(out ops.MadeList) {
	if len(out.Files) == 0 {
		a.out.line(plain("No agent has been seen to make or change a file in this project."))
		a.next("To see whether an agent's hooks are installed", "doctor")
		return
	}
	var rows [][]span
	for _, d := range out.Files {
		if rows = append(rows, []span{madeStatus(d.Status), dim(when(d.At)), plain(d.File)}); d.Note != "" {
			rows = append(rows, under(2, dim(d.Note)))
		}
	}
	if a.out.table(rows); out.Older > 0 {
		a.out.line(dim("  and " + say.Count(out.Older, "older file")))
	}
	a.next("To see one's versions", "made show "+say.Quote(out.Files[0].File))
}

func (a *app) showMadeFile(f ops.MadeFile) {
	a.out.line(bold(f.File+"  "), madeStatus(f.Status), dim("  "+humanize.Bytes(uint64(f.Size))))
	var facts, versions [][]span
	if f.Note != "" {
		facts = append(facts, []span{dim("note"), plain(f.Note)})
	}
	if f.Member != nil {
		facts = append(facts, []span{dim("sub-agent"), plain(strings.TrimSuffix(f.Member.Role+": "+f.Member.Goal, ": "))})
	}
	if f.Approval != nil {
		facts = append(facts, []span{dim("approved"), plain(when(f.Approval.At) + " by " + f.Approval.By + ", in " + f.Approval.ID)})
	}
	a.out.table(facts)
	origins := map[string]string{room.FromAgent: "an agent's ", room.FromRelease: "release ", room.FromBefore: "before the first change", room.FromElsewhere: "saved outside any tool call"}
	for _, v := range f.Versions {
		at, words := "", origins[v.From]+v.Tool+v.Release
		if !v.At.IsZero() {
			at = when(v.At)
		}
		if v.Present {
			words += "; present"
		}
		if v.Approved {
			words += "; approved"
		}
		if !v.Kept {
			words += "; no longer kept"
		}
		versions = append(versions, []span{plain(v.SHA256[:min(versionDigits, len(v.SHA256))]), dim(at), plain(words)})
	}
	a.out.heading(bold("Versions"))
	a.out.table(versions)
	switch name := say.Quote(f.File); {
	case f.Status == room.Changed || f.Status == room.Missing && versions != nil:
		a.next("To see what has changed", "made diff "+name)
	case f.Status == room.NotReviewed:
		a.next("When you have read it", "made approve "+name)
	default:
		a.next("To see the other files", "made")
	}
}

func (a *app) showMadeDifference(d ops.MadeDifference) {
	if d.Lines != "" {
		a.showSections([]ops.Section{{Title: d.File + ", from " + d.From[:versionDigits] + " to now", Text: d.Lines, Style: ops.Diff}})
	} else if len(d.Caveats) == 0 {
		a.out.line(plain("There is no difference."))
	}
	for _, caveat := range d.Caveats {
		a.out.paragraph(dim(caveat))
	}
	a.next("To see its other versions", "made show "+say.Quote(d.File))
}
