package wire

import (
	"maps"
	"net/http"

	"github.com/tieout/tieout/internal/hermes"
)

// Error is a refusal as the app reads it: {"error": Code, "detail": Detail}, and the keys of Extra.
type Error struct {
	Status       int
	Code, Detail string
	Extra        Object
}

func (e *Error) Error() string {
	reason, _ := e.Extra["reason"].(string)
	return e.Code + ": " + e.Detail + reason
}

// Refuse makes an Error. The detail may be "".
func Refuse(status int, code, detail string) *Error {
	return &Error{Status: status, Code: code, Detail: detail}
}

// BadRequest is an Error with status 400.
func BadRequest(code, detail string) *Error { return Refuse(http.StatusBadRequest, code, detail) }

// NotFound is an Error with status 404.
func NotFound(code, detail string) *Error { return Refuse(http.StatusNotFound, code, detail) }

// Conflict is an Error with status 409.
func Conflict(code, detail string) *Error { return Refuse(http.StatusConflict, code, detail) }

// With returns a copy that has one more key.
func (e *Error) With(key string, value any) *Error {
	more := *e
	more.Extra = Object{key: value}
	maps.Copy(more.Extra, e.Extra)
	return &more
}

// Body is the error as it is sent.
func (e *Error) Body() Object {
	body := Object{"error": e.Code}
	if e.Detail != "" {
		body["detail"] = e.Detail
	}
	maps.Copy(body, e.Extra)
	return body
}

// Statuses gives the HTTP status of each code with which a bridge function may refuse.
type Statuses map[string]int

// Explain turns such a refusal into an Error, and returns anything else, nil included, as it is.
func (s Statuses) Explain(err error) error {
	if raised, ok := hermes.Raised(err, "Refusal"); ok && s[raised.Code] != 0 {
		return Refuse(s[raised.Code], raised.Code, raised.Message)
	}
	return err
}
