package guard

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// unknown stands, inside a word, for text that only running the command would tell.
const unknown = "\x00"

// scope is one shell as a command runs through it.
type scope struct {
	*judge
	// folder is "" once a cd has gone somewhere unknown.
	folder, previous string
	variables        map[string]string
	arguments        []string
	functions        map[string]*syntax.Stmt
	depth            int
	// unsure is true in a branch that may not be taken, as after "[ -f .env ] ||". A write there is left to the tripwire.
	unsure bool
	// input is the command's standard input, if it is spelt out, and found are the files that a find or ls before it in a pipe lists.
	input string
	found []string
}

func (j *judge) scope(folder string) *scope {
	return &scope{judge: j, folder: folder, variables: map[string]string{}, functions: map[string]*syntax.Stmt{}}
}

// child is a subshell: what it changes does not come back.
func (s *scope) child() *scope {
	c := *s
	c.variables = maps.Clone(s.variables)
	c.depth++
	return &c
}

func (s *scope) path(given string) (path string, known bool) {
	switch {
	case given == "" || strings.Contains(given, unknown):
		return "", false
	case filepath.IsAbs(given) || given[0] == '/':
		return filepath.Clean(given), true
	}
	return filepath.Join(s.folder, given), s.folder != ""
}

// readable reports whether text is within the limits, and else notes which it is past.
func (s *scope) readable(what, text string) bool {
	switch {
	case len(text) > MaxScript:
		s.verdict.Unread = fmt.Sprintf("%s is longer than %d KB", what, MaxScript>>10)
	case s.depth > maxDepth:
		s.verdict.Unread = fmt.Sprintf("%s is nested more than %d deep", what, maxDepth)
	default:
		s.steps += len(text) / bytesPerStep
		return !s.spent()
	}
	s.runsOther = true
	return false
}

func (s *scope) script(what, text string) {
	if !s.readable(what, text) {
		return
	}
	var whole []*syntax.Stmt
	var failure error
	for statement, err := range syntax.NewParser().StmtsSeq(strings.NewReader(strings.ReplaceAll(text, "\r\n", "\n"))) {
		if failure = cmp.Or(failure, err); failure == nil {
			whole = append(whole, statement)
		}
	}
	// A shell runs the lines before one that it cannot read, and this may be another shell's language.
	if failure != nil {
		s.code(what, text)
	}
	s.statements(whole)
}

func (s *scope) statements(all []*syntax.Stmt) {
	unsure := s.unsure
	for _, statement := range all {
		s.statement(statement)
		// What follows "if ...; then exit; fi" is itself a branch.
		s.unsure = s.unsure || !s.spent() && s.mayLeave(statement)
	}
	s.unsure = unsure
}

func (s *scope) mayLeave(statement *syntax.Stmt) (leaves bool) {
	if either, ok := statement.Cmd.(*syntax.BinaryCmd); ok && !isTest(either.X) {
		return false // "cd build || exit" almost never leaves
	}
	if _, declares := statement.Cmd.(*syntax.FuncDecl); declares {
		return false
	}
	// Each statement round this one walks it again, so the walk costs steps.
	const nodesPerStep = 32
	nodes := 0
	defer func() { s.steps += nodes / nodesPerStep }()
	syntax.Walk(statement, func(n syntax.Node) bool {
		nodes++
		if call, ok := n.(*syntax.CallExpr); ok && len(call.Args) > 0 {
			leaves = leaves || slices.Contains([]string{"exit", "return", "continue", "break"}, call.Args[0].Lit())
		}
		return !leaves
	})
	return leaves
}

func (s *scope) branch(run func()) {
	unsure, folder := s.unsure, s.folder
	s.unsure = true
	run()
	if s.unsure = unsure; s.folder != folder {
		s.folder = ""
	}
}

func (s *scope) statement(statement *syntax.Stmt) {
	if s.spent() {
		return
	}
	input := s.input
	defer func() { s.input = input }()
	outputs := s.redirect(statement.Redirs)
	switch c := statement.Cmd.(type) {
	case *syntax.CallExpr:
		words := s.call(c)
		for _, path := range outputs {
			s.written[path] = s.printed(words)
		}
	case *syntax.BinaryCmd:
		s.pair(c)
	case *syntax.Subshell:
		s.child().statements(c.Stmts)
	case *syntax.Block:
		s.statements(c.Stmts)
	case *syntax.IfClause:
		s.statements(c.Cond)
		s.branch(func() {
			s.statements(c.Then)
			if c.Else != nil {
				s.statement(&syntax.Stmt{Cmd: c.Else})
			}
		})
	case *syntax.WhileClause:
		s.statements(c.Cond)
		s.branch(func() { s.statements(c.Do) })
	case *syntax.ForClause:
		s.loop(c)
	case *syntax.CaseClause:
		for _, item := range c.Items {
			s.branch(func() { s.statements(item.Stmts) })
		}
	case *syntax.FuncDecl:
		if c.Name != nil {
			s.functions[c.Name.Value] = c.Body
		}
	case *syntax.DeclClause:
		s.assign(c.Args)
	case *syntax.TimeClause:
		if c.Stmt != nil {
			s.statement(c.Stmt)
		}
	}
}

