package cli

import (
	"context"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tieout/tieout/internal/board"
	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/ops"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/say"
)

func (a *app) board() *cobra.Command {
	c := &cobra.Command{
		Use:   "board",
		Short: "Show which requirements were tested, and who signed them off",
		Long: `For each requirement of the nearest syw.toml, the board gives four separate
answers: is a test linked to it, what did those tests do, have the tracked files
changed since, and has the owner signed it off?`,
		Example: `  tieout board init
  tieout board run -- pytest --junitxml=report.xml
  tieout board link R1 tests.test_tip::test_split
  tieout board accept R1`,
		Args: cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) error {
			expectHeap(128 << 20)
			putOffCollecting()
			return run(c.Context(), a, ops.Board, ops.None{}, a.showBoard)
		},
	}
	c.AddCommand(a.boardCommands()...)
	return c
}

func (a *app) boardCommands() []*cobra.Command {
	return []*cobra.Command{
		a.boardInit(), a.boardRun(), a.boardImport(), a.boardLink(), a.boardUnlink(), a.boardConfirm(), a.boardShow(), a.boardChange(), a.boardRuns(),
		a.boardReview("accept", board.Accepted), a.boardReview("reject", board.Rejected), a.boardCheck(), a.boardExport(), a.boardMigrate(),
	}
}

func (a *app) boardInit() *cobra.Command {
	var in ops.BoardInitInput
	c := &cobra.Command{
		Use: "init", Short: "Draft syw.toml and a criteria file for this repository", Example: "  tieout board init", Args: takes(0, 0),
		RunE: func(c *cobra.Command, _ []string) error {
			return run(c.Context(), a, ops.BoardInit, in, func(out ops.BoardDraft) {
				a.out.line(green("Wrote "), plain(say.List(out.Written)+" in "+out.Project+"."))
				a.out.table([][]span{{dim("requirements"), plain(out.CriteriaFile)}, {dim("tracked"), plain(strings.Join(out.Tracked, "  "))}})
				a.next("Check both files; then run the tests", "board run -- "+append(out.Commands, "COMMAND")[0])
			})
		},
	}
	c.Flags().BoolVar(&in.Here, "here", false, "draft them in this folder, not at the top of the repository")
	return c
}

func extentFlags(c *cobra.Command, extent *board.Extent) {
	c.Flags().BoolVar(&extent.Complete, "complete", false, "this is the whole suite: forget the tests that have vanished from it, and its failures in other reports")
	c.Flags().BoolVar(&extent.Afresh, "afresh", false, "these are all the tests there are: forget the results of every other suite too")
}

func (a *app) boardRun() *cobra.Command {
	var in ops.TestCommand
	c := &cobra.Command{
		Use:   "run -- COMMAND...",
		Short: "Run the tests, and import their report as witnessed",
		Long: `tieout watches the tracked files while the command runs, and imports the
reports that it writes, or else its output. Witnessed means that the report is
new and that those files held still, and no more. The exit status is 3 if
anything failed or the run was not witnessed.`,
		Example: "  tieout board run -- pytest --junitxml=report.xml\n  tieout board run -- go test -json ./...\n  tieout board run --report target/surefire-reports -- mvn test",
		Args:    takes(1, -1),
		RunE: func(c *cobra.Command, args []string) error {
			in.Command, in.Streams = args, &ops.Streams{In: c.InOrStdin(), Out: a.stdout, Err: a.stderr}
			if quiet, _ := c.Flags().GetBool("quiet"); quiet {
				in.Streams.Out = io.Discard
			} else if a.json {
				in.Streams.Out = a.stderr
			}
			s, stopProgress := a.session()
			stopProgress() // the terminal is the command's
			// A run that is interrupted is stored as one.
			ctx, stop := untilSignalled(c.Context())
			defer stop()
			out, err := ops.BoardWitness.Call(ctx, s, in)
			if err == nil {
				err = emit(a, out, a.showWitnessed)
			}
			if err == nil && !out.OK {
				return errFound
			}
			return err
		},
	}
	c.Flags().SetInterspersed(false)
	c.Flags().StringVar(&in.Report, "report", "", "take only the reports that it writes at `PATH`")
	c.Flags().BoolP("quiet", "q", false, "do not pass on the command's standard output")
	extentFlags(c, &in.Extent)
	return c
}

func (a *app) boardImport() *cobra.Command {
	var in ops.ReportInput
	c := &cobra.Command{
		Use: "import REPORT", Short: "Import a test report, or a folder of them, as one run", Args: takes(1, 1),
		Long:    "The formats are JUnit XML, TRX, NUnit, TAP and go test -json. Runs add up: each test keeps its latest result.",
		Example: "  tieout board import report.xml\n  tieout board import target/surefire-reports",
		RunE: func(c *cobra.Command, args []string) error {
			in.Report = args[0]
			return run(c.Context(), a, ops.BoardImport, in, func(out ops.ImportedRun) { a.showImported(out, "Imported") })
		},
	}
	extentFlags(c, &in.Extent)
	return c
}

