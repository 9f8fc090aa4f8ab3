package guard

import (
	"cmp"
	"fmt"
	"iter"
	"path/filepath"
	"strings"

	"github.com/tieout/tieout/internal/say"
)

// World is the disk and the environment, as far as the guard asks about them. Paths are absolute.
type World interface {
	// Look says what is at a path, or would be if it were written. It follows links in the folders on the way.
	Look(path string) File
	// Resolve follows a link at the end of a path too.
	Resolve(path string) string
	// Under gives the watched files of registered projects in and below a folder.
	Under(folder string) iter.Seq[File]
	// Glob expands a shell's pattern.
	Glob(pattern string) []string
	// Script returns a text file of at most MaxScript bytes. One that is too long has text, cut one byte past that.
	Script(path string) (text string, ok bool)
	// Variable returns a variable of the environment.
	Variable(name string) (value string, ok bool)
}

// File is what a World knows of one path.
type File struct {
	Path string
	// Name is how to call it in a message.
	Name string
	// Class is "" outside every registered project.
	Class            Class
	Exists, IsFolder bool
	// Precious means that its removal counts towards a question: it is watched,
	// no agent made it, and the project's rules ask before bulk removals. A folder is precious under those rules.
	Precious bool
}

// The limits on what is read of one call.
const (
	// MaxScript is the most bytes of one command or script.
	MaxScript = 256 << 10
	maxSteps  = 20_000
	maxDepth  = 12
	maxValues = 2000
	// bytesPerStep is how much text counts as one step.
	bytesPerStep = 64
)

// bulk is how many files make a removal worth a question.
const bulk = 5

// Verdict is the guard's word on a call. The zero Verdict lets it run.
type Verdict struct {
	// Block is why it must not run, and what to do instead. Ask is a question for the user.
	Block, Ask string
	// Unread says which limit kept the call from being read to its end.
	Unread string
	Git    GitUse
}

// GitUse is what a command does with git, which the tripwire must not undo.
type GitUse struct {
	// Runs is true if git, or a program that drives it, is run at all.
	Runs bool `json:"runs,omitempty"`
	// MovesTree is true for a checkout, stash, rebase or the like, unless the same
	// command also runs other programs and commits what they did.
	MovesTree bool `json:"moves_tree,omitempty"`
	// StagesOther is true if the index may hold more than a merge has put there, as after an edit and git add.
	StagesOther bool `json:"stages_other,omitempty"`
}

// judge gathers what is found in one call.
type judge struct {
	world   World
	verdict Verdict
	steps   int
	// removed are the precious files that would go, and removesFolder is true if a whole folder of them would.
	removed       map[string]bool
	firstRemoved  []string
	removesFolder bool
	// written are the scripts that the command itself writes, by path.
	written                    map[string]string
	stages, commits, runsOther bool
}

func newJudge(world World) *judge {
	return &judge{world: world, removed: map[string]bool{}, written: map[string]string{}}
}

// JudgeWrite judges a file tool that writes the given paths from a folder.
func JudgeWrite(world World, folder string, paths []string) Verdict {
	j := newJudge(world)
	for _, given := range paths {
		if path, known := j.scope(folder).path(j.withHome(given)); known {
			for _, f := range j.reached(path) {
				if f.Class.Guarded() {
					j.refuse("write", f)
				}
			}
		}
	}
	return j.verdict
}

// JudgeRead judges a tool that only reads. Nothing is closed to it but tieout's state, which holds the owner's locked keys.
func JudgeRead(world World, folder string, paths []string) Verdict {
	j := newJudge(world)
	for _, given := range paths {
		j.scope(folder).mention(j.withHome(given))
	}
	return j.verdict
}

// JudgeShell judges a command for a POSIX shell, and the scripts that it names.
func JudgeShell(world World, folder, command string) Verdict {
	j := newJudge(world)
	j.scope(folder).script("the command", command)
	return j.conclude(command)
}

// JudgeCode judges a program in Python, JavaScript, PowerShell or the like.
func JudgeCode(world World, folder, code string) Verdict {
	j := newJudge(world)
	j.scope(folder).code("the code", code)
	return j.conclude(code)
}

