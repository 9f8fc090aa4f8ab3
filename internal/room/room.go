// Package room is what an owner and their agents share in one project: sources,
// memory, instructions, the crew of sub-agents, and the files that were made.
//
// Whatever carries the owner's authority is folded here from decisions in the
// ledger, and is stored nowhere else. What an agent says of itself stays marked
// as its own. docs/room.md describes the rules for users.
package room

import (
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/say"
)

// Decided is a change that the owner approved. Functions take these oldest first.
type Decided[Change any] struct {
	// ID is the proposal's.
	ID                     string
	ProposedBy, ApprovedBy string
	At                     time.Time
	// Sequence is its place in the ledger.
	Sequence int
	Change   Change
}

// Action says what a change does. The names are stored.
type Action string

// The actions.
const (
	Add       Action = "add"
	Remove    Action = "remove"
	Reword    Action = "reword"
	Authorise Action = "authorise"
	Withdraw  Action = "withdraw"
	Approve   Action = "approve"
	Dismiss   Action = "dismiss"
)

// isHidden reports whether a model would read a character that the owner cannot see.
// The two joiners are spared, since Persian and emoji are spelled with them.
func isHidden(r rune) bool {
	switch r {
	case '\n', '\t', '\u200c', '\u200d', '\ufe0e', '\ufe0f':
		return false
	}
	return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// Visible writes each hidden character as its code, and counts them.
func Visible(text string) (shown string, hidden int) {
	var out strings.Builder
	for _, r := range text {
		if isHidden(r) {
			hidden++
			fmt.Fprintf(&out, "⟦%U⟧", r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String(), hidden
}

// oneLine drops hidden characters and joins lines, so that text cannot pass for more than one item of a list.
func oneLine(text string) string {
	seen := strings.Map(func(r rune) rune {
		if isHidden(r) && !unicode.IsSpace(r) {
			return -1
		}
		return r
	}, text)
	return strings.Join(strings.Fields(seen), " ")
}

// Clean returns typed text on one line, or refuses it if it is longer than a limit in characters.
func Clean(what, text string, limit int) (string, error) {
	text = oneLine(text)
	if n := utf8.RuneCountInString(text); n > limit {
		return "", problem.New("too_long", "%s has %s, and the limit is %s", what, say.Count(n, "character"), say.Number(float64(limit))).WithHint("shorten it")
	}
	return text, nil
}

// required is Clean for text that must not be empty.
func required(what, text string, limit int) (string, error) {
	text, err := Clean(what, text, limit)
	if err == nil && text == "" {
		return "", problem.New("bad_input", "%s is empty", what)
	}
	return text, err
}
