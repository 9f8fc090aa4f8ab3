package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/tieout/tieout/internal/ops"
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/tripwire"
)

func (a *app) rules() *cobra.Command {
	c := &cobra.Command{
		Use:   "rules",
		Short: "Show which files an agent may not change",
		Long: `Lists the patterns of protected files, and the managed and protected files that
are there now. A change to the rules is a decision of the owner's.`,
		Example: "  tieout rules\n  tieout rules protect contracts/ \"*.sqlite\"\n  tieout rules unprotect \"*.key\"\n  tieout rules bulk-removal allow",
		Args:    takes(0, 0),
		RunE: func(c *cobra.Command, _ []string) error {
			return run(c.Context(), a, ops.ShowRules, ops.None{}, a.showRules)
		},
	}
	change := func(use, short, example string, most int, of func([]string) (ops.RulesChange, error)) *cobra.Command {
		return a.ownerCommand(&cobra.Command{
			Use: use, Short: short, Example: "  tieout rules " + example, Args: takes(1, most),
			RunE: func(c *cobra.Command, args []string) error {
				in, err := of(args)
				if err != nil {
					return err
				}
				return decide(c.Context(), a, ops.ProposeRules, in)
			},
		})
	}
	c.AddCommand(
		change("protect PATTERN...", "Protect files from agents", `protect contracts/ "*.sqlite"`, -1,
			func(args []string) (ops.RulesChange, error) { return ops.RulesChange{Protect: args}, nil }),
		change("unprotect PATTERN...", "Take patterns away", `unprotect "*.key"`, -1,
			func(args []string) (ops.RulesChange, error) { return ops.RulesChange{Unprotect: args}, nil }),
		change("bulk-removal ask|allow", "Say whether you are asked before an agent removes many files", "bulk-removal allow", 1,
			func(args []string) (ops.RulesChange, error) {
				if args[0] != "ask" && args[0] != "allow" {
					return ops.RulesChange{}, usage("%q is neither ask nor allow", args[0])
				}
				return ops.RulesChange{AskBeforeBulkRemoval: new(args[0] == "ask")}, nil
			}),
	)
	return c
}

func (a *app) showRules(book ops.RuleBook) {
	listed := func(items []string) span {
		const most = 40
		if len(items) == 0 {
			return dim("none")
		}
		if len(items) > most {
			items = append(items[:most:most], fmt.Sprintf("and %d more, which --json lists", len(items)-most))
		}
		return plain(strings.Join(items, ", "))
	}
	// Nobody needs to be told of each of git's sample hooks.
	protected := slices.DeleteFunc(slices.Clone(book.ProtectedFiles), func(file string) bool { return strings.HasSuffix(file, ".sample") && strings.HasPrefix(file, ".git/") })
	a.out.line(bold("Rules"))
	a.out.table([][]span{
		{plain("protected"), listed(book.Protected)},
		{plain("always protected"), listed(book.Always)},
		{plain("bulk removals"), plain(map[bool]string{true: "you are asked first", false: "allowed"}[book.AskBeforeBulkRemoval])},
	})
	a.out.heading(bold("Files that an agent may not change"))
	a.out.table([][]span{{plain("managed"), listed(book.ManagedFiles)}, {plain("protected"), listed(protected)}})
	a.showLimits(book.Limits)
	a.next("To protect more", "rules protect PATTERN")
}

func (a *app) showLimits(limits []string) {
	if len(limits) > 0 {
		a.out.heading(bold("Limits reached"))
	}
	for _, limit := range limits {
		a.out.table([][]span{{yellow(limit)}})
	}
}

func (a *app) beforeImages() *cobra.Command {
	var in ops.ImageQuery
	c := &cobra.Command{
		Use:   "before-images [FILE]",
		Short: "List, compare and restore what changed while agents worked",
		Long: `Lists the files that changed during or between agents' tool calls, newest first.
The version before each change is kept.`,
		Example: "  tieout before-images\n  tieout before-images notes.md\n  tieout before-images diff b-k3v9q2m7xa\n  tieout before-images restore b-k3v9q2m7xa",
		Args:    takes(0, 1),
		RunE: func(c *cobra.Command, args []string) error {
			in.File = strings.Join(args, "")
			return run(c.Context(), a, ops.BeforeImages, in, a.showImages)
		},
	}
	c.Flags().BoolVar(&in.Unseen, "unseen", false, "only those that the inbox reports")
	c.Flags().StringVar(&in.Conversation, "conversation", "", "only those of the conversation with this `ID`")
	c.Flags().StringVar(&in.Call, "call", "", "only those of the tool call with this `ID`")
	c.Flags().IntVar(&in.Limit, "limit", 0, "list up to `N` (default 50)")
	c.Flags().IntVar(&in.Offset, "offset", 0, "pass over the newest `N`")
	c.AddCommand(a.diffImage(), a.restoreImages(), a.seenImages())
	return c
}

