package board

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
)

// toolchain is a way of building and testing, which one of its markers gives away.
type toolchain struct {
	markers, extensions []string
	// command writes a report.
	command string
}

func toolchains() []toolchain {
	scripts := []string{".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx"}
	return []toolchain{
		{[]string{"go.mod"}, []string{".go"}, "go test -json ./..."},
		{[]string{"Cargo.toml"}, []string{".rs"}, "cargo nextest run"},
		{[]string{"pom.xml"}, []string{".java", ".kt"}, "mvn test"},
		{[]string{"build.gradle*"}, []string{".java", ".kt", ".groovy"}, "./gradlew cleanTest test"},
		{[]string{"*.csproj"}, []string{".cs"}, "dotnet test --logger trx"},
		{[]string{"pyproject.toml", "setup.py", "pytest.ini", "test_*.py", "*_test.py"}, []string{".py"}, "pytest --junitxml=report.xml"},
		{[]string{"vite*.config.*"}, scripts, "npx vitest run --reporter=junit --outputFile=report.xml"},
		{[]string{"jest.config.*"}, scripts, "npx jest --reporters=default --reporters=jest-junit"},
		{[]string{"package.json"}, scripts, "node --test --test-reporter=tap"},
	}
}

// Draft is a first syw.toml for a repository.
type Draft struct {
	Settings string
	Tracked  []string
	// Commands run the tests so that they write a report.
	Commands []string
}

// NewDraft drafts the settings for a repository that has these files.
func NewDraft(files []string, criteriaFile, base string) Draft {
	var d Draft
	var extensions []string
	for _, t := range toolchains() {
		var manifests []string
		for _, file := range files {
			if slices.ContainsFunc(t.markers, func(marker string) bool { ok, _ := path.Match(marker, path.Base(file)); return ok }) {
				manifests = append(manifests, file)
			}
		}
		if len(manifests) == 0 {
			continue
		}
		if !slices.Contains(extensions, t.extensions[0]) {
			d.Commands = append(d.Commands, t.command)
		}
		extensions = append(extensions, t.extensions...)
		d.Tracked = append(d.Tracked, slices.DeleteFunc(manifests, func(file string) bool {
			return strings.Contains(file, "/") || slices.Contains(t.extensions, path.Ext(file))
		})...)
	}
	if len(extensions) == 0 {
		extensions = []string{".go", ".py", ".js", ".ts", ".java", ".kt", ".cs", ".rs", ".c", ".h", ".cpp", ".rb", ".php", ".swift", ".sh"}
	}
	// By top folder, so that dependencies and builds, which git ignores and globs do not, stay out.
	for _, file := range files {
		top, _, nested := strings.Cut(file, "/")
		switch extension := path.Ext(file); {
		case strings.HasPrefix(file, ".") || top == "vendor":
		case top == "testdata":
			d.Tracked = append(d.Tracked, "testdata/**")
		case strings.Contains(file, "/testdata/"):
			d.Tracked = append(d.Tracked, top+"/**/testdata/**")
		case !slices.Contains(extensions, extension):
		case nested:
			d.Tracked = append(d.Tracked, top+"/**/*"+extension)
		default:
			d.Tracked = append(d.Tracked, "*"+extension)
		}
	}
	slices.Sort(d.Tracked)
	d.Tracked = slices.Compact(d.Tracked)

	var text strings.Builder
	fmt.Fprintf(&text, "criteria_file = %s\n\n# A change to any of these makes results and sign-offs stale. Add new top folders, and data that tests read.\ntracked = [\n", strconv.Quote(criteriaFile))
	for _, pattern := range d.Tracked {
		fmt.Fprintf(&text, "  %s,\n", strconv.Quote(pattern))
	}
	text.WriteString("]\n" + `exclude = ["**/node_modules", "**/.venv", "**/__pycache__", "**/obj"]` + "\n\n# Diffs start where the branch parted from this.\n")
	if base == "" {
		text.WriteString("# base = \"origin/main\"\n")
	} else {
		fmt.Fprintf(&text, "base = %s\n", strconv.Quote(base))
	}
	text.WriteString(`
# What tieout board check asks of each requirement. Also: "steady", "witnessed", "accepted".
[check]
require = ["linked", "pass", "current"]

# A requirement may track fewer files, so that other edits leave it current.
# [requirements.R1]
# tracked = ["src/billing/**"]
`)
	d.Settings = text.String()
	return d
}

// DraftCriteria is a first criteria file.
const DraftCriteria = `# Requirements

One list item for each, with an ID that holds a digit. Say what can be observed, so that a test can check it.

- [ ] [R1] Replace this line with the first thing that must be true
`
