package e2e

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/tieout/tieout/internal/sample"
)

const ownersPassphrase = "five unrelated wörds stand here"

// keyed is a project whose owner has a key.
type keyed struct {
	*project
	fingerprint, passphraseFile string
}

// outside writes a file that is not in the project, and returns its path.
func (p *project) outside(name, text string) string {
	p.t.Helper()
	p.write("../"+name, []byte(text))
	return p.path("../" + name)
}

// into runs a command with --json, and decodes what it printed.
func (p *project) into(out any, want int, args ...string) {
	p.t.Helper()
	stdout, stderr, status := p.run(append(args[:len(args):len(args)], "--json")...)
	if err := json.Unmarshal([]byte(stdout), out); err != nil || status != want {
		p.t.Fatalf("tieout %s: exit %d, want %d (%v)\n%.2000s%s", strings.Join(args, " "), status, want, err, stdout, stderr)
	}
}

type ownersKeys struct {
	Fingerprint       string
	Keys, Delegations []struct{ ID string }
}

func (p *project) keys(args ...string) (keys ownersKeys) {
	p.t.Helper()
	p.into(&keys, 0, append([]string{"owner"}, args...)...)
	return keys
}

func withKey(p *project) keyed {
	p.t.Helper()
	file := p.outside("passphrase", ownersPassphrase+"\n")
	return keyed{p, p.keys("init", "--passphrase-file", file).Fingerprint, file}
}

// signs runs an owner's command with the passphrase.
func (o keyed) signs(args ...string) answer {
	o.t.Helper()
	return o.ok(append(args, "--yes", "--passphrase-file", o.passphraseFile)...)
}

// release prepares a release, signs it and returns its id.
func (o keyed) release() string {
	o.t.Helper()
	return o.signs("approve", o.ok("prepare").Release.ID, "--acknowledge").Release.ID
}

func (o keyed) export(release string) string {
	o.t.Helper()
	file := o.path("../" + release + ".json")
	o.ok("record", release, "--out", file)
	return file
}

type verdict struct {
	OK                       bool
	Signature, Files, Signer string
	Problems                 []string
	Documents                []struct {
		Figures []struct{ Text, Reads string }
	}
}

// verdict runs verify as a stranger would, with no state.
func (o keyed) verdict(status int, file string, args ...string) (v verdict) {
	o.t.Helper()
	stranger := *o.project
	stranger.home = o.path("../no state")
	stranger.into(&v, status, append([]string{"verify", file}, args...)...)
	if _, err := os.Stat(stranger.home); err == nil || v.OK != (status == 0) || v.OK != (len(v.Problems) == 0) {
		o.t.Fatalf("verify made state, or contradicts itself: %+v", v)
	}
	return v
}

func (o keyed) verifies(file, signature, files, signer string, args ...string) verdict {
	o.t.Helper()
	status := 3
	if signature+files+signer == "okokok" {
		status = 0
	}
	v := o.verdict(status, file, append(args, "--owner", o.fingerprint)...)
	if v.Signature != signature || v.Files != files || v.Signer != signer {
		o.t.Fatalf("got %+v, want %s, %s, %s", v, signature, files, signer)
	}
	return v
}

type ledger struct {
	Decisions []struct {
		Proposal, Kind, Doubt string
		By                    struct{ Assurance string }
	}
	Faults []struct{ Message string }
}

func (o keyed) ledger(status int) (l ledger) {
	o.t.Helper()
	o.into(&l, status, "log")
	return l
}

func TestOnceThereIsAKeyEveryKindOfDecisionNeedsIt(t *testing.T) {
	t.Parallel()
	p := changedPack(t)
	published := p.publish("deck.pptx").ID
	o := withKey(p)
	waiting, figure := p.ok("prepare").Release.ID, p.figure("5,120").ID
	unchanged := p.watch("report.docx", "deck.pptx")
	for _, args := range [][]string{
		{"approve", waiting}, {"reject", waiting}, {"restore", published}, {"unlink", figure}, {"ignore", figure}, {"tie", figure, "B4"},
		{"mark", "issued", "report.docx"}, {"dismiss", p.exits(3, "check").Findings[0].ID}, {"recipe", "add", "deck.pptx"},
		{"owner", "add-key", "mine"}, {"owner", "delegate", "chat", "release"}, {"owner", "passphrase"},
	} {
		p.refused("needs_key", append(args, "--yes")...)
	}
	guess := p.outside("guess", "password")
	p.refused("wrong_passphrase", "approve", waiting, "--yes", "--passphrase-file", guess)
	p.refused("has_key", "owner", "init", "--passphrase-file", guess)
	unchanged()

	// As Notepad and PowerShell save it, with the ö as a Mac types it.
	o.passphraseFile = p.outside("saved on Windows", "\uFEFF"+strings.Replace(ownersPassphrase, "ö", "o\u0308", 1)+" \r\n")
	o.signs("ignore", figure, p.figure("5,480").ID)
	o.signs("reject", waiting)
	var assurances []string
	for _, d := range o.ledger(0).Decisions {
		assurances = append(assurances, d.By.Assurance)
	}
	if got := strings.Join(assurances, " "); got != "local signed signed" {
		t.Errorf("the ledger's assurances are %s", got)
	}
	p.ok("doctor")
	if _, stderr, status := p.run("demo"); status != 0 {
		t.Errorf("the demo needs the key: %s", stderr)
	}
}

