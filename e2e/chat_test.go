package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// between returns the text that first stands between two others.
func between(t *testing.T, text, before, after string) string {
	t.Helper()
	_, rest, _ := strings.Cut(text, before)
	inside, _, found := strings.Cut(rest, after)
	if !found {
		t.Fatalf("nothing stands between %q and %q in:\n%s", before, after, text)
	}
	return inside
}

// confirmation returns the command that a release's card tells its reader to send.
func confirmation(t *testing.T, card string) string {
	t.Helper()
	return between(t, card, "minutes:\n`", "`")
}

func TestApprovalThroughHermesGateway(t *testing.T) {
	t.Parallel()
	const owner, colleague, stranger = "51234", "60001", "999"
	p := changedPack(t)
	says := newHermes(p).gateway()
	unchanged := p.watch("report.docx", "deck.pptx")
	id := p.ok("prepare").Release.ID
	wantText(t, says(owner, "/tieout-approve"), "has not listed 51234 on telegram", "tieout owner init; then tieout owner delegate telegram release --user 51234")

	o := withKey(p)
	for _, whom := range [][]string{{"release"}, {"links", "--user", stranger}, {"release", "--user", owner}, {"release", "--user", colleague}} {
		o.signs(append([]string{"owner", "delegate", "telegram"}, whom...)...)
	}
	if reply := says(stranger, "/tieout-approve"); !strings.Contains(reply, "has not listed 999") || strings.Contains(reply, "3.87") {
		t.Errorf("a delegation to the whole channel, or of another kind, let a stranger in: %s", reply)
	}

	var shown struct{ Release struct{ Digest string } }
	p.into(&shown, 0, "show", id)
	card := says(owner, "/workroom-approve board pack "+id)
	wantText(t, card, id, "fingerprint "+shown.Release.Digest[:12], "$3.64 million → $3.87 million", "11,141 → 11,370")
	wantText(t, says(colleague, confirmation(t, card)), "not the code")
	wantText(t, says("", confirmation(t, card)), "not known who sent this")
	wantText(t, says(owner, "/tieout-approve "+id+" AAAAAA"), "not the code")
	wantText(t, says(owner, confirmation(t, card)), "not the code")

	card = says(owner, "/tieout_approve")
	codes, _ := filepath.Glob(filepath.Join(p.home, "chat", "*.json"))
	issued, _ := os.ReadFile(codes[0])
	if err := os.WriteFile(codes[0], regexp.MustCompile(`"expires":"\d{4}`).ReplaceAll(issued, []byte(`"expires":"2001`)), 0o600); err != nil {
		t.Fatal(err)
	}
	wantText(t, says(owner, confirmation(t, card)), "expired")

	card = says(owner, "/tieout-approve")
	p.write("model.xlsx", model(3999, 2019))
	wantText(t, says(owner, confirmation(t, card)), "model.xlsx")
	unchanged()
	p.write("model.xlsx", model(3871, 2019))

	card = says(owner, "/tieout-approve")
	wantText(t, says(owner, confirmation(t, card)), id+" is published")
	wantText(t, says(owner, confirmation(t, card)), "nothing to approve")
	wantText(t, p.text("report.docx"), "$3.87 million")
	if decisions := o.ledger(0).Decisions; len(decisions) != 1 || decisions[0].By.Assurance != "relayed" || decisions[0].Doubt != "" {
		t.Errorf("want one sound, relayed decision; got %+v", decisions)
	}
	if o.verdict(3, o.export(id), "--owner", o.fingerprint).OK {
		t.Error("a relayed decision verifies as the owner's own")
	}
}

func TestTheCronRecipeRunsUnderHermesScheduler(t *testing.T) {
	t.Parallel()
	p := changedPack(t)
	h := newHermes(p)
	unchanged := p.watch("report.docx", "deck.pptx")
	recipe := h.gateway()("51234", "/workroom-watch every 6h")
	h.files().write(".hermes/scripts/"+between(t, recipe, "Save this as ", " "), []byte(between(t, recipe, "```python\n", "```")))
	// The scheduler has only what the recipe tells it of tieout's state.
	h.env = append(h.env, "TIEOUT_HOME=", "PATH="+filepath.Dir(h.program)+":/usr/bin:/bin")
	h.output(h.command(h.home, "/bin/sh", "-c", between(t, recipe, "```sh\n", "\n```")))

	// The job is made due, rather than waited for.
	jobs := h.files().read(".hermes/cron/jobs.json")
	wantText(t, string(jobs), "0 */6 * * *")
	h.files().write(".hermes/cron/jobs.json", regexp.MustCompile(`"next_run_at": "\d{4}`).ReplaceAll(jobs, []byte(`"next_run_at": "2001`)))
	h.run("cron", "tick")

	releases := p.ok("releases").Releases
	outputs, _ := filepath.Glob(h.path(".hermes/cron/output/*/*"))
	if unchanged(); len(releases) != 1 || releases[0].State != "waiting" || len(outputs) != 1 {
		t.Fatalf("want one waiting release and one delivery, got %+v and %v", releases, outputs)
	}
	delivered, _ := os.ReadFile(outputs[0])
	wantText(t, string(delivered), releases[0].ID)
	if seen, _ := h.model.played(); len(seen.requests) > 0 {
		t.Error("the schedule used the model")
	}
}
