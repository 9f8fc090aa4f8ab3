package cli

import (
	"cmp"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tieout/tieout/internal/ops"
	"github.com/tieout/tieout/internal/room"
	"github.com/tieout/tieout/internal/say"
)

func (a *app) room() *cobra.Command {
	view := func(use, short string, show func(ops.RoomView)) *cobra.Command {
		return &cobra.Command{
			Use: use, Short: short, Args: takes(0, 0), Example: strings.TrimSuffix("  tieout room "+use, " room"),
			RunE: func(c *cobra.Command, _ []string) error { return run(c.Context(), a, ops.ShowRoom, ops.None{}, show) },
		}
	}
	c := view("room", "Show what agents are told in this project: instructions, memory and sources", a.showRoom)
	c.Long = `The Room is what you and your agents share in a project. An agent is given, each
turn, the instructions that you authorised, the memory that you approved, and
the sources. None of it can change who approves.`
	c.AddCommand(
		view("briefing", "Print exactly what the model is given each turn", a.showBriefing),
		view("crew", "List the sub-agents, and what each wrote", a.showCrew),
		view("log", "List what was done in the Room, and by whom", a.showRoomActivity),
	)
	c.AddCommand(a.roomMemory()...)
	c.AddCommand(a.roomSources()...)
	file := func(args []string) ops.OneFile { return ops.OneFile{File: args[0]} }
	c.AddCommand(
		deciding(a, &cobra.Command{
			Use: "authorise FILE", Short: "Read a file of instructions, and let the agent be shown that exact text",
			Example: "  tieout room authorise tieout.md", Args: takes(1, 1), ValidArgs: room.InstructionFiles(), SuggestFor: []string{"authorize"},
		}, ops.AuthoriseInstructions, file),
		deciding(a, &cobra.Command{
			Use: "withdraw FILE", Short: "Stop showing a file of instructions to the agent",
			Example: "  tieout room withdraw AGENTS.md", Args: takes(1, 1), ValidArgs: room.InstructionFiles(),
		}, ops.WithdrawInstructions, file),
	)
	return c
}

func roomItem(args []string) ops.RoomItem { return ops.RoomItem{ID: args[0]} }

func (a *app) roomMemory() []*cobra.Command {
	var kind, origin string
	remember := deciding(a, &cobra.Command{
		Use: "remember TEXT", Short: "Give the agent something to remember",
		Example: `  tieout room remember "The financial year ends on 30 June"`, Args: takes(1, 1),
	}, ops.Remember, func(args []string) ops.MemoryInput {
		return ops.MemoryInput{Text: args[0], Kind: room.MemoryKind(kind), Origin: cmp.Or(origin, "the owner")}
	})
	remember.Flags().StringVar(&origin, "origin", "", "where it was learned")
	reword := deciding(a, &cobra.Command{
		Use: "reword MEMORY TEXT", Short: "Change the words of a memory, or approve a proposed one in other words",
		Example: `  tieout room reword m-52c0e9a1f3 "The financial year ends on 31 March"`, Args: takes(2, 2),
	}, ops.RewordMemory, func(args []string) ops.Rewording {
		return ops.Rewording{ID: args[0], Text: args[1], Kind: room.MemoryKind(kind)}
	})
	for _, c := range []*cobra.Command{remember, reword} {
		c.Flags().StringVar(&kind, "kind", "", "fact, preference or correction")
	}
	return []*cobra.Command{remember, reword, deciding(a, &cobra.Command{
		Use: "retire MEMORY", Short: "Stop giving a memory to the agent", Example: "  tieout room retire m-52c0e9a1f3", Args: takes(1, 1),
	}, ops.RetireMemory, roomItem)}
}

func (a *app) roomSources() []*cobra.Command {
	var label string
	var note bool
	add := deciding(a, &cobra.Command{
		Use: "add SOURCE", Short: "Add a file, folder, link or note to the sources", Args: takes(1, 1),
		Example: "  tieout room add model.xlsx --label \"Management accounts\"\n  tieout room add https://example.com/rates\n  tieout room add --note \"Q3 excludes the Leeds site\"",
	}, ops.AddSource, func(args []string) room.Reference {
		r := room.Reference{Kind: room.File, Ref: args[0], Label: label}
		if note {
			r.Kind = room.Note
		} else if strings.Contains(r.Ref, "://") {
			r.Kind = room.Link
		}
		return r
	})
	add.Flags().StringVar(&label, "label", "", "say what it is")
	add.Flags().BoolVar(&note, "note", false, "SOURCE is the text of a note")
	return []*cobra.Command{
		add,
		deciding(a, &cobra.Command{
			Use: "confirm SOURCE", Short: "Mark as verified a source that an agent added", Example: "  tieout room confirm s-7c1e40b2", Args: takes(1, 1),
		}, ops.ConfirmSource, roomItem),
		deciding(a, &cobra.Command{
			Use: "remove SOURCE", Short: "Take a source off the list; no file is touched", Example: "  tieout room remove s-7c1e40b2", Args: takes(1, 1),
		}, ops.RemoveSource, roomItem),
	}
}

