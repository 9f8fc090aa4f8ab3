package e2e

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	ot "github.com/tieout/tieout/internal/office/officetest"
	"github.com/tieout/tieout/internal/testenv"
)

// parcel is the files that an auditor is sent.
type parcel map[string][]byte

func (p parcel) with(name string, data []byte) parcel {
	changed := maps.Clone(p)
	if changed[name] = data; data == nil {
		delete(changed, name)
	}
	return changed
}

// signingOwner is a project whose owner has a key.
type signingOwner struct {
	*project
	fingerprint, passphrase string
}

func newSigningOwner(p *project) signingOwner {
	p.t.Helper()
	o := signingOwner{project: p, passphrase: filepath.Join(p.t.TempDir(), "passphrase")}
	if err := os.WriteFile(o.passphrase, []byte("correct horse battery staple\n"), 0o600); err != nil {
		p.t.Fatal(err)
	}
	p.ok("owner", "init", "--passphrase-file", o.passphrase)
	var keys struct{ Fingerprint string }
	stdout, _, _ := p.run("owner", "show", "--json")
	if err := json.Unmarshal([]byte(stdout), &keys); err != nil {
		p.t.Fatal(err)
	}
	o.fingerprint = keys.Fingerprint
	return o
}

// signs runs a command that needs the key.
func (o signingOwner) signs(args ...string) {
	o.t.Helper()
	o.ok(append(args, "--yes", "--passphrase-file", o.passphrase)...)
}

// release publishes what has changed, and returns the record with its documents.
func (o signingOwner) release(approveArgs ...string) (string, parcel) {
	o.t.Helper()
	r := o.ok("prepare").Release
	o.signs(append([]string{"approve", r.ID, "--acknowledge"}, approveArgs...)...)
	return r.ID, o.parcelOf(r)
}

func (p *project) parcelOf(r *staged) parcel {
	p.t.Helper()
	sent := parcel{"record.json": p.writes("record.json", "record", r.ID, "--out")}
	for _, name := range r.Files {
		sent[name] = p.read(name)
	}
	return sent
}

// writes runs a command whose last argument is a file outside the project, and returns that file.
func (p *project) writes(name string, args ...string) []byte {
	p.t.Helper()
	path := filepath.Join(p.t.TempDir(), name)
	p.ok(append(args, path)...)
	data, err := os.ReadFile(path)
	if err != nil {
		p.t.Fatal(err)
	}
	return data
}

// swapText replaces text that must be there.
func swapText(t *testing.T, data []byte, old, with string) []byte {
	t.Helper()
	if !bytes.Contains(data, []byte(old)) {
		t.Fatalf("there is no %q to replace", old)
	}
	return bytes.Replace(data, []byte(old), []byte(with), 1)
}

// rezip packs a file anew, with edit applied to each part, and then whatever add writes.
func rezip(t *testing.T, data []byte, edit func(name string, content []byte) []byte, add func(*zip.Writer) error) []byte {
	t.Helper()
	check := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	r, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	check(err)
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, f := range slices.Backward(r.File) {
		part, err := f.Open()
		check(err)
		content, err := io.ReadAll(part)
		check(err)
		if edit != nil {
			content = edit(f.Name, content)
		}
		entry, err := w.CreateRaw(storedHeader(f.Name, content))
		check(err)
		_, err = entry.Write(content)
		check(err)
	}
	if add != nil {
		check(add(w))
	}
	check(w.Close())
	return out.Bytes()
}

func swapInPart(t *testing.T, data []byte, part, old, with string) []byte {
	t.Helper()
	return rezip(t, data, func(name string, content []byte) []byte {
		if name != part {
			return content
		}
		return swapText(t, content, old, with)
	}, nil)
}