func (a *app) boardLink() *cobra.Command {
	var in ops.TestLinks
	c := a.ownerCommand(&cobra.Command{
		Use: "link ID [TEST...]", Short: "Link tests to a requirement, in " + board.LinksFile, Args: takes(1, -1),
		Example: "  tieout board link R1 tests.test_tip::test_split\n  tieout board link R2 'tests.test_tip::test_rounding[*]' --partial --note \"not negative bills\"\n" +
			"  tieout board link R3 --file docs/screenshots/receipt.png",
		RunE: func(c *cobra.Command, args []string) error {
			in.Requirement, in.TestIDs = args[0], args[1:]
			out, err := call(c.Context(), a, ops.BoardLink, in)
			if err != nil {
				return err
			}
			if !a.json {
				a.showWarnings(slices.Concat(out.Warnings, out.Doubts))
			}
			if out.Proposal, err = a.settleLinks(c.Context(), out.Proposal); err != nil {
				return err
			}
			return emit(a, out, func(out ops.LinkedTests) {
				a.showLinksSettled("Linked ", say.List(out.Linked)+" to "+out.Requirement, out.Proposal)
			})
		},
	})
	c.Flags().StringArrayVar(&in.Files, "file", nil, "link `FILE` as evidence that is not a test")
	c.Flags().StringVar(&in.Note, "note", "", "say what the tests check, or leave out")
	c.Flags().BoolVar(&in.Partial, "partial", false, "they cover only a part of the requirement")
	return c
}

func (a *app) boardUnlink() *cobra.Command {
	var in ops.TestLinks
	c := a.ownerCommand(&cobra.Command{
		Use: "unlink ID [TEST...]", Short: "Remove links, also those by family or by name", Args: takes(1, -1),
		Example: "  tieout board unlink R1 tests.test_tip::test_splitt",
		RunE: func(c *cobra.Command, args []string) error {
			in.Requirement, in.TestIDs = args[0], args[1:]
			out, err := call(c.Context(), a, ops.BoardUnlink, in)
			if err == nil {
				out.Proposal, err = a.settleLinks(c.Context(), out.Proposal)
			}
			if err != nil {
				return err
			}
			return emit(a, out, func(out ops.UnlinkedTests) {
				a.showLinksSettled("Unlinked ", say.List(slices.Concat(in.TestIDs, in.Files))+" from "+out.Requirement, out.Proposal)
			})
		},
	})
	c.Flags().StringArrayVar(&in.Files, "file", nil, "unlink `FILE`")
	return c
}

// settleLinks decides on a change of links that was typed out in full. Scripts
// call link and unlink as plain commands, so with no terminal nothing is asked;
// and where the key is needed and not to be had, the change waits in the inbox.
func (a *app) settleLinks(ctx context.Context, m *ops.Matter) (*ops.Matter, error) {
	if m == nil {
		return nil, nil
	}
	a.yes = a.yes || a.keyboard == nil
	done, err := a.approveOrWithdraw(ctx, ops.Proposal{Matter: m})
	if problem.Code(err) == "needs_key" {
		return m, nil
	}
	return done.Matter, err
}

func (a *app) boardConfirm() *cobra.Command {
	return a.ownerCommand(&cobra.Command{
		Use: "confirm [ID...]", Short: "Put the links that agents have claimed in " + board.LinksFile, Example: "  tieout board confirm",
		RunE: func(c *cobra.Command, args []string) error {
			done, err := putToOwner(c.Context(), a, ops.BoardConfirm, ops.SomeRequirements{Requirements: args})
			if err != nil {
				return err
			}
			return emit(a, done, a.showBoardDecision)
		},
	})
}

func (a *app) boardReview(verb string, decision board.Review) *cobra.Command {
	var note string
	c := a.ownerCommand(&cobra.Command{
		Use: verb + " ID [NOTE...]", Short: "Sign a requirement off as " + string(decision), Args: takes(1, -1),
		Long:    "The sign-off is a decision in the ledger. It goes stale when the requirement's wording, tracked files or tests change, or a test starts to fail.",
		Example: "  tieout board " + verb + " R1 \"checked against the receipt\"",
		RunE: func(c *cobra.Command, args []string) error {
			done, err := putToOwner(c.Context(), a, ops.BoardReview, ops.SignoffInput{Requirement: args[0], Decision: decision, Note: strings.Join(append(args[1:], note), " ")})
			if err != nil {
				return err
			}
			return emit(a, done, a.showBoardDecision)
		},
	})
	c.Flags().StringVar(&note, "note", "", "the same as giving `NOTE` after the ID")
	return c
}

