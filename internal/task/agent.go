package task

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/tieout/tieout/internal/artifact"
	"github.com/tieout/tieout/internal/hermes"
	"github.com/tieout/tieout/internal/ops"
	"github.com/tieout/tieout/internal/problem"
)

// Agent is the Hermes agent for which this process was started, in a Hermes that DeskRPG uses.
type Agent struct {
	homes hermes.Homes
	// board, card and run are set for a kanban worker.
	board, card string
	run         int64
}

// FindAgent returns nil unless the plugin started this process, and a server has announced itself in that Hermes.
// Hermes' stores are outside a sandbox, so there is none there.
func FindAgent(s *ops.Session) *Agent {
	// The plugin sets this, since a gateway serves many profiles from one environment.
	home := os.Getenv("TIEOUT_HERMES_HOME")
	if home == "" || s.Bounds != nil {
		return nil
	}
	homes, err := hermes.FindHomes(home)
	if _, errMarker := os.Stat(filepath.Join(homes.Root, Marker)); err != nil || errors.Is(errMarker, fs.ErrNotExist) {
		return nil
	}
	run, _ := strconv.ParseInt(os.Getenv("HERMES_KANBAN_RUN_ID"), 10, 64) // none is zero
	return &Agent{homes, os.Getenv("HERMES_KANBAN_BOARD"), os.Getenv("HERMES_KANBAN_TASK"), run}
}

func (a *Agent) origin(session string) artifact.Origin {
	o := artifact.Origin{Profile: a.homes.Own, Source: artifact.FromChat, Session: session}
	if rest, isCron := strings.CutPrefix(session, "cron_"); a.card != "" {
		o.Source, o.Board, o.Card, o.Run = artifact.FromKanban, a.board, a.card, os.Getenv("HERMES_KANBAN_RUN_ID")
	} else if isCron {
		o.Source = artifact.FromCron
		o.Job, _, _ = strings.Cut(rest, "_")
	}
	return o
}

func withStore[T any](a *Agent, use func(*artifact.Store) (T, error)) (none T, err error) {
	if a == nil {
		return none, problem.New("unavailable", "DeskRPG is not in use here")
	}
	s, err := artifact.Open(artifactSettings(a.homes))
	if err != nil {
		return none, err
	}
	defer s.Close()
	return use(s)
}

// SaveArtifact is the tool artifact_save. The agent may be nil.
func (a *Agent) SaveArtifact(r artifact.Request) (artifact.Saved, error) {
	return withStore(a, func(s *artifact.Store) (artifact.Saved, error) {
		d, err := s.Draft(r)
		if err != nil {
			return artifact.Saved{}, err
		}
		return s.Save(a.origin(os.Getenv("TIEOUT_HERMES_SESSION")), d)
	})
}

// ProposeCard is the tool propose_kanban_card. The agent may be nil.
func (a *Agent) ProposeCard(p artifact.Proposal) (string, error) {
	return withStore(a, func(s *artifact.Store) (string, error) { return s.Propose(a.homes.Own, p) })
}

func (a *Agent) capture(e ops.Event) error {
	var c artifact.Capture
	switch {
	case e.Moment == ops.AfterTool && !e.Tool.Failed:
		c = artifactSettings(a.homes).FromTool(e.Tool.Name, e.Tool.Result)
	case e.Moment == ops.FinalReply && e.CanAddFooter && e.Platform != "subagent":
		c = artifactSettings(a.homes).FromReply(e.Text)
	}
	if c.Empty() {
		return nil
	}
	_, err := withStore(a, func(s *artifact.Store) (any, error) { return nil, s.Keep(a.origin(e.Conversation), c) })
	return err
}

// withDesk opens the desk as the server has it.
func (a *Agent) withDesk(use func(*Desk) error) error {
	var m marker
	data, err := os.ReadFile(filepath.Join(a.homes.Root, Marker))
	if err = errors.Join(err, json.Unmarshal(data, &m)); err != nil {
		return err
	}
	h, err := hermes.Find(a.homes, m.Hermes)
	if err != nil {
		return err
	}
	defer h.Close()
	d, err := Open(h, m.State)
	if err != nil {
		return err
	}
	defer d.Close()
	return use(d)
}
