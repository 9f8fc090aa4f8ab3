package cli

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/tieout/tieout/internal/approval"
	"github.com/tieout/tieout/internal/ops"
	"github.com/tieout/tieout/internal/record"
	"github.com/tieout/tieout/internal/say"
)

func (a *app) log() *cobra.Command {
	c := &cobra.Command{
		Use:     "log",
		Short:   "Read the project's decisions: who, when, how and what",
		Long:    "It also verifies them, and exits with status 3 if the history was altered.",
		Example: "  tieout log\n  tieout log review",
		Args:    takes(0, 0),
		RunE: func(c *cobra.Command, _ []string) error {
			return runCheck(c.Context(), a, ops.Log, ops.None{}, a.showLedger, func(l ops.Ledger) bool { return len(l.Faults) == 0 })
		},
	}
	c.AddCommand(a.ownerCommand(&cobra.Command{
		Use:   "review",
		Short: "Accept a history that was found altered, so that releases can go on",
		Long: `Shows each fault, and asks. Check your documents first: something other than tieout
has changed its state. The faults, and your accepting them, stay on record.`,
		Example: "  tieout log review",
		Args:    takes(0, 0),
		RunE:    func(c *cobra.Command, _ []string) error { return decide(c.Context(), a, ops.ReviewHistory, ops.None{}) },
	}))
	return c
}

func decider(by approval.Decider) string {
	return fmt.Sprintf("%s, %s, on %s", by.Name, by.Assurance, by.Channel)
}

func (a *app) showLedger(l ops.Ledger) {
	if len(l.Decisions) == 0 {
		a.out.line(plain("Nothing has been decided here yet."))
	}
	var rows [][]span
	for _, d := range l.Decisions {
		rows = append(rows, []span{dim(strconv.Itoa(d.Sequence)), dim(when(d.At)), bold(string(d.Verdict) + " " + d.Proposal), plain(d.Summary)})
		how := "by " + decider(d.By)
		if n := len(d.Acknowledged); n > 0 {
			how += "; " + say.Count(n, "finding") + " acknowledged"
		}
		if rows = append(rows, under(4, dim(how))); d.Doubt != "" {
			rows = append(rows, under(4, red("this entry "+d.Doubt)))
		}
	}
	a.out.table(rows)
	a.showFaults(l.Faults)
	switch {
	case len(l.Faults) > 0:
		a.next("Nothing is released until you have reviewed this", "log review")
	case l.Fingerprint == "":
		a.next("Any program that runs as you could make a decision. To have them signed", "owner init")
	default:
		a.next("To read a release's record", "record RELEASE")
	}
}

func (a *app) showFaults(faults []approval.Fault) {
	if len(faults) > 0 {
		a.out.heading(red("The history was altered"))
	}
	for _, fault := range faults {
		a.out.table([][]span{{yellow(fault.Message)}})
	}
}

func (a *app) record() *cobra.Command {
	var in ops.RecordExport
	c := &cobra.Command{
		Use:   "record RELEASE",
		Short: "Read or export a release's signed record",
		Long: `The record has each change and each tied figure with its cell, the files and
sources by hash, the checks, and who approved it. Anyone can check an exported
one with tieout verify, or with the page that tieout verifier writes.`,
		Example: `  tieout record r-7c1e40b2aa
  tieout record r-7c1e40b2aa --out record.json
  tieout record r-7c1e40b2aa --embed report.docx --out ../outbox/report.docx`,
		Args:              takes(1, 1),
		ValidArgsFunction: a.completeReleases(approval.Published, approval.Restored),
		RunE: func(c *cobra.Command, args []string) error {
			switch in.ID = args[0]; {
			case in.Out == "" && in.Embed != "":
				return usage("--embed needs --out, to name the copy")
			case in.Out == "":
				return run(c.Context(), a, ops.ReadRecord, ops.OneProposal{ID: in.ID}, func(out ops.Recorded) {
					a.showAccount(out.Record)
					a.next("To give it to someone", "record "+in.ID+" --out record.json")
				})
			case in.Embed != "":
				if err := a.goAhead(ops.Disclosure, true); err != nil {
					return err
				}
			}
			return run(c.Context(), a, ops.ExportRecord, in, a.showExported)
		},
	}
	c.Flags().StringVar(&in.Out, "out", "", "write the record to `FILE`")
	c.Flags().StringVar(&in.Embed, "embed", "", "make that file a copy of the release's `DOCUMENT`, with the record inside")
	c.Flags().BoolVarP(&a.yes, "yes", "y", false, "do not ask")
	return c
}

func (a *app) showExported(out ops.Recorded) {
	a.out.line(green("Wrote "), plain(out.Written+"."))
	if out.State == approval.Restored {
		a.out.paragraph(yellow("This release has since been taken back, which its record does not say."))
	}
	if out.Fingerprint == "" {
		a.out.paragraph(yellow("It is not signed, because the approval was " + string(out.Record.By.Assurance) + ", so it will not verify."))
		a.next("To have later ones signed", "owner init")
		return
	}
	a.next("Whoever has your fingerprint can check it", "verify "+say.Quote(out.Written)+" --owner "+out.Fingerprint)
}

