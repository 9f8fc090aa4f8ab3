package kanban

import (
	"context"
	"errors"
	"io/fs"
	"os"

	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/hermes"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/store"
)

// Attachment is a file on a card.
type Attachment struct {
	ID       int64   `json:"id"`
	Filename string  `json:"filename"`
	Size     int64   `json:"size"`
	Type     *string `json:"content_type"`
	Created  int64   `json:"created_at"`
	Card     string  `json:"task_id"`
	Title    string  `json:"task_title"`
	Path     string  `json:"-"`
	By       string  `json:"-"`
}

// attachments passes over those of deleted cards, whose rows Hermes leaves.
func attachments(q store.Querier, condition string, args ...any) ([]Attachment, error) {
	return store.Rows(q, func(a *Attachment) []any {
		return []any{&a.ID, &a.Filename, &a.Size, &a.Type, &a.Created, &a.Card, &a.Title, &a.Path, &a.By}
	}, "SELECT a.id, filename, size, content_type, a.created_at, t.id, t.title, stored_path, coalesce(uploaded_by, '') FROM task_attachments a JOIN tasks t ON t.id = task_id WHERE "+condition, args...)
}

// Attachments returns a card's attachments, oldest first.
func (b *Board) Attachments(id string) ([]Attachment, error) {
	return attachments(b.db, "task_id = ? ORDER BY a.id", id)
}

// AttachmentsBefore returns the board's attachments that precede one, newest first.
func (b *Board) AttachmentsBefore(id int64, limit int) ([]Attachment, error) {
	return attachments(b.db, "a.id < ? ORDER BY a.id DESC LIMIT ?", id, limit)
}

// Attachment returns one attachment.
func (b *Board) Attachment(id int64) (Attachment, error) {
	found, err := attachments(b.db, "a.id = ?", id)
	if err != nil {
		return Attachment{}, err
	}
	if len(found) == 0 {
		return Attachment{}, problem.New("attachment_not_found", "%d", id)
	}
	return found[0], nil
}

// OpenAttachment opens an attachment's file, if that is among the board's attachments: a row can name any path.
func (b *Board) OpenAttachment(a Attachment) (*os.File, error) {
	root := disk.FollowLinks(b.attachments) // Hermes stores real paths
	if name, inside := disk.NameWithin(a.Path, root); inside {
		file, err := os.OpenInRoot(root, name)
		if err == nil {
			return file, nil
		} else if errors.Is(err, fs.ErrNotExist) {
			return nil, problem.New("attachment_missing", "the file of %s has gone", a.Filename)
		}
	}
	return nil, problem.New("attachment_unavailable", "the file of %s is not among the board's attachments", a.Filename)
}

// Attach copies a file to a card, under a name. The content type may be "".
func (b *Board) Attach(ctx context.Context, card, path, name, contentType, by string) (Attachment, error) {
	var id int64
	args := hermes.Args{"task_id": card, "filename": name, "content_type": orNil(contentType), "uploaded_by": by}
	if err := b.bridge(ctx, "attach", hermes.Args{"path": path, "args": args}, &id); err != nil {
		return Attachment{}, Recode(err, "invalid_filename")
	}
	return b.Attachment(id)
}

// Detach removes an attachment and its file.
func (b *Board) Detach(ctx context.Context, a Attachment) error {
	// Hermes removes whatever the row names.
	if file, err := b.OpenAttachment(a); err == nil {
		file.Close()
	} else if _, errFile := os.Lstat(a.Path); errFile == nil {
		return err
	}
	return b.call(ctx, "delete_attachment", hermes.Args{"attachment_id": a.ID}, nil)
}
