package e2e

import (
	"encoding/json"
	"fmt"
	"html"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	cdptarget "github.com/chromedp/cdproto/target"
	"github.com/chromedp/cdproto/webauthn"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// device is Chromium's virtual authenticator.
type device struct {
	*ui
	id webauthn.AuthenticatorID
}

func tell[Params, Result any](u *ui, command cdp.Command[Params, Result], params Params) Result {
	u.t.Helper()
	result, err := chromedp.Call(u.ctx, command, params)
	if err != nil {
		u.t.Fatal(err)
	}
	return result
}

func (u *ui) plugIn() device {
	u.t.Helper()
	tell(u, webauthn.Enable, webauthn.EnableParams{})
	return device{u, tell(u, webauthn.AddVirtualAuthenticator, webauthn.AddVirtualAuthenticatorParams{Options: &webauthn.VirtualAuthenticatorOptions{
		Protocol: "ctap2", Transport: "internal", HasResidentKey: true, HasUserVerification: true, IsUserVerified: true, AutomaticPresenceSimulation: true,
	}}).AuthenticatorID}
}

// knowsOnly leaves the device one of the algorithms that the page offers, by its COSE number.
func (d device) knowsOnly(algorithm int) {
	d.t.Helper()
	evaluate[bool](d.tab, fmt.Sprintf(`navigator.credentials.create = ({publicKey}) => CredentialsContainer.prototype.create.call(navigator.credentials,
		{publicKey: {...publicKey, pubKeyCredParams: publicKey.pubKeyCredParams.filter(({alg}) => alg === %d)}}), true`, algorithm))
}

func (d device) signsWrongly(wrongly bool) {
	d.t.Helper()
	tell(d.ui, webauthn.SetResponseOverrideBits, webauthn.SetResponseOverrideBitsParams{AuthenticatorID: d.id, IsBadUV: &wrongly})
}

func (d device) waitsForATouch(waits bool) {
	d.t.Helper()
	tell(d.ui, webauthn.SetAutomaticPresenceSimulation, webauthn.SetAutomaticPresenceSimulationParams{AuthenticatorID: d.id, Enabled: !waits})
}

func (u *ui) choosePassphrase(passphrase string) {
	u.t.Helper()
	u.fill("New passphrase", passphrase)
	u.fill("The same again", passphrase+kb.Enter)
}

// download presses a button, and returns the path of the file that the browser saves.
func (u *ui) download(button, name string) string {
	u.t.Helper()
	folder := u.t.TempDir()
	tell(u, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: folder})
	u.press(button)
	for deadline := time.Now().Add(patience / 4); time.Now().Before(deadline); time.Sleep(15 * time.Millisecond) {
		if info, err := os.Stat(filepath.Join(folder, name)); err == nil && info.Size() > 0 {
			return filepath.Join(folder, name)
		}
	}
	u.t.Fatalf("%s was not saved", name)
	return ""
}

func (u *ui) newTab(address string) *ui {
	u.t.Helper()
	ctx, closeTab := chromedp.NewContext(u.ctx)
	u.t.Cleanup(closeTab)
	opened := &ui{tab: tab{u.t, ctx}}
	opened.do(chromedp.EmulateViewport(1400, 900), chromedp.Navigate(address))
	tell(opened, page.BringToFront, cdp.Empty{})
	return opened
}

// byAddress opens the same page at 127.0.0.1. The browser keeps a token for one origin, so that is carried over.
func (u *ui) byAddress() *ui {
	u.t.Helper()
	token := evaluate[string](u.tab, `localStorage["tieout.token"]`)
	other := u.newTab(strings.Replace(evaluate[string](u.tab, "location.href"), "localhost", "127.0.0.1", 1))
	evaluate[bool](other.tab, fmt.Sprintf(`localStorage["tieout.token"] = %q, true`, token))
	other.do(chromedp.Reload())
	return other
}