func (a *app) showImages(out ops.ImageList) {
	if out.Total == 0 {
		a.out.line(plain("There is no before-image to list."))
	} else {
		a.out.line(bold(say.Count(out.Total, "change")), plain(fmt.Sprintf(", of which %d are listed, newest first.", len(out.Images))))
	}
	var rows [][]span
	for _, image := range out.Images {
		says := plain(image.Says)
		if image.Unseen || image.Outcome != tripwire.Kept {
			says = yellow(image.Says)
		}
		rows = append(rows, []span{dim(image.ID), dim(when(image.At)), bold(image.File)}, under(3, says))
	}
	a.out.table(rows)
	a.showLimits(out.Limits)
	keep := out.Retention
	a.out.line()
	a.out.paragraph(dim(fmt.Sprintf("They are kept for %d days (%d for managed, protected and source files), up to %s.", keep.Days, keep.GuardedDays, humanize.IBytes(uint64(keep.Bytes)))))
	if len(out.Images) > 0 {
		a.next("To see the newest", "before-images diff "+out.Images[0].ID)
	}
	if out.Unseen > 0 {
		a.next("To take "+say.Count(out.Unseen, "change")+" out of the inbox", "before-images seen")
	}
}

func (a *app) diffImage() *cobra.Command {
	return &cobra.Command{
		Use:     "diff IMAGE",
		Short:   "Show what a change did to a file",
		Example: "  tieout before-images diff b-k3v9q2m7xa",
		Args:    takes(1, 1),
		RunE: func(c *cobra.Command, args []string) error {
			return run(c.Context(), a, ops.DiffBeforeImage, ops.OneImage{ID: args[0]}, func(out ops.ImageDifference) {
				a.out.line(bold(out.Image.File), plain(" was "+out.Image.Says+"."))
				a.showSections(out.Sections)
				if out.Image.Proposal != "" {
					a.next("To decide on it", "show "+out.Image.Proposal)
					return
				}
				a.next("To go back to the version before it", "before-images restore "+out.Image.ID)
				a.next("If it is fine, take what was reported out of the inbox", "before-images seen")
			})
		},
	}
}

func (a *app) restoreImages() *cobra.Command {
	var in ops.ImageRestore
	c := a.ownerCommand(&cobra.Command{
		Use:   "restore IMAGE...",
		Short: "Give files the contents that they had before a change",
		Long: `Shows the difference, asks, and publishes it as a release. The present files are
kept, so it loses nothing, and tieout restore takes it back.`,
		Example: "  tieout before-images restore b-k3v9q2m7xa\n  tieout before-images restore b-k3v9q2m7xa --whole-call",
		Args:    takes(1, -1),
		RunE: func(c *cobra.Command, args []string) error {
			in.IDs = args
			return decide(c.Context(), a, ops.RestoreBeforeImages, in)
		},
	})
	c.Flags().BoolVar(&in.WholeCall, "whole-call", false, "also restore every file that changed in the same tool call")
	c.Flags().BoolVar(&in.After, "after", false, "write the version that the change made, such as one that was put aside")
	return c
}

func (a *app) seenImages() *cobra.Command {
	return &cobra.Command{
		Use:     "seen",
		Short:   "Take the reported changes out of the inbox",
		Example: "  tieout before-images seen",
		Args:    takes(0, 0),
		RunE: func(c *cobra.Command, _ []string) error {
			return run(c.Context(), a, ops.MarkImagesSeen, ops.SeenInput{}, func(out ops.SeenImages) {
				a.out.line(plain("Marked " + say.Count(out.Seen, "change") + " as seen. The before-images stay."))
				a.next("See what else waits", "inbox")
			})
		},
	}
}