// redirect judges a statement's redirections, and returns the paths that its output replaces.
func (s *scope) redirect(redirects []*syntax.Redirect) (outputs []string) {
	for _, r := range redirects {
		target := s.text(r.Word)
		switch r.Op {
		case syntax.Hdoc, syntax.DashHdoc:
			s.input = s.hereDocument(r.Hdoc)
		case syntax.WordHdoc:
			s.input = target
		case syntax.RdrIn:
			s.mention(target)
			s.input, _ = s.read(target)
		case syntax.DplIn, syntax.DplOut:
		default:
			s.write(target)
			if path, known := s.path(target); known {
				outputs = append(outputs, path)
			}
		}
	}
	return outputs
}

func (s *scope) pair(c *syntax.BinaryCmd) {
	switch {
	case c.Op == syntax.Pipe || c.Op == syntax.PipeAll:
		left, right := s.child(), s.child()
		left.depth, right.depth, left.found = s.depth, s.depth, nil
		if call, ok := c.X.Cmd.(*syntax.CallExpr); ok {
			left.redirect(c.X.Redirs)
			words := left.call(call)
			right.input, right.found = left.printed(words), left.found
		} else {
			left.statement(c.X)
			right.input, right.found = "", nil
		}
		right.statement(c.Y)
	case c.Op == syntax.OrStmt || isTest(c.X):
		s.statement(c.X)
		s.branch(func() { s.statement(c.Y) })
	default:
		s.statement(c.X)
		s.statement(c.Y)
	}
}

// isTest reports whether a statement asks a question, rather than doing something that is expected to succeed.
func isTest(statement *syntax.Stmt) bool {
	switch c := statement.Cmd.(type) {
	case *syntax.TestClause:
		return true
	case *syntax.BinaryCmd:
		return isTest(c.X) || isTest(c.Y)
	case *syntax.CallExpr:
		return statement.Negated || len(c.Args) > 0 && slices.Contains([]string{"[", "test", "grep", "cmp", "diff"}, c.Args[0].Lit())
	}
	return false
}

func (s *scope) loop(c *syntax.ForClause) {
	over, ok := c.Loop.(*syntax.WordIter)
	if !ok {
		s.branch(func() { s.statements(c.Do) })
		return
	}
	values := s.arguments
	if over.InPos.IsValid() {
		values = s.words(over.Items)
	}
	for _, value := range values {
		s.variables[over.Name.Value] = value
		s.statements(c.Do)
	}
}

func (s *scope) assign(all []*syntax.Assign) {
	for _, a := range all {
		switch {
		case a.Name == nil || a.Naked:
		case a.Array != nil || a.Index != nil || a.Append || s.unsure:
			s.text(a.Value)
			s.variables[a.Name.Value] = unknown
		default:
			s.variables[a.Name.Value] = s.text(a.Value)
		}
	}
}

// call runs a simple command, and returns its words.
func (s *scope) call(c *syntax.CallExpr) []string {
	words := s.words(c.Args)
	if len(words) == 0 {
		s.assign(c.Assigns)
		return nil
	}
	if len(c.Assigns) > 0 {
		s = s.child()
		s.assign(c.Assigns)
	}
	s.run(words)
	return words
}

// printed returns what a command writes to its output, if that is plain from its words.
func (s *scope) printed(words []string) string {
	switch {
	case len(words) == 0:
	case words[0] == "echo" || words[0] == "printf":
		return strings.ReplaceAll(strings.Join(operands(words[1:]), " "), `\n`, "\n")
	case words[0] == "cat" && len(words) == 1:
		return s.input
	case words[0] == "cat" && len(words) == 2:
		text, _ := s.read(words[1])
		return text
	}
	return ""
}

// read returns a script, as the command itself wrote it or else from the disk.
func (s *scope) read(given string) (text string, ok bool) {
	path, known := s.path(given)
	if !known {
		return "", false
	}
	if text, ok := s.written[path]; ok {
		return text, true
	}
	return s.world.Script(path)
}

func (s *scope) changeFolder(args []string) {
	to := append(operands(args), s.variable("HOME"))[0]
	if slices.Contains(args, "-") {
		to = s.previous
	}
	path, known := s.path(to)
	if s.previous, s.folder = s.folder, ""; known {
		s.folder = path
	}
}
