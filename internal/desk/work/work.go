// Package work is DeskRPG's routes for kanban, events, artifacts and card proposals. They all take the owner's key.
package work

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/tieout/tieout/internal/desk/wire"
	"github.com/tieout/tieout/internal/kanban"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/task"
)

// routes answers with a desk that is opened on first use, and closed when the server ends.
type routes struct {
	host *wire.Host
	*task.Desk
	opening sync.Mutex
}

// Groups returns the routes.
func Groups(host *wire.Host) []wire.Group {
	w := &routes{host: host}
	const k, db = "/deskrpg/kanban", "hermes_cli.kanban_db:"
	onBoard := func(pattern string, handle func(*request) (any, error)) wire.Route {
		method, path, _ := strings.Cut(pattern, " ")
		return w.on(method+" "+k+path, w.withBoard(handle))
	}
	return []wire.Group{{
		Capabilities: []string{"kanban", "kanban_views", "kanban_attachment_list", "initial_status", "kanban_review_policy_v1", "events", "event_cursor_handoff"},
		Needs:        []string{db + "create_task", db + "complete_task", db + "store_attachment_bytes", db + "scoped_current_board"},
		Info: func(ctx context.Context, info wire.Object) {
			info["kanban"] = wire.Object{"dispatcher_present": kanban.New(host.Hermes).HasDispatcher(ctx), "attachments": true, "attachment_max_bytes": wire.MaxBody}
		},
		Routes: []wire.Route{
			w.on("GET "+k+"/boards", w.listBoards),
			w.on("POST "+k+"/boards", w.createBoard),
			w.on("PATCH "+k+"/boards/{slug}", w.updateBoard),
			onBoard("GET /board", w.readBoard),
			onBoard("POST /tasks", w.createCard),
			onBoard("GET /tasks/{id}", w.readCard),
			onBoard("PATCH /tasks/{id}", w.updateCard),
			onBoard("DELETE /tasks/{id}", w.deleteCard),
			onBoard("POST /tasks/{id}/comments", comment),
			onBoard("POST /tasks/{id}/{action}", w.act),
			onBoard("GET /tasks/{id}/attachments", cardAttachments),
			onBoard("POST /tasks/{id}/attachments", w.attach),
			onBoard("GET /attachments", boardAttachments),
			onBoard("GET /attachments/{attachment}", download),
			onBoard("DELETE /attachments/{attachment}", w.detach),
			onBoard("GET /tasks/{id}/log", readLog),
			onBoard("GET /links", listLinks),
			onBoard("POST /links", link),
			onBoard("DELETE /links", link),
			onBoard("GET /runs", listRuns),
			onBoard("POST /dispatch", w.dispatch),
			w.on("GET "+k+"/orchestration", w.readOrchestration),
			w.on("PUT "+k+"/orchestration", w.setOrchestration),
			w.on("GET "+k+"/profiles", w.listProfiles),
			w.on("GET /deskrpg/events", w.withBoard(w.events)),
			w.on("POST /deskrpg/events/handoff", w.handoff),
		},
	}, {
		Capabilities: []string{"swarm", "swarm_review_policy"},
		Needs:        []string{"hermes_cli.kanban_swarm:create_swarm", db + "scoped_current_board"},
		Routes:       []wire.Route{onBoard("POST /swarm", w.swarm), onBoard("GET /tasks/{id}/blackboard", blackboard)},
	}, {
		Capabilities: []string{"artifacts", "card_proposals"},
		Run:          w.run,
		Info: func(ctx context.Context, info wire.Object) {
			if w.open(ctx) == nil {
				info["artifact_max_bytes"] = w.largestArtifact()
			}
		},
		Routes: []wire.Route{
			w.on("GET /deskrpg/artifacts", w.listArtifacts),
			w.on("GET /deskrpg/artifacts/{id}", w.readArtifact),
			w.on("GET /deskrpg/artifacts/{id}/versions/{v}/content", w.artifactContent),
			w.on("POST /deskrpg/artifacts/{id}/versions", w.editArtifact),
			w.on("POST /deskrpg/artifacts/{id}/rework", w.rework),
			w.on("DELETE /deskrpg/artifacts/{id}", w.deleteArtifact),
			w.on("POST /deskrpg/card-proposals/{id}/resolve", w.resolve),
			w.on("POST /deskrpg/card-proposals/{id}/unresolve", w.unresolve),
			w.on("POST /deskrpg/card-proposals/{id}/task", w.recordCard),
		},
	}}
}