// plusZeros adds a part of zeros, whose stated size need not be true.
func plusZeros(t *testing.T, data []byte, name string, size int, stated uint64) []byte {
	t.Helper()
	var packed bytes.Buffer
	deflater, _ := flate.NewWriter(&packed, flate.BestSpeed)
	_, _ = deflater.Write(make([]byte, size))
	_ = deflater.Close()
	return rezip(t, data, nil, func(w *zip.Writer) error {
		entry, err := w.CreateRaw(&zip.FileHeader{Name: name, Method: zip.Deflate, CompressedSize64: uint64(packed.Len()), UncompressedSize64: stated})
		if err == nil {
			_, err = entry.Write(packed.Bytes())
		}
		return err
	})
}

// editEnvelope returns a record after a change to its envelope's fields, with the payload decoded.
func editEnvelope(t *testing.T, record []byte, edit func(fields map[string]any, payload []byte) []byte) []byte {
	t.Helper()
	var fields map[string]any
	if err := json.Unmarshal(record, &fields); err != nil {
		t.Fatal(err)
	}
	payload, _ := base64.StdEncoding.DecodeString(fields["payload"].(string))
	fields["payload"] = edit(fields, payload)
	edited, _ := json.Marshal(fields)
	return edited
}

// auditor has the verifier page and a browser.
type auditor struct {
	browser context.Context
	page    string
}

func newAuditor(t *testing.T) auditor {
	t.Helper()
	return auditor{startChromium(t), verifierPage(t)}
}

func verifierPage(t *testing.T) string {
	t.Helper()
	p := newProject(t, nil)
	p.ok("verifier")
	return p.path("verify.html")
}

const pageIsIdle = `!["starting", "busy"].includes(document.body.dataset.state)`

// check gives the page some files, and types a fingerprint.
func (a auditor) check(t *testing.T, files parcel, fingerprint string) tab {
	t.Helper()
	b := openTab(a.browser, t, a.page)
	b.startAgain(files, fingerprint)
	return b
}

func (b tab) startAgain(files parcel, fingerprint string) {
	b.t.Helper()
	b.await(pageIsIdle)
	evaluate[bool](b, `document.querySelector("#clear").click(), document.querySelector("#owner").value = "", true`)
	b.await(pageIsIdle)
	b.add(files)
	b.enter("#owner", fingerprint)
}

func (b tab) add(files parcel) {
	b.t.Helper()
	folder := newProject(b.t, files)
	var paths []string
	for _, name := range slices.Sorted(maps.Keys(files)) {
		paths = append(paths, folder.path(name))
	}
	evaluate[bool](b, `document.body.dataset.state = "busy", true`) // the browser may tell the page a moment later
	b.do(chromedp.SetUploadFiles("#chooser", paths))
	b.await(pageIsIdle)
}

// outcome is what both verifiers must agree on.
type outcome struct {
	OK bool
	// Answers are the signature's, the files' and the signer's, or "refused" for none.
	Answers string
	// Readings say, in order, how each figure of a changed document reads.
	Readings []string
}

func (b tab) outcome() outcome {
	b.t.Helper()
	o := evaluate[outcome](b, `(() => {
		dispatchEvent(new Event("beforeprint"));
		const readings = {"Reads the same": "same", "Now another number": "differs", "Its words have changed": "not_found", "Not checked here": "not_checked"};
		const rows = [...document.querySelectorAll("#readings tbody tr")].map((row) => [...row.cells].map((cell) => cell.textContent));
		dispatchEvent(new Event("afterprint"));
		return {
			OK: document.querySelector("#verdict h2").textContent === "Verified",
			Answers: [...document.querySelectorAll("[data-answer]")].map((card) => card.dataset.answer).join(" ") || document.body.dataset.state,
			Readings: rows.map(([where, text, reads]) => readings[reads] + " " + text + " " + where),
		};
	})()`)
	slices.Sort(o.Readings)
	return o
}

