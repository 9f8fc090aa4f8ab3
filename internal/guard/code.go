package guard

import (
	"regexp"
	"strings"
)

// A program in another language is not parsed. It is searched for the few calls
// that can only mean one thing, with the name of the file spelt out in them.

// quotedText matches a string in Python, JavaScript or PowerShell, without its quotes.
const quotedText = `r?["']([^"'\n]+)["']`

// stepsToSearch is what compiling a pattern costs, and how many bytes it searches in a step.
const stepsToSearch = 200

type codePattern struct {
	// hints are words without which the pattern cannot match, so that it is seldom compiled.
	hints   string
	pattern string
	judge   func(s *scope, found string)
}

func codePatterns() []codePattern {
	remove := func(s *scope, file string) { s.remove(file, true) }
	return []codePattern{
		{"open(", `\bopen\(\s*` + quotedText + `\s*,\s*(?:mode\s*=\s*)?["'](?:[wa]|rb?\+)`, (*scope).write},
		{".save( writeFile appendFile", `(?:\.save|\b(?:write|append)File(?:Sync)?)\(\s*` + quotedText + `\s*[,)]`, (*scope).write},
		{").write_", `\bPath\(\s*` + quotedText + `\s*\)\.write_(?:text|bytes)\(`, (*scope).write},
		{").unlink(", `\bPath\(\s*` + quotedText + `\s*\)\.unlink\(`, remove},
		{"os.remove( unlink rmtree( rmSync(", `\b(?:os\.remove|unlink|unlinkSync|rmSync|rmtree)\(\s*` + quotedText + `\s*[,)]`, remove},
		{"os.re shutil.move( renameSync(", `\b(?:os\.rename|os\.replace|shutil\.move|renameSync)\(\s*` + quotedText + `\s*,`, (*scope).move},
		{"-Content Out-File", `\b(?:(?:Set|Add|Clear)-Content|Out-File)\s+(?:-\w*Path\s+)?(?:` + quotedText + `|([^\s;|$-][^\s;|]*))`, (*scope).write},
		{"Remove-Item", `\bRemove-Item\s+(?:-\w+\s+)*(?:` + quotedText + `|([^\s;|$-][^\s;|]*))`, remove},
		{"Move-Item Rename-Item", `\b(?:Move|Rename)-Item\s+(?:-\w+\s+)*(?:` + quotedText + `|([^\s;|$-][^\s;|]*))`, (*scope).move},
		{"system( subprocess exec terminal(", `\b(?:system|terminal|execSync|subprocess\.\w+)\(\s*f?(?:"([^"\n]+)"|'([^'\n]+)')\s*[,)]`,
			func(s *scope, command string) { s.child().script("a command in the code", command) }},
		{"subprocess", `\bsubprocess\.\w+\(\s*\[([^\]]+)\]\s*[,)]`, (*scope).runList},
		{"tieout", `(?m)(?:^|[;&|])\s*tieout(?:\.exe)?[ \t]+([^\n;|=]+)`, func(s *scope, args string) { s.tieout(strings.Fields(args)) }},
	}
}

func (s *scope) code(what, text string) {
	if s.runsOther = true; !s.readable(what, text) {
		return
	}
	var kept strings.Builder
	for line := range strings.Lines(text) {
		if !hasAnyPrefix(strings.TrimSpace(line), "#", "//") {
			kept.WriteString(line)
		}
	}
	text = kept.String()
	s = s.child()
	has := func(words string) bool {
		for word := range strings.FieldsSeq(words) {
			if strings.Contains(text, word) {
				return true
			}
		}
		return false
	}
	if has("chdir( cwd= Set-Location Push-Location") {
		s.folder = ""
	}
	// Whether a write is reached depends on these, and only running the program would tell.
	s.unsure = s.unsure || has(".exists( existsSync( Test-Path")
	for _, p := range codePatterns() {
		if !has(p.hints) || s.spent() {
			continue
		}
		s.steps += stepsToSearch + len(text)/stepsToSearch
		for _, match := range regexp.MustCompile(p.pattern).FindAllStringSubmatch(text, maxValues) {
			if !s.spent() {
				p.judge(s, strings.Join(match[1:], ""))
			}
		}
	}
}

// runList judges a command that is given as a list: "git", "checkout", branch.
func (s *scope) runList(list string) {
	var words []string
	for item := range strings.SplitSeq(list, ",") {
		item = strings.TrimSpace(item)
		if word := strings.Trim(item, `"'`); len(word) == len(item)-2 {
			words = append(words, word)
		} else {
			words = append(words, unknown)
		}
	}
	s.child().run(words)
}
