// Package cli is the command line. Each command parses its arguments, calls an
// operation and prints the result, as JSON or for a person. It decides nothing.
package cli

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/signal"
	"os/user"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/tieout/tieout/internal/approval"
	"github.com/tieout/tieout/internal/desktop"
	"github.com/tieout/tieout/internal/ops"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/sandbox"
	"github.com/tieout/tieout/internal/say"
)

// The exit statuses of the contract.
const (
	exitDone   = 0
	exitFailed = 1
	exitUsage  = 2
	exitFound  = 3
)

// errFound ends a command whose check ran and found something.
var errFound = errors.New("the check found something")

// app is one run of the program.
type app struct {
	// out is for people. Under --json it goes to standard error, where only a
	// question to the owner is ever printed.
	out            *printer
	stdout, stderr io.Writer
	// keyboard is nil if there is nobody to ask.
	keyboard *bufio.Reader
	terminal *os.File
	// doubleClicked says that a file manager started the program.
	doubleClicked bool

	// home is "" for the usual one.
	dir, home      string
	json, yes      bool
	passphraseFile string
	secrets        ops.Secrets
	// asShowYourWork tells a failure as that program's commands did.
	asShowYourWork bool
	// bounds is set in a process that answers for a sandbox's broker.
	bounds *sandbox.Bounds
	// onlyHook spares a hook, which runs twice for each tool call, the making of every other command.
	onlyHook bool
}

// Run runs the program and returns its exit status.
func Run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	args = takeVariables(args)
	a := &app{out: newPrinter(stdout), stdout: stdout, stderr: stderr, onlyHook: len(args) > 0 && args[0] == "hook"}
	if isTerminal(stdin) {
		a.keyboard = bufio.NewReader(stdin)
		a.terminal, _ = stdin.(*os.File)
	}
	if a.doubleClicked = len(args) == 0 && desktop.DoubleClicked(); a.doubleClicked {
		args = []string{"serve"}
	}
	root := a.root()
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	command := root
	args, err := a.crossSandbox(root, args)
	if err == nil {
		root.SetArgs(keepNegativeValues(args))
		command, err = root.ExecuteContextC(context.Background())
	}
	if errFlush := a.out.flush(); err == nil && errFlush != nil {
		err = problem.From(errFlush)
	}
	if passed, ok := errors.AsType[exitError](err); ok {
		return passed.status
	}
	switch {
	case err == nil:
		return exitDone
	case errors.Is(err, errFound):
		return exitFound
	case problem.Code(err) == "":
		// Operations always fail with a problem, so this one is cobra's, and --json may not have been parsed.
		a.json = a.json || slices.Contains(args, "--json")
		err = misuse(err)
	}
	failure := problem.From(err)
	status := exitFailed
	if failure.Code == "usage" {
		if status = exitUsage; failure.Hint != "" {
			failure = failure.WithHint("%s; or see: %s --help", failure.Hint, command.CommandPath())
		} else {
			failure = failure.WithHint("see: %s --help", command.CommandPath())
		}
	}
	a.report(failure)
	return status
}

func usage(format string, args ...any) error { return problem.New("usage", format, args...) }

// misuse puts cobra's complaint, and the commands that it lists under it, on one line.
func misuse(err error) error {
	complaint, offered, found := strings.Cut(err.Error(), "Did you mean this?")
	complaint = strings.Join(strings.Fields(complaint), " ")
	if found {
		complaint += "; did you mean " + strings.Join(strings.Fields(offered), " or ") + "?"
	}
	return usage("%s", complaint)
}

// keepNegativeValues lets "what-if B2 -3.5" through the flag parser, by writing
// the value with a true minus sign.
func keepNegativeValues(args []string) []string {
	args = append([]string{}, args...) // cobra takes nil to mean os.Args
	for i := slices.Index(args, "what-if"); i >= 0 && i < len(args); i++ {
		if rest, ok := strings.CutPrefix(args[i], "-"); ok && strings.IndexAny(rest, "0123456789.$£€") == 0 {
			args[i] = "−" + rest
		}
	}
	return args
}

func (a *app) report(failure *problem.Error) {
	if a.json {
		_ = a.writeJSON(map[string]any{"error": failure}) // there is nowhere left to say that it failed
		return
	}
	p, program := newPrinter(a.stderr), "tieout: "
	if a.asShowYourWork {
		p, program = a.out, "show-your-work: "
	}
	// A failure may list its causes, or its ways out, on indented lines.
	list := func(label span, text string) {
		const most = 120
		items := strings.Split(text, "\n  ")
		if len(items) > most {
			items = append(items[:most:most], "… and more, which --json lists")
		}
		for _, item := range items {
			p.line(label, plain(item))
			label = plain("  ")
		}
	}
	list(red(program), failure.Message)
	if failure.Hint != "" {
		list(dim("hint: "), a.here(failure.Hint))
	}
	_ = p.flush()
}

func (a *app) writeJSON(value any) error {
	var err error
	if stream, ok := value.(interface{ WriteJSON(io.Writer) error }); ok {
		err = stream.WriteJSON(a.stdout)
	} else {
		encoder := json.NewEncoder(a.stdout)
		encoder.SetEscapeHTML(false)
		err = encoder.Encode(value)
	}
	if err != nil {
		return problem.From(err)
	}
	return nil
}

// session is the owner at this machine. Its progress ends with stop.
func (a *app) session() (s *ops.Session, stop func()) {
	s = &ops.Session{Home: a.home, Dir: a.dir, Role: ops.Owner, Secrets: a.secrets, Caller: approval.Decider{Name: userName(), Channel: "cli", Assurance: approval.Local}}
	if a.bounds != nil {
		s = new(a.agentSession("sandbox"))
	}
	if a.json {
		return s, func() {}
	}
	_ = a.out.flush() // a failure to write shows at the last flush
	s.Progress, stop = showProgress(a.stderr)
	return s, stop
}