// commandOutcome runs tieout verify, with no state, in a folder that has just these files.
func commandOutcome(t *testing.T, files parcel, fingerprint string) outcome {
	t.Helper()
	args := []string{"verify", "record.json", "--json", "--owner", fingerprint}
	if files["record.json"] == nil {
		args[1] = slices.Sorted(maps.Keys(files))[0]
	}
	if files["keys.json"] != nil {
		args = append(args, "--keys", "keys.json")
	}
	stdout, _, status := newProject(t, files).run(args...)
	if status == 1 {
		return outcome{Answers: "refused"}
	}
	var v struct {
		OK                       bool
		Signature, Files, Signer string
		Documents                []struct {
			Figures []struct{ Where, Text, Reads string }
		}
	}
	if err := json.Unmarshal([]byte(stdout), &v); err != nil {
		t.Fatal(err)
	}
	o := outcome{OK: v.OK, Answers: v.Signature + " " + v.Files + " " + v.Signer}
	for _, d := range v.Documents {
		for _, f := range d.Figures {
			o.Readings = append(o.Readings, f.Reads+" "+f.Text+" "+f.Where)
		}
	}
	slices.Sort(o.Readings)
	return o
}

// verifierCase is files and a fingerprint, with the answers that they should get and something that the page should say.
type verifierCase struct {
	name                 string
	files                parcel
	owner, answers, says string
}

func (a auditor) agreesOn(t *testing.T, cases []verifierCase) {
	t.Helper()
	shared := openTab(a.browser, t, a.page)
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			b := tab{t, shared.ctx}
			b.startAgain(c.files, c.owner)
			got, want := b.outcome(), commandOutcome(t, c.files, c.owner)
			if got.OK != want.OK || got.Answers != want.Answers || !slices.Equal(got.Readings, want.Readings) {
				t.Errorf("the page gives\n%+v\nand the command\n%+v", got, want)
			}
			if got.Answers != c.answers || got.OK != (c.answers == "ok ok ok") {
				t.Errorf("got %+v, want %s", got, c.answers)
			}
			if green := evaluate[bool](b, `document.querySelector("[data-tone=good]") !== null`); green != got.OK {
				t.Error("the page is green, or is not, against its verdict")
			}
			text := b.text()
			wantText(t, text, c.says)
			trusted := strings.HasPrefix(c.answers, "ok ") && strings.HasSuffix(c.answers, " ok")
			if strings.Contains(text, "What the record says") && strings.Contains(text, "Unverified") == trusted {
				t.Errorf("the record is marked wrongly:\n%s", text)
			}
		})
	}
}

