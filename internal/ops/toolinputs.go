package ops

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/evidence"
	"github.com/tieout/tieout/internal/proof"
	"github.com/tieout/tieout/internal/proof/passage"
	"github.com/tieout/tieout/internal/say"
)

// inputs is where a tool's result can have come from.
type inputs struct {
	// where names it for people.
	where string
	// grounded says that the call drew on something that the agent did not make up.
	grounded bool
	// mayEcho says that the result may also hold what the agent typed in earlier calls.
	mayEcho bool
	// wide says that it may have read files that it does not name.
	wide bool
	// fetches says that it only brings files from elsewhere, as git and curl do.
	fetches bool
	// named are all the paths that it names. Files are those that the agent did not
	// make up, and fresh those that have changed during the conversation.
	named, files, fresh []string
	// programs is the text of the scripts that it runs and that the agent may have written.
	programs string
}

func (f *follower) inputsOf(typed string) inputs {
	var in inputs
	switch f.Tool.Kind {
	case FileTool:
		f.look(&in, f.Tool.Paths, false)
		in.grounded = false
	case ReadingTool:
		f.look(&in, f.Tool.Paths, false)
		if in.where = say.Clip(f.nameOf(in.files), 200); len(in.files)+len(in.fresh) == 0 { // a search, or a file on another machine
			in.grounded, in.mayEcho, in.wide, in.where = true, true, true, say.Clip(strings.Join(f.Tool.Paths, ", "), 200)
		}
	case ShellTool, CodeTool:
		script := passage.ReadScript(f.Tool.Script)
		in.grounded, in.mayEcho = script.Asks || script.Address != "", script.Computes || script.Asks || f.Tool.Kind == CodeTool
		in.fetches, in.wide = script.Fetches && !script.Computes && !script.Types, in.mayEcho
		f.look(&in, script.Names, true)
		in.grounded = in.grounded && !script.QuotesAgent
		if in.where = cmp.Or(f.nameOf(in.files), script.Address); in.where == "" {
			in.where = "the output of " + say.Clip(f.Tool.Script, 120)
		} else if in.mayEcho {
			in.where = say.Clip(in.where, 140) + ", in the output of " + say.Clip(f.Tool.Script, 30)
		}
		if in.where = say.Clip(in.where, 200); passage.LooksSecret(in.where) {
			in.where = "the output of a command"
		}
	case OwnTool, UnknownTool:
		f.look(&in, passage.ReadScript(typed).Names, false)
		// What a figure would read for a value that the agent supposes is the agent's too.
		in.grounded, in.mayEcho, in.wide = !strings.Contains(string(f.Tool.Input), `"what_if"`), true, f.Tool.Kind == UnknownTool
	case DelegatingTool:
	}
	return in
}

func (f *follower) nameOf(paths []string) string {
	names := make([]string, len(paths))
	for i, path := range paths {
		if name, err := f.project.Relative(path); err == nil {
			path = name
		}
		names[i] = path
	}
	return say.List(names)
}

// look finds which of some words are files, and what those are. If runs is set,
// the agent's own programs among them are read for further names.
func (f *follower) look(in *inputs, names []string, runs bool) {
	const mostMatches, longestProgram = 50, 256 << 10
	folder := f.folder()
	for i := 0; i < len(names) && i < 4*mostMatches; i++ {
		name := names[i]
		path := name
		if !filepath.IsAbs(name) && !strings.HasPrefix(name, "~") {
			path = filepath.Join(folder, name)
		}
		if strings.Contains(name, "*") {
			matches, _ := filepath.Glob(path) // what is no pattern matches nothing
			// A shell's * passes over hidden files, and in a program it is more likely to multiply.
			matches = slices.DeleteFunc(matches, func(match string) bool {
				return filepath.Base(match)[0] == '.' && filepath.Base(name)[0] != '.' || name == "*" && in.mayEcho
			})
			names, in.wide = append(names, matches[:min(len(matches), mostMatches)]...), in.wide || len(matches) > mostMatches
			continue
		}
		if strings.HasPrefix(name, "~") {
			path = f.resolve(name)
		}
		info, err := os.Stat(path)
		switch {
		case err != nil:
			if strings.Contains(name, ".") { // it may be in git's history, or on another machine
				in.named = append(in.named, path, filepath.Join(folder, name[strings.LastIndex(name, ":")+1:]))
			}
		case info.IsDir() && i > 0 && runs && strings.Contains(f.Tool.Script, "cd "+name):
			folder = path
		case info.IsDir():
			searches := !runs || strings.Contains(f.Tool.Script, "grep ") || strings.Contains(f.Tool.Script, "rg ")
			in.grounded, in.mayEcho, in.wide = in.grounded || searches, true, true
		case !disk.IsFile(info), runs && info.Mode().Perm()&0o111 != 0 && filepath.Base(filepath.Dir(path)) == "bin":
		default:
			in.named = append(in.named, filepath.Join(disk.FollowLinks(filepath.Dir(path)), filepath.Base(path)), disk.FollowLinks(path))
			path = disk.FollowLinks(path)
			if !f.weigh(in, path, info) && runs && isProgramFile(path) && info.Size() <= longestProgram {
				program, _ := disk.Read(path) // one that cannot be read names nothing
				script := passage.ReadScript(string(program))
				names, in.programs = append(names, script.Names...), in.programs+string(program)
				in.grounded = in.grounded || script.Asks || script.Address != ""
			}
		}
	}
}

// weigh notes a file among a call's inputs, and reports whether it is one that the agent did not make up.
func (f *follower) weigh(in *inputs, path string, info os.FileInfo) bool {
	isFresh := info.ModTime().After(f.started())
	invented := false
	for _, e := range f.journal {
		if e.File != "" && !e.PutBack && e.Path() == path {
			isFresh, invented = true, e.Invented || invented && e.Change != "created"
		}
	}
	// What this very call wrote is its output.
	isOutput := slices.ContainsFunc(f.changed, func(c ChangedFile) bool { return c.Change == "created" && c.Project.Path(c.File) == path })
	if isFresh || isOutput {
		in.fresh, in.mayEcho = append(in.fresh, path), true
	}
	if name, err := f.project.Relative(path); err == nil && (f.verdicts().Texts.Has(name) || f.verdicts().Workbooks.Has(name)) {
		in.mayEcho = true
	} else if err != nil && isFresh && f.Tool.Kind != ReadingTool && strings.Contains(f.Tool.Script, ">") && !f.wasFetched(path) {
		isOutput = true // outside a project no change is seen, so a redirection is taken to have written it
	}
	if invented || isOutput || isFresh && isProgramFile(path) {
		return false
	}
	if !slices.Contains(in.files, path) {
		in.files = append(in.files, path)
	}
	in.grounded = true
	return true
}

func (f *follower) wasFetched(path string) bool {
	return slices.ContainsFunc(f.journal, func(e evidence.Event) bool { return e.File == path && !e.Invented })
}

// isProgramFile tells code and settings from data, which may be JSON or XML too.
func isProgramFile(path string) bool {
	return proof.IsCode(path) && !slices.Contains([]string{".json", ".xml", ".ipynb"}, strings.ToLower(filepath.Ext(path)))
}
