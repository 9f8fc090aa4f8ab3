package cli

import (
	"encoding/json"
	"io"

	"github.com/spf13/cobra"

	"github.com/tieout/tieout/internal/approval"
	"github.com/tieout/tieout/internal/chat"
	"github.com/tieout/tieout/internal/mcp"
	"github.com/tieout/tieout/internal/ops"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/sandbox"
	"github.com/tieout/tieout/internal/tools"
)

// agentSession is an agent that comes through a channel.
func (a *app) agentSession(channel string) ops.Session {
	return ops.Session{Home: a.home, Dir: a.dir, Role: ops.Agent, Bounds: a.bounds, Caller: approval.Decider{Name: ops.AgentName(channel), Channel: channel}}
}

func (a *app) mcp() *cobra.Command {
	var readOnly bool
	c := &cobra.Command{
		Use: "mcp", Short: "Serve the agent tools over MCP, on standard input and output", Args: takes(0, 0),
		Example: "  tieout mcp\n  tieout -C board-pack mcp --read-only",
		RunE: func(c *cobra.Command, _ []string) error {
			s := a.agentSession("mcp")
			if readOnly {
				s.Role = ops.Reader
			}
			call := mcp.CallHere
			if sandbox.Inside() {
				call = callThroughBroker
			}
			if err := mcp.Serve(c.Context(), s, call, c.InOrStdin(), a.stdout); err != nil {
				return problem.From(err)
			}
			return nil
		},
	}
	c.Flags().BoolVar(&readOnly, "read-only", false, "offer only the tools that read, for an agent that checks")
	return c
}

// agent is how the Hermes plugin reaches the tools and slash commands.
func (a *app) agent() *cobra.Command {
	call := &cobra.Command{
		Use: "call TOOL", Short: "Call one tool, with its arguments as JSON on standard input", Args: takes(1, 1),
		RunE: func(c *cobra.Command, args []string) error {
			arguments, err := readInput(c)
			var tool tools.Tool
			if err == nil {
				tool, err = tools.Named(args[0])
			}
			if err != nil {
				return a.writeJSON(json.RawMessage(tools.Failure(err)))
			}
			result, _ := tool.Call(c.Context(), a.agentSession(tools.Hermes), arguments) // a refusal is a result like any other
			return a.writeJSON(json.RawMessage(result))
		},
	}
	command := &cobra.Command{
		Use: "command NAME", Short: `Run one slash command, with {"text"} on standard input`, Args: takes(1, 1),
		RunE: func(c *cobra.Command, args []string) error {
			message, err := readMessage(c)
			if err != nil {
				return err
			}
			return a.writeJSON(chat.Reply{Text: tools.RunCommand(c.Context(), a.agentSession(tools.Hermes), args[0], message.Text)})
		},
	}
	c := family("agent", "What the Hermes plugin runs for an agent", call, command, a.mcpCall())
	c.Hidden = true
	return c
}

// relay is how the Hermes plugin passes on /tieout-approve. It is apart from agent, so that a guard can close it to agents by name.
func (a *app) relay() *cobra.Command {
	return &cobra.Command{
		Use: "relay NAME", Short: "Run a slash command that may carry a decision", Args: takes(1, 1), Hidden: true,
		RunE: func(c *cobra.Command, args []string) error {
			message, err := readMessage(c)
			if err != nil {
				return err
			}
			// As for approve, a signal must not stop the process between two files.
			ctx, stop := untilSignalled(c.Context())
			defer stop()
			return a.writeJSON(chat.Answer(ctx, ops.Session{Home: a.home, Dir: a.dir}, args[0], message))
		},
	}
}

func readInput(c *cobra.Command) ([]byte, error) {
	const most = 8 << 20
	data, err := io.ReadAll(io.LimitReader(c.InOrStdin(), most+1))
	switch {
	case err != nil:
		return nil, problem.From(err)
	case len(data) > most:
		return nil, problem.New("too_large", "the input is over %d MB", most>>20).WithHint("send less at a time")
	}
	return data, nil
}

func readMessage(c *cobra.Command) (message chat.Message, err error) {
	data, err := readInput(c)
	if err == nil && json.Unmarshal(data, &message) != nil {
		err = problem.New("bad_input", "standard input is not a chat message in JSON").WithHint("this command is for the Hermes plugin")
	}
	return message, err
}