func TestThePageAgreesWithVerify(t *testing.T) {
	t.Parallel()
	a, o := newAuditor(t), newSigningOwner(changedPack(t))
	id, good := o.release()
	owner, record := o.fingerprint, good["record.json"]
	carrier := o.writes("copy.docx", "record", id, "--yes", "--embed", "report.docx", "--out")
	deck := o.writes("copy.pptx", "record", id, "--yes", "--embed", "deck.pptx", "--out")
	const body, unreadable = "word/document.xml", "failed not_checked not_checked"

	respelt := func(old, with string) parcel { return good.with("record.json", swapText(t, record, old, with)) }
	edited := func(edit func(map[string]any, []byte) []byte) parcel {
		return good.with("record.json", editEnvelope(t, record, edit))
	}
	reworded := func(old, with string) parcel {
		return edited(func(_ map[string]any, payload []byte) []byte { return swapText(t, payload, old, with) })
	}
	resigned := func(edit func(signature map[string]any) any) parcel {
		return edited(func(fields map[string]any, payload []byte) []byte {
			fields["signatures"] = edit(fields["signatures"].([]any)[0].(map[string]any))
			return payload
		})
	}
	alone := func(data []byte) parcel { return parcel{"copy.docx": data} }
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(strings.ReplaceAll(string(record), "\n", "\r\n"))) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	unsigned := changedPack(t)

	a.agreesOn(t, []verifierCase{
		{"good", good, owner, "ok ok ok", "Regions!C5 3,642 → 3,871"},
		{"fingerprint in capitals and groups", good, strings.ToUpper(owner[:8] + " " + owner[8:16] + "-" + owner[16:]), "ok ok ok", "tieout restore " + id},
		{"no fingerprint", good, "", "ok ok not_checked", "enter the owner's fingerprint"},
		{"wrong fingerprint", good, strings.Repeat("0", 32), "ok ok failed", "not signed by the owner"},
		{"half a fingerprint", good, owner[:16], "ok ok failed", "the one entered has 16"},
		{"unsigned", unsigned.parcelOf(unsigned.publish()), owner, "unsigned ok failed", "anyone could have written it"},
		{"record saved as UTF-16", good.with("record.json", wide), owner, "ok ok ok", "Verified"},
		{"fields in another order", edited(func(_ map[string]any, payload []byte) []byte { return payload }), owner, "ok ok ok", "Verified"},
		{"source unchanged", good.with("model.xlsx", o.read("model.xlsx")), owner, "ok ok ok", "model.xlsx is as it was"},
		{"source changed", good.with("model.xlsx", model(1, 2)), owner, "ok ok ok", "model.xlsx has changed since"},
		{"a file that is not in the record", good.with("other.docx", report()), owner, "ok ok ok", "not vouched for: other.docx"},

		{"figure altered in the record", reworded("3,871", "3,971"), owner, "failed ok failed", "altered after it was signed"},
		{"approval made to look local", reworded(`"assurance":"signed"`, `"assurance":"local"`), owner, "failed ok failed", "altered"},
		{"verdict altered", reworded(`"verdict":"approve"`, `"verdict":"reject"`), owner, unreadable, "not about the approval"},
		{"field of the wrong type", reworded(`"nth":0`, `"nth":"0"`), owner, unreadable, "wrong type"},
		{"key chain altered", reworded("key-event.v1", "key-event.v2"), owner, "failed ok failed", "list of keys does not hold"},
		{"key chain removed", reworded(`"keys":`, `"none":`), owner, "failed ok failed", "no key in it"},
		{"signature removed", resigned(func(map[string]any) any { return []any{} }), owner, "failed ok failed", "altered"},
		{"signature doubled", resigned(func(s map[string]any) any { return []any{s, s} }), owner, "failed ok failed", "altered"},
		{"signature altered", resigned(func(s map[string]any) any { s["sig"] = make([]byte, 64); return []any{s} }), owner, "failed ok failed", "altered"},
		{"signatures null", resigned(func(map[string]any) any { return nil }), owner, unreadable, "DSSE"},
		{"key id altered", respelt(`"keyid": "`, `"keyid": "0`), owner, "failed ok failed", "altered"},
		{"payload type altered", respelt("in-toto+json", "in-toto+xml"), owner, unreadable, "not a tieout record"},
		{"field added", respelt("{", `{"note": "fine",`), owner, unreadable, "DSSE"},
		{"field repeated", respelt("{", `{"payload": "",`), owner, unreadable, "DSSE"},
		{"field in capitals", respelt(`"payload"`, `"PAYLOAD"`), owner, unreadable, "misspelt"},
		{"base64 spelt otherwise", respelt(`"payload": "`, `"payload": "\n`), owner, unreadable, "base64"},
		{"record cut short", good.with("record.json", record[:len(record)/2]), owner, unreadable, "cut short"},

		{"document missing", good.with("deck.pptx", nil), owner, "ok failed ok", "deck.pptx is not here"},
		{"document renamed", good.with("deck.pptx", nil).with("deck (1).pptx", good["deck.pptx"]), owner, "ok failed ok", "deck (1).pptx has its content"},
		{"document zipped anew", good.with("deck.pptx", rezip(t, good["deck.pptx"], nil, nil)), owner, "ok failed ok", "1 of 1 recorded figure still"},
		{"figure altered in a document", good.with("report.docx", swapInPart(t, good["report.docx"], body, "5,120", "5,210")), owner, "ok failed ok", "Now another number"},
		{"words altered in a document", good.with("report.docx", swapInPart(t, good["report.docx"], body, "EMEA revenue", "APAC revenue")), owner, "ok failed ok", "Its words have changed"},
		{"document is something else", good.with("report.docx", []byte("hello")), owner, "ok failed ok", "not a Word"},

		{"embedded in a report", alone(carrier), owner, "ok ok ok", "copy.docx is as approved"},
		{"embedded in a deck", parcel{"copy.pptx": deck}, owner, "ok ok ok", "copy.pptx is as approved"},
		{"embedded and beside its record", good.with("report.docx", carrier), owner, "ok ok ok", "Verified"},
		{"embedded and zipped anew", alone(rezip(t, carrier, nil, nil)), owner, "ok ok ok", "Verified"},
		{"embedded, with a byte after the zip", alone(append(slices.Clone(carrier), ' ')), owner, "ok failed ok", "is not the file that was approved"},
		{"embedded, figure altered", alone(swapInPart(t, carrier, body, "5,120", "5,210")), owner, "ok failed ok", "Now another number"},
		{"embedded, figure deleted as a tracked change", alone(rezip(t, carrier, func(_ string, content []byte) []byte {
			return []byte(strings.NewReplacer("<w:r>", "<w:del><w:r>", "</w:r>", "</w:r></w:del>").Replace(string(content)))
		}, nil)), owner, "ok failed ok", ": 0 of"},
		{"embedded, style altered", alone(swapInPart(t, carrier, "word/styles.xml", "</w:styles>", " </w:styles>")), owner, "ok failed ok", "Reads the same"},
		{"embedded, its own part altered", alone(swapInPart(t, carrier, "customXml/tieoutRecord.xml", "</record>", "</record> ")), owner, "ok failed ok", "not the file"},
		{"embedded, part added", alone(plusZeros(t, carrier, "word/extra.bin", 0, 0)), owner, "ok failed ok", "not the file"},
		{"embedded, part doubled", alone(plusZeros(t, carrier, "WORD/document.xml", 0, 0)), owner, "refused", "two parts named"},
		{"embedded, part larger than stated", alone(plusZeros(t, carrier, "word/extra.bin", 32<<20, 10)), owner, "ok failed ok", "not the file"},
		{"zip bomb", alone(plusZeros(t, carrier, "word/extra.bin", 10, 5<<30)), owner, "refused", "zip bomb"},
		{"document cut short", alone(carrier[:len(carrier)/2]), owner, "refused", "cut short"},
		{"document with no record", alone(good["report.docx"]), owner, "refused", "no record embedded"},
	})

	t.Run("an altered copy that is added later is not passed over for the one with the record", func(t *testing.T) {
		b := a.check(t, alone(carrier), owner)
		b.add(alone(swapInPart(t, good["report.docx"], body, "5,120", "5,210")))
		wantText(t, b.text(), "Nothing was verified", "copy.docx was added again")
	})
	t.Run("saved again", func(t *testing.T) {
		office := testenv.NewLibreOffice(t)
		folder := newProject(t, parcel{"copy.docx": swapInPart(t, carrier, body, "5,120", "5,210"), "deck.pptx": good["deck.pptx"]})
		a.agreesOn(t, []verifierCase{
			{"report with one figure changed", alone(office.Convert(t, folder.path("copy.docx"), "docx")), owner, "ok failed ok", "8 of 9 recorded figures"},
			{"deck", good.with("deck.pptx", office.Convert(t, folder.path("deck.pptx"), "pptx")), owner, "ok failed ok", "1 of 1 recorded figure"},
		})
	})
}

