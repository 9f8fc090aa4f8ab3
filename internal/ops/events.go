package ops

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"github.com/tieout/tieout/internal/proof"
	"github.com/tieout/tieout/internal/store"
	"github.com/tieout/tieout/internal/tripwire"
)

// Moment is a point in an agent's work at which its host calls tieout.
type Moment string

// The moments.
const (
	SessionStart  Moment = "session_start"
	UserTurn      Moment = "user_turn"
	BeforeTool    Moment = "before_tool"
	AfterTool     Moment = "after_tool"
	FinalReply    Moment = "final_reply"
	SubagentStart Moment = "subagent_start"
	SubagentStop  Moment = "subagent_stop"
	SessionEnd    Moment = "session_end"
)

// steps returns what is done at a moment, in order. Each step lives in the
// file of its own feature.
func (m Moment) steps() []hookStep {
	return map[Moment][]hookStep{
		SessionStart: {},

		UserTurn: {
			endTurn,
			following(hearOwner),
			following(briefModel),
			following(relayComments),
		},

		BeforeTool: {
			guardTool,
			announceCall,
		},

		AfterTool: {
			checkTool,
			noteBoardUsed,
			following(gatherEvidence),
			noteSubagent,
		},

		FinalReply: {
			endTurn,
			checkTestsClaim,
			following(checkReply),
		},

		SubagentStart: {
			following(adoptSubagent),
			noteSubagent,
			following(briefModel),
		},

		SubagentStop: {
			noteSubagent,
		},

		SessionEnd: {
			endTurn,
			forgetBoardsUsed,
			endCrew,
		},
	}[m]
}

// Event is one call from an agent's host, in terms that are the same for every host.
type Event struct {
	Moment Moment
	// Host is "hermes" or "claude".
	Host string
	// Conversation is the host's id for the chat. A sub-agent of Hermes has one of its own.
	Conversation string
	// Folder is where the agent works, as far as the host knows.
	Folder string
	// Platform is where the chat takes place, if the host says: "cli", "telegram", "cron", "subagent".
	Platform string
	// Tool is set before and after a tool.
	Tool ToolCall
	// Text is the user's message or the agent's reply.
	Text string
	// FirstTurn is true if the host says that this turn opens the conversation.
	FirstTurn bool
	// CanSendBack and CanAddFooter say what the host can do with a final
	// reply. Hermes calls once for each; a reply is sent back only once.
	CanSendBack, CanAddFooter bool
	// Subagent is set when one starts or stops. In Claude Code its ID is also set on the sub-agent's tool calls.
	Subagent Subagent
}

// Subagent is an agent that another has started.
type Subagent struct {
	ID, Role, Goal, Status, Summary string
	Duration                        time.Duration
	// Task is the id under which Hermes reports the tools that the sub-agent's code calls.
	Task string
}

// ToolKind is what a tool can do to files.
type ToolKind int

// The kinds of tool. One that is not known is taken to be able to write anything.
const (
	UnknownTool ToolKind = iota
	// ReadingTool changes no file of a project.
	ReadingTool
	// OwnTool is one of tieout's.
	OwnTool
	// DelegatingTool starts sub-agents, whose tool calls are reported one by one.
	DelegatingTool
	// FileTool writes the files in Paths.
	FileTool
	// ShellTool runs Script in a POSIX shell.
	ShellTool
	// CodeTool runs Script in another language.
	CodeTool
)

// CanWrite reports whether a tool of this kind may change files by itself.
func (k ToolKind) CanWrite() bool { return k != ReadingTool && k != OwnTool && k != DelegatingTool }

// ToolCall is one use of a tool.
type ToolCall struct {
	// ID pairs the events before and after. It is "" for a tool that Hermes' execute_code calls.
	ID string
	// Name and Input are the host's own.
	Name  string
	Input json.RawMessage
	Kind  ToolKind
	// Script is the command or the code that is run.
	Script string
	// Paths are the files that a file tool writes or a reading tool reads, as the agent gave them.
	Paths []string
	// Result is what the tool returned: its text, or JSON.
	Result string
	Failed bool
	// NeverRan is true if the host says that the tool was refused.
	NeverRan bool
	// Started is the sub-agent that a delegating tool ran, where only its result says what that was asked to do.
	Started Subagent
}

// Response is what the host is to do. The zero Response lets it carry on.
type Response struct {
	// Block, if set, is why the tool must not run.
	Block string
	// Ask, if set, is a question for the user before the tool runs.
	Ask string
	// Notes are for the model: added to a tool's result, or given as context for a turn or a session.
	Notes []string
	// Alerts are for the user, after a tool, where the host can show them.
	Alerts []string
	// Footer are lines to show under the final reply.
	Footer []string
	// SendBack are reasons for the agent to go on working instead of replying.
	SendBack []string
}

// hookCall is an event while it is being handled.
type hookCall struct {
	Event
	Response
	session *Session
	// changed are the files that the tool changed. The tripwire, which is the first step after a tool, sets it.
	changed []ChangedFile
	// watched are the projects with their rules, once a step has read them.
	watched []tripwire.Watched

	opened *store.Store
}

// hookStep adds to the Response, or records something. It runs on every event
// of its moment, in any folder, so it first makes sure cheaply that it has work.
type hookStep func(context.Context, *hookCall) error

// HandleEvent runs the steps of an event's moment. One that fails does not stop
// the others, so the Response counts even when there is an error.
func HandleEvent(ctx context.Context, s *Session, e Event) (Response, error) {
	within := *s
	within.Role = min(s.Role, Agent)
	if e.Folder != "" {
		within.Dir = e.Folder
	}
	c := &hookCall{Event: e, session: &within}
	var failures []error
	for _, step := range e.Moment.steps() {
		if c.Block == "" {
			failures = append(failures, step(ctx, c))
		}
	}
	if c.opened != nil {
		_ = c.opened.Close() // all that matters was committed
	}
	if len(c.Footer) > 1 {
		c.Footer = []string{oneLine(c.Footer)}
	}
	return c.Response, errors.Join(failures...)
}

// oneLine joins what several checks have to say of a reply, each of which begins with tieout's name.
func oneLine(footer []string) string {
	line := footer[0]
	for _, more := range footer[1:] {
		more = strings.TrimPrefix(more, proof.Prefix)
		if strings.HasPrefix(more, "the ") || strings.HasPrefix(more, "that ") { // a file's name keeps its case
			more = "T" + more[1:]
		}
		line += " " + more
	}
	return line
}

// store opens the state once for all the steps of a call.
func (c *hookCall) store(ctx context.Context) (_ *store.Store, err error) {
	if c.opened == nil {
		c.opened, err = c.session.openStore(ctx)
	}
	return c.opened, err
}
