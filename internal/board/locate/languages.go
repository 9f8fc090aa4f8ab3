package locate

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// matches returns where a pattern occurs; each %s in it stands for the name.
func matches(masked, pattern, name string) [][]int {
	compiled, err := regexp.Compile(strings.ReplaceAll(pattern, "%s", regexp.QuoteMeta(name)))
	if err != nil || name == "" { // a name that is not UTF-8 is in no file
		return nil
	}
	return compiled.FindAllStringIndex(masked, -1)
}

func isGoTest(name string) bool {
	return slices.ContainsFunc([]string{"Test", "Fuzz", "Example", "Benchmark"}, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// inGo finds the function, which holds its subtests, or the method of a suite that it runs.
func inGo(t Test, masked string) (span, bool) {
	found := matches(masked, `(?m)^func %s\(`, t.Method())
	if len(found) == 0 {
		return span{}, false
	}
	_, name := t.Parts()
	if parts := strings.Split(name, "/"); len(parts) > 1 && isGoTest(parts[1]) {
		found = append(matches(masked, `(?m)^func \([^)]*\) %s\(`, parts[1]), found...)
	}
	return span{found[0][0], pastBody(masked, found[0][0])}, true
}

func inPython(t Test, masked string) (span, bool) {
	within := span{0, len(masked)}
	class, name := t.Parts()
	name, _, _ = strings.Cut(name, "[")
	inClass := false
	for word := range strings.FieldsFuncSeq(class+"."+name, func(r rune) bool { return r == '.' || r == ':' }) {
		if found := matches(masked[within.start:within.end], `(?m)^[ \t]*class %s\b`, word); len(found) > 0 {
			start := within.start + found[0][0]
			within, inClass = span{start, pastSuite(masked, start)}, true
		}
	}
	const definition = `(?m)^[ \t]*(async )?def %s[(\[]`
	found := matches(masked[within.start:within.end], definition, t.Method())
	if len(found) == 0 && inClass { // it may be inherited
		within, found = span{}, matches(masked, definition, t.Method())
	}
	if len(found) == 0 {
		return span{}, false
	}
	// The outermost one is meant, and of two the later replaces the earlier.
	start := within.start + found[0][0]
	for _, at := range found {
		if indentAt(masked, within.start+at[0]) <= indentAt(masked, start) {
			start = within.start + at[0]
		}
	}
	return span{withAnnotations(masked, start), pastSuite(masked, start)}, true
}

func indentAt(masked string, line int) int {
	return len(masked[line:]) - len(strings.TrimLeft(masked[line:], " \t"))
}

// pastSuite returns the end of the Python statement on the line at start, with all that is indented under it.
func pastSuite(masked string, start int) int {
	end, depth, inString := start, 0, false
	for at := start; at < len(masked); at = lineEnd(masked, at) + 1 {
		line := masked[at:lineEnd(masked, at)]
		if strings.TrimSpace(line) == "" {
			continue
		}
		if at > start && depth == 0 && !inString && indentAt(masked, at) <= indentAt(masked, start) {
			break
		}
		for _, c := range []byte(line) {
			depth, inString = depth+nesting(c), inString != (c == '"')
		}
		end = at + len(line)
	}
	return end
}

// narrowed returns the block that a pattern declares inside another, or that other.
func narrowed(masked string, within span, pattern, name string) span {
	if found := matches(masked[within.start:within.end], pattern, name); len(found) > 0 {
		start := within.start + found[0][0]
		if open := strings.IndexAny(masked[start:within.end], "{;"); open >= 0 && masked[start+open] == '{' {
			return span{start, pastBrackets(masked, start+open)}
		}
	}
	return within
}

func inRust(t Test, masked string) (span, bool) {
	within, path := span{0, len(masked)}, strings.Split(t.ID, "::")
	for _, module := range path[:len(path)-1] {
		within = narrowed(masked, within, `\bmod %s\b`, module)
	}
	// rstest and test-case put the cases in a module that is named for the function.
	for _, name := range []string{t.Method(), path[max(len(path)-2, 0)]} {
		for _, at := range matches(masked[within.start:within.end], `\bfn %s\s*[(<]`, name) {
			start := within.start + at[0]
			if first := withAnnotations(masked, start); strings.Contains(masked[first:start], "#[") {
				return span{first, pastBody(masked, start)}, true
			}
		}
	}
	return span{}, false
}

// inClass finds a method of Java, Kotlin or C#, by its name or by the title that is shown for it.
func inClass(t Test, text, masked string) (span, bool) {
	within := narrowed(masked, span{0, len(masked)}, `\b(class|object|record) %s\b`, simpleClass(t))
	const declaration = `\b(void|fun|def|Task|ValueTask|(public|internal)[ \t]+[\w<>\[\]?.]+)\s+%s\s*[(<]`
	_, name := t.Parts()
	for _, in := range []span{within, {0, len(masked)}} {
		found := matches(masked[in.start:in.end], declaration, t.Method())
		if len(found) > 0 {
			// Of namesakes, the one that is not in a nested class.
			at := slices.MinFunc(found, func(a, b []int) int {
				return indentAt(masked, lineStart(masked, in.start+a[0])) - indentAt(masked, lineStart(masked, in.start+b[0]))
			})
			return span{withAnnotations(masked, in.start+at[0]), pastBody(masked, in.start+at[0])}, true
		}
		for _, title := range []string{name, strings.TrimSuffix(name, "()"), t.Method()} {
			for _, at := range matches(text[in.start:in.end], "[\"`]%s[\"`]", title) {
				if s, ok := titled(masked, span{in.start + at[0], in.start + at[1]}); ok {
					return s, true
				}
			}
		}
	}
	return span{}, false
}

// titled returns the test whose title is the string at a place, if that string is a title.
func titled(masked string, title span) (span, bool) {
	if masked[title.start] != '"' {
		return span{}, false
	}
	start := lineStart(masked, title.start)
	before := strings.TrimSpace(masked[start:title.start])
	opens := strings.HasPrefix(strings.TrimLeft(masked[title.end:], ") "), "{")
	annotation := strings.HasPrefix(before, "@") || strings.HasPrefix(before, "[")
	if !opens && !annotation && !strings.HasSuffix(before, "fun") && !strings.HasSuffix(before, "def") {
		return span{}, false
	}
	return span{withAnnotations(masked, start), pastBody(masked, start)}, true
}

var (
	scriptCall = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\b[fx]?(it|test|specify|describe|suite|context)(\.\w+)*\s*[("]`)
	})
	placeholder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`%[sdifjop#]|\$\{[^}]*\}|\$[\w.]+`) })
)

