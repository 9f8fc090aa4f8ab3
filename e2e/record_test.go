package e2e

import (
	"archive/zip"
	"bytes"
	"crypto/ed25519"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/secure-systems-lab/go-securesystemslib/dsse"
	"github.com/secure-systems-lab/go-securesystemslib/signerverifier"

	"github.com/tieout/tieout/internal/blob"
	ot "github.com/tieout/tieout/internal/office/officetest"
	"github.com/tieout/tieout/internal/record"
	"github.com/tieout/tieout/internal/sample"
	"github.com/tieout/tieout/internal/testenv"
)

func readFile(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestARecordSaysWhatWasApproved(t *testing.T) {
	t.Parallel()
	p := changedPack(t)
	p.write("report.docx", report(emeaSentence, "We moved into 17 new offices."))
	o := withKey(p)
	workbook, id := blob.Hash(p.read("model.xlsx")), o.release()
	p.write("model.xlsx", model(5000, 2019)) // the record is of the approval, not of today
	file := o.export(id)
	o.verifies(file, "ok", "ok", "ok")
	if v := o.verdict(3, file); v.Signature != "ok" || v.Files != "ok" || v.Signer != "not_checked" {
		t.Errorf("without a fingerprint: %+v", v)
	}

	opened, err := record.Open(readFile(t, file))
	if err != nil {
		t.Fatal(err)
	}
	r := opened.Record
	got := fmt.Sprint(r.Sources, r.Files[1].SHA256, len(r.Changes), r.Changes[0].Cells[0].Ref, len(r.Figures), r.Figures[0].Text, *r.Figures[0].Cells[0].Value,
		r.Checks.Agree, r.Checks.NotChecked[0].Text, r.Restore)
	want := fmt.Sprint([]record.Source{{File: "model.xlsx", SHA256: workbook}}, blob.Hash(p.read("report.docx")), 4, r.Figures[0].Cells[0].Ref, 10, "$3.9m", 3871,
		10, "17", "tieout restore "+id)
	if got != want || r.Figures[0].Cells[0].Cell != "C5" {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	printed, _, _ := p.run("record", id)
	wantText(t, printed, "signed", "3,642 → 3,871", "model.xlsx!Regions!C5", workbook, "tieout restore "+id)
}

func TestAnIndependentLibraryVerifiesARecord(t *testing.T) {
	t.Parallel()
	o := withKey(changedPack(t))
	var envelope dsse.Envelope
	var keys struct{ Keys []struct{ Public []byte } }
	o.into(&keys, 0, "owner", "show")
	if err := json.Unmarshal(readFile(t, o.export(o.release())), &envelope); err != nil {
		t.Fatal(err)
	}
	public := ed25519.PublicKey(keys.Keys[0].Public)
	key, errKey := signerverifier.NewED25519SignerVerifierFromSSLibKey(&signerverifier.SSLibKey{
		KeyID: o.fingerprint, KeyVal: signerverifier.KeyVal{Public: fmt.Sprintf("%x", []byte(public))},
	})
	verifier, err := dsse.NewEnvelopeVerifier(key)
	if err := errors.Join(errKey, err); err != nil {
		t.Fatal(err)
	}
	if _, err := verifier.Verify(t.Context(), &envelope); err != nil || envelope.PayloadType != "application/vnd.in-toto+json" {
		t.Errorf("%v, of %s", err, envelope.PayloadType)
	}
	envelope.PayloadType += "x"
	if _, err := verifier.Verify(t.Context(), &envelope); err == nil {
		t.Error("the library accepts anything")
	}
}

// altered yields a JSON value with each one of its leaves changed, and with a field added to each object.
func altered(value any, yield func(any)) {
	switch v := value.(type) {
	case map[string]any:
		v["added"] = "x"
		yield(v)
		delete(v, "added")
		for name, field := range v {
			altered(field, func(changed any) { v[name] = changed; yield(v) })
			v[name] = field
		}
	case []any:
		for i, item := range v {
			altered(item, func(changed any) { v[i] = changed; yield(v) })
			v[i] = item
		}
	case string:
		yield(v + "A")
	case float64:
		yield(v + 1)
	default:
		yield("changed")
	}
}

func TestChangingAnyFieldOfARecordFails(t *testing.T) {
	t.Parallel()
	o := withKey(changedPack(t))
	exported := readFile(t, o.export(o.release()))
	holds := func(data []byte) bool {
		v, _ := record.Verify(data, record.Against{Owner: o.fingerprint, Read: o.read})
		return v.OK
	}
	var envelope map[string]any
	if err := json.Unmarshal(exported, &envelope); err != nil {
		t.Fatal(err)
	}
	if compact, _ := json.Marshal(envelope); !holds(compact) {
		t.Fatal("the record does not hold once its spaces are gone")
	}
	tried := 0
	try := func(changed any) {
		data, _ := json.Marshal(changed)
		if v, _ := record.Verify(data, record.Against{Owner: o.fingerprint, Read: func(string) []byte { return nil }}); v.Signature == record.OK {
			t.Errorf("a changed record holds: %.300s", data)
		}
		tried++
	}
	altered(envelope, try)

	// The payload is changed as text, so that nothing but the one value differs.
	payload, _ := base64.StdEncoding.DecodeString(envelope["payload"].(string))
	for at := range payload {
		if c := payload[at]; at > 0 && payload[at-1] == ':' || c == ']' {
			changed := slices.Clone(payload)
			changed[at+strings.Count(string(c), `"`)] ^= 1
			envelope["payload"] = changed
			try(envelope)
		}
	}
	if tried < 300 {
		t.Errorf("only %d changes were tried", tried)
	}
	if twice := bytes.Replace(exported, []byte(`"payload"`), []byte(`"payload": "e30=", "payload"`), 1); holds(twice) {
		t.Error("a record with two payloads holds")
	}
}

// storedHeader is that of a part in a plain zip, so that a test's change to a part is all that is wrong with a file.
func storedHeader(name string, content []byte) *zip.FileHeader {
	size := uint64(len(content))
	return &zip.FileHeader{Name: name, CRC32: crc32.ChecksumIEEE(content), CompressedSize64: size, UncompressedSize64: size}
}

// eachPartChanged yields an Office file with each of its parts changed, with each left out, and with one added.
func eachPartChanged(t *testing.T, data []byte, yield func(how string, changed []byte)) {
	t.Helper()
	r, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	rebuilt := func(part string, content []byte) []byte {
		var out bytes.Buffer
		w := zip.NewWriter(&out)
		for _, f := range r.File {
			if f.Name != part {
				err = errors.Join(err, w.Copy(f))
			}
		}
		if content != nil {
			entry, _ := w.CreateRaw(storedHeader(part, content))
			_, err = entry.Write(content)
		}
		if err := errors.Join(err, w.Close()); err != nil {
			t.Fatal(err)
		}
		return out.Bytes()
	}
	yield("bytes before it", append([]byte("PK"), data...))
	yield("bytes after it", append(slices.Clone(data), ' '))
	yield("added", rebuilt("added.xml", []byte("<a/>")))
	for _, f := range r.File {
		entry, _ := f.Open()
		content, _ := io.ReadAll(entry)
		yield(f.Name+" changed", rebuilt(f.Name, append(content, ' ')))
		yield(f.Name+" removed", rebuilt(f.Name, nil))
	}
}

func TestChangingAnyPartOfADocumentFails(t *testing.T) {
	t.Parallel()
	o := withKey(changedPack(t))
	id := o.release()
	file := o.export(id)
	exported := readFile(t, file)
	for _, name := range []string{"report.docx", "deck.pptx"} {
		plain, sent := o.read(name), o.path("../sent"+filepath.Ext(name))
		o.refused("needs_confirmation", "record", id, "--embed", name, "--out", sent)
		printed, _, _ := o.run("record", id, "--embed", name, "--out", sent, "--yes")
		wantText(t, printed, "names of files and sheets")
		o.verifies(sent, "ok", "ok", "ok")
		o.refused("file_exists", "record", id, "--embed", name, "--out", name, "--yes")

		for _, version := range [][]byte{plain, readFile(t, sent)} {
			o.write(name, version)
			o.verifies(file, "ok", "ok", "ok")
			eachPartChanged(t, version, func(how string, changed []byte) {
				o.write(name, changed)
				beside, _ := record.Verify(exported, record.Against{Owner: o.fingerprint, Read: o.read})
				within, _ := record.Verify(exported, record.Against{Owner: o.fingerprint, Carrier: changed})
				if beside.Files != record.Failed || within.Files != record.Failed {
					t.Errorf("%s with %s holds", name, how)
				}
			})
		}
		o.write(name, plain)
	}
	o.move("deck.pptx", "../elsewhere.pptx")
	wantText(t, o.verifies(file, "ok", "failed", "ok").Problems[0], "deck.pptx is not here")
}

func TestACopyWithItsRecordOpensAndOutlastsSaving(t *testing.T) {
	t.Parallel()
	libreOffice, validator := testenv.NewLibreOffice(t), testenv.Validator(t)
	python := testenv.Python(t, "docx", "pptx")
	p := sampleFolder(t, sample.Files)
	p.ok("link")
	p.write(sample.WorkbookName, sampleFolder(t, sample.Refreshed).read(sample.WorkbookName))
	o := withKey(p)
	id := o.release()
	for name, open := range map[string]string{sample.ReportName: "docx.Document", sample.DeckName: "pptx.Presentation"} {
		sent := o.path("../sent" + filepath.Ext(name))
		o.ok("record", id, "--embed", name, "--out", sent, "--yes")
		for _, c := range []*exec.Cmd{exec.Command(validator, sent), exec.Command(python, "-c", "import sys, docx, pptx; "+open+"(sys.argv[1])", sent)} {
			if out, err := c.CombinedOutput(); err != nil || bytes.Contains(out, []byte(`"ok": false`)) {
				t.Errorf("%s: %v\n%s", name, err, out)
			}
		}
	}

	o.write("../saved.docx", libreOffice.Convert(t, o.path("../sent.docx"), "docx"))
	readings := func() map[string][]string {
		byReading := map[string][]string{}
		for _, f := range o.verifies(o.path("../saved.docx"), "ok", "failed", "ok").Documents[0].Figures {
			byReading[f.Reads] = append(byReading[f.Reads], f.Text)
		}
		return byReading
	}
	if got := readings(); len(got) != 1 || len(got["same"]) < 50 {
		t.Errorf("after saving again: %v", got)
	}
	o.write("../saved.docx", replaceInPart(t, o.read("../saved.docx"), "word/document.xml", "7,250", "7,520"))
	if got := readings(); len(got) != 2 || !slices.Equal(got["differs"], []string{"7,250"}) {
		t.Errorf("after changing one figure: %v", got)
	}
}

func TestRollsAndRestoresHaveRecordsToo(t *testing.T) {
	t.Parallel()
	quarters := func(more ...any) []byte {
		sheet := regions(3642, 2019)
		for i, value := range more {
			sheet.Rows[2+i] = append(sheet.Rows[2+i], value)
		}
		return ot.Xlsx(sheet)
	}
	p := newProject(t, map[string][]byte{"model.xlsx": quarters(), "Q3 report.docx": report(emeaSentence)})
	p.ok("link")
	p.write("model.xlsx", quarters("Q4 2026", 5900, 3800, 2200, 11900))
	o := withKey(p)
	id := o.signs("approve", p.ok("roll").Release.ID, "--acknowledge").Release.ID
	rolled := o.export(id)
	o.verifies(rolled, "ok", "ok", "ok")
	if opened, err := record.Open(readFile(t, rolled)); err != nil || opened.Record.Checks.Agree != 9 || opened.Record.Figures[0].Cells[0].Cell != "D5" {
		t.Errorf("the roll's record is %+v (%v)", opened, err)
	}
	o.verifies(o.export(o.signs("restore", id).Restore.ID), "ok", "ok", "ok")
	o.verifies(rolled, "ok", "failed", "ok")
}
