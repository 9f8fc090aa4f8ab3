// Package problem is the one shape of a failure that a person reads: a stable
// code for programs, a message that names the file, the place and the cause,
// and a hint that says the way out.
package problem

import (
	"errors"
	"fmt"
)

// Error is a failure worded for the user. Messages and hints start in lower
// case and have no final full stop, so that they can be joined.
type Error struct {
	// Code is snake_case, and part of the command-line contract once released.
	Code    string `json:"code"`
	Message string `json:"message"`
	Hint    string `json:"hint"`
	// Challenge comes with the code needs_assertion: what a passkey must sign, in base64url.
	Challenge string `json:"challenge,omitempty"`
	// Errors list each thing that is wrong, where an input can be wrong in several places.
	Errors []Detail `json:"errors,omitempty"`

	cause error
}

// Detail is one thing that is wrong with an input.
type Detail struct {
	Code string `json:"code"`
	// At is its place in the input, such as slides[2].title.
	At      string `json:"at"`
	Message string `json:"message"`
	// Example is a valid piece of input of that kind.
	Example string `json:"example"`
}

// New formats a message as fmt.Errorf does; a %w operand stays reachable
// through errors.Is and errors.As.
func New(code, format string, args ...any) *Error {
	err := fmt.Errorf(format, args...)
	return &Error{Code: code, Message: err.Error(), cause: err}
}

// WithHint returns a copy of e that says what to do next.
func (e *Error) WithHint(format string, args ...any) *Error {
	hinted := *e
	hinted.Hint = fmt.Sprintf(format, args...)
	return &hinted
}

func (e *Error) Error() string { return e.Message }

func (e *Error) Unwrap() error { return e.cause }

// From gives any error the user's shape. Words that were wrapped round an
// *Error are kept; an error that holds none gets the code "failed".
func From(err error) *Error {
	shaped := &Error{Code: "failed", Message: err.Error(), cause: err}
	if inner, ok := errors.AsType[*Error](err); ok {
		shaped.Code, shaped.Hint, shaped.Challenge, shaped.Errors = inner.Code, inner.Hint, inner.Challenge, inner.Errors
	}
	return shaped
}

// InFile names the file that err is about. Readers are given bytes, so it is
// their caller who knows the name.
func InFile(name string, err error) *Error {
	return From(fmt.Errorf("%s: %w", name, err))
}

// Code returns the code of the first *Error in err's chain, or "".
func Code(err error) string {
	if inner, ok := errors.AsType[*Error](err); ok {
		return inner.Code
	}
	return ""
}
