package cli

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/tieout/tieout/internal/ops"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/sandbox"
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/tools"
)

// exitError ends a command with the status of another, which has already had its say.
type exitError struct{ status int }

func (exitError) Error() string { return "the command has ended" }

func (a *app) runInSandbox() *cobra.Command {
	var in ops.SandboxInput
	c := &cobra.Command{
		Use:   "run [--work DIR]... -- COMMAND...",
		Short: "Run an agent in a sandbox, able to write only in its work folders",
		Long: `Runs an agent where the operating system refuses every write outside the work
folders, a private /tmp and the agent's own data. tieout's tools and hooks go on
working, as the agent and in this project only. It needs Linux and bubblewrap.`,
		Example: "  tieout run --work drafts -- hermes\n  tieout run --work . -- claude",
		Args:    takes(1, -1),
		RunE: func(c *cobra.Command, args []string) error {
			if in.Command = args; in.Agent != "" && !slices.Contains(sandbox.Agents(), in.Agent) {
				return usage("--agent takes one of: %s", strings.Join(sandbox.Agents(), ", "))
			}
			s, stop := a.session()
			stop = sync.OnceFunc(stop)
			defer stop()
			status, err := ops.RunSandboxed(c.Context(), s, in, func(plan *sandbox.Plan) {
				stop()
				a.showPlan(plan)
			})
			if err != nil {
				return problem.From(err)
			}
			return exitError{status}
		},
	}
	c.Flags().SetInterspersed(false)
	c.Flags().StringArrayVar(&in.Work, "work", nil, "let the agent write in `DIR`, which must hold no managed file")
	c.Flags().StringArrayVar(&in.Read, "read", nil, "show `DIR`, read-only, although it is under /tmp or /run")
	c.Flags().StringVar(&in.Agent, "agent", "", "keep the data of `AGENT` ("+strings.Join(sandbox.Agents(), ", ")+"), if the command has another name")
	_, _ = c.MarkFlagDirname("work"), c.MarkFlagDirname("read") // fails only for a flag that does not exist
	return c
}

// showPlan keeps standard output for the command, and is brief where nobody is watching.
func (a *app) showPlan(plan *sandbox.Plan) {
	p := newPrinter(a.stderr)
	if isTerminal(a.stderr) {
		writable := append(slices.Clone(plan.Work), "a private /tmp")
		if plan.Agent != "" {
			writable = append(writable, "the data of "+plan.Agent)
		}
		p.line(green("tieout: "), plain("sandbox for "+plan.Project))
		p.table([][]span{{dim("Can write"), plain(strings.Join(writable, ", "))}})
		if len(plan.Pinned) > 0 {
			p.table([][]span{{dim("Read-only"), plain(say.Count(len(plan.Pinned), "protected path") + " within that, and everything else")}})
		}
	}
	for _, warning := range plan.Warnings {
		p.line(yellow("tieout: "), plain(warning))
	}
	_ = p.flush() // the command can do without it
}

// crossSandbox handles the ways in which tieout starts itself for a sandbox, and
// passes a command that is typed inside one to the broker. It returns the
// arguments that are left to be run here, or an error that ends the program.
func (a *app) crossSandbox(root *cobra.Command, args []string) ([]string, error) {
	name := func() string {
		command, _, _ := root.Find(args) // what cannot be found is reported when it is run
		return command.Name()
	}
	switch {
	case len(args) > 1 && args[0] == sandbox.EnterArgument:
		return nil, sandbox.Enter(args[1], args[2:])
	case len(args) > 1 && args[0] == sandbox.AnswerArgument:
		if err := json.Unmarshal([]byte(args[1]), &a.bounds); err != nil || a.bounds == nil {
			return nil, usage("%s is only for tieout run to use", sandbox.AnswerArgument)
		}
		args, a.home = args[2:], a.bounds.StateName
		a.keyboard, a.terminal = nil, nil // whoever types here is not the owner
		// These ask no operation for leave. They would fail anyway, since only a session with the bounds finds the state.
		if slices.Contains([]string{"relay", "setup", "serve", "demo", "mcp"}, name()) {
			a.json = slices.Contains(args, "--json")
			return nil, problem.New("not_allowed", "the broker of an agent's sandbox does not run %s", name()).WithHint("ask the owner to run it")
		}
	case sandbox.Inside() && name() != "mcp":
		status, err := sandbox.Ask(context.Background(), args, os.Stdin, os.Stdout, os.Stderr)
		return nil, cmp.Or(err, error(exitError{status}))
	}
	return args, nil
}

// mcpCall is the broker's end of callThroughBroker.
func (a *app) mcpCall() *cobra.Command {
	return &cobra.Command{
		Use: "mcp-call TOOL", Short: "Call one tool for an MCP server in a sandbox", Args: takes(1, 1),
		RunE: func(c *cobra.Command, args []string) error {
			tool, errTool := tools.Named(args[0])
			arguments, err := readInput(c)
			if err = cmp.Or(errTool, err); err != nil {
				return err
			}
			result, ok := tool.Call(c.Context(), a.agentSession("mcp"), arguments)
			if err = a.writeJSON(json.RawMessage(result)); err == nil && !ok {
				err = exitError{exitFailed}
			}
			return err
		},
	}
}

// callThroughBroker runs a tool for an MCP server inside a sandbox. The server itself
// stays inside, so that no process which can open the state outlives one call.
func callThroughBroker(ctx context.Context, tool tools.Tool, caller ops.Session, arguments []byte) (result []byte, ok bool) {
	input, toInput, errInput := os.Pipe()
	fromOutput, output, errOutput := os.Pipe()
	if err := errors.Join(errInput, errOutput); err != nil {
		return tools.Failure(err), false
	}
	var copying sync.WaitGroup
	copying.Go(func() {
		_, _ = toInput.Write(arguments) // a tool that did not get them says so
		_ = toInput.Close()
	})
	copying.Go(func() {
		result, _ = io.ReadAll(fromOutput) // a pipe of our own
		_ = fromOutput.Close()
	})
	status, err := sandbox.Ask(ctx, []string{"--json", "-C", caller.Dir, "agent", "mcp-call", tool.Name}, input, output, os.Stderr)
	_, _ = input.Close(), output.Close()
	if copying.Wait(); err == nil && len(result) == 0 {
		err = problem.New("no_broker", "the sandbox's broker gave no result").WithHint("ask the owner to look at this server's log")
	}
	if err != nil {
		return tools.Failure(err), false
	}
	return bytes.TrimSpace(result), status == exitDone
}
