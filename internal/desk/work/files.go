package work

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/tieout/tieout/internal/desk/wire"
	"github.com/tieout/tieout/internal/kanban"
)

// upload is the parts "file" and "note" of a form.
type upload struct {
	name, contentType, note string
	data                    []byte
}

func readUpload(r *wire.Request) (u upload, err error) {
	parts, err := r.MultipartReader()
	for err == nil {
		var data []byte
		part, errPart := parts.NextPart()
		if err = errPart; err != nil {
			break
		}
		if data, err = io.ReadAll(part); part.FormName() == "file" && u.data == nil {
			u.name, u.contentType, u.data = part.FileName(), part.Header.Get("Content-Type"), data
		} else if part.FormName() == "note" {
			u.note = string(data)
		}
	}
	switch {
	case isTooLarge(err):
		return u, err
	case err != io.EOF: //nolint:errorlint // a form that is cut short gives an EOF that is wrapped
		return u, wire.BadRequest("invalid_body", "the body must be a multipart form")
	case u.data == nil:
		return u, wire.BadRequest("missing_file", "")
	}
	return u, nil
}

func isTooLarge(err error) bool {
	_, large := errors.AsType[*http.MaxBytesError](err)
	return large
}

func tooLarge(code string, most int64) error {
	return wire.Refuse(http.StatusRequestEntityTooLarge, code, "").With("max_bytes", most)
}

// sendFile answers with a file, and closes it. What an agent made is never run with the server's origin.
func sendFile(file *os.File, name, contentType, disposition string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		defer file.Close()
		plain := strings.Map(func(r rune) rune {
			if r < ' ' || r > '~' || r == '"' || r == '\\' {
				return '_'
			}
			return r
		}, name)
		header := w.Header()
		header.Set("Content-Disposition", fmt.Sprintf(`%s; filename="%s"; filename*=UTF-8''%s`, disposition, plain, strings.ReplaceAll(url.QueryEscape(name), "+", "%20")))
		header.Set("Content-Type", cmp.Or(contentType, "application/octet-stream"))
		header.Set("Content-Security-Policy", "sandbox")
		header.Set("X-Content-Type-Options", "nosniff")
		http.ServeContent(w, r, "", time.Time{}, file)
	})
}

func cardAttachments(r *request) (any, error) {
	attachments, err := r.board.Attachments(r.card.ID)
	return wire.Object{"attachments": attachments}, err
}

func (w *routes) attach(r *request) (any, error) {
	u, err := readUpload(r.Request)
	if isTooLarge(err) {
		return nil, tooLarge("attachment_too_large", wire.MaxBody)
	} else if err != nil {
		return nil, err
	}
	// Hermes keeps 200 characters, which can be more bytes than a file system allows.
	if len(u.name) > 240 {
		return nil, wire.BadRequest("invalid_filename", "the name is too long")
	}
	staged, err := os.CreateTemp("", "tieout-upload-")
	if err != nil {
		return nil, err
	}
	defer os.Remove(staged.Name())
	_, err = staged.Write(u.data)
	if err = errors.Join(err, staged.Close()); err != nil {
		return nil, err
	}
	var added kanban.Attachment
	err = w.Amend(r.Context(), r.board, r.card.ID, func(c kanban.Card) (err error) {
		added, err = r.board.Attach(r.Context(), c.ID, staged.Name(), u.name, u.contentType, r.author())
		return err
	})
	return wire.Created(wire.Object{"attachment": added}), err
}

func boardAttachments(r *request) (any, error) {
	limit, err := r.QueryInt("limit", 50, 1, 200)
	if err != nil {
		return nil, err
	}
	before := int64(math.MaxInt64)
	if given := r.Query("cursor"); given != "" {
		decoded, _ := base64.RawURLEncoding.DecodeString(given) // what does not decode is no number
		id, isOurs := strings.CutPrefix(string(decoded), r.board.Slug+":")
		if before, err = strconv.ParseInt(id, 10, 64); err != nil || !isOurs {
			return nil, wire.BadRequest("unknown_cursor", "")
		}
	}
	found, err := r.board.AttachmentsBefore(before, limit+1)
	page := wire.Object{"attachments": found[:min(len(found), limit)], "next_cursor": nil}
	if len(found) > limit {
		page["next_cursor"] = base64.RawURLEncoding.EncodeToString(fmt.Appendf(nil, "%s:%d", r.board.Slug, found[limit-1].ID))
	}
	return page, err
}

func (r *request) attachment() (kanban.Attachment, error) {
	id, err := strconv.ParseInt(r.PathValue("attachment"), 10, 64)
	if err != nil {
		return kanban.Attachment{}, wire.BadRequest("invalid_attachment_id", "")
	}
	return r.board.Attachment(id)
}

func download(r *request) (any, error) {
	a, err := r.attachment()
	if err != nil {
		return nil, err
	}
	file, err := r.board.OpenAttachment(a)
	return sendFile(file, a.Filename, kanban.Text(a.Type), "attachment"), err
}

func (w *routes) detach(r *request) (any, error) {
	a, err := r.attachment()
	if err != nil {
		return nil, err
	}
	return done(), w.Amend(r.Context(), r.board, a.Card, func(kanban.Card) error { return r.board.Detach(r.Context(), a) })
}