// inScript finds the call whose title ends the test's name. Runners put the titles of the enclosing blocks before it.
func inScript(t Test, text, masked string) (best span, found bool) {
	type block struct {
		span
		title string
	}
	var blocks []block
	bestScore := 0
	for _, at := range scriptCall().FindAllStringIndex(masked, -1) {
		open := at[1] - 1
		if masked[open] == '"' { // a table in a template
			open = closedBy(masked, open+1, `"`, false)
		} else if next := pastBrackets(masked, open); strings.HasPrefix(masked[next:], "(") { // each(table)(title, …)
			open = next
		}
		quote := len(masked) - len(strings.TrimLeft(masked[min(open+1, len(masked)):], " \t\n"))
		if !strings.HasPrefix(masked[quote:], `"`) {
			continue
		}
		title := text[quote+1 : max(closedBy(masked, quote+1, `"`, false)-1, quote+1)]
		b := block{span{at[0], pastBrackets(masked, open)}, strings.NewReplacer(`\'`, "'", `\"`, `"`).Replace(title)}
		blocks = append(blocks, b)
		score := titleScore(t.ID, b.title)
		if score == 0 {
			continue
		}
		for _, outer := range blocks[:len(blocks)-1] {
			if outer.end < b.end {
				continue
			}
			if strings.Contains(t.ID, outer.title) {
				score += len(outer.title)
			} else if !placeholder().MatchString(outer.title) {
				score = max(score-1, 1)
			}
		}
		if score > bestScore {
			best, bestScore = b.span, score
		}
	}
	return best, bestScore > 0
}

// titleScore is how many characters of a title are found at the end of an id, or 0 if it does not end it.
func titleScore(id, title string) int {
	fixed := placeholder().Split(strings.TrimSpace(title), -1)
	score := len(strings.TrimSpace(strings.Join(fixed, "")))
	if !strings.Contains(id, fixed[0]) || !strings.HasSuffix(id, fixed[len(fixed)-1]) {
		return 0
	}
	for i := range fixed {
		fixed[i] = regexp.QuoteMeta(fixed[i])
	}
	if ends, _ := regexp.MatchString(`(?s)(^|[\s:>›])`+strings.Join(fixed, ".*")+`$`, id); !ends {
		return 0
	}
	return score
}