func TestThePageFollowsKeysAsVerifyDoes(t *testing.T) {
	t.Parallel()
	a, o := newAuditor(t), newSigningOwner(changedPack(t))
	export := func() []byte { return o.writes("keys.json", "owner", "export") }
	addKey := func(name string) string {
		path := filepath.Join(t.TempDir(), name+".age")
		o.signs("owner", "add-key", name, "--out", path, "--new-passphrase-file", o.passphrase)
		return path
	}
	signerOf := func(sent parcel) string {
		var envelope struct{ Signatures []struct{ KeyID string } }
		if err := json.Unmarshal(sent["record.json"], &envelope); err != nil {
			t.Fatal(err)
		}
		return envelope.Signatures[0].KeyID
	}
	oldKeys := export()
	_, second := o.release("--key-file", addKey("second"))
	o.write("model.xlsx", model(3990, 2019))
	_, third := o.release("--key-file", addKey("third"))
	o.signs("owner", "revoke", signerOf(second))
	o.signs("owner", "revoke", signerOf(third), "--stolen")
	keys := export()

	a.agreesOn(t, []verifierCase{
		{"second key", second, o.fingerprint, "ok ok ok", signerOf(second)},
		{"second key's id as the fingerprint", second, signerOf(second), "ok ok failed", "not signed by the owner"},
		{"retired key", second.with("keys.json", keys), o.fingerprint, "ok ok ok", "lets this approval stand"},
		{"stolen key", third.with("keys.json", keys), o.fingerprint, "ok ok failed", "which the owner has revoked"},
		{"stolen key, and no list", third, o.fingerprint, "ok ok ok", "could show a key revoked since"},
		{"old list", second.with("keys.json", oldKeys), o.fingerprint, "ok ok failed", "that list is old"},
		{"altered list", second.with("keys.json", swapText(t, keys, "key-event.v1", "key-event.v2")), o.fingerprint, "refused", "cannot be used as the owner's keys"},
	})
}