// open reads the ledger before anything is answered, so that no approved card is ever shown as not approved.
func (w *routes) open(ctx context.Context) error {
	w.opening.Lock()
	defer w.opening.Unlock()
	if w.Desk != nil {
		return nil
	}
	d, err := task.Open(w.host.Hermes, w.host.State)
	if err != nil {
		return err
	}
	if err := d.Announce(); err != nil {
		d.Close()
		return err
	}
	_ = d.ReadLedger(context.WithoutCancel(ctx)) // without it nothing counts as approved, the rest works, and run says why
	w.Desk = d
	return nil
}

// run carries out what is decided outside the app: in tieout's inbox, or by a reviewing profile.
func (w *routes) run(ctx context.Context) {
	const pause = time.Second
	for reported := ""; ; {
		err := w.open(ctx)
		if err == nil {
			err = w.Settle(context.WithoutCancel(ctx))
		}
		if err == nil {
			reported = ""
		} else if err.Error() != reported {
			reported = err.Error()
			w.host.Log.Error("approvals are held up", "error", w.host.Hermes.Mask(w.host.Hermes.Own, reported))
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			w.opening.Lock()
			defer w.opening.Unlock()
			if w.Desk != nil {
				w.Close()
			}
			return
		}
	}
}

// statusOf gives the status of each refusal of the contract, and 0 for any other code.
func statusOf(code string) int {
	switch code {
	case "invalid_board", "invalid_workdir", "invalid_task", "invalid_filename", "invalid_field", "invalid_link", "link_cycle",
		"unknown_cursor", "invalid_handoff_cursor", "artifact_bad_kind":
		return http.StatusBadRequest
	case "artifact_path_outside_root":
		return http.StatusForbidden
	case "board_not_found", "task_not_found", "attachment_not_found", "attachment_unavailable", "attachment_missing",
		"artifact_not_found", "artifact_version_not_found", "artifact_version_pruned", "card_proposal_not_found":
		return http.StatusNotFound
	case "invalid_transition", "implementer_running", "llm_refused", "carrier_cursor_incomplete",
		"card_proposal_already_resolved", "card_proposal_not_unresolvable", "card_proposal_task_not_recordable":
		return http.StatusConflict
	case "artifact_deleted", "artifact_blob_missing":
		return http.StatusGone
	case "artifact_incomplete":
		return http.StatusUnprocessableEntity
	case "llm_timeout":
		return http.StatusGatewayTimeout
	}
	return 0
}

func (w *routes) on(pattern string, handle wire.Handler) wire.Route {
	return wire.On(pattern, func(r *wire.Request) (any, error) {
		if err := w.open(r.Context()); err != nil {
			return nil, err
		}
		answer, err := handle(r)
		if refusal, ok := errors.AsType[*problem.Error](err); ok && statusOf(refusal.Code) != 0 {
			return nil, wire.Refuse(statusOf(refusal.Code), refusal.Code, refusal.Message)
		}
		return answer, err
	})
}

// request is one that names a board, and perhaps a card, which exist.
type request struct {
	*wire.Request
	board *kanban.Board
	card  kanban.Card
}

func (w *routes) withBoard(handle func(*request) (any, error)) wire.Handler {
	return func(given *wire.Request) (_ any, err error) {
		if given.Query("board") == "" {
			return nil, wire.BadRequest("board_required", "")
		}
		r := &request{Request: given}
		if r.board, err = w.Boards.Open(r.Context(), r.Query("board")); err == nil && r.PathValue("id") != "" {
			r.card, err = r.board.Card(r.PathValue("id"))
		}
		if err != nil {
			return nil, err
		}
		return handle(r)
	}
}

// printable returns the start of a text, without what cannot be shown.
func printable(text string, most int) string {
	runes := []rune(strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return -1
	}, strings.TrimSpace(text)))
	return string(runes[:min(len(runes), most)])
}

const longestAuthor = 100

func (r *request) user() string { return printable(r.Header.Get("X-DeskRPG-Actor"), longestAuthor) }

// author is how Hermes is to name the person who made the request.
func (r *request) author() string { return strings.TrimSuffix(task.Channel+":"+r.user(), ":") }

func editor(r *wire.Request) string {
	return "human:" + cmp.Or(printable(r.Header.Get("X-DeskRPG-User"), 128), "unknown")
}

func done() wire.Object { return wire.Object{"ok": true} }

func notImplemented() error { return wire.Refuse(http.StatusNotImplemented, "not_implemented", "") }
