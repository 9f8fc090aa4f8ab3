package work

import (
	"cmp"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/tieout/tieout/internal/artifact"
	"github.com/tieout/tieout/internal/desk/wire"
	"github.com/tieout/tieout/internal/kanban"
	"github.com/tieout/tieout/internal/problem"
)

func (w *routes) largestArtifact() int64 { return min(w.Artifacts.MaxBytes, wire.MaxBody) }

func (w *routes) listArtifacts(r *wire.Request) (any, error) {
	limit, err := r.QueryInt("limit", 50, 1, 200)
	if err != nil {
		return nil, wire.BadRequest("invalid_field", "limit")
	}
	return w.Artifacts.List(artifact.Filter{
		Profiles: queryList(r, "profiles"), Kinds: queryList(r, "kind"), Board: r.Query("board"), Source: r.Query("source"),
		Card: r.Query("task_id"), Text: r.Query("q"), Cursor: r.Query("cursor"), Limit: limit,
	})
}

func (w *routes) readArtifact(r *wire.Request) (any, error) {
	a, err := w.Artifacts.Get(r.PathValue("id"))
	if err != nil {
		return nil, err
	}
	versions, err := w.Artifacts.Versions(a.ID)
	return wire.Object{"artifact": a, "versions": versions}, err
}

func (w *routes) artifactContent(r *wire.Request) (any, error) {
	number, _ := strconv.Atoi(r.PathValue("v")) // no version is 0
	v, err := w.Artifacts.Version(r.PathValue("id"), number)
	if err != nil {
		return nil, err
	}
	if asked := r.Header.Get("Range"); asked != "" && v.Pruned == nil && !isOneRange(asked, v.Size) {
		return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Range", fmt.Sprint("bytes */", v.Size))
			w.Header().Set("Content-Type", "application/json")
			w.WriteHeader(http.StatusRequestedRangeNotSatisfiable)
			fmt.Fprint(w, `{"error":"range_not_satisfiable"}`)
		}), nil
	}
	disposition := "inline"
	if r.QueryBool("download") {
		disposition = "attachment"
	}
	file, err := w.Artifacts.OpenFile(v)
	return sendFile(file, v.Filename, v.MIME, disposition), err
}

// isOneRange reports whether a Range header asks for one run of bytes, of which a file has some.
func isOneRange(header string, size int64) bool {
	asked, inBytes := strings.CutPrefix(header, "bytes=")
	first, last, isRange := strings.Cut(asked, "-")
	from, errFrom := strconv.ParseUint(first, 10, 63)
	to, errTo := strconv.ParseUint(last, 10, 63)
	if first == "" {
		return inBytes && errTo == nil && to > 0 && size > 0
	}
	return inBytes && isRange && errFrom == nil && int64(from) < size && (last == "" || errTo == nil && to >= from)
}

func (w *routes) editArtifact(r *wire.Request) (any, error) {
	a, err := w.Artifacts.Get(r.PathValue("id"))
	if err != nil {
		return nil, err
	}
	var u upload
	if strings.HasPrefix(r.Header.Get("Content-Type"), "multipart/") {
		u, err = readUpload(r)
	} else {
		f := r.Fields()
		u = upload{data: []byte(wire.Required[string](f, "content")), name: f.Text("filename"), note: wire.Or(f, "note", "")}
		err = f.Err()
	}
	var v artifact.Version
	if err == nil {
		v, err = w.Artifacts.Edit(a.ID, editor(r), cmp.Or(u.name, a.Filename), u.note, u.data)
	}
	if isTooLarge(err) || problem.Code(err) == "artifact_too_large" {
		return nil, tooLarge("artifact_too_large", w.largestArtifact())
	} else if err != nil {
		return nil, err
	}
	w.recheckCard(r, a)
	return wire.Created(wire.Object{"version": v}), nil
}

// recheckCard withdraws a submission that an artifact was part of. If that fails, approving it is refused all the same.
func (w *routes) recheckCard(r *wire.Request, a artifact.Summary) {
	if b, err := w.Boards.Open(r.Context(), kanban.Text(a.Board)); err == nil {
		_ = w.Change(r.Context(), b, kanban.Text(a.Card), func(kanban.Card) error { return nil })
	}
}

func (w *routes) rework(r *wire.Request) (any, error) {
	_, err := w.Artifacts.Get(r.PathValue("id"))
	return nil, cmp.Or(err, notImplemented())
}

func (w *routes) deleteArtifact(r *wire.Request) (any, error) {
	a, err := w.Artifacts.Get(r.PathValue("id"))
	if err != nil {
		return nil, err
	}
	defer w.recheckCard(r, a)
	return done(), w.Artifacts.Delete(a.ID, editor(r))
}

func (w *routes) resolve(r *wire.Request) (any, error) {
	f := r.Fields()
	choice, card := f.Text("choice"), strings.TrimSpace(wire.Or(f, "task_id", ""))
	if choice != "card" && choice != "inline" {
		f.Invalid("choice")
	}
	if err := f.Err(); err != nil {
		return nil, err
	}
	return wire.Object{"resolved": true}, w.Artifacts.Resolve(r.PathValue("id"), choice, card)
}

func (w *routes) unresolve(r *wire.Request) (any, error) {
	return wire.Object{"resolved": false}, w.Artifacts.Unresolve(r.PathValue("id"))
}

func (w *routes) recordCard(r *wire.Request) (any, error) {
	f := r.Fields()
	card := f.Text("task_id")
	if err := f.Err(); err != nil {
		return nil, err
	}
	return wire.Object{"recorded": true}, w.Artifacts.RecordCard(r.PathValue("id"), card)
}