func (j *judge) withHome(path string) string {
	if home, ok := j.world.Variable("HOME"); ok && (path == "~" || strings.HasPrefix(path, "~/")) {
		return filepath.Join(home, path[1:])
	}
	return path
}

func (j *judge) conclude(text string) Verdict {
	v := j.verdict
	v.Git.MovesTree = v.Git.MovesTree && (!j.commits || !j.runsOther)
	v.Git.StagesOther = j.stages && j.runsOther
	if j.removesFolder || len(j.removed) >= bulk {
		const shown = 200
		v.Ask = fmt.Sprintf("tieout: this would remove %s (%s). Before-images are kept. The command: %s",
			say.Count(len(j.removed), "file"), say.List(j.firstRemoved), say.Clip(text, shown))
	}
	if v.Block != "" {
		v.Ask = ""
	}
	return v
}

func (j *judge) block(format string, args ...any) {
	j.verdict.Block = cmp.Or(j.verdict.Block, "tieout blocked this: "+fmt.Sprintf(format, args...))
}

func (j *judge) refuse(verb string, f File) {
	switch f.Class {
	case Managed:
		j.block("it would %s %s, a managed document, which changes only when the owner approves. Stage the change with tieout's tools "+
			"(or: tieout prepare, tieout edit), or make a new file under another name.", verb, f.Name)
	case Protected:
		j.block("it would %s %s, which the owner has protected. Leave it as it is, and tell the owner what you would change.", verb, f.Name)
	default:
		j.block("it would %s %s, which is tieout's own. Use tieout's tools instead.", verb, f.Name)
	}
}

func (j *judge) countRemoval(f File) {
	if f.Precious && !j.removed[f.Path] {
		j.removed[f.Path] = true
		j.firstRemoved = append(j.firstRemoved, f.Name)
	}
}

// spent counts a step, and reports whether the reading must stop.
func (j *judge) spent() bool {
	if j.steps++; j.steps > maxSteps {
		j.verdict.Unread = fmt.Sprintf("the command has more than %d steps", maxSteps)
	}
	return j.steps > maxSteps || j.verdict.Block != ""
}

// mention refuses any use of tieout's state.
func (s *scope) mention(given string) {
	if path, known := s.path(given); known {
		if f := s.world.Look(path); f.Class == State && f.Exists {
			s.refuse("reach into", f)
		}
	}
}

// write judges the overwriting of a file. A new file is left to the tripwire, which offers a protected one to the owner.
func (s *scope) write(given string) {
	path, known := s.path(given)
	if !known {
		return
	}
	for _, f := range s.reached(path) {
		isHook := strings.Contains(filepath.ToSlash(f.Path), "/"+GitHooks+"/")
		if f.Class == State || f.Class.Guarded() && !s.unsure && !f.IsFolder && (f.Exists || isHook) {
			s.refuse("write", f)
		}
	}
}

// reached returns the files that a write to a path reaches: it may be a link.
func (j *judge) reached(path string) []File {
	return []File{j.world.Look(path), j.world.Look(j.world.Resolve(path))}
}

// each visits what is at a path: the file, or if deep the watched files of the folder.
func (s *scope) each(given string, deep bool, visit func(f File, inFolder bool)) {
	path, known := s.path(given)
	if !known || s.spent() {
		return
	}
	switch f := s.world.Look(path); {
	case f.Class == State || f.Exists && !f.IsFolder:
		visit(f, false)
	case f.IsFolder && deep:
		for inner := range s.world.Under(f.Path) {
			visit(inner, true)
		}
	}
}

func (s *scope) remove(given string, deep bool) { s.each(given, deep, s.removeFile) }

func (s *scope) removeFile(f File, inFolder bool) {
	switch {
	case f.Class == State || f.Class.Guarded() && !s.unsure:
		s.refuse("remove", f)
	case !s.unsure:
		s.countRemoval(f)
		s.removesFolder = s.removesFolder || inFolder && f.Precious
	}
}

// move lets a managed document go: the tripwire puts it back, and the move becomes a proposal.
func (s *scope) move(given string) {
	s.each(given, true, func(f File, _ bool) {
		if f.Class == State || f.Class == Protected && !s.unsure {
			s.refuse("move", f)
		}
	})
}