func (a *app) showAccount(r *ops.Account) {
	a.out.line(bold("Record of "+r.Release), plain(": "+r.Summary))
	rows := [][]span{{dim("approved"), plain(when(r.At) + " by " + decider(r.By))}}
	for _, f := range r.Files {
		rows = append(rows, []span{dim("file"), plain(f.File)}, under(2, dim(map[bool]string{true: "removed", false: f.SHA256}[f.SHA256 == ""])))
	}
	for _, s := range r.Sources {
		rows = append(rows, []span{dim("source"), plain(s.File)}, under(2, dim(s.SHA256)))
	}
	a.out.table(append(rows,
		[]span{dim("checked"), plain(say.List(r.Checks.Ran))},
		under(2, plain(fmt.Sprintf("%d of %d tied figures agree; %s; %d not checked", r.Checks.Agree, len(r.Figures), say.Count(len(r.Checks.Found), "finding"), len(r.Checks.NotChecked)))),
		[]span{dim("acknowledged"), plain(say.Count(len(r.Acknowledged), "finding") + ` marked "read first"`)},
		[]span{dim("to take back"), plain(r.Restore)}))
	a.out.heading(bold("── What changed ──"))
	a.showCells(r.Changes)
	a.showChanges(r.Changes)
	a.showFindings(r.Findings)
	a.out.heading(bold("── The tied figures, after the release ──"))
	byFile(a.out, r.Figures, func(f record.Figure) string { return f.File }, func(f record.Figure) [][]span {
		source := f.Formula
		if source == "" && len(f.Cells) > 0 {
			source = f.Cells[0].String()
		}
		if f.Standing != "in_step" {
			source += " (" + f.Standing + ")"
		}
		return append([][]span{{bold(f.Text), plain(source), dim(f.Where)}}, entryRows(3, f.Entered)...)
	})
	a.showFindings(r.Checks.Found)
	a.showGaps(r.Checks.NotChecked)
}

func (a *app) verify() *cobra.Command {
	var in ops.VerifyInput
	var show bool
	c := &cobra.Command{
		Use:   "verify RECORD",
		Short: "Check a record's signature, files and signer, on any machine",
		Long: `RECORD is an exported record, whose files are looked for in the current folder, or
a document that has one embedded. Get the fingerprint from the owner, not with
the record. It exits with status 3 unless all three answers are ok.`,
		Example: "  tieout verify record.json --owner 9f2c41d07b6e8a35c1d94e70a2b8f613\n  tieout verify report.docx --owner 9f2c41d07b6e8a35c1d94e70a2b8f613 --show",
		Args:    takes(1, 1),
		RunE: func(c *cobra.Command, args []string) error {
			in.File = args[0]
			return runCheck(c.Context(), a, ops.Verify, in, func(v ops.Verified) {
				if show && v.Record != nil {
					a.showAccount(v.Record)
					a.out.line()
				}
				a.showVerdict(v)
				switch again := "verify " + say.Quote(in.File); {
				case in.Owner == "" && v.Signature == record.OK:
					a.next("Ask the owner for their fingerprint, then", again+" --owner FINGERPRINT")
				case show || v.Record == nil:
				case in.Owner != "":
					a.next("To read what the record says", again+" --owner "+say.Quote(in.Owner)+" --show")
				default:
					a.next("To read what the record says", again+" --show")
				}
			}, func(v ops.Verified) bool { return v.OK })
		},
	}
	c.Flags().StringVar(&in.Owner, "owner", "", "the `FINGERPRINT` of whoever should have signed")
	c.Flags().StringVar(&in.Keys, "keys", "", "the owner's exported keys, in `FILE`, to learn of revocations")
	c.Flags().BoolVar(&show, "show", false, "also print the whole record")
	return c
}

func (a *app) showVerdict(v ops.Verified) {
	answer := func(given record.Answer) span {
		style := map[record.Answer]func(string) span{record.OK: green, record.NotChecked: yellow, record.Failed: red, record.Unsigned: red}[given]
		return style(map[bool]string{true: "not checked", false: string(given)}[given == record.NotChecked])
	}
	if r := v.Record; v.OK {
		a.out.line(green("Verified: "), plain(fmt.Sprintf("%s approved %s on %s: %s", r.By.Name, r.Release, when(r.At), r.Summary)))
	} else {
		a.out.line(red("Not verified."))
	}
	rows := [][]span{
		{plain("signature"), answer(v.Signature), dim("Is the record as it was signed?")},
		{plain("files"), answer(v.Files), dim("Are these the files that were approved?")},
		{plain("signer"), answer(v.Signer), dim("Was it signed by that owner?")},
	}
	for _, source := range v.Sources {
		if source.State != "missing" {
			rows = append(rows, []span{plain("source"), plain(source.State), dim(source.File)})
		}
	}
	a.out.table(rows)
	for _, problem := range v.Problems {
		a.out.line()
		a.out.paragraph(yellow(problem))
	}
	for _, d := range v.Documents {
		others := slices.DeleteFunc(slices.Clone(d.Figures), func(f record.FigureState) bool { return f.Reads == record.Same })
		byFile(a.out, others, func(record.FigureState) string { return d.File }, func(f record.FigureState) [][]span {
			reads := map[record.Reading]string{record.Differs: "now another number", record.NotFound: "its words have changed"}[f.Reads]
			return [][]span{{bold(f.Text), red(reads), plain(f.Where)}}
		})
	}
}
