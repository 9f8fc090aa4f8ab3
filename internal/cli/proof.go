package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/ops"
	"github.com/tieout/tieout/internal/proof"
	"github.com/tieout/tieout/internal/say"
)

func (a *app) evidence() *cobra.Command {
	var in ops.ReplyInput
	c := &cobra.Command{
		Use:     "evidence [FILE]",
		Short:   "Show what stands behind each figure of an agent's last reply, or of a file that it wrote",
		Example: "  tieout evidence\n  tieout evidence summary.md\n  tieout evidence market.xlsx",
		Args:    takes(0, 1),
		RunE: func(c *cobra.Command, args []string) error {
			switch {
			case len(args) == 0:
				return run(c.Context(), a, ops.ReplyEvidence, in, func(out ops.ReplyFigures) { a.showEvidence("the last reply", out.Figures) })
			case in.Conversation != "":
				return usage("--conversation picks a reply, so it does not go with a file")
			}
			return run(c.Context(), a, ops.Evidence, ops.OneFile{File: args[0]}, func(out ops.FileEvidence) {
				if out.Changed {
					a.out.line(yellow(out.File + " has changed since it was checked. Only the figures that are as they were are listed."))
				}
				figures := make([]proof.Figure, len(out.Figures))
				for i, f := range out.Figures {
					figures[i] = f.Figure
				}
				a.showEvidence(out.File, figures)
			})
		},
	}
	c.Flags().StringVar(&in.Conversation, "conversation", "", "the last reply of the chat that the agent's host calls `ID`")
	return c
}

func (a *app) showEvidence(place string, figures []proof.Figure) {
	if len(figures) == 0 {
		a.out.line(plain("No agent was seen to write a figure in " + place + "."))
		return
	}
	var rows [][]span
	unverified := 0
	for _, f := range figures {
		where, lead := "“"+f.Context+"”", ""
		if f.Where != "" {
			where = f.Where + ": " + f.Context
		}
		if f.Estimate {
			lead = "called an estimate, and "
		}
		if f.Status == fact.NotVerified {
			unverified++
		}
		rows = append(rows, []span{bold(f.Text), dim(where)}, under(2, backing(f.Backing, lead+f.Says())))
	}
	a.out.line(plain(fmt.Sprintf("%s by an agent in %s, %d not verified", say.Count(len(figures), "figure"), place, unverified)))
	a.out.line()
	a.out.table(rows)
}

func backing(b fact.Backing, words string) span {
	if b.Status == fact.NotVerified {
		return yellow(words)
	}
	return plain(words)
}

// entryRows says, in the last of some columns, which numbers behind a figure an agent entered.
func entryRows(columns int, entries []fact.Entry) [][]span {
	const most = 3
	var rows [][]span
	for _, e := range entries[:min(len(entries), most)] {
		rows = append(rows, under(columns, backing(e.Backing, e.Tells())))
	}
	if len(entries) > most {
		rows = append(rows, under(columns, dim("and more numbers that an agent entered, which --json lists")))
	}
	return rows
}

func (a *app) score() *cobra.Command {
	var in ops.ScoreInput
	c := &cobra.Command{
		Use:     "score",
		Short:   "Score an agent's run from 0 to 1, for an evaluation harness",
		Example: "  tieout score --json\n  tieout score --conversation ID --json",
		Args:    takes(0, 0),
		RunE: func(c *cobra.Command, _ []string) error {
			return run(c.Context(), a, ops.Score, in, a.showScore)
		},
	}
	c.Flags().StringVar(&in.Conversation, "conversation", "", "only the chat that the agent's host calls `ID`")
	return c
}

func (a *app) showScore(out ops.RunScore) {
	if out.Score == nil {
		a.out.line(plain("There is nothing to score: no agent has written a figure or made a claim about a file here."))
		a.next("To have an agent's work checked", "setup hermes")
		return
	}
	a.out.line(bold(fmt.Sprintf("Score %.2f", *out.Score)), plain(" over "+say.Count(len(out.Conversations), "conversation")))
	var rows [][]span
	for _, p := range out.Parts {
		if p.Score != nil {
			rows = append(rows, []span{plain(p.Name), bold(fmt.Sprintf("%.2f", *p.Score)), dim(fmt.Sprintf("%d of %d failed", p.Failed, p.Judged))})
		}
	}
	a.out.line()
	a.out.table(rows)
	rows, doubtful := nil, ""
	for _, f := range out.Files {
		state := dim("not counted: it has changed or gone since it was checked")
		if f.Counted {
			state = plain(fmt.Sprintf("%d of %s not verified", f.NotVerified, say.Count(f.Figures, "figure")))
		}
		if rows = append(rows, []span{plain(f.File), state}); f.Counted && f.NotVerified > 0 {
			doubtful = f.File
		}
	}
	for _, d := range out.Decks {
		if d.Faults > 0 {
			rows = append(rows, []span{plain(d.File), plain(say.Count(d.Faults, "layout fault") + a.here(": tieout layout "+say.Quote(d.File)))})
		}
	}
	if len(rows) > 0 {
		a.out.heading(bold("Files"))
		a.out.table(rows)
	}
	if len(out.FalseClaims) > 0 {
		a.out.heading(bold("False claims"))
	}
	for _, fault := range out.FalseClaims {
		a.out.line(plain("  " + fault))
	}
	if doubtful != "" {
		a.next("To see a file's evidence", "evidence "+say.Quote(doubtful))
	}
}