// untilSignalled turns the signals that would end the process into the end of a context.
func untilSignalled(ctx context.Context) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
}

func userName() string {
	if current, err := user.Current(); err == nil {
		return current.Username
	}
	return os.Getenv("USER")
}

// call runs an operation.
func call[In, Out any](ctx context.Context, a *app, op ops.Op[In, Out], in In) (Out, error) {
	s, stop := a.session()
	defer stop()
	return op.Call(ctx, s, in)
}

// run runs an operation and prints its result.
func run[In, Out any](ctx context.Context, a *app, op ops.Op[In, Out], in In, show func(Out)) error {
	out, err := call(ctx, a, op, in)
	if err != nil {
		return err
	}
	return emit(a, out, show)
}

// runCheck is run for an operation that may find something, which ends the command with exitFound.
func runCheck[In, Out any](ctx context.Context, a *app, op ops.Op[In, Out], in In, show func(Out), passes func(Out) bool) error {
	out, err := call(ctx, a, op, in)
	if err == nil {
		err = emit(a, out, show)
	}
	if err == nil && !passes(out) {
		return errFound
	}
	return err
}

func emit[Out any](a *app, out Out, show func(Out)) error {
	if a.json {
		return a.writeJSON(out)
	}
	show(out)
	return nil
}

// here makes the commands that a text suggests work from where the user stands.
func (a *app) here(text string) string {
	if a.dir == "" {
		return text
	}
	prefix := "tieout -C " + say.Quote(a.dir) + " "
	if rest, ok := strings.CutPrefix(text, "tieout "); ok && !strings.HasPrefix(rest, "-C ") {
		text = prefix + rest
	}
	return strings.ReplaceAll(text, ": tieout ", ": "+prefix)
}

// next ends the output with a command to paste, and why.
func (a *app) next(why, command string) {
	a.out.line()
	a.out.line(dim(why + ":"))
	a.out.line(plain("  "), bold(a.here("tieout "+command)))
}

func (a *app) root() *cobra.Command {
	cobra.EnableCommandSorting = false
	cobra.MousetrapHelpText = "" // or cobra would turn a double-click away on Windows
	root := &cobra.Command{
		Use:   "tieout",
		Short: "Tie every figure in a report or deck to its cell, and keep it in step",
		Long: `tieout ties every figure in your Word and PowerPoint files to the Excel cell
that it came from. When the workbook changes it shows each place that is
reached, and writes only what you approve.`,
		Example: `  tieout demo               try it on a sample
  tieout serve              work in your browser
  tieout link               in a folder with a workbook and documents
  tieout changes            after the workbook has changed
  tieout prepare            stage those changes
  tieout approve RELEASE    write them`,
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRun: func(*cobra.Command, []string) {
			if a.json {
				a.out = newPrinter(a.stderr)
			}
		},
	}
	root.PersistentFlags().StringVarP(&a.dir, "directory", "C", "", "run as if started in `DIR`")
	root.PersistentFlags().BoolVar(&a.json, "json", false, "print one JSON object, for scripts")
	_ = root.MarkPersistentFlagDirname("directory") // fails only for a flag that does not exist
	if a.onlyHook {
		root.AddCommand(a.hook())
		return root
	}

	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, c := range commands {
			c.GroupID = title
			root.AddCommand(c)
		}
	}
	group("The main loop", a.demo(), a.serve(), a.link(), a.check(), a.changes(), a.prepare(), a.roll(), a.create(), a.approve())
	group("Releases", a.inbox(), a.releases(), a.show(), a.reject(), a.restore(), a.edit(), a.pages(), a.watch())
	group("Settle links", slices.Concat([]*cobra.Command{a.questions(), a.answer(), a.held(), a.tie()}, a.rulings(),
		[]*cobra.Command{a.dismiss(), a.mark(), a.source(), a.links(), a.recipe()})...)
	group("Signatures and records", a.owner(), a.log(), a.record(), a.verify(), a.verifier())
	group("Requirements", a.board(), a.syw())
	group("Agents", a.setup(), a.desk(), a.runInSandbox(), a.mcp(), a.agent(), a.relay())
	group("The Room", a.room(), a.made())
	group("Guard", a.rules(), a.beforeImages(), a.hook())
	group("Check an agent's work", a.evidence(), a.score())
	group("Look", a.figures(), a.why(), a.whereUsed(), a.whatIf(), a.text(), a.cells(), a.layout())
	group("About tieout", a.doctor(), a.storage(), a.version())
	root.SetHelpCommandGroupID("About tieout")
	root.SetCompletionCommandGroupID("About tieout")
	root.Version = ops.VersionNumber
	return root
}

// takes accepts between least and most arguments; a negative most is any number.
func takes(least, most int) cobra.PositionalArgs {
	return func(c *cobra.Command, args []string) error {
		if len(args) < least || most >= 0 && len(args) > most {
			return usage("it is used as: %s", strings.TrimSuffix(c.UseLine(), " [flags]"))
		}
		return nil
	}
}

// family is a command that only holds others.
func family(use, short string, members ...*cobra.Command) *cobra.Command {
	c := &cobra.Command{Use: use, Short: short, Args: cobra.ArbitraryArgs, RunE: func(c *cobra.Command, _ []string) error {
		var names []string
		for _, member := range members {
			names = append(names, member.Name())
		}
		return usage("%s needs one of: %s", c.CommandPath(), strings.Join(names, ", "))
	}}
	c.AddCommand(members...)
	return c
}