func (a *app) boardShow() *cobra.Command {
	return &cobra.Command{
		Use: "show ID|TEST", Short: "Show a requirement in full, or a test's source and diff", Args: takes(1, 1),
		Example: "  tieout board show R1\n  tieout board show tests.test_tip::test_split",
		RunE: func(c *cobra.Command, args []string) error {
			b, err := call(c.Context(), a, ops.Board, ops.None{})
			if err != nil {
				return err
			}
			if r, found := b.Find(args[0]); found {
				return emit(a, r, a.showRequirement)
			}
			return run(c.Context(), a, ops.BoardEvidence, ops.OneTest{TestID: args[0]}, func(test ops.TestEvidence) {
				if test.File != nil || strings.Contains(test.TestID, "::") {
					a.showTestEvidence(test)
					return
				}
				a.out.line(plain(test.TestID + " is not a requirement's ID, and no file of the project declares such a test."))
				a.next("See the IDs", "board")
			})
		},
	}
}

func (a *app) boardChange() *cobra.Command {
	return &cobra.Command{
		Use: "change", Short: "Show the change under review, against the base branch", Example: "  tieout board change", Args: takes(0, 0),
		RunE: func(c *cobra.Command, _ []string) error {
			return run(c.Context(), a, ops.BoardChange, ops.None{}, a.showCodeChange)
		},
	}
}

func (a *app) boardRuns() *cobra.Command {
	var in ops.OneRun
	c := &cobra.Command{
		Use: "runs [RUN]", Short: "List the runs, or one run's results", Example: "  tieout board runs\n  tieout board runs 3fa2c81b09de --failing", Args: takes(0, 1),
		RunE: func(c *cobra.Command, args []string) error {
			if len(args) == 0 {
				return run(c.Context(), a, ops.BoardRuns, ops.None{}, a.showRuns)
			}
			in.RunID = args[0]
			return run(c.Context(), a, ops.BoardRunDetail, in, a.showRunDetail)
		},
	}
	c.Flags().BoolVar(&in.Failing, "failing", false, "only failures and errors")
	c.Flags().IntVar(&in.Offset, "offset", 0, "start at result `N`")
	c.Flags().IntVar(&in.Limit, "limit", 0, "show `N` results (default 500)")
	return c
}

func (a *app) boardCheck() *cobra.Command {
	var in ops.GateInput
	var markdown string
	c := &cobra.Command{
		Use: "check", Short: "The gate for CI: exit 3 unless every requirement meets the policy", Args: takes(0, 0),
		Long: `The policy is under [check] in syw.toml. Its rules are linked, pass and current,
which are the default, and steady, witnessed and accepted.`,
		Example: "  tieout board check\n  tieout board check --require linked,pass,current,witnessed --markdown board.md",
		RunE: func(c *cobra.Command, _ []string) error {
			out, err := call(c.Context(), a, ops.BoardCheck, in)
			show := a.showGate
			if markdown == "-" {
				show = func(out ops.Gate) { a.out.verbatim(out.Markdown) }
			} else if err == nil && markdown != "" {
				if err = disk.Write(a.fromHere(markdown), []byte(out.Markdown), 0o644); err != nil {
					err = problem.InFile(markdown, err)
				}
			}
			if err == nil {
				err = emit(a, out, show)
			}
			if err == nil && !out.OK {
				return errFound
			}
			return err
		},
	}
	c.Flags().StringSliceVar(&in.Require, "require", nil, "use these `RULES` in place of the policy's")
	c.Flags().StringVar(&markdown, "markdown", "", "also write the verdict for a pull request to `FILE`; - prints only that")
	return c
}

func (a *app) boardExport() *cobra.Command {
	return &cobra.Command{
		Use: "export", Short: "Write the review report, " + board.ExportFile, Example: "  tieout board export", Args: takes(0, 0),
		RunE: func(c *cobra.Command, _ []string) error {
			return run(c.Context(), a, ops.BoardExport, ops.None{}, func(out ops.BoardReport) { a.out.line(green("Wrote "), plain(out.Path)) })
		},
	}
}

func (a *app) boardMigrate() *cobra.Command {
	var in ops.OldBoard
	c := a.ownerCommand(&cobra.Command{
		Use: "migrate [DATABASE]", Short: "Import this project's links, runs and sign-offs from Show Your Work", Args: takes(0, 1),
		Long:    "The database is only read. Without one, it is plugin-data/show-your-work/data.db in the Hermes home.",
		Example: "  tieout board migrate\n  tieout board migrate ~/.hermes/profiles/work/plugin-data/show-your-work/data.db --from /old/path/of/project",
		RunE: func(c *cobra.Command, args []string) error {
			in.Database = strings.Join(args, "")
			out, err := call(c.Context(), a, ops.BoardMigrate, in)
			if err == nil && out.Proposal != nil {
				var done ops.Proposal
				done, err = a.approveOrWithdraw(c.Context(), ops.Proposal{Matter: out.Proposal})
				out.Proposal = done.Matter
			}
			if err != nil {
				return err
			}
			return emit(a, out, func(out ops.Migration) {
				a.out.heading(green("Imported "), plain(say.List([]string{say.Count(out.Runs, "run"), say.Count(out.Links, "link"), say.Count(out.Signoffs, "sign-off")})+"."))
				a.next("See the board", "board")
			})
		},
	})
	c.Flags().StringVar(&in.From, "from", "", "the project's `PATH` in the database, if it has moved since")
	return c
}
