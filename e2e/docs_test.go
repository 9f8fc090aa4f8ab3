package e2e

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
)

// manualPage is a Markdown file, named from the top of the repository.
type manualPage struct {
	name string
	// prose is the text outside fenced blocks.
	prose  string
	blocks []fencedBlock
}

type fencedBlock struct {
	language string
	lines    []string
}

func readManualPage(t *testing.T, name string) manualPage {
	t.Helper()
	page, fence := manualPage{name: name}, ""
	opening := regexp.MustCompile("^(```+)(\\w*)$")
	var prose []string
	for line := range strings.Lines(string((&project{t: t, dir: ".."}).read(name))) {
		line = strings.TrimSpace(line)
		switch opens := opening.FindStringSubmatch(line); {
		case fence == "" && opens != nil:
			fence, page.blocks = opens[1], append(page.blocks, fencedBlock{language: opens[2]})
		case fence == "":
			prose = append(prose, line)
		case line == fence:
			fence = ""
		default:
			block := &page.blocks[len(page.blocks)-1]
			block.lines = append(block.lines, line)
		}
	}
	page.prose = strings.Join(prose, "\n")
	return page
}

func readManual(t *testing.T) (pages []manualPage) {
	t.Helper()
	for _, pattern := range []string{"*.md", "docs/*.md", "examples/*/*.md", "plugins/hermes/*.md", "plugins/hermes/skills/*/*.md"} {
		paths, _ := filepath.Glob("../" + pattern)
		if len(paths) == 0 {
			t.Fatalf("there is no %s", pattern)
		}
		for _, found := range paths {
			pages = append(pages, readManualPage(t, strings.TrimPrefix(filepath.ToSlash(found), "../")))
		}
	}
	return pages
}

var codeSpan = regexp.MustCompile("`[^`]+`")

// spans returns the page's inline code.
func (p manualPage) spans() (spans []string) {
	for _, span := range codeSpan.FindAllString(p.prose, -1) {
		spans = append(spans, strings.Join(strings.Fields(strings.Trim(span, "`")), " "))
	}
	return spans
}

// links returns where the page's links and pictures lead, other than to the web.
func (p manualPage) links() (targets []string) {
	for _, link := range regexp.MustCompile(`\]\(([^):\s]+)\)`).FindAllStringSubmatch(codeSpan.ReplaceAllString(p.prose, "code"), -1) {
		targets = append(targets, link[1])
	}
	return targets
}

