package board

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tieout/tieout/internal/problem"
)

func TestRequirementLines(t *testing.T) {
	for text, want := range map[string]string{
		"- [R1] a   b\n* [x] [R2] c\n\t12) [\u00a0]\u00a0[b.2_-] d":        "R1:1 a b;R2:2 c;b.2_-:3 d",
		"- [RX] no digit\n- [1R] x\n[R1] x\n- [R2]\n-[R3] x\n- [R4](a) b":  "",
		"- [R" + strings.Repeat("1", 32) + "] too long":                    "",
		"<!--\n- [R1] a\n-->\n- [R2] b <!-- c --> d\n\n<!--\n- [R3] e":     "R2:4 b d;R3:7 e",
		"```\n- [R1] a\n~~~\n```\n- [R2] b\n\n````md\n```\n- [R3] c\n````": "R2:5 b",
		"```\n- [R1] a\n```\n\n```sh\n- [R2] a fence left open hides none": "R2:6 a fence left open hides none",
		"- [R1] a\nlazy\n\n  - more\n\nprose\n- [R2] b\n  - [R3] c\n# End": "R1:1 a +lazy\n- more;R2:7 b;R3:8 c",
	} {
		criteria, err := ReadCriteria(nil, "c.md", text)
		var got []string
		for _, c := range criteria {
			got = append(got, strings.TrimSuffix(fmt.Sprintf("%s:%d %s +%s", c.ID, c.Line, c.Text, c.Detail), " +"))
		}
		if strings.Join(got, ";") != want || err != nil {
			t.Errorf("%q: got %q (%v), want %q", text, got, err, want)
		}
	}
	first, _ := ReadCriteria(nil, "a.md", "- [R1] a")
	_, err := ReadCriteria(first, "b.md", "- [r1] b\n- [R1] c")
	wantIn(t, fmt.Sprint(err), "b.md, line 2", "a.md, line 1")
}

func TestALineThatNearlyIsARequirementIsNotPassedOver(t *testing.T) {
	judge := func(settings, text string) (warnings string, holds bool) {
		w := newWorld(t, trackAll+settings)
		w.run("all", add, sub)
		s := w.state()
		s.NearMisses = NearMisses("c.md", "# Title\n"+text)
		b := s.Evaluate()
		return strings.Join(b.Warnings, "\n"), s.Settings.Check.Judge(b).OK
	}
	for wantHolds, lines := range map[bool][]string{
		false: {"- **[A1]** a", "- [ ] [A2]: b", "-[A3] c", "• [A4] d", "- [A5]", "\u200b- [A9] pasted", "- [-] [A1] a", "- [`R3`] a", "- [**R3**] a", "- [R3:] a", "- [R3, R4] a", "- ~[R3] a"},
		true:  {"[R3] a", "## [R3] a", "### R3: a", "| R3 | a |", "- [ ] R3 a", "1. [x] R3: a", "R3: a", "- (R3) a", "- [R3 a", "- R3] a", "- [R 3] a", "- [R3](https://tickets/3) a", "- r-3. a"},
	} {
		for _, line := range lines {
			if got, holds := judge("", line); !strings.HasPrefix(got, "c.md, line 2,") || holds != wantHolds {
				t.Errorf("%q: got %q, and the gate holds: %t", line, got, holds)
			}
		}
	}
	got, holds := judge("", "- [R1] It drops `<!--`\n- [R3] It is lost\n\n<!-- a note -->")
	if wantIn(t, got, "line 3,", "close the <!--"); holds {
		t.Error("the gate holds without a requirement that a comment swallowed")
	}
	for _, text := range []string{
		"- [A6] sound", "- [RFC1](link)", "- see [A7]", "- [Figure 3] a caption", "- [R1]: said again", "## R2", "```\n- [A8]: shown\n```", "- UTF-8 is assumed", "R3 is where a sentence wraps",
		"- ~~[R3] dropped~~", "- [R1] a <!-- b -->\n<!--\n- [R3] put aside\n-->", "<!-- - [R3] put aside -->",
	} {
		if got, holds := judge("", text); got != "" || !holds {
			t.Errorf("%q: got %q", text, got)
		}
	}
	if got, holds := judge("[check]\nexcept = ['v2']", "- [v2]: a release"); got != "" || !holds {
		t.Errorf("got %q for a line that is excepted", got)
	}
}

func FuzzReadCriteria(f *testing.F) {
	f.Add("- [ ] [R1] a <!-- b\n--> c\n  d\n```\n1. [R2] e\n```\n\u00a0\n---")
	f.Fuzz(func(t *testing.T, text string) {
		criteria, _ := ReadCriteria(nil, "c.md", text)
		for _, miss := range (&State{Criteria: criteria, NearMisses: NearMisses("c.md", text)}).unread() {
			criteria = append(criteria, Criterion{ID: miss.ID, Line: miss.Line})
		}
		for _, c := range criteria {
			if c.ID == "" || c.Line < 1 || c.Line > strings.Count(text, "\n")+1 {
				t.Errorf("got %+v", c)
			}
		}
	})
}