func TestTheStateIsPrivateAndHoldsNoPassphrase(t *testing.T) {
	t.Parallel()
	o := withKey(changedPack(t))
	o.export(o.release())
	err := filepath.WalkDir(filepath.Dir(o.home), func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err == nil && runtime.GOOS != "windows" && strings.HasPrefix(path, o.home) && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has the mode %v", path, info.Mode())
		}
		if data, _ := os.ReadFile(path); path != o.passphraseFile && strings.Contains(string(data), ownersPassphrase) {
			t.Errorf("%s holds the passphrase", path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestKeysChangeAndTheFingerprintStays(t *testing.T) {
	t.Parallel()
	o := withKey(changedPack(t))
	first, firstFile := o.export(o.release()), o.passphraseFile
	o.refused("last_key", "owner", "revoke", o.fingerprint, "--passphrase-file", firstFile)

	changed := o.outside("changed", "another five words stand here")
	o.signs("owner", "passphrase", "--new-passphrase-file", changed)
	o.refused("wrong_passphrase", "owner", "delegate", "chat", "links", "--passphrase-file", firstFile)

	spare := o.path("../spare.age")
	o.passphraseFile = o.outside("spare", "the spare has words of its own")
	o.keys("add-key", "spare", "--out", spare, "--passphrase-file", changed, "--new-passphrase-file", o.passphraseFile)
	o.refused("no_key_file", "owner", "revoke", o.fingerprint, "--passphrase-file", changed)

	// A thief copies the state while the first key is still good, and later signs with it.
	thief := keyed{&project{t, o.dir + " stolen", o.home + " stolen"}, o.fingerprint, changed}
	for from, to := range map[string]string{o.dir: thief.dir, o.home: thief.home} {
		if err := os.CopyFS(to, os.DirFS(from)); err != nil {
			t.Fatal(err)
		}
	}
	o.signs("owner", "revoke", o.fingerprint, "--key-file", spare)
	current := o.path("../keys.json")
	o.keys("export", current)
	o.verifies(first, "ok", "ok", "ok", "--keys", current)
	thief.write("model.xlsx", model(9999, 2019))
	thief.verifies(thief.export(thief.release()), "ok", "ok", "failed", "--keys", current)

	o.write("model.xlsx", model(4100, 2019))
	id := o.ok("prepare").Release.ID
	o.refused("no_key_file", "approve", id, "--yes", "--passphrase-file", changed)
	o.signs("approve", id, "--key-file", spare)
	o.verifies(o.export(id), "ok", "ok", "ok", "--keys", current)
	o.ledger(0)
}

func TestALostKeyMeansANewFingerprintAndAReview(t *testing.T) {
	t.Parallel()
	old := withKey(changedPack(t))
	earlier := old.release()
	file := old.outside("new", "a wholly new set of words")
	old.refused("needs_confirmation", "owner", "recover", "--passphrase-file", file)
	o := keyed{old.project, old.keys("recover", "--yes", "--passphrase-file", file).Fingerprint, file}
	old.verifies(o.export(earlier), "ok", "ok", "ok")

	o.write("model.xlsx", model(4100, 2019))
	id := o.ok("prepare").Release.ID
	wantText(t, o.refused("state_altered", "approve", id, "--yes", "--passphrase-file", file).Message, old.fingerprint+" was replaced by "+o.fingerprint)
	o.signs("log", "review")
	o.signs("approve", id)
	o.verifies(o.export(id), "ok", "ok", "ok")
	old.verifies(o.export(id), "ok", "ok", "failed")
}

// With a key each release is made again from its changes, so each way of writing one must bear that.
func TestEveryKindOfReleaseCanBeSigned(t *testing.T) {
	t.Parallel()
	p := sampleFolder(t, sample.Files)
	p.ok("link")
	p.write(sample.WorkbookName, sampleFolder(t, sample.Refreshed).read(sample.WorkbookName))
	o := withKey(p)
	var last string
	for _, staging := range [][]string{
		{"edit", sample.ReportName, "--old", "orders from water utilities", "--new", "orders from gas utilities"},
		{"edit", sample.ReportName, "--old", "orders from gas utilities", "--new", "orders from two utilities", "--track-changes"},
		{"prepare", "--track-changes"},
	} {
		last = o.signs("approve", p.ok(staging...).Release.ID, "--acknowledge").Release.ID
		o.verifies(o.export(last), "ok", "ok", "ok")
	}
	copied := o.signs("restore", last, "--copy").Release.ID
	o.verifies(o.export(o.signs("restore", copied).Restore.ID), "ok", "ok", "ok")
}
