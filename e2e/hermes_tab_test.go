package e2e

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	cdptarget "github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

const dashboardToken = "a-token-that-any-program-here-can-read"

// dashboard starts Hermes' web dashboard, and returns its origin.
func (h *hermes) dashboard() string {
	h.t.Helper()
	c := h.command(h.home, h.program, "dashboard", "--no-open", "--port", "0")
	c.Env = append(c.Env, "HERMES_DASHBOARD_SESSION_TOKEN="+dashboardToken, "PYTHONUNBUFFERED=1")
	out, errOut := c.StdoutPipe()
	c.Stderr = c.Stdout
	if err := errors.Join(errOut, c.Start()); err != nil {
		h.t.Fatal(err)
	}
	h.t.Cleanup(func() {
		// Hermes is given no chance to tidy up. The pipe closes only once the tieout that it started has ended too.
		_ = c.Process.Kill()
		_, _ = io.Copy(io.Discard, out)
		_ = c.Wait()
	})
	said := ""
	for lines := bufio.NewScanner(out); lines.Scan(); said += lines.Text() + "\n" {
		if origin := regexp.MustCompile(`http://127\.0\.0\.1:[1-9]\d*`).FindString(lines.Text()); origin != "" {
			return origin
		}
	}
	h.t.Fatalf("the dashboard did not start:\n%s", said)
	return ""
}

// relayed sends a request as any program that has Hermes' token can, and returns tieout's status.
func relayed(t *testing.T, origin, path string, input fields, headers fields) int {
	t.Helper()
	body, _ := json.Marshal(input)
	wrapped, _ := json.Marshal(fields{"method": "POST", "path": path, "headers": headers, "body": string(body)})
	request, _ := http.NewRequestWithContext(t.Context(), "POST", origin+"/api/plugins/tieout/relay", bytes.NewReader(wrapped))
	request.Header = http.Header{"X-Hermes-Session-Token": {dashboardToken}, "Content-Type": {"application/json"}}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	answer, _ := io.ReadAll(response.Body)
	return toolResult[struct{ Status int }](t, string(answer)).Status
}

// newFrame waits for a frame that is not among those seen, and returns its page. With no origin, it is a target of its own.
func (u *ui) newFrame(seen map[cdptarget.ID]bool) *ui {
	u.t.Helper()
	for deadline := time.Now().Add(patience / 2); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		targets, err := chromedp.Targets(u.ctx)
		if err != nil {
			u.t.Fatal(err)
		}
		for _, frame := range targets {
			if frame.Type == "iframe" && frame.URL != "" && !seen[frame.TargetID] {
				seen[frame.TargetID] = true
				ctx, cancel := chromedp.NewContext(u.ctx, chromedp.WithTargetID(frame.TargetID))
				u.t.Cleanup(cancel)
				inside := &ui{tab: tab{u.t, ctx}}
				inside.until("tieout's page", `document.querySelector("main h1")`)
				return inside
			}
		}
	}
	u.screenshot("failed")
	u.t.Fatalf("no frame was shown. The page says:\n%s", u.text())
	return nil
}

func TestTheTabsInHermesDashboardAndDesktop(t *testing.T) {
	t.Parallel()
	o := withKey(changedPack(t))
	h := newHermes(o.project)
	origin := h.dashboard()
	first, project := o.ok("prepare").Release.ID, o.ok("link").Project.ID

	// Hermes' token gives the agent's role and no more.
	approve := "/api/v1/approve?project=" + project
	for _, c := range []struct {
		path    string
		headers fields
		status  int
	}{
		{"/api/v1/show?project=" + project, fields{}, http.StatusOK},
		{approve, fields{}, http.StatusForbidden},
		{approve, fields{"Authorization": "Bearer " + dashboardToken}, http.StatusUnauthorized},
		{"/session/owner", fields{"Tieout-Passphrase": "a guess"}, http.StatusConflict},
	} {
		if status := relayed(t, origin, c.path, fields{"id": first}, c.headers); status != c.status {
			t.Errorf("%s with %v: got %d, want %d", c.path, c.headers, status, c.status)
		}
	}

	// The dashboard would fetch its fonts from elsewhere.
	browser, cancel := context.WithTimeout(startChromium(t, chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")), patience)
	t.Cleanup(cancel)
	outer, frames := &ui{tab: tab{t, browser}}, map[cdptarget.ID]bool{}
	approveIn := func(page *ui, figure string) {
		page.press("Approve and publish")
		page.fill("Passphrase", "")
		page.enter("dialog input", ownersPassphrase)
		page.keys(kb.Enter)
		page.sees("Published")
		wantText(t, o.text("report.docx"), figure)
	}
	outer.do(chromedp.EmulateViewport(1400, 900), chromedp.Navigate(origin+"/tieout"))
	page := outer.newFrame(frames)
	page.sees("Needs you", "4 figures")
	outer.screenshot("hermes-dashboard")
	page.press("4 figures")
	approveIn(page, "$3.87 million")

	o.write("model.xlsx", model(4100, 2019))
	call := h.command(o.dir, binary, "agent", "call", "tieout_prepare")
	directive := toolResult[struct{ Card string }](t, h.output(call)).Card
	standIn, _ := os.ReadFile(agentScript(t, "desktop.js"))
	arguments, _ := json.Marshal([]string{string(h.files().read(".hermes/plugins/tieout/desktop/plugin.js")), o.path("notes"), directive})
	start := fmt.Sprintf("(%s)(...%s)", strings.TrimSuffix(string(standIn), ";\n"), arguments)
	if _, err := chromedp.Run(outer.ctx, chromedp.Evaluate[bool](start, chromedp.EvalAwaitPromise)); err != nil {
		t.Fatal(err)
	}
	outer.sees("$3.87 million → $4.10 million", "waiting · fingerprint")
	outer.press("tieout 1")
	outer.newFrame(frames).sees("board pack", "report.docx")
	outer.screenshot("hermes-desktop-card-and-pane")
	outer.press("Review and approve")
	card := outer.newFrame(frames)
	card.sees("4.10")
	outer.screenshot("hermes-desktop-open-card")
	approveIn(card, "$4.10 million")
	outer.press("Close")
	outer.sees("published · fingerprint")
	outer.press("Go to tieout")
	outer.newFrame(frames).sees("Needs you")

	for _, decision := range o.ledger(0).Decisions {
		if decision.By.Assurance != "signed" {
			t.Errorf("%s is %s", decision.Proposal, decision.By.Assurance)
		}
	}
}