func TestSettings(t *testing.T) {
	s, err := ReadSettings("tracked = ['./src\\**']\ncolour = 1\n[other]\nx = 2")
	if err != nil || s.CriteriaFile != "criteria.md" || !slices.Equal(s.Tracked, []string{"src/**"}) || !s.LinkByName {
		t.Errorf("got %+v (%v)", s, err)
	}
	for text, want := range map[string]string{
		"tracked = 'src'": "bad_settings", "base = 1": "bad_settings", `tracked = ["src\tests"]`: "bad_settings", "max_report_mb = 0": "bad_settings",
		"tracked = ['/etc/*']": "outside_project", "criteria_file = 'C:/a.md'": "outside_project", "[requirements.R1]\ntracked = ['a/../../b']": "outside_project",
		"[check]\nrequire = ['passes']": "bad_policy", "[check]\nrequires = ['accepted']": "bad_policy",
	} {
		if _, err := ReadSettings(text); problem.Code(err) != want {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func TestAMistypedSettingIsNamedWithWhatWasMeant(t *testing.T) {
	for text, want := range map[string]string{
		"[chek]\nrequire = ['accepted']":          `"chek", so it has no effect; was check meant?`,
		"chek.require = ['accepted']":             "was check meant?",
		"require = ['accepted']":                  "it belongs under [check]",
		"criteria_fils = ['more/*.md']":           "was criteria_file",
		"[requirements.R1]\ntraked = ['a']":       "was tracked meant?",
		"[requirement.R1]\ntracked = ['a']":       "was requirements meant?",
		"[requirements.R1]\nlink_by_name = false": "it belongs above",
		"colour = 1": `"colour", so it has no effect`,
	} {
		warnings := newWorld(t, trackAll+"\n"+text).state().Evaluate().Warnings
		if len(warnings) != 1 || !strings.Contains(warnings[0], want) {
			t.Errorf("%q: got %q, want %q", text, warnings, want)
		}
	}
	for text, want := range map[string]string{
		"[check]\nrequires = []": "was require meant?", "[check]\nrequire = ['acepted']": "was accepted meant?",
		"base =\u00a0'main'": "no-break spaces", "```toml\nbase = 'main'\n```": "take out the lines",
	} {
		_, err := ReadSettings(text)
		wantIn(t, fmt.Sprint(err), want)
	}
}

func TestADraftTracksWhatTheRepositoryIsWrittenIn(t *testing.T) {
	d := NewDraft([]string{".github/x.go", "README.md", "go.mod", "main.go", "pkg/a/a_test.go", "pkg/a/testdata/want.txt", "testdata/in.json", "vendor/v/v.go", "web/package.json", "web/src/a.ts"}, "docs/spec.md", "origin/main")
	s, err := ReadSettings(d.Settings)
	if err != nil || !slices.Equal(s.Tracked, []string{"*.go", "go.mod", "pkg/**/*.go", "pkg/**/testdata/**", "testdata/**", "web/**/*.ts"}) || s.Base != "origin/main" || d.Commands[0] != "go test -json ./..." {
		t.Errorf("got %+v from %+v (%v)", s, d, err)
	}
}

func TestALinksFileThatIsWrongIsRefused(t *testing.T) {
	for _, entry := range []string{"test = 'a'", "requirement = 'R1'", "requirement = 'R1'\ntests = 'a'", "requirement = 'R1'\nfile = '../a'", "<<<<<<< HEAD"} {
		if links, err := ReadLinks("[[link]]\n" + entry); err == nil {
			t.Errorf("%q gave %+v", entry, links)
		}
	}
}

func FuzzLinksAreWrittenAsTheyWereRead(f *testing.F) {
	f.Add("[[link]]\nrequirement = 'R1'\ntest = \"a\\\"\\n[b]\"\npartial = true\n[[unlinked]]\nrequirement = 'R1'\ntest = 'é'")
	f.Fuzz(func(t *testing.T, text string) {
		links, err := ReadLinks(text)
		if err != nil || len(links.Linked) != 1 || len(links.Unlinked) != 1 { // more would be sorted
			return
		}
		encoded, errEncode := links.Encode()
		if again, err := ReadLinks(string(encoded)); errEncode != nil || err != nil || !reflect.DeepEqual(again, links) {
			t.Errorf("%+v came back as %+v (%v, %v)", links, again, errEncode, err)
		}
	})
}

func TestAFolderOfReports(t *testing.T) {
	const one = `<testsuite><testcase name="a"/></testsuite>`
	read := func(files ...string) (Reading, error) {
		var all []ReportFile
		for pair := range slices.Chunk(files, 2) {
			all = append(all, ReportFile{Name: "out/" + pair[0], Data: []byte(pair[1])})
		}
		return ReadReports(all, true, time.Time{})
	}
	r, err := read("TEST-a.xml", one, "TESTS-TestSuites.xml", one, "coverage.xml", "<coverage/>", "policy.json", `{"Action":"s3:Get"}`)
	if err != nil || len(r.Results) != 1 || len(r.Warnings) != 3 {
		t.Errorf("got %+v (%v)", r, err)
	}
	r, _ = read("TEST-a.xml", one, "TESTS-TestSuites.xml", `<testsuite><testcase name="a"><failure/></testcase></testsuite>`)
	if Count(r.Results).Fail != 1 {
		t.Errorf("an aggregate with a failure of its own was passed over: %+v", r)
	}
	wantIn(t, strings.Join(r.Warnings, "\n"), "more than once with different outcomes")
	for _, damaged := range []string{"", "\x00\x00\x00\x00", "Killed", one[:20]} {
		_, err := read("TEST-a.xml", one, "TEST-b.xml", damaged)
		wantIn(t, fmt.Sprint(err), "out/TEST-b.xml")
	}
}

func TestADiffCountsLinesFromItsFile(t *testing.T) {
	wantIn(t, Diff("f.py", "a\nb", "a\nc", 10, 20), "@@ -10,2 +20,2 @@\n a\n-b\n+c\n")
}
