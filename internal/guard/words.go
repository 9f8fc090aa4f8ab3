package guard

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// field is one word on its way to being an argument.
type field struct {
	// text is the word as it stands, and pattern the same with its quoted wildcards made plain.
	text, pattern strings.Builder
	wild, present bool
}

func (f *field) add(text string, quoted bool) {
	f.present = f.present || quoted || text != ""
	f.text.WriteString(text)
	if quoted {
		text = plainPattern(text)
	} else {
		f.wild = f.wild || strings.ContainsAny(text, "*?[")
	}
	f.pattern.WriteString(text)
}

func plainPattern(text string) string {
	if !strings.ContainsAny(text, "*?[") {
		return text
	}
	return strings.NewReplacer("*", "[*]", "?", "[?]", "[", "[[]").Replace(text)
}

// words expands words as a shell would: braces, variables, splitting and wildcards.
func (s *scope) words(all []*syntax.Word) []string {
	var out []string
	for _, word := range all {
		if isAllArguments(word) {
			out = append(out, s.arguments...)
			continue
		}
		split := *word
		syntax.SplitBraces(&split)
		for _, parts := range alternatives(split.Parts) {
			for _, f := range s.fields(parts, true) {
				out = append(out, s.matching(f)...)
			}
		}
		if s.spent() {
			break
		}
	}
	s.steps += len(out) / 4
	return out
}

func isAllArguments(word *syntax.Word) bool {
	parts := word.Parts
	if quoted, ok := parts[0].(*syntax.DblQuoted); ok && len(parts) == 1 {
		parts = quoted.Parts
	}
	if len(parts) != 1 {
		return false
	}
	p, ok := parts[0].(*syntax.ParamExp)
	return ok && p.Param != nil && p.Param.Value == "@"
}

// alternatives spells out "{a,b}". A range, or too many, stays unknown.
func alternatives(parts []syntax.WordPart) [][]syntax.WordPart {
	all := [][]syntax.WordPart{nil}
	for _, part := range parts {
		choices := [][]syntax.WordPart{{part}}
		if braces, ok := part.(*syntax.BraceExp); ok && !braces.Sequence {
			var spelt [][]syntax.WordPart
			for _, element := range braces.Elems {
				spelt = append(spelt, alternatives(element.Parts)...)
			}
			if len(spelt)*len(all) <= maxValues/10 {
				choices = spelt
			}
		}
		var longer [][]syntax.WordPart
		for _, start := range all {
			for i, choice := range choices {
				if i < len(choices)-1 {
					longer = append(longer, slices.Concat(start, choice))
				} else {
					longer = append(longer, append(start, choice...))
				}
			}
		}
		all = longer
	}
	return all
}

func (s *scope) matching(f *field) []string {
	text, pattern := f.text.String(), f.pattern.String()
	if !f.wild || strings.Contains(text, unknown) {
		return []string{text}
	}
	relative := !filepath.IsAbs(pattern) && pattern[0] != '/'
	if relative {
		if s.folder == "" {
			return []string{unknown}
		}
		pattern = filepath.Join(plainPattern(s.folder), pattern)
	}
	// A wildcard does not match the dot that hides a file.
	found := slices.DeleteFunc(s.world.Glob(pattern), func(path string) bool {
		return strings.HasPrefix(filepath.Base(path), ".") && !strings.HasPrefix(filepath.Base(pattern), ".")
	})
	if len(found) == 0 {
		return []string{text}
	}
	found = found[:min(len(found), maxValues)]
	for i, path := range found {
		if short, err := filepath.Rel(s.folder, path); relative && err == nil {
			found[i] = short
		}
	}
	return found
}

// text expands a word that is neither split nor matched, as in an assignment.
func (s *scope) text(word *syntax.Word) string {
	if word == nil {
		return ""
	}
	if fields := s.fields(word.Parts, false); len(fields) > 0 {
		return fields[0].text.String()
	}
	return ""
}

func (s *scope) hereDocument(word *syntax.Word) string {
	if word == nil {
		return ""
	}
	return s.quoted(word.Parts)
}

