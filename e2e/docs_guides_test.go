package e2e

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/tieout/tieout/internal/sample"
	"github.com/tieout/tieout/internal/testenv"
)

// guideReader types a page's sh blocks into a shell, line by line, in a home of their own. A line must succeed, unless
// its comment says "exits with N". They say yes wherever a terminal would ask, and fill in the ids that they were shown.
type guideReader struct {
	*account
	dir string
	ids map[string]string
	// before has what the prose tells them to do before a command. Each is done once.
	before map[string]func()
	// upstream stands for Hermes' gateway.
	upstream string
}

func newGuideReader(t *testing.T, programs ...string) *guideReader {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("the guides are written for a Unix shell")
	}
	r := &guideReader{account: newAccount(t), ids: map[string]string{}, before: map[string]func(){}}
	r.dir = r.path("clone")
	err := errors.Join(os.CopyFS(r.path("clone/examples"), os.DirFS("../examples")), os.Mkdir(r.path("bin"), 0o755))
	for _, program := range programs {
		err = errors.Join(err, os.Symlink(program, r.path("bin/"+filepath.Base(program))))
	}
	if err != nil {
		t.Fatal(err)
	}
	r.env = append(r.env, "PATH="+strings.Join([]string{filepath.Dir(binary), r.path("bin"), "/usr/bin", "/bin"}, ":"))
	r.env = append(r.env, "PYTEST_DISABLE_PLUGIN_AUTOLOAD=1") // other packages' plugins only slow it down
	r.files().write(".gitconfig", []byte("[user]\nname = Reader\nemail = reader@localhost\n"))
	r.files().write("passphrase", []byte("correct horse battery staple\n"))
	return r
}

// hasBoardPack gives them the sample as ~/board-pack, whose workbook changes when the page expects it to.
func (r *guideReader) hasBoardPack() {
	files, err := sample.Files()
	if err != nil {
		r.t.Fatal(err)
	}
	for _, file := range files {
		r.files().write("board-pack/"+file.Name, file.Data)
	}
	for command, revise := range map[string]func() (sample.File, string, error){"tieout changes": sample.Revised, "tieout roll": sample.NextQuarter} {
		r.before[command] = func() {
			workbook, _, err := revise()
			if err != nil {
				r.t.Fatal(err)
			}
			r.files().write("board-pack/"+workbook.Name, workbook.Data)
		}
	}
}

// follow runs a page, and returns all that it printed.
func (r *guideReader) follow(name string) string {
	r.t.Helper()
	var printed strings.Builder
	for _, block := range readManualPage(r.t, name).blocks {
		for _, line := range block.lines {
			// .ci/run has the two go commands: it installs from a clone, and it is what runs this test.
			if block.language == "sh" && line != "" && !strings.HasPrefix(line, "go ") {
				printed.WriteString(r.enter(line))
			}
		}
	}
	return printed.String()
}

func (r *guideReader) enter(line string) string {
	r.t.Helper()
	line, comment, _ := strings.Cut(line, " # ")
	line = strings.TrimSpace(line)
	if act, due := r.before[line]; due {
		delete(r.before, line)
		act()
	}
	if strings.HasPrefix(line, "cd ") {
		r.dir = strings.TrimSpace(r.output(r.command(r.dir, "sh", "-c", line+" && pwd")))
		return ""
	}
	for placeholder, id := range r.ids {
		line = strings.ReplaceAll(line, placeholder, id)
	}
	if rest, isOurs := strings.CutPrefix(line, "tieout "); isOurs {
		command, _ := parseCommand(rest)
		if command == "desk serve" {
			return r.serveDesk(line)
		}
		for _, answer := range []string{"--yes", "--acknowledge"} {
			if slices.Contains(helpOf()[command].flags, answer) {
				line += " " + answer
			}
		}
		if command == "owner init" {
			line += " --passphrase-file ~/passphrase"
		}
	}
	c := r.command(r.dir, "sh", "-c", line)
	out, err := c.CombinedOutput()
	want := 0
	_, _ = fmt.Sscanf(comment, "exits with %d", &want) // most comments say nothing of it
	if c.ProcessState.ExitCode() != want {
		r.t.Fatalf("%s: %v, want the status %d\n%s", line, err, want, out)
	}
	for placeholder, prefix := range map[string]string{"RELEASE": "r", "FIGURE": "f", "QUESTION": "q"} {
		if id := regexp.MustCompile(`\b` + prefix + `-[0-9a-f]{8,}`).Find(out); id != nil {
			r.ids[placeholder] = string(id)
		}
	}
	return string(out)
}

