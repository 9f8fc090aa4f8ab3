package tools

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/tieout/tieout/internal/ops"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/project"
	"github.com/tieout/tieout/internal/say"
)

// InProject is embedded in the arguments of a tool that works in one folder.
type InProject struct {
	Project string `json:"project,omitempty" help:"The project's folder, folder name or id. Leave out for the working folder."`
}

func (p *InProject) project() string { return p.Project }

// enter moves a session to the folder that the caller means: a path, or else a known project's id or name.
func enter(ctx context.Context, s *ops.Session, given string) error {
	if given == "" {
		return nil
	}
	path := given
	if rest, ok := strings.CutPrefix(filepath.ToSlash(given), "~/"); ok {
		home, _ := os.UserHomeDir() // without one the folder is not found
		path = filepath.Join(home, rest)
	} else if !filepath.IsAbs(path) {
		path = filepath.Join(s.Dir, path)
	}
	folder, errFolder := project.Folder(path)
	if errFolder == nil {
		s.Dir = folder
		return nil
	}
	known, err := ops.Projects.Call(ctx, s, ops.None{})
	if err != nil {
		return err
	}
	var fits []string
	for _, p := range known.Projects {
		if p.ID == given || project.SameName(filepath.Base(p.Root), given) {
			fits = append(fits, p.Root)
		}
	}
	switch len(fits) {
	case 0:
		return withKnownProjects(ctx, s, errFolder)
	case 1:
		s.Dir = fits[0]
		return nil
	}
	return problem.New("ambiguous", "%d projects are called %s", len(fits), given).WithHint("send as project one of: %s", say.List(fits))
}

func withKnownProjects(ctx context.Context, s *ops.Session, err error) error {
	const otherwise = "call tieout_link with the folder that holds the workbook and the documents"
	known, _ := ops.Projects.Call(ctx, s, ops.None{}) // the first failure is the one to tell
	var folders []string
	for _, p := range known.Projects {
		folders = append(folders, p.Root)
	}
	if folders == nil {
		return problem.From(err).WithHint("there is no project yet: " + otherwise)
	}
	return problem.From(err).WithHint("send as project one of %s; or "+otherwise, say.List(folders))
}

// enterForPerson is enter for a chat, whose working folder is seldom a project: with no name, the only project is meant.
func enterForPerson(ctx context.Context, s *ops.Session, given string) error {
	given = strings.Trim(strings.TrimSpace(given), `"'`)
	folder, _ := project.Folder(filepath.Join(s.Dir, ".")) // one that has gone is in no project
	if _, inside := project.Nearest(folder); given == "" && inside {
		return nil
	}
	known, err := ops.Projects.Call(ctx, s, ops.None{})
	switch {
	case err != nil:
		return err
	case given == "" && len(known.Projects) == 1:
		return enter(ctx, s, known.Projects[0].Root)
	case given != "" && enter(ctx, s, given) == nil:
		return nil
	case len(known.Projects) == 0:
		return problem.New("no_project", "there is no project yet").WithHint("ask the agent to link the folder that holds the workbook and the documents")
	}
	var folders []string
	for _, p := range known.Projects {
		folders = append(folders, p.Root)
	}
	return problem.New("no_project", "it is not clear which project you mean").WithHint("name one of: %s", say.List(folders))
}
