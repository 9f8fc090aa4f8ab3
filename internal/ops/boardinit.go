package ops

import (
	"cmp"
	"context"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/tieout/tieout/internal/board"
	"github.com/tieout/tieout/internal/checkout"
	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/project"
	"github.com/tieout/tieout/internal/textfile"
)

// BoardInitInput says where to draft a board.
type BoardInitInput struct {
	// Here drafts it in the session's folder, and not at the top of its repository.
	Here bool `json:"here,omitempty"`
}

// BoardDraft is what was drafted.
type BoardDraft struct {
	Project      string   `json:"project"`
	Written      []string `json:"written"`
	CriteriaFile string   `json:"criteria_file"`
	Tracked      []string `json:"tracked"`
	// Commands are likely ways to run the tests so that they write a report.
	Commands []string `json:"commands"`
}

// BoardInit drafts the settings and the criteria file.
var BoardInit = declare("board_init", Owner, "Draft syw.toml for the repository, and a criteria file unless it has one. No file is replaced.",
	func(ctx context.Context, s *Session, in BoardInitInput) (out BoardDraft, err error) {
		start, err := project.Folder(s.path("."))
		if err != nil {
			return out, err
		}
		folder := checkout.Folder(start)
		if top, found := checkout.Above(start, ".git"); found && !in.Here {
			folder = top
		}
		if err := project.CheckBreadth(string(folder)); err != nil {
			return out, err
		}
		if _, err := os.Lstat(filepath.Join(string(folder), board.SettingsFile)); err == nil {
			return out, problem.New("file_exists", "%s already has %s", folder, board.SettingsFile).WithHint("see its board with: tieout board")
		}
		create := func(name, text string) error {
			if err := disk.Create(filepath.Join(string(folder), name), []byte(text), ""); err != nil {
				return problem.InFile(name, err)
			}
			out.Written = append(out.Written, name)
			return nil
		}
		files := folder.Names(ctx)
		existing := criteriaAmong(folder, files)
		out = BoardDraft{Project: string(folder), CriteriaFile: cmp.Or(existing, "criteria.md")}
		if _, err := folder.Stat(out.CriteriaFile); err != nil {
			if err := create(out.CriteriaFile, board.DraftCriteria); err != nil {
				return out, err
			}
		}
		draft := board.NewDraft(files, out.CriteriaFile, folder.DefaultBranch(ctx))
		out.Tracked, out.Commands = draft.Tracked, draft.Commands
		return out, create(board.SettingsFile, draft.Settings)
	})

// criteriaAmong returns the Markdown file that already lists the most requirements, or "".
func criteriaAmong(folder checkout.Folder, files []string) (best string) {
	most := 0
	for _, file := range files {
		// A list of changes cites tickets in the same form.
		if name := strings.ToLower(path.Base(file)); path.Ext(name) != ".md" || strings.HasPrefix(name, "change") {
			continue
		}
		data, _ := folder.Read(file, maxTyped) // one that cannot be read lists none
		if criteria, _ := board.ReadCriteria(nil, file, textfile.Decode(data)); len(criteria) > most {
			best, most = file, len(criteria)
		}
	}
	return best
}
