package ops

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/tieout/tieout/internal/approval"
	"github.com/tieout/tieout/internal/blob"
	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/proof"
	"github.com/tieout/tieout/internal/room"
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/store"
)

// madeKind approves the bytes of made files, or takes those off the list. Its body is a room.Review.
const madeKind approval.Kind = "deliverable"

// Approved bytes are copied, since before-images expire and "what has changed since I approved it?" does not.
const (
	largestApprovedCopy = 32 << 20
	approvedCopiesRoom  = 256 << 20
)

func madeMatter() matterKind { return declareMatter(madeKind, showMadeReview, prepareMadeReview) }

func showMadeReview(r room.Review) []Section {
	var files, doubts, unchecked []string
	for _, f := range r.Files {
		if r.Action == room.Dismiss {
			files = append(files, f.File)
			continue
		}
		files = append(files, fmt.Sprintf("%s, %s\n  SHA-256 %s", f.File, humanize.Bytes(uint64(f.Size)), f.SHA256))
		if f.Note != "" {
			files = append(files, "  The agent's note: "+f.Note)
		}
		if f.NotChecked != "" {
			unchecked = append(unchecked, f.File+": "+f.NotChecked)
		}
		if f.NotVerifiedCount > 0 {
			doubt := f.File + ": " + strings.Join(f.NotVerified, "; ")
			if more := f.NotVerifiedCount - len(f.NotVerified); more > 0 {
				doubt += "; and " + say.Count(more, "more figure")
			}
			doubts = append(doubts, doubt)
		}
	}
	if r.Action == room.Dismiss {
		return exactly("These leave the list, with any approval, until an agent changes them again; nothing is deleted", strings.Join(files, "\n"), Verbatim)
	}
	sections := exactly("You approve exactly these bytes; any later change shows as such", strings.Join(files, "\n"), Verbatim)
	if unchecked != nil {
		sections = slices.Insert(sections, 0, Section{"Figures that were not checked", strings.Join(unchecked, "\n"), Warning})
	}
	if doubts != nil {
		sections = slices.Insert(sections, 0, Section{"Figures that are not verified", strings.Join(doubts, "\n"), Warning})
	}
	return sections
}

func prepareMadeReview(ctx context.Context, w *workspace, r room.Review) (effect, error) {
	for _, f := range r.Files {
		if r.Action != room.Approve {
			break
		}
		if hash, err := w.hashMade(f.File); err != nil {
			return nil, err
		} else if hash != f.SHA256 {
			return nil, madeChanged(f.File)
		}
	}
	// The rules are read here, because the transaction will hold the only connection.
	readable := slices.DeleteFunc(slices.Clone(r.Files), func(f room.Reviewed) bool {
		target, _, err := w.locate(f.File)
		return r.Action != room.Approve || err != nil || w.checkNotProtected(f.File, target) != nil
	})
	earlier, err := approvedMatters[room.Review](ctx, w, madeKind)
	return func(tx store.Tx, _ approval.Proposal) error {
		var approved []room.Reviewed
		for _, m := range earlier {
			approved = append(approved, m.Body.Files...)
		}
		w.keepApproved(approved, readable)
		var failures []error
		for _, f := range r.Files {
			failures = append(failures, tx.RemoveRoomEntry(w.ID, store.RoomRegistered, f.File))
		}
		return errors.Join(failures...)
	}, err
}

func madeChanged(file string) error {
	return problem.New("file_changed", "%s has been changed since you were shown it", file).WithHint("look at it again; nothing was approved")
}

func (w *workspace) hashMade(file string) (string, error) {
	target, _, err := w.locate(file)
	if err != nil {
		return "", err
	}
	hash, err := blob.HashFile(w.Path(target))
	if err != nil {
		return "", problem.InFile(file, err)
	}
	return hash, nil
}

func (w *workspace) approvedCopies() *blob.Store {
	return blob.Open(filepath.Join(w.store.Folder(w.ID), "approved"))
}

