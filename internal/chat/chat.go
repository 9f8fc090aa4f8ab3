// Package chat is the way in for a decision that is typed in a chat. It reads
// the text of /tieout-approve or /syw, calls an operation and words the answer.
package chat

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/approval"
	"github.com/tieout/tieout/internal/ops"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/tools"
)

// Message is a slash command as the Hermes plugin passes it on.
type Message struct {
	// Text is what follows the command's name.
	Text string `json:"text"`
	// Platform and Sender are "" if Hermes did not say who typed it.
	Platform string `json:"platform"`
	Sender   string `json:"sender"`
}

// Reply is what the plugin says in answer.
type Reply struct {
	Text  string `json:"reply"`
	Offer *Offer `json:"offer,omitempty"`
}

// Offer is a button that sends the same command again, with Text.
type Offer struct {
	Label string `json:"label"`
	Text  string `json:"text"`
}

// Answer runs a slash command for the owner, as relayed by the message's sender. A refusal is a reply like any other.
func Answer(ctx context.Context, s ops.Session, command string, m Message) Reply {
	s.Role, s.Secrets = ops.Owner, ops.Secrets{}
	s.Caller = approval.Decider{Name: m.Sender, Channel: m.Platform, Assurance: approval.Relayed}
	answer, known := map[string]func(context.Context, *ops.Session, string) (Reply, error){
		"tieout-approve": approve,
		"syw":            syw,
	}[command]
	if !known {
		return Reply{Text: tools.Refusal(tools.NoCommand(command))}
	}
	reply, err := answer(ctx, &s, m.Text)
	if err != nil {
		return Reply{Text: tools.Refusal(err)}
	}
	return reply
}

const acknowledge = "acknowledge"

// approve answers "/tieout-approve [PROJECT] [RELEASE [CODE [acknowledge]]]".
func approve(ctx context.Context, s *ops.Session, text string) (Reply, error) {
	words := strings.Fields(strings.ReplaceAll(text, "`", ""))
	var request ops.ChatRequest
	var rest []string
	if at := slices.IndexFunc(words, isRelease); at >= 0 {
		request.ID, words, rest = strings.ToLower(words[at]), words[:at], words[at+1:]
	}
	request.Project = strings.Trim(strings.Join(words, " "), `"'`)
	if len(rest) == 0 {
		offer, err := ops.OfferInChat.Call(ctx, s, request)
		if err != nil {
			return Reply{}, err
		}
		return card(offer)
	}
	acknowledged := len(rest) > 1 && strings.EqualFold(rest[1], acknowledge)
	done, err := ops.ApproveInChat.Call(ctx, s, ops.ChatApproval{ID: request.ID, Code: rest[0], Acknowledge: acknowledged})
	if problem.Code(err) == "not_acknowledged" {
		err = problem.From(err).WithHint("when you have read them, send the same again with %q at the end", acknowledge)
	}
	if err != nil {
		return Reply{}, err
	}
	r := done.Release
	return Reply{Text: fmt.Sprintf("%s is %s: %s. It is recorded as relayed by %s on %s.\nTo take it back, at the machine: tieout restore %s",
		r.ID, r.State, say.Count(len(r.Files), "file"), s.Caller.Name, s.Caller.Channel, r.ID)}, nil
}

func isRelease(word string) bool {
	digits, ok := strings.CutPrefix(strings.ToLower(word), "r-")
	return ok && len(digits) >= 8 && strings.Trim(digits, "0123456789abcdef") == ""
}
