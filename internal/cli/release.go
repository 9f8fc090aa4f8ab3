package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tieout/tieout/internal/approval"
	"github.com/tieout/tieout/internal/ops"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/refresh"
	"github.com/tieout/tieout/internal/release"
	"github.com/tieout/tieout/internal/say"
)

func (a *app) changes() *cobra.Command {
	return &cobra.Command{
		Use:        "changes",
		SuggestFor: []string{"status", "diff"},
		Short:      "Show every place that the changed sources reach",
		Long:       "Shows the old and new text of each figure whose cell has changed. It writes nothing.",
		Example:    "  tieout changes",
		Args:       takes(0, 0),
		RunE: func(c *cobra.Command, _ []string) error {
			return run(c.Context(), a, ops.Changes, ops.None{}, func(out ops.Reach) {
				a.showReach(out)
				if refresh.Count(out.Changes, refresh.Update) > 0 {
					a.next("Stage these as one release", "prepare")
				} else {
					a.nextForUnwritten(out.Changes)
				}
			})
		},
	}
}

func (a *app) showReach(out ops.Reach) {
	if len(out.Changes) == 0 {
		a.out.line(plain("No linked figure needs to change."))
	} else {
		a.out.line(bold(tally(out.Changes) + "."))
	}
	a.showCells(out.Changes)
	a.showChanges(out.Changes)
	a.showFindings(out.Findings)
	a.showProblems(out.Problems)
}

func (a *app) prepare() *cobra.Command {
	var in ops.PrepareInput
	c := &cobra.Command{
		Use:        "prepare [FILE...]",
		SuggestFor: []string{"update", "refresh", "sync"},
		Short:      "Stage the changes as one release",
		Long: `Works out the new documents and sets them aside as a release. Your files are not
touched until you approve it. It takes the place of one that was prepared before.`,
		Example: "  tieout prepare\n  tieout prepare deck.pptx\n  tieout prepare --track-changes\n  tieout prepare --leave-out f-3fa9c2d1\n  tieout prepare --take n-5be0c1a7",
		RunE: func(c *cobra.Command, args []string) error {
			in.Files = args
			return run(c.Context(), a, ops.Prepare, in, a.showStaged)
		},
	}
	c.Flags().BoolVar(&in.Mismatches, "mismatches", false, "also correct the figures that never agreed with their cells")
	c.Flags().StringSliceVar(&in.LeaveOut, "leave-out", nil, "do not update `FIGURE` this time")
	c.Flags().StringSliceVar(&in.Take, "take", nil, "also write the wording that `FINDING` offers")
	trackFlag(c, &in.Tracking)
	_ = c.RegisterFlagCompletionFunc("leave-out", a.completeFigures)
	return c
}

func (a *app) showStaged(out ops.Staged) {
	if out.Release == nil {
		a.out.line(plain("There is nothing to release."))
		a.showChanges(out.Changes)
		a.showFindings(out.Findings)
		a.showProblems(out.Problems)
		a.nextForUnwritten(out.Changes)
		return
	}
	a.showProposal(ops.Proposal{Release: out.Release})
	a.showProblems(out.Problems)
	a.next("Nothing has been written yet. To publish it", "approve "+out.Release.ID)
}

