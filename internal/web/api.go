package web

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/ops"
	"github.com/tieout/tieout/internal/problem"
)

const apiPrefix = "/api/v1/"

// The headers of a call. Passphrases are percent-encoded, since a header holds only Latin-1.
const (
	passphraseHeader    = "Tieout-Passphrase"
	newPassphraseHeader = "Tieout-New-Passphrase"
	// callHeader is a name of the caller's choice, by which it can ask how the call is going.
	callHeader = "Tieout-Call"
)

const maxInput = 8 << 20

func (s *Server) call(r *http.Request, role ops.Role) (out any, err error) {
	table := ops.Table()
	at := slices.IndexFunc(table, func(op ops.Operation) bool { return op.Describe().Name == r.PathValue("operation") })
	if at < 0 {
		return noRoute(r, role)
	}
	input, err := io.ReadAll(io.LimitReader(r.Body, maxInput+1))
	switch {
	case err != nil:
		return nil, problem.New("bad_input", "the request was cut short: %w", err)
	case len(input) > maxInput:
		return nil, problem.New("too_large", "the input is over the limit of %d MB", maxInput>>20)
	}
	caller, err := s.sessionFor(r, role)
	if err != nil {
		return nil, err
	}
	if name := r.Header.Get(callHeader); name != "" {
		caller.Progress = func(doing string) { s.progress.Store(name, doing) }
		defer s.progress.Delete(name)
	}
	ctx := r.Context()
	if table[at].Describe().Role > ops.Reader { // closing the tab must not stop it between two files
		ctx = context.WithoutCancel(ctx)
	}
	defer func() {
		if cause := recover(); cause != nil {
			err = problem.New("internal", "a fault in tieout stopped this: %v", cause).WithHint("please report it")
		}
	}()
	return table[at].CallJSON(ctx, caller, input)
}

func (s *Server) sessionFor(r *http.Request, role ops.Role) (*ops.Session, error) {
	caller := s.base
	caller.Role = role
	var err error
	if caller.Secrets.Passphrase, err = secret(r, passphraseHeader); err != nil {
		return nil, err
	}
	if caller.Secrets.NewPassphrase, err = secret(r, newPassphraseHeader); err != nil {
		return nil, err
	}
	if caller.Secrets.Passkey, err = s.signingFor(r); err != nil {
		return nil, err
	}
	if id := r.URL.Query().Get("project"); id != "" {
		err = caller.Enter(r.Context(), id)
	}
	return &caller, err
}

// secret is trimmed as the command line trims it, so that one passphrase works in both.
func secret(r *http.Request, header string) (string, error) {
	text, err := url.PathUnescape(r.Header.Get(header))
	if err != nil {
		return "", problem.New("bad_input", "the header %s is not percent-encoded", header)
	}
	return strings.TrimSpace(text), nil
}

func (s *Server) reportProgress(r *http.Request, _ ops.Role) (any, error) {
	stored, _ := s.progress.Load(r.URL.Query().Get("call"))
	doing, _ := stored.(string)
	return map[string]string{"doing": doing}, nil
}

func noRoute(r *http.Request, _ ops.Role) (any, error) {
	return nil, problem.New("no_route", "there is no route %s %s", r.Method, r.URL.Path).WithHint("/openapi.json lists them")
}

// Failure is the body of every answer but 200.
type Failure struct {
	Error *problem.Error `json:"error"`
}

func reply(w http.ResponseWriter, out any, err error) {
	w.Header().Set("Content-Type", "application/json")
	if err != nil {
		failure := problem.From(err)
		w.WriteHeader(statusOf(failure.Code))
		out = Failure{failure}
	}
	_ = json.NewEncoder(w).Encode(out) // if the caller has gone, there is nobody to tell
}

func statusOf(code string) int {
	switch code {
	case "usage", "bad_input":
		return http.StatusBadRequest
	case "not_signed_in":
		return http.StatusUnauthorized
	case "not_allowed", "wrong_host", "wrong_origin":
		return http.StatusForbidden
	case "no_route", "not_found", "no_project":
		return http.StatusNotFound
	case "too_large":
		return http.StatusRequestEntityTooLarge
	case "internal":
		return http.StatusInternalServerError
	}
	return http.StatusConflict // the request was understood, and the files or the state do not allow it
}
