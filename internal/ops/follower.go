package ops

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/evidence"
	"github.com/tieout/tieout/internal/project"
)

// follower is an event, with what is known of its conversation.
type follower struct {
	*hookCall
	home         string
	conversation *evidence.Conversation
	journal      []evidence.Event
	// project is the one that the conversation is working in, or last was. Its ID is "" if there has been none.
	project project.Project
}

// following makes a step of a function that needs the conversation.
func following(step func(context.Context, *follower) error) hookStep {
	return func(ctx context.Context, c *hookCall) error {
		home, err := c.session.home()
		if err != nil {
			return err
		}
		f := &follower{hookCall: c, home: home, conversation: evidence.Open(home, cmp.Or(c.Conversation, c.Host+" in "+c.Folder), time.Now())}
		f.journal = f.conversation.Journal()
		for _, e := range f.journal {
			f.project = cmp.Or(e.Project, f.project)
		}
		// Research may come before the very first project is registered, and so before there is any state.
		if !hasState(home) {
			f.project = project.Project{}
		} else if p := f.findProject(ctx); p.ID != "" && p != f.project {
			f.project = p
			f.verdicts().Sweep(p, time.Now())
			if err := f.note(evidence.Event{Project: p}); err != nil {
				return err
			}
		}
		return step(ctx, f)
	}
}

func (f *follower) note(events ...evidence.Event) error {
	if len(f.journal) == 0 && len(events) > 0 {
		if err := evidence.Sweep(f.home, time.Now()); err != nil {
			return err
		}
	}
	noted, err := f.conversation.Note(events...)
	f.journal = append(f.journal, noted...)
	return err
}

// findProject returns the project that this event is in, if it is in one.
func (f *follower) findProject(ctx context.Context) project.Project {
	if len(f.changed) > 0 {
		return f.changed[0].Project
	}
	var named struct{ Project, Folder string }
	if f.Tool.Kind == OwnTool {
		_ = json.Unmarshal(f.Tool.Input, &named) // one that names neither works where the agent is
	}
	given := cmp.Or(named.Project, named.Folder)
	places := slices.Clone(f.Tool.Paths)
	if given != "" {
		places = append(places, given)
	}
	for _, place := range places {
		if p := projectAt(f.resolve(place)); p.ID != "" {
			return p
		}
	}
	if given != "" {
		_ = f.loadRules(ctx) // if the projects cannot be listed, the tool has failed too
		for _, p := range f.watched {
			if p.ID == given || project.SameName(filepath.Base(p.Root), given) {
				return project.Marked(p.Root)
			}
		}
	}
	if f.project.ID != "" && f.Moment != AfterTool && f.Moment != UserTurn {
		return f.project // a reply is about where the work was done
	}
	return projectAt(f.resolve("."))
}

func projectAt(path string) project.Project {
	root, found := project.Nearest(path)
	if !found {
		return project.Project{}
	}
	return project.Marked(root)
}

// resolve makes a path that the agent gave absolute, and follows its links.
func (f *follower) resolve(given string) string {
	if rest, found := strings.CutPrefix(filepath.ToSlash(given), "~/"); found {
		home, _ := os.UserHomeDir() // without one the file is not found
		given = filepath.Join(home, rest)
	}
	path, _ := filepath.Abs(f.session.path(given)) // nor is it without a current folder
	return disk.FollowLinks(path)
}

// started returns when the conversation was first heard of.
func (f *follower) started() time.Time {
	if len(f.journal) == 0 {
		return time.Now()
	}
	return f.journal[0].At
}

func (f *follower) hasResearched() bool {
	return slices.ContainsFunc(f.journal, func(e evidence.Event) bool { return e.Research })
}

// changesTo returns what the agent did to each file of the project, oldest first.
func (f *follower) changesTo() map[string][]evidence.Event {
	changes := map[string][]evidence.Event{}
	for _, e := range f.journal {
		if e.File != "" && e.Project == f.project {
			changes[e.File] = append(changes[e.File], e)
		}
	}
	return changes
}

func (f *follower) verdicts() evidence.Verdicts { return evidence.VerdictsOf(f.home, f.project.ID) }