func (a *app) edit() *cobra.Command {
	var in ops.EditInput
	var paragraph int
	c := &cobra.Command{
		Use:   "edit FILE --old WORDS --new WORDS",
		Short: "Stage one change of words",
		Long: `Stages a release that replaces some words and nothing else. The old words must
occur just once; --part and --paragraph, as tieout text prints them, say where.
A linked figure cannot be edited: change its cell.`,
		Example: `  tieout edit report.docx --old "strong quarter" --new "solid quarter"
  tieout edit deck.pptx --part ppt/slides/slide2.xml --paragraph 4 --old Outlook --new Plan`,
		Args: takes(1, 1),
		RunE: func(c *cobra.Command, args []string) error {
			if in.File = args[0]; c.Flags().Changed("paragraph") {
				in.Paragraph = &paragraph
			}
			return run(c.Context(), a, ops.Edit, in, a.showStaged)
		},
	}
	c.Flags().StringVar(&in.Part, "part", "", "look only in this `PART` of the file")
	c.Flags().IntVar(&paragraph, "paragraph", 0, "look only in paragraph number `N`")
	c.Flags().StringVar(&in.Old, "old", "", "the `WORDS` to replace")
	c.Flags().StringVar(&in.New, "new", "", "the `WORDS` to put in their place")
	trackFlag(c, &in.Tracking)
	_, _ = c.MarkFlagRequired("old"), c.MarkFlagRequired("new")
	return c
}

// takesRelease wants one id. Given none, it names the newest release in the state that the command is for.
func (a *app) takesRelease(state approval.State) cobra.PositionalArgs {
	return func(c *cobra.Command, args []string) error {
		err := takes(1, 1)(c, args)
		if len(args) > 0 {
			return err
		}
		offers, _ := a.completeReleases(state)(c, nil, "")
		if len(offers) == 0 {
			return err
		}
		id, summary, _ := strings.Cut(offers[0], "\t")
		return usage("%v\n  for the newest %s release (%s): %s", err, state, summary, a.here("tieout "+c.Name()+" "+id))
	}
}

func (a *app) approve() *cobra.Command {
	var acknowledge bool
	c := a.ownerCommand(&cobra.Command{
		Use:        "approve RELEASE",
		SuggestFor: []string{"publish", "apply"},
		Short:      "Publish a release, or apply a proposal",
		Long: `Shows the release, asks, and writes its files: all of them or none. It refuses
if a document or a source has changed since the release was prepared, or if a
document is open in Office. The files that it replaces are kept, for restore.`,
		Example:           "  tieout approve r-7c1e40b2aa\n  tieout approve r-7c1e40b2aa --yes --acknowledge",
		Args:              a.takesRelease(approval.Waiting),
		ValidArgsFunction: a.completeReleases(approval.Waiting, approval.Interrupted),
		RunE: func(c *cobra.Command, args []string) error {
			shown, err := call(c.Context(), a, ops.Show, ops.OneProposal{ID: args[0]})
			if err != nil {
				return err
			}
			if shown.Obstacle != nil {
				return shown.Obstacle
			}
			done, err := a.approveShown(c.Context(), shown.Proposal, acknowledge)
			if err != nil {
				return err
			}
			return emit(a, done, a.showApproved)
		},
	})
	c.Flags().BoolVar(&acknowledge, "acknowledge", false, `say that you have read the findings marked "read first"`)
	return c
}