func TestThePageShowsMarkupAsTextAndDoesNotGuessAtCharts(t *testing.T) {
	t.Parallel()
	const markup = `<img src=x onerror=alert()></script><b id=injected>`
	a := newAuditor(t)
	p := smallPack(t)
	p.write("report.docx", ot.Docx(ot.Heading(markup+"\u202e"), ot.Para(emeaSentence)))
	p.write("deck.pptx", ot.Pptx(ot.Slide{Title: "Regions", Blocks: []ot.Block{regionChart(5480, 3642, 2019)}}))
	// A page is JSON, and must not be taken for a second record.
	p.write("note.scene.json", []byte(strings.Replace(sketch, "Draft", "EMEA revenue was $3.64m in Q3 2026", 1)))
	p.ok("link")
	p.write("model.xlsx", model(3871, 2019))
	o := newSigningOwner(p)
	_, sent := o.release()
	wantText(t, string(sent["note.scene.json"]), "$3.87m")
	a.agreesOn(t, []verifierCase{{"markup", sent, o.fingerprint, "ok ok ok", markup}})

	b := a.check(t, sent.with("deck.pptx", rezip(t, sent["deck.pptx"], nil, nil)), o.fingerprint)
	if evaluate[bool](b, `document.querySelector("img, #injected") !== null`) || strings.Contains(b.text(), "\u202e") {
		t.Error("the record's text became markup, or can turn the page's text round")
	}
	readings := b.outcome().Readings
	if len(readings) == 0 || slices.ContainsFunc(readings, func(r string) bool { return !strings.HasPrefix(r, "not_checked ") }) {
		t.Errorf("the chart's points read %q", readings)
	}
}