// inFrame shows the project as another program would: in a frame whose calls it relays.
func (u *ui) inFrame(p *project) *ui {
	u.t.Helper()
	command := p.command("serve", "--embedded")
	if _, err := command.StdinPipe(); err != nil { // it serves while that is open
		u.t.Fatal(err)
	}
	s := startServing(u.t, command)
	var embedded struct{ Token string }
	if err := json.Unmarshal([]byte(s.firstLine), &embedded); err != nil {
		u.t.Fatal(err)
	}
	_, source, _ := s.send("GET", "/", "")
	backend, _ := url.Parse(s.origin)
	routes := http.NewServeMux()
	relay := &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(backend)
		r.Out.Header.Del("Origin")
		r.Out.Header.Set("Authorization", "Bearer "+embedded.Token)
	}}
	routes.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		// Or an answer that begins before the proxy has seen the end of the request is cut off.
		_ = http.NewResponseController(w).EnableFullDuplex()
		relay.ServeHTTP(w, r)
	})
	routes.HandleFunc("/host", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `<!doctype html><meta charset="utf-8"><script>onmessage = async ({source, data}) => {
			if (data.tieout !== "request") return;
			const answer = await fetch(data.path, data);
			source.postMessage({tieout: "reply", id: data.id, status: answer.status, body: await answer.json()}, "*");
		}</script><iframe width="1300" height="800" sandbox="allow-scripts allow-forms" srcdoc="%s"></iframe>`, html.EscapeString(string(source)))
	})
	host := httptest.NewServer(routes)
	u.t.Cleanup(host.Close)
	return u.newTab(host.URL + "/host").newFrame(map[cdptarget.ID]bool{})
}

// standingKeys returns the type of each key in force.
func (p *project) standingKeys() string {
	p.t.Helper()
	var shown struct {
		Keys []struct {
			Type    string
			Revoked bool
		}
	}
	p.into(&shown, 0, "owner", "show")
	var types []string
	for _, key := range shown.Keys {
		if !key.Revoked {
			types = append(types, key.Type)
		}
	}
	return strings.Join(types, " ")
}

func TestApprovingByPasskeyAndByPassphrase(t *testing.T) {
	t.Parallel()
	p := changedPack(t)
	release, original := p.ok("prepare").Release.ID, p.text("report.docx")
	u := p.openUI()
	d := u.plugIn()

	u.goTo("Settings")
	u.press("Set up a passphrase")
	u.fill("New passphrase", "short")
	u.fill("The same again", "shirt"+kb.Enter)
	u.sees("That is short", "The two are not the same")
	u.glance("keys-passphrase")
	u.choosePassphrase(ownersPassphrase)
	u.sees("Write down your fingerprint")
	o := keyed{project: p, fingerprint: p.keys("show").Fingerprint}
	u.sees(o.fingerprint)
	u.glance("keys-fingerprint")
	u.press("I have kept a copy")

	u.press("Add a passkey")
	u.fill("Name", "Work <b>laptop</b>"+kb.Enter)
	u.fill("Passphrase", ownersPassphrase+kb.Enter)
	u.sees("The passkey was added", "Work <b>laptop</b>")
	if got := p.standingKeys(); got != "ed25519 webauthn-es256" {
		t.Fatalf("the keys are %s", got)
	}
	exported := u.download("Export public keys", "tieout-keys.json")

	u.goTo("Needs you")
	u.press("Update 4 figures")
	unchanged := p.watch("report.docx", "deck.pptx")
	u.press("Approve and publish")
	d.waitsForATouch(true)
	u.press("Use the passkey")
	u.until("the challenge", `performance.getEntriesByType("resource").filter((e) => e.name.includes("/approve")).length === 2`)
	p.ok("changes") // nothing is locked while the owner hesitates
	u.press("Cancel")
	d.waitsForATouch(false)

	u.press("Approve and publish")
	d.signsWrongly(true)
	u.press("Use the passkey")
	u.sees("nothing was done")
	u.audit("keys-sign-refused")
	unchanged()
	d.signsWrongly(false)
	u.press("Use the passkey")
	u.sees("Published", "Approved by")
	u.press("Export the record")
	u.fill("Name", "record.json"+kb.Enter)
	u.press("Done")
	o.verifies("record.json", "ok", "ok", "ok", "--keys", exported)
	wantText(t, string(p.read("record.json")), `"keyid": "`+p.keys("show").Keys[1].ID)
	sent := o.parcelOf(p.ok("show", release).Release)
	auditor{u.ctx, verifierPage(t)}.agreesOn(t, []verifierCase{{"in the verifier page", sent, o.fingerprint, "ok ok ok", "Verified"}})

	framed := u.inFrame(p)
	framed.goTo("Releases")
	framed.press("Update 4 figures")
	framed.press("Restore…")
	framed.sees("Passkeys do not work inside another program", "Passphrase")

	u = u.byAddress()
	u.press("Restore…")
	u.press("Restore the files")
	u.sees("Passkeys do not work at 127.0.0.1")
	u.fill("Passphrase", "a guess"+kb.Enter)
	u.sees("opens none of the owner's keys")
	u.glance("keys-sign-address")
	u.fill("Passphrase", ownersPassphrase+kb.Enter)
	u.sees("Restored")
	if l := o.ledger(0); p.text("report.docx") != original || len(l.Decisions) != 2 || l.Decisions[1].By.Assurance != "signed" {
		t.Errorf("the report is not as it was, or the history is %+v", l)
	}
}

