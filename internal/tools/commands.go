package tools

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/ops"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/schedule"
)

// Command is a slash command, which a person types in a chat.
type Command struct {
	Name, Description string
	// Hint shows its arguments, as "[project]".
	Hint    string
	Aliases []string
	// Relayed commands carry a decision. They have no run: the plugin sends them to "tieout relay", which is closed to agents.
	Relayed bool
	// run is given the text after the name, and returns the reply. It has the agent's role, since anybody may be typing.
	run func(ctx context.Context, s *ops.Session, text string) (string, error)
}

// RunCommand runs a slash command and returns its reply, which may be a refusal.
func RunCommand(ctx context.Context, caller ops.Session, name, text string) string {
	for _, kit := range Kits() {
		for _, c := range kit.Commands {
			if !c.Relayed && (c.Name == name || slices.Contains(c.Aliases, name)) {
				reply, err := c.run(ctx, limited(caller, ops.Agent), strings.TrimSpace(text))
				if err != nil {
					return Refusal(err)
				}
				return reply
			}
		}
	}
	return Refusal(NoCommand(name))
}

// NoCommand is the error for a command that the plugin has and this binary lacks.
func NoCommand(name string) error {
	return problem.New("no_command", "there is no command /%s", name).WithHint("bring the plugin up to date with: tieout setup hermes")
}

// Refusal words an error for a chat.
func Refusal(err error) string {
	failure := problem.From(err)
	return strings.TrimSpace("tieout: " + failure.Message + "\n" + failure.Hint)
}

func approveCommand() Command {
	return Command{
		Name: "tieout-approve", Aliases: []string{"workroom-approve"}, Hint: "[release] [code]", Relayed: true,
		Description: "Show a waiting release, and approve it if the owner has listed you",
	}
}

func watchCommand() Command {
	return Command{
		Name: "tieout-watch", Aliases: []string{"workroom-watch"}, Hint: "[project] [every 6h]",
		Description: "Print the cron recipe that prepares a release when a workbook changes",
		run: func(ctx context.Context, s *ops.Session, text string) (string, error) {
			var timetable ops.Timetable
			if at := strings.LastIndex(" "+text, " every "); at >= 0 {
				every, err := schedule.Parse(strings.TrimSpace(text[at+len("every "):]))
				if err != nil {
					return "", err
				}
				timetable.Every, text = every, text[:at]
			}
			if err := enterForPerson(ctx, s, text); err != nil {
				return "", err
			}
			lines, err := ops.ScheduleLines.Call(ctx, s, timetable)
			return fmt.Sprintf("Save this as %s in the scripts folder of your Hermes profile:\n```python\n%s```\nThen run:\n```sh\n%s\n```\n"+
				"Each run prepares at most one release, and says nothing if nothing changed. It uses no model and approves nothing. "+
				"To be told in a chat, change --deliver.", lines.HermesFile, lines.HermesScript, lines.Hermes), err
		},
	}
}