func (a *app) showRoom(out ops.RoomView) {
	why, next := "To give the agent something to remember", `room remember "TEXT"`
	part := func(title, none string, rows [][]span) {
		if a.out.heading(bold(title)); rows == nil {
			rows = [][]span{{dim(none)}}
		}
		a.out.table(rows)
	}
	var instructions, memories, sources, waiting [][]span
	for _, in := range out.Instructions {
		state := green("authorised")
		switch in.State {
		case room.Authorised:
		case room.Unreadable:
			state = red(in.Problem)
		default:
			state, why, next = yellow("not authorised"), "To read it and let the agent be shown it", "room authorise "+in.File
			if in.State == room.Edited {
				state = yellow("edited since it was authorised, so not shown")
			}
		}
		instructions = append(instructions, []span{plain(in.File), state})
	}
	part("Instructions", "none of "+say.List(room.InstructionFiles())+" is in the project's folder", instructions)
	for _, m := range out.Memories {
		if m.InUse() {
			memories = append(memories, []span{dim(m.ID), plain(string(m.Kind)), plain(m.Text)})
		} else {
			memories = append(memories, []span{dim(m.ID), dim("retired"), dim(m.Text)})
		}
		for _, earlier := range m.Earlier {
			memories = append(memories, under(2, dim("was: "+earlier.Text)))
		}
	}
	part("Memory", "nothing yet", memories)
	for _, s := range out.Sources {
		state := green("verified")
		if s.Missing {
			state = red("missing")
		} else if !s.Verified {
			state = yellow("unverified")
		}
		sources = append(sources, []span{dim(s.ID), plain(string(s.Kind)), state, plain(s.Ref)},
			under(3, dim(strings.TrimPrefix(s.Label+"; added by "+s.AddedBy, "; "))))
	}
	part("Sources", "none yet", sources)
	for _, p := range out.Waiting {
		waiting = append(waiting, []span{bold(p.ID), dim(p.By), plain(p.Summary)})
		why, next = "To read and decide", "approve "+p.ID
	}
	if waiting != nil {
		part("Waiting for you", "", waiting)
	}
	if out.Withheld != nil {
		a.out.heading(red("The agent is given none of this: " + out.Withheld.Message))
		why, next = "To review that", "log review"
	}
	a.next(why, next)
}

func (a *app) showBriefing(out ops.RoomView) {
	for line := range strings.SplitSeq(cmp.Or(out.Briefing, "The model is given nothing."), "\n") {
		a.out.line(plain(line))
	}
	a.next("To see the whole Room", "room")
}

func (a *app) showCrew(out ops.RoomView) {
	if len(out.Crew) == 0 {
		a.out.line(plain("No sub-agent has worked in this project."))
	}
	for _, m := range out.Crew {
		timing := "  " + when(m.Started)
		if m.Seconds > 0 {
			timing += ", " + time.Duration(m.Seconds*float64(time.Second)).Round(time.Second).String()
		}
		a.out.heading(bold(cmp.Or(m.Role, "sub-agent")+"  "), plain(m.Status), dim(timing))
		var rows [][]span
		for _, said := range [][2]string{{"goal", m.Goal}, {"it says", m.Summary}} {
			if said[1] != "" {
				rows = append(rows, []span{dim(said[0]), plain(said[1])})
			}
		}
		for _, f := range m.Files {
			words := f.File
			if f.PutBack {
				words += " (put back)"
			} else if f.Uncertain {
				words += " (or another call that ran meanwhile did)"
			}
			rows = append(rows, []span{dim(f.Change), plain(words)})
		}
		a.out.table(rows)
	}
	a.next("To review what agents made", "made")
}

func (a *app) showRoomActivity(out ops.RoomView) {
	var rows [][]span
	for _, act := range out.Activity {
		rows = append(rows, []span{dim(when(act.At)), plain(act.By), bold(act.Action), plain(act.What)})
		if act.Doubt != "" {
			rows = append(rows, under(3, red("not believed: it "+act.Doubt)))
		}
	}
	if a.out.table(rows); rows == nil {
		a.out.line(plain("Nothing has been done in the Room yet."))
	}
	a.next("To see every decision, with its signature", "log")
}
