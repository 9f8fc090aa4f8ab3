package record

import (
	"fmt"
	"path"
	"slices"

	"github.com/tieout/tieout/internal/approval"
	"github.com/tieout/tieout/internal/blob"
	"github.com/tieout/tieout/internal/keyring"
	"github.com/tieout/tieout/internal/refresh"
)

// Answer is the answer to one of a verification's three questions.
type Answer string

// The answers. Their values are part of the command-line contract.
const (
	OK         Answer = "ok"
	Failed     Answer = "failed"
	NotChecked Answer = "not_checked"
	// Unsigned is the signature of a decision that was local or relayed.
	Unsigned Answer = "unsigned"
)

// Verdict says whether a record holds.
type Verdict struct {
	// OK needs all three answers to be ok.
	OK bool `json:"ok"`
	// Signature: is the record as it was signed? Files: are they the ones that were approved? Signer: was it this owner?
	Signature Answer   `json:"signature"`
	Files     Answer   `json:"files"`
	Signer    Answer   `json:"signer"`
	Problems  []string `json:"problems"`
	// Fingerprint is the one that the record gives. It proves nothing until it is compared with one kept elsewhere.
	Fingerprint string      `json:"fingerprint,omitempty"`
	Documents   []FileState `json:"documents"`
	// Sources need not be at hand or unchanged, so they do not count towards OK.
	Sources []FileState `json:"sources"`
}

// FileState says how a recorded file stands: same, changed or missing.
type FileState struct {
	File  string `json:"file"`
	State string `json:"state"`
	// Figures are set for a document that has changed.
	Figures []FigureState `json:"figures,omitempty"`
}

// FigureState says whether a recorded figure still reads the same.
type FigureState struct {
	Where string  `json:"where"`
	Text  string  `json:"text"`
	Reads Reading `json:"reads"`
}

// Against is what a record is verified against.
type Against struct {
	// Owner is the fingerprint that the record should have, or "".
	Owner string
	// Current is the owner's keys as they are today, if they are at hand. Only they can tell of a later revocation.
	Current *keyring.Ring
	// Read returns the bytes of a recorded file, or nil if there is none.
	Read func(file string) []byte
	// Carrier is set if the record came out of a document. That document alone is then verified.
	Carrier     []byte
	CarrierName string
}

// Verify checks an exported record. It also returns what the record says, or nil if it cannot be read.
func Verify(data []byte, against Against) (Verdict, *Opened) {
	v := Verdict{Signature: Failed, Files: NotChecked, Signer: NotChecked}
	o, err := Open(data)
	if err != nil {
		v.problem("%v", err)
		return v, nil
	}
	v.checkSigner(o, v.checkSignature(o), against)
	if against.Carrier != nil {
		v.checkCarrier(o, against.CarrierName, against.Carrier)
	} else {
		v.checkFiles(o, against.Read)
	}
	v.OK = v.Signature == OK && v.Files == OK && v.Signer == OK
	return v, o
}

func (v *Verdict) problem(format string, args ...any) {
	v.Problems = append(v.Problems, fmt.Sprintf(format, args...))
}

// checkSignature returns the record's keys if its signature holds.
func (v *Verdict) checkSignature(o *Opened) *keyring.Ring {
	d := o.Predicate
	if len(o.Envelope.Signatures) == 0 && d.By.Assurance != approval.Signed {
		v.Signature = Unsigned
		v.problem("the record is not signed: it says that its approval was %s, and anyone could have written it", d.By.Assurance)
		return nil
	}
	ring, err := keyring.Read(d.Keys)
	if err != nil {
		v.problem("the record's list of keys does not hold: %v", err)
		return nil
	}
	err = keyring.ErrAltered
	if key, known := ring.Key(d.Key); known && !ring.IsRevoked(d.Key) {
		err = key.Verify(o.Envelope)
	}
	if err != nil {
		v.problem("the signature does not hold: %v", err)
		return nil
	}
	v.Signature, v.Fingerprint = OK, ring.Fingerprint()
	return ring
}