// anchors returns the names that GitHub gives to the page's headings.
func (p manualPage) anchors() (anchors []string) {
	dropped := regexp.MustCompile(`[^\pL\pN _-]`)
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(p.prose, -1) {
		anchors = append(anchors, strings.ReplaceAll(dropped.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-"))
	}
	return anchors
}

func TestDocsLinksAndAnchorsResolve(t *testing.T) {
	t.Parallel()
	pages := readManual(t)
	for _, page := range pages {
		for _, link := range page.links() {
			file, anchor, _ := strings.Cut(link, "#")
			target := page.name
			if file != "" {
				target = path.Join(path.Dir(page.name), file)
			}
			if _, err := os.Stat(filepath.Join("..", target)); err != nil {
				t.Errorf("%s links to %s, which is not there", page.name, link)
			} else if anchor != "" && !slices.Contains(readManualPage(t, target).anchors(), anchor) {
				t.Errorf("%s links to %s, which has no such heading", page.name, link)
			}
		}
	}
	listed := readManualPage(t, "README.md").links()
	for _, page := range pages {
		if path.Dir(page.name) == "docs" && !slices.Contains(listed, page.name) {
			t.Errorf("the README does not lead to %s", page.name)
		}
	}
}

// commandHelp is what the help of a command says that it takes.
type commandHelp struct {
	flags, subcommands []string
	takesOperands      bool
}

// helpOf has the help of every command, by its words after "tieout".
var helpOf = sync.OnceValue(func() map[string]commandHelp {
	flag, listed := regexp.MustCompile(`(?m)^ +(?:(-\w), )?(--[a-z-]+)`), regexp.MustCompile(`(?m)^  ([a-z-]+) +[A-Z]`)
	all := map[string]commandHelp{}
	for waiting := []string{"", "relay"}; len(waiting) > 0; waiting = waiting[1:] { // relay is hidden, and documented
		command := waiting[0]
		out, _ := (&project{}).command(append(strings.Fields(command), "--help")...).Output() // with no help it takes nothing
		_, usage, _ := strings.Cut(string(out), "Usage:\n")
		first, _, _ := strings.Cut(usage, "\n")
		help := commandHelp{takesOperands: strings.ContainsAny(first, "ABCDEFGHIJKLMNOPQRSTUVWXYZ|")}
		for _, names := range flag.FindAllStringSubmatch(usage, -1) {
			help.flags = append(help.flags, names[1:]...)
		}
		for _, sub := range listed.FindAllStringSubmatch(usage, -1) {
			if sub[1] != "tieout" && command != "completion" { // those are examples, and shells
				help.subcommands, waiting = append(help.subcommands, sub[1]), append(waiting, strings.TrimSpace(command+" "+sub[1]))
			}
		}
		all[command] = help
	}
	return all
})

// parseCommand returns the command that the words after "tieout" name, and those of them that it does not take.
func parseCommand(line string) (command string, unknown []string) {
	var flags []string
	isName := regexp.MustCompile(`^[a-z][a-z-]*$`).MatchString
	words, naming := strings.Fields(regexp.MustCompile(`'[^']*'|"[^"]*"|-C \S+`).ReplaceAllString(line, "")), true
	for _, word := range words {
		if slices.Contains([]string{"--", "#", "|", "||", "&&", "&", ">"}, word) {
			break
		}
		word = strings.Trim(word, `[]"'`)
		deeper := strings.TrimSpace(command + " " + word)
		if _, exists := helpOf()[deeper]; strings.HasPrefix(word, "-") && len(word) > 1 {
			name, _, _ := strings.Cut(word, "=")
			flags = append(flags, name)
		} else if naming && exists {
			command = deeper
		} else {
			if help := helpOf()[command]; naming && isName(word) && len(help.subcommands) > 0 && !help.takesOperands {
				unknown = append(unknown, word)
			}
			naming = false
		}
	}
	return command, append(unknown, slices.DeleteFunc(flags, func(name string) bool { return slices.Contains(helpOf()[command].flags, name) })...)
}

// commands returns each use of tieout on the page, without that word. Prose leaves it out, as in `prepare --take`.
func (p manualPage) commands() (commands []string) {
	texts := p.spans()
	for _, span := range texts {
		if first, _, _ := strings.Cut(span, " "); slices.Contains(helpOf()[""].subcommands, first) {
			commands = append(commands, span)
		}
	}
	for _, block := range p.blocks {
		if slices.Contains([]string{"sh", "console", "ini", ""}, block.language) {
			texts = append(texts, block.lines...)
		}
	}
	program := regexp.MustCompile(`(?:^|\$ |&& |bin/|: )tieout `)
	for _, text := range texts {
		text, _, _ = strings.Cut(text, " # ")
		commands = append(commands, program.Split(text, -1)[1:]...)
	}
	return commands
}

func TestDocsShowOnlyCommandsAndFlagsThatExist(t *testing.T) {
	t.Parallel()
	for line, want := range map[string]string{"lnk": "lnk", "board acept R1": "acept", "-C x prepare [--tak ID]": "--tak", "run --work a -- b --c": ""} {
		if _, unknown := parseCommand(line); strings.Join(unknown, " ") != want {
			t.Errorf("in %q this test objects to %q, and should to %q", line, unknown, want)
		}
	}
	for _, page := range readManual(t) {
		for _, line := range page.commands() {
			if _, unknown := parseCommand(line); len(unknown) > 0 {
				t.Errorf("%s shows %q, in which tieout does not know %q", page.name, line, unknown)
			}
		}
	}
}

func TestDocsCoverEveryCommandToolAndPackage(t *testing.T) {
	t.Parallel()
	var documented []string
	for _, line := range readManualPage(t, "docs/commands.md").commands() {
		command, _ := parseCommand(line)
		group, _, _ := strings.Cut(command, " ")
		documented = append(documented, command, group)
	}
	if len(helpOf()) < 100 {
		t.Errorf("the help lists only %d commands", len(helpOf()))
	}
	for command := range helpOf() {
		if command != "" && command != "relay" && !slices.Contains(documented, command) {
			t.Errorf("docs/commands.md lacks %q", command)
		}
	}

	tools := slices.Concat(readManualPage(t, "docs/agents.md").spans(), readManualPage(t, "docs/board.md").spans())
	_, provided, _ := strings.Cut(string((&project{t: t, dir: pluginSource}).read("plugin.yaml")), "provides_tools:")
	for _, tool := range regexp.MustCompile(`\w+`).FindAllString(provided, -1) {
		if !slices.Contains(tools, tool) {
			t.Errorf("docs/agents.md lacks the tool %s", tool)
		}
	}

	packages := readManualPage(t, "docs/architecture.md").spans()
	for _, name := range layers {
		if !slices.Contains(packages, name) {
			t.Errorf("docs/architecture.md lacks the package %s", name)
		}
	}
}
