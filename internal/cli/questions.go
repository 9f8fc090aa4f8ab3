package cli

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tieout/tieout/internal/ops"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/say"
)

func (a *app) questions() *cobra.Command {
	return &cobra.Command{
		Use:     "questions",
		Short:   "List what linking was not sure of",
		Example: "  tieout questions",
		Args:    takes(0, 0),
		RunE: func(c *cobra.Command, _ []string) error {
			return run(c.Context(), a, ops.Questions, ops.None{}, func(out ops.QuestionList) {
				if len(out.Questions) == 0 {
					a.out.line(plain("There is no open question."))
					a.next("See whether anything is out of step", "changes")
					return
				}
				a.out.line(bold(say.Count(len(out.Questions), "question") + "."))
				for _, q := range out.Questions {
					a.showQuestion(q)
				}
				a.next("Answer them one by one (or name your answers: "+out.Questions[0].ID+"=1)", "answer")
			})
		},
	}
}

func (a *app) showQuestion(q ops.Question) {
	a.out.line()
	a.out.write(bold(q.ID), plain("  "))
	a.out.wrapped(len(q.ID)+2, plain(q.Why))
	var rows [][]span
	for _, f := range q.Examples {
		rows = append(rows, []span{bold(f.Text), plain(f.File + ", " + f.Where)})
		if f.Sentence != "" {
			rows = append(rows, under(2, quoted(f.Sentence)))
		}
	}
	if more := len(q.Figures) - len(q.Examples); more > 0 {
		rows = append(rows, under(2, dim("and "+say.Count(more, "more figure"))))
	}
	for i, option := range q.Options {
		rows = append(rows, []span{yellow(strconv.Itoa(i+1) + ")"), plain(option.Label)})
		if len(option.Cells) == 1 && !strings.Contains(option.Label, option.Cells[0].Cell) {
			rows = append(rows, under(2, dim(option.Cells[0].String())))
		}
	}
	if len(q.Figures) > 0 {
		rows = append(rows, []span{yellow("0)"), plain("no source")})
	}
	a.out.table(rows)
}

func (a *app) answer() *cobra.Command {
	return a.ownerCommand(&cobra.Command{
		Use:   "answer [QUESTION[=OPTION]...]",
		Short: "Answer questions, one by one or in a batch",
		Long: `Without options it goes through the open questions, or the named ones, and asks.
OPTION is a number from tieout questions; 0 or "none" says that none is right.
To choose a cell that is not offered, use tieout tie.`,
		Example:           "  tieout answer\n  tieout answer q-5b20c1de 2\n  tieout answer q-5b20c1de=2 q-90aa31f7=none --yes",
		ValidArgsFunction: a.completeQuestions,
		RunE: func(c *cobra.Command, args []string) error {
			choices, err := a.choices(c.Context(), args)
			if err != nil {
				return err
			}
			return decide(c.Context(), a, ops.Answer, ops.Answers{Answers: choices})
		},
	})
}

// pairs reads "a=1 b=2", or just "a 1".
func pairs(args []string) (all [][2]string, ok bool) {
	if len(args) == 2 && !strings.Contains(args[0], "=") {
		return [][2]string{{args[0], args[1]}}, true
	}
	for _, arg := range args {
		left, right, found := strings.Cut(arg, "=")
		if !found {
			return nil, false
		}
		all = append(all, [2]string{left, right})
	}
	return all, true
}

func optionNumber(text string) (int, bool) {
	if text == "none" {
		return 0, true
	}
	n, err := strconv.Atoi(text)
	return n, err == nil
}

func (a *app) choices(ctx context.Context, args []string) ([]ops.Choice, error) {
	onlyQuestions := !slices.ContainsFunc(args, func(arg string) bool { return !strings.HasPrefix(arg, "q-") || strings.Contains(arg, "=") })
	if onlyQuestions && a.keyboard != nil {
		return a.askQuestions(ctx, args)
	}
	answers, ok := pairs(args)
	if onlyQuestions || !ok {
		return nil, usage("name each answer as QUESTION=OPTION; tieout questions lists both")
	}
	choices := make([]ops.Choice, len(answers))
	for i, answer := range answers {
		choices[i].Question = answer[0]
		if choices[i].Option, ok = optionNumber(answer[1]); !ok {
			return nil, usage("%q is not the number of an option, or none", answer[1])
		}
	}
	return choices, nil
}

// askQuestions puts the open questions to the owner, or only those with these ids.
func (a *app) askQuestions(ctx context.Context, ids []string) ([]ops.Choice, error) {
	open, err := call(ctx, a, ops.Questions, ops.None{})
	if err != nil {
		return nil, err
	}
	questions := slices.DeleteFunc(open.Questions, func(q ops.Question) bool { return len(ids) > 0 && !slices.Contains(ids, q.ID) })
	if len(questions) < len(ids) {
		return nil, problem.New("not_found", "not all of those questions are open").WithHint("list the open ones with: tieout questions")
	}
	var choices []ops.Choice
	for i, q := range questions {
		a.showQuestion(q)
		for {
			typed, ok := a.ask(fmt.Sprintf("(%d of %d) Its number, Enter to skip, or q to stop:", i+1, len(questions)))
			if !ok || typed == "q" {
				a.out.line()
				return choices, nil
			}
			n, isNumber := optionNumber(typed)
			valid := isNumber && n <= len(q.Options) && (n > 0 || n == 0 && len(q.Figures) > 0)
			if valid {
				choices = append(choices, ops.Choice{Question: q.ID, Option: n})
			}
			if valid || typed == "" {
				break
			}
		}
	}
	a.out.line()
	return choices, nil
}