func (s *scope) fields(parts []syntax.WordPart, split bool) []*field {
	all := []*field{{}}
	last := func() *field { return all[len(all)-1] }
	for i, part := range parts {
		switch p := part.(type) {
		case *syntax.Lit:
			text := p.Value
			if i == 0 && (text == "~" || strings.HasPrefix(text, "~/")) {
				last().add(s.variable("HOME"), true)
				text = text[1:]
			}
			for text != "" {
				plain, rest, _ := strings.Cut(text, `\`)
				last().add(plain, false)
				if text = rest; rest != "" {
					last().add(rest[:1], true)
					text = rest[1:]
				}
			}
		case *syntax.SglQuoted:
			last().add(p.Value, true)
		case *syntax.DblQuoted:
			last().add(s.quoted(p.Parts), true)
		default:
			value := s.substitute(part)
			if !split {
				last().add(value, true)
				continue
			}
			for n, piece := range strings.Fields(value) {
				if n > 0 {
					all = append(all, &field{})
				}
				last().add(piece, false)
			}
		}
	}
	return slices.DeleteFunc(all, func(f *field) bool { return !f.present })
}

func (s *scope) quoted(parts []syntax.WordPart) string {
	var text strings.Builder
	for _, part := range parts {
		literal, ok := part.(*syntax.Lit)
		switch {
		case !ok:
			text.WriteString(s.substitute(part))
		case strings.Contains(literal.Value, `\`):
			text.WriteString(strings.NewReplacer(`\"`, `"`, `\$`, "$", "\\`", "`", `\\`, `\`).Replace(literal.Value))
		default:
			text.WriteString(literal.Value)
		}
	}
	return text.String()
}

// substitute gives the value of a variable or of a command in a word, and judges that command.
func (s *scope) substitute(part syntax.WordPart) string {
	value := unknown
	switch p := part.(type) {
	case *syntax.ParamExp:
		if p.Param != nil && !p.Length && !p.Excl && p.Index == nil && p.Slice == nil && p.Repl == nil && p.Exp == nil {
			value = s.variable(p.Param.Value)
		}
	case *syntax.ProcSubst:
		s.child().statements(p.Stmts)
	case *syntax.CmdSubst:
		value = s.child().output(p.Stmts)
	}
	// A variable that doubles itself in a loop must cost steps, or it would outgrow memory first.
	if s.steps += len(value) / bytesPerStep; s.spent() {
		return unknown
	}
	return value
}

// output runs commands, and returns what they print if the last is one of the few that scripts use to find their way.
func (s *scope) output(statements []*syntax.Stmt) string {
	if len(statements) != 1 {
		s.statements(statements)
		return unknown
	}
	last := statements[0]
	if both, ok := last.Cmd.(*syntax.BinaryCmd); ok && both.Op == syntax.AndStmt {
		s.statement(both.X)
		last = both.Y
	}
	call, ok := last.Cmd.(*syntax.CallExpr)
	if !ok {
		s.statement(last)
		return unknown
	}
	s.redirect(last.Redirs)
	words := s.call(call)
	if len(words) == 0 || strings.Contains(strings.Join(words, ""), unknown) {
		return unknown
	}
	switch args := operands(words[1:]); {
	case words[0] == "pwd":
		return s.variable("PWD")
	case words[0] == "echo":
		return strings.Join(args, " ")
	case words[0] == "dirname" && len(args) == 1:
		return filepath.Dir(args[0])
	case (words[0] == "which" || words[0] == "command") && len(args) == 1:
		return args[0]
	case (words[0] == "find" || words[0] == "ls") && s.found != nil:
		return strings.Join(s.found, "\n")
	}
	return unknown
}

func (s *scope) variable(name string) string {
	if value, ok := s.variables[name]; ok {
		return value
	}
	if n, err := strconv.Atoi(name); err == nil && n >= 1 && n <= len(s.arguments) {
		return s.arguments[n-1]
	}
	if name == "PWD" {
		if s.folder == "" {
			return unknown
		}
		return s.folder
	}
	if value, ok := s.world.Variable(name); ok {
		return value
	}
	return unknown
}

// operands returns a command's arguments without its options. Valued are the options that take the next argument with them.
func operands(args []string, valued ...string) []string {
	var out []string
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "--":
			return append(out, args[i+1:]...)
		case slices.Contains(valued, arg):
			i++
		case !strings.HasPrefix(arg, "-"):
			out = append(out, arg)
		}
	}
	return out
}

// afterOptions returns the arguments from the first that is no option.
func afterOptions(args []string, valued ...string) []string {
	for len(args) > 0 && strings.HasPrefix(args[0], "-") && args[0] != "-" {
		if slices.Contains(valued, args[0]) && len(args) > 1 {
			args = args[1:]
		}
		args = args[1:]
	}
	return args
}

// hasOption reports whether one of the letters is among the short options, or a long one is given.
func hasOption(args []string, letters string, long ...string) bool {
	return slices.ContainsFunc(args, func(arg string) bool {
		name, _, _ := strings.Cut(arg, "=")
		return slices.Contains(long, name) || len(arg) > 1 && arg[0] == '-' && arg[1] != '-' && strings.ContainsAny(arg[1:], letters)
	})
}

// optionValue returns what follows the first of the named options, or "".
func optionValue(args []string, names ...string) string {
	for i, arg := range args {
		if name, value, joined := strings.Cut(arg, "="); joined && slices.Contains(names, name) {
			return value
		}
		if slices.Contains(names, arg) && i+1 < len(args) {
			return args[i+1]
		}
	}
	return ""
}
