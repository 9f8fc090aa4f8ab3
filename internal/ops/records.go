package ops

import (
	"bytes"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tieout/tieout/internal/approval"
	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/owner"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/project"
	"github.com/tieout/tieout/internal/record"
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/textfile"
)

// Account is what a record says, out of its envelope.
type Account struct {
	record.Record
	Summary      string           `json:"summary"`
	By           approval.Decider `json:"by"`
	At           time.Time        `json:"at"`
	Key          string           `json:"key,omitempty"`
	Acknowledged []string         `json:"acknowledged"`
}

func accountOf(o *record.Opened) *Account {
	d := o.Predicate
	return &Account{o.Record, d.Summary, d.By, d.At, d.Key, d.Acknowledged}
}

// Recorded is a release's record.
type Recorded struct {
	Record *Account `json:"record"`
	// State is published, or restored if the release has since been taken back.
	State       approval.State `json:"state"`
	Fingerprint string         `json:"fingerprint,omitempty"`
	// Written is the file that was written, if one was.
	Written string `json:"written,omitempty"`
}

// ReadRecord reads a record.
var ReadRecord = declare("record", Reader, "Read the record of a published release.",
	inWorkspace(func(ctx context.Context, w *workspace, in OneProposal) (Recorded, error) {
		out, _, err := w.recordOf(ctx, in.ID)
		return out, err
	}))

// recordOf also returns the record as it is exported.
func (w *workspace) recordOf(ctx context.Context, id string) (out Recorded, exported []byte, err error) {
	p, err := approval.Get(w.store.Tx, w.ID, id)
	if err != nil {
		return out, nil, err
	}
	if p.Kind != releaseKind || p.State != approval.Published && p.State != approval.Restored {
		return out, nil, problem.New("not_published", "%s is not a published release, so it has no record", id).WithHint("see the releases with: tieout releases")
	}
	h, _, err := w.history(ctx)
	if err != nil {
		return out, nil, err
	}
	entry, approved := h.Approval(p)
	if !approved {
		return out, nil, problem.New("state_altered", "the history has no sound approval of %s, so it has no record", id).WithHint("see what is wrong with: tieout log")
	}
	if !entry.HasRecord {
		return out, nil, problem.New("no_record", "%s was approved by a tieout that kept no records", id).WithHint("see what it changed with: tieout show %s", id)
	}
	if exported, err = record.Encode(entry.Envelope()); err != nil {
		return out, nil, err
	}
	verdict, opened := record.Verify(exported, record.Against{Read: func(string) []byte { return nil }})
	if opened == nil {
		return out, nil, problem.New("state_altered", "the record of %s cannot be read: %s", id, verdict.Problems[0])
	}
	return Recorded{Record: accountOf(opened), State: p.State, Fingerprint: verdict.Fingerprint}, exported, nil
}

// RecordExport says where a record goes.
type RecordExport struct {
	ID  string `json:"id"`
	Out string `json:"out"`
	// Embed names one of the release's documents. Out is then a copy of it, as it was published, with the record inside.
	Embed string `json:"embed,omitempty"`
}

// Disclosure is what must be said before a record is embedded.
const Disclosure = "Whoever gets the copy can read the whole record: the names of files and sheets, cell headings and unrounded values, " +
	"the old and new text of each change and the findings, for every document of the release; and the approver's name, keys and delegations."

// ExportRecord writes a record.
var ExportRecord = declare("export_record", Owner, "Write a release's record to a file, or into a copy of one of its documents. "+Disclosure,
	inWorkspace(func(ctx context.Context, w *workspace, in RecordExport) (Recorded, error) {
		out, data, err := w.recordOf(ctx, in.ID)
		if err == nil && in.Embed != "" {
			data, err = w.embed(out.Record.Files, in.Embed, data)
		}
		if err != nil {
			return out, w.explainGone(ctx, in.ID, err)
		}
		if in.Embed != "" && !strings.EqualFold(filepath.Ext(in.Out), filepath.Ext(in.Embed)) {
			return out, problem.New("bad_name", "%s is not the same kind of file as %s", in.Out, in.Embed).WithHint("end the name with %s", filepath.Ext(in.Embed))
		}
		out.Written = in.Out
		return out, writeReport(w.session.path(in.Out), data, func(existing []byte) bool { return bytes.Equal(existing, data) })
	}))

func (w *workspace) embed(files []record.File, given string, exported []byte) ([]byte, error) {
	name, err := w.session.inProject(w.Project, given)
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(files, func(f record.File) bool { return f.SHA256 != "" && project.SameName(f.File, name) })
	if at < 0 {
		var names []string
		for _, f := range files {
			names = append(names, f.File)
		}
		return nil, problem.New("not_found", "%s is not one of the release's documents, which are %s", given, say.List(names))
	}
	data, err := w.publisher().Blobs.Get(files[at].SHA256)
	if err == nil {
		data, err = record.Embed(data, exported)
	}
	if err != nil {
		return nil, problem.InFile(name, err)
	}
	return data, nil
}

// VerifyInput names a record, or a document that has one embedded.
type VerifyInput struct {
	File string `json:"file"`
	// Owner is the fingerprint that the record should have.
	Owner string `json:"owner,omitempty"`
	// Keys names the owner's exported keys, which tell of later revocations.
	Keys string `json:"keys,omitempty"`
}

// Verified is a verdict, with what the record says if it can be read.
type Verified struct {
	record.Verdict
	Record *Account `json:"record"`
}

// Verify checks a record.
var Verify = declare("verify", Reader, "Check a record's signature, its files and its signer. It needs no project and no state.",
	func(_ context.Context, s *Session, in VerifyInput) (out Verified, err error) {
		against := record.Against{Owner: in.Owner, Read: s.readRecorded}
		data, err := disk.Read(s.path(in.File))
		if err == nil && bytes.HasPrefix(data, []byte("PK")) {
			against.Carrier, against.CarrierName = data, in.File
			if data, err = record.Extract(data); err == nil && data == nil {
				err = problem.New("no_record", "it has no record embedded in it").WithHint("name the record's own file, in the folder that holds the documents")
			}
		}
		if err != nil {
			return out, problem.InFile(in.File, err)
		}
		if in.Keys != "" {
			keys, err := disk.Read(s.path(in.Keys))
			if err == nil {
				against.Current, err = owner.DecodeRing([]byte(textfile.Decode(keys)))
			}
			if err != nil {
				return out, problem.InFile(in.Keys, problem.New("bad_keys", "%w", err).WithHint("the owner writes it with: tieout owner export FILE"))
			}
		}
		var opened *record.Opened
		if out.Verdict, opened = record.Verify([]byte(textfile.Decode(data)), against); opened != nil {
			out.Record = accountOf(opened)
		}
		return out, nil
	})

// readRecorded reads a file that a record names. A record is a stranger's, so no name may lead out of the session's folder.
func (s *Session) readRecorded(file string) []byte {
	name := filepath.FromSlash(file)
	if !filepath.IsLocal(name) {
		return nil
	}
	data, _ := disk.Read(s.path(name)) // one that cannot be read is not here
	return data
}