func (v *Verdict) checkSigner(o *Opened, ring *keyring.Ring, against Against) {
	if against.Owner == "" {
		v.problem("the signer was not checked: give the owner's fingerprint, from somewhere other than this record")
		return
	}
	v.Signer = Failed
	switch current := against.Current; {
	case ring == nil:
		v.problem("nothing shows that the owner approved it")
	case !keyring.SameFingerprint(against.Owner, ring.Fingerprint()):
		v.problem("it was signed by %s, who is not the owner %s", ring.Fingerprint(), against.Owner)
	case current != nil && current.Fingerprint() != ring.Fingerprint():
		v.problem("the list of keys is that of another owner, %s", current.Fingerprint())
	case current != nil && !current.Passes(ring.Head()):
		v.problem("its keys are not among the owner's current ones: either that list is old, or a stolen key made them")
	case current != nil && !current.Stands(o.Predicate.Key, blob.Hash(o.Envelope.Payload)):
		v.problem("it was signed with the key %s, which the owner has revoked", o.Predicate.Key)
	default:
		v.Signer = OK
	}
}

func (v *Verdict) checkFiles(o *Opened, read func(string) []byte) {
	r := o.Record
	v.Files = OK
	for _, file := range r.Files {
		data := read(file.File)
		if data == nil && file.SHA256 != "" {
			data = read(path.Base(file.File)) // files arrive by mail without their folders
		}
		switch {
		case file.SHA256 == "" && data == nil:
		case file.SHA256 == "":
			v.fails(FileState{File: file.File, State: "changed"}, "%s is there, though the release removed it", file.File)
		case data == nil:
			v.fails(FileState{File: file.File, State: "missing"}, "%s is not here; if it was renamed, give it that name again", file.File)
		default:
			v.checkDocument(o, file, file.File, data)
		}
	}
	for _, source := range r.Sources {
		state := FileState{File: source.File, State: "missing"}
		if data := read(source.File); data != nil {
			state.State = map[bool]string{true: "same", false: "changed"}[blob.Hash(data) == source.SHA256]
		}
		v.Sources = append(v.Sources, state)
	}
}

// checkCarrier takes a document for whichever recorded file it is most like, as it may have been renamed.
func (v *Verdict) checkCarrier(o *Opened, name string, data []byte) {
	r := o.Record
	best, most := Verdict{Files: Failed, Problems: []string{"the record is of no document"}}, -1
	for _, file := range r.Files {
		tried := Verdict{Files: OK}
		tried.checkDocument(o, file, name, data)
		same := len(r.Figures) + 1
		if tried.Files != OK {
			same = countSame(tried.Documents[0].Figures)
		}
		if same > most {
			best, most = tried, same
		}
	}
	v.Files, v.Documents, v.Problems = best.Files, best.Documents, append(v.Problems, best.Problems...)
}

func countSame(figures []FigureState) int {
	return len(slices.DeleteFunc(slices.Clone(figures), func(f FigureState) bool { return f.Reads != Same }))
}

func (v *Verdict) checkDocument(o *Opened, file File, name string, data []byte) {
	if blob.Hash(data) == file.SHA256 || o.isEmbeddedIn(file, data) {
		v.Documents = append(v.Documents, FileState{File: name, State: "same"})
		return
	}
	state := FileState{File: name, State: "changed"}
	text, err := refresh.ReadText(file.File, data, 0)
	if err != nil {
		v.fails(state, "%s is not the file that was approved, and cannot be read: %v", name, err)
		return
	}
	passages := PassagesOf(text.Document.Document)
	for _, f := range o.Record.Figures {
		if f.File == file.File {
			state.Figures = append(state.Figures, FigureState{f.Where, f.Text, passages.Read(f)})
		}
	}
	v.fails(state, "%s is not the file that was approved; %d of its %d recorded figures still read the same", name, countSame(state.Figures), len(state.Figures))
}

// isEmbeddedIn reports whether data is the recorded file with just this record added.
func (o *Opened) isEmbeddedIn(file File, data []byte) bool {
	exported, err := Encode(o.Envelope)
	if err != nil {
		return false
	}
	parts, err := PartsDigest(data, exported)
	return err == nil && parts == file.Parts
}

func (v *Verdict) fails(state FileState, format string, args ...any) {
	v.Files, v.Documents = Failed, append(v.Documents, state)
	v.problem(format, args...)
}