// keepApproved copies newly approved files, and removes the oldest copies for which that leaves no room.
// An approval stands without its copy, so nothing here can fail it.
func (w *workspace) keepApproved(earlier, fresh []room.Reviewed) {
	copies, kept, left := w.approvedCopies(), map[string]bool{"": true}, int64(approvedCopiesRoom)
	for i, f := range slices.Backward(slices.Concat(earlier, fresh)) {
		switch {
		case kept[f.SHA256]:
		case f.Size > min(left, largestApprovedCopy):
			_ = copies.Remove(f.SHA256)
		default:
			if kept[f.SHA256], left = true, left-f.Size; i < len(earlier) {
				continue
			}
			if data, err := disk.Read(w.Path(f.File)); err == nil && blob.Hash(data) == f.SHA256 {
				_, _ = copies.Put(data)
			}
		}
	}
}

// readMade returns a made file as it is now, unless it is protected.
func (w *workspace) readMade(file string) ([]byte, error) {
	target, _, err := w.locate(file)
	if err == nil {
		err = w.checkNotProtected(file, target)
	}
	if err != nil {
		return nil, err
	}
	data, err := disk.Read(w.Path(target))
	if err != nil {
		return nil, problem.InFile(file, err)
	}
	return data, nil
}

// MadeFiles names some made files.
type MadeFiles struct {
	Files []string `json:"files"`
	// Seen gives, for any of them, the hash of the bytes that the owner was shown. Others are refused.
	Seen map[string]string `json:"seen,omitempty"`
}

// ApproveMade proposes to approve the present bytes of made files.
var ApproveMade = declare("approve_made", Owner, "Propose to approve the exact bytes of some made files.", reviewingMade(room.Approve))

// DismissMade proposes to take files off the list.
var DismissMade = declare("dismiss_made", Owner, "Propose to take some files off the list of made files, until an agent changes them again. No file is touched.", reviewingMade(room.Dismiss))

func reviewingMade(action room.Action) func(context.Context, *Session, MadeFiles) (Proposal, error) {
	return inWorkspace(func(ctx context.Context, w *workspace, in MadeFiles) (out Proposal, err error) {
		if len(in.Files) == 0 || len(in.Files) > mostMade {
			return out, problem.New("bad_input", "name from 1 to %s", say.Count(mostMade, "file")).WithHint("list them with: tieout made")
		}
		all, err := w.readDeliverables(ctx)
		if err != nil {
			return out, err
		}
		review := room.Review{Action: action}
		var names []string
		for _, given := range in.Files {
			d, err := w.pickDeliverable(all, given)
			if err != nil {
				return out, err
			}
			if slices.Contains(names, d.File) || action == room.Approve && d.Status == room.Approved {
				continue
			}
			f := room.Reviewed{File: d.File}
			if action == room.Approve {
				if f, err = w.forApproval(d, in.Seen[given]); err != nil {
					return out, err
				}
			}
			names, review.Files = append(names, d.File), append(review.Files, f)
		}
		if names == nil {
			return out, problem.New("nothing_to_do", "%s %s approved already", say.List(in.Files), say.Agree(len(in.Files), "is", "are"))
		}
		return w.proposeMatter(ctx, madeKind, string(action)+" "+say.List(names), review)
	})
}

func (w *workspace) forApproval(d *room.Deliverable, seen string) (f room.Reviewed, err error) {
	const mostNamed, longestContext = 12, 60
	f = room.Reviewed{File: d.File, Size: d.Size, Note: d.Note}
	if f.SHA256, err = w.hashMade(d.File); err != nil {
		return f, err
	}
	if seen != "" && seen != f.SHA256 {
		return f, madeChanged(d.File)
	}
	if !holdsFigures(d.File) { // it need not be read again
		_, f.NotChecked = w.madeEvidence(d, nil)
		return f, nil
	}
	data, err := w.readMade(d.File)
	if problem.Code(err) == "protected" {
		return f, nil
	} else if err != nil {
		return f, err
	}
	var figures []proof.Figure
	figures, f.NotChecked = w.madeEvidence(d, data)
	for _, figure := range figures {
		if !figure.Doubtful() {
			continue
		}
		if f.NotVerifiedCount++; len(f.NotVerified) < mostNamed {
			f.NotVerified = append(f.NotVerified, fmt.Sprintf("%s (“%s”)", figure.Text, say.Clip(figure.Context, longestContext)))
		}
	}
	return f, nil
}