func (a *app) showApproved(done ops.Proposal) {
	a.out.line()
	switch r := done.Release; {
	case done.Header().ID == "":
		a.out.line(plain("There is nothing new to decide."))
		a.showMisses(done.Batch.Misses)
	case done.Review != nil:
		a.out.line(green("Reviewed. "), plain("The faults stay on record, and releases can go on."))
		a.next("See whether the documents are in step", "check")
	case done.Matter != nil:
		a.out.line(green("Done: "), plain(done.Matter.Summary+"."))
		a.next("See what else waits", "inbox")
	case r == nil:
		a.out.line(green("Done: "), plain(done.Batch.Summary+"."))
		a.next("See how the figures stand now", "changes")
	case done.Restore != nil && r.Purpose == ops.Rolling && r.Editions[0].From != r.Editions[0].To:
		a.out.line(green("Removed "), plain(say.List(r.Files)+". The "+r.Editions[0].FromPeriod+" edition is live again."))
		a.next("To undo this", "restore "+done.Restore.ID)
	case done.Restore != nil && r.Purpose == ops.Creating && !slices.ContainsFunc(r.Steps, func(s release.Step) bool { return s.Op != release.Create }):
		a.out.line(green("Removed "), plain(say.List(r.Files)+"."))
		a.next("To undo this", "restore "+done.Restore.ID)
	case done.Restore != nil:
		a.out.line(green("Restored "), plain(say.List(r.Files)+", byte for byte, to before "+r.ID+"."))
		a.next("To undo this", "restore "+done.Restore.ID)
	case r.Purpose == ops.Creating:
		a.out.line(green("Published "), plain(r.ID+": "+say.List(r.Files)+say.Agree(len(r.Files), " is", " are")+" written, and linked."))
		a.next("To take it back", "restore "+r.ID)
	case r.Purpose == ops.Rolling:
		a.showRolled(r)
	case r.Purpose == ops.Adopting || r.Purpose == ops.Reverting:
		a.out.line(green("Published "), plain(r.ID+", which changed "+say.List(r.Files)+". What it replaced is kept."))
		a.next("To take it back", "restore "+r.ID)
	case r.Purpose == ops.Instructing:
		a.out.line(green("Wrote "), plain(say.List(r.Files)+". The agent is shown that text until it is next edited."))
		a.next("To take it back", "restore "+r.ID)
	case r.Purpose == ops.Copying:
		a.out.line(green("Wrote "), plain(say.List(r.Files)+". Your present files are untouched."))
		a.next("To remove the copies again", "restore "+r.ID)
	default:
		a.out.line(green("Published "), plain(r.ID+": "+say.Count(refresh.Count(r.Changes, refresh.Update), "change")+" written to "+say.List(r.Files)+"."))
		a.next("To take it back", "restore "+r.ID)
	}
}

func (a *app) reject() *cobra.Command {
	return a.ownerCommand(&cobra.Command{
		Use:               "reject RELEASE",
		Short:             "Turn down a release or a proposal",
		Example:           "  tieout reject r-7c1e40b2aa",
		Args:              a.takesRelease(approval.Waiting),
		ValidArgsFunction: a.completeReleases(approval.Waiting, approval.Interrupted),
		RunE: func(c *cobra.Command, args []string) error {
			shown, err := call(c.Context(), a, ops.Show, ops.OneProposal{ID: args[0]})
			if err != nil {
				return err
			}
			h := shown.Header()
			if err := a.confirm(c.Context(), shown.Proposal, "Reject it?", "reject "+h.ID+" --yes"); err != nil {
				return err
			}
			if err := a.unlockFor(c.Context(), h); err != nil {
				return err
			}
			return run(c.Context(), a, ops.Reject, ops.Decision{ID: h.ID, Digest: h.Digest}, func(ops.Proposal) {
				a.out.heading(plain("Rejected " + h.ID + ". No file was touched."))
				a.next("See what else waits", "inbox")
			})
		},
	})
}

func (a *app) restore() *cobra.Command {
	var in ops.RestoreInput
	c := a.ownerCommand(&cobra.Command{
		Use:        "restore RELEASE",
		SuggestFor: []string{"undo", "revert"},
		Short:      "Take a release back, byte for byte",
		Long: `Gives the release's files the bytes that they had before it. A restore is a
release too, so it can be restored in turn. If a file has changed since, it
refuses, and offers to write the earlier versions as copies.`,
		Example:           "  tieout restore r-7c1e40b2aa\n  tieout restore r-7c1e40b2aa --copy",
		Args:              a.takesRelease(approval.Published),
		ValidArgsFunction: a.completeReleases(approval.Published),
		RunE: func(c *cobra.Command, args []string) error {
			in.ID = args[0]
			err := decide(c.Context(), a, ops.Restore, in)
			if problem.Code(err) != "file_changed" || in.Copy || a.yes || a.keyboard == nil {
				return err
			}
			a.out.paragraph(yellow(err.Error() + ". Restoring would lose that change, but the earlier versions can be written as copies."))
			in.Copy = true
			return decide(c.Context(), a, ops.Restore, in)
		},
	})
	c.Flags().BoolVar(&in.Copy, "copy", false, "write the earlier versions to a folder of their own, and leave the present files")
	return c
}