// serveDesk starts the server on ports of the test's own, asks for its description with the key that the page made, and stops it.
func (r *guideReader) serveDesk(line string) string {
	r.t.Helper()
	c := r.command(r.dir, "sh", "-c", "exec "+line+" --listen 127.0.0.1:0 --upstream "+r.upstream)
	c.Stderr = os.Stderr
	stdout, errPipe := c.StdoutPipe()
	if err := errors.Join(errPipe, c.Start()); err != nil {
		r.t.Fatal(err)
	}
	defer endDeskProcess(c)
	address, errAddress := bufio.NewReader(stdout).ReadString('\n')
	request, err := http.NewRequestWithContext(r.t.Context(), http.MethodGet, strings.TrimSpace(address)+"deskrpg/info", nil)
	if err := errors.Join(errAddress, err); err != nil {
		r.t.Fatalf("%s: %v", line, err)
	}
	_, key, _ := strings.Cut(string(r.files().read(".hermes/.env")), "API_SERVER_KEY=")
	request.Header.Set("Authorization", "Bearer "+strings.Fields(key)[0])
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		r.t.Fatal(err)
	}
	defer response.Body.Close()
	var said bytes.Buffer
	if _, err := said.ReadFrom(response.Body); err != nil || response.StatusCode != http.StatusOK {
		r.t.Fatalf("%s answered %s: %s (%v)", line, response.Status, &said, err)
	}
	return said.String()
}

func TestDocsReadmeRuns(t *testing.T) {
	t.Parallel()
	r := newGuideReader(t, testenv.Program(t, "pytest"))
	r.hasBoardPack()
	r.files().write("my-service/tests/test_sum.py", []byte("def test_sum():\n    assert 1 + 1 == 2\n"))
	wantText(t, r.follow("README.md"), "places to update", "1 passed", "1 requirement: 0 passing, 1 untested")
	wantText(t, r.enter("tieout -C ~/board-pack releases"), "restored")
}

func TestDocsOnInstallingAndAgentsRun(t *testing.T) {
	t.Parallel()
	r := newGuideReader(t)
	r.hasBoardPack()
	wantText(t, r.follow("docs/installing.md"), "ok  self-test")
	wantText(t, r.follow("docs/agents.md"), "plugins/tieout", sample.ReportName, "ingerprint")
}

func TestDocsOnDocumentsRun(t *testing.T) {
	t.Parallel()
	r := newGuideReader(t)
	r.hasBoardPack()
	wantText(t, r.follow("docs/documents.md"), "$12.1 million → $12.3 million")
	entries, _ := os.ReadDir(r.dir)
	wantText(t, fmt.Sprint(entries), "tie-out.xlsx", "record.json", "Q4 2026.docx", "Q4 2026.pptx")
}

func TestDocsOnRequirementsRun(t *testing.T) {
	t.Parallel()
	const name = "docs/requirements.md"
	r := newGuideReader(t, testenv.Program(t, "pytest"), testenv.Program(t, "git"))
	page := readManualPage(t, name)
	r.before["tieout board show R2"] = func() {
		fix := page.spans()[slices.IndexFunc(page.spans(), func(span string) bool { return strings.HasPrefix(span, "[bill") })]
		r.files().write("tip/src/tip.py", regexp.MustCompile(`\[bill.*`).ReplaceAllLiteral(r.files().read("tip/src/tip.py"), []byte(fix)))
	}
	printed := r.follow(name)
	wantText(t, printed, "failed before the fix", "def test_split", "3 passing, 1 untested, 0 failing, 0 stale, 1 accepted")
	for _, row := range page.blocks[slices.IndexFunc(page.blocks, func(b fencedBlock) bool { return b.language == "text" })].lines {
		wantText(t, printed, strings.TrimSuffix(row, "…"))
	}

	// Where a newcomer goes wrong, they are told what to do.
	wantText(t, r.enter("tieout board show R9"), "not a requirement's ID")
	wantText(t, r.enter("tieout board run -- no-such-runner # exits with 1"), "no program of that name")
	wantText(t, r.enter("tieout check # exits with 1"), "tieout board check")
}

func TestDocsOnDeskRPGRun(t *testing.T) {
	t.Parallel()
	r := newGuideReader(t, testenv.Hermes(t))
	// It is also the proxy, so that whatever Hermes asks of the internet is refused here.
	gateway := httptest.NewServer(http.NotFoundHandler())
	defer gateway.Close()
	r.upstream = gateway.URL
	r.env = append(r.env, "HTTPS_PROXY="+gateway.URL, "HTTP_PROXY="+gateway.URL, "NO_PROXY=127.0.0.1,localhost", "AWS_EC2_METADATA_DISABLED=true")
	r.files().write(".hermes/config.yaml", fmt.Appendf(nil, hermesSettings+"plugins: {enabled: [deskrpg]}\n", gateway.URL+"/v1"))
	wantText(t, r.follow("docs/deskrpg.md"), "kanban_review_policy_v1", `"propagation":"enabled"`)
	wantText(t, string(r.files().read(".hermes/config.yaml")), "multiplex_profiles: true", "deskrpg")
}
