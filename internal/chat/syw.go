package chat

import (
	"context"
	"strings"

	"github.com/tieout/tieout/internal/board"
	"github.com/tieout/tieout/internal/ops"
)

const sywHelp = `/syw: the requirements board of this chat's folder
/syw board [path]: that of the project at a path
/syw accept ID [note]: sign a requirement off
/syw reject ID [note]: turn it down
/syw export [path]: write show-your-work-review.md`

// syw answers "/syw". A path or a note is the rest of the line, so it needs no quotes and may hold an apostrophe.
func syw(ctx context.Context, s *ops.Session, text string) (Reply, error) {
	verb, rest := firstWord(text)
	switch verb = strings.ToLower(verb); verb {
	case "", "board", "export":
		if rest != "" {
			if err := s.EnterBoard(unquoted(rest)); err != nil {
				return Reply{}, err
			}
		}
		if verb == "export" {
			out, err := ops.BoardExport.Call(ctx, s, ops.None{})
			return Reply{Text: "Wrote " + out.Path}, err
		}
		b, err := ops.Board.Call(ctx, s, ops.None{})
		return Reply{Text: b.Chat()}, err
	case "accept", "reject":
		id, note := firstWord(rest)
		if id == "" {
			break
		}
		in := ops.SignoffInput{Requirement: unquoted(id), Decision: board.Review(verb + "ed"), Note: unquoted(note)}
		if _, err := ops.BoardReviewInChat.Call(ctx, s, in); err != nil {
			return Reply{}, err
		}
		b, err := ops.Board.Call(ctx, s, ops.None{})
		r, _ := b.Find(in.Requirement)
		return Reply{Text: r.ID + " is " + string(in.Decision) + ", recorded as relayed from this chat.\n" + r.Row()}, err
	}
	return Reply{Text: sywHelp}, nil
}

func firstWord(text string) (word, rest string) {
	text = strings.TrimSpace(text)
	if words := strings.Fields(text); len(words) > 0 {
		return words[0], strings.TrimSpace(text[len(words[0]):])
	}
	return "", ""
}

func unquoted(text string) string {
	for _, pair := range [][2]string{{`"`, `"`}, {"'", "'"}, {"“", "”"}} {
		inner, opens := strings.CutPrefix(text, pair[0])
		if inner, closes := strings.CutSuffix(inner, pair[1]); opens && closes && !strings.Contains(inner, pair[1]) {
			return inner
		}
	}
	return text
}