func (a *app) releases() *cobra.Command {
	return &cobra.Command{
		Use:     "releases",
		Short:   "List waiting and past releases",
		Example: "  tieout releases",
		Args:    takes(0, 0),
		RunE: func(c *cobra.Command, _ []string) error {
			return run(c.Context(), a, ops.Releases, ops.None{}, func(out ops.ReleaseList) {
				if len(out.Releases) == 0 {
					a.out.line(plain("There is no release yet."))
					a.next("See whether one is needed", "changes")
					return
				}
				var rows [][]span
				for _, r := range out.Releases {
					rows = append(rows, []span{bold(r.ID), stateOf(r.State), dim(when(r.Created)), plain(r.Summary)})
					if r.Note != "" {
						rows = append(rows, under(4, dim(r.Note)))
					}
				}
				a.out.table(rows)
				a.next("To see one in full", "show "+out.Releases[0].ID)
			})
		},
	}
}

func stateOf(state approval.State) span {
	style := map[approval.State]func(string) span{approval.Waiting: yellow, approval.Published: green, approval.Interrupted: red}[state]
	if style == nil {
		style = dim
	}
	return style(string(state))
}

func (a *app) show() *cobra.Command {
	return &cobra.Command{
		Use:               "show RELEASE",
		Short:             "Show a release or a proposal in full",
		Example:           "  tieout show r-7c1e40b2aa",
		Args:              takes(1, 1),
		ValidArgsFunction: a.completeReleases(),
		RunE: func(c *cobra.Command, args []string) error {
			return run(c.Context(), a, ops.Show, ops.OneProposal{ID: args[0]}, func(out ops.Shown) {
				a.showProposal(out.Proposal)
				if out.Obstacle != nil {
					a.out.heading(red("It cannot be published now: "), plain(out.Obstacle.Message))
					a.out.paragraph(dim(a.here(out.Obstacle.Hint)))
				}
				switch h := out.Header(); {
				case h.State == approval.Interrupted:
					a.out.heading(plain("The files as they were before it: " + a.here("tieout restore "+h.ID+" --copy")))
					a.next("To close it, and then prepare afresh", "reject "+h.ID)
				case h.State == approval.Waiting && out.Obstacle == nil:
					a.next("To approve it", "approve "+h.ID)
				case h.State == approval.Published:
					a.next("To take it back", "restore "+h.ID)
				}
			})
		},
	}
}

func (a *app) inbox() *cobra.Command {
	return &cobra.Command{
		Use:     "inbox",
		Short:   "List everything that waits for you, in all projects",
		Example: "  tieout inbox",
		Args:    takes(0, 0),
		RunE: func(c *cobra.Command, _ []string) error {
			return run(c.Context(), a, ops.Inbox, ops.None{}, func(out ops.Items) {
				if len(out.Items) == 0 {
					a.out.line(plain("Nothing waits for you."))
					a.out.line(dim("This list opens no workbook. To see what a project's new numbers reach: tieout changes"))
					return
				}
				a.out.line(bold(fmt.Sprintf("%s %s for you.", say.Count(len(out.Items), "thing"), say.Agree(len(out.Items), "waits", "wait"))))
				byFile(a.out, out.Items, func(i ops.Item) string { return i.Project.Root }, func(i ops.Item) [][]span {
					return [][]span{{yellow(strings.TrimSpace(i.Kind + " " + i.ID)), plain(i.Summary)}}
				})
				if at := slices.IndexFunc(out.Items, func(i ops.Item) bool { return i.Next != "" }); at >= 0 {
					a.dir = out.Items[at].Project.Root
					a.next("Start with the first", out.Items[at].Next)
				}
			})
		},
	}
}