func TestThePageInUse(t *testing.T) {
	t.Parallel()
	a := newAuditor(t)
	const rows = 300
	pack := func(first int) (sheet ot.Sheet, table [][]string) {
		sheet, table = ot.Sheet{Name: "Shops", Rows: [][]any{{"Shop", "Sales"}}}, [][]string{{"Shop", "Sales"}}
		for i := range rows {
			name, sales := fmt.Sprintf("Shop %c%cx", 'A'+i/26, 'a'+i%26), 40_013+37*i
			if i == 0 {
				sales = first
			}
			sheet.Rows, table = append(sheet.Rows, []any{name, sales}), append(table, []string{name, fmt.Sprint(sales)})
		}
		return sheet, table
	}
	sheet, table := pack(31_234)
	p := newProject(t, parcel{"model.xlsx": ot.Xlsx(sheet), "report.docx": ot.Docx(ot.Table(table...))})
	p.ok("link")
	sheet, _ = pack(32_345)
	p.write("model.xlsx", ot.Xlsx(sheet))
	o := newSigningOwner(p)
	_, sent := o.release()
	const shownFigures = `document.querySelectorAll('[aria-label="Tied figures"] tbody tr').length`

	t.Run("a long list is laid out in part, searched whole and printed whole", func(t *testing.T) {
		b := a.check(t, sent, o.fingerprint)
		wantText(t, b.text(), "Showing 25 of 300")
		evaluate[bool](b, `addEventListener("beforeprint", () => { window.printed = `+shownFigures+` }), true`)
		if _, err := chromedp.Run(b.ctx, chromedp.PrintToPDF()); err != nil {
			t.Fatal(err)
		}
		if printed := evaluate[int](b, "window.printed"); printed != rows {
			t.Errorf("%d figures were printed", printed)
		}
		b.enter("[type=search]", "shop lnx")
		wantText(t, b.text(), "Showing 1 of 1", "Shops!B301")
	})
	t.Run("a verdict does not outlast its files or fingerprint", func(t *testing.T) {
		b := a.check(t, sent, o.fingerprint)
		expect := func(answers string) {
			t.Helper()
			b.await(pageIsIdle)
			if got := b.outcome(); got.Answers != answers || got.OK != (answers == "ok ok ok") {
				t.Errorf("got %s, %v; want %s", got.Answers, got.OK, answers)
			}
		}
		b.add(parcel{"report.docx": report()})
		expect("ok failed ok")
		wantText(t, b.text(), "the earlier file named report.docx")
		b.focus("#added li:last-child button")
		b.do(chromedp.KeyEvent(kb.Enter))
		expect("ok ok ok")
		b.enter("#owner", "0")
		expect("ok ok failed")
		b.add(parcel{"another.json": sent["record.json"]})
		expect("refused")
	})
	t.Run("files are dropped, the keyboard does the rest, and a phone needs no sideways scrolling", func(t *testing.T) {
		b := openTab(a.browser, t, a.page, chromedp.EmulateViewport(400, 800))
		b.await(pageIsIdle)
		b.do(chromedp.KeyEvent(kb.Tab + kb.Tab + o.fingerprint))
		files, _ := json.Marshal(sent)
		evaluate[bool](b, `const dataTransfer = new DataTransfer();
			for (const [name, data] of Object.entries(`+string(files)+`)) dataTransfer.items.add(new File([Uint8Array.from(atob(data), (c) => c.charCodeAt())], name));
			document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}))`)
		b.await(pageIsIdle)
		if !b.outcome().OK || evaluate[int](b, "document.documentElement.scrollWidth") > 400 {
			t.Errorf("it is not verified, or is too wide:\n%s", b.text())
		}
	})
	t.Run("entities in a document are not expanded", func(t *testing.T) {
		hostile := swapInPart(t, sent["report.docx"], "word/document.xml", "<w:document", `<!DOCTYPE d [<!ENTITY a "aaaa">]><w:document`)
		wantText(t, a.check(t, sent.with("report.docx", hostile), o.fingerprint).text(), "Not verified", "not sound XML")
	})
	t.Run("a browser without Ed25519 is told so", func(t *testing.T) {
		b := openTab(a.browser, t, a.page, chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
			_, err := chromedp.Call(ctx, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{
				Source: `SubtleCrypto.prototype.importKey = () => Promise.reject(new DOMException("", "NotSupportedError"))`,
			})
			return err
		}))
		b.await(pageIsIdle)
		if text := b.text(); !strings.Contains(text, "cannot check signatures") || strings.Contains(text, "Choose files") {
			t.Errorf("the page says:\n%s", text)
		}
	})
}

func TestVerifierReplacesOnlyItsOwnPage(t *testing.T) {
	t.Parallel()
	p := newProject(t, parcel{"mine.html": []byte("<!doctype html><p>Mine")})
	p.ok("verifier")
	p.ok("verifier")
	wantText(t, string(p.read("verify.html")), "default-src 'none'; script-src 'sha256-")
	p.refused("file_exists", "verifier", "mine.html")
	wantText(t, string(p.read("mine.html")), "Mine")
}