func TestAnOwnerWhoStartsWithAPasskey(t *testing.T) {
	t.Parallel()
	const rs256, edDSA = -257, -8
	p := changedPack(t)
	release := p.ok("prepare").Release.ID
	u := p.openUI()
	u.byKeyboard = true
	d := u.plugIn()
	wantKeys := func(want string) {
		t.Helper()
		u.until("every dialog to close", `!document.querySelector("dialog")`)
		if got := p.standingKeys(); got != want {
			t.Fatalf("the keys are %s, want %s", got, want)
		}
	}

	u.goTo("Settings")
	u.sees("Your approvals are not signed", "No agent has called the guard")
	u.audit("keys-none")
	d.knowsOnly(rs256)
	u.press("Set up a passkey")
	u.fill("Name", "Windows Hello"+kb.Enter)
	u.press("I have kept a copy")
	wantKeys("webauthn-rs256")
	fingerprint := p.keys("show").Fingerprint
	u.glance("keys-one")

	f := p.refused("needs_key", "approve", release, "--yes")
	wantText(t, f.Message+f.Hint, "only a browser", "waits in the inbox", "tieout serve")
	shown, _, _ := p.run("owner", "show")
	wantText(t, shown, "passkey Windows Hello", "tieout serve")

	// Being signed in is no longer enough to take a document out of the checks.
	u.fill("Ignore", "old")
	u.press("Save settings")
	u.press("Use the passkey")
	u.sees("Saved in tieout.toml")

	u.press("Add a passkey")
	u.fill("Name", "The same device"+kb.Enter)
	u.sees("holds one of your passkeys already")
	u.glance("keys-passkey-refused")
	u.press("Cancel")

	u.press("Add a passphrase")
	u.fill("Name", "Terminal")
	u.glance("keys-add")
	u.choosePassphrase("a first choice of words")
	u.sees("Sign with your key")
	u.glance("keys-sign-passkey")
	u.press("Use the passkey")
	wantKeys("webauthn-rs256 ed25519")

	u.press("Change passphrase")
	u.fill("Current passphrase", "a first choice of words")
	u.glance("keys-change")
	u.choosePassphrase(ownersPassphrase)
	u.sees("The passphrase was changed")

	u.press("Revoke Windows Hello")
	u.press("Someone else may have used it")
	u.glance("keys-revoke")
	u.press("Revoke for good")
	u.fill("Passphrase", ownersPassphrase+kb.Enter)
	wantKeys("ed25519")

	d.knowsOnly(edDSA)
	u.press("Add a passkey")
	u.fill("Name", "Security key"+kb.Enter)
	u.fill("Passphrase", ownersPassphrase+kb.Enter)
	wantKeys("ed25519 webauthn-eddsa")

	keyed{p, fingerprint, p.outside("passphrase", ownersPassphrase)}.signs("owner", "delegate", "telegram", "links", "--user", "51234")
	u.sees("User 51234 on telegram", "Revoked")
	u.audit("keys-many")
	u.press("Revoke User 51234")
	u.press("Revoke for good")
	u.press("Use the passkey “Security key”")
	u.until("two to be revoked", `[...document.querySelectorAll(".badge")].filter((e) => e.innerText === "Revoked").length === 2`)
	if got := p.keys("show").Fingerprint; got != fingerprint {
		t.Errorf("the fingerprint went from %s to %s", fingerprint, got)
	}

	keyed{p, fingerprint, p.outside("passphrase", ownersPassphrase)}.signs("reject", release)
	u.press("Close the project")
	u.sees("Sign with your key")
	u.press("Cancel")
	u.until("every dialog to close", `!document.querySelector("dialog")`)

	p.write("../state #1/owner/keys.json", []byte("{}"))
	u.do(chromedp.Reload())
	u.sees("keys were altered or lost")
	u.glance("keys-altered")
	u.press("Start again")
	u.press("I can use none of my keys")
	u.glance("keys-start-again")
	u.choosePassphrase(ownersPassphrase)
	u.sees("Write down your fingerprint")
	if p.keys("show").Fingerprint == fingerprint {
		t.Error("starting again kept the fingerprint")
	}
}
