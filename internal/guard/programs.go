package guard

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// programName is a command's name without its folder, its version or .exe.
func programName(word string) string {
	name := strings.TrimSuffix(strings.ToLower(path.Base(strings.ReplaceAll(word, `\`, "/"))), ".exe")
	if strings.HasPrefix(name, "python") {
		return "python"
	}
	return name
}

// run judges one command.
func (s *scope) run(words []string) {
	if len(words) == 0 || s.spent() {
		return
	}
	name, args := programName(words[0]), words[1:]
	if body := s.functions[words[0]]; body != nil {
		if inner := s.child(); inner.readable(words[0], "") {
			inner.arguments = args
			inner.statement(body)
			s.folder = inner.folder
		}
		return
	}
	switch name {
	case "ls":
		s.list(args)
		return
	case "echo", "printf", "du", "df", "stat", "test", "[", "true", "false", ":", "pwd", "set", "which", "type", "sleep", "exit", "dirname":
		return
	case "cd", "pushd":
		s.changeFolder(args)
		return
	case "popd":
		s.changeFolder([]string{"-"})
		return
	case "shift":
		s.arguments = s.arguments[min(1, len(s.arguments)):]
		return
	case "read":
		for _, variable := range operands(args) {
			s.variables[variable] = unknown
		}
		return
	case "tieout":
		s.tieout(args)
		return
	}
	if s.runWithin(name, args) {
		return
	}
	for _, arg := range args[:min(len(args), maxValues/10)] {
		if _, value, isOption := strings.Cut(arg, "="); isOption {
			arg = value
		}
		s.mention(arg)
	}
	switch name {
	case "git":
		s.git(args)
	case "gh", "glab":
		s.verdict.Git.Runs = true
		s.verdict.Git.MovesTree = s.verdict.Git.MovesTree || slices.Contains(args, "checkout")
	case "hermes":
		s.hermes(args)
	case "cat", "head", "tail", "grep", "wc":
	default:
		s.runsOther = true
		if !s.changeFiles(name, args) {
			s.runScript(words[0], args)
		}
	}
}

// runWithin judges a command that runs another, and reports whether it was one.
func (s *scope) runWithin(name string, args []string) bool {
	switch name {
	case "command", "builtin", "exec", "nohup", "setsid", "time", "stdbuf", "unbuffer", "busybox", "npx", "bunx":
		if name != "command" || !hasOption(args[:min(1, len(args))], "vV") {
			s.run(afterOptions(args))
		}
	case "sudo", "doas", "nice", "ionice", "watch":
		s.run(afterOptions(args, "-u", "-g", "-n", "-c"))
	case "timeout":
		rest := afterOptions(args, "-s", "-k")
		s.run(rest[min(1, len(rest)):])
	case "env":
		rest, inner := afterOptions(args, "-u", "-C"), s.child()
		if folder := optionValue(args[:len(args)-len(rest)], "-C", "--chdir"); folder != "" {
			inner.changeFolder([]string{folder})
		}
		for len(rest) > 0 && strings.Contains(rest[0], "=") {
			rest = rest[1:]
		}
		inner.run(rest)
	case "uv", "poetry", "pipenv", "pdm":
		if len(args) == 0 || args[0] != "run" {
			return false
		}
		rest := afterOptions(args[1:], "--with", "--python", "-p", "--group", "--extra")
		if len(rest) > 0 && strings.HasSuffix(rest[0], ".py") {
			rest = append([]string{"python"}, rest...)
		}
		s.run(rest)
	case "xargs":
		s.xargs(args)
	case "eval":
		s.depth++
		s.script("the command", withoutUnknown(strings.Join(args, " ")))
		s.depth--
	case "script": // lends a terminal, on which a question could be answered
		s.child().script("the command", withoutUnknown(append(afterFlag(args, 'c'), "")[0]))
	case "sh", "bash", "zsh", "dash", "ksh":
		s.shell(args)
	case "source", ".":
		if text, ok := s.read(append(args, "")[0]); ok {
			s.depth++
			s.script(args[0], text)
			s.depth--
		}
	case "python", "py", "node", "deno", "bun", "ruby", "php", "pwsh", "powershell":
		s.interpreter(args)
	default:
		return false
	}
	return true
}

// withoutUnknown makes text fit to be parsed again, with what was unknown in it still so.
func withoutUnknown(text string) string { return strings.ReplaceAll(text, unknown, "${_unknown}") }

// afterFlag returns the arguments after a short option, which may stand with others, as in -lc.
func afterFlag(args []string, letter byte) []string {
	for i, arg := range args {
		if len(arg) > 1 && arg[0] == '-' && arg[1] != '-' && arg[len(arg)-1] == letter {
			return slices.Clone(args[i+1:])
		}
	}
	return nil
}

func (s *scope) shell(args []string) {
	rest := afterOptions(args, "-o", "-euo", "-eo")
	options := args[:len(args)-len(rest)]
	inner := s.child()
	switch {
	case hasOption(options, "n"): // only checks the syntax
	case len(rest) == 0 || rest[0] == "-" || hasOption(options, "s"):
		inner.input = ""
		inner.script("the command's input", withoutUnknown(s.input))
	case hasOption(options, "c"):
		inner.arguments = rest[min(2, len(rest)):]
		inner.script("the command", withoutUnknown(rest[0]))
	default:
		text, _ := s.read(rest[0])
		inner.variables["0"], inner.arguments = rest[0], rest[1:]
		inner.script(rest[0], withoutUnknown(text))
	}
}

func (s *scope) interpreter(args []string) {
	s.runsOther = true
	rest := afterOptions(args, "-W", "-X", "-r", "-ExecutionPolicy")
	options := args[:len(args)-len(rest)]
	given := func(names ...string) bool {
		return slices.ContainsFunc(options, func(option string) bool { return slices.Contains(names, strings.ToLower(option)) })
	}
	switch {
	case given("-m", "--check"):
	case len(rest) == 0 || rest[0] == "-":
		s.child().code("the command's input", s.input)
	case given("-c", "-e", "-p", "--eval", "-command"):
		s.child().code("the code", rest[0])
	default:
		text, _ := s.read(rest[0])
		s.child().code(rest[0], text)
	}
	for _, arg := range rest[min(1, len(rest)):] {
		s.mention(arg)
	}
}

// runScript reads a program that is run by its path, if it is text.
func (s *scope) runScript(given string, args []string) {
	if !strings.Contains(given, "/") {
		return
	}
	text, ok := s.read(given)
	first, _, _ := strings.Cut(text, "\n")
	switch {
	case !ok:
	case !strings.HasPrefix(first, "#!") || slices.ContainsFunc(strings.Fields(first), func(word string) bool { return strings.HasSuffix(word, "sh") }):
		s.shell(append([]string{given}, args...))
	default:
		s.child().code(given, text)
	}
}

// list notes the files that ls is given by name, which it then prints.
func (s *scope) list(args []string) {
	s.found = nil
	if len(operands(args)) < len(args) && !slices.Contains(args, "-1") {
		return
	}
	for _, given := range operands(args) {
		s.each(given, false, func(f File, _ bool) { s.found = append(s.found, f.Path) })
	}
}

func (s *scope) xargs(args []string) {
	command := afterOptions(args, "-I", "-n", "-P", "-d", "-L")
	items := s.found
	if items == nil {
		items = strings.Fields(s.input)
	}
	s.runOnEach(command, optionValue(args[:len(args)-len(command)], "-I"), items)
}

// runOnEach runs a command on files, which take the place of a marker in it or else follow it.
func (s *scope) runOnEach(command []string, marker string, items []string) {
	if marker == "" && slices.Contains(command, "{}") {
		marker = "{}"
	}
	inner := s.child()
	inner.input, inner.found = "", nil
	switch {
	case len(command) == 0 || !inner.readable("the command", ""):
	case marker == "":
		inner.run(slices.Concat(command, items[:min(len(items), maxValues)]))
	case len(items) == 0:
		inner.run(command)
	default:
		for _, item := range items[:min(len(items), maxValues)] {
			filled := slices.Clone(command)
			for i := range filled {
				filled[i] = strings.ReplaceAll(filled[i], marker, item)
			}
			inner.run(filled)
		}
	}
}

// changeFiles judges the programs that write the files which they name, and reports whether this is one.
func (s *scope) changeFiles(name string, args []string) bool {
	writeAll := func(files ...string) {
		for _, file := range files {
			s.write(file)
		}
	}
	switch name {
	case "rm", "unlink", "shred", "trash", "trash-put", "rimraf":
		for _, file := range operands(args) {
			s.remove(file, name != "rm" && name != "unlink" || hasOption(args, "rR", "--recursive"))
		}
	case "mv", "cp", "install", "ln", "rsync":
		s.transfer(name, args)
	case "tee", "sponge", "truncate":
		writeAll(operands(args, "-s", "-r")...)
	case "sed", "perl":
		// In perl's -Ilib or -Mstrict, the i is part of a value.
		edits := slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return strings.HasPrefix(arg, "-I") || strings.HasPrefix(arg, "-M") })
		if hasOption(edits, "i", "--in-place") {
			writeAll(operands(args, "-e", "-f")...)
		} else if name == "perl" {
			s.interpreter(args)
		}
	case "dd":
		writeAll(optionValue(args, "of"))
	case "curl", "sort", "pandoc":
		writeAll(optionValue(args, "-o", "--output"))
	case "wget":
		writeAll(optionValue(args, "-O", "--output-document"))
	case "zip":
		writeAll(append(operands(args), "")[0])
	case "find":
		s.find(args)
	default:
		return false
	}
	return true
}

// transfer judges a program that puts its sources at its last operand.
func (s *scope) transfer(name string, args []string) {
	sources := operands(args, "-t", "-m", "-S", "--exclude")
	to := optionValue(args, "-t", "--target-directory")
	if name == "rsync" || to == "" {
		if sources = operands(args, "-m", "-S", "--exclude"); len(sources) < 2 {
			return
		}
		sources, to = sources[:len(sources)-1], sources[len(sources)-1]
	}
	path, known := s.path(to)
	intoFolder := known && s.world.Look(s.world.Resolve(path)).IsFolder
	for _, from := range sources {
		if name == "mv" {
			s.move(from)
		}
		switch {
		case hasOption(args, "n", "--no-clobber", "--dry-run") && name != "ln":
		case name == "rsync" && len(sources) == 1 && strings.HasSuffix(from, "/"):
			s.mirror(from, to, args)
		case intoFolder:
			s.write(filepath.Join(to, filepath.Base(from)))
		default:
			s.write(to)
		}
	}
}

// mirror judges what rsync --delete removes from a folder. With a filter, it does not know the files.
func (s *scope) mirror(from, to string, args []string) {
	source, knowsSource := s.path(from)
	target, _ := s.path(to)
	filtered := hasOption(args, "fFC", "--exclude", "--exclude-from", "--filter", "--files-from")
	if !hasOption(args, "", "--delete") || filtered || !knowsSource || !s.world.Look(source).IsFolder {
		return
	}
	target = s.world.Resolve(target)
	s.each(to, true, func(f File, _ bool) {
		if name, err := filepath.Rel(target, f.Path); err == nil && !s.spent() && !s.world.Look(filepath.Join(source, name)).Exists {
			s.removeFile(f, false)
		}
	})
}

// find works out which watched files a find lists, and judges what it does to
// them. It knows the tests of name and type; with any other, it does not know the files.
func (s *scope) find(args []string) {
	at := slices.IndexFunc(append(slices.Clone(args), "-"), func(arg string) bool { return strings.HasPrefix(arg, "-") || arg == "(" || arg == "!" })
	folders, rest := args[:at], args[at:]
	if len(folders) == 0 {
		folders = []string{"."}
	}
	var patterns, command []string
	understood, deletes := true, false
	for len(rest) > 0 {
		value := append(slices.Clone(rest[1:min(2, len(rest))]), "")[0]
		switch rest[0] {
		case "-name", "-iname":
			patterns, rest = append(patterns, value), rest[min(1, len(rest)-1):]
		case "-type":
			understood, rest = understood && value == "f", rest[min(1, len(rest)-1):]
		case "-exec", "-execdir":
			end := slices.IndexFunc(append(slices.Clone(rest), ";"), func(arg string) bool { return arg == ";" || arg == "+" })
			command, rest = rest[1:end], rest[min(end, len(rest)-1):]
		case "-delete":
			deletes = true
		case "-print", "-print0", "-depth":
		default:
			understood = false
		}
		rest = rest[1:]
	}
	s.found = nil
	for _, folder := range folders {
		s.each(folder, understood, func(f File, _ bool) {
			fails := func(pattern string) bool { return !matches(pattern, filepath.Base(f.Path)) }
			if !understood || f.IsFolder || slices.ContainsFunc(patterns, fails) {
				return
			}
			if s.found = append(s.found, f.Path); deletes {
				s.removeFile(f, false)
			}
		})
	}
	s.runOnEach(command, "", s.found)
}
