package ops

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/tieout/tieout/internal/room"
	"github.com/tieout/tieout/internal/store"
)

// elsewhere stands for the project of sub-agents that start outside any. One of those is listed in each project where it writes.
const elsewhere = ""

// noteSubagent records what a host says of a sub-agent: as it starts, as it stops, or in the result of the tool that ran it.
func noteSubagent(ctx context.Context, c *hookCall) error {
	told := c.Subagent
	switch c.Moment {
	case AfterTool:
		told = c.Tool.Started
	case SubagentStop:
		told.Status = cmp.Or(told.Status, room.Completed)
	default:
	}
	if told.ID == "" {
		return nil
	}
	news := room.Member{
		ID: told.ID, Host: c.Host, Parent: c.Conversation, Task: told.Task,
		Role: told.Role, Goal: told.Goal, Status: told.Status, Summary: told.Summary, Seconds: told.Duration.Seconds(),
	}
	return c.changeCrew(ctx, func(tx store.Tx, here string) error {
		project, body, err := tx.FindRoomEntry(store.RoomCrew, news.ID)
		if err != nil {
			return err
		}
		known, found := decodeEntry[room.Member](body)
		if !found && c.Moment == SubagentStop {
			return nil // Claude Code also reports the end of helpers of its own, which it never announced
		}
		if !found {
			project = here
		}
		return putRoomEntry(tx, project, store.RoomCrew, news.ID, known.Learn(news, now()), room.MaxCrew)
	})
}

// endCrew stops calling a conversation's sub-agents running once it has ended.
func endCrew(ctx context.Context, c *hookCall) error {
	return c.changeCrew(ctx, func(tx store.Tx, here string) error {
		var failures []error
		for _, project := range slices.Compact([]string{here, elsewhere}) {
			crew, err := roomEntries[room.Member](tx, project, store.RoomCrew)
			failures = append(failures, err)
			for _, m := range crew {
				if m.Parent == c.Conversation && m.Status == room.Running {
					m.Status = room.Unknown
					failures = append(failures, putRoomEntry(tx, project, store.RoomCrew, m.ID, m, room.MaxCrew))
				}
			}
		}
		return errors.Join(failures...)
	})
}

// changeCrew gives change the id of the event's project. Where no project was ever registered it does nothing.
func (c *hookCall) changeCrew(ctx context.Context, change func(tx store.Tx, here string) error) error {
	home, err := c.session.home()
	if err != nil || !hasState(home) {
		return err
	}
	w, errProject := c.unlocked(ctx, projectAt(c.folder()))
	st, errStore := c.store(ctx)
	if err := cmp.Or(errProject, errStore); err != nil {
		return err
	}
	here := elsewhere
	if w != nil {
		here = w.ID
	}
	return st.Update(ctx, func(tx store.Tx) error { return change(tx, here) })
}

// crew returns the project's sub-agents, and how many of those at its start were started in it. The rest may have written in it.
func (w *workspace) crew() (members []room.Member, own int, err error) {
	here, errHere := roomEntries[room.Member](w.store.Tx, w.ID, store.RoomCrew)
	others, errOthers := roomEntries[room.Member](w.store.Tx, elsewhere, store.RoomCrew)
	return slices.Concat(here, others), len(here), errors.Join(errHere, errOthers)
}

// crewWithFiles returns the sub-agents that worked in the project, newest first.
func (w *workspace) crewWithFiles() ([]room.Member, error) {
	members, own, err := w.crew()
	if err != nil || len(members) == 0 {
		return nil, err
	}
	changes, err := w.watchedChanges()
	var crew []room.Member
	for i, m := range members {
		if m.Files = m.Wrote(changes); i < own || m.Files != nil {
			crew = append(crew, m.AsOf(now()))
		}
	}
	slices.SortStableFunc(crew, func(a, b room.Member) int { return b.Started.Compare(a.Started) })
	return crew, err
}
